// SPDX-License-Identifier: MIT
/* The report as JSON, and the timeline in the Trace Event format that Perfetto opens. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"
#include "report.h"

static void put_access(struct json *json, const char *name, const struct vgpu_counters *counters)
{
	const struct {
		const char *space, *what;
		uint64_t value;
	} fields[] = {
		{ "global", "requests", counters->global_requests },
		{ "global", "sectors", counters->sectors },
		{ "global", "excess_sectors", counters->excess_sectors },
		{ "shared", "requests", counters->shared_requests },
		{ "shared", "conflicts", counters->conflicts },
	};

	for (size_t i = 0; i < sizeof(fields) / sizeof(fields[0]); i++) {
		char key[48];

		snprintf(key, sizeof(key), "%s_%s_%s", fields[i].space, name, fields[i].what);
		json_integer(json, key, fields[i].value);
	}
}

static void put_totals(struct json *json, const struct prof_totals *totals)
{
	struct metrics metrics = metrics_of(totals);

	json_integer(json, "warp_instructions", metrics.warp_instructions);
	json_integer(json, "thread_instructions", prof_sum(totals).lanes);
	json_integer(json, "branches", totals->of[PROF_BRANCH].warps);
	json_integer(json, "divergent_branches", totals->of[PROF_BRANCH].divergent);
	put_access(json, "load", &totals->of[PROF_LOAD]);
	put_access(json, "store", &totals->of[PROF_STORE]);
	put_access(json, "atomic", &totals->of[PROF_ATOMIC]);
	json_integer(json, "commits", prof_sum(totals).commits);
	json_integer(json, "aborts", prof_sum(totals).aborts);
	json_integer(json, "flops", totals->flops);
	json_real(json, "branch_efficiency", metrics.branch_efficiency);
	json_real(json, "lane_efficiency", metrics.lane_efficiency);
	json_real(json, "sectors_per_request", metrics.sectors_per_request);
	json_real(json, "arithmetic_intensity", metrics.intensity);
}

static uint64_t start_of(const struct profile *profile, const struct event *event)
{
	return event->operation->start_ns - profile->events[0].operation->start_ns;
}

static void put_details(struct json *json, const struct event *event)
{
	const struct prof_operation *operation = event->operation;

	if (!event->kernel) {
		if (operation->kind == PROF_HOST_OP)
			json_string(json, "call", operation->name);
		else
			json_string(json, "kind", kind_name(operation->kind));
		json_integer(json, "bytes", operation->bytes);
		return;
	}
	json_string(json, "kernel", event->kernel->name);
	json_string(json, "symbol", event->kernel->symbol);
	json_triple(json, "grid", operation->grid);
	json_triple(json, "block", operation->block);
	json_integer(json, "shared_bytes", operation->bytes);
	json_real(json, "occupancy", occupancy_of(operation).fraction);
	json_string(json, "occupancy_limit", occupancy_of(operation).limit);
	put_totals(json, &operation->totals);
}

static const char *category_of(const struct event *event)
{
	if (event->kernel)
		return "kernel";
	return event->operation->kind == PROF_HOST_OP ? "library" : "transfer";
}

static const char *name_of(const struct event *event)
{
	const struct prof_operation *operation = event->operation;

	if (event->kernel)
		return event->kernel->name;
	return operation->kind == PROF_HOST_OP ? operation->name : kind_name(operation->kind);
}

static bool has_events(const struct profile *profile, const char *category)
{
	for (size_t i = 0; i < profile->nr_events; i++)
		if (!strcmp(category_of(&profile->events[i]), category))
			return true;
	return false;
}

static void put_events(struct json *json, const char *key, const struct profile *profile,
		       const char *category)
{
	json_begin(json, key, '[');
	for (size_t i = 0; i < profile->nr_events; i++) {
		const struct event *event = &profile->events[i];

		if (strcmp(category_of(event), category) != 0)
			continue;
		json_begin(json, NULL, '{');
		put_details(json, event);
		json_integer(json, "pid", event->pid);
		json_integer(json, "device", event->operation->device);
		json_integer(json, "stream", event->operation->stream);
		json_integer(json, "start_ns", start_of(profile, event));
		json_real(json, "time_ns",
			  event->operation->end_ns ? duration_of(event->operation) : NAN);
		json_end(json, '}');
	}
	json_end(json, ']');
}

static void put_line(struct json *json, const struct line *line)
{
	json_string(json, "file", line->file);
	json_integer(json, "line", line->number);
}

static void put_kernel(struct json *json, const struct kernel *kernel)
{
	struct advice advice[MAX_ADVICE];
	size_t count = advise(kernel, advice);

	json_begin(json, NULL, '{');
	json_string(json, "kernel", kernel->name);
	json_string(json, "symbol", kernel->symbol);
	json_integer(json, "launches", kernel->nr_launches);
	json_integer(json, "time_ns", kernel->time_ns);
	put_totals(json, &kernel->totals);

	json_begin(json, "advice", '[');
	for (size_t i = 0; i < count; i++) {
		json_begin(json, NULL, '{');
		json_string(json, "topic", advice[i].topic);
		if (advice[i].line)
			put_line(json, advice[i].line);
		json_string(json, "text", advice[i].text);
		json_end(json, '}');
	}
	json_end(json, ']');

	json_begin(json, "lines", '[');
	for (size_t i = 0; i < kernel->nr_lines; i++) {
		json_begin(json, NULL, '{');
		put_line(json, &kernel->lines[i]);
		put_totals(json, &kernel->lines[i].totals);
		json_end(json, '}');
	}
	json_end(json, ']');
	json_end(json, '}');
}

void write_json(FILE *out, const struct profile *profile)
{
	struct json json = { .out = out };

	json_begin(&json, NULL, '{');
	put_events(&json, "launches", profile, "kernel");
	put_events(&json, "transfers", profile, "transfer");
	if (has_events(profile, "library"))
		put_events(&json, "library_calls", profile, "library");
	json_begin(&json, "kernels", '[');
	for (size_t i = 0; i < profile->nr_kernels; i++)
		put_kernel(&json, profile->kernels[i]);
	json_end(&json, ']');
	watch_put_json(profile->watch, &json);
	json_end(&json, '}');
}

/* A stream is a thread of its process. */
static void begin_trace_event(struct json *json, const char *phase, const char *name,
			      const struct event *event)
{
	json_begin(json, NULL, '{');
	json_string(json, "ph", phase);
	json_string(json, "name", name);
	json_integer(json, "pid", event->pid);
	json_integer(json, "tid", event->operation->stream);
}

