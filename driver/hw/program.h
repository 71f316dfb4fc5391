/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Programs: verified once, decoded for the engine, and immutable from then on. */
#ifndef VGPU_HW_PROGRAM_H
#define VGPU_HW_PROGRAM_H

#include "os/os.h"
#include "vgpu_isa.h"

struct vgpu_program;

/**
 * struct vgpu_simd - A build of the instruction handlers; all give the same results
 * @name: What users call it.
 * @is_supported: Whether this processor can run it.
 * @build: Its entry points.
 */
struct vgpu_simd {
	const char *name;
	bool (*is_supported)(void);
	const struct vgpu_simd_build *build;
};

/* The fastest comes first. A row without a name ends the table. */
extern const struct vgpu_simd vgpu_simds[];

const struct vgpu_simd *vgpu_find_simd(const char *name);
const struct vgpu_simd *vgpu_best_simd(void);

/* Room for the sentence that says why a program or a job was refused. */
#define VGPU_REJECTION_SIZE 128

/**
 * vgpu_refuse() - Give the reason for an error
 * @why: Room of VGPU_REJECTION_SIZE for the sentence, or NULL.
 * @error: A negative errno.
 * @format: The sentence, as for printf().
 * @...: Its arguments.
 *
 * Return: @error.
 */
__printf(3, 4) int vgpu_refuse(char *why, int error, const char *format, ...);

/**
 * struct vgpu_image - Where the parts of a verified image are
 */
struct vgpu_image {
	/** @header: The start of the image, which has the lengths of the three arrays. */
	const struct vgpu_image_header *header;

	/** @functions: The kernels, and the functions that they call. */
	const struct vgpu_image_function *functions;

	/** @constants: The values that instructions name as constant operands. */
	const __u64 *constants;

	/** @insns: The code of all functions. */
	const struct vgpu_insn *insns;

	/** @size: The bytes of the whole image. */
	size_t size;
};

/**
 * vgpu_verify() - Check all that the engine relies on in an image, and find its parts
 * @data: The image, 8-byte aligned and out of the client's reach.
 * @size: Its bytes.
 * @image: Gets pointers into @data.
 * @why: Gets a sentence if the image is refused.
 *
 * Return: 0 or -EINVAL.
 */
int vgpu_verify(const void *data, size_t size, struct vgpu_image *image,
		char why[VGPU_REJECTION_SIZE]);

/**
 * vgpu_program_create() - Verify and decode an image
 * @data: As for vgpu_verify(). The program keeps a copy.
 * @size: Its bytes.
 * @simd: The handlers to decode it for.
 * @program: Gets the program, with one reference.
 * @why: Gets a sentence if the image is refused.
 *
 * Context: Allocates, and may sleep.
 * Return: 0, -EINVAL or -ENOMEM.
 */
int vgpu_program_create(const void *data, size_t size, const struct vgpu_simd *simd,
			struct vgpu_program **program, char why[VGPU_REJECTION_SIZE]);

/**
 * vgpu_program_adopt() - Like vgpu_program_create(), but without making a copy
 * @data: From vgpu_os_zalloc(). It is the program's from now on, and is freed if this fails.
 * @size: Its bytes.
 * @simd: The handlers to decode it for.
 * @program: Gets the program, with one reference.
 * @why: Gets a sentence if the image is refused.
 *
 * Context: Allocates, and may sleep.
 * Return: 0, -EINVAL or -ENOMEM.
 */
int vgpu_program_adopt(void *data, size_t size, const struct vgpu_simd *simd,
		       struct vgpu_program **program, char why[VGPU_REJECTION_SIZE]);

/**
 * vgpu_program_get() - Keep a program, as a job does for each of its launches
 * @program: One of which the caller has a reference already.
 *
 * Return: @program.
 */
struct vgpu_program *vgpu_program_get(struct vgpu_program *program);

/**
 * vgpu_program_put() - Drop a reference; the last frees the program
 * @program: The program.
 */
void vgpu_program_put(struct vgpu_program *program);

/**
 * vgpu_program_image() - Look at the image that a program was made from
 * @program: The program.
 *
 * Return: Its own copy, which is valid as long as it is.
 */
const struct vgpu_image *vgpu_program_image(const struct vgpu_program *program);

/**
 * vgpu_program_footprint() - Tell what to charge a program's owner
 * @program: The program.
 *
 * Return: The bytes of memory that it holds.
 */
size_t vgpu_program_footprint(const struct vgpu_program *program);

/**
 * vgpu_program_peak_footprint() - Tell what to charge before a program is made
 * @data: An image that has not been verified.
 * @size: Its bytes.
 *
 * Return: The most bytes that vgpu_program_adopt() holds at any time, the image included.
 */
size_t vgpu_program_peak_footprint(const void *data, size_t size);

/**
 * vgpu_program_find() - Look a function up by its code address
 * @program: The program.
 * @id: The address, which is not trusted.
 *
 * Return: The function's index, or -ENOENT.
 */
int vgpu_program_find(const struct vgpu_program *program, u64 id);

#endif
