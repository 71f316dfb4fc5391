// SPDX-License-Identifier: MIT
/* What the model needs to know of a program: units, latencies, registers and loops. */
#include "model.h"
#include "opcodes.h"

static void use(struct sim_insn *insn, enum sim_unit unit, u32 latency)
{
	insn->unit = unit;
	insn->latency = latency;
}

static void classify_access(const struct sim_config *config, struct sim_insn *insn,
			    const struct vgpu_opcode_info *info)
{
	enum vgpu_space space = VGPU_MEM_SPACE(insn->code->mod);
	bool may_be_global = space == VGPU_SPACE_GLOBAL || space == VGPU_SPACE_GENERIC;

	/* On a GPU a parameter is just an operand. */
	if (space == VGPU_SPACE_PARAM)
		return;
	insn->unit = SIM_LSU;
	insn->has_address = true;
	insn->is_cached_load = info->kind == VGPU_KIND_LOAD &&
			       VGPU_MEM_ORDER(insn->code->mod) == VGPU_ORDER_WEAK &&
			       (space == VGPU_SPACE_LOCAL || (may_be_global && config->l1_global));
}

static void classify(const struct sim_config *config, struct sim_insn *insn,
		     const struct vgpu_opcode_info *info)
{
	u32 opcode = insn->code->opcode;

	use(insn, SIM_ALU, config->alu_latency);
	insn->may_release = info->kind == VGPU_KIND_BARRIER || opcode == VGPU_OP_RET ||
			    opcode == VGPU_OP_EXIT;
	insn->is_control = insn->may_release || info->flags & VGPU_OPF_FLOW;

	switch (info->unit) {
	case VGPU_UNIT_ALU:
	case VGPU_UNIT_MUL_64:
		break;
	case VGPU_UNIT_LSU:
		insn->is_async_copy = info->kind == VGPU_KIND_ASYNC && info->size;
		if (vgpu_access_of(info) || insn->is_async_copy)
			classify_access(config, insn, info);
		else
			use(insn, SIM_LSU, config->shared_latency);
		break;
	case VGPU_UNIT_TEX:
		use(insn, SIM_LSU, config->texture_latency);
		insn->is_unmodelled = true;
		break;
	case VGPU_UNIT_SFU:
		use(insn, SIM_SFU, config->sfu_latency);
		break;
	case VGPU_UNIT_DIV_F32:
		use(insn, SIM_SFU, config->divide_latency);
		break;
	case VGPU_UNIT_DIV_32:
	case VGPU_UNIT_DIV_64:
		use(insn, SIM_SFU, config->int_divide_latency);
		break;
	case VGPU_UNIT_DIV_F64:
		use(insn, SIM_FP64, config->fp64_divide_latency);
		break;
	case VGPU_UNIT_FP64:
		use(insn, SIM_FP64, config->fp64_latency);
		break;
	case VGPU_UNIT_TENSOR:
	case VGPU_UNIT_SYSTEM:
		insn->is_unmodelled = true;
		break;
	}
}

/* The scoreboard has the r file, then the d file, then the predicates. */
static void list_registers(const struct vgpu_image_header *header, struct sim_insn *insn,
			   const struct vgpu_opcode_info *info)
{
	for (u32 n = 0; info->signature[n]; n++) {
		char letter = operand_letter(info, insn->code->mod, n);
		u32 entry = insn->code->operand[n];

		if (entry & VGPU_OPERAND_CONSTANT)
			continue;
		if (letter != 'r' && letter != 'R')
			entry += header->nr_r;
		if (letter == 'p' || letter == 'P')
			entry += header->nr_d;
		insn->registers[insn->nr_registers++] = entry;
		insn->nr_destinations += letter_is_destination(letter);
	}
}

/* The compiler lays each loop out in one piece, so it runs to the last branch back to its start. */
static void find_loops(struct sim_insn *insns, u32 count)
{
	u32 *open = sim_alloc(count, sizeof(*open)), depth = 0;

	for (u32 pc = 0; pc < count; pc++) {
		if (insns[pc].loop_end != SIM_NO_LOOP)
			open[depth++] = pc;
		insns[pc].loop = depth ? open[depth - 1] : SIM_NO_LOOP;
		while (depth && insns[open[depth - 1]].loop_end <= pc)
			depth--;
	}
	free(open);
}

struct sim_insn *sim_decode(const struct sim_config *config, const struct vgpu_image *image)
{
	struct sim_insn *insns = sim_alloc(image->header->nr_insns, sizeof(*insns));

	for (u32 pc = 0; pc < image->header->nr_insns; pc++) {
		const struct vgpu_insn *code = &image->insns[pc];
		const struct vgpu_opcode_info *info = opcode_info(code->opcode);

		insns[pc].code = code;
		classify(config, &insns[pc], info);
		list_registers(image->header, &insns[pc], info);
		insns[pc].loop_end = SIM_NO_LOOP;
		if (info->imm_kind == VGPU_IMM_TARGET && code->imm <= pc)
			insns[code->imm].loop_end = pc;
	}
	find_loops(insns, image->header->nr_insns);
	return insns;
}
