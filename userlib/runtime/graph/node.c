// SPDX-License-Identifier: MIT
/* The parameters of graph nodes: checking them, and what each kind of node owns. */
#include <stdlib.h>
#include <string.h>

#include "../stream/copy.h"
#include "../stream/host_op.h"
#include "graph.h"
#include "../memory/memory.h"
#include "../module/module.h"

#define MAX_BODIES 4096

/* Conditions outlive contexts, as graphs do. */
static struct heap *condition_heap;

/* A node's list of arguments and their buffer are one piece of memory, which starts at @args. */
static void point_at_arguments(vgpuKernelParams *own, void **args, char *buffer)
{
	const struct vgpu_ptx_kernel *kernel = own->function->kernel;

	for (uint32_t i = 0; i < kernel->nr_params; i++)
		args[i] = buffer + kernel->params[i].offset;
	own->args = args;
	own->buffer = buffer;
	own->bufferSize = kernel->param_size;
}

static vgpuError_t init_kernel(vgpuKernelParams *own, const vgpuKernelParams *params)
{
	const struct vgpu_ptx_kernel *kernel;
	vgpuError_t err = launch_check(params);
	size_t table_size;
	void **args;
	char *buffer;

	if (err)
		return err;
	kernel = params->function->kernel;
	table_size = round_up(kernel->nr_params * sizeof(*args), 16);
	args = zalloc(table_size + kernel->param_size);
	if (!args)
		return last_error();
	buffer = (char *)args + table_size;
	launch_pack(params, buffer);
	*own = *params;
	point_at_arguments(own, args, buffer);
	return vgpuSuccess;
}

static vgpuError_t init_host_op(vgpuHostOpParams *own, const vgpuHostOpParams *params)
{
	void *argument;

	if (host_op_check(params))
		return last_error();
	if (params->flags & vgpuHostOpWait)
		return fail_flags(params->flags);
	argument = zalloc(params->size);
	if (!argument)
		return last_error();
	*own = *params;
	own->argument = params->size ? memcpy(argument, params->argument, params->size) : argument;
	return vgpuSuccess;
}

static struct vgpu_graph *adopt(struct vgpu_graph_node *node, struct vgpu_graph *child)
{
	if (child)
		child->parent = node;
	return child;
}

static struct condition *find_condition(const struct vgpu_graph *graph, uint64_t handle)
{
	struct condition *condition = NULL;

	for (; graph && !condition; graph = graph->parent ? graph->parent->graph : NULL)
		condition = map_get(&graph->conditions, handle);
	return condition;
}

/* The bodies are clones of @originals, or empty. */
static vgpuError_t init_bodies(struct vgpu_graph_node *node,
			       const vgpuConditionalNodeParams *params, struct condition *condition,
			       const vgpuGraph_t *originals)
{
	vgpuGraph_t *bodies = zalloc(params->size * sizeof(vgpuGraph_t));

	if (!bodies)
		return last_error();
	node->params.conditional = *params;
	node->params.conditional.bodies = bodies;
	node->condition = condition;
	condition->refs++;
	for (unsigned int i = 0; i < params->size; i++) {
		bodies[i] = adopt(node, originals ? graph_clone(originals[i]) : graph_create());
		if (!bodies[i])
			return last_error();
	}
	return vgpuSuccess;
}

static vgpuError_t init_conditional(struct vgpu_graph_node *node,
				    const vgpuConditionalNodeParams *params)
{
	static const unsigned int most_bodies[] = {
		[vgpuGraphCondTypeIf] = 2,
		[vgpuGraphCondTypeWhile] = 1,
		[vgpuGraphCondTypeSwitch] = MAX_BODIES,
	};
	struct condition *condition = find_condition(node->graph, params->handle);

	if (!condition)
		return fail(vgpuErrorInvalidValue, "the conditional handle is not of this graph");
	if ((unsigned int)params->type >= ARRAY_SIZE(most_bodies) || !params->size ||
	    params->size > most_bodies[params->type])
		return fail(vgpuErrorInvalidValue, "a conditional of type %d cannot have %u bodies",
			    params->type, params->size);
	return init_bodies(node, params, condition, NULL);
}

static vgpuError_t init_free(struct vgpu_graph_node *node, const void *pointer)
{
	const struct allocation *allocation = allocation_lookup(pointer, ROLE_BIT(ROLE_GRAPH));

	if (!allocation)
		return last_error();
	node->memory = graph_memory_get(allocation->graph_memory);
	return vgpuSuccess;
}

