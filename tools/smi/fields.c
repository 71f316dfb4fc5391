// SPDX-License-Identifier: MIT
/* The fields of --query-gpu, and their CSV. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "smi.h"

#define AT(member) offsetof(struct gpu, member)

static const struct field {
	const char *name, *alias, *unit;
	/* Where its text is, or 0 for one that is constant or that vgpu does not have. */
	size_t offset;
	const char *constant;
} fields[] = {
	{ "timestamp", NULL, NULL, AT(timestamp) },
	{ "driver_version", NULL, NULL, AT(version) },
	{ "count", NULL, NULL, AT(count) },
	{ "index", NULL, NULL, AT(index) },
	{ "name", "gpu_name", NULL, AT(name) },
	{ "uuid", "gpu_uuid", NULL, AT(uuid) },
	{ "pci.bus_id", "gpu_bus_id", NULL, AT(pci.busId) },
	{ "compute_cap", NULL, NULL, AT(capability) },
	{ "compute_mode", .constant = "Default" },
	{ "memory.total", NULL, "MiB", AT(total) },
	{ "memory.used", NULL, "MiB", AT(used) },
	{ "memory.free", NULL, "MiB", AT(available) },
	{ "memory.reserved", NULL, "MiB", .constant = "0" },
	{ "serial", "gpu_serial" },
	{ "clocks.current.graphics", "clocks.gr", "MHz" },
	{ "clocks.current.sm", "clocks.sm", "MHz" },
	{ "clocks.current.memory", "clocks.mem", "MHz" },
	{ "clocks.current.video", "clocks.video", "MHz" },
	{ "clocks.max.graphics", "clocks.max.gr", "MHz" },
	{ "clocks.max.sm", NULL, "MHz" },
	{ "clocks.max.memory", "clocks.max.mem", "MHz" },
	{ "clocks_event_reasons.active", "clocks_throttle_reasons.active" },
	{ "fan.speed", NULL, "%" },
	{ "utilization.gpu", NULL, "%" },
	{ "utilization.memory", NULL, "%" },
	{ "utilization.encoder", NULL, "%" },
	{ "utilization.decoder", NULL, "%" },
	{ "power.draw", NULL, "W" },
	{ "power.limit", NULL, "W" },
	{ "power.default_limit", NULL, "W" },
	{ "power.min_limit", NULL, "W" },
	{ "power.max_limit", NULL, "W" },
	{ "enforced.power.limit", NULL, "W" },
	{ "temperature.gpu" },
	{ "temperature.memory" },
	{ "pstate" },
	{ "display_mode" },
	{ "display_active" },
	{ "persistence_mode" },
	{ "vbios_version" },
	{ "pci.device_id" },
	{ "pcie.link.gen.current" },
	{ "pcie.link.gen.max" },
	{ "pcie.link.width.current" },
	{ "pcie.link.width.max" },
	{ "ecc.mode.current" },
	{ "mig.mode.current" },
	{},
};

void list_fields(void)
{
	for (const struct field *field = fields; field->name; field++)
		printf("%s%s%s%s\n", field->name, field->alias ? " or " : "", field->alias ?: "",
		       field->offset || field->constant ? "" : " (always [N/A])");
}

static const struct field *find_field(const char *name)
{
	for (const struct field *field = fields; field->name; field++)
		if (!strcasecmp(name, field->name) ||
		    (field->alias && !strcasecmp(name, field->alias)))
			return field;
	command_misuse("vgpu has no field '%s'; --help-query-gpu lists them", name);
}

static void print_heading(const struct field *field)
{
	fputs(field->name, stdout);
	if (field->unit)
		printf(" [%s]", field->unit);
}

static void print_value(const struct field *field, const struct gpu *gpu, struct format format)
{
	const char *text = field->offset ? (const char *)gpu + field->offset : field->constant;

	fputs(text ?: "[N/A]", stdout);
	if (text && field->unit && !format.no_units)
		printf(" %s", field->unit);
}

/* With no device, the headings. */
static void print_row(const struct field *chosen, const struct gpu *gpu, struct format format)
{
	for (; chosen->name; chosen++) {
		if (gpu)
			print_value(chosen, gpu, format);
		else
			print_heading(chosen);
		fputs(chosen[1].name ? ", " : "\n", stdout);
	}
}

void print_fields(const char *names, struct format format, const struct gpu *gpus,
		  unsigned int count)
{
	struct field *chosen = need(calloc(strlen(names) + 1, sizeof(*chosen))), *next = chosen;
	char *copy = need(strdup(names)), *rest = copy;

	for (const char *name; (name = strtok_r(rest, ", ", &rest));)
		*next++ = *find_field(name);
	if (next == chosen)
		command_misuse("--query-gpu needs a field");
	if (!format.no_header)
		print_row(chosen, NULL, format);
	for (unsigned int i = 0; i < count; i++)
		print_row(chosen, &gpus[i], format);
	free(copy);
	free(chosen);
}
