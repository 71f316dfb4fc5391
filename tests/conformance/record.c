// SPDX-License-Identifier: MIT
/*
 * Runs every form on an NVIDIA GPU of compute capability 9.0 or later, and saves the results. It
 * needs only the driver's libcuda.so.1.
 *
 *	record FILE [SCALE FILE]...
 *	record -u FILE
 *
 * The further files have SCALE times as many random cases, for a deeper check. -u updates a
 * recording: it runs only the rows that have a form which FILE lacks.
 */
#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "conformance.h"

#define MAX_RECORDINGS 4
#define MAX_SCALE 4096
#define JIT_ERROR_LOG 5
#define JIT_ERROR_LOG_SIZE 6

struct gpu {
	void *library;
	char name[100];
	/* The passes are planned in host memory, and copied to the same place in device memory. */
	char *host;
	char *device;
};

/* Every argument of these calls travels in one integer register or stack slot. */
#define TRY(gpu, name, ...) ((int (*)(long, ...))find_call(gpu, #name))(__VA_ARGS__)
#define CALL(gpu, name, ...) must(#name, TRY(gpu, name, __VA_ARGS__))

static void *find_call(const struct gpu *gpu, const char *name)
{
	void *call = dlsym(gpu->library, name);

	if (!call)
		errx(1, "%s", dlerror());
	return call;
}

static void must(const char *name, int error)
{
	if (error)
		errx(1, "%s gave error %d", name, error);
}

static void open_gpu(struct gpu *gpu, size_t memory_size)
{
	int device, version;
	void *context;

	gpu->library = dlopen("libcuda.so.1", RTLD_NOW);
	if (!gpu->library)
		errx(1, "%s", dlerror());
	CALL(gpu, cuInit, 0);
	CALL(gpu, cuDeviceGet, (long)&device, 0);
	CALL(gpu, cuDeviceGetName, (long)gpu->name, 64, device);
	if (!strstr(gpu->name, "NVIDIA"))
		errx(1, "\"%s\" is not an NVIDIA GPU", gpu->name);
	CALL(gpu, cuDriverGetVersion, (long)&version);
	sprintf(strchr(gpu->name, 0), ", CUDA %d.%d", version / 1000, version % 1000 / 10);
	CALL(gpu, cuDevicePrimaryCtxRetain, (long)&context, device);
	CALL(gpu, cuCtxSetCurrent, (long)context);
	CALL(gpu, cuMemAlloc_v2, (long)&gpu->device, memory_size);
	CALL(gpu, cuMemAllocHost_v2, (long)&gpu->host, memory_size);
}

static void *on_device(const struct gpu *gpu, void *host)
{
	return gpu->device + ((char *)host - gpu->host);
}

static void run_pass(const struct gpu *gpu, void *kernel, struct pass *pass)
{
	void *arrays[] = { on_device(gpu, pass->inputs), on_device(gpu, pass->outputs),
			   on_device(gpu, pass->shapes), on_device(gpu, pass->masks),
			   on_device(gpu, pass->cells) };
	void *args[] = {
		arrays, arrays + 1, arrays + 2, arrays + 3, arrays + 4, &pass->nr_threads
	};

	CALL(gpu, cuMemcpyHtoD_v2, (long)arrays[0], pass->inputs,
	     (char *)pass->cells - (char *)pass->inputs);
	CALL(gpu, cuLaunchKernel, (long)kernel, pass->nr_blocks, 1, 1, pass->block_x, pass->block_y,
	     1, 0, NULL, args, NULL);
	CALL(gpu, cuMemcpyDtoH_v2, (long)pass->outputs, arrays[1],
	     (char *)pass->shapes - (char *)pass->outputs);
}

static void record_form(const struct gpu *gpu, void *kernel, const struct form *form,
			struct recording *recording)
{
	struct pass passes[NR_PASSES];

