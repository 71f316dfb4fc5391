// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The verifier. What it lets through names only registers, constants and instructions that exist,
 * and cannot run off the end of a function. Addresses and indirect targets are checked as the
 * program runs.
 */
#include "../opcodes.h"
#include "../program.h"
#include "../tm.h"
#include "vgpu_async.h"

struct verifier {
	const struct vgpu_image *image;
	char *why;
	/* The function at hand is the instructions from @first up to @end. */
	u32 first;
	u32 end;
};

static __printf(2, 3) int reject(const struct verifier *v, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(v->why, VGPU_REJECTION_SIZE, format, args);
	va_end(args);
	return -EINVAL;
}

static int verify_limits(const struct verifier *v, const struct vgpu_image_header *header)
{
	const struct {
		const char *what;
		u32 count;
		u32 most;
	} limits[] = {
		{ "functions", header->nr_functions, VGPU_MAX_FUNCTIONS },
		{ "constants", header->nr_constants, VGPU_MAX_CONSTANTS },
		{ "instructions", header->nr_insns, VGPU_MAX_INSNS },
		{ "r registers", header->nr_r, VGPU_MAX_R_REGS },
		{ "d registers", header->nr_d, VGPU_MAX_D_REGS },
		{ "predicates", header->nr_p, VGPU_MAX_P_REGS },
	};

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++)
		if (limits[i].count > limits[i].most)
			return reject(v, "the program has %u %s; the limit is %u", limits[i].count,
				      limits[i].what, limits[i].most);
	return header->nr_functions ? 0 : reject(v, "the program has no function");
}

static int verify_header(const struct verifier *v, const struct vgpu_image_header *header,
			 size_t size)
{
	u64 expected;

	if (size < sizeof(*header) || header->magic != VGPU_IMAGE_MAGIC)
		return reject(v, "this is not a vgpu program image");
	if (size > VGPU_MAX_IMAGE_SIZE)
		return reject(v, "the image has %zu bytes; the limit is %u", size,
			      VGPU_MAX_IMAGE_SIZE);
	if (!header->version || header->version > VGPU_ISA_VERSION)
		return reject(v, "the program needs ISA version %u; this device has version %u",
			      header->version, VGPU_ISA_VERSION);
	if (header->flags || header->pad)
		return reject(v, "the header has unknown flags or padding that is not zero");
	expected = sizeof(*header) +
		   (u64)header->nr_functions * sizeof(struct vgpu_image_function) +
		   (u64)header->nr_constants * sizeof(__u64) +
		   (u64)header->nr_insns * sizeof(struct vgpu_insn) + header->notes_size;
	if (size != expected)
		return reject(v, "the image has %zu bytes, but its header describes %llu", size,
			      expected);
	return verify_limits(v, header);
}

static bool memory_mod_is_valid(const struct vgpu_insn *insn, u32 last_op)
{
	u32 space = VGPU_MEM_SPACE(insn->mod);

	switch (vgpu_opcode_access(insn->opcode).access) {
	case VGPU_ACCESS_ATOMIC:
		if (space == VGPU_SPACE_LOCAL)
			return false;
		fallthrough;
	case VGPU_ACCESS_WRITE:
		if (space == VGPU_SPACE_CONST || space == VGPU_SPACE_PARAM)
			return false;
		fallthrough;
	default:
		return space <= VGPU_SPACE_CLUSTER && VGPU_MEM_OP(insn->mod) <= last_op &&
		       VGPU_MEM_ORDER(insn->mod) <= VGPU_ORDER_ACQ_REL &&
		       VGPU_MEM_SCOPE(insn->mod) <= VGPU_SCOPE_CLUSTER;
	}
}

static bool transfer_mod_is_valid(const struct vgpu_insn *insn)
{
	const bool loads = insn->opcode == VGPU_OP_BULK_LOAD || insn->opcode == VGPU_OP_TENSOR_LOAD;
	const u32 mod = insn->mod, rank = VGPU_TRANSFER_RANK(mod), mode = VGPU_TRANSFER_MODE(mod);

	if (loads ? VGPU_TRANSFER_REDUCTION(mod) : mod & VGPU_TRANSFER_MULTICAST)
		return false;
	if (VGPU_TRANSFER_REDUCTION(mod) > VGPU_REDUCE_XOR)
		return false;
	if (insn->opcode != VGPU_OP_TENSOR_LOAD && insn->opcode != VGPU_OP_TENSOR_STORE)
		return !rank && !mode && VGPU_TRANSFER_ELEMENT(mod) <= VGPU_ELEMENT_BF16;
	if (VGPU_TRANSFER_ELEMENT(mod) || !rank || rank > VGPU_TENSOR_MAX_RANK)
		return false;
	return mode == VGPU_TENSOR_TILE || (mode == VGPU_TENSOR_IM2COL && rank >= 3) ||
	       (mode == VGPU_TENSOR_FOUR_ROWS && rank == 2);
}

