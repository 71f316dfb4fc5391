/* SPDX-License-Identifier: MIT */
/*
 * vgpu-cc: nvcc's command line on top of clang.
 *
 * A CUDA file is compiled twice. The device pass gives PTX, which is wrapped as a fatbin; the host
 * pass embeds that and registers it with libcudart. Where clang differs from nvcc, the preprocessed
 * text is mended (text.h), or a pass stops at LLVM IR, which the program cuda-ir (tools/ir/) edits.
 *
 * Every error ends the process, so nothing here returns one, and memory and temporary files are
 * released together at exit.
 */
#ifndef VGPU_TOOLS_CC_H
#define VGPU_TOOLS_CC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* The release of CUDA that the headers and libcudart follow. */
#define CUDA_MAJOR "13"
#define CUDA_MINOR "0"
#define PTX_VERSION 90

#define MAX_TARGETS 36

/* A list of words, ended by NULL once it has any. */
struct words {
	const char **at;
	size_t count, room;
};

enum phase {
	PHASE_LINK,
	PHASE_RUN,
	PHASE_LIBRARY,
	PHASE_DEVICE_LINK,
	/* From here on there is one output for each source file. */
	PHASE_OBJECT,
	PHASE_PTX,
	PHASE_FATBIN,
	PHASE_PREPROCESS,
	PHASE_DEPENDENCIES,
};

/* A GPU that device code is compiled for. */
struct target {
	unsigned int capability; /* 90 for sm_90a */
	char suffix; /* 'a', 'f' or 0 */
};

struct options {
	enum phase phase;
	const char *output;
	const char *output_dir;
	const char *language; /* from -x; else the file's name tells */
	const char *standard;
	const char *host_compiler;
	const char *keep_dir;
	const char *dependency_file;
	const char *dependency_target;
	struct target targets[MAX_TARGETS]; /* oldest first, and none twice */
	size_t nr_targets;
	bool relocatable, no_fmad, fast_math, ftz, device_debug, line_info, per_thread_stream;
	bool no_cudart, forward_unknown, keep, verbose, dry_run, write_dependencies;
	bool openmp, no_warnings;
	struct words inputs; /* files, and the -l and linker flags whose place among them matters */
	struct words common; /* for every compilation */
	struct words host; /* for host code and the link */
	struct words link;
	struct words dependencies;
	struct words run;
	const char *root; /* holds bin/, include/ and lib/ */
};

/* util.c */
__attribute__((noreturn, format(printf, 1, 2))) void die(const char *message, ...);
__attribute__((format(printf, 1, 2))) char *format(const char *text, ...);
void *allocate(size_t size);
void add_words(struct words *list, const char *const *words, size_t count);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
char *read_file(const char *path, size_t *size);
FILE *create_file(const char *path);
void close_file(FILE *file, const char *path);
const char *stem(const char *path);
const char *scratch_path(const struct options *opt, const char *source, const char *suffix);

#define ADD(list, ...)                                   \
	add_words(list, (const char *[]){ __VA_ARGS__ }, \
		  sizeof((const char *[]){ __VA_ARGS__ }) / sizeof(char *))
#define ADD_ALL(list, other) add_words(list, (other)->at, (other)->count)

/* process.c */
const char *find_clang(void);
const char *find_libclc(void);
const char *find_host_compiler(const struct options *opt);
void run(const struct options *opt, const struct words *command);
bool attempt(const struct options *opt, const struct words *command, char **messages);

/* options.c */
void parse_options(struct options *opt, int argc, char **argv);

/* targets.c */
void add_targets(struct options *opt, const char *name);
/* Adds the default if there is no target, and the nearest that runs if none of them does. */
void complete_targets(struct options *opt);
void list_targets(const char *prefix);
const char *target_name(struct target target);
const char *clang_gpu(struct target target);
const char *clang_ptx_feature(struct target target);
void add_target_list(struct words *command, const struct options *opt);
void add_target_macros(struct words *command, struct target target);

/* ptx.c */
void finish_ptx(const char *from, struct target target, const char *path);

/* compile.c */
bool is_source(const struct options *opt, const char *path);
void compile(const struct options *opt, const char *source, const char *output);

/* fatbin.c */
void write_fatbin(const struct options *opt, const struct words *ptx_paths, const char *path);

/* symbols.c */
void list_device_symbols(const char *ptx_path, const char *path);

/* link.c */
void describe_toolkit(const struct options *opt);
void link_program(const struct options *opt, const struct words *inputs, const char *output);
void link_device_code(const struct options *opt, const char *output);
void make_library(const struct options *opt, const struct words *inputs, const char *output);

#endif
