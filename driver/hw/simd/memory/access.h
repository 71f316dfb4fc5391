/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the handlers of loads and stores share with those that find their addresses another way. */
#ifndef VGPU_HW_SIMD_ACCESS_H
#define VGPU_HW_SIMD_ACCESS_H

#include "ldst.h"
#include "tlb.h"

/* A row is the name of an instruction, and its struct vgpu_ldst. */
/* clang-format off */
#define VGPU_LOADS_AND_STORES(X) \
	X(ld_u8, false, 1, 1, false) \
	X(ld_s8, false, 1, 1, true) \
	X(ld_u16, false, 1, 2, false) \
	X(ld_s16, false, 1, 2, true) \
	X(ld_b32, false, 1, 4, false) \
	X(ld_b32x2, false, 2, 4, false) \
	X(ld_b32x4, false, 4, 4, false) \
	X(ld_b64, false, 1, 8, false) \
	X(ld_b64x2, false, 2, 8, false) \
	X(st_b8, true, 1, 1, false) \
	X(st_b16, true, 1, 2, false) \
	X(st_b32, true, 1, 4, false) \
	X(st_b32x2, true, 2, 4, false) \
	X(st_b32x4, true, 4, 4, false) \
	X(st_b64, true, 1, 8, false) \
	X(st_b64x2, true, 2, 8, false)
/* clang-format on */

/* Moves the data of an instruction whose addresses are translated. */
typedef void vgpu_mover(struct vgpu_gang *gang, const struct vgpu_op *op,
			struct vgpu_translation at);

/**
 * struct vgpu_movers - The functions that move the data of a translated load or store
 * @rows: For a compact address.
 * @lanes: For a varying one.
 */
struct vgpu_movers {
	vgpu_mover *rows;
	vgpu_mover *lanes;
};

#define VGPU_MOVERS(name) \
	((struct vgpu_movers){ VGPU_SIMD(vgpu_##name##_rows), VGPU_SIMD(vgpu_##name##_lanes) })

#define VGPU_DECLARE_MOVERS(name, ...) \
	vgpu_mover VGPU_SIMD(vgpu_##name##_rows), VGPU_SIMD(vgpu_##name##_lanes);
VGPU_LOADS_AND_STORES(VGPU_DECLARE_MOVERS)

static __always_inline struct vgpu_request vgpu_ldst_request(const struct vgpu_op *op,
							     struct vgpu_ldst what,
							     struct vgpu_value *address)
{
	return (struct vgpu_request){
		.op = op,
		.address = address,
		.access = what.store ? VGPU_ACCESS_WRITE : VGPU_ACCESS_READ,
		.size = what.count * what.size,
	};
}

static __always_inline void vgpu_move(struct vgpu_gang *gang, const struct vgpu_request *request,
				      struct vgpu_translation at, struct vgpu_movers movers)
{
	if (request->address->form.shape == VGPU_VARYING)
		movers.lanes(gang, request->op, at);
	else
		movers.rows(gang, request->op, at);
}

/* Where another processor is entitled to see whole elements, the lanes may have to go one by one. */
static __always_inline bool vgpu_would_tear(const struct vgpu_op *op, struct vgpu_ldst what)
{
	return !VGPU_MOVES_WHOLE_LANES && (what.size == sizeof(u16) || what.size == sizeof(u32)) &&
	       VGPU_MEM_ORDER(op->mod) != VGPU_ORDER_WEAK &&
	       VGPU_MEM_SPACE(op->mod) != VGPU_SPACE_SHARED;
}

static __always_inline void vgpu_order_before(const struct vgpu_op *op, struct vgpu_ldst what)
{
	if (what.store && VGPU_MEM_ORDER(op->mod) != VGPU_ORDER_WEAK)
		__atomic_thread_fence(__ATOMIC_RELEASE);
}

static __always_inline void vgpu_order_after(const struct vgpu_op *op, struct vgpu_ldst what)
{
	if (!what.store && VGPU_MEM_ORDER(op->mod) != VGPU_ORDER_WEAK)
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
}

#endif
