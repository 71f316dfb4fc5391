// SPDX-License-Identifier: MIT
/* Sums of counters. */
#include "opcodes.h"
#include "prof.h"
#include "vgpu_async.h"

/* By what it does in global memory. */
static enum prof_class class_of_async(const struct vgpu_insn *insn)
{
	if (insn->opcode == VGPU_OP_BULK_STORE || insn->opcode == VGPU_OP_TENSOR_STORE)
		return VGPU_TRANSFER_REDUCTION(insn->mod) ? PROF_ATOMIC : PROF_STORE;
	return PROF_LOAD;
}

enum prof_class prof_class_of(const struct vgpu_insn *insn)
{
	const struct vgpu_opcode_info *info = opcode_info(insn->opcode);

	if (info && info->kind == VGPU_KIND_ASYNC)
		return class_of_async(insn);
	switch (info ? vgpu_access_of(info) : VGPU_ACCESS_NONE) {
	case VGPU_ACCESS_READ:
		return PROF_LOAD;
	case VGPU_ACCESS_WRITE:
		return PROF_STORE;
	case VGPU_ACCESS_ATOMIC:
		return PROF_ATOMIC;
	default:
		return insn->opcode == VGPU_OP_BRA_IF ? PROF_BRANCH : PROF_OTHER;
	}
}

static unsigned int flops_of(const struct vgpu_insn *insn)
{
	const struct vgpu_opcode_info *info = opcode_info(insn->opcode);

	return info ? info->flops : 0;
}

void prof_add_counters(struct vgpu_counters *sum, const struct vgpu_counters *more)
{
	sum->warps += more->warps;
	sum->lanes += more->lanes;
	sum->divergent += more->divergent;
	sum->global_requests += more->global_requests;
	sum->sectors += more->sectors;
	sum->excess_sectors += more->excess_sectors;
	sum->shared_requests += more->shared_requests;
	sum->conflicts += more->conflicts;
	sum->commits += more->commits;
	sum->aborts += more->aborts;
}

void prof_add_insn(struct prof_totals *totals, const struct vgpu_insn *insn,
		   const struct vgpu_counters *counters)
{
	const struct vgpu_opcode_info *info = opcode_info(insn->opcode);
	struct vgpu_counters own = *counters;

	/* A copy loads from global memory, but stores to shared memory. */
	if (info && info->kind == VGPU_KIND_ASYNC) {
		totals->of[PROF_STORE].shared_requests += own.shared_requests;
		totals->of[PROF_STORE].conflicts += own.conflicts;
		own.shared_requests = 0;
		own.conflicts = 0;
	}
	prof_add_counters(&totals->of[prof_class_of(insn)], &own);
	totals->flops += counters->lanes * flops_of(insn);
}

void prof_add_totals(struct prof_totals *sum, const struct prof_totals *more)
{
	for (int i = 0; i < PROF_NR_CLASSES; i++)
		prof_add_counters(&sum->of[i], &more->of[i]);
	sum->flops += more->flops;
}

struct vgpu_counters prof_sum(const struct prof_totals *totals)
{
	struct vgpu_counters sum = {};

	for (int i = 0; i < PROF_NR_CLASSES; i++)
		prof_add_counters(&sum, &totals->of[i]);
	return sum;
}

void prof_add_sample(struct vgpu_sample *kept, const struct vgpu_sample *sample)
{
	if (sample->lanes && (!kept->lanes || sample->excess > kept->excess))
		*kept = *sample;
}

const struct vgpu_insn *prof_insns_of(const void *image, size_t size, uint32_t *count)
{
	const struct vgpu_image_header *header = image;
	uint64_t offset;

	if (size < sizeof(*header))
		return NULL;
	offset = sizeof(*header) + header->nr_functions * sizeof(struct vgpu_image_function) +
		 header->nr_constants * sizeof(__u64);
	if (offset + header->nr_insns * sizeof(struct vgpu_insn) > size)
		return NULL;
	*count = header->nr_insns;
	return (const void *)((const char *)image + offset);
}
