// SPDX-License-Identifier: MIT
/* What every dense call does: it checks its problem, solves each item, and reports in info. */
#include <limits.h>
#include <string.h>

#include "dense.h"

/* The largest m * n whose workspaces LAPACK can count */
#define MAX_SPECTRAL_AREA 400000000

struct job {
	const struct routine *routine;
	struct problem problem;
};

struct report {
	int *info, value;
};

bool is_solver_type(cudaDataType type)
{
	return type == CUDA_R_32F || type == CUDA_R_64F || type == CUDA_C_32F || type == CUDA_C_64F;
}

static void put_info(struct vlib_op *op, int *info, int64_t item, int value)
{
	*(int *)vlib_array(op, "info", VLIB_WRITE, (void *)((uintptr_t)info + item * sizeof(int)),
			   sizeof(int), 1) = value;
}

static void run_report(struct vlib_op *op, const void *arguments)
{
	const struct report *report = arguments;

	put_info(op, report->info, 0, report->value);
}

static void follow(struct vlib_op *op, const char *name, struct operand *operand, int64_t item)
{
	const uintptr_t place = (uintptr_t)operand->address + item * sizeof(void *);

	operand->address = *(void **)vlib_array(op, name, VLIB_READ, (void *)place, sizeof(void *),
						1);
}

static void run_job(struct vlib_op *op, const void *arguments)
{
	const struct job *job = arguments;
	const void *mark = vlib_scratch_mark(op);

	for (int64_t item = 0; item < (job->problem.is_batch ? job->problem.batch : 1); item++) {
		struct problem p = job->problem;
		int info;

		if (p.is_indirect)
			follow(op, "the array of A", &p.a, item);
		if (p.is_indirect && p.nrhs)
			follow(op, "the array of B", &p.b, item);
		info = job->routine->run(op, &p, item);
		if (info == LAPACK_WORK_MEMORY_ERROR)
			vlib_fault(op, vgpuErrorMemoryAllocation, "the host is out of memory");
		if (info < 0)
			vlib_fault(op, vgpuErrorLaunchFailure, "LAPACK refuses its argument %d",
				   -info);
		if (p.info)
			put_info(op, p.info, job->routine->shares_info ? 0 : item, info);
		vlib_scratch_release(op, mark);
	}
}

/* From 1, or 0 if it is not there. */
static int place_among(const char *words, const char *word)
{
	for (int place = 1; *words; place++) {
		const size_t length = strcspn(words, " ");

		if (length == strlen(word) && !strncmp(words, word, length))
			return place;
		words += length + !!words[length];
	}
	return 0;
}

static cusolverStatus_t refuse(const char *call, cusolverDnHandle_t handle,
			       const struct routine *routine, int *info, const char *name)
{
	const int place = place_among(routine->arguments, name);
	const struct report report = { info, routine->counts_up ? place : -place };

	if (info && place)
		launch(call, handle->stream, run_report, &report, sizeof(report), 0);
	return vlib_refuse(call, routine->refusal ?: CUSOLVER_STATUS_INVALID_VALUE,
			   "the argument %s is not valid", name);
}

static cusolverStatus_t check_limits(const char *call, const struct routine *routine,
				     const struct problem *p)
{
	const int64_t sizes = p->m | p->n | p->nrhs | p->a.ld | p->b.ld | p->u.ld | p->v.ld;

	SUPPORT(sizes <= INT_MAX, "a size or a leading dimension is over %d", INT_MAX);
	SUPPORT(!routine->is_spectral || (p->m ?: p->n) * p->n <= MAX_SPECTRAL_AREA,
		"the matrix has over %d elements", MAX_SPECTRAL_AREA);
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t submit(const char *call, cusolverDnHandle_t handle, const struct routine *routine,
			const struct problem *p)
{
	const struct job job = { routine, *p };
	const double side = (double)(p->m > p->n ? p->m : p->n);
	const double work = side * side * (side + (double)p->nrhs) *
			    (routine->is_spectral ? 20 : 1);
	const char *bad;

	NEED_OBJECT(handle, DENSE_HANDLE);
	REQUIRE(is_solver_type(p->type) && !p->has_mixed_types,
		"the operands' types are not valid, or do not go together");
	bad = routine->check(p);
	if (bad)
		return refuse(call, handle, routine, p->info, bad);
	TRY(check_limits(call, routine, p));
	return launch(call, handle->stream, run_job, &job, sizeof(job),
		      p->answer ? VLIB_WAIT :
				  (work + 1000) * (double)(p->batch > 0 ? p->batch : 1));
}

cusolverStatus_t check_query(const char *call, cusolverDnHandle_t handle, bool is_valid)
{
	NEED_OBJECT(handle, DENSE_HANDLE);
	REQUIRE(is_valid, "a size, a mode or a type is not valid");
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t give_lwork(const char *call, cusolverDnHandle_t handle, bool is_valid, int *lwork)
{
	TRY(check_query(call, handle, is_valid));
	NEED_ON_HOST(lwork);
	*lwork = WORK_SIZE;
	return CUSOLVER_STATUS_SUCCESS;
}
