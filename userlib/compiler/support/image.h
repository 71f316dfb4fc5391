/* SPDX-License-Identifier: MIT */
/* The parts of an image, which nothing need have verified. */
#ifndef VGPU_COMPILER_SUPPORT_IMAGE_H
#define VGPU_COMPILER_SUPPORT_IMAGE_H

#include <stdint.h>
#include <string.h>

#include "vgpu_isa.h"

struct image {
	struct vgpu_image_header header;
	const struct vgpu_image_function *functions;
	const __u64 *constants;
	const struct vgpu_insn *insns;
	const char *notes;
};

static inline uint64_t image_size(const struct vgpu_image_header *header)
{
	return sizeof(*header) + header->notes_size +
	       (uint64_t)header->nr_functions * sizeof(struct vgpu_image_function) +
	       (uint64_t)header->nr_constants * sizeof(__u64) +
	       (uint64_t)header->nr_insns * sizeof(struct vgpu_insn);
}

/* Returns NULL, or what is wrong. */
static inline const char *image_split(const void *data, size_t size, struct image *image)
{
	struct vgpu_image_header *header = &image->header;

	if (size < sizeof(*header))
		return "it is too short for an image";
	memcpy(header, data, sizeof(*header));
	if (header->magic != VGPU_IMAGE_MAGIC)
		return "it is not a vgpu image";
	if (image_size(header) != size)
		return "its size is not what its header says";
	image->functions = (const void *)((const char *)data + sizeof(*header));
	image->constants = (const void *)(image->functions + header->nr_functions);
	image->insns = (const void *)(image->constants + header->nr_constants);
	image->notes = (const char *)(image->insns + header->nr_insns);
	return NULL;
}

/* Writes image_size() bytes. */
static inline void image_join(const struct image *image, void *data)
{
	const struct vgpu_image_header *header = &image->header;
	const struct {
		const void *data;
		size_t size;
	} parts[] = {
		{ header, sizeof(*header) },
		{ image->functions, header->nr_functions * sizeof(*image->functions) },
		{ image->constants, header->nr_constants * sizeof(*image->constants) },
		{ image->insns, header->nr_insns * sizeof(*image->insns) },
		{ image->notes, header->notes_size },
	};

	for (size_t i = 0; i < sizeof(parts) / sizeof(parts[0]); i++)
		if (parts[i].size)
			data = mempcpy(data, parts[i].data, parts[i].size);
}

#endif
