// SPDX-License-Identifier: MIT
/*
 * Checks who takes part in a barrier, or in an instruction with a mask. Threads that have exited
 * hold nobody up, so returning early is fine. A thread that went around the instruction, and did
 * some of the work that follows it, is told by its last store, or for a barrier its last branch.
 */
#include "check.h"
#include "opcodes.h"

static struct record last_store_of(const struct step *step, u32 lane)
{
	struct record record = step_record(step, lane);
	u32 after = step->warp->threads[lane].last_store;

	record.pc = after - 1;
	return after ? record : (struct record){};
}

void converge_branch(const struct step *step)
{
	u32 *last = step->warp->last_branch, lanes = step->lanes, after = step->pc + 1;

	if (lanes == U32_MAX)
		for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++)
			last[lane] = after;
	else
		for_each_lane(lane, lanes)
			last[lane] = after;
}

void converge_exit(const struct step *step)
{
	struct block *block = step->block;

	step->warp->exited |= step->lanes;
	if (step->lanes == step->view->alive)
		block->live_warps &= ~BIT(step->view->warp);
	for_each_lane(lane, step->lanes) {
		u32 after = max(step->warp->threads[lane].last_store,
				step->warp->last_branch[lane]);

		if (after > block->last_exit.pc + 1u) {
			block->last_exit = step_record(step, lane);
			block->last_exit.pc = after - 1;
		}
	}
}

static bool went_around(const struct step *step, struct record store)
{
	struct program *program = step->block->grid->program;

	return store.pc > step->pc && program_reaches(program, step->pc, store.pc) &&
	       !program_reaches(program, store.pc, step->pc);
}

static bool same_instruction(const struct program *program, u32 a, u32 b)
{
	return a == b || vgpu_notes_place(program->notes, a).ptx_line ==
				 vgpu_notes_place(program->notes, b).ptx_line;
}

void converge_barrier(const struct step *step)
{
	u32 lane = __builtin_ctz(step->lanes), first = step->insn->opcode == VGPU_OP_BAR_COUNT;
	struct report what = { DIVERGENT_BARRIER,
			       .sides = { { "barrier", step_record(step, lane) } } };
	struct block *block = step->block;

	/* Named barriers, and those with a count, are meant for part of a block. */
	if (step_operand(step, first, lane) || step_operand(step, first + 1, lane))
		return;
	if (!block->passed.agent)
		block->passed = what.sides[0].record;

	if (!same_instruction(block->grid->program, block->passed.pc, step->pc)) {
		what.sides[1] = (struct side){ "another barrier", block->passed };
		report(step->checker, &what, "the threads of a block wait at different barriers");
	} else if (went_around(step, block->absent)) {
		what.sides[1] = (struct side){ "later step", block->absent };
		report(step->checker, &what,
		       "only part of a block reaches a barrier, and the rest goes on past it");
	}
}

u32 converge_members(const struct step *step, u32 lane)
{
	return step_operand(step, strlen(opcode_info(step->insn->opcode)->signature) - 1, lane);
}

static void check_party(const struct step *step, u32 lane, u32 party, u32 members)
{
	struct report what = { BAD_MASK, .sides = { { "call", step_record(step, lane) } } };
	u32 outside = party & ~members, others = members & step->lanes & ~party;

	if (outside) {
		what.sides[0].record = step_record(step, __builtin_ctz(outside));
		report(step->checker, &what, "lane %d is not in its own mask, 0x%08x",
		       __builtin_ctz(outside), members);
	} else if (others) {
		report(step->checker, &what,
		       "the mask 0x%08x names lane %d, whose own mask is 0x%08x", members,
		       __builtin_ctz(others), converge_members(step, __builtin_ctz(others)));
	}
	for_each_lane(absent, members & step->warp->threads[lane].gone) {
		what.sides[1] = (struct side){ "later write", last_store_of(step, absent) };
		if (went_around(step, what.sides[1].record)) {
			report(step->checker, &what,
			       "the mask 0x%08x names lane %u, which goes on past the call",
			       members, absent);
			break;
		}
	}
}

void converge_mask(const struct step *step)
{
	for (u32 left = step->lanes; left;) {
		u32 first = __builtin_ctz(left), members = converge_members(step, first), party = 0;

		for_each_lane(lane, left)
			party |= (u32)(converge_members(step, lane) == members) << lane;
		left &= ~party;
		check_party(step, first, party, members);
	}
}
