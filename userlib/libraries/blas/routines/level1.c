// SPDX-License-Identifier: MIT
/* Level 1: vectors. */
#include <cblas.h>
#include <f77blas.h>
#include <math.h>
#include <sys/param.h>

#include "routine.h"

/* The terms of a sum that OpenBLAS gets at once. */
#define PIECE 1024

static cublasStatus_t shape_vectors(struct call *call, unsigned int x, unsigned int y)
{
	int64_t n = call->n < 0 ? 0 : call->n;

	/* As in BLAS, a routine of one vector takes it for empty unless it ascends. */
	if (!call->y.name && call->x.ld <= 0)
		n = 0;
	call->n = n;
	call->is_empty = !n;
	shape_vector(&call->x, n, x);
	if (y)
		shape_vector(&call->y, n, y);
	return CUBLAS_STATUS_SUCCESS;
}

/* The caller waits for an operand that the pointer mode puts on the host. */
static void place_by_mode(const struct call *call, struct operand *operand, int64_t count,
			  unsigned int access)
{
	shape_list(operand, count, access);
	operand->is_on_host = !call->are_scalars_on_device && operand->address &&
			      !vlib_is_on_device(operand->address);
}

static cublasStatus_t shape_reduction(struct call *call)
{
	shape_vectors(call, VLIB_READ, call->y.name ? VLIB_READ : 0);
	call->is_empty = false;
	place_by_mode(call, &call->result, 1, VLIB_WRITE);
	if (!call->result.address && !call->are_scalars_on_device)
		return vlib_refuse(call->name, CUBLAS_STATUS_MAPPING_ERROR, "result is NULL");
	return CUBLAS_STATUS_SUCCESS;
}

static void give(const struct problem *p, double _Complex value)
{
	vlib_store(p->call->result.type, p->result.data, value);
}

/* Those that return a number are called through CBLAS, since Fortrans differ in how they do that. */
static void nrm2(struct problem *p)
{
	give(p, BY_TYPE(p->type, cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2, p->n,
			p->x.data, p->x.ld));
}

/* In float, BLAS's sum of millions of terms may be wrong by some percent. A GPU's is not. */
static void give_sum(const struct problem *p, double _Complex (*sum_of)(const struct problem *p))
{
	struct problem piece = *p;
	double _Complex sum = 0;

	for (int64_t first = 0; first < p->n; first += PIECE) {
		piece.n = (int)MIN(PIECE, p->n - first);
		piece.x.data = view_at(&p->x, p->type, 0, first);
		if (p->y.data)
			piece.y.data = view_at(&p->y, p->type, 0, first);
		sum += sum_of(&piece);
	}
	give(p, sum);
}

static double _Complex sum_of_magnitudes(const struct problem *p)
{
	return BY_TYPE(p->type, cblas_sasum, cblas_dasum, cblas_scasum, cblas_dzasum, p->n,
		       p->x.data, p->x.ld);
}

static void asum(struct problem *p)
{
	give_sum(p, sum_of_magnitudes);
}

/* OpenBLAS's answer for a NaN depends on the processor. cuBLAS passes over it. */
static void find_extreme(struct problem *p, double sign)
{
	int64_t found = !!p->n;
	double best = NAN;

	WITH_TYPE(
		p->type, for (int i = 0; i < p->n; i++) {
			double size = sign * __real__(T)(fabs(__real__ AT(p->x, 0, i)) +
							 fabs(__imag__ AT(p->x, 0, i)));

			if (size > best || (isnan(best) && !isnan(size))) {
				best = size;
				found = i + 1;
			}
		});
	give(p, (double)found);
}

static void amax(struct problem *p)
{
	find_extreme(p, 1);
}

static void amin(struct problem *p)
{
	find_extreme(p, -1);
}

