// SPDX-License-Identifier: MIT
/* Whether the operands of an instruction are those that a form wants. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

struct trial {
	const struct checker *c;
	/* NULL unless a reason is asked for. */
	struct mismatch *why;
	/* The operand of the instruction that is being looked at, from 1. */
	unsigned int position;
};

static __attribute__((format(printf, 2, 3))) bool differs(const struct trial *t, const char *format,
							  ...)
{
	va_list args;
	int length;

	if (!t->why || t->why->progress >= t->position)
		return false;
	t->why->progress = t->position;
	length = snprintf(t->why->reason, REASON_SIZE, "operand %u ", t->position);
	va_start(args, format);
	vsnprintf(t->why->reason + length, REASON_SIZE - length, format, args);
	va_end(args);
	return false;
}

static bool type_fits(struct value_type have, struct value_type wanted, bool may_be_wider)
{
	if (have.class == CLASS_PREDICATE || wanted.class == CLASS_PREDICATE)
		return have.class == wanted.class;
	if (have.bits != wanted.bits &&
	    (have.bits < wanted.bits || !may_be_wider || wanted.class == CLASS_PACKED))
		return false;
	if (have.class == CLASS_BITS || wanted.class == CLASS_BITS)
		return true;
	if (wanted.class == CLASS_INTEGER)
		return have.class == CLASS_INTEGER || have.class == CLASS_HALVES;
	return have.class == wanted.class && have.bits == wanted.bits;
}

bool register_fits(enum ptx_type declared, struct value_type wanted, bool may_be_wider)
{
	return type_fits(value_type_of(declared), wanted, may_be_wider);
}

static bool takes_integers(struct value_type type)
{
	return type.class == CLASS_INTEGER || type.class == CLASS_BITS;
}

/* @values is like "4,8,16" or "0-64%8". */
static bool value_fits(const struct trial *t, struct span_of_text values, int64_t value)
{
	char *next = (char *)values.at;

	for (; next < values.end; next++) {
		int64_t least = strtoll(next, &next, 10);
		int64_t most = *next == '-' ? strtoll(next + 1, &next, 10) : least;
		int64_t step = *next == '%' ? strtoll(next + 1, &next, 10) : 1;

		if (value >= least && value <= most && !(value % step))
			return true;
		if (value >= least && value <= most)
			return differs(t, "must be a multiple of %lld", (long long)step);
	}
	return values.at == values.end ||
	       differs(t, "is %lld, which is not in %.*s", (long long)value,
		       (int)strcspn(values.at, "% /]"), values.at);
}

static bool literal_fits(const struct trial *t, const struct ptx_operand *use,
			 const struct wanted *wanted)
{
	struct value_type type = wanted->type;

	if (use->kind == PTX_OPERAND_INTEGER) {
		if (takes_integers(type) || type.class == CLASS_PREDICATE)
			return value_fits(t, wanted->values, (int64_t)use->bits);
		return differs(t, "is an integer, which cannot be a .%s", type.name);
	}
	if (type.class == CLASS_FLOAT && type.bits >= 32)
		return true;
	if (type.class == CLASS_BITS && type.bits == (use->kind == PTX_OPERAND_F32 ? 32 : 64))
		return true;
	return differs(t, "is a float, which cannot be a .%s", type.name);
}

/* A source picks @parts of twice as many; a destination names some of its own, from the top. */
static bool selector_fits(const char *selector, const struct wanted *wanted)
{
	unsigned int parts = wanted->selects, length = strlen(selector + 1);
	int limit = (int)(wanted->is_written ? parts : 2 * parts);

	if (parts == 1)
		return length == 1 && selector[1] >= '0' &&
		       ((*selector == 'b' && selector[1] < '4') ||
			(*selector == 'h' && selector[1] < '2'));
	if (!parts || *selector != (parts == 2 ? 'h' : 'b') || !length ||
	    (!wanted->is_written && length != parts))
		return false;
	for (const char *digit = selector + 1; *digit; digit++) {
		if (*digit < '0' || *digit - '0' >= limit)
			return false;
		if (wanted->is_written)
			limit = *digit - '0';
	}
	return true;
}

static bool named_register_fits(const struct trial *t, const struct ptx_operand *use,
				const struct wanted *wanted)
{
	const struct ptx_register *reg = use->reg;

	if (use->selector && !selector_fits(use->selector, wanted))
		return differs(t, "cannot select that part");
	if (use->negated &&
	    (wanted->is_written || !(wanted->may_be_negative || reg->type == PTX_PRED)))
		return differs(t, "cannot be negated");
	if (use->bits && wanted->is_written)
		return differs(t, "cannot have an offset");
	/* With an offset, it is the sum that has the instruction's size. */
	if (use->bits && takes_integers(wanted->type) && takes_integers(value_type_of(reg->type)))
		return true;
	return register_fits(reg->type, wanted->type, wanted->may_be_wider) ||
	       differs(t, "is %.60s, a .%s, which cannot be a .%s", reg->name,
		       ptx_type_name(reg->type), wanted->type.name);
}