static bool mod_is_valid(const struct vgpu_insn *insn, enum vgpu_mod_kind kind)
{
	const u32 outcomes = VGPU_CMP_LT | VGPU_CMP_EQ | VGPU_CMP_GT;
	u32 mod = insn->mod;

	switch (kind) {
	case VGPU_MOD_NONE:
		return !mod;
	case VGPU_MOD_NOT:
	case VGPU_MOD_CLAMP:
		return mod <= 1;
	case VGPU_MOD_CMP:
		return !(mod & ~outcomes);
	case VGPU_MOD_FCMP:
		return !(mod & ~(outcomes | VGPU_CMP_NAN | VGPU_FLOAT_FTZ));
	case VGPU_MOD_FLOAT:
		return !(mod & ~(VGPU_FLOAT_ROUND(~0u) | VGPU_FLOAT_FTZ | VGPU_FLOAT_SAT));
	case VGPU_MOD_SIGNS:
		return !(mod & ~(VGPU_SIGNED_A | VGPU_SIGNED_B | VGPU_SIGNED_SAT));
	case VGPU_MOD_F8:
		return !(mod & ~(VGPU_E5M2_A | VGPU_E5M2_B));
	case VGPU_MOD_MEM:
		return memory_mod_is_valid(insn, 0);
	case VGPU_MOD_ATOM:
		return memory_mod_is_valid(insn, VGPU_ATOMIC_FADD);
	case VGPU_MOD_SCOPE:
		return mod <= VGPU_SCOPE_CLUSTER;
	case VGPU_MOD_SHFL:
		return mod <= VGPU_SHFL_BFLY;
	case VGPU_MOD_REDUX:
		return mod <= VGPU_ATOMIC_XOR;
	case VGPU_MOD_WAIT:
		return !(mod & ~VGPU_WAIT_ALL_MODS);
	case VGPU_MOD_TRANSFER:
		return transfer_mod_is_valid(insn);
	case VGPU_MOD_TEX:
		return mod <= (VGPU_TEX_3D | VGPU_TEX_INDEX) ||
		       mod == VGPU_TEX_GATHER(VGPU_TEX_CHANNEL(mod));
	}
	return false;
}

static bool cases_are_valid(const struct verifier *v, u32 pc, u32 count)
{
	if (!count || count >= v->end - pc)
		return false;
	for (u32 i = 1; i <= count; i++)
		if (v->image->insns[pc + i].opcode != VGPU_OP_BRA)
			return false;
	return true;
}

/* Returns what is wrong with the immediate, or NULL. */
static const char *imm_problem(const struct verifier *v, u32 pc, enum vgpu_imm_kind kind)
{
	u32 imm = v->image->insns[pc].imm, nr_functions = v->image->header->nr_functions;

	switch (kind) {
	case VGPU_IMM_NONE:
		return imm ? "is an immediate where none belongs" : NULL;
	case VGPU_IMM_TARGET:
		return imm >= v->first && imm < v->end ? NULL : "is a target outside the function";
	case VGPU_IMM_CASES:
		return cases_are_valid(v, pc, imm) ? NULL : "is not a count of bra that follow";
	case VGPU_IMM_FUNCTION:
		if (imm >= nr_functions)
			return "is not a function";
		imm = array_index_nospec(imm, nr_functions);
		if (v->image->functions[imm].flags & VGPU_FUNCTION_KERNEL)
			return "is a kernel, which cannot be called";
		return NULL;
	case VGPU_IMM_OFFSET:
		return NULL;
	case VGPU_IMM_SREG:
		return imm <= VGPU_SREG_EXPLICIT_CLUSTER ? NULL : "is not a special register";
	case VGPU_IMM_TABLE:
		return imm <= U8_MAX ? NULL : "is not a truth table";
	case VGPU_IMM_TRAP:
		return imm <= VGPU_TRAP_MISALIGNED ? NULL : "is not a trap code";
	}
	return "is not understood";
}

