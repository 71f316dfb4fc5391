// SPDX-License-Identifier: MIT
/* Program binaries, and loading them on a device. */
#include "../builtins/abi.h"
#include "program.h"

#define MAGIC "vgpu-cl"

struct binary_header {
	char magic[sizeof(MAGIC)];
	uint32_t abi_version;
	uint32_t type;
	/* Of the units that follow. */
	uint64_t checksum;
};

bool binary_make(struct text *binary, cl_program_binary_type type, const char *units, size_t size)
{
	const struct binary_header header = { MAGIC, ABI_VERSION, type, checksum(units, size) };

	binary->data = calloc(1, sizeof(header) + size + 1);
	if (!binary->data)
		return false;
	binary->size = sizeof(header) + size;
	memcpy(mempcpy(binary->data, &header, sizeof(header)), units, size);
	return true;
}

bool binary_is_valid(const void *data, size_t size)
{
	struct binary_header header;

	if (size <= sizeof(header))
		return false;
	memcpy(&header, data, sizeof(header));
	return !memcmp(header.magic, MAGIC, sizeof(MAGIC)) && header.abi_version >= 1 &&
	       header.abi_version <= ABI_VERSION &&
	       (header.type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
		header.type == CL_PROGRAM_BINARY_TYPE_LIBRARY ||
		header.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) &&
	       !((const char *)data)[size - 1] &&
	       header.checksum ==
		       checksum((const char *)data + sizeof(header), size - sizeof(header));
}

cl_program_binary_type binary_type(const struct text *binary)
{
	return binary->data ? ((const struct binary_header *)binary->data)->type :
			      CL_PROGRAM_BINARY_TYPE_NONE;
}