static bool special_fits(const struct trial *t, const struct ptx_operand *use,
			 const struct wanted *wanted, bool as_vector)
{
	const struct ptx_special *special = ptx_special_named(use->name->text);
	const char *selector = use->selector;
	char reason[REASON_SIZE];
	bool was_narrow;

	if (!wanted->may_be_special || use->negated)
		return differs(t, "is a special register, which only mov and cvt can read");
	if (!ptx_meets(t->c->text, special->need))
		return differs(t, "%s", ptx_explain_need(t->c->text, special->need, reason));
	if (special->is_vector != (selector || as_vector) ||
	    (selector && (as_vector || ptx_component_named(selector) < 0)))
		return differs(t, "does not name a part that %s has", special->name);
	/* These had fewer bits in early PTX, and can still be read so. */
	was_narrow = (special->is_vector && !strstr(special->name, "cluster")) ||
		     !strcmp(special->name, "%gridid");
	return register_fits(special->type, wanted->type, wanted->may_be_wider || was_narrow) ||
	       differs(t, "is a .%s, which cannot be a .%s", ptx_type_name(special->type),
		       wanted->type.name);
}

static bool is_integer_register(const struct ptx_operand *use)
{
	return use->kind == PTX_OPERAND_REGISTER && !use->negated && !use->selector &&
	       ptx_type_in(use->reg->type, TYPES_BITS | TYPES_INTEGER | TYPES_BYTE);
}

static bool is_in_space(const struct trial *t, const struct ptx_symbol *symbol,
			enum vgpu_space space)
{
	if (symbol->is_variable &&
	    (space ? symbol->space == space :
		     symbol->space != VGPU_SPACE_PARAM && symbol->space != VGPU_SPACE_CONST))
		return true;
	return differs(t, "names %.60s, which is not in the instruction's state space",
		       symbol->name->text);
}

/* Of name, name+4, name[1] or name[i+1]. */
static const struct ptx_symbol *symbol_of(const struct ptx_operand *use)
{
	return use->kind == PTX_OPERAND_ELEMENT ? use->elements->symbol : use->symbol;
}

static bool is_well_named(const struct trial *t, const struct ptx_operand *use)
{
	if (use->negated || use->selector)
		return differs(t, "cannot be negated or have a selector");
	if (use->kind != PTX_OPERAND_ELEMENT)
		return true;
	if (use->nr_elements > 1 && !is_integer_register(&use->elements[1]))
		return differs(t, "needs an integer as its index");
	if (!symbol_of(use)->is_array)
		return differs(t, "has an index, but is no array");
	return is_well_named(t, use->elements);
}

static bool symbol_fits(const struct trial *t, const struct ptx_operand *use,
			const struct wanted *wanted)
{
	const struct ptx_symbol *symbol = symbol_of(use);
	bool is_sum = use->kind == PTX_OPERAND_SYMBOL && use->bits;

	if (!is_well_named(t, use))
		return false;
	if (!takes_integers(wanted->type) || !(wanted->may_be_address || is_sum))
		return differs(t, "cannot be the address of %.60s", symbol->name->text);
	if (symbol->space == VGPU_SPACE_GLOBAL && !symbol->opaque && wanted->type.bits == 32 &&
	    use->kind == PTX_OPERAND_SYMBOL && !is_sum)
		return differs(t, "is the address of %.60s, which needs 64 bits",
			       symbol->name->text);
	if (symbol->space == VGPU_SPACE_PARAM && !symbol->formal)
		return differs(t, "takes the address of an argument");
	return !wanted->may_be_address || !wanted->space || is_in_space(t, symbol, wanted->space);
}

static bool scalar_fits(const struct trial *t, const struct ptx_operand *use,
			const struct wanted *wanted)
{
	if (use->kind == PTX_OPERAND_REGISTER)
		return named_register_fits(t, use, wanted);
	if (use->kind == PTX_OPERAND_SINK)
		return wanted->may_sink || differs(t, "cannot be _");
	if (wanted->is_written || wanted->needs_register)
		return differs(t, "must be a register");
	switch (use->kind) {
	case PTX_OPERAND_INTEGER:
	case PTX_OPERAND_F32:
	case PTX_OPERAND_F64:
		return literal_fits(t, use, wanted);
	case PTX_OPERAND_NAME:
		return special_fits(t, use, wanted, false);
	case PTX_OPERAND_SYMBOL:
	case PTX_OPERAND_ELEMENT:
		return symbol_fits(t, use, wanted);
	default:
		return differs(t, "must be a register or a number");
	}
}

