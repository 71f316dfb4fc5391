// SPDX-License-Identifier: MIT
/*
 * Tries each call of the table in each of its forms. The data are small whole numbers, so that the
 * arithmetic is exact in any order. A trial is noted as its status, or as a hash of its results.
 */
#include <math.h>

#include "trial.h"

static char text[2048];

static bool is_exact(const struct call *call)
{
	return strcmp(call->routine, "rotg") != 0 && strcmp(call->routine, "rotmg") != 0;
}

static bool is_factorisation(const struct call *call)
{
	return strstr("getrf getri getrs matinv geqrf gels", call->routine);
}

static void add_outcome(struct trial *trial, bool with_results)
{
	int status = with_results ? run_trial(trial) : probe_trial(trial);

	if (status || !with_results)
		APPEND(text, "%d", status);
	else
		APPEND(text, "#%04x", hash_results(trial));
	if (trial->info != 99)
		APPEND(text, "/%d", trial->info);
	APPEND(text, " ");
}

static int nr_choices(const struct parameter *parameter)
{
	return parameter->kind != ENUM ? 1 : parameter->name[0] == 't' ? 3 : 2;
}

/* Returns false if the call has fewer combinations of its enums. */
static bool choose_enums(struct trial *trial, int number)
{
	for_each_parameter(parameter, trial->call)
	{
		if (parameter->kind == ENUM)
			*value_of(trial, parameter) = number % nr_choices(parameter);
		number /= nr_choices(parameter);
	}
	return !number;
}

static void try_modes(struct trial *trial)
{
	for (int i = 0; choose_enums(trial, i) || i < 4; i++) {
		trial->are_scalars_on_device = trial->form != OLD && i % 2;
		set_value(trial, INC, "x", i % 4 == 1 ? 1 : i % 4 == 2 ? -2 : 2);
		set_value(trial, INC, "y", i % 4 == 1 ? 1 : i % 4 == 3 ? -3 : 3);
		if (find_parameter(trial->call, IN, "param"))
			set_element(trial, "param", 0, i - 2);
		add_outcome(trial, true);
	}
	choose_enums(trial, 0);
	trial->are_scalars_on_device = false;
}

/* With an alpha of 0, NVIDIA's reads the inputs or not, as the kernel that it has chosen does. */
static void expect_unread(struct trial *trial)
{
	unsigned int hash = hash_results(trial);

	for_each_parameter(parameter,
			   trial->call) if ((parameter->kind == IN || parameter->kind == INS) &&
					    (strcmp(trial->call->routine, "geam") != 0 ||
					     parameter->name[0] == 'A'))
		set_elements(trial, parameter->name, NAN);
	EXPECT(!run_trial(trial) && hash_results(trial) == hash);
}

/* BLAS does not read what it would multiply by zero. */
static void try_zero_scalars(struct trial *trial)
{
	const char *output = NULL;

	for_each_parameter(parameter, trial->call) if (parameter->kind >= OUT)
		output = parameter->name;
	if (find_parameter(trial->call, SCALAR, "beta")) {
		set_element(trial, "beta", 0, 0);
		set_elements(trial, output, NAN);
		APPEND(text, "beta=0:");
		add_outcome(trial, true);
		fill_operands(trial);
	}
	if (find_parameter(trial->call, SCALAR, "alpha")) {
		set_element(trial, "alpha", 0, 0);
		APPEND(text, "alpha=0:");
		add_outcome(trial, true);
		if (is_replaying())
			expect_unread(trial);
		fill_operands(trial);
	}
}

static void try_results(struct trial *trial)
{
	try_modes(trial);
	try_zero_scalars(trial);
}

static bool is_size(const struct parameter *parameter)
{
	return parameter->kind == VALUE && strstr("m n k kl ku nrhs batchCount", parameter->name);
}

static void try_value(struct trial *trial, const struct parameter *parameter, int64_t value,
		      bool with_results)
{
	int64_t usual = *value_of(trial, parameter);

	*value_of(trial, parameter) = value;
	APPEND(text, "%s%s=%d:", parameter->kind == INC ? "inc" : "", parameter->name, (int)value);
	add_outcome(trial, with_results && !is_factorisation(trial->call));
	*value_of(trial, parameter) = usual;
}

/* Gives the least that is taken, under each combination of the enums. */
static void try_leading(struct trial *trial, const struct parameter *parameter)
{
	int64_t *ld = value_of(trial, parameter), usual = *ld;

	APPEND(text, "ld%s>=", parameter->name);
	for (int i = 0; i < 9 && choose_enums(trial, i); i++) {
		for (*ld = 0; *ld < usual && probe_trial(trial);)
			++*ld;
		APPEND(text, "%x", (int)*ld);
	}
	APPEND(text, " ");
	choose_enums(trial, 0);
	*ld = usual;
}

static void try_empty(struct trial *trial, int ld)
{
	for_each_parameter(parameter,
			   trial->call) if (is_size(parameter) || parameter->kind == LD) *
		value_of(trial, parameter) = parameter->kind == LD ? ld : 0;
	APPEND(text, "empty,ld=%d:", ld);
	add_outcome(trial, false);
}

