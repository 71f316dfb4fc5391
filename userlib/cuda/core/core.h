/* SPDX-License-Identifier: MIT */
/* What libcudart and libcuda share. It is a library of its own, so that a process has one copy. */
#ifndef VGPU_CUDA_CORE_H
#define VGPU_CUDA_CORE_H

#include <stdbool.h>
#include <string.h>
#include <vgpu.h>

/* CUDA's handles are libvgpu's, and its enums have the same numbers, so calls need no casts. */
#define CUctx_st vgpu_context
#define CUstream_st vgpu_stream
#define CUevent_st vgpu_event
#define CUmod_st vgpu_module
#define CUfunc_st vgpu_function
#define CUmemPoolHandle_st vgpu_mem_pool
#define CUgraph_st vgpu_graph
#define CUgraphNode_st vgpu_graph_node
#define CUgraphExec_st vgpu_graph_exec
#define CUarray_st vgpu_array
#define cudaArray vgpu_array
#define CUuserObject_st vgpu_user_object
#define CUlib_st vcu_library

#define VCU_API __attribute__((visibility("default")))
#define VCU_CUDA_VERSION 13000

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Exports the function @target, which is of the same file, as @name too. */
#define VCU_ALIAS(name, target) \
	extern VCU_API typeof(target) alias_##name __asm__(#name) __attribute__((alias(#target)))

/* Gives @error itself, so that a compiler sees that it is not vgpuSuccess. */
#define FAILURE(error, ...) (vgpuSetLastError(error, __VA_ARGS__), (vgpuError_t)(error))

/* Each of these is an error or vgpuSuccess, so `a ?: b` does b only if a went well. */
#define INVALID(...) FAILURE(vgpuErrorInvalidValue, __VA_ARGS__)
#define UNSUPPORTED(...) FAILURE(vgpuErrorNotSupported, __VA_ARGS__)
/* For what looks harmless, and is an error only because a GPU says so. The user is told why. */
#define REFUSE(error, ...) (vcu_explain(), FAILURE(error, __VA_ARGS__))
#define DISALLOWED(...) REFUSE(vgpuErrorInvalidValue, __VA_ARGS__)
#define OUT_OF_MEMORY() FAILURE(vgpuErrorMemoryAllocation, "the host is out of memory")
#define NEED(pointer) vcu_need(pointer, #pointer)
#define STORE(pointer, value) (vcu_need(pointer, #pointer) ?: (*(pointer) = (value), vgpuSuccess))

/* Has the failure that this thread is about to report explained on standard error. */
VCU_API void vcu_explain(void);

/* Likewise for @error if it is @notable, which is a refusal that libvgpu has worded. */
static inline vgpuError_t vcu_explain_if(vgpuError_t error, vgpuError_t notable)
{
	if (error == notable)
		vcu_explain();
	return error;
}

static inline vgpuError_t vcu_need(const void *pointer, const char *name)
{
	return pointer ? vgpuSuccess : INVALID("%s is NULL", name);
}

static inline vgpuError_t vcu_only_flags(unsigned long long flags, unsigned long long known)
{
	return flags & ~known ? DISALLOWED("the flags %#llx are not allowed", flags & ~known) :
				vgpuSuccess;
}

#define HOW_TO_GET_PTX "compile with `nvcc -arch=compute_75`, or build with `vgpu build -- make`"

/* rules.c */

/*
 * What kind of call an entry point is: one of the first four, and any of the others. The names in
 * the comments are examples. tests/api holds each call's kind against a GPU.
 */
enum vcu_rule {
	/* May be made at any time, also by a callback: cuInit(), cudaGetErrorName(). */
	VCU_EARLY = 0,
	/* Needs cuInit(), and no context: cuDeviceGet(). */
	VCU_INIT = 1 << 0,
	/* Likewise, since its object brings a context, and fails after a fault: cuMemFree(). */
	VCU_OBJECT = 1 << 1,
	/* Like that, but needs a current context unless its stream brings one: cuMemAlloc(). */
	VCU_CONTEXT = 1 << 2,
	/* Starts CUDA, makes a context current if none is, and fails after a fault: cudaMalloc(). */
	VCU_RUNTIME = 1 << 3,

