// SPDX-License-Identifier: MIT
/*
 * The runtime API names a kernel by the address of its host stub, and a variable by that of its
 * host shadow. This is the table from those keys to a library and a name.
 */
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "core.h"

#define BUCKET_BITS 12

/* Never changes once it is in the table, but for its links there. */
struct symbol {
	const void *key;
	enum vcu_symbol_kind kind;
	struct vcu_library *library;
	struct symbol *next_in_bucket;
	LIST_ENTRY(symbol) name_link;
	struct symbol *next_in_library;
	char name[];
};

struct vcu_library {
	const void *image;
	struct vgpu_library *_Atomic loaded;
	atomic_bool managed_bound;
	/* Grows at its head under the lock, so it can be walked without. */
	struct symbol *_Atomic symbols;
	/* In @registered, if it has an @image and is not retired. */
	LIST_ENTRY(vcu_library) link;
	struct vcu_library *next_retired;
};

/* Guards the four below. libvgpu is never locked with it held. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct symbol *buckets[1 << BUCKET_BITS];
static LIST_HEAD(name_bucket, symbol) name_buckets[1 << BUCKET_BITS];
static LIST_HEAD(, vcu_library) registered;
static struct vcu_library *retired;

static void take_lock(void)
{
	pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
	pthread_mutex_unlock(&lock);
}

/* The lowest profile that can run all the registered code or, if none can, as much as any other. */
int vcu_choose_profile(void)
{
	size_t misfits[CHAR_BIT * sizeof(unsigned int)] = {};
	const int *profiles = vgpuGetProfiles();
	const struct vcu_library *library;
	int best = 0;

	take_lock();
	LIST_FOREACH(library, &registered, link)
		for (unsigned int bits = vcu_unfit_profiles(library->image); bits; bits &= bits - 1)
			misfits[__builtin_ctz(bits)]++;
	drop_lock();
	for (int i = 1; profiles[i]; i++)
		if (misfits[i] < misfits[best])
			best = i;
	return profiles[best];
}

__attribute__((constructor)) static void start_table(void)
{
	/* A child of fork() unregisters its libraries when it exits. */
	pthread_atfork(take_lock, drop_lock, drop_lock);
	/* This fails if the process has used libvgpu before it loaded CUDA. Its profile then stays. */
	if (vgpuSetProfileChooser(vcu_choose_profile))
		vgpuGetLastError();
}

static struct symbol **bucket_of(const void *key)
{
	return &buckets[(uint64_t)(uintptr_t)key * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS)];
}

static struct name_bucket *name_bucket_of(const char *name)
{
	uint64_t hash = 0;

	for (; *name; name++)
		hash = (hash + (unsigned char)*name) * 0x9e3779b97f4a7c15;
	return &name_buckets[hash >> (64 - BUCKET_BITS)];
}

/* The next kernel named @name after @after, of @library or, if that is NULL, of any. */
static const struct symbol *next_kernel(const struct symbol *after, const char *name,
					const struct vcu_library *library)
{
	const struct symbol *symbol;

	take_lock();
	symbol = after ? LIST_NEXT(after, name_link) : LIST_FIRST(name_bucket_of(name));
	while (symbol && (symbol->kind != VCU_KERNEL || (library && symbol->library != library) ||
			  strcmp(symbol->name, name) != 0))
		symbol = LIST_NEXT(symbol, name_link);
	drop_lock();
	return symbol;
}

static const struct symbol *find_symbol(const void *key, enum vcu_symbol_kind kind)
{
	const struct symbol *symbol;

	take_lock();
	symbol = *bucket_of(key);
	while (symbol && (symbol->key != key || symbol->kind != kind))
		symbol = symbol->next_in_bucket;
	drop_lock();
	return symbol;
}

/* A symbol with no key of its own is its own key. */
static struct symbol *add_symbol(struct vcu_library *library, enum vcu_symbol_kind kind,
				 const void *key, const char *name)
{
	struct symbol *symbol = malloc(sizeof(*symbol) + strlen(name) + 1);

	if (!symbol)
		return NULL;
	symbol->key = key ?: symbol;
	symbol->kind = kind;
	symbol->library = library;
	memcpy(symbol->name, name, strlen(name) + 1);

	take_lock();
	symbol->next_in_bucket = *bucket_of(symbol->key);
	*bucket_of(symbol->key) = symbol;
	LIST_INSERT_HEAD(name_bucket_of(name), symbol, name_link);
	symbol->next_in_library = library->symbols;
	library->symbols = symbol;
	drop_lock();
	return symbol;
}

vgpuError_t vcu_library_add_symbol(struct vcu_library *library, enum vcu_symbol_kind kind,
				   const void *key, const char *name)
{
	return library && add_symbol(library, kind, key, name) ? vgpuSuccess : OUT_OF_MEMORY();
}

