// SPDX-License-Identifier: MIT
/* Textures, for the engine's tex instruction, and surfaces, which become plain accesses. */
#include "state.h"
#include "vgpu_texture.h"

#define F32_HALF 0x3f000000
#define F32_LEAST_NORMAL 0x00800000
#define F32_SIGN 0x80000000
#define CUBE_FACES 6

enum geometry {
	GEOMETRY_1D,
	GEOMETRY_2D,
	GEOMETRY_3D,
	GEOMETRY_LAYERED_1D,
	GEOMETRY_LAYERED_2D,
	GEOMETRY_CUBE,
	GEOMETRY_LAYERED_CUBE,
};

/* An instruction's [handle, sampler, {layer, x, y, z}]. Axes that it lacks are zero. */
struct place {
	enum geometry geometry;
	struct ir_value *handle, *axis[3], *layer;
};

struct ir_value *read_opaque(struct lower *l, const struct ptx_operand *variable)
{
	const struct ptx_symbol *symbol = variable->symbol;

	return EMIT_MOD(l, LD_B64,
			symbol->space == VGPU_SPACE_PARAM ? VGPU_SPACE_GENERIC : VGPU_SPACE_GLOBAL,
			to_generic(l, symbol->space, symbol_address(l, symbol)));
}

static const struct ptx_operand *bracketed(struct lower *l, unsigned int index, unsigned int least,
					   unsigned int most)
{
	const struct ptx_operand *address = operand(l, index);

	if (address->kind != PTX_OPERAND_ADDRESS || address->nr_elements < least ||
	    address->nr_elements > most)
		refuse(l, "operand %u must name a texture or surface in brackets", index + 1);
	return address;
}

static struct ir_value *descriptor_of(struct lower *l, struct ir_value *handle)
{
	return EMIT(l, AND_B64, handle, constant(l, VGPU_TEXTURE_ADDRESS_MASK));
}

static struct place take_place(struct lower *l, unsigned int index, const char *geometries,
			       enum ptx_type type)
{
	static const uint8_t nr_axes[] = { 1, 2, 3, 1, 2, 3, 3 };
	const struct ptx_operand *address = bracketed(l, index, 2, 3);
	const struct ptx_operand *list = &address->elements[address->nr_elements - 1];
	struct place place = { .geometry = need_choice(l, geometries), .layer = constant(l, 0) };
	unsigned int count = list->kind == PTX_OPERAND_VECTOR ? list->nr_elements : 1;
	bool layered = place.geometry >= GEOMETRY_LAYERED_1D && place.geometry != GEOMETRY_CUBE;

	if (count < nr_axes[place.geometry] + layered + 0u || count > 4)
		refuse(l, "%u coordinates do not suit this geometry", count);
	if (list->kind == PTX_OPERAND_VECTOR)
		list = list->elements;
	if (layered)
		place.layer = read_operand(l, list++, PTX_B32);
	for (unsigned int i = 0; i < ARRAY_SIZE(place.axis); i++)
		place.axis[i] = i < nr_axes[place.geometry] ? read_operand(l, &list[i], type) :
							      constant(l, 0);
	place.handle = read_operand(l, &address->elements[0], PTX_U64);
	if (address->nr_elements == 3)
		place.handle = EMIT(l, OR_B64, descriptor_of(l, place.handle),
				    read_operand(l, &address->elements[1], PTX_U64));
	return place;
}

#define FIELD(l, handle, name) load_field(l, handle, offsetof(struct vgpu_texture, name))

static struct ir_value *load_field(struct lower *l, struct ir_value *handle, size_t offset)
{
	enum vgpu_opcode opcode = offset == offsetof(struct vgpu_texture, address) ?
					  VGPU_OP_LD_B64 :
				  offset >= offsetof(struct vgpu_texture, kind) ? VGPU_OP_LD_U8 :
										  VGPU_OP_LD_B32;

