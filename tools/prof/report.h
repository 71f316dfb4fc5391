/* SPDX-License-Identifier: MIT */
/* A profile, and the forms in which it is shown. */
#ifndef VGPU_TOOLS_PROF_REPORT_H
#define VGPU_TOOLS_PROF_REPORT_H

#include <stdio.h>

#include "command.h"
#include "notes.h"
#include "prof.h"
#include "text.h"
#include "watch.h"

#define SECTOR_SIZE 32
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The instructions of one source line. Without line information it is a line of PTX, in no file. */
struct line {
	const char *file;
	uint32_t number;
	struct prof_totals totals;
};

struct kernel {
	uint32_t pid;
	uint32_t number;
	const char *symbol;
	/* Demangled. */
	char *name;

	struct vgpu_notes *notes;
	const struct vgpu_insn *insns;
	uint32_t nr_insns;
	/* By instruction. */
	const struct prof_insn *counts;
	/* Those that ran, by file and number. */
	struct line *lines;
	size_t nr_lines;

	/* Over all its launches. */
	size_t nr_launches;
	uint64_t time_ns;
	struct prof_totals totals;
	const struct prof_operation *longest;
};

struct event {
	uint32_t pid;
	/* NULL for a transfer. */
	const struct kernel *kernel;
	const struct prof_operation *operation;
};

struct profile {
	const struct watch *watch;
	const void *log;
	size_t log_size;
	/* The costliest on a real GPU first. */
	struct kernel **kernels;
	size_t nr_kernels;
	/* A tree of them by process and number, while the log is read. */
	void *by_number;
	/* In the order of their starts. */
	struct event *events;
	size_t nr_events;
	size_t nr_launches, nr_calls;
};

/* profile.c. Like everything here, it exits if memory runs out. */
void profile_read(struct profile *profile, struct watch *watch);
void profile_free(struct profile *profile);

/* metrics.c. A ratio is NaN where there is nothing to divide by. */
struct metrics {
	uint64_t warp_instructions;
	double branch_efficiency;
	double lane_efficiency;
	double sectors_per_request;
	double conflicts_per_request;
	/* Operations a byte of the sectors. */
	double intensity;
};

struct occupancy {
	double fraction;
	/* "warps", "blocks" or "shared memory": what an SM runs out of. */
	const char *limit;
};

struct metrics metrics_of(const struct prof_totals *totals);
struct occupancy occupancy_of(const struct prof_operation *launch);
uint64_t duration_of(const struct prof_operation *operation);
const char *kind_name(enum prof_kind kind);

/* advice.c */
#define MAX_ADVICE 12

/* In the order in which they usually pay. */
enum advice_rank {
	ADVICE_COALESCING,
	ADVICE_CONFLICTS,
	ADVICE_DIVERGENCE,
	ADVICE_SHAPE,
};

struct advice {
	enum advice_rank rank;
	const char *topic;
	/* NULL if it is about the launch. */
	const struct line *line;
	char text[320];
};

/* In the order of likely gain. Returns how many. */
size_t advise(const struct kernel *kernel, struct advice advice[MAX_ADVICE]);

/* text.c */
/* "file:line" or "PTX line N". */
void put_place(FILE *out, enum markup markup, const char *file, uint32_t number);
/* Returns a string to free(). */
char *demangle(const char *symbol);

/* table.c, json.c, html.c */
void write_table(FILE *out, const struct profile *profile);
void write_json(FILE *out, const struct profile *profile);
void write_trace(FILE *out, const struct profile *profile);
void write_html(FILE *out, const struct profile *profile);

/* picture.c: an access's pattern, as SVG. */
void draw_sample(FILE *out, const struct vgpu_sample *sample);

#endif
