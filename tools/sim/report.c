// SPDX-License-Identifier: MIT
/* Reads the log. Streams finish in an order of their own, so the grids are sorted. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "analysis.h"
#include "command.h"
#include "report.h"

const char *const slot_names[] = {
	[SIM_ISSUED] = "issued",     [SIM_THROTTLED] = "throttled",
	[SIM_LSU_BUSY] = "lsu_busy", [SIM_UNIT_BUSY] = "unit_busy",
	[SIM_MEMORY] = "memory",     [SIM_DEPENDENCY] = "dependency",
	[SIM_BRANCH] = "branch",     [SIM_BARRIER] = "barrier",
	[SIM_IDLE] = "idle",
};

uint32_t resident_warps(const struct sim_record *record)
{
	uint32_t threads = record->block[0] * record->block[1] * record->block[2];

	return record->occupancy.blocks * ((threads + VGPU_WARP_SIZE - 1) / VGPU_WARP_SIZE);
}

static void add_counters(struct sim_counters *sum, const struct sim_counters *more)
{
#define ADD(name) sum->name += more->name;
	SIM_COUNTERS(ADD)
#undef ADD
	for (int i = 0; i < SIM_NR_SLOTS; i++)
		sum->slots[i] += more->slots[i];
}

static int compare_kernels(const void *a, const void *b)
{
	return strcmp(((const struct kernel *)a)->symbol, ((const struct kernel *)b)->symbol);
}

/* Takes @symbol. */
static struct kernel *find_kernel(void **tree, char *symbol)
{
	struct kernel *kernel = need(calloc(1, sizeof(*kernel))), **found;

	kernel->symbol = symbol;
	found = need(tsearch(kernel, tree, compare_kernels));
	if (*found == kernel) {
		kernel->name = vgpu_demangle(symbol) ?: need(strdup(symbol));
	} else {
		free(symbol);
		free(kernel);
	}
	return *found;
}

/* A process that was killed may have left half a record. */
static bool read_grid(struct watch *watch, void **kernels, struct grid *grid)
{
	size_t size = fread(&grid->record, 1, sizeof(grid->record), watch->log), room = 0;
	char *symbol = NULL;

	if (!size)
		return false;
	if (size != sizeof(grid->record) ||
	    getdelim(&symbol, &room, '\0', watch->log) != grid->record.symbol_size ||
	    grid->record.occupancy.limit > VGPU_SM_LIMIT_REGISTERS) {
		watch_add_gap(watch, "the log is damaged");
		free(symbol);
		return false;
	}
	grid->kernel = find_kernel(kernels, symbol);
	return true;
}

/* Processes are told apart by the place of their first grid. */
struct process {
	uint32_t pid;
	size_t place;
};

static int compare_processes(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(uint32_t));
}

static size_t process_of(void **tree, const struct grid *grid)
{
	struct process *process = need(malloc(sizeof(*process))), **found;

	*process = (struct process){ grid->record.pid, grid->place };
	found = need(tsearch(process, tree, compare_processes));
	if (*found != process)
		free(process);
	return (*found)->place;
}

static int compare_grids(const void *left, const void *right)
{
	const struct grid *a = left, *b = right;

	if (a->process != b->process)
		return a->process < b->process ? -1 : 1;
	if (a->record.number != b->record.number)
		return a->record.number < b->record.number ? -1 : 1;
	return (a->place > b->place) - (a->place < b->place);
}

static void count(struct report *report, const struct grid *grid)
{
	struct kernel *kernel = grid->kernel;

	if (!kernel->nr_launches++)
		report->kernels[report->nr_kernels++] = kernel;
	if (grid->record.counters.cycles > kernel->longest.counters.cycles)
		kernel->longest = grid->record;
	kernel->is_unfinished |= !grid->record.is_finished;
	kernel->is_too_large |= grid->record.occupancy.is_too_large;
	add_counters(&kernel->counters, &grid->record.counters);
	add_counters(&report->total, &grid->record.counters);
}

static void keep(void *kernel)
{
}

void report_read(struct report *report, const struct config *config, struct watch *watch)
{
	struct grid grid = {};
	void *kernels = NULL, *processes = NULL;
	size_t room = 0;

	*report = (struct report){ .watch = watch, .config = config };
	for (; read_grid(watch, &kernels, &grid); grid.place++) {
		if (report->nr_grids == room) {
			room = 2 * room + 16;
			report->grids = need(reallocarray(report->grids, room, sizeof(grid)));
		}
		grid.process = process_of(&processes, &grid);
		report->grids[report->nr_grids++] = grid;
	}
	tdestroy(kernels, keep);
	tdestroy(processes, free);
	if (!report->grids)
		return;

	qsort(report->grids, report->nr_grids, sizeof(grid), compare_grids);
	report->kernels = need(calloc(room, sizeof(*report->kernels)));
	for (struct grid *next = report->grids; next < report->grids + report->nr_grids; next++) {
		next->is_child = next > report->grids && next->process == next[-1].process &&
				 next->record.number == next[-1].record.number;
		count(report, next);
	}
}

void report_free(struct report *report)
{
	for (size_t i = 0; i < report->nr_kernels; i++) {
		free(report->kernels[i]->symbol);
		free(report->kernels[i]->name);
		free(report->kernels[i]);
	}
	free(report->kernels);
	free(report->grids);
}
