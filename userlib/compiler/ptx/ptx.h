/* SPDX-License-Identifier: MIT */
/* Parsed PTX. The parser resolves names but gives instructions no meaning; lowering does that. */
#ifndef VGPU_COMPILER_PTX_H
#define VGPU_COMPILER_PTX_H

#include "../support/arena.h"
#include "operand.h"
#include "types.h"

#define PTX_MAX_TEXT_MIB 256
#define PTX_MAX_NESTING 200
#define PTX_MAX_MODIFIERS 24
#define PTX_MAX_OPERANDS 32
#define PTX_MAX_PARAM_SIZE (64u << 10)

/* A word of the text. Equal words share one, across all texts of a module. */
struct ptx_name {
	const char *text;
	uint32_t length;
	struct ptx_name *same_hash;
	/* What it means, and which registers it is the prefix of, innermost scope first. */
	struct ptx_binding *binding, *range;
	/* The visible symbol that the linker chose. */
	struct ptx_symbol *global;
	struct ptx_opcode *opcode;
};

/* An instruction's name, such as ld.global.f32, taken apart. */
struct ptx_opcode {
	const char *text;
	const char *mnemonic;
	/* Among the module's opcodes. */
	uint32_t index;
	uint32_t nr_modifiers;
	const char *modifiers[PTX_MAX_MODIFIERS];
	/* The enum ptx_type of each modifier, and a bit for each that has one. */
	uint8_t types[PTX_MAX_MODIFIERS];
	uint32_t type_mask;
	/* As for a function. */
	bool uses_ranks;
};

struct ptx_register {
	const char *name;
	enum ptx_type type;
	/* Among its function's registers. The upper half of a .b128 has the next index. */
	uint32_t index;
	/* Declared outside all functions, so it has no index. */
	bool is_module_scope;
};

enum ptx_label_kind {
	PTX_LABEL_PLACE,
	PTX_LABEL_BRANCHES, /* .branchtargets */
	PTX_LABEL_CALLEES, /* .calltargets */
	PTX_LABEL_PROTOTYPE,
};

struct ptx_label {
	const char *name;
	/* Among its function's labels. */
	uint32_t index;
	enum ptx_label_kind kind;
	/* How many statements precede it. */
	uint32_t position;
	uint32_t nr_targets;
	struct ptx_operand *targets;
	/* Only in a checked text. */
	const struct ptx_function *prototype;
};

/* A .loc, and where its function was inlined. */
struct ptx_location {
	uint32_t file, line;
	const struct ptx_location *caller;
};

/* An instruction, the place of a label, or the declaration of a .param variable. */
struct ptx_statement {
	const struct ptx_opcode *opcode;
	const struct ptx_label *label;
	const struct ptx_symbol *declares;
	const struct ptx_function *function;
	struct ptx_operand *guard, *operands;
	uint32_t nr_operands;
	uint32_t line;
	/* NULL before the first .loc. */
	const struct ptx_location *location;
};

/* A parameter or result: a variable in the parameter space, or a register. */
struct ptx_formal {
	struct ptx_operand operand;
	struct vgpu_ptx_param param;
};

struct ptx_reference {
	struct ptx_symbol *symbol;
	bool is_call;
};

struct ptx_function {
	const struct ptx_symbol *symbol;
	bool is_kernel;
	bool uses_alloca;
	/* It has a cvta.param, so that a generic pointer may lead to a kernel's parameter. */
	bool exposes_params;
	/* It asks where the shared memory is that a GPU reserves for the system. */
	bool uses_reserved_shared;
	/* It can tell which block of a cluster a shared address is in. */
	bool uses_ranks;
	DECLARE_VECTOR(struct ptx_formal) params, results;
	uint32_t param_size;
	uint32_t max_threads[3], required_threads[3], max_registers, min_blocks;
	struct vgpu_ptx_clusters clusters;
	struct ptx_statement *statements;
	uint32_t nr_statements, nr_registers, nr_labels;
	/* Its .local and .param variables, the formal ones included. */
	DECLARE_VECTOR(struct ptx_symbol *) locals;
	/* Each mention of any other symbol. */
	DECLARE_VECTOR(struct ptx_reference) references;
	/* The signature of each indirect call. */
	DECLARE_VECTOR(uint64_t) indirect_calls;
};

/* An address in a variable's initial value: @size bytes of it, after a shift to the right. */
struct ptx_relocation {
	uint64_t offset, addend;
	struct ptx_symbol *symbol;
	uint8_t size, shift;
};

/* In the order in which definitions give way to one another. */
enum ptx_linkage {
	PTX_STATIC,
	PTX_EXTERN,
	PTX_WEAK,
	PTX_COMMON,
	PTX_VISIBLE,
};

