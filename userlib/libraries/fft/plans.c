// SPDX-License-Identifier: MIT
/* The calls that describe a transform. Each of them comes in up to four forms. */
#include "fft.h"

/* What a call does with the description. */
struct purpose {
	const char *call;
	enum {
		ESTIMATE,
		MEASURE,
		MAKE,
		CREATE,
	} kind;
	/* The first is for MEASURE and MAKE, and the second for CREATE. */
	cufftHandle handle, *created;
	size_t *work;
};

static cufftResult check_spread(const char *call, const struct shape *shape)
{
	if (shape->is_packed && (shape->in.type == CUDA_C_32F || shape->in.type == CUDA_C_64F) &&
	    shape->out.type == shape->in.type)
		return CUFFT_SUCCESS;
	return vlib_refuse(call, CUFFT_NOT_SUPPORTED,
			   "on several devices only packed C2C and Z2Z transforms are implemented");
}

static cufftResult fulfil(struct purpose purpose, const struct description *description)
{
	struct plan plan = { .exists = true };
	cufftResult result = CUFFT_SUCCESS;

	if (purpose.kind == MEASURE || purpose.kind == MAKE)
		result = plan_get(purpose.call, purpose.handle, &plan);
	if (!result && purpose.kind == MAKE && plan.is_made)
		result = vlib_refuse(purpose.call, CUFFT_INVALID_PLAN,
				     "the handle has a plan already");
	if (!result && purpose.kind != CREATE && !purpose.work)
		result = vlib_refuse(purpose.call, CUFFT_INVALID_VALUE, "the size's place is NULL");
	if (!result && !vlib_can_write(purpose.call, "workSize", purpose.work))
		result = CUFFT_INVALID_VALUE;
	if (!result)
		result = shape_init(purpose.call, &plan.shape, description);
	if (!result && plan.nr_devices)
		result = check_spread(purpose.call, &plan.shape);
	if (!result && purpose.kind == CREATE)
		result = cufftCreate(purpose.created);
	if (result)
		return result;

	plan.is_made = true;
	if (purpose.kind == MAKE || purpose.kind == CREATE)
		plan_set(purpose.kind == MAKE ? purpose.handle : *purpose.created, &plan);
	for (int i = 0; purpose.work && i < (plan.nr_devices ?: 1); i++)
		purpose.work[i] = 0;
	return CUFFT_SUCCESS;
}

static cufftResult many64(struct purpose purpose, VGPU_CUFFT_MANY(long long))
{
	static const struct {
		cufftType type;
		cudaDataType in, out;
	} types[] = {
		{ CUFFT_C2C, CUDA_C_32F, CUDA_C_32F }, { CUFFT_Z2Z, CUDA_C_64F, CUDA_C_64F },
		{ CUFFT_R2C, CUDA_R_32F, CUDA_C_32F }, { CUFFT_D2Z, CUDA_R_64F, CUDA_C_64F },
		{ CUFFT_C2R, CUDA_C_32F, CUDA_R_32F }, { CUFFT_Z2D, CUDA_C_64F, CUDA_R_64F },
	};

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		const struct description description = {
			rank,
			n,
			{ inembed, istride, idist, types[i].in },
			{ onembed, ostride, odist, types[i].out },
			batch,
		};

		if (types[i].type == type)
			return fulfil(purpose, &description);
	}
	return vlib_refuse(purpose.call, CUFFT_INVALID_TYPE, "%d is no type of transform", type);
}

static long long *widen(long long *wide, const int *narrow, int rank)
{
	for (int axis = 0; narrow && rank <= MAX_RANK && axis < rank; axis++)
		wide[axis] = narrow[axis];
	return narrow ? wide : NULL;
}

static cufftResult many(struct purpose purpose, VGPU_CUFFT_MANY(int))
{
	long long wide[3][MAX_RANK] = {};

	return many64(purpose, rank, widen(wide[0], n, rank), widen(wide[1], inembed, rank),
		      istride, idist, widen(wide[2], onembed, rank), ostride, odist, type, batch);
}

static cufftResult packed(struct purpose purpose, int rank, int *n, cufftType type, int batch)
{
	return many(purpose, rank, n, NULL, 1, 0, NULL, 1, 0, type, batch);
}

static cufftResult of_any_type(struct purpose purpose, VGPU_CUFFT_XT_MANY)
{
	const struct description description = {
		rank,
		n,
		{ inembed, istride, idist, inputtype },
		{ onembed, ostride, odist, outputtype },
		batch,
	};
	cudaDataType real = vlib_type_real(executiontype);

	if ((real != CUDA_R_16F && real != CUDA_R_16BF && real != CUDA_R_32F &&
	     real != CUDA_R_64F) ||
	    vlib_type_real(inputtype) != real || vlib_type_real(outputtype) != real ||
	    (inputtype == real && outputtype == real))
		return vlib_refuse(purpose.call, CUFFT_INVALID_TYPE,
				   "no transform goes from %s to %s by way of %s",
				   vlib_type_name(inputtype), vlib_type_name(outputtype),
				   vlib_type_name(executiontype));
	return fulfil(purpose, &description);
}

#define UNWRAP(...) __VA_ARGS__
#define PURPOSE(kind, ...) ((struct purpose){ __func__, kind, __VA_ARGS__ })
#define MANY_ARGUMENTS rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch

#define WITH_HANDLE(make, measure, parameters, function, ...)                                 \
	cufftResult make(cufftHandle plan, UNWRAP parameters)                                 \
	{                                                                                     \
		return function(PURPOSE(MAKE, .handle = plan, .work = work), __VA_ARGS__);    \
	}                                                                                     \
	cufftResult measure(cufftHandle plan, UNWRAP parameters)                              \
	{                                                                                     \
		return function(PURPOSE(MEASURE, .handle = plan, .work = work), __VA_ARGS__); \
	}

#define ALL_FORMS(name, parameters, function, ...)                                              \
	cufftResult cufftPlan##name(cufftHandle *plan, UNWRAP parameters)                       \
	{                                                                                       \
		return function(PURPOSE(CREATE, .created = plan), __VA_ARGS__);                 \
	}                                                                                       \
	cufftResult cufftEstimate##name(UNWRAP parameters, size_t *work)                        \
	{                                                                                       \
		return function(PURPOSE(ESTIMATE, .work = work), __VA_ARGS__);                  \
	}                                                                                       \
	WITH_HANDLE(cufftMakePlan##name, cufftGetSize##name, (UNWRAP parameters, size_t *work), \
		    function, __VA_ARGS__)

ALL_FORMS(1d, (int nx, cufftType type, int batch), packed, 1, &nx, type, batch)
ALL_FORMS(2d, (int nx, int ny, cufftType type), packed, 2, ((int[]){ nx, ny }), type, 1)
ALL_FORMS(3d, (int nx, int ny, int nz, cufftType type), packed, 3, ((int[]){ nx, ny, nz }), type, 1)
ALL_FORMS(Many, (VGPU_CUFFT_MANY(int)), many, MANY_ARGUMENTS)
WITH_HANDLE(cufftMakePlanMany64, cufftGetSizeMany64, (VGPU_CUFFT_MANY(long long), size_t *work),
	    many64, MANY_ARGUMENTS)
WITH_HANDLE(cufftXtMakePlanMany, cufftXtGetSizeMany, (VGPU_CUFFT_XT_MANY), of_any_type, rank, n,
	    inembed, istride, idist, inputtype, onembed, ostride, odist, outputtype, batch, work,
	    executiontype)