static double _Complex sum_of_products(const struct problem *p)
{
	bool conjugates = p->call->routine == &blas_dotc;
	union number sum = {};

	if (p->type == CUDA_R_32F)
		sum.narrow = cblas_sdot(p->n, p->x.data, p->x.ld, p->y.data, p->y.ld);
	else if (p->type == CUDA_R_64F)
		sum.wide = cblas_ddot(p->n, p->x.data, p->x.ld, p->y.data, p->y.ld);
	else if (p->type == CUDA_C_32F)
		(conjugates ? cblas_cdotc_sub : cblas_cdotu_sub)(p->n, p->x.data, p->x.ld,
								 p->y.data, p->y.ld, &sum);
	else
		(conjugates ? cblas_zdotc_sub : cblas_zdotu_sub)(p->n, p->x.data, p->x.ld,
								 p->y.data, p->y.ld, &sum);
	return vlib_load(p->type, &sum);
}

static void dot(struct problem *p)
{
	give_sum(p, sum_of_products);
}

static cublasStatus_t shape_scal(struct call *call)
{
	return shape_vectors(call, VLIB_UPDATE, 0);
}

/* OpenBLAS would make a NaN times 0 into 0. */
static void scal(struct problem *p)
{
	if (p->scalars[0])
		BLAS(p->type, scal, &p->n, ALPHA, VECTOR(x));
	else
		WITH_TYPE(p->type,
			  for (int i = 0; i < p->n; i++) AT(p->x, 0, i) *= (T)p->scalars[0];);
}

static cublasStatus_t shape_axpy(struct call *call)
{
	return shape_vectors(call, VLIB_READ, VLIB_UPDATE);
}

static void axpy(struct problem *p)
{
	BLAS(p->type, axpy, &p->n, ALPHA, VECTOR(x), VECTOR(y));
}

static cublasStatus_t shape_copy(struct call *call)
{
	return shape_vectors(call, VLIB_READ, VLIB_WRITE);
}

static void copy(struct problem *p)
{
	BLAS(p->type, copy, &p->n, VECTOR(x), VECTOR(y));
}

static cublasStatus_t shape_pair(struct call *call)
{
	return shape_vectors(call, VLIB_UPDATE, VLIB_UPDATE);
}

static void swap(struct problem *p)
{
	BLAS(p->type, swap, &p->n, VECTOR(x), VECTOR(y));
}

/* BLAS has no rotation with a complex sine. */
static void rot(struct problem *p)
{
	WITH_TYPE(
		p->type, for (int i = 0; i < p->n; i++) {
			T x = AT(p->x, 0, i), y = AT(p->y, 0, i), s = p->scalars[1];

			AT(p->x, 0, i) = __real__(T) p->scalars[0] * x + s * y;
			AT(p->y, 0, i) = __real__(T) p->scalars[0] * y - CONJUGATE(s) * x;
		});
}

static cublasStatus_t shape_rotm(struct call *call)
{
	shape_pair(call);
	if (call->is_empty)
		return CUBLAS_STATUS_SUCCESS;
	/* Its flag says which of the other four are set. */
	place_by_mode(call, &call->param, ARRAY_SIZE(call->rotation), VLIB_READ | VLIB_PARTLY);
	if (call->param.is_on_host) {
		vlib_convert(CUDA_R_64F, call->rotation, call->param.type, call->param.address,
			     ARRAY_SIZE(call->rotation));
		call->param = (struct operand){ .type = call->param.type };
	}
	return CUBLAS_STATUS_SUCCESS;
}

static void rotm(struct problem *p)
{
	double h[5];
	void *matrix = h;

	if (p->param.data)
		vlib_convert(p->type, h, p->call->param.type, p->param.data, ARRAY_SIZE(h));
	else
		vlib_convert(p->type, h, CUDA_R_64F, p->call->rotation, ARRAY_SIZE(h));
	if (p->type == CUDA_R_32F)
		srotm_(&p->n, VECTOR(x), VECTOR(y), matrix);
	else
		drotm_(&p->n, VECTOR(x), VECTOR(y), matrix);
}

