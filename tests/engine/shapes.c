// SPDX-License-Identifier: MIT
/*
 * A value's shape must never show, nor must fusion. Each instruction and each pattern runs on
 * registers of random shapes under a random mask. It runs again on the same values spelt out lane by
 * lane, both in the fast loop and in plain steps; everything must agree.
 */
#include <ctype.h>

#include "hw.h"
#include "sm.h"
#include "opcodes.h"
#include "program/patterns.h"
#include "sm/slots.h"
#include "tap.h"

#define ROUNDS 200
#define NR_REGS 8
#define MEMORY_SIZE 1024
#define NR_BLOCKS 2
/* Where the first block's shared memory also appears as global memory. */
#define GLOBAL_ADDRESS (1ull << 40)
/* Tries of one access in a row, so that the later ones find it in the TLB. */
#define ACCESS_TRIES 8

/* The registers of the madw. */
enum {
	INDEX = NR_REGS - 1,
	BASE = NR_REGS - 1,
	FORMED
};

/* The register of each file that carries results along a chain, and so does not live on. */
#define LINK (NR_REGS - 1)

struct machine {
	struct vgpu_launch launch;
	struct vgpu_grid grid;
	struct vgpu_gang *gang;
	struct vgpu_mmu_table *table;
	u8 control[1 << 15] __aligned(VGPU_SM_ALIGN);
	u8 data[1 << 17] __aligned(VGPU_SM_ALIGN);
};

/* The registers of each file that live on, and must agree. */
static u16 nr_live;
static bool pattern_was_run[VGPU_NR_PATTERNS];

static u64 random64(void)
{
	return (u64)mrand48() << 32 ^ (u32)mrand48();
}

static u32 below(u32 limit)
{
	return lrand48() % limit;
}

/* Close to where something wraps, as often as not. */
static u64 edgy(void)
{
	static const u64 edges[] = { 0, 0, 32, 256, 1ull << 31, 1ull << 32, 1ull << 63 };

	return below(6) ? edges[below(ARRAY_SIZE(edges))] + below(48) - 16 : random64();
}

/* The instructions, a trap that keeps the registers, and code that makes those live on. */
static struct vgpu_program *build(const struct vgpu_insn *insns, u32 count, u64 constant,
				  const struct vgpu_simd *simd)
{
	struct {
		struct vgpu_image_header header;
		struct vgpu_image_function kernel;
		u64 constant;
		struct vgpu_insn insns[VGPU_MAX_CHAIN + 3 + 2 * NR_REGS];
	} image = {
		{ VGPU_IMAGE_MAGIC, 1, 0, 1, 1, ARRAY_SIZE(image.insns), 0, NR_REGS, NR_REGS + 1,
		  NR_REGS, 0 },
		{ .flags = VGPU_FUNCTION_KERNEL, .shared_size = MEMORY_SIZE },
		constant,
		{},
	};
	struct vgpu_program *program = NULL;
	char why[VGPU_REJECTION_SIZE];

	memcpy(image.insns, insns, count * sizeof(*insns));
	image.insns[count++].opcode = VGPU_OP_TRAP;
	for (u16 i = 0; i < nr_live; i++) {
		image.insns[count++] = (struct vgpu_insn){ VGPU_OP_SEL_B32, 0, 0, { i, i, i, i } };
		image.insns[count++] = (struct vgpu_insn){ VGPU_OP_MOV_B64, 0, 0, { i, i } };
	}
	while (count < ARRAY_SIZE(image.insns) - 1)
		image.insns[count++].opcode = VGPU_OP_MOV_B64;
	image.insns[count].opcode = VGPU_OP_EXIT;
	vgpu_program_create(&image, sizeof(image), simd, &program, why);
	return program;
}