static void remove_symbols(struct vcu_library *library)
{
	take_lock();
	while (library->symbols) {
		struct symbol *symbol = library->symbols, **link = bucket_of(symbol->key);

		while (*link != symbol)
			link = &(*link)->next_in_bucket;
		*link = symbol->next_in_bucket;
		LIST_REMOVE(symbol, name_link);
		library->symbols = symbol->next_in_library;
		free(symbol);
	}
	drop_lock();
}

vgpuError_t vcu_library_unload(struct vcu_library *library)
{
	vgpuError_t error = vgpuSuccess;

	if (!library)
		return FAILURE(vgpuErrorInvalidResourceHandle, "the library is NULL");
	remove_symbols(library);
	if (library->loaded)
		error = vgpuLibraryUnload(library->loaded);
	free(library);
	return error;
}

/*
 * This comes from exit() as well as from dlclose(). Unloading waits for the library's kernels, and
 * exit must not, so that is left to the next registration.
 */
void vcu_library_unregister(struct vcu_library *library)
{
	if (!library)
		return;
	remove_symbols(library);
	take_lock();
	LIST_REMOVE(library, link);
	library->next_retired = retired;
	retired = library;
	drop_lock();
}

struct vcu_library *vcu_library_register(const void *image)
{
	struct vcu_library *library, *next;

	take_lock();
	next = retired;
	retired = NULL;
	drop_lock();
	while ((library = next)) {
		next = library->next_retired;
		vcu_library_unload(library);
	}

	library = calloc(1, sizeof(*library));
	if (!library)
		return NULL;
	library->image = image;
	take_lock();
	LIST_INSERT_HEAD(&registered, library, link);
	drop_lock();
	return library;
}

static vgpuError_t load(struct vcu_library *library, const void *image, size_t size,
			const char *name)
{
	vgpuLibrary_t loaded, none = NULL;
	struct vcu_sources sources = { .name = name };
	vgpuError_t error;

	error = vcu_sources_add(&sources, image, size) ?: vcu_sources_check(&sources);
	if (!error)
		error = vgpuLibraryLoadSources(&loaded, sources.items, sources.count);
	vcu_sources_free(&sources);

	/* Of two threads that get here together, the second drops its copy. */
	if (!error && !atomic_compare_exchange_strong(&library->loaded, &none, loaded))
		vgpuLibraryUnload(loaded);
	return error;
}

static vgpuError_t create(struct vcu_library **library, const void *image, size_t size,
			  const char *name, const struct vcu_results *results)
{
	struct vcu_library *created = calloc(1, sizeof(*created));
	vgpuError_t error = created ? NEED(library) ?: load(created, image, size, name) :
				      OUT_OF_MEMORY();

	if (error) {
		free(created);
		return vcu_give_results(results, error);
	}
	/* As on a GPU, bad PTX is logged here and fails where it is first used. */
	vcu_give_results(results,
			 results->error.text ? vgpuLibraryLink(created->loaded) : vgpuSuccess);
	*library = created;
	return vgpuSuccess;
}

vgpuError_t vcu_library_load(struct vcu_library **library, const void *image,
			     struct vcu_options jit, struct vcu_options options)
{
	struct vcu_results results;
	vgpuError_t error = vcu_read_options(&results, VCU_FOR_LOAD, jit);

	if (!error)
		error = vcu_check_library_options(options, false);
	return error ?: create(library, image, VCU_SIZE_UNKNOWN, NULL, &results);
}

vgpuError_t vcu_library_load_file(struct vcu_library **library, const char *path,
				  struct vcu_options jit, struct vcu_options options)
{
	struct vcu_results results;
	void *data = NULL;
	size_t size;
	vgpuError_t error = vcu_read_options(&results, VCU_FOR_LOAD, jit);

	if (!error)
		error = vcu_check_library_options(options, true);
	if (!error)
		error = vcu_read_file(path, &data, &size);
	if (!error)
		error = create(library, data, size, path, &results);
	free(data);
	return error;
}

static vgpuError_t check_name(const char *name)
{
	return name && *name ? vgpuSuccess : INVALID("no name is given");
}

vgpuError_t vcu_module_function(vgpuFunction_t *function, vgpuModule_t module, const char *name)
{
	vgpuError_t error = module ? check_name(name) : vgpuSuccess;

	return error ?: vgpuModuleGetFunction(function, module, name);
}

vgpuError_t vcu_module_global(void **pointer, size_t *size, vgpuModule_t module, const char *name)
{
	vgpuError_t error = (module ? check_name(name) : vgpuSuccess);
	vgpuFunction_t function;

	if (!error)
		error = vgpuModuleGetGlobal(pointer, size, module, name);
	if (error != vgpuErrorSymbolNotFound)
		return error;
	if (!vgpuModuleGetFunction(&function, module, name))
		return INVALID("%s is a kernel, not a variable", name);
	return FAILURE(error, "the module has no variable %s", name);
}

