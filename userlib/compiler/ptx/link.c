// SPDX-License-Identifier: MIT
/* From texts to a module: which definition each name means, and what the module needs. */
#include <stdlib.h>
#include <string.h>

#include "ptx.h"

#define MAX_CONST_SIZE (64u << 10)

struct linker {
	struct ptx_module *module;
	const struct vgpu_ptx_text *texts;
	size_t nr_texts;
	/* It has one text of the program. Of several, a GPU's linker drops what no kernel reaches. */
	bool is_whole_program;
	struct failure failure;
	struct arena scratch;
	DECLARE_VECTOR(struct ptx_symbol *) needed;
};

struct ptx_named {
	const char *name;
	uint32_t index;
};

#define link_fail(linker, status, symbol, ...) \
	fail(&(linker)->failure, status, (symbol)->text->name, (symbol)->line, __VA_ARGS__)

static int rank(const struct ptx_symbol *symbol)
{
	static const int roles[] = {
		[VGPU_PTX_LIBRARY] = 0,
		[VGPU_PTX_PROGRAM] = 1,
		[VGPU_PTX_OVERRIDE] = 2,
	};

	return roles[symbol->text->role] * (PTX_VISIBLE + 1) + (int)symbol->linkage;
}

static void offer_definition(struct linker *linker, struct ptx_symbol *symbol)
{
	struct ptx_symbol *rival = symbol->name->global;

	if (rival && rank(rival) == rank(symbol) && symbol->linkage == PTX_VISIBLE &&
	    symbol->text->role == VGPU_PTX_PROGRAM)
		link_fail(linker, VGPU_PTX_LINK, symbol, "%.200s is also defined at %s:%u",
			  symbol->name->text, rival->text->name, rival->line);
	if (!rival || rank(symbol) > rank(rival) ||
	    (rank(symbol) == rank(rival) && symbol->linkage == PTX_COMMON &&
	     symbol->size > rival->size))
		symbol->name->global = symbol;
}

static struct ptx_symbol *chosen(struct ptx_symbol *symbol)
{
	if (symbol->linkage != PTX_STATIC)
		return symbol->name->global;
	return symbol->is_defined ? symbol : NULL;
}

static void resolve(struct linker *linker, struct ptx_symbol *symbol)
{
	struct ptx_symbol *definition = chosen(symbol);

	if (definition && definition->alias_of) {
		definition = chosen(definition->alias_of);
		if (!definition || !definition->function || definition->alias_of)
			link_fail(linker, VGPU_PTX_LINK, symbol, "%s is an alias of no function",
				  symbol->name->text);
	}
	/* Shared memory that nothing defines is the dynamic part. */
	if (!definition && symbol->space == VGPU_SPACE_SHARED)
		definition = symbol;
	if (definition && definition->space != symbol->space)
		link_fail(linker, VGPU_PTX_LINK, symbol, "%.200s is something else at %s:%u",
			  symbol->name->text, definition->text->name, definition->line);
	if (!definition && symbol->function && symbol->linkage != PTX_EXTERN &&
	    symbol->text->checked && linker->is_whole_program)
		link_fail(linker, VGPU_PTX_LINK, symbol, "%s has no body, and is not .extern",
			  symbol->name->text);
	symbol->definition = definition;
}

static void need(struct linker *linker, struct ptx_symbol *definition, bool takes_address)
{
	if (!definition)
		return;
	definition->address_taken |= takes_address;
	if (!definition->is_needed)
		PUSH(&linker->scratch, linker->needed, definition);
	definition->is_needed = true;
}

/* A table of virtual functions may name one that nothing defines; its address is 0. */
static void need_addresses(struct linker *linker, const struct ptx_symbol *variable)
{
	for (uint32_t i = 0; i < variable->relocations.count; i++) {
		const struct ptx_symbol *target = variable->relocations.at[i].symbol;

		if (!target->definition && !target->function)
			link_fail(linker, VGPU_PTX_LINK, variable, "%s is not defined",
				  target->name->text);
		if (target->space > VGPU_SPACE_CONST)
			link_fail(linker, VGPU_PTX_INVALID, variable, "%s has no fixed address",
				  target->name->text);
		need(linker, target->definition, true);
	}
}

