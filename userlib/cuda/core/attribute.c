// SPDX-License-Identifier: MIT
/*
 * The attributes of streams, kernel nodes and launches, which share one list of numbers. Most are
 * hints: they are checked and can be read back, and have no effect.
 */
#include <stddef.h>

#include "core.h"
#include "cuda/driver_types.h"

/* The bounds that an H200 has. */
#define MAX_WINDOW_SIZE (128 << 20)
#define NR_DOMAINS 4

enum holder {
	STREAM = 1,
	NODE = 2,
	LAUNCH = 4
};

/* What vgpuHints holds. Each is 0 until it is set. */
struct hints {
	struct cudaAccessPolicyWindow window;
	unsigned char domain_map[2];
	unsigned int wait_policy, cluster_policy, domain, updatable, carveout;
};

_Static_assert(sizeof(struct hints) <= sizeof(vgpuHints), "libvgpu has room for the hints");

#define HINT(member) offsetof(struct hints, member), sizeof(((struct hints *)NULL)->member)

static const struct attribute {
	/* The kinds of holder that take it. */
	unsigned int holders;
	/* Its place in the hints, if it is one. */
	size_t offset, size;
} attributes[] = {
	[cudaLaunchAttributeIgnore] = { LAUNCH },
	[cudaLaunchAttributeAccessPolicyWindow] = { STREAM | NODE | LAUNCH, HINT(window) },
	[cudaLaunchAttributeCooperative] = { NODE | LAUNCH },
	[cudaLaunchAttributeSynchronizationPolicy] = { STREAM, HINT(wait_policy) },
	[cudaLaunchAttributeClusterDimension] = { NODE | LAUNCH },
	[cudaLaunchAttributeClusterSchedulingPolicyPreference] = { NODE | LAUNCH,
								   HINT(cluster_policy) },
	[cudaLaunchAttributeProgrammaticStreamSerialization] = { LAUNCH },
	[cudaLaunchAttributeProgrammaticEvent] = { LAUNCH },
	[cudaLaunchAttributePriority] = { STREAM | NODE | LAUNCH },
	[cudaLaunchAttributeMemSyncDomainMap] = { STREAM | NODE | LAUNCH, HINT(domain_map) },
	[cudaLaunchAttributeMemSyncDomain] = { STREAM | NODE | LAUNCH, HINT(domain) },
	[cudaLaunchAttributePreferredClusterDimension] = { LAUNCH },
	[cudaLaunchAttributeLaunchCompletionEvent] = { LAUNCH },
	[cudaLaunchAttributeDeviceUpdatableKernelNode] = { NODE | LAUNCH, HINT(updatable) },
	[cudaLaunchAttributePreferredSharedMemoryCarveout] = { NODE | LAUNCH, HINT(carveout) },
	[cudaLaunchAttributeNvlinkUtilCentricScheduling] = { LAUNCH },
};

static vgpuError_t check_id(unsigned int id, enum holder holder, const void *value)
{
	if (id >= ARRAY_SIZE(attributes) || !(attributes[id].holders & holder))
		return DISALLOWED("a %s has no attribute %u",
				  holder == STREAM ? "stream" :
				  holder == NODE   ? "kernel node" :
						     "launch",
				  id);
	return NEED(value);
}

static vgpuError_t check_window(const struct cudaAccessPolicyWindow *window)
{
	if (!(window->hitRatio >= 0 && window->hitRatio <= 1))
		return DISALLOWED("a hit ratio lies between 0 and 1");
	if (window->missProp == cudaAccessPropertyPersisting)
		return DISALLOWED("an access that misses cannot persist");
	if (window->num_bytes > MAX_WINDOW_SIZE)
		return DISALLOWED("a window has at most %d bytes", MAX_WINDOW_SIZE);
	return vgpuSuccess;
}

