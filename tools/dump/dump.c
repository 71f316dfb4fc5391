// SPDX-License-Identifier: MIT
/* vgpu dump: turns a devcoredump into warps, masks and instructions. */
#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "analysis.h"
#include "command.h"
#include "input.h"
#include "notes.h"
#include "vgpu_dump.h"

/* Instructions to show on each side of one at which lanes are. */
#define CONTEXT 3

#define NAME_IN(names, index) name_in(names, sizeof(names) / sizeof((names)[0]), index)

static const char usage[] =
	"usage: vgpu dump FILE\n"
	"\n"
	"Prints the dump that a fault or a timeout left in /sys/class/devcoredump/*/data:\n"
	"the cause, where each warp was, and the code there. FILE may be - for standard input.\n";

static const struct command command = { "vgpu dump", usage, false };

static const char *const packets[] = {
	[0] = "none",
	[VGPU_PACKET_LAUNCH] = "launch",
	[VGPU_PACKET_COPY] = "copy",
	[VGPU_PACKET_FILL] = "fill",
	[VGPU_PACKET_TIMESTAMP] = "timestamp",
	[VGPU_PACKET_FENCE] = "fence",
};

static const char *const accesses[] = {
	[VGPU_ACCESS_READ] = "read",
	[VGPU_ACCESS_WRITE] = "write",
	[VGPU_ACCESS_ATOMIC] = "atomic",
};

static const char *const spaces[] = {
	[VGPU_SPACE_GENERIC] = "generic", [VGPU_SPACE_GLOBAL] = "global",
	[VGPU_SPACE_CONST] = "constant",  [VGPU_SPACE_SHARED] = "shared",
	[VGPU_SPACE_LOCAL] = "local",	  [VGPU_SPACE_PARAM] = "parameter",
};

static const char *const states[] = {
	[VGPU_DUMP_READY] = "ready",
	[VGPU_DUMP_YIELDED] = "polling",
	[VGPU_DUMP_AT_WARP_SYNC] = "warp sync",
	[VGPU_DUMP_AT_BARRIER] = "barrier",
};

/* All but the fault may be missing. The pointers lead into the file. */
struct dump {
	const char *name;
	const struct vgpu_fault *fault;
	const struct vgpu_dump_job *job;
	const struct vgpu_packet_launch *launch;
	const struct vgpu_dump_path **paths;
	size_t nr_paths;

	const __u64 *constants;
	uint32_t nr_constants;
	const struct vgpu_insn *insns;
	uint32_t nr_insns;
	struct vgpu_notes *notes;
};

static const char *name_in(const char *const *names, size_t count, uint32_t index)
{
	return index < count && names[index] ? names[index] : "unknown";
}

/* Names come from whoever loaded the program, and whoever reads a dump is root. */
static void put_name(const char *name)
{
	for (; *name; name++)
		putchar(isprint((unsigned char)*name) ? *name : '?');
}

static const void *contents(const struct dump *dump, const struct vgpu_dump_section *section,
			    uint64_t size)
{
	if (section->size < size)
		die("%s is damaged: a section of type %u is too short", dump->name, section->type);
	return section + 1;
}

static void read_image(struct dump *dump, const struct vgpu_dump_section *section)
{
	const struct vgpu_image_header *header = contents(dump, section, sizeof(*header));
	uint64_t constants = sizeof(*header) +
			     header->nr_functions * sizeof(struct vgpu_image_function);
	uint64_t insns = constants + header->nr_constants * sizeof(__u64);
	const char *image = contents(dump, section,
				     insns + header->nr_insns * sizeof(struct vgpu_insn));

	if (dump->notes)
		die("%s is damaged: it has two programs", dump->name);
	dump->constants = (const void *)(image + constants);
	dump->nr_constants = header->nr_constants;
	dump->insns = (const void *)(image + insns);
	dump->nr_insns = header->nr_insns;
	dump->notes = need(vgpu_notes_read(image, section->size));
}

static void read_section(struct dump *dump, const struct vgpu_dump_section *section)
{
	const struct vgpu_packet *packet;

	switch (section->type) {
	case VGPU_DUMP_FAULT:
		dump->fault = contents(dump, section, sizeof(*dump->fault));
		break;
	case VGPU_DUMP_JOB:
		dump->job = contents(dump, section, sizeof(*dump->job));
		break;
	case VGPU_DUMP_PACKET:
		packet = contents(dump, section, sizeof(*packet));
		if (packet->type == VGPU_PACKET_LAUNCH)
			dump->launch = contents(dump, section,
						offsetof(struct vgpu_packet_launch, cluster));
		break;
	case VGPU_DUMP_IMAGE:
		read_image(dump, section);
		break;
	case VGPU_DUMP_PATH:
		dump->paths[dump->nr_paths++] = contents(dump, section, sizeof(**dump->paths));
		break;
	default:
		break;
	}
}

