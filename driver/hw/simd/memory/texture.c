// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The tex instruction: from coordinates to texels and their weights.
 *
 * Nothing here trusts a descriptor's sizes and pitches. Offsets may wrap, and each is checked and
 * masked against the window just before it is used.
 */
#include "../../observer.h"
#include "translate.h"
#include "texture.h"

#define NR_AXES 3
#define MAX_SIZE (1u << 28)

/* Positions have one more bit of fraction than weights, for rounding. */
#define FRACTION_BITS (VGPU_WEIGHT_BITS + 1)

struct unit {
	struct vgpu_gang *gang;
	const struct vgpu_op *op;
	/* The lanes being sampled, and the number in the gang of the vector's first. */
	vs32 active;
	u32 first_lane;

	/* What the last handle named. */
	bool bound;
	u64 handle;
	struct vgpu_texture texture;
	struct vgpu_window window;
	u32 texel_size;
};

/* The two texels around a coordinate. Without a filter only the first counts. */
struct axis {
	vu32 offset[2];
	vs32 outside[2];
	/* Of the second. */
	vs32 weight;
};

static u32 first_active(const struct unit *unit)
{
	return unit->first_lane + __builtin_ctz(vgpu_bits32(unit->active));
}

static bool open_window(struct unit *unit, u64 address, u32 size)
{
	const struct vgpu_op load = { .mod = VGPU_SPACE_GLOBAL, .site = unit->op->site };
	const struct vgpu_request request = { .op = &load, .access = VGPU_ACCESS_READ };

	if (vgpu_find_window(unit->gang, &request, address, &unit->window) &&
	    address - unit->window.base + size <= unit->window.size)
		return true;
	vgpu_gang_access_fault(unit->gang, unit->op, first_active(unit), VGPU_SPACE_GLOBAL,
			       VGPU_ACCESS_READ, 1, address);
	return false;
}

static bool is_valid(const struct vgpu_texture *texture)
{
	static const u8 channel_sizes[] = {
		[VGPU_CHANNEL_SINT] = 1 | 2 | 4, [VGPU_CHANNEL_UINT] = 1 | 2 | 4,
		[VGPU_CHANNEL_FLOAT] = 2 | 4,	 [VGPU_CHANNEL_SNORM] = 1 | 2,
		[VGPU_CHANNEL_UNORM] = 1 | 2,
	};
	u32 kind = texture->kind, size = texture->channel_size, channels = texture->nr_channels;

	for (u32 i = 0; i < NR_AXES; i++)
		if (texture->size[i] - 1 >= MAX_SIZE)
			return false;
	if (kind >= ARRAY_SIZE(channel_sizes))
		return false;
	kind = array_index_nospec(kind, ARRAY_SIZE(channel_sizes));
	return size & channel_sizes[kind] && !(size & (size - 1)) &&
	       (channels == 1 || channels == 2 || channels == 4) && !texture->pad;
}

/* Every lane may have a handle of its own. */
#define BIND_COST 16

/* Copies the descriptor that @handle names, and finds its texels. Returns false after a fault. */
static noinline bool bind(struct unit *unit, u64 handle)
{
	struct vgpu_texture *texture = &unit->texture;
	u64 address = handle & VGPU_TEXTURE_ADDRESS_MASK, offset;

	unit->gang->extra_cost += BIND_COST;
	if (!open_window(unit, address, sizeof(*texture)))
		return false;
	offset = address - unit->window.base;
	offset &= array_index_mask_nospec(offset, unit->window.size - sizeof(*texture) + 1);
	memcpy(texture, unit->window.host + offset, sizeof(*texture));
	/* The compiler must not go back to memory that the client can still write. */
	asm volatile("" : : "r"(texture) : "memory");
	if (address % 16 || handle & VGPU_SAMPLER_RESERVED || !is_valid(texture)) {
		vgpu_gang_fault(unit->gang, unit->op, first_active(unit), VGPU_FAULT_BAD_OPERAND,
				address);
		return false;
	}
	unit->bound = true;
	unit->handle = handle;
	unit->texel_size = texture->channel_size * texture->nr_channels;
	return open_window(unit, texture->address, unit->texel_size);
}

/* For |x| < 2^31. */
static __always_inline vs32 floor_to_int(vf32 x)
{
	vs32 whole = __builtin_convertvector(x, vs32);

	return whole + (__builtin_convertvector(whole, vf32) > x);
}

