/* SPDX-License-Identifier: MIT */
/* Graphs: work that is described once and launched often. One thread at a time uses a graph. */
#ifndef VGPU_API_GRAPH_H
#define VGPU_API_GRAPH_H

#include "copy.h"
#include "host_op.h"
#include "launch.h"
#include "stream.h"

typedef enum vgpuGraphNodeType {
	vgpuGraphNodeTypeKernel = 0,
	vgpuGraphNodeTypeMemcpy = 1,
	vgpuGraphNodeTypeMemset = 2,
	vgpuGraphNodeTypeHost = 3,
	vgpuGraphNodeTypeGraph = 4,
	vgpuGraphNodeTypeEmpty = 5,
	vgpuGraphNodeTypeWaitEvent = 6,
	vgpuGraphNodeTypeEventRecord = 7,
	vgpuGraphNodeTypeMemAlloc = 10,
	vgpuGraphNodeTypeMemFree = 11,
	vgpuGraphNodeTypeMemOps = 12,
	vgpuGraphNodeTypeConditional = 13,
	/* CUDA has no such type. To its programs this is a kernel of a library. */
	vgpuGraphNodeTypeHostOp = 64,
} vgpuGraphNodeType;

typedef struct vgpuHostNodeParams {
	vgpuHostFn_t function;
	void *data;
} vgpuHostNodeParams;

typedef struct vgpuMemAllocNodeParams {
	size_t size;
	int device;
	/* A bit for each other device that may use the memory. */
	unsigned int peers;
	/* Set when the node is added. */
	void *pointer;
} vgpuMemAllocNodeParams;

/* A kernel sets its value with the device function cudaGraphSetConditional(handle, value). */
typedef unsigned long long vgpuGraphConditionalHandle;

enum vgpuGraphConditionalNodeType {
	/* One body, or two for an else. */
	vgpuGraphCondTypeIf = 0,
	vgpuGraphCondTypeWhile = 1,
	vgpuGraphCondTypeSwitch = 2,
};

typedef struct vgpuConditionalNodeParams {
	vgpuGraphConditionalHandle handle;
	enum vgpuGraphConditionalNodeType type;
	unsigned int size;
	/* Set when the node is added: @size empty graphs, which the node owns. */
	vgpuGraph_t *bodies;
} vgpuConditionalNodeParams;

/* The waits and the flush are refused. */
enum vgpuMemOpType {
	vgpuMemOpWait32 = 1,
	vgpuMemOpWrite32 = 2,
	vgpuMemOpFlushRemoteWrites = 3,
	vgpuMemOpWait64 = 4,
	vgpuMemOpWrite64 = 5,
	vgpuMemOpBarrier = 6,
};

/* A write may pass earlier ones. Accepted, and has no effect. */
#define vgpuMemOpNoBarrier 1u

typedef struct vgpuMemOp {
	enum vgpuMemOpType type;
	unsigned int barrierFlags;
	/* These three are a write's. One of 32 bits takes the low half of @value. */
	void *address;
	uint64_t value;
	unsigned int flags;
	/* Need not be zero. */
	uint64_t reserved[2];
} vgpuMemOp;

/* Up to 255 operations, which are done in order. */
typedef struct vgpuMemOpsNodeParams {
	/* Only kept. */
	vgpuContext_t context;
	unsigned int count;
	vgpuMemOp *ops;
	/* Must be 0. */
	unsigned int flags;
} vgpuMemOpsNodeParams;

typedef struct vgpuGraphNodeParams {
	vgpuGraphNodeType type;
	union {
		vgpuKernelParams kernel;
		vgpuMemcpy3DParams copy;
		vgpuMemset3DParams fill;
		vgpuHostNodeParams host;
		/* A child graph. The node owns a clone, which vgpuGraphNodeGetParams() gives. */
		vgpuGraph_t graph;
		vgpuEvent_t event;
		vgpuMemAllocNodeParams alloc;
		/* What a vgpuGraphNodeTypeMemFree node frees. */
		void *pointer;
		vgpuConditionalNodeParams conditional;
		vgpuMemOpsNodeParams memOps;
		/* The node has its own copy of the argument. */
		vgpuHostOpParams hostOp;
		/* Only holds room for other types of node, and need not be zero. */
		uint64_t reserved[32];
	};
} vgpuGraphNodeParams;

