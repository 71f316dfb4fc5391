// SPDX-License-Identifier: MIT
/* Presets, and parameters by name. */
#include <stdlib.h>

#include "command.h"
#include "config.h"

#define NR_PRESETS (sizeof(presets) / sizeof(presets[0]))
#define NR_PARAMETERS (sizeof(parameters) / sizeof(parameters[0]))

#define for_each_knob(i, scheduler) \
	for (size_t i = 0; i < SIM_MAX_KNOBS && (scheduler)->knobs[i].name; i++)

#define FERMI(name, least, most, fermi, kepler, meaning) .name = (fermi),
#define KEPLER(name, least, most, fermi, kepler, meaning) .name = (kepler),
#define PARAMETER(name, least, most, fermi, kepler, meaning) \
	{ { #name, least, most, 0, meaning }, offsetof(struct sim_config, name) },

static const struct preset {
	const char *name;
	const char *family;
	const char *part;
	struct sim_config values;
} presets[] = {
	{ "gtx480", "fermi", "GeForce GTX 480", { SIM_PARAMETERS(FERMI) } },
	{ "titan", "kepler", "GeForce GTX Titan", { SIM_PARAMETERS(KEPLER) } },
};

static const struct parameter {
	struct sim_knob knob;
	size_t offset;
} parameters[] = { SIM_PARAMETERS(PARAMETER) };

static const struct preset *find_preset(const char *name)
{
	for (size_t i = 0; i < NR_PRESETS; i++)
		if (!strcmp(name, presets[i].name) || !strcmp(name, presets[i].family))
			return &presets[i];
	command_misuse("--preset is gtx480 (or fermi) or titan (or kepler), not '%s'", name);
}

static const struct sim_scheduler *find_scheduler(const char *name)
{
	const struct sim_scheduler *scheduler = sim_scheduler_named(name);
	char known[256] = "";

	if (scheduler)
		return scheduler;
	for_each_scheduler(entry)
		snprintf(known + strlen(known), sizeof(known) - strlen(known), "%s%s",
			 *known ? ", " : "", (*entry)->name);
	command_misuse("--scheduler is one of %s, not '%s'", known, name);
}

void config_init(struct config *config, const char *preset_name, const char *scheduler_name)
{
	const struct preset *preset = find_preset(preset_name);
	const struct sim_scheduler *scheduler = find_scheduler(scheduler_name);

	*config = (struct config){ preset->name, preset->part, scheduler, preset->values };
	config->sim.magic = SIM_MAGIC;
	snprintf(config->sim.scheduler, sizeof(config->sim.scheduler), "%s", scheduler->name);
	for_each_knob(i, scheduler)
		config->sim.knobs[i] = scheduler->knobs[i].value;
}

static uint32_t parse_value(const struct sim_knob *knob, const char *text)
{
	char *end;
	unsigned long long value = strtoull(text, &end, 10);
	unsigned int shift = *end == 'K' || *end == 'k' ? 10 : *end == 'M' ? 20 : 0;

	if (*text < '0' || *text > '9' || end[shift != 0] || value > knob->most >> shift ||
	    value << shift < knob->least)
		command_misuse("%s is a whole number from %u to %u, not '%s'", knob->name,
			       knob->least, knob->most, text);
	return value << shift;
}

void config_set_one(struct config *config, const char *name, const char *text)
{
	for (const struct parameter *p = parameters; p < parameters + NR_PARAMETERS; p++) {
		if (strcmp(name, p->knob.name) != 0)
			continue;
		*(uint32_t *)((char *)&config->sim + p->offset) = parse_value(&p->knob, text);
		return;
	}
	/* Those of other schedulers are allowed, so that one command line serves a comparison. */
	for_each_scheduler(entry) {
		for_each_knob(i, *entry) {
			uint32_t value;

			if (strcmp(name, (*entry)->knobs[i].name) != 0)
				continue;
			value = parse_value(&(*entry)->knobs[i], text);
			if (*entry == config->scheduler)
				config->sim.knobs[i] = value;
			return;
		}
	}
	command_misuse("there is no parameter '%s'; --list shows them", name);
}

void config_set(struct config *config, const char *settings)
{
	char *copy = need(strdup(settings)), *rest = copy;

	while (rest) {
		char *value = strsep(&rest, ","), *name = strsep(&value, "=");

		if (!value)
			command_misuse("--set takes NAME=VALUE, not '%s'", name);
		config_set_one(config, name, value);
	}
	free(copy);
}

void config_check(const struct config *config)
{
	const struct sim_config *sim = &config->sim;

	if (sim->line_size & (sim->line_size - 1))
		command_misuse("line_size is a power of 2, not %u", sim->line_size);
	if (sim->l1_size % (sim->line_size * sim->l1_ways))
		command_misuse("l1_size is %u, not a multiple of line_size times l1_ways, %u",
			       sim->l1_size, sim->line_size * sim->l1_ways);
	if (sim->l2_size % (sim->line_size * sim->l2_ways * sim->partitions))
		command_misuse(
			"l2_size is %u, not a multiple of line_size times l2_ways times partitions, %u",
			sim->l2_size, sim->line_size * sim->l2_ways * sim->partitions);
	if (sim->l1_latency > sim->l2_latency || sim->l2_latency > sim->dram_latency)
		command_misuse(
			"l1_latency, l2_latency and dram_latency are %u, %u and %u, but each includes the one before",
			sim->l1_latency, sim->l2_latency, sim->dram_latency);
}

void config_visit(const struct config *config,
		  void (*visit)(void *arg, const struct sim_knob *knob), void *arg)
{
	struct sim_knob knob;

	for (const struct parameter *p = parameters; p < parameters + NR_PARAMETERS; p++) {
		knob = p->knob;
		knob.value = *(const uint32_t *)((const char *)&config->sim + p->offset);
		visit(arg, &knob);
	}
	for_each_knob(i, config->scheduler) {
		knob = config->scheduler->knobs[i];
		knob.value = config->sim.knobs[i];
		visit(arg, &knob);
	}
}

static void list_knob(void *out, const struct sim_knob *knob)
{
	fprintf(out, "  %-20s %8u  %s\n", knob->name, knob->value, knob->meaning);
}

void config_list(FILE *out, const struct config *config)
{
	fputs("Presets:\n", out);
	for (size_t i = 0; i < NR_PRESETS; i++)
		fprintf(out, "  %-6s or %-6s  %s\n", presets[i].name, presets[i].family,
			presets[i].part);
	fputs("\nSchedulers:\n", out);
	for_each_scheduler(entry)
		fprintf(out, "  %-5s %s\n", (*entry)->name, (*entry)->summary);

	fprintf(out, "\nParameters, from %s; times are in cycles:\n", config->preset);
	config_visit(config, list_knob, out);
	for_each_scheduler(entry) {
		if (*entry == config->scheduler)
			continue;
		for_each_knob(i, *entry)
			list_knob(out, &(*entry)->knobs[i]);
	}
}
