// SPDX-License-Identifier: MIT
/* Lays out the variables in shared memory, and those in local memory that belong to no function. */
#include <stdlib.h>

#include "compilation.h"
#include "vgpu_packets.h"

#define SHARED_GAP 128
#define MAX_SPACED_SHARED (32u << 10)

static int compare_declarations(const void *a, const void *b)
{
	const struct ptx_symbol *first = (*(struct placed_variable *const *)a)->symbol;
	const struct ptx_symbol *second = (*(struct placed_variable *const *)b)->symbol;

	if (first->is_defined != second->is_defined)
		return first->is_defined ? -1 : 1;
	return first->index < second->index ? -1 : 1;
}

static uint32_t shared_gap(const struct compilation *c)
{
	uint64_t size = 0;

	for (uint32_t i = 0; c->space_shared && i < c->shared.count; i++)
		size += c->shared.at[i]->symbol->size + c->shared.at[i]->symbol->align +
			2 * SHARED_GAP;
	return size && size <= MAX_SPACED_SHARED ? SHARED_GAP : 0;
}

/* Variables keep the order of their declarations. All extern ones name the dynamic part. */
static void lay_out_shared(struct compilation *c)
{
	struct placed_variable **variables = c->shared.at;
	uint32_t count = c->shared.count, gap = shared_gap(c);
	uint64_t size = c->reserved_shared_size;

	if (count)
		qsort(variables, count, sizeof(struct placed_variable *), compare_declarations);
	for (uint32_t i = 0; i < count; i++) {
		const struct ptx_symbol *symbol = variables[i]->symbol;

		size += symbol->is_defined ? gap : 0;
		size = align_up(size,
				symbol->is_defined || symbol->align > 16 ? symbol->align : 16);
		variables[i]->offset = size;
		size += symbol->is_defined ? symbol->size + gap : 0;
		if (size > VGPU_MAX_SHARED_SIZE)
			fail(&c->failure, VGPU_PTX_LIMIT, symbol->text->name, symbol->line,
			     "with %.200s, static shared memory is over %u bytes",
			     symbol->name->text, VGPU_MAX_SHARED_SIZE);
	}
	c->shared_size = size;
	for (uint32_t i = 0; i < count; i++)
		if (!variables[i]->symbol->is_defined)
			variables[i]->offset = size;
}

static void lay_out_thread_variables(struct compilation *c)
{
	for (uint32_t i = 0; i < c->thread_variables.count; i++) {
		struct placed_variable *variable = c->thread_variables.at[i];
		const struct ptx_symbol *symbol = variable->symbol;

		variable->offset = align_up(c->frames_start, symbol->align);
		if (variable->offset + symbol->size > VGPU_MAX_LOCAL_SIZE)
			fail(&c->failure, VGPU_PTX_LIMIT, symbol->text->name, symbol->line,
			     "%.200s does not fit local memory", symbol->name->text);
		c->frames_start = align_up(variable->offset + symbol->size, FRAME_ALIGN);
	}
}

void lay_out_variables(struct compilation *c)
{
	lay_out_shared(c);
	lay_out_thread_variables(c);
}

uint32_t variable_offset(struct compilation *c, const struct ptx_symbol *definition)
{
	const struct placed_variable *variable = *map_slot(&c->arena, &c->placed,
							   definition->index);

	return variable->offset;
}

struct span constant_span(struct compilation *c)
{
	const struct vgpu_ptx_module *module = &c->module->public;
	uint64_t start = UINT64_MAX, end = 0;
	struct span span;

	if (c->constant_span)
		return *c->constant_span;
	for (uint32_t i = 0; i < module->nr_variables; i++) {
		uint64_t at = c->placement->addresses[i], size = module->variables[i].size;

		if (module->variables[i].space == VGPU_SPACE_CONST) {
			start = at < start ? at : start;
			end = at + size > end ? at + size : end;
		}
	}
	span = end ? (struct span){ start, end - start } : (struct span){};
	c->constant_span = arena_copy(&c->arena, &span, sizeof(span));
	return span;
}
