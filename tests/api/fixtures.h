/* SPDX-License-Identifier: MIT */
/* The objects that calls are tried on, and the kinds of argument that many entries have. */
#ifndef VGPU_API_TESTS_FIXTURES_H
#define VGPU_API_TESTS_FIXTURES_H

#include "entry.h"

/* The size of each buffer, and of a row where it is taken as two-dimensional. */
#define SIZE 4096
#define PITCH 256
#define HUGE_SIZE (1ul << 60)

/* What the cases of a process share. They leave it as they found it. */
extern struct shared {
	CUcontext context;
	/* Only the first waits for the legacy default stream. */
	CUstream stream, other_stream;
	CUmodule module;
	CUlibrary library;
	CUkernel kernel;
	CUfunction function;
} shared;

/*
 * Has add(int *data, int amount), which adds to the int of each thread, and the variable "table".
 * The second has a managed variable, "counter", too. write_files() puts the first into PTX_FILE.
 */
extern const char ptx[], library_ptx[];
#define PTX_FILE "calls.ptx"
/* How the runtime API names the kernel and the variable. */
extern char stub, shadow[SIZE];

void write_files(void);
void start_cuda(void);
void cause_fault(void);
const char *shared_name(word value);
word fatbin(void);

/* Buffers. Each holds a pattern of its own, and a case that changes one reports a hash of it. */
word device(void);
word source(void);
word pageable(void);
word pinned(void);
word managed(void);
word table(void);
/* Arrays of four-byte texels: two with rows of PITCH bytes, and two with one row. */
word array(void);
word source_array(void);
word line(void);
word source_line(void);
void restore_buffers(bool report);

/* Each is made when a case first asks for it. */
word allocation(void);
word freed(void);
word own_stream(void);
word event(void);
word recorded_event(void);
word new_event(const char *name, unsigned int flags, bool record);
word pool(void);
word pooled(void);
word graph(void);
/* A node of that type in graph(), and graph() as it is when this is first called. */
word node(CUgraphNodeType type);
word exec(void);
/* These launch graph() or exec(). */
void run_graph(void);
void run_exec(void);

/* Handles that another process has exported. It is this program, run with -x. */
word foreign_memory(void);
word foreign_event(void);
int serve_exports(void);

/* Arguments, each with the other values that are worth trying. */
#define GRID ARG("grid x", 1, 0, 0x80000000), ARG("grid y", 1, 0, 65536), ARG("grid z", 1, 65536)
#define BLOCK ARG("block x", 4, 0, 1024, 1025), ARG("block y", 1, 0, 512), ARG("block z", 1, 65)
#define SHARED_BYTES ARG("shared", 0, 48 << 10, (48 << 10) + 1)
word stream_arg(void);
word ordinal_arg(const char *label);
word context_arg(const char *label);
word device_pointer(const char *label, word normal);
word host_pointer(const char *label, word normal);
word size_arg(void);
word kind_arg(enum cudaMemcpyKind normal);
word symbol_arg(void);
word function_arg(void);
word kernel_arguments(void);
word launch_attribute(void);
word copy_3d(void);
struct cudaMemLocation location_arg(void);
word host_function(void);
/* Says how often the host function has been called. */
void count_host_calls(void);
void show_attribute(const void *value);

#endif
