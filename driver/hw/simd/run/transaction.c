// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The handlers that lead into tm/. A gang has logs if its program has a tx.begin or a tx.commit, so
 * only the other two instructions can find it without.
 */
#include "loop.h"

static bool is_inside(const struct vgpu_gang *gang)
{
	return vgpu_has_logs(gang) && VGPU_SIMD(vgpu_tm_is_inside)(gang);
}

VGPU_HANDLER(tx_begin)
{
	if (VGPU_HAS_TM)
		VGPU_SIMD(vgpu_tm_begin)(gang, op);
}

VGPU_HANDLER(tx_commit)
{
	if (VGPU_HAS_TM)
		VGPU_SIMD(vgpu_tm_commit)(gang);
}

VGPU_HANDLER(tx_abandon)
{
	if (VGPU_HAS_TM && is_inside(gang))
		VGPU_SIMD(vgpu_tm_abandon)(gang);
	else
		gang->key++;
}

VGPU_HANDLER(tx_inside)
{
	u32 answer = is_inside(gang) ? VGPU_PREDICATE_TRUE : VGPU_PREDICATE_FALSE;

	*vgpu_predicate(gang, op, 0) = *vgpu_fixed_predicate(gang, answer);
}
