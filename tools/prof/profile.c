// SPDX-License-Identifier: MIT
/* Reads the log. */
#include <err.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "report.h"

static int by_number(const void *a, const void *b)
{
	const struct kernel *first = a, *second = b;

	return ORDER(first->pid, second->pid) ?: ORDER(first->number, second->number);
}

static struct kernel *find_kernel(const struct profile *profile, const struct prof_record *record)
{
	struct kernel key, **found;

	key.pid = record->pid;
	key.number = record->program;
	found = tfind(&key, &profile->by_number, by_number);
	return found ? *found : NULL;
}

static bool read_program(struct profile *profile, const struct prof_record *record)
{
	uint32_t nr_insns;
	const struct vgpu_insn *insns = prof_insns_of(record + 1, record->size, &nr_insns);
	struct kernel *kernel;

	if (!insns)
		return false;
	kernel = need(calloc(1, sizeof(*kernel)));
	kernel->pid = record->pid;
	kernel->number = record->program;
	kernel->insns = insns;
	kernel->nr_insns = nr_insns;
	kernel->notes = need(vgpu_notes_read(record + 1, record->size));
	kernel->symbol = vgpu_notes_function(kernel->notes, 0) ?: "?";
	kernel->name = demangle(kernel->symbol);

	/* It replaces that of an earlier process with the same id. */
	*(struct kernel **)need(tsearch(kernel, &profile->by_number, by_number)) = kernel;
	if (!(profile->nr_kernels & (profile->nr_kernels - 1)))
		profile->kernels = need(reallocarray(profile->kernels, 2 * profile->nr_kernels + 1,
						     sizeof(kernel)));
	profile->kernels[profile->nr_kernels++] = kernel;
	return true;
}

static bool read_insns(struct kernel *kernel, const struct prof_record *record)
{
	const struct prof_insn *insns = (const void *)(record + 1);

	if (!kernel || record->size != kernel->nr_insns * sizeof(*insns))
		return false;
	kernel->counts = insns;
	return true;
}

static bool read_operation(struct profile *profile, struct kernel *kernel,
			   const struct prof_record *record)
{
	const struct prof_operation *operation = (const void *)(record + 1);

	if (record->size != sizeof(*operation) || operation->kind >= PROF_NR_KINDS ||
	    (operation->kind == PROF_LAUNCH) != (kernel && kernel->counts))
		return false;
	if (operation->kind == PROF_HOST_OP && !memchr(operation->name, 0, sizeof(operation->name)))
		return false;
	profile->nr_calls += operation->kind == PROF_HOST_OP;
	profile->events[profile->nr_events++] = (struct event){ record->pid, kernel, operation };
	if (!kernel)
		return true;

	profile->nr_launches++;
	kernel->nr_launches++;
	kernel->time_ns += duration_of(operation);
	prof_add_totals(&kernel->totals, &operation->totals);
	if (!kernel->longest || duration_of(operation) > duration_of(kernel->longest))
		kernel->longest = operation;
	return true;
}

static bool read_record(struct profile *profile, const struct prof_record *record)
{
	struct kernel *kernel = record->program ? find_kernel(profile, record) : NULL;

	switch (record->type) {
	case PROF_PROGRAM:
		return read_program(profile, record);
	case PROF_INSNS:
		return read_insns(kernel, record);
	case PROF_OPERATION:
		return read_operation(profile, kernel, record);
	default:
		return false;
	}
}

static int by_place(const void *a, const void *b)
{
	const struct line *first = a, *second = b;

	return strcmp(first->file ?: "", second->file ?: "") ?:
		       ORDER(first->number, second->number);
}

static void find_lines(struct kernel *kernel)
{
	struct line *lines = need(calloc(kernel->nr_insns + 1, sizeof(*lines)));
	size_t count = 0;

	for (uint32_t pc = 0; pc < kernel->nr_insns; pc++) {
		struct vgpu_source_place place = vgpu_notes_place(kernel->notes, pc);

		if (!kernel->counts[pc].counters.warps)
			continue;
		lines[count].file = place.file;
		lines[count].number = place.file ? place.line : place.ptx_line;
		prof_add_insn(&lines[count++].totals, &kernel->insns[pc],
			      &kernel->counts[pc].counters);
	}
	qsort(lines, count, sizeof(*lines), by_place);

	for (size_t i = 0; i < count; i++) {
		if (kernel->nr_lines && !by_place(&lines[kernel->nr_lines - 1], &lines[i]))
			prof_add_totals(&lines[kernel->nr_lines - 1].totals, &lines[i].totals);
		else
			lines[kernel->nr_lines++] = lines[i];
	}
	kernel->lines = lines;
}

static void free_kernel(struct kernel *kernel)
{
	vgpu_notes_free(kernel->notes);
	free(kernel->name);
	free(kernel->lines);
	free(kernel);
}

/* Only for ranking: a sector takes about as long as eight instructions. */
static uint64_t cost_of(const struct kernel *kernel)
{
	struct vgpu_counters all = prof_sum(&kernel->totals);

	return all.warps + 8 * all.sectors + all.conflicts;
}

static int by_cost(const void *a, const void *b)
{
	const struct kernel *const *first = a, *const *second = b;

	return ORDER(cost_of(*second), cost_of(*first));
}

static int by_start(const void *a, const void *b)
{
	const struct event *first = a, *second = b;

	return ORDER(first->operation->start_ns, second->operation->start_ns) ?:
		       ORDER(first->operation, second->operation);
}

/* A kernel has no launch if its process left before the first one ended. */
static void arrange(struct profile *profile)
{
	size_t count = 0;

	for (size_t i = 0; i < profile->nr_kernels; i++) {
		struct kernel *kernel = profile->kernels[i];

		if (kernel->nr_launches) {
			find_lines(kernel);
			profile->kernels[count++] = kernel;
		} else {
			free_kernel(kernel);
		}
	}
	profile->nr_kernels = count;
	if (count)
		qsort(profile->kernels, count, sizeof(profile->kernels[0]), by_cost);
	qsort(profile->events, profile->nr_events, sizeof(profile->events[0]), by_start);
}

static void keep(void *kernel)
{
}

void profile_read(struct profile *profile, struct watch *watch)
{
	int fd = fileno(watch->log);
	struct stat status;
	size_t size;

	*profile = (struct profile){ .watch = watch };
	if (fstat(fd, &status))
		err(EXIT_TROUBLE, "cannot read the log");
	size = status.st_size;
	profile->log_size = size;
	profile->log = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (profile->log == MAP_FAILED)
		err(EXIT_TROUBLE, "cannot read the log");
	profile->events =
		need(calloc(size / sizeof(struct prof_operation) + 1, sizeof(struct event)));

	for (size_t at = ftell(watch->log); at < size;) {
		const struct prof_record *record = profile->log + at;

		at += sizeof(*record);
		if (at > size || record->size > size - at || !read_record(profile, record)) {
			watch_add_gap(watch, "the log is damaged");
			break;
		}
		at += (record->size + 7ull) & ~7ull;
	}
	tdestroy(profile->by_number, keep);
	arrange(profile);
}

void profile_free(struct profile *profile)
{
	for (size_t i = 0; i < profile->nr_kernels; i++)
		free_kernel(profile->kernels[i]);
	free(profile->kernels);
	free(profile->events);
	if (profile->log)
		munmap((void *)profile->log, profile->log_size);
}
