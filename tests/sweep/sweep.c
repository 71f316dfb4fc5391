// SPDX-License-Identifier: MIT
/*
 * Runs instructions over the 2^32 values of a word, and holds digests of their results against
 * those of a GPU.
 *
 *	sweep [-a] [TEXT]
 *	sweep -r >digests.txt
 *
 * Without -a it takes a sample of the values. TEXT picks the functions whose name contains it. -r
 * records, on an NVIDIA GPU of compute capability 9.0 or later.
 */
#include <err.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cuda/cuda.h"

#define RECORDING "tests/sweep/digests.txt"

/* The words are cut into parts by their top bits, so that a failure says where to look. */
#define NR_PARTS 16
#define PART_SIZE (1u << 28)
#define NR_BLOCKS 32
#define BLOCK_SIZE 256

/* The nth word of a part is n * step, modulo the part's size. */
struct coverage {
	const char *name;
	uint32_t count;
	uint32_t step;
};

static const struct coverage sample = { "sample", 1u << 18, 0x9e3779b1 };
static const struct coverage all = { "all", PART_SIZE, 1 };

/* The code finds the word in %a, and leaves its result in %x. */
struct function {
	const char *name;
	const char *code;
};

/* An operand that has 64 bits, or a second one, takes its other bits from the word, scrambled. */
#define SCRAMBLE "mul.lo.u32 %b, %a, 0x85ebca6b; "
#define UNARY(name) { name, name " %x, %a" }
#define DIVIDES(name) { name, SCRAMBLE name " %x, %b, %a" }
#define WIDE(name)                                                 \
	{ name, SCRAMBLE "mov.b64 %w, {%b, %a}; " name " %w, %w; " \
			 "mov.b64 {%b, %x}, %w; xor.b32 %x, %x, %b" }
#define NARROWS(name, sources) { name, name " %h, " sources "; cvt.u32.u16 %x, %h" }
#define WITH_FTZ(kind, name) kind(name ".f32"), kind(name ".ftz.f32")

static const struct function functions[] = {
	WITH_FTZ(UNARY, "rcp.approx"),
	WITH_FTZ(UNARY, "rsqrt.approx"),
	WITH_FTZ(UNARY, "sqrt.approx"),
	WITH_FTZ(UNARY, "ex2.approx"),
	WITH_FTZ(UNARY, "lg2.approx"),
	WITH_FTZ(UNARY, "sin.approx"),
	WITH_FTZ(UNARY, "cos.approx"),
	UNARY("tanh.approx.f32"),
	UNARY("ex2.approx.f16x2"),
	UNARY("ex2.approx.ftz.bf16x2"),
	UNARY("tanh.approx.f16x2"),
	UNARY("tanh.approx.bf16x2"),
	WITH_FTZ(DIVIDES, "div.approx"),
	WITH_FTZ(DIVIDES, "div.full"),
	WIDE("rcp.approx.ftz.f64"),
	WIDE("rsqrt.approx.ftz.f64"),
	WIDE("rsqrt.approx.f64"),
	NARROWS("cvt.rn.satfinite.e4m3x2.f32", "%a, 0f00000000"),
	NARROWS("cvt.rn.satfinite.e5m2x2.f32", "%a, 0f00000000"),
};

static const char kernel_text[] =
	".version 8.0\n.target sm_90\n.address_size 64\n"
	".entry sweep(.param .u64 digest, .param .u32 start, .param .u32 count, .param .u32 step)\n"
	"{\n"
	".reg .b16 %%h;\n"
	".reg .b32 %%a, %%b, %%x, %%start, %%left, %%step, %%thread, %%threads, %%next, %%sum;\n"
	".reg .b64 %%w;\n"
	".reg .pred %%more;\n"
	"ld.param.u32 %%start, [start];\n"
	"ld.param.u32 %%left, [count];\n"
	"ld.param.u32 %%step, [step];\n"
	"mov.u32 %%a, %%ctaid.x;\n"
	"mov.u32 %%b, %%ntid.x;\n"
	"mov.u32 %%thread, %%tid.x;\n"
	"mov.u32 %%threads, %%nctaid.x;\n"
	"mad.lo.u32 %%thread, %%a, %%b, %%thread;\n"
	"mul.lo.u32 %%threads, %%threads, %%b;\n"
	"mul.lo.u32 %%next, %%thread, %%step;\n"
	"mul.lo.u32 %%step, %%step, %%threads;\n"
	"mov.u32 %%sum, %%thread;\n"
	"again:\n"
	"and.b32 %%a, %%next, 0x0fffffff;\n"
	"or.b32 %%a, %%a, %%start;\n"
	"%s;\n"
	/* Each step is one to one, so no single wrong result can be lost. */
	"shf.l.wrap.b32 %%sum, %%sum, %%sum, 13;\n"
	"mad.lo.u32 %%sum, %%sum, 0xc2b2ae35, %%x;\n"
	"add.u32 %%next, %%next, %%step;\n"
	"sub.u32 %%left, %%left, %%threads;\n"
	"setp.ne.u32 %%more, %%left, 0;\n"
	"@%%more bra again;\n"
	"ld.param.u64 %%w, [digest];\n"
	"red.global.add.u32 [%%w], %%sum;\n"
	"ret;\n"
	"}\n";

