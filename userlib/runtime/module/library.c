// SPDX-License-Identifier: MIT
/* PTX that belongs to no context. It is linked once, when a context first needs it. */
#include <stdlib.h>
#include <string.h>

#include "devlib_text.h"
#include "../memory/memory.h"
#include "module.h"

vgpuError_t fail_ptx(const struct vgpu_ptx_error *error)
{
	if (error->status == VGPU_PTX_VERSION)
		return fail(vgpuErrorUnsupportedPtxVersion, "%s", error->message);
	return fail(error->status == VGPU_PTX_NO_MEMORY ? vgpuErrorMemoryAllocation :
							  vgpuErrorInvalidPtx,
		    "%s", error->message);
}

static void free_sources(struct vgpu_library *library)
{
	for (size_t i = 0; library->sources && i < library->nr_sources; i++) {
		free((void *)library->sources[i].name);
		free((void *)library->sources[i].ptx);
	}
	free(library->sources);
	library->sources = NULL;
	library->nr_sources = 0;
}

void library_put(struct vgpu_library *library)
{
	if (!library || --library->refs)
		return;
	for (uint32_t i = 0; library->managed && i < library->ptx->nr_variables; i++)
		allocation_release(library->managed[i]);
	free(library->managed);
	if (library->ptx)
		vgpu_ptx_module_free(library->ptx);
	free_sources(library);
	handle_remove(library);
	free(library);
}

static char *copy_text(const char *text, size_t size)
{
	char *copy = zalloc(size + 1);

	return copy ? memcpy(copy, text, size) : NULL;
}

static vgpuError_t copy_source(vgpuSource *copy, const vgpuSource *source)
{
	const char *name = source->name ? source->name : "ptx";

	if (!source->ptx)
		return fail_null("the PTX");
	if (source->flags & ~(vgpuSourceOptional | vgpuSourceChecked))
		return fail_flags(source->flags);
	if (check_reserved(source->reserved, sizeof(source->reserved)))
		return last_error();
	copy->flags = source->flags;
	copy->size = source->size ? source->size : strlen(source->ptx);
	copy->ptx = copy_text(source->ptx, copy->size);
	copy->name = copy_text(name, strlen(name));
	return copy->ptx && copy->name ? vgpuSuccess : last_error();
}

struct vgpu_library *library_create(const vgpuSource *sources, size_t count)
{
	struct vgpu_library *library;
	vgpuError_t err;

	if (!sources || !count || count > UINT16_MAX) {
		vgpuSetLastError(vgpuErrorInvalidValue, "there must be 1 to %d sources",
				 UINT16_MAX);
		return NULL;
	}
	library = handle_new(HANDLE_LIBRARY, sizeof(*library));
	if (!library)
		return NULL;
	library->refs = 1;
	library->sources = zalloc(count * sizeof(*sources));
	err = library->sources ? vgpuSuccess : last_error();
	for (size_t i = 0; i < count && !err; i++)
		err = copy_source(&library->sources[library->nr_sources++], &sources[i]);
	if (!err)
		return library;
	library_put(library);
	return NULL;
}

vgpuError_t library_link(struct vgpu_library *library)
{
	size_t count = library->nr_sources + devlib_nr_texts();
	struct vgpu_ptx_error error;
	struct vgpu_ptx_text *texts;

	if (library->ptx)
		return vgpuSuccess;
	texts = zalloc(count * sizeof(*texts));
	if (!texts)
		return last_error();
	for (size_t i = 0; i < library->nr_sources; i++) {
		const vgpuSource *source = &library->sources[i];

		texts[i] = (struct vgpu_ptx_text){ source->name, source->ptx, source->size,
						   source->flags & vgpuSourceOptional ?
							   VGPU_PTX_LIBRARY :
							   VGPU_PTX_PROGRAM,
						   source->flags & vgpuSourceChecked };
	}
	count = devlib_append(texts, library->nr_sources);
	library->ptx = vgpu_ptx_link(texts, count, &error);
	free(texts);
	if (!library->ptx)
		return fail_ptx(&error);
	free_sources(library);
	return vgpuSuccess;
}

vgpuError_t vgpuSourceCheck(const vgpuSource *source)
{
	struct vgpu_ptx_error error;
	struct vgpu_ptx_text text;

	if (!source || !source->ptx)
		return fail_null("the PTX");
	text = (struct vgpu_ptx_text){ source->name, source->ptx, source->size ?: SIZE_MAX,
				       VGPU_PTX_LIBRARY, true };
	vgpu_ptx_module_free(vgpu_ptx_link(&text, 1, &error));
	return error.status ? fail_ptx(&error) : vgpuSuccess;
}

vgpuError_t vgpuLibraryLoadSources(vgpuLibrary_t *library, const vgpuSource *sources, size_t count)
{
	API_CALL;

	if (!library)
		return fail_null("library");
	*library = library_create(sources, count);
	return *library ? vgpuSuccess : last_error();
}

vgpuError_t vgpuLibraryLink(vgpuLibrary_t library)
{
	API_CALL;

	return handle_check(library, HANDLE_LIBRARY) ?: library_link(library);
}

vgpuError_t vgpuLibraryUnload(vgpuLibrary_t library)
{
	API_CALL;
	vgpuError_t err = handle_check(library, HANDLE_LIBRARY);

	/* A program's exit handlers unload its libraries, and must not wait for its kernels. */
	if (err || runtime.exiting)
		return err;
	handle_remove(library);
	for (int slot = 0; slot < MAX_CLIENTS; slot++)
		if (library->modules[slot])
			err = module_unload(library->modules[slot]) ?: err;
	library_put(library);
	return err;
}

vgpuError_t vgpuLibraryGetModule(vgpuModule_t *module, vgpuLibrary_t library)
{
	API_CALL;
	struct client *client = client_current();

	if (!client || handle_check(library, HANDLE_LIBRARY))
		return last_error();
	if (!module)
		return fail_null("module");
	if (!library->modules[client->slot] && !library_link(library))
		library->modules[client->slot] = module_create(client, library);
	*module = library->modules[client->slot];
	return *module ? vgpuSuccess : last_error();
}
