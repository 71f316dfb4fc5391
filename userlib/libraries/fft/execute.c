// SPDX-License-Identifier: MIT
/* The calls that run a plan on one device. */
#include <math.h>

#include "fft.h"

struct execution {
	struct shape shape;
	const void *in;
	void *out;
	bool is_inverse;
};

static void *operand(struct vlib_op *op, const char *name, unsigned int access,
		     const struct shape *shape, const struct layout *side, const void *address)
{
	int64_t span = side_span(shape, side);

	if (span != side_count(shape, side))
		access |= VLIB_PARTLY;
	return vlib_array(op, name, access, address, vlib_type_size(side->type), span);
}

static void run(struct vlib_op *op, const void *arguments)
{
	const struct execution *execution = arguments;
	const struct shape *shape = &execution->shape;
	const void *in = operand(op, "the input", VLIB_READ, shape, &shape->in, execution->in);
	void *out = operand(op, "the output", VLIB_WRITE, shape, &shape->out, execution->out);

	if (!transform(shape, in, out, execution->is_inverse))
		vlib_fault(op, vgpuErrorMemoryAllocation,
			   "the host has no memory for the transform");
}

/* Like cuFFT's, each call runs the transform that was planned, whatever its own name says. */
static cufftResult execute(const char *call, cufftHandle handle, const void *in, void *out,
			   int direction)
{
	struct execution execution = { .in = in,
				       .out = out,
				       .is_inverse = direction == CUFFT_INVERSE };
	struct shape *shape = &execution.shape;
	struct plan plan;
	cufftResult result = plan_get_made(call, handle, &plan);
	double count;

	if (result)
		return result;
	*shape = plan.shape;
	if (plan.nr_devices)
		return vlib_refuse(call, CUFFT_INVALID_PLAN,
				   "a plan for several devices takes descriptors");
	if (((uintptr_t)in | (uintptr_t)out) % (2 * vlib_type_size(vlib_type_real(shape->in.type))))
		return vlib_refuse(call, CUFFT_INVALID_VALUE,
				   "an array is not aligned as a complex element");
	if ((direction != CUFFT_FORWARD && !execution.is_inverse) ||
	    !vlib_type_is_complex(execution.is_inverse ? shape->in.type : shape->out.type))
		return vlib_refuse(call, CUFFT_INVALID_VALUE, "the plan has no direction %d",
				   direction);
	if (in == out)
		transform_in_place(shape);

	count = (double)side_count(shape, &shape->in);
	return vlib_launch(call, plan.stream, run, &execution, sizeof(execution),
			   50 * count * log2(count + 1)) ?
		       CUFFT_EXEC_FAILED :
		       CUFFT_SUCCESS;
}

cufftResult cufftXtExec(cufftHandle plan, void *in, void *out, int direction)
{
	return execute(__func__, plan, in, out, direction);
}

#define PRECISION(C2C, R2C, C2R, Real, Complex)                                                \
	cufftResult cufftExec##C2C(cufftHandle plan, Complex *in, Complex *out, int direction) \
	{                                                                                      \
		return execute(__func__, plan, in, out, direction);                            \
	}                                                                                      \
	cufftResult cufftExec##R2C(cufftHandle plan, Real *in, Complex *out)                   \
	{                                                                                      \
		return execute(__func__, plan, in, out, CUFFT_FORWARD);                        \
	}                                                                                      \
	cufftResult cufftExec##C2R(cufftHandle plan, Complex *in, Real *out)                   \
	{                                                                                      \
		return execute(__func__, plan, in, out, CUFFT_INVERSE);                        \
	}

PRECISION(C2C, R2C, C2R, cufftReal, cufftComplex)
PRECISION(Z2Z, D2Z, Z2D, cufftDoubleReal, cufftDoubleComplex)
