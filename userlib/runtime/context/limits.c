// SPDX-License-Identifier: MIT
/* The limits of a context that a program can set. */
#include "../device/device.h"
#include "context.h"

static const struct {
	const char *name;
	size_t initial, least, most, multiple;
} limits[NR_LIMITS] = {
	[vgpuLimitStackSize] = { "stack size", KIB, 0, VGPU_MAX_LOCAL_SIZE, 16 },
	[vgpuLimitPrintfFifoSize] = { "printf buffer", 8 * MIB, 4 * KIB, 1024 * MIB, 256 },
	[vgpuLimitMallocHeapSize] = { "heap size", 8 * MIB, 4 * KIB, 32768 * MIB, KIB },
	[vgpuLimitDevRuntimeSyncDepth] = { "depth of child launches", 2, 0, 24, 1 },
	[vgpuLimitDevRuntimePendingLaunchCount] = { "number of pending launches", 2048, 1, MIB, 1 },
	[vgpuLimitMaxL2FetchGranularity] = { "fetch granularity", 64, 0, 128, 32 },
	[vgpuLimitPersistingL2CacheSize] = { "persisting cache size", 0, 0, 0, 1 },
};

void limits_init(struct client *client)
{
	for (int i = 0; i < NR_LIMITS; i++)
		client->limits[i] = limits[i].initial;
}

/* The device library's memory cannot change its size. */
static bool is_fixed(const struct client *client, int limit)
{
	return (limit == vgpuLimitPrintfFifoSize && client->print_buffer) ||
	       (limit == vgpuLimitMallocHeapSize && client->malloc_heap);
}

static size_t most_of(const struct client *client, int limit)
{
	if (limit == vgpuLimitPersistingL2CacheSize)
		return device_attribute(client->device, vgpuDevAttrMaxPersistingL2CacheSize);
	return limits[limit].most;
}

static struct client *limit_client(int limit)
{
	if (limit >= 0 && limit < NR_LIMITS)
		return client_current();
	vgpuSetLastError(vgpuErrorUnsupportedLimit, "there is no limit %d", limit);
	return NULL;
}

vgpuError_t vgpuDeviceSetLimit(int limit, size_t value)
{
	API_CALL;
	struct client *client = limit_client(limit);

	if (!client)
		return last_error();
	if (value > most_of(client, limit))
		return fail(vgpuErrorInvalidValue, "the %s can be at most %zu, not %zu",
			    limits[limit].name, most_of(client, limit), value);
	value = round_up(max_size(value, limits[limit].least), limits[limit].multiple);
	if (value != client->limits[limit] && is_fixed(client, limit))
		return fail(vgpuErrorInvalidValue, "the %s is fixed once a kernel has used it",
			    limits[limit].name);
	client->limits[limit] = value;
	return vgpuSuccess;
}

vgpuError_t vgpuDeviceGetLimit(size_t *value, int limit)
{
	API_CALL;
	const struct client *client = limit_client(limit);

	if (!client)
		return last_error();
	if (!value)
		return fail_null("value");
	*value = client->limits[limit];
	return vgpuSuccess;
}
