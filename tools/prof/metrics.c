// SPDX-License-Identifier: MIT
/* What is derived from counters. */
#include <math.h>

#include "report.h"

static double ratio(uint64_t part, uint64_t whole)
{
	return whole ? (double)part / (double)whole : NAN;
}

struct metrics metrics_of(const struct prof_totals *totals)
{
	const struct vgpu_counters *branches = &totals->of[PROF_BRANCH];
	struct vgpu_counters all = prof_sum(totals);

	return (struct metrics){
		.warp_instructions = all.warps,
		.branch_efficiency = ratio(branches->warps - branches->divergent, branches->warps),
		.lane_efficiency = ratio(all.lanes, all.warps * VGPU_WARP_SIZE),
		.sectors_per_request = ratio(all.sectors, all.global_requests),
		.conflicts_per_request = ratio(all.conflicts, all.shared_requests),
		.intensity = ratio(totals->flops, all.sectors * SECTOR_SIZE),
	};
}

struct occupancy occupancy_of(const struct prof_operation *launch)
{
	return (struct occupancy){ ratio(launch->resident_warps, launch->sm_warps),
				   vgpu_sm_limit_name(launch->occupancy_limit) };
}

uint64_t duration_of(const struct prof_operation *operation)
{
	return operation->end_ns > operation->start_ns ? operation->end_ns - operation->start_ns :
							 0;
}

const char *kind_name(enum prof_kind kind)
{
	static const char *const names[PROF_NR_KINDS] = {
		"launch",	  "fill",	    "host to host",
		"device to host", "host to device", "device to device",
		"library call",
	};

	return names[kind];
}
