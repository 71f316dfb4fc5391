// SPDX-License-Identifier: MIT
/*
 * Plans for several devices. An array is cut along one axis, and each device has a part. Such a
 * transform is not in a stream: the call collects the parts, and returns when it has dealt them out.
 */
#include <stdlib.h>

#include "fft.h"

#define SPREAD_ARRAY 1

struct spread_array {
	cudaLibXtDesc outer;
	cudaXtDesc parts;
};

/* The whole array as [outer][cut][inner bytes], where the devices share out the middle axis. */
struct cut {
	size_t outer, length, inner;
};

/* A batch is cut between transforms, and one transform along its first axis or, shuffled, its second. */
static struct cut cut_of(const struct shape *shape, int format)
{
	size_t size = side_count(shape, &shape->in) * vlib_type_size(shape->in.type);
	const int64_t *lengths = shape->lengths + MAX_RANK - shape->rank;

	if (shape->batch > 1)
		return (struct cut){ 1, shape->batch, size / shape->batch };
	if (shape->rank > 1 && format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED)
		return (struct cut){ lengths[0], lengths[1], size / lengths[0] / lengths[1] };
	return (struct cut){ 1, lengths[0], size / lengths[0] };
}

/* Bytes of each outer row that a part has. The first parts take what does not divide evenly. */
static size_t part_width(struct cut cut, size_t part, size_t nr_parts)
{
	return (cut.length / nr_parts + (part < cut.length % nr_parts)) * cut.inner;
}

static size_t part_size(const struct plan *plan, int format, int part)
{
	struct cut cut = cut_of(&plan->shape, format);

	return cut.outer * part_width(cut, part, plan->nr_devices);
}

static cufftResult get_spread(const char *call, cufftHandle handle, struct plan *plan)
{
	cufftResult result = plan_get_made(call, handle, plan);

	if (!result && !plan->nr_devices)
		return vlib_refuse(call, CUFFT_INVALID_PLAN, "the plan is for one device");
	return result;
}

cufftResult cufftXtSetGPUs(cufftHandle handle, int count, int *devices)
{
	struct plan plan;
	cufftResult result = plan_get(__func__, handle, &plan);
	int nr_devices = 0;

	if (result)
		return result;
	if (plan.is_made)
		return vlib_refuse(__func__, CUFFT_INVALID_PLAN, "the handle has a plan already");
	if (count < 2 || count > MAX_CUDA_DESCRIPTOR_GPUS || !devices)
		return vlib_refuse(__func__, CUFFT_INVALID_VALUE, "it takes 2 to %d devices",
				   MAX_CUDA_DESCRIPTOR_GPUS);
	vgpuGetDeviceCount(&nr_devices);
	for (int i = 0; i < count; i++) {
		if (devices[i] < 0 || devices[i] >= nr_devices)
			return vlib_refuse(__func__, CUFFT_INVALID_DEVICE, "there is no device %d",
					   devices[i]);
		plan.devices[i] = devices[i];
	}
	plan.nr_devices = count;
	plan_set(handle, &plan);
	return CUFFT_SUCCESS;
}

cufftResult cufftXtFree(cudaLibXtDesc *array)
{
	if (!vlib_object_is(array, SPREAD_ARRAY))
		return vlib_refuse(__func__, CUFFT_INVALID_VALUE, "that is no descriptor");
	for (int i = 0; i < array->descriptor->nGPUs; i++)
		vgpuFree(array->descriptor->data[i]);
	vlib_object_destroy(array);
	return CUFFT_SUCCESS;
}

/* A part has room for either way of cutting, since a transform in place changes that. */
static vgpuError_t allocate_parts(const struct plan *plan, cudaXtDesc *parts)
{
	int current;
	vgpuError_t error = vgpuGetDevice(&current);

	if (error)
		return error;
	for (int i = 0; !error && i < plan->nr_devices; i++) {
		size_t natural = part_size(plan, CUFFT_XT_FORMAT_INPLACE, i);
		size_t shuffled = part_size(plan, CUFFT_XT_FORMAT_INPLACE_SHUFFLED, i);

		parts->GPUs[i] = plan->devices[i];
		parts->size[i] = natural > shuffled ? natural : shuffled;
		error = vgpuSetDevice(plan->devices[i]) ?:
							  vgpuMalloc(&parts->data[i], parts->size[i]);
	}
	vgpuSetDevice(current);
	return error;
}

cufftResult cufftXtMalloc(cufftHandle handle, cudaLibXtDesc **result, cufftXtSubFormat format)
{
	struct spread_array *array;
	struct plan plan;
	cufftResult status = get_spread(__func__, handle, &plan);

	if (status)
		return status;
	if (!result || (unsigned int)format >= CUFFT_FORMAT_UNDEFINED)
		return vlib_refuse(__func__, CUFFT_INVALID_VALUE,
				   "there is no such format, or the result's place is NULL");
	if (!VLIB_CAN_WRITE(__func__, result))
		return CUFFT_INVALID_VALUE;
	if (format > CUFFT_XT_FORMAT_INPLACE_SHUFFLED)
		return vlib_refuse(__func__, CUFFT_NOT_SUPPORTED, "format %d is not implemented",
				   format);
	array = vlib_object_create(SPREAD_ARRAY, sizeof(*array));
	if (!array)
		return CUFFT_ALLOC_FAILED;
	array->outer = (cudaLibXtDesc){ CUDA_XT_DESCRIPTOR_VERSION, &array->parts, LIB_FORMAT_CUFFT,
					format };
	array->parts = (cudaXtDesc){ CUDA_XT_DESCRIPTOR_VERSION, plan.nr_devices };
	if (allocate_parts(&plan, &array->parts)) {
		cufftXtFree(&array->outer);
		return CUFFT_ALLOC_FAILED;
	}
	*result = &array->outer;
	return CUFFT_SUCCESS;
}