	/* A callback may make it, unless it names a default stream: cuEventQuery(). */
	VCU_IN_CALLBACK = 1 << 4,
	/* Works in a context that has faulted: cuCtxGetDevice(). */
	VCU_AFTER_FAULT = 1 << 5,
	/* Makes no context current, unless it names a default stream: cudaEventQuery(). */
	VCU_UNBOUND = 1 << 6,
	/* Before cuInit() it finds fault with its handle, since none exists: cuEventDestroy(). */
	VCU_BY_HANDLE = 1 << 7,
	/* Any capture that is not relaxed forbids it, unless it is on that capture's stream. */
	VCU_UNSAFE = 1 << 8,
	/* Its stream must not be capturing: cudaGraphLaunch(). */
	VCU_UNCAPTURED = 1 << 9,
	/* Its purpose is to make a context current: cuCtxSetCurrent(). */
	VCU_SWITCHES = 1 << 10,
	/* Only asks about a capture, so it invalidates none: cudaStreamIsCapturing(). */
	VCU_ASKS = 1 << 11,

	/* A call of the runtime API that needs no context: cudaDeviceGetAttribute(). */
	VCU_DEVICE = VCU_RUNTIME | VCU_UNBOUND | VCU_AFTER_FAULT,
};

VCU_API vgpuError_t vcu_init(unsigned int flags);
/* Fail if a call of that kind may not be made now. The second is for one that takes a stream. */
VCU_API vgpuError_t vcu_enter(unsigned int rules);
VCU_API vgpuError_t vcu_enter_on(vgpuStream_t stream, unsigned int rules);
/* For one that waits for an event, or asks whether it has happened. */
VCU_API vgpuError_t vcu_enter_for(vgpuEvent_t event, unsigned int rules);
/* Ends a call, and explains its @error if need be. */
VCU_API void vcu_leave(const char *name, vgpuError_t error);

/* The calls whose names end in _ptsz or _ptds are for programs with a default stream per thread. */
static inline vgpuStream_t vcu_per_thread(vgpuStream_t stream)
{
	return stream ?: vgpuStreamPerThread;
}

/* context.c */

static inline vgpuContext_t vcu_current(void)
{
	vgpuContext_t current = NULL;

	vgpuCtxGetCurrent(&current);
	return current;
}

/* Fails if a context is current that has been reset or destroyed. Gives its state otherwise. */
vgpuError_t vcu_check_current(vgpuCtxState *state);
/* Gives the state of the current context, having made one current and active if need be. */
vgpuError_t vcu_bind_context(vgpuCtxState *state);
/* Gives the runtime its reference to the device's primary context, which becomes active. */
VCU_API vgpuError_t vcu_hold_primary(int device);
VCU_API vgpuError_t vcu_set_device(int device);
VCU_API vgpuError_t vcu_get_device(int *device);
VCU_API vgpuError_t vcu_reset_device(void);

/* environment.c */

/* Whether CUDA has started, and the profile that it would choose if it started now. Neither starts it. */
VCU_API bool vcu_has_started(void);
VCU_API int vcu_choose_profile(void);

/* Hides the devices that CUDA_VISIBLE_DEVICES does not name, and reads the other variables. */
vgpuError_t vcu_read_environment(void);
/* Follows each launch, and waits for it under CUDA_LAUNCH_BLOCKING. */
VCU_API vgpuError_t vcu_after_launch(vgpuStream_t stream);

/* report.c */

/* Prints why @call failed, if its error number alone would leave the user guessing. */
void vcu_report(const char *call, vgpuError_t error);

/* error_text.c */

/* NULL for a number that is no error of either API. */
VCU_API const char *vcu_error_text(int error);

/* waiting.c: calls that wait on a GPU where libvgpu's do not, or the reverse. */

VCU_API vgpuError_t vcu_free(void *pointer);
vgpuError_t vcu_change_limit(int limit, size_t value);

/* image.c */

/* PTX texts that will be linked. A zeroed list is empty. */
struct vcu_sources {
	vgpuSource *items;
	size_t count;
	/* What messages call the texts that are added next, or NULL. */
	const char *name;
};

#define VCU_SIZE_UNKNOWN SIZE_MAX

/* Adds the PTX in an image: a text, a fatbin, nvcc's wrapper of fatbins, or a packed list. */
VCU_API vgpuError_t vcu_sources_add(struct vcu_sources *sources, const void *image, size_t size);
/* Adds the PTX of each fatbin in a host object or archive. */
VCU_API vgpuError_t vcu_sources_add_embedded(struct vcu_sources *sources, const void *data,
					     size_t size, unsigned int flags);
