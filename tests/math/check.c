// SPDX-License-Identifier: MIT
/*
 * Holds every math function to a GPU's recorded results. The kernels that vgpu-cc compiled test its
 * library and headers, and keep to CUDA's errors. Those that nvcc compiled test the engine, and
 * give the GPU's bits.
 */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#include "suite.h"
#include "tap.h"

#define RECORDING "tests/math/results.zst"
#define MAX_RECORDING (64 << 20)
/* For each function. */
#define MAX_REPORTS 3

/* Zeroes, infinities and NaNs, for which a function has one right result. */
static bool is_special(char type, double value)
{
	return is_real(type) && (!value || !isfinite(value));
}

/* How some kernels were compiled. */
struct build {
	enum mode mode;
	bool by_nvcc;
};

/* Of a pair of halves, this judges the low ones. */
static bool agrees(const struct function *function, struct build build, const struct sample *sample,
		   uint64_t got_bits, uint64_t want_bits)
{
	char type = *function->result;
	double got = value_of(type, got_bits), want = value_of(type, want_bits);
	double arguments[MAX_ARGUMENTS] = {}, ulp = ulp_of(type, want), error;
	bool all_special = true, any_nan = false;

	for (size_t a = 0; function->arguments[a]; a++) {
		arguments[a] = value_of(function->arguments[a], sample->arguments[a]);
		all_special &= is_special(function->arguments[a], arguments[a]);
		any_nan |= isnan(arguments[a]);
	}
	error = function->error(arguments[0], arguments[1], want, ulp, build.mode == MODE_FAST);
	if (got_bits == want_bits || (error == INFINITY && !build.by_nvcc))
		return true;
	if (!is_real(type))
		return false;
	/* Which NaN of doubles comes out when one went in depends on the code around the call. */
	if (isnan(got) || isnan(want))
		return isnan(got) && isnan(want) && any_nan && type == 'd';
	if (build.by_nvcc || (all_special && (is_special(type, want) || want == rint(want))))
		return false;
	/* An infinity counts as the number after the largest. */
	if (isinf(got) || isinf(want))
		return error &&
		       fabs(value_of(type, (got_bits > want_bits ? got_bits : want_bits) - 1) -
			    (isinf(got) ? want : got)) +
				       ulp <=
			       error;
	return got != want && fabs(got - want) <= error;
}

static bool sample_agrees(const struct function *function, struct build build, struct sample sample,
			  uint64_t got, uint64_t want)
{
	if (*function->result != 'p')
		return agrees(function, build, &sample, got, want);
	if (!agrees(function, build, &sample, got & 0xffff, want & 0xffff))
		return false;
	for (size_t a = 0; function->arguments[a]; a++)
		if (function->arguments[a] == 'p')
			sample.arguments[a] >>= 16;
	return agrees(function, build, &sample, got >> 16, want >> 16);
}

static void report(const struct function *function, const struct sample *sample, uint64_t got,
		   uint64_t want)
{
	char type = *function->result;

	printf("# %s(", function->name);
	for (size_t a = 0; function->arguments[a]; a++) {
		printf("%s%.17g", a ? ", " : "",
		       value_of(function->arguments[a], sample->arguments[a]));
		if (function->arguments[a] == 'p')
			printf(":%g", value_of('h', sample->arguments[a] >> 16));
	}
	printf(") is %.17g (%#llx), not %.17g (%#llx)\n", value_of(type, got),
	       (unsigned long long)got, value_of(type, want), (unsigned long long)want);
}

static FILE *open_recording(void)
{
	static char frame[MAX_RECORDING], data[MAX_RECORDING];
	FILE *file = fopen(RECORDING, "r");
	size_t size;

	if (!file)
		FAIL(RECORDING ": %m");
	size = ZSTD_decompress(data, sizeof(data), frame, fread(frame, 1, sizeof(frame), file));
	fclose(file);
	if (ZSTD_isError(size))
		FAIL(RECORDING ": %s", ZSTD_getErrorName(size));
	return fmemopen(data, size, "r");
}

/* Leaves @recording at the results of the function. */
static void find_results(FILE *recording, const struct function *function, enum mode mode,
			 size_t count)
{
	char line[128], want[128];

	snprintf(want, sizeof(want), "%s %s %zu\n", mode_names[mode], function->name, count);
	if (!fgets(line, sizeof(line), recording) || strcmp(line, want) != 0)
		FAIL("the recording has no entry \"%s\" here: record it again", function->name);
}

/* With no @check, this only passes over the function's results. */
static bool check_function(FILE *recording, const struct function *function, struct build build,
			   bool check)
{
	size_t count, wrong = 0;
	struct sample *samples = make_samples(function->arguments, &count);
	uint64_t *results = calloc(count, sizeof(*results));
	const char *error;

	CHECK(results);
	find_results(recording, function, build.mode, count);
	error = check ? evaluate(function, samples, count, results) : NULL;
	if (error)
		FAIL("%s: %s", function->name, error);
	for (size_t i = 0; i < count; i++) {
		uint64_t want = 0;

		CHECK(fread(&want, size_of(*function->result), 1, recording));
		if (check && !sample_agrees(function, build, samples[i], results[i], want) &&
		    wrong++ < MAX_REPORTS)
			report(function, &samples[i], results[i], want);
	}
	if (wrong)
		printf("# %s: %zu of %zu differ\n", function->name, wrong, count);
	free(results);
	free(samples);
	return !wrong;
}

static void check_kernels(const char *compiler, enum mode chosen)
{
	bool by_nvcc = !strcmp(compiler, "nvcc");
	size_t failures = 0;
	const char *error;
	FILE *recording;
	char path[4096];

	snprintf(path, sizeof(path), MATH_FOLDER "/%s-%s.ptx", compiler, mode_names[chosen]);
	if (by_nvcc && access(path, F_OK))
		tap_skip("nvcc is not installed");
	error = load_kernels(path);
	if (error)
		FAIL("%s: %s", path, error);
	recording = open_recording();
	CHECK(recording);
	for (enum mode mode = 0; mode <= chosen; mode++)
		for (size_t i = 0; i < nr_functions; i++)
			if (mode == MODE_DEFAULT || functions[i].in_all_modes)
				failures += !check_function(recording, &functions[i],
							    (struct build){ mode, by_nvcc },
							    mode == chosen);
	fclose(recording);
	CHECK_EQ(failures, 0);
}

#define CASE(name, compiler, mode)             \
	static void name(void)                 \
	{                                      \
		check_kernels(compiler, mode); \
	}

CASE(vgpu_cc, "vgpu-cc", MODE_DEFAULT)
CASE(vgpu_cc_ftz, "vgpu-cc", MODE_FTZ)
CASE(vgpu_cc_fast, "vgpu-cc", MODE_FAST)
CASE(nvcc, "nvcc", MODE_DEFAULT)
CASE(nvcc_ftz, "nvcc", MODE_FTZ)
CASE(nvcc_fast, "nvcc", MODE_FAST)

TAP_MAIN(TAP_CASE(vgpu_cc), TAP_CASE(vgpu_cc_ftz), TAP_CASE(vgpu_cc_fast), TAP_CASE(nvcc),
	 TAP_CASE(nvcc_ftz), TAP_CASE(nvcc_fast))
