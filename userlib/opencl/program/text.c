// SPDX-License-Identifier: MIT
/* Whole files, and their checksums. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../os/files.h"
#include "program.h"

bool text_copy(struct text *text, const void *data, size_t size)
{
	*text = (struct text){ malloc(size + 1), size };
	if (text->data)
		*(char *)mempcpy(text->data, data, size) = '\0';
	return text->data;
}

bool text_read(struct text *text, int fd)
{
	struct stat status;

	*text = (struct text){};
	if (fstat(fd, &status))
		return false;
	text->data = malloc(status.st_size + 1);
	while (text->data && text->size < (size_t)status.st_size) {
		ssize_t got = pread(fd, text->data + text->size, status.st_size - text->size,
				    text->size);

		if (got > 0) {
			text->size += got;
		} else if (!got || errno != EINTR) {
			free(text->data);
			*text = (struct text){};
		}
	}
	if (text->data)
		text->data[text->size] = '\0';
	return text->data;
}

bool write_all(int fd, const void *data, size_t size)
{
	if (!file_size_is_allowed(size)) {
		errno = EFBIG;
		return false;
	}
	for (size_t done = 0; done < size;) {
		ssize_t put = write(fd, (const char *)data + done, size - done);

		if (put < 0 && errno != EINTR)
			return false;
		done += put < 0 ? 0 : put;
	}
	return true;
}

void make_parents(char *path)
{
	for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
}

/* FNV-1a: it finds accidents, and nothing depends on it to resist an attack. */
uint64_t checksum(const void *data, size_t size)
{
	const unsigned char *bytes = data;
	uint64_t sum = 0xcbf29ce484222325;

	for (size_t i = 0; i < size; i++)
		sum = (sum ^ bytes[i]) * 0x100000001b3;
	return sum;
}
