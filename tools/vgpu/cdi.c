// SPDX-License-Identifier: MIT
/* `vgpu cdi`: the Container Device Interface specification by which an engine hands out vgpu. */
#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <getopt.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vgpu.h>

#include "command.h"
#include "environment.h"
#include "json.h"
#include "output.h"

/* The oldest in which the name of a device may be a number. */
#define CDI_VERSION "0.5.0"
#define CONTAINER_PREFIX "/opt/vgpu"
/* Debian's loader looks here last, so a library of the image's own is never hidden. */
#define FALLBACK_FOLDER "/usr/lib"

static const char usage[] =
	"usage: vgpu cdi [--output=FILE]\n"
	"\n"
	"Writes a Container Device Interface specification, with which Podman, Docker and\n"
	"Kubernetes give vgpu to an unchanged image. It has the devices vgpu/gpu=0 and so on for\n"
	"the driver's, vgpu/gpu=all for all of those, and vgpu/gpu=local for one that needs no\n"
	"driver.\n"
	"\n"
	"  -o, --output=FILE  write to FILE, usually /etc/cdi/vgpu.json (default: standard output)\n";

static const struct command command = { "vgpu cdi", usage, false };

struct spec {
	struct json json;
	const char *prefix;
	int nr_nodes;
	vgpuDeviceProp *nodes;
};

static char *join(const char *folder, const char *name)
{
	char *path;

	return need(asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path);
}

static void find_nodes(struct spec *spec)
{
	setenv("VGPU_DEVICE", "drm", 1);
	if (vgpuGetDeviceCount(&spec->nr_nodes)) {
		fprintf(stderr, "vgpu cdi: there is only vgpu/gpu=local, as %s\n",
			vgpuGetLastErrorMessage());
		spec->nr_nodes = 0;
		return;
	}
	spec->nodes = need(calloc(spec->nr_nodes, sizeof(*spec->nodes)));
	for (int i = 0; i < spec->nr_nodes; i++)
		if (vgpuGetDeviceProperties(&spec->nodes[i], i))
			die("%s", vgpuGetLastErrorMessage());
}

static void write_device(struct json *json, const char *name, const vgpuDeviceProp *nodes,
			 int count)
{
	json_begin(json, NULL, '{');
	json_string(json, "name", name);
	json_begin(json, "containerEdits", '{');
	json_begin(json, "env", '[');
	json_string(json, NULL, count ? "VGPU_DEVICE=drm" : "VGPU_DEVICE=local");
	json_end(json, ']');
	json_begin(json, "deviceNodes", '[');
	for (int i = 0; i < count; i++) {
		json_begin(json, NULL, '{');
		json_string(json, "path", nodes[i].path);
		/* The host's group for render nodes means nothing in the image. */
		json_integer(json, "fileMode", 0666);
		json_string(json, "permissions", "rw");
		json_end(json, '}');
	}
	json_end(json, ']');
	json_end(json, '}');
	json_end(json, '}');
}

static void write_devices(struct spec *spec)
{
	char name[16];

	json_begin(&spec->json, "devices", '[');
	for (int i = 0; i < spec->nr_nodes; i++) {
		snprintf(name, sizeof(name), "%d", i);
		write_device(&spec->json, name, &spec->nodes[i], 1);
	}
	if (spec->nr_nodes)
		write_device(&spec->json, "all", spec->nodes, spec->nr_nodes);
	write_device(&spec->json, "local", NULL, 0);
	json_end(&spec->json, ']');
}

static void write_environment(struct json *json)
{
	clearenv();
	use_our_libraries(CONTAINER_PREFIX);
	json_begin(json, "env", '[');
	for (char **variable = environ; *variable; variable++)
		json_string(json, NULL, *variable);
	json_end(json, ']');
}

