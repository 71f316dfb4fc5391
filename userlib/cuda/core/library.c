// SPDX-License-Identifier: MIT
/*
 * The runtime API names a kernel by the address of its host stub, and a variable by that of its
 * host shadow. This is the table from those keys to a library and a name.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core.h"

#define BUCKET_BITS 12

/* Never changes once it is in the table, but for @next_in_bucket. */
struct symbol {
	const void *key;
	enum vcu_symbol_kind kind;
	struct vcu_library *library;
	struct symbol *next_in_bucket;
	struct symbol *next_in_library;
	char name[];
};

struct vcu_library {
	const void *image;
	struct vgpu_library *_Atomic loaded;
	atomic_bool managed_bound;
	/* Grows at its head under the lock, so it can be walked without. */
	struct symbol *_Atomic symbols;
	struct vcu_library *next_retired;
};

/* Guards the two below. libvgpu is never called with it held. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct symbol *buckets[1 << BUCKET_BITS];
static struct vcu_library *retired;

static void take_lock(void)
{
	pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
	pthread_mutex_unlock(&lock);
}

/* A child of fork() unregisters its libraries when it exits. */
__attribute__((constructor)) static void survive_fork(void)
{
	pthread_atfork(take_lock, drop_lock, drop_lock);
}

static struct symbol **bucket_of(const void *key)
{
	return &buckets[(uint64_t)(uintptr_t)key * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS)];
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
		library->symbols = symbol->next_in_library;
		free(symbol);
	}
	drop_lock();
}

vgpuError_t vcu_library_unload(struct vcu_library *library)
{
	vgpuError_t error = vgpuSuccess;

	if (!library)
		return INVALID("the library is NULL");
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
	if (library)
		library->image = image;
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
			  const char *name)
{
	struct vcu_library *created = calloc(1, sizeof(*created));
	vgpuError_t error = created ? NEED(library) ?: load(created, image, size, name) :
				      OUT_OF_MEMORY();

	if (error)
		free(created);
	else
		*library = created;
	return error;
}

vgpuError_t vcu_library_load(struct vcu_library **library, const void *image, size_t size)
{
	return create(library, image, size, NULL);
}

vgpuError_t vcu_library_load_file(struct vcu_library **library, const char *path)
{
	void *data;
	size_t size;
	vgpuError_t error = vcu_read_file(path, &data, &size) ?: create(library, data, size, path);

	free(data);
	return error;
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
		return INVALID("the library is NULL");
	if (!library->loaded)
		error = load(library, library->image, VCU_SIZE_UNKNOWN, NULL);
	if (!error)
		error = vgpuLibraryGetModule(module, library->loaded);
	return error || library->managed_bound ? error : bind_managed(library, *module);
}

vgpuError_t vcu_library_kernel(void **key, struct vcu_library *library, const char *name)
{
	vgpuFunction_t function;
	struct symbol *symbol;
	vgpuModule_t module;
	vgpuError_t error;

	error = vcu_library_module(&module, library);
	if (!error)
		error = vgpuModuleGetFunction(&function, module, name);
	if (error)
		return error;
	symbol = library->symbols;
	while (symbol && strcmp(symbol->name, name) != 0)
		symbol = symbol->next_in_library;
	if (!symbol)
		symbol = add_symbol(library, VCU_KERNEL, NULL, name);
	return symbol ? STORE(key, (void *)symbol->key) : OUT_OF_MEMORY();
}

vgpuError_t vcu_library_global(void **pointer, size_t *size, struct vcu_library *library,
			       const char *name)
{
	vgpuModule_t module;
	vgpuError_t error;

	error = vcu_library_module(&module, library);
	return error ?: vgpuModuleGetGlobal(pointer, size, module, name);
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

/* The first kernel named @name after @after, in the order of the table. */
static const struct symbol *next_kernel(const struct symbol *after, const char *name)
{
	struct symbol **bucket = after ? bucket_of(after->key) : buckets;
	const struct symbol *symbol;

	take_lock();
	symbol = after ? after->next_in_bucket : *bucket;
	while (symbol ? symbol->kind != VCU_KERNEL || strcmp(symbol->name, name) != 0 :
			++bucket < buckets + ARRAY_SIZE(buckets))
		symbol = symbol ? symbol->next_in_bucket : *bucket;
	drop_lock();
	return symbol;
}

const void *vcu_function_key(vgpuFunction_t function)
{
	const struct symbol *symbol = NULL;
	vgpuFunction_t candidate;
	const char *name;

	if (vgpuFuncGetName(&name, function))
		return NULL;
	while ((symbol = next_kernel(symbol, name)))
		if (symbol->library->loaded && !vcu_kernel_function(&candidate, symbol->key) &&
		    candidate == function)
			return symbol->key;
	return NULL;
}
