/* SPDX-License-Identifier: MIT */
/* The memory that libvgpu and its device library share. Both are built from this header. */
#ifndef VGPU_DEVICE_STATE_H
#define VGPU_DEVICE_STATE_H

#include <stdint.h>

#include "vgpu_packets.h"

/*
 * The launch's environment words. CUDA's headers fix those of the grid's workspace.
 * The upper half of the first is an analysis tool's.
 */
#define ENV_STATE_HIGH 0
#define ENV_WORKSPACE_HIGH 1
#define ENV_WORKSPACE_LOW 2
#define ENV_STATE_LOW 3
#define ENV_USER 4

/* One past the last attribute of CUDA 13. */
#define NR_DEVICE_ATTRIBUTES 148
#define NR_DEVICE_LIMITS 7

/* What a kernel can ask the runtime. The arrays are indexed by CUDA's numbers. */
struct device_facts {
	int32_t device;
	int32_t nr_devices;
	int32_t attributes[NR_DEVICE_ATTRIBUTES];
	uint64_t limits[NR_DEVICE_LIMITS];
};

/* A launch that a thread is preparing. Programs see the parameters, as a "parameter buffer". */
struct prepared_launch {
	struct vgpu_child_launch launch;
	unsigned char params[VGPU_MAX_CHILD_PARAM_SIZE];
} __attribute__((aligned(16)));

/* A thread has room for one such launch. It borrows these to prepare several at a time. */
struct spare_launches {
	uint32_t count;
	/* Where the next search starts, modulo the count. */
	uint32_t cursor;
	struct spare_launch {
		struct prepared_launch prepared;
		uint32_t taken;
	} at[];
};

/* One for a context. A part exists before the first kernel that needs it is launched. */
struct device_state {
	struct print_buffer *print;
	struct device_heap *heap;
	struct spare_launches *spares;
	struct device_facts facts;
};

/*
 * Threads reserve records by adding to the head. The host writes them out in order as they become
 * ready, zeroes them, and moves the head back to 0 whenever it has caught up. The first record that
 * does not fit becomes a PRINT_END, for which there is always room, and later ones are dropped.
 */
struct print_buffer {
	uint64_t head;
	uint64_t dropped;
	uint64_t capacity;
	uint64_t records[];
};

enum print_kind {
	PRINT_NOT_READY,
	PRINT_STDOUT,
	PRINT_STDERR,
	PRINT_END,
};

/* The format follows, then each argument as 8 bytes. A string has its NUL, and is padded to 8. */
struct print_record {
	/* Written last. */
	uint32_t kind;
	/* Of the whole record. */
	uint32_t size;
};

#define HEAP_UNIT 16

struct device_heap {
	char *units;
	/* A multiple of 64. */
	uint64_t nr_units;
	/* Where the next search starts, modulo the size. */
	uint64_t cursor;
	/* A bit for each unit that is in use. */
	uint64_t used[];
};

#ifdef __NVPTX__
static inline struct device_state *device_state(void)
{
	uint32_t high, low;

	__asm__("mov.u32 %0, %%envreg%1;" : "=r"(high) : "n"(ENV_STATE_HIGH));
	__asm__("mov.u32 %0, %%envreg%1;" : "=r"(low) : "n"(ENV_STATE_LOW));
	return (struct device_state *)((uint64_t)(high & 0xffff) << 32 | low);
}
#endif

#endif
