// SPDX-License-Identifier: MIT
/* What a GPU measures and vgpu does not. Monitors expect this answer, so it comes with no message. */
#include "devices.h"

static nvmlReturn_t absent(nvmlDevice_t device, const void *result)
{
	return vml_check(device, result) ?: NVML_ERROR_NOT_SUPPORTED;
}

VGPU_API nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
					       unsigned int *degrees)
{
	return absent(device, degrees);
}

VGPU_API nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device,
							nvmlTemperatureThresholds_t threshold,
							unsigned int *degrees)
{
	return absent(device, degrees);
}

VGPU_API nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned int *percent)
{
	return absent(device, percent);
}

VGPU_API nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned int *milliwatts)
{
	return absent(device, milliwatts);
}

VGPU_API nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device,
							unsigned int *milliwatts)
{
	return absent(device, milliwatts);
}

VGPU_API nvmlReturn_t nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t device, unsigned int *milliwatts)
{
	return absent(device, milliwatts);
}

VGPU_API nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device,
							  unsigned long long *millijoules)
{
	return absent(device, millijoules);
}

VGPU_API nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
					     unsigned int *megahertz)
{
	return absent(device, megahertz);
}

VGPU_API nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
						unsigned int *megahertz)
{
	return absent(device, megahertz);
}

VGPU_API nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device,
								unsigned long long *reasons)
{
	return absent(device, reasons);
}

VGPU_API nvmlReturn_t nvmlDeviceGetCurrentClocksEventReasons(nvmlDevice_t device,
							     unsigned long long *reasons)
{
	return absent(device, reasons);
}

VGPU_API nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates)
{
	return absent(device, rates);
}

VGPU_API nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t device, nvmlSamplingType_t kind,
					   unsigned long long since, nvmlValueType_t *type,
					   unsigned int *count, nvmlSample_t *samples)
{
	return absent(device, count);
}