/* The instruction comes after a madw that may form its address. */
static struct vgpu_program *build_single(struct vgpu_insn insn, const struct vgpu_simd *simd)
{
	const u64 scale = vgpu_opcode_access(insn.opcode).size << below(2);
	const struct vgpu_insn insns[] = {
		{ .opcode = below(2) ? VGPU_OP_MADW_U32 : VGPU_OP_MADW_S32,
		  .operand = { FORMED, INDEX, VGPU_OPERAND_CONSTANT, BASE } },
		insn,
	};

	nr_live = NR_REGS;
	return build(insns, ARRAY_SIZE(insns), scale, simd);
}

static void start(struct machine *m, const struct vgpu_program *program, bool keeps_tlb)
{
	struct vgpu_tlb_entry known = {};
	struct vgpu_sm_size size;
	struct vgpu_sm *sm;

	m->launch = (struct vgpu_launch){ .program = program,
					  .profile = &vgpu_base_profile,
					  .grid = { NR_BLOCKS, 1, 1 },
					  .block = { VGPU_GANG_LANES / NR_BLOCKS, 1, 1 },
					  .local_size = 64 };
	m->grid = (struct vgpu_grid){ .launch = &m->launch, .nr_sms = 1, .nr_blocks = NR_BLOCKS };
	size = vgpu_sm_size(&m->launch);
	CHECK(size.control <= sizeof(m->control) && size.data <= sizeof(m->data));
	if (keeps_tlb)
		known = m->gang->sm->tlb[program->ops[1].site];
	sm = vgpu_sm_start(m->control, m->data, &m->grid, 0);
	sm->tlb[program->ops[1].site] = known;
	CHECK(vgpu_group_admit(sm, &sm->groups[0]));
	m->gang = sm->groups[0].gangs;
	/* An entry of the TLB points into the table. */
	if (!keeps_tlb) {
		vgpu_os_free(m->table);
		m->table = vgpu_mmu_alloc(1);
		CHECK(m->table);
		vgpu_mmu_insert(m->table, &(struct vgpu_mapping){ GLOBAL_ADDRESS, MEMORY_SIZE,
								  m->gang->shared, true });
	}
	sm->table = m->table;
}

static void set_element(struct vgpu_value *value, u32 index, u64 x)
{
	if (value->size == sizeof(u32))
		((u32 *)value->rows)[index] = x;
	else
		((u64 *)value->rows)[index] = x;
}

static void set_varying(struct vgpu_value *value)
{
	value->form = (struct vgpu_form){ value->size * VGPU_WARP_SIZE, VGPU_VARYING, 0 };
}

static void set_compact(struct vgpu_value *value, u64 base, u64 row_step, s64 stride)
{
	for (u32 row = 0; row < VGPU_GANG_ROWS; row++)
		set_element(value, row, base + row * row_step);
	value->stride = value->size == sizeof(u32) ? (s32)stride : stride;
	value->form = (struct vgpu_form){ value->size * VGPU_WARP_SIZE,
					  value->stride ? VGPU_STRIDED : VGPU_ROWWISE, 0xff };
	if (!row_step && !value->stride)
		value->form = (struct vgpu_form){ 0, VGPU_UNIFORM, 0 };
}

static void randomise(struct vgpu_value *value)
{
	static const s64 strides[] = { 1, 1, 1, -1, 2, 3, 4, -4, 16, 1 << 27, 1ll << 32 };
	s64 stride = below(8) ? strides[below(ARRAY_SIZE(strides))] : (s64)edgy();
	u32 kind = below(8);

	if (kind < 3) {
		set_compact(value, below(2) ? edgy() : (1ull << below(34)) - below(2), 0, 0);
	} else if (kind < 7) {
		set_compact(value, edgy() & -BIT(below(6)), below(4) ? (u64)stride * 8 : edgy(),
			    kind > 3 ? stride : 0);
	} else {
		set_varying(value);
		for (u32 lane = 0; lane < VGPU_GANG_LANES; lane++)
			set_element(value, VGPU_GANG_ROWS + lane, edgy());
	}
}

