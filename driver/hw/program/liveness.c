// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What the lanes at the start of each run may still need of their registers. It spares work twice.
 * A result is merged into its register only while some parked lane needs that register, so a loop's
 * counter stays uniform as lanes leave. And a NaN is given a GPU's bits only if they can be seen.
 */
#include "decoder.h"

/* A loop needs a pass more than the loop inside it. Past this, everything counts as needed. */
#define MAX_PASSES 8

#define UNTRACKED BIT_ULL(VGPU_UNTRACKED_REGISTERS)

/* Each is a set of tracked registers. */
struct needs {
	u64 values;
	/* Those of which more is needed than whether they hold a NaN. */
	u64 nan_bits;
};

static const struct needs everything = { U64_MAX, U64_MAX };

/* Returns false if lanes can go to a target by some other way than a branch. */
static bool track_registers(struct decoder *d)
{
	bool only_branches = true;
	u32 count = 0;

	for (u32 pc = 0; pc < d->nr_insns; pc++) {
		const struct vgpu_opcode_info *info = info_at(d, pc);
		struct vgpu_op *op = &d->program->ops[pc];

		if (info->imm_kind == VGPU_IMM_TARGET)
			only_branches &= op->opcode == VGPU_OP_BRA || op->opcode == VGPU_OP_BRA_IF;
		for (u32 n = 0; vgpu_is_destination(info->signature[n]); n++) {
			struct reg_use *reg = reg_at(d, pc, n);

			if (reg->outlives_runs && !reg->invariant && !reg->tracked &&
			    count < VGPU_UNTRACKED_REGISTERS)
				reg->tracked = BIT_ULL(count++);
			op->result_bit = __builtin_ctzll(n ? UNTRACKED : reg->tracked | UNTRACKED);
		}
	}
	return only_branches;
}

/* From what is needed after an instruction to what is needed before it. */
static void step_back(struct decoder *d, u32 pc, struct needs *needs)
{
	const struct vgpu_opcode_info *info = info_at(d, pc);
	const char *signature = info->signature;
	struct vgpu_op *op = &d->program->ops[pc];

	for (u32 n = 0; signature[n]; n++) {
		struct reg_use *reg = reg_at(d, pc, n);

		if (!reg)
			continue;
		if (vgpu_is_destination(signature[n])) {
			op->hides_nans = reg->outlives_runs ?
						 !(needs->nan_bits & (reg->tracked ?: UNTRACKED)) :
						 !reg->shows_nans;
			reg->shows_nans = false;
			needs->values &= ~reg->tracked;
			needs->nan_bits &= ~reg->tracked;
			continue;
		}
		needs->values |= reg->tracked;
		if (info->kind != VGPU_KIND_F32) {
			reg->shows_nans = true;
			needs->nan_bits |= reg->tracked;
		}
	}
}

static void add_needs(struct needs *needs, const struct needs *more)
{
	needs->values |= more->values;
	needs->nan_bits |= more->nan_bits;
}

static struct needs needs_after(const struct vgpu_run *run, const struct needs *at, u32 index)
{
	struct needs needs = { UNTRACKED, UNTRACKED };

	if (run->exit == VGPU_RUN_FLOW)
		return run->end->opcode == VGPU_OP_EXIT ? needs : everything;
	if (run->exit != VGPU_RUN_BRA)
		add_needs(&needs, &at[index + 1]);
	if (run->exit == VGPU_RUN_BRA || run->exit == VGPU_RUN_BRA_IF)
		add_needs(&needs, &at[run->end->imm]);
	return needs;
}

/* Adds to what each run needs, and returns whether there was anything to add. */
static bool pass(struct decoder *d, struct needs *at, bool gives_up)
{
	u32 pc = d->nr_insns;
	bool changed = false;

	for (u32 i = d->program->nr_runs; i--;) {
		struct vgpu_run *run = &d->program->runs[i];
		struct needs needs = gives_up ? everything : needs_after(run, at, i);

		while (pc > run->first->pc)
			step_back(d, --pc, &needs);
		changed |= needs.values != at[i].values || needs.nan_bits != at[i].nan_bits;
		at[i] = needs;
		run->needed = needs.values;
	}
	return changed;
}

/**
 * vgpu_find_needs() - Find which registers, and which bits of NaNs, are needed where
 * @d: The decoder, once the runs and the plain operations exist. It completes both.
 *
 * Return: 0 or -ENOMEM.
 */
int vgpu_find_needs(struct decoder *d)
{
	struct needs *at = vgpu_os_zalloc((d->program->nr_runs + 1) * sizeof(*at));
	u32 passes_left = track_registers(d) ? MAX_PASSES : 0;

	if (!at)
		return -ENOMEM;
	while (passes_left && pass(d, at, false))
		passes_left--;
	if (!passes_left)
		pass(d, at, true);
	d->program->always_needed = passes_left ? UNTRACKED : U64_MAX;
	vgpu_os_free(at);
	return 0;
}
