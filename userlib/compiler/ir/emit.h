/* SPDX-License-Identifier: MIT */
/* What code needs to spell an instruction, without seeing how the IR is stored. */
#ifndef VGPU_COMPILER_IR_EMIT_H
#define VGPU_COMPILER_IR_EMIT_H

#include <stddef.h>

struct ir_value;

/* In the mod of a float add, sub or mul with no rounding modifier: it may become part of an fma. */
#define IR_CONTRACTIBLE (1u << 15)
/* In that of an approximate function: it has the unit's bits even if its source is a constant. */
#define IR_NEVER_FOLDED (1u << 14)

/* The inputs of a truth table: VGPU_OP_PLOP with TABLE_A & ~TABLE_B is a && !b. */
#define TABLE_A 0xf0u
#define TABLE_B 0xccu
#define TABLE_C 0xaau

/* A list of sources, as the two arguments for an array and its length. */
#define VALUES(...)                           \
	(struct ir_value *[]){ __VA_ARGS__ }, \
		sizeof((struct ir_value *[]){ __VA_ARGS__ }) / sizeof(struct ir_value *)

#endif
