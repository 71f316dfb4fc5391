/* SPDX-License-Identifier: MIT */
/*
 * The log of `vgpu sim`: see tool_log.h. A struct sim_config follows its header, and every
 * process under the command appends whole records. Both ends are of one build.
 */
#ifndef VGPU_SIM_LOG_H
#define VGPU_SIM_LOG_H

#include <stdint.h>

#include "parameters.h"
#include "vgpu_profile.h"

#define SIM_LOG_VARIABLE "VGPU_SIM"
#define SIM_MAGIC (0x6d690000u + sizeof(struct sim_config) + sizeof(struct sim_record))
#define SIM_MAX_KNOBS 8

struct sim_config {
	uint32_t magic;
#define SIM_FIELD(name, ...) uint32_t name;
	SIM_PARAMETERS(SIM_FIELD)
#undef SIM_FIELD
	char scheduler[32];
	/* The scheduler's own parameters, in the order in which it lists them. */
	uint32_t knobs[SIM_MAX_KNOBS];
};

/* What a scheduler did with a cycle. If it issued nothing, the first reason that holds for a warp. */
enum sim_slot {
	SIM_ISSUED,
	SIM_THROTTLED,
	SIM_LSU_BUSY,
	SIM_UNIT_BUSY,
	SIM_MEMORY,
	SIM_DEPENDENCY,
	SIM_BRANCH,
	SIM_BARRIER,
	SIM_IDLE,
	SIM_NR_SLOTS,
};

#define SIM_COUNTERS(X)            \
	X(cycles)                  \
	X(warp_instructions)       \
	X(thread_instructions)     \
	X(unmodelled_instructions) \
	X(l1_misses)               \
	X(l1_intra_warp_hits)      \
	X(l1_inter_warp_hits)      \
	X(l1_lost_lines)           \
	X(l1_bypasses)             \
	X(l2_hits)                 \
	X(l2_misses)               \
	X(dram_read_bytes)         \
	X(dram_write_bytes)        \
	X(shared_conflicts)

struct sim_counters {
#define SIM_FIELD(name) uint64_t name;
	SIM_COUNTERS(SIM_FIELD)
#undef SIM_FIELD
	uint64_t slots[SIM_NR_SLOTS];
};

struct sim_occupancy {
	/* At least 1, even if one block is more than an SM holds. */
	uint32_t blocks;
	uint32_t is_too_large;
	/* An enum vgpu_sm_limit. */
	uint32_t limit;
	uint32_t registers;
};

/* One grid. Its kernel's symbol follows, with a NUL. */
struct sim_record {
	uint32_t symbol_size;
	uint32_t pid;
	/* Counts the launches that a process has asked for. Children have their parent's. */
	uint64_t number;
	uint32_t grid[3];
	uint32_t block[3];
	struct sim_occupancy occupancy;
	uint64_t is_finished;
	struct sim_counters counters;
};

#endif
