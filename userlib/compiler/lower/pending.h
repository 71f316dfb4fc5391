/* SPDX-License-Identifier: MIT */
/* The results of wgmma that the program has yet to wait for. */
#ifndef VGPU_COMPILER_LOWER_PENDING_H
#define VGPU_COMPILER_LOWER_PENDING_H

#include "rule.h"
#include "vgpu/notices.h"

struct instance;

void plan_products(struct lower *l, struct instance *in);

/* These three are called only if that has given the instance a state. */
void pending_start_instruction(struct lower *l);
/* What the instruction at hand sees of a register that has @value. */
struct ir_value *pending_read(struct lower *l, const struct ptx_register *reg,
			      struct ir_value *value);
void pending_note_write(struct lower *l, const struct ptx_register *reg);

void commit_products(struct lower *l);
void wait_for_products(struct lower *l, uint64_t nr_left);
/* Tells `vgpu check`, if the code is for it. @a is a d. */
void emit_notice(struct lower *l, enum vgpuNotice notice, struct ir_value *a);

#endif