/* Mostly good addresses, and some that run off either end or are misaligned. */
static void randomise_address(struct vgpu_value *value, u64 window, u32 limit, s32 size)
{
	s32 stride = ((s32)below(5) - 1) * size;

	set_compact(value, window + below(limit / size / 2 + 1) * size + !below(30),
		    below(3) * size * !!below(3), limit < MEMORY_SIZE && below(2) ? 0 : stride);
}

/* The index starts anywhere, also where it wraps, and the base makes up for it. */
static void randomise_index(struct vgpu_gang *gang)
{
	const struct vgpu_image *image = &gang->program->image;
	struct vgpu_value *index = &gang->values[INDEX];
	u32 first = edgy();
	u64 wide = image->insns[0].opcode == VGPU_OP_MADW_S32 ? (u64)(s32)first : first;
	u64 scale = image->constants[0], start = below(MEMORY_SIZE / 16) * 16 + !below(30);
	struct vgpu_value *base = &gang->values[NR_REGS + BASE];

	start += below(4) ? GLOBAL_ADDRESS : VGPU_WINDOW_SHARED;
	/* Sometimes it would be right only if the index were extended the other way. */
	start -= (below(8) ? wide : wide ^ (u64)(first >> 31) * ~(u64)U32_MAX) * scale;
	if (!below(4)) {
		set_compact(index, first, 0, 0);
		set_compact(base, start, below(2) * scale, below(2) * scale);
		return;
	}
	set_compact(index, first, below(3) - 1, below(2) ? 1 : (s32)below(4) - 1);
	set_compact(base, start, 0, 0);
	if (below(3))
		return;
	for (u32 lane = 0; lane < VGPU_GANG_LANES; lane++)
		set_element(index, VGPU_GANG_ROWS + lane, first + below(8));
	set_varying(index);
}

static void randomise_mask(union vgpu_mask *mask)
{
	u32 kind = below(5), count = below(VGPU_GANG_LANES);

	for (u32 row = 0; row < VGPU_GANG_ROWS; row++) {
		const u8 choices[] = { 0xff, 0xff, below(256), below(2) * 0xff,
				       0xff >> (8 - clamp_t(int, count - row * 8, 0, 8)) };

		mask->row[row] = choices[kind];
	}
}

static void randomise_registers(struct vgpu_gang *gang)
{
	for (u32 i = 0; i < 2 * NR_REGS; i++)
		randomise(&gang->values[i]);
	for (u32 i = 0; i < NR_REGS; i++)
		randomise_mask(&gang->predicates[i]);
	randomise_mask(&gang->active);
	gang->active.row[0] |= 1;
}

/* Fused handlers are mostly for data, so half the registers get floats near 1, or NaNs. */
static void randomise_for_chain(struct vgpu_gang *gang)
{
	randomise_registers(gang);
	for (u32 i = 0; i < NR_REGS; i++) {
		if (below(2))
			continue;
		set_varying(&gang->values[i]);
		for (u32 lane = 0; lane < VGPU_GANG_LANES; lane++)
			set_element(&gang->values[i], VGPU_GANG_ROWS + lane,
				    (mrand48() & 0x81ffffff) |
					    (below(64) ? 0x3e000000 : 0x7f800000));
	}
}

static void randomise_for_single(struct vgpu_gang *gang)
{
	const struct vgpu_insn *insn = &gang->program->image.insns[1];
	const char *signature = vgpu_opcode_lookup(insn->opcode)->signature;
	const char *address = strchr(signature, 'a');

	randomise_registers(gang);
	for (u32 i = 0; address && i < NR_BLOCKS * MEMORY_SIZE; i++)
		gang->shared[i] = i * 7 + i / 256;
	for (u32 i = 0; address && i < 64 * VGPU_GANG_LANES; i++)
		gang->local[i] = i * 13 + i / 256;
	if (address && insn->operand[address - signature] == FORMED)
		randomise_index(gang);
	else if (address)
		randomise_address(vgpu_operand(gang, &gang->program->ops[1], address - signature),
				  VGPU_MEM_SPACE(insn->mod) ? 0 : VGPU_WINDOW_SHARED,
				  VGPU_MEM_SPACE(insn->mod) == VGPU_SPACE_LOCAL ? 64 : MEMORY_SIZE,
				  vgpu_opcode_access(insn->opcode).size);
}