VGPU_API vgpuError_t vgpuGraphCreate(vgpuGraph_t *graph, unsigned int flags);
VGPU_API vgpuError_t vgpuGraphDestroy(vgpuGraph_t graph);
VGPU_API vgpuError_t vgpuGraphClone(vgpuGraph_t *clone, vgpuGraph_t graph);
VGPU_API vgpuError_t vgpuGraphNodeFindInClone(vgpuGraphNode_t *node, vgpuGraphNode_t original,
					      vgpuGraph_t clone);

typedef struct vgpuGraphInfo {
	/* The node that owns it, or NULL. */
	vgpuGraphNode_t parent;
	/* How many of its nodes allocate or free memory. */
	size_t memoryNodes;
	/* The executable form that was last made of it, or NULL if that has been destroyed. */
	vgpuGraphExec_t exec;
	uint64_t reserved[5];
} vgpuGraphInfo;

VGPU_API vgpuError_t vgpuGraphGetInfo(vgpuGraph_t graph, vgpuGraphInfo *info);
/* Writes the graph for Graphviz. */
VGPU_API vgpuError_t vgpuGraphDebugDotPrint(vgpuGraph_t graph, const char *path);

VGPU_API vgpuError_t vgpuGraphAddNode(vgpuGraphNode_t *node, vgpuGraph_t graph,
				      const vgpuGraphNode_t *dependencies, size_t count,
				      vgpuGraphNodeParams *params);
VGPU_API vgpuError_t vgpuGraphDestroyNode(vgpuGraphNode_t node);
/* The results point into the node; a kernel has both its args and its buffer set. */
VGPU_API vgpuError_t vgpuGraphNodeGetParams(vgpuGraphNode_t node, vgpuGraphNodeParams *params);
VGPU_API vgpuError_t vgpuGraphNodeSetParams(vgpuGraphNode_t node,
					    const vgpuGraphNodeParams *params);
/* A kernel node's priority is kept, and has no effect. A captured node has its stream's. */
VGPU_API vgpuError_t vgpuGraphNodeGetPriority(vgpuGraphNode_t node, int *priority);
VGPU_API vgpuError_t vgpuGraphNodeSetPriority(vgpuGraphNode_t node, int priority);
/* Likewise. */
VGPU_API vgpuError_t vgpuGraphNodeGetHints(vgpuGraphNode_t node, vgpuHints *hints);
VGPU_API vgpuError_t vgpuGraphNodeSetHints(vgpuGraphNode_t node, const vgpuHints *hints);
VGPU_API vgpuError_t vgpuGraphNodeGetGraph(vgpuGraphNode_t node, vgpuGraph_t *graph);
VGPU_API vgpuError_t vgpuGraphAddDependencies(vgpuGraph_t graph, const vgpuGraphNode_t *from,
					      const vgpuGraphNode_t *to, size_t count);
VGPU_API vgpuError_t vgpuGraphRemoveDependencies(vgpuGraph_t graph, const vgpuGraphNode_t *from,
						 const vgpuGraphNode_t *to, size_t count);
/* An edge keeps a number for the program, which is 0 at first. Clones have it too. */
VGPU_API vgpuError_t vgpuGraphEdgeGetTag(vgpuGraphNode_t from, vgpuGraphNode_t to,
					 unsigned int *tag);
VGPU_API vgpuError_t vgpuGraphEdgeSetTag(vgpuGraphNode_t from, vgpuGraphNode_t to,
					 unsigned int tag);

/* With NULL arrays these only count. Otherwise @count is the room, and then how many were given. */
VGPU_API vgpuError_t vgpuGraphGetNodes(vgpuGraph_t graph, vgpuGraphNode_t *nodes, size_t *count);
VGPU_API vgpuError_t vgpuGraphGetRootNodes(vgpuGraph_t graph, vgpuGraphNode_t *nodes,
					   size_t *count);