/* A bit for each of vgpuGetProfiles() that the PTX in a registered image is not for. */
unsigned int vcu_unfit_profiles(const void *image);
/* Fails if the list is empty. */
VCU_API vgpuError_t vcu_sources_check(const struct vcu_sources *sources);
/* Makes one image of the list, to be freed. */
VCU_API vgpuError_t vcu_sources_pack(const struct vcu_sources *sources, void **image, size_t *size);
VCU_API void vcu_sources_free(struct vcu_sources *sources);
/* The contents are to be freed. */
VCU_API vgpuError_t vcu_read_file(const char *path, void **data, size_t *size);

/* options.c */

/* The names are enums of either API. */
struct vcu_options {
	const void *names;
	void **values;
	unsigned int count;
};

enum vcu_option_use {
	VCU_FOR_LOAD,
	VCU_FOR_LINK,
	VCU_FOR_INPUT
};

/* What options ask to be given back. A log's length goes into the slot that held its size. */
struct vcu_results {
	struct vcu_log {
		char *text;
		size_t room;
		void **length;
	} info, error;
	void **wall_time;
};

VCU_API vgpuError_t vcu_read_options(struct vcu_results *results, enum vcu_option_use use,
				     struct vcu_options options);
/* Returns @error, whose message it logs. */
VCU_API vgpuError_t vcu_give_results(const struct vcu_results *results, vgpuError_t error);
vgpuError_t vcu_check_library_options(struct vcu_options options, bool from_file);

/* library.c */

/* A libvgpu library, and the keys by which the host names its kernels and variables. */
struct vcu_library;

enum vcu_symbol_kind {
	VCU_KERNEL,
	VCU_VARIABLE,
	/* Its key is a host pointer, which is set to the variable's address. */
	VCU_MANAGED,
};

/* Looks at @image only when one of its symbols is first used. NULL if there is no memory. */
VCU_API struct vcu_library *vcu_library_register(const void *image);
VCU_API vgpuError_t vcu_library_add_symbol(struct vcu_library *library, enum vcu_symbol_kind kind,
					   const void *key, const char *name);
VCU_API void vcu_library_unregister(struct vcu_library *library);
VCU_API vgpuError_t vcu_library_load(struct vcu_library **library, const void *image,
				     struct vcu_options jit, struct vcu_options options);
VCU_API vgpuError_t vcu_library_load_file(struct vcu_library **library, const char *path,
					  struct vcu_options jit, struct vcu_options options);
VCU_API vgpuError_t vcu_library_unload(struct vcu_library *library);
VCU_API vgpuError_t vcu_library_module(vgpuModule_t *module, struct vcu_library *library);
/* Gives a key for the kernel. */
VCU_API vgpuError_t vcu_library_kernel(void **key, struct vcu_library *library, const char *name);
VCU_API vgpuError_t vcu_library_global(void **pointer, size_t *size, struct vcu_library *library,
				       const char *name);
VCU_API vgpuError_t vcu_library_managed(void **pointer, size_t *size, struct vcu_library *library,
					const char *name);
VCU_API vgpuError_t vcu_module_function(vgpuFunction_t *function, vgpuModule_t module,
					const char *name);
VCU_API vgpuError_t vcu_module_global(void **pointer, size_t *size, vgpuModule_t module,
				      const char *name);

VCU_API bool vcu_is_kernel(const void *key);
/* These give what a key names in the current context. */
VCU_API vgpuError_t vcu_kernel_function(vgpuFunction_t *function, const void *key);
VCU_API vgpuError_t vcu_variable(void **pointer, size_t *size, const void *key);
/* The way back, or NULL. */
VCU_API const void *vcu_function_key(vgpuFunction_t function);

/*
 * Below, a void pointer stands for a struct or an enum of either API: the driver API's has the
 * layout of the runtime API's.
 */

/* device.c */

VCU_API vgpuError_t vcu_check_device(int device);

/* For the calls to which a device that does not exist is just a bad value. */
static inline vgpuError_t vcu_as_bad_value(vgpuError_t error)
{
	return error == vgpuErrorInvalidDevice ? vgpuErrorInvalidValue : error;
}