static void copy_spelt_out(struct vgpu_gang *to, const struct vgpu_gang *from)
{
	for (u32 i = 0; i < 2 * NR_REGS; i++) {
		set_varying(&to->values[i]);
		for (u32 lane = 0; lane < VGPU_GANG_LANES; lane++)
			set_element(&to->values[i], VGPU_GANG_ROWS + lane,
				    vgpu_value_lane(&from->values[i], lane));
	}
	memcpy(to->predicates, from->predicates, NR_REGS * sizeof(union vgpu_mask));
	memcpy(to->shared, from->shared, NR_BLOCKS * MEMORY_SIZE);
	memcpy(to->local, from->local, 64 * VGPU_GANG_LANES);
	to->active = from->active;
}

static void compare_registers(const char *name, const struct vgpu_gang *a,
			      const struct vgpu_gang *b, const union vgpu_mask *lanes)
{
	for (u32 lane = 0; lane < VGPU_GANG_LANES; lane++) {
		u32 bit = lanes->row[lane / 8] & BIT(lane % 8);

		for (u32 i = 0; bit && i < 2 * NR_REGS; i++)
			if (i % NR_REGS < nr_live && vgpu_value_lane(&a->values[i], lane) !=
							     vgpu_value_lane(&b->values[i], lane))
				FAIL("%s: lane %u of value %u is %#llx, not %#llx", name, lane, i,
				     vgpu_value_lane(&a->values[i], lane),
				     vgpu_value_lane(&b->values[i], lane));
		for (u32 i = 0; i < nr_live; i++)
			if ((a->predicates[i].row[lane / 8] ^ b->predicates[i].row[lane / 8]) & bit)
				FAIL("%s: lane %u of predicate %u differs", name, lane, i);
	}
}

static void run_in_steps(struct vgpu_gang *gang, int *budget)
{
	while (gang->state == VGPU_GANG_RUNNING && gang->program->build->fetch(gang))
		gang->program->build->step(gang);
}

static void run(struct vgpu_gang *gang, vgpu_runner *loop)
{
	union vgpu_mask idle = gang->alive;
	struct vgpu_os_fpu fpu;
	int budget = 1000;

	vgpu_mask_remove(&idle, &gang->active);
	if (vgpu_mask_any(&idle))
		vgpu_path_park(gang, &idle, VGPU_PATH_KEY(0, gang->program->nr_runs - 1),
			       VGPU_PATH_AT_BARRIER);
	vgpu_os_fpu_begin(&fpu);
	loop(gang, &budget);
	vgpu_os_fpu_end(&fpu);
}

/* Checks that fusion has left the plain operations alone, and notes which patterns it took. */
static void inspect(const struct vgpu_program *program)
{
	const struct vgpu_simd_build *build = program->build;
	const struct vgpu_run *run = program->runs;

	for (u32 pc = 0; pc < program->image.header->nr_insns; pc++)
		CHECK(program->ops[pc].pc == pc &&
		      program->ops[pc].handler == build->handlers[program->image.insns[pc].opcode]);
	for (const struct vgpu_fused_op *fused = run->fused; fused < run->fused_end; fused++)
		for (u32 i = 0; i < VGPU_NR_PATTERNS; i++)
			pattern_was_run[i] |= fused->op.handler == build->fused_handlers[i];
}

static void compare_gangs(const char *name, const struct vgpu_gang *a, const struct vgpu_gang *b,
			  const union vgpu_mask *lanes)
{
	if (memcmp(&a->sm->fault, &b->sm->fault, sizeof(struct vgpu_fault)))
		FAIL("%s: the faults differ", name);
	if (a->sm->fault.reason != VGPU_FAULT_TRAP)
		return;
	compare_registers(name, a, b, lanes);
	if (memcmp(a->shared, b->shared, NR_BLOCKS * MEMORY_SIZE) ||
	    memcmp(a->local, b->local, 64 * VGPU_GANG_LANES))
		FAIL("%s: memory differs", name);
}

