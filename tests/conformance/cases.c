// SPDX-License-Identifier: MIT
/* Arithmetic that emulators are known to get wrong, and arithmetic that must be refused. */
#include <stdlib.h>
#include <vgpu.h>

#include "tap.h"

/* The code finds its operands in %a, %b and %c, and leaves its result in %x. */
static const char kernel_text[] = ".version 8.0\n.target sm_80\n.address_size 64\n"
				  ".entry k(.param .u64 data)\n{\n"
				  ".reg .b32 %%a, %%b, %%c, %%x, %%t;\n"
				  ".reg .b64 %%data, %%w;\n"
				  ".reg .pred %%p;\n"
				  "ld.param.u64 %%data, [data];\n"
				  "ld.global.v4.b32 {%%a, %%b, %%c, %%x}, [%%data];\n"
				  "%s;\n"
				  "st.global.b32 [%%data], %%x;\n"
				  "ret;\n}\n";

static vgpuError_t compile(const char *code, vgpuModule_t *module, vgpuFunction_t *kernel)
{
	char ptx[1024];
	vgpuError_t error;

	snprintf(ptx, sizeof(ptx), kernel_text, code);
	CHECK_EQ(vgpuModuleLoadData(module, ptx), vgpuSuccess);
	error = vgpuModuleGetFunction(kernel, *module, "k");
	return error ?: vgpuFuncLoad(*kernel);
}

static uint32_t run(const char *code, uint32_t a, uint32_t b, uint32_t c)
{
	const vgpuDim3 one = { 1, 1, 1 };
	vgpuFunction_t kernel;
	vgpuModule_t module;
	uint32_t *data, result;

	if (compile(code, &module, &kernel))
		FAIL("%s", vgpuGetLastErrorMessage());
	CHECK_EQ(vgpuMallocHost((void **)&data, 4 * sizeof(*data)), vgpuSuccess);
	memcpy(data, (uint32_t[]){ a, b, c, 0 }, 4 * sizeof(*data));
	CHECK_EQ(vgpuLaunchKernel(kernel, one, one, (void *[]){ &data }, 0, NULL), vgpuSuccess);
	CHECK_EQ(vgpuDeviceSynchronize(), vgpuSuccess);
	result = data[0];
	CHECK_EQ(vgpuFreeHost(data), vgpuSuccess);
	CHECK_EQ(vgpuModuleUnload(module), vgpuSuccess);
	return result;
}

static void selp_on_a_negated_predicate(void)
{
	static const char code[] = "setp.ne.u32 %p, %c, 0; selp.b32 %x, %a, %b, !%p";

	CHECK_EQ(run(code, 5, 7, 0), 5);
	CHECK_EQ(run(code, 5, 7, 1), 7);
}

static void bfe_past_bit_31(void)
{
	CHECK_EQ(run("bfe.u32 %x, %a, %b, %c", 0xa0000000, 28, 8), 0xa);
	CHECK_EQ(run("bfe.s32 %x, %a, %b, %c", 0xa0000000, 28, 8), 0xfffffffa);
	CHECK_EQ(run("bfe.s32 %x, %a, 28, 8", 0x50000000, 0, 0), 5);
	CHECK_EQ(run("bfe.s32 %x, %a, 40, 4", 0x80000000, 0, 0), 0xffffffff);
	CHECK_EQ(run("bfe.u32 %x, %a, 32, 4", 0xffffffff, 0, 0), 0);
}

static void bfi_with_immediates(void)
{
	CHECK_EQ(run("bfi.b32 %x, %a, %b, 8, 4", 0xfa, 0x11111111, 0), 0x11111a11);
	CHECK_EQ(run("bfi.b32 %x, 0xab, %b, 28, 8", 0, 0x11111111, 0), 0xb1111111);
	CHECK_EQ(run("bfi.b32 %x, %a, 0x1234, 0, 32", 0xcafe0000, 0, 0), 0xcafe0000);
	CHECK_EQ(run("bfi.b32 %x, 1, 2, 4, 1", 0, 0, 0), 0x12);
}

static void mad_hi_adds_after_the_shift(void)
{
	CHECK_EQ(run("mad.hi.u32 %x, %a, %b, %c", 0xffffffff, 2, 5), 6);
	CHECK_EQ(run("mad.hi.s32 %x, %a, %b, %c", 0xffffffff, 2, 5), 4);
}

