/* SPDX-License-Identifier: MIT */
/* What libvgpu's tests share. */
#ifndef VGPU_TESTS_RUNTIME_HARNESS_H
#define VGPU_TESTS_RUNTIME_HARNESS_H

#include <stdlib.h>
#include <sys/types.h>
#include <unistd.h>
#include <vgpu.h>

#include "tap.h"

#define MIB ((size_t)1 << 20)
#define PTX_HEADER ".version 7.8\n.target sm_75\n.address_size 64\n"

void check_error(const char *file, int line, vgpuError_t got, vgpuError_t want, const char *text);

#define OK(call) check_error(__FILE__, __LINE__, call, vgpuSuccess, NULL)
/* The call gives vgpuError<name>, with @text in its message. */
#define FAILS(call, name, text) check_error(__FILE__, __LINE__, call, vgpuError##name, text)
#define NOT_READY(call) FAILS(call, NotReady, NULL)

/* These are of kernels.cu, in the current context. */
extern const char kernels_ptx[];
vgpuModule_t kernels(void);
vgpuFunction_t kernel(const char *name);

vgpuError_t launch(const char *name, unsigned int blocks, unsigned int threads, vgpuStream_t stream,
		   void **args);
#define ARGS(...) ((void *[]){ __VA_ARGS__ })
#define INT(value) (&(int){ value })

/* One thread of the kernel append. */
vgpuError_t append(int *number, int digit, vgpuStream_t stream);

/* Zeroed, and freed by the next reset. */
int *device_ints(size_t count);
int *managed_ints(size_t count);
int read_int(const int *device);

vgpuStream_t new_stream(unsigned int flags);
vgpuEvent_t new_event(unsigned int flags);

/* Keeps a stream busy with a kernel until open_gate(). */
int *close_gate(vgpuStream_t stream);
void open_gate(int *gate);

/* Takes over standard output or error, and then gives back all that was written to it. */
void divert(int fd);
const char *diverted(void);

/* Runs checks in a child process, which then exits in the ordinary way. */
pid_t start_child(void (*run)(void));
void await_child(pid_t child);
void in_child(void (*run)(void));

#define CHILD_CASE(name)               \
	static void name##_body(void); \
	static void name(void)         \
	{                              \
		in_child(name##_body); \
	}                              \
	static void name##_body(void)

/* A case that leaves nothing behind for the next one, even if it fails. */
void clean_up(void);
#define DEVICE_CASE(name)              \
	static void name##_body(void); \
	static void name(void)         \
	{                              \
		clean_up();            \
		name##_body();         \
		clean_up();            \
	}                              \
	static void name##_body(void)

#endif
