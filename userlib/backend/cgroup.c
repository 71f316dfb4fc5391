// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "../os/files.h"
#include "cgroup.h"

#define MAX_FIELDS 32

/* A line of mountinfo. */
struct mount {
	/* The group that is at @point. A container is often shown only its own. */
	const char *root;
	const char *point;
	const char *type;
	/* In version 1, these name the controllers. */
	const char *options;
};

static FILE *open_in(const char *folder, const char *name)
{
	char path[PATH_MAX];

	if (snprintf(path, sizeof(path), "%s/%s", folder, name) >= PATH_MAX)
		return NULL;
	return file_open(path, "r");
}

/* The number that is word @index of a file, or 0 if it is anything else, such as "max" or -1. */
static uint64_t read_number(const char *folder, const char *name, int index)
{
	FILE *file = open_in(folder, name);
	char words[2][32] = {};
	int count;

	if (!file)
		return 0;
	count = fscanf(file, "%31s %31s", words[0], words[1]);
	fclose(file);
	if (count <= index || words[index][strspn(words[index], "0123456789")])
		return 0;
	return strtoull(words[index], NULL, 10);
}

static void lower(uint64_t *limit, uint64_t value)
{
	if (value && value < *limit)
		*limit = value;
}

static void lower_cpus(struct cgroup_limits *limits, uint64_t quota, uint64_t period)
{
	if (quota && period)
		lower(&limits->nr_cpus, (quota - 1) / period + 1);
}

/* A group has only the files of its version and controllers. Past memory.high it is throttled. */
static void read_group(struct cgroup_limits *limits, const char *folder)
{
	lower(&limits->memory, read_number(folder, "memory.max", 0));
	lower(&limits->memory, read_number(folder, "memory.high", 0));
	lower(&limits->memory, read_number(folder, "memory.limit_in_bytes", 0));
	lower_cpus(limits, read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1));
	lower_cpus(limits, read_number(folder, "cpu.cfs_quota_us", 0),
		   read_number(folder, "cpu.cfs_period_us", 0));
}

/* Reads @group and those above it, as far as the mount shows them. */
static void read_groups(struct cgroup_limits *limits, const struct mount *mount, const char *group)
{
	size_t hidden = strcmp(mount->root, "/") != 0 ? strlen(mount->root) : 0;
	char folder[PATH_MAX], *slash;

	if (strncmp(group, mount->root, hidden) != 0 || (group[hidden] && group[hidden] != '/') ||
	    snprintf(folder, sizeof(folder), "%s%s", mount->point, group + hidden) >= PATH_MAX)
		return;
	do {
		read_group(limits, folder);
		slash = strrchr(folder + strlen(mount->point), '/');
		if (slash)
			*slash = '\0';
	} while (slash);
}

/* The kernel writes a space in a path as \040. */
static char *unescape(char *path)
{
	char *to = path;

	for (const char *from = path; *from; to++) {
		bool escaped = from[0] == '\\' && strspn(from + 1, "01234567") >= 3;

		*to = escaped ? (char)((from[1] & 7) << 6 | (from[2] & 7) << 3 | (from[3] & 7)) :
				*from;
		from += escaped ? 4 : 1;
	}
	*to = '\0';
	return path;
}

static bool parse_mount(struct mount *mount, char *line)
{
	char *fields[MAX_FIELDS];
	int count = 0;

	while (line && count < MAX_FIELDS)
		fields[count++] = strsep(&line, "\n ");
	/* A dash ends the optional fields; the type, the source and the options follow. */
	for (int dash = 6; dash + 3 < count; dash++) {
		if (strcmp(fields[dash], "-") != 0)
			continue;
		*mount = (struct mount){ unescape(fields[3]), unescape(fields[4]), fields[dash + 1],
					 fields[dash + 3] };
		return true;
	}
	return false;
}

static bool has_word(const char *list, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = list; (at = strstr(at, word)); at++)
		if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
			return true;
	return false;
}

static bool shows(const struct mount *mount, const char *controllers)
{
	if (!*controllers)
		return !strcmp(mount->type, "cgroup2");
	return !strcmp(mount->type, "cgroup") &&
	       ((has_word(controllers, "memory") && has_word(mount->options, "memory")) ||
		(has_word(controllers, "cpu") && has_word(mount->options, "cpu")));
}

/* Each line of @groups is "id:controllers:group", with no controllers in version 2. */
static void read_mount(struct cgroup_limits *limits, const struct mount *mount, FILE *groups)
{
	char *line = NULL;
	size_t room = 0;

	if (fseek(groups, 0, SEEK_SET))
		return;
	while (getline(&line, &room, groups) > 0) {
		char *rest = line;
		const char *controllers;

		line[strcspn(line, "\n")] = '\0';
		strsep(&rest, ":");
		controllers = strsep(&rest, ":");
		if (rest && shows(mount, controllers))
			read_groups(limits, mount, rest);
	}
	free(line);
}

struct cgroup_limits vgpu_cgroup_limits(const char *proc)
{
	FILE *mounts = open_in(proc, "mountinfo"), *groups = open_in(proc, "cgroup");
	struct cgroup_limits limits = { UINT64_MAX, UINT64_MAX };
	struct mount mount;
	char *line = NULL;
	size_t room = 0;

	while (mounts && groups && getline(&line, &room, mounts) > 0)
		if (strstr(line, " - cgroup") && parse_mount(&mount, line))
			read_mount(&limits, &mount, groups);
	free(line);
	if (mounts)
		fclose(mounts);
	if (groups)
		fclose(groups);
	return limits;
}