static void rotate(void)
{
	static const char wide[] =
		"mov.b64 %w, {%a, %b}; { .reg .b64 %l, %r; shl.b64 %l, %w, %c; sub.u32 %t, 64, %c; shr.b64 %r, %w, %t; add.u64 %w, %l, %r; } cvt.u32.u64 %x, %w";

	CHECK_EQ(run("shf.l.wrap.b32 %x, %a, %a, %b", 0x80000001, 4, 0), 0x18);
	CHECK_EQ(run("shf.r.wrap.b32 %x, %a, %a, %b", 0x80000001, 36, 0), 0x18000000);
	CHECK_EQ(run("shf.l.wrap.b32 %x, %a, %a, 32", 0x80000001, 0, 0), 0x80000001);
	CHECK_EQ(run(wide, 1, 0x80000000, 4), 0x18);
	CHECK_EQ(run(wide, 1, 0x80000000, 0), 1);
}

/* The rounding mode of one instruction must not reach the next. */
static void rounding_modes_do_not_leak(void)
{
	CHECK_EQ(run("add.rp.f32 %t, %a, %b; add.rn.f32 %x, %t, %b", 0x3f800000, 0x30000000, 0),
		 0x3f800001);
}

/* (1 + 2^-12)^2 - 1 keeps its last bit only if the product is not rounded. */
static void mad_without_a_rounding_mode_is_fused(void)
{
	CHECK_EQ(run("mad.f32 %x, %a, %a, %b", 0x3f800800, 0xbf800000, 0), 0x3a000400);
}

/* NVIDIA's assembler loses such a parameter, so no recording can have this. */
static void a_b128_literal_goes_through_a_parameter(void)
{
	static const char code[] =
		"{ .reg .b128 %o; .param .b128 slot; mov.b128 %o, -7; st.param.b128 [slot], %o; ld.param.b128 %o, [slot]; mov.b128 {%a, _, %b, _}, %o; } sub.u32 %x, %b, %a";

	CHECK_EQ(run(code, 0, 0, 0), 7);
}

static void refusals_name_the_cause(void)
{
	static const char *const cases[][2] = {
		{ "mul.u32 %x, %a, %b", "wide" },
		{ "mul.wide.u64 %w, %w, %w", "16 or 32 bits" },
		{ "add.sat.u32 %x, %a, %b", "sat" },
		{ "fma.f32 %x, %a, %b, %c", "rn" },
		{ "cvt.s32.f32 %x, %a", "rni" },
		{ "cvt.rn.e4m3x2.f32 %x, %a, %b", "satfinite" },
		{ "cvt.rn.satfinite.bf16x2.e4m3x2 %x, %a", "bf16x2" },
		{ "setp.ltu.s32 %p, %a, %b", "ltu" },
		{ "vadd.s32.s32.s32 %x, %a.b4, %b", "selector .b4" },
		{ "vadd4.s32.s32.s32 %x, %a.b10, %b, %c", "4 digits" },
		{ "mma.sync.aligned.m8n8k16.row.col.s32.s4.s4.s32 {%x, %t}, {%a}, {%b}, {%c, %c}",
		  "shape" },
		{ "mma.sync.aligned.m8n8k16.row.col.s32.f16.f16.s32 {%x, %t}, {%a}, {%b}, {%c, %c}",
		  "not supported for .f16" },
		{ "mma.sync.aligned.m8n8k16.row.col.f32.s8.s8.s32 {%x, %t}, {%a}, {%b}, {%c, %c}",
		  "do not go together" },
		{ "wmma.load.a.sync.aligned.row.m32n8k16.f64 {%w}, [%data]",
		  "not supported for .f64" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		vgpuFunction_t kernel;
		vgpuModule_t module;

		if (!compile(cases[i][0], &module, &kernel))
			FAIL("\"%s\" was accepted", cases[i][0]);
		CHECK_CONTAINS(vgpuGetLastErrorMessage(), cases[i][1]);
		CHECK_EQ(vgpuModuleUnload(module), vgpuSuccess);
	}
}

TAP_MAIN(TAP_CASE(selp_on_a_negated_predicate), TAP_CASE(bfe_past_bit_31),
	 TAP_CASE(bfi_with_immediates), TAP_CASE(mad_hi_adds_after_the_shift), TAP_CASE(rotate),
	 TAP_CASE(rounding_modes_do_not_leak), TAP_CASE(mad_without_a_rounding_mode_is_fused),
	 TAP_CASE(a_b128_literal_goes_through_a_parameter), TAP_CASE(refusals_name_the_cause))
