/* SPDX-License-Identifier: MIT */
/* The state of lowering, for the rules that need control flow or storage. */
#ifndef VGPU_COMPILER_LOWER_STATE_H
#define VGPU_COMPILER_LOWER_STATE_H

#include "lower.h"
#include "rule.h"

/*
 * Where a local or parameter variable is. A parameter of a call is in slots, which are variables
 * of 64 bits if its size is a multiple of 8 and else of 32, unless its address is taken.
 */
struct storage {
	struct ir_variable *slots;
	/* Without slots: VGPU_SPACE_LOCAL and a place in the frame, or VGPU_SPACE_PARAM. */
	enum vgpu_space space;
	uint32_t offset;
	/* A variable that is more aligned than the stack starts up to this much after @offset. */
	uint32_t slack;
};

/* One copy of a function's body: the unit's own, or an inlined one. */
struct instance {
	const struct ptx_function *function;
	struct ir_variable *registers;
	struct ir_block **labels;
	struct storage *locals;
	/* Where ret goes. */
	struct ir_block *end;
	/* For the results of wgmma, if they may be read too early; else NULL. */
	struct pending_state *pending;
	/* The order in which to lower the statements, or NULL for that of the text. */
	const uint32_t *order;
};

/* What a rule has done so far with its instruction. */
struct progress {
	const struct ptx_statement *statement;
	const struct lower_rule *rule;
	uint32_t taken_modifiers, taken_operands;
};

struct pending_write {
	struct ir_variable *variable;
	struct ir_value *value;
};

struct lower {
	struct compilation *c;
	struct unit *unit;
	struct ir_cursor at;
	struct instance *in;
	struct progress now;
	DECLARE_VECTOR(struct pending_write) writes;
	struct ir_variable *read_list;
	struct ir_variable carry;
	/* The end of the variables of the instances that are open. */
	uint32_t frame_top;
};

/* lower.c */
__attribute__((noreturn, format(printf, 3, 4))) void reject(struct lower *l,
							    enum vgpu_ptx_status status,
							    const char *format, ...);
const struct lower_rule *find_rule(const struct ptx_opcode *opcode);
struct instance *new_instance(struct lower *l, const struct ptx_function *function);
/* Lowers l->in, and goes on in its end block. */
void lower_body(struct lower *l);
/* Makes the writes to registers so far visible. */
void commit_writes(struct lower *l);
struct ir_variable *new_variable(struct lower *l, enum ir_file file);
struct ir_value *read_variable(struct lower *l, struct ir_variable *variable);
void write_variable(struct lower *l, struct ir_variable *variable, struct ir_value *value);

/* flow.c. After ending a block, code goes to a new one, which need not be reachable. */
struct ir_block *new_block(struct lower *l);
struct ir_block *label_block(struct lower *l, const struct ptx_label *label);
void jump_to(struct lower *l, struct ir_block *target);
/* Falls into @block. */
void start_block(struct lower *l, struct ir_block *block);
void branch_if(struct lower *l, struct ir_value *condition, bool negated, struct ir_block *target);
void end_with(struct lower *l, enum vgpu_opcode opcode, uint32_t imm);
/* The rule of a hint to hardware that vgpu does not have. */
void lower_nothing(struct lower *l);

/* operand.c */
enum ir_file file_of(enum ptx_type type);
/* An operand of 128 bits as two operands of 64 bits, the low one first. */
const struct ptx_operand *halves_of(struct lower *l, const struct ptx_operand *whole);
/* The address of a variable in its own space, or the id of a function, as a d. */
struct ir_value *symbol_address(struct lower *l, const struct ptx_symbol *symbol);
const struct ptx_symbol *definition_of(struct lower *l, const struct ptx_symbol *symbol);
struct ir_value *frame_address(struct lower *l, const struct storage *storage);
struct ir_value *to_generic(struct lower *l, enum vgpu_space space, struct ir_value *address);
/* An address in constant memory, with the upper half that it may have lost. */
struct ir_value *whole_constant_address(struct lower *l, struct ir_value *address);

/* special.c: NULL if there is no such register. */
struct ir_value *read_special(struct lower *l, const struct ptx_operand *name);
void define_reserved_shared(struct lower *l);

/* call.c */
void lower_function(struct lower *l);
void make_storage(struct lower *l, const struct ptx_symbol *symbol, struct storage *storage);
void clear_slots(struct lower *l, const struct ptx_symbol *symbol);
/* @size is 1, 2, 4 or 8 bytes. */
struct ir_value *read_slots(struct lower *l, const struct ptx_symbol *symbol, uint64_t offset,
			    uint32_t size);
void write_slots(struct lower *l, const struct ptx_symbol *symbol, uint64_t offset, uint32_t size,
		 struct ir_value *value);
struct ir_value *get_fixed(struct lower *l, enum ir_file file, uint32_t index);
void set_fixed(struct lower *l, enum ir_file file, uint32_t index, struct ir_value *value);

/* async/bulk.c. The first returns false if the st or red is a plain one, and the rule's to lower. */
bool lower_async_store(struct lower *l, bool reduces);
void lower_bulk_store(struct lower *l);

/* cluster.c. The readers are for the table of special registers. */
struct ir_value *read_cluster_id(struct lower *l, uint32_t axis);
struct ir_value *read_nr_clusters(struct lower *l, uint32_t axis);
struct ir_value *read_place_in_cluster(struct lower *l, uint32_t axis);
struct ir_value *read_cluster_blocks(struct lower *l, uint32_t unused);
struct ir_value *read_is_explicit_cluster(struct lower *l, uint32_t unused);
/* The shared address, an r, of the same place in another block. */
struct ir_value *with_rank(struct lower *l, struct ir_value *address, struct ir_value *rank);
/* Whether a shared address, an r, is in the block's own memory. */
struct ir_value *has_own_rank(struct lower *l, struct ir_value *address);
void lower_cluster_barrier(struct lower *l);

/* texture.c: the handle in a variable such as a .texref. */
struct ir_value *read_opaque(struct lower *l, const struct ptx_operand *variable);

/* memory.c */
struct access {
	unsigned int mod;
	struct ir_value *base;
	uint32_t offset;
};

/* Takes the scope and the order, and returns them as part of a mod. */
unsigned int take_ordering(struct lower *l, enum vgpu_order otherwise);
/* Takes the hints about caches. Returns true if an operand with a policy follows the others. */
bool take_cache_hints(struct lower *l);
struct access get_access(struct lower *l, unsigned int index, enum vgpu_space space,
			 unsigned int ordering);
/* For a global or generic access of @size bytes that is about to be made in parts. */
void trap_if_misaligned(struct lower *l, const struct access *access, uint32_t size);
/* The part of an access that starts @distance bytes further on. */
struct access access_at(struct lower *l, const struct access *access, uint32_t distance);
/* Moves 1 to 16 bytes as r values, or 8 or 16 as d values. */
void emit_load(struct lower *l, const struct access *access, enum ir_file file, uint32_t size,
	       struct ir_value **words);
void emit_store(struct lower *l, const struct access *access, enum ir_file file, uint32_t size,
		struct ir_value *const *words);

#endif
