// SPDX-License-Identifier: MIT
/*
 * Finds the statements that may read a result of wgmma while it is in flight. Most functions have
 * none, and then pay nothing for lower/pending.c.
 *
 * Correct source often becomes PTX that touches an accumulator before the wait: the compiler copies
 * it, keeps it in local memory, or moves arithmetic up. NVIDIA's assembler then waits on the
 * program's behalf. So a read counts as early only if it leads to a store that others can see, or
 * to the end of the kernel, with no wait on the way.
 */
#include <string.h>

#include "flight.h"

/* In the order in which one way into a label outweighs another. */
enum flight {
	UNREACHED,
	QUIET,
	COMMITTED,
	UNCOMMITTED,
};

struct planner {
	struct arena *arena;
	const struct ptx_function *function;
	struct flight_plan *plan;
	/* By statement: the enum flight before it, and whether a wait follows it in time. */
	uint8_t *flights;
	bool *is_awaited;
	DECLARE_VECTOR(uint32_t) work;
};

static bool is_named(const struct ptx_statement *statement, const char *mnemonic)
{
	return statement->opcode && !strcmp(statement->opcode->mnemonic, mnemonic);
}

static bool mentions(const struct ptx_statement *statement, const char *modifier)
{
	return strstr(statement->opcode->text, modifier);
}

static bool is_register(const struct ptx_operand *operand)
{
	return operand->kind == PTX_OPERAND_REGISTER && !operand->reg->is_module_scope &&
	       ptx_type_bits(operand->reg->type) == 32;
}

static enum flight_role role_of_store(const struct ptx_statement *store)
{
	if (mentions(store, ".global") || mentions(store, ".shared"))
		return ROLE_PUBLISH;
	/* The accumulators of a function that is not inlined are behind a generic pointer. */
	if (mentions(store, ".local") || mentions(store, ".param") || !store->function->is_kernel)
		return ROLE_SAVE;
	return ROLE_PUBLISH;
}

enum flight_role flight_role_of(const struct ptx_statement *statement)
{
	if (is_named(statement, "wgmma")) {
		if (mentions(statement, ".mma_async"))
			return ROLE_PRODUCT;
		if (mentions(statement, ".commit_group"))
			return ROLE_COMMIT;
		return mentions(statement, ".wait_group") ? ROLE_WAIT : ROLE_OTHER;
	}
	if (is_named(statement, "mov") && statement->nr_operands == 2 &&
	    is_register(&statement->operands[0]) && is_register(&statement->operands[1]))
		return ROLE_COPY;
	if (is_named(statement, "st"))
		return role_of_store(statement);
	if (is_named(statement, "stmatrix") || is_named(statement, "red") ||
	    is_named(statement, "atom"))
		return ROLE_PUBLISH;
	if (is_named(statement, "ret") && !statement->function->is_kernel)
		return ROLE_RETURN;
	return is_named(statement, "call") ? ROLE_CALL : ROLE_OTHER;
}

const struct ptx_operand *branch_targets(const struct ptx_statement *statement, uint32_t *count)
{
	const struct ptx_operand *last;

	*count = 0;
	if (!statement->nr_operands || (!is_named(statement, "bra") && !is_named(statement, "brx")))
		return NULL;
	last = &statement->operands[statement->nr_operands - 1];
	if (last->kind == PTX_OPERAND_LABEL && last->label->kind == PTX_LABEL_BRANCHES) {
		*count = last->label->nr_targets;
		return last->label->targets;
	}
	*count = 1;
	return last;
}

/* Lowering refuses a target that is no label. */
uint32_t target_position(const struct ptx_function *function, const struct ptx_operand *target)
{
	return target->kind == PTX_OPERAND_LABEL ? target->label->position :
						   function->nr_statements;
}

static bool falls_through(const struct ptx_statement *statement)
{
	return statement->guard || !(is_named(statement, "bra") || is_named(statement, "brx") ||
				     is_named(statement, "ret") || is_named(statement, "exit"));
}

static enum flight flight_after(const struct planner *p, uint32_t at)
{
	const struct ptx_statement *statement = &p->function->statements[at];
	enum flight_role role = p->plan->roles[at];
	enum flight before = p->flights[at];

	if (role == ROLE_PRODUCT)
		return UNCOMMITTED;
	if (statement->guard)
		return before;
	if (role == ROLE_COMMIT && before == UNCOMMITTED)
		return COMMITTED;
	if (role == ROLE_WAIT && before == COMMITTED && statement->nr_operands &&
	    !statement->operands[0].bits)
		return QUIET;
	return role == ROLE_CALL ? QUIET : before;
}

static void reach(struct planner *p, uint32_t at, enum flight flight)
{
	if (at >= p->function->nr_statements || flight <= p->flights[at])
		return;
	p->flights[at] = flight;
	PUSH(p->arena, p->work, at);
}

