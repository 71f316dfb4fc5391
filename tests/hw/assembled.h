/* SPDX-License-Identifier: MIT */
/* For tests whose kernels are written in the ISA. */
#ifndef VGPU_TESTS_ASSEMBLED_H
#define VGPU_TESTS_ASSEMBLED_H

#include "assembly.h"
#include "rig.h"

/* As rig_set_up(), but PROGRAM is made from @source. */
static inline void rig_set_up_with(const char *source)
{
	struct vgpu_ptx_text text = { .data = source, .size = strlen(source) };
	char why[VGPU_REJECTION_SIZE];
	struct vgpu_ptx_error error;
	size_t size;
	void *image = vgpu_assemble(&text, &size, &error);

	rig_set_up();
	if (!image)
		FAIL("%s", error.message);
	vgpu_program_put(rig.program);
	if (vgpu_program_create(image, size, vgpu_best_simd(), &rig.program, why))
		FAIL("%s", why);
	free(image);
}

#endif
