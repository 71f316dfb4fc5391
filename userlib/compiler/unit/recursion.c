// SPDX-License-Identifier: MIT
/* Orders the units with callees first, and finds those that can call themselves. */
#include "compilation.h"

/* Tarjan's search for strongly connected parts. */
struct visit {
	struct unit *parent;
	uint32_t number, low, next_callee;
};

struct search {
	struct compilation *c;
	struct visit *visits;
	uint32_t count;
	DECLARE_VECTOR(struct unit *) open;
};

static void enter(struct search *search, struct unit *unit, struct unit *parent)
{
	search->count++;
	search->visits[unit->index] = (struct visit){ parent, search->count, search->count };
	PUSH(&search->c->scratch, search->open, unit);
}

static void close_cycle(struct search *search, struct unit *root)
{
	bool is_alone = search->open.at[search->open.count - 1] == root;
	struct compilation *c = search->c;
	struct unit *unit;

	do {
		unit = POP(search->open);
		unit->cycle = root->index + 1;
		unit->is_recursive |= !is_alone;
		c->needs_stack |= unit->is_recursive;
		PUSH(&c->arena, c->bottom_up, unit);
	} while (unit != root);
}

static void search_from(struct search *search, struct unit *unit)
{
	enter(search, unit, NULL);
	while (unit) {
		struct visit *visit = &search->visits[unit->index];
		struct unit *callee;

		if (visit->next_callee == unit->callees.count) {
			if (visit->low == visit->number)
				close_cycle(search, unit);
			unit = visit->parent;
			continue;
		}
		callee = unit->callees.at[visit->next_callee];
		if (!search->visits[callee->index].number) {
			enter(search, callee, unit);
			unit = callee;
			continue;
		}
		unit->is_recursive |= callee == unit;
		if (!callee->cycle && search->visits[callee->index].low < visit->low)
			visit->low = search->visits[callee->index].low;
		visit->next_callee++;
	}
}

void order_units(struct compilation *c)
{
	struct search search = { c, NEW_ARRAY(&c->scratch, struct visit, c->units.count) };

	for (uint32_t i = 0; i < c->units.count; i++)
		if (!search.visits[i].number)
			search_from(&search, c->units.at[i]);
}
