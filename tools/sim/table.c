// SPDX-License-Identifier: MIT
/* The report for a terminal. */
#include <inttypes.h>

#include "report.h"
#include "text.h"

/* With more launches than this, a row is a kernel. */
#define MAX_LAUNCH_ROWS 12

struct row {
	const char *name;
	size_t nr_launches;
	const struct sim_counters *counters;
	/* NULL for the total. */
	const struct sim_record *record;
	bool is_unfinished;
};

static void put_speed(FILE *out, const struct row *row)
{
	const struct sim_counters *counters = row->counters;

	fprintf(out, " %5zu %11" PRIu64 " %12" PRIu64, row->nr_launches, counters->cycles,
		counters->warp_instructions);
	put_column(out, 6, 2, ratio(counters->warp_instructions, counters->cycles), "");
	put_column(out, 8, 1, per_thousand(counters, counters->l1_misses), "");
	put_column(out, 9, 1, per_thousand(counters, counters->l1_intra_warp_hits), "");
	put_column(out, 9, 1, per_thousand(counters, counters->l1_inter_warp_hits), "");
	if (row->record)
		fprintf(out, "  %u (%s)", resident_warps(row->record),
			vgpu_sm_limit_name(row->record->occupancy.limit));
	if (row->is_unfinished)
		fputs(", did not finish", out);
}

static int slot_width(int slot)
{
	return strlen(slot_names[slot]) > 6 ? (int)strlen(slot_names[slot]) : 6;
}

static void put_stalls(FILE *out, const struct row *row)
{
	uint64_t sum = 0;

	for (int i = 0; i < SIM_NR_SLOTS; i++)
		sum += row->counters->slots[i];
	for (int i = 0; i < SIM_NR_SLOTS; i++)
		put_column(out, slot_width(i), 1, 100 * ratio(row->counters->slots[i], sum), "");
}

static struct row row_of(const struct report *report, size_t index)
{
	const struct grid *grid = &report->grids[index];
	const struct kernel *kernel;

	if (report->nr_grids <= MAX_LAUNCH_ROWS)
		return (struct row){ grid->kernel->name, 1, &grid->record.counters, &grid->record,
				     !grid->record.is_finished };
	kernel = report->kernels[index];
	return (struct row){ kernel->name, kernel->nr_launches, &kernel->counters, &kernel->longest,
			     kernel->is_unfinished };
}

static void put_rows(FILE *out, const struct report *report,
		     void (*put)(FILE *out, const struct row *row))
{
	size_t count = report->nr_grids <= MAX_LAUNCH_ROWS ? report->nr_grids : report->nr_kernels;
	struct row total = { "total", report->nr_grids, &report->total, NULL, false };

	for (size_t i = 0; i < count + (count > 1); i++) {
		struct row row = i < count ? row_of(report, i) : total;

		put_short_name(out, row.name, NAME_WIDTH);
		put(out, &row);
		fputc('\n', out);
	}
}

static void put_note(FILE *out, const struct kernel *kernel, const char *text)
{
	fputs("note: ", out);
	put_short_name(out, kernel->name, 0);
	fprintf(out, " %s\n", text);
}

static void put_notes(FILE *out, const struct report *report)
{
	if (!report->config->sim.l1_global)
		fputs("note: global loads bypass L1 on this device; --set l1_global=1 caches them\n",
		      out);
	for (size_t i = 0; i < report->nr_kernels; i++) {
		const struct kernel *kernel = report->kernels[i];

		if (kernel->is_too_large)
			put_note(
				out, kernel,
				"has blocks too large for such an SM, or clusters for such a GPU; they ran all the same");
		if (kernel->counters.unmodelled_instructions)
			put_note(
				out, kernel,
				"has texture, matrix, launch or transaction instructions, whose cost is not modelled");
	}
}

void write_table(FILE *out, const struct report *report)
{
	static const char format[] = "%-*s %5s %11s %12s %6s %28s  %s\n";
	const struct config *config = report->config;

	if (!report->nr_grids) {
		fputs("vgpu sim: the program launched no kernel\n", out);
		return;
	}
	fprintf(out, "vgpu sim: %s, scheduler %s: %" PRIu64 " cycles, or %.3f ms at %u MHz\n\n",
		config->part, config->scheduler->name, report->total.cycles,
		report->total.cycles / (1000.0 * config->sim.clock_mhz), config->sim.clock_mhz);
	fprintf(out, format, NAME_WIDTH, "", "", "", "warp", "", "L1, per 1,000 instructions",
		"warps an SM");
	fprintf(out, format, NAME_WIDTH, "kernel", "runs", "cycles", "instructions", "IPC",
		"misses intra-hit inter-hit", "(limit)");
	put_rows(out, report, put_speed);

	fprintf(out, "\n%-*s", NAME_WIDTH, "% of scheduler cycles");
	for (int i = 0; i < SIM_NR_SLOTS; i++)
		fprintf(out, " %*s", slot_width(i), slot_names[i]);
	fputc('\n', out);
	put_rows(out, report, put_stalls);
	put_notes(out, report);
}
