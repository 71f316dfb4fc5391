// SPDX-License-Identifier: MIT
/* Makes tensor maps, and refuses those that an H200's driver refuses. */
#include <string.h>

#include "../context/context.h"
#include "vgpu_async.h"

_Static_assert(sizeof(struct vgpu_tensor_map) == VGPU_TENSOR_MAP_SIZE, "a map has CUDA's size");
_Static_assert(VGPU_MAX_TENSOR_RANK == VGPU_TENSOR_MAX_RANK, "the engine takes every rank");

#define MAX_ADDRESS (1ull << 57)
#define MAX_STRIDE (1ull << 40)
#define MAX_SIZE (1ull << 32)

/* Compute capability 10.0 adds three packed types and three swizzles, for tcgen05. */
#define NR_LATER_CHOICES 3
#define LATER_CAPABILITY 100
#define FIRST_CAPABILITY 90

#define invalid(...) fail(vgpuErrorInvalidValue, __VA_ARGS__)

/* By CUDA's number. */
static const enum vgpu_element elements[] = {
	VGPU_ELEMENT_U8,       VGPU_ELEMENT_U16,  VGPU_ELEMENT_U32,	VGPU_ELEMENT_S32,
	VGPU_ELEMENT_U64,      VGPU_ELEMENT_S64,  VGPU_ELEMENT_F16,	VGPU_ELEMENT_F32,
	VGPU_ELEMENT_F64,      VGPU_ELEMENT_BF16, VGPU_ELEMENT_F32_FTZ, VGPU_ELEMENT_TF32,
	VGPU_ELEMENT_TF32_FTZ,
};

static unsigned int capability(void)
{
	return client_current()->device->be->profile.capability;
}

static vgpuError_t check_map(const void *map)
{
	if (!client_current())
		return last_error();
	if (capability() < FIRST_CAPABILITY)
		return fail(vgpuErrorNotSupported,
			    "tensor maps need compute capability 9.0: use `vgpu run --gpu=9.0`");
	return map ? vgpuSuccess : fail_null("map");
}

static unsigned int alignment_of(unsigned int interleave)
{
	return interleave ? 8 << interleave : VGPU_BULK_ALIGN;
}

static vgpuError_t check_address(const void *address, unsigned int interleave)
{
	if ((uintptr_t)address % alignment_of(interleave) || (uintptr_t)address >= MAX_ADDRESS)
		return invalid("a tensor's address must be a multiple of %u below 2^57, not %p",
			       alignment_of(interleave), address);
	return vgpuSuccess;
}

static vgpuError_t check_choices(const vgpuTensorDesc *desc)
{
	const uint32_t least_rank = desc->interleave || desc->isIm2col ? 3 : 1;

	if (capability() >= LATER_CAPABILITY &&
	    (desc->dataType - ARRAY_SIZE(elements) < NR_LATER_CHOICES ||
	     desc->swizzle - VGPU_TENSOR_MAX_SWIZZLE - 1 < NR_LATER_CHOICES))
		return fail(vgpuErrorNotSupported,
			    "packed types, and swizzles of more than 16 bytes, are not supported");
	if (desc->dataType >= ARRAY_SIZE(elements))
		return invalid("%d is not a tensor's data type", desc->dataType);
	if (desc->interleave > VGPU_TENSOR_MAX_INTERLEAVE)
		return invalid("%d is not a way to interleave", desc->interleave);
	if (desc->swizzle > VGPU_TENSOR_MAX_SWIZZLE)
		return invalid("%d is not a swizzle", desc->swizzle);
	if (desc->fillsNan > (elements[desc->dataType] >= VGPU_ELEMENT_F16))
		return invalid("the fill must be zeroes, or for floats NaNs");
	if (desc->rank < least_rank || desc->rank > VGPU_MAX_TENSOR_RANK)
		return invalid("this tensor needs %u to %u dimensions, not %u", least_rank,
			       VGPU_MAX_TENSOR_RANK, desc->rank);
	return check_reserved(desc->reserved, sizeof(desc->reserved));
}

static vgpuError_t check_axis(const vgpuTensorDesc *desc, unsigned int axis)
{
	const uint64_t stride = axis ? desc->strides[axis - 1] : 0;

	if (desc->sizes[axis] - 1 >= MAX_SIZE)
		return invalid("dimension %u of a tensor must be from 1 to 2^32, not %llu", axis,
			       (unsigned long long)desc->sizes[axis]);
	if (stride % alignment_of(desc->interleave) || stride >= MAX_STRIDE)
		return invalid("a tensor's stride must be a multiple of %u below 2^40, not %llu",
			       alignment_of(desc->interleave), (unsigned long long)stride);
	if (desc->steps[axis] - 1 >= VGPU_TENSOR_MAX_STEP)
		return invalid("an element stride must be from 1 to %u, not %u",
			       VGPU_TENSOR_MAX_STEP, desc->steps[axis]);
	if ((!axis || !desc->isIm2col) && desc->box[axis] - 1 >= VGPU_TENSOR_MAX_BOX)
		return invalid("dimension %u of a box must be from 1 to %u, not %u", axis,
			       VGPU_TENSOR_MAX_BOX, desc->box[axis]);
	return vgpuSuccess;
}

