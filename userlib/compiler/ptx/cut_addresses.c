// SPDX-License-Identifier: MIT
/*
 * On a GPU an address in constant memory fits 32 bits, and here it does not. Making a cut address
 * whole again slows a load, so only a module that cuts one pays for it. This finds such modules.
 *
 * It follows addresses through registers in the order of the text, but not through memory or calls.
 */
#include <string.h>

#include "ptx.h"

/* @holds has, for each register of the function, whether such an address has been put there. */
static bool is_constant_address(const bool *holds, const struct ptx_operand *use)
{
	if (use->kind == PTX_OPERAND_ELEMENT)
		use = use->elements;
	if (use->kind == PTX_OPERAND_SYMBOL)
		return use->symbol->space == VGPU_SPACE_CONST;
	return use->kind == PTX_OPERAND_REGISTER && !use->reg->is_module_scope &&
	       holds[use->reg->index];
}

static bool gives_constant_address(const bool *holds, const struct ptx_statement *statement)
{
	const struct ptx_opcode *opcode = statement->opcode;

	if (!strcmp(opcode->mnemonic, "cvta"))
		return strstr(opcode->text, ".to.const");
	if (!strcmp(opcode->mnemonic, "ld"))
		return false;
	for (uint32_t i = 1; i < statement->nr_operands; i++)
		if (is_constant_address(holds, &statement->operands[i]))
			return true;
	return false;
}

static bool code_cuts(struct arena *scratch, const struct ptx_function *function)
{
	bool *holds = NEW_ARRAY(scratch, bool, function->nr_registers);

	for (uint32_t i = 0; i < function->nr_statements; i++) {
		const struct ptx_statement *statement = &function->statements[i];
		const struct ptx_operand *to = statement->operands;

		if (!statement->nr_operands || !gives_constant_address(holds, statement))
			continue;
		if (to->kind == PTX_OPERAND_VECTOR)
			return true;
		if (to->kind != PTX_OPERAND_REGISTER || to->reg->type == PTX_PRED)
			continue;
		if (ptx_type_bits(to->reg->type) < 64)
			return true;
		if (!to->reg->is_module_scope)
			holds[to->reg->index] = true;
	}
	return false;
}

bool ptx_cuts_constant_address(struct arena *scratch, const struct ptx_symbol *symbol)
{
	for (uint32_t i = 0; i < symbol->relocations.count; i++)
		if (symbol->relocations.at[i].size == sizeof(uint32_t) &&
		    symbol->relocations.at[i].symbol->space == VGPU_SPACE_CONST)
			return true;
	return symbol->function && code_cuts(scratch, symbol->function);
}
