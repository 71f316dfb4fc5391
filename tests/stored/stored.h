/* SPDX-License-Identifier: MIT */
#ifndef VGPU_TESTS_STORED_H
#define VGPU_TESTS_STORED_H

#include <stdio.h>

#include "tap.h"

/* Reads a whole file, which must leave some of @room, and returns its size. */
static inline size_t read_stored(const char *path, void *data, size_t room)
{
	FILE *file = fopen(path, "rb");
	size_t size;

	CHECK(file);
	size = fread(data, 1, room, file);
	fclose(file);
	CHECK(size && size < room);
	return size;
}

#endif
