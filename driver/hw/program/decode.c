// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Turns a verified image into runs of ready-to-call instructions, in time linear in its size. */
#include "../tm.h"
#include "decoder.h"
#include "values.h"

/* Costs are in dispatches of a plain instruction. A step can end only between runs. */
#define MAX_RUN_COST 256
#define COST_MEMORY 4
#define COST_LAUNCH 2000
#define COST_SLOW 16
#define COST_SERIAL 64

/* What the passes hold while they work, besides struct decoder: marks, runs, needs and links. */
#define SCRATCH_BYTES 4096
#define SCRATCH_BYTES_PER_INSN 24

#define SPIN_POLL (VGPU_SPIN_LIMIT / 256)
#define SPIN_ATOMIC (VGPU_SPIN_LIMIT / 4096)

static u32 op_cost(const struct decoder *d, u32 pc)
{
	const struct vgpu_opcode_info *info = info_at(d, pc);
	enum vgpu_access access = vgpu_access_of(info);

	if (d->insns[pc].opcode == VGPU_OP_LD_B128 || d->insns[pc].opcode == VGPU_OP_ST_B128)
		return COST_SERIAL;
	if (access)
		return access == VGPU_ACCESS_ATOMIC ? COST_SERIAL : COST_MEMORY;
	if (info->unit == VGPU_UNIT_SFU)
		return COST_SLOW;
	if (info->unit == VGPU_UNIT_MUL_64 || info->unit == VGPU_UNIT_DIV_64)
		return COST_SERIAL;
	if (info->unit == VGPU_UNIT_TENSOR || info->unit == VGPU_UNIT_TEX)
		return info->mod_kind == VGPU_MOD_F8 ? 2 * MAX_RUN_COST : MAX_RUN_COST;
	switch (d->insns[pc].opcode) {
	case VGPU_OP_BRA:
	case VGPU_OP_BRA_IF:
	case VGPU_OP_EXIT:
	case VGPU_OP_ACTIVEMASK:
		return 1;
	case VGPU_OP_BAR:
	case VGPU_OP_WARP_SYNC:
	case VGPU_OP_BALLOT:
	case VGPU_OP_SHFL:
	case VGPU_OP_CALL:
	case VGPU_OP_RET:
		return COST_MEMORY;
	case VGPU_OP_LAUNCH:
		return COST_LAUNCH;
	}
	if (info->flags & VGPU_OPF_EFFECT)
		return COST_SERIAL;
	return info->mod_kind == VGPU_MOD_FLOAT && d->program->build->has_slow_floats ? COST_SLOW :
											1;
}

static u32 op_spin(const struct vgpu_insn *insn)
{
	const struct vgpu_opcode_info *info = vgpu_opcode_lookup(insn->opcode);
	enum vgpu_access access = vgpu_access_of(info);

	if (access == VGPU_ACCESS_ATOMIC)
		return vgpu_is_destination(info->signature[0]) ? SPIN_ATOMIC : 0;
	if (access == VGPU_ACCESS_READ)
		return VGPU_MEM_ORDER(insn->mod) == VGPU_ORDER_WEAK ? 0 : SPIN_POLL;
	return info->kind == VGPU_KIND_FENCE || insn->opcode == VGPU_OP_CLOCK ? SPIN_POLL : 0;
}

static void find_leaders(struct decoder *d)
{
	d->marks[0] |= VGPU_MARK_LEADER;
	for (u32 pc = 0; pc < d->nr_insns; pc++) {
		const struct vgpu_opcode_info *info = info_at(d, pc);

		if (info->flags & VGPU_OPF_WAIT)
			d->marks[pc] |= VGPU_MARK_LEADER;
		/* An exit is repeated until the thread's asynchronous operations are done. */
		if (d->program->has_async &&
		    (d->insns[pc].opcode == VGPU_OP_EXIT || d->insns[pc].opcode == VGPU_OP_RET))
			d->marks[pc] |= VGPU_MARK_LEADER;
		if (info->flags & VGPU_OPF_FLOW)
			d->marks[pc + 1] |= VGPU_MARK_LEADER;
		if (info->imm_kind == VGPU_IMM_TARGET)
			d->marks[d->insns[pc].imm] |= VGPU_MARK_LEADER | VGPU_MARK_TARGET;
	}
}

static void find_features(const struct decoder *d)
{
	for (u32 pc = 0; pc < d->nr_insns; pc++) {
		d->program->has_transactions |= vgpu_needs_tm(d->insns[pc].opcode);
		d->program->has_async |= info_at(d, pc)->kind == VGPU_KIND_ASYNC;
		vgpu_relax_at(pc);
	}
}

