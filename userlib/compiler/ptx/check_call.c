// SPDX-License-Identifier: MIT
/* Whether calls and declarations agree with the signature of their function. */
#include "check.h"

/* The type of a register or variable, or of the elements of a vector register. */
static enum ptx_type type_of(const struct ptx_operand *operand)
{
	if (operand->kind == PTX_OPERAND_VECTOR)
		operand = operand->elements;
	return operand->kind == PTX_OPERAND_SYMBOL ? operand->symbol->type : operand->reg->type;
}

static bool is_array(const struct ptx_operand *operand)
{
	return operand->kind == PTX_OPERAND_SYMBOL && operand->symbol->is_array;
}

static bool same_formals(const struct ptx_formal *a, const struct ptx_formal *b, uint32_t count)
{
	for (; count; count--, a++, b++)
		if (a->operand.kind != b->operand.kind || a->param.size != b->param.size ||
		    a->operand.nr_elements != b->operand.nr_elements ||
		    a->param.align != b->param.align ||
		    type_of(&a->operand) != type_of(&b->operand))
			return false;
	return true;
}

bool same_signature(const struct ptx_function *a, const struct ptx_function *b)
{
	return a->is_kernel == b->is_kernel && a->params.count == b->params.count &&
	       a->results.count == b->results.count &&
	       same_formals(a->params.at, b->params.at, a->params.count) &&
	       same_formals(a->results.at, b->results.at, a->results.count);
}

static bool argument_fits(const struct ptx_operand *use, const struct ptx_formal *formal,
			  bool is_result)
{
	const struct ptx_operand *declared = &formal->operand;

	if (is_array(declared) || is_array(use))
		return is_array(declared) && is_array(use) &&
		       use->symbol->align == formal->param.align &&
		       (use->symbol->size == formal->param.size || !formal->param.size);
	switch (use->kind) {
	case PTX_OPERAND_SINK:
		return is_result;
	case PTX_OPERAND_INTEGER:
	case PTX_OPERAND_F32:
	case PTX_OPERAND_F64:
		return !is_result;
	case PTX_OPERAND_VECTOR:
		return use->nr_elements && use->nr_elements == declared->nr_elements;
	case PTX_OPERAND_REGISTER:
	case PTX_OPERAND_SYMBOL:
		return !declared->nr_elements &&
		       register_fits(type_of(use), value_type_of(type_of(declared)), false);
	default:
		return false;
	}
}

static void check_arguments(struct checker *c, const struct ptx_operand *list,
			    const struct ptx_formal *formals, uint32_t count, bool are_results)
{
	const char *what = are_results ? "result" : "argument";

	if (list->nr_elements != count)
		check_fail(c, "it has %u %ss, and the function %u", list->nr_elements, what, count);
	for (uint32_t i = 0; i < count; i++) {
		const struct ptx_operand *use = &list->elements[i];

		if (use->kind == PTX_OPERAND_SYMBOL &&
		    (use->symbol->space != VGPU_SPACE_PARAM || use->symbol->formal))
			check_fail(c,
				   "%s %u must be a register, or a .param that the body declares",
				   what, i + 1);
		if (!argument_fits(use, &formals[i], are_results))
			check_fail(c,
				   "%s %u differs from the function's in type, size or alignment",
				   what, i + 1);
	}
}

static void check_against(struct checker *c, const struct ptx_call *call,
			  const struct ptx_function *callee)
{
	check_arguments(c, &call->arguments, callee->params.at, callee->params.count, false);
	check_arguments(c, &call->results, callee->results.at, callee->results.count, true);
}

static const struct ptx_function *callable(struct checker *c, const struct ptx_operand *name)
{
	if (name->kind != PTX_OPERAND_SYMBOL || !name->symbol->function ||
	    name->symbol->function->is_kernel)
		check_fail(c, "only a .func can be called");
	return name->symbol->function;
}

void check_call(struct checker *c)
{
	const struct ptx_operand *last;
	struct ptx_call call;

	if (!ptx_split_call(c->statement, &call))
		check_fail(c, "its operands are malformed");
	if (call.callee->kind != PTX_OPERAND_REGISTER)
		return check_against(c, &call, callable(c, call.callee));
	last = &c->statement->operands[c->statement->nr_operands - 1];
	/* A table of functions. */
	if (last->kind == PTX_OPERAND_SYMBOL && last->symbol->is_array)
		return;
	if (last->kind == PTX_OPERAND_LABEL && last->label->kind == PTX_LABEL_PROTOTYPE)
		return check_against(c, &call, last->label->prototype);
	if (last->kind != PTX_OPERAND_LABEL || last->label->kind != PTX_LABEL_CALLEES)
		check_fail(c, "it must end with a .callprototype, .calltargets or a table");
	/* The others were held against the first when they were declared. */
	check_against(c, &call, callable(c, last->label->targets));
}
