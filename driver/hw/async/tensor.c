// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The geometry of a tensor transfer. A tile is rows, each of which runs along axis 0 of the tensor
 * at one place along the other axes. This file touches no memory: addresses may wrap, and whoever
 * uses one checks it.
 */
#include "queue.h"

static bool map_is_valid(const struct vgpu_tensor_map *map, u32 rank)
{
	if (map->last_axis + 1u != rank || map->element > VGPU_ELEMENT_TF32_FTZ ||
	    map->interleave > (rank < 3 ? 0 : VGPU_TENSOR_MAX_INTERLEAVE) ||
	    map->swizzle > VGPU_TENSOR_MAX_SWIZZLE || map->pixels > VGPU_TENSOR_MAX_PIXELS ||
	    (map->fills_nan && map->element < VGPU_ELEMENT_F16))
		return false;
	for (u32 i = 0; i < rank; i++)
		if (map->steps[i] - 1u >= VGPU_TENSOR_MAX_STEP || map->last[i] > S32_MAX ||
		    ((!i || !map->pixels) && map->box[i] - 1 >= VGPU_TENSOR_MAX_BOX))
			return false;
	return true;
}

/* A GPU's map has no room for the low bits of a stride, or for a step from element to element. */
static void drop_ignored(struct vgpu_tensor_map *map)
{
	for (u32 i = 0; i < ARRAY_SIZE(map->strides); i++)
		map->strides[i] = ALIGN_DOWN(map->strides[i], VGPU_BULK_ALIGN);
	if (!map->interleave)
		map->steps[0] = 1;
}

/* For im2col: which of the corners and offsets an axis has, or a high number if it has none. */
static u32 pixel_axis(const struct vgpu_tensor_map *map, u32 axis)
{
	u32 index = axis - !map->interleave;

	return index < map->last_axis - 1u ? index : U32_MAX;
}

/* The places of an axis that im2col goes through from @first on, which is 0 if there are none. */
static u64 places_from(const struct vgpu_tensor_map *map, u32 axis, s64 first)
{
	s64 last = (s64)map->last[axis] + map->upper[pixel_axis(map, axis)];

	return first <= last ? (u64)(last - first) / map->steps[axis] + 1 : 0;
}

static u64 plan_im2col(struct vgpu_tile *tile, u32 rank, bool stores)
{
	const struct vgpu_tensor_map *map = &tile->map;

	for (u32 i = 0; i < rank - 2; i++) {
		u32 axis = i + !map->interleave;

		if (tile->at[axis] < map->lower[i] || !places_from(map, axis, tile->at[axis]) ||
		    (stores && (map->lower[i] < 0 || map->upper[i] > 0)))
			return 0;
		tile->offsets[i] &= BIT(vgpu_im2col_bits(rank)) - 1;
	}
	return map->pixels;
}

/**
 * vgpu_tile_plan() - Check a tile's map and coordinates, and work out its shape
 * @tile: One that has its map, coordinates and offsets.
 * @mod: Of the instruction.
 * @stores: It goes to the tensor.
 *
 * Return: Its rows, or 0 if it cannot be. They take less than 4 GiB.
 */
