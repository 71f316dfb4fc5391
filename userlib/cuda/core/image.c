// SPDX-License-Identifier: MIT
/* Finds the PTX in whatever a program hands over as device code. */
#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../../os/files.h"
#include "core.h"
#include "fatbin.h"

#define WRAPPER_MAGIC "\xb1\x43\x62\x46"
#define WRAPPER_LINKED 2

struct wrapper {
	char magic[4];
	uint32_t version;
	const void *fatbin;
	/* With WRAPPER_LINKED: the fatbins of the objects that were linked, then NULL. */
	const void *const *objects;
};

/* A packed list is this, then for each text a mark, the text and a NUL, then another NUL. */
#define PACKED_MAGIC "\x7fvgpu-ptx\n"
#define MARK_REQUIRED 'R'
#define MARK_OPTIONAL 'O'

#define BAD_IMAGE(...) FAILURE(vgpuErrorInvalidKernelImage, __VA_ARGS__)

/* An image of unknown size may be a short text, so this must stop at a NUL. */
static bool starts_with(const char *image, size_t size, const char *magic)
{
	return size >= strlen(magic) && !strncmp(image, magic, strlen(magic));
}

/* Takes over @text, which is NULL if it could not be allocated. */
static vgpuError_t add_text(struct vcu_sources *sources, char *text, unsigned int flags)
{
	vgpuSource *items =
		text ? reallocarray(sources->items, sources->count + 1, sizeof(*items)) : NULL;

	if (!items) {
		free(text);
		return OUT_OF_MEMORY();
	}
	items[sources->count++] = (vgpuSource){
		.name = sources->name ? strdup(sources->name) : NULL, .ptx = text, .flags = flags
	};
	sources->items = items;
	return vgpuSuccess;
}

/* NVIDIA's libcudadevrt calls into NVIDIA's driver. libvgpu has its own device runtime. */
static bool is_nvidia_device_runtime(const char *ptx)
{
	return strstr(ptx, " cnpLaunchDeviceV2");
}

/* A fatbin with no PTX, or a damaged one, fails alike on every profile. */
static bool suits(const void *fatbin, size_t size, int capability)
{
	struct fatbin_target target;

	return !fatbin_find_ptx(fatbin, size, capability, &target) ||
	       fatbin_target_runs_on(target, capability);
}

static vgpuError_t refuse_target(const void *fatbin, size_t size, int capability)
{
	const int *profile = vgpuGetProfiles();
	struct fatbin_target target = {};
	char advice[64] = "no profile of vgpu can: compile it for an earlier GPU";

	while (*profile && !suits(fatbin, size, *profile))
		profile++;
	if (*profile)
		snprintf(advice, sizeof(advice), "choose one that can with `vgpu run --gpu=%d.%d`",
			 *profile / 10, *profile % 10);
	fatbin_find_ptx(fatbin, size, *profile ?: capability, &target);
	return FAILURE(vgpuErrorNoKernelImageForDevice,
		       "a GPU of compute capability %d.%d cannot run PTX for compute_%u%.1s; %s",
		       capability / 10, capability % 10, target.capability, &target.suffix, advice);
}

static vgpuError_t add_fatbin(struct vcu_sources *sources, const void *fatbin, size_t size,
			      unsigned int flags)
{
	vgpuDeviceProp device;
	vgpuError_t error = vgpuGetDeviceProperties(&device, 0);
	const char *flaw;
	int capability;
	char *ptx;

	if (error)
		return error;
	capability = 10 * device.major + device.minor;
	flaw = fatbin_extract_ptx(fatbin, size, capability, &ptx);
	if (flaw)
		return BAD_IMAGE("cannot read a fatbin: %s", flaw);
	if (ptx && !is_nvidia_device_runtime(ptx)) {
		if (suits(fatbin, size, capability))
			return add_text(sources, ptx, flags);
		error = refuse_target(fatbin, size, capability);
	}
	free(ptx);
	return error;
}

static vgpuError_t add_packed(struct vcu_sources *sources, const char *image, size_t size)
{
	vgpuError_t error = vgpuSuccess;
	size_t at = strlen(PACKED_MAGIC);

	while (!error && at < size && image[at]) {
		size_t length = strnlen(image + at,
					size == VCU_SIZE_UNKNOWN ? FATBIN_MAX_PTX_SIZE : size - at);

		error = add_text(sources, strndup(image + at + 1, length - 1),
				 image[at] == MARK_OPTIONAL ? vgpuSourceOptional : 0);
		at += length + 1;
	}
	if (!error)
		error = at < size ? vgpuSuccess : BAD_IMAGE("the linked image is cut short");
	return error;
}

static vgpuError_t add_plain(struct vcu_sources *sources, const char *image, size_t size)
{
	if (!image)
		return INVALID("the image is NULL");
	if (starts_with(image, size, FATBIN_MAGIC))
		return add_fatbin(sources, image,
				  size == VCU_SIZE_UNKNOWN ? fatbin_size(image) : size, 0);
	if (starts_with(image, size, PACKED_MAGIC))
		return add_packed(sources, image, size);
	if (starts_with(image, size, ELFMAG))
		return FAILURE(
			vgpuErrorNoKernelImageForDevice,
			"a cubin is machine code for NVIDIA's GPUs; vgpu needs what `nvcc -ptx` gives");
	if (!memmem(image, strnlen(image, size), ".version", strlen(".version")))
		return BAD_IMAGE("the image is no fatbin, and no PTX either: it lacks .version");
	/* Unlike the text in a fatbin, no assembler has seen this one. */
	return add_text(sources, size == VCU_SIZE_UNKNOWN ? strdup(image) : strndup(image, size),
			vgpuSourceChecked);
}

