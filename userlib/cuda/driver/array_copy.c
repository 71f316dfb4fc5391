// SPDX-License-Identifier: MIT
/* Copies to and from one-dimensional arrays. */
#include "api.h"
#include "cuda/cuda.h"

static vgpuError_t copy_in(CUarray dst, size_t offset, const void *src, size_t size,
			   vgpuMemcpyKind kind, struct vcu_order order)
{
	vgpuMemcpy3DParams copy = vcu_copy_1d(NULL, src, size, kind);
	struct vcu_spot to = { dst, offset };

	return NEED(dst) ?: vcu_copy_run(copy, &to, NULL, order);
}

static vgpuError_t copy_out(void *dst, CUarray src, size_t offset, size_t size, vgpuMemcpyKind kind,
			    struct vcu_order order)
{
	vgpuMemcpy3DParams copy = vcu_copy_1d(dst, NULL, size, kind);
	struct vcu_spot from = { src, offset };

	return NEED(src) ?: vcu_copy_run(copy, NULL, &from, order);
}

static vgpuError_t copy_between(CUarray dst, size_t dst_offset, CUarray src, size_t src_offset,
				size_t size, struct vcu_order order)
{
	vgpuMemcpy3DParams copy = vcu_copy_1d(NULL, NULL, size, vgpuMemcpyDeviceToDevice);
	struct vcu_spot to = { dst, dst_offset };
	struct vcu_spot from = { src, src_offset };

	return NEED(dst) ?: NEED(src) ?: vcu_copy_run(copy, &to, &from, order);
}

VCU_API CUresult cuMemcpyHtoA_v2(CUarray dst, size_t offset, const void *src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_in(dst, offset, src, size, vgpuMemcpyHostToDevice, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyHtoA_v2_ptds(CUarray dst, size_t offset, const void *src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_in(dst, offset, src, size, vgpuMemcpyHostToDevice,
				vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyHtoAAsync_v2(CUarray dst, size_t offset, const void *src, size_t size,
				      CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT);

	if (!error)
		error = copy_in(dst, offset, src, size, vgpuMemcpyHostToDevice, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyHtoAAsync_v2_ptsz(CUarray dst, size_t offset, const void *src, size_t size,
					   CUstream stream)
{
	return cuMemcpyHtoAAsync_v2(dst, offset, src, size, vcu_per_thread(stream));
}

VCU_API CUresult cuMemcpyAtoH_v2(void *dst, CUarray src, size_t offset, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_out(dst, src, offset, size, vgpuMemcpyDeviceToHost,
				 vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyAtoH_v2_ptds(void *dst, CUarray src, size_t offset, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_out(dst, src, offset, size, vgpuMemcpyDeviceToHost,
				 vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyAtoHAsync_v2(void *dst, CUarray src, size_t offset, size_t size,
				      CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT);

	if (!error)
		error = copy_out(dst, src, offset, size, vgpuMemcpyDeviceToHost,
				 vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyAtoHAsync_v2_ptsz(void *dst, CUarray src, size_t offset, size_t size,
					   CUstream stream)
{
	return cuMemcpyAtoHAsync_v2(dst, src, offset, size, vcu_per_thread(stream));
}

VCU_API CUresult cuMemcpyDtoA_v2(CUarray dst, size_t offset, CUdeviceptr src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_in(dst, offset, POINTER(src), size, vgpuMemcpyDeviceToDevice,
				vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyDtoA_v2_ptds(CUarray dst, size_t offset, CUdeviceptr src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_in(dst, offset, POINTER(src), size, vgpuMemcpyDeviceToDevice,
				vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyAtoD_v2(CUdeviceptr dst, CUarray src, size_t offset, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_out(POINTER(dst), src, offset, size, vgpuMemcpyDeviceToDevice,
				 vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyAtoD_v2_ptds(CUdeviceptr dst, CUarray src, size_t offset, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_out(POINTER(dst), src, offset, size, vgpuMemcpyDeviceToDevice,
				 vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyAtoA_v2(CUarray dst, size_t dst_offset, CUarray src, size_t src_offset,
				 size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_between(dst, dst_offset, src, src_offset, size, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyAtoA_v2_ptds(CUarray dst, size_t dst_offset, CUarray src,
				      size_t src_offset, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_between(dst, dst_offset, src, src_offset, size,
				     vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}
