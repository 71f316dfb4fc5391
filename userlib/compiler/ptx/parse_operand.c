// SPDX-License-Identifier: MIT
/* Constant expressions and operands. */
#include <string.h>

#include "parse.h"

struct number {
	struct ptx_operand literal;
	bool is_unsigned;
};

static struct number integer(uint64_t bits, bool is_unsigned)
{
	return (struct number){ { .kind = PTX_OPERAND_INTEGER, .bits = bits }, is_unsigned };
}

static struct number real(double value)
{
	struct number number = { .literal.kind = PTX_OPERAND_F64 };

	memcpy(&number.literal.bits, &value, sizeof(value));
	return number;
}

static uint64_t integer_bits(struct parser *p, struct number number)
{
	if (number.literal.kind != PTX_OPERAND_INTEGER)
		lex_error(&p->lex, "a float stands where an integer must");
	return number.literal.bits;
}

static struct number parse_expression(struct parser *p);
static struct number parse_unary(struct parser *p);

static struct number negative(struct number number)
{
	if (number.literal.kind == PTX_OPERAND_INTEGER)
		number.literal.bits = -number.literal.bits;
	else
		number.literal.bits ^= 1ull << (number.literal.kind == PTX_OPERAND_F32 ? 31 : 63);
	return number;
}

static struct number parse_parentheses(struct parser *p)
{
	bool is_unsigned = lex_accept_directive(&p->lex, "u64");
	struct number number;

	if (is_unsigned || lex_accept_directive(&p->lex, "s64")) {
		lex_expect(&p->lex, ')');
		return integer(integer_bits(p, parse_unary(p)), is_unsigned);
	}
	number = parse_expression(p);
	lex_expect(&p->lex, ')');
	return number;
}

static struct number parse_unary(struct parser *p)
{
	struct token token = p->lex.token;
	struct number number = integer(token.bits, token.is_unsigned || token.bits > INT64_MAX);

	nest(p);
	if (lex_accept(&p->lex, TOKEN_F32))
		number.literal.kind = PTX_OPERAND_F32;
	else if (lex_accept(&p->lex, TOKEN_F64))
		number.literal.kind = PTX_OPERAND_F64;
	else if (lex_accept_word(&p->lex, "WARP_SZ"))
		number = integer(VGPU_WARP_SIZE, false);
	else if (lex_accept(&p->lex, '('))
		number = parse_parentheses(p);
	else if (lex_accept(&p->lex, '+'))
		number = parse_unary(p);
	else if (lex_accept(&p->lex, '-'))
		number = negative(parse_unary(p));
	else if (lex_accept(&p->lex, '!'))
		number = integer(!integer_bits(p, parse_unary(p)), false);
	else if (lex_accept(&p->lex, '~'))
		number = integer(~integer_bits(p, parse_unary(p)), true);
	else if (!lex_accept(&p->lex, TOKEN_INTEGER))
		lex_expected(&p->lex, "an operand");
	p->nesting--;
	return number;
}

/* As in C; 0 for a token that is no binary operator. */
static int precedence(int token)
{
	static const int levels[][4] = {
		{ TOKEN2('|', '|') },
		{ TOKEN2('&', '&') },
		{ '|' },
		{ '^' },
		{ '&' },
		{ TOKEN2('=', '='), TOKEN2('!', '=') },
		{ '<', '>', TOKEN2('<', '='), TOKEN2('>', '=') },
		{ TOKEN2('<', '<'), TOKEN2('>', '>') },
		{ '+', '-' },
		{ '*', '/', '%' },
	};

	for (size_t level = 0; token != ',' && token != ';' && level < ARRAY_SIZE(levels); level++)
		for (size_t i = 0; i < ARRAY_SIZE(levels[0]) && levels[level][i]; i++)
			if (levels[level][i] == token)
				return (int)level + 1;
	return 0;
}

static struct number truth(bool holds)
{
	return integer(holds ? 1 : 0, false);
}

static struct number compare(struct parser *p, int op, bool less, bool equal)
{
	switch (op) {
	case '<':
		return truth(less);
	case '>':
		return truth(!less && !equal);
	case TOKEN2('<', '='):
		return truth(less || equal);
	case TOKEN2('>', '='):
		return truth(!less);
	case TOKEN2('=', '='):
		return truth(equal);
	case TOKEN2('!', '='):
		return truth(!equal);
	default:
		lex_error(&p->lex, "a float stands where an integer must");
	}
}

static struct number apply_real(struct parser *p, int op, double a, double b)
{
	switch (op) {
	case '+':
		return real(a + b);
	case '-':
		return real(a - b);
	case '*':
		return real(a * b);
	case '/':
		forbid(p, b == 0, "a constant is divided by zero");
		return real(a / b);
	default:
		return compare(p, op, a < b, a == b);
	}
}

