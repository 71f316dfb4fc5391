/* SPDX-License-Identifier: MIT */
/*
 * The state of compiling one kernel, which is done a function, or unit, at a time.
 *
 * Callees are compiled before their callers, so a caller knows which registers and which local
 * memory a call touches, and keeps its own above them. Only a function that may be active twice in
 * a thread has its frame on a stack. A thread's local memory is
 *
 *	arguments that fit no register | thread variables | static frames | alloca ->  <- stack
 */
#ifndef VGPU_COMPILER_UNIT_COMPILATION_H
#define VGPU_COMPILER_UNIT_COMPILATION_H

#include "../ir/ir.h"

/* The fixed r registers that come before those of arguments and results. */
enum {
	FIXED_STACK_POINTER,
	FIXED_ALLOCA_POINTER,
	FIXED_FIRST_ARGUMENT,
};

/* Each of the r and d files passes that many words of arguments. */
#define ARGUMENT_REGISTERS 32
#define FRAME_ALIGN 16
/* The shared memory that a GPU reserves for each block, and the part of it that is in use. */
#define RESERVED_SHARED_SIZE 1024
#define RESERVED_SHARED_USED 288

/* What a call may overwrite. */
struct footprint {
	uint32_t long_registers[IR_NR_FILES];
	uint32_t local_size;
	uint32_t call_depth;
	/* It may return from a nested transaction that it has not committed. */
	bool leaves_transaction;
};

/* A function that the kernel can reach, or all those that one kind of indirect call can. */
struct unit {
	/* NULL for indirect calls. */
	const struct ptx_function *function;
	uint32_t index;
	/* One for each call. */
	DECLARE_VECTOR(struct unit *) callees;
	uint32_t nr_callers;
	/* Units that can call each other have the same one. */
	uint32_t cycle;
	bool is_recursive;
	/* Direct calls are replaced by its body. */
	bool is_inlined;
	/* It is a function of the image, with that index. */
	bool is_emitted;
	uint32_t image_index;
	/* With all that is inlined into it. */
	uint32_t nr_statements, inline_depth;
	/* Of the calls that it makes out of its cycle, and of a call to it. */
	struct footprint callees_footprint, footprint;
	struct ir_function *code;
};

struct placed_variable {
	const struct ptx_symbol *symbol;
	uint32_t offset;
};

struct span {
	uint64_t start, size;
};

struct compilation {
	const struct ptx_module *module;
	const struct vgpu_ptx_placement *placement;
	bool optimise, space_shared, notices, validate;
	/* The stages to print, from VGPU_DUMP. */
	const char *dump;
	struct failure failure;
	struct arena arena, scratch;

	/* The kernel comes first in @units; @bottom_up has callees first, and cycles together. */
	DECLARE_VECTOR(struct unit *) units, bottom_up;
	/* Units by the index of their symbol and by signature, and placed variables by that index. */
	struct map direct, indirect, placed;
	/* Variables in shared memory, and those in local memory that belong to no function. */
	DECLARE_VECTOR(struct placed_variable *) shared, thread_variables;
	DECLARE_VECTOR(const struct ptx_symbol *) library_symbols;
	/* The reserved part comes first in @shared_size, and only if the kernel asks where it is. */
	uint32_t shared_size, reserved_shared_size;
	/* For constant_span(), once it has been asked. */
	const struct span *constant_span;
	bool needs_stack, has_transactions, exposes_params, has_ranked_addresses;
	/* Words, in any one unit. */
	uint32_t most_live;
	/* The end of what precedes the frames in local memory. */
	uint32_t frames_start;

	/* The rule for each of the module's opcodes, once it has been looked up. */
	const struct lower_rule **rules;
	struct map constant_indices;
	DECLARE_VECTOR(__u64) constants;
	uint32_t pool_sizes[IR_NR_FILES][IR_NR_POOLS];
};

#define function_fail(c, status, function, ...)                                               \
	fail(&(c)->failure, status, (function)->symbol->text->name, (function)->symbol->line, \
	     __VA_ARGS__)

/* call_graph.c: finds the units and variables that the kernel can reach. */
void build_call_graph(struct compilation *c, const struct ptx_symbol *kernel);
struct unit *unit_of(struct compilation *c, const struct ptx_symbol *definition);
struct unit *unit_of_signature(struct compilation *c, uint64_t signature);
void dump_units(const struct compilation *c, FILE *out);

/* variables.c: gives an offset to each variable of a block or a thread. */
void lay_out_variables(struct compilation *c);
uint32_t variable_offset(struct compilation *c, const struct ptx_symbol *definition);
/* Constant memory is the part of global memory that the module's constant variables span. */
struct span constant_span(struct compilation *c);

/* recursion.c: finds the cycles of the call graph, and fills @bottom_up. */
void order_units(struct compilation *c);
/* inlining.c */
void choose_inlining(struct compilation *c);

#endif