/* NaNs and subnormals become zero, and the rest no larger than 2^@exponent. */
static __always_inline vf32 limit(vu32 x, u32 exponent)
{
	vs32 magnitude = (vs32)(x & ~VGPU_SIGN32);
	vs32 ordinary = (magnitude >= VGPU_NORMAL32) & (magnitude <= VGPU_INFINITY32);

	magnitude = vgpu_clamp_s32(magnitude, 0, (127 + exponent) << 23);
	return (vf32)(((vu32)magnitude | (x & VGPU_SIGN32)) & (vu32)ordinary);
}

/* The hardware cuts a normalised coordinate to fixed point before it multiplies by the size. */
static __always_inline vs32 scale(vu32 coordinate, u32 size, enum vgpu_address_mode mode,
				  bool is_3d)
{
	bool repeats = mode == VGPU_ADDRESS_WRAP || mode == VGPU_ADDRESS_MIRROR;
	u32 bits = 21 + (size > (is_3d ? 2048 : 8192)) + (size > 65536),
	    dropped = bits - FRACTION_BITS;
	vf32 x = limit(coordinate, repeats ? 29 : 1);
	vs32 fixed;

	if (repeats)
		x -= 2 * __builtin_convertvector(__builtin_convertvector(x / 2, vs32), vf32);
	fixed = floor_to_int(x * (float)(1 << bits));
	if (repeats)
		fixed &= ((mode == VGPU_ADDRESS_MIRROR ? 2 : 1) << bits) - 1;
	return (vs32)((vu32)(fixed >> dropped) * size +
		      (((vu32)fixed & ((1u << dropped) - 1)) * size >> dropped));
}

/* When it repeats, @index is at most one texel outside the period. */
static __always_inline vs32 fold(vs32 index, s32 size, enum vgpu_address_mode mode)
{
	if (mode == VGPU_ADDRESS_WRAP)
		return index + ((index < 0) & size) - ((index >= size) & size);
	if (mode == VGPU_ADDRESS_MIRROR)
		index = vgpu_select_s32(index >= size, 2 * size - 1 - index, index);
	return vgpu_clamp_s32(index, 0, size - 1);
}

static u32 pitch_of(const struct unit *unit, u32 n)
{
	return n == 0 ? unit->texel_size :
	       n == 1 ? unit->texture.row_pitch :
			unit->texture.slice_pitch;
}

static void axis_from_coordinate(const struct unit *unit, u32 n, vu32 coordinate, bool filtered,
				 struct axis *axis)
{
	enum vgpu_address_mode mode = unit->handle >> VGPU_SAMPLER_MODE_SHIFT(n) & 3;
	s32 size = unit->texture.size[n];
	vs32 index = {}, fraction;

	if (unit->handle & VGPU_SAMPLER_NORMALIZED) {
		fraction = scale(coordinate, size, mode, unit->op->mod & VGPU_TEX_3D);
	} else {
		vf32 x = limit(coordinate, 29);

		index = __builtin_convertvector(x, vs32);
		fraction = floor_to_int((x - __builtin_convertvector(index, vf32)) *
					(float)(1 << FRACTION_BITS));
		mode = mode == VGPU_ADDRESS_BORDER ? mode : VGPU_ADDRESS_CLAMP;
	}
	/* A filter measures from the middle of a texel, and rounds. */
	if (filtered)
		fraction += 1 - (1 << FRACTION_BITS) / 2;
	index += fraction >> FRACTION_BITS;
	axis->weight = fraction >> 1 & (VGPU_FULL_WEIGHT - 1);
	/* It is the coordinate that is clamped, which shows in how the other axes' weights round. */
	if (mode == VGPU_ADDRESS_CLAMP)
		axis->weight &= (index >= 0) & (index < size - 1);
	for (u32 i = 0; i < 1u + filtered; i++, index += 1) {
		vs32 folded = fold(index, size, mode);

		axis->offset[i] = (vu32)folded * pitch_of(unit, n);
		axis->outside[i] = mode == VGPU_ADDRESS_BORDER ? folded != index : (vs32){};
	}
}

static void axis_from_index(const struct unit *unit, u32 n, vu32 index, bool clamps,
			    struct axis *axis)
{
	u32 last = unit->texture.size[n] - 1;
	vs32 outside = index > last;

	*axis = (struct axis){
		.offset[0] = vgpu_select32(outside, vgpu_splat32(last), index) * pitch_of(unit, n),
		.outside[0] = clamps ? (vs32){} : outside,
	};
}