/*
 * The registers of a vector have one size. They count as bits if one of them is, or if some are
 * signed and some unsigned. Integers may also stand for floats of their size.
 */
static bool elements_fit(const struct trial *t, const struct ptx_operand *vector,
			 const struct wanted *wanted)
{
	struct wanted element = *wanted;
	struct value_type whole = {};
	bool has_value = false;

	for (uint32_t i = 0; i < vector->nr_elements; i++) {
		const struct ptx_operand *use = &vector->elements[i];
		struct value_type type;

		has_value |= use->kind != PTX_OPERAND_SINK;
		if (use->kind != PTX_OPERAND_REGISTER)
			continue;
		type = value_type_of(use->reg->type);
		if (whole.bits && whole.bits != type.bits)
			return differs(t, "has registers of different sizes");
		if (type.class == CLASS_BITS ||
		    (whole.bits && type.class == whole.class && type.name != whole.name))
			element.type.class = CLASS_BITS;
		whole = type;
	}
	if (whole.class == CLASS_INTEGER && wanted->type.class == CLASS_FLOAT &&
	    whole.bits == wanted->type.bits)
		element.type.class = CLASS_BITS;
	element.may_be_special = !wanted->is_written;
	element.may_sink = wanted->is_written;
	for (uint32_t i = 0; i < vector->nr_elements; i++)
		if (!scalar_fits(t, &vector->elements[i], &element) &&
		    (vector->elements[i].kind == PTX_OPERAND_REGISTER ||
		     !scalar_fits(t, &vector->elements[i], wanted)))
			return false;
	return has_value || differs(t, "has nothing but _");
}

static bool vector_fits(const struct trial *t, const struct ptx_operand *use,
			const struct wanted *wanted)
{
	if (use->kind == PTX_OPERAND_VECTOR && use->nr_elements == wanted->count)
		return elements_fit(t, use, wanted);
	if (use->kind == PTX_OPERAND_NAME && wanted->count == 4)
		return special_fits(t, use, wanted, true);
	if (wanted->count == 1 && !wanted->needs_braces && use->kind != PTX_OPERAND_VECTOR)
		return scalar_fits(t, use, wanted);
	return differs(t, "must be a vector of %u", wanted->count);
}

static bool is_named(const struct ptx_statement *statement, const char *mnemonic)
{
	return !strcmp(statement->opcode->mnemonic, mnemonic);
}

static bool parameter_access_fits(const struct trial *t, const struct ptx_symbol *symbol)
{
	const struct ptx_statement *statement = t->c->statement;

	if (symbol->formal == PTX_FORMAL_INPUT && is_named(statement, "st"))
		return differs(t, "is a parameter, which cannot be written");
	if (symbol->formal == PTX_FORMAL_RESULT && is_named(statement, "ld"))
		return differs(t, "is a result, which cannot be read");
	return symbol->formal || !statement->guard ||
	       differs(t, "is an argument, whose accesses cannot have a guard");
}

/* The other instructions tolerate it, or take a generic address of 32 bits as a shared one. */
static bool needs_wide_address(const struct ptx_statement *statement)
{
	static const char *const mnemonics[] = { "ld",	    "ldu",	"st",
						 "atom",    "red",	"prefetch",
						 "discard", "multimem", "mbarrier" };

	for (size_t i = 0; i < ARRAY_SIZE(mnemonics); i++)
		if (is_named(statement, mnemonics[i]))
			return !strstr(statement->opcode->text, ".async") &&
			       !strstr(statement->opcode->text, ".bulk");
	return false;
}

static bool base_fits(const struct trial *t, const struct ptx_operand *use, enum vgpu_space space)
{
	if (!is_integer_register(use))
		return differs(t, "must have a variable or an integer register in its brackets");
	if (ptx_type_bits(use->reg->type) == 32 && space <= VGPU_SPACE_GLOBAL &&
	    needs_wide_address(t->c->statement))
		return differs(t, "is %.60s, which has 32 bits, but this address needs 64",
			       use->reg->name);
	return true;
}