	return emit(l, opcode, VGPU_SPACE_CONST, offset, VALUES(descriptor_of(l, handle)));
}

static struct ir_value *pick(struct lower *l, struct ir_value *is_z, struct ir_value *z,
			     struct ir_value *is_y, struct ir_value *y, struct ir_value *x)
{
	return EMIT(l, SEL_B32, z, EMIT(l, SEL_B32, y, x, is_y), is_z);
}

/* @x, negated if @other is negative. */
static struct ir_value *flip(struct lower *l, struct ir_value *x, struct ir_value *other)
{
	return EMIT(l, XOR_B32, x, EMIT(l, AND_B32, other, constant(l, F32_SIGN)));
}

static struct ir_value *on_face(struct lower *l, struct ir_value *x, struct ir_value *distance)
{
	struct ir_value *half = constant(l, F32_HALF);

	/* No direction at all means the middle of a face. */
	distance = EMIT(l, MAX_F32, distance, constant(l, F32_LEAST_NORMAL));
	x = EMIT(l, MUL_F32, x, EMIT_MOD(l, RCP_APPROX, VGPU_FLOAT_FTZ, distance));
	/* The texture unit cuts this to fixed point, so it must not be rounded up on the way. */
	return EMIT_MOD(l, FMA_F32, VGPU_ROUND_DOWN, x, half, half);
}

/* A cube is six layers, +x -x +y -y +z -z; the direction's longest component chooses one. */
static void project_on_cube(struct lower *l, struct place *place)
{
	const unsigned int at_least = VGPU_CMP_GT | VGPU_CMP_EQ;
	struct ir_value *x = place->axis[0], *y = place->axis[1], *z = place->axis[2];
	struct ir_value *long_x = EMIT(l, ABS_F32, x), *long_y = EMIT(l, ABS_F32, y);
	struct ir_value *is_y = EMIT_MOD(l, SETP_F32, at_least, long_y, long_x);
	struct ir_value *is_z = EMIT_MOD(l, SETP_F32, at_least, EMIT(l, ABS_F32, z),
					 EMIT(l, MAX_F32, long_x, long_y));
	struct ir_value *major = pick(l, is_z, z, is_y, y, x), *down = EMIT(l, NEG_F32, y);
	struct ir_value *s = pick(l, is_z, flip(l, x, z), is_y, x, flip(l, EMIT(l, NEG_F32, z), x));
	struct ir_value *t = pick(l, is_z, down, is_y, flip(l, z, y), down);
	struct ir_value *face = pick(l, is_z, constant(l, 4), is_y, constant(l, 2), constant(l, 0));

	face = EMIT(l, ADD_B32, face, EMIT(l, SHR_U32, major, constant(l, 31)));
	if (place->geometry == GEOMETRY_LAYERED_CUBE) {
		struct ir_value *faces = constant(l, CUBE_FACES);
		struct ir_value *cubes = EMIT(l, DIV_U32, FIELD(l, place->handle, size[2]), faces);
		struct ir_value *last = EMIT(l, SUB_B32, cubes, constant(l, 1));

		face = EMIT(l, MAD_B32, EMIT(l, MIN_U32, place->layer, last), faces, face);
	}
	place->layer = face;
	place->axis[0] = on_face(l, s, EMIT(l, ABS_F32, major));
	place->axis[1] = on_face(l, t, EMIT(l, ABS_F32, major));
	place->handle = EMIT(l, OR_B64, place->handle, constant(l, VGPU_SAMPLER_NORMALIZED));
}

/* Writes {a, b, c, d}, or that and a predicate which says that the texels were resident. */
static void set_channels(struct lower *l, enum ptx_type type, const struct ir_value *first)
{
	const struct ptx_operand *to = operand(l, 0);

	if (to->kind == PTX_OPERAND_PAIR) {
		write_operand(l, &to->elements[1], PTX_PRED, constant(l, 1));
		to = &to->elements[0];
	}
	if (to->kind != PTX_OPERAND_VECTOR || to->nr_elements != 4)
		refuse(l, "the result must be a vector of 4");
	for (unsigned int i = 0; i < 4; i++)
		write_operand(l, &to->elements[i], type, result(first, i));
}

