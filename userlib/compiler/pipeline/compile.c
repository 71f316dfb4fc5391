// SPDX-License-Identifier: MIT
/* Compiles one kernel: finds its units, takes each through the passes, and writes the image. */
#include <stdlib.h>
#include <string.h>

#include "../assembly.h"
#include "../codegen/codegen.h"
#include "passes.h"
#include "vgpu_packets.h"

struct request {
	struct compilation c;
	uint32_t kernel;
	struct vgpu_ptx_program *program;
};

static void compile_unit(struct compilation *c, struct unit *unit)
{
	for (const struct pass *pass = passes; pass->name; pass++)
		run_pass(c, unit, pass);
	if (!unit->code->on_stack)
		raise_to(&unit->footprint.local_size,
			 unit->code->frame_base + unit->code->frame_size);
	if (unit->footprint.local_size > VGPU_MAX_LOCAL_SIZE)
		function_fail(c, VGPU_PTX_LIMIT, unit->function,
			      "%.200s needs over %u bytes of local memory a thread",
			      unit->code->name, VGPU_MAX_LOCAL_SIZE);
}

static void cover(struct footprint *footprint, const struct footprint *other)
{
	for (enum ir_file file = 0; file < IR_NR_FILES; file++)
		raise_to(&footprint->long_registers[file], other->long_registers[file]);
	raise_to(&footprint->local_size, other->local_size);
	raise_to(&footprint->call_depth, other->call_depth);
	footprint->leaves_transaction |= other->leaves_transaction;
}

/* The units of a cycle share one footprint. Those of their own are still empty here. */
static void compile_cycle(struct compilation *c, struct unit **units, uint32_t count)
{
	struct footprint callees = { .local_size = c->frames_start }, total;

	for (uint32_t i = 0; i < count; i++)
		for (uint32_t j = 0; j < units[i]->callees.count; j++)
			cover(&callees, &units[i]->callees.at[j]->footprint);
	total = callees;
	for (uint32_t i = 0; i < count; i++) {
		units[i]->callees_footprint = callees;
		if (!units[i]->function) {
			/* So that a call with no possible target faults for that reason. */
			raise_to(&total.call_depth, 1);
			continue;
		}
		if (!units[i]->is_emitted)
			continue;
		compile_unit(c, units[i]);
		cover(&total, &units[i]->footprint);
		total.call_depth += !units[i]->function->is_kernel;
	}
	for (uint32_t i = 0; i < count; i++)
		units[i]->footprint = total;
}

static struct footprint compile_units(struct compilation *c)
{
	struct unit **units = c->bottom_up.at;
	struct footprint all = {};
	uint32_t end;

	for (uint32_t first = 0; first < c->bottom_up.count; first = end) {
		for (end = first;
		     end < c->bottom_up.count && units[end]->cycle == units[first]->cycle;)
			end++;
		compile_cycle(c, units + first, end - first);
		cover(&all, &units[first]->footprint);
	}
	if (all.call_depth > VGPU_MAX_CALL_DEPTH)
		function_fail(c, VGPU_PTX_LIMIT, c->units.at[0]->function,
			      "calls are nested over %u deep", VGPU_MAX_CALL_DEPTH);
	return all;
}

/* Puts the program, its image and its names into one block of malloc(). */
static struct vgpu_ptx_program *export_program(struct compilation *c,
					       const struct vgpu_ptx_program *from)
{
	uint32_t nr_names = c->library_symbols.count;
	size_t image_at = align_up(sizeof(*from) + nr_names * sizeof(char *), 8);
	size_t size = image_at + from->image_size;
	struct vgpu_ptx_program *program;
	const char **names;
	char *next;

	for (uint32_t i = 0; i < nr_names; i++)
		size += c->library_symbols.at[i]->name->length + 1;
	program = malloc(size);
	if (!program)
		fail(&c->failure, VGPU_PTX_NO_MEMORY, NULL, 0, "the compiler is out of memory");
	names = (const char **)(program + 1);
	next = (char *)program + image_at;
	*program = *from;
	program->image = next;
	program->library_symbols = names;
	program->nr_library_symbols = nr_names;
	next = mempcpy(next, from->image, from->image_size);
	for (uint32_t i = 0; i < nr_names; i++) {
		names[i] = next;
		next = stpcpy(next, c->library_symbols.at[i]->name->text) + 1;
	}
	return program;
}

static void compile_kernel(void *arg)
{
	struct request *request = arg;
	struct compilation *c = &request->c;
	struct vgpu_ptx_program program = {};
	const struct vgpu_image_header *header;
	struct footprint footprint;
	struct vgpu_ptx_error ignored;

	if (request->kernel >= c->module->kernels.count)
		fail(&c->failure, VGPU_PTX_LINK, NULL, 0, "the module has no kernel %u",
		     request->kernel);
	c->rules = NEW_ARRAY(&c->arena, const struct lower_rule *, c->module->nr_opcodes);
	build_call_graph(c, c->module->kernels.at[request->kernel]);
	lay_out_variables(c);
	order_units(c);
	choose_inlining(c);
	if (wants_dump(c, "reach"))
		dump_units(c, stderr);
	footprint = compile_units(c);
	header = encode_image(c, footprint.local_size, &program.image_size);
	if (wants_dump(c, "encode"))
		vgpu_disassemble(header, program.image_size, stderr, &ignored);
	program.image = header;
	program.shared_size = c->shared_size - c->reserved_shared_size;
	program.local_size = footprint.local_size;
	program.call_depth = footprint.call_depth;
	program.needs_stack = c->needs_stack;
	program.most_live = c->most_live;
	program.nr_r = header->nr_r;
	program.nr_d = header->nr_d;
	program.nr_p = header->nr_p;
	request->program = export_program(c, &program);
}

static bool environment_has(const char *name, const char *value)
{
	return !strcmp(getenv(name) ?: "", value);
}

struct vgpu_ptx_program *vgpu_ptx_compile(const struct vgpu_ptx_module *module, uint32_t kernel,
					  const struct vgpu_ptx_placement *placement,
					  unsigned int flags, struct vgpu_ptx_error *error)
{
	struct request request = { .kernel = kernel };
	struct compilation *c = &request.c;

	c->module = (const struct ptx_module *)module;
	c->placement = placement;
	c->optimise = !(flags & VGPU_PTX_NO_OPTIMISE) && !environment_has("VGPU_OPTIMISE", "0");
	c->validate = flags & VGPU_PTX_VALIDATE || environment_has("VGPU_VALIDATE", "1");
	c->space_shared = flags & VGPU_PTX_SPACE_SHARED;
	c->notices = flags & VGPU_PTX_NOTICES;
	c->dump = getenv("VGPU_DUMP");
	c->failure.error = error;
	c->arena.failure = &c->failure;
	c->scratch.failure = &c->failure;
	attempt(&c->failure, compile_kernel, &request);
	arena_free(&c->scratch);
	arena_free(&c->arena);
	return request.program;
}

void vgpu_ptx_program_free(struct vgpu_ptx_program *program)
{
	free(program);
}

bool vgpu_ptx_program_uses(const struct vgpu_ptx_program *program, const char *library_symbol)
{
	for (uint32_t i = 0; i < program->nr_library_symbols; i++)
		if (!strcmp(program->library_symbols[i], library_symbol))
			return true;
	return false;
}
