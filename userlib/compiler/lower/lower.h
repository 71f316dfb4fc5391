/* SPDX-License-Identifier: MIT */
/* Lowering: from the PTX of a unit, and of all that is inlined into it, to IR in SSA form. */
#ifndef VGPU_COMPILER_LOWER_H
#define VGPU_COMPILER_LOWER_H

#include "../unit/compilation.h"

/* Makes the unit's code. */
void lower_unit(struct compilation *c, struct unit *unit);

#endif