void binary_make_executable(struct text *binary)
{
	((struct binary_header *)binary->data)->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

const char *binary_next_unit(const struct text *binary, const char *unit)
{
	unit = unit ? unit + strlen(unit) + 1 : binary->data + sizeof(struct binary_header);
	return unit < binary->data + binary->size ? unit : NULL;
}

static bool migrate(struct text *binary, const struct text *old)
{
	struct text units = {};
	FILE *out = open_memstream(&units.data, &units.size);
	bool done = out;

	for (const char *unit = NULL; done && (unit = binary_next_unit(old, unit));)
		done = migrate_unit(out, unit);
	done = out && !fclose(out) && done &&
	       binary_make(binary, binary_type(old), units.data, units.size);
	free(units.data);
	return done;
}

bool binary_import(struct text *binary, const void *data, size_t size)
{
	struct text copy;
	bool done;

	if (!text_copy(&copy, data, size))
		return false;
	if (((const struct binary_header *)copy.data)->abi_version == ABI_VERSION) {
		*binary = copy;
		return true;
	}
	done = migrate(binary, &copy);
	free(copy.data);
	return done;
}

/* Finds the next function whose line starts with @linkage, and gives the length of its name. */
static size_t next_function(const char **at, const char *linkage)
{
	const char *name = strstr(*at, linkage);

	if (!name)
		return 0;
	name += strlen(linkage);
	name += strspn(name, " ");
	/* What it returns comes first. */
	if (*name == '(')
		name += strcspn(name, ")");
	*at = name + strspn(name, ") ");
	return strcspn(*at, "(\n ");
}

static bool is_defined(const struct text *binary, const char *name, size_t length)
{
	static const char *const linkages[] = { "\n.visible .func", "\n.weak .func" };

	for (const char *unit = NULL; (unit = binary_next_unit(binary, unit));) {
		for (size_t i = 0; i < ARRAY_SIZE(linkages); i++) {
			const char *at = unit;

			for (size_t found; (found = next_function(&at, linkages[i]));)
				if (found == length && !memcmp(at, name, length))
					return true;
		}
	}
	return length == strlen("vprintf") && starts_with(name, "vprintf");
}

/* libvgpu would find these only when it compiles a kernel, which is too late for the build log. */
static bool check_references(const struct text *binary, FILE *log)
{
	bool complete = true;

	for (const char *unit = NULL; (unit = binary_next_unit(binary, unit));) {
		const char *at = unit;

		for (size_t length; (length = next_function(&at, "\n.extern .func"));) {
			if (is_defined(binary, at, length))
				continue;
			fprintf(log, "error: undefined reference to '%.*s'\n", (int)length, at);
			complete = false;
		}
	}
	return complete;
}

static void put_range_load(FILE *out, const char *target, unsigned int word)
{
	fprintf(out,
		"{ .reg .b32 low, high; .reg .b64 range; mov.b32 low, %%envreg%d; "
		"mov.b32 high, %%envreg%d; mov.b64 range, {low, high}; "
		"ld.global.nc.b32 %s, [range+%u]; }",
		4 + ENV_RANGE_LOW, 4 + ENV_RANGE_HIGH, target, 4 * word);
}

/* See struct range. */
static char *load_range_from_memory(const char *unit)
{
	char *lines = strdup(unit), *rest = lines, *line;
	struct text result = {};
	FILE *out = lines ? open_memstream(&result.data, &result.size) : NULL;

	while (out && (line = strsep(&rest, "\n"))) {
		unsigned int number;
		char target[32];

		if (sscanf(line, " mov.%*s %31[^,], %%envreg%u;", target, &number) == 2 &&
		    number >= RANGE_FIRST_ENVREG)
			put_range_load(out, target, number - RANGE_FIRST_ENVREG);
		else
			fputs(line, out);
		fputc('\n', out);
	}
	free(lines);
	if (out)
		fclose(out);
	return result.data;
}

static vgpuError_t load_module(const struct executable *executable, bool ranged,
			       vgpuModule_t *module)
{
	size_t count = executable->signatures.nr_texts;
	vgpuSource *sources = calloc(count, sizeof(*sources));
	const char *unit = NULL;
	vgpuError_t result;
	size_t done;

	for (done = 0; sources && done < count; done++) {
		unit = binary_next_unit(&executable->binary, unit);
		sources[done].ptx = ranged ? load_range_from_memory(unit) : unit;
		if (!sources[done].ptx)
			break;
	}
	context_enter(executable->context, executable->device);
	result = done == count ? vgpuModuleLoadSources(module, sources, count) :
				 vgpuSetLastError(vgpuErrorMemoryAllocation, "out of host memory");
	context_leave();
	while (ranged && done)
		free((char *)sources[--done].ptx);
	free(sources);
	return result;
}

static void executable_destroy(void *object)
{
	struct executable *executable = object;

	if (executable->module)
		vgpuModuleUnload(executable->module);
	if (executable->ranged_module)
		vgpuModuleUnload(executable->ranged_module);
	pthread_mutex_destroy(&executable->lock);
	signatures_free(&executable->signatures);
	free(executable->binary.data);
	object_drop(executable->context);
}

struct executable *executable_load(cl_context context, unsigned int device,
				   const struct text *binary, FILE *log)
{
	struct executable *executable = object_create(sizeof(*executable), 0, executable_destroy);
	bool loaded;

	if (!executable)
		return NULL;
	executable->context = object_hold(context);
	executable->device = device;
	pthread_mutex_init(&executable->lock, NULL);
	loaded = text_copy(&executable->binary, binary->data, binary->size) &&
		 check_references(binary, log);
	for (const char *unit = NULL; loaded && (unit = binary_next_unit(binary, unit));)
		loaded = signatures_add(&executable->signatures, unit);
	if (loaded && load_module(executable, false, &executable->module)) {
		fprintf(log, "error: %s\n", vgpuGetLastErrorMessage());
		loaded = false;
	}
	return created(executable, !loaded, NULL);
}

vgpuError_t executable_ranged_function(struct executable *executable, const char *name,
				       vgpuFunction_t *function)
{
	vgpuError_t result = vgpuSuccess;

	pthread_mutex_lock(&executable->lock);
	if (!executable->ranged_module)
		result = load_module(executable, true, &executable->ranged_module);
	pthread_mutex_unlock(&executable->lock);
	return result ?: vgpuModuleGetFunction(function, executable->ranged_module, name);
}
