/* SPDX-License-Identifier: MIT */
/* What the model found, and the forms in which it is shown. */
#ifndef VGPU_TOOLS_SIM_REPORT_H
#define VGPU_TOOLS_SIM_REPORT_H

#include <stdbool.h>

#include "config.h"
#include "watch.h"

/* A kernel, with sums over its launches. */
struct kernel {
	char *symbol;
	char *name;
	size_t nr_launches;
	struct sim_counters counters;
	/* Of its longest launch. */
	struct sim_record longest;
	bool is_unfinished;
	bool is_too_large;
};

struct grid {
	struct sim_record record;
	struct kernel *kernel;
	bool is_child;
	/* Its place in the log, and that of its process's first grid. */
	size_t place, process;
};

struct report {
	const struct watch *watch;
	const struct config *config;
	/* Process by process, in the order in which they were asked for. */
	struct grid *grids;
	size_t nr_grids;
	/* In the order of their first launches. */
	struct kernel **kernels;
	size_t nr_kernels;
	struct sim_counters total;
};

/* A ratio is NaN where there is nothing to divide by. */
static inline double ratio(double part, double whole)
{
	return whole ? part / whole : __builtin_nan("");
}

static inline double per_thousand(const struct sim_counters *counters, uint64_t count)
{
	return 1000 * ratio(count, counters->warp_instructions);
}

/* report.c */
extern const char *const slot_names[SIM_NR_SLOTS];

/* Reads the records that follow the configuration in @log. */
void report_read(struct report *report, const struct config *config, struct watch *watch);
void report_free(struct report *report);
uint32_t resident_warps(const struct sim_record *record);

/* table.c, json.c */
void write_table(FILE *out, const struct report *report);
void write_json(FILE *out, const struct report *report);

#endif