/* The host reaches a managed variable through a pointer, and names it by what that points at. */
static vgpuError_t bind_managed(struct vcu_library *library, vgpuModule_t module)
{
	for (struct symbol *symbol = library->symbols; symbol; symbol = symbol->next_in_library) {
		void *address, *unset = NULL;
		vgpuError_t error;

		if (symbol->kind != VCU_MANAGED)
			continue;
		error = vgpuModuleGetGlobal(&address, NULL, module, symbol->name);
		if (!error)
			error = vcu_library_add_symbol(library, VCU_VARIABLE, address,
						       symbol->name);
		if (error)
			return error;
		/* Threads that race here store the same address, but the first may be reading. */
		__atomic_compare_exchange_n((void **)symbol->key, &unset, address, false,
					    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
	}
	library->managed_bound = true;
	return vgpuSuccess;
}

vgpuError_t vcu_library_module(vgpuModule_t *module, struct vcu_library *library)
{
	vgpuError_t error = vgpuSuccess;

	if (!library)
		return FAILURE(vgpuErrorInvalidResourceHandle, "the library is NULL");
	if (!library->loaded)
		error = load(library, library->image, VCU_SIZE_UNKNOWN, NULL);
	if (!error)
		error = vgpuLibraryGetModule(module, library->loaded);
	return error || library->managed_bound ? error : bind_managed(library, *module);
}

vgpuError_t vcu_library_kernel(void **key, struct vcu_library *library, const char *name)
{
	const struct symbol *symbol;
	vgpuFunction_t function;
	vgpuModule_t module;
	vgpuError_t error;

	error = vcu_library_module(&module, library);
	if (!error)
		error = vgpuModuleGetFunction(&function, module, name);
	if (error)
		return error;
	symbol = next_kernel(NULL, name, library) ?: add_symbol(library, VCU_KERNEL, NULL, name);
	return symbol ? STORE(key, (void *)symbol->key) : OUT_OF_MEMORY();
}

vgpuError_t vcu_library_global(void **pointer, size_t *size, struct vcu_library *library,
			       const char *name)
{
	vgpuModule_t module;
	vgpuError_t error;

	error = vcu_library_module(&module, library);
	return error ?: vcu_module_global(pointer, size, module, name);
}

vgpuError_t vcu_library_managed(void **pointer, size_t *size, struct vcu_library *library,
				const char *name)
{
	vgpuPointerAttributes found;
	vgpuModule_t module;
	void *address;
	vgpuError_t error = vcu_library_module(&module, library) ?: check_name(name);

	if (!error)
		error = vgpuModuleGetGlobal(&address, size, module, name);
	if (!error)
		error = vgpuPointerGetAttributes(&found, address);
	if (error)
		return error;
	if (found.type != vgpuMemoryTypeManaged)
		return REFUSE(vgpuErrorSymbolNotFound, "%s is not a managed variable", name);
	return pointer ? STORE(pointer, address) : vgpuSuccess;
}

bool vcu_is_kernel(const void *key)
{
	return find_symbol(key, VCU_KERNEL);
}

vgpuError_t vcu_kernel_function(vgpuFunction_t *function, const void *key)
{
	const struct symbol *symbol = find_symbol(key, VCU_KERNEL);
	vgpuModule_t module;
	vgpuError_t error;

	if (!symbol)
		return FAILURE(vgpuErrorInvalidDeviceFunction, "%p is not a kernel", key);
	error = vcu_library_module(&module, symbol->library);
	if (!error)
		error = vgpuModuleGetFunction(function, module, symbol->name);
	if (error != vgpuErrorSymbolNotFound)
		return error;
	return FAILURE(vgpuErrorNoKernelImageForDevice, "there is no PTX for %s: " HOW_TO_GET_PTX,
		       symbol->name);
}

vgpuError_t vcu_variable(void **pointer, size_t *size, const void *key)
{
	const struct symbol *symbol = find_symbol(key, VCU_VARIABLE);

	if (!symbol)
		return FAILURE(vgpuErrorInvalidSymbol,
			       "%p is not a __device__ or __constant__ variable", key);
	return vcu_library_global(pointer, size, symbol->library, symbol->name);
}

const void *vcu_function_key(vgpuFunction_t function)
{
	const struct symbol *symbol = NULL;
	vgpuFunction_t candidate;
	const char *name;

	if (vgpuFuncGetName(&name, function))
		return NULL;
	while ((symbol = next_kernel(symbol, name, NULL)))
		if (symbol->library->loaded && !vcu_kernel_function(&candidate, symbol->key) &&
		    candidate == function)
			return symbol->key;
	return NULL;
}
