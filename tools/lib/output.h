/* SPDX-License-Identifier: MIT */
/*
 * A file that a command writes. The text goes to a draft, which takes the place of the file only
 * when it is whole, so what the file held survives any failure.
 */
#ifndef VGPU_TOOLS_OUTPUT_H
#define VGPU_TOOLS_OUTPUT_H

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

struct output {
	/* NULL if it is not wanted. */
	const char *path;
	int fd;
	/* A pipe, a device or a standard stream, which is written as it is. */
	bool is_stream;
	bool is_new;
	FILE *file;
	/* The file without symbolic links, and a draft beside it. NULL if the draft has no name. */
	char *real_path, *draft_path;
	sigset_t mask;
};

/* Comes before the work, so that a bad name costs none: then it dies. The file keeps what it holds. */
void output_open(struct output *output);

/* Returns where to write, or NULL if it is not wanted. */
FILE *output_begin(struct output *output);

/*
 * Closes it; without output_begin() the file is left as it was found. If anything could not be
 * written, says so and returns false.
 */
bool output_end(struct output *output);

#endif
