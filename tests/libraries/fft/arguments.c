// SPDX-License-Identifier: MIT
/* cuFFT's statuses. */
#include <cufftXt.h>

#include "recorded.h"

static cufftHandle fresh(void)
{
	cufftHandle plan;

	MUST(cufftCreate(&plan));
	return plan;
}

RECORDED_CASE(planning)
{
	int n[] = { 8, 8, 8, 8 }, small[] = { 4, 4 }, zero[] = { 0, 0 };
	long long wide[] = { 8, 8 };
	cufftHandle plan;
	size_t size;

	NOTE_STATUS(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
	NOTE_STATUS(cufftPlan1d(&plan, -4, CUFFT_C2C, 1));
	NOTE_STATUS(cufftPlan1d(&plan, 8, CUFFT_C2C, 0));
	NOTE_STATUS(cufftPlan1d(&plan, 8, CUFFT_C2C, -1));
	NOTE_STATUS(cufftPlan1d(&plan, 8, 7, 1));
	NOTE_STATUS(cufftPlan1d(NULL, 8, CUFFT_C2C, 1));
	NOTE_STATUS(cufftPlan2d(&plan, 8, 0, CUFFT_R2C));
	NOTE_STATUS(cufftPlan2d(&plan, 1, 1, CUFFT_R2C));
	NOTE_STATUS(cufftPlan3d(&plan, 8, -1, 8, CUFFT_Z2D));
	NOTE_STATUS(cufftPlanMany(&plan, 0, n, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1));
	NOTE_STATUS(cufftPlanMany(&plan, 4, n, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1));
	NOTE_STATUS(cufftPlanMany(&plan, 2, NULL, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1));
	NOTE_STATUS(cufftPlanMany(&plan, 2, n, n, 0, 64, n, 1, 64, CUFFT_C2C, 2));
	NOTE_STATUS(cufftPlanMany(&plan, 2, n, n, 1, 64, n, -1, 64, CUFFT_C2C, 2));
	NOTE_STATUS(cufftPlanMany(&plan, 2, n, n, 1, 0, n, 1, 64, CUFFT_C2C, 2));
	NOTE_STATUS(cufftPlanMany(&plan, 2, n, n, 1, 0, n, 1, 0, CUFFT_C2C, 1));
	NOTE_STATUS(cufftPlanMany(&plan, 2, n, n, 1, -64, n, 1, 64, CUFFT_C2C, 2));
	NOTE_STATUS(cufftPlanMany(&plan, 2, n, small, 1, 64, n, 1, 64, CUFFT_C2C, 2));
	NOTE_STATUS(cufftPlanMany(&plan, 2, n, zero, 1, 64, n, 1, 64, CUFFT_C2C, 2));
	NOTE_STATUS(cufftPlanMany(&plan, 1, n, zero, 1, 8, zero, 1, 8, CUFFT_C2C, 2));
	NOTE_STATUS(cufftPlanMany(&plan, 2, n, n, 1, 64, NULL, 1, 64, CUFFT_C2C, 2));
	NOTE_STATUS(cufftPlanMany(&plan, 2, n, NULL, 1, 64, n, 1, 64, CUFFT_C2C, 2));
	NOTE_STATUS(cufftPlanMany(&plan, 1, n, n, 1, 8, NULL, 1, 8, CUFFT_C2C, 2));
	NOTE_STATUS(cufftPlanMany(&plan, 1, n, NULL, 1, 8, n, 1, 8, CUFFT_C2C, 2));
	NOTE_STATUS(cufftPlanMany(&plan, 1, n, n, 1, 0, n, 1, 0, CUFFT_C2C, 1));

	NOTE_STATUS(cufftMakePlan1d(fresh(), 8, CUFFT_C2C, 1, &size));
	NOTE_STATUS(cufftMakePlan1d(fresh(), 8, CUFFT_C2C, 1, NULL));
	NOTE_STATUS(cufftMakePlan1d(12345, 8, CUFFT_C2C, 1, &size));
	NOTE_STATUS(cufftMakePlan2d(fresh(), 8, 8, CUFFT_D2Z, &size));
	NOTE_STATUS(cufftMakePlan3d(fresh(), 8, 8, 0, CUFFT_D2Z, &size));
	NOTE_STATUS(cufftMakePlanMany(fresh(), 2, n, n, 1, 64, n, 1, 64, CUFFT_C2R, 2, &size));
	NOTE_STATUS(cufftMakePlanMany64(fresh(), 2, wide, wide, 1, 64, wide, 1, 64, CUFFT_C2R, 2,
					&size));
	plan = fresh();
	NOTE_STATUS(cufftGetSize(plan, &size));
	NOTE_STATUS(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &size));
	NOTE_STATUS(cufftMakePlan1d(plan, 16, CUFFT_C2C, 1, &size));
}

