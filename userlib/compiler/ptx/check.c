// SPDX-License-Identifier: MIT
/* Holds each instruction of a function against the forms of PTX. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "check.h"

void check_fail(struct checker *c, const char *format, ...)
{
	char reason[REASON_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(reason, sizeof(reason), format, args);
	va_end(args);
	fail(c->arena->failure, VGPU_PTX_INVALID, c->text->name, c->statement->line, "%.100s: %s",
	     c->statement->opcode->text, reason);
}

/* Only the label of a place may be used before it is declared. */
static void check_names(struct checker *c, const struct ptx_operand *uses, uint32_t count)
{
	const struct ptx_statement *statement = c->statement;

	for (const struct ptx_operand *use = uses; count--; use++) {
		const char *unknown = NULL;

		check_names(c, use->elements, use->nr_elements);
		if (use->kind == PTX_OPERAND_NAME && !ptx_special_named(use->name->text))
			unknown = use->name->text;
		if (use->kind == PTX_OPERAND_SYMBOL && !ptx_is_declared(use->symbol))
			unknown = use->symbol->name->text;
		if (use->kind == PTX_OPERAND_LABEL && use->label->kind != PTX_LABEL_PLACE &&
		    use->label->position > statement - statement->function->statements)
			unknown = use->label->name;
		if (unknown)
			check_fail(c, "%.100s is not declared", unknown);
	}
}

static void check_operands(struct checker *c, const struct candidate *candidates)
{
	struct mismatch why = {};
	const char *unmet = NULL;

	if (!strcmp(c->statement->opcode->mnemonic, "call"))
		return check_call(c);
	for (const struct candidate *each = candidates; each; each = each->next) {
		if (!operands_fit(c, each->operands, NULL))
			continue;
		if (!each->unmet)
			return;
		unmet = unmet ?: each->unmet;
	}
	if (unmet)
		check_fail(c, "it %s", ptx_explain_need(c->text, unmet, why.reason));
	for (const struct candidate *each = candidates; each; each = each->next)
		operands_fit(c, each->operands, &why);
	check_fail(c, "%s", why.reason[0] ? why.reason : "its operands fit none of its forms");
}

void check_function(struct checker *c, const struct ptx_function *function)
{
	for (uint32_t i = 0; i < function->nr_statements; i++) {
		const struct ptx_statement *statement = &function->statements[i];
		void **candidates;

		/* The way to vgpu's own instructions, which lowering checks. */
		if (!statement->opcode || !strcmp(statement->opcode->mnemonic, "vgpu"))
			continue;
		c->statement = statement;
		candidates = map_slot(c->arena, &c->candidates, statement->opcode->index);
		if (!*candidates)
			*candidates = (void *)find_candidates(c);
		check_names(c, statement->operands, statement->nr_operands);
		check_operands(c, *candidates);
	}
}
