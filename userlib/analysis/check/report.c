// SPDX-License-Identifier: MIT
/*
 * Writes each problem once: as text to standard error, and as a record to the log, which the
 * processes of a program share with the command that started it.
 */
#include <dlfcn.h>
#include <execinfo.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

#include "check.h"
#include "log.h"

#define MAX_FRAMES 32
#define TEXT_SIZE 1024

static const char *const problems[] = {
	[OUT_OF_BOUNDS] = "out-of-bounds",
	[MISALIGNED] = "misaligned",
	[USE_AFTER_FREE] = "use-after-free",
	[HOST_POINTER] = "host-pointer",
	[FORBIDDEN_ACCESS] = "forbidden-access",
	[BAD_LAUNCH] = "bad-launch",
	[BAD_FREE] = "bad-free",
	[DOUBLE_FREE] = "double-free",
	[DATA_RACE] = "data-race",
	[MISSING_WAIT] = "missing-wait",
	[UNINITIALIZED] = "uninitialized",
	[DIVERGENT_BARRIER] = "divergent-barrier",
	[BAD_MASK] = "bad-mask",
	[ABSENT_BLOCK] = "absent-block",
	[DEADLOCK] = "deadlock",
	[FAULT] = "fault",
	[LEAK] = "leak",
	[UNINITIALIZED_COPY] = "uninitialized-copy",
};

static const char *const kinds[] = {
	[VGPU_TOOL_DEVICE] = "device allocation",   [VGPU_TOOL_PINNED] = "pinned allocation",
	[VGPU_TOOL_MANAGED] = "managed allocation", [VGPU_TOOL_VARIABLE] = "variable",
	[VGPU_TOOL_ALIASED] = "shared allocation",  [VGPU_TOOL_INTERNAL] = "allocation of libvgpu",
	[VGPU_TOOL_HEAP] = "heap of kernels",
};

/* Reports with the same key are repeats. It has no padding. */
struct key {
	u64 problem;
	struct {
		const void *code;
		u64 position;
	} sides[2];
};

bool report_has_seen(struct checker *checker, enum problem problem)
{
	return checker->reports.seen & BIT(problem);
}

void *report_caller(void)
{
	void *frames[MAX_FRAMES];
	int count = backtrace(frames, MAX_FRAMES);

	for (int i = 0; i < count; i++) {
		Dl_info info;

		if (dladdr(frames[i], &info) && !strstr(info.dli_fname, "libvgpu") &&
		    !strstr(info.dli_fname, "libcuda") && !strstr(info.dli_fname, "libOpenCL") &&
		    !strstr(info.dli_fname, "san.so"))
			return frames[i];
	}
	return frames[0];
}

static int compare_keys(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct key));
}

static bool is_new(struct checker *checker, void **tree, const struct report *report, bool by_line)
{
	struct key key = { report->problem, { { report->site, 0 } } };
	bool added;

	/* A fault has neither, and ends its context. */
	if (!report->site && !report->sides[0].action)
		return true;
	for (int i = 0; i < 2 && report->sides[i].action; i++) {
		struct record record = report->sides[i].record;
		const struct grid *grid = agent_of(checker, record)->grid;
		const struct program *program = grid->program;

		key.sides[i].code = (const void *)program ?: grid->host_op;
		key.sides[i].position = record.pc;
		if (program && by_line) {
			struct vgpu_source_place place = vgpu_notes_place(program->notes,
									  record.pc);

			key.sides[i].position = place.file ? place.line : place.ptx_line;
		}
	}
	if (memcmp(&key.sides[0], &key.sides[1], sizeof(key.sides[0])) > 0)
		key = (struct key){ key.problem, { key.sides[1], key.sides[0] } };
	check_intern(tree, &key, sizeof(key), compare_keys, &added);
	return added;
}