static struct number apply_integer(struct parser *p, int op, struct number left,
				   struct number right)
{
	bool is_unsigned = left.is_unsigned || right.is_unsigned;
	uint64_t a = left.literal.bits, b = right.literal.bits;

	if ((op == '/' || op == '%') && !b)
		lex_error(&p->lex, "a constant is divided by zero");
	switch (op) {
	case '+':
		return integer(a + b, is_unsigned);
	case '-':
		return integer(a - b, is_unsigned);
	case '*':
		return integer(a * b, is_unsigned);
	case '/':
		if (is_unsigned)
			return integer(a / b, true);
		return integer(b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b), false);
	case '%':
		return integer(a % b, true);
	case '&':
		return integer(a & b, is_unsigned);
	case '|':
		return integer(a | b, is_unsigned);
	case '^':
		return integer(a ^ b, is_unsigned);
	case TOKEN2('<', '<'):
		return integer(a << b % 64, left.is_unsigned);
	case TOKEN2('>', '>'):
		if (left.is_unsigned)
			return integer(a >> b % 64, true);
		return integer((int64_t)a >> b % 64, false);
	case TOKEN2('&', '&'):
		return integer(a && b, false);
	case TOKEN2('|', '|'):
		return integer(a || b, false);
	default:
		return compare(p, op, is_unsigned ? a < b : (int64_t)a < (int64_t)b, a == b);
	}
}

static struct number parse_binary(struct parser *p, int above)
{
	struct number left = parse_unary(p);

	while (precedence(p->lex.token.kind) > above) {
		int op = lex_next(&p->lex).kind;
		struct number right = parse_binary(p, precedence(op));

		forbid(p, left.literal.kind != right.literal.kind,
		       "an expression mixes numbers of different types");
		if (left.literal.kind == PTX_OPERAND_INTEGER &&
		    right.literal.kind == PTX_OPERAND_INTEGER)
			left = apply_integer(p, op, left, right);
		else
			left = apply_real(p, op, ptx_literal_value(&left.literal),
					  ptx_literal_value(&right.literal));
	}
	return left;
}

static struct number parse_expression(struct parser *p)
{
	struct number condition = parse_binary(p, 0), chosen, other;

	if (!lex_accept(&p->lex, '?'))
		return condition;
	nest(p);
	chosen = parse_expression(p);
	lex_expect(&p->lex, ':');
	other = parse_expression(p);
	p->nesting--;
	return integer_bits(p, condition) ? chosen : other;
}

struct ptx_operand parse_constant(struct parser *p)
{
	return parse_expression(p).literal;
}

uint64_t parse_integer(struct parser *p)
{
	return integer_bits(p, parse_expression(p));
}

uint64_t parse_offset(struct parser *p)
{
	forbid(p, p->lex.token.kind == '-', "a negative offset is written +-");
	return p->lex.token.kind == '+' || p->lex.token.kind == '-' ? parse_integer(p) : 0;
}

void use_registers(struct parser *p, const struct ptx_binding *binding, struct ptx_operand *use)
{
	use->kind = PTX_OPERAND_REGISTER;
	use->reg = binding->registers;
	if (binding->width == 1)
		return;
	if (use->selector) {
		int component = ptx_component_named(use->selector);

		if (component < 0 || component >= (int)binding->width)
			lex_error(&p->lex, "%s has no element .%s", use->reg->name, use->selector);
		use->reg += component;
		use->selector = NULL;
		return;
	}
	use->kind = PTX_OPERAND_VECTOR;
	use->nr_elements = binding->width;
	use->elements = NEW_ARRAY(p->arena, struct ptx_operand, binding->width);
	for (uint32_t i = 0; i < binding->width; i++)
		use->elements[i].reg = &binding->registers[i];
}

static struct ptx_operand parse_name(struct parser *p);

bool is_name(const struct token *token)
{
	return token->kind == TOKEN_WORD && strcmp(token->name->text, "WARP_SZ") != 0;
}

/* After the '[' of array[index]. */
static struct ptx_operand parse_element(struct parser *p, struct ptx_operand array)
{
	struct ptx_operand use = { .kind = PTX_OPERAND_ELEMENT, .nr_elements = 1 };
	struct ptx_operand parts[2] = { array };