static vgpuError_t check_between(int value, int least, int most, const char *what)
{
	if (value < least || value > most)
		return DISALLOWED("the %s must be from %d to %d, not %d", what, least, most, value);
	return vgpuSuccess;
}

/* The two kinds of event start alike. */
static vgpuError_t check_event(const cudaLaunchAttributeValue *value)
{
	unsigned int flags;
	vgpuError_t error = vgpuEventGetFlags(value->programmaticEvent.event, &flags);

	if (error)
		return error;
	if (!(flags & vgpuEventDisableTiming) || flags & vgpuEventInterprocess)
		return UNSUPPORTED("a launch's event must disable timing, and stay in its process");
	if (value->programmaticEvent.flags == vgpuEventRecordExternal)
		return REFUSE(vgpuErrorIllegalState, "a launch's event cannot be an external one");
	return vcu_only_flags(value->programmaticEvent.flags, 0);
}

static vgpuDim3 shape_in(const cudaLaunchAttributeValue *value)
{
	return (vgpuDim3){ value->clusterDim.x, value->clusterDim.y, value->clusterDim.z };
}

static bool is_given(vgpuDim3 shape)
{
	return shape.x || shape.y || shape.z;
}

static vgpuError_t check_value(unsigned int id, const cudaLaunchAttributeValue *value)
{
	const unsigned char *bytes = (const unsigned char *)value->pad;
	int number = value->priority;

	switch (id) {
	case cudaLaunchAttributeAccessPolicyWindow:
		return check_window(&value->accessPolicyWindow);
	case cudaLaunchAttributeSynchronizationPolicy:
		return check_between(number, cudaSyncPolicyAuto, cudaSyncPolicyBlockingSync,
				     "policy");
	case cudaLaunchAttributeClusterSchedulingPolicyPreference:
		return check_between(number, 0, 2, "policy");
	case cudaLaunchAttributeMemSyncDomainMap:
		return check_between(bytes[0] > bytes[1] ? bytes[0] : bytes[1], 0, NR_DOMAINS - 1,
				     "physical domain");
	case cudaLaunchAttributeMemSyncDomain:
		return check_between(number, 0, 1, "domain");
	case cudaLaunchAttributePreferredSharedMemoryCarveout:
		return check_between(number, -1, 100, "carveout");
	case cudaLaunchAttributeDeviceUpdatableKernelNode:
		return number ? UNSUPPORTED("a kernel cannot update a node") : vgpuSuccess;
	case cudaLaunchAttributeProgrammaticEvent:
	case cudaLaunchAttributeLaunchCompletionEvent:
		return check_event(value);
	default:
		return vgpuSuccess;
	}
}

static vgpuError_t check(unsigned int id, enum holder holder, const void *value)
{
	return check_id(id, holder, value) ?: check_value(id, value);
}

static void read_hint(void *value, const vgpuHints *hints, unsigned int id)
{
	memcpy(value, (const char *)hints + attributes[id].offset, attributes[id].size);
}

static void write_hint(vgpuHints *hints, unsigned int id, const void *value)
{
	memcpy((char *)hints + attributes[id].offset, value, attributes[id].size);
}

vgpuError_t vcu_stream_get_attribute(vgpuStream_t stream, int id, void *theirs)
{
	cudaLaunchAttributeValue *value = theirs;
	vgpuHints hints;
	vgpuError_t error = check_id(id, STREAM, value) ?: vgpuStreamGetHints(stream, &hints);

	if (error)
		return error;
	if (id == cudaLaunchAttributePriority)
		return vgpuStreamGetPriority(stream, &value->priority);
	read_hint(value, &hints, id);
	/* As a GPU answers for a stream that waits in its context's way. */
	if (id == cudaLaunchAttributeSynchronizationPolicy && !value->syncPolicy)
		value->syncPolicy = -1;
	return vgpuSuccess;
}

