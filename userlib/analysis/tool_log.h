/* SPDX-License-Identifier: MIT */
/*
 * The file through which the processes of a program report to `vgpu check`, `prof` or `sim`. They
 * append the tool's records to it. They also map its header, which says what the records leave out.
 * A mapping needs no descriptor and no more room, and what it holds outlasts a crash.
 *
 * The file is a memfd of the command that has the name of the tool's variable, so a process that
 * has lost the variable finds it among the descriptors of its ancestors. Each process holds a read
 * lock on it for as long as it lives.
 */
#ifndef VGPU_ANALYSIS_TOOL_LOG_H
#define VGPU_ANALYSIS_TOOL_LOG_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <sys/uio.h>

#define TOOL_LOG_MAGIC (0x6c670000u + sizeof(struct tool_log_header))
#define TOOL_LOG_MAX_GAPS 4
#define TOOL_LOG_GAP_SIZE 248

struct tool_log_header {
	uint32_t magic;
	/* How long work or a process that shows no progress is waited for at the end. */
	uint32_t wait_seconds;
	/* Those that have opened the log, and those that have work which is not known to have ended. */
	_Atomic uint32_t nr_processes, nr_busy;
	/* It changes while any of them gets work done. */
	_Atomic uint32_t progress;
	/* A gap is a sentence on something that the tool has missed. Only the first are kept. */
	_Atomic uint32_t nr_gaps;
	char gaps[TOOL_LOG_MAX_GAPS][TOOL_LOG_GAP_SIZE];
};

/* One process's end of it. */
struct tool_log {
	struct tool_log_header *header;
	/* This process's share of that in the header. */
	_Atomic uint32_t progress;
	bool has_failed;
	int fd;
	dev_t device;
	ino_t inode;
	char path[];
};

/* Returns NULL and sets errno if @path is no such file. The log lasts as long as the process. */
struct tool_log *tool_log_open(const char *path);

/* The caller serialises these two. A program may close any descriptor, so none may be kept. */
int tool_log_descriptor(struct tool_log *log);
/* Returns where the record starts in the file, or else leaves a gap and returns -1. */
off_t tool_log_append(struct tool_log *log, const struct iovec *parts, int count);

void tool_log_note_progress(struct tool_log *log);
/* The sentence gets this process as its subject. */
void tool_log_gap(struct tool_log_header *header, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
/* Likewise for a log that is not open. It allocates nothing. */
void tool_log_gap_at(const char *path, const char *text);

/* Like writev(), but a closed pipe or the limit on the size of files does not end the process. */
ssize_t tool_write(int fd, const struct iovec *parts, int count);

#endif
