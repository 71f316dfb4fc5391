// SPDX-License-Identifier: MIT
/* Copies and fills. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

static vgpuError_t place(vgpuRegion *region, struct cudaPitchedPtr box, struct cudaPos corner,
			 vgpuExtent extent)
{
	*region = (vgpuRegion){ box.ptr, box.pitch };
	return vcu_place_box(region, box.ysize, (vgpuExtent){ corner.x, corner.y, corner.z },
			     extent);
}

static vgpuError_t place_either(vgpuRegion *region, cudaArray_t array, struct cudaPitchedPtr box,
				struct cudaPos corner, size_t texel, vgpuExtent extent)
{
	if ((array && box.ptr) || __builtin_mul_overflow(corner.x, texel, &corner.x))
		return INVALID(
			"a side of the copy has both an array and a pointer, or no such place");
	if (!array)
		return place(region, box, corner, extent);
	return vcu_place_in_array(region, array, (vgpuExtent){ corner.x, corner.y, corner.z },
				  extent);
}

/* Where there is an array, the width and the places on both sides are in its texels. */
vgpuError_t copy_3d_params(vgpuMemcpy3DParams *copy, const struct cudaMemcpy3DParms *params)
{
	size_t src_texel = 1, dst_texel = 1;
	vgpuError_t error;

	if (!params)
		return INVALID("params is NULL");
	error = params->srcArray ? vcu_texel_size(&src_texel, params->srcArray) : vgpuSuccess;
	if (!error)
		error = params->dstArray ? vcu_texel_size(&dst_texel, params->dstArray) :
					   vgpuSuccess;
	if (error)
		return error;
	if (params->srcArray && params->dstArray && src_texel != dst_texel)
		return INVALID("the arrays' texels differ in size");
	if (params->srcArray &&
	    (params->kind == cudaMemcpyHostToHost || params->kind == cudaMemcpyHostToDevice))
		return DISALLOWED("the kind of copy has an array on the host");
	if (params->srcArray || params->dstArray)
		src_texel = dst_texel = params->srcArray ? src_texel : dst_texel;
	*copy = (vgpuMemcpy3DParams){
		.extent = { params->extent.width, params->extent.height, params->extent.depth },
		.kind = params->kind,
	};
	if (__builtin_mul_overflow(copy->extent.width, src_texel, &copy->extent.width))
		return INVALID("the box is too wide");
	error = place_either(&copy->dst, params->dstArray, params->dstPtr, params->dstPos,
			     dst_texel, copy->extent);
	if (!error)
		error = place_either(&copy->src, params->srcArray, params->srcPtr, params->srcPos,
				     src_texel, copy->extent);
	return error;
}

static vgpuError_t peer_3d_params(vgpuMemcpy3DParams *copy,
				  const struct cudaMemcpy3DPeerParms *params)
{
	struct cudaMemcpy3DParms plain;
	vgpuError_t error;

	if (!params)
		return INVALID("params is NULL");
	plain = (struct cudaMemcpy3DParms){ params->srcArray, params->srcPos,
					    params->srcPtr,   params->dstArray,
					    params->dstPos,   params->dstPtr,
					    params->extent,   cudaMemcpyDeviceToDevice };
	error = vcu_check_device(params->srcDevice);
	if (!error)
		error = vcu_check_device(params->dstDevice);
	return error ?: copy_3d_params(copy, &plain);
}

/* @across is the kind of copy that has the host at the other end. */
static vgpuError_t find_in_symbol(void **pointer, const void *symbol, size_t size, size_t offset,
				  enum cudaMemcpyKind kind, enum cudaMemcpyKind across)
{
	size_t total;
	vgpuError_t error = vcu_variable(pointer, &total, symbol);

	if (error)
		return error;
	if (offset > total || size > total - offset)
		return INVALID("%zu bytes at offset %zu exceed the variable's %zu", size, offset,
			       total);
	if (kind != across && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
		return FAILURE(vgpuErrorInvalidMemcpyDirection,
			       "the kind of copy has the variable on the host");
	*pointer = (char *)*pointer + offset;
	return vgpuSuccess;
}

vgpuError_t to_symbol_params(vgpuMemcpy3DParams *copy, const void *symbol, const void *src,
			     size_t size, size_t offset, enum cudaMemcpyKind kind)
{
	*copy = vcu_copy_1d(NULL, src, size, kind);
	return find_in_symbol(&copy->dst.pointer, symbol, size, offset, kind,
			      cudaMemcpyHostToDevice);
}

vgpuError_t from_symbol_params(vgpuMemcpy3DParams *copy, void *dst, const void *symbol, size_t size,
			       size_t offset, enum cudaMemcpyKind kind)
{
	*copy = vcu_copy_1d(dst, NULL, size, kind);
	return find_in_symbol(&copy->src.pointer, symbol, size, offset, kind,
			      cudaMemcpyDeviceToHost);
}

static vgpuError_t copy_3d(const struct cudaMemcpy3DParms *params, struct vcu_order order)
{
	vgpuMemcpy3DParams copy;

	return copy_3d_params(&copy, params) ?: vcu_copy(copy, order);
}

static vgpuError_t copy_3d_peer(const struct cudaMemcpy3DPeerParms *params, struct vcu_order order)
{
	vgpuMemcpy3DParams copy;

	return peer_3d_params(&copy, params) ?: vcu_copy_declared(copy, order);
}

static vgpuError_t copy_to_symbol(const void *symbol, const void *src, size_t size, size_t offset,
				  enum cudaMemcpyKind kind, struct vcu_order order)
{
	vgpuMemcpy3DParams copy;

