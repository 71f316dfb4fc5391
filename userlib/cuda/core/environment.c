// SPDX-License-Identifier: MIT
/* CUDA's environment variables. They are read when CUDA starts, so a program may set them itself. */
#include <stdio.h>
#include <stdlib.h>

#include "core.h"

#define MAX_LISTED 64
#define NO_DEVICE (-1)
#define UUID_PREFIX "GPU-"

static bool launch_blocking;

static bool is_uuid(const char *text)
{
	return !strncmp(text, UUID_PREFIX, strlen(UUID_PREFIX));
}

/* The one device whose UUID begins as @text does. */
static int find_by_uuid(const char *text, int count)
{
	size_t length = strcspn(text, ",");
	int found = NO_DEVICE;

	if (!is_uuid(text) || length == strlen(UUID_PREFIX))
		return NO_DEVICE;
	for (int device = 0; device < count; device++) {
		char uuid[48] = "GPU", *end = uuid + strlen(uuid);
		vgpuDeviceProp prop;

		if (vgpuGetDeviceProperties(&prop, device))
			return NO_DEVICE;
		for (size_t i = 0; i < sizeof(prop.uuid); i++)
			end += sprintf(end, i <= 10 && i % 2 == 0 && i != 2 ? "-%02x" : "%02x",
				       prop.uuid[i]);
		if (strncasecmp(text, uuid, length < strlen(uuid) ? length : strlen(uuid)) != 0)
			continue;
		if (found != NO_DEVICE)
			return NO_DEVICE;
		found = device;
	}
	return found;
}

/* What follows the digits does not count. */
static int find_by_number(const char *text, int count)
{
	char *end;
	int number = (int)strtol(text, &end, 10);

	return end != text && number >= 0 && number < count ? number : NO_DEVICE;
}

/* The list has numbers or UUIDs, not both, and ends at its first entry that names no device. */
static vgpuError_t select_devices(const char *list)
{
	int devices[MAX_LISTED], listed = 0, count;
	vgpuError_t error = vgpuGetDeviceCount(&count);

	if (error)
		return error;
	for (const char *entry = list; entry && listed < MAX_LISTED; listed++) {
		devices[listed] = (is_uuid(list) ? find_by_uuid : find_by_number)(entry, count);
		if (devices[listed] == NO_DEVICE)
			break;
		entry = strchr(entry, ',');
		entry = entry ? entry + 1 : NULL;
	}
	if (!listed)
		return FAILURE(vgpuErrorNoDevice, "CUDA_VISIBLE_DEVICES=%s hides every device",
			       list);
	error = vgpuSelectDevices(devices, listed);
	if (error)
		return FAILURE(error, "CUDA_VISIBLE_DEVICES=%s cannot be followed: %s", list,
			       vgpuGetLastErrorMessage());
	return vgpuSuccess;
}

vgpuError_t vcu_read_environment(void)
{
	const char *blocking = getenv("CUDA_LAUNCH_BLOCKING");
	const char *visible = getenv("CUDA_VISIBLE_DEVICES");

	launch_blocking = blocking && strtol(blocking, NULL, 10) == 1;
	return visible ? select_devices(visible) : vgpuSuccess;
}

vgpuError_t vcu_after_launch(vgpuStream_t stream)
{
	if (!launch_blocking || vcu_is_capturing(stream))
		return vgpuSuccess;
	return vgpuStreamSynchronize(stream);
}
