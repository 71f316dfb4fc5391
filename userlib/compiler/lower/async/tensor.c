// SPDX-License-Identifier: MIT
/* Tensor copies, and the instructions that edit a tensor map, which are plain loads and stores. */
#include "async.h"

struct coordinates {
	struct ir_value *map, *at[VGPU_TENSOR_MAX_RANK];
};

/* Takes [map, {x, y, ...}]. */
static struct coordinates take_coordinates(struct lower *l, unsigned int index, unsigned int count)
{
	const struct ptx_operand *brackets = operand(l, index), *list = brackets->elements + 1;
	struct coordinates result;
	struct ptx_operand map;

	if (brackets->kind != PTX_OPERAND_ADDRESS || brackets->nr_elements != 2 ||
	    (list->kind == PTX_OPERAND_VECTOR ? list->nr_elements : 1) != count)
		reject(l, VGPU_PTX_INVALID, "operand %u must be a map and %u coordinates",
		       index + 1, count);
	if (list->kind == PTX_OPERAND_VECTOR)
		list = list->elements;
	for (unsigned int i = 0; i < VGPU_TENSOR_MAX_RANK; i++)
		result.at[i] = i < count ? read_operand(l, &list[i], PTX_S32) : constant(l, 0);
	map = brackets->elements[0];
	result.map = read_raw(l, &map, PTX_U64);
	if (map.kind == PTX_OPERAND_SYMBOL)
		result.map = to_generic(l, definition_of(l, map.symbol)->space, result.map);
	return result;
}

/* The offsets of im2col and the mask of a multicast, 16 bits each. They follow the barrier. */
static struct ir_value *take_extras(struct lower *l, unsigned int *mod)
{
	struct ir_value *zero = constant(l, 0), *halves[4] = { zero, zero, zero }, *words[2];
	unsigned int next = 3, count = VGPU_TRANSFER_RANK(*mod) - 2;

	if (VGPU_TRANSFER_MODE(*mod) == VGPU_TENSOR_IM2COL) {
		const struct ptx_operand *offsets = vector_operand(l, next++, count);

		for (unsigned int i = 0; i < count; i++)
			halves[i] = read_operand(l, &offsets[i], PTX_U16);
	}
	halves[3] = take_multicast(l, &next, mod);
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		words[i] = EMIT(l, OR_B32, halves[2 * i],
				EMIT(l, SHL_B32, halves[2 * i + 1], constant(l, 16)));
	return EMIT(l, PACK, words[0], words[1]);
}

void lower_tensor_copy(struct lower *l, enum vgpu_space to, enum vgpu_reduction reduction)
{
	const bool stores = to == VGPU_SPACE_GLOBAL;
	unsigned int rank = 1 + need_choice(l, "1d 2d 3d 4d 5d"), mod;
	int choice = take_choice(l, stores ? "tile im2col_no_offs tile::scatter4" :
					     "tile im2col tile::gather4");
	enum vgpu_tensor_mode mode = choice < 0 ? VGPU_TENSOR_TILE : choice;
	struct ir_value *tile, *first, *second, *barrier, *extras;
	struct coordinates c;

	if ((mode == VGPU_TENSOR_IM2COL && rank < 3) ||
	    (mode == VGPU_TENSOR_FOUR_ROWS && rank != 2))
		reject(l, VGPU_PTX_INVALID, "its mode does not go with %u dimensions", rank);
	take_flag(l, "cta_group::1");
	mod = VGPU_TRANSFER(reduction, 0, rank, mode);
	c = take_coordinates(l, !stores, mode == VGPU_TENSOR_FOUR_ROWS ? 5 : rank);
	tile = shared_operand(l, stores, stores ? VGPU_SPACE_SHARED : to);
	first = EMIT(l, PACK, c.at[0], c.at[1]);
	second = EMIT(l, PACK, c.at[2], c.at[3]);
	if (stores)
		return emit_until_done(l, VGPU_OP_TENSOR_STORE, mod,
				       VALUES(tile, c.map, first, second, c.at[4]));
	barrier = shared_operand(l, 2, to);
	extras = take_extras(l, &mod);
	emit_until_done(l, VGPU_OP_TENSOR_LOAD, mod,
			VALUES(tile, c.map, first, second, c.at[4], barrier, extras));
}