vgpuError_t vcu_sources_add(struct vcu_sources *sources, const void *image, size_t size)
{
	const struct wrapper *wrapper = image;
	vgpuError_t error = vgpuSuccess;

	/* A wrapper holds pointers, so only the program's own memory can be one, and no file. */
	if (!image || size != VCU_SIZE_UNKNOWN || !starts_with(image, size, WRAPPER_MAGIC))
		return add_plain(sources, image, size);
	if (wrapper->version != WRAPPER_LINKED || !wrapper->objects)
		return add_plain(sources, wrapper->fatbin, size);
	for (size_t i = 0; !error && wrapper->objects[i]; i++)
		error = add_plain(sources, wrapper->objects[i], size);
	return error;
}

static unsigned int profiles_unfit_for(const void *image)
{
	const int *profiles = vgpuGetProfiles();
	unsigned int unfit = 0;

	if (!image || !starts_with(image, VCU_SIZE_UNKNOWN, FATBIN_MAGIC))
		return 0;
	for (int i = 0; profiles[i]; i++)
		if (!suits(image, fatbin_size(image), profiles[i]))
			unfit |= 1u << i;
	return unfit;
}

static bool holds_nvidia_device_runtime(const void *fatbin)
{
	bool holds;
	char *ptx;

	fatbin_extract_ptx(fatbin, fatbin_size(fatbin), 0, &ptx);
	holds = ptx && is_nvidia_device_runtime(ptx);
	free(ptx);
	return holds;
}

unsigned int vcu_unfit_profiles(const void *image)
{
	const struct wrapper *wrapper = image;
	unsigned int unfit = 0;

	if (!image || !starts_with(image, VCU_SIZE_UNKNOWN, WRAPPER_MAGIC))
		return profiles_unfit_for(image);
	if (wrapper->version != WRAPPER_LINKED || !wrapper->objects)
		return profiles_unfit_for(wrapper->fatbin);
	for (size_t i = 0; wrapper->objects[i]; i++) {
		unsigned int more = profiles_unfit_for(wrapper->objects[i]) & ~unfit;

		if (more && !holds_nvidia_device_runtime(wrapper->objects[i]))
			unfit |= more;
	}
	return unfit;
}

vgpuError_t vcu_sources_add_embedded(struct vcu_sources *sources, const void *data, size_t size,
				     unsigned int flags)
{
	vgpuError_t error = NEED(data);
	size_t offset = 0, found_size;
	const void *fatbin;

	while (!error && (fatbin = fatbin_next(data, size, &offset, &found_size)))
		error = add_fatbin(sources, fatbin, found_size, flags);
	return error;
}

vgpuError_t vcu_sources_check(const struct vcu_sources *sources)
{
	if (sources->count)
		return vgpuSuccess;
	return FAILURE(vgpuErrorNoKernelImageForDevice,
		       "the device code holds no PTX: " HOW_TO_GET_PTX);
}

vgpuError_t vcu_sources_pack(const struct vcu_sources *sources, void **image, size_t *size)
{
	char *end;

	*size = strlen(PACKED_MAGIC) + 1;
	for (size_t i = 0; i < sources->count; i++)
		*size += strlen(sources->items[i].ptx) + 2;
	*image = malloc(*size);
	if (!*image)
		return OUT_OF_MEMORY();
	end = stpcpy(*image, PACKED_MAGIC);
	for (size_t i = 0; i < sources->count; i++) {
		*end++ = sources->items[i].flags & vgpuSourceOptional ? MARK_OPTIONAL :
									MARK_REQUIRED;
		end = stpcpy(end, sources->items[i].ptx) + 1;
	}
	*end = '\0';
	return vgpuSuccess;
}

void vcu_sources_free(struct vcu_sources *sources)
{
	for (size_t i = 0; i < sources->count; i++) {
		free((char *)sources->items[i].name);
		free((char *)sources->items[i].ptx);
	}
	free(sources->items);
	*sources = (struct vcu_sources){};
}

static vgpuError_t read_whole(FILE *file, const char *path, void **data, size_t *size)
{
	struct stat status = {};

	if (fstat(fileno(file), &status) || !S_ISREG(status.st_mode))
		return FAILURE(S_ISDIR(status.st_mode) ? vgpuErrorFileNotFound :
							 vgpuErrorInvalidKernelImage,
			       "%s is not a regular file", path);
	*size = status.st_size;
	*data = malloc(*size + 1);
	if (!*data)
		return OUT_OF_MEMORY();
	if (fread(*data, 1, *size, file) == *size)
		return vgpuSuccess;
	free(*data);
	*data = NULL;
	return FAILURE(vgpuErrorOperatingSystem, "cannot read all of %s", path);
}

vgpuError_t vcu_read_file(const char *path, void **data, size_t *size)
{
	vgpuError_t error;
	FILE *file;

	*data = NULL;
	if (!path || !*path)
		return INVALID("no path is given");
	file = file_open(path, "r");
	if (!file)
		return FAILURE(vgpuErrorFileNotFound, "%s: %s", path, strerror(errno));
	error = read_whole(file, path, data, size);
	fclose(file);
	return error;
}
