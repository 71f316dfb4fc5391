// SPDX-License-Identifier: MIT
/* Copies to and from arrays. */
#include "api.h"
#include "cuda/cuda_runtime_api.h"

VCU_API cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t dst_x, size_t dst_y,
					const void *src, size_t pitch, size_t width, size_t height,
					enum cudaMemcpyKind kind)
{
	struct vcu_spot to = { dst, dst_x, dst_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy_box(vcu_copy_2d(NULL, 0, src, pitch, width, height, kind), &to,
				     NULL, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy2DToArray_ptds(cudaArray_t dst, size_t dst_x, size_t dst_y,
					     const void *src, size_t pitch, size_t width,
					     size_t height, enum cudaMemcpyKind kind)
{
	struct vcu_spot to = { dst, dst_x, dst_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy_box(vcu_copy_2d(NULL, 0, src, pitch, width, height, kind), &to,
				     NULL, vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t dst_x, size_t dst_y,
					     const void *src, size_t pitch, size_t width,
					     size_t height, enum cudaMemcpyKind kind,
					     cudaStream_t stream)
{
	struct vcu_spot to = { dst, dst_x, dst_y };
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vcu_copy_box(vcu_copy_2d(NULL, 0, src, pitch, width, height, kind), &to,
				     NULL, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy2DToArrayAsync_ptsz(cudaArray_t dst, size_t dst_x, size_t dst_y,
						  const void *src, size_t pitch, size_t width,
						  size_t height, enum cudaMemcpyKind kind,
						  cudaStream_t stream)
{
	return cudaMemcpy2DToArrayAsync(dst, dst_x, dst_y, src, pitch, width, height, kind,
					vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemcpy2DFromArray(void *dst, size_t pitch, cudaArray_const_t src,
					  size_t src_x, size_t src_y, size_t width, size_t height,
					  enum cudaMemcpyKind kind)
{
	struct vcu_spot from = { src, src_x, src_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy_box(vcu_copy_2d(dst, pitch, NULL, 0, width, height, kind), NULL,
				     &from, vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy2DFromArray_ptds(void *dst, size_t pitch, cudaArray_const_t src,
					       size_t src_x, size_t src_y, size_t width,
					       size_t height, enum cudaMemcpyKind kind)
{
	struct vcu_spot from = { src, src_x, src_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy_box(vcu_copy_2d(dst, pitch, NULL, 0, width, height, kind), NULL,
				     &from, vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t pitch, cudaArray_const_t src,
					       size_t src_x, size_t src_y, size_t width,
					       size_t height, enum cudaMemcpyKind kind,
					       cudaStream_t stream)
{
	struct vcu_spot from = { src, src_x, src_y };
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vcu_copy_box(vcu_copy_2d(dst, pitch, NULL, 0, width, height, kind), NULL,
				     &from, vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy2DFromArrayAsync_ptsz(void *dst, size_t pitch, cudaArray_const_t src,
						    size_t src_x, size_t src_y, size_t width,
						    size_t height, enum cudaMemcpyKind kind,
						    cudaStream_t stream)
{
	return cudaMemcpy2DFromArrayAsync(dst, pitch, src, src_x, src_y, width, height, kind,
					  vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t dst_x, size_t dst_y,
					     cudaArray_const_t src, size_t src_x, size_t src_y,
					     size_t width, size_t height, enum cudaMemcpyKind kind)
{
	struct vcu_spot to = { dst, dst_x, dst_y };
	struct vcu_spot from = { src, src_x, src_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy_box(vcu_copy_2d(NULL, 0, NULL, 0, width, height, kind), &to, &from,
				     vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpy2DArrayToArray_ptds(cudaArray_t dst, size_t dst_x, size_t dst_y,
						  cudaArray_const_t src, size_t src_x, size_t src_y,
						  size_t width, size_t height,
						  enum cudaMemcpyKind kind)
{
	struct vcu_spot to = { dst, dst_x, dst_y };
	struct vcu_spot from = { src, src_x, src_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy_box(vcu_copy_2d(NULL, 0, NULL, 0, width, height, kind), &to, &from,
				     vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t dst_x, size_t dst_y, const void *src,
				      size_t size, enum cudaMemcpyKind kind)
{
	struct vcu_spot to = { dst, dst_x, dst_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy_run(vcu_copy_1d(NULL, src, size, kind), &to, NULL,
				     vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyToArray_ptds(cudaArray_t dst, size_t dst_x, size_t dst_y,
					   const void *src, size_t size, enum cudaMemcpyKind kind)
{
	struct vcu_spot to = { dst, dst_x, dst_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy_run(vcu_copy_1d(NULL, src, size, kind), &to, NULL,
				     vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t dst_x, size_t dst_y,
					   const void *src, size_t size, enum cudaMemcpyKind kind,
					   cudaStream_t stream)
{
	struct vcu_spot to = { dst, dst_x, dst_y };
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vcu_copy_run(vcu_copy_1d(NULL, src, size, kind), &to, NULL,
				     vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyToArrayAsync_ptsz(cudaArray_t dst, size_t dst_x, size_t dst_y,
						const void *src, size_t size,
						enum cudaMemcpyKind kind, cudaStream_t stream)
{
	return cudaMemcpyToArrayAsync(dst, dst_x, dst_y, src, size, kind, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t src_x,
					size_t src_y, size_t size, enum cudaMemcpyKind kind)
{
	struct vcu_spot from = { src, src_x, src_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy_run(vcu_copy_1d(dst, NULL, size, kind), NULL, &from,
				     vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyFromArray_ptds(void *dst, cudaArray_const_t src, size_t src_x,
					     size_t src_y, size_t size, enum cudaMemcpyKind kind)
{
	struct vcu_spot from = { src, src_x, src_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME);

	if (!error)
		error = vcu_copy_run(vcu_copy_1d(dst, NULL, size, kind), NULL, &from,
				     vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t src_x,
					     size_t src_y, size_t size, enum cudaMemcpyKind kind,
					     cudaStream_t stream)
{
	struct vcu_spot from = { src, src_x, src_y };
	vgpuError_t error = vcu_enter_on(stream, VCU_RUNTIME);

	if (!error)
		error = vcu_copy_run(vcu_copy_1d(dst, NULL, size, kind), NULL, &from,
				     vcu_queued(stream));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyFromArrayAsync_ptsz(void *dst, cudaArray_const_t src, size_t src_x,
						  size_t src_y, size_t size,
						  enum cudaMemcpyKind kind, cudaStream_t stream)
{
	return cudaMemcpyFromArrayAsync(dst, src, src_x, src_y, size, kind, vcu_per_thread(stream));
}

VCU_API cudaError_t cudaMemcpyArrayToArray(cudaArray_t dst, size_t dst_x, size_t dst_y,
					   cudaArray_const_t src, size_t src_x, size_t src_y,
					   size_t size, enum cudaMemcpyKind kind)
{
	struct vcu_spot to = { dst, dst_x, dst_y };
	struct vcu_spot from = { src, src_x, src_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	if (!error)
		error = vcu_copy_run(vcu_copy_1d(NULL, NULL, size, kind), &to, &from,
				     vcu_blocking(NULL));
	return finish_call(__func__, error);
}

VCU_API cudaError_t cudaMemcpyArrayToArray_ptds(cudaArray_t dst, size_t dst_x, size_t dst_y,
						cudaArray_const_t src, size_t src_x, size_t src_y,
						size_t size, enum cudaMemcpyKind kind)
{
	struct vcu_spot to = { dst, dst_x, dst_y };
	struct vcu_spot from = { src, src_x, src_y };
	vgpuError_t error = vcu_enter(VCU_RUNTIME | VCU_UNSAFE);

	if (!error)
		error = vcu_copy_run(vcu_copy_1d(NULL, NULL, size, kind), &to, &from,
				     vcu_blocking(vgpuStreamPerThread));
	return finish_call(__func__, error);
}
