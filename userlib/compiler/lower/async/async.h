/* SPDX-License-Identifier: MIT */
/* What the rules for asynchronous operations share. */
#ifndef VGPU_COMPILER_LOWER_ASYNC_H
#define VGPU_COMPILER_LOWER_ASYNC_H

#include "../state.h"
#include "vgpu_async.h"

/* copy.c */
/* Takes an operand [a + offset] that points to shared memory, and returns it as an r. */
struct ir_value *shared_operand(struct lower *l, unsigned int index, enum vgpu_space space);
/* Likewise for any address, as a generic one. */
struct ir_value *generic_operand(struct lower *l, unsigned int index, enum vgpu_space space);
/* Emits an instruction whose predicate says whether it is done, and repeats it until it is. */
void emit_until_done(struct lower *l, enum vgpu_opcode opcode, unsigned int mod,
		     struct ir_value *const *sources, size_t nr_sources);

/* mbarrier.c */
void lower_copy_arrive(struct lower *l);

/* bulk.c: cp.async.bulk and cp.reduce.async.bulk. */
void lower_bulk(struct lower *l);
enum vgpu_reduction take_reduction(struct lower *l);
/* Takes .multicast::cluster and its operand @index, if it is there, and then adds to @mod. */
struct ir_value *take_multicast(struct lower *l, unsigned int *index, unsigned int *mod);

/* tensor.c */
void lower_tensor_copy(struct lower *l, enum vgpu_space to, enum vgpu_reduction reduction);

#endif