/* NULL passes, since it means the current context. */
VCU_API vgpuError_t vcu_check_context(vgpuContext_t context);
VCU_API vgpuError_t vcu_pci_bus_id(char *text, int size, int device);
VCU_API vgpuError_t vcu_device_by_pci_bus_id(int *device, const char *text);
VCU_API vgpuError_t vcu_peer_attribute(int *value, int attribute, int device, int peer);
/* The cache preference is kept for the process, and has no effect. */
VCU_API vgpuError_t vcu_check_cache_config(unsigned int config);
VCU_API vgpuError_t vcu_set_cache_config(unsigned int config);
VCU_API unsigned int vcu_cache_config(void);
VCU_API vgpuError_t vcu_check_bank_size(unsigned int config);
VCU_API vgpuError_t vcu_check_context_flags(unsigned int flags);
/* A primary context maps host memory whatever its flags say, so it does not keep that one. */
VCU_API vgpuError_t vcu_set_primary_flags(int device, unsigned int flags);
VCU_API vgpuError_t vcu_get_limit(size_t *value, unsigned int limit);
VCU_API vgpuError_t vcu_set_limit(unsigned int limit, size_t value);
VCU_API vgpuError_t vcu_peer_access(vgpuContext_t peer, bool enable, unsigned int flags);
VCU_API vgpuError_t vcu_device_peer_access(int peer, bool enable, unsigned int flags);

/* stream.c */

VCU_API vgpuError_t vcu_check_stream(vgpuStream_t stream);
bool vcu_is_capturing(vgpuStream_t stream);
VCU_API vgpuError_t vcu_stream_device(vgpuStream_t stream, int *device);
VCU_API vgpuError_t vcu_record_event(vgpuEvent_t event, vgpuStream_t stream, unsigned int flags);
VCU_API vgpuError_t vcu_wait_event(vgpuStream_t stream, vgpuEvent_t event, unsigned int flags);

/* memory.c */

VCU_API vgpuError_t vcu_malloc_pitch(void **pointer, size_t *pitch, size_t width, size_t height);
VCU_API vgpuError_t vcu_free_async(void *pointer, vgpuStream_t stream);
/* For a value of @size bytes that a stream or a node is to store. */
VCU_API vgpuError_t vcu_check_write(const void *address, size_t size, unsigned int flags);
VCU_API vgpuError_t vcu_host_register(void *pointer, size_t size, unsigned int flags);
VCU_API vgpuError_t vcu_host_unregister(void *pointer);
VCU_API vgpuError_t vcu_host_device_pointer(void **device, void *host, unsigned int flags);
VCU_API vgpuError_t vcu_host_flags(unsigned int *flags, void *host);
VCU_API vgpuError_t vcu_export_memory(void *handle, void *pointer);
VCU_API vgpuError_t vcu_open_memory(void **pointer, const void *handle, unsigned int flags);
VCU_API vgpuError_t vcu_export_event(void *handle, vgpuEvent_t event);
VCU_API vgpuError_t vcu_open_event(vgpuEvent_t *event, const void *handle);

/* managed.c */

VCU_API vgpuError_t vcu_memory_advise(const void *pointer, size_t size, int advice,
				      int location_type, int id);
VCU_API vgpuError_t vcu_memory_prefetch(const void *pointer, size_t size, int location_type, int id,
					unsigned int flags, vgpuStream_t stream);
/* For the older calls, which name the host as a device. */
VCU_API vgpuError_t vcu_memory_advise_device(const void *pointer, size_t size, int advice,
					     int device);
VCU_API int vcu_location_type(int device);
VCU_API vgpuError_t vcu_attach_memory(vgpuStream_t stream, const void *pointer, size_t size,
				      unsigned int flags);

/* pool.c */

VCU_API vgpuError_t vcu_location_device(int *device, const void *location);
/* The same, but a device that does not exist is a bad value. */
VCU_API vgpuError_t vcu_accessor(int *device, const void *location);
VCU_API bool vcu_is_host(const void *location);
VCU_API vgpuError_t vcu_device_pool(vgpuMemPool_t *pool, int device);
VCU_API vgpuError_t vcu_set_device_pool(int device, vgpuMemPool_t pool);
VCU_API vgpuError_t vcu_pool_set_attribute(vgpuMemPool_t pool, int attribute, void *value);
VCU_API vgpuError_t vcu_check_handle_type(unsigned int type);
/* From the device's current pool, or from one that is given. */
VCU_API vgpuError_t vcu_alloc_async(void **pointer, size_t size, vgpuStream_t stream);
VCU_API vgpuError_t vcu_pool_alloc(void **pointer, size_t size, vgpuMemPool_t pool,
				   vgpuStream_t stream);
