// SPDX-License-Identifier: MIT
#include <cublasXt.h>
#include <err.h>
#include <math.h>

#include "trial.h"

/* On both machines that vgpu runs on, any integer or pointer takes the same place in a call. */
typedef int (*any_call_t)(void *handle, ...);

static struct trial the_trial;
static struct slot *device_slots;

cublasHandle_t handle(void)
{
	static cublasHandle_t made;

	if (!made)
		MUST(cublasCreate(&made));
	return made;
}

static cublasXtHandle_t xt_handle(void)
{
	static cublasXtHandle_t made;

	if (!made) {
		MUST(cublasXtCreate(&made));
		MUST(cublasXtDeviceSelect(made, 1, (int[]){ 0 }));
	}
	return made;
}

bool is_xt(const struct call *call)
{
	return !strncmp(call->name, "Xt", 2);
}

const struct call *find_call(const char *name)
{
	for (const struct call *call = calls; call->name; call++)
		if (!strcmp(call->name, name))
			return call;
	errx(2, "there is no call %s", name);
}

const struct parameter *find_parameter(const struct call *call, enum kind kind, const char *name)
{
	for_each_parameter(parameter, call) if ((parameter->kind == kind ||
						 (kind >= SCALAR && parameter->kind >= SCALAR)) &&
						!strcmp(parameter->name, name)) return parameter;
	return NULL;
}

static size_t index_of(const struct trial *trial, enum kind kind, const char *name)
{
	const struct parameter *parameter = find_parameter(trial->call, kind, name);

	if (!parameter)
		errx(2, "%s has no %s", trial->call->name, name);
	return parameter - trial->call->parameters;
}

int64_t *value_of(struct trial *trial, const struct parameter *parameter)
{
	return &trial->values[parameter - trial->call->parameters];
}

bool set_value(struct trial *trial, enum kind kind, const char *name, int64_t value)
{
	const struct parameter *parameter = find_parameter(trial->call, kind, name);

	if (parameter)
		*value_of(trial, parameter) = value;
	return parameter;
}

static cudaDataType scale_type(const struct trial *trial)
{
	bool is_complex = type_is_complex(type_of(trial, "C"));

	switch (trial->values[index_of(trial, VALUE, "computeType")]) {
	case CUDA_R_16F:
	case CUBLAS_COMPUTE_16F ... CUBLAS_COMPUTE_16F_PEDANTIC:
		return CUDA_R_16F;
	case CUDA_R_32I:
	case CUBLAS_COMPUTE_32I ... CUBLAS_COMPUTE_32I_PEDANTIC:
		return CUDA_R_32I;
	case CUDA_R_64F:
	case CUDA_C_64F:
	case CUBLAS_COMPUTE_64F ... CUBLAS_COMPUTE_64F_PEDANTIC:
	case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT:
		return is_complex ? CUDA_C_64F : CUDA_R_64F;
	default:
		return is_complex ? CUDA_C_32F : CUDA_R_32F;
	}
}

cudaDataType type_of(const struct trial *trial, const char *name)
{
	const struct parameter *parameter = &trial->call->parameters[index_of(trial, SCALAR, name)];

	if (parameter->type >= 0)
		return parameter->type;
	if (find_parameter(trial->call, TYPE, name))
		return trial->values[index_of(trial, TYPE, name)];
	/* A rotation's a and c have the types of b and s. */
	return name[1] ? scale_type(trial) : type_of(trial, name[0] == 'a' ? "b" : "s");
}

void set_element(struct trial *trial, const char *name, size_t index, double _Complex value)
{
	put_element(type_of(trial, name), trial->before[index_of(trial, SCALAR, name)].elements,
		    index, value);
}

static size_t count_of(const struct trial *trial, const struct parameter *parameter)
{
	if (parameter->kind == SCALAR || parameter->kind == RESULT)
		return 1;
	return find_parameter(trial->call, VALUE, "batchCount") ? BATCH * ROOM : ROOM;
}

void set_elements(struct trial *trial, const char *name, double _Complex value)
{
	for (size_t i = 0; i < count_of(trial, find_parameter(trial->call, SCALAR, name)); i++)
		set_element(trial, name, i, value);
}

const void *result_of(const struct trial *trial, const char *name)
{
	return trial->after[index_of(trial, SCALAR, name)].elements;
}

/* A division by such a number is exact, and so is the norm of four that are equally large. */
static double _Complex on_an_axis(cudaDataType type, int size)
{
	static const double _Complex units[] = { 1, -1, I, -I };

	return size * units[next_random() % (type_is_complex(type) ? 4 : 2)];
}

static double _Complex choose_element(const struct call *call, const char *name, cudaDataType type)
{
	int real = next_random() % 7, imaginary = next_random() % 7;

	if (!strcmp(name, "alpha") || !strcmp(name, "s"))
		return 2 - I;
	if (!strcmp(name, "beta"))
		return -3 + 2 * I;
	if (!strcmp(name, "c") || !strcmp(name, "pivots"))
		return 4;
	if (!strcmp(call->routine, "nrm2"))
		return on_an_axis(type, 2);
	if (name[0] == 'A' && call->routine[0] == 't' && call->routine[2] == 's')
		return on_an_axis(type, 1 + next_random() % 2);
	return __builtin_complex(real - 3.0, imaginary - 3.0);
}

void fill_operands(struct trial *trial)
{
	seed_random(1);
	for_each_parameter(parameter, trial->call)
	{
		struct slot *slot = &trial->before[parameter - trial->call->parameters];
		cudaDataType type;

		if (parameter->kind < SCALAR)
			continue;
		type = type_of(trial, parameter->name);
		memset(slot, 0, sizeof(*slot));
		for (size_t i = 0, count = count_of(trial, parameter); i < count; i++)
			put_element(type, slot->elements, i,
				    choose_element(trial->call, parameter->name, type));
		if (!strcmp(parameter->name, "param"))
			put_element(type, slot->elements, 0, -1);
	}
}

