/* SPDX-License-Identifier: MIT */
/* Where in a function the results of wgmma may be in flight: computed, but not waited for. */
#ifndef VGPU_COMPILER_UNIT_FLIGHT_H
#define VGPU_COMPILER_UNIT_FLIGHT_H

#include "../ir/ir.h"

/* What a statement means for such results. */
enum flight_role {
	ROLE_OTHER,
	ROLE_PRODUCT,
	ROLE_COMMIT,
	ROLE_WAIT,
	/* A call, after which all products are complete. */
	ROLE_CALL,
	/* From one register to another. */
	ROLE_COPY,
	/* Of a function that is no kernel, whose caller may wait. */
	ROLE_RETURN,
	/* Hands values to the thread's own memory. */
	ROLE_SAVE,
	/* Writes memory that others can see. */
	ROLE_PUBLISH,
};

struct flight_plan {
	/* By statement: its enum flight_role, and whether it may read a result too early. */
	uint8_t *roles;
	bool *is_exposed;
	/* By register: whether it may ever hold such a result. */
	bool *is_accumulator;
};

/* flight.c */
bool has_products(const struct ptx_function *function);
enum flight_role flight_role_of(const struct ptx_statement *statement);
/* The labels that a statement may jump to, and how many statements precede one. */
const struct ptx_operand *branch_targets(const struct ptx_statement *statement, uint32_t *count);
uint32_t target_position(const struct ptx_function *function, const struct ptx_operand *target);
/* Returns false if the function reads no result too early, whichever way it goes. */
bool plan_flight(struct arena *arena, const struct ptx_function *function,
		 struct flight_plan *plan);

/* postpone.c. Returns the indices of the statements, in the order in which to lower them. */
const uint32_t *postpone_products(struct arena *arena, const struct ptx_function *function);

#endif
