// SPDX-License-Identifier: MIT
#include "engine_program.h"
#include "opcodes.h"
#include "vgpu_async.h"

#define MAX_FUNCTIONS 4
#define MAX_INSNS 256
#define MAX_OPCODE 0x1000
#define NR_CHOSEN_CONSTANTS 4
#define FIRST_MAP_CONSTANT (ARRAY_SIZE(known_constants) + NR_CHOSEN_CONSTANTS)

#define K(index) (VGPU_OPERAND_CONSTANT | (index))

/* The prologue names the first seven by their index. */
static const u64 known_constants[] = {
	0,
	1,
	2,
	16,
	FUZZ_MEMORY,
	VGPU_WINDOW_SHARED,
	VGPU_WINDOW_LOCAL,
	VGPU_WINDOW_PARAM,
	FUZZ_MEMORY + FUZZ_MAPPING_SIZE - 16,
	FUZZ_MEMORY + 2 * FUZZ_MAPPING_SIZE,
	FUZZ_MEMORY + 3 * FUZZ_MAPPING_SIZE - 16,
	3,
	4,
	8,
	31,
	32,
	64,
	0xffff,
	0x55555555,
	0x3f800000,
	0x7fffffff,
	0x80000000,
	U32_MAX,
	1ull << 63,
	-4ull,
	U64_MAX,
	VGPU_CLUSTER_ADDRESS(1, 0),
	VGPU_WINDOW_SHARED + VGPU_CLUSTER_ADDRESS(2, 0),
};

/* Gives registers each of the shapes that the engine tells apart, and usable addresses. */
static const struct vgpu_insn prologue[] = {
	{ VGPU_OP_SREG, 0, VGPU_SREG_TID_X, { 0 } },
	{ VGPU_OP_SREG, 0, VGPU_SREG_CTAID_X, { 1 } },
	{ VGPU_OP_MUL_B32, 0, 0, { 2, 0, K(3) } },
	{ VGPU_OP_XOR_B32, 0, 0, { 3, 2, K(3) } },
	{ VGPU_OP_MADW_U32, 0, 0, { 0, 0, K(3), K(4) } },
	{ VGPU_OP_MADW_U32, 0, 0, { 1, 3, K(1), K(4) } },
	{ VGPU_OP_MADW_U32, 0, 0, { 2, 2, K(1), K(5) } },
	{ VGPU_OP_MADW_U32, 0, 0, { 3, 1, K(3), K(6) } },
	{ VGPU_OP_SETP_U32, VGPU_CMP_LT, 0, { 0, 0, K(3) } },
	{ VGPU_OP_SETP_U32, VGPU_CMP_LT, 0, { 1, 2, 3 } },
};

struct maker {
	struct input *input;
	struct vgpu_image_header header;
	struct vgpu_image_function functions[MAX_FUNCTIONS];
	u64 constants[FIRST_MAP_CONSTANT + FUZZ_NR_MAPS];
	struct vgpu_insn insns[MAX_INSNS];
};

/* Half of the choices go to flow, synchronisation and memory: the instructions with effects. */
static u16 take_opcode(struct input *input)
{
	static u16 all[MAX_OPCODE], effects[MAX_OPCODE];
	static u32 nr_all, nr_effects;

	for (u32 opcode = nr_all ? MAX_OPCODE : 0; opcode < MAX_OPCODE; opcode++) {
		const struct vgpu_opcode_info *info = vgpu_opcode_lookup(opcode);

		if (info)
			all[nr_all++] = opcode;
		if (info && info->flags)
			effects[nr_effects++] = opcode;
	}
	if (take(input, 1) % 2)
		return effects[take_below(input, nr_effects)];
	return all[take_below(input, nr_all)];
}

static u16 memory_mod(u32 opcode, u32 bits, u32 op)
{
	enum vgpu_access access = vgpu_opcode_access(opcode).access;
	u32 space = bits % (VGPU_SPACE_CLUSTER + 1);

	if (access != VGPU_ACCESS_READ && (space == VGPU_SPACE_CONST || space == VGPU_SPACE_PARAM))
		space = VGPU_SPACE_GLOBAL;
	if (access == VGPU_ACCESS_ATOMIC && space == VGPU_SPACE_LOCAL)
		space = VGPU_SPACE_SHARED;
	return VGPU_MEM(space, bits % (VGPU_ORDER_ACQ_REL + 1), bits / 64, op);
}

