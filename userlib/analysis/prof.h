/* SPDX-License-Identifier: MIT */
/*
 * The log that `vgpu prof` reads, and the recorder that writes it. Every process under the command
 * appends whole records to it: see tool_log.h. Both ends are of one build.
 */
#ifndef VGPU_ANALYSIS_PROF_H
#define VGPU_ANALYSIS_PROF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vgpu_profile.h"

#define PROF_LOG_VARIABLE "VGPU_PROF_LOG"

enum prof_class {
	PROF_OTHER,
	PROF_BRANCH,
	PROF_LOAD,
	PROF_STORE,
	PROF_ATOMIC,
	PROF_NR_CLASSES,
};

/* Counters, summed over instructions. */
struct prof_totals {
	struct vgpu_counters of[PROF_NR_CLASSES];
	uint64_t flops;
};

enum prof_type {
	PROF_PROGRAM = 1, /* an image follows */
	PROF_INSNS, /* a struct prof_insn for each instruction follows, which the process keeps adding to */
	PROF_OPERATION, /* a struct prof_operation follows */
};

struct prof_record {
	uint32_t type;
	/* Of what follows, which is then padded to a multiple of 8. */
	uint32_t size;
	uint32_t pid;
	/* From 1 in each process; 0 in a transfer. */
	uint32_t program;
};

struct prof_insn {
	struct vgpu_counters counters;
	struct vgpu_sample sample;
};

enum prof_kind {
	PROF_LAUNCH,
	PROF_FILL,
	/* Plus 1 if it is from the device, plus 2 if it is to the device. */
	PROF_COPY,
	PROF_HOST_OP = PROF_COPY + 4,
	PROF_NR_KINDS,
};

struct prof_operation {
	uint32_t kind;
	uint32_t device;
	uint64_t stream;
	/* CLOCK_MONOTONIC. The end is 0 if it faulted or was cancelled. */
	uint64_t start_ns;
	uint64_t end_ns;
	/* What a transfer moves or a host operation uses, or the shared memory of a block. */
	uint64_t bytes;
	uint32_t grid[3];
	uint32_t block[3];
	/* Of a launch: the share of an SM's warps that it fills, and an enum vgpu_sm_limit. */
	uint16_t resident_warps;
	uint16_t sm_warps;
	uint32_t occupancy_limit;
	union {
		struct prof_totals totals;
		/* Of a host operation. */
		char name[128];
	};
};

/* prof_totals.c */
enum prof_class prof_class_of(const struct vgpu_insn *insn);
void prof_add_counters(struct vgpu_counters *sum, const struct vgpu_counters *more);
void prof_add_insn(struct prof_totals *totals, const struct vgpu_insn *insn,
		   const struct vgpu_counters *counters);
void prof_add_totals(struct prof_totals *sum, const struct prof_totals *more);
/* Over all classes. */
struct vgpu_counters prof_sum(const struct prof_totals *totals);
/* Keeps the costlier. */
void prof_add_sample(struct vgpu_sample *kept, const struct vgpu_sample *sample);
/* The instructions of an image, or NULL if it is not whole. */
const struct vgpu_insn *prof_insns_of(const void *image, size_t size, uint32_t *count);

/* prof_record.c. The caller serialises all calls. */
struct prof_recorder;
struct prof_program;

/* It lasts as long as the recorder. Returns NULL when out of memory. */
struct prof_program *prof_add_program(struct prof_recorder *recorder, const void *image,
				      size_t size);
/* Bytes that a launch's counters take. */
size_t prof_counters_size(const struct prof_program *program, uint32_t nr_sms);

void prof_record_launch(struct prof_recorder *recorder, struct prof_program *program,
			struct prof_operation *launch, const void *counters, uint32_t nr_sms);
void prof_record_transfer(struct prof_recorder *recorder, const struct prof_operation *transfer);

#endif
