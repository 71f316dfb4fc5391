// SPDX-License-Identifier: MIT
/*
 * The cache of units on disk. An entry is a checksum, the key's size, the whole key and the value.
 * It is written under another name and renamed, so processes need no lock between them.
 */
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../os/files.h"
#include "program.h"

/* A store looks at one folder only, and keeps that within its share of 512 MiB. */
#define NR_FOLDERS 64
#define FOLDER_SIZE (8 << 20)

struct entry {
	uint64_t checksum;
	uint64_t key_size;
	char bytes[];
};

static bool find_entry(char path[PATH_MAX], const struct text *key)
{
	static const char *const places[][2] = {
		{ "VGPU_OPENCL_CACHE", "" },
		{ "XDG_CACHE_HOME", "/vgpu/opencl" },
		{ "HOME", "/.cache/vgpu/opencl" },
	};
	uint64_t sum = checksum(key->data, key->size);

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const char *root = variable(places[i][0]);

		if (root)
			return strcmp(root, "off") != 0 &&
			       snprintf(path, PATH_MAX, "%s%s/%02x/%016" PRIx64, root, places[i][1],
					(unsigned int)(sum >> 32) % NR_FOLDERS, sum) < PATH_MAX;
	}
	return false;
}

static uint64_t entry_checksum(const struct entry *entry, size_t size)
{
	return checksum(&entry->key_size, size - sizeof(entry->checksum));
}

static bool entry_matches(const struct text *file, const struct text *key)
{
	const struct entry *entry = (const void *)file->data;

	return file->size >= sizeof(*entry) + key->size && entry->key_size == key->size &&
	       !memcmp(entry->bytes, key->data, key->size) &&
	       entry->checksum == entry_checksum(entry, file->size);
}

bool cache_load(const struct text *key, struct text *value)
{
	size_t skip = sizeof(struct entry) + key->size;
	char path[PATH_MAX];
	bool found;
	int fd = find_entry(path, key) ? fd_lift(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)) :
					 -1;

	if (fd < 0)
		return false;
	found = text_read(value, fd) && entry_matches(value, key);
	if (found) {
		/* The least recently used goes first. */
		futimens(fd, NULL);
		value->size -= skip;
		memmove(value->data, value->data + skip, value->size + 1);
	} else {
		free(value->data);
		*value = (struct text){};
	}
	close(fd);
	return found;
}

/* Returns whether the folder was too full and now has one entry less. */
static bool evict_oldest(DIR *folder)
{
	char oldest[NAME_MAX + 1] = "";
	struct dirent *file;
	struct stat status;
	time_t oldest_time = 0;
	off_t total = 0;
	int fd = dirfd(folder);

	if (fd < 0)
		return false;
	rewinddir(folder);
	while ((file = readdir(folder))) {
		/* The folder may be the user's choice, so only what looks like ours is touched. */
		if (strspn(file->d_name, "0123456789abcdef") != 16 ||
		    fstatat(fd, file->d_name, &status, AT_SYMLINK_NOFOLLOW))
			continue;
		total += status.st_size;
		if (!oldest[0] || status.st_mtime < oldest_time) {
			oldest_time = status.st_mtime;
			strcpy(oldest, file->d_name);
		}
	}
	return total > FOLDER_SIZE && !unlinkat(fd, oldest, 0);
}

static void make_room(char *path)
{
	char *slash = strrchr(path, '/');
	DIR *folder;
	int fd;

	*slash = '\0';
	fd = fd_lift(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
	*slash = '/';
	if (fd < 0)
		return;
	folder = fdopendir(fd);
	if (!folder) {
		close(fd);
		return;
	}
	while (evict_oldest(folder))
		;
	closedir(folder);
}

static void replace_file(const char *path, const void *data, size_t size)
{
	char temporary[PATH_MAX + 8];
	bool written;
	int fd;

	snprintf(temporary, sizeof(temporary), "%s.XXXXXX", path);
	fd = fd_lift(mkostemp(temporary, O_CLOEXEC));
	if (fd < 0)
		return;
	written = write_all(fd, data, size);
	if (close(fd) || !written || rename(temporary, path))
		unlink(temporary);
}

void cache_store(const struct text *key, const struct text *value)
{
	size_t size = sizeof(struct entry) + key->size + value->size;
	char path[PATH_MAX];
	struct entry *entry = find_entry(path, key) ? malloc(size) : NULL;

	if (!entry)
		return;
	entry->key_size = key->size;
	memcpy(mempcpy(entry->bytes, key->data, key->size), value->data, value->size);
	entry->checksum = entry_checksum(entry, size);
	make_parents(path);
	make_room(path);
	replace_file(path, entry, size);
	free(entry);
}