VGPU_API vgpuError_t vgpuGraphGetEdges(vgpuGraph_t graph, vgpuGraphNode_t *from,
				       vgpuGraphNode_t *to, size_t *count);
VGPU_API vgpuError_t vgpuGraphNodeGetDependencies(vgpuGraphNode_t node, vgpuGraphNode_t *nodes,
						  size_t *count);
VGPU_API vgpuError_t vgpuGraphNodeGetDependentNodes(vgpuGraphNode_t node, vgpuGraphNode_t *nodes,
						    size_t *count);

/* Each launch of the graph starts the handle at its default value. */
#define vgpuGraphCondAssignDefault 1u

VGPU_API vgpuError_t vgpuGraphConditionalHandleCreate(vgpuGraphConditionalHandle *handle,
						      vgpuGraph_t graph, unsigned int defaultValue,
						      unsigned int flags);

/*
 * A user object counts references to something of the program's, such as a buffer that a host node
 * reads. A graph's clones, its executable forms and their unfinished launches keep its objects too.
 * After the last reference has gone, a thread of libvgpu calls @destroy with @data.
 */
typedef struct vgpu_user_object *vgpuUserObject_t;

/* Must be given: no call waits for a destructor. */
#define vgpuUserObjectNoDestructorSync 1u
/* The graph takes over the caller's references, and makes no new ones. */
#define vgpuGraphUserObjectMove 1u

VGPU_API vgpuError_t vgpuUserObjectCreate(vgpuUserObject_t *object, void *data,
					  vgpuHostFn_t destroy, unsigned int count,
					  unsigned int flags);
VGPU_API vgpuError_t vgpuUserObjectRetain(vgpuUserObject_t object, unsigned int count);
VGPU_API vgpuError_t vgpuUserObjectRelease(vgpuUserObject_t object, unsigned int count);
VGPU_API vgpuError_t vgpuGraphRetainUserObject(vgpuGraph_t graph, vgpuUserObject_t object,
					       unsigned int count, unsigned int flags);
VGPU_API vgpuError_t vgpuGraphReleaseUserObject(vgpuGraph_t graph, vgpuUserObject_t object,
						unsigned int count);

/* A launch first frees what the last one allocated and left. */
#define vgpuGraphInstantiateFlagAutoFreeOnLaunch 1u
/* Accepted, and has no effect. */
#define vgpuGraphInstantiateFlagUseNodePriority 8u
/*
 * Updates may change only what a GPU lets them. That is not whether a launch is cooperative, a
 * copy's kind, anything of a copy of several rows, the shape of a fill of several rows, or the types
 * of memory operations.
 */
#define vgpuGraphInstantiateFlagStrictUpdates (1ull << 32)

VGPU_API vgpuError_t vgpuGraphInstantiate(vgpuGraphExec_t *exec, vgpuGraph_t graph,
					  unsigned long long flags);
VGPU_API vgpuError_t vgpuGraphExecDestroy(vgpuGraphExec_t exec);
VGPU_API vgpuError_t vgpuGraphExecGetFlags(vgpuGraphExec_t exec, unsigned long long *flags);
VGPU_API vgpuError_t vgpuGraphLaunch(vgpuGraphExec_t exec, vgpuStream_t stream);
/* Gives the graph's allocations their memory ahead of a launch. */
VGPU_API vgpuError_t vgpuGraphUpload(vgpuGraphExec_t exec, vgpuStream_t stream);

/* These affect later launches. @node is of the graph that was instantiated. */
VGPU_API vgpuError_t vgpuGraphExecNodeSetParams(vgpuGraphExec_t exec, vgpuGraphNode_t node,
						const vgpuGraphNodeParams *params);
VGPU_API vgpuError_t vgpuGraphNodeSetEnabled(vgpuGraphExec_t exec, vgpuGraphNode_t node,
					     unsigned int enabled);
VGPU_API vgpuError_t vgpuGraphNodeGetEnabled(vgpuGraphExec_t exec, vgpuGraphNode_t node,
					     unsigned int *enabled);

