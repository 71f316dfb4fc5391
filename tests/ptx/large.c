// SPDX-License-Identifier: MIT
/*
 * Kernels of many lines, in the shapes that make a compiler slow or run it out of registers and
 * constants. Each stores a word for each thread, which the code here computes as it writes the
 * text. With a number, the program runs them at about that many lines, and prints what each took.
 */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device.h"

#define THREADS 32
#define LINES 40000

/* %a starts as %t, the thread's index, and is stored at the label "done". */
struct kernel {
	FILE *functions, *body;
	uint32_t a[THREADS];
};

#define for_threads(t) for (uint32_t t = 0; t < THREADS; t++)

static uint32_t scrambled(uint32_t i)
{
	return i * 0x9e3779b1u | 1;
}

static void step(struct kernel *k, FILE *out, uint32_t i)
{
	fprintf(out, "mad.lo.u32 %%a, %%a, 33, %u;\n", scrambled(i));
	for_threads(t)
		k->a[t] = k->a[t] * 33 + scrambled(i);
}

/* It also has more constants than the pool holds. */
static void straight(struct kernel *k, uint32_t lines)
{
	for (uint32_t i = 0; i < lines; i++)
		step(k, k->body, i);
}

static void branches(struct kernel *k, uint32_t lines)
{
	for (uint32_t i = 0; i < lines / 5; i++) {
		fprintf(k->body,
			"setp.lt.u32 %%p, %%a, %u;\n@%%p bra L%u;\nst.volatile.u32 [%%out], %%a;\n"
			"mad.lo.u32 %%a, %%a, 5, %%t;\nL%u:\n",
			scrambled(i % 999), i, i);
		for_threads(t)
			k->a[t] = k->a[t] < scrambled(i % 999) ? k->a[t] : k->a[t] * 5 + t;
	}
}

static void early_exits(struct kernel *k, uint32_t lines)
{
	for (uint32_t i = 0; i < lines / 3; i++) {
		fprintf(k->body,
			"setp.eq.u32 %%p, %%t, %u;\n@%%p bra done;\nmul.lo.u32 %%a, %%a, 3;\n",
			i + 8);
		for_threads(t)
			k->a[t] *= t < 8 || t > i + 8 ? 3 : 1;
	}
}

static void loops(struct kernel *k, uint32_t lines)
{
	for (uint32_t i = 0; i < lines / 6; i++) {
		fprintf(k->body,
			"and.b32 %%r%u, %%t, 1;\nL%u:\nmad.lo.u32 %%a, %%a, 3, 1;\n"
			"sub.u32 %%r%u, %%r%u, 1;\nsetp.eq.u32 %%p, %%r%u, 0;\n@%%p bra L%u;\n",
			i, i, i, i, i, i);
		for_threads(t)
			k->a[t] = t & 1 ? k->a[t] * 9 + 4 : k->a[t] * 3 + 1;
	}
}

/* Values of every file are all live across a barrier. */
static void spills(struct kernel *k, uint32_t lines)
{
	uint32_t count = lines / 10;

	for (uint32_t i = 0; i < count; i++)
		fprintf(k->body,
			"xor.b32 %%r%u, %%a, %u;\nmul.wide.u32 %%d%u, %%r%u, %u;\n"
			"setp.lt.u32 %%q%u, %%a, %u;\n",
			i, i, i, i, scrambled(1), i, i % 64 + (i << 31));
	fputs("bar.sync 0;\n", k->body);
	for (uint32_t i = 0; i < count; i++) {
		fprintf(k->body,
			"mad.lo.u32 %%a, %%a, 3, %%r%u;\nst.volatile.u64 [%%wide], %%d%u;\n"
			"ld.volatile.u32 %%b, [%%wide+4];\n@%%q%u xor.b32 %%a, %%a, %%b;\n",
			i, i, i);
		for_threads(t)
			k->a[t] = (k->a[t] * 3 + (t ^ i)) ^
				  (t < i % 64 + (i << 31) ? (uint64_t)(t ^ i) * scrambled(1) >> 32 :
							    0);
	}
}

