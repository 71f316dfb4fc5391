// SPDX-License-Identifier: MIT
/* The list of passes, and what happens after each. */
#include <string.h>

#include "../codegen/codegen.h"
#include "../lower/lower.h"
#include "../opt/opt.h"
#include "passes.h"

const struct pass passes[] = {
	{ "lower", .run_on_unit = lower_unit },

	/* Contracting floats changes results, so it comes first and does not depend on the rest. */
	{ "dead", remove_dead_code, PASS_COUNTS_USES },
	{ "fma", contract_floats },

	{ "simplify", simplify, PASS_OPTIMISES | PASS_COUNTS_USES },
	{ "select", convert_branches, PASS_OPTIMISES },
	{ "simplify", simplify, PASS_OPTIMISES | PASS_COUNTS_USES },
	{ "spaces", infer_spaces, PASS_OPTIMISES },
	{ "narrow", narrow_values, PASS_OPTIMISES },
	{ "select", convert_branches, PASS_OPTIMISES },
	{ "simplify", simplify, PASS_OPTIMISES | PASS_COUNTS_USES },

	/* These move and repeat instructions, which simplifying again would undo. */
	{ "invariants", hoist_invariants, PASS_OPTIMISES | PASS_COUNTS_USES },
	{ "mad", contract_integers, PASS_OPTIMISES },
	{ "sink", sink_updates, PASS_OPTIMISES },
	{ "addresses", rematerialise_addresses, PASS_OPTIMISES },
	{ "dead", remove_dead_code, PASS_COUNTS_USES },

	{ "copies", replace_phis },
	{ "constants", .run_on_unit = pool_constants },
	{ "assign", .run_on_unit = assign_registers },
	{ "allocate", add_spill_code },
	{ "layout", finish_layout },
	{ "checkpoint", .flags = PASS_FOR_TRANSACTIONS, .run_on_unit = add_checkpoints },
	{},
};

bool wants_dump(const struct compilation *c, const char *stage)
{
	return c->dump && (strstr(c->dump, stage) || !strcmp(c->dump, "all"));
}

static void validate(const struct compilation *c, const struct unit *unit, const struct pass *pass)
{
	ir_validate(unit->code);
	if (pass->flags & PASS_COUNTS_USES)
		ir_validate_uses(unit->code);
	if (unit->code->form == IR_FORM_ASSIGNED)
		validate_places(c, unit);
}

void run_pass(struct compilation *c, struct unit *unit, const struct pass *pass)
{
	if ((pass->flags & PASS_OPTIMISES && !c->optimise) ||
	    (pass->flags & PASS_FOR_TRANSACTIONS && !c->has_transactions))
		return;
	if (pass->run)
		pass->run(unit->code);
	else
		pass->run_on_unit(c, unit);
	arena_free(&c->scratch);
	unit->code->stage = pass->name;
	if (wants_dump(c, pass->name))
		ir_dump(unit->code, stderr);
	if (c->validate) {
		validate(c, unit, pass);
		arena_free(&c->scratch);
	}
}
