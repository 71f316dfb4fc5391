// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sweep.h"

#define UNTOUCHED 77
#define ARENA_SIZE 65536

struct change {
	const char *name;
	int site, place;
	char value[24];
};

static struct {
	const char *call;
	struct change changes[96];
	/* The first call is made as it stands, and collects the changes. Its turn is -1. */
	int count, turn;
	char text[4096];
} sweep;

static struct {
	char initial[ARENA_SIZE], *device;
	size_t used;
	int *info;
} arena;

void *sweep_fixture(const void *memory, size_t size)
{
	const size_t at = arena.used;

	if (!arena.device)
		MUST(cudaMalloc((void **)&arena.device, ARENA_SIZE));
	arena.used += (size + 255) / 256 * 256;
	MUST(arena.used > ARENA_SIZE);
	memcpy(arena.initial + at, memory, size);
	MUST(cudaMemcpy(arena.device + at, memory, size, cudaMemcpyHostToDevice));
	return arena.device + at;
}

int *sweep_info(void)
{
	arena.info = sweep_fixture((int[16]){ UNTOUCHED }, sizeof(int[16]));
	return arena.info;
}

void sweep_start(const char *call)
{
	memset(&sweep, 0, sizeof(sweep));
	sweep.call = call;
	sweep.turn = -1;
}

bool sweep_has_next(void)
{
	if (arena.used)
		cudaMemcpy(arena.device, arena.initial, arena.used, cudaMemcpyHostToDevice);
	if (sweep.turn < sweep.count)
		return true;
	note_text(sweep.text, "%s", sweep.call);
	return false;
}

/* Which of its other values the argument at @site has in this call, or -1. */
static int place_at(int site)
{
	return sweep.turn >= 0 && sweep.changes[sweep.turn].site == site ?
		       sweep.changes[sweep.turn].place :
		       -1;
}

static void add_change(const char *name, int site, int place, const char *prefix, int64_t value)
{
	struct change *change = &sweep.changes[sweep.count];

	MUST(++sweep.count > (int)ARRAY_SIZE(sweep.changes));
	*change = (struct change){ .name = name, .site = site, .place = place };
	snprintf(change->value, sizeof(change->value), "%s%lld", prefix, (long long)value);
}

int64_t sweep_number(const char *name, int site, int64_t good, const int64_t *others, int count)
{
	for (int i = 0; sweep.turn < 0 && i < count; i++)
		add_change(name, site, i, "", others[i]);
	return place_at(site) < 0 ? good : others[place_at(site)];
}

void *sweep_pointer(const char *name, int site, const void *good, const void *const *others,
		    int count)
{
	for (int i = 0; sweep.turn < 0 && i < count; i++)
		add_change(name, site, i, others[i] ? "other" : "", others[i] ? i : 0);
	return (void *)(place_at(site) < 0 ? good : others[place_at(site)]);
}

/* The compiler chooses the order in which it evaluates arguments. */
static int compare_changes(const void *first, const void *second)
{
	const struct change *a = first, *b = second;

	return a->site != b->site ? a->site - b->site : a->place - b->place;
}

#define APPEND(...)                                                                        \
	snprintf(sweep.text + strlen(sweep.text), sizeof(sweep.text) - strlen(sweep.text), \
		 __VA_ARGS__)

void sweep_note(int status)
{
	const cudaError_t error = cudaDeviceSynchronize();
	int info = UNTOUCHED;

	if (sweep.turn < 0)
		qsort(sweep.changes, sweep.count, sizeof(sweep.changes[0]), compare_changes);
	else
		APPEND(" %s=%s:", sweep.changes[sweep.turn].name, sweep.changes[sweep.turn].value);
	sweep.turn++;
	APPEND("%d", status);
	if (error)
		APPEND(",fault");
	else if (arena.info)
		MUST(cudaMemcpy(&info, arena.info, sizeof(info), cudaMemcpyDeviceToHost));
	if (info && info != UNTOUCHED)
		APPEND(",%d", info);
}
