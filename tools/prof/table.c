// SPDX-License-Identifier: MIT
/* The report for a terminal. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

/* With more launches than this, a row is a kernel. */
#define MAX_LAUNCH_ROWS 12
#define MAX_KERNELS 12
#define MAX_ITEMS 8
#define PAGE_WIDTH 96

static void put_row(FILE *out, const char *name, size_t nr_launches, uint64_t time_ns,
		    const struct prof_totals *totals, const struct prof_operation *launch)
{
	struct occupancy occupancy = occupancy_of(launch);
	struct metrics metrics = metrics_of(totals);

	put_short_name(out, name, NAME_WIDTH);
	fprintf(out, " %5zu", nr_launches);
	put_column(out, 9, 3, launch->end_ns ? time_ns / 1e6 : NAN, "");
	fprintf(out, " %12" PRIu64, metrics.warp_instructions);
	put_column(out, 6, 0, 100 * metrics.branch_efficiency, "%");
	put_column(out, 5, 0, 100 * metrics.lane_efficiency, "%");
	put_column(out, 8, 1, metrics.sectors_per_request, "");
	put_column(out, 9, 1, metrics.conflicts_per_request, "");
	put_column(out, 7, 2, metrics.intensity, "");
	put_column(out, 4, 0, 100 * occupancy.fraction, "%");
	if (occupancy.fraction < 1)
		fprintf(out, " (%s)", occupancy.limit);
	fputs(launch->end_ns ? "\n" : ", did not finish\n", out);
}

static void put_launches(FILE *out, const struct profile *profile)
{
	static const char format[] = "%-*s %5s %9s %12s %6s %5s %8s %9s %7s %s\n";

	fprintf(out, format, NAME_WIDTH, "", "", "time", "warp", "branch", "lane", "sectors",
		"conflicts", "flop", "occupancy");
	fprintf(out, format, NAME_WIDTH, "kernel", "runs", "ms", "instructions", "eff.", "eff.",
		"/request", "/request", "/byte", "(limit)");
	if (profile->nr_launches <= MAX_LAUNCH_ROWS) {
		for (size_t i = 0; i < profile->nr_events; i++) {
			const struct prof_operation *launch = profile->events[i].operation;

			if (profile->events[i].kernel)
				put_row(out, profile->events[i].kernel->name, 1,
					duration_of(launch), &launch->totals, launch);
		}
		return;
	}

	for (size_t i = 0; i < profile->nr_kernels && i < MAX_KERNELS; i++) {
		const struct kernel *kernel = profile->kernels[i];

		put_row(out, kernel->name, kernel->nr_launches, kernel->time_ns, &kernel->totals,
			kernel->longest);
	}
	if (profile->nr_kernels > MAX_KERNELS)
		fprintf(out, "and %zu cheaper kernels, which --json and --html show\n",
			profile->nr_kernels - MAX_KERNELS);
}

static void put_transactions(FILE *out, const struct profile *profile)
{
	size_t rows = 0;

	for (size_t i = 0; i < profile->nr_kernels; i++) {
		const struct kernel *kernel = profile->kernels[i];

		for (size_t n = 0; n < kernel->nr_lines; n++) {
			const struct line *line = &kernel->lines[n];
			struct vgpu_counters all = prof_sum(&line->totals);

			if ((!all.commits && !all.aborts) || ++rows > MAX_KERNELS)
				continue;
			if (rows == 1)
				fprintf(out, "\n%-*s %12s %12s  %s\n", NAME_WIDTH,
					"transactions in", "commits", "aborts", "begun at");
			put_short_name(out, kernel->name, NAME_WIDTH);
			fprintf(out, " %12llu %12llu  ", all.commits, all.aborts);
			put_place(out, MARKUP_TERMINAL, line->file, line->number);
			fputc('\n', out);
		}
	}
	if (rows > MAX_KERNELS)
		fprintf(out, "and %zu more, which --json shows\n", rows - MAX_KERNELS);
}

