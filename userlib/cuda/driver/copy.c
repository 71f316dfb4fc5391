// SPDX-License-Identifier: MIT
/* Copies, in their plain and async forms. */
#include "api.h"
#include "cuda/cuda.h"

/* One side of a copy, as its parameters give it. */
struct side {
	CUmemorytype type;
	const void *host;
	CUdeviceptr device;
	CUarray array;
	size_t rows;
	vgpuExtent corner;
};

static vgpuError_t place(vgpuRegion *region, struct side side, vgpuExtent extent)
{
	switch (side.type) {
	case CU_MEMORYTYPE_HOST:
		region->pointer = (void *)side.host;
		break;
	case CU_MEMORYTYPE_DEVICE:
	case CU_MEMORYTYPE_UNIFIED:
		region->pointer = POINTER(side.device);
		break;
	case CU_MEMORYTYPE_ARRAY:
		if (!side.array)
			return INVALID("an array is NULL");
		return vcu_place_in_array(region, side.array, side.corner, extent);
	default:
		return INVALID("%d is not a type of memory", side.type);
	}
	return vcu_place_box(region, side.rows ?: side.corner.height + extent.height, side.corner,
			     extent);
}

/* libvgpu then holds each side to what it is said to be. */
static vgpuMemcpyKind kind_between(CUmemorytype dst, CUmemorytype src)
{
	if (dst == CU_MEMORYTYPE_UNIFIED || src == CU_MEMORYTYPE_UNIFIED)
		return vgpuMemcpyDefault;
	if (dst == CU_MEMORYTYPE_HOST)
		return src == CU_MEMORYTYPE_HOST ? vgpuMemcpyHostToHost : vgpuMemcpyDeviceToHost;
	return src == CU_MEMORYTYPE_HOST ? vgpuMemcpyHostToDevice : vgpuMemcpyDeviceToDevice;
}

vgpuError_t copy_3d_params(vgpuMemcpy3DParams *copy, const CUDA_MEMCPY3D *params)
{
	struct side src, dst;

	if (!params)
		return INVALID("params is NULL");
	*copy = (vgpuMemcpy3DParams){
		.src.rowPitch = params->srcPitch ?: params->srcXInBytes + params->WidthInBytes,
		.dst.rowPitch = params->dstPitch ?: params->dstXInBytes + params->WidthInBytes,
		.extent = { params->WidthInBytes, params->Height, params->Depth },
		.kind = kind_between(params->dstMemoryType, params->srcMemoryType),
	};
	src = (struct side){
		params->srcMemoryType, params->srcHost,
		params->srcDevice,     params->srcArray,
		params->srcHeight,     { params->srcXInBytes, params->srcY, params->srcZ }
	};
	dst = (struct side){
		params->dstMemoryType, params->dstHost,
		params->dstDevice,     params->dstArray,
		params->dstHeight,     { params->dstXInBytes, params->dstY, params->dstZ }
	};
	return place(&copy->src, src, copy->extent) ?: place(&copy->dst, dst, copy->extent);
}

static vgpuError_t copy_3d(const CUDA_MEMCPY3D *params, struct vcu_order order)
{
	vgpuMemcpy3DParams copy;

	return copy_3d_params(&copy, params) ?: vcu_copy_declared(copy, order);
}

static vgpuError_t copy_2d(const CUDA_MEMCPY2D *flat, struct vcu_order order)
{
	CUDA_MEMCPY3D box;

	if (!flat)
		return INVALID("params is NULL");
	box = (CUDA_MEMCPY3D){
		.srcXInBytes = flat->srcXInBytes,
		.srcY = flat->srcY,
		.srcMemoryType = flat->srcMemoryType,
		.srcHost = flat->srcHost,
		.srcDevice = flat->srcDevice,
		.srcArray = flat->srcArray,
		.srcPitch = flat->srcPitch,
		.dstXInBytes = flat->dstXInBytes,
		.dstY = flat->dstY,
		.dstMemoryType = flat->dstMemoryType,
		.dstHost = flat->dstHost,
		.dstDevice = flat->dstDevice,
		.dstArray = flat->dstArray,
		.dstPitch = flat->dstPitch,
		.WidthInBytes = flat->WidthInBytes,
		.Height = flat->Height,
		.Depth = 1,
	};
	return copy_3d(&box, order);
}