VCU_API vgpuError_t vcu_pool_create(vgpuMemPool_t *pool, const void *props);
VCU_API vgpuError_t vcu_pool_set_access(vgpuMemPool_t pool, const void *descs, size_t count);
VCU_API vgpuError_t vcu_pool_get_access(unsigned int *access, vgpuMemPool_t pool,
					const void *location);
VCU_API vgpuError_t vcu_pool_export(int *fd, vgpuMemPool_t pool, unsigned int type,
				    unsigned long long flags);
VCU_API vgpuError_t vcu_pool_import(vgpuMemPool_t *pool, void *fd, unsigned int type,
				    unsigned long long flags);

/* kernel.c */

/* @handle is a function, or a kernel's key. */
VCU_API vgpuError_t vcu_find_function(vgpuFunction_t *function, const void *handle);
/* For the calls that take no kernel's key in its place. */
VCU_API vgpuError_t vcu_check_function(vgpuFunction_t function);
/* Like vcu_find_function(), with the runtime API's error for what is neither. */
VCU_API vgpuError_t vcu_launched_function(vgpuFunction_t *function, const void *handle);
VCU_API vgpuError_t vcu_parameter(vgpuFunction_t function, size_t index, size_t *offset,
				  size_t *size);
VCU_API vgpuError_t vcu_kernel_get_attribute(int *value, int attribute, const void *kernel,
					     int device);
VCU_API vgpuError_t vcu_kernel_set_attribute(const void *kernel, int attribute, int value,
					     int device);
/* Takes the parameters from @args or from the list @extra. */
VCU_API vgpuError_t vcu_launch_arguments(vgpuKernelParams *params, void **args, void **extra);

/* graph.c and edge.c. @edges is an array of edge data, or NULL. */

/* For the edges that a new node will have, and then for those that it has got. */
vgpuError_t vcu_check_edges(const vgpuGraphNode_t *from, const void *edges, size_t count,
			    bool to_kernel);
vgpuError_t vcu_tag_edges(const vgpuGraphNode_t *from, vgpuGraphNode_t to, const void *edges,
			  size_t count);
/* Changes the edges from other kernels to a kernel. */
vgpuError_t vcu_make_programmatic(vgpuGraphNode_t node);
/* Such a graph is limited in many ways. @action ends the sentence "It cannot". */
vgpuError_t vcu_check_no_memory(vgpuGraph_t graph, const char *action);
VCU_API vgpuError_t vcu_clone_graph(vgpuGraph_t *clone, vgpuGraph_t graph);
VCU_API vgpuError_t vcu_destroy_node(vgpuGraphNode_t node);
/* For the calls that list nodes. */
VCU_API vgpuError_t vcu_check_room(const vgpuGraphNode_t *nodes, const void *edges,
				   const size_t *count);
VCU_API vgpuError_t vcu_instantiate_with_flags(vgpuGraphExec_t *exec, vgpuGraph_t graph,
					       unsigned long long flags);
VCU_API vgpuError_t vcu_exec_flags(vgpuGraphExec_t exec, unsigned long long *flags);
VCU_API vgpuError_t vcu_update_exec(vgpuGraphExec_t exec, vgpuGraph_t graph,
				    vgpuGraphExecUpdateResultInfo *info);
VCU_API vgpuError_t vcu_add_edges(vgpuGraph_t graph, const vgpuGraphNode_t *from,
				  const vgpuGraphNode_t *to, const void *edges, size_t count);
VCU_API vgpuError_t vcu_remove_edges(vgpuGraph_t graph, const vgpuGraphNode_t *from,
				     const vgpuGraphNode_t *to, const void *edges, size_t count);
VCU_API vgpuError_t vcu_get_edges(vgpuGraph_t graph, vgpuGraphNode_t *from, vgpuGraphNode_t *to,
				  void *edges, size_t *count);
VCU_API vgpuError_t vcu_get_dependencies(vgpuGraphNode_t node, vgpuGraphNode_t *nodes, void *edges,
					 size_t *count);
VCU_API vgpuError_t vcu_get_dependents(vgpuGraphNode_t node, vgpuGraphNode_t *nodes, void *edges,
				       size_t *count);
/* A NULL stream in the parameters means @default_stream. */
VCU_API vgpuError_t vcu_instantiate(vgpuGraphExec_t *exec, vgpuGraph_t graph, void *theirs,
				    vgpuStream_t default_stream);