/* Offsets that do not leave room for @size bytes become 0, and clear their lanes of @fits. */
static __always_inline void load(const struct vgpu_window *window, vu32 offset, u32 size,
				 vu32 *words, vs32 *fits)
{
	*fits = offset <= window->size - size;
	offset &= (vu32)*fits;
	for (u32 word = 0; word * 4 < size; word++) {
		vu32 loaded = {};

		VGPU_UNROLL
		for (u32 lane = 0; lane < VGPU_LANES32; lane++) {
			const u8 *from = window->host + offset[lane] + 4 * word;
			u16 half;
			u32 whole;

			if (size == 1)
				loaded[lane] = *from;
			else if (size == 2)
				loaded[lane] = *(u16 *)__builtin_memcpy(&half, from, 2);
			else
				loaded[lane] = *(u32 *)__builtin_memcpy(&whole, from, 4);
		}
		words[word] = loaded;
	}
}

static noinline void announce(const struct unit *unit, u32 lanes, const vu32 *offset)
{
	for_each_bit(lane, lanes)
		vgpu_notify(unit->gang, texel, unit->first_lane + lane,
			    unit->window.base + (*offset)[lane], unit->texel_size);
}

/* Bit n of @corner chooses the texel along axis n. Returns false after a fault. */
static bool fetch(struct unit *unit, const struct axis *axes, u32 corner, struct vgpu_tap *tap)
{
	vu32 offset = vgpu_splat32(unit->texture.address - unit->window.base);
	u32 size = unit->texel_size, bad;
	vs32 outside = {}, fits;

	for (u32 n = 0; n < NR_AXES; n++) {
		offset += axes[n].offset[corner >> n & 1];
		outside |= axes[n].outside[corner >> n & 1];
	}
	if (unlikely(unit->gang->sm->launch->observer) && !corner)
		announce(unit, vgpu_bits32(unit->active & ~outside), &offset);
	if (size == 4)
		load(&unit->window, offset, 4, tap->channel, &fits);
	else if (size == 1)
		load(&unit->window, offset, 1, tap->channel, &fits);
	else if (size == 2)
		load(&unit->window, offset, 2, tap->channel, &fits);
	else if (size == 8)
		load(&unit->window, offset, 8, tap->channel, &fits);
	else
		load(&unit->window, offset, 16, tap->channel, &fits);

	bad = vgpu_bits32(unit->active & ~outside & ~fits);
	if (unlikely(bad)) {
		u32 lane = __builtin_ctz(bad);

		vgpu_gang_access_fault(unit->gang, unit->op, unit->first_lane + lane,
				       VGPU_SPACE_GLOBAL, VGPU_ACCESS_READ, 1,
				       unit->window.base + offset[lane]);
		return false;
	}
	for (u32 word = 0; word < VGPU_CHANNELS; word++) {
		u32 border = unit->op->mod & VGPU_TEX_INDEX ? 0 : unit->texture.border[word];

		tap->channel[word] = word * 4 < size ? vgpu_select32(outside, vgpu_splat32(border),
								     tap->channel[word]) :
						       (vu32){};
	}
	if (unit->texture.channel_size < 4)
		VGPU_SIMD(vgpu_texel_unpack)(&unit->texture, tap);
	return true;
}

/* Shares a slice's weight out along x and then y, rounding each time, so that none is lost. */
static void weigh(struct vgpu_tap *taps, vs32 weight, const struct axis *axes)
{
	const s32 half = VGPU_FULL_WEIGHT / 2;
	vs32 right = (weight * axes[0].weight + half) >> VGPU_WEIGHT_BITS, left = weight - right;

	taps[2].weight = (left * axes[1].weight + half - 1) >> VGPU_WEIGHT_BITS;
	taps[3].weight = (right * axes[1].weight + half) >> VGPU_WEIGHT_BITS;
	taps[0].weight = left - taps[2].weight;
	taps[1].weight = right - taps[3].weight;
}