/* Returns whether the program ran without a fault. */
static bool try_program(const struct vgpu_program *program, const char *name,
			void (*fill)(struct vgpu_gang *gang), bool again)
{
	static struct machine m[4];
	struct vgpu_gang *compact, *spelt_out, *stepped, *before;
	union vgpu_mask idle;

	for (size_t i = 0; i < ARRAY_SIZE(m); i++)
		start(&m[i], program, again);
	compact = m[0].gang;
	spelt_out = m[1].gang;
	stepped = m[2].gang;
	before = m[3].gang;
	fill(compact);
	for (size_t i = 1; i < ARRAY_SIZE(m); i++)
		copy_spelt_out(m[i].gang, compact);
	run(compact, program->build->run);
	run(spelt_out, program->build->run);
	run(stepped, run_in_steps);

	compare_gangs(name, compact, spelt_out, &before->active);
	compare_gangs(name, compact, stepped, &before->active);
	if (compact->sm->fault.reason != VGPU_FAULT_TRAP)
		return false;
	idle = before->alive;
	vgpu_mask_remove(&idle, &before->active);
	compare_registers(name, compact, before, &idle);
	inspect(program);
	return true;
}

static struct vgpu_insn random_insn(u32 opcode, const struct vgpu_opcode_info *info)
{
	static const u16 spaces[] = { VGPU_SPACE_GENERIC, VGPU_SPACE_SHARED, VGPU_SPACE_LOCAL };
	struct vgpu_insn insn = { .opcode = opcode };

	if (info->mod_kind == VGPU_MOD_MEM || info->mod_kind == VGPU_MOD_ATOM)
		insn.mod = spaces[below(ARRAY_SIZE(spaces))];
	else if (info->mod_kind != VGPU_MOD_NONE)
		insn.mod = below(8) >> below(3);
	insn.imm = info->imm_kind == VGPU_IMM_TABLE ? below(256) : 0;
	/* A destination is sometimes a source too, but never another destination. */
	for (u32 i = 0; info->signature[i]; i++)
		insn.operand[i] = vgpu_is_destination(info->signature[i]) || below(4) ?
					  i :
					  below(NR_REGS);
	if (strchr(info->signature, 'a') && !insn.mod && below(2))
		insn.operand[strchr(info->signature, 'a') - info->signature] = FORMED;
	return insn;
}

static bool is_word_access(u32 opcode)
{
	return opcode == VGPU_OP_LD_B32 || opcode == VGPU_OP_ST_B32;
}

static void try_instructions(const struct vgpu_simd *simd)
{
	for (u32 opcode = 0; opcode <= U16_MAX; opcode++) {
		const struct vgpu_opcode_info *info = vgpu_opcode_lookup(opcode);
		u32 rounds, nr_ran = 0;

		if (!info || (info->flags && !vgpu_opcode_access(opcode).access))
			continue;
		/* Floats have no rules for strides. */
		rounds = info->mod_kind == VGPU_MOD_FLOAT || info->mod_kind == VGPU_MOD_FCMP ?
				 ROUNDS / 10 :
				 ROUNDS;
		rounds *= is_word_access(opcode) ? 5 : 1;
		for (u32 round = 0; round < rounds; round++) {
			struct vgpu_program *program = build_single(random_insn(opcode, info),
								    simd);

			if (!program)
				continue;
			nr_ran += try_program(program, info->name, randomise_for_single, false);
			for (int i = 1; i < ACCESS_TRIES && is_word_access(opcode); i++)
				try_program(program, info->name, randomise_for_single, true);
			vgpu_program_put(program);
		}
		if (nr_ran < rounds / 10)
			FAIL("%s ran only %u times", info->name, nr_ran);
	}
}

