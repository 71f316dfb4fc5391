// SPDX-License-Identifier: MIT
/* Linear transfers: cp.async.bulk with its reductions, st.async, red.async and st.bulk. */
#include "async.h"

#define BY_BARRIER "mbarrier::complete_tx::bytes"
#define WORDS (TYPE(B32) | TYPE(U32) | TYPE(S32) | TYPE(B64) | TYPE(U64) | TYPE(S64))

enum vgpu_reduction take_reduction(struct lower *l)
{
	return VGPU_REDUCE_ADD + need_choice(l, "add min max inc dec and or xor");
}

static enum vgpu_element element_of(enum ptx_type type)
{
	switch (type) {
	case PTX_S32:
		return VGPU_ELEMENT_S32;
	case PTX_S64:
		return VGPU_ELEMENT_S64;
	case PTX_F16:
		return VGPU_ELEMENT_F16;
	case PTX_BF16:
		return VGPU_ELEMENT_BF16;
	case PTX_F32:
		return VGPU_ELEMENT_F32;
	case PTX_F64:
		return VGPU_ELEMENT_F64;
	default:
		return ptx_type_bits(type) == 64 ? VGPU_ELEMENT_U64 : VGPU_ELEMENT_U32;
	}
}

struct ir_value *take_multicast(struct lower *l, unsigned int *index, unsigned int *mod)
{
	if (!take_flag(l, "multicast::cluster"))
		return constant(l, 0);
	*mod |= VGPU_TRANSFER_MULTICAST;
	return get_src(l, (*index)++, PTX_U16);
}

static void linear_copy(struct lower *l, enum vgpu_space to, enum vgpu_space from,
			enum vgpu_reduction reduction)
{
	struct ir_value *size = get_src(l, 2, PTX_U32), *target, *source, *barrier;
	unsigned int mod = 0, next = 4;

	if (reduction) {
		enum ptx_type type = take_type(l, WORDS | TYPES_FLOAT | TYPE(F16) | TYPE(BF16));

		take_flag(l, "noftz");
		mod = VGPU_TRANSFER(reduction, element_of(type), 0, 0);
	}
	if (to == VGPU_SPACE_GLOBAL) {
		target = generic_operand(l, 0, to);
		source = shared_operand(l, 1, from);
		return emit_until_done(l, VGPU_OP_BULK_STORE, mod, VALUES(source, target, size));
	}
	target = shared_operand(l, 0, to);
	barrier = shared_operand(l, 3, to);
	if (from == VGPU_SPACE_GLOBAL) {
		struct ir_value *ranks = take_multicast(l, &next, &mod);

		source = generic_operand(l, 1, from);
		emit_until_done(l, VGPU_OP_BULK_LOAD, mod,
				VALUES(target, source, size, barrier, ranks));
	} else {
		source = shared_operand(l, 1, from);
		emit_until_done(l, VGPU_OP_BULK_SEND, mod, VALUES(target, source, size, barrier));
	}
}

void lower_bulk(struct lower *l)
{
	enum vgpu_reduction reduction = VGPU_REDUCE_NONE;
	enum vgpu_space to, from;

	if (take_flag(l, "prefetch"))
		return lower_nothing(l);
	if (take_flag(l, "reduce"))
		reduction = take_reduction(l);
	to = take_space(l);
	from = take_space(l);
	if (!to || !from || (to == VGPU_SPACE_GLOBAL && from == to) ||
	    (reduction && from == VGPU_SPACE_GLOBAL))
		reject(l, VGPU_PTX_INVALID, "it cannot copy between those spaces");
	need_choice(l, to == VGPU_SPACE_GLOBAL ? "bulk_group" : BY_BARRIER);
	if (take_cache_hints(l))
		operand(l, nr_operands(l) - 1);
	if (take_flag(l, "tensor"))
		lower_tensor_copy(l, to, reduction);
	else
		linear_copy(l, to, from, reduction);
}

bool lower_async_store(struct lower *l, bool reduces)
{
	struct ir_value *zero = constant(l, 0), *words[4] = { zero, zero, zero, zero };
	struct ir_value *target, *barrier;
	const struct ptx_operand *elements;
	unsigned int mod, count, size = 0;
	enum vgpu_space space;
	enum ptx_type type;

	/* To global memory it has no wait of its own, and so is the plain store or reduction. */
	if (!take_flag(l, "async") || !take_flag(l, BY_BARRIER))
		return false;
	take_choice(l, "weak relaxed");
	take_flag(l, "cluster");
	space = take_space(l);
	type = take_type(l, reduces ? WORDS : WORDS | TYPES_FLOAT);
	mod = VGPU_TRANSFER(reduces ? take_reduction(l) : 0, element_of(type), 0, 0);
	count = reduces ? 1 : 1u << (1 + take_choice(l, "v2 v4"));
	if (count * ptx_type_bits(type) > 128)
		reject(l, VGPU_PTX_INVALID, "it can store at most 16 bytes");
	elements = vector_operand(l, 1, count);
	for (unsigned int i = 0; i < count; i++) {
		struct ir_value *value = read_raw(l, &elements[i], type);

		words[size++] = file_of(type) == IR_D ? EMIT(l, LO, value) : value;
		if (file_of(type) == IR_D)
			words[size++] = EMIT(l, HI, value);
	}
	target = shared_operand(l, 0, space);
	barrier = shared_operand(l, 2, space);
	emit_until_done(l, VGPU_OP_ASYNC_STORE, mod,
			VALUES(target, constant(l, size * sizeof(uint32_t)),
			       EMIT(l, PACK, words[0], words[1]), EMIT(l, PACK, words[2], words[3]),
			       barrier));
	return true;
}

/* It is not asynchronous, and only zeroes can be stored. */
void lower_bulk_store(struct lower *l)
{
	struct ir_variable *place = new_variable(l, IR_R);
	struct ir_block *loop = new_block(l), *done = new_block(l);
	struct ir_value *start = shared_operand(l, 0, take_space(l)), *zero = constant(l, 0);
	struct ir_value *end = EMIT(l, ADD_B32, start, get_src(l, 1, PTX_U32));
	struct access access = { VGPU_SPACE_SHARED };

	take_flag(l, "weak");
	if (literal_operand(l, 2))
		reject(l, VGPU_PTX_INVALID, "its value must be 0");
	write_variable(l, place, start);
	start_block(l, loop);
	access.base = read_variable(l, place);
	branch_if(l, EMIT_MOD(l, SETP_U32, VGPU_CMP_LT, access.base, end), true, done);
	emit_store(l, &access, IR_D, sizeof(uint64_t), &zero);
	write_variable(l, place, EMIT(l, ADD_B32, access.base, constant(l, sizeof(uint64_t))));
	jump_to(l, loop);
	start_block(l, done);
}
