// SPDX-License-Identifier: MIT
/*
 * With an auditor, glibc sizes the static thread-local storage before it has seen the program's
 * libraries, and refuses one that needs much of it, such as ThreadSanitizer's or jemalloc. So such a
 * program is started again, before any of it has run, with the tunable that reserves more.
 */
#include <argz.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "audit.h"

#define TUNABLE "glibc.rtld.optional_static_tls="
/* What glibc reserves unless it is told otherwise. */
#define DEFAULT_ROOM 512

static size_t needed;

static bool has_static_tls(const struct link_map *object)
{
	for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == DT_FLAGS)
			return entry->d_un.d_val & DF_STATIC_TLS;
	return false;
}

static size_t tls_size(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ElfW(Ehdr) header = {};
	ElfW(Phdr) segment;
	size_t size = 0;

	if (fd < 0)
		return 0;
	if (read(fd, &header, sizeof(header)) == sizeof(header) &&
	    lseek(fd, header.e_phoff, SEEK_SET) >= 0)
		for (int i = 0; i < header.e_phnum; i++)
			if (read(fd, &segment, sizeof(segment)) == sizeof(segment) &&
			    segment.p_type == PT_TLS)
				size = segment.p_memsz + segment.p_align;
	close(fd);
	return size;
}

/* The last setting counts. */
static size_t room_in(const char *tunables)
{
	size_t room = DEFAULT_ROOM;

	for (const char *at = tunables; (at = strstr(at, TUNABLE)); at++)
		room = strtoul(at + strlen(TUNABLE), NULL, 0);
	return room;
}

/* By the kernel's record, since a loader that is run by hand, as by ldd, drops itself from argv. */
static void start_again(void)
{
	FILE *file = fopen("/proc/self/cmdline", "re");
	char program[PATH_MAX] = "", *word = NULL, *words = NULL, **arguments;
	size_t capacity, size = 0;
	int err = 0;

	if (!file)
		return;
	while (!err && getdelim(&word, &capacity, '\0', file) > 0)
		err = argz_add(&words, &size, word);
	fclose(file);

	arguments = calloc(argz_count(words, size) + 1, sizeof(*arguments));
	if (!err && arguments && readlink("/proc/self/exe", program, sizeof(program) - 1) > 0) {
		argz_extract(words, size, arguments);
		execv(program, arguments);
	}
	free(arguments);
	free(words);
	free(word);
}

void make_room_for_tls(const struct link_map *object)
{
	const char *tunables = getenv("GLIBC_TUNABLES") ?: "";
	char *more;

	/* The program's own storage, which has no name here, is sized in time. */
	if (!object->l_name[0] || !has_static_tls(object))
		return;
	needed += tls_size(object->l_name);
	if (needed <= room_in(tunables))
		return;
	if (asprintf(&more, "%s%s" TUNABLE "%zu", tunables, *tunables ? ":" : "",
		     needed + DEFAULT_ROOM) > 0 &&
	    !setenv("GLIBC_TUNABLES", more, 1))
		start_again();
}
