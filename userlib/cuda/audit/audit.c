// SPDX-License-Identifier: MIT
/*
 * What `vgpu run` names in LD_AUDIT. When the loader looks for one of NVIDIA's libraries that vgpu
 * also has, by whatever path, this gives it ours. A preload would do the same, but for every
 * process, and would bring OpenBLAS and its threads into those that never use it.
 */
#include <stdbool.h>
#include <string.h>

#include "audit.h"

#define EXPORT __attribute__((visibility("default")))
#define OURS "libvgpu-"

/* Each is a link in our folder, which is on LD_LIBRARY_PATH. Nobody else has such a name. */
#define X(soname) OURS soname,
static const char *const replacements[] = { REPLACED_LIBRARIES NULL };

static bool has_started;
static const struct link_map *program;

EXPORT unsigned int la_version(unsigned int version)
{
	return version < LAV_CURRENT ? version : LAV_CURRENT;
}

EXPORT char *la_objsearch(const char *path, uintptr_t *cookie, unsigned int flag)
{
	const char *name = basename(path);

	if (flag != LA_SER_ORIG || strncmp(name, "lib", strlen("lib")) != 0)
		return (char *)path;
	name += strlen("lib");
	for (const char *const *ours = replacements; *ours; ours++) {
		const char *soname = *ours + strlen(OURS);
		size_t length = strlen(soname);

		/* The file behind a soname has more numbers. */
		if (!strncmp(name, soname, length) && (!name[length] || name[length] == '.'))
			return (char *)*ours;
		/* The name for the linker has none, and means the newest, which is listed last. */
		length = strrchr(soname, '.') - soname;
		if (!strncmp(name, soname, length) && !name[length])
			path = *ours;
	}
	return (char *)path;
}

EXPORT unsigned int la_objopen(struct link_map *object, Lmid_t space, uintptr_t *cookie)
{
	if (!has_started)
		make_room_for_tls(object);
	if (space == LM_ID_BASE && !program)
		program = object;
	else if (space == LM_ID_BASE)
		replace_static_runtime(object);
	return 0;
}

EXPORT void la_activity(uintptr_t *cookie, unsigned int flag)
{
	if (has_started || flag != LA_ACT_CONSISTENT || !program)
		return;
	has_started = true;
	replace_static_runtime(program);
}