	plan_passes(form, recording->scale, gpu->host, passes);
	for (unsigned int i = 0; i < NR_PASSES; i++)
		run_pass(gpu, kernel, &passes[i]);
	recording_add(recording, form, passes);
}

static bool record_row(const struct gpu *gpu, const struct row *row, struct recording *recordings,
		       int nr_recordings)
{
	char log[1024] = "", name[32];
	int options[] = { JIT_ERROR_LOG, JIT_ERROR_LOG_SIZE };
	uintptr_t values[] = { (uintptr_t)log, sizeof(log) };
	size_t nr_forms;
	struct form *forms = expand_row(row, &nr_forms);
	char *ptx = write_module(forms, nr_forms, true);
	void *module, *kernel;
	int error = TRY(gpu, cuModuleLoadDataEx, (long)&module, ptx, 2, options, values);

	if (error)
		warnx("%s: error %d\n%s", row->pattern, error, log);
	for (size_t i = 0; !error && i < nr_forms; i++) {
		snprintf(name, sizeof(name), "form%zu", i);
		CALL(gpu, cuModuleGetFunction, (long)&kernel, module, name);
		for (int j = 0; j < nr_recordings; j++)
			record_form(gpu, kernel, &forms[i], &recordings[j]);
	}
	if (!error)
		CALL(gpu, cuModuleUnload, (long)module);
	free(ptx);
	free_forms(forms, nr_forms);
	return !error;
}

/* Returns false, having copied nothing, unless @old has all the forms of @row. */
static bool copy_row(const struct row *row, struct recording *old, struct recording *new)
{
	size_t nr_forms, nr_found = 0;
	struct form *forms = expand_row(row, &nr_forms);
	struct record record;

	for (size_t i = 0; i < nr_forms; i++)
		nr_found += recording_find(old, &forms[i], &record);
	for (size_t i = 0; nr_found == nr_forms && i < nr_forms; i++)
		if (recording_find(old, &forms[i], &record))
			fwrite(record.start, record.end - record.start, 1, new->stream);
	free_forms(forms, nr_forms);
	return nr_found == nr_forms;
}

static bool update(const char *path)
{
	struct recording old, new;
	bool complete = true;
	struct gpu gpu;

	recording_load(&old, path);
	open_gpu(&gpu, passes_memory_size(old.scale));
	if (strcmp(gpu.name, old.gpu) != 0)
		errx(1, "%s is of \"%s\", and this is \"%s\"", path, old.gpu, gpu.name);
	recording_start(&new, gpu.name, old.scale);
	for_each_row(row) if (!row->model && !copy_row(row, &old, &new))
		complete &= record_row(&gpu, row, &new, 1);
	recording_save(&new, path);
	recording_free(&new);
	recording_free(&old);
	return complete;
}

int main(int argc, char **argv)
{
	struct recording recordings[MAX_RECORDINGS];
	int nr_recordings = argc / 2;
	bool complete = true;
	struct gpu gpu;

	if (argc == 3 && !strcmp(argv[1], "-u"))
		return !update(argv[2]);
	if (argc % 2 || nr_recordings > MAX_RECORDINGS)
		errx(2, "usage: record FILE [SCALE FILE]... | record -u FILE");
	open_gpu(&gpu, passes_memory_size(MAX_SCALE));
	for (size_t i = 0; i < (size_t)nr_recordings; i++) {
		unsigned long scale = i ? strtoul(argv[2 * i], NULL, 10) : 1;

		if (!scale || scale > MAX_SCALE)
			errx(2, "a scale is from 1 to %d", MAX_SCALE);
		recording_start(&recordings[i], gpu.name, scale);
	}
	for_each_row(row)
		complete &= row->model || record_row(&gpu, row, recordings, nr_recordings);
	for (size_t i = 0; i < (size_t)nr_recordings; i++) {
		recording_save(&recordings[i], argv[2 * i + 1]);
		recording_free(&recordings[i]);
	}
	return !complete;
}
