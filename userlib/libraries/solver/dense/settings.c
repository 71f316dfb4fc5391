// SPDX-License-Identifier: MIT
/* The handle, and the objects that choose among NVIDIA's methods or tune them. */
#include "dense.h"

HANDLE_CALLS(Dn, DENSE_HANDLE)

/* A mode is @plain, or the number after that. */
#define MODE(name, field, plain, refusal)                                                          \
	cusolverStatus_t cusolverDnSet##name(HANDLE, cusolver##name##_t mode)                      \
	{                                                                                          \
		const char *call = __func__;                                                       \
                                                                                                   \
		NEED_OBJECT(handle, DENSE_HANDLE);                                                 \
		REQUIRE_OR(refusal, mode == (plain) || mode == (plain) + 1, "there is no mode %d", \
			   mode);                                                                  \
		handle->field = mode - (plain);                                                    \
		return CUSOLVER_STATUS_SUCCESS;                                                    \
	}                                                                                          \
	cusolverStatus_t cusolverDnGet##name(HANDLE, cusolver##name##_t *mode)                     \
	{                                                                                          \
		const char *call = __func__;                                                       \
                                                                                                   \
		NEED_OBJECT(handle, DENSE_HANDLE);                                                 \
		NEED_ON_HOST(mode);                                                                \
		*mode = (plain) + handle->field;                                                   \
		return CUSOLVER_STATUS_SUCCESS;                                                    \
	}

MODE(DeterministicMode, may_vary, CUSOLVER_DETERMINISTIC_RESULTS, INTERNAL_ERROR)
MODE(MathMode, may_emulate, CUSOLVER_DEFAULT_MATH, INVALID_VALUE)

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *params)
{
	return create_object(__func__, params, DENSE_PARAMS, 0);
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params)
{
	return destroy_object(__func__, params, DENSE_PARAMS);
}

cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
					 cusolverAlgMode_t algorithm)
{
	const char *call = __func__;

	NEED_OBJECT(params, DENSE_PARAMS);
	REQUIRE(function <= CUSOLVERDN_POTRF && algorithm <= CUSOLVER_ALG_2,
		"the function %d has no algorithm %d", function, algorithm);
	return CUSOLVER_STATUS_SUCCESS;
}

struct jacobi {
	bool was_batch;
};

static cusolverStatus_t check_jacobi(const char *call, const void *info)
{
	NEED_OBJECT(info, JACOBI_INFO);
	return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t use_jacobi(const char *call, void *settings, bool is_batch)
{
	TRY(check_jacobi(call, settings));
	((struct jacobi *)settings)->was_batch = is_batch;
	return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t check_report(const char *call, cusolverDnHandle_t handle,
				     const struct jacobi *info, const void *result)
{
	NEED_OBJECT(handle, DENSE_HANDLE);
	NEED_OBJECT(info, JACOBI_INFO);
	NEED_ON_HOST(result);
	SUPPORT(!info->was_batch, "a batch has no such result");
	return CUSOLVER_STATUS_SUCCESS;
}

#define SETTER(name, setting, T)                                                     \
	cusolverStatus_t cusolverDnX##name##Set##setting(name##Info_t info, T value) \
	{                                                                            \
		return check_jacobi(__func__, info);                                 \
	}

/* The direct methods make no sweeps, and leave nothing off the diagonal. */
#define REPORT(name, what, T)                                                               \
	cusolverStatus_t cusolverDnX##name##Get##what(HANDLE, name##Info_t info, T *result) \
	{                                                                                   \
		TRY(check_report(__func__, handle, (void *)info, result));                  \
		*result = 0;                                                                \
		return CUSOLVER_STATUS_SUCCESS;                                             \
	}

#define JACOBI(Name, name)                                                                \
	cusolverStatus_t cusolverDnCreate##Name##Info(name##Info_t *info)                 \
	{                                                                                 \
		return create_object(__func__, info, JACOBI_INFO, sizeof(struct jacobi)); \
	}                                                                                 \
	cusolverStatus_t cusolverDnDestroy##Name##Info(name##Info_t info)                 \
	{                                                                                 \
		return destroy_object(__func__, info, JACOBI_INFO);                       \
	}                                                                                 \
	SETTER(name, Tolerance, double)                                                   \
	SETTER(name, MaxSweeps, int)                                                      \
	SETTER(name, SortEig, int)                                                        \
	REPORT(name, Residual, double)                                                    \
	REPORT(name, Sweeps, int)

JACOBI(Syevj, syevj)
JACOBI(Gesvdj, gesvdj)