/* The bytes of the character at @text if it is valid UTF-8 and no control character, or else 0. */
static int printable_length(const unsigned char *text)
{
	int length = text[0] < 0x80 ? 1 : __builtin_clz(~(u32)text[0] << 24);
	static const u32 least[] = { 0, 0x20, 0xa0, 0x800, 0x10000 };
	u32 code = text[0] < 0x80 ? text[0] : text[0] & 0xff >> length;

	if (length > 4 || (text[0] & 0xc0) == 0x80)
		return 0;
	for (int i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	return code >= least[length] && code != 0x7f && code >> 11 != 0x1b && code < 0x110000 ?
		       length :
		       0;
}

/* Names come from the program, and must stay text for a terminal. */
static void put_text(FILE *out, const char *text)
{
	while (*text) {
		int length = printable_length((const unsigned char *)text);

		fwrite(length ? text : "?", 1, length ?: 1, out);
		text += length ?: 1;
	}
}

static void put_symbol(FILE *out, const char *name)
{
	char *plain = vgpu_demangle(name);

	put_text(out, plain ?: name);
	free(plain);
}

static void put_site(FILE *out, const char *label, const void *site)
{
	Dl_info info;

	/* The byte before a return address is in the call. */
	if (site && dladdr(site, &info))
		fprintf(out, "%s %s+%#tx", label, info.dli_fname,
			(const char *)site - 1 - (const char *)info.dli_fbase);
}

static void put_place(struct checker *checker, FILE *out, const char *label, struct record record)
{
	struct vgpu_source_place place;

	if (!record.agent)
		return;
	place = vgpu_notes_place(agent_of(checker, record)->grid->program->notes, record.pc);
	fprintf(out, "%s ", label);
	put_text(out, place.file ?: "PTX");
	fprintf(out, ":%u", place.file ? place.line : place.ptx_line);
}

static void put_relation(FILE *out, u64 address, u64 start, u64 size)
{
	if (address < start)
		fprintf(out, "%llu bytes before", (unsigned long long)(start - address));
	else if (address - start >= size)
		fprintf(out, "%llu bytes after", (unsigned long long)(address - start - size));
	else
		fprintf(out, "%llu bytes inside", (unsigned long long)(address - start));
	fprintf(out, " the %llu-byte ", (unsigned long long)size);
}

static void describe_global(struct checker *checker, FILE *out, u64 address)
{
	const struct region *region = region_near(checker, address);

	fprintf(out, "0x%llx is ", (unsigned long long)address);
	if (!region) {
		fputs("not near any allocation", out);
		return;
	}
	put_relation(out, address, region->address, region->size);
	fprintf(out, "%s ", kinds[region->kind]);
	if (region->name)
		put_symbol(out, region->name);
	else
		fprintf(out, "at 0x%llx", (unsigned long long)region->address);
	put_site(out, ", allocated at", region->allocated_at);
	put_site(out, ", freed at", region->freed_at);
	put_place(checker, out, ", allocated at", region->allocated_by);
	put_place(checker, out, ", freed at", region->freed_by);
}

static void describe_shared(FILE *out, const struct program *program, u64 address)
{
	size_t count, i = 0;
	const struct vgpu_shared_variable *all = vgpu_notes_shared(program->notes, &count);

	fprintf(out, "shared address %lld", (long long)(s32)address);
	if (!count || (s32)address < 0)
		return;
	/* The nearest, where there are gaps. */
	while (i + 1 < count && 2 * address >= all[i].offset + all[i].size + all[i + 1].offset)
		i++;
	fputs(" is ", out);
	if (all[i].size)
		put_relation(out, address, all[i].offset, all[i].size);
	else
		fprintf(out, "at offset %lld of the dynamic ",
			(long long)(address - all[i].offset));
	fputs("variable ", out);
	put_symbol(out, all[i].name);
}

static void describe_distributed(FILE *out, const struct program *program, u64 address)
{
	fprintf(out, "in the block of rank %u, ", VGPU_ADDRESS_RANK(address));
	describe_shared(out, program, VGPU_ADDRESS_OFFSET(address));
}

static void describe_memory(struct checker *checker, const struct report *report,
			    char text[TEXT_SIZE])
{
	FILE *out = check_need(fmemopen(text, TEXT_SIZE - 1, "w"));

	if (!report->has_address)
		put_site(out, "this call is at", report->site);
	else if (report->space == VGPU_SPACE_SHARED)
		describe_shared(out, agent_of(checker, report->sides[0].record)->grid->program,
				report->address);
	else if (report->space == VGPU_SPACE_CLUSTER)
		describe_distributed(out, agent_of(checker, report->sides[0].record)->grid->program,
				     report->address);
	else if (report->space == VGPU_SPACE_LOCAL)
		fprintf(out, "local address %lld", (long long)(s32)report->address);
	else
		describe_global(checker, out, report->address);
	if (report->has_address && report->problem < LEAK)
		put_site(out, "; this call is at", report->site);
	fclose(out);
}

static void log_string(FILE *log, const char *text)
{
	put_text(log, text);
	fputc('\0', log);
}

static void put_thread(struct checker *checker, FILE *text, FILE *log,
		       struct check_log_access *access, struct record record)
{
	const struct agent *agent = agent_of(checker, record);
	const struct grid *grid = agent->grid;
	const char *kernel = vgpu_notes_function(grid->program->notes, grid->function) ?: "?";
	struct vgpu_source_place place = vgpu_notes_place(grid->program->notes, record.pc);
	u32 x = record.thread % grid->block[0], y = record.thread / grid->block[0] % grid->block[1];
	u32 z = record.thread / grid->block[0] / grid->block[1];

	put_place(checker, text, " at", record);
	fputs(" in kernel ", text);
	put_symbol(text, kernel);
	fprintf(text, ", block (%u,%u,%u), thread (%u,%u,%u)\n", agent->index[0], agent->index[1],
		agent->index[2], x, y, z);

	*access = (struct check_log_access){
		.stream = access->stream,
		.block = { agent->index[0], agent->index[1], agent->index[2] },
		.thread = { x, y, z },
		.ptx_line = place.ptx_line,
		.line = place.line,
	};
	put_symbol(log, kernel);
	fputc('\0', log);
	log_string(log, place.file ?: "");
}

static void put_side(struct checker *checker, FILE *text, FILE *log,
		     struct check_log_access *access, const struct side *side)
{
	const struct grid *grid = agent_of(checker, side->record)->grid;
	unsigned long long stream = grid->operation->point.stream;

	fprintf(text, "    %s", side->action);
	log_string(log, side->action);
	access->stream = stream;
	if (grid->program) {
		put_thread(checker, text, log, access, side->record);
		return;
	}
	if (grid->host_op) {
		fputs(" by ", text);
		put_text(text, grid->host_op);
		fprintf(text, " in stream %llu\n", stream);
		log_string(log, grid->host_op);
		log_string(log, "");
		return;
	}
	if (stream)
		fprintf(text, " by a copy or fill in stream %llu\n", stream);
	else
		fputs(" by a copy that the host waited for\n", text);
	/* It has no kernel and no file. */
	log_string(log, "");
	log_string(log, "");
}

/* Writes the record's strings to @log, and returns what goes before them. */
static struct check_log_report put_report(struct checker *checker, FILE *text, FILE *log,
					  const struct report *report, const char *message)
{
	struct check_log_report header = { .is_warning = report->problem >= LEAK };
	char memory[TEXT_SIZE] = "";

	fprintf(text, "==%d== vgpu check: %s: %s: ", getpid(),
		header.is_warning ? "warning" : "error", problems[report->problem]);
	put_text(text, message);
	fputc('\n', text);
	describe_memory(checker, report, memory);
	log_string(log, problems[report->problem]);
	log_string(log, message);
	log_string(log, memory);

	for (int i = 0; i < 2 && report->sides[i].action; i++)
		put_side(checker, text, log, &header.accesses[header.nr_accesses++],
			 &report->sides[i]);
	if (memory[0]) {
		fputs("    ", text);
		put_text(text, memory);
		fputc('\n', text);
	}
	return header;
}

void report(struct checker *checker, const struct report *report, const char *format, ...)
{
	char message[TEXT_SIZE], *bytes[2];
	struct check_log_report header;
	FILE *text, *log;
	size_t sizes[2];
	va_list args;

	if (report->sides[0].action)
		checker->reports.seen |= BIT(report->problem);
	if (!is_new(checker, &checker->reports.instructions, report, false) ||
	    !is_new(checker, &checker->reports.lines, report, true))
		return;
	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);

	text = check_need(open_memstream(&bytes[0], &sizes[0]));
	log = check_need(open_memstream(&bytes[1], &sizes[1]));
	header = put_report(checker, text, log, report, message);
	if (fclose(text) || fclose(log))
		check_need(NULL);
	header.text_size = sizes[1];
	tool_log_append(checker->tool.log,
			(struct iovec[]){ { &header, sizeof(header) }, { bytes[1], sizes[1] } }, 2);
	tool_write(STDERR_FILENO, &(struct iovec){ bytes[0], sizes[0] }, 1);
	free(bytes[0]);
	free(bytes[1]);
}
