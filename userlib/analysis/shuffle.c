// SPDX-License-Identifier: MIT
/* Runs the resident warps in an order that a seed decides, so that a latent race shows. */
#include <errno.h>
#include <stdlib.h>

#include "analysis.h"
#include "observer.h"
#include "tools.h"

/* A turn is up to 2^n instructions, for any n below this: short ones interleave, long ones overtake. */
#define TURN_SCALES 10

struct shuffle {
	struct vgpu_tool tool;
	struct vgpu_observer observer;
	pthread_mutex_t lock;
	unsigned short state[3];
	u32 slot;
	u32 left;
};

static u32 below(struct shuffle *shuffle, u32 limit)
{
	return (u64)nrand48(shuffle->state) * limit >> 31;
}

static u32 pick(struct vgpu_observer *observer, u32 sm, const u16 *ready, u32 count)
{
	struct shuffle *shuffle = container_of(observer, struct shuffle, observer);
	u32 choice = 0;

	pthread_mutex_lock(&shuffle->lock);
	while (choice < count && ready[choice] != shuffle->slot)
		choice++;
	if (!shuffle->left-- || choice == count) {
		choice = below(shuffle, count);
		shuffle->slot = ready[choice];
		shuffle->left = below(shuffle, 1u << below(shuffle, TURN_SCALES));
	}
	pthread_mutex_unlock(&shuffle->lock);
	return choice;
}

const char *vgpu_shuffle_start(const char *text, struct vgpu_tool **tool)
{
	struct shuffle *shuffle;
	char *end;
	u64 seed;

	errno = 0;
	seed = strtoull(text, &end, 10);
	if (*text < '0' || *text > '9' || *end || errno)
		return "VGPU_SHUFFLE must be a number";
	shuffle = calloc(1, sizeof(*shuffle));
	if (!shuffle)
		return "the host is out of memory";
	/* Neighbouring seeds must not start alike. */
	seed = (seed + 1) * 0x9e3779b97f4a7c15ull;
	for (int i = 0; i < 3; i++)
		shuffle->state[i] = seed >> 16 * (i + 1);
	pthread_mutex_init(&shuffle->lock, NULL);
	shuffle->observer.pick = pick;
	shuffle->tool.observer = &shuffle->observer;
	*tool = &shuffle->tool;
	return NULL;
}
