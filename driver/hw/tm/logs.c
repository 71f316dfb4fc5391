// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The memory that transactions need in an SM. */
#include "../sm/slots.h"
#include "../tm.h"
#include "logs.h"

/* The spare cache line keeps the entries of one lane out of one cache set. */
static u32 log_pitch(u32 width)
{
	return width * VGPU_WARP_SIZE + VGPU_SM_ALIGN / sizeof(struct vgpu_tm_entry);
}

/**
 * vgpu_tm_gang_size() - Give the memory that the logs of one gang take.
 * @launch: The launch; one whose program has no transactions needs none.
 * @width: Warps of the gang.
 *
 * Return: Bytes, in each part of the SM's memory.
 */
struct vgpu_sm_size vgpu_tm_gang_size(const struct vgpu_launch *launch, u32 width)
{
	if (!launch->program->has_transactions)
		return (struct vgpu_sm_size){};
	return (struct vgpu_sm_size){
		.control = sizeof(struct vgpu_tm),
		.data = sizeof(struct vgpu_tm_entry) * launch->tx_log_size * log_pitch(width),
	};
}

/**
 * vgpu_tm_batch_size() - Give the control memory in which an SM prepares its commits.
 * @launch: The launch; one whose program has no transactions needs none.
 *
 * Return: Bytes, which the caller zeroes.
 */
size_t vgpu_tm_batch_size(const struct vgpu_launch *launch)
{
	return launch->program->has_transactions ? sizeof(struct vgpu_tm_batch) : 0;
}

/**
 * vgpu_tm_init_gang() - Give a new gang the memory of vgpu_tm_gang_size().
 * @gang: The gang.
 * @control_end: Where its part of the control memory ends.
 * @data_end: Where its part of the data memory ends.
 */
void vgpu_tm_init_gang(struct vgpu_gang *gang, void *control_end, void *data_end)
{
	const struct vgpu_launch *launch = gang->sm->launch;
	struct vgpu_sm_size size = vgpu_tm_gang_size(launch, gang->width);

	if (!size.control)
		return;
	/* No lane can exit inside a transaction, so the next blocks find it as it is now. */
	gang->tm = memset(control_end - size.control, 0, size.control);
	gang->tm->entries = data_end - size.data;
	gang->tm->pitch = log_pitch(gang->width);
	gang->tm->capacity = launch->tx_log_size;
}

/**
 * vgpu_tm_next_lanes() - Foresee the lanes that vgpu_tm_select() will take.
 * @gang: A gang of one warp that has a current path.
 *
 * Return: The lanes, or 0 if the next step has nothing to do with transactions.
 */
u32 vgpu_tm_next_lanes(const struct vgpu_gang *gang)
{
	u32 lanes = gang->active.warp[0];

	if (likely(!gang->tm))
		return 0;
	if (lanes & gang->tm->open.warp[0])
		return lanes & gang->tm->open.warp[0];
	return vgpu_next_op(gang)->opcode == VGPU_OP_TX_COMMIT ? lanes : 0;
}