struct ptx_text {
	const char *name;
	uint32_t index;
	enum vgpu_ptx_role role;
	uint32_t version, target;
	/* The a or f of sm_90a or sm_100f, or NUL. */
	char target_suffix;
	bool debug, independent_samplers, checked;
	/* The paths of .file, by number. */
	DECLARE_VECTOR(const char *) files;
};

enum ptx_formal_role {
	PTX_NOT_FORMAL,
	PTX_FORMAL_INPUT,
	PTX_FORMAL_RESULT,
};

struct ptx_symbol {
	struct ptx_name *name;
	const struct ptx_text *text;
	uint32_t line;
	enum ptx_linkage linkage;
	bool is_defined, is_variable;
	/* Mentioned other than to call it or, for a parameter, to access it. */
	bool address_taken;
	/* Among its function's locals if it is one, else among the module's symbols. */
	uint32_t index;
	struct ptx_function *function;
	struct ptx_symbol *alias_of;

	enum vgpu_space space;
	enum vgpu_ptx_opaque opaque;
	enum ptx_type type;
	enum ptx_formal_role formal;
	bool managed, is_array;
	/* A texture or sampler whose declaration gives it properties, which vgpu lacks. */
	bool has_properties;
	/* Declared by a function in the local or parameter space. */
	bool is_local;
	uint64_t size;
	/* An index counts scalars, even in an array of vectors or of rows. */
	uint32_t align, element_size;
	DECLARE_VECTOR(uint8_t) initial;
	DECLARE_VECTOR(struct ptx_relocation) relocations;

	/* The rest is the linker's. What a mention of it means; NULL if nothing defines it. */
	struct ptx_symbol *definition;
	bool is_needed;
	/* Among the module's variables, or among its functions with an id. */
	uint32_t number;
};

/* A symbol that is not has only been mentioned. */
static inline bool ptx_is_declared(const struct ptx_symbol *symbol)
{
	return symbol->is_variable || symbol->function;
}

struct ptx_module {
	struct vgpu_ptx_module public;
	struct arena arena;
	struct map names;
	uint32_t nr_opcodes;
	/* It keeps the address of a constant variable in 32 bits somewhere. */
	bool cuts_constant_address;
	/* All but the locals of functions. */
	DECLARE_VECTOR(struct ptx_symbol *) symbols;
	/* These two run parallel to the public arrays. */
	DECLARE_VECTOR(const struct ptx_symbol *) kernels, variables;
	/* The same, sorted by name. */
	struct ptx_named *kernel_names, *variable_names;
	DECLARE_VECTOR(const struct ptx_symbol *) functions_with_id;
};

/* The operands of a call. The lists that are left out are empty. */
struct ptx_call {
	struct ptx_operand results, arguments;
	const struct ptx_operand *callee;
};

/* parse.c */
void parse_text(struct ptx_module *module, struct arena *scratch, const struct vgpu_ptx_text *text,
		uint32_t index);

/* parse_body.c */
bool ptx_split_call(const struct ptx_statement *statement, struct ptx_call *call);
/*
 * Bytes that a variable or register takes as an argument, a multiple of 4; 0 for all else.
 * Each element of a vector register takes 8.
 */
uint32_t ptx_argument_size(const struct ptx_operand *argument);
/* A hash of the sizes of the arguments, by which an indirect call finds whom it may reach. */
uint64_t ptx_call_signature(const struct ptx_call *call);
uint64_t ptx_function_signature(const struct ptx_function *function);

/* cut_addresses.c: whether the code or the initial value of @symbol does so. */
bool ptx_cuts_constant_address(struct arena *scratch, const struct ptx_symbol *symbol);

/* events.c: the operands of pmevent that mark a transaction. */
enum ptx_event {
	PTX_EVENT_BEGIN = 14,
	PTX_EVENT_COMMIT = 15,
};

bool ptx_is_event(const struct ptx_statement *statement, enum ptx_event event);
bool ptx_begins_transaction(const struct ptx_function *function);

/* types.c */
enum ptx_type ptx_type_named(const char *name);
/* 0 to 3 for x, y, z and w, or for r, g, b and a; else -1. */
int ptx_component_named(const char *selector);
double ptx_literal_value(const struct ptx_operand *literal);
/* Returns false if the literal cannot be of that type. */
bool ptx_literal_bits(const struct ptx_operand *literal, enum ptx_type type, uint64_t *bits);

/* link.c: the address of a global or constant variable, or the id of a function. */
uint64_t ptx_symbol_address(const struct ptx_symbol *definition,
			    const struct vgpu_ptx_placement *placement);

#endif
