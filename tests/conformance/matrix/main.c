// SPDX-License-Identifier: MIT
/*
 * Runs the forms through CUDA's driver API, so that one program serves vgpu and a GPU.
 *
 *	conformance-matrix [TEXT]		checks the forms that contain TEXT
 *	conformance-matrix --record		prints the recording, on a Hopper GPU
 *	conformance-matrix --results TEXT	prints each result, to compare with a GPU's
 *
 * A line of the recording has a digest of a form's results, and then the form.
 */
#include <cuda.h>
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "matrix.h"

#define RECORDING "tests/conformance/matrix/digests.txt"

#define MUST(call) must(call, #call)

struct session {
	const char *filter;
	const char *recording;
	size_t nr_cases, nr_failed;
};

/* Returns whether the trial has gone well. */
typedef bool action_fn(struct session *session, struct trial *trial);

static void must(CUresult error, const char *call)
{
	if (error)
		errx(1, "%s gave error %d", call, error);
}

static bool load(const struct trial *trial, const char *target, CUmodule *module)
{
	CUjit_option options[] = { CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES };
	char log[1024] = "", *ptx = trial_kernel(trial, target);
	void *values[] = { log, (void *)sizeof(log) };
	CUresult error = cuModuleLoadDataEx(module, ptx, ARRAY_SIZE(options), options, values);

	if (error)
		warnx("%s: error %d\n%s", trial->text, error, log);
	free(ptx);
	return !error;
}

static bool run(const struct trial *trial, const char *target)
{
	CUfunction kernel;
	CUdeviceptr data;
	CUmodule module;
	bool launched;

	if (!load(trial, target, &module))
		return false;
	MUST(cuMemAlloc(&data, trial_size(trial)));
	MUST(cuMemcpyHtoD(data, trial->registers, trial_size(trial)));
	launched = !cuModuleGetFunction(&kernel, module, "form") &&
		   !cuLaunchKernel(kernel, NR_BLOCKS, 1, 1, trial->nr_threads, 1, 1,
				   trial->shared_size, NULL, (void *[]){ &data }, NULL);
	must(cuMemcpyDtoH(trial->registers, data, trial_size(trial)), trial->text);
	MUST(cuMemFree(data));
	MUST(cuModuleUnload(module));
	return launched;
}

static uint64_t digest(const struct trial *trial)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < trial_size(trial) / sizeof(uint64_t); i++) {
		sum ^= trial->registers[i];
		sum = next_random(&sum);
	}
	return sum;
}

static bool run_on_hopper(struct trial *trial)
{
	fill_inputs(trial);
	return run(trial, "sm_90a");
}

static bool record(struct session *session, struct trial *trial)
{
	return run_on_hopper(trial) &&
	       printf("%016" PRIx64 " %s\n", digest(trial), trial->text) > 0;
}

static bool print_results(struct session *session, struct trial *trial)
{
	if (!run_on_hopper(trial))
		return false;
	puts(trial->text);
	for (size_t i = 0; i < (size_t)NR_BLOCKS * trial->nr_threads; i++) {
		printf("%zu %zu:", i / trial->nr_threads, i % trial->nr_threads);
		for (unsigned int j = 0; j < trial->nr_registers; j++)
			printf(" %" PRIx64, trial->registers[i * trial->nr_registers + j]);
		putchar('\n');
	}
	return true;
}

static bool report(struct session *session, bool good, const char *source, const char *text)
{
	printf("%sok %zu - as %s: %s\n", good ? "" : "not ", ++session->nr_cases, source, text);
	return good;
}

static bool check_with_gpu(struct session *session, struct trial *trial)
{
	bool good = run_on_hopper(trial);
	char *line;

	if (asprintf(&line, "\n%016" PRIx64 " %s\n", digest(trial), trial->text) < 0)
		err(1, "%s", trial->text);
	good = good && strstr(session->recording, line);
	free(line);
	return report(session, good, "on the GPU", trial->text);
}

static bool check_with_manual(struct session *session, struct trial *trial)
{
	struct trial expected;
	bool good;

	trial_start(&expected, trial->text);
	fill_exact_inputs(&expected);
	follow_manual(&expected);
	fill_exact_inputs(trial);
	good = run(trial, "sm_120a") &&
	       !memcmp(trial->registers, expected.registers, trial_size(trial));
	free(expected.registers);
	return report(session, good, "in the manual, with no recording", trial->text);
}

static void check_equal(struct session *session, const char *const texts[2])
{
	struct trial first, second;
	bool good;

	trial_start(&first, texts[0]);
	trial_start(&second, texts[1]);
	fill_inputs(&first);
	memcpy(second.registers, first.registers, trial_size(&first));
	good = run(&first, "sm_90a") && run(&second, "sm_90a") &&
	       !memcmp(first.registers, second.registers, trial_size(&first));
	session->nr_failed += !report(session, good, "its twin", texts[0]);
	free(first.registers);
	free(second.registers);
}

static void for_each_form(struct session *session, const char *const *patterns, action_fn *action)
{
	for (; *patterns; patterns++) {
		size_t nr_forms;
		const struct row row = { .pattern = *patterns };
		struct form *forms = expand_row(&row, &nr_forms);

		for (size_t i = 0; i < nr_forms; i++) {
			struct trial trial;

			if (!strstr(forms[i].text, session->filter))
				continue;
			trial_start(&trial, forms[i].text);
			session->nr_failed += !action(session, &trial);
			free(trial.registers);
		}
		free_forms(forms, nr_forms);
	}
}

static void check(struct session *session)
{
	FILE *file = fopen(RECORDING, "r");
	char *recording = NULL;
	size_t size = 0;

	if (!file || getdelim(&recording, &size, 0, file) < 0)
		err(1, RECORDING);
	fclose(file);
	session->recording = recording;
	for_each_form(session, recorded_forms, check_with_gpu);
	for_each_form(session, manual_forms, check_with_manual);
	for (size_t i = 0; equal_forms[i][0]; i++)
		if (strstr(equal_forms[i][0], session->filter))
			check_equal(session, equal_forms[i]);
	printf("1..%zu\n", session->nr_cases);
	session->nr_failed += !session->nr_cases;
	free(recording);
}

static void print_header(void)
{
	char name[100];
	int version;

	MUST(cuDeviceGetName(name, sizeof(name), 0));
	MUST(cuDriverGetVersion(&version));
	if (!strstr(name, "NVIDIA"))
		errx(1, "\"%s\" is not an NVIDIA GPU", name);
	printf("%s, CUDA %d.%d\n", name, version / 1000, version % 1000 / 10);
}

int main(int argc, char **argv)
{
	const char *option = argc > 1 && argv[1][0] == '-' ? argv[1] : "";
	struct session session = { argc > (*option ? 2 : 1) ? argv[argc - 1] : "" };
	CUcontext context;

	setvbuf(stdout, NULL, _IOLBF, 0);
	setenv("VGPU_GPU", "9.0", 1);
	MUST(cuInit(0));
	MUST(cuDevicePrimaryCtxRetain(&context, 0));
	MUST(cuCtxSetCurrent(context));
	if (!*option) {
		check(&session);
	} else if (!strcmp(option, "--record")) {
		print_header();
		for_each_form(&session, recorded_forms, record);
	} else if (!strcmp(option, "--results")) {
		for_each_form(&session, recorded_forms, print_results);
	} else {
		errx(2, "usage: conformance-matrix [--record | --results] [TEXT]");
	}
	MUST(cuDevicePrimaryCtxRelease(0));
	return session.nr_failed != 0;
}