/* One that the verifier accepts. */
static u16 transfer_mod(u32 opcode, u32 bits)
{
	bool loads = opcode == VGPU_OP_BULK_LOAD || opcode == VGPU_OP_TENSOR_LOAD;
	u32 rank = 1 + bits % VGPU_TENSOR_MAX_RANK, mode = VGPU_TENSOR_TILE;
	u32 mod = loads ? (bits >> 7) * VGPU_TRANSFER_MULTICAST : bits / 16 % (VGPU_REDUCE_XOR + 1);

	if (opcode != VGPU_OP_TENSOR_LOAD && opcode != VGPU_OP_TENSOR_STORE)
		return mod | VGPU_TRANSFER(0, bits % (VGPU_ELEMENT_BF16 + 1), 0, 0);
	if (bits & 8 && rank > 1)
		mode = rank == 2 ? VGPU_TENSOR_FOUR_ROWS : VGPU_TENSOR_IM2COL;
	return mod | VGPU_TRANSFER(0, 0, rank, mode);
}

static u16 take_mod(struct input *input, u32 opcode, enum vgpu_mod_kind kind)
{
	u32 bits = kind == VGPU_MOD_NONE ? 0 : take(input, 1);

	switch (kind) {
	case VGPU_MOD_MEM:
		return memory_mod(opcode, bits, 0);
	case VGPU_MOD_ATOM:
		return memory_mod(opcode, bits, take_below(input, VGPU_ATOMIC_FADD + 1));
	case VGPU_MOD_FLOAT:
		return bits & (VGPU_FLOAT_ROUND(~0u) | VGPU_FLOAT_FTZ | VGPU_FLOAT_SAT);
	case VGPU_MOD_FCMP:
		return bits % 32;
	case VGPU_MOD_CMP:
	case VGPU_MOD_SIGNS:
	case VGPU_MOD_REDUX:
		return bits % 8;
	case VGPU_MOD_F8:
	case VGPU_MOD_WAIT:
		return bits & VGPU_WAIT_ALL_MODS;
	case VGPU_MOD_TRANSFER:
		return transfer_mod(opcode, bits);
	case VGPU_MOD_SHFL:
	case VGPU_MOD_SCOPE:
		return bits % 4;
	default:
		return bits < 0xf0 ? bits % 2 : bits % 16;
	}
}

static u32 take_imm(struct maker *m, enum vgpu_imm_kind kind, u32 first, u32 end)
{
	static const s32 offsets[] = { 0, 0, 0, 0, 16, 4, 1, -16, 0x3ff0, S32_MAX, S32_MIN };
	u32 function;

	switch (kind) {
	case VGPU_IMM_NONE:
		return 0;
	case VGPU_IMM_TARGET:
		return first + take_below(m->input, end - first);
	case VGPU_IMM_CASES:
		return 1 + take_below(m->input, 3);
	case VGPU_IMM_FUNCTION:
		function = take_below(m->input, m->header.nr_functions);
		return m->functions[function].flags ? m->header.nr_functions - 1 : function;
	case VGPU_IMM_OFFSET:
		return TAKE_ONE_OF(m->input, offsets);
	case VGPU_IMM_SREG:
		return take_below(m->input, VGPU_SREG_EXPLICIT_CLUSTER + 1);
	case VGPU_IMM_TRAP:
		return take_below(m->input, VGPU_TRAP_MISALIGNED + 1);
	default:
		return take(m->input, 1);
	}
}

/* A transfer whose operands all suit each other by chance is too rare. */
static void mend_transfer(struct vgpu_insn *insn, u32 kept)
{
	const char *signature = vgpu_opcode_lookup(insn->opcode)->signature;
	const u32 rank = VGPU_TRANSFER_RANK(insn->mod);
	const bool is_im2col = VGPU_TRANSFER_MODE(insn->mod) == VGPU_TENSOR_IM2COL;

	for (u32 i = 1; signature[i]; i++) {
		if (kept & BIT(i))
			continue;
		if (rank)
			insn->operand[i] =
				i == 2 ? K(FIRST_MAP_CONSTANT + rank - 1 + 3 * is_im2col) : K(0);
		else
			insn->operand[i] = signature[i] == 'd' ? K(4) : K(3);
	}
}

static void make_insn(struct maker *m, struct vgpu_insn *insn, u16 opcode, u32 first, u32 end)
{
	const struct vgpu_opcode_info *info = vgpu_opcode_lookup(opcode);

	insn->opcode = opcode;
	insn->mod = take_mod(m->input, opcode, info->mod_kind);
	insn->imm = take_imm(m, info->imm_kind, first, end);
	for (u32 i = 0; info->signature[i]; i++) {
		char letter = info->signature[i];
		u32 choice = take(m->input, 1);

		if (choice >= 160 && !vgpu_is_destination(letter))
			insn->operand[i] = K(choice % m->header.nr_constants);
		else
			insn->operand[i] = choice % vgpu_file_size(&m->header,
								   vgpu_operand_file(insn, letter));
	}
	if (info->mod_kind == VGPU_MOD_TRANSFER) {
		u32 kept = take(m->input, 1);

		mend_transfer(insn, kept & take(m->input, 1));
	}
}

