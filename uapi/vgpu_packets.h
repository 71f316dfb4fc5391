/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/* What a job asks of the device, and how the device says that it went wrong. */
#ifndef _UAPI_VGPU_PACKETS_H
#define _UAPI_VGPU_PACKETS_H

#include <linux/types.h>

#include "vgpu_isa.h"

/**
 * DOC: Packets
 *
 * A job is a list of packets, each of which ends before the next starts. No packet waits on memory
 * or on userspace. A packet may gain fields at its end, whose zero keeps the old meaning; one that
 * is longer than the device knows is accepted if the rest is zero. Padding and unknown flags must
 * be zero. All addresses are in the client's GPU address space.
 */

#define VGPU_MAX_JOB_SIZE (256u << 10)

#define VGPU_MAX_BLOCK_THREADS 1024
#define VGPU_MAX_BLOCK_WARPS (VGPU_MAX_BLOCK_THREADS / VGPU_WARP_SIZE)
#define VGPU_MAX_BLOCK_X 1024
#define VGPU_MAX_BLOCK_Y 1024
#define VGPU_MAX_BLOCK_Z 64
#define VGPU_MAX_GRID_X 0x7fffffffu
#define VGPU_MAX_GRID_Y 65535
#define VGPU_MAX_GRID_Z 65535
#define VGPU_MAX_CLUSTER_BLOCKS 16

#define VGPU_MAX_PARAM_SIZE 32764
#define VGPU_MAX_SHARED_SIZE (228u << 10)
#define VGPU_MAX_LOCAL_SIZE (512u << 10)
#define VGPU_MAX_CALL_DEPTH 16384
#define VGPU_MAX_CHILD_POOL_SIZE (256u << 20)
#define VGPU_MAX_CHILD_PARAM_SIZE 4096
#define VGPU_MAX_TX_LOG_SIZE 4096
#define VGPU_DEFAULT_TX_LOG_SIZE 512
#define VGPU_COUNTERS_ALIGN 64

/* What an SM holds in every profile, at the least. Ask for the &struct vgpu_profile to know more. */
#define VGPU_SM_BLOCKS 16
#define VGPU_SM_WARPS 32
#define VGPU_SM_SHARED_SIZE (64u << 10)

enum vgpu_packet_type {
	VGPU_PACKET_LAUNCH = 1,
	VGPU_PACKET_COPY,
	VGPU_PACKET_FILL,
	VGPU_PACKET_TIMESTAMP,
	VGPU_PACKET_FENCE,
};

/**
 * struct vgpu_packet - Start of every packet.
 * @type: &enum vgpu_packet_type.
 * @flags: Flags of that type.
 * @size: Bytes in the whole packet, a multiple of 8.
 */
struct vgpu_packet {
	__u16 type;
	__u16 flags;
	__u32 size;
};

/* Refuse the launch unless all its blocks can be resident together. */
#define VGPU_LAUNCH_COOPERATIVE (1u << 0)

/**
 * struct vgpu_packet_launch - Run a kernel.
 * @header: VGPU_PACKET_LAUNCH, with VGPU_LAUNCH_* flags.
 * @program: Handle of the program.
 * @function: Index of a kernel among the program's functions.
 * @grid: Blocks in x, y and z.
 * @block: Threads of a block in x, y and z.
 * @shared_size: Bytes of dynamic shared memory a block.
 * @local_size: Bytes of local memory a thread, a multiple of 16.
 * @call_depth: How deep calls may nest.
 * @param_offset: Where in the packet the kernel's parameters start, a multiple of 8. The fields
 *	end there, and the parameters fill the rest of the packet up to its alignment.
 * @env: Values of the special registers from VGPU_SREG_ENV0 on.
 * @child_pool_size: Bytes for launches that the kernel and its descendants have made and that have
 *	not started, a multiple of VGPU_CHILD_CHUNK_SIZE. With 0 they can make none.
 * @tx_log_size: How many aligned words of 8 bytes a transaction may touch, or 0 for the default.
 *	Logs are reserved only for a program that has tx.begin or tx.commit.
 * @counters: Where to count what the kernel and its descendants do, or 0 not to. It is a multiple of
 *	VGPU_COUNTERS_ALIGN, and the start of the following, all in one writable binding: for each SM
 *	of vgpu_profile_sms() a &struct vgpu_counters for each instruction, and then a &struct
 *	vgpu_sample for each instruction. The device adds to what is there.
 * @cluster: Blocks of a cluster in x, y and z, which divide @grid; or all 0 for no clusters. The
 *	profile limits their product. @param_offset may also leave this field and the next out.
 * @pad: Zero.
 */