#define CALL(name, ...) must(#name, name(__VA_ARGS__))

static void must(const char *call, CUresult error)
{
	const char *name = "an unknown error";

	if (!error)
		return;
	cuGetErrorName(error, &name);
	errx(1, "%s gave %s", call, name);
}

static uint32_t digest_part(CUfunction kernel, struct coverage coverage, uint32_t part)
{
	uint32_t start = part * PART_SIZE, digest;
	CUdeviceptr sum;

	CALL(cuMemAlloc, &sum, sizeof(digest));
	CALL(cuMemsetD32, sum, 0, 1);
	CALL(cuLaunchKernel, kernel, NR_BLOCKS, 1, 1, BLOCK_SIZE, 1, 1, 0, NULL,
	     (void *[]){ &sum, &start, &coverage.count, &coverage.step }, NULL);
	CALL(cuMemcpyDtoH, &digest, sum, sizeof(digest));
	CALL(cuMemFree, sum);
	return digest;
}

/* Returns a line of the recording, to be freed. */
static char *sweep(const struct function *function, const struct coverage *coverage)
{
	char ptx[2 * sizeof(kernel_text)], *line;
	CUfunction kernel;
	CUmodule module;
	size_t size;
	FILE *out = open_memstream(&line, &size);

	snprintf(ptx, sizeof(ptx), kernel_text, function->code);
	CALL(cuModuleLoadData, &module, ptx);
	CALL(cuModuleGetFunction, &kernel, module, "sweep");
	fprintf(out, "%s %s:", function->name, coverage->name);
	for (uint32_t part = 0; part < NR_PARTS; part++)
		fprintf(out, " %08x", digest_part(kernel, *coverage, part));
	fputc('\n', out);
	fclose(out);
	CALL(cuModuleUnload, module);
	return line;
}

#define for_each_function(function)                       \
	for (const struct function *function = functions; \
	     function < functions + sizeof(functions) / sizeof(*functions); function++)

static void record(CUdevice device)
{
	char name[100];

	CALL(cuDeviceGetName, name, sizeof(name), device);
	if (!strstr(name, "NVIDIA"))
		errx(1, "\"%s\" is not an NVIDIA GPU", name);
	printf("# %s\n", name);
	for_each_function(function) {
		char *of_sample = sweep(function, &sample), *of_all = sweep(function, &all);

		printf("%s%s", of_sample, of_all);
		free(of_sample);
		free(of_all);
	}
}

static bool is_recorded(const char *line)
{
	FILE *recording = fopen(RECORDING, "r");
	char recorded[512];
	bool found = false;

	if (!recording)
		err(1, RECORDING);
	while (!found && fgets(recorded, sizeof(recorded), recording))
		found = !strncmp(recorded, line, strcspn(line, ":") + 1);
	fclose(recording);
	if (found && !strcmp(recorded, line))
		return true;
	printf("# vgpu:    %s# the GPU: %s", line, found ? recorded : "is not recorded\n");
	return false;
}

static bool check(const struct coverage *coverage, const char *filter)
{
	unsigned int nr_cases = 0, nr_passed = 0;

	for_each_function(function) {
		char *line;
		bool good;

		if (!strstr(function->name, filter))
			continue;
		line = sweep(function, coverage);
		good = is_recorded(line);
		nr_passed += good;
		printf("%sok %u - %s\n", good ? "" : "not ", ++nr_cases, function->name);
		free(line);
	}
	printf("1..%u\n", nr_cases);
	return nr_cases && nr_passed == nr_cases;
}

int main(int argc, char **argv)
{
	int option = getopt(argc, argv, "ar");
	CUcontext context;
	CUdevice device;

	if (option == '?')
		errx(2, "usage: sweep [-a] [TEXT] | sweep -r");
	setvbuf(stdout, NULL, _IOLBF, 0);
	CALL(cuInit, 0);
	CALL(cuDeviceGet, &device, 0);
	CALL(cuDevicePrimaryCtxRetain, &context, device);
	CALL(cuCtxSetCurrent, context);
	if (option != 'r')
		return !check(option == 'a' ? &all : &sample, optind < argc ? argv[optind] : "");
	record(device);
	return 0;
}
