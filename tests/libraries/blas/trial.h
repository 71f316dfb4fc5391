/* SPDX-License-Identifier: MIT */
/* Makes any call of the table in <cublas/calls.h>, with arguments that a case can change by name. */
#ifndef VGPU_TESTS_BLAS_TRIAL_H
#define VGPU_TESTS_BLAS_TRIAL_H

#include <complex.h>
#include <cublas_api.h>
#include <stdio.h>
#include <string.h>

#include "recorded.h"

#define MAX_PARAMETERS 23
/* The problems of a batch, and the elements that each has room for in each operand. */
#define BATCH 3
#define ROOM 80

/* clang-format off */
enum kind { NONE, VALUE, ENUM, LD, INC, STRIDE, TYPE, SCALAR, RESULT, IN, INS, OUT, OUTS };
enum form { NARROW, WIDE, OLD, NR_FORMS };
/* clang-format on */

struct parameter {
	enum kind kind;
	const char *name;
	/* Of what it points to, or -1 for void. */
	int type;
};

struct trial;

struct call {
	const char *name, *routine;
	/* The symbol for each width of sizes, and a function that calls the old one. Any may be NULL. */
	void *symbols[NR_FORMS];
	struct parameter parameters[MAX_PARAMETERS + 1];
};

/* Each ends with a call that has no name. */
extern const struct call calls[], xt_calls[];

struct trial {
	const struct call *call;
	enum form form;
	bool are_scalars_on_device;
	/* For a pointer, whether it is NULL. */
	int64_t values[MAX_PARAMETERS];
	/* What each pointer points to before the call, and after it. */
	struct slot {
		cuDoubleComplex elements[BATCH * ROOM];
		void *pointers[BATCH + 1];
	} before[MAX_PARAMETERS], after[MAX_PARAMETERS];
	/* What a call that has the parameter `info` wrote there. */
	int info;
};

/* The process's, which is made when it is first needed. */
cublasHandle_t handle(void);

const struct call *find_call(const char *name);
bool is_xt(const struct call *call);
#define for_each_parameter(at, call) \
	for (const struct parameter *at = (call)->parameters; at->kind; at++)

/* Returns the one trial, with valid arguments and small whole numbers for data. */
struct trial *start_trial(const struct call *call);
/* Makes new data, which a change of types calls for. */
void fill_operands(struct trial *trial);

/* Returns NULL if the call has no such parameter. SCALAR finds any kind of pointer. */
const struct parameter *find_parameter(const struct call *call, enum kind kind, const char *name);
/* Returns whether it has. */
bool set_value(struct trial *trial, enum kind kind, const char *name, int64_t value);
int64_t *value_of(struct trial *trial, const struct parameter *parameter);
cudaDataType type_of(const struct trial *trial, const char *name);
void set_element(struct trial *trial, const char *name, size_t index, double _Complex value);
void set_elements(struct trial *trial, const char *name, double _Complex value);
const void *result_of(const struct trial *trial, const char *name);

/* The first only gives the status, and may run on any data. */
int probe_trial(struct trial *trial);
int run_trial(struct trial *trial);
/* Of all that the call may write. */
unsigned int hash_results(const struct trial *trial);

/* For the functions that call the old interface. */
void *argument_of(struct trial *trial, enum kind kind, const char *name);

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

#endif