	return to_symbol_params(&copy, symbol, src, size, offset, kind) ?: vcu_copy(copy, order);
}

static vgpuError_t copy_from_symbol(void *dst, const void *symbol, size_t size, size_t offset,
				    enum cudaMemcpyKind kind, struct vcu_order order)
{
	vgpuMemcpy3DParams copy;

	return from_symbol_params(&copy, dst, symbol, size, offset, kind) ?: vcu_copy(copy, order);
}

static vgpuError_t copy_peer(void *dst, int dst_device, const void *src, int src_device,
			     size_t size, struct vcu_order order)
{
	vgpuError_t error;

	error = vcu_check_device(dst_device);
	if (!error)
		error = vcu_check_device(src_device);
	if (!error)
		error = vcu_copy_declared(vcu_copy_1d(dst, src, size, cudaMemcpyDeviceToDevice),
					  order);
	return error;
}

static vgpuError_t fill_3d(struct cudaPitchedPtr box, int value, struct cudaExtent extent,
			   struct vcu_order order)
{
	vgpuMemset3DParams params = {
		.extent = { extent.width, extent.height, extent.depth },
		.patternSize = 1,
		.pattern = { (unsigned char)value },
	};
	vgpuError_t error;

	if (!box.ysize && extent.width && extent.height && extent.depth)
		return DISALLOWED("a slice has no rows");
	if (extent.height == 1 && extent.depth == 1)
		box.pitch = 0;
	error = place(&params.dst, box, (struct cudaPos){}, params.extent);
	if (error == vgpuErrorInvalidPitchValue)
		return vgpuErrorInvalidValue;
	return error ?: vcu_fill(&params, order);
}

VCU_API cudaError_t cudaMemcpy(void *dst, const void *src, size_t size, enum cudaMemcpyKind kind)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy(vcu_copy_1d(dst, src, size, kind), vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy_ptds(void *dst, const void *src, size_t size,
				    enum cudaMemcpyKind kind)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy(vcu_copy_1d(dst, src, size, kind),
				 vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t size,
				    enum cudaMemcpyKind kind, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vcu_copy(vcu_copy_1d(dst, src, size, kind), vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyAsync_ptsz(void *dst, const void *src, size_t size,
					 enum cudaMemcpyKind kind, cudaStream_t stream)
{
	return cudaMemcpyAsync(dst, src, size, kind, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemcpy2D(void *dst, size_t dst_pitch, const void *src, size_t src_pitch,
				 size_t width, size_t height, enum cudaMemcpyKind kind)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy(vcu_copy_2d(dst, dst_pitch, src, src_pitch, width, height, kind),
				 vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy2D_ptds(void *dst, size_t dst_pitch, const void *src,
				      size_t src_pitch, size_t width, size_t height,
				      enum cudaMemcpyKind kind)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy(vcu_copy_2d(dst, dst_pitch, src, src_pitch, width, height, kind),
				 vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy2DAsync(void *dst, size_t dst_pitch, const void *src,
				      size_t src_pitch, size_t width, size_t height,
				      enum cudaMemcpyKind kind, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vcu_copy(vcu_copy_2d(dst, dst_pitch, src, src_pitch, width, height, kind),
				 vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy2DAsync_ptsz(void *dst, size_t dst_pitch, const void *src,
					   size_t src_pitch, size_t width, size_t height,
					   enum cudaMemcpyKind kind, cudaStream_t stream)
{
	return cudaMemcpy2DAsync(dst, dst_pitch, src, src_pitch, width, height, kind,
				 vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *params)
{
	return finish_call(__func__, vcu_enter(VCU_RUNTIME) ?: copy_3d(params, vcu_blocking(NULL)));
}

VCU_API cudaError_t cudaMemcpy3D_ptds(const struct cudaMemcpy3DParms *params)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: copy_3d(params, vcu_blocking(vgpuStreamPerThread)));
}

VCU_API cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *params, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	return finish_call(__func__, error ?: copy_3d(params, vcu_queued(stream)));
}

VCU_API cudaError_t cudaMemcpy3DAsync_ptsz(const struct cudaMemcpy3DParms *params,
					   cudaStream_t stream)
{
	return cudaMemcpy3DAsync(params, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemcpyPeer(void *dst, int dst_device, const void *src, int src_device,
				   size_t size)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = copy_peer(dst, dst_device, src, src_device, size, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyPeer_ptds(void *dst, int dst_device, const void *src, int src_device,
					size_t size)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = copy_peer(dst, dst_device, src, src_device, size,
				  vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyPeerAsync(void *dst, int dst_device, const void *src, int src_device,
					size_t size, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNCAPTURED);

	if (!error)
		error = copy_peer(dst, dst_device, src, src_device, size, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyPeerAsync_ptsz(void *dst, int dst_device, const void *src,
					     int src_device, size_t size, cudaStream_t stream)
{
	return cudaMemcpyPeerAsync(dst, dst_device, src, src_device, size, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *params)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: copy_3d_peer(params, vcu_blocking(NULL)));
}

VCU_API cudaError_t cudaMemcpy3DPeer_ptds(const struct cudaMemcpy3DPeerParms *params)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = copy_3d_peer(params, vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *params,
					  cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME | VCU_UNCAPTURED);

	return finish_call(__func__, error ?: copy_3d_peer(params, vcu_queued(stream)));
}

VCU_API cudaError_t cudaMemcpy3DPeerAsync_ptsz(const struct cudaMemcpy3DPeerParms *params,
					       cudaStream_t stream)
{
	return cudaMemcpy3DPeerAsync(params, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t size,
				       size_t offset, enum cudaMemcpyKind kind)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = copy_to_symbol(symbol, src, size, offset, kind, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyToSymbol_ptds(const void *symbol, const void *src, size_t size,
					    size_t offset, enum cudaMemcpyKind kind)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = copy_to_symbol(symbol, src, size, offset, kind,
				       vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t size,
					    size_t offset, enum cudaMemcpyKind kind,
					    cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = copy_to_symbol(symbol, src, size, offset, kind, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyToSymbolAsync_ptsz(const void *symbol, const void *src, size_t size,
						 size_t offset, enum cudaMemcpyKind kind,
						 cudaStream_t stream)
{
	return cudaMemcpyToSymbolAsync(symbol, src, size, offset, kind, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t size, size_t offset,
					 enum cudaMemcpyKind kind)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = copy_from_symbol(dst, symbol, size, offset, kind, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyFromSymbol_ptds(void *dst, const void *symbol, size_t size,
					      size_t offset, enum cudaMemcpyKind kind)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = copy_from_symbol(dst, symbol, size, offset, kind,
					 vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t size,
					      size_t offset, enum cudaMemcpyKind kind,
					      cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = copy_from_symbol(dst, symbol, size, offset, kind, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyFromSymbolAsync_ptsz(void *dst, const void *symbol, size_t size,
						   size_t offset, enum cudaMemcpyKind kind,
						   cudaStream_t stream)
{
	return cudaMemcpyFromSymbolAsync(dst, symbol, size, offset, kind, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemset(void *dst, int value, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_fill_2d(dst, size, value, 1, size, 1, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemset_ptds(void *dst, int value, size_t size)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_fill_2d(dst, size, value, 1, size, 1,
				    vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemsetAsync(void *dst, int value, size_t size, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vcu_fill_2d(dst, size, value, 1, size, 1, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemsetAsync_ptsz(void *dst, int value, size_t size, cudaStream_t stream)
{
	return cudaMemsetAsync(dst, value, size, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemset2D(void *dst, size_t pitch, int value, size_t width, size_t height)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_fill_2d(dst, pitch, value, 1, width, height, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemset2D_ptds(void *dst, size_t pitch, int value, size_t width,
				      size_t height)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_fill_2d(dst, pitch, value, 1, width, height,
				    vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemset2DAsync(void *dst, size_t pitch, int value, size_t width,
				      size_t height, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vcu_fill_2d(dst, pitch, value, 1, width, height, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemset2DAsync_ptsz(void *dst, size_t pitch, int value, size_t width,
					   size_t height, cudaStream_t stream)
{
	return cudaMemset2DAsync(dst, pitch, value, width, height, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemset3D(struct cudaPitchedPtr box, int value, struct cudaExtent extent)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	return finish_call(__func__, error ?: fill_3d(box, value, extent, vcu_blocking(NULL)));
}

VCU_API cudaError_t cudaMemset3D_ptds(struct cudaPitchedPtr box, int value,
				      struct cudaExtent extent)
{
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = fill_3d(box, value, extent, vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr box, int value,
				      struct cudaExtent extent, cudaStream_t stream)
{
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	return finish_call(__func__, error ?: fill_3d(box, value, extent, vcu_queued(stream)));
}

VCU_API cudaError_t cudaMemset3DAsync_ptsz(struct cudaPitchedPtr box, int value,
					   struct cudaExtent extent, cudaStream_t stream)
{
	return cudaMemset3DAsync(box, value, extent, vcu_per_thread(stream));
}
