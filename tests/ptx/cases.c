// SPDX-License-Identifier: MIT
/*
 * Runs files of small kernels that check themselves, with optimisations and without:
 *
 *	== NAME [THREADS [BLOCKS]]
 *	what stands outside the kernel, such as functions
 *	--
 *	the kernel's body
 *
 * The body has the registers below, with %t as the thread's index and %scratch as the generic
 * address of 4 KiB of global memory that starts as zero. A kernel named "before" is launched first.
 * Lines may also be:
 *
 *	check A, B;	the two 32-bit operands must be equal, and some thread must come here
 *	== text		what follows is another text, to be linked with the one before
 *	.version ...	with a .target after it: the text needs more than PTX 8.0 and sm_80
 *	!! WORDS	the case must fail, with WORDS in the message
 *
 * Linked for an NVIDIA GPU, it shows that the cases ask for what hardware does.
 */
#include <err.h>
#include <glob.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"

#define MAX_CHECKS 64

static const char text_start[] = ".version 8.0\n.target sm_80\n.address_size 64\n";
static const char kernel_start[] =
	".visible .entry test(.param .u64 data) {\n"
	".reg .b32 %r<16>, %t; .reg .b64 %d<16>, %scratch; .reg .b16 %h<8>; .reg .pred %p<8>;\n"
	".reg .f32 %f<8>; .reg .f64 %fd<4>; mov.u32 %t, %tid.x; ld.param.u64 %scratch, [data];\n";

struct data {
	uint8_t scratch[4096];
	struct {
		uint32_t reached, failed, got, wanted;
	} checks[MAX_CHECKS];
};

struct test {
	const char *path;
	char name[64], failure[128];
	struct run run;
	/* The text that is being written. */
	FILE *out;
	char *texts[MAX_TEXTS];
	size_t size;
	unsigned int nr_texts, nr_checks, check_lines[MAX_CHECKS];
	bool in_kernel;
	bool is_past_hopper;
};

static unsigned int nr_run, nr_failed;

static void end_text(struct test *test)
{
	if (test->in_kernel)
		fputs("}\n", test->out);
	test->in_kernel = false;
	if (test->out && fclose(test->out))
		err(1, "open_memstream");
}

static void start_text(struct test *test)
{
	end_text(test);
	if (test->nr_texts == MAX_TEXTS)
		errx(1, "%s has too many texts", test->name);
	test->out = open_memstream(&test->texts[test->nr_texts++], &test->size);
	if (!test->out)
		err(1, "open_memstream");
	fputs(text_start, test->out);
}

static void add_check(struct test *test, const char *got, const char *wanted, unsigned int line)
{
	size_t at = offsetof(struct data, checks) +
		    test->nr_checks * sizeof((struct data){}.checks[0]);

	if (test->nr_checks == MAX_CHECKS)
		errx(1, "%s has too many checks", test->name);
	test->check_lines[test->nr_checks++] = line;
	fprintf(test->out,
		"{ .reg .b32 got, wanted; .reg .pred wrong; mov.b32 got, %s; mov.b32 wanted, %s;"
		"setp.ne.b32 wrong, got, wanted; st.b32 [%%scratch+%zu], 1;"
		"@wrong st.v4.b32 [%%scratch+%zu], {1, 1, got, wanted}; }\n",
		got, wanted, at, at);
}

static bool checks_held(const struct test *test, const struct data *data)
{
	bool held = test->nr_checks;

	for (unsigned int i = 0; i < test->nr_checks; i++) {
		if (!data->checks[i].reached)
			printf("# %s:%u: no thread came here\n", test->path, test->check_lines[i]);
		else if (data->checks[i].failed)
			printf("# %s:%u: %#x is not %#x\n", test->path, test->check_lines[i],
			       data->checks[i].got, data->checks[i].wanted);
		held &= data->checks[i].reached && !data->checks[i].failed;
	}
	return held;
}