vgpuError_t node_init(struct vgpu_graph_node *node, const vgpuGraphNodeParams *params)
{
	node->params = (vgpuGraphNodeParams){ .type = params->type, .reserved = {} };
	switch (params->type) {
	case vgpuGraphNodeTypeKernel:
		return init_kernel(&node->params.kernel, &params->kernel);
	case vgpuGraphNodeTypeGraph:
		if (!handle_check(params->graph, HANDLE_GRAPH))
			node->params.graph = adopt(node, graph_clone(params->graph));
		return node->params.graph ? vgpuSuccess : last_error();
	case vgpuGraphNodeTypeMemOps:
		return mem_ops_init(&node->params.memOps, &params->memOps);
	case vgpuGraphNodeTypeHostOp:
		return init_host_op(&node->params.hostOp, &params->hostOp);
	case vgpuGraphNodeTypeConditional:
		return init_conditional(node, &params->conditional);
	default:
		break;
	}

	node->params = *params;
	switch (params->type) {
	case vgpuGraphNodeTypeMemcpy:
		node->params.copy.flags |= vgpuMemcpyDeferred;
		return copy_check(&params->copy);
	case vgpuGraphNodeTypeMemset:
		return fill_check(&params->fill);
	case vgpuGraphNodeTypeHost:
		return params->host.function ? vgpuSuccess : fail_null("the host function");
	case vgpuGraphNodeTypeEmpty:
		return vgpuSuccess;
	case vgpuGraphNodeTypeWaitEvent:
	case vgpuGraphNodeTypeEventRecord:
		return handle_check(params->event, HANDLE_EVENT);
	case vgpuGraphNodeTypeMemAlloc:
		node->memory = graph_memory_create(&node->params.alloc);
		return node->memory ? vgpuSuccess : last_error();
	case vgpuGraphNodeTypeMemFree:
		return init_free(node, params->pointer);
	default:
		return fail(vgpuErrorNotSupported, "there are no nodes of type %d", params->type);
	}
}

vgpuError_t node_set_hints(struct vgpu_graph_node *node, const vgpuHints *hints)
{
	if (!node->hints && !memcmp(hints, &(vgpuHints){}, sizeof(*hints)))
		return vgpuSuccess;
	node->hints = node->hints ?: zalloc(sizeof(*hints));
	if (!node->hints)
		return last_error();
	*node->hints = *hints;
	return vgpuSuccess;
}

vgpuError_t node_init_clone(struct vgpu_graph_node *node, const struct vgpu_graph_node *original)
{
	const vgpuGraphNodeParams *params = &original->params;

	node->origin = original->id;
	node->priority = original->priority;
	if (original->hints && node_set_hints(node, original->hints))
		return last_error();
	if (original->memory) {
		node->params = *params;
		node->memory = graph_memory_get(original->memory);
		return vgpuSuccess;
	}
	if (!original->condition)
		return node_init(node, params);
	node->params.type = params->type;
	return init_bodies(node, &params->conditional, original->condition,
			   params->conditional.bodies);
}

struct vgpu_graph **node_children(struct vgpu_graph_node *node, size_t *count)
{
	*count = node->params.type == vgpuGraphNodeTypeGraph;
	if (!node->condition)
		return &node->params.graph;
	*count = node->params.conditional.size;
	return node->params.conditional.bodies;
}

void node_clear(struct vgpu_graph_node *node)
{
	size_t count;
	struct vgpu_graph **children = node_children(node, &count);

	for (size_t i = 0; i < count; i++)
		graph_put(adopt(NULL, children[i]));
	if (node->condition)
		free(children);
	if (node->params.type == vgpuGraphNodeTypeKernel)
		free(node->params.kernel.args);
	if (node->params.type == vgpuGraphNodeTypeMemOps)
		free(node->params.memOps.ops);
	if (node->params.type == vgpuGraphNodeTypeHostOp)
		free((void *)node->params.hostOp.argument);
	condition_put(node->condition);
	graph_memory_put(node->memory);
}

static size_t table_size_of(const vgpuKernelParams *params)
{
	return (const char *)params->buffer - (const char *)params->args;
}

/*
 * The program may still have the node's list of arguments, and CUDA changes an attribute by setting
 * all parameters. So new arguments of the same size move into the old memory, and @old gets theirs.
 */
static void keep_arguments_in_place(vgpuKernelParams *fresh, vgpuKernelParams *old)
{
	void **args = old->args;
	char *buffer = (char *)old->buffer;

	if (table_size_of(fresh) != table_size_of(old) || fresh->bufferSize != old->bufferSize)
		return;
	memcpy(buffer, fresh->buffer, fresh->bufferSize);
	old->args = fresh->args;
	point_at_arguments(fresh, args, buffer);
}

