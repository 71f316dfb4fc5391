/* SPDX-License-Identifier: MIT */
/* The passes that take a unit from PTX to code that is ready to be encoded. */
#ifndef VGPU_COMPILER_PIPELINE_PASSES_H
#define VGPU_COMPILER_PIPELINE_PASSES_H

#include "../unit/compilation.h"

/* It is left out when optimisations are off. */
#define PASS_OPTIMISES (1u << 0)
/* It is left out unless the kernel can begin a transaction. */
#define PASS_FOR_TRANSACTIONS (1u << 1)
/* It leaves every source resolved and every count of uses exact, which the next may rely on. */
#define PASS_COUNTS_USES (1u << 2)

/* A pass has one of the two functions: the second if it needs more than the code. */
struct pass {
	/* For VGPU_DUMP and for messages. */
	const char *name;
	void (*run)(struct ir_function *function);
	unsigned int flags;
	void (*run_on_unit)(struct compilation *c, struct unit *unit);
};

/* In order, and ended by an empty one. */
extern const struct pass passes[];

/* Runs the pass if it applies, and then dumps and validates the code if that was asked for. */
void run_pass(struct compilation *c, struct unit *unit, const struct pass *pass);
bool wants_dump(const struct compilation *c, const char *stage);

#endif