static noinline bool filter(struct unit *unit, const struct axis *axes, vu32 *result)
{
	static const u8 gather_order[] = { 2, 3, 1, 0 };
	const struct vgpu_texture *texture = &unit->texture;
	u32 mod = unit->op->mod, slices = mod & VGPU_TEX_3D ? 2 : 1;
	struct vgpu_tap taps[2 * VGPU_SLICE_TAPS];

	for (u32 corner = 0; corner < slices * VGPU_SLICE_TAPS; corner++) {
		if (!fetch(unit, axes, corner, &taps[corner]))
			return false;
		taps[corner].touched = ~(vs32){};
		for_each_bit(n, corner)
			taps[corner].touched &= axes[n].weight > 0;
	}
	weigh(taps, VGPU_FULL_WEIGHT - axes[2].weight, axes);
	weigh(taps + VGPU_SLICE_TAPS, axes[2].weight, axes);
	for (u32 n = 0; n < VGPU_CHANNELS; n++) {
		if (mod & VGPU_TEX_GATHER(0))
			result[n] = VGPU_SIMD(vgpu_texel_gather)(texture, &taps[gather_order[n]],
								 VGPU_TEX_CHANNEL(mod));
		else if (n < texture->nr_channels)
			result[n] = VGPU_SIMD(vgpu_texel_blend)(texture, taps, slices, n);
		else
			result[n] = (vu32){};
	}
	return true;
}

static noinline bool sample(struct unit *unit, const vu32 *coordinates, vu32 *result)
{
	u32 mod = unit->op->mod;
	bool filtered = mod & VGPU_TEX_GATHER(0) ||
			(unit->handle & VGPU_SAMPLER_LINEAR && !(mod & VGPU_TEX_INDEX) &&
			 unit->texture.kind >= VGPU_CHANNEL_FLOAT);
	struct axis axes[NR_AXES];
	struct vgpu_tap tap;

	for (u32 n = 0; n < NR_AXES; n++) {
		bool is_layer = n == 2 && !(mod & VGPU_TEX_3D);

		if (is_layer || mod & VGPU_TEX_INDEX)
			axis_from_index(unit, n, coordinates[n], is_layer, &axes[n]);
		else
			axis_from_coordinate(unit, n, coordinates[n], filtered, &axes[n]);
	}
	if (filtered)
		return filter(unit, axes, result);
	if (!fetch(unit, axes, 0, &tap))
		return false;
	for (u32 n = 0; n < VGPU_CHANNELS; n++)
		result[n] = VGPU_SIMD(vgpu_texel_read)(&unit->texture, &tap, n);
	return true;
}

/* Samples @lanes of one vector, those with the same handle together. */
static bool sample_lanes(struct unit *unit, u32 lanes, const vu64 *handles, const vu32 *coordinates,
			 vu32 *const *dst)
{
	while (lanes) {
		u64 handle = ((const u64 *)handles)[__builtin_ctz(lanes)];
		u32 same = vgpu_bits64(handles[0] == handle) | vgpu_bits64(handles[1] == handle)
								       << VGPU_LANES64;
		vu32 result[VGPU_CHANNELS];

		unit->active = vgpu_lanes32(lanes & same, 0);
		if (!(unit->bound && handle == unit->handle) && !bind(unit, handle))
			return false;
		if (!sample(unit, coordinates, result))
			return false;
		for (u32 n = 0; n < VGPU_CHANNELS; n++) {
			vu32 *to = dst[n] + unit->first_lane / VGPU_LANES32;

			*to = vgpu_select32(unit->active, result[n], *to);
		}
		lanes &= ~same;
	}
	return true;
}

VGPU_HANDLER(tex)
{
	struct unit unit = { .gang = gang, .op = op };
	struct vgpu_source handles, sources[NR_AXES];
	vu32 *dst[VGPU_CHANNELS];

	handles = vgpu_source(gang, vgpu_operand(gang, op, VGPU_CHANNELS));
	for (u32 n = 0; n < NR_AXES; n++)
		sources[n] = vgpu_source(gang, vgpu_operand(gang, op, VGPU_CHANNELS + 1 + n));
	for (u32 n = 0; n < VGPU_CHANNELS; n++)
		dst[n] = vgpu_set_varying(vgpu_operand(gang, op, n), 32);

	for_each_bit(warp, gang->warps) {
		for (u32 i = 0; i < VGPU_WARP_VECTORS; i++) {
			u32 lanes = gang->active.warp[warp] >> i * VGPU_LANES32 &
				    (BIT(VGPU_LANES32) - 1);
			vu32 coordinates[NR_AXES];

			for (u32 n = 0; n < NR_AXES; n++)
				coordinates[n] =
					((const vu32 *)vgpu_source_warp(sources[n], warp))[i];
			unit.first_lane = warp * VGPU_WARP_SIZE + i * VGPU_LANES32;
			if (!sample_lanes(&unit, lanes,
					  (const vu64 *)vgpu_source_warp(handles, warp) + 2 * i,
					  coordinates, dst))
				return;
		}
	}
}
