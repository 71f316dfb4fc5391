// SPDX-License-Identifier: MIT
/* Each way in which an image can be wrong is refused, with a sentence that says which. */
#include "opcodes.h"
#include "program/decoded.h"
#include "tap.h"
#include "vgpu_async.h"

static const struct image {
	struct vgpu_image_header header;
	struct vgpu_image_function functions[2];
	__u64 constants[1];
	struct vgpu_insn insns[8];
} good = {
	{ VGPU_IMAGE_MAGIC, VGPU_ISA_VERSION, 0, 2, 1, 8, 0, 2, 1, 1, 0 },
	{ { .id = 1, .flags = VGPU_FUNCTION_KERNEL }, { .entry = 7, .id = 2 } },
	{ 0 },
	{
		{ VGPU_OP_SREG, 0, VGPU_SREG_TID_X, { 0 } },
		{ VGPU_OP_ADD_B32, 0, 0, { 1, 0, VGPU_OPERAND_CONSTANT } },
		{ VGPU_OP_ST_B32, VGPU_SPACE_SHARED, 0, { 1, 0 } },
		{ VGPU_OP_CALL, 0, 1, { 0 } },
		{ VGPU_OP_BRX, 0, 1, { 0 } },
		{ VGPU_OP_BRA, 0, 6, { 0 } },
		{ VGPU_OP_EXIT, 0, 0, { 0 } },
		{ VGPU_OP_RET, 0, 0, { 0 } },
	},
};

static void refused(const struct image *image, size_t size, const char *expected)
{
	struct vgpu_program *program;
	char why[VGPU_REJECTION_SIZE];

	CHECK_EQ(vgpu_program_create(image, size, vgpu_find_simd("portable"), &program, why),
		 -EINVAL);
	CHECK_CONTAINS(why, expected);
}

#define REFUSED(field, value, expected)                   \
	do {                                              \
		struct image image = good;                \
                                                          \
		image.field = value;                      \
		refused(&image, sizeof(image), expected); \
	} while (0)

