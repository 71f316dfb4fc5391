// SPDX-License-Identifier: MIT
/* The many forms of the calls that copy and fill, each a case of the 3-D one. */
#include "copy.h"

/* Work on no bytes has no place in the stream's order. */
static struct vgpu_stream *begin_legacy(const vgpuExtent *extent)
{
	struct vgpu_stream *stream = stream_lookup(vgpuStreamLegacy);

	return stream && (extent_is_empty(extent) || !stream_begin(stream)) ? stream : NULL;
}

vgpuError_t vgpuMemcpy3D(const vgpuMemcpy3DParams *params)
{
	API_CALL;
	struct vgpu_stream *stream;

	if (!params)
		return fail_null("params");
	stream = begin_legacy(&params->extent);
	return stream ? copy_enqueue(stream, params, true) : last_error();
}

vgpuError_t vgpuMemcpy3DAsync(const vgpuMemcpy3DParams *params, vgpuStream_t stream)
{
	API_CALL;

	if (!params)
		return fail_null("params");
	return work_submit(stream, &(vgpuGraphNodeParams){ .type = vgpuGraphNodeTypeMemcpy,
							   .copy = *params });
}

static vgpuMemcpy3DParams copy_2d(vgpuRegion dst, vgpuRegion src, size_t width, size_t height,
				  vgpuMemcpyKind kind)
{
	return (vgpuMemcpy3DParams){ dst, src, { width, height, 1 }, .kind = kind };
}

static vgpuRegion rows(const void *pointer, size_t pitch)
{
	return (vgpuRegion){ .pointer = (void *)pointer, .rowPitch = pitch };
}

vgpuError_t vgpuMemcpy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width,
			 size_t height, vgpuMemcpyKind kind)
{
	vgpuMemcpy3DParams params = copy_2d(rows(dst, dstPitch), rows(src, srcPitch), width, height,
					    kind);

	return vgpuMemcpy3D(&params);
}

vgpuError_t vgpuMemcpy2DAsync(void *dst, size_t dstPitch, const void *src, size_t srcPitch,
			      size_t width, size_t height, vgpuMemcpyKind kind, vgpuStream_t stream)
{
	vgpuMemcpy3DParams params = copy_2d(rows(dst, dstPitch), rows(src, srcPitch), width, height,
					    kind);

	return vgpuMemcpy3DAsync(&params, stream);
}

vgpuError_t vgpuMemcpy(void *dst, const void *src, size_t size, vgpuMemcpyKind kind)
{
	return vgpuMemcpy2D(dst, size, src, size, size, 1, kind);
}

vgpuError_t vgpuMemcpyAsync(void *dst, const void *src, size_t size, vgpuMemcpyKind kind,
			    vgpuStream_t stream)
{
	return vgpuMemcpy2DAsync(dst, size, src, size, size, 1, kind, stream);
}

vgpuError_t vgpuMemset3D(const vgpuMemset3DParams *params)
{
	API_CALL;
	struct vgpu_stream *stream;

	if (!params)
		return fail_null("params");
	stream = begin_legacy(&params->extent);
	return stream ? fill_enqueue(stream, params, true) : last_error();
}

vgpuError_t vgpuMemset3DAsync(const vgpuMemset3DParams *params, vgpuStream_t stream)
{
	API_CALL;

	if (!params)
		return fail_null("params");
	return work_submit(stream, &(vgpuGraphNodeParams){ .type = vgpuGraphNodeTypeMemset,
							   .fill = *params });
}

static vgpuMemset3DParams fill_2d(vgpuRegion dst, int value, size_t width, size_t height)
{
	return (vgpuMemset3DParams){ dst, { width, height, 1 }, 1, .pattern = { value } };
}

vgpuError_t vgpuMemset2D(void *dst, size_t pitch, int value, size_t width, size_t height)
{
	vgpuMemset3DParams params = fill_2d(rows(dst, pitch), value, width, height);

	return vgpuMemset3D(&params);
}

vgpuError_t vgpuMemset2DAsync(void *dst, size_t pitch, int value, size_t width, size_t height,
			      vgpuStream_t stream)
{
	vgpuMemset3DParams params = fill_2d(rows(dst, pitch), value, width, height);

	return vgpuMemset3DAsync(&params, stream);
}

vgpuError_t vgpuMemset(void *dst, int value, size_t size)
{
	return vgpuMemset2D(dst, size, value, size, 1);
}

vgpuError_t vgpuMemsetAsync(void *dst, int value, size_t size, vgpuStream_t stream)
{
	return vgpuMemset2DAsync(dst, size, value, size, 1, stream);
}