static void number_runs(struct decoder *d)
{
	u32 cost = 0, count = 0;

	for (u32 pc = 0; pc < d->nr_insns; pc++) {
		if (d->marks[pc] & (VGPU_MARK_LEADER | VGPU_MARK_VARIANT) || cost >= MAX_RUN_COST) {
			count++;
			cost = 0;
		}
		cost += op_cost(d, pc);
		d->run_of[pc] = count - 1;
	}
	d->program->nr_runs = count;
}

static void note_source(struct decoder *d, enum vgpu_file file, u32 operand, u32 run)
{
	struct vgpu_program *program = d->program;
	u16 *slot;

	if (!(operand & VGPU_OPERAND_CONSTANT)) {
		if (d->regs[file][operand].written_in != run)
			d->regs[file][operand].outlives_runs = true;
		return;
	}
	if (file == VGPU_FILE_P)
		return;
	slot = &d->slot[operand & ~VGPU_OPERAND_CONSTANT][file];
	if (!*slot)
		*slot = file == VGPU_FILE_R ? ++program->nr_constants32 : ++program->nr_constants64;
}

static void note_destination(struct reg_use *reg, u32 run)
{
	reg->written_in = run;
	reg->nr_writers += reg->nr_writers < 2;
}

static void note_operands(struct decoder *d)
{
	u32 run = 0;

	for (u32 pc = 0; pc < d->nr_insns; pc++) {
		const struct vgpu_insn *insn = &d->insns[pc];
		const char *signature = info_at(d, pc)->signature;

		if (d->marks[pc] & VGPU_MARK_LEADER)
			run = pc + 1;
		/* Backwards, since sources are read before destinations are written. */
		for (size_t i = strlen(signature); i--;) {
			enum vgpu_file file = vgpu_operand_file(insn, signature[i]);

			if (vgpu_is_destination(signature[i]))
				note_destination(&d->regs[file][insn->operand[i]], run);
			else
				note_source(d, file, insn->operand[i], run);
		}
	}
}

static void spread_constants(const struct decoder *d)
{
	const struct vgpu_program *program = d->program;

	for (u32 i = 0; i < program->image.header->nr_constants; i++) {
		u32 r = d->slot[i][VGPU_FILE_R], wide = d->slot[i][VGPU_FILE_D];

		for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++) {
			if (r)
				program->constants32[r - 1][lane] = program->image.constants[i];
			if (wide)
				program->constants64[wide - 1][lane] = program->image.constants[i];
		}
	}
}

static u32 operand_offset(const struct decoder *d, enum vgpu_file file, u32 operand)
{
	const struct vgpu_program *program = d->program;
	const struct vgpu_image_header *header = program->image.header;
	u32 index = operand & ~VGPU_OPERAND_CONSTANT;

	if (file == VGPU_FILE_P) {
		if (index != operand)
			index = header->nr_p + (program->image.constants[index] ?
							VGPU_PREDICATE_TRUE :
							VGPU_PREDICATE_FALSE);
		return index * sizeof(union vgpu_mask);
	}
	if (index != operand)
		index = header->nr_r + header->nr_d + VGPU_NR_FIXED_VALUES + d->slot[index][file] -
			1 + (file == VGPU_FILE_D ? program->nr_constants32 : 0);
	else if (file == VGPU_FILE_D)
		index += header->nr_r;
	return index * sizeof(struct vgpu_value);
}

static void decode_op(struct decoder *d, u32 pc, const struct vgpu_opcode_info *info)
{
	const struct vgpu_insn *insn = &d->insns[pc];
	struct vgpu_op *op = &d->program->ops[pc];

	op->handler = d->program->build->handlers[insn->opcode];
	op->opcode = insn->opcode;
	op->kind = info->kind;
	op->pc = pc;
	op->mod = insn->mod;
	op->imm = insn->imm;
	if (info->flags & VGPU_OPF_EFFECT && !(info->flags & (VGPU_OPF_FLOW | VGPU_OPF_WAIT)))
		op->site = ++d->nr_accesses;
	if (info->imm_kind == VGPU_IMM_TARGET)
		op->imm = d->run_of[insn->imm];
	else if (info->imm_kind == VGPU_IMM_FUNCTION)
		op->imm = d->program->entries[insn->imm];
	for (u32 i = 0; info->signature[i]; i++) {
		enum vgpu_file file = vgpu_operand_file(insn, info->signature[i]);

		op->operand[i] = operand_offset(d, file, insn->operand[i]);
		if (info->signature[i] == 'a')
			op->address_operand = i + 1;
		if (file == VGPU_FILE_P)
			op->predicates |= BIT(i);
		if (vgpu_is_destination(info->signature[i]) &&
		    d->regs[file][insn->operand[i]].outlives_runs)
			op->keep |= BIT(i);
	}
}