VCU_API vgpuError_t vcu_capture_to_graph(vgpuStream_t stream, vgpuGraph_t graph,
					 const vgpuGraphNode_t *dependencies, const void *edges,
					 size_t count, int mode);
VCU_API vgpuError_t vcu_capture_after(vgpuStream_t stream, const vgpuGraphNode_t *dependencies,
				      const void *edges, size_t count, unsigned int flags);
VCU_API vgpuError_t vcu_capture_info(vgpuStream_t stream, void *status, void *id,
				     vgpuGraph_t *graph, const vgpuGraphNode_t **dependencies,
				     void *theirs, size_t *count);

/* node.c. The APIs describe kernels and copies differently, and translate those themselves. */

VCU_API vgpuError_t vcu_fill_node(vgpuGraphNodeParams *ours, const void *theirs);
VCU_API vgpuError_t vcu_host_node(vgpuGraphNodeParams *ours, const void *theirs);
/* What a cudaGraphNodeParams of any type must be. */
VCU_API vgpuError_t vcu_check_any_node(const void *theirs);
VCU_API vgpuError_t vcu_add_node(vgpuGraphNode_t *node, vgpuGraph_t graph,
				 const vgpuGraphNode_t *dependencies, size_t count,
				 vgpuGraphNodeParams *ours);
/* From a cudaGraphNodeParams that is not NULL, nor of a kernel or a copy. */
VCU_API vgpuError_t vcu_any_node(vgpuGraphNodeParams *ours, const void *theirs);
/* Adds @ours, and gives its results to @theirs, from which it was translated. */
VCU_API vgpuError_t vcu_add_any_node(vgpuGraphNode_t *node, vgpuGraph_t graph,
				     const vgpuGraphNode_t *dependencies, const void *edges,
				     size_t count, vgpuGraphNodeParams *ours, void *theirs);
VCU_API vgpuError_t vcu_add_alloc_node(vgpuGraphNode_t *node, vgpuGraph_t graph,
				       const vgpuGraphNode_t *dependencies, size_t count,
				       void *theirs);
VCU_API vgpuError_t vcu_set_node(vgpuGraphNode_t node, vgpuGraphNodeParams *ours);
VCU_API vgpuError_t vcu_update_node(vgpuGraphExec_t exec, vgpuGraphNode_t node,
				    vgpuGraphNodeParams *ours);
/* Fails unless the node is of this @type. */
VCU_API vgpuError_t vcu_get_node(vgpuGraphNode_t node, vgpuGraphNodeType type,
				 vgpuGraphNodeParams *ours);
VCU_API vgpuError_t vcu_get_node_type(vgpuGraphNode_t node, unsigned int *type);
VCU_API vgpuError_t vcu_get_node_event(vgpuGraphNode_t node, vgpuGraphNodeType type,
				       vgpuEvent_t *event);
VCU_API vgpuError_t vcu_get_node_graph(vgpuGraphNode_t node, vgpuGraph_t *graph);
VCU_API vgpuError_t vcu_get_fill_node(vgpuGraphNode_t node, void *params);
VCU_API vgpuError_t vcu_get_host_node(vgpuGraphNode_t node, void *params);
VCU_API vgpuError_t vcu_get_alloc_node(vgpuGraphNode_t node, void *params);
VCU_API vgpuError_t vcu_get_free_node(vgpuGraphNode_t node, void *params);

/* attribute.c */

VCU_API vgpuError_t vcu_stream_get_attribute(vgpuStream_t stream, int id, void *theirs);
VCU_API vgpuError_t vcu_stream_set_attribute(vgpuStream_t stream, int id, const void *theirs);
VCU_API vgpuError_t vcu_stream_copy_attributes(vgpuStream_t dst, vgpuStream_t src);
/* The first comes before a launch. The second follows it, for its events and its node. */
VCU_API vgpuError_t vcu_launch_attributes(vgpuKernelParams *params, const void *theirs,
					  unsigned int count);
VCU_API vgpuError_t vcu_finish_attributes(vgpuStream_t stream, const void *theirs,
					  unsigned int count);
VCU_API vgpuError_t vcu_node_get_attribute(vgpuGraphNode_t node, int id, void *theirs);
VCU_API vgpuError_t vcu_node_set_attribute(vgpuGraphNode_t node, int id, const void *theirs);
VCU_API vgpuError_t vcu_node_copy_attributes(vgpuGraphNode_t dst, vgpuGraphNode_t src);