vgpuError_t vcu_stream_set_attribute(vgpuStream_t stream, int id, const void *theirs)
{
	const cudaLaunchAttributeValue *value = theirs;
	vgpuHints hints;
	vgpuError_t error = check(id, STREAM, value) ?: vgpuStreamGetHints(stream, &hints);

	if (error)
		return error;
	if (id == cudaLaunchAttributePriority)
		return vgpuStreamSetPriority(stream, value->priority);
	write_hint(&hints, id, value);
	return vgpuStreamSetHints(stream, &hints);
}

vgpuError_t vcu_stream_copy_attributes(vgpuStream_t dst, vgpuStream_t src)
{
	vgpuHints hints;
	int priority;
	vgpuError_t error = vgpuStreamGetHints(src, &hints);

	if (!error)
		error = vgpuStreamGetPriority(src, &priority);
	if (!error)
		error = vgpuStreamSetHints(dst, &hints);
	return error ?: vgpuStreamSetPriority(dst, priority);
}

static vgpuError_t set_priority(vgpuGraphNode_t node, int priority)
{
	int least, greatest;
	vgpuError_t error = vgpuDeviceGetStreamPriorityRange(&least, &greatest);

	if (error)
		return error;
	if (priority > least)
		priority = least;
	return vgpuGraphNodeSetPriority(node, priority < greatest ? greatest : priority);
}

/* For the attributes that libvgpu has among a kernel's parameters. */
static vgpuError_t set_parameter(vgpuGraphNode_t node, int id,
				 const cudaLaunchAttributeValue *value)
{
	vgpuGraphNodeParams ours;
	vgpuError_t error = vcu_get_node(node, vgpuGraphNodeTypeKernel, &ours);

	if (id == cudaLaunchAttributeCooperative)
		ours.kernel.flags = value->cooperative ? vgpuLaunchCooperative : 0;
	else
		ours.kernel.cluster = shape_in(value);
	return error ?: vgpuGraphNodeSetParams(node, &ours);
}

vgpuError_t vcu_node_get_attribute(vgpuGraphNode_t node, int id, void *theirs)
{
	cudaLaunchAttributeValue *value = theirs;
	vgpuGraphNodeParams ours;
	vgpuHints hints;
	vgpuError_t error = check_id(id, NODE, value) ?: vgpuGraphNodeGetHints(node, &hints);

	if (error)
		return error;
	if (id == cudaLaunchAttributePriority)
		return vgpuGraphNodeGetPriority(node, &value->priority);
	read_hint(value, &hints, id);
	if (id == cudaLaunchAttributeCooperative && !vgpuGraphNodeGetParams(node, &ours))
		value->cooperative = !!(ours.kernel.flags & vgpuLaunchCooperative);
	if (id == cudaLaunchAttributeClusterDimension && !vgpuGraphNodeGetParams(node, &ours))
		memcpy(&value->clusterDim, &ours.kernel.cluster, sizeof(value->clusterDim));
	return vgpuSuccess;
}

vgpuError_t vcu_node_set_attribute(vgpuGraphNode_t node, int id, const void *theirs)
{
	const cudaLaunchAttributeValue *value = theirs;
	vgpuHints hints;
	vgpuError_t error = check(id, NODE, value) ?: vgpuGraphNodeGetHints(node, &hints);

	if (error)
		return error;
	if (id == cudaLaunchAttributePriority)
		return set_priority(node, value->priority);
	if (id == cudaLaunchAttributeCooperative || id == cudaLaunchAttributeClusterDimension)
		return set_parameter(node, id, value);
	write_hint(&hints, id, value);
	return vgpuGraphNodeSetHints(node, &hints);
}

vgpuError_t vcu_node_copy_attributes(vgpuGraphNode_t dst, vgpuGraphNode_t src)
{
	cudaLaunchAttributeValue value = {};
	vgpuError_t error = vgpuSuccess;

	for (int id = 0; !error && id < (int)ARRAY_SIZE(attributes); id++) {
		if (!(attributes[id].holders & NODE))
			continue;
		error = vcu_node_get_attribute(src, id, &value);
		if (!error)
			error = vcu_node_set_attribute(dst, id, &value);
	}
	return error;
}

