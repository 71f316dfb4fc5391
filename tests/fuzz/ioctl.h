/* SPDX-License-Identifier: MIT */
/* What the ioctl fuzzer's threads share. */
#ifndef FUZZ_IOCTL_H
#define FUZZ_IOCTL_H

#include "requests.h"

#define NR_FILES 2
#define POOL_SIZE 8

/* Handles and descriptors that were valid once. Threads take and replace them with no lock. */
struct pool {
	__u32 items[POOL_SIZE];
};

struct file {
	struct client client;
	struct props props;
	/* The number of its device. All but device 0 may be unplugged at any time. */
	unsigned int device;
	/* A call has found its context dead, or its device gone. */
	bool dead;
	struct pool buffers;
	struct pool programs;
	struct pool queues;
	struct pool syncobjs;
};

struct world {
	struct file files[NR_FILES];
	/* Descriptors that the world owns; 0 is an empty place. */
	struct pool fences;
	struct pool dma_bufs;
	/* A file of the primary node, or a negative errno. */
	int primary;
	/* How each ioctl has fared, over all worlds. */
	unsigned long accepted[NR_REQUESTS];
	unsigned long refused[NR_REQUESTS];
};

struct actor {
	struct world *world;
	__u64 random;
	struct request request;
};

void world_open(struct world *world);
/* Closes the files, after which every fence must signal. */
void world_close(struct world *world);

/* Makes one random call, and returns whether any context is left alive. */
bool actor_step(struct actor *actor);

#endif
