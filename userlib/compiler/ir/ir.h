/* SPDX-License-Identifier: MIT */
/* The intermediate form: ISA instructions on values in SSA form, in a graph of blocks. */
#ifndef VGPU_COMPILER_IR_H
#define VGPU_COMPILER_IR_H

#include <stdio.h>

#include "../opcodes.h"
#include "../ptx/ptx.h"
#include "emit.h"

enum ir_file {
	IR_R,
	IR_D,
	IR_P,
	IR_NR_FILES,
	IR_CONSTANT = IR_NR_FILES,
};

/* Pseudo-instructions, which the ISA lacks, have this bit in their opcode. */
#define IR_PSEUDO 0x8000

enum ir_opcode {
	IR_PHI = IR_PSEUDO, /* a source for each edge into the block */
	IR_COPY,
	IR_GET_FIXED, /* reads fixed register imm of the destination's file */
	IR_SET_FIXED, /* writes fixed register imm of file mod */
	IR_PUSH_FRAME, /* these two move the stack pointer by the function's frame */
	IR_POP_FRAME,
	IR_STATIC_SIZE, /* gives the end of the program's static local memory */
};

/* The truth table of c ? a : b. */
#define TABLE_SELECT ((TABLE_A & TABLE_C) | (TABLE_B & ~TABLE_C))

/* Each file is laid out as these pools, in this order. */
enum ir_pool {
	IR_POOL_SHORT, /* values that live within one run */
	IR_POOL_LONG,
	IR_POOL_INVARIANT, /* each has one writer in the whole program */
	IR_POOL_FIXED, /* the stack pointers, arguments and results */
	IR_POOL_CHECKPOINT, /* what an aborted transaction restores */
	IR_POOL_SCRATCH, /* spilled values, around the instruction that uses them */
	IR_NR_POOLS,
	IR_SPILLED = IR_NR_POOLS,
};

/* Each file keeps that many values of the starts of kernels apart. */
#define INVARIANT_REGISTERS 64

struct ir_place {
	enum ir_pool pool : 8;
	/* In the pool, or the offset in the frame. */
	uint32_t index : 24;
};

struct ir_value {
	enum ir_file file : 8;
	/* It is computed at the start of a kernel, and is the same in every block. */
	bool is_invariant;
	uint32_t id;
	/* As of the last ir_count_uses(). */
	uint32_t uses;
	struct ir_place place;
	uint64_t bits;
	struct ir_insn *def;
	/* What replaces it. Operands that still name it are updated by ir_resolve_sources(). */
	struct ir_value *same;
};

struct ir_insn {
	struct ir_insn *prev, *next;
	struct ir_block *block;
	const struct ptx_statement *origin;
	uint16_t opcode, mod;
	/* Of a call, the index of the callee's unit; of tx.begin, the position of its target. */
	uint32_t imm;
	uint32_t nr_dsts, nr_srcs;
	struct ir_value **dst, **src;
};

struct ir_edge {
	struct ir_block *from, *to;
	/* Among the edges into @to. */
	uint32_t index;
};

/* A block ends with bra, bra.if (taken edge first), brx, ret, exit or trap. */
struct ir_block {
	uint32_t id;
	/* In the function's blocks. */
	uint32_t position;
	struct ir_insn *first, *last;
	DECLARE_VECTOR(struct ir_edge *) in, out;

	/* From lay_out_blocks(): the innermost loop's header, and for a header its last position. */
	struct ir_block *loop;
	uint32_t loop_depth, loop_end;
	/* From find_dominators(): the block dominates those whose dom_first is in its range. */
	struct ir_block *idom;
	uint32_t dom_first, dom_end;
};

/* What a function's operands are. It goes through these in order. */
enum ir_form {
	/* Values, each with one definition. */
	IR_FORM_SSA,
	/* The same, except that copies have replaced the phis, through values that have no def. */
	IR_FORM_COPIES,
	/* Those values, and each has a place. */
	IR_FORM_ASSIGNED,
	/* Registers: only the place of a value counts. */
	IR_FORM_REGISTERS,
};

