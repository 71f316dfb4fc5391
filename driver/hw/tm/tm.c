// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Which programs have transactions, and the memory that those need. */
#include "../opcodes.h"
#include "../sm/slots.h"
#include "tm.h"

void vgpu_tm_prepare(struct vgpu_program *program)
{
	const struct vgpu_image *image = &program->image;

	for (u32 pc = 0; pc < image->header->nr_insns; pc++) {
		program->has_transactions |= image->insns[pc].opcode == VGPU_OP_TX_BEGIN ||
					     image->insns[pc].opcode == VGPU_OP_TX_COMMIT;
		vgpu_relax_at(pc);
	}
	/* A branch must not end lanes ahead of their turn: they may be in a transaction. */
	for (u32 i = 0; program->has_transactions && i < program->nr_runs; i++) {
		program->runs[i].exits = false;
		program->runs[i].returns = false;
		vgpu_relax_at(i);
	}
}

/* The spare cache line keeps the entries of one lane out of one cache set. */
static u32 log_pitch(u32 width)
{
	return width * VGPU_WARP_SIZE + VGPU_SM_ALIGN / sizeof(struct vgpu_tm_entry);
}

struct vgpu_sm_size vgpu_tm_gang_size(const struct vgpu_launch *launch, u32 width)
{
	if (!launch->program->has_transactions)
		return (struct vgpu_sm_size){};
	return (struct vgpu_sm_size){
		.control = sizeof(struct vgpu_tm),
		.data = sizeof(struct vgpu_tm_entry) * launch->tx_log_size * log_pitch(width),
	};
}

size_t vgpu_tm_batch_size(const struct vgpu_launch *launch)
{
	return launch->program->has_transactions ? sizeof(struct vgpu_tm_batch) : 0;
}

void vgpu_tm_place(struct vgpu_gang *gang, void *control_end, void *data_end)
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
