// SPDX-License-Identifier: MIT
/* The memory that the device library works on in each context. */
#include "../device/device.h"
#include "../devlib/state.h"
#include "../memory/tool.h"
#include "module.h"

#define DEVLIB_PRINT (1u << 0)
#define DEVLIB_HEAP (1u << 1)
#define DEVLIB_CHILDREN (1u << 2)
#define DEVLIB_FACTS (1u << 3)

/* Room for a pending launch with the most parameters. Smaller ones leave room for more. */
#define CHILD_BYTES (VGPU_MAX_CHILD_PARAM_SIZE + 2 * VGPU_CHILD_CHUNK_SIZE)
#define MAX_SPARES 4096

static const struct {
	const char *symbol;
	unsigned int needs;
} users[] = {
	{ "vprintf", DEVLIB_PRINT },
	{ "__assertfail", DEVLIB_PRINT },
	{ "malloc", DEVLIB_HEAP },
	{ "free", DEVLIB_HEAP },
	{ "__vgpu_launch_child", DEVLIB_CHILDREN },
	{ "__cudaCDP2GetDevice", DEVLIB_FACTS },
	{ "__cudaCDP2GetDeviceCount", DEVLIB_FACTS },
	{ "__cudaCDP2DeviceGetAttribute", DEVLIB_FACTS },
	{ "__cudaCDP2DeviceGetLimit", DEVLIB_FACTS },
};

unsigned int devlib_needs(const struct vgpu_ptx_program *program)
{
	unsigned int needs = 0;

	for (size_t i = 0; i < ARRAY_SIZE(users); i++)
		if (vgpu_ptx_program_uses(program, users[i].symbol))
			needs |= users[i].needs;
	return needs;
}

static vgpuError_t make_print_buffer(struct client *client, struct device_state *state)
{
	size_t size = client->limits[vgpuLimitPrintfFifoSize];
	struct print_buffer *buffer;

	client->print_buffer = internal_alloc(client, size);
	if (!client->print_buffer)
		return last_error();
	client->flush_output = print_flush;
	buffer = allocation_alias(client->print_buffer);
	buffer->capacity = size - sizeof(*buffer);
	state->print = (struct print_buffer *)client->print_buffer->address;
	return vgpuSuccess;
}

static vgpuError_t make_heap(struct client *client, struct device_state *state)
{
	size_t size = client->limits[vgpuLimitMallocHeapSize], nr_units = size / HEAP_UNIT;
	size_t head = round_up(sizeof(struct device_heap) + nr_units / 8, ALLOCATION_ALIGN);
	struct device_heap *heap;

	client->malloc_heap = internal_alloc(client, head + size);
	if (!client->malloc_heap)
		return last_error();
	tool_heap(client->malloc_heap);
	heap = allocation_alias(client->malloc_heap);
	heap->units = client->malloc_heap->address + head;
	heap->nr_units = nr_units;
	state->heap = (struct device_heap *)client->malloc_heap->address;
	return vgpuSuccess;
}

/* One for each launch that fits in a pool of this size. */
static vgpuError_t make_spares(struct client *client, struct device_state *state, size_t pool_size)
{
	size_t count = pool_size / CHILD_BYTES;
	struct spare_launches *spares;
	struct allocation *allocation =
		internal_alloc(client, sizeof(*spares) + count * sizeof(*spares->at));

	if (!allocation)
		return last_error();
	spares = allocation_alias(allocation);
	spares->count = count;
	state->spares = (struct spare_launches *)allocation->address;
	return vgpuSuccess;
}

static void write_facts(const struct client *client, struct device_facts *facts)
{
	_Static_assert(NR_DEVICE_LIMITS == NR_LIMITS, "a kernel can ask for every limit");

	facts->device = client->device->index;
	facts->nr_devices = runtime.nr_devices;
	for (int i = 1; i < NR_DEVICE_ATTRIBUTES; i++)
		facts->attributes[i] = device_attribute(client->device, i);
	for (int i = 0; i < NR_DEVICE_LIMITS; i++)
		facts->limits[i] = client->limits[i];
}

vgpuError_t devlib_prepare(struct client *client, unsigned int needs,
			   struct vgpu_packet_launch *packet)
{
	struct device_state *state;
	uint64_t address;

	if (!client->device_state)
		client->device_state = internal_alloc(client, sizeof(*state));
	if (!client->device_state)
		return last_error();
	state = allocation_alias(client->device_state);
	if ((needs & DEVLIB_PRINT) && !client->print_buffer && make_print_buffer(client, state))
		return last_error();
	if ((needs & DEVLIB_HEAP) && !client->malloc_heap && make_heap(client, state))
		return last_error();
	if (needs & DEVLIB_FACTS)
		write_facts(client, &state->facts);
	if (needs & DEVLIB_CHILDREN)
		packet->child_pool_size = min_size(
			client->limits[vgpuLimitDevRuntimePendingLaunchCount] * CHILD_BYTES,
			VGPU_MAX_CHILD_POOL_SIZE);
	if ((needs & DEVLIB_CHILDREN) && !state->spares &&
	    make_spares(client, state, min_size(packet->child_pool_size, MAX_SPARES * CHILD_BYTES)))
		return last_error();

	address = (uintptr_t)client->device_state->address;
	packet->env[ENV_STATE_HIGH] = address >> 32;
	packet->env[ENV_STATE_LOW] = address;
	return vgpuSuccess;
}
