/* SPDX-License-Identifier: MIT */
/*
 * Graphs. An executable graph is a private clone with its nodes sorted, and launching it puts them
 * into the stream one after the other, as the calls that they stand for would.
 */
#ifndef VGPU_RUNTIME_GRAPH_H
#define VGPU_RUNTIME_GRAPH_H

#include "../stream/stream.h"

/* A conditional handle. The program knows it as the address of its value. */
struct condition {
	unsigned int refs;
	struct allocation *value;
	unsigned int initial;
	bool resets;
};

struct vgpu_graph {
	/* Besides its owner's, a capture holds one, and so does queued work that needs it. */
	unsigned int refs;
	/* The node that owns it, or NULL. */
	struct vgpu_graph_node *parent;
	/* In the order in which they were added. */
	struct set nodes;
	/* In an executable graph, the same in an order in which they can run. */
	struct vector order;
	/* Its nodes that are clones, by their origin. It is made when one is first looked for. */
	struct map clones;
	/* By handle. */
	struct map conditions;
	/* The user objects that it refers to, and from each to the number of those references. */
	struct set holds;
	struct map hold_counts;
	size_t nr_memory_nodes;
	/* The memory that its nodes free, unless it is a clone. */
	struct set frees;
	/* The last that was made of it, which may have been destroyed. */
	struct vgpu_graph_exec *exec;
};

struct vgpu_graph_node {
	struct vgpu_graph *graph;
	unsigned long long id;
	/* The id of the node that it is a clone of. */
	unsigned long long origin;
	struct set dependencies, dependents;
	/* By the id of a dependency: the tag of that edge, unless it is 0. */
	struct map edge_tags;
	/* All that it points to is the node's own. */
	vgpuGraphNodeParams params;
	/* Of a node that allocates or frees, and of a conditional one. */
	struct graph_memory *memory;
	struct condition *condition;
	bool disabled;
	int priority;
	/* NULL until a kernel node is given some. */
	vgpuHints *hints;
	/* For whichever walk over the graph is under way. */
	size_t mark;
	/* Where tools take it to end, in the launch that is being enqueued. */
	struct vgpu_tool_point tool_end;
};

struct vgpu_graph *graph_create(void);
struct vgpu_graph *graph_clone(struct vgpu_graph *graph);
bool graph_has_edge(const struct vgpu_graph_node *from, const struct vgpu_graph_node *to);
void graph_put(struct vgpu_graph *graph);
/* Fills in the results in @params. Sleeps to compile a kernel. */
struct vgpu_graph_node *graph_add(struct vgpu_graph *graph, const vgpuGraphNode_t *dependencies,
				  size_t count, vgpuGraphNodeParams *params);
vgpuError_t graph_check_nodes(const struct vgpu_graph *graph, const vgpuGraphNode_t *nodes,
			      size_t count);
/* Of a node that is in the original of @graph, or in a graph nested in that. */
struct vgpu_graph_node *graph_find_clone(struct vgpu_graph *graph,
					 const struct vgpu_graph_node *original);

/* These give a new node its parameters. One that fails leaves it fit for node_clear(). */
vgpuError_t node_init(struct vgpu_graph_node *node, const vgpuGraphNodeParams *params);
vgpuError_t node_init_clone(struct vgpu_graph_node *node, const struct vgpu_graph_node *original);
vgpuError_t node_set(struct vgpu_graph_node *node, const vgpuGraphNodeParams *params);
vgpuError_t node_set_hints(struct vgpu_graph_node *node, const vgpuHints *hints);
void node_clear(struct vgpu_graph_node *node);
/* Says which change from @old to @params a strict update refuses, if any. Both have one type. */
const char *node_forbidden_change(const vgpuGraphNodeParams *old,
				  const vgpuGraphNodeParams *params);
/* The graphs that a node owns. */
struct vgpu_graph **node_children(struct vgpu_graph_node *node, size_t *count);
void condition_put(struct condition *condition);

/* edge_tag.c */
unsigned int edge_tag(const struct vgpu_graph_node *from, const struct vgpu_graph_node *to);
vgpuError_t edge_set_tag(const struct vgpu_graph_node *from, struct vgpu_graph_node *to,
			 unsigned int tag);

/* tool.c. The last two go around each node's work; @start is where the stream was before the first. */
bool graph_tool_needs_lanes(const struct vgpu_stream *stream, const struct vgpu_graph *graph);
void graph_tool_begin(struct vgpu_stream *stream, struct vgpu_graph_node *node, uint64_t start);
void graph_tool_end(struct vgpu_stream *stream, struct vgpu_graph_node *node);

vgpuError_t mem_ops_init(vgpuMemOpsNodeParams *own, const vgpuMemOpsNodeParams *params);
vgpuError_t mem_ops_enqueue(struct vgpu_stream *stream, const vgpuMemOpsNodeParams *params);

/* Gives @clone as many references to each user object as @graph has. */
vgpuError_t holds_clone(struct vgpu_graph *clone, const struct vgpu_graph *graph);
void holds_clear(struct vgpu_graph *graph);

/* An allocation node's memory. It has its address for good, and storage once it is launched. */
struct graph_memory *graph_memory_create(vgpuMemAllocNodeParams *params);
struct graph_memory *graph_memory_get(struct graph_memory *memory);
void graph_memory_put(struct graph_memory *memory);
/* Finds it storage for a launch in @stream, which is its alone until it yields. Sleeps. */
vgpuError_t graph_memory_back(struct graph_memory *memory, struct vgpu_stream *stream);
/* Lets others have its storage, unless it is live. */
void graph_memory_yield(struct graph_memory *memory);
/* Before a launch, for each of its nodes that allocate or free, in their order. */
void graph_memory_foresee(struct graph_memory *memory, bool allocates);
bool graph_memory_is_live(const struct graph_memory *memory);
vgpuError_t graph_memory_allocate(struct graph_memory *memory, struct vgpu_stream *stream);
/* After the work that is in @stream now; at once if that is NULL. */
vgpuError_t graph_memory_free(struct graph_memory *memory, struct vgpu_stream *stream);

#endif
