// SPDX-License-Identifier: MIT
/* Any bytes, read as a fatbin and as a file that has fatbins in it. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "fatbin.h"
#include "input.h"

#define ENTRY_HEADER_SIZE 64

static void read_fatbin(const void *fatbin, size_t size)
{
	struct fatbin_census census = {};
	const char *flaw;
	char *ptx;

	fatbin_count(fatbin, size, &census);
	flaw = fatbin_extract_ptx(fatbin, size, 75, &ptx);

	/* There is a text exactly when the fatbin is sound and has one. */
	if (!!ptx != (!flaw && census.ptx) || (ptx && strlen(ptx) > FATBIN_MAX_PTX_SIZE))
		abort();
	free(ptx);
}

/* Chance seldom gets all the sizes right, so this makes them fit: the body's, then an entry's. */
static void read_as_entries(const uint8_t *data, size_t size)
{
	const uint64_t header[] = { 0x00100001ba55ed50, size };
	uint64_t *fatbin = malloc(sizeof(header) + size);

	if (!fatbin)
		return;
	memcpy(mempcpy(fatbin, header, sizeof(header)), data, size);
	read_fatbin(fatbin, sizeof(header) + size);
	if (size >= ENTRY_HEADER_SIZE) {
		fatbin[2] = (uint64_t)ENTRY_HEADER_SIZE << 32 | (data[0] & 3);
		fatbin[3] = size - ENTRY_HEADER_SIZE;
		read_fatbin(fatbin, sizeof(header) + size);
	}
	free(fatbin);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	size_t offset = 0, found_size;
	const void *fatbin;

	read_fatbin(data, size);
	read_as_entries(data, size);
	while ((fatbin = fatbin_next(data, size, &offset, &found_size)))
		read_fatbin(fatbin, found_size);
	return 0;
}
