// SPDX-License-Identifier: MIT
/*
 * How many blocks an SM holds. Our compiler spends registers freely, as they cost the engine
 * nothing, so a thread is taken to need only as many as are ever live at once.
 */
#include "model.h"
#include "opcodes.h"
#include "prof.h"

/* A bit for each r register, and two for each d. */
#define NR_WORDS ((VGPU_MAX_R_REGS + 2 * VGPU_MAX_D_REGS) / 64)

struct liveness {
	u32 first_d;
	u32 nr_words;
	/* By instruction: what is live before it, if a branch leads there; else NULL. */
	u64 **at_target;
	u64 live[NR_WORDS];
	u32 most;
};

static void pass_operands(struct liveness *l, const struct vgpu_insn *insn,
			  const struct vgpu_opcode_info *info)
{
	for (u32 n = 0; info->signature[n]; n++) {
		char letter = operand_letter(info, insn->mod, n);
		bool is_wide = letter == 'd' || letter == 'D';
		u32 bit = is_wide ? l->first_d + 2 * insn->operand[n] : insn->operand[n];
		u64 mask = (is_wide ? 3ull : 1ull) << bit % 64;

		if (insn->operand[n] & VGPU_OPERAND_CONSTANT || letter == 'p' || letter == 'P')
			continue;
		if (letter_is_destination(letter))
			l->live[bit / 64] &= ~mask;
		else
			l->live[bit / 64] |= mask;
	}
}

/* Each function on its own. Returns whether more has become live at some target. */
static bool walk_back(struct liveness *l, const struct vgpu_insn *insns, u32 count)
{
	bool grew = false;

	for (u32 pc = count; pc--;) {
		const struct vgpu_opcode_info *info = opcode_info(insns[pc].opcode);
		u32 nr_live = 0;

		for (u32 i = 0; i < l->nr_words; i++) {
			if (info->flags & VGPU_OPF_STOP)
				l->live[i] = 0;
			if (info->imm_kind == VGPU_IMM_TARGET)
				l->live[i] |= l->at_target[insns[pc].imm][i];
		}
		pass_operands(l, &insns[pc], info);
		for (u32 i = 0; i < l->nr_words; i++) {
			nr_live += hweight64(l->live[i]);
			if (!l->at_target[pc])
				continue;
			grew |= l->at_target[pc][i] != l->live[i];
			l->at_target[pc][i] = l->live[i];
		}
		l->most = max(l->most, nr_live);
	}
	return grew;
}

static u32 most_live(const struct vgpu_image_header *header, size_t size)
{
	struct liveness l = { .first_d = ALIGN((u32)header->nr_r, 2) };
	u32 count = 0;
	const struct vgpu_insn *insns = prof_insns_of(header, size, &count);

	l.nr_words = DIV_ROUND_UP(l.first_d + 2 * header->nr_d, 64);
	l.at_target = sim_alloc(count, sizeof(*l.at_target));
	for (u32 pc = 0; pc < count; pc++)
		if (opcode_info(insns[pc].opcode)->imm_kind == VGPU_IMM_TARGET &&
		    !l.at_target[insns[pc].imm])
			l.at_target[insns[pc].imm] = sim_alloc(l.nr_words, sizeof(u64));
	while (walk_back(&l, insns, count))
		continue;
	for (u32 pc = 0; pc < count; pc++)
		free(l.at_target[pc]);
	free(l.at_target);
	return l.most;
}

struct sim_occupancy sim_occupancy(const struct sim_config *config, const void *image, size_t size,
				   u32 warps, u32 shared_size)
{
	u32 registers = config->registers ?:
				clamp_t(u32, most_live(image, size), 1, config->max_registers);
	struct vgpu_profile profile = vgpu_base_profile;
	struct vgpu_occupancy fit;

	profile.sm_blocks = config->sm_blocks;
	profile.sm_warps = config->sm_warps;
	profile.sm_registers = config->sm_registers;
	profile.register_granule = 1;
	profile.register_files = 1;
	profile.sm_shared_size = config->sm_shared_size;
	fit = vgpu_occupancy(&profile, warps * VGPU_WARP_SIZE, shared_size, registers);
	return (struct sim_occupancy){ fit.blocks ?: 1, !fit.blocks, fit.limit, registers };
}