/* Between the parts and the whole array on the host, after all that each device has to do. */
static cufftResult move(const char *call, const struct plan *plan, const cudaLibXtDesc *array,
			char *whole, bool collects)
{
	vgpuError_t error;
	struct cut cut;
	int current;

	if (!whole || !vlib_object_is(array, SPREAD_ARRAY) ||
	    array->descriptor->nGPUs != plan->nr_devices)
		return vlib_refuse(call, CUFFT_INVALID_VALUE,
				   "an array is NULL, or no descriptor of this plan");
	cut = cut_of(&plan->shape, array->subFormat);
	error = vgpuGetDevice(&current);
	if (error)
		return CUFFT_EXEC_FAILED;
	for (int i = 0; !error && i < plan->nr_devices; i++) {
		size_t width = part_width(cut, i, plan->nr_devices), pitch = cut.length * cut.inner;
		void *part = array->descriptor->data[i];

		error = vgpuSetDevice(plan->devices[i]) ?: vgpuDeviceSynchronize();
		if (!error && collects)
			error = vgpuMemcpy2D(whole, pitch, part, width, width, cut.outer,
					     vgpuMemcpyDefault);
		else if (!error)
			error = vgpuMemcpy2D(part, width, whole, pitch, width, cut.outer, vgpuMemcpyDefault) ?:
					vgpuDeviceSynchronize();
		whole += width;
	}
	vgpuSetDevice(current);
	return error ? vlib_refuse(call, CUFFT_EXEC_FAILED, "%s", vgpuGetLastErrorMessage()) :
		       CUFFT_SUCCESS;
}

/* With a @direction of 0 it only copies. */
static cufftResult by_way_of_host(const char *call, const struct plan *plan,
				  const cudaLibXtDesc *in, cudaLibXtDesc *out, int direction)
{
	const struct shape *shape = &plan->shape;
	char *whole = calloc(side_count(shape, &shape->in), vlib_type_size(shape->in.type));
	cufftResult result = whole ? move(call, plan, in, whole, true) : CUFFT_ALLOC_FAILED;

	if (!result && direction && !transform(shape, whole, whole, direction == CUFFT_INVERSE))
		result = CUFFT_ALLOC_FAILED;
	if (!result && direction && shape->batch == 1)
		out->subFormat = out->subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED ?
					 CUFFT_XT_FORMAT_INPLACE :
					 CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
	if (!result)
		result = move(call, plan, out, whole, false);
	free(whole);
	return result;
}

cufftResult cufftXtMemcpy(cufftHandle handle, void *to, void *from, cufftXtCopyType type)
{
	struct plan plan;
	cufftResult result = get_spread(__func__, handle, &plan);

	if (result)
		return result;
	if (type == CUFFT_COPY_HOST_TO_DEVICE)
		return move(__func__, &plan, to, from, false);
	if (type == CUFFT_COPY_DEVICE_TO_HOST)
		return move(__func__, &plan, from, to, true);
	if (type == CUFFT_COPY_DEVICE_TO_DEVICE)
		return by_way_of_host(__func__, &plan, from, to, 0);
	return vlib_refuse(__func__, CUFFT_INVALID_VALUE, "%d is no kind of copy", type);
}

static cufftResult execute(const char *call, cufftHandle handle, cudaDataType type,
			   const cudaLibXtDesc *in, cudaLibXtDesc *out, int direction)
{
	struct plan plan;
	cufftResult result = get_spread(call, handle, &plan);

	if (result)
		return result;
	if (plan.shape.in.type != type)
		return vlib_refuse(call, CUFFT_INVALID_PLAN, "the plan has another precision");
	if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
		return vlib_refuse(call, CUFFT_INVALID_VALUE, "%d is no direction", direction);
	if (in != out && plan.shape.batch == 1)
		return vlib_refuse(call, CUFFT_INVALID_VALUE,
				   "one transform on several devices must be in place");
	return by_way_of_host(call, &plan, in, out, direction);
}

cufftResult cufftXtExecDescriptorC2C(cufftHandle plan, cudaLibXtDesc *in, cudaLibXtDesc *out,
				     int direction)
{
	return execute(__func__, plan, CUDA_C_32F, in, out, direction);
}

cufftResult cufftXtExecDescriptorZ2Z(cufftHandle plan, cudaLibXtDesc *in, cudaLibXtDesc *out,
				     int direction)
{
	return execute(__func__, plan, CUDA_C_64F, in, out, direction);
}