static void make_function(struct maker *m, struct vgpu_image_function *function)
{
	static const u16 endings[] = { VGPU_OP_RET, VGPU_OP_RET, VGPU_OP_EXIT, VGPU_OP_BRA };
	u32 pc = m->header.nr_insns, nr_cases = 0, commit = U32_MAX, first, end;

	function->entry = pc;
	if (function->flags) {
		memcpy(&m->insns[pc], prologue, sizeof(prologue));
		pc += ARRAY_SIZE(prologue);
	}
	first = pc;
	end = first + 1 + take_below(m->input, MAX_INSNS / MAX_FUNCTIONS - ARRAY_SIZE(prologue));

	/* A begin and a commit that pair up by chance are too rare. */
	if (end - first > 3 && take(m->input, 1) % 4 == 3) {
		m->insns[pc++] = (struct vgpu_insn){ VGPU_OP_TX_BEGIN, 0, first, {} };
		commit = pc + take_below(m->input, end - 1 - pc);
	}

	for (; pc < end; pc++) {
		u16 opcode = VGPU_OP_BRA;

		if (nr_cases)
			nr_cases--;
		else if (pc == commit)
			opcode = VGPU_OP_TX_COMMIT;
		else
			opcode = pc + 1 < end ? take_opcode(m->input) :
						TAKE_ONE_OF(m->input, endings);
		/* Or a short input would always end in a loop. */
		if (!m->input->size && opcode == VGPU_OP_BRA)
			opcode = VGPU_OP_RET;
		make_insn(m, &m->insns[pc], opcode, first, end);
		if (opcode == VGPU_OP_BRX)
			nr_cases = m->insns[pc].imm = min(m->insns[pc].imm, end - pc - 1);
	}
	m->header.nr_insns = end;
}

static void declare_functions(struct maker *m)
{
	static const u32 param_sizes[] = { 16, 0, 3, 100, 4096, 4100 };
	static const u32 shared_sizes[] = { 16384, 0, 100, 512, 65536 };

	for (u32 i = 0; i < m->header.nr_functions; i++) {
		struct vgpu_image_function *function = &m->functions[i];

		function->id = i + 1;
		if (i && (i > 1 || m->header.nr_functions == 2))
			continue;
		function->flags = VGPU_FUNCTION_KERNEL;
		if (take(m->input, 1) % 2)
			function->flags |= VGPU_FUNCTION_RANKED_ADDRESSES;
		function->param_size = TAKE_ONE_OF(m->input, param_sizes);
		function->shared_size = TAKE_ONE_OF(m->input, shared_sizes);
	}
}

static void *put(u8 *at, const void *data, size_t size)
{
	return (u8 *)memcpy(at, data, size) + size;
}

void *make_program(struct input *input, size_t *size)
{
	struct maker m = { .input = input };
	size_t functions_size, insns_size;
	u8 *image, *at;

	m.header = (struct vgpu_image_header){
		.magic = VGPU_IMAGE_MAGIC,
		.version = VGPU_ISA_VERSION,
		.nr_constants = ARRAY_SIZE(m.constants),
	};
	m.header.nr_functions = 2 + take_below(input, MAX_FUNCTIONS - 1);
	m.header.nr_r = 4 + take_below(input, 8);
	m.header.nr_d = 4 + take_below(input, 4);
	m.header.nr_p = 2 + take_below(input, 3);
	memcpy(m.constants, known_constants, sizeof(known_constants));
	declare_functions(&m);
	for (u32 i = 0; i < m.header.nr_functions; i++)
		make_function(&m, &m.functions[i]);
	for (u32 i = ARRAY_SIZE(known_constants); i < FIRST_MAP_CONSTANT; i++)
		m.constants[i] = take(input, 8);
	for (u32 i = 0; i < FUZZ_NR_MAPS; i++)
		m.constants[FIRST_MAP_CONSTANT + i] = FUZZ_MAPS +
						      i * sizeof(struct vgpu_tensor_map);

	functions_size = m.header.nr_functions * sizeof(m.functions[0]);
	insns_size = m.header.nr_insns * sizeof(m.insns[0]);
	*size = sizeof(m.header) + functions_size + sizeof(m.constants) + insns_size;
	image = malloc(*size);
	at = put(image, &m.header, sizeof(m.header));
	at = put(at, m.functions, functions_size);
	at = put(at, m.constants, sizeof(m.constants));
	put(at, m.insns, insns_size);
	return image;
}
