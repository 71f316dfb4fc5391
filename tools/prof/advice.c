// SPDX-License-Identifier: MIT
/* What to change in a kernel. Each rule names its most wasteful lines first. */
#include <string.h>

#include "report.h"

#define LINES_PER_RULE 3
/* A line is worth mentioning if it wastes this share of what the whole kernel does. */
#define WORTH_MENTIONING 0.15
#define LOW_OCCUPANCY 0.5

struct rule {
	const char *topic;
	/* In one unit: what some instructions waste, and all that they use. */
	double (*waste)(const struct vgpu_counters *counters);
	double (*use)(const struct vgpu_counters *counters);
	void (*explain)(const struct prof_totals *totals, char *text, size_t size);
};

static double excess_sectors(const struct vgpu_counters *counters)
{
	return counters->excess_sectors;
}

static double sectors(const struct vgpu_counters *counters)
{
	return counters->sectors;
}

static void explain_sectors(const struct prof_totals *totals, char *text, size_t size)
{
	static const char *const names[] = {
		[PROF_LOAD] = "loads", [PROF_STORE] = "stores", [PROF_ATOMIC] = "atomics"
	};
	enum prof_class worst = PROF_LOAD;
	const struct vgpu_counters *counters;

	for (enum prof_class other = PROF_STORE; other <= PROF_ATOMIC; other++)
		if (totals->of[other].excess_sectors > totals->of[worst].excess_sectors)
			worst = other;
	counters = &totals->of[worst];
	snprintf(
		text, size,
		"Global %s touch %.1f sectors a request where %.1f would do. Let neighbouring threads use neighbouring addresses, through a tile of shared memory if need be.",
		names[worst], sectors(counters) / counters->global_requests,
		(sectors(counters) - excess_sectors(counters)) / counters->global_requests);
}

static double conflicts(const struct vgpu_counters *counters)
{
	return counters->conflicts;
}

static double turns(const struct vgpu_counters *counters)
{
	return counters->shared_requests + counters->conflicts;
}

static void explain_conflicts(const struct prof_totals *totals, char *text, size_t size)
{
	snprintf(
		text, size,
		"Shared memory has %.1f conflicts a request. Pad each row by one element, or let neighbouring threads use neighbouring words.",
		metrics_of(totals).conflicts_per_request);
}

static double idle_warps(const struct vgpu_counters *counters)
{
	return counters->warps - (double)counters->lanes / VGPU_WARP_SIZE;
}

static double warps(const struct vgpu_counters *counters)
{
	return counters->warps;
}

static void explain_idle(const struct prof_totals *totals, char *text, size_t size)
{
	snprintf(
		text, size,
		"Only %.1f of 32 lanes are active here. Give the threads of a warp the same path, and equal amounts of work.",
		metrics_of(totals).lane_efficiency * VGPU_WARP_SIZE);
}

static const struct rule rules[] = {
	[ADVICE_COALESCING] = { "coalescing", excess_sectors, sectors, explain_sectors },
	[ADVICE_CONFLICTS] = { "bank conflicts", conflicts, turns, explain_conflicts },
	[ADVICE_DIVERGENCE] = { "divergence", idle_warps, warps, explain_idle },
};

static double waste_of(const struct rule *rule, const struct line *line)
{
	struct vgpu_counters sum = prof_sum(&line->totals);

	return rule->waste(&sum);
}

static bool is_named(const struct advice *advice, size_t count, const struct line *line)
{
	while (count--)
		if (advice[count].line == line)
			return true;
	return false;
}

/* The worst line is named if the kernel as a whole wastes enough, and others on their own account. */
static size_t apply(const struct rule *rule, const struct kernel *kernel, struct advice *advice)
{
	struct vgpu_counters all = prof_sum(&kernel->totals);
	double threshold = WORTH_MENTIONING * rule->use(&all);
	size_t count;

	if (rule->waste(&all) <= threshold)
		return 0;
	for (count = 0; count < LINES_PER_RULE; count++) {
		double most = count ? threshold : 0;
		const struct line *worst = NULL;

		for (const struct line *line = kernel->lines;
		     line < kernel->lines + kernel->nr_lines; line++) {
			if (waste_of(rule, line) > most && !is_named(advice, count, line)) {
				most = waste_of(rule, line);
				worst = line;
			}
		}
		if (!worst)
			break;
		advice[count] = (struct advice){ .rank = rule - rules,
						 .topic = rule->topic,
						 .line = worst };
		rule->explain(&worst->totals, advice[count].text, sizeof(advice[count].text));
	}
	return count;
}

static const char *remedy_for(const char *limit)
{
	if (!strcmp(limit, "registers"))
		return "fewer registers, as __launch_bounds__ can enforce";
	return strcmp(limit, "shared memory") ? "larger blocks" : "less shared memory a thread";
}

size_t advise(const struct kernel *kernel, struct advice advice[MAX_ADVICE])
{
	const uint32_t *block = kernel->longest->block;
	struct occupancy occupancy = occupancy_of(kernel->longest);
	uint32_t threads = block[0] * block[1] * block[2];
	bool ragged = threads % VGPU_WARP_SIZE && threads < 8 * VGPU_WARP_SIZE;
	size_t count = 0;

	for (size_t i = 0; i < sizeof(rules) / sizeof(rules[0]); i++)
		if (!ragged || i != ADVICE_DIVERGENCE)
			count += apply(&rules[i], kernel, advice + count);

	if (ragged) {
		advice[count] = (struct advice){ .rank = ADVICE_SHAPE, .topic = "block size" };
		snprintf(advice[count++].text, sizeof(advice->text),
			 "Blocks of %u threads leave lanes idle. Use a multiple of 32.", threads);
	} else if (occupancy.fraction <= LOW_OCCUPANCY) {
		advice[count] = (struct advice){ .rank = ADVICE_SHAPE, .topic = "occupancy" };
		snprintf(
			advice[count++].text, sizeof(advice->text),
			"Only %.0f%% of an SM's warps can be resident, which hides little latency. Use %s.",
			100 * occupancy.fraction, remedy_for(occupancy.limit));
	}
	return count;
}
