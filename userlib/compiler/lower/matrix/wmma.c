// SPDX-License-Identifier: MIT
/* wmma. Each lane loads and stores its own elements of a matrix. */
#include "matrix.h"

enum matrix_role {
	MATRIX_A,
	MATRIX_B,
	MATRIX_SUMS,
};

struct matrix {
	enum matrix_role role;
	struct matrix_shape shape;
	enum element type;
	/* Elements of less than a byte are moved as bytes, each of which has 1 << this many. */
	unsigned int packing;
	/* The elements of a line are neighbours in memory. */
	bool lines_contiguous;
	enum vgpu_space space;
	/* Of the lane's first element. */
	struct ir_value *address;
	uint32_t offset;
	struct ir_value *stride;
};

static unsigned int element_size(const struct matrix *matrix)
{
	return element_bits(matrix->type) / 8;
}

/* @base plus @count elements times @step. */
static struct ir_value *emit_advance(struct lower *l, const struct matrix *matrix,
				     struct ir_value *base, struct ir_value *count,
				     struct ir_value *step)
{
	count = emit_int_const(l, INT_MUL, PTX_U32, count, element_size(matrix));
	return emit(l, matrix->space <= VGPU_SPACE_CONST ? VGPU_OP_MADW_U32 : VGPU_OP_MAD_B32, 0, 0,
		    VALUES(count, step, base));
}

static void take_place(struct lower *l, struct matrix *matrix, unsigned int index)
{
	struct matrix_shape shape = matrix->shape;
	const unsigned int sizes[][2] = { { shape.k, shape.m },
					  { shape.n, shape.k },
					  { shape.n, shape.m } };
	bool by_column = need_choice(l, "row col"), sums = matrix->role == MATRIX_SUMS;
	bool lines_are_columns = sums ? is_transposed(shape) : matrix->role == MATRIX_B;
	struct ir_value *line = emit_lane_bits(l, 2, 3), *base;
	struct ir_value *along = emit_int_const(l, INT_MUL, PTX_U32, emit_lane_bits(l, 0, 2),
						sums ? 2 : elements_per_register(matrix->type));

	matrix->lines_contiguous = by_column == lines_are_columns;
	if (matrix->packing && !matrix->lines_contiguous)
		refuse(l, "this type needs the layout .row for a, and .col for b");
	matrix->space = get_address(l, index, take_space(l), &base, &matrix->offset);
	matrix->stride = nr_operands(l) > 2 ?
				 emit_int_const(l, INT_SHR, PTX_U32, get_src(l, 2, PTX_U32),
						matrix->packing) :
				 constant(l, sizes[matrix->role][by_column]);
	base = emit_advance(l, matrix, base, matrix->lines_contiguous ? line : along,
			    matrix->stride);
	matrix->address = emit_advance(l, matrix, base, matrix->lines_contiguous ? along : line,
				       constant(l, 1));
	emit_converge(l);
}

/* How far an element is from the lane's first: in lines, and along them. */
struct distance {
	unsigned int lines;
	unsigned int along;
};

/* Loads @bytes, or stores them from @value. */
static struct ir_value *emit_access(struct lower *l, const struct matrix *matrix,
				    struct distance at, unsigned int bytes, struct ir_value *value)
{
	static const enum vgpu_opcode opcodes[][2] = { { VGPU_OP_LD_U8, VGPU_OP_ST_B8 },
						       { VGPU_OP_LD_U16, VGPU_OP_ST_B16 },
						       { VGPU_OP_LD_B32, VGPU_OP_ST_B32 },
						       { VGPU_OP_LD_B64, VGPU_OP_ST_B64 } };
	unsigned int strides = matrix->lines_contiguous ? at.lines : at.along;
	unsigned int elements = matrix->lines_contiguous ? at.along : at.lines;
	struct ir_value *sources[] = { emit_advance(l, matrix, matrix->address,
						    constant(l, strides), matrix->stride),
				       value };

	return emit(l, opcodes[__builtin_ctz(bytes)][!!value], matrix->space,
		    matrix->offset + elements * element_size(matrix), sources, 1 + !!value);
}

/* Loads a register, or stores @value. */
static struct ir_value *move_register(struct lower *l, const struct matrix *matrix,
				      struct distance at, struct ir_value *value)
{
	unsigned int count = elements_per_register(matrix->type), size = element_size(matrix);
	struct ir_value *loaded = NULL;

	if (matrix->lines_contiguous || count == 1)
		return emit_access(l, matrix, at, count * size, value);
	for (unsigned int i = 0; i < count; i++, at.along++) {
		struct ir_value *start = constant(l, 8ull * size * i);
		struct ir_value *element = emit_access(l, matrix, at, size,
						       value ? EMIT(l, SHR_U32, value, start) :
							       NULL);

		if (!value)
			loaded = i ? EMIT(l, OR_B32, loaded, EMIT(l, SHL_B32, element, start)) :
				     element;
	}
	return loaded;
}

