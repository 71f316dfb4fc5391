// SPDX-License-Identifier: MIT
/* Finds the functions and variables that a kernel can reach, and which function calls which. */
#include "compilation.h"
#include "convention.h"

struct search {
	struct compilation *c;
	struct map seen;
	DECLARE_VECTOR(const struct ptx_symbol *) variables;
};

static struct unit *find_unit(struct compilation *c, struct map *map, uint64_t key,
			      const struct ptx_function *function)
{
	void **slot = map_slot(&c->arena, map, key);
	struct unit *unit = *slot;

	if (!unit) {
		unit = NEW(&c->arena, struct unit);
		unit->function = function;
		unit->index = c->units.count;
		unit->is_emitted = function && function->is_kernel;
		*slot = unit;
		PUSH(&c->arena, c->units, unit);
	}
	return unit;
}

struct unit *unit_of(struct compilation *c, const struct ptx_symbol *definition)
{
	return find_unit(c, &c->direct, definition->index, definition->function);
}

static void add_call(struct compilation *c, struct unit *caller, struct unit *callee)
{
	callee->nr_callers++;
	PUSH(&c->arena, caller->callees, callee);
}

/* Another kernel may have stored the pointer, so any function with an id and that signature counts. */
struct unit *unit_of_signature(struct compilation *c, uint64_t signature)
{
	uint32_t known = c->units.count;
	struct unit *unit = find_unit(c, &c->indirect, signature, NULL);

	for (uint32_t i = 0; unit->index == known && i < c->module->functions_with_id.count; i++) {
		const struct ptx_symbol *target = c->module->functions_with_id.at[i];

		if (!target->function->is_kernel &&
		    ptx_function_signature(target->function) == signature) {
			add_call(c, unit, unit_of(c, target));
			unit_of(c, target)->is_emitted = true;
		}
	}
	return unit;
}

/* Returns false if the symbol was seen before. */
static bool see(struct search *search, const struct ptx_symbol *symbol)
{
	struct compilation *c = search->c;
	void **slot = map_slot(&c->scratch, &search->seen, symbol->index);

	if (*slot)
		return false;
	*slot = search;
	if (symbol->text->role != VGPU_PTX_PROGRAM)
		PUSH(&c->arena, c->library_symbols, symbol);
	return true;
}

/* With the address of a kernel, the program can launch it. */
static void visit_address(struct search *search, const struct ptx_symbol *symbol)
{
	if (symbol && symbol->function && symbol->function->is_kernel) {
		if (symbol->function->clusters.are_required || symbol->function->clusters.shape[0])
			function_fail(search->c, VGPU_PTX_UNSUPPORTED, symbol->function,
				      "%.200s has clusters, so a kernel cannot launch it",
				      symbol->name->text);
		unit_of(search->c, symbol);
	}
	if (symbol && symbol->is_variable && see(search, symbol))
		PUSH(&search->c->scratch, search->variables, symbol);
}

static void visit_variables(struct search *search)
{
	struct compilation *c = search->c;

	while (search->variables.count) {
		const struct ptx_symbol *symbol = POP(search->variables);
		struct placed_variable *variable;

		for (uint32_t i = 0; i < symbol->relocations.count; i++)
			visit_address(search, symbol->relocations.at[i].symbol->definition);
		if (symbol->space <= VGPU_SPACE_CONST)
			continue;
		variable = NEW(&c->arena, struct placed_variable);
		variable->symbol = symbol;
		*map_slot(&c->arena, &c->placed, symbol->index) = variable;
		if (symbol->space == VGPU_SPACE_SHARED)
			PUSH(&c->arena, c->shared, variable);
		else
			PUSH(&c->arena, c->thread_variables, variable);
	}
}

static void visit_unit(struct search *search, struct unit *unit)
{
	const struct ptx_function *function = unit->function;
	struct compilation *c = search->c;

	see(search, function->symbol);
	c->needs_stack |= function->uses_alloca;
	c->exposes_params |= function->exposes_params;
	if (function->uses_reserved_shared)
		c->reserved_shared_size = RESERVED_SHARED_SIZE;
	c->has_ranked_addresses |= function->uses_ranks;
	c->has_transactions |= ptx_begins_transaction(function);
	if (!function->is_kernel)
		raise_to(&c->frames_start, argument_area_size(function));
	for (uint32_t i = 0; i < function->references.count; i++) {
		const struct ptx_symbol *symbol = function->references.at[i].symbol->definition;

		if (!function->references.at[i].is_call)
			visit_address(search, symbol);
		else if (symbol && symbol->function && !symbol->function->is_kernel)
			add_call(c, unit, unit_of(c, symbol));
	}
	for (uint32_t i = 0; i < function->indirect_calls.count; i++)
		add_call(c, unit, unit_of_signature(c, function->indirect_calls.at[i]));
	visit_variables(search);
}

void build_call_graph(struct compilation *c, const struct ptx_symbol *kernel)
{
	struct search search = { c };

	unit_of(c, kernel);
	for (uint32_t i = 0; i < c->units.count; i++)
		if (c->units.at[i]->function)
			visit_unit(&search, c->units.at[i]);
}

void dump_units(const struct compilation *c, FILE *out)
{
	fputs("== reach, callees first\n", out);
	for (uint32_t i = 0; i < c->bottom_up.count; i++) {
		const struct unit *unit = c->bottom_up.at[i];

		fprintf(out, "%u %s: %u statements%s%s%s; calls", unit->index,
			unit->function ? unit->function->symbol->name->text : "(indirect)",
			unit->nr_statements, unit->is_recursive ? ", recursive" : "",
			unit->is_inlined ? ", inlined" : "", unit->is_emitted ? ", emitted" : "");
		for (uint32_t j = 0; j < unit->callees.count; j++)
			fprintf(out, " %u", unit->callees.at[j]->index);
		fputs("\n", out);
	}
}