static vgpuError_t check_im2col(const vgpuTensorDesc *desc)
{
	const int32_t limit = 1 << (vgpu_im2col_bits(desc->rank) - 1);

	if (desc->box[1] - 1 >= VGPU_TENSOR_MAX_PIXELS)
		return invalid("a column must have 1 to %u pixels, not %u", VGPU_TENSOR_MAX_PIXELS,
			       desc->box[1]);
	for (unsigned int i = 0; i < desc->rank - 2; i++) {
		int32_t lower = desc->lower[i], upper = desc->upper[i];

		if (lower < -limit || lower >= limit || upper < -limit || upper >= limit)
			return invalid("with %u dimensions a corner must be from %d to %d",
				       desc->rank, -limit, limit - 1);
		if (lower >= (int64_t)desc->sizes[i + !desc->interleave] + upper)
			return invalid("the corners %d and %d leave no pixels", lower, upper);
	}
	return vgpuSuccess;
}

static vgpuError_t check_box(const vgpuTensorDesc *desc)
{
	const uint32_t element = vgpu_element_size(elements[desc->dataType]);
	const uint32_t row = desc->box[0] * element, span = VGPU_BULK_ALIGN << desc->swizzle;
	uint64_t bytes = desc->isIm2col ? (uint64_t)row * desc->box[1] : element;

	if (row % VGPU_BULK_ALIGN)
		return invalid("a box's rows must be a multiple of 16 bytes, not %u", row);
	if (desc->swizzle && !desc->interleave && row > span)
		return invalid("a box's rows have %u bytes, more than the swizzle's %u", row, span);
	for (unsigned int i = 0; !desc->isIm2col && i < desc->rank; i++)
		bytes *= desc->box[i] / desc->steps[i];
	/* Profiles with less shared memory have the same copy engine. */
	if (bytes > VGPU_MAX_SHARED_SIZE)
		return invalid("a box has %llu bytes, more than %u", (unsigned long long)bytes,
			       VGPU_MAX_SHARED_SIZE);
	return desc->isIm2col ? check_im2col(desc) : vgpuSuccess;
}

static struct vgpu_tensor_map describe(const vgpuTensorDesc *desc)
{
	struct vgpu_tensor_map map = {
		.address = (uintptr_t)desc->address,
		.last_axis = desc->rank - 1,
		.element = elements[desc->dataType],
		.interleave = desc->interleave,
		.swizzle = desc->swizzle,
		.fills_nan = desc->fillsNan,
		.pixels = desc->isIm2col ? desc->box[1] : 0,
	};

	for (unsigned int i = 0; i < desc->rank; i++) {
		map.last[i] = desc->sizes[i] - 1;
		map.box[i] = i && desc->isIm2col ? 0 : desc->box[i];
		map.steps[i] = desc->steps[i];
		if (i)
			map.strides[i - 1] = desc->strides[i - 1];
		if (desc->isIm2col && i < desc->rank - 2) {
			map.lower[i] = desc->lower[i];
			map.upper[i] = desc->upper[i];
		}
	}
	return map;
}

vgpuError_t vgpuTensorMapEncode(void *map, const vgpuTensorDesc *desc)
{
	API_CALL;
	struct vgpu_tensor_map made;

	if (check_map(map))
		return last_error();
	if (!desc)
		return fail_null("desc");
	if (check_choices(desc) || check_address(desc->address, desc->interleave))
		return last_error();
	for (unsigned int axis = 0; axis < desc->rank; axis++)
		if (check_axis(desc, axis))
			return last_error();
	if (check_box(desc))
		return last_error();
	made = describe(desc);
	memcpy(map, &made, sizeof(made));
	return vgpuSuccess;
}

vgpuError_t vgpuTensorMapReplaceAddress(void *map, void *address)
{
	API_CALL;

	if (check_map(map) || check_address(address, 0))
		return last_error();
	if (!address)
		return fail_null("address");
	memcpy((char *)map + offsetof(struct vgpu_tensor_map, address), &address, sizeof(address));
	return vgpuSuccess;
}