static void calls(struct kernel *k, uint32_t lines)
{
	for (uint32_t i = 0; i < lines / 8; i++) {
		fprintf(k->functions,
			".func (.param .b32 out) f%u(.param .b32 in)\n{ .reg .b32 %%a;\n"
			"ld.param.b32 %%a, [in];\n",
			i);
		step(k, k->functions, i % 999);
		fputs("st.param.b32 [out], %a; }\n", k->functions);
		fprintf(k->body,
			"{ .param .b32 in, out; st.param.b32 [in], %%a;\ncall (out), f%u, (in);\n"
			"ld.param.b32 %%a, [out]; }\n",
			i);
	}
}

static void many_kernels(struct kernel *k, uint32_t lines)
{
	for (uint32_t i = 0; i < lines / 5; i++)
		fprintf(k->functions,
			".visible .entry k%u(.param .u64 at)\n{ .reg .b64 %%d<2>;\n"
			"ld.param.u64 %%d1, [at];\nst.global.u32 [%%d1], %u;\n}\n",
			i, i);
	step(k, k->body, 0);
}

static int run_shape(void (*write_shape)(struct kernel *k, uint32_t lines), uint32_t lines)
{
	uint32_t results[4 * THREADS] = {};
	struct run run = { .kernels = { "test" },
			   .blocks = 1,
			   .threads = { THREADS, 1, 1 },
			   .data = results,
			   .size = sizeof(results) };
	char *text, *body;
	size_t sizes[2];
	struct kernel k = { .functions = open_memstream(&text, &sizes[0]),
			    .body = open_memstream(&body, &sizes[1]) };
	const char *problem;

	if (!k.functions || !k.body)
		err(1, "open_memstream");
	for_threads(t)
		k.a[t] = t;
	fputs(".version 8.0\n.target sm_75\n.address_size 64\n", k.functions);
	write_shape(&k, lines);
	fclose(k.body);
	fprintf(k.functions,
		".visible .entry test(.param .u64 data) {\n"
		".reg .b32 %%r<%u>, %%a, %%b, %%t; .reg .b64 %%d<%u>, %%out, %%wide;\n"
		".reg .pred %%q<%u>, %%p; mov.u32 %%t, %%tid.x; ld.param.u64 %%out, [data];\n"
		"mad.wide.u32 %%out, %%t, 16, %%out; add.u64 %%wide, %%out, 8;\n"
		"ld.u32 %%a, [%%out]; add.u32 %%a, %%a, %%t;\n%sdone: st.u32 [%%out], %%a;\n}\n",
		lines, lines, lines, body);
	fclose(k.functions);
	free(body);
	run.texts[0] = text;
	problem = device_run(&run);
	free(text);
	for_threads(t)
		if (!problem && results[4 * t] != k.a[t])
			problem = "a result is wrong";
	if (problem)
		printf("# %s\n", problem);
	return !!problem;
}

int main(int argc, char **argv)
{
#define SHAPE(name) { #name, name }
	static const struct {
		const char *name;
		void (*write)(struct kernel *k, uint32_t lines);
	} shapes[] = { SHAPE(straight), SHAPE(branches), SHAPE(early_exits), SHAPE(loops),
		       SHAPE(spills),	SHAPE(calls),	 SHAPE(many_kernels) };
	uint32_t lines = argc > 1 ? strtoul(argv[1], NULL, 0) : LINES;
	size_t count = sizeof(shapes) / sizeof(shapes[0]);
	int failed = 0;

	/* A measurement is of an ordinary run. */
	if (argc > 1)
		setenv("VGPU_VALIDATE", "0", 0);
	setvbuf(stdout, NULL, _IOLBF, 0);
	printf("1..%zu\n", count);
	for (size_t i = 0; i < count; i++) {
		struct rusage usage;
		pid_t child = fork();
		int status;

		if (!child)
			exit(run_shape(shapes[i].write, lines));
		if (child < 0 || wait4(child, &status, 0, &usage) < 0)
			err(1, "fork");
		printf("%s %zu - %s\n", status ? "not ok" : "ok", i + 1, shapes[i].name);
		if (argc > 1)
			printf("# %ld ms of processor time, %ld MiB\n",
			       (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000 +
				       (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000,
			       usage.ru_maxrss >> 10);
		failed |= status;
	}
	return !!failed;
}
