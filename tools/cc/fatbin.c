// SPDX-License-Identifier: MIT
/* Wraps PTX in the container that CUDA's runtime and driver load: an entry a target, not compressed. */
#include <stdint.h>
#include <string.h>

#include "cc.h"

#define FATBIN_MAGIC 0xba55ed50
#define FATBIN_KIND_PTX 1
#define FATBIN_64_BIT 0x1
#define FATBIN_LINUX 0x10
#define FATBIN_ARCHITECTURE 0x100000
#define FATBIN_FAMILY 0x200000

struct fatbin_header {
	uint32_t magic;
	uint16_t version;
	uint16_t header_size;
	uint64_t size;
};

struct fatbin_entry {
	uint16_t kind;
	uint16_t version;
	uint32_t header_size;
	uint64_t payload_size;
	uint32_t compressed_size;
	uint32_t options_offset;
	uint16_t ptx_minor;
	uint16_t ptx_major;
	uint32_t arch;
	uint32_t name_offset;
	uint32_t name_size;
	uint64_t flags;
	uint64_t reserved;
	uint64_t plain_size;
};

static const char zeros[8];

/* With at least the final NUL. */
static size_t padded_size(const char *ptx)
{
	return (strlen(ptx) / sizeof(zeros) + 1) * sizeof(zeros);
}

static void write_entry(FILE *file, const char *ptx, struct target target)
{
	struct fatbin_entry entry = {
		.kind = FATBIN_KIND_PTX,
		.version = 0x101,
		.header_size = sizeof(entry),
		.payload_size = padded_size(ptx),
		.ptx_major = PTX_VERSION / 10,
		.ptx_minor = PTX_VERSION % 10,
		.arch = target.capability,
		.flags = FATBIN_64_BIT | FATBIN_LINUX,
	};

	if (target.suffix)
		entry.flags |= target.suffix == 'a' ? FATBIN_ARCHITECTURE : FATBIN_FAMILY;
	fwrite(&entry, sizeof(entry), 1, file);
	fputs(ptx, file);
	fwrite(zeros, 1, entry.payload_size - strlen(ptx), file);
}

/* @ptx_paths has a file for each target. */
void write_fatbin(const struct options *opt, const struct words *ptx_paths, const char *path)
{
	struct fatbin_header header = { FATBIN_MAGIC, 1, sizeof(header) };
	struct words texts = {};
	FILE *file;

	for (size_t i = 0; i < ptx_paths->count; i++) {
		ADD(&texts, read_file(ptx_paths->at[i], NULL));
		header.size += sizeof(struct fatbin_entry) + padded_size(texts.at[i]);
	}
	file = create_file(path);
	fwrite(&header, sizeof(header), 1, file);
	for (size_t i = 0; i < texts.count; i++)
		write_entry(file, texts.at[i], opt->targets[i]);
	close_file(file, path);
}