static unsigned int nr_sum_registers(const struct matrix *matrix)
{
	return matrix->shape.m * matrix->shape.n / VGPU_WARP_SIZE /
	       elements_per_register(matrix->type);
}

/* Where register @index of the sums starts. Tiles go down the longer side first. */
static struct distance sum_place(const struct matrix *matrix, unsigned int index)
{
	struct matrix_shape shape = matrix->shape;
	unsigned int height = (is_transposed(shape) ? shape.n : shape.m) / TILE_LINES;
	unsigned int element = index * elements_per_register(matrix->type), tile = element / 2;

	return (struct distance){ tile % height * TILE_LINES,
				  tile / height * TILE_LINES + element % 2 };
}

static void load_factor(struct lower *l, const struct matrix *matrix, struct fragment *fragment)
{
	struct matrix_shape shape = matrix->shape;
	unsigned int tiles = (matrix->role == MATRIX_A ? shape.m : shape.n) / TILE_LINES;
	unsigned int depth = tile_depth(shape, matrix->type);
	bool paired = tiles > 1 && is_transposed(shape) == (matrix->role == MATRIX_B);

	for (unsigned int tile = 0; tile < tiles; tile++)
		for (unsigned int step = 0; step < depth; step++)
			fragment->values[factor_register(paired, depth, tile, step)] =
				move_register(l, matrix,
					      (struct distance){ tile * TILE_LINES,
								 step * shape.k / depth },
					      NULL);
	fragment->count = matrix->type == ELEMENT_F16 ? MAX_FRAGMENT : tiles * depth;
	for (unsigned int i = tiles * depth; i < fragment->count; i++)
		fragment->values[i] = fragment->values[i - tiles * depth];
}

/* Sums may have the shape of any factors. */
static void check_matrix(struct lower *l, const struct matrix *matrix)
{
	const struct product product = { FAMILY_WMMA, matrix->shape };

	if (matrix->role != MATRIX_SUMS)
		check_factor(l, &product, matrix->type);
	else if (!factors_of(&product))
		refuse(l, "this shape is not supported");
}

static void lower_load(struct lower *l, struct matrix_shape shape)
{
	struct matrix matrix = { .role = need_choice(l, "a b c"), .shape = shape };
	struct fragment fragment = {};

	matrix.type = take_element(l, matrix.role == MATRIX_SUMS ? ELEMENTS_SUM : ELEMENTS_FACTOR);
	fragment.type = matrix.type;
	check_matrix(l, &matrix);
	if (element_bits(matrix.type) < 8) {
		matrix.packing = __builtin_ctz(8 / element_bits(matrix.type));
		matrix.shape.k >>= matrix.packing;
		matrix.type = ELEMENT_U8;
	}
	take_place(l, &matrix, 1);
	if (matrix.role == MATRIX_SUMS) {
		fragment.count = nr_sum_registers(&matrix);
		for (unsigned int i = 0; i < fragment.count; i++)
			fragment.values[i] = move_register(l, &matrix, sum_place(&matrix, i), NULL);
	} else {
		load_factor(l, &matrix, &fragment);
	}
	set_fragment(l, 0, &fragment);
}

static void lower_store(struct lower *l, struct matrix_shape shape)
{
	struct matrix matrix = { .role = MATRIX_SUMS, .shape = shape };
	struct fragment fragment;

	need_choice(l, "d");
	matrix.type = take_element(l, ELEMENTS_SUM);
	check_matrix(l, &matrix);
	take_place(l, &matrix, 0);
	fragment = get_fragment(l, 1, matrix.type, nr_sum_registers(&matrix));
	for (unsigned int i = 0; i < fragment.count; i++)
		move_register(l, &matrix, sum_place(&matrix, i), fragment.values[i]);
}

/* Fragments do not depend on the layouts in memory, and factors of f16 go without saying. */
static void lower_product(struct lower *l, struct matrix_shape shape)
{
	struct product product = { FAMILY_WMMA, shape, .d = take_element(l, ELEMENTS_SUM) };
	enum element next = take_element(l, ELEMENTS_SUM | ELEMENTS_FACTOR);

	need_choice(l, "row col");
	need_choice(l, "row col");
	if (element_in(next, ELEMENT(F16) | ELEMENT(F32))) {
		product.a = ELEMENT_F16;
		product.b = ELEMENT_F16;
		product.c = next;
	} else {
		product.a = next;
		product.b = take_element(l, ELEMENTS_FACTOR);
		product.c = take_element(l, ELEMENTS_SUM);
	}
	complete_product(l, &product);
	finish_product(l, &product);
}

static void lower_wmma(struct lower *l)
{
	static void (*const parts[])(struct lower *l,
				     struct matrix_shape shape) = { lower_load, lower_store,
								    lower_product };
	int part = need_choice(l, "load store mma");

	parts[part](l, take_shape(l));
}

const struct lower_rule lower_wmma_rules[] = {
	{ "wmma", lower_wmma },
	{},
};
