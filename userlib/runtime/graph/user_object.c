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

/* The last reference goes with the lock held, so a thread runs the destructors without it. */
static STAILQ_HEAD(, vgpu_user_object) dead = STAILQ_HEAD_INITIALIZER(dead);
static bool has_thread;

static void *run_destructors(void *unused)
{
	struct vgpu_user_object *object;

	self.calls_back = true;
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
static void object_put(struct vgpu_user_object *object, size_t count)
{
	object->refs -= count;
	if (object->refs)
		return;
	handle_remove(object);
	STAILQ_INSERT_TAIL(&dead, object, link);
	if (!has_thread)
		has_thread = !thread_start(run_destructors, NULL);
}

static size_t hold_count(const struct vgpu_graph *graph, const struct vgpu_user_object *object)
{
	return (uintptr_t)map_get(&graph->hold_counts, (uintptr_t)object);
}

static vgpuError_t hold_add(struct vgpu_graph *graph, struct vgpu_user_object *object, size_t count)
{
	void *total = (void *)(hold_count(graph, object) + count);

	if (set_add(&graph->holds, object) ||
	    map_put(&graph->hold_counts, (uintptr_t)object, total)) {
		/* Only a new one can fail. */
		set_remove(&graph->holds, object);
		return last_error();
	}
	object->refs += count;
	object->graph_refs += count;
	return vgpuSuccess;
}

static void hold_drop(struct vgpu_user_object *object, size_t count)
{
	object->graph_refs -= count;
	object_put(object, count);
}

vgpuError_t holds_clone(struct vgpu_graph *clone, const struct vgpu_graph *graph)
{
	vgpuError_t err = vgpuSuccess;

	for (size_t i = 0; i < graph->holds.count && !err; i++) {
		struct vgpu_user_object *object = set_at(&graph->holds, i);

		err = hold_add(clone, object, hold_count(graph, object));
	}
	return err;
}

void holds_clear(struct vgpu_graph *graph)
{
	for (size_t i = 0; i < graph->holds.count; i++) {
		struct vgpu_user_object *object = set_at(&graph->holds, i);

		hold_drop(object, hold_count(graph, object));
	}
	set_free(&graph->holds);
	map_free(&graph->hold_counts);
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

vgpuError_t vgpuGraphReleaseUserObject(vgpuGraph_t graph, vgpuUserObject_t object,
				       unsigned int count)
{
	API_CALL;
	size_t held;

	if (handle_check(graph, HANDLE_GRAPH) || check_object(object, count))
		return last_error();
	held = hold_count(graph, object);
	if (held < count)
		return fail(vgpuErrorInvalidValue, "the graph has fewer than %u references", count);
	if (held > count) {
		map_put(&graph->hold_counts, (uintptr_t)object, (void *)(held - count));
	} else {
		map_remove(&graph->hold_counts, (uintptr_t)object);
		set_remove(&graph->holds, object);
	}
	hold_drop(object, count);
	return vgpuSuccess;
}