static bool run_once(struct test *test, const char *optimise)
{
	struct data data = {};
	struct run run = test->run;
	const char *problem;

	run.data = &data;
	run.size = sizeof(data);
	setenv("VGPU_OPTIMISE", optimise, 1);
	problem = device_run(&run);
	if (test->failure[0] && problem && strstr(problem, test->failure))
		return true;
	if (!test->failure[0] && !problem && checks_held(test, &data))
		return true;
	printf("# with VGPU_OPTIMISE=%s: %s\n", optimise, problem ?: "it ran to its end");
	return false;
}

static void finish(struct test *test)
{
	bool skip = (test->failure[0] || test->is_past_hopper) && device_real_name(), passed;

	end_text(test);
	for (unsigned int i = 0; i < test->nr_texts; i++)
		test->run.texts[i] = test->texts[i];
	passed = skip || (run_once(test, "0") && run_once(test, "1"));
	nr_failed += !passed;
	printf("%s %u - %s%s\n", passed ? "ok" : "not ok", ++nr_run, test->name,
	       skip ? " # SKIP it wants a message of vgpu's, or a later GPU" : "");
	for (unsigned int i = 0; i < test->nr_texts; i++)
		free(test->texts[i]);
}

static void start(struct test *test, const char *path, const char *heading)
{
	size_t length = strcspn(heading, "\n ");
	char *rest;

	if (test->nr_texts)
		finish(test);
	*test = (struct test){ .path = path,
			       .run = { .kernels = { "test" }, .threads = { 1, 1, 1 } } };
	snprintf(test->name, sizeof(test->name), "%.*s", (int)length, heading);
	test->run.threads[0] = strtoul(heading + length, &rest, 10) ?: 1;
	test->run.blocks = strtoul(rest, NULL, 10) ?: 1;
	start_text(test);
}

static void add_line(struct test *test, const char *line, unsigned int number)
{
	char got[64], wanted[64];

	if (!strcmp(line, "--\n")) {
		fputs(kernel_start, test->out);
		test->in_kernel = true;
	} else if (!strncmp(line, ".version ", strlen(".version "))) {
		if (fseek(test->out, 0, SEEK_SET))
			err(1, "fseek");
		fputs(line, test->out);
	} else if (!strncmp(line, ".target ", strlen(".target "))) {
		fprintf(test->out, "%s.address_size 64\n", line);
		test->is_past_hopper = strtoul(line + strlen(".target sm_"), NULL, 10) > 90;
	} else if (sscanf(line, " check %63[^,], %63[^;]", got, wanted) == 2) {
		add_check(test, got, wanted, number);
	} else if (sscanf(line, "!! %127[^\n]", test->failure) != 1) {
		fputs(line, test->out);
	}
	if (strstr(line, ".entry before")) {
		test->run.kernels[0] = "before";
		test->run.kernels[1] = "test";
	}
}

static void run_file(const char *path)
{
	FILE *file = fopen(path, "r");
	struct test test = {};
	char line[256];

	if (!file)
		err(1, "%s", path);
	for (unsigned int number = 1; fgets(line, sizeof(line), file); number++) {
		if (!strcmp(line, "== text\n"))
			start_text(&test);
		else if (!strncmp(line, "== ", 3))
			start(&test, path, line + 3);
		else if (test.nr_texts)
			add_line(&test, line, number);
	}
	if (test.nr_texts)
		finish(&test);
	fclose(file);
}

int main(int argc, char **argv)
{
	glob_t files;

	setvbuf(stdout, NULL, _IOLBF, 0);
	if (glob(argc > 1 ? argv[1] : "tests/ptx/*.cases", 0, NULL, &files))
		errx(1, "no cases: run it from the top of the source tree, or give a pattern");
	for (size_t i = 0; i < files.gl_pathc; i++)
		run_file(files.gl_pathv[i]);
	globfree(&files);
	printf("1..%u\n", nr_run);
	return nr_failed || !nr_run;
}
