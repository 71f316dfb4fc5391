// SPDX-License-Identifier: MIT
/* CUDA's environment variables. They are read when CUDA starts, so a program may set them itself. */
#include <stdio.h>
#include <stdlib.h>

#include "core.h"

#define MAX_LISTED 64
#define NO_DEVICE (-1)

static bool launch_blocking;

/* The one device whose UUID, as text, begins with these @length characters. */
static int find_by_uuid(const char *text, size_t length, int count)
{
	int found = NO_DEVICE;

	for (int device = 0; device < count; device++) {
		char uuid[48] = "GPU", *end = uuid + strlen(uuid);
		vgpuDeviceProp prop;

		if (vgpuGetDeviceProperties(&prop, device))
			return NO_DEVICE;
		for (size_t i = 0; i < sizeof(prop.uuid); i++)
			end += sprintf(end, i <= 10 && i % 2 == 0 && i != 2 ? "-%02x" : "%02x",
				       prop.uuid[i]);
		if (strncasecmp(text, uuid, length) != 0)
			continue;
		if (found != NO_DEVICE)
			return NO_DEVICE;
		found = device;
	}
	return found;
}

static int find_device(const char *text, int count)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (!strncmp(text, "GPU-", strlen("GPU-")))
		return find_by_uuid(text, strcspn(text, ","), count);
	return end != text && number >= 0 && number < count ? (int)number : NO_DEVICE;
}

/* The list ends at its first entry that names no device. */
static vgpuError_t select_devices(const char *list)
{
	int devices[MAX_LISTED], listed = 0, count;
	vgpuError_t error = vgpuGetDeviceCount(&count);

	if (error)
		return error;
	for (const char *entry = list; entry && listed < MAX_LISTED; listed++) {
		devices[listed] = find_device(entry, count);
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
	vgpuStreamCaptureStatus status;
	vgpuError_t error;

	if (!launch_blocking)
		return vgpuSuccess;
	error = vgpuStreamGetCaptureInfo(stream, &status, NULL, NULL, NULL, NULL);
	return error || status ? error : vgpuStreamSynchronize(stream);
}
