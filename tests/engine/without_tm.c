// SPDX-License-Identifier: MIT
/* The engine as it is without CONFIG_DRM_VGPU_TM: this is linked with nothing of tm/. */
#include "sm.h"
#include "tap.h"

#define NR_INSNS 5

/* Library code asks whether it is in a transaction, and traps here if it is told so. */
static const struct image {
	struct vgpu_image_header header;
	struct vgpu_image_function kernel;
	struct vgpu_insn insns[NR_INSNS];
} library = {
	{ VGPU_IMAGE_MAGIC, VGPU_ISA_VERSION, .nr_functions = 1, .nr_insns = NR_INSNS, .nr_p = 1 },
	{ .flags = VGPU_FUNCTION_KERNEL },
	{
		{ .opcode = VGPU_OP_TX_ABANDON },
		{ .opcode = VGPU_OP_TX_INSIDE },
		{ .opcode = VGPU_OP_BRA_IF, .imm = 4 },
		{ .opcode = VGPU_OP_EXIT },
		{ .opcode = VGPU_OP_TRAP },
	},
};

static void refused(u16 opcode, const char *expected)
{
	struct image image = library;
	struct vgpu_program *program;
	char why[VGPU_REJECTION_SIZE];

	image.insns[0].opcode = opcode;
	CHECK_EQ(vgpu_program_create(&image, sizeof(image), vgpu_best_simd(), &program, why),
		 -EINVAL);
	CHECK_CONTAINS(why, expected);
	CHECK_CONTAINS(why, "CONFIG_DRM_VGPU_TM");
}

static void transactions_are_refused_by_name(void)
{
	refused(VGPU_OP_TX_BEGIN, "(tx_begin) needs transactions");
	refused(VGPU_OP_TX_COMMIT, "(tx_commit) needs transactions");
}

static void library_code_is_outside(void)
{
	static const struct vgpu_mmu_table table;
	struct vgpu_launch launch = { .profile = &vgpu_base_profile,
				      .grid = { 1, 1, 1 },
				      .block = { 40, 1, 1 } };
	struct vgpu_grid grid = { .launch = &launch, .nr_sms = 1, .nr_blocks = 1 };
	struct vgpu_program *program;
	char why[VGPU_REJECTION_SIZE];
	enum vgpu_sm_status status;
	struct vgpu_os_fpu fpu;
	void *control, *data;

	CHECK_EQ(vgpu_program_create(&library, sizeof(library), vgpu_best_simd(), &program, why),
		 0);
	launch.program = program;
	control = vgpu_os_zalloc(vgpu_sm_size(&launch).control);
	data = vgpu_os_zalloc(vgpu_sm_size(&launch).data);
	CHECK(control && data);
	vgpu_os_fpu_begin(&fpu);
	status = vgpu_sm_step(vgpu_sm_start(control, data, &grid, 0), &table);
	vgpu_os_fpu_end(&fpu);
	CHECK_EQ(status, VGPU_SM_DONE);
	vgpu_os_free(data);
	vgpu_os_free(control);
	vgpu_program_put(program);
}

TAP_MAIN(TAP_CASE(transactions_are_refused_by_name), TAP_CASE(library_code_is_outside))
