// SPDX-License-Identifier: MIT
/* PTX has no transactions, so <vgpu/tm.h> borrows two of the events that CUDA leaves reserved. */
#include <string.h>

#include "ptx.h"

bool ptx_is_event(const struct ptx_statement *statement, enum ptx_event event)
{
	return statement->nr_operands == 1 && statement->operands->kind == PTX_OPERAND_INTEGER &&
	       statement->operands->bits == event && !strcmp(statement->opcode->text, "pmevent");
}

bool ptx_begins_transaction(const struct ptx_function *function)
{
	for (uint32_t i = 0; i < function->nr_statements; i++)
		if (ptx_is_event(&function->statements[i], PTX_EVENT_BEGIN))
			return true;
	return false;
}
