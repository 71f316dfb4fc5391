// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The builds of simd/, and which of them this processor can run. */
#include "program.h"

extern const struct vgpu_simd_build vgpu_build_portable;

#ifdef __x86_64__
extern const struct vgpu_simd_build vgpu_build_avx2;

static bool has_avx2(void)
{
	/* The kernel clears these if it does not save the AVX registers. */
	return vgpu_os_cpu_has(AVX, "avx") && vgpu_os_cpu_has(AVX2, "avx2") &&
	       vgpu_os_cpu_has(FMA, "fma") && vgpu_os_cpu_has(F16C, "f16c") &&
	       vgpu_os_cpu_has(BMI1, "bmi") && vgpu_os_cpu_has(BMI2, "bmi2") &&
	       vgpu_os_cpu_has(POPCNT, "popcnt");
}
#endif

static bool always(void)
{
	return true;
}

const struct vgpu_simd vgpu_simds[] = {
#ifdef __x86_64__
	{ "avx2", has_avx2, &vgpu_build_avx2 },
#endif
	{ "portable", always, &vgpu_build_portable },
	{},
};

/**
 * vgpu_find_simd() - Find a build of the handlers by its name
 * @name: Such as "portable", which every architecture has.
 *
 * Return: The build, which this processor may be unable to run, or NULL.
 */
const struct vgpu_simd *vgpu_find_simd(const char *name)
{
	for (const struct vgpu_simd *simd = vgpu_simds; simd->name; simd++)
		if (!strcmp(simd->name, name))
			return simd;
	return NULL;
}

/**
 * vgpu_best_simd() - Choose a build of the handlers for this processor
 *
 * Return: The fastest one that it can run.
 */
const struct vgpu_simd *vgpu_best_simd(void)
{
	const struct vgpu_simd *simd = vgpu_simds;

	while (!simd->is_supported())
		simd++;
	return simd;
}