static void sample(struct lower *l, unsigned int mod)
{
	enum ptx_type type = take_type(l, TYPE(U32) | TYPE(S32) | TYPE(F32));
	enum ptx_type coordinate = take_type(l, mod ? TYPE(F32) : TYPE(S32) | TYPE(F32));
	struct place place = take_place(l, 1, "1d 2d 3d a1d a2d cube acube", coordinate);
	bool is_3d = place.geometry == GEOMETRY_3D;

	need_choice(l, "v4");
	if ((mod && is_3d) || (place.geometry >= GEOMETRY_CUBE && coordinate != PTX_F32))
		refuse(l, "the geometry does not suit the instruction");
	/* On hardware a plain 1-D texture is read at y = 0, half way into a border; a layer is not. */
	if (place.geometry == GEOMETRY_LAYERED_1D && coordinate == PTX_F32)
		place.axis[1] = constant(l, F32_HALF);
	if (place.geometry >= GEOMETRY_CUBE)
		project_on_cube(l, &place);
	mod |= (is_3d ? VGPU_TEX_3D : 0) | (coordinate == PTX_S32 ? VGPU_TEX_INDEX : 0);
	set_channels(l, type,
		     EMIT_MOD(l, TEX, mod, place.handle, place.axis[0], place.axis[1],
			      is_3d ? place.axis[2] : place.layer));
}

/* Every texture has one level, so neither a level nor gradients choose anything. */
static void lower_tex(struct lower *l)
{
	int ignored = take_choice(l, "base level grad");

	for (int i = 0; i < ignored; i++)
		operand(l, 2 + i);
	sample(l, 0);
}

static void lower_tld4(struct lower *l)
{
	sample(l, VGPU_TEX_GATHER(need_choice(l, "r g b a")));
}

static void lower_query(struct lower *l)
{
	int what = need_choice(l, "width height depth array_size");
	struct ir_value *handle = read_operand(l, bracketed(l, 1, 1, 1)->elements, PTX_U64);
	size_t axis = what < 3 ? what : 2;

	set_dst(l, 0, take_type(l, TYPE(B32)),
		load_field(l, handle, offsetof(struct vgpu_texture, size) + axis * sizeof(__u32)));
}

/* Gives the address of the nearest @size bytes of a surface, and says whether it had to move. */
static struct ir_value *locate(struct lower *l, const struct place *place, uint32_t size,
			       struct ir_value **moved)
{
	struct ir_value *handle = place->handle, *address = FIELD(l, handle, address);
	struct ir_value *texel = EMIT(l, MUL_B32, FIELD(l, handle, channel_size),
				      FIELD(l, handle, nr_channels));
	struct ir_value *row = EMIT(l, MUL_B32, FIELD(l, handle, size[0]), texel);
	struct ir_value *ends[] = { EMIT(l, AND_B32, row, constant(l, -size)),
				    FIELD(l, handle, size[1]), FIELD(l, handle, size[2]) };
	struct ir_value *pitches[] = { constant(l, 1), FIELD(l, handle, row_pitch),
				       FIELD(l, handle, slice_pitch) };
	struct ir_value *differences = constant(l, 0), *offset = constant(l, 0);

