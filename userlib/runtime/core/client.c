// SPDX-License-Identifier: MIT
/* A client's references and its sticky error. */
#include <stdio.h>
#include <stdlib.h>

#include "runtime.h"

struct client *client_get(struct client *client)
{
	client->refs++;
	return client;
}

void client_put(struct client *client)
{
	if (!client || --client->refs)
		return;
	vgpu_be_context_destroy(client->be);
	map_free(&client->thread_streams);
	map_free(&client->programs);
	pthread_mutex_destroy(&client->queue_turn);
	free(client);
}

vgpuError_t client_check(struct client *client)
{
	return client->error ? fail(client->error, "%s", client->message) : vgpuSuccess;
}

void client_flush_output(struct client *client)
{
	if (client->flush_output)
		client->flush_output(client);
}

void client_kill(struct client *client, vgpuError_t error, const char *message)
{
	if (client->error)
		return;
	client->error = error;
	snprintf(client->message, sizeof(client->message), "%s", message);
	client_flush_output(client);
	if (client->fault_handler)
		client->fault_handler(error, client->message, client->fault_data);
	else if (error != vgpuErrorAssert) /* which has just spoken for itself */
		fprintf(stderr, "vgpu: %s\n", client->message);
}
