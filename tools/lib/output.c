// SPDX-License-Identifier: MIT
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "output.h"

/* A file that the shell has opened for us, as through /dev/stdout, may hold other output too. */
static bool share_standard_stream(const struct output *output, const struct stat *file)
{
	struct stat stream;

	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		if (!fstat(fd, &stream) && stream.st_dev == file->st_dev &&
		    stream.st_ino == file->st_ino)
			return dup3(fd, output->fd, O_CLOEXEC) >= 0;
	return false;
}

void output_open(struct output *output)
{
	struct stat status;

	if (!output->path)
		return;
	output->is_new = lstat(output->path, &status) && errno == ENOENT;
	output->fd = open(output->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	if (output->fd < 0 || fstat(output->fd, &status))
		die("cannot create %s: %s", output->path, strerror(errno));
	output->is_stream = !S_ISREG(status.st_mode) || share_standard_stream(output, &status);
	if (!output->is_stream && flock(output->fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		die("%s is already taken by another report", output->path);
}

/* Returns -1 unless a new file can pass for the old one. */
static int make_named_draft(struct output *output)
{
	struct stat old;
	int fd;

	output->real_path = realpath(output->path, NULL);
	if (!output->real_path || stat(output->real_path, &old) || old.st_nlink != 1)
		return -1;
	if (asprintf(&output->draft_path, "%s.XXXXXX", output->real_path) < 0)
		need(NULL);
	fd = mkostemp(output->draft_path, O_CLOEXEC);
	if (fd >= 0 && !fchown(fd, old.st_uid, old.st_gid) && !fchmod(fd, old.st_mode & 0777))
		return fd;
	if (fd >= 0) {
		unlink(output->draft_path);
		close(fd);
	}
	free(output->draft_path);
	output->draft_path = NULL;
	return -1;
}

/* The program may have removed the file meanwhile, as `make clean` does. */
static void reopen(struct output *output)
{
	struct stat status;
	int fd;

	if (fstat(output->fd, &status) || status.st_nlink)
		return;
	fd = open(output->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	close(output->fd);
	output->fd = fd;
}

FILE *output_begin(struct output *output)
{
	sigset_t all;
	int fd;

	if (!output->path)
		return NULL;
	block_write_signals(&output->mask);
	if (output->is_stream) {
		fd = fcntl(output->fd, F_DUPFD_CLOEXEC, 0);
	} else {
		/* No signal shall leave a draft behind, or half a copy. */
		sigfillset(&all);
		sigprocmask(SIG_BLOCK, &all, NULL);
		reopen(output);
		fd = make_named_draft(output);
		if (fd < 0)
			fd = memfd_create("draft", MFD_CLOEXEC);
	}
	if (fd < 0)
		die("cannot write %s: %s", output->path, strerror(errno));
	output->file = need(fdopen(fd, "w"));
	return output->file;
}

/* The room is taken first, so that a full disk stops it before the old text is touched. */
static bool copy_in_place(int from, int to)
{
	off_t size = lseek(from, 0, SEEK_END), done = 0;

	if (to < 0) {
		errno = ENOENT;
		return false;
	}
	if (size && fallocate(to, FALLOC_FL_KEEP_SIZE, 0, size) && errno != EOPNOTSUPP)
		return false;
	while (done < size)
		if (sendfile(to, from, &done, size - done) <= 0)
			return false;
	return !ftruncate(to, size);
}

static bool publish(struct output *output)
{
	int draft = fileno(output->file);

	if (fflush(output->file) || ferror(output->file))
		return false;
	if (output->is_stream)
		return true;
	/* Some file systems tell of a full disk only here. A mount point cannot be renamed over. */
	if (output->draft_path && fdatasync(draft) && errno != EINVAL)
		return false;
	if (!output->draft_path || rename(output->draft_path, output->real_path))
		return copy_in_place(draft, output->fd);
	free(output->draft_path);
	output->draft_path = NULL;
	return true;
}

bool output_end(struct output *output)
{
	bool is_written;

	if (!output->path)
		return true;
	is_written = output->file && publish(output);
	if (output->file && !is_written)
		warnx("cannot write %s: %s", output->path, strerror(errno ?: EIO));
	if (!is_written && output->is_new)
		unlink(output->path);
	if (output->draft_path)
		unlink(output->draft_path);
	free(output->draft_path);
	free(output->real_path);
	close(output->fd);
	if (!output->file)
		return true;
	fclose(output->file);
	sigaddset(&output->mask, SIGPIPE);
	sigaddset(&output->mask, SIGXFSZ);
	sigprocmask(SIG_SETMASK, &output->mask, NULL);
	return is_written;
}
