// SPDX-License-Identifier: MIT
/* Chooses the functions whose calls are replaced by their body. */
#include "compilation.h"

/* In statements. A call costs about as much as a tiny function. */
#define TINY_FUNCTION 24
#define SMALL_FUNCTION 400
#define MAX_GROWTH 20000
#define MAX_INLINE_DEPTH 32

static bool can_inline(const struct compilation *c, const struct unit *unit)
{
	/* A library's notices are reported at the line of the call. */
	if (c->notices && unit->function->symbol->text->role == VGPU_PTX_LIBRARY)
		return false;
	return !unit->function->is_kernel && !unit->function->uses_alloca && !unit->is_recursive &&
	       unit->inline_depth < MAX_INLINE_DEPTH;
}

void choose_inlining(struct compilation *c)
{
	uint64_t budget = MAX_GROWTH;

	for (uint32_t i = 0; i < c->bottom_up.count; i++) {
		struct unit *unit = c->bottom_up.at[i];
		uint64_t growth;

		if (!unit->function)
			continue;
		unit->nr_statements = unit->function->nr_statements;
		for (uint32_t j = 0; j < unit->callees.count; j++) {
			const struct unit *callee = unit->callees.at[j];

			if (callee->is_inlined) {
				unit->nr_statements += callee->nr_statements;
				raise_to(&unit->inline_depth, callee->inline_depth + 1);
			}
		}
		growth = (uint64_t)unit->nr_statements * (unit->nr_callers - 1);
		if (unit->nr_statements <= TINY_FUNCTION)
			growth = 0;
		unit->is_inlined = c->optimise && can_inline(c, unit) &&
				   (!growth ||
				    (unit->nr_statements <= SMALL_FUNCTION && growth <= budget));
		if (unit->is_inlined)
			budget -= growth;
		else
			unit->is_emitted = true;
	}
}
