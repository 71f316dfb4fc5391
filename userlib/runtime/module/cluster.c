// SPDX-License-Identifier: MIT
/* The shape of a launch's clusters, which the launch, the kernel's text or its attributes give. */
#include <string.h>

#include "module.h"

#define NR_SCHEDULING_POLICIES 3

#define bad_size(...) fail(vgpuErrorInvalidClusterSize, __VA_ARGS__)

static bool is_given(vgpuDim3 shape)
{
	return shape.x || shape.y || shape.z;
}

static vgpuDim3 shape_of(const uint32_t sides[3])
{
	return (vgpuDim3){ sides[0], sides[1], sides[2] };
}

static bool is_same(vgpuDim3 a, vgpuDim3 b)
{
	return a.x == b.x && a.y == b.y && a.z == b.z;
}

static uint32_t scale(uint32_t count, uint32_t factor)
{
	return min_size((uint64_t)count * factor, UINT32_MAX);
}

vgpuKernelParams cluster_complete(const vgpuKernelParams *params)
{
	const struct vgpu_ptx_kernel *kernel = params->function->kernel;
	vgpuKernelParams whole = *params;

	if (!is_given(whole.cluster))
		whole.cluster = shape_of(params->function->cluster);
	if (!kernel->clusters.are_counted)
		return whole;
	whole.grid.x = scale(whole.grid.x, kernel->clusters.shape[0]);
	whole.grid.y = scale(whole.grid.y, kernel->clusters.shape[1]);
	whole.grid.z = scale(whole.grid.z, kernel->clusters.shape[2]);
	if (is_same(whole.block, (vgpuDim3){ 1, 1, 1 }))
		whole.block = shape_of(kernel->required_threads);
	return whole;
}

unsigned int cluster_most_blocks(const struct vgpu_function *function)
{
	const struct vgpu_profile *profile = device_profile_of(function);

	return function->allows_large_clusters ? profile->large_cluster_blocks :
						 profile->cluster_blocks;
}

static vgpuError_t check_size(const struct vgpu_function *function, vgpuDim3 shape)
{
	uint32_t blocks = scale(scale(shape.x, shape.y), shape.z);
	const struct vgpu_profile *profile = device_profile_of(function);
	const struct vgpu_ptx_kernel *kernel = function->kernel;

	if (!blocks)
		return bad_size("a cluster of %ux%ux%u blocks is empty (kernel %s)", shape.x,
				shape.y, shape.z, kernel->name);
	if (blocks > 1 && !profile->cluster_blocks)
		return fail(
			vgpuErrorNotSupported,
			"clusters of blocks need compute capability 9.0: use vgpu run --gpu=9.0, or set VGPU_GPU=9.0");
	if (blocks > max_size(cluster_most_blocks(function), 1))
		return bad_size(
			"a cluster of %u blocks is more than the %u that kernel %s allows%s",
			blocks, cluster_most_blocks(function), kernel->name,
			blocks <= profile->large_cluster_blocks ?
				" without the attribute for non-portable sizes" :
				"");
	if (kernel->clusters.max_blocks && blocks > kernel->clusters.max_blocks)
		return bad_size(
			"a cluster of %u blocks is more than the %u that kernel %s declares",
			blocks, kernel->clusters.max_blocks, kernel->name);
	return vgpuSuccess;
}

vgpuError_t cluster_check(const vgpuKernelParams *whole)
{
	const struct vgpu_function *function = whole->function;
	vgpuDim3 shape = whole->cluster, grid = whole->grid;
	vgpuDim3 required = shape_of(function->cluster);
	const char *name = function->kernel->name;

	if (!is_given(shape))
		return vgpuSuccess;
	if (count_of(required) && !is_same(shape, required))
		return bad_size("kernel %s requires clusters of %ux%ux%u blocks", name, required.x,
				required.y, required.z);
	if (check_size(function, shape))
		return last_error();
	if (grid.x % shape.x || grid.y % shape.y || grid.z % shape.z)
		return bad_size(
			"a grid of %ux%ux%u blocks is not made of clusters of %ux%ux%u (kernel %s)",
			grid.x, grid.y, grid.z, shape.x, shape.y, shape.z, name);
	return vgpuSuccess;
}

vgpuError_t cluster_check_given(const vgpuKernelParams *params)
{
	const struct vgpu_ptx_kernel *kernel = params->function->kernel;

	if (kernel->clusters.are_required && !kernel->clusters.shape[0] &&
	    !is_given(cluster_complete(params).cluster))
		return bad_size("kernel %s must be launched with a shape of clusters",
				kernel->name);
	return vgpuSuccess;
}

static vgpuError_t set_side(struct vgpu_function *function, int axis, int value)
{
	uint32_t declared = function->kernel->clusters.shape[axis];

	if (value < 0)
		return fail(vgpuErrorInvalidValue, "a cluster's %c cannot be %d", 'x' + axis,
			    value);
	if (declared && declared != (uint32_t)value)
		return fail(vgpuErrorInvalidValue, "kernel %s declares that a cluster's %c is %u",
			    function->kernel->name, 'x' + axis, declared);
	function->cluster[axis] = value;
	return vgpuSuccess;
}

vgpuError_t cluster_set_attribute(struct vgpu_function *function, int attribute, int value)
{
	switch (attribute) {
	case vgpuFuncAttributeNonPortableClusterSizeAllowed:
		function->allows_large_clusters = value;
		return vgpuSuccess;
	case vgpuFuncAttributeClusterSchedulingPolicyPreference:
		if (value < 0 || value >= NR_SCHEDULING_POLICIES)
			return fail(vgpuErrorInvalidValue, "%d is no policy for clusters", value);
		function->cluster_policy = value;
		return vgpuSuccess;
	default:
		return set_side(function, attribute - vgpuFuncAttributeRequiredClusterWidth, value);
	}
}
