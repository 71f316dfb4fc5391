// SPDX-License-Identifier: MIT
/* Lifetimes of objects, and answers to queries. */
#include "opencl.h"

struct destructor {
	struct destructor *next;
	void(CL_CALLBACK *function)(void *object, void *data);
	void *data;
};

void *object_create(size_t size, enum object_type type, void (*destroy)(void *object))
{
	struct object *object = calloc(1, size);

	if (object)
		*object = (struct object){ &dispatch_table, type, 1, 1, 1, destroy, NULL };
	return object;
}

void *object_hold(void *handle)
{
	struct object *object = handle;

	atomic_fetch_add_explicit(&object->holds, 1, memory_order_relaxed);
	return object;
}

void object_remember(void **weak, void *handle)
{
	struct object *old = *weak, *object = handle;

	if (old == object)
		return;
	if (object)
		object->weak_refs++;
	*weak = object;
	if (old && !--old->weak_refs)
		free(old);
}

void object_drop(void *handle)
{
	struct object *object = handle;
	struct destructor *destructor;

	if (!object || atomic_fetch_sub(&object->holds, 1) != 1)
		return;

	/* A destructor may free memory that the object uses, so it gets only the handle's value. */
	destructor = object->destructors;
	object->type = 0;
	object->destroy(object);
	while (destructor) {
		struct destructor *next = destructor->next;

		destructor->function(handle, destructor->data);
		free(destructor);
		destructor = next;
	}
	object_remember(&handle, NULL);
}

bool object_retain(void *handle, enum object_type type)
{
	struct object *object = handle;

	if (!object_is(object, type))
		return false;
	object_hold(object);
	object->refs++;
	return true;
}

bool object_release(void *handle, enum object_type type)
{
	struct object *object = handle;

	if (!object_is(object, type) || !object->refs)
		return false;
	object->refs--;
	object_drop(object);
	return true;
}

cl_int object_add_destructor(void *handle, void *function, void *data)
{
	struct object *object = handle;
	struct destructor *destructor;

	if (!function)
		return CL_INVALID_VALUE;
	destructor = malloc(sizeof(*destructor));
	if (!destructor)
		return CL_OUT_OF_HOST_MEMORY;
	*destructor = (struct destructor){ object->destructors, function, data };
	while (!atomic_compare_exchange_weak(&object->destructors, &destructor->next, destructor))
		;
	return CL_SUCCESS;
}

void *created(void *object, cl_int err, cl_int *errcode_ret)
{
	if (errcode_ret)
		*errcode_ret = err;
	if (!err)
		return object;
	object_drop(object);
	return NULL;
}

cl_int reply_bytes(const struct reply *reply, const void *bytes, size_t size)
{
	if (reply->value && reply->size < size)
		return CL_INVALID_VALUE;
	if (reply->value && size)
		memcpy(reply->value, bytes, size);
	if (reply->size_ret)
		*reply->size_ret = size;
	return CL_SUCCESS;
}

cl_int reply_string(const struct reply *reply, const char *text)
{
	return reply_bytes(reply, text, strlen(text) + 1);
}

cl_int reply_names(const struct reply *reply, const cl_name_version *names, size_t count)
{
	char *text = calloc(count + 1, CL_NAME_VERSION_MAX_NAME_SIZE), *end = text;
	cl_int err;

	if (!text)
		return CL_OUT_OF_HOST_MEMORY;
	for (size_t i = 0; i < count; i++)
		end = stpcpy(stpcpy(end, i ? " " : ""), names[i].name);
	err = reply_string(reply, text);
	free(text);
	return err;
}

bool properties_copy(struct properties *copy, const cl_properties *list)
{
	size_t count;

	*copy = (struct properties){};
	if (!list)
		return true;
	for (count = 0; list[count]; count += 2) {
		if (count + 2 >= ARRAY_SIZE(copy->list))
			return false;
		for (size_t i = 0; i < count; i += 2)
			if (list[i] == list[count])
				return false;
	}
	copy->size = (count + 1) * sizeof(*list);
	memcpy(copy->list, list, copy->size);
	return true;
}