/* The struct for peers is the plain one, with contexts in its reserved fields. */
static vgpuError_t copy_3d_peer(const CUDA_MEMCPY3D_PEER *params, struct vcu_order order)
{
	CUDA_MEMCPY3D plain;
	vgpuError_t error;

	if (!params)
		return INVALID("params is NULL");
	memcpy(&plain, params, sizeof(plain));
	error = vcu_check_context(params->srcContext);
	if (!error)
		error = vcu_check_context(params->dstContext);
	return error ?: copy_3d(&plain, order);
}

static vgpuError_t copy_1d(uintptr_t dst, uintptr_t src, size_t size, vgpuMemcpyKind kind,
			   struct vcu_order order)
{
	return vcu_copy(vcu_copy_1d(POINTER(dst), POINTER(src), size, kind), order);
}

static vgpuError_t copy_peer(uintptr_t dst, uintptr_t src, size_t size, struct vcu_order order)
{
	return vcu_copy_declared(
		vcu_copy_1d(POINTER(dst), POINTER(src), size, vgpuMemcpyDeviceToDevice), order);
}

VCU_API CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_1d(dst, src, size, vgpuMemcpyDefault, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpy_ptds(CUdeviceptr dst, CUdeviceptr src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_1d(dst, src, size, vgpuMemcpyDefault,
				vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT);

	if (!error)
		error = copy_1d(dst, src, size, vgpuMemcpyDefault, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyAsync_ptsz(CUdeviceptr dst, CUdeviceptr src, size_t size, CUstream stream)
{
	return cuMemcpyAsync(dst, src, size, vcu_per_thread(stream));
}

VCU_API CUresult cuMemcpyPeer(CUdeviceptr dst, CUcontext dst_context, CUdeviceptr src,
			      CUcontext src_context, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_peer(dst, src, size, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyPeer_ptds(CUdeviceptr dst, CUcontext dst_context, CUdeviceptr src,
				   CUcontext src_context, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_peer(dst, src, size, vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyPeerAsync(CUdeviceptr dst, CUcontext dst_context, CUdeviceptr src,
				   CUcontext src_context, size_t size, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_UNCAPTURED);

	if (!error)
		error = copy_peer(dst, src, size, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyPeerAsync_ptsz(CUdeviceptr dst, CUcontext dst_context, CUdeviceptr src,
					CUcontext src_context, size_t size, CUstream stream)
{
	return cuMemcpyPeerAsync(dst, dst_context, src, src_context, size, vcu_per_thread(stream));
}

VCU_API CUresult cuMemcpyHtoD_v2(CUdeviceptr dst, const void *src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_1d(dst, (uintptr_t)src, size, vgpuMemcpyHostToDevice,
				vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyHtoD_v2_ptds(CUdeviceptr dst, const void *src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_1d(dst, (uintptr_t)src, size, vgpuMemcpyHostToDevice,
				vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr dst, const void *src, size_t size,
				      CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT);

	if (!error)
		error = copy_1d(dst, (uintptr_t)src, size, vgpuMemcpyHostToDevice,
				vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyHtoDAsync_v2_ptsz(CUdeviceptr dst, const void *src, size_t size,
					   CUstream stream)
{
	return cuMemcpyHtoDAsync_v2(dst, src, size, vcu_per_thread(stream));
}

VCU_API CUresult cuMemcpyDtoH_v2(void *dst, CUdeviceptr src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_1d((uintptr_t)dst, src, size, vgpuMemcpyDeviceToHost,
				vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyDtoH_v2_ptds(void *dst, CUdeviceptr src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_1d((uintptr_t)dst, src, size, vgpuMemcpyDeviceToHost,
				vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyDtoHAsync_v2(void *dst, CUdeviceptr src, size_t size, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT);

	if (!error)
		error = copy_1d((uintptr_t)dst, src, size, vgpuMemcpyDeviceToHost,
				vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyDtoHAsync_v2_ptsz(void *dst, CUdeviceptr src, size_t size, CUstream stream)
{
	return cuMemcpyDtoHAsync_v2(dst, src, size, vcu_per_thread(stream));
}

VCU_API CUresult cuMemcpyDtoD_v2(CUdeviceptr dst, CUdeviceptr src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_1d(dst, src, size, vgpuMemcpyDeviceToDevice, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyDtoD_v2_ptds(CUdeviceptr dst, CUdeviceptr src, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_1d(dst, src, size, vgpuMemcpyDeviceToDevice,
				vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr dst, CUdeviceptr src, size_t size,
				      CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT);

	if (!error)
		error = copy_1d(dst, src, size, vgpuMemcpyDeviceToDevice, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpyDtoDAsync_v2_ptsz(CUdeviceptr dst, CUdeviceptr src, size_t size,
					   CUstream stream)
{
	return cuMemcpyDtoDAsync_v2(dst, src, size, vcu_per_thread(stream));
}

VCU_API CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D *params)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: copy_2d(params, vcu_blocking(NULL)));
}

VCU_API CUresult cuMemcpy2D_v2_ptds(const CUDA_MEMCPY2D *params)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: copy_2d(params, vcu_blocking(vgpuStreamPerThread)));
}

VCU_API CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *params, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT);

	return finish_call(__func__, error ?: copy_2d(params, vcu_queued(stream)));
}

VCU_API CUresult cuMemcpy2DAsync_v2_ptsz(const CUDA_MEMCPY2D *params, CUstream stream)
{
	return cuMemcpy2DAsync_v2(params, vcu_per_thread(stream));
}

VCU_API CUresult cuMemcpy3D_v2(const CUDA_MEMCPY3D *params)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: copy_3d(params, vcu_blocking(NULL)));
}

VCU_API CUresult cuMemcpy3D_v2_ptds(const CUDA_MEMCPY3D *params)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: copy_3d(params, vcu_blocking(vgpuStreamPerThread)));
}

VCU_API CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D *params, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT);

	return finish_call(__func__, error ?: copy_3d(params, vcu_queued(stream)));
}

VCU_API CUresult cuMemcpy3DAsync_v2_ptsz(const CUDA_MEMCPY3D *params, CUstream stream)
{
	return cuMemcpy3DAsync_v2(params, vcu_per_thread(stream));
}

VCU_API CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *params)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: copy_3d_peer(params, vcu_blocking(NULL)));
}

VCU_API CUresult cuMemcpy3DPeer_ptds(const CUDA_MEMCPY3D_PEER *params)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	if (!error)
		error = copy_3d_peer(params, vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *params, CUstream stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_CONTEXT | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: copy_3d_peer(params, vcu_queued(stream)));
}

VCU_API CUresult cuMemcpy3DPeerAsync_ptsz(const CUDA_MEMCPY3D_PEER *params, CUstream stream)
{
	return cuMemcpy3DPeerAsync(params, vcu_per_thread(stream));
}

VCU_API CUresult cuMemcpy2DUnaligned_v2(const CUDA_MEMCPY2D *params)
{
	return finish_call(__func__, vcu_enter(VCU_CONTEXT) ?: copy_2d(params, vcu_blocking(NULL)));
}

VCU_API CUresult cuMemcpy2DUnaligned_v2_ptds(const CUDA_MEMCPY2D *params)
{
	vgpuError_t error = vcu_enter(VCU_CONTEXT);

	return finish_call(__func__, error ?: copy_2d(params, vcu_blocking(vgpuStreamPerThread)));
}