/* An instruction of a chain, which takes the result of @before if that is not NULL. */
static struct vgpu_insn random_link(u32 opcodes, const struct vgpu_insn *before, bool is_last)
{
	const u16 opcode = opcodes >> 16 && below(2) ? opcodes >> 16 : opcodes;
	const struct vgpu_opcode_info *info = vgpu_opcode_lookup(opcode);
	struct vgpu_insn insn = { .opcode = opcode };
	u32 nr_candidates = 0, link = 0;

	if (info->mod_kind != VGPU_MOD_NONE && below(2))
		insn.mod = info->mod_kind == VGPU_MOD_FLOAT ? BIT(below(6)) : below(8);
	for (u32 i = 0; info->signature[i]; i++) {
		insn.operand[i] = below(LINK);
		if (before &&
		    info->signature[i] ==
			    tolower(vgpu_opcode_lookup(before->opcode)->signature[0]) &&
		    !below(++nr_candidates))
			link = i;
	}
	if (nr_candidates)
		insn.operand[link] = LINK;
	if (!is_last)
		insn.operand[0] = LINK;
	return insn;
}

static struct vgpu_program *build_chain(const struct vgpu_pattern *pattern,
					const struct vgpu_simd *simd)
{
	struct vgpu_insn insns[VGPU_MAX_CHAIN + 1];
	u32 count;
	u16 result;

	CHECK(pattern->length);
	for (count = 0; count < pattern->length; count++)
		insns[count] = random_link(pattern->opcodes[count],
					   count ? &insns[count - 1] : NULL,
					   count + 1 == pattern->length);
	/* This hides the bits of a NaN. */
	result = insns[count - 1].operand[0];
	if (vgpu_opcode_lookup(insns[count - 1].opcode)->kind == VGPU_KIND_F32 && below(2))
		insns[count++] = (struct vgpu_insn){
			VGPU_OP_DIV_F32, 0, 0, { result, result, VGPU_OPERAND_CONSTANT }
		};
	nr_live = NR_REGS - 1;
	/* The constant is 1.0. */
	return build(insns, count, 0x3f800000, simd);
}

static void try_chains(const struct vgpu_pattern *pattern, const char *name,
		       const struct vgpu_simd *simd)
{
	/* try_instructions() has the addresses that these need. */
	if (vgpu_opcode_lookup(pattern->opcodes[pattern->length - 1])->flags)
		return;
	for (u32 round = 0; round < ROUNDS; round++) {
		struct vgpu_program *program = build_chain(pattern, simd);

		if (!program)
			continue;
		CHECK(try_program(program, name, randomise_for_chain, false));
		vgpu_program_put(program);
	}
}

#define PATTERN_NAME(name, ...) #name,

static void try_all(const struct vgpu_simd *simd)
{
	static const char *const names[] = { VGPU_PATTERNS(PATTERN_NAME) };

	srand48(1);
	memset(pattern_was_run, 0, sizeof(pattern_was_run));
	try_instructions(simd);
	for (u32 i = 0; i < VGPU_NR_PATTERNS; i++) {
		if (!simd->build->fused_handlers[i])
			continue;
		try_chains(&vgpu_patterns[i], names[i], simd);
		/* Where the specialised ones stand before them, these two are only called by those. */
		if (!pattern_was_run[i] && i != VGPU_PATTERN_indexed_ld_b32 &&
		    i != VGPU_PATTERN_indexed_st_b32)
			FAIL("%s: no program had the pattern %s", simd->name, names[i]);
	}
}

static void portable(void)
{
	try_all(vgpu_find_simd("portable"));
}

static void other_builds(void)
{
	if (vgpu_best_simd() == vgpu_find_simd("portable"))
		tap_skip("the processor runs only the portable build");
	for (const struct vgpu_simd *simd = vgpu_simds; simd->name; simd++)
		if (simd != vgpu_find_simd("portable") && simd->is_supported())
			try_all(simd);
}

TAP_MAIN(TAP_CASE(portable), TAP_CASE(other_builds))