static int by_stream(const void *left, const void *right)
{
	const struct event *a = left, *b = right;

	return ORDER(a->pid, b->pid) ?: ORDER(a->operation->stream, b->operation->stream);
}

static void name_streams(struct json *json, const struct profile *profile)
{
	struct event *named = need(calloc(profile->nr_events + 1, sizeof(*named)));

	memcpy(named, profile->events, profile->nr_events * sizeof(*named));
	qsort(named, profile->nr_events, sizeof(*named), by_stream);
	for (size_t i = 0; i < profile->nr_events; i++) {
		const struct event *event = &named[i];
		char name[64];

		if (i && !by_stream(event - 1, event))
			continue;
		snprintf(name, sizeof(name), "device %u, stream", event->operation->device);
		begin_trace_event(json, "M", "thread_name", event);
		json_begin(json, "args", '{');
		json_string(json, "name", name);
		json_end(json, '}');
		json_end(json, '}');
	}
	free(named);
}

void write_trace(FILE *out, const struct profile *profile)
{
	struct json json = { .out = out };

	json_begin(&json, NULL, '{');
	json_begin(&json, "traceEvents", '[');
	name_streams(&json, profile);
	for (size_t i = 0; i < profile->nr_events; i++) {
		const struct event *event = &profile->events[i];

		begin_trace_event(&json, "X", name_of(event), event);
		json_string(&json, "cat", category_of(event));
		json_real(&json, "ts", start_of(profile, event) / 1e3);
		json_real(&json, "dur", duration_of(event->operation) / 1e3);
		json_begin(&json, "args", '{');
		put_details(&json, event);
		json_end(&json, '}');
		json_end(&json, '}');
	}
	json_end(&json, ']');
	watch_put_json(profile->watch, &json);
	json_end(&json, '}');
}