struct vgpu_packet_launch {
	struct vgpu_packet header;
	__u32 program;
	__u32 function;
	__u32 grid[3];
	__u32 block[3];
	__u32 shared_size;
	__u32 local_size;
	__u32 call_depth;
	__u32 param_offset;
	__u32 env[VGPU_NR_ENV];
	__u32 child_pool_size;
	__u32 tx_log_size;
	__u64 counters;
	__u16 cluster[3];
	__u16 pad;
};

/**
 * struct vgpu_counters - What one SM did at one instruction. exit and ret are not counted.
 * @warps: How often a warp ran it.
 * @lanes: The active lanes of those warps.
 * @divergent: Of bra.if, the warps whose lanes went both ways.
 * @global_requests: The warps that accessed global memory.
 * @sectors: The 32-byte sectors that each of those touched.
 * @excess_sectors: Those that it would not have, had its lanes been side by side and aligned.
 * @shared_requests: The warps that accessed shared memory.
 * @conflicts: The extra turns that 32 banks of 4 bytes would have needed to serve those.
 * @commits: Of tx.begin, the outermost transactions that began here and committed.
 * @aborts: Those that aborted.
 */
struct vgpu_counters {
	__u64 warps;
	__u64 lanes;
	__u64 divergent;
	__u64 global_requests;
	__u64 sectors;
	__u64 excess_sectors;
	__u64 shared_requests;
	__u64 conflicts;
	__u64 commits;
	__u64 aborts;
};

/**
 * struct vgpu_sample - One of the costlier accesses that SM 0 made at an instruction.
 * @lanes: The warp's active lanes, or 0 if there was none.
 * @excess: Its excess sectors or its conflicts.
 * @size: Bytes a lane.
 * @space: VGPU_SPACE_GLOBAL or VGPU_SPACE_SHARED.
 * @addresses: The low 32 bits of each active lane's address.
 */
struct vgpu_sample {
	__u32 lanes;
	__u32 excess;
	__u32 size;
	__u32 space;
	__u32 addresses[VGPU_WARP_SIZE];
};

/* A pending launch takes one chunk for up to 92 bytes of parameters, and one for each 124 more. */
#define VGPU_CHILD_CHUNK_SIZE 128

/* Start only when the grid's other children, and all their descendants, have ended. */
#define VGPU_CHILD_TAIL (1u << 0)

/**
 * struct vgpu_child_launch - What the launch instruction reads. The kernel's parameters follow.
 * @kernel: The code address of a kernel of the same program.
 * @grid: Blocks in x, y and z.
 * @block: Threads of a block in x, y and z.
 * @shared_size: Bytes of dynamic shared memory a block.
 * @flags: VGPU_CHILD_*.
 * @pad: Zero.
 *
 * The children of a grid start when it has ended, one after the other, in the order of the
 * instructions that made them. Each ends, with all its descendants, before the next starts, and the
 * packet ends with the last. They have the packet's local size, call depth, log size and special
 * registers, and no clusters.
 */
struct vgpu_child_launch {
	__u64 kernel;
	__u32 grid[3];
	__u32 block[3];
	__u32 shared_size;
	__u32 flags;
	__u64 pad;
};

enum vgpu_child_status {
	VGPU_CHILD_LAUNCHED,
	VGPU_CHILD_NO_KERNEL,
	VGPU_CHILD_INVALID, /* a shape, size or flag that cannot be */
	VGPU_CHILD_POOL_FULL,
};

/**
 * struct vgpu_packet_region - A box of bytes in memory.
 * @address: Its first byte.
 * @row_pitch: Bytes from one row to the next.
 * @slice_pitch: Bytes from one slice to the next.
 */
struct vgpu_packet_region {
	__u64 address;
	__u64 row_pitch;
	__u64 slice_pitch;
};

/**
 * struct vgpu_packet_copy - Copy a box. Where the two overlap, the result is unspecified.
 * @header: VGPU_PACKET_COPY.
 * @dst: Where to.
 * @src: Where from.
 * @width: Bytes a row.
 * @height: Rows a slice.
 * @depth: Slices.
 */
struct vgpu_packet_copy {
	struct vgpu_packet header;
	struct vgpu_packet_region dst;
	struct vgpu_packet_region src;
	__u64 width;
	__u32 height;
	__u32 depth;
};

