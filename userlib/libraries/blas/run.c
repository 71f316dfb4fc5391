// SPDX-License-Identifier: MIT
/* Runs a call in its stream: opens the operands of each problem, and has its routine solve that. */
#include "blas.h"

/* About what opening the operands of a problem costs, in arithmetic operations. */
#define PROBLEM_WORK 1000

static struct problem describe(struct vlib_op *op, const struct call *call)
{
	return (struct problem){
		.op = op,
		.call = call,
		.type = call->arithmetic,
		.m = call->m,
		.n = call->n,
		.k = call->k,
		.kl = call->kl,
		.ku = call->ku,
		.nrhs = call->nrhs,
		.transa = (vlib_type_is_complex(call->arithmetic) ? "NTC" : "NTT")[call->transa],
		.transb = (vlib_type_is_complex(call->arithmetic) ? "NTC" : "NTT")[call->transb],
		.uplo = "LU"[call->uplo],
		.side = "LR"[call->side],
		.diag = "NU"[call->diag],
		.scalars = { 1, !(call->routine->flags & REPLACES) },
	};
}

static bool has_empty_input(const struct call *call)
{
	return call->A.access == VLIB_READ && (!call->A.rows || !call->A.columns);
}

/* BLAS reads nothing that it would multiply by zero, so that may be unset or NULL. */
static void spare_operands(struct call *call, const struct problem *p, bool only_scales)
{
	unsigned int flags = call->routine->flags;

	if (flags & ADDS) {
		call->A.access = p->scalars[0] ? VLIB_READ : 0;
		call->B.access = p->scalars[1] ? VLIB_READ : 0;
	}
	for (size_t i = 0; i < NR_OPERANDS && (flags & SCALES); i++) {
		unsigned int *access = &call->operands[i].access;

		if (only_scales && !(*access & VLIB_WRITE))
			*access = 0;
		else if ((*access & VLIB_WRITE) && !p->scalars[1] &&
			 (only_scales || call->beta.name))
			*access &= ~VLIB_READ;
	}
}

static void scale_output(const struct problem *p)
{
	for (size_t i = 0; i < NR_OPERANDS; i++) {
		const struct operand *output = &p->call->operands[i];

		if (!output->access)
			continue;
		scale_view(&p->views[i], p->type, output->rows, output->columns, output->access,
			   p->scalars[1]);
		if (p->call->routine->flags & HERMITIAN)
			make_diagonal_real(&p->views[i], p->type, output->rows);
	}
}

static void solve(struct problem *p, int64_t number, bool only_scales)
{
	const struct operand *operands = p->call->operands;
	const void *mark = vlib_scratch_mark(p->op);

	for (size_t i = 0; i < NR_OPERANDS; i++)
		if (operands[i].access)
			p->views[i] = view_open(p->op, &operands[i], number, p->type);
	if (only_scales)
		scale_output(p);
	else
		p->call->routine->solve(p);
	for (size_t i = 0; i < NR_OPERANDS; i++)
		view_close(&operands[i], &p->views[i], p->type);
	vlib_scratch_release(p->op, mark);
}

static void run(struct vlib_op *op, const void *arguments)
{
	struct call call = *(const struct call *)arguments;
	struct problem p = describe(op, &call);
	union number numbers[2];
	bool only_scales;

	if (call.alpha.name && !call.alpha.access)
		p.scalars[0] = vlib_scalar_value(op, call.alpha.name, &call.scalars[0]);
	if (call.beta.name && !call.beta.access)
		p.scalars[1] = vlib_scalar_value(op, call.beta.name, &call.scalars[1]);
	p.alpha.data = make_number(&numbers[0], p.type, p.scalars[0]);
	p.beta.data = make_number(&numbers[1], p.type, p.scalars[1]);
	only_scales = (call.routine->flags & SCALES) && (!p.scalars[0] || has_empty_input(&call));
	if (only_scales && p.scalars[1] == 1)
		return;
	spare_operands(&call, &p, only_scales);
	for (int64_t i = 0; i < call.batchCount; i++)
		solve(&p, i, only_scales);
}

/* It need only be right to within a small factor. */
static double work_of(const struct call *call)
{
	double elements = 0, depth = 1;

	for (const struct operand *at = call->operands; at < call->operands + NR_OPERANDS; at++) {
		if (at->is_on_host)
			return VLIB_WAIT;
		elements += (double)at->rows * (double)at->columns;
	}
	if (!call->x.is_vector)
		depth += (double)(call->k ?: call->n);
	return (elements * depth + PROBLEM_WORK) * (double)call->batchCount;
}

cublasStatus_t call_launch(const struct call *call, cudaStream_t stream)
{
	if (call->is_empty)
		return CUBLAS_STATUS_SUCCESS;
	return blas_launch_status(
		vlib_launch(call->name, stream, run, call, sizeof(*call), work_of(call)));
}
