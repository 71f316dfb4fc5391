/* SPDX-License-Identifier: MIT */
/*
 * A program of this folder prints each call that it makes, and the result. The file beside it holds
 * what it printed on NVIDIA's libraries and a GPU, and calls.sh compares the two.
 */
#ifndef VGPU_CUDA_TESTS_CALLS_H
#define VGPU_CUDA_TESTS_CALLS_H

#include <stdbool.h>
#include <stdio.h>

#include "cuda/cuda.h"
#include "cuda/cuda_runtime_api.h"

#define SHOW(expression) printf("%s = %lld\n", #expression, (long long)(expression))
/* For a step that only sets the scene. It prints nothing unless it fails. */
#define MUST(call) must(#call, call)

struct scene {
	const char *name;
	void (*play)(void);
	/* It starts before CUDA has. */
	bool bare;
};

#define SCENE(function) { #function, function }
#define BARE_SCENE(function) { #function, function, true }

/* Each program defines it, and ends it with an empty scene. */
extern const struct scene scenes[];

/* Each scene has a process of its own, which starts with these unless it is bare. */
extern CUcontext context;
extern CUstream stream;
extern CUgraph graph;
/* The kernel of kernels.h, and four ints for it on the device, which are 0. */
extern CUlibrary library;
extern CUfunction add;
extern CUdeviceptr data;

/* Makes all of those. */
void set_up(void);
/* For a bare scene, since CUDA does not outlast a fork. */
void in_new_process(void (*function)(const char *argument), const char *argument);

void must(const char *call, int result);
/* A call as a program for that version of CUDA would get it. */
void *form(const char *call, int version);
void *per_thread_form(const char *call, int version);

int value_at(CUdeviceptr address);
CUgraphExec instantiate(CUgraph of);
/* Launches it, waits, and gives the first int of the data. */
int run(CUgraphExec exec);
int run_graph(CUgraph of);

CUgraph new_graph(void);
CUgraphNode add_empty(CUgraph to);
/* Sets the first int of the data, after the node @after if there is one. */
CUgraphNode add_fill(CUgraph to, CUgraphNode after, unsigned int value);
/* Its arguments last until the next call. */
CUDA_KERNEL_NODE_PARAMS add_params(int amount);
CUgraphNode add_kernel(CUgraph to, int amount);

#endif