static void set_flag(vgpuKernelParams *params, unsigned int flag, bool on)
{
	params->flags = (params->flags & ~flag) | (on ? flag : 0);
}

/* A GPU may fall back from a preferred shape to the regular one, and vgpu always does. */
static vgpuError_t check_preferred(vgpuDim3 preferred, vgpuDim3 regular)
{
	if (!is_given(preferred) ||
	    (regular.x && regular.y && regular.z && !(preferred.x % regular.x) &&
	     !(preferred.y % regular.y) && !(preferred.z % regular.z)))
		return vgpuSuccess;
	return FAILURE(
		vgpuErrorInvalidClusterSize,
		"a preferred shape of clusters must be a multiple of the launch's regular one");
}

vgpuError_t vcu_launch_attributes(vgpuKernelParams *params, const void *theirs, unsigned int count)
{
	const cudaLaunchAttribute *list = theirs;
	vgpuError_t error = count ? NEED(list) : vgpuSuccess;
	vgpuDim3 preferred = {};

	for (unsigned int i = 0; !error && i < count; i++) {
		const cudaLaunchAttributeValue *value = &list[i].val;

		error = check(list[i].id, LAUNCH, value);
		if (list[i].id == cudaLaunchAttributeCooperative)
			set_flag(params, vgpuLaunchCooperative, value->cooperative);
		if (list[i].id == cudaLaunchAttributeProgrammaticStreamSerialization)
			set_flag(params, vgpuLaunchDependent,
				 value->programmaticStreamSerializationAllowed);
		if (list[i].id == cudaLaunchAttributeClusterDimension && is_given(shape_in(value)))
			params->cluster = shape_in(value);
		if (list[i].id == cudaLaunchAttributePreferredClusterDimension)
			preferred = shape_in(value);
	}
	return error ?: check_preferred(preferred, params->cluster);
}

/* The node that a launch has just become, or NULL. */
static vgpuGraphNode_t captured_node(vgpuStream_t stream)
{
	vgpuStreamCaptureStatus status;
	const vgpuGraphNode_t *last;
	size_t nr_last;

	if (vgpuStreamGetCaptureInfo(stream, &status, NULL, NULL, &last, &nr_last) ||
	    status != vgpuStreamCaptureStatusActive || nr_last != 1)
		return NULL;
	return *last;
}

static vgpuError_t finish(const cudaLaunchAttribute *attribute, vgpuStream_t stream,
			  vgpuGraphNode_t node)
{
	switch (attribute->id) {
	case cudaLaunchAttributeProgrammaticEvent:
	case cudaLaunchAttributeLaunchCompletionEvent:
		/* A GPU may reach these before the kernel ends, but never promises to. */
		return vgpuEventRecord(attribute->val.programmaticEvent.event, stream);
	case cudaLaunchAttributeProgrammaticStreamSerialization:
		return node && attribute->val.programmaticStreamSerializationAllowed ?
			       vcu_make_programmatic(node) :
			       vgpuSuccess;
	case cudaLaunchAttributeClusterDimension:
		return vgpuSuccess;
	default:
		return node && attributes[attribute->id].holders & NODE ?
			       vcu_node_set_attribute(node, attribute->id, &attribute->val) :
			       vgpuSuccess;
	}
}

vgpuError_t vcu_finish_attributes(vgpuStream_t stream, const void *theirs, unsigned int count)
{
	vgpuGraphNode_t node = count ? captured_node(stream) : NULL;
	const cudaLaunchAttribute *list = theirs;
	vgpuError_t error = vgpuSuccess;

	for (unsigned int i = 0; !error && i < count; i++)
		error = finish(&list[i], stream, node);
	return error;
}