vgpuError_t node_set(struct vgpu_graph_node *node, const vgpuGraphNodeParams *params)
{
	struct vgpu_graph_node fresh = { .graph = node->graph };
	vgpuError_t err;

	if (!params)
		return fail_null("params");
	if (params->type != node->params.type)
		return fail(vgpuErrorInvalidValue, "a node cannot change its type");
	if (node->memory || node->condition)
		return fail(vgpuErrorInvalidValue,
			    "a memory or conditional node cannot be changed");
	err = node_init(&fresh, params);
	if (!err && params->type == vgpuGraphNodeTypeKernel)
		keep_arguments_in_place(&fresh.params.kernel, &node->params.kernel);
	node_clear(err ? &fresh : node);
	if (err)
		return err;
	node->params = fresh.params;
	if (node->params.type == vgpuGraphNodeTypeGraph)
		adopt(node, node->params.graph);
	return vgpuSuccess;
}

vgpuError_t vgpuGraphNodeGetParams(vgpuGraphNode_t node, vgpuGraphNodeParams *params)
{
	API_CALL;

	if (handle_check(node, HANDLE_NODE))
		return last_error();
	if (!params)
		return fail_null("params");
	*params = node->params;
	return vgpuSuccess;
}

vgpuError_t vgpuGraphNodeSetParams(vgpuGraphNode_t node, const vgpuGraphNodeParams *params)
{
	API_CALL;

	return handle_check(node, HANDLE_NODE) ?: node_set(node, params);
}

static vgpuError_t check_kernel(const struct vgpu_graph_node *node)
{
	if (handle_check(node, HANDLE_NODE))
		return last_error();
	if (node->params.type != vgpuGraphNodeTypeKernel)
		return fail(vgpuErrorInvalidValue, "only a kernel node has a priority and hints");
	return vgpuSuccess;
}

vgpuError_t vgpuGraphNodeGetPriority(vgpuGraphNode_t node, int *priority)
{
	API_CALL;

	if (check_kernel(node))
		return last_error();
	if (!priority)
		return fail_null("priority");
	*priority = node->priority;
	return vgpuSuccess;
}

vgpuError_t vgpuGraphNodeSetPriority(vgpuGraphNode_t node, int priority)
{
	API_CALL;

	if (check_kernel(node))
		return last_error();
	node->priority = priority;
	return vgpuSuccess;
}

vgpuError_t vgpuGraphNodeGetHints(vgpuGraphNode_t node, vgpuHints *hints)
{
	API_CALL;

	if (check_kernel(node))
		return last_error();
	if (!hints)
		return fail_null("hints");
	*hints = node->hints ? *node->hints : (vgpuHints){};
	return vgpuSuccess;
}

vgpuError_t vgpuGraphNodeSetHints(vgpuGraphNode_t node, const vgpuHints *hints)
{
	API_CALL;

	if (check_kernel(node))
		return last_error();
	return hints ? node_set_hints(node, hints) : fail_null("hints");
}

void condition_put(struct condition *condition)
{
	if (!condition || --condition->refs)
		return;
	allocation_release(condition->value);
	free(condition);
}

vgpuError_t vgpuGraphConditionalHandleCreate(vgpuGraphConditionalHandle *handle, vgpuGraph_t graph,
					     unsigned int defaultValue, unsigned int flags)
{
	API_CALL;
	struct client *client = client_current();
	struct condition *condition;

	if (!client || handle_check(graph, HANDLE_GRAPH))
		return last_error();
	if (!handle)
		return fail_null("handle");
	if (flags & ~vgpuGraphCondAssignDefault)
		return fail_flags(flags);
	if (!condition_heap)
		condition_heap = heap_create(MEMORY_HOST);
	condition = condition_heap ? zalloc(sizeof(*condition)) : NULL;
	if (!condition)
		return last_error();

	*condition = (struct condition){ .refs = 1, .initial = defaultValue, .resets = flags != 0 };
	condition->value = heap_alloc(condition_heap, client, sizeof(defaultValue), 0,
				      ROLE_INTERNAL);
	if (!condition->value ||
	    map_put(&graph->conditions, (uintptr_t)condition->value->address, condition)) {
		condition_put(condition);
		return last_error();
	}
	*(unsigned int *)condition->value->address = defaultValue;
	*handle = (uintptr_t)condition->value->address;
	return vgpuSuccess;
}
