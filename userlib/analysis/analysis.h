/* SPDX-License-Identifier: MIT */
/*
 * Tools that watch a program from inside libvgpu. The environment chooses them, and they last as
 * long as the process. libvgpu tells each what the host does, and its observer sees the kernels.
 */
#ifndef VGPU_ANALYSIS_H
#define VGPU_ANALYSIS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vgpu.h"
#include "vgpu_packets.h"

/*
 * While the device has a launch, that has an id which no other has. It carries it in the upper half
 * of an environment word, by which an observer matches a grid with what its tool was told of.
 */
#define VGPU_TOOL_LAUNCH_ID_ENV 0
#define VGPU_TOOL_LAUNCH_ID_SHIFT 16
#define VGPU_TOOL_LAUNCH_IDS (1u << (32 - VGPU_TOOL_LAUNCH_ID_SHIFT))

static inline uint16_t vgpu_tool_launch_id(const uint32_t *env)
{
	return env[VGPU_TOOL_LAUNCH_ID_ENV] >> VGPU_TOOL_LAUNCH_ID_SHIFT;
}

enum vgpu_tool_memory_kind {
	/* It starts out undefined, and only kernels, copies and fills of this process write it. */
	VGPU_TOOL_DEVICE,
	VGPU_TOOL_PINNED,
	VGPU_TOOL_MANAGED,
	VGPU_TOOL_VARIABLE,
	/* Device memory that has other addresses too, here or in another process. */
	VGPU_TOOL_ALIASED,
	VGPU_TOOL_INTERNAL,
	/* What a kernel's malloc hands out parts of. */
	VGPU_TOOL_HEAP,
};

enum vgpu_tool_call {
	VGPU_TOOL_FREE,
	VGPU_TOOL_TRANSFER,
	VGPU_TOOL_LAUNCH,
};

struct vgpu_tool_memory {
	uint64_t address;
	uint64_t size;
	enum vgpu_tool_memory_kind kind;
	/* Of a variable. */
	const char *name;
};

/*
 * The end of a stream's first @number operations. Streams are named by their ids, from 1. Not all
 * are the program's: libvgpu makes some up, to say how work is ordered.
 */
struct vgpu_tool_point {
	uint64_t stream;
	uint64_t number;
};

struct vgpu_tool_operation {
	/* Its own end. */
	struct vgpu_tool_point point;
	/* What it waits for besides its stream; of stream 0 if nothing. */
	struct vgpu_tool_point after;
	/* That is a signal from the host: the one operation of its stream, and perhaps yet to come. */
	bool after_signal;
	/* It is a part of the operation that ends at @point, which has begun, and waits for no more. */
	bool is_nested;
	/* NULL for a wait, and for work of the host. */
	const struct vgpu_packet *packet;
	/* Of a launch, its number among those of the process, from 1; otherwise 0. */
	uint64_t launch;
};

struct vgpu_tool_transfer {
	/* Of its operation; of stream 0 if the caller waited and then did it itself. */
	struct vgpu_tool_point point;
	/* A fill has no source. */
	vgpuRegion dst, src;
	vgpuExtent extent;
};

struct vgpu_tool_host_access {
	/* The host operation, which is running. Its name lasts. */
	struct vgpu_tool_point point;
	const char *name;
	const vgpuHostOpRange *range;
	/* If the range is refused: an enum vgpu_fault_reason, and the same in words. */
	unsigned int fault;
	const char *why;
};

/* Any member may be NULL. libvgpu calls them with its lock held, so they must not call it. */
struct vgpu_tool {
	/* Set by vgpu_tools_start(). Each event goes to every tool, in the order of this list. */
	struct vgpu_tool *next;
	/* Needs the local backend. */
	struct vgpu_observer *observer;
	/* Where it reports. libvgpu notes there whether work is pending, and waits for that at exit. */
	struct tool_log *log;
	/* libvgpu measures all work for it. */
	struct prof_recorder *recorder;
	/* Leave gaps between allocations, reuse no address soon after it is freed, keep notices. */
	bool spaces_memory;

	/* It replaces whatever the tool knew at these addresses. */
	void (*allocate)(struct vgpu_tool *tool, const struct vgpu_tool_memory *memory);
	void (*release)(struct vgpu_tool *tool, uint64_t address, uint64_t size);
	/* A stream frees the allocation just before the operation that ends at @next. */
	void (*retire)(struct vgpu_tool *tool, uint64_t address, struct vgpu_tool_point next);
	void (*refused)(struct vgpu_tool *tool, enum vgpu_tool_call call, uint64_t address,
			const char *message);
	/* For the stream's next launch. */
	void (*set_rules)(struct vgpu_tool *tool, uint64_t stream, const vgpuCheckRule *rules,
			  size_t count);
	/* On a GPU, the stream's next launch could start before the end of the one before it. */
	void (*overlap)(struct vgpu_tool *tool, uint64_t stream);

	/* Lowers the number of such blocks that an SM is said to hold. */
	unsigned int (*residency)(struct vgpu_tool *tool, const void *image, size_t size,
				  unsigned int warps, unsigned int shared_size);

	/* Before the operation can start. */
	void (*enqueue)(struct vgpu_tool *tool, const struct vgpu_tool_operation *operation);
	/* A launch goes to the device. All that it waits for has been enqueued and signalled. */
	void (*submit)(struct vgpu_tool *tool, uint64_t launch, uint16_t id);
	/* After a copy or fill, and before what is ordered after it. */
	void (*transfer)(struct vgpu_tool *tool, const struct vgpu_tool_transfer *transfer);
	/* Before a host operation uses a range. */
	void (*host_access)(struct vgpu_tool *tool, const struct vgpu_tool_host_access *access);
	/* The program has learnt that a point is reached. */
	void (*host_wait)(struct vgpu_tool *tool, struct vgpu_tool_point point);

	void (*fault)(struct vgpu_tool *tool, const struct vgpu_fault *fault, const char *message);
	/* After the program's exit handlers. Kernels that did not end in time are still running. */
	void (*exit)(struct vgpu_tool *tool);
};

/* The tools of a process. All zeroes is none. */
struct vgpu_tools {
	struct vgpu_tool *first;
	/* Theirs, for each context. */
	struct vgpu_observer *observers;
	/* What they need of the device, whatever the environment says. */
	bool needs_local, needs_one_sm;
	/* Kept by libvgpu. */
	uint64_t nr_launches;
	bool have_started;
	char problem[256];
};

/*
 * Starts those that the process runs under. Returns NULL, or what went wrong. A later call only
 * returns the same again.
 */
const char *vgpu_tools_start(struct vgpu_tools *tools);

/* In a few words; "failure" for a reason that a newer driver has. */
const char *vgpu_fault_name(enum vgpu_fault_reason reason);

/* Returns a name to free, or NULL if @name is not one that can be demangled. */
char *vgpu_demangle(const char *name);

#endif
