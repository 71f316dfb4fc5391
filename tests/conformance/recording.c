// SPDX-License-Identifier: MIT
/*
 * A recording is a zstd frame, little-endian inside: the GPU's name in 128 bytes and the scale as
 * a u32, then for each form its text with a NUL, a &struct entry and the results of its first
 * pass. Those are in planes, by output and then by byte, which compress better than whole values.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zstd.h>

#include "conformance.h"

#define HEADER_SIZE (sizeof(((struct recording *)0)->gpu) + sizeof(uint32_t))

struct entry {
	uint64_t digests[NR_PASSES];
	uint32_t nr_threads;
	uint32_t nr_planes;
};

static unsigned int nr_planes(const struct slot *output)
{
	return (output->type->register_bits + 7) / 8;
}

void recording_start(struct recording *recording, const char *gpu, unsigned int scale)
{
	*recording = (struct recording){ .scale = scale };
	snprintf(recording->gpu, sizeof(recording->gpu), "%s", gpu);
	recording->stream = open_memstream(&recording->data, &recording->size);
	fwrite(recording->gpu, sizeof(recording->gpu), 1, recording->stream);
	fwrite(&recording->scale, sizeof(recording->scale), 1, recording->stream);
}

void recording_add(struct recording *recording, const struct form *form,
		   const struct pass passes[NR_PASSES])
{
	struct entry entry = { .nr_threads = passes[0].nr_threads };

	for (unsigned int i = 0; i < NR_PASSES; i++)
		entry.digests[i] = digest_pass(form, &passes[i]);
	for (unsigned int i = 0; i < form->nr_outputs; i++)
		entry.nr_planes += nr_planes(&form->outputs[i]);
	fwrite(form->text, strlen(form->text) + 1, 1, recording->stream);
	fwrite(&entry, sizeof(entry), 1, recording->stream);
	for (size_t i = 0; i < form->nr_outputs; i++) {
		const uint64_t *values = &passes[0].outputs[i * entry.nr_threads];

		for (unsigned int plane = 0; plane < nr_planes(&form->outputs[i]); plane++)
			for (unsigned int thread = 0; thread < entry.nr_threads; thread++)
				putc_unlocked(values[thread] >> 8 * plane, recording->stream);
	}
}

void recording_save(struct recording *recording, const char *path)
{
	FILE *file = fopen(path, "wb");
	void *frame;
	size_t size;

	fclose(recording->stream);
	frame = malloc(ZSTD_compressBound(recording->size));
	if (!file || !frame)
		err(1, "%s", path);
	size = ZSTD_compress(frame, ZSTD_compressBound(recording->size), recording->data,
			     recording->size, recording->scale == 1 ? 19 : 9);
	if (ZSTD_isError(size))
		errx(1, "%s: %s", path, ZSTD_getErrorName(size));
	if (fwrite(frame, size, 1, file) != 1 || fclose(file))
		err(1, "%s", path);
	free(frame);
}

void recording_load(struct recording *recording, const char *path)
{
	FILE *file = fopen(path, "rb");
	struct stat status;
	void *frame;

	if (!file || fstat(fileno(file), &status))
		err(1, "%s", path);
	frame = malloc(status.st_size);
	if (!frame || fread(frame, status.st_size, 1, file) != 1)
		errx(1, "%s: cannot be read", path);
	fclose(file);
	*recording = (struct recording){ .size = ZSTD_getFrameContentSize(frame, status.st_size) };
	if (recording->size >= HEADER_SIZE && recording->size < UINT32_MAX)
		recording->data = calloc(recording->size + 1, 1);
	if (!recording->data || ZSTD_decompress(recording->data, recording->size, frame,
						status.st_size) != recording->size)
		errx(1, "%s: is not a recording", path);
	free(frame);
	memcpy(recording->gpu, recording->data, sizeof(recording->gpu) - 1);
	memcpy(&recording->scale, recording->data + sizeof(recording->gpu), sizeof(uint32_t));
}

bool recording_find(struct recording *recording, const struct form *form, struct record *record)
{
	struct entry entry;

	for (size_t at = HEADER_SIZE; at < recording->size;) {
		const char *text = recording->data + at;

		at += strlen(text) + 1 + sizeof(entry);
		if (at > recording->size)
			break;
		memcpy(&entry, recording->data + at - sizeof(entry), sizeof(entry));
		record->planes = (const uint8_t *)recording->data + at;
		at += (size_t)entry.nr_planes * entry.nr_threads;
		if (at <= recording->size && !strcmp(text, form->text)) {
			memcpy(record->digests, entry.digests, sizeof(entry.digests));
			record->nr_threads = entry.nr_threads;
			record->start = text;
			record->end = recording->data + at;
			return true;
		}
	}
	return false;
}

uint64_t recorded_value(const struct form *form, const struct record *record, unsigned int output,
			unsigned int thread)
{
	const uint8_t *byte = record->planes + thread;
	uint64_t value = 0;

	for (unsigned int i = 0; i < output; i++)
		byte += (size_t)nr_planes(&form->outputs[i]) * record->nr_threads;
	for (size_t plane = 0; plane < nr_planes(&form->outputs[output]); plane++)
		value |= (uint64_t)byte[plane * record->nr_threads] << 8 * plane;
	return value;
}

void recording_free(struct recording *recording)
{
	free(recording->data);
}