static void read_dump(struct dump *dump, const char *data, size_t size)
{
	const struct vgpu_dump_header *header = (const void *)data;

	if (size < sizeof(*header) || header->magic != VGPU_DUMP_MAGIC)
		die("%s is not a vgpu dump", dump->name);
	if (header->version != VGPU_DUMP_VERSION)
		die("%s has version %u, and this program reads %u", dump->name, header->version,
		    VGPU_DUMP_VERSION);

	dump->paths = need(calloc(size / sizeof(**dump->paths) + 1, sizeof(void *)));
	for (size_t at = sizeof(*header); at < size;) {
		const struct vgpu_dump_section *section = (const void *)(data + at);

		at += sizeof(*section);
		if (at > size || section->size > size - at)
			die("%s is cut short", dump->name);
		read_section(dump, section);
		at += (section->size + 7ull) & ~7ull;
	}
	if (!dump->fault)
		die("%s is cut short", dump->name);
}

static void print_launch(const struct dump *dump)
{
	const struct vgpu_packet_launch *launch = dump->launch;
	const struct vgpu_fault *fault = dump->fault;
	const char *name = dump->notes ? vgpu_notes_function(dump->notes, fault->function) : NULL;

	fputs("kernel:  ", stdout);
	put_name(name ?: "unnamed");
	printf(" (function %u of program %u)\n", fault->function, fault->program);
	printf("launch:  function %u, grid (%u,%u,%u), block (%u,%u,%u)\n", launch->function,
	       launch->grid[0], launch->grid[1], launch->grid[2], launch->block[0],
	       launch->block[1], launch->block[2]);
	printf("place:   block (%u,%u,%u), thread (%u,%u,%u), instruction %u\n", fault->block[0],
	       fault->block[1], fault->block[2], fault->thread[0], fault->thread[1],
	       fault->thread[2], fault->pc);
}

static void print_cause(const struct dump *dump)
{
	const struct vgpu_fault *fault = dump->fault;

	printf("cause:   %s\n", vgpu_fault_name(fault->reason));
	if (fault->access)
		printf("access:  %s of %u bytes at %s address 0x%llx\n",
		       NAME_IN(accesses, fault->access), fault->size, NAME_IN(spaces, fault->space),
		       fault->address);
	if (dump->job)
		printf("job:     %llu, after %.3f ms, at packet %u of %u (%s)\n", dump->job->number,
		       (double)dump->job->run_ns / 1e6, dump->job->packet + !!fault->packet,
		       dump->job->nr_packets, NAME_IN(packets, fault->packet));
	if (dump->launch)
		print_launch(dump);
}

static void print_paths(const struct dump *dump)
{
	printf("\n SM  %-18s warp  lanes     depth  state      instruction\n", "block");
	for (size_t i = 0; i < dump->nr_paths; i++) {
		const struct vgpu_dump_path *path = dump->paths[i];
		char block[40];

		snprintf(block, sizeof(block), "(%u,%u,%u)", path->block[0], path->block[1],
			 path->block[2]);
		printf("%3u  %-18s %4u  %08x  %5u  %-9s  %u\n", path->sm, block, path->warp,
		       path->mask, path->call_depth, NAME_IN(states, path->state), path->pc);
	}
}

static void print_insn(const struct dump *dump, uint32_t pc, uint32_t nr_lanes)
{
	struct vgpu_source_place place = vgpu_notes_place(dump->notes, pc);
	char text[VGPU_INSN_TEXT_SIZE];

	vgpu_format_insn(&dump->insns[pc], dump->constants, dump->nr_constants, text);
	printf("%2s %6u  %s", nr_lanes ? "=>" : "", pc, text);
	if (nr_lanes)
		printf("\t// %u lanes", nr_lanes);
	if (nr_lanes && place.function) {
		fputs(" in ", stdout);
		put_name(place.function);
	}
	if (nr_lanes && (place.file || place.ptx_line)) {
		fputs(" at ", stdout);
		put_name(place.file ?: "PTX");
		printf(":%u", place.file ? place.line : place.ptx_line);
	}
	putchar('\n');
}

static void print_code(const struct dump *dump)
{
	uint32_t *lanes_at = need(calloc(dump->nr_insns + 1, sizeof(*lanes_at)));
	uint32_t next = 0;

	for (size_t i = 0; i < dump->nr_paths; i++)
		if (dump->paths[i]->pc < dump->nr_insns)
			lanes_at[dump->paths[i]->pc] += __builtin_popcount(dump->paths[i]->mask);

	for (uint32_t pc = 0; pc < dump->nr_insns; pc++) {
		if (!lanes_at[pc])
			continue;
		if (!next || pc > next + CONTEXT) {
			putchar('\n');
			next = pc > CONTEXT ? pc - CONTEXT : 0;
		}
		for (; next <= pc + CONTEXT && next < dump->nr_insns; next++)
			print_insn(dump, next, lanes_at[next]);
	}
	free(lanes_at);
}

int main(int argc, char **argv)
{
	static const struct option options[] = { { "help", no_argument, NULL, 'h' }, {} };
	struct vgpu_ptx_text file;
	struct dump dump = {};
	int option;

	command_start(&command, argv);
	option = getopt_long(argc, argv, "h", options, NULL);
	if (option != -1)
		command_other_option(option);
	if (optind != argc - 1)
		command_misuse("it takes one file, not %d", argc - optind);

	file = read_input(argv[optind]);
	dump.name = file.name;
	read_dump(&dump, file.data, file.size);

	print_cause(&dump);
	if (dump.nr_paths)
		print_paths(&dump);
	if (dump.notes) {
		print_code(&dump);
		vgpu_notes_free(dump.notes);
	}
	free(dump.paths);
	free((void *)file.data);
	flush_stdout();
	return 0;
}
