// SPDX-License-Identifier: MIT
/*
 * nvcc links NVIDIA's runtime into a program unless it is told not to. Before any code of such an
 * object has run, each public entry point of that copy is made to jump to ours. This changes the
 * process's private pages, and never the file.
 */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "audit.h"

#ifdef __x86_64__

/* To any address, which follows the instruction. */
struct __attribute__((packed)) far_jump {
	unsigned char opcode[6];
	uint64_t target;
};

struct __attribute__((packed)) near_jump {
	unsigned char opcode;
	int32_t distance;
};

/* Ours, of CUDA 12 and 13. They are preloaded, so only the program itself is loaded before them. */
static const struct link_map *runtimes[2];

static unsigned char *address_of(const struct symbols *symbols, const ElfW(Sym) * symbol)
{
	return (unsigned char *)(symbols->object->l_addr + symbol->st_value);
}

/* The function of ours that takes the place of @symbol, or NULL. */
static const ElfW(Sym) * replacement(const struct symbols *theirs, const ElfW(Sym) * symbol,
				     const struct symbols *ours)
{
	const char *name = function_name(theirs, symbol);

	if (symbol->st_size < sizeof(struct near_jump) ||
	    strncmp(name + strspn(name, "_"), "cuda", strlen("cuda")) != 0)
		return NULL;
	return find_function(ours, name);
}

/* Where the entry points are, and the longest of them. */
struct extent {
	uintptr_t start, end;
	const ElfW(Sym) * longest;
};

static struct extent measure(const struct symbols *theirs, const struct symbols *ours)
{
	struct extent extent = { UINTPTR_MAX };

	for (const ElfW(Sym) *symbol = theirs->table; symbol < theirs->table + theirs->count;
	     symbol++) {
		uintptr_t start = (uintptr_t)address_of(theirs, symbol);

		if (!replacement(theirs, symbol, ours))
			continue;
		if (start < extent.start)
			extent.start = start;
		if (start + symbol->st_size > extent.end)
			extent.end = start + symbol->st_size;
		if (!extent.longest || symbol->st_size > extent.longest->st_size)
			extent.longest = symbol;
	}
	extent.start &= -(uintptr_t)getpagesize();
	return extent;
}

/* One that is too short for a far jump hops to one in the body of the longest, which never runs now. */
static void write_jumps(const struct symbols *theirs, const struct symbols *ours,
			const ElfW(Sym) * longest)
{
	struct far_jump *spare = (struct far_jump *)address_of(theirs, longest) + 1;
	size_t nr_spare = longest->st_size / sizeof(*spare);

	for (const ElfW(Sym) *symbol = theirs->table; symbol < theirs->table + theirs->count;
	     symbol++) {
		const ElfW(Sym) *target = replacement(theirs, symbol, ours);
		struct near_jump *hop = (struct near_jump *)address_of(theirs, symbol);
		struct far_jump *jump = (struct far_jump *)hop;

		if (!target)
			continue;
		if (symbol->st_size < sizeof(*jump)) {
			if (nr_spare-- <= 1)
				return;
			jump = spare++;
			*hop = (struct near_jump){ 0xe9,
						   (int32_t)((char *)jump - (char *)(hop + 1)) };
		}
		*jump = (struct far_jump){ { 0xff, 0x25 }, (uintptr_t)address_of(ours, target) };
	}
}

/* CUDA 12 brought the first of these calls, and 13 dropped the second. Our 12 serves 11 too. */
static const struct link_map *runtime_for(const struct symbols *theirs)
{
	return runtimes[find_function(theirs, "cudaInitDevice") &&
			!find_function(theirs, "cudaGetDeviceProperties_v2")];
}

/* If this cannot be done, NVIDIA's runtime soon asks our driver for what that refuses by name. */
static void redirect(const struct symbols *theirs, const struct link_map *runtime)
{
	struct symbols ours;
	struct extent extent;

	if (!runtime || !symbols_open(&ours, runtime, SHT_DYNSYM))
		return;
	extent = measure(theirs, &ours);
	if (extent.longest && !mprotect((void *)extent.start, extent.end - extent.start,
					PROT_READ | PROT_WRITE | PROT_EXEC)) {
		write_jumps(theirs, &ours, extent.longest);
		mprotect((void *)extent.start, extent.end - extent.start, PROT_READ | PROT_EXEC);
	}
	symbols_close(&ours);
}

void replace_static_runtime(const struct link_map *object)
{
	static const char *const our_names[] = { "libvgpu-cudart12.so", "libvgpu-cudart13.so" };
	struct symbols theirs;

	for (int i = 0; i < 2; i++) {
		if (!strcmp(basename(object->l_name), our_names[i])) {
			runtimes[i] = object;
			return;
		}
	}
	if (!symbols_open(&theirs, object, SHT_SYMTAB))
		return;
	if (find_function(&theirs, "__cudaRegisterFatBinary"))
		redirect(&theirs, runtime_for(&theirs));
	symbols_close(&theirs);
}

#else

void replace_static_runtime(const struct link_map *object)
{
}

#endif
