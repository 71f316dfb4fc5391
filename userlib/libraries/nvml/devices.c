// SPDX-License-Identifier: MIT
/* Finds the devices, and answers what never changes about them. */
#include <cuda.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "devices.h"

/* The lock orders starts and ends. The devices change only while there are no users. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint nr_users;
static unsigned int nr_devices;
static struct nvmlDevice_st devices[PROBE_MAX_DEVICES];

static void describe(unsigned int index, const struct probe_device *found)
{
	struct nvmlDevice_st *device = &devices[index];
	char *end;

	*device = (struct nvmlDevice_st){ index, found->prop, { .bus = found->bus }, "GPU" };
	end = device->uuid + strlen(device->uuid);
	for (size_t i = 0; i < sizeof(found->prop.uuid); i++)
		end += sprintf(end, i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-%02x" : "%02x",
			       found->prop.uuid[i]);
	sprintf(device->pci.busId, "00000000:%02X:00.0", (unsigned char)found->bus);
	sprintf(device->pci.busIdLegacy, "0000:%02X:00.0", (unsigned char)found->bus);
}

static nvmlReturn_t find_devices(void)
{
	struct probe_reply reply;

	if (!vml_probe(&reply, NULL))
		return NVML_ERROR_DRIVER_NOT_LOADED;
	nr_devices = reply.nr_devices;
	for (unsigned int i = 0; i < nr_devices; i++)
		describe(i, &reply.devices[i]);
	return NVML_SUCCESS;
}

VGPU_API nvmlReturn_t nvmlInit_v2(void)
{
	nvmlReturn_t status;

	pthread_mutex_lock(&lock);
	status = nr_users ? NVML_SUCCESS : find_devices();
	if (!status)
		nr_users++;
	pthread_mutex_unlock(&lock);
	return status;
}
VML_ALIAS(nvmlInit, nvmlInit_v2);

VGPU_API nvmlReturn_t nvmlInitWithFlags(unsigned int flags)
{
	return nvmlInit_v2();
}

VGPU_API nvmlReturn_t nvmlShutdown(void)
{
	nvmlReturn_t status;

	pthread_mutex_lock(&lock);
	status = nr_users ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
	if (!status)
		nr_users--;
	pthread_mutex_unlock(&lock);
	return status;
}

/* Only the statuses that this library gives. */
VGPU_API const char *nvmlErrorString(nvmlReturn_t status)
{
	switch (status) {
	case NVML_SUCCESS:
		return "Success";
	case NVML_ERROR_UNINITIALIZED:
		return "Uninitialized";
	case NVML_ERROR_INVALID_ARGUMENT:
		return "Invalid Argument";
	case NVML_ERROR_NOT_SUPPORTED:
		return "Not Supported";
	case NVML_ERROR_NOT_FOUND:
		return "Not Found";
	case NVML_ERROR_INSUFFICIENT_SIZE:
		return "Insufficient Size";
	case NVML_ERROR_DRIVER_NOT_LOADED:
		return "Driver Not Loaded";
	case NVML_ERROR_ARGUMENT_VERSION_MISMATCH:
		return "Argument version mismatch";
	default:
		return "Unknown Error";
	}
}

static nvmlReturn_t check_call(bool is_valid)
{
	if (!nr_users)
		return NVML_ERROR_UNINITIALIZED;
	return is_valid ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t vml_check(nvmlDevice_t device, const void *result)
{
	for (unsigned int i = 0; nr_users && i < nr_devices; i++)
		if (device == &devices[i])
			return check_call(result);
	return check_call(false);
}

static nvmlReturn_t give_text(char *text, unsigned int size, const char *value)
{
	if (strlen(value) >= size)
		return NVML_ERROR_INSUFFICIENT_SIZE;
	memcpy(text, value, strlen(value) + 1);
	return NVML_SUCCESS;
}

VGPU_API nvmlReturn_t nvmlSystemGetDriverVersion(char *text, unsigned int size)
{
	return check_call(text) ?: give_text(text, size, vgpuGetVersion());
}
VML_ALIAS(nvmlSystemGetNVMLVersion, nvmlSystemGetDriverVersion);

VGPU_API nvmlReturn_t nvmlSystemGetCudaDriverVersion_v2(int *version)
{
	if (!version)
		return NVML_ERROR_INVALID_ARGUMENT;
	*version = CUDA_VERSION;
	return NVML_SUCCESS;
}
VML_ALIAS(nvmlSystemGetCudaDriverVersion, nvmlSystemGetCudaDriverVersion_v2);

VGPU_API nvmlReturn_t nvmlDeviceGetCount_v2(unsigned int *count)
{
	nvmlReturn_t status = check_call(count);

	if (!status)
		*count = nr_devices;
	return status;
}
VML_ALIAS(nvmlDeviceGetCount, nvmlDeviceGetCount_v2);

VGPU_API nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned int index, nvmlDevice_t *device)
{
	nvmlReturn_t status = check_call(device && index < nr_devices);

	if (!status)
		*device = &devices[index];
	return status;
}
VML_ALIAS(nvmlDeviceGetHandleByIndex, nvmlDeviceGetHandleByIndex_v2);

static nvmlReturn_t look_up(const char *text, bool (*matches)(nvmlDevice_t, const char *),
			    nvmlDevice_t *device)
{
	nvmlReturn_t status = check_call(text && device);

	for (unsigned int i = 0; !status && i < nr_devices; i++)
		if (matches(&devices[i], text))
			return nvmlDeviceGetHandleByIndex_v2(i, device);
	return status ?: NVML_ERROR_NOT_FOUND;
}

static bool has_uuid(nvmlDevice_t device, const char *uuid)
{
	return !strcasecmp(device->uuid, uuid);
}

/* The domain is 0, in any number of digits or left out. */
static bool has_bus_id(nvmlDevice_t device, const char *id)
{
	const char *wanted = strchr(device->pci.busId, ':'), *rest = id + strspn(id, "0");

	return !strcasecmp(rest, wanted) || !strcasecmp(id, wanted + 1);
}

VGPU_API nvmlReturn_t nvmlDeviceGetHandleByUUID(const char *uuid, nvmlDevice_t *device)
{
	return look_up(uuid, has_uuid, device);
}

VGPU_API nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char *id, nvmlDevice_t *device)
{
	return look_up(id, has_bus_id, device);
}
VML_ALIAS(nvmlDeviceGetHandleByPciBusId, nvmlDeviceGetHandleByPciBusId_v2);

VGPU_API nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *text, unsigned int size)
{
	return vml_check(device, text) ?: give_text(text, size, device->prop.name);
}

VGPU_API nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *text, unsigned int size)
{
	return vml_check(device, text) ?: give_text(text, size, device->uuid);
}

VGPU_API nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned int *index)
{
	nvmlReturn_t status = vml_check(device, index);

	if (!status)
		*index = device->index;
	return status;
}

VGPU_API nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci)
{
	nvmlReturn_t status = vml_check(device, pci);

	if (!status)
		*pci = device->pci;
	return status;
}

VGPU_API nvmlReturn_t nvmlDeviceGetComputeMode(nvmlDevice_t device, nvmlComputeMode_t *mode)
{
	nvmlReturn_t status = vml_check(device, mode);

	if (!status)
		*mode = NVML_COMPUTEMODE_DEFAULT;
	return status;
}
