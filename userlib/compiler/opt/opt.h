/* SPDX-License-Identifier: MIT */
/* The optimiser. Each pass takes a function in SSA form and leaves it so, with its blocks laid out. */
#ifndef VGPU_COMPILER_OPT_H
#define VGPU_COMPILER_OPT_H

#include "../ir/ir.h"

/* dead_code.c */
void remove_dead_code(struct ir_function *function);
/* simplify.c */
void simplify(struct ir_function *function);
/* if_conversion.c */
void convert_branches(struct ir_function *function);
/* address_spaces.c */
void infer_spaces(struct ir_function *function);
/* narrow.c */
void narrow_values(struct ir_function *function);
/* contraction.c */
void contract_floats(struct ir_function *function);
void contract_integers(struct ir_function *function);
/* code_motion.c */
void hoist_invariants(struct ir_function *function);
void sink_updates(struct ir_function *function);
void rematerialise_addresses(struct ir_function *function);

#endif