static void write_mount(struct json *json, const char *path, const char *folder, const char *name)
{
	static const char *const options[] = { "ro", "nosuid", "nodev", "bind" };
	char *source = realpath(path, NULL), *target = join(folder, name);

	if (!source)
		die("cannot find %s: %m", path);
	json_begin(json, NULL, '{');
	json_string(json, "hostPath", source);
	json_string(json, "containerPath", target);
	json_begin(json, "options", '[');
	for (size_t i = 0; i < sizeof(options) / sizeof(options[0]); i++)
		json_string(json, NULL, options[i]);
	json_end(json, ']');
	json_end(json, '}');
	free(source);
	free(target);
}

/* The C library's parts work only with the loader that they came with, so the image's stay. */
static int mount_dependency(struct dl_phdr_info *library, size_t size, void *data)
{
	const char *path = library->dlpi_name, *name = basename(path);
	struct spec *spec = data;

	if (*path == '/' && !strstr(name, "vgpu") && !strstr(path, "/lib/vgpu/") &&
	    fnmatch("@(ld-*|lib@(c|m|mvec|dl|rt|pthread).so.*)", name, FNM_EXTMATCH))
		write_mount(&spec->json, path, FALLBACK_FOLDER, name);
	return 0;
}

/* The loader knows best what they need. This program is linked with all that the commands do. */
static void load_our_libraries(const char *prefix)
{
	char *folder = join(prefix, "lib/vgpu");
	DIR *listing = opendir(folder);
	const struct dirent *entry;

	if (!listing)
		die("cannot read %s: %m", folder);
	while ((entry = readdir(listing))) {
		char *path = join(folder, entry->d_name);

		/* One that cannot load here lacks a library that could not be mounted anyway. */
		if (!fnmatch("lib*.so*", entry->d_name, 0) && !dlopen(path, RTLD_LAZY))
			fprintf(stderr, "vgpu cdi: %s\n", dlerror());
		free(path);
	}
	closedir(listing);
	free(folder);
}

/* The prefix may be /usr, so only vgpu's own parts of it are mounted. */
static void write_mounts(struct spec *spec)
{
	static const char *const parts[] = { "bin/vgpu", "lib/libvgpu.so.0", "lib/vgpu",
					     "libexec/vgpu" };

	json_begin(&spec->json, "mounts", '[');
	for (size_t i = 0; i < sizeof(parts) / sizeof(parts[0]); i++) {
		char *path = join(spec->prefix, parts[i]);

		write_mount(&spec->json, path, CONTAINER_PREFIX, parts[i]);
		free(path);
	}
	dl_iterate_phdr(mount_dependency, spec);
	json_end(&spec->json, ']');
}

static void write_spec(struct spec *spec)
{
	json_begin(&spec->json, NULL, '{');
	json_string(&spec->json, "cdiVersion", CDI_VERSION);
	json_string(&spec->json, "kind", "vgpu/gpu");
	write_devices(spec);
	json_begin(&spec->json, "containerEdits", '{');
	write_environment(&spec->json);
	write_mounts(spec);
	json_end(&spec->json, '}');
	json_end(&spec->json, '}');
}

int main(int argc, char **argv)
{
	static const struct option options[] = { { "output", required_argument, NULL, 'o' },
						 { "help", no_argument, NULL, 'h' },
						 {} };
	struct output output = {};
	struct spec spec = {};
	int option;

	command_start(&command, argv);
	while ((option = getopt_long(argc, argv, "o:h", options, NULL)) != -1) {
		if (option != 'o')
			command_other_option(option);
		output.path = optarg;
	}
	if (optind < argc)
		command_misuse("unexpected argument '%s'", argv[optind]);

	spec.prefix = command_prefix(2);
	find_nodes(&spec);
	load_our_libraries(spec.prefix);
	output_open(&output);
	spec.json.out = output_begin(&output) ?: stdout;
	write_spec(&spec);
	free(spec.nodes);
	flush_stdout();
	return !output_end(&output);
}
