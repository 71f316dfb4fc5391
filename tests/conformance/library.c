// SPDX-License-Identifier: MIT
/*
 * Math libraries as compilers emit them, over the whole range of their arguments. The sine of a
 * huge one takes a path of wide products, carries and shifts that little other code does.
 */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>
#include <vgpu.h>

#include "conformance.h"
#include "tap.h"

#define NR_VALUES 1024

struct function {
	const char *kernel;
	typeof(sinl) *exact;
	bool wide;
	/* The larger of what CUDA and OpenCL allow. */
	int ulps;
};

static const struct function functions[] = {
	{ "apply_sinf", sinl, false, 4 }, { "apply_cosf", cosl, false, 4 },
	{ "apply_tanf", tanl, false, 5 }, { "apply_expf", expl, false, 3 },
	{ "apply_logf", logl, false, 3 }, { "apply_sin", sinl, true, 4 },
	{ "apply_cos", cosl, true, 4 },	  { "apply_exp", expl, true, 3 },
	{ "apply_log", logl, true, 3 },
};

/* Half are moderate, and half have any exponent. */
static double argument(unsigned int index, bool wide)
{
	uint64_t state = index, dice = next_random(&state);
	int reach = index & 1 ? 6 : wide ? DBL_MAX_EXP - 2 : FLT_MAX_EXP - 2;
	double x = ldexp(1 + ldexp(dice >> 12, -52), (int)(dice % (2 * reach + 1)) - reach);

	x = index & 2 ? -x : x;
	return wide ? x : (float)x;
}

static bool is_close(const struct function *function, double got, long double exact)
{
	double rounded = function->wide ? (double)exact : (float)exact;
	int min_exponent = function->wide ? DBL_MIN_EXP : FLT_MIN_EXP, exponent;

	if (!isfinite(rounded))
		return isnan(rounded) ? isnan(got) : got == rounded;
	frexp(rounded, &exponent);
	if (exponent < min_exponent || !rounded)
		exponent = min_exponent;
	return fabsl(got - exact) <=
	       ldexpl(function->ulps, exponent - (function->wide ? DBL_MANT_DIG : FLT_MANT_DIG));
}

static void check_function(vgpuModule_t module, const struct function *function, void *values)
{
	const vgpuDim3 grid = { 1, 1, 1 }, block = { NR_VALUES, 1, 1 };
	double *doubles = values;
	float *floats = values;
	vgpuFunction_t kernel;

	for (unsigned int i = 0; i < NR_VALUES; i++) {
		if (function->wide)
			doubles[i] = argument(i, true);
		else
			floats[i] = argument(i, false);
	}
	if (vgpuModuleGetFunction(&kernel, module, function->kernel) ||
	    vgpuLaunchKernel(kernel, grid, block, (void *[]){ &values }, 0, NULL) ||
	    vgpuDeviceSynchronize())
		FAIL("%s", vgpuGetLastErrorMessage());
	for (unsigned int i = 0; i < NR_VALUES; i++) {
		double x = argument(i, function->wide),
		       got = function->wide ? doubles[i] : floats[i];

		if (!is_close(function, got, function->exact(x)))
			FAIL("%s(%a) is %a, not %La", function->kernel, x, got, function->exact(x));
	}
}

static void check_library(const char *compiler)
{
	bool by_nvcc = !strncmp(compiler, "nvcc", 4);
	char path[4096];
	vgpuModule_t module;
	void *values;

	snprintf(path, sizeof(path), PTX_FOLDER "/library-%s.ptx", compiler);
	if (by_nvcc && access(path, F_OK))
		tap_skip("nvcc is not installed");
	if (vgpuModuleLoad(&module, path))
		FAIL("%s", vgpuGetLastErrorMessage());
	CHECK_EQ(vgpuMallocHost(&values, NR_VALUES * sizeof(double)), vgpuSuccess);
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		check_function(module, &functions[i], values);
	CHECK_EQ(vgpuFreeHost(values), vgpuSuccess);
	CHECK_EQ(vgpuModuleUnload(module), vgpuSuccess);
}

static void nvcc(void)
{
	check_library("nvcc");
}

static void nvcc_for_debugging(void)
{
	check_library("nvcc-G");
}

static void vgpu_cc(void)
{
	check_library("vgpu-cc");
}

TAP_MAIN(TAP_CASE(nvcc), TAP_CASE(nvcc_for_debugging), TAP_CASE(vgpu_cc))