/**
 * struct vgpu_packet_fill - Repeat a pattern along each row of a box.
 * @header: VGPU_PACKET_FILL.
 * @dst: The box.
 * @width: Bytes a row, a multiple of @pattern_size.
 * @height: Rows a slice.
 * @depth: Slices.
 * @pattern_size: A power of two up to the size of @pattern.
 * @pad: Zero.
 * @pattern: The pattern, then zeroes.
 */
struct vgpu_packet_fill {
	struct vgpu_packet header;
	struct vgpu_packet_region dst;
	__u64 width;
	__u32 height;
	__u32 depth;
	__u32 pattern_size;
	__u32 pad;
	__u8 pattern[128];
};

/**
 * struct vgpu_packet_timestamp - Store the nanoseconds of CLOCK_MONOTONIC as a __u64.
 * @header: VGPU_PACKET_TIMESTAMP.
 * @address: Where, a multiple of 8.
 */
struct vgpu_packet_timestamp {
	struct vgpu_packet header;
	__u64 address;
};

/**
 * struct vgpu_packet_fence - Store a value, after all that earlier packets stored.
 * @header: VGPU_PACKET_FENCE.
 * @address: Where, a multiple of 8.
 * @value: What.
 */
struct vgpu_packet_fence {
	struct vgpu_packet header;
	__u64 address;
	__u64 value;
};

enum vgpu_fault_reason {
	VGPU_FAULT_NONE,
	VGPU_FAULT_ADDRESS, /* not mapped, or past the end of its space */
	VGPU_FAULT_READ_ONLY,
	VGPU_FAULT_MISALIGNED,
	VGPU_FAULT_TRAP,
	VGPU_FAULT_ASSERT,
	VGPU_FAULT_STACK_OVERFLOW,
	VGPU_FAULT_BAD_TARGET, /* of an indirect call or branch; it is in the address field */
	VGPU_FAULT_BAD_OPERAND, /* a barrier or descriptor that cannot be */
	VGPU_FAULT_DEADLOCK, /* every live thread of a cluster waits for another */
	VGPU_FAULT_TIMEOUT,
	VGPU_FAULT_DEVICE_LOST,
	VGPU_FAULT_TX_OVERFLOW, /* the log is full; its size is in the address field */
	VGPU_FAULT_TX_FORBIDDEN, /* a transaction does what cannot be undone, or needs other lanes */
	VGPU_FAULT_TX_UNBALANCED, /* a commit with no begin; an exit or return with no commit */
	VGPU_FAULT_TX_ENDLESS, /* a transaction whose reads are valid does not reach its commit */
	VGPU_FAULT_BLOCK_EXITED, /* an access to the shared memory of a block that has exited */
	VGPU_FAULT_MBARRIER, /* more arrivals than its phase expects; the address is the barrier's */
	VGPU_FAULT_BAD_TRANSFER, /* a tensor map, or coordinates or a type that do not go with it */
	VGPU_FAULT_BAD_RANK, /* a shared address names a block that the instruction cannot reach */
	VGPU_FAULT_REMOTE_ADDRESS, /* past the last block of the cluster, or the end of another's memory */
	VGPU_FAULT_WARPGROUP, /* a bar.warpgroup among the last warps of a block, which are too few */
};

enum vgpu_access {
	VGPU_ACCESS_NONE,
	VGPU_ACCESS_READ,
	VGPU_ACCESS_WRITE,
	VGPU_ACCESS_ATOMIC,
};

/**
 * struct vgpu_fault - Why a context died.
 * @reason: &enum vgpu_fault_reason.
 * @packet: &enum vgpu_packet_type of the packet at fault. The fields from @program to @thread are
 *	those of a launch.
 * @program: Handle of the program.
 * @function: Index of the kernel.
 * @pc: Index of the instruction.
 * @block: The block's index in x, y and z.
 * @thread: The thread's index in x, y and z.
 * @access: &enum vgpu_access.
 * @space: &enum vgpu_space of @address.
 * @size: Bytes of the access.
 * @address: Its address.
 */
struct vgpu_fault {
	__u32 reason;
	__u32 packet;
	__u32 program;
	__u32 function;
	__u32 pc;
	__u32 block[3];
	__u32 thread[3];
	__u32 access;
	__u32 space;
	__u32 size;
	__u64 address;
};

#endif
