// SPDX-License-Identifier: MIT
/* Fills, in their plain and async forms. */
#include "api.h"
#include "cuda/cuda.h"

static vgpuError_t fill_1d(CUdeviceptr dst, unsigned int value, size_t size, size_t count,
			   struct vcu_order order)
{
	return vcu_fill_2d(POINTER(dst), count * size, value, size, count, 1, order);
}

VCU_API CUresult cuMemsetD8_v2(CUdeviceptr dst, unsigned char value, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = fill_1d(dst, value, sizeof(value), count, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD8_v2_ptds(CUdeviceptr dst, unsigned char value, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = fill_1d(dst, value, sizeof(value), count,
				vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count,
				 CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	if (!error)
		error = fill_1d(dst, value, sizeof(value), count, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD8Async_ptsz(CUdeviceptr dst, unsigned char value, size_t count,
				      CUstream stream)
{
	return cuMemsetD8Async(dst, value, count, vcu_per_thread(stream));
}

VCU_API CUresult cuMemsetD2D8_v2(CUdeviceptr dst, size_t pitch, unsigned char value, size_t width,
				 size_t height)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = vcu_fill_2d(POINTER(dst), pitch, value, sizeof(value), width, height,
				    vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD2D8_v2_ptds(CUdeviceptr dst, size_t pitch, unsigned char value,
				      size_t width, size_t height)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = vcu_fill_2d(POINTER(dst), pitch, value, sizeof(value), width, height,
				    vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD2D8Async(CUdeviceptr dst, size_t pitch, unsigned char value, size_t width,
				   size_t height, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	if (!error)
		error = vcu_fill_2d(POINTER(dst), pitch, value, sizeof(value), width, height,
				    vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD2D8Async_ptsz(CUdeviceptr dst, size_t pitch, unsigned char value,
					size_t width, size_t height, CUstream stream)
{
	return cuMemsetD2D8Async(dst, pitch, value, width, height, vcu_per_thread(stream));
}

VCU_API CUresult cuMemsetD16_v2(CUdeviceptr dst, unsigned short value, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = fill_1d(dst, value, sizeof(value), count, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD16_v2_ptds(CUdeviceptr dst, unsigned short value, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = fill_1d(dst, value, sizeof(value), count,
				vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD16Async(CUdeviceptr dst, unsigned short value, size_t count,
				  CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	if (!error)
		error = fill_1d(dst, value, sizeof(value), count, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD16Async_ptsz(CUdeviceptr dst, unsigned short value, size_t count,
				       CUstream stream)
{
	return cuMemsetD16Async(dst, value, count, vcu_per_thread(stream));
}

VCU_API CUresult cuMemsetD2D16_v2(CUdeviceptr dst, size_t pitch, unsigned short value, size_t width,
				  size_t height)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = vcu_fill_2d(POINTER(dst), pitch, value, sizeof(value), width, height,
				    vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD2D16_v2_ptds(CUdeviceptr dst, size_t pitch, unsigned short value,
				       size_t width, size_t height)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = vcu_fill_2d(POINTER(dst), pitch, value, sizeof(value), width, height,
				    vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD2D16Async(CUdeviceptr dst, size_t pitch, unsigned short value,
				    size_t width, size_t height, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	if (!error)
		error = vcu_fill_2d(POINTER(dst), pitch, value, sizeof(value), width, height,
				    vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD2D16Async_ptsz(CUdeviceptr dst, size_t pitch, unsigned short value,
					 size_t width, size_t height, CUstream stream)
{
	return cuMemsetD2D16Async(dst, pitch, value, width, height, vcu_per_thread(stream));
}

VCU_API CUresult cuMemsetD32_v2(CUdeviceptr dst, unsigned int value, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = fill_1d(dst, value, sizeof(value), count, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD32_v2_ptds(CUdeviceptr dst, unsigned int value, size_t count)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = fill_1d(dst, value, sizeof(value), count,
				vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned int value, size_t count,
				  CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	if (!error)
		error = fill_1d(dst, value, sizeof(value), count, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD32Async_ptsz(CUdeviceptr dst, unsigned int value, size_t count,
				       CUstream stream)
{
	return cuMemsetD32Async(dst, value, count, vcu_per_thread(stream));
}

VCU_API CUresult cuMemsetD2D32_v2(CUdeviceptr dst, size_t pitch, unsigned int value, size_t width,
				  size_t height)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = vcu_fill_2d(POINTER(dst), pitch, value, sizeof(value), width, height,
				    vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD2D32_v2_ptds(CUdeviceptr dst, size_t pitch, unsigned int value,
				       size_t width, size_t height)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = vcu_fill_2d(POINTER(dst), pitch, value, sizeof(value), width, height,
				    vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD2D32Async(CUdeviceptr dst, size_t pitch, unsigned int value, size_t width,
				    size_t height, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_IN_CALLBACK);

	if (!error)
		error = vcu_fill_2d(POINTER(dst), pitch, value, sizeof(value), width, height,
				    vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemsetD2D32Async_ptsz(CUdeviceptr dst, size_t pitch, unsigned int value,
					 size_t width, size_t height, CUstream stream)
{
	return cuMemsetD2D32Async(dst, pitch, value, width, height, vcu_per_thread(stream));
}