/* transfer.c */

/* The stream of a copy or fill, and whether the call is one of those that take no stream. */
struct vcu_order {
	vgpuStream_t stream;
	bool synchronous;
};

static inline struct vcu_order vcu_blocking(vgpuStream_t default_stream)
{
	return (struct vcu_order){ default_stream, true };
}

static inline struct vcu_order vcu_queued(vgpuStream_t stream)
{
	return (struct vcu_order){ stream, false };
}

static inline vgpuMemcpy3DParams vcu_copy_2d(void *dst, size_t dst_pitch, const void *src,
					     size_t src_pitch, size_t width, size_t height,
					     unsigned int kind)
{
	return (vgpuMemcpy3DParams){ .dst = { dst, dst_pitch },
				     .src = { (void *)src, src_pitch },
				     .extent = { width, height, 1 },
				     .kind = kind };
}

static inline vgpuMemcpy3DParams vcu_copy_1d(void *dst, const void *src, size_t size,
					     unsigned int kind)
{
	return vcu_copy_2d(dst, size, src, size, size, 1, kind);
}

/* Moves @region, whose slices have @rows rows, to the corner of a box of @extent inside it. */
VCU_API vgpuError_t vcu_place_box(vgpuRegion *region, size_t rows, vgpuExtent corner,
				  vgpuExtent extent);
VCU_API size_t vcu_slice_rows(vgpuRegion region, vgpuExtent extent);
VCU_API vgpuError_t vcu_copy(vgpuMemcpy3DParams params, struct vcu_order order);
/* For calls whose name or parameters say that a side is the device's. A refusal is explained. */
VCU_API vgpuError_t vcu_copy_declared(vgpuMemcpy3DParams params, struct vcu_order order);
VCU_API vgpuError_t vcu_fill(const vgpuMemset3DParams *params, struct vcu_order order);
/* A @value of @element_size bytes, @width times in each row. */
VCU_API vgpuError_t vcu_fill_params(vgpuMemset3DParams *params, void *dst, size_t pitch,
				    unsigned int value, size_t element_size, size_t width,
				    size_t height);
VCU_API vgpuError_t vcu_fill_2d(void *dst, size_t pitch, unsigned int value, size_t element_size,
				size_t width, size_t height, struct vcu_order order);

/* array.c. A corner's and an extent's widths are in bytes. */

/* Byte @x of row @y of an array. */
struct vcu_spot {
	const struct vgpu_array *array;
	size_t x, y;
};

VCU_API vgpuError_t vcu_texel_size(size_t *size, vgpuArray_t array);
VCU_API vgpuError_t vcu_place_in_array(vgpuRegion *region, vgpuArray_t array, vgpuExtent corner,
				       vgpuExtent extent);
/* A spot that is not NULL replaces that side of @copy. */
VCU_API vgpuError_t vcu_copy_box(vgpuMemcpy3DParams copy, const struct vcu_spot *dst,
				 const struct vcu_spot *src, struct vcu_order order);
/* The same for a copy of one row, which may run on into the next rows of an array. */
VCU_API vgpuError_t vcu_copy_run(vgpuMemcpy3DParams copy, const struct vcu_spot *dst,
				 const struct vcu_spot *src, struct vcu_order order);
VCU_API vgpuError_t vcu_check_view(const void *view);
/* With no @desc, a surface. */
VCU_API vgpuError_t vcu_create_texture(vgpuTextureObject_t *object,
				       const vgpuResourceDesc *resource,
				       const vgpuTextureDesc *desc);

/* What a texture is told about mipmaps, which it cannot have. Both APIs have these in one order. */
struct vcu_texture_hints {
	unsigned int driver_flags, max_anisotropy, mipmap_filter;
	float mipmap_bias, least_level, most_level;
};

VCU_API vgpuError_t vcu_linear_texture_width(size_t *width, vgpuChannelFormat format, int device);

/* The pitch, which one row does not need, keeps the size for those who ask. */
static inline vgpuResourceDesc vcu_linear_resource(void *memory, vgpuChannelFormat format,
						   size_t size)
{
	size_t texel = (size_t)format.bits / 8 * format.channels;

	return (vgpuResourceDesc){ .type = vgpuResourceTypeLinear,
				   .memory = { memory, size },
				   .shape = { .format = format, .width = size / (texel ?: 1) } };
}

#endif
