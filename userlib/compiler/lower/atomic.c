// SPDX-License-Identifier: MIT
/* Atomics. */
#include "state.h"

#define WORDS (TYPE(B32) | TYPE(U32) | TYPE(S32) | TYPE(B64) | TYPE(U64) | TYPE(S64))

static struct access get_writable(struct lower *l, unsigned int index, enum vgpu_space space,
				  unsigned int ordering)
{
	struct access access = get_access(l, index, space, ordering);

	space = VGPU_MEM_SPACE(access.mod);
	if (space != VGPU_SPACE_GENERIC && space != VGPU_SPACE_GLOBAL &&
	    space != VGPU_SPACE_SHARED && space != VGPU_SPACE_CLUSTER)
		reject(l, VGPU_PTX_INVALID, "it works only on global and shared memory");
	return access;
}

static struct ir_value *emit_atomic(struct lower *l, const struct access *access,
				    enum vgpu_opcode opcode, enum vgpu_atomic_op op,
				    struct ir_value *value)
{
	return emit(l, opcode, access->mod | VGPU_MEM(0, 0, 0, op), access->offset,
		    VALUES(access->base, value));
}

static struct ir_value *emit_cas(struct lower *l, const struct access *access, unsigned int bits,
				 struct ir_value *expected, struct ir_value *desired)
{
	static const enum vgpu_opcode opcodes[] = { VGPU_OP_CAS_B16, VGPU_OP_CAS_B32,
						    VGPU_OP_CAS_B64 };

	return emit(l, opcodes[bits / 32], access->mod, access->offset,
		    VALUES(access->base, expected, desired));
}

enum half_op {
	HALF_ADD,
	HALF_MIN,
	HALF_MAX,
};

static struct ir_value *combine_halves(struct lower *l, enum half_op op, enum ptx_type type,
				       struct ir_value *a, struct ir_value *b)
{
	if (op == HALF_ADD)
		return emit_half_add(l, type, a, b);
	return emit_half_extremum(l, type, op == HALF_MIN ? VGPU_OP_MIN_F32 : VGPU_OP_MAX_F32, a,
				  b);
}

/* The ISA has no atomics on halves. The first guess at the old value is zero. */
static struct ir_value *update_halves(struct lower *l, const struct access *access, enum half_op op,
				      enum ptx_type type, struct ir_value *value)
{
	struct ir_variable *guess = new_variable(l, IR_R);
	struct ir_block *loop = new_block(l);
	struct ir_value *expected, *old;

	write_variable(l, guess, constant(l, 0));
	start_block(l, loop);
	expected = read_variable(l, guess);
	old = emit_cas(l, access, ptx_type_bits(type), expected,
		       combine_halves(l, op, type, expected, value));
	old = extend(l, old, type);
	write_variable(l, guess, old);
	branch_if(l, EMIT_MOD(l, SETP_U32, VGPU_CMP_EQ, old, expected), true, loop);
	return old;
}

/* Only each element is atomic. Operand @address is the address, after the result if there is one. */
static void modify_vector(struct lower *l, const struct access *access, unsigned int address,
			  unsigned int count)
{
	enum half_op op = need_choice(l, "add min max");
	enum ptx_type type = take_type(l, TYPES_HALF | (op == HALF_ADD ? TYPE(F32) : 0));
	const struct ptx_operand *values = vector_operand(l, address + 1, count);
	uint32_t size = ptx_type_bits(type) / 8;

	if (type != PTX_F32)
		need_choice(l, "noftz");
	trap_if_misaligned(l, access, count * size);
	for (unsigned int i = 0; i < count; i++) {
		struct access element = access_at(l, access, i * size);
		struct ir_value *value = read_operand(l, &values[i], type), *old;

		if (type == PTX_F32)
			old = emit_atomic(l, &element, address ? VGPU_OP_ATOM_B32 : VGPU_OP_RED_B32,
					  VGPU_ATOMIC_FADD, value);
		else
			old = update_halves(l, &element, op, type, value);
		if (address && operand(l, 0)->kind != PTX_OPERAND_SINK)
			write_operand(l, &vector_operand(l, 0, count)[i], type, old);
	}
}

static void get_b128(struct lower *l, unsigned int index, struct ir_value *halves[2])
{
	const struct ptx_operand *parts = halves_of(l, operand(l, index));

	for (unsigned int i = 0; i < 2; i++)
		halves[i] = read_raw(l, &parts[i], PTX_B64);
}

/* Returns the low half of the old value. */
static struct ir_value *emit_cas_b128(struct lower *l, const struct access *access,
				      struct ir_value *expected[2], struct ir_value *desired[2])
{
	return emit(l, VGPU_OP_CAS_B128, access->mod, access->offset,
		    VALUES(access->base, expected[0], expected[1], desired[0], desired[1]));
}

static struct ir_value *exchange_b128(struct lower *l, const struct access *access,
				      struct ir_value *desired[2])
{
	struct ir_variable *guess[2] = { new_variable(l, IR_D), new_variable(l, IR_D) };
	struct ir_value *expected[2], *same[2], *old;
	struct ir_block *loop = new_block(l);

