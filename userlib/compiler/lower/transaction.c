// SPDX-License-Identifier: MIT
/* The instructions that begin and commit a transaction. */
#include "state.h"

/* tx.begin gets its target from add_checkpoints(). */
static void lower_pmevent(struct lower *l)
{
	take_flag(l, "mask");
	operand(l, 0);
	if (ptx_is_event(l->now.statement, PTX_EVENT_BEGIN))
		emit(l, VGPU_OP_TX_BEGIN, 0, 0, NULL, 0);
	else if (ptx_is_event(l->now.statement, PTX_EVENT_COMMIT))
		emit(l, VGPU_OP_TX_COMMIT, 0, 0, NULL, 0);
}

const struct lower_rule lower_transaction_rules[] = {
	{ "pmevent", lower_pmevent,
	  .limits = "14 begins and 15 commits a [transaction](tm.md); others do nothing" },
	{},
};