#define ONE(member) offsetof(struct vgpu_tensor_map, member), sizeof(NO_MAP->member)
#define EACH(member)                                                         \
	offsetof(struct vgpu_tensor_map, member), sizeof(NO_MAP->member[0]), \
		ARRAY_SIZE(NO_MAP->member)
#define NO_MAP ((struct vgpu_tensor_map *)NULL)

static const char field_names[] =
	"global_address rank box_dim global_dim global_stride "
	"element_stride elemtype interleave_layout swizzle_mode fill_mode";

static const struct field {
	uint32_t offset, size;
	/* Of an array. */
	uint32_t count;
	/* Is added to the value. */
	int bias;
	/* Of one that is a literal: its highest value that vgpu has. */
	uint32_t limit;
} fields[] = {
	{ ONE(address) },
	{ ONE(last_axis) },
	{ EACH(box) },
	{ EACH(last), .bias = -1 },
	{ EACH(strides) },
	{ EACH(steps) },
	{ ONE(element), .limit = VGPU_ELEMENT_TF32_FTZ },
	{ ONE(interleave), .limit = VGPU_TENSOR_MAX_INTERLEAVE },
	{ ONE(swizzle), .limit = VGPU_TENSOR_MAX_SWIZZLE },
	{ ONE(fills_nan), .limit = 1 },
};

static void replace(struct lower *l)
{
	struct access access = get_access(l, 0, take_space(l), 0);
	const struct field *field;
	struct ir_value *value;
	uint64_t index = 0;
	enum ptx_type type;

	need_choice(l, "tile");
	need_choice(l, "b1024");
	type = take_type(l, TYPE(B32) | TYPE(B64));
	if (take_flag(l, "swizzle_atomicity")) {
		if (literal_operand(l, 1))
			refuse(l, "only swizzles of 16 bytes are supported");
		return;
	}
	field = &fields[need_choice(l, field_names)];
	if (field->limit && literal_operand(l, 1) > field->limit)
		refuse(l, "a value above %u is not supported", field->limit);
	if (field->count)
		index = literal_operand(l, 1);
	value = get_src(l, 1 + !!field->count, type);
	/* There is one stride fewer than there are dimensions, but PTX lets the last be set. */
	if (field->count && index >= field->count)
		return;
	if (field->bias)
		value = EMIT(l, ADD_B32, value, constant(l, field->bias));
	access.offset += field->offset + index * field->size;
	emit_store(l, &access, field->size == sizeof(uint64_t) ? IR_D : IR_R, field->size, &value);
}

/* The lanes of a warp copy a word each, and then all of them release the whole. */
static void copy_and_fence(struct lower *l)
{
	struct access to = get_access(l, 0, take_space(l), 0);
	struct access from = get_access(l, 1, take_space(l), 0);
	unsigned int scope = VGPU_MEM_SCOPE(take_ordering(l, VGPU_ORDER_RELEASE));
	struct ir_value *offset = EMIT(l, SHL_B32, emit_sreg(l, VGPU_SREG_LANEID), constant(l, 2));
	struct ir_value *whole_warp = constant(l, UINT32_MAX), *word;

	if (literal_operand(l, 2) != sizeof(struct vgpu_tensor_map))
		reject(l, VGPU_PTX_INVALID, "its size must be 128");
	need_choice(l, "tensormap::generic");
	need_choice(l, "sync");
	need_choice(l, "aligned");
	from.base = EMIT(l, ADD_B32, from.base, offset);
	to.base = EMIT(l, ADD_B64, to.base, EMIT(l, ZEXT, offset));
	EMIT(l, WARP_SYNC, whole_warp);
	emit_load(l, &from, IR_R, sizeof(uint32_t), &word);
	emit_store(l, &to, IR_R, sizeof(uint32_t), &word);
	EMIT(l, WARP_SYNC, whole_warp);
	emit(l, VGPU_OP_FENCE, scope, 0, NULL, 0);
}

static void lower_tensormap(struct lower *l)
{
	if (need_choice(l, "replace cp_fenceproxy"))
		copy_and_fence(l);
	else
		replace(l);
}

const struct lower_rule lower_tensor_rules[] = {
	{ "tensormap", lower_tensormap, .limits = "no packed types or wider swizzles of sm_100" },
	{},
};