/* NVIDIA's driver has functions of such names, so one that vgpu lacks is no fault of the text. */
static bool may_be_built_in(const char *name)
{
	static const char *const prefixes[] = { "cuda", "cnp", "__cuda", "__profile", "vfprintf" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
			return true;
	return false;
}

static void need_references(struct linker *linker, const struct ptx_function *function)
{
	for (uint32_t i = 0; i < function->references.count; i++) {
		const struct ptx_symbol *target = function->references.at[i].symbol;

		if (linker->is_whole_program && target->text->checked && target->function &&
		    !target->definition && !may_be_built_in(target->name->text))
			link_fail(linker, VGPU_PTX_LINK, target, "%s is not defined",
				  target->name->text);
		need(linker, target->definition, !function->references.at[i].is_call);
	}
}

static void find_needed(struct linker *linker)
{
	struct ptx_module *module = linker->module;

	for (uint32_t i = 0; i < module->symbols.count; i++)
		if (module->symbols.at[i]->text->role == VGPU_PTX_PROGRAM &&
		    module->symbols.at[i]->is_defined)
			need(linker, module->symbols.at[i]->definition, false);
	while (linker->needed.count) {
		const struct ptx_symbol *symbol = POP(linker->needed);

		need_addresses(linker, symbol);
		if (symbol->function)
			need_references(linker, symbol->function);
	}
}

static struct vgpu_ptx_kernel describe_kernel(struct arena *arena, const struct ptx_symbol *symbol)
{
	const struct ptx_function *function = symbol->function;
	struct vgpu_ptx_param *params = NEW_ARRAY(arena, struct vgpu_ptx_param,
						  function->params.count);
	struct vgpu_ptx_kernel kernel = {
		.name = symbol->name->text,
		.text = symbol->text->index,
		.params = params,
		.nr_params = function->params.count,
		.param_size = function->param_size,
		.clusters = function->clusters,
		.max_registers = function->max_registers,
		.min_blocks = function->min_blocks,
		.target = symbol->text->target,
		.version = symbol->text->version,
	};

	for (uint32_t i = 0; i < function->params.count; i++)
		params[i] = function->params.at[i].param;
	memcpy(kernel.max_threads, function->max_threads, sizeof(kernel.max_threads));
	memcpy(kernel.required_threads, function->required_threads,
	       sizeof(kernel.required_threads));
	return kernel;
}

static struct vgpu_ptx_variable describe_variable(const struct ptx_symbol *symbol)
{
	return (struct vgpu_ptx_variable){
		.name = symbol->name->text,
		.text = symbol->text->index,
		.space = symbol->space,
		.managed = symbol->managed,
		.opaque = symbol->opaque,
		.size = symbol->size,
		.align = symbol->align,
		.initial_size = symbol->initial.count,
	};
}

static void list_contents(struct linker *linker)
{
	struct ptx_module *module = linker->module;
	DECLARE_VECTOR(struct vgpu_ptx_variable) variables = {};
	DECLARE_VECTOR(struct vgpu_ptx_kernel) kernels = {};
	struct arena *arena = &module->arena;
	uint64_t const_size = 0;

	for (uint32_t i = 0; i < module->symbols.count; i++) {
		struct ptx_symbol *symbol = module->symbols.at[i];

		if (!symbol->is_needed || symbol->space > VGPU_SPACE_CONST)
			continue;
		if (symbol->is_variable) {
			symbol->number = variables.count;
			PUSH(arena, module->variables, symbol);
			PUSH(arena, variables, describe_variable(symbol));
		} else if (symbol->address_taken) {
			symbol->number = module->functions_with_id.count;
			PUSH(arena, module->functions_with_id, symbol);
		}
		if (symbol->function && symbol->function->is_kernel) {
			PUSH(arena, module->kernels, symbol);
			PUSH(arena, kernels, describe_kernel(arena, symbol));
		}
		if (symbol->space == VGPU_SPACE_CONST && symbol->text->role == VGPU_PTX_PROGRAM)
			const_size = align_up(const_size, symbol->align) + symbol->size;
		if (const_size > MAX_CONST_SIZE)
			link_fail(linker, VGPU_PTX_LIMIT, symbol,
				  "with %.200s, constant memory is over %u bytes",
				  symbol->name->text, MAX_CONST_SIZE);
	}
	module->public = (struct vgpu_ptx_module){ kernels.at, kernels.count, variables.at,
						   variables.count,
						   module->functions_with_id.count };
}

static int by_name(const void *left, const void *right)
{
	const struct ptx_named *a = left, *b = right;

	return strcmp(a->name, b->name) ?: (a->index > b->index) - (a->index < b->index);
}

static struct ptx_named *sort_names(struct arena *arena, const struct ptx_symbol *const *symbols,
				    uint32_t count)
{
	struct ptx_named *names = NEW_ARRAY(arena, struct ptx_named, count);

	for (uint32_t i = 0; i < count; i++)
		names[i] = (struct ptx_named){ symbols[i]->name->text, i };
	qsort(names, count, sizeof(*names), by_name);
	return names;
}

static void link_texts(void *arg)
{
	struct linker *linker = arg;
	struct arena arena = { .failure = &linker->failure };
	struct ptx_module *module = NEW(&arena, struct ptx_module);
	size_t nr_programs = 0;

	module->arena = arena;
	linker->module = module;
	for (size_t i = 0; i < linker->nr_texts; i++) {
		parse_text(module, &linker->scratch, &linker->texts[i], i);
		nr_programs += linker->texts[i].role == VGPU_PTX_PROGRAM;
	}
	linker->is_whole_program = nr_programs == 1;
	for (uint32_t i = 0; i < module->symbols.count; i++)
		if (module->symbols.at[i]->is_defined &&
		    module->symbols.at[i]->linkage != PTX_STATIC)
			offer_definition(linker, module->symbols.at[i]);
	for (uint32_t i = 0; i < module->symbols.count; i++)
		resolve(linker, module->symbols.at[i]);
	find_needed(linker);
	list_contents(linker);
	module->kernel_names = sort_names(&module->arena, module->kernels.at,
					  module->kernels.count);
	module->variable_names = sort_names(&module->arena, module->variables.at,
					    module->variables.count);
	module->arena.failure = NULL;
}

struct vgpu_ptx_module *vgpu_ptx_link(const struct vgpu_ptx_text *texts, size_t nr_texts,
				      struct vgpu_ptx_error *error)
{
	struct linker linker = { .texts = texts, .nr_texts = nr_texts, .failure.error = error };
	struct vgpu_ptx_module *module;
	bool linked;

	linker.scratch.failure = &linker.failure;
	linked = attempt(&linker.failure, link_texts, &linker);
	arena_free(&linker.scratch);
	module = linker.module ? &linker.module->public : NULL;
	if (linked)
		return module;
	vgpu_ptx_module_free(module);
	return NULL;
}

void vgpu_ptx_module_free(struct vgpu_ptx_module *module)
{
	if (module)
		arena_free(&((struct ptx_module *)module)->arena);
}

/* Static symbols of several texts may have the same name, and the first counts. */
static int find_name(const struct ptx_named *names, uint32_t count, const char *name)
{
	uint32_t low = 0, high = count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (strcmp(names[middle].name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low < count && !strcmp(names[low].name, name) ? (int)names[low].index : -1;
}

int vgpu_ptx_find_kernel(const struct vgpu_ptx_module *module, const char *name)
{
	return find_name(((const struct ptx_module *)module)->kernel_names, module->nr_kernels,
			 name);
}

int vgpu_ptx_find_variable(const struct vgpu_ptx_module *module, const char *name)
{
	return find_name(((const struct ptx_module *)module)->variable_names, module->nr_variables,
			 name);
}

uint64_t ptx_symbol_address(const struct ptx_symbol *definition,
			    const struct vgpu_ptx_placement *placement)
{
	if (definition->is_variable)
		return placement->addresses[definition->number];
	return placement->first_function_id + definition->number;
}

void vgpu_ptx_initial_value(const struct vgpu_ptx_module *module, uint32_t variable,
			    const struct vgpu_ptx_placement *placement, void *bytes)
{
	const struct ptx_symbol *symbol =
		((const struct ptx_module *)module)->variables.at[variable];

	if (symbol->initial.count)
		memcpy(bytes, symbol->initial.at, symbol->initial.count);
	for (uint32_t i = 0; i < symbol->relocations.count; i++) {
		const struct ptx_relocation *relocation = &symbol->relocations.at[i];
		const struct ptx_symbol *target = relocation->symbol->definition;
		uint64_t address = target ? ptx_symbol_address(target, placement) : 0;

		address = (address + relocation->addend) >> relocation->shift;
		for (uint32_t byte = 0; byte < relocation->size; byte++)
			((uint8_t *)bytes)[relocation->offset + byte] = address >> 8 * byte;
	}
}
