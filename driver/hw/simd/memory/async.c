// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The handlers that lead into async/, and the reductions of transfers, which need floats. */
#include "../ops/floats.h"
#include "../../async.h"
#include "async.h"
#include "atomic.h"
#include "vgpu_async.h"

#define HALF_SIGN 0x8000u
#define HALF_NAN 0x7fffu

static void start_copies(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	struct vgpu_source sources = vgpu_source(gang, vgpu_operand(gang, op, 0));
	struct vgpu_source targets = vgpu_source(gang, vgpu_operand(gang, op, 1));
	struct vgpu_source sizes = vgpu_source(gang, vgpu_operand(gang, op, 2));

	for_each_bit(warp, gang->warps)
		if (gang->state != VGPU_GANG_FAULTED)
			vgpu_async_copy(gang, op, warp, vgpu_source_warp(sources, warp),
					vgpu_source_warp(targets, warp),
					vgpu_source_warp(sizes, warp));
}

#define FORWARD(name, function)     \
	VGPU_HANDLER(name)          \
	{                           \
		function(gang, op); \
	}

FORWARD(async_copy_b32, start_copies)
FORWARD(async_copy_b64, start_copies)
FORWARD(async_copy_b128, start_copies)
FORWARD(async_commit, vgpu_async_commit)
FORWARD(async_wait, vgpu_async_wait)
FORWARD(async_arrive, vgpu_async_arrive)
FORWARD(async_store, vgpu_async_transfer)
FORWARD(bulk_load, vgpu_async_transfer)
FORWARD(bulk_store, vgpu_async_transfer)
FORWARD(bulk_send, vgpu_async_transfer)
FORWARD(tensor_load, vgpu_async_transfer)
FORWARD(tensor_store, vgpu_async_transfer)
FORWARD(mbarrier_test, vgpu_mbarrier_test)

/* Its sources are all in the other register file. */
VGPU_HANDLER(mbarrier_arrive)
{
	vgpu_mbarrier_arrive(gang, op, vgpu_set_varying(vgpu_operand(gang, op, 0), 64));
}

/* A NaN gives way to a number, and -0 is less than +0. */
static u32 choose_half(u32 a, u32 b, u32 infinity, bool greater)
{
	bool a_is_nan = (a & ~HALF_SIGN) > infinity, b_is_nan = (b & ~HALF_SIGN) > infinity;
	s32 x = a & HALF_SIGN ? ~(s32)(a & ~HALF_SIGN) : (s32)a;
	s32 y = b & HALF_SIGN ? ~(s32)(b & ~HALF_SIGN) : (s32)b;

	if (a_is_nan)
		return b_is_nan ? HALF_NAN : b;
	return b_is_nan || (x > y) == greater ? a : b;
}

static u64 combine(enum vgpu_reduction reduction, enum vgpu_element element, u64 old, u64 x)
{
	static const u8 ops[][2] = {
		[VGPU_REDUCE_ADD] = { VGPU_ATOMIC_ADD, VGPU_ATOMIC_ADD },
		[VGPU_REDUCE_MIN] = { VGPU_ATOMIC_MIN_U, VGPU_ATOMIC_MIN_S },
		[VGPU_REDUCE_MAX] = { VGPU_ATOMIC_MAX_U, VGPU_ATOMIC_MAX_S },
		[VGPU_REDUCE_INC] = { VGPU_ATOMIC_INC, VGPU_ATOMIC_INC },
		[VGPU_REDUCE_DEC] = { VGPU_ATOMIC_DEC, VGPU_ATOMIC_DEC },
		[VGPU_REDUCE_AND] = { VGPU_ATOMIC_AND, VGPU_ATOMIC_AND },
		[VGPU_REDUCE_OR] = { VGPU_ATOMIC_OR, VGPU_ATOMIC_OR },
		[VGPU_REDUCE_XOR] = { VGPU_ATOMIC_XOR, VGPU_ATOMIC_XOR },
	};
	const bool is_signed = element == VGPU_ELEMENT_S32 || element == VGPU_ELEMENT_S64;

	switch (element) {
	case VGPU_ELEMENT_F16:
	case VGPU_ELEMENT_BF16:
		if (reduction == VGPU_REDUCE_ADD)
			return VGPU_SIMD(vgpu_add_halves)(old, x, element == VGPU_ELEMENT_BF16);
		return choose_half(old, x, element == VGPU_ELEMENT_BF16 ? 0x7f80 : 0x7c00,
				   reduction == VGPU_REDUCE_MAX);
	case VGPU_ELEMENT_F32:
	case VGPU_ELEMENT_TF32:
		return add_f32(old, x, false);
	case VGPU_ELEMENT_F32_FTZ:
	case VGPU_ELEMENT_TF32_FTZ:
		return add_f32(old, x, true);
	case VGPU_ELEMENT_F64:
		return add_f64(old, x, true);
	default:
		return vgpu_combine(ops[reduction][is_signed], 8 * vgpu_element_size(element), old,
				    x);
	}
}

#define REDUCE(type)                                                                        \
	for (u32 i = 0; i < size / sizeof(type) && retries < VGPU_MAX_RETRIES;) {           \
		type *word = (type *)to + i, old = __atomic_load_n(word, __ATOMIC_ACQUIRE); \
		type new = combine(reduction, element, old, ((const type *)from)[i]);       \
		bool done = vgpu_os_try_cmpxchg_once(word, &old, new);                      \
                                                                                            \
		i += done;                                                                  \
		retries += !done;                                                           \
	}

bool VGPU_SIMD(vgpu_reduce)(struct vgpu_gang *gang, void *to, const void *from, u32 size, u32 mod)
{
	const enum vgpu_reduction reduction = VGPU_TRANSFER_REDUCTION(mod);
	const enum vgpu_element element = VGPU_TRANSFER_ELEMENT(mod);
	u32 retries = 0;

	if (vgpu_element_size(element) == sizeof(u16))
		REDUCE(u16)
	else if (vgpu_element_size(element) == sizeof(u32))
		REDUCE(u32)
	else
		REDUCE(u64)
	gang->extra_cost += retries * VGPU_RETRY_COST;
	return retries < VGPU_MAX_RETRIES;
}