static void try_arguments(struct trial *trial)
{
	run_trial(trial);
	for_each_parameter(parameter, trial->call)
	{
		if (is_size(parameter)) {
			/* cuBLASXt has unsigned sizes, and leaves C in any state if k is 0. */
			if (!is_xt(trial->call))
				try_value(trial, parameter, -1, true);
			try_value(trial, parameter, 0, !is_xt(trial->call));
		} else if (parameter->kind == ENUM) {
			try_value(trial, parameter, nr_choices(parameter), false);
			try_value(trial, parameter, 7, false);
		} else if (parameter->kind == INC) {
			try_value(trial, parameter, 0, parameter[-1].kind == IN);
		} else if (parameter->kind == LD) {
			try_leading(trial, parameter);
		}
	}
	try_empty(trial, 1);
	try_empty(trial, 0);
}

/* The other forms are noted only if they differ from the first. */
static void sweep_call(const struct call *call, void (*try)(struct trial *trial), enum form last)
{
	static const char *const names[] = { "", " with 64 bits", " in the old interface" };
	static char first[sizeof(text)];

	for (enum form form = NARROW; form <= last && call->symbols[form]; form++) {
		struct trial *trial = start_trial(call);

		trial->form = form;
		text[0] = '\0';
		try(trial);
		if (form == NARROW || strcmp(text, first) != 0)
			note_text(text, "%s%s", call->name, names[form]);
		if (form == NARROW)
			strcpy(first, text);
	}
}

static void sweep_results(const struct call *call, const struct call *end)
{
	int cublasInit(void);

	MUST(cublasInit());
	for (; call->name && call != end; call++)
		if (is_exact(call) && !is_factorisation(call))
			sweep_call(call, try_results, OLD);
}

static bool is_double(const struct call *call)
{
	for_each_parameter(parameter, call) if (parameter->type == CUDA_R_64F ||
						parameter->type == CUDA_C_64F) return true;
	return false;
}

/* The types of a family have the same rules, so the double ones are left out. */
static void sweep_arguments(const struct call *call, const struct call *end)
{
	for (; call->name && call != end; call++)
		if (is_exact(call) && !is_double(call))
			sweep_call(call, try_arguments, WIDE);
}

#define SWEEP(name, first, end)              \
	RECORDED_CASE(name##_results)        \
	{                                    \
		sweep_results(first, end);   \
	}                                    \
	RECORDED_CASE(name##_arguments)      \
	{                                    \
		sweep_arguments(first, end); \
	}

SWEEP(level_1, calls, find_call("Sgemv"))
SWEEP(level_2, find_call("Sgemv"), find_call("Sgemm"))
SWEEP(level_3, find_call("Sgemm"), find_call("Sgeam"))
SWEEP(extensions, find_call("Sgeam"), NULL)
SWEEP(xt, xt_calls, NULL)

static bool is_type(const struct parameter *parameter)
{
	return parameter->kind == TYPE || strstr(parameter->name, "Type");
}

/* Returns false past the last combination. The label is made of the types' numbers. */
static bool choose_types(struct trial *trial, long number, char *label)
{
	static const int types[] = { CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F, CUDA_C_32F,
				     CUDA_C_64F, CUDA_R_8I,   CUDA_C_8I,  CUDA_R_32I };
	static const int precisions[] = { 64, 65, 68, 69, 70, 71, 72, 73, 74, 75,
					  77, 78, 79, 0,  1,  2,  4,  5,  10 };
	int nr_types = strcmp(trial->call->routine, "rotmg") ? ARRAY_SIZE(types) : 4;

	label += sprintf(label, "%s", trial->call->name);
	for_each_parameter(parameter, trial->call)
	{
		bool is_precision = !strcmp(parameter->name, "computeType");
		int count = is_precision ? (int)ARRAY_SIZE(precisions) : nr_types;

		if (!is_type(parameter))
			continue;
		*value_of(trial, parameter) = (is_precision ? precisions : types)[number % count];
		label += sprintf(label, " %d", (int)*value_of(trial, parameter));
		number /= count;
	}
	return !number;
}

/* Notes each combination that is taken, and counts the others by their status. */
static void sweep_types(const struct call *call)
{
	struct trial *trial = start_trial(call);
	int refusals[CUBLAS_STATUS_LICENSE_ERROR] = {};
	char label[128];

	run_trial(trial);
	for (long i = 0; choose_types(trial, i, label); i++) {
		int status = probe_trial(trial);

		refusals[status]++;
		if (status)
			continue;
		fill_operands(trial);
		text[0] = '\0';
		add_outcome(trial, is_exact(call));
		note_text(text, "%s", label);
	}
	for (size_t status = 1; status < ARRAY_SIZE(refusals); status++)
		if (refusals[status])
			note_number(refusals[status], "%s gives %zu", call->name, status);
}

RECORDED_CASE(level_1_types)
{
	for (const struct call *call = calls; call != find_call("Sgemv"); call++)
		if (strstr(call->name, "Ex"))
			sweep_types(call);
}

/* Without the updates of rank k, for which NVIDIA's takes any type of C and writes complex floats. */
RECORDED_CASE(level_3_types)
{
	for (const struct call *call = find_call("Sgemm"); call != find_call("Ssyrk"); call++)
		if (strstr(call->name, "Ex"))
			sweep_types(call);
}