static bool address_fits(const struct trial *t, const struct ptx_operand *use,
			 const struct wanted *wanted)
{
	const struct ptx_statement *statement = t->c->statement;
	const struct ptx_symbol *symbol;

	if (use->kind == PTX_OPERAND_ADDRESS && use->nr_elements == 1 &&
	    use->elements->kind != PTX_OPERAND_ELEMENT)
		use = use->elements;
	else if (use->kind != PTX_OPERAND_ELEMENT ||
		 !(is_named(statement, "ld") || is_named(statement, "ldu") ||
		   is_named(statement, "st")))
		return differs(t, "must be an address in brackets");
	if (use->kind == PTX_OPERAND_INTEGER)
		return wanted->space == VGPU_SPACE_LOCAL ||
		       differs(t, "is a number, which only an address in .local can be");
	if (use->kind != PTX_OPERAND_SYMBOL && use->kind != PTX_OPERAND_ELEMENT)
		return base_fits(t, use, wanted->space);
	symbol = symbol_of(use);
	if (!is_well_named(t, use) || !is_in_space(t, symbol, wanted->space))
		return false;
	if (symbol->opaque && symbol->space != VGPU_SPACE_PARAM)
		return differs(t, "is a texture, a sampler or a surface");
	return symbol->space != VGPU_SPACE_PARAM || parameter_access_fits(t, symbol);
}

static bool opaque_fits(const struct trial *t, const struct ptx_operand *use,
			enum vgpu_ptx_opaque opaque)
{
	if (use->kind == PTX_OPERAND_SYMBOL ?
		    use->symbol->opaque == opaque :
		    is_integer_register(use) && ptx_type_bits(use->reg->type) == 64)
		return true;
	return differs(t, "must have a texture, sampler or surface of the right kind");
}

static bool list_fits(struct trial *t, const struct ptx_operand *uses, uint32_t count,
		      const struct wanted *wanted, bool is_outermost);

static bool single_fits(struct trial *t, const struct ptx_operand *use, const struct wanted *wanted)
{
	switch (wanted->kind) {
	case WANT_LITERAL:
		if (use->kind != PTX_OPERAND_INTEGER)
			return differs(t, "must be an integer literal");
		return value_fits(t, wanted->values, (int64_t)use->bits);
	case WANT_SINK:
		return use->kind == PTX_OPERAND_SINK || differs(t, "must be _");
	case WANT_ADDRESS:
		return address_fits(t, use, wanted);
	case WANT_BRACKETS:
		return (use->kind == PTX_OPERAND_ADDRESS &&
			list_fits(t, use->elements, use->nr_elements, wanted->parts, false)) ||
		       differs(t, "must have an object and its coordinates in brackets");
	case WANT_LABEL:
		return (use->kind == PTX_OPERAND_LABEL && use->label->kind == PTX_LABEL_PLACE) ||
		       differs(t, "must be the label of a place");
	case WANT_TARGETS:
		return (use->kind == PTX_OPERAND_LABEL && use->label->kind == PTX_LABEL_BRANCHES) ||
		       differs(t, "must name .branchtargets");
	case WANT_OPAQUE:
		return opaque_fits(t, use, wanted->opaque);
	default:
		return wanted->count ? vector_fits(t, use, wanted) : scalar_fits(t, use, wanted);
	}
}

static bool choice_fits(struct trial *t, const struct ptx_operand *use, const struct wanted *wanted)
{
	if (use->kind == PTX_OPERAND_PAIR && wanted->second)
		return single_fits(t, &use->elements[0], wanted) &&
		       single_fits(t, &use->elements[1], wanted->second) &&
		       (use->elements[0].kind != PTX_OPERAND_SINK ||
			use->elements[1].kind != PTX_OPERAND_SINK ||
			differs(t, "has nothing but _"));
	if (wanted->second && !wanted->second->is_optional)
		return differs(t, "must be a pair, as in a|b");
	return single_fits(t, use, wanted);
}

static bool list_fits(struct trial *t, const struct ptx_operand *uses, uint32_t count,
		      const struct wanted *wanted, bool is_outermost)
{
	if (!wanted)
		return !count;
	for (const struct wanted *choice = wanted; count && choice; choice = choice->otherwise) {
		if (is_outermost)
			t->position = uses - t->c->statement->operands + 1;
		if (choice_fits(t, uses, choice) &&
		    list_fits(t, uses + 1, count - 1, wanted->next, is_outermost))
			return true;
	}
	return wanted->is_optional && list_fits(t, uses, count, wanted->next, is_outermost);
}

bool operands_fit(const struct checker *c, const struct wanted *wanted, struct mismatch *why)
{
	uint32_t count = c->statement->nr_operands, least = 0, most = 0;
	struct trial t = { c, why };

	for (const struct wanted *each = wanted; each; each = each->next, most++)
		least += !each->is_optional;
	if (count >= least && count <= most)
		return list_fits(&t, c->statement->operands, count, wanted, true);
	if (why && !why->progress && !why->reason[0])
		snprintf(why->reason, REASON_SIZE, "it takes %u operands, not %u",
			 count < least ? least : most, count);
	return false;
}