static int64_t usual_value(const struct parameter *parameter)
{
	static const struct {
		const char *name;
		int value;
	} values[] = {
		{ "m", 5 },
		{ "n", 4 },
		{ "k", 3 },
		{ "kl", 1 },
		{ "ku", 2 },
		{ "nrhs", 2 },
		{ "batchCount", BATCH },
		{ "algo", CUBLAS_GEMM_DEFAULT },
		{ "A", 8 },
		{ "B", 12 },
		{ "C", 16 },
		{ "x", 2 },
		{ "y", 3 },
		{ "computeType", CUBLAS_COMPUTE_32F },
	};

	if (parameter->kind == STRIDE)
		return ROOM;
	for (size_t i = 0; i < ARRAY_SIZE(values) && parameter->kind <= INC; i++)
		if (!strcmp(parameter->name, values[i].name))
			return values[i].value;
	return 0;
}

struct trial *start_trial(const struct call *call)
{
	struct trial *trial = &the_trial;

	if (!device_slots) {
		MUST(cudaMalloc((void **)&device_slots, sizeof(trial->before)));
		MUST(cudaMemset(device_slots, 0, sizeof(trial->before)));
	}
	trial->call = call;
	trial->form = NARROW;
	trial->are_scalars_on_device = false;
	for_each_parameter(parameter, call) * value_of(trial, parameter) =
		parameter->kind == TYPE && call->name[0] == 'C' && call->name[1] != 'o' ?
			CUDA_C_32F :
			usual_value(parameter);
	fill_operands(trial);
	return trial;
}

static bool is_on_host(const struct trial *trial, const struct parameter *parameter)
{
	if (is_xt(trial->call))
		return true;
	return !trial->are_scalars_on_device &&
	       (parameter->kind == SCALAR || parameter->kind == RESULT ||
		!strcmp(parameter->name, "param") || !strncmp(trial->call->routine, "rotg", 4) ||
		!strcmp(trial->call->routine, "rotmg"));
}

static void *argument_at(struct trial *trial, size_t index)
{
	const struct parameter *parameter = &trial->call->parameters[index];
	struct slot *slot = is_on_host(trial, parameter) ? &trial->after[index] :
							   &device_slots[index];

	if (parameter->kind == VALUE && !strcmp(parameter->name, "info"))
		return trial->values[index] ? NULL : &trial->info;
	if (parameter->kind < SCALAR)
		return (void *)trial->values[index];
	if (trial->values[index])
		return NULL;
	return parameter->kind == INS || parameter->kind == OUTS ? (void *)slot->pointers :
								   slot->elements;
}

void *argument_of(struct trial *trial, enum kind kind, const char *name)
{
	return argument_at(trial, index_of(trial, kind, name));
}

int probe_trial(struct trial *trial)
{
	void *symbol = trial->call->symbols[trial->form], *a[MAX_PARAMETERS] = {};

	trial->info = 99;
	if (trial->form == OLD)
		return ((int (*)(struct trial *))symbol)(trial);
	for (size_t i = 0; trial->call->parameters[i].kind; i++)
		a[i] = argument_at(trial, i);
	MUST(cublasSetPointerMode(handle(), trial->are_scalars_on_device));
	return ((any_call_t)symbol)(is_xt(trial->call) ? (void *)xt_handle() : handle(), a[0], a[1],
				    a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11],
				    a[12], a[13], a[14], a[15], a[16], a[17], a[18], a[19], a[20],
				    a[21], a[22]);
}

static void move_slot(void *to, const void *from)
{
	MUST(cudaMemcpy(to, from, sizeof(struct slot), cudaMemcpyDefault));
}

int run_trial(struct trial *trial)
{
	const struct parameter *parameters = trial->call->parameters;
	int status;

	for (size_t i = 0; parameters[i].kind; i++) {
		if (parameters[i].kind < SCALAR)
			continue;
		/* In reverse, so that an array of pointers cannot pass for a stride. */
		for (int n = 0; n < BATCH; n++)
			trial->before[i].pointers[BATCH - 1 - n] =
				(char *)device_slots[i].elements +
				n * ROOM * type_size(type_of(trial, parameters[i].name));
		trial->after[i] = trial->before[i];
		if (!is_on_host(trial, &parameters[i]))
			move_slot(&device_slots[i], &trial->before[i]);
	}
	status = probe_trial(trial);
	for (size_t i = 0; parameters[i].kind; i++)
		if ((parameters[i].kind == RESULT || parameters[i].kind >= OUT) &&
		    !is_on_host(trial, &parameters[i]))
			move_slot(&trial->after[i], &device_slots[i]);
	return status;
}

unsigned int hash_results(const struct trial *trial)
{
	uint32_t hash = 0;

	/* The norm is a whole number, which NVIDIA's misses by a rounding. */
	if (!strcmp(trial->call->routine, "nrm2")) {
		double norm =
			creal(get_element(type_of(trial, "result"), result_of(trial, "result"), 0));

		if (isfinite(norm))
			return lrint(1000 * norm);
	}
	for_each_parameter(parameter,
			   trial->call) if (parameter->kind == RESULT || parameter->kind >= OUT)
		hash = 31 * hash + hash_exact(type_of(trial, parameter->name),
					      result_of(trial, parameter->name),
					      count_of(trial, parameter));
	return hash & 0xffff;
}
