/* SPDX-License-Identifier: MIT */
/*
 * Programs. One source becomes a unit: a text of PTX, after comments that describe its kernels. A
 * binary is a header and units; linking only puts them together, and libvgpu does the rest.
 */
#ifndef VGPU_OPENCL_PROGRAM_H
#define VGPU_OPENCL_PROGRAM_H

#include <stdio.h>

#include "../core/opencl.h"

/* Allocated bytes, with a NUL after them. */
struct text {
	char *data;
	size_t size;
};

bool text_copy(struct text *text, const void *data, size_t size);
bool text_read(struct text *text, int fd);
bool write_all(int fd, const void *data, size_t size);
/* Makes what it can of the folders that lead to @path. */
void make_parents(char *path);
uint64_t checksum(const void *data, size_t size);

static inline bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/* With its newline. */
static inline size_t line_size(const char *text)
{
	size_t size = strcspn(text, "\n");

	return size + !!text[size];
}

struct options {
	/* For clang's front end. */
	char **words;
	size_t nr_words;
	bool arg_info, no_optimize, create_library;
};

/* Return false, and say why in @log, for options that are not valid. */
bool options_for_compiler(struct options *options, const char *text, FILE *log);
bool options_for_linker(struct options *options, const char *text, FILE *log);
void options_free(struct options *options);

struct header {
	const char *name;
	const struct text *source;
};

/* Gives a unit, from the cache if it can. Messages go to @log whether or not it succeeds. */
bool compile(struct text *unit, const struct text *source, const struct options *options,
	     const struct header *headers, size_t nr_headers, FILE *log);

/* The files that make a unit. @identity changes with any of them. */
struct toolchain {
	char *clang, *ir_editor, *libclc, *builtins, *identity;
};

/* The value of an environment variable, or NULL if it is unset or empty. */
const char *variable(const char *name);

bool toolchain_find(struct toolchain *tools, FILE *log);
void toolchain_free(struct toolchain *tools);
/* Runs @program as a filter. @args starts with a spare place and ends with NULL. */
bool toolchain_run(const char *program, const char **args, const struct text *input,
		   struct text *output, FILE *log);

/* An entry is found only whole and under exactly its key. Storing may fail, and says nothing. */
bool cache_load(const struct text *key, struct text *value);
void cache_store(const struct text *key, const struct text *value);

enum arg_kind {
	ARG_VALUE,
	ARG_BUFFER,
	ARG_LOCAL,
	ARG_IMAGE,
	ARG_SAMPLER,
};

struct arg_info {
	const char *name, *type_name;
	enum arg_kind kind;
	cl_kernel_arg_address_qualifier space;
	cl_kernel_arg_access_qualifier access;
	cl_kernel_arg_type_qualifier qualifiers;
	cl_mem_object_type image_type;
};

struct signature {
	const char *name, *attributes;
	/* Zeroes if any size will do. */
	size_t required_size[3];
	cl_uint nr_args;
	/* Whether the application asked to be able to see them. */
	bool args_public;
	struct arg_info *args;
};

/* The kernels of units. All strings are in @texts. */
struct signatures {
	struct signature *list;
	size_t count;
	char **texts;
	size_t nr_texts;
};

bool signatures_add(struct signatures *signatures, const char *unit);
const struct signature *signatures_find(const struct signatures *signatures, const char *name);
void signatures_free(struct signatures *signatures);

/* @units are texts, each with its NUL. */
bool binary_make(struct text *binary, cl_program_binary_type type, const char *units, size_t size);
bool binary_is_valid(const void *data, size_t size);
/* Copies a valid binary, and brings it to the newest format. Fails only for want of memory. */
bool binary_import(struct text *binary, const void *data, size_t size);
/* Writes a unit of format 1 in the newest format, with its NUL. */
bool migrate_unit(FILE *out, const char *unit);
/* A binary without data is of type CL_PROGRAM_BINARY_TYPE_NONE. */
cl_program_binary_type binary_type(const struct text *binary);
void binary_make_executable(struct text *binary);
/* Gives the unit after @unit, the first for NULL, and NULL after the last. */
const char *binary_next_unit(const struct text *binary, const char *unit);

/* A binary that is loaded on one device. Kernels and their commands hold it. */
struct executable {
	struct object base;
	cl_context context;
	unsigned int device;
	struct text binary;
	struct signatures signatures;
	vgpuModule_t module;
	/* The copy for launches that need a struct range, made by the first of them. */
	pthread_mutex_t lock;
	vgpuModule_t ranged_module;
};

struct executable *executable_load(cl_context context, unsigned int device,
				   const struct text *binary, FILE *log);
vgpuError_t executable_ranged_function(struct executable *executable, const char *name,
				       vgpuFunction_t *function);

/* What a program is on one device of its context. */
struct build {
	/* Whether the program is for this device at all. */
	bool associated;
	cl_build_status status;
	char *options;
	struct text log, binary;
	struct executable *executable;
};

struct _cl_program {
	struct object base;
	cl_context context;
	/* No data unless it was made from source. */
	struct text source;
	bool linked;
	atomic_uint nr_kernels;
	/* Guards the builds, and is held while one runs. */
	pthread_mutex_t lock;
	struct build builds[];
};

cl_program program_create(cl_context context);
/* Gives the binary for a device an executable. */
bool program_load(cl_program program, unsigned int device, FILE *log);
/* The first that it has, or NULL. The caller holds its lock. */
const struct executable *program_executable(cl_program program);

#endif