	nest(p);
	if (is_name(&p->lex.token)) {
		parts[use.nr_elements++] = parse_name(p);
		if (parts[1].kind != PTX_OPERAND_REGISTER)
			lex_error(&p->lex, "an index must be a number or a declared register");
		parts[0].bits = parts[1].bits;
		parts[1].bits = 0;
	} else {
		parts[0].bits = parse_integer(p);
	}
	p->nesting--;
	lex_expect(&p->lex, ']');
	parts[0].bits = parts[0].bits * array.symbol->element_size + parse_offset(p);
	use.elements = arena_copy(p->arena, parts, use.nr_elements * sizeof(*parts));
	return use;
}

static struct ptx_operand parse_name(struct parser *p)
{
	struct ptx_name *name = lex_expect(&p->lex, TOKEN_WORD).name;
	struct ptx_operand use = { .kind = PTX_OPERAND_NAME };
	const char *dot = strchr(name->text, '.');
	struct ptx_binding *binding;

	if (dot) {
		use.selector = dot + 1;
		name = lex_intern(&p->lex, name->text, dot - name->text);
	} else if (p->lex.token.kind == TOKEN_DIRECTIVE) {
		use.selector = lex_next(&p->lex).name->text;
	}
	use.name = name;
	binding = look_up(p, name);
	if (!strcmp(name->text, "_")) {
		use.kind = PTX_OPERAND_SINK;
	} else if (binding && binding->registers) {
		use_registers(p, binding, &use);
	} else if (binding && binding->symbol) {
		use.kind = PTX_OPERAND_SYMBOL;
		use.symbol = binding->symbol;
		if (lex_accept(&p->lex, '['))
			return parse_element(p, use);
	}
	use.bits += parse_offset(p);
	return use;
}

/* Moves the operands from @first on off the stack, into their last place. */
static struct ptx_operand pop_operands(struct parser *p, enum ptx_operand_kind kind, uint32_t first)
{
	struct ptx_operand list = { .kind = kind, .nr_elements = p->operands.count - first };

	list.elements = NEW_ARRAY(p->arena, struct ptx_operand, list.nr_elements);
	for (uint32_t i = 0; i < list.nr_elements; i++) {
		list.elements[i] = p->operands.at[first + i];
		if (list.elements[i].kind == PTX_OPERAND_NAME)
			PUSH(p->scratch, p->unresolved, &list.elements[i]);
	}
	p->operands.count = first;
	return list;
}

static struct ptx_operand parse_scalar(struct parser *p)
{
	struct ptx_operand use;

	if (p->lex.token.kind == '!' || p->lex.token.kind == '-') {
		struct lexer before = p->lex;

		lex_next(&p->lex);
		if (is_name(&p->lex.token)) {
			use = parse_name(p);
			use.negated = true;
			return use;
		}
		p->lex = before;
	}
	return is_name(&p->lex.token) ? parse_name(p) : parse_constant(p);
}

static struct ptx_operand parse_operand(struct parser *p, bool is_call)
{
	uint32_t first = p->operands.count;
	struct ptx_operand use;

	if (lex_accept(&p->lex, '{'))
		use = parse_operands(p, '}', false);
	else if (lex_accept(&p->lex, '['))
		use = parse_operands(p, ']', false);
	else if (is_call && lex_accept(&p->lex, '('))
		use = parse_operands(p, ')', false);
	else
		use = parse_scalar(p);
	/* All devices see a variable at one address anyway. */
	if (use.kind == PTX_OPERAND_ADDRESS && lex_accept_directive(&p->lex, "unified"))
		require_feature(p, ".unified", "80/90");
	if (!lex_accept(&p->lex, '|'))
		return use;
	PUSH(p->scratch, p->operands, use);
	PUSH(p->scratch, p->operands, parse_name(p));
	return pop_operands(p, PTX_OPERAND_PAIR, first);
}

struct ptx_operand parse_operands(struct parser *p, int closer, bool is_call)
{
	uint32_t first = p->operands.count;

	nest(p);
	if (p->lex.token.kind != closer) {
		do
			PUSH(p->scratch, p->operands, parse_operand(p, is_call));
		while (lex_accept(&p->lex, ','));
	}
	lex_expect(&p->lex, closer);
	p->nesting--;
	if (closer == ']')
		return pop_operands(p, PTX_OPERAND_ADDRESS, first);
	return pop_operands(p, closer == '}' ? PTX_OPERAND_VECTOR : PTX_OPERAND_LIST, first);
}

struct ptx_operand *parse_guard(struct parser *p)
{
	struct ptx_operand *guard = NEW(p->arena, struct ptx_operand);
	bool negated = lex_accept(&p->lex, '!');

	*guard = parse_name(p);
	guard->negated = negated;
	if (guard->kind != PTX_OPERAND_REGISTER || guard->reg->type != PTX_PRED)
		lex_error(&p->lex, "a guard must be a declared predicate");
	return guard;
}
