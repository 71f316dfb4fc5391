/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Programs: verified once, decoded for the engine, and immutable from then on. */
#ifndef VGPU_HW_PROGRAM_H
#define VGPU_HW_PROGRAM_H

#include "os/os.h"
#include "vgpu_isa.h"

struct vgpu_program;

/* Which build of the instruction handlers runs a program. The results are the same. */
enum vgpu_simd {
	VGPU_SIMD_PORTABLE,
	VGPU_SIMD_AVX2,
};

/* Room for the sentence that says why a program or a job was refused. */
#define VGPU_REJECTION_SIZE 128

__printf(3, 4) int vgpu_refuse(char *why, int error, const char *format, ...);

/* The parts of an image. */
struct vgpu_image {
	const struct vgpu_image_header *header;
	const struct vgpu_image_function *functions;
	const __u64 *constants;
	const struct vgpu_insn *insns;
	size_t size;
};

/*
 * Checks all that the engine relies on, and finds the image's parts. @data is 8-byte aligned and
 * out of the client's reach. Returns 0, or -EINVAL with a sentence in @why.
 */
int vgpu_verify(const void *data, size_t size, struct vgpu_image *image,
		char why[VGPU_REJECTION_SIZE]);

/*
 * Verifies and decodes an image, and keeps a copy of it. Returns 0 and one reference, -ENOMEM, or
 * -EINVAL with a sentence in @why.
 */
int vgpu_program_create(const void *data, size_t size, enum vgpu_simd simd,
			struct vgpu_program **program, char why[VGPU_REJECTION_SIZE]);
struct vgpu_program *vgpu_program_get(struct vgpu_program *program);
void vgpu_program_put(struct vgpu_program *program);

const struct vgpu_image *vgpu_program_image(const struct vgpu_program *program);

/* Bytes of memory that the program holds, to charge to its owner. */
size_t vgpu_program_footprint(const struct vgpu_program *program);

/* Returns the index of the function whose code address is @id, or -ENOENT. */
int vgpu_program_find(const struct vgpu_program *program, u64 id);

#endif
