/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/* What the asynchronous instructions find in memory and in their modifiers. */
#ifndef _UAPI_VGPU_ASYNC_H
#define _UAPI_VGPU_ASYNC_H

#include <linux/types.h>

/**
 * DOC: Asynchronous operations
 *
 * An instruction starts such an operation, which takes effect at some time up to the wait that
 * covers it. Copies by lane, and transfers to global memory, join their thread's open group, and
 * async.wait waits for groups. Any other transfer subtracts its bytes from an mbarrier in the block
 * that it writes to, and mbarrier.test waits for that. A thread's exit waits for all its groups.
 *
 * One instruction does a bounded amount of work. So one that starts a transfer or waits for groups
 * gives a predicate, and the lanes in which that is false must run it again.
 *
 * An r that is an address is one in the shared memory of the cluster. A d is a global address, or
 * for reading also the generic address of a parameter.
 */

/*
 * An mbarrier is 8 bytes of shared memory. It has the arrivals that each phase expects, those that
 * this phase still needs, and the bytes that it still needs, each negated. A phase ends when it
 * needs nothing more, which flips the top bit.
 */
#define VGPU_MBARRIER_EXPECTED_SHIFT 1
#define VGPU_MBARRIER_BYTES_SHIFT 21
#define VGPU_MBARRIER_PENDING_SHIFT 43
#define VGPU_MBARRIER_PHASE_SHIFT 63
#define VGPU_MBARRIER_COUNT_MASK 0xfffffu
#define VGPU_MBARRIER_BYTES_MASK 0x1fffffu

/* Modifiers of the kind VGPU_MOD_WAIT. Those with no effect are for tools. */
#define VGPU_WAIT_BULK (1u << 0) /* the groups of transfers, and not those of copies by lane */
#define VGPU_WAIT_READ (1u << 1) /* only their sources need be free again; no effect */
#define VGPU_WAIT_DROP (1u << 2) /* later phases do not expect these arrivals */
#define VGPU_WAIT_RELAXED (1u << 3) /* it orders no other accesses; no effect */
#define VGPU_WAIT_ALL_MODS 15u

/* Numbered as in PTX's tensormap.replace. */
enum vgpu_element {
	VGPU_ELEMENT_U8,
	VGPU_ELEMENT_U16,
	VGPU_ELEMENT_U32,
	VGPU_ELEMENT_S32,
	VGPU_ELEMENT_U64,
	VGPU_ELEMENT_S64,
	VGPU_ELEMENT_F16,
	VGPU_ELEMENT_F32,
	VGPU_ELEMENT_F32_FTZ,
	VGPU_ELEMENT_F64,
	VGPU_ELEMENT_BF16,
	VGPU_ELEMENT_TF32, /* an f32 that a load rounds */
	VGPU_ELEMENT_TF32_FTZ,
};

static inline __u32 vgpu_element_size(enum vgpu_element element)
{
	switch (element) {
	case VGPU_ELEMENT_U8:
		return 1;
	case VGPU_ELEMENT_U16:
	case VGPU_ELEMENT_F16:
	case VGPU_ELEMENT_BF16:
		return 2;
	case VGPU_ELEMENT_U64:
	case VGPU_ELEMENT_S64:
	case VGPU_ELEMENT_F64:
		return 8;
	default:
		return 4;
	}
}

/* How a transfer combines each element with the one at its target. */
enum vgpu_reduction {
	VGPU_REDUCE_NONE,
	VGPU_REDUCE_ADD,
	VGPU_REDUCE_MIN,
	VGPU_REDUCE_MAX,
	VGPU_REDUCE_INC,
	VGPU_REDUCE_DEC,
	VGPU_REDUCE_AND,
	VGPU_REDUCE_OR,
	VGPU_REDUCE_XOR,
};

/* Which rows of a tensor a transfer takes. */
enum vgpu_tensor_mode {
	VGPU_TENSOR_TILE,
	VGPU_TENSOR_IM2COL,
	VGPU_TENSOR_FOUR_ROWS, /* of a matrix; the coordinates are a column and four rows */
};

/* Modifiers of the kind VGPU_MOD_TRANSFER. A tensor's element is that of its map. */
#define VGPU_TRANSFER(reduction, element, rank, mode) \
	((reduction) | (element) << 4 | (rank) << 8 | (mode) << 12)
#define VGPU_TRANSFER_REDUCTION(mod) ((mod) & 15u)
#define VGPU_TRANSFER_ELEMENT(mod) ((mod) >> 4 & 15u)
#define VGPU_TRANSFER_RANK(mod) ((mod) >> 8 & 15u)
#define VGPU_TRANSFER_MODE(mod) ((mod) >> 12 & 7u)
#define VGPU_TRANSFER_MULTICAST (1u << 15) /* a load goes to each block whose rank is in a mask */

/* The addresses and the size of a bulk transfer are multiples of this, as are a tensor's rows. */
#define VGPU_BULK_ALIGN 16
#define VGPU_TILE_ALIGN 128
#define VGPU_TENSOR_MAP_ALIGN 64

#define VGPU_TENSOR_MAX_RANK 5
#define VGPU_TENSOR_MAX_BOX 256
#define VGPU_TENSOR_MAX_PIXELS 1024
#define VGPU_TENSOR_MAX_STEP 8
#define VGPU_TENSOR_MAX_INTERLEAVE 2
#define VGPU_TENSOR_MAX_SWIZZLE 3

/* The corners and offsets of im2col share 16 bits among the axes of pixels. @rank is 3 to 5. */
static inline __u32 vgpu_im2col_bits(__u32 rank)
{
	return 16 / (rank - 2);
}

/**
 * struct vgpu_tensor_map - An array in global memory, and the shape of the tiles that are moved
 * @address: Of the first element.
 * @ignored: Programs clear bits here, for the sake of NVIDIA's format.
 * @last_axis: The number of dimensions, less one. Axis 0 is the innermost.
 * @element: &enum vgpu_element.
 * @interleave: If not 0, a place along axis 0 holds 8 << @interleave bytes of channels, and not one
 *	element. The last axis but one then goes through the channels, and a tile has one place of it.
 * @swizzle: The low @swizzle bits of the number of each 16 bytes in shared memory are XORed with
 *	those of the number of their 128 bytes.
 * @fills_nan: A load gives NaNs outside the array, and not zeroes.
 * @strides: Bytes from one place to the next along axis 1 and up.
 * @last: The highest coordinate along each axis.
 * @box: The extent of a tile along each axis. For im2col, only the first: the channels.
 * @steps: The distance between the places that are taken from it; never between elements.
 * @pixels: For im2col, the rows of a tile; else 0.
 * @lower: For im2col, the first coordinate that a tile goes through along each axis of pixels.
 * @upper: Added to @last, the highest.
 * @pad: Ignored.
 *
 * A program can start from zeroes and store each field. The engine copies a map when a transfer
 * starts, checks the copy, and checks each access as well.
 */
struct vgpu_tensor_map {
	__u64 address;
	__u32 ignored;
	__u8 last_axis;
	__u8 element;
	__u8 interleave;
	__u8 swizzle;
	__u64 strides[VGPU_TENSOR_MAX_RANK - 1];
	__u32 last[VGPU_TENSOR_MAX_RANK];
	__u32 box[VGPU_TENSOR_MAX_RANK];
	__u8 steps[VGPU_TENSOR_MAX_RANK];
	__u8 fills_nan;
	__u16 pixels;
	__s16 lower[VGPU_TENSOR_MAX_RANK - 2];
	__s16 upper[VGPU_TENSOR_MAX_RANK - 2];
	__u32 pad[5];
};

#endif