struct ir_function {
	/* The function's own, and one that is emptied after each pass. */
	struct arena *arena, *scratch;
	const char *name;
	enum ir_form form;
	/* The last pass that worked on it, for dumps and for the validator's messages. */
	const char *stage;
	/* The entry comes first, and no edge leads to it. */
	DECLARE_VECTOR(struct ir_block *) blocks;
	uint32_t nr_block_ids, nr_values;
	struct map constants;
	bool is_kernel, is_irreducible;
	/* A generic address of shared memory may lead to another block. */
	bool has_ranked_addresses;
	/* simplify() would find nothing new. */
	bool is_simple;
	uint32_t param_size;
	/* A frame on the stack, or at @frame_base. Variables come first, then spills. */
	bool on_stack;
	uint32_t frame_base, frame_size;
};

/* Where new instructions go: before @before, or at the end of @block. */
struct ir_cursor {
	struct ir_function *function;
	struct ir_block *block;
	struct ir_insn *before;
	const struct ptx_statement *origin;
};

/* A name for values that change. build_ssa() connects its reads to its writes. */
struct ir_variable {
	enum ir_file file;
	/* The last value written in each block, and what each block read first; newest first. */
	struct ir_access *writes, *reads;
	struct ir_variable *next_read;
};

#define for_each_block(b, function)                                       \
	for (struct ir_block * b, *const *b##_at = (function)->blocks.at; \
	     b##_at < (function)->blocks.at + (function)->blocks.count && (b = *b##_at); b##_at++)

/* The body may remove @insn, and does not see what it adds next to it. */
#define for_each_insn(insn, block)                                 \
	for (struct ir_insn * insn##_next, *insn = (block)->first; \
	     insn && (insn##_next = insn->next, true); insn = insn##_next)

#define for_each_phi(phi, block) \
	for (struct ir_insn *phi = (block)->first; phi && phi->opcode == IR_PHI; phi = phi->next)

/* ir.c */
/* NULL if there is no such opcode. */
const struct vgpu_opcode_info *ir_info(unsigned int opcode);
enum ir_file ir_letter_file(char letter);
enum ir_file ir_source_file(const struct ir_insn *insn, uint32_t index);
struct ir_value *ir_new_value(struct ir_function *function, enum ir_file file);
/* For code whose registers are allocated. */
struct ir_value *ir_placed_value(struct ir_function *function, enum ir_file file, enum ir_pool pool,
				 uint32_t index);
struct ir_value *ir_constant(struct ir_function *function, uint64_t bits);
/* Cuts a constant to what a register of @file holds; other values pass. */
struct ir_value *ir_fit(struct ir_function *function, struct ir_value *value, enum ir_file file);
struct ir_value *ir_resolve(struct ir_value *value);
void ir_resolve_sources(struct ir_insn *insn);
struct ir_cursor ir_before(struct ir_function *function, struct ir_insn *insn);
/* Adds an instruction whose operands the caller fills in. */
struct ir_insn *ir_add(const struct ir_cursor *at, unsigned int opcode, uint32_t nr_dsts,
		       uint32_t nr_srcs);
/* Outside SSA form: @to gets no def. */
void ir_add_copy(const struct ir_cursor *at, struct ir_value *to, struct ir_value *from);
void ir_define(struct ir_insn *insn, uint32_t index, struct ir_value *value);
/* Adds an instruction by its signature. Sources that are left out are 0. */
struct ir_insn *ir_emit(const struct ir_cursor *at, unsigned int opcode, unsigned int mod,
			uint32_t imm, struct ir_value *const *sources, size_t nr_sources);
/* Adds an instruction with one new destination in @file, and returns that. */
struct ir_value *ir_emit_typed(const struct ir_cursor *at, unsigned int opcode, enum ir_file file,
			       uint32_t nr_srcs);
struct ir_value *ir_emit_select(const struct ir_cursor *at, enum ir_file file,
				struct ir_value *if_true, struct ir_value *if_false,
				struct ir_value *condition);
struct ir_value *ir_new_phi(struct ir_function *function, struct ir_block *block,
			    enum ir_file file);
void ir_insert(const struct ir_cursor *at, struct ir_insn *insn);
void ir_remove(struct ir_insn *insn);
/* The sources of @insn must be resolved. */
bool ir_is_same_computation(struct ir_insn *earlier, const struct ir_insn *insn);
/* Also resolves every source. */
void ir_count_uses(struct ir_function *function);

#define IR_EMIT(at, NAME, ...) (ir_emit(at, VGPU_OP_##NAME, 0, 0, VALUES(__VA_ARGS__))->dst[0])

static inline bool ir_is_constant(const struct ir_value *value)
{
	return value->file == IR_CONSTANT;
}

/* The instruction that gives @value if it has @opcode, else NULL. */
static inline struct ir_insn *ir_def_as(const struct ir_value *value, unsigned int opcode)
{
	return value->def && value->def->opcode == opcode ? value->def : NULL;
}

static inline bool ir_is_pseudo(unsigned int opcode)
{
	return opcode & IR_PSEUDO;
}

/* An instruction of the ISA whose results depend on its sources alone, and that does nothing else. */
static inline bool ir_is_pure(const struct ir_insn *insn)
{
	return !ir_is_pseudo(insn->opcode) && !ir_info(insn->opcode)->flags;
}

static inline bool ir_ends_block(const struct ir_insn *insn)
{
	return ir_info(insn->opcode)->flags & VGPU_OPF_STOP || insn->opcode == VGPU_OP_BRA_IF;
}

static inline bool ir_is_load(const struct ir_insn *insn)
{
	return ir_info(insn->opcode)->kind == VGPU_KIND_LOAD;
}

static inline bool ir_is_store(const struct ir_insn *insn)
{
	return ir_info(insn->opcode)->kind == VGPU_KIND_STORE;
}

static inline bool ir_is_call(const struct ir_insn *insn)
{
	return insn->opcode == VGPU_OP_CALL || insn->opcode == VGPU_OP_CALL_IND;
}

/* cfg.c. A new block is found through the edges, when the blocks are next laid out. */
struct ir_block *ir_new_block(struct ir_function *function);
void ir_add_edge(struct ir_function *function, struct ir_block *from, struct ir_block *to);
/* Takes the edge out of its target, with its sources in the phis there. */
void ir_detach_edge(struct ir_edge *edge);
/* The new target has no phis. */
void ir_redirect_edge(struct ir_function *function, struct ir_edge *edge, struct ir_block *to);
/* Makes the block end with a bra along one of its edges. */
void ir_keep_edge(struct ir_block *block, uint32_t index);
/* Appends the block's one successor to it for as long as nothing else leads there. */
void ir_absorb_successors(struct ir_function *function, struct ir_block *block);

/* A depth-first search from the entry. All arrays are in scratch memory. */
struct ir_search {
	uint32_t count;
	struct ir_block **preorder, **reverse_postorder;
	/* By block id: the place in preorder plus one, or 0 if unreachable. */
	uint32_t *number;
	/* By place in preorder: the parent's place, and the end of the subtree. */
	uint32_t *parent, *end;
};

struct ir_search ir_search_blocks(struct ir_function *function);

/* dominators.c. Returns the blocks in preorder of the tree; they must be laid out. */
struct ir_block **find_dominators(struct ir_function *function);

static inline bool ir_dominates(const struct ir_block *a, const struct ir_block *b)
{
	return a->dom_first <= b->dom_first && b->dom_first < a->dom_end;
}

/* ssa.c. @read_list collects the variables for build_ssa(). A block is filled in one go. */
struct ir_value *ir_read(const struct ir_cursor *at, struct ir_variable *variable,
			 struct ir_variable **read_list);
void ir_write(const struct ir_cursor *at, struct ir_variable *variable, struct ir_value *value);
void build_ssa(struct ir_function *function, struct ir_variable *read_list);

/* layout.c. Drops unreachable blocks, and orders the others. */
void lay_out_blocks(struct ir_function *function);

/* dump.c */
void ir_dump(const struct ir_function *function, FILE *out);

/* validate.c. These fail with VGPU_PTX_INTERNAL on code that breaks a rule of its form. */
void ir_validate(struct ir_function *function);
void ir_validate_uses(struct ir_function *function);
/* @insn may be NULL. */
__attribute__((noreturn)) void ir_broken(const struct ir_function *function,
					 const struct ir_block *block, const struct ir_insn *insn,
					 const char *what);

#endif