static void find_flights(struct planner *p)
{
	reach(p, 0, QUIET);
	while (p->work.count) {
		uint32_t at = POP(p->work), count;
		const struct ptx_statement *statement = &p->function->statements[at];
		const struct ptx_operand *targets = branch_targets(statement, &count);

		for (uint32_t i = 0; i < count; i++)
			reach(p, target_position(p->function, &targets[i]), p->flights[at]);
		if (falls_through(statement))
			reach(p, at + 1, flight_after(p, at));
	}
}

static bool is_awaited(const struct planner *p, uint32_t at)
{
	const struct ptx_statement *statement = &p->function->statements[at];
	enum flight_role role = p->plan->roles[at];
	uint32_t count;
	const struct ptx_operand *targets = branch_targets(statement, &count);

	if (role == ROLE_WAIT || role == ROLE_CALL || role == ROLE_RETURN || role == ROLE_SAVE)
		return true;
	for (uint32_t i = 0; i < count; i++)
		if (p->is_awaited[target_position(p->function, &targets[i])])
			return true;
	return role != ROLE_PUBLISH && falls_through(statement) && p->is_awaited[at + 1];
}

/* Each sweep follows one more backward branch, and compilers move code over few. */
static void find_waits(struct planner *p)
{
	p->is_awaited[p->function->nr_statements] = !p->function->is_kernel;
	for (int sweep = 0; sweep < 4; sweep++)
		for (uint32_t at = p->function->nr_statements; at--;)
			p->is_awaited[at] = is_awaited(p, at);
}

/* Registers that are copied to each other form a set. Each names another of it, plus one. */
static uint32_t leader_of(uint32_t *links, uint32_t reg)
{
	while (links[reg]) {
		links[reg] = links[links[reg] - 1] ?: links[reg];
		reg = links[reg] - 1;
	}
	return reg;
}

static void join(uint32_t *links, uint32_t a, uint32_t b)
{
	a = leader_of(links, a);
	b = leader_of(links, b);
	if (a != b)
		links[a] = b + 1;
}

/* The destinations of wgmma, and all that is copied from or to them. */
static void find_accumulators(struct planner *p)
{
	const uint32_t results = p->function->nr_registers;
	uint32_t *links = NEW_ARRAY(p->arena, uint32_t, results + 1);

	for (uint32_t at = 0; at < p->function->nr_statements; at++) {
		const struct ptx_statement *statement = &p->function->statements[at];
		const struct ptx_operand *to = statement->operands;

		if (p->plan->roles[at] == ROLE_COPY)
			join(links, to->reg->index, statement->operands[1].reg->index);
		if (p->plan->roles[at] != ROLE_PRODUCT || !statement->nr_operands)
			continue;
		for (uint32_t i = 0; i < to->nr_elements; i++)
			if (is_register(&to->elements[i]))
				join(links, to->elements[i].reg->index, results);
	}
	for (uint32_t reg = 0; reg < results; reg++)
		p->plan->is_accumulator[reg] = leader_of(links, reg) == leader_of(links, results);
}

static bool names_accumulator(const struct flight_plan *plan, const struct ptx_operand *operands,
			      uint32_t count)
{
	for (const struct ptx_operand *one = operands; one < operands + count; one++)
		if (is_register(one) ? plan->is_accumulator[one->reg->index] :
				       names_accumulator(plan, one->elements, one->nr_elements))
			return true;
	return false;
}

static bool is_exposed(const struct planner *p, uint32_t at)
{
	const struct ptx_statement *statement = &p->function->statements[at];
	enum flight_role role = p->plan->roles[at];

	return p->flights[at] > QUIET &&
	       (role == ROLE_PUBLISH || (role == ROLE_OTHER && !p->is_awaited[at])) &&
	       names_accumulator(p->plan, statement->operands, statement->nr_operands);
}

bool has_products(const struct ptx_function *function)
{
	for (uint32_t at = 0; at < function->nr_statements; at++)
		if (is_named(&function->statements[at], "wgmma"))
			return true;
	return false;
}

bool plan_flight(struct arena *arena, const struct ptx_function *function, struct flight_plan *plan)
{
	const uint32_t count = function->nr_statements;
	struct planner p = { arena, function, plan };
	bool any = false;

	*plan = (struct flight_plan){ NEW_ARRAY(arena, uint8_t, count),
				      NEW_ARRAY(arena, bool, count),
				      NEW_ARRAY(arena, bool, function->nr_registers) };
	p.flights = NEW_ARRAY(arena, uint8_t, count);
	p.is_awaited = NEW_ARRAY(arena, bool, count + 1);
	for (uint32_t at = 0; at < count; at++)
		plan->roles[at] = flight_role_of(&function->statements[at]);
	find_flights(&p);
	find_waits(&p);
	find_accumulators(&p);
	for (uint32_t at = 0; at < count; at++) {
		plan->is_exposed[at] = is_exposed(&p, at);
		any |= plan->is_exposed[at];
	}
	return any;
}