	for (unsigned int i = 0; i < 2; i++)
		write_variable(l, guess[i], constant(l, 0));
	start_block(l, loop);
	for (unsigned int i = 0; i < 2; i++)
		expected[i] = read_variable(l, guess[i]);
	old = emit_cas_b128(l, access, expected, desired);
	for (unsigned int i = 0; i < 2; i++) {
		write_variable(l, guess[i], result(old, i));
		same[i] = EMIT_MOD(l, SETP_U64, VGPU_CMP_EQ, result(old, i), expected[i]);
	}
	branch_if(l, EMIT_TABLE(l, PLOP, TABLE_A & TABLE_B, same[0], same[1]), true, loop);
	return old;
}

static void swap_b128(struct lower *l, const struct access *access)
{
	const struct ptx_operand *to = halves_of(l, operand(l, 0));
	bool compares = need_choice(l, "exch cas");
	struct ir_value *expected[2], *desired[2], *old;

	take_type(l, TYPE(B128));
	get_b128(l, 2, expected);
	get_b128(l, 2 + compares, desired);
	old = compares ? emit_cas_b128(l, access, expected, desired) :
			 exchange_b128(l, access, desired);
	for (unsigned int i = 0; i < 2; i++)
		write_operand(l, &to[i], PTX_B64, result(old, i));
}

static struct ir_value *modify(struct lower *l, const struct access *access, enum ptx_type *type,
			       unsigned int source, bool wants_old)
{
	static const struct {
		enum vgpu_atomic_op op, signed_op;
		uint32_t types;
	} forms[] = {
		{ VGPU_ATOMIC_ADD, VGPU_ATOMIC_ADD, WORDS | TYPES_FLOAT | TYPES_HALF },
		{ VGPU_ATOMIC_MIN_U, VGPU_ATOMIC_MIN_S, WORDS },
		{ VGPU_ATOMIC_MAX_U, VGPU_ATOMIC_MAX_S, WORDS },
		{ VGPU_ATOMIC_AND, VGPU_ATOMIC_AND, WORDS },
		{ VGPU_ATOMIC_OR, VGPU_ATOMIC_OR, WORDS },
		{ VGPU_ATOMIC_XOR, VGPU_ATOMIC_XOR, WORDS },
		{ VGPU_ATOMIC_EXCH, VGPU_ATOMIC_EXCH, WORDS },
		{ VGPU_ATOMIC_INC, VGPU_ATOMIC_INC, TYPE(U32) },
		{ VGPU_ATOMIC_DEC, VGPU_ATOMIC_DEC, TYPE(U32) },
	};
	static const enum vgpu_opcode opcodes[][2] = {
		[IR_R] = { VGPU_OP_RED_B32, VGPU_OP_ATOM_B32 },
		[IR_D] = { VGPU_OP_RED_B64, VGPU_OP_ATOM_B64 },
	};
	int form = need_choice(l, "add min max and or xor exch inc dec");
	enum vgpu_atomic_op op;

	*type = take_type(l, forms[form].types);
	if (ptx_type_in(*type, TYPES_HALF)) {
		need_choice(l, "noftz");
		return update_halves(l, access, HALF_ADD, *type, get_src(l, source, *type));
	}
	op = ptx_type_is_signed(*type) ? forms[form].signed_op : forms[form].op;
	if (ptx_type_in(*type, TYPES_FLOAT))
		op = VGPU_ATOMIC_FADD;
	return emit_atomic(l, access, opcodes[file_of(*type)][wants_old], op,
			   get_src(l, source, *type));
}

/* The argument is 1 for atom, whose first operand is the old value, and 0 for red. */
static void lower_atomic(struct lower *l)
{
	unsigned int address = rule_arg(l), ordering = take_ordering(l, VGPU_ORDER_RELAXED);
	struct access access = get_writable(l, address, take_space(l), ordering);
	int vector = take_choice(l, "v2 v4 v8");
	struct ir_value *old, *expected;
	enum ptx_type type;

	if (take_cache_hints(l))
		operand(l, nr_operands(l) - 1);
	if (vector >= 0)
		return modify_vector(l, &access, address, 2 << vector);
	if (address && peek_type(l) == PTX_B128)
		return swap_b128(l, &access);
	if (address && take_flag(l, "cas")) {
		type = take_type(l, WORDS | TYPE(B16));
		expected = get_src(l, 2, type);
		old = emit_cas(l, &access, ptx_type_bits(type), expected, get_src(l, 3, type));
	} else {
		old = modify(l, &access, &type, address + 1, address);
	}
	if (address)
		set_dst(l, 0, type, old);
}

static void lower_red(struct lower *l)
{
	if (!lower_async_store(l, true))
		lower_atomic(l);
}

const struct lower_rule lower_atomic_rules[] = {
	{ "atom", lower_atomic, .arg = 1 },
	{ "red", lower_red },
	{},
};
