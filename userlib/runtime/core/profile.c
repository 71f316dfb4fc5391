// SPDX-License-Identifier: MIT
/* Which generation of GPU the devices play. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

static const struct vgpu_profile profiles[] = VGPU_PROFILES;

static int capabilities[ARRAY_SIZE(profiles) + 1];
/* Under the runtime's lock. */
static int (*chooser)(void);

static void list_capabilities(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(profiles); i++)
		capabilities[i] = (int)profiles[i].capability;
}

const int *vgpuGetProfiles(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, list_capabilities);
	return capabilities;
}

vgpuError_t vgpuSetProfileChooser(int (*choose)(void))
{
	API_CALL;

	if (runtime.initialized)
		return fail(vgpuErrorIllegalState, "the devices have their profile already");
	chooser = choose;
	return vgpuSuccess;
}

static const struct vgpu_profile *profile_named(const char *wanted)
{
	char name[16], names[128] = "";

	for (size_t i = 0; i < ARRAY_SIZE(profiles); i++) {
		snprintf(name, sizeof(name), "%u.%u", profiles[i].capability / 10,
			 profiles[i].capability % 10);
		if (!strcmp(wanted, name))
			return &profiles[i];
		snprintf(names + strlen(names), sizeof(names) - strlen(names), " %s", name);
	}
	vgpuSetLastError(vgpuErrorInitializationError, "VGPU_GPU is \"%.64s\", not one of%s",
			 wanted, names);
	return NULL;
}

const struct vgpu_profile *profile_choose(void)
{
	const char *name = getenv("VGPU_GPU");
	int capability;

	if (name && *name)
		return profile_named(name);
	capability = chooser ? chooser() : VGPU_BASE_CAPABILITY;
	for (size_t i = 0; i < ARRAY_SIZE(profiles); i++)
		if ((int)profiles[i].capability == capability)
			return &profiles[i];
	vgpuSetLastError(vgpuErrorInitializationError, "%d was chosen, which is no profile",
			 capability);
	return NULL;
}
