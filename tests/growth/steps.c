// SPDX-License-Identifier: MIT
#include "scale.h"

static __thread uint64_t steps;

/* The compiler calls this in each basic block. */
void __sanitizer_cov_trace_pc(void);

void __sanitizer_cov_trace_pc(void)
{
	steps++;
}

uint64_t steps_taken(void)
{
	return steps;
}