static cublasStatus_t shape_rotg(struct call *call)
{
	place_by_mode(call, &call->a, 1, VLIB_UPDATE);
	place_by_mode(call, &call->b, 1, VLIB_UPDATE);
	place_by_mode(call, &call->c, 1, VLIB_WRITE);
	place_by_mode(call, &call->s, 1, VLIB_WRITE);
	return CUBLAS_STATUS_SUCCESS;
}

#define GET(name) vlib_load(p->call->name.type, p->name.data)
#define PUT(name, value) vlib_store(p->call->name.type, p->name.data, value)

/* These two work in double precision, whose range spares them most of their scaling. */
static void rotg(struct problem *p)
{
	double _Complex a = GET(a), b = GET(b), s = 0;
	double c;

	if (vlib_type_is_complex(p->type)) {
		zrotg_((double *)&a, (double *)&b, &c, (double *)&s);
	} else {
		drotg_((double *)&a, (double *)&b, &c, (double *)&s);
		PUT(b, b);
	}
	PUT(a, a);
	PUT(c, c);
	PUT(s, s);
}

static cublasStatus_t shape_rotmg(struct call *call)
{
	place_by_mode(call, &call->d1, 1, VLIB_UPDATE);
	place_by_mode(call, &call->d2, 1, VLIB_UPDATE);
	place_by_mode(call, &call->x1, 1, VLIB_UPDATE);
	place_by_mode(call, &call->y1, 1, VLIB_READ);
	place_by_mode(call, &call->param, 5, VLIB_UPDATE | VLIB_PARTLY);
	return CUBLAS_STATUS_SUCCESS;
}

static void rotmg(struct problem *p)
{
	double d1 = creal(GET(d1)), d2 = creal(GET(d2)), x1 = creal(GET(x1)), y1 = creal(GET(y1));
	double ratio = x1 / y1, h[5];

	vlib_convert(CUDA_R_64F, h, p->call->param.type, p->param.data, ARRAY_SIZE(h));
	/* BLAS would scale an infinity down for ever. */
	if (isinf(d1) || isinf(d2))
		d1 = d2 = NAN;
	drotmg_(&d1, &d2, &x1, &y1, h);
	/* OpenBLAS leaves this 0 if d1 was. */
	if (h[0] == 1)
		h[4] = ratio;
	vlib_convert(p->call->param.type, p->param.data, CUDA_R_64F, h, ARRAY_SIZE(h));
	PUT(d1, d1);
	PUT(d2, d2);
	PUT(x1, x1);
}

const struct routine blas_nrm2 = { shape_reduction, nrm2, TAKES_ANY_SIZE };
const struct routine blas_asum = { shape_reduction, asum, TAKES_ANY_SIZE };
const struct routine blas_amax = { shape_reduction, amax, TAKES_ANY_SIZE };
const struct routine blas_amin = { shape_reduction, amin, TAKES_ANY_SIZE };
const struct routine blas_dot = { shape_reduction, dot, TAKES_ANY_SIZE };
const struct routine blas_dotc = { shape_reduction, dot, TAKES_ANY_SIZE };
const struct routine blas_scal = { shape_scal, scal, TAKES_ANY_SIZE };
const struct routine blas_axpy = { shape_axpy, axpy, TAKES_ANY_SIZE | SCALES };
const struct routine blas_copy = { shape_copy, copy, TAKES_ANY_SIZE };
const struct routine blas_swap = { shape_pair, swap, TAKES_ANY_SIZE };
const struct routine blas_rot = { shape_pair, rot, TAKES_ANY_SIZE };
const struct routine blas_rotm = { shape_rotm, rotm, TAKES_ANY_SIZE };
const struct routine blas_rotg = { shape_rotg, rotg, TAKES_ANY_SIZE };
const struct routine blas_rotmg = { shape_rotmg, rotmg, TAKES_ANY_SIZE };
