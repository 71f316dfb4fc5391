// SPDX-License-Identifier: MIT
/*
 * Writes the log. A launch's record has totals. Counts by instruction are summed in the log itself,
 * through a mapping, so they are whole however the process ends.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analysis.h"
#include "prof.h"
#include "tool_log.h"
#include "tools.h"

/* A process can have only so many mappings, so programs share them. */
#define WINDOW_SIZE ((size_t)4 << 20)

struct prof_program {
	struct prof_program *next;
	uint32_t number;
	uint32_t nr_insns;
	/* By instruction; NULL if the log had no room. */
	struct prof_insn *counts;
	struct vgpu_insn insns[];
};

struct prof_recorder {
	struct vgpu_tool tool;
	uint32_t pid;
	struct prof_program *programs;
	/* The last mapping of the log. */
	char *window;
	off_t window_start, window_end;
};

const char *vgpu_prof_start(const char *path, struct vgpu_tool **tool)
{
	struct prof_recorder *recorder = calloc(1, sizeof(*recorder));

	if (recorder)
		recorder->tool.log = tool_log_open(path);
	if (!recorder || !recorder->tool.log) {
		free(recorder);
		return "cannot open the log of `vgpu prof`";
	}
	recorder->pid = getpid();
	recorder->tool.recorder = recorder;
	*tool = &recorder->tool;
	return NULL;
}

/* Returns where @data starts in the log, or -1. */
static off_t append(struct prof_recorder *recorder, enum prof_type type, uint32_t program,
		    const void *data, size_t size)
{
	struct prof_record record = { type, size, recorder->pid, program };
	uint64_t zero = 0;
	struct iovec parts[] = { { &record, sizeof(record) },
				 { (void *)data, size },
				 { &zero, -size % 8 } };
	off_t start = tool_log_append(recorder->tool.log, parts, 3);

	return start < 0 ? start : start + (off_t)sizeof(record);
}

static void *map_record(struct prof_recorder *recorder, off_t start, size_t size)
{
	if (start + (off_t)size > recorder->window_end) {
		off_t page = start - start % getpagesize();
		size_t length = start - page + size + WINDOW_SIZE;
		void *window = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED,
				    tool_log_descriptor(recorder->tool.log), page);

		if (window == MAP_FAILED) {
			tool_log_gap(recorder->tool.log->header, "could not map the log: %s",
				     strerror(errno));
			return NULL;
		}
		recorder->window = window;
		recorder->window_start = page;
		recorder->window_end = page + length;
	}
	return recorder->window + (start - recorder->window_start);
}

struct prof_program *prof_add_program(struct prof_recorder *recorder, const void *image,
				      size_t size)
{
	uint32_t nr_insns = 0;
	const struct vgpu_insn *insns = prof_insns_of(image, size, &nr_insns);
	struct prof_program *program = calloc(1, sizeof(*program) + nr_insns * sizeof(*insns));
	size_t counts_size = nr_insns * sizeof(*program->counts);
	void *zeroes = calloc(1, counts_size ?: 1);
	off_t start;

	if (!program || !zeroes) {
		free(program);
		free(zeroes);
		return NULL;
	}
	program->nr_insns = nr_insns;
	memcpy(program->insns, insns, nr_insns * sizeof(*insns));
	program->next = recorder->programs;
	program->number = program->next ? program->next->number + 1 : 1;
	recorder->programs = program;

	append(recorder, PROF_PROGRAM, program->number, image, size);
	start = append(recorder, PROF_INSNS, program->number, zeroes, counts_size);
	free(zeroes);
	if (start >= 0)
		program->counts = map_record(recorder, start, counts_size);
	return program;
}

size_t prof_counters_size(const struct prof_program *program, uint32_t nr_sms)
{
	return program->nr_insns *
	       (nr_sms * sizeof(struct vgpu_counters) + sizeof(struct vgpu_sample));
}

void prof_record_launch(struct prof_recorder *recorder, struct prof_program *program,
			struct prof_operation *launch, const void *counters, uint32_t nr_sms)
{
	const struct vgpu_counters *next = counters;
	const struct vgpu_sample *samples =
		(const void *)(next + (size_t)nr_sms * program->nr_insns);

	for (uint32_t sm = 0; sm < nr_sms; sm++) {
		for (uint32_t pc = 0; pc < program->nr_insns; pc++, next++) {
			if (!next->warps)
				continue;
			prof_add_insn(&launch->totals, &program->insns[pc], next);
			if (!program->counts)
				continue;
			prof_add_counters(&program->counts[pc].counters, next);
			prof_add_sample(&program->counts[pc].sample, &samples[pc]);
		}
	}
	append(recorder, PROF_OPERATION, program->number, launch, sizeof(*launch));
}

void prof_record_transfer(struct prof_recorder *recorder, const struct prof_operation *transfer)
{
	append(recorder, PROF_OPERATION, 0, transfer, sizeof(*transfer));
}