static void extend_run(const struct decoder *d, u32 pc, const struct vgpu_opcode_info *info)
{
	struct vgpu_run *run = &d->program->runs[d->run_of[pc]];
	const struct vgpu_op *op = &d->program->ops[pc];
	/* A branch must not end lanes ahead of their turn if they may have work to finish. */
	const bool may_exit_early = !d->program->has_transactions && !d->program->has_async;

	if (!run->first) {
		run->first = op;
		run->spin = 1;
		run->invariant = d->marks[pc] & VGPU_MARK_INVARIANT;
		run->waits = info->flags & VGPU_OPF_WAIT;
		run->exits = op->opcode == VGPU_OP_EXIT && may_exit_early;
		run->returns = op->opcode == VGPU_OP_RET && may_exit_early;
	}
	run->cost += op_cost(d, pc);
	run->spin = max_t(u32, run->spin, op_spin(&d->insns[pc]));
	run->end = info->flags & VGPU_OPF_FLOW ? op : op + 1;
	if (op->opcode == VGPU_OP_BRA)
		run->exit = VGPU_RUN_BRA;
	else if (op->opcode == VGPU_OP_BRA_IF)
		run->exit = VGPU_RUN_BRA_IF;
	else if (info->flags & VGPU_OPF_FLOW)
		run->exit = VGPU_RUN_FLOW;
	else
		run->exit = d->marks[pc + 1] & VGPU_MARK_LEADER ? VGPU_RUN_FALL : VGPU_RUN_CONTINUE;
}

static int decode(struct decoder *d)
{
	struct vgpu_program *program = d->program;
	u32 nr_functions = program->image.header->nr_functions;

	find_features(d);
	find_leaders(d);
	note_operands(d);
	vgpu_find_invariants(d);
	number_runs(d);

	program->ops = vgpu_program_alloc(program, d->nr_insns, sizeof(*program->ops));
	program->runs = vgpu_program_alloc(program, program->nr_runs, sizeof(*program->runs));
	program->entries = vgpu_program_alloc(program, nr_functions, sizeof(*program->entries));
	program->constants32 = vgpu_program_alloc(program, program->nr_constants32,
						  sizeof(*program->constants32));
	program->constants64 = vgpu_program_alloc(program, program->nr_constants64,
						  sizeof(*program->constants64));
	if (!program->ops || !program->runs || !program->entries || !program->constants32 ||
	    !program->constants64)
		return -ENOMEM;

	spread_constants(d);
	for (u32 i = 0; i < nr_functions; i++)
		program->entries[i] = d->run_of[program->image.functions[i].entry];
	for (u32 pc = 0; pc < d->nr_insns; pc++) {
		const struct vgpu_opcode_info *info = info_at(d, pc);

		decode_op(d, pc, info);
		extend_run(d, pc, info);
	}
	if (vgpu_find_needs(d))
		return -ENOMEM;
	return vgpu_fuse(d);
}

/**
 * vgpu_decode() - Fill in a program from its image
 * @program: One that has a verified image and a build.
 *
 * Return: 0, or -ENOMEM; the caller then frees what is there.
 */
int vgpu_decode(struct vgpu_program *program)
{
	const struct vgpu_image_header *header = program->image.header;
	struct decoder *d = vgpu_os_zalloc(sizeof(*d));
	int err = -ENOMEM;

	if (!d)
		return err;
	d->program = program;
	d->insns = program->image.insns;
	d->nr_insns = header->nr_insns;
	d->marks = vgpu_os_zalloc((d->nr_insns + 1) * sizeof(*d->marks));
	d->run_of = vgpu_os_zalloc(d->nr_insns * sizeof(*d->run_of));
	d->slot = vgpu_os_zalloc((header->nr_constants + 1) * sizeof(*d->slot));
	if (d->marks && d->run_of && d->slot)
		err = decode(d);
	vgpu_os_free(d->slot);
	vgpu_os_free(d->run_of);
	vgpu_os_free(d->marks);
	vgpu_os_free(d);
	return err;
}

/**
 * vgpu_decode_peak() - Bound the memory that vgpu_decode() takes
 * @header: That of an image, which need not be verified.
 *
 * At worst each instruction is a run, and each constant is used at both widths.
 *
 * Return: Bytes, of what it leaves in the program and of what it frees again.
 */
size_t vgpu_decode_peak(const struct vgpu_image_header *header)
{
	const size_t per_insn = sizeof(struct vgpu_op) + sizeof(struct vgpu_fused_op) +
				sizeof(struct vgpu_run) + SCRATCH_BYTES_PER_INSN;
	const size_t per_constant = VGPU_WARP_SIZE * (sizeof(u32) + sizeof(u64)) + 2 * sizeof(u16);

	return sizeof(struct decoder) + SCRATCH_BYTES + header->nr_insns * per_insn +
	       header->nr_constants * per_constant + header->nr_functions * sizeof(u32);
}
