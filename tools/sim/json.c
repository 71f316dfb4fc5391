// SPDX-License-Identifier: MIT
/* The report as JSON. Nothing in it differs from one run to the next. */
#include "json.h"
#include "report.h"

static void put_counters(struct json *json, const struct config *config,
			 const struct sim_counters *counters)
{
#define PUT(name) json_integer(json, #name, counters->name);
	SIM_COUNTERS(PUT)
#undef PUT
	json_real(json, "time_ns", 1000.0 * counters->cycles / config->sim.clock_mhz);
	json_real(json, "ipc", ratio(counters->warp_instructions, counters->cycles));
	json_integer(json, "l1_hits", counters->l1_intra_warp_hits + counters->l1_inter_warp_hits);
	json_real(json, "l1_misses_pki", per_thousand(counters, counters->l1_misses));
	json_real(json, "l1_intra_warp_hits_pki",
		  per_thousand(counters, counters->l1_intra_warp_hits));
	json_real(json, "l1_inter_warp_hits_pki",
		  per_thousand(counters, counters->l1_inter_warp_hits));
	json_integer(json, "issue_cycles", counters->slots[SIM_ISSUED]);
	json_begin(json, "stalls", '{');
	for (int i = SIM_ISSUED + 1; i < SIM_NR_SLOTS; i++)
		json_integer(json, slot_names[i], counters->slots[i]);
	json_end(json, '}');
}

static void put_grid(struct json *json, const struct config *config, const struct grid *grid)
{
	const struct sim_record *record = &grid->record;

	json_begin(json, NULL, '{');
	json_string(json, "kernel", grid->kernel->name);
	json_string(json, "symbol", grid->kernel->symbol);
	json_triple(json, "grid", record->grid);
	json_triple(json, "block", record->block);
	json_boolean(json, "child", grid->is_child);
	json_boolean(json, "finished", record->is_finished);
	json_integer(json, "registers", record->occupancy.registers);
	json_integer(json, "blocks_per_sm", record->occupancy.blocks);
	json_integer(json, "warps_per_sm", resident_warps(record));
	json_string(json, "occupancy_limit", vgpu_sm_limit_name(record->occupancy.limit));
	put_counters(json, config, &record->counters);
	json_end(json, '}');
}

static void put_knob(void *json, const struct sim_knob *knob)
{
	json_integer(json, knob->name, knob->value);
}

void write_json(FILE *out, const struct report *report)
{
	const struct config *config = report->config;
	struct json json = { .out = out };

	json_begin(&json, NULL, '{');
	json_string(&json, "preset", config->preset);
	json_string(&json, "scheduler", config->scheduler->name);
	json_begin(&json, "parameters", '{');
	config_visit(config, put_knob, &json);
	json_end(&json, '}');
	json_begin(&json, "launches", '[');
	for (size_t i = 0; i < report->nr_grids; i++)
		put_grid(&json, config, &report->grids[i]);
	json_end(&json, ']');
	json_begin(&json, "total", '{');
	put_counters(&json, config, &report->total);
	json_end(&json, '}');
	watch_put_json(report->watch, &json);
	json_end(&json, '}');
}
