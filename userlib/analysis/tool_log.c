// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../os/files.h"
#include "tool_log.h"

/* The mapping keeps the open file, and so its lock, whatever becomes of the descriptors. */
static struct tool_log_header *map_header(const char *path, struct stat *status)
{
	struct tool_log_header *header = MAP_FAILED;
	struct flock lock = { .l_type = F_RDLCK };
	int fd = fd_lift(open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
	uint32_t magic;

	if (fd < 0)
		return NULL;
	if (fstat(fd, status) || status->st_size < (off_t)sizeof(*header) ||
	    pread(fd, &magic, sizeof(magic), 0) != sizeof(magic) || magic != TOOL_LOG_MAGIC)
		errno = EPROTO;
	else if (!fcntl(fd, F_OFD_SETLK, &lock))
		header = mmap(NULL, sizeof(*header), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	if (header == MAP_FAILED)
		return NULL;
	/* A forked child cannot use the device, and must not pass for a process that does. */
	madvise(header, sizeof(*header), MADV_DONTFORK);
	return header;
}

struct tool_log *tool_log_open(const char *path)
{
	struct tool_log *log = calloc(1, sizeof(*log) + strlen(path) + 1);
	struct stat status;

	if (log)
		log->header = map_header(path, &status);
	if (!log || !log->header) {
		free(log);
		return NULL;
	}
	log->header->nr_processes++;
	log->device = status.st_dev;
	log->inode = status.st_ino;
	log->fd = -1;
	memcpy(log->path, path, strlen(path) + 1);
	/* Later the process may have given up the right to open it. */
	tool_log_descriptor(log);
	return log;
}

static bool is_log(const struct tool_log *log, int fd)
{
	struct stat status;

	return fd >= 0 && !fstat(fd, &status) && status.st_dev == log->device &&
	       status.st_ino == log->inode;
}

int tool_log_descriptor(struct tool_log *log)
{
	int fd;

	if (is_log(log, log->fd))
		return log->fd;
	fd = open(log->path, O_RDWR | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	/* What the program prints to a closed standard stream must not land in the log. */
	log->fd = is_log(log, fd) ? fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
	if (fd >= 0)
		close(fd);
	return log->fd;
}

ssize_t tool_write(int fd, const struct iovec *parts, int count)
{
	sigset_t signals, before;
	ssize_t written;
	int error;

	sigemptyset(&signals);
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGXFSZ);
	pthread_sigmask(SIG_BLOCK, &signals, &before);
	written = TEMP_FAILURE_RETRY(writev(fd, parts, count));
	error = errno;
	if (written < 0 && (error == EPIPE || error == EFBIG))
		sigtimedwait(&signals, NULL, &(struct timespec){});
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	errno = error;
	return written;
}

/* In one call, so that the records of different processes do not mix. */
off_t tool_log_append(struct tool_log *log, const struct iovec *parts, int count)
{
	ssize_t size = 0, written;
	int fd;

	if (log->has_failed)
		return -1;
	for (int i = 0; i < count; i++)
		size += parts[i].iov_len;
	fd = tool_log_descriptor(log);
	written = fd < 0 ? -1 : tool_write(fd, parts, count);
	if (fd >= 0 && written == size)
		return lseek(fd, 0, SEEK_CUR) - size;
	log->has_failed = true;
	tool_log_gap(log->header, "could not write to the log: %s",
		     strerror(written < 0 ? errno : ENOSPC));
	return -1;
}

void tool_log_note_progress(struct tool_log *log)
{
	log->progress++;
	log->header->progress++;
}

void tool_log_gap(struct tool_log_header *header, const char *format, ...)
{
	uint32_t index = header->nr_gaps++;
	va_list args;
	int length;

	if (index >= TOOL_LOG_MAX_GAPS)
		return;
	length = snprintf(header->gaps[index], TOOL_LOG_GAP_SIZE, "process %d (%.32s) ", getpid(),
			  program_invocation_short_name);
	va_start(args, format);
	vsnprintf(header->gaps[index] + length, TOOL_LOG_GAP_SIZE - length, format, args);
	va_end(args);
}

void tool_log_gap_at(const char *path, const char *text)
{
	struct stat status;
	struct tool_log_header *header = map_header(path, &status);

	if (!header)
		return;
	tool_log_gap(header, "%s", text);
	munmap(header, sizeof(*header));
}
