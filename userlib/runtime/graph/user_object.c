// SPDX-License-Identifier: MIT
/* User objects: things of the program's that live for as long as it or a graph refers to them. */
#include <limits.h>
#include <stdlib.h>

#include "graph.h"

struct vgpu_user_object {
	/* All references, and those of them that graphs hold. */
	uint64_t refs, graph_refs;
	vgpuHostFn_t destroy;
	void *data;
	STAILQ_ENTRY(vgpu_user_object) link;
};

/* Some of a graph's references to one object. */
struct hold {
	struct vgpu_user_object *object;
	unsigned int count;
};

/* The last reference goes with the lock held, so a thread runs the destructors without it. */
static STAILQ_HEAD(, vgpu_user_object) dead = STAILQ_HEAD_INITIALIZER(dead);
static bool has_thread;

static void *run_destructors(void *unused)
{
	struct vgpu_user_object *object;

	runtime_lock();
	while (!runtime.exiting && (object = STAILQ_FIRST(&dead))) {
		STAILQ_REMOVE_HEAD(&dead, link);
		runtime_unlock();
		object->destroy(object->data);
		free(object);
		runtime_lock();
	}
	has_thread = false;
	runtime_unlock();
	return NULL;
}

/* If no thread can be started, the destructor waits for that of the next object. */
static void object_put(struct vgpu_user_object *object, unsigned int count)
{
	object->refs -= count;
	if (object->refs)
		return;
	handle_remove(object);
	STAILQ_INSERT_TAIL(&dead, object, link);
	if (!has_thread)
		has_thread = !thread_start(run_destructors, NULL);
}

static vgpuError_t hold_add(struct vgpu_graph *graph, struct vgpu_user_object *object,
			    unsigned int count)
{
	struct hold *hold = zalloc(sizeof(*hold));

	if (!hold || vector_add(&graph->holds, hold)) {
		free(hold);
		return last_error();
	}
	*hold = (struct hold){ object, count };
	object->refs += count;
	object->graph_refs += count;
	return vgpuSuccess;
}

static void hold_drop(struct hold *hold, unsigned int count)
{
	hold->count -= count;
	hold->object->graph_refs -= count;
	object_put(hold->object, count);
}

vgpuError_t holds_clone(struct vgpu_graph *clone, const struct vgpu_graph *graph)
{
	vgpuError_t err = vgpuSuccess;

	for (size_t i = 0; i < graph->holds.count && !err; i++) {
		const struct hold *hold = graph->holds.items[i];

		err = hold_add(clone, hold->object, hold->count);
	}
	return err;
}

void holds_clear(struct vgpu_graph *graph)
{
	for (size_t i = 0; i < graph->holds.count; i++) {
		struct hold *hold = graph->holds.items[i];

		hold_drop(hold, hold->count);
		free(hold);
	}
	vector_free(&graph->holds);
}

static vgpuError_t check_count(unsigned int count)
{
	if (!count || count > INT_MAX)
		return fail(vgpuErrorInvalidValue, "%u is not a number of references", count);
	return vgpuSuccess;
}

static vgpuError_t check_object(const struct vgpu_user_object *object, unsigned int count)
{
	return handle_check(object, HANDLE_USER_OBJECT) ?: check_count(count);
}

/* A program that gave up a graph's reference would leave the graph pointing at nothing. */
static vgpuError_t check_owned(const struct vgpu_user_object *object, unsigned int count)
{
	if (count > object->refs - object->graph_refs)
		return fail(vgpuErrorInvalidValue, "the program has fewer than %u references",
			    count);
	return vgpuSuccess;
}

vgpuError_t vgpuUserObjectCreate(vgpuUserObject_t *result, void *data, vgpuHostFn_t destroy,
				 unsigned int count, unsigned int flags)
{
	API_CALL;
	struct vgpu_user_object *object;

	if (!result || !destroy)
		return fail_null("object or destroy");
	if (flags != vgpuUserObjectNoDestructorSync)
		return fail_flags(flags);
	object = check_count(count) ? NULL : handle_new(HANDLE_USER_OBJECT, sizeof(*object));
	if (!object)
		return last_error();
	*object = (struct vgpu_user_object){ .refs = count, .destroy = destroy, .data = data };
	*result = object;
	return vgpuSuccess;
}

vgpuError_t vgpuUserObjectRetain(vgpuUserObject_t object, unsigned int count)
{
	API_CALL;

	if (check_object(object, count))
		return last_error();
	object->refs += count;
	return vgpuSuccess;
}

vgpuError_t vgpuUserObjectRelease(vgpuUserObject_t object, unsigned int count)
{
	API_CALL;

	if (check_object(object, count) || check_owned(object, count))
		return last_error();
	object_put(object, count);
	return vgpuSuccess;
}

vgpuError_t vgpuGraphRetainUserObject(vgpuGraph_t graph, vgpuUserObject_t object,
				      unsigned int count, unsigned int flags)
{
	API_CALL;
	bool move = flags & vgpuGraphUserObjectMove;

	if (handle_check(graph, HANDLE_GRAPH) || check_object(object, count))
		return last_error();
	if (flags & ~vgpuGraphUserObjectMove)
		return fail_flags(flags);
	if ((move && check_owned(object, count)) || hold_add(graph, object, count))
		return last_error();
	if (move)
		object_put(object, count);
	return vgpuSuccess;
}

static bool holds_enough(const struct vgpu_graph *graph, const struct vgpu_user_object *object,
			 unsigned int count)
{
	uint64_t held = 0;

	for (size_t i = graph->holds.count; i-- && held < count;) {
		const struct hold *hold = graph->holds.items[i];

		if (hold->object == object)
			held += hold->count;
	}
	return held >= count;
}

vgpuError_t vgpuGraphReleaseUserObject(vgpuGraph_t graph, vgpuUserObject_t object,
				       unsigned int count)
{
	API_CALL;
	struct vector *holds;

	if (handle_check(graph, HANDLE_GRAPH) || check_object(object, count))
		return last_error();
	if (!holds_enough(graph, object, count))
		return fail(vgpuErrorInvalidValue, "the graph has fewer than %u references", count);
	holds = &graph->holds;
	for (size_t i = holds->count - 1; count; i--) {
		struct hold *hold = holds->items[i];
		unsigned int part = min_size(count, hold->count);

		if (hold->object != object)
			continue;
		count -= part;
		hold_drop(hold, part);
		if (!hold->count) {
			holds->items[i] = holds->items[--holds->count];
			free(hold);
		}
	}
	return vgpuSuccess;
}
