// SPDX-License-Identifier: MIT
/* A fatbin is a header and a row of entries, each with a header and the code for one target. */
#include <lz4.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "fatbin.h"

#define KIND_PTX 1
#define FLAG_LZ4 0x2000
#define FLAG_ZSTD 0x8000
#define FLAG_ARCHITECTURE 0x100000
#define FLAG_FAMILY 0x200000

struct fatbin_header {
	char magic[4];
	uint16_t version;
	uint16_t header_size;
	uint64_t body_size;
};

struct entry_header {
	uint16_t kind;
	uint16_t version;
	uint32_t header_size;
	uint64_t payload_size;
	uint32_t compressed_size;
	uint32_t unused0[2];
	uint32_t target;
	uint32_t unused1[2];
	uint64_t flags;
	uint64_t unused2;
	uint64_t plain_size;
};

struct entry {
	struct entry_header header;
	const char *payload;
};

/* What is left of a fatbin's entries. */
struct cursor {
	const char *next;
	size_t left;
};

static bool open_fatbin(struct cursor *cursor, const void *fatbin, size_t size)
{
	struct fatbin_header header;

	if (size < sizeof(header))
		return false;
	memcpy(&header, fatbin, sizeof(header));
	if (memcmp(header.magic, FATBIN_MAGIC, sizeof(header.magic)) != 0 ||
	    header.header_size < sizeof(header) || header.header_size > size ||
	    header.body_size > size - header.header_size)
		return false;
	cursor->next = (const char *)fatbin + header.header_size;
	cursor->left = header.body_size;
	return true;
}

/* False at the end, and at an entry that does not fit, which is then left. */
static bool next_entry(struct cursor *cursor, struct entry *entry)
{
	struct entry_header *header = &entry->header;

	if (cursor->left < sizeof(*header))
		return false;
	memcpy(header, cursor->next, sizeof(*header));
	if (header->header_size < sizeof(*header) || header->header_size > cursor->left ||
	    header->payload_size > cursor->left - header->header_size)
		return false;
	entry->payload = cursor->next + header->header_size;
	cursor->next = entry->payload + header->payload_size;
	cursor->left -= header->header_size + header->payload_size;
	return true;
}

size_t fatbin_size(const void *fatbin)
{
	struct fatbin_header header;

	memcpy(&header, fatbin, sizeof(header));
	return header.header_size + header.body_size;
}

const void *fatbin_next(const void *data, size_t size, size_t *offset, size_t *found_size)
{
	const char *start = data, *found;
	struct cursor cursor;

	while ((found = memmem(start + *offset, size - *offset, FATBIN_MAGIC, 4))) {
		*offset = found - start;
		if (open_fatbin(&cursor, found, size - *offset)) {
			*found_size = fatbin_size(found);
			*offset += *found_size;
			return found;
		}
		++*offset;
	}
	return NULL;
}

void fatbin_count(const void *fatbin, size_t size, struct fatbin_census *census)
{
	struct cursor cursor;
	struct entry entry;

	if (!open_fatbin(&cursor, fatbin, size))
		return;
	while (next_entry(&cursor, &entry)) {
		if (entry.header.kind == KIND_PTX)
			census->ptx++;
		else
			census->machine_code++;
	}
}

static struct fatbin_target target_of(const struct entry *entry)
{
	struct fatbin_target target = { .capability = entry->header.target };

	if (entry->header.flags & FLAG_ARCHITECTURE)
		target.suffix = 'a';
	else if (entry->header.flags & FLAG_FAMILY)
		target.suffix = 'f';
	return target;
}

bool fatbin_target_runs_on(struct fatbin_target target, unsigned int capability)
{
	if (target.suffix == 'a')
		return capability == target.capability;
	return capability >= target.capability &&
	       (!target.suffix || capability / 10 == target.capability / 10);
}

/* Grows with the target's age and, for one age, with the features that its suffix adds. */
static uint64_t rank_of(struct fatbin_target target)
{
	return 3ull * target.capability + !!target.suffix + (target.suffix == 'a');
}

static bool suits_better(struct fatbin_target target, struct fatbin_target best,
			 unsigned int capability)
{
	bool runs = fatbin_target_runs_on(target, capability);

	if (runs != fatbin_target_runs_on(best, capability))
		return runs;
	return runs ? rank_of(target) > rank_of(best) : rank_of(target) < rank_of(best);
}

/* Returns what is wrong with the fatbin, or NULL. @best has no payload if there is no PTX. */
static const char *choose(const void *fatbin, size_t size, unsigned int capability,
			  struct entry *best)
{
	struct cursor cursor;
	struct entry entry;

	*best = (struct entry){};
	if (!open_fatbin(&cursor, fatbin, size))
		return "its header is damaged, or it is cut short";
	while (next_entry(&cursor, &entry))
		if (entry.header.kind == KIND_PTX &&
		    (!best->payload ||
		     suits_better(target_of(&entry), target_of(best), capability)))
			*best = entry;
	return cursor.left ? "an entry does not fit in it" : NULL;
}

bool fatbin_find_ptx(const void *fatbin, size_t size, unsigned int capability,
		     struct fatbin_target *target)
{
	struct entry best;

	if (choose(fatbin, size, capability, &best) || !best.payload)
		return false;
	*target = target_of(&best);
	return true;
}

static const char *unpack(const struct entry *entry, char **ptx)
{
	const struct entry_header *header = &entry->header;
	bool compressed = header->flags & (FLAG_LZ4 | FLAG_ZSTD);
	size_t size = compressed ? header->plain_size : header->payload_size;
	size_t got = size;
	char *text;

	if (size > FATBIN_MAX_PTX_SIZE || header->payload_size > FATBIN_MAX_PTX_SIZE)
		return "its PTX is larger than 1 GiB";
	if (compressed && header->compressed_size > header->payload_size)
		return "its compressed PTX is cut short";
	text = malloc(size + 1);
	if (!text)
		return "there is no memory for its PTX";

	if (header->flags & FLAG_ZSTD)
		got = ZSTD_decompress(text, size, entry->payload, header->compressed_size);
	else if (header->flags & FLAG_LZ4)
		got = LZ4_decompress_safe(entry->payload, text, (int)header->compressed_size,
					  (int)size);
	else
		memcpy(text, entry->payload, size);
	if (got != size) {
		free(text);
		return "its compressed PTX is damaged";
	}
	text[size] = '\0';
	*ptx = text;
	return NULL;
}

const char *fatbin_extract_ptx(const void *fatbin, size_t size, unsigned int capability, char **ptx)
{
	struct entry best;
	const char *flaw = choose(fatbin, size, capability, &best);

	*ptx = NULL;
	return flaw || !best.payload ? flaw : unpack(&best, ptx);
}
