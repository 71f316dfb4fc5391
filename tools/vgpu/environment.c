// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "environment.h"

/*
 * A program's DT_RPATH wins over LD_LIBRARY_PATH, so the libraries are preloaded. These names are
 * ours alone, and the sonames inside are NVIDIA's.
 */
static const char *const preloads[] = {
	"libvgpu-nvrtc.so",
	"libvgpu-cuda.so",
	"libvgpu-cudart12.so",
	"libvgpu-cudart13.so",
};

void set_variable(const char *name, const char *first, const char *second, bool keep)
{
	const char *old = keep ? getenv(name) : NULL;
	char *value;

	if (asprintf(&value, "%s%s%s%s", first, second, old && *old ? ":" : "", old ?: "") < 0 ||
	    setenv(name, value, 1))
		die("cannot set %s: %s", name, strerror(errno));
	free(value);
}

/* A sanitized build's libraries need the sanitizer's, which this program then has too. */
static void preload_sanitizer(void)
{
	void *entry = dlsym(RTLD_DEFAULT, "__asan_init") ?: dlsym(RTLD_DEFAULT, "__tsan_init");
	Dl_info library;

	if (entry && dladdr(entry, &library))
		set_variable("LD_PRELOAD", library.dli_fname, "", true);
}

/* Under another `vgpu run` it is there already, and each copy would take a namespace of the loader. */
static void add_auditor(const char *folder)
{
	static const char auditor[] = "libvgpu-audit.so";

	if (!strstr(getenv("LD_AUDIT") ?: "", auditor))
		set_variable("LD_AUDIT", folder, auditor, true);
}

void use_our_libraries(const char *prefix)
{
	char folder[PATH_MAX];

	if (strpbrk(prefix, ":;"))
		die("the loader cannot use a path with ':' or ';' in it: move %s", prefix);
	snprintf(folder, sizeof(folder), "%s/lib/vgpu/", prefix);
	set_variable("LD_LIBRARY_PATH", folder, "", true);
	set_variable("OCL_ICD_VENDORS", folder, "opencl-vendors/", false);
	unsetenv("OCL_ICD_FILENAMES");

	/* LD_PRELOAD is split at spaces too. A bare name is found through LD_LIBRARY_PATH. */
	for (size_t i = 0; i < sizeof(preloads) / sizeof(preloads[0]); i++)
		set_variable("LD_PRELOAD", strchr(folder, ' ') ? "" : folder, preloads[i], true);
	preload_sanitizer();
	add_auditor(folder);

	/* A program built with AddressSanitizer would refuse to start after any preload. */
	set_variable("ASAN_OPTIONS", "verify_asan_link_order=0", "", true);
}