enum vgpuGraphExecUpdateResult {
	vgpuGraphExecUpdateSuccess = 0,
	vgpuGraphExecUpdateError = 1,
	vgpuGraphExecUpdateErrorTopologyChanged = 2,
	vgpuGraphExecUpdateErrorNodeTypeChanged = 3,
	vgpuGraphExecUpdateErrorParametersChanged = 5,
	vgpuGraphExecUpdateErrorAttributesChanged = 8,
};

typedef struct vgpuGraphExecUpdateResultInfo {
	enum vgpuGraphExecUpdateResult result;
	vgpuGraphNode_t errorNode;
	vgpuGraphNode_t errorFromNode;
} vgpuGraphExecUpdateResultInfo;

/* Takes the parameters of a graph of the same shape, whose nodes were added in the same order. */
VGPU_API vgpuError_t vgpuGraphExecUpdate(vgpuGraphExec_t exec, vgpuGraph_t graph,
					 vgpuGraphExecUpdateResultInfo *info);

/* Each is a uint64_t. A high mark is reset by setting it to 0. */
enum vgpuGraphMemAttribute {
	vgpuGraphMemAttrUsedMemCurrent = 0,
	vgpuGraphMemAttrUsedMemHigh = 1,
	vgpuGraphMemAttrReservedMemCurrent = 2,
	vgpuGraphMemAttrReservedMemHigh = 3,
};

VGPU_API vgpuError_t vgpuDeviceGetGraphMemAttribute(int device, int attribute, void *value);
VGPU_API vgpuError_t vgpuDeviceSetGraphMemAttribute(int device, int attribute, const void *value);
VGPU_API vgpuError_t vgpuDeviceGraphMemTrim(int device);

typedef enum vgpuStreamCaptureMode {
	vgpuStreamCaptureModeGlobal = 0,
	vgpuStreamCaptureModeThreadLocal = 1,
	vgpuStreamCaptureModeRelaxed = 2,
} vgpuStreamCaptureMode;

typedef enum vgpuStreamCaptureStatus {
	vgpuStreamCaptureStatusNone = 0,
	vgpuStreamCaptureStatusActive = 1,
	vgpuStreamCaptureStatusInvalidated = 2,
} vgpuStreamCaptureStatus;

/* While a stream captures, its work becomes nodes. A stream that waits on its events joins in. */
VGPU_API vgpuError_t vgpuStreamBeginCapture(vgpuStream_t stream, vgpuStreamCaptureMode mode);
VGPU_API vgpuError_t vgpuStreamBeginCaptureToGraph(vgpuStream_t stream, vgpuGraph_t graph,
						   const vgpuGraphNode_t *dependencies,
						   size_t count, vgpuStreamCaptureMode mode);
VGPU_API vgpuError_t vgpuStreamEndCapture(vgpuStream_t stream, vgpuGraph_t *graph);
VGPU_API vgpuError_t vgpuThreadExchangeStreamCaptureMode(vgpuStreamCaptureMode *mode);
/*
 * For a layer whose calls cannot be captured. Each fails, and invalidates the capture, if one stands
 * in the way: one that @stream is in or would wait for, or any whose mode forbids this thread an
 * allocation.
 */
VGPU_API vgpuError_t vgpuCaptureForbidOn(vgpuStream_t stream);
VGPU_API vgpuError_t vgpuCaptureForbidUnsafe(void);
/* Fails if the legacy stream would wait for one that captures, but leaves that capture valid. */
VGPU_API vgpuError_t vgpuCaptureCheckLegacy(void);
/* All results but the status may be NULL. The array lasts until the stream's next call. */
VGPU_API vgpuError_t vgpuStreamGetCaptureInfo(vgpuStream_t stream, vgpuStreamCaptureStatus *status,
					      unsigned long long *id, vgpuGraph_t *graph,
					      const vgpuGraphNode_t **dependencies, size_t *count);

enum {
	vgpuStreamAddCaptureDependencies = 0,
	vgpuStreamSetCaptureDependencies = 1,
};

VGPU_API vgpuError_t vgpuStreamUpdateCaptureDependencies(vgpuStream_t stream,
							 const vgpuGraphNode_t *dependencies,
							 size_t count, unsigned int flags);

#endif