#define REFUSED_MOD(NAME, bits)                                                            \
	REFUSED(insns[1], ((struct vgpu_insn){ .opcode = VGPU_OP_##NAME, .mod = (bits) }), \
		"modifier")

static void good_image(void)
{
	struct vgpu_program *program;
	char why[VGPU_REJECTION_SIZE];

	CHECK_EQ(vgpu_program_create(&good, sizeof(good), vgpu_find_simd("portable"), &program,
				     why),
		 0);
	CHECK(vgpu_program_footprint(program) >=
	      sizeof(*program) + sizeof(good) +
		      ARRAY_SIZE(good.insns) * (sizeof(*program->ops) + sizeof(*program->fused)));
	CHECK(vgpu_program_peak_footprint(&good, sizeof(good)) >= vgpu_program_footprint(program));
	CHECK_EQ(vgpu_program_find(program, 2), 1);
	CHECK_EQ(vgpu_program_find(program, 0), -ENOENT);
	CHECK_EQ(vgpu_program_find(program, 2 + BIT_ULL(32)), -ENOENT);
	vgpu_program_put(program);
}

/* Every instruction is a run of its own, or every constant is spread at both widths. */
static void the_peak_covers_the_dearest_images(void)
{
	enum {
		COUNT = 4096
	};
	static struct {
		struct vgpu_image_header header;
		struct vgpu_image_function function;
		__u64 constants[COUNT];
		struct vgpu_insn insns[8 * COUNT];
	} dear = {
		{ VGPU_IMAGE_MAGIC, VGPU_ISA_VERSION, 0, 1, COUNT, 8 * COUNT, 0, 1, 1, 1, 0 },
		{ .flags = VGPU_FUNCTION_KERNEL },
		{},
		{},
	};
	struct vgpu_program *program;
	char why[VGPU_REJECTION_SIZE];

	for (u32 i = 0; i < ARRAY_SIZE(dear.insns); i++) {
		dear.insns[i].opcode = VGPU_OP_EXIT;
		if (i >= 2 * COUNT)
			continue;
		dear.insns[i].opcode = i % 2 ? VGPU_OP_MOV_B32 : VGPU_OP_MOV_B64;
		dear.insns[i].operand[1] = VGPU_OPERAND_CONSTANT | i / 2;
	}
	CHECK_EQ(vgpu_program_create(&dear, sizeof(dear), vgpu_best_simd(), &program, why), 0);
	CHECK_EQ(program->nr_constants32 + program->nr_constants64, 2 * COUNT);
	CHECK(program->nr_runs >= 6 * COUNT);
	CHECK(vgpu_program_peak_footprint(&dear, sizeof(dear)) >= vgpu_program_footprint(program));
	CHECK(vgpu_program_peak_footprint(&dear, sizeof(dear)) <
	      2 * vgpu_program_footprint(program));
	vgpu_program_put(program);
}

/* Costs bound the time for which preemption is off, and vectors of 16 bytes divide slowly. */
static void portable_floats_cost_more(void)
{
	struct vgpu_program *integer, *floating;
	const struct vgpu_simd *simd = vgpu_find_simd("portable");
	char why[VGPU_REJECTION_SIZE];
	struct image image = good;

	CHECK_EQ(vgpu_program_create(&image, sizeof(image), simd, &integer, why), 0);
	image.insns[1].opcode = VGPU_OP_DIV_F32;
	CHECK_EQ(vgpu_program_create(&image, sizeof(image), simd, &floating, why), 0);
	CHECK(floating->runs[0].cost > integer->runs[0].cost);
	vgpu_program_put(floating);
	vgpu_program_put(integer);
}

static void headers(void)
{
	refused(&good, 0, "not a vgpu program");
	refused(&good, sizeof(good) - 8, "its header describes");
	refused(&good, VGPU_MAX_IMAGE_SIZE + 1, "the limit is");
	REFUSED(header.magic, 0, "not a vgpu program");
	REFUSED(header.version, VGPU_ISA_VERSION + 1, "needs ISA version");
	REFUSED(header.flags, 1, "unknown flags");
	REFUSED(header.pad, 1, "padding");
	REFUSED(header.nr_insns, U32_MAX, "its header describes");
	REFUSED(header.nr_r, VGPU_MAX_R_REGS + 1, "r registers");
	REFUSED(header.nr_d, VGPU_MAX_D_REGS + 1, "d registers");
	REFUSED(header.nr_p, VGPU_MAX_P_REGS + 1, "predicates");
}

static void functions(void)
{
	REFUSED(functions[0].entry, 1, "out of order");
	REFUSED(functions[1].entry, 0, "empty");
	REFUSED(functions[1].entry, 9, "past the end");
	REFUSED(functions[1].id, 1, "two functions have the id 1");
	REFUSED(functions[1].flags, 4, "unknown flags");
	REFUSED(functions[1].flags, VGPU_FUNCTION_RANKED_ADDRESSES, "is no kernel");
	REFUSED(functions[1].shared_size, 4, "is no kernel");
	REFUSED(functions[0].param_size, VGPU_MAX_PARAM_SIZE + 1, "bytes of parameters");
	REFUSED(functions[0].shared_size, VGPU_MAX_SHARED_SIZE + 1, "bytes of shared memory");
}

static void instructions(void)
{
	REFUSED(insns[1].opcode, 0, "unknown opcode");
	REFUSED(insns[1].opcode, U16_MAX, "unknown opcode");
	REFUSED(insns[1].mod, 1, "modifier");
	REFUSED_MOD(ASYNC_COMMIT, VGPU_WAIT_ALL_MODS + 1);
	REFUSED_MOD(BULK_LOAD, VGPU_REDUCE_ADD);
	REFUSED_MOD(BULK_STORE, VGPU_TRANSFER_MULTICAST);
	REFUSED_MOD(BULK_STORE, VGPU_REDUCE_XOR + 1);
	REFUSED_MOD(BULK_SEND, VGPU_TRANSFER(0, VGPU_ELEMENT_TF32, 0, 0));
	REFUSED_MOD(TENSOR_LOAD, 0);
	REFUSED_MOD(TENSOR_LOAD, VGPU_TRANSFER(0, 0, VGPU_TENSOR_MAX_RANK + 1, 0));
	REFUSED_MOD(TENSOR_STORE, VGPU_TRANSFER(0, 0, 2, VGPU_TENSOR_IM2COL));
	REFUSED_MOD(TENSOR_STORE, VGPU_TRANSFER(0, 0, 3, VGPU_TENSOR_FOUR_ROWS));
	REFUSED(insns[2].mod, VGPU_SPACE_PARAM, "modifier");
	REFUSED(insns[1].imm, 1, "where none belongs");
	REFUSED(insns[0].imm, VGPU_SREG_EXPLICIT_CLUSTER + 1, "not a special register");
	REFUSED(insns[1].operand[1], 2, "operand 1 is a register");
	REFUSED(insns[2].mod, VGPU_SPACE_GLOBAL, "operand 0 is a register");
	REFUSED(insns[1].operand[2], VGPU_OPERAND_CONSTANT + 1, "operand 2 is a constant");
	REFUSED(insns[1].operand[0], VGPU_OPERAND_CONSTANT, "cannot be written");
	REFUSED(insns[1].operand[3], 1, "one too many");
}

static void control_flow(void)
{
	REFUSED(insns[3].imm, 0, "is a kernel");
	REFUSED(insns[3].imm, 2, "not a function");
	REFUSED(insns[4].imm, 0, "count of bra");
	REFUSED(insns[4].imm, 2, "count of bra");
	REFUSED(insns[4].imm, U32_MAX, "count of bra");
	REFUSED(insns[5].imm, 7, "outside the function");
	REFUSED(insns[6].opcode, VGPU_OP_YIELD, "falls off the end");
}

/* What the engine assumes of every row of the table. */
static void table(void)
{
	for (u32 opcode = 0; opcode <= U16_MAX; opcode++) {
		const struct vgpu_opcode_info *info = vgpu_opcode_lookup(opcode);
		size_t destinations = info ? strspn(info->signature, "RDP") : 0;

		if (!info)
			continue;
		CHECK(destinations <= 4);
		CHECK(strlen(info->signature) <= VGPU_MAX_OPERANDS);
		CHECK(!strpbrk(info->signature + destinations, "RDP"));
		CHECK(strchr(info->signature, 'P') == strrchr(info->signature, 'P'));
		/* An asynchronous copy has an address, but goes there only later. */
		CHECK_EQ(strchr(info->signature, 'a') && info->kind != VGPU_KIND_ASYNC,
			 !!vgpu_opcode_access(opcode).access);
		CHECK_EQ(!strchr(info->signature, 'a'), !info->size);
		CHECK(info->kind != VGPU_KIND_NONE);
		CHECK(!info->commutes || info->signature[1] == info->signature[2]);
		CHECK_EQ(!!(info->flags & VGPU_OPF_WAIT), info->kind == VGPU_KIND_BARRIER ||
								  info->kind == VGPU_KIND_WARP ||
								  opcode == VGPU_OP_TX_COMMIT);
	}
}

TAP_MAIN(TAP_CASE(good_image), TAP_CASE(headers), TAP_CASE(functions), TAP_CASE(instructions),
	 TAP_CASE(control_flow), TAP_CASE(table), TAP_CASE(portable_floats_cost_more),
	 TAP_CASE(the_peak_covers_the_dearest_images))
