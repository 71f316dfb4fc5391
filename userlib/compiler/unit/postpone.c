// SPDX-License-Identifier: MIT
/*
 * Moves each wgmma down to the next wgmma.wait_group, where it can. It then reads shared memory as
 * late as a GPU may, and a program that overwrites a factor before it has waited gets wrong results.
 *
 * A product can pass statements that do not touch its accumulator nor write its other operands, if
 * no branch leads into or out of them.
 */
#include "flight.h"

/* The first and the last of some statements, which a branch may join to another. */
struct span {
	uint32_t first, last;
};

struct postponer {
	const struct ptx_function *function;
	/* By statement: itself, its targets, and the branches that lead to it. */
	struct span *partners;
	/* By register: the wait, plus one, on whose way a statement names it or writes it. */
	uint32_t *named, *written;
	uint32_t *order;
};

static void include(struct span *span, struct span other)
{
	span->first = other.first < span->first ? other.first : span->first;
	span->last = other.last > span->last ? other.last : span->last;
}

static void find_partners(struct postponer *p)
{
	const struct ptx_function *function = p->function;

	for (uint32_t at = 0; at <= function->nr_statements; at++)
		p->partners[at] = (struct span){ at, at };
	for (uint32_t at = 0; at < function->nr_statements; at++) {
		uint32_t count;
		const struct ptx_operand *targets = branch_targets(&function->statements[at],
								   &count);

		for (uint32_t i = 0; i < count; i++) {
			uint32_t to = target_position(function, &targets[i]);

			include(&p->partners[at], (struct span){ to, to });
			include(&p->partners[to], (struct span){ at, at });
		}
	}
}

static bool has_index(const struct ptx_operand *operand)
{
	return operand->kind == PTX_OPERAND_REGISTER && !operand->reg->is_module_scope;
}

static void mark(uint32_t *marks, uint32_t stamp, const struct ptx_operand *operands,
		 uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		if (has_index(&operands[i]))
			marks[operands[i].reg->index] = stamp;
		mark(marks, stamp, operands[i].elements, operands[i].nr_elements);
	}
}

static bool is_marked(const uint32_t *marks, uint32_t stamp, const struct ptx_operand *operands,
		      uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		if (has_index(&operands[i]) ?
			    marks[operands[i].reg->index] == stamp :
			    is_marked(marks, stamp, operands[i].elements, operands[i].nr_elements))
			return true;
	return false;
}

static bool can_pass(const struct postponer *p, const struct ptx_statement *statement,
		     uint32_t stamp)
{
	return !statement->guard &&
	       !is_marked(p->named, stamp, statement->operands, !!statement->nr_operands) &&
	       !is_marked(p->written, stamp, statement->operands, statement->nr_operands);
}

/* Returns the first statement from which all products and commits can go down to @wait. */
static uint32_t find_start(struct postponer *p, uint32_t wait)
{
	struct span reach = { wait, 0 };
	uint32_t start = wait;

	for (uint32_t at = wait; at--;) {
		const struct ptx_statement *statement = &p->function->statements[at];
		enum flight_role role = flight_role_of(statement);

		if (role == ROLE_WAIT || role == ROLE_CALL || role == ROLE_RETURN)
			break;
		if (role == ROLE_PRODUCT || role == ROLE_COMMIT) {
			if (reach.first <= at || reach.last >= wait ||
			    !can_pass(p, statement, wait + 1))
				break;
			start = at;
			continue;
		}
		include(&reach, p->partners[at]);
		mark(p->named, wait + 1, statement->operands, statement->nr_operands);
		mark(p->written, wait + 1, statement->operands, !!statement->nr_operands);
	}
	return start;
}

static void move_down(struct postponer *p, uint32_t start, uint32_t wait)
{
	uint32_t next = start;

	for (int moved = 0; moved < 2; moved++) {
		for (uint32_t at = start; at < wait; at++) {
			enum flight_role role = flight_role_of(&p->function->statements[at]);

			if ((role == ROLE_PRODUCT || role == ROLE_COMMIT) == moved)
				p->order[next++] = at;
		}
	}
}

const uint32_t *postpone_products(struct arena *arena, const struct ptx_function *function)
{
	struct postponer p = { function, NEW_ARRAY(arena, struct span, function->nr_statements + 1),
			       NEW_ARRAY(arena, uint32_t, function->nr_registers),
			       NEW_ARRAY(arena, uint32_t, function->nr_registers),
			       NEW_ARRAY(arena, uint32_t, function->nr_statements) };

	find_partners(&p);
	for (uint32_t at = 0; at < function->nr_statements; at++) {
		p.order[at] = at;
		if (flight_role_of(&function->statements[at]) == ROLE_WAIT)
			move_down(&p, find_start(&p, at), at);
	}
	return p.order;
}
