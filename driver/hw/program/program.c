// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The life of a program, and its table of code addresses. */
#include "decoded.h"

/**
 * vgpu_program_alloc() - Allocate an array that counts toward a program's footprint
 * @program: The program, which frees it.
 * @count: Elements; may be 0.
 * @size: Bytes of one.
 *
 * Return: Zeroed memory, or NULL.
 */
void *vgpu_program_alloc(struct vgpu_program *program, size_t count, size_t size)
{
	size_t bytes = count * size;

	program->footprint += bytes;
	return vgpu_os_zalloc(bytes ?: 1);
}

static int compare_addresses(const void *first, const void *second)
{
	const struct vgpu_code_address *a = first, *b = second;

	return (a->id > b->id) - (a->id < b->id);
}

static int index_addresses(struct vgpu_program *program, char why[VGPU_REJECTION_SIZE])
{
	const struct vgpu_image *image = &program->image;
	struct vgpu_code_address *table;
	u32 count = 0;

	table = vgpu_program_alloc(program, image->header->nr_functions, sizeof(*table));
	if (!table)
		return -ENOMEM;
	for (u32 i = 0; i < image->header->nr_functions; i++)
		if (image->functions[i].id)
			table[count++] = (struct vgpu_code_address){ image->functions[i].id, i };
	program->addresses = table;
	program->nr_addresses = count;
	sort(table, count, sizeof(*table), compare_addresses, NULL);
	for (u32 i = 1; i < count; i++) {
		if (table[i].id != table[i - 1].id)
			continue;
		snprintf(why, VGPU_REJECTION_SIZE, "two functions have the id %u", table[i].id);
		return -EINVAL;
	}
	return 0;
}

int vgpu_program_find(const struct vgpu_program *program, u64 id)
{
	u32 low = 0, high = program->nr_addresses;

	while (low < high) {
		u32 middle = array_index_nospec((low + high) / 2, program->nr_addresses);

		if (program->addresses[middle].id == id)
			return program->addresses[middle].function;
		if (program->addresses[middle].id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return -ENOENT;
}

int vgpu_program_adopt(void *data, size_t size, const struct vgpu_simd *simd,
		       struct vgpu_program **result, char why[VGPU_REJECTION_SIZE])
{
	struct vgpu_program *program = vgpu_os_zalloc(sizeof(*program));
	int err;

	if (!program) {
		vgpu_os_free(data);
		return -ENOMEM;
	}
	refcount_set(&program->refs, 1);
	program->footprint = sizeof(*program) + size;
	program->build = simd->build;
	program->image.header = data;

	err = vgpu_verify(data, size, &program->image, why);
	if (!err)
		err = index_addresses(program, why);
	if (!err)
		err = vgpu_decode(program);
	if (err) {
		vgpu_program_put(program);
		return err;
	}
	*result = program;
	return 0;
}

int vgpu_program_create(const void *data, size_t size, const struct vgpu_simd *simd,
			struct vgpu_program **result, char why[VGPU_REJECTION_SIZE])
{
	/* Of an image that is too large, the verifier reads only the header. */
	size_t kept = size > VGPU_MAX_IMAGE_SIZE ? sizeof(struct vgpu_image_header) : size;
	void *copy = vgpu_os_zalloc(kept);

	if (!copy)
		return -ENOMEM;
	return vgpu_program_adopt(memcpy(copy, data, kept), size, simd, result, why);
}

struct vgpu_program *vgpu_program_get(struct vgpu_program *program)
{
	refcount_inc(&program->refs);
	return program;
}

void vgpu_program_put(struct vgpu_program *program)
{
	if (!refcount_dec_and_test(&program->refs))
		return;
	vgpu_os_free(program->constants64);
	vgpu_os_free(program->constants32);
	vgpu_os_free(program->addresses);
	vgpu_os_free(program->entries);
	vgpu_os_free(program->runs);
	vgpu_os_free(program->fused);
	vgpu_os_free(program->ops);
	vgpu_os_free(program->image.header);
	vgpu_os_free(program);
}

const struct vgpu_image *vgpu_program_image(const struct vgpu_program *program)
{
	return &program->image;
}

size_t vgpu_program_footprint(const struct vgpu_program *program)
{
	return program->footprint;
}

size_t vgpu_program_peak_footprint(const void *data, size_t size)
{
	const struct vgpu_image_header *header = data;
	size_t bytes = sizeof(struct vgpu_program) + size;

	/* The verifier refuses an image whose counts do not fit it, and allocates nothing. */
	if (size < sizeof(*header) || header->nr_insns > size / sizeof(struct vgpu_insn) ||
	    header->nr_constants > size / sizeof(u64) ||
	    header->nr_functions > size / sizeof(struct vgpu_image_function))
		return bytes;
	return bytes + header->nr_functions * sizeof(struct vgpu_code_address) +
	       vgpu_decode_peak(header);
}