RECORDED_CASE(sizes)
{
	int n[] = { 8, 8 };
	long long wide[] = { 8, 8 };
	cufftHandle plan;
	size_t size;

	NOTE_STATUS(cufftEstimate1d(8, CUFFT_C2C, 1, &size));
	NOTE_STATUS(cufftEstimate1d(8, CUFFT_C2C, 1, NULL));
	NOTE_STATUS(cufftEstimate2d(8, 0, CUFFT_C2C, &size));
	NOTE_STATUS(cufftEstimate3d(8, 8, 8, CUFFT_R2C, &size));
	NOTE_STATUS(cufftEstimateMany(2, n, NULL, 1, 0, NULL, 1, 0, CUFFT_Z2Z, 3, &size));
	NOTE_STATUS(cufftGetSize1d(fresh(), 8, CUFFT_C2C, 1, &size));
	NOTE_STATUS(cufftGetSize2d(12345, 8, 8, CUFFT_C2C, &size));
	NOTE_STATUS(cufftGetSize3d(fresh(), 8, 8, 8, 7, &size));
	NOTE_STATUS(cufftGetSizeMany(fresh(), 2, n, NULL, 1, 0, NULL, 1, 0, CUFFT_Z2Z, 3, &size));
	NOTE_STATUS(
		cufftGetSizeMany64(fresh(), 2, wide, NULL, 1, 0, NULL, 1, 0, CUFFT_Z2Z, 3, &size));
	NOTE_STATUS(cufftXtGetSizeMany(fresh(), 2, wide, NULL, 1, 0, CUDA_R_32F, NULL, 1, 0,
				       CUDA_C_32F, 3, &size, CUDA_C_32F));
	MUST(cufftPlan1d(&plan, 8, CUFFT_C2C, 1));
	NOTE_STATUS(cufftGetSize(plan, &size));
	NOTE_STATUS(cufftGetSize(plan, NULL));
}

RECORDED_CASE(types)
{
	static const struct {
		cudaDataType in, out, execution;
		long long length;
	} plans[] = {
		{ CUDA_R_32F, CUDA_R_32F, CUDA_C_32F, 8 },
		{ CUDA_C_32F, CUDA_C_64F, CUDA_C_32F, 8 },
		{ CUDA_C_32F, CUDA_C_32F, CUDA_C_64F, 8 },
		{ CUDA_R_32F, CUDA_C_32F, CUDA_R_32F, 8 },
		{ CUDA_C_32F, CUDA_R_32F, CUDA_R_32F, 8 },
		{ CUDA_C_32F, CUDA_C_32F, CUDA_R_32F, 8 },
		{ CUDA_C_32I, CUDA_C_32I, CUDA_C_32I, 8 },
		{ CUDA_C_16F, CUDA_C_16F, CUDA_C_16F, 12 },
		{ CUDA_C_16F, CUDA_C_16F, CUDA_C_32F, 8 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(plans); i++) {
		long long length = plans[i].length;
		size_t size;

		note_number(cufftXtMakePlanMany(fresh(), 1, &length, NULL, 1, 0, plans[i].in, NULL,
						1, 0, plans[i].out, 1, &size, plans[i].execution),
			    "%zu", i);
	}
}

RECORDED_CASE(running)
{
	cufftComplex *data = device_fractions(CUDA_C_32F, 64);
	cufftHandle plan, real;

	MUST(cufftPlan1d(&plan, 8, CUFFT_C2C, 1));
	MUST(cufftPlan1d(&real, 8, CUFFT_R2C, 1));
	NOTE_STATUS(cufftExecC2C(12345, data, data, CUFFT_FORWARD));
	NOTE_STATUS(cufftExecC2C(fresh(), data, data, CUFFT_FORWARD));
	NOTE_STATUS(cufftExecC2C(plan, data, data, 0));
	NOTE_STATUS(cufftExecC2C(plan, data, data, 2));
	NOTE_STATUS(cufftExecC2C(real, data, data, CUFFT_FORWARD));
	NOTE_STATUS(cufftExecR2C(plan, &data->x, data));
	NOTE_STATUS(cufftExecD2Z(real, (void *)data, (void *)data));
	NOTE_STATUS(cufftExecR2C(real, &data->y, data + 16));
	NOTE_STATUS(cufftXtExec(real, data, data + 16, CUFFT_INVERSE));
	NOTE_STATUS(cufftXtExec(real, data, data + 16, 0));
	MUST(cufftPlan1d(&real, 8, CUFFT_C2R, 1));
	NOTE_STATUS(cufftXtExec(real, data, data + 16, CUFFT_FORWARD));
	NOTE_STATUS(cudaDeviceSynchronize());
	NOTE_STATUS(cufftDestroy(plan));
	NOTE_STATUS(cufftDestroy(plan));
	NOTE_STATUS(cufftSetStream(plan, NULL));
	NOTE_STATUS(cufftSetWorkArea(plan, data));
	NOTE_STATUS(cufftSetAutoAllocation(plan, 1));
}

RECORDED_CASE(a_wild_pointer_faults)
{
	cufftHandle plan;

	MUST(cufftPlan1d(&plan, 1024, CUFFT_C2C, 1));
	NOTE_STATUS(cufftExecC2C(plan, device_fractions(CUDA_C_32F, 1024), (void *)0x10000,
				 CUFFT_FORWARD));
	NOTE_STATUS(cudaDeviceSynchronize());
}

RECORDED_CASE(the_rest)
{
	int value;

	NOTE_STATUS(cufftCreate(NULL));
	NOTE_STATUS(cufftGetVersion(NULL));
	MUST(cufftGetVersion(&value));
	note_number(value / 1000, "version");
	MUST(cufftGetProperty(MAJOR_VERSION, &value));
	note_number(value, "major");
	NOTE_STATUS(cufftGetProperty(7, &value));
	NOTE_STATUS(cufftGetProperty(MAJOR_VERSION, NULL));
	NOTE_STATUS(cufftXtSetGPUs(fresh(), 1, &(int){ 0 }));
	NOTE_STATUS(cufftXtSetGPUs(fresh(), 2, ((int[]){ 0, 99 })));
}
