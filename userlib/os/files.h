/* SPDX-License-Identifier: MIT */
/* How vgpu's libraries open and grow files, in a process whose program has not asked for that. */
#ifndef VGPU_OS_FILES_H
#define VGPU_OS_FILES_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/*
 * A program may have closed its standard streams, and still print. What it prints must not go into
 * our files, so no descriptor of ours is lower than this.
 */
#define FIRST_OWN_FD 3

/* Every new descriptor goes through this. It returns -1, with errno, for -1 or if it cannot. */
static inline int fd_lift(int fd)
{
	int lifted, error;

	if (fd < 0 || fd >= FIRST_OWN_FD)
		return fd;
	lifted = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_OWN_FD);
	error = errno == EINVAL ? EMFILE : errno;
	close(fd);
	errno = error;
	return lifted;
}

/* fopen(), for "r" and "w". */
static inline FILE *file_open(const char *path, const char *mode)
{
	int flags = *mode == 'w' ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY;
	int fd = fd_lift(open(path, flags | O_CLOEXEC, 0666));
	FILE *file = fd < 0 ? NULL : fdopen(fd, mode);

	if (!file && fd >= 0)
		close(fd);
	return file;
}

/* A file that outgrows ulimit -f kills the process, even if it is only in memory. */
static inline bool file_size_is_allowed(uint64_t size)
{
	struct rlimit limit;

	return getrlimit(RLIMIT_FSIZE, &limit) || size <= limit.rlim_cur;
}

#endif
