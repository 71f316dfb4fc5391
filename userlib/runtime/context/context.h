/* SPDX-License-Identifier: MIT */
/*
 * Contexts. The program holds a context; a client is one life of it on the device, which begins
 * with its first use and ends with a reset.
 */
#ifndef VGPU_RUNTIME_CONTEXT_H
#define VGPU_RUNTIME_CONTEXT_H

#include "../core/runtime.h"

/* NULL names the current context. */
struct vgpu_context *context_lookup(struct vgpu_context *context);
/* Makes the context below the current one current. */
void context_pop(void);

/* These open the client if need be, and fail if it is dead. */
struct client *context_client(struct vgpu_context *context);
/* These two also keep the client until the API call ends. */
struct client *client_lookup(struct vgpu_context *context);
struct client *client_current(void);
/* The current client if it is on @device, else that of its primary context. */
struct client *client_on(struct device *device);

/*
 * The first and last step in closing a client that has no work left: one parts it from its context,
 * and the other frees its memory. Between them, the parts above close what they hold.
 */
void client_detach(struct client *client);
void client_dismantle(struct client *client);

void limits_init(struct client *client);

/* A program of a client, so that a packet or a fault that has only its handle finds it. */
struct loaded_program {
	uint32_t handle;
	/* Its kernel's name and its image stay their owner's. */
	const char *name;
	const void *image;
	size_t image_size;
	uint32_t shared_size;
	/* Of a thread, as a GPU would count them. */
	uint32_t registers;
	/* What `vgpu prof` knows it as, once it has been launched. */
	struct prof_program *recorded;
};

/* Returns NULL without an error. */
struct loaded_program *client_find_program(const struct client *client, uint32_t handle);

#endif