static const char *operand_problem(const struct verifier *v, const struct vgpu_insn *insn,
				   u32 operand, char letter)
{
	const struct vgpu_image_header *header = v->image->header;

	if (!letter)
		return operand ? "is one too many" : NULL;
	if (!(operand & VGPU_OPERAND_CONSTANT))
		return operand < vgpu_file_size(header, vgpu_operand_file(insn, letter)) ?
			       NULL :
			       "is a register that the program does not have";
	if (vgpu_is_destination(letter))
		return "is a constant, which cannot be written";
	return (operand & ~VGPU_OPERAND_CONSTANT) < header->nr_constants ?
		       NULL :
		       "is a constant that the program does not have";
}

static int verify_insn(const struct verifier *v, u32 pc)
{
	const struct vgpu_insn *insn = &v->image->insns[pc];
	const struct vgpu_opcode_info *info = vgpu_opcode_lookup(insn->opcode);
	const char *problem, *letter;

	if (!info)
		return reject(v, "instruction %u has the unknown opcode %#x", pc, insn->opcode);
	if (!VGPU_HAS_TM && vgpu_needs_tm(insn->opcode))
		return reject(
			v, "instruction %u (%s) needs transactions, and CONFIG_DRM_VGPU_TM is off",
			pc, info->name);
	if (!mod_is_valid(insn, info->mod_kind))
		return reject(v, "instruction %u (%s) cannot have the modifier %#x", pc, info->name,
			      insn->mod);
	problem = imm_problem(v, pc, info->imm_kind);
	if (problem)
		return reject(v, "instruction %u (%s): %u %s", pc, info->name, insn->imm, problem);
	letter = info->signature;
	for (u32 i = 0; i < VGPU_MAX_OPERANDS; i++, letter += *letter != '\0') {
		problem = operand_problem(v, insn, insn->operand[i], *letter);
		if (problem)
			return reject(v, "instruction %u (%s): operand %u %s", pc, info->name, i,
				      problem);
	}
	if (pc + 1 == v->end && !(info->flags & VGPU_OPF_STOP))
		return reject(v, "instruction %u (%s) falls off the end of its function", pc,
			      info->name);
	return 0;
}

static int verify_function(struct verifier *v, u32 index)
{
	const struct vgpu_image_header *header = v->image->header;
	const struct vgpu_image_function *function = &v->image->functions[index];

	v->first = v->end;
	v->end = index + 1 < header->nr_functions ? function[1].entry : header->nr_insns;
	if (function->entry != v->first || v->end <= v->first || v->end > header->nr_insns)
		return reject(v, "function %u is empty, out of order or past the end of the code",
			      index);
	if (function->flags & ~(VGPU_FUNCTION_KERNEL | VGPU_FUNCTION_RANKED_ADDRESSES) ||
	    function->pad)
		return reject(v, "function %u has unknown flags or padding that is not zero",
			      index);
	if (!(function->flags & VGPU_FUNCTION_KERNEL) &&
	    (function->param_size || function->shared_size || function->flags))
		return reject(v, "function %u has parameters or shared memory, but is no kernel",
			      index);
	if (function->param_size > VGPU_MAX_PARAM_SIZE)
		return reject(v, "kernel %u has %u bytes of parameters; the limit is %u", index,
			      function->param_size, VGPU_MAX_PARAM_SIZE);
	if (function->shared_size > VGPU_MAX_SHARED_SIZE)
		return reject(v, "kernel %u has %u bytes of shared memory; the limit is %u", index,
			      function->shared_size, VGPU_MAX_SHARED_SIZE);
	for (u32 pc = v->first; pc < v->end; pc++) {
		int err = verify_insn(v, pc);

		if (err)
			return err;
		vgpu_relax_at(pc);
	}
	return 0;
}

int vgpu_verify(const void *data, size_t size, struct vgpu_image *image,
		char why[VGPU_REJECTION_SIZE])
{
	const struct vgpu_image_header *header = data;
	struct verifier v = { .image = image, .why = why };
	int err = verify_header(&v, header, size);

	if (err)
		return err;
	image->header = header;
	image->functions = (const void *)(header + 1);
	image->constants = (const void *)(image->functions + header->nr_functions);
	image->insns = (const void *)(image->constants + header->nr_constants);
	image->size = size;
	for (u32 i = 0; !err && i < header->nr_functions; i++)
		err = verify_function(&v, i);
	return err;
}