static void put_transfers(FILE *out, const struct profile *profile)
{
	struct {
		uint64_t count, time_ns, bytes;
	} sums[PROF_NR_KINDS] = {};

	for (size_t i = 0; i < profile->nr_events; i++) {
		const struct prof_operation *operation = profile->events[i].operation;

		sums[operation->kind].count++;
		sums[operation->kind].time_ns += duration_of(operation);
		sums[operation->kind].bytes += operation->bytes;
	}
	fprintf(out, "\n%-*s %5s %9s %12s\n", NAME_WIDTH, "transfer", "runs", "ms", "bytes");
	for (int kind = PROF_HOST_OP - 1; kind > PROF_LAUNCH; kind--)
		if (sums[kind].count)
			fprintf(out, "%-*s %5" PRIu64 " %9.3f %12" PRIu64 "\n", NAME_WIDTH,
				kind_name(kind), sums[kind].count, sums[kind].time_ns / 1e6,
				sums[kind].bytes);
}

static int by_name(const void *a, const void *b)
{
	const struct prof_operation *const *first = a, *const *second = b;

	return strcmp((*first)->name, (*second)->name);
}

static void put_calls(FILE *out, const struct profile *profile)
{
	const struct prof_operation **calls = need(calloc(profile->nr_calls, sizeof(void *)));
	size_t count = 0;

	for (size_t i = 0; i < profile->nr_events; i++)
		if (profile->events[i].operation->kind == PROF_HOST_OP)
			calls[count++] = profile->events[i].operation;
	qsort(calls, count, sizeof(void *), by_name);
	fprintf(out, "\n%-*s %5s %9s %12s\n", NAME_WIDTH, "library call", "runs", "ms", "bytes");
	for (size_t first = 0, i = 0; first < count; first = i) {
		uint64_t time_ns = 0, bytes = 0;

		for (; i < count && !by_name(&calls[first], &calls[i]); i++) {
			time_ns += duration_of(calls[i]);
			bytes += calls[i]->bytes;
		}
		put_short_name(out, calls[first]->name, NAME_WIDTH);
		fprintf(out, " %5zu %9.3f %12" PRIu64 "\n", i - first, time_ns / 1e6, bytes);
	}
	free(calls);
}

static void put_wrapped(FILE *out, const char *text)
{
	while (*text) {
		size_t length = strlen(text);

		if (length > PAGE_WIDTH)
			length = (const char *)memrchr(text, ' ', PAGE_WIDTH) - text;
		fprintf(out, "    %.*s\n", (int)length, text);
		text += length + !!text[length];
	}
}

static void put_item(FILE *out, const struct kernel *kernel, const struct advice *advice)
{
	fprintf(out, "\n%s in ", advice->topic);
	put_short_name(out, kernel->name, 0);
	if (advice->line) {
		fputs(" at ", out);
		put_place(out, MARKUP_TERMINAL, advice->line->file, advice->line->number);
	}
	fputs(":\n", out);
	put_wrapped(out, advice->text);
}

static void put_advice(FILE *out, const struct profile *profile)
{
	bool lacks_lines = false;
	size_t total = 0;

	for (enum advice_rank rank = 0; rank <= ADVICE_SHAPE; rank++) {
		for (size_t i = 0; i < profile->nr_kernels; i++) {
			struct advice advice[MAX_ADVICE];
			size_t count = advise(profile->kernels[i], advice);

			for (size_t n = 0; n < count; n++) {
				if (advice[n].rank != rank || ++total > MAX_ITEMS)
					continue;
				put_item(out, profile->kernels[i], &advice[n]);
				lacks_lines |= advice[n].line && !advice[n].line->file;
			}
		}
	}
	if (total > MAX_ITEMS)
		fprintf(out, "\nand %zu more, which --json and --html show\n", total - MAX_ITEMS);
	if (lacks_lines)
		fputs("\nCompile with -lineinfo to get source lines.\n", out);
}

void write_table(FILE *out, const struct profile *profile)
{
	if (profile->nr_launches) {
		fputs("\nvgpu prof: the times are a CPU's; compare kernels by their counts.\n\n",
		      out);
		put_launches(out, profile);
		put_transactions(out, profile);
	} else {
		fputs("vgpu prof: the program finished no kernel on vgpu.\n", out);
	}
	if (profile->nr_calls)
		put_calls(out, profile);
	if (profile->nr_events > profile->nr_launches + profile->nr_calls)
		put_transfers(out, profile);
	put_advice(out, profile);
}