	for (unsigned int i = 0; i < ARRAY_SIZE(ends); i++) {
		struct ir_value *last = EMIT(l, SUB_B32, ends[i], constant(l, i ? 1 : size));
		bool is_layer = i == 2 && place->geometry != GEOMETRY_3D;
		struct ir_value *wanted = is_layer ? place->layer : place->axis[i];
		struct ir_value *near = is_layer ? wanted :
						   EMIT(l, MAX_S32, wanted, constant(l, 0));

		near = EMIT(l, MIN_U32, near, last);
		differences = EMIT(l, OR_B32, differences, EMIT(l, XOR_B32, near, wanted));
		offset = EMIT(l, MAD_B32, near, pitches[i], offset);
	}
	*moved = EMIT_MOD(l, SETP_U32, VGPU_CMP_GT, differences, constant(l, 0));
	return EMIT(l, ADD_B64, address, EMIT(l, ZEXT, offset));
}

enum boundary {
	BOUNDARY_TRAP,
	BOUNDARY_CLAMP,
	BOUNDARY_ZERO,
};

struct surface_access {
	struct access access;
	enum ptx_type type;
	unsigned int count;
	uint32_t element_size;
	/* NULL unless the lanes outside are to be left out. */
	struct ir_value *outside;
};

static struct surface_access take_surface_access(struct lower *l, unsigned int index)
{
	struct surface_access s = { .access.mod = VGPU_SPACE_GLOBAL };
	struct place place = take_place(l, index, "1d 2d 3d a1d a2d", PTX_S32);
	enum boundary boundary = need_choice(l, "trap clamp zero");
	struct ir_value *moved;

	if (!take_flag(l, "b"))
		refuse(l, "only unformatted (.b) surface accesses are supported");
	take_choice(l, "ca cg cs cv wb wt");
	s.count = 1u << (take_choice(l, "v2 v4") + 1);
	s.type = take_type(l, TYPE(B8) | TYPE(B16) | TYPE(B32) | TYPE(B64));
	s.element_size = ptx_type_bits(s.type) / 8;
	if (s.count * s.element_size > 16)
		refuse(l, "a surface access has at most 16 bytes");
	s.access.base = locate(l, &place, s.count * s.element_size, &moved);
	/* As on hardware, the trap is an illegal address. */
	if (boundary == BOUNDARY_TRAP)
		s.access.base = EMIT(l, SEL_B64, constant(l, 0), s.access.base, moved);
	s.outside = boundary == BOUNDARY_ZERO ? moved : NULL;
	return s;
}

static void lower_suld(struct lower *l)
{
	struct surface_access s = take_surface_access(l, 1);
	const struct ptx_operand *to = vector_operand(l, 0, s.count);
	enum vgpu_opcode select = s.type == PTX_B64 ? VGPU_OP_SEL_B64 : VGPU_OP_SEL_B32;

	for (unsigned int i = 0; i < s.count; i++, s.access.offset += s.element_size) {
		struct ir_value *value;

		emit_load(l, &s.access, file_of(s.type), s.element_size, &value);
		if (s.outside)
			value = emit(l, select, 0, 0, VALUES(constant(l, 0), value, s.outside));
		write_operand(l, &to[i], s.type, value);
	}
}

static void lower_sust(struct lower *l)
{
	struct surface_access s = take_surface_access(l, 0);
	const struct ptx_operand *from = vector_operand(l, 1, s.count);
	struct ir_block *done = s.outside ? new_block(l) : NULL;

	if (done)
		branch_if(l, s.outside, false, done);
	for (unsigned int i = 0; i < s.count; i++, s.access.offset += s.element_size) {
		struct ir_value *value = read_raw(l, &from[i], s.type);

		emit_store(l, &s.access, file_of(s.type), s.element_size, &value);
	}
	if (done)
		start_block(l, done);
}

const struct lower_rule lower_texture_rules[] = {
	{ "tex", lower_tex,
	  .limits = "no offsets, depth comparison, multisampling or f16 results" },
	{ "tld4", lower_tld4, .limits = "no offsets or depth comparison" },
	{ "txq", lower_query, .limits = "sizes only" },
	{ "suq", lower_query, .limits = "sizes only" },
	{ "suld", lower_suld },
	{ "sust", lower_sust, .limits = "no .p" },
	{},
};
