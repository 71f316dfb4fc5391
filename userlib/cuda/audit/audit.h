/* SPDX-License-Identifier: MIT */
#ifndef VGPU_CUDA_AUDIT_H
#define VGPU_CUDA_AUDIT_H

#include <link.h>
#include <stdbool.h>

/* For each object that the program starts with. It may start the program again. */
void make_room_for_tls(const struct link_map *object);

/* For each object once it is mapped, and for the program once our runtimes are too. */
void replace_static_runtime(const struct link_map *object);

/* symbols.c */

struct symbols {
	const struct link_map *object;
	const char *file, *names;
	size_t file_size, names_size;
	const ElfW(Sym) * table;
	size_t count;
};

/* @type is SHT_SYMTAB or SHT_DYNSYM. Returns false if there is no such table to be had. */
bool symbols_open(struct symbols *symbols, const struct link_map *object, unsigned int type);
void symbols_close(struct symbols *symbols);
/* Empty unless it is a function that the object defines. */
const char *function_name(const struct symbols *symbols, const ElfW(Sym) * symbol);
const ElfW(Sym) * find_function(const struct symbols *symbols, const char *name);

#endif
