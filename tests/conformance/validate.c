// SPDX-License-Identifier: MIT
/* Linked into each program of the suite, so that the compiler checks its work after each pass. */
#include <stdlib.h>

static __attribute__((constructor)) void ask_for_validation(void)
{
	setenv("VGPU_VALIDATE", "1", 1);
}