u32 vgpu_tile_plan(struct vgpu_tile *tile, u32 mod, bool stores)
{
	const enum vgpu_tensor_mode mode = VGPU_TRANSFER_MODE(mod);
	const struct vgpu_tensor_map *map = &tile->map;
	const u32 rank = VGPU_TRANSFER_RANK(mod);
	u64 rows = 1;

	if (!map_is_valid(map, rank) || (mode == VGPU_TENSOR_IM2COL) != !!map->pixels)
		return 0;
	drop_ignored(&tile->map);
	for (u32 i = 0; i < rank; i++) {
		tile->count[i] = DIV_ROUND_UP(map->box[i], map->steps[i]);
		if (map->interleave && (i == rank - 2 || map->pixels))
			tile->count[i] = 1;
		rows *= i ? tile->count[i] : 1;
		if (stores && tile->at[i] < 0)
			return 0;
	}
	tile->unit = map->interleave ? 8u << map->interleave : vgpu_element_size(map->element);
	/* As on a GPU, a store writes the whole of the 16 bytes in which a row of the tensor ends. */
	tile->last = map->last[0] | (stores ? (VGPU_BULK_ALIGN - 1) / tile->unit : 0);
	tile->row_size = tile->count[0] * tile->unit;
	tile->row_pitch = tile->row_size;
	if (map->swizzle && !map->interleave)
		tile->row_pitch = VGPU_BULK_ALIGN << map->swizzle;
	if (mode == VGPU_TENSOR_IM2COL)
		rows = plan_im2col(tile, rank, stores);
	else if (mode == VGPU_TENSOR_FOUR_ROWS)
		rows = rows == 1 ? 4 : 0;
	if (!IS_ALIGNED(tile->row_size, VGPU_BULK_ALIGN) || tile->row_size > tile->row_pitch ||
	    !IS_ALIGNED((u32)tile->at[0] * tile->unit, VGPU_BULK_ALIGN) ||
	    rows * tile->row_pitch > U32_MAX)
		return 0;
	return rows;
}

/* Takes an axis's part out of @row, as the lowest digit out of a number, and gives its coordinate. */
static s64 take_coordinate(const struct vgpu_tile *tile, u32 mod, u32 axis, u32 *row)
{
	const struct vgpu_tensor_map *map = &tile->map;
	u64 index = *row, count;
	s64 first = tile->at[axis];

	if (VGPU_TRANSFER_MODE(mod) == VGPU_TENSOR_FOUR_ROWS)
		return tile->at[1 + *row % 4];
	if (VGPU_TRANSFER_MODE(mod) == VGPU_TENSOR_TILE) {
		index = *row % tile->count[axis];
		*row /= tile->count[axis];
	} else if (pixel_axis(map, axis) != U32_MAX) {
		/* Only the first pass along the axis starts at the instruction's coordinate. */
		count = places_from(map, axis, first);
		*row = 0;
		if (index >= count) {
			index -= count;
			first = map->lower[pixel_axis(map, axis)];
			count = places_from(map, axis, first);
			/* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the plan has found a place. */
			*row = 1 + index / count;
			index %= count;
		}
		first += tile->offsets[pixel_axis(map, axis)];
	} else if (axis != map->last_axis) {
		/* That of the channels. */
		index = 0;
	}
	return first + index * map->steps[axis];
}

/**
 * vgpu_tile_piece() - Find the next piece of a tile
 * @tile: A planned one.
 * @mod: Of the instruction.
 * @done: The bytes of its rows that come before.
 *
 * Return: Part of a row, with an offset from the start of the tile.
 */
struct vgpu_piece vgpu_tile_piece(const struct vgpu_tile *tile, u32 mod, u32 done)
{
	const struct vgpu_tensor_map *map = &tile->map;
	u32 row = done / tile->row_size, within = done % tile->row_size;
	struct vgpu_piece piece = { .near = row * tile->row_pitch + within,
				    .size = tile->row_size - within };
	s64 x = map->pixels ? take_coordinate(tile, mod, 0, &row) : tile->at[0];
	u64 places = 1;

	x += (s64)(within / tile->unit) * map->steps[0];
	piece.far = map->address + x * tile->unit + within % tile->unit;
	for (u32 axis = 1; axis < VGPU_TRANSFER_RANK(mod); axis++) {
		s64 at = take_coordinate(tile, mod, axis, &row);

		piece.is_outside |= (u64)at > map->last[axis];
		piece.far += at * map->strides[axis - 1];
	}
	if (piece.is_outside || x > tile->last) {
		piece.is_outside = true;
		return piece;
	}
	piece.is_outside = x < 0;
	if (map->steps[0] == 1)
		places = x < 0 ? -x : tile->last + 1ll - x;
	piece.size = min_t(u64, piece.size, places * tile->unit - within % tile->unit);
	return piece;
}
