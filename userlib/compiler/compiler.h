/* SPDX-License-Identifier: MIT */
/*
 * The compiler from PTX to the vgpu ISA. Texts are parsed and linked into a module once; a kernel
 * is compiled when it is needed. A module never changes, so any number of threads may use it.
 *
 * Device code reaches an instruction that PTX lacks as "vgpu.MNEMONIC mod, imm, operands...;",
 * with the fields of struct vgpu_insn: asm volatile("vgpu.trap 0, %0;" ::"n"(VGPU_TRAP_ASSERT)).
 * A .local variable outside any function is one for each thread, and starts as zero if it has at
 * most 8 bytes.
 */
#ifndef VGPU_COMPILER_H
#define VGPU_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vgpu_isa.h"

enum vgpu_ptx_status {
	VGPU_PTX_OK,
	VGPU_PTX_NO_MEMORY,
	VGPU_PTX_INVALID, /* malformed text */
	VGPU_PTX_UNSUPPORTED, /* an instruction or a form that vgpu does not have */
	VGPU_PTX_LINK, /* a symbol that is undefined, or defined twice */
	VGPU_PTX_LIMIT, /* too large, or nested too deeply */
	VGPU_PTX_INTERNAL, /* VGPU_PTX_VALIDATE found a bug in the compiler */
	VGPU_PTX_VERSION, /* a checked text has a .version that does not exist */
};

struct vgpu_ptx_error {
	enum vgpu_ptx_status status;
	/* "TEXT:LINE: what is wrong", without a newline. */
	char message[512];
};

enum vgpu_ptx_role {
	/* All of it is in the module. */
	VGPU_PTX_PROGRAM,
	/* Gives only what the rest refers to and no program defines. */
	VGPU_PTX_LIBRARY,
	/* Likewise, but its visible symbols replace those of programs and libraries. */
	VGPU_PTX_OVERRIDE,
};

struct vgpu_ptx_text {
	/* For messages; NULL reads "ptx". */
	const char *name;
	/* Ends at @size or at the first NUL. Not needed after vgpu_ptx_link(). */
	const char *data;
	size_t size;
	enum vgpu_ptx_role role;
	/* Fail the link unless all of it is valid PTX, as NVIDIA's assembler would. */
	bool checked;
};

/* A parameter or variable of an opaque type is a handle of 8 bytes. */
enum vgpu_ptx_opaque {
	VGPU_PTX_PLAIN,
	VGPU_PTX_TEXREF,
	VGPU_PTX_SAMPLERREF,
	VGPU_PTX_SURFREF,
};

struct vgpu_ptx_param {
	const char *name;
	uint32_t offset;
	uint32_t size;
	uint32_t align;
	/* Declared with .ptr, and then into which space and how aligned. */
	bool is_pointer;
	enum vgpu_space pointee_space;
	uint32_t pointee_align;
	enum vgpu_ptx_opaque opaque;
};

/* What a kernel's directives say about clusters. Each member is zero without its directive. */
struct vgpu_ptx_clusters {
	/* .reqnctapercluster and .maxclusterrank */
	uint32_t shape[3];
	uint32_t max_blocks;
	/* .explicitcluster */
	bool are_required;
	/* .blocksareclusters: the grid of a launch counts clusters. */
	bool are_counted;
};

struct vgpu_ptx_kernel {
	const char *name;
	/* Index of the text that defines it. Names that are not visible may repeat across texts. */
	uint32_t text;
	const struct vgpu_ptx_param *params;
	uint32_t nr_params;
	uint32_t param_size;
	/* From .maxntid and .reqntid; all zero without the directive. */
	uint32_t max_threads[3];
	uint32_t required_threads[3];
	struct vgpu_ptx_clusters clusters;
	/* From .maxnreg and .minnctapersm; likewise. */
	uint32_t max_registers;
	uint32_t min_blocks;
	/* Of its text: 75 for sm_75, and 90 for PTX 9.0. */
	uint32_t target;
	uint32_t version;
};

struct vgpu_ptx_variable {
	const char *name;
	uint32_t text;
	/*
	 * VGPU_SPACE_GLOBAL or VGPU_SPACE_CONST. Both have addresses in global memory. Keep the
	 * constant ones together, since isspacep.const tests for the range that they span.
	 */
	enum vgpu_space space;
	bool managed;
	enum vgpu_ptx_opaque opaque;
	uint64_t size;
	uint32_t align;
	/* Bytes that vgpu_ptx_initial_value() writes. The rest start as zero. */
	uint64_t initial_size;
};

struct vgpu_ptx_module {
	const struct vgpu_ptx_kernel *kernels;
	uint32_t nr_kernels;
	const struct vgpu_ptx_variable *variables;
	uint32_t nr_variables;
	/* How many functions have their address taken, and so need an id. */
	uint32_t nr_function_ids;
};

/* Where a module was put in a context. */
struct vgpu_ptx_placement {
	/* The address of each of the module's variables. */
	const uint64_t *addresses;
	/* The first of nr_function_ids ids that no other module of the context has; not 0. */
	uint32_t first_function_id;
	/* The warps that an SM of the context holds; 0 is as in the base profile. */
	uint32_t sm_warps;
};

/* A compiled kernel with all that it can reach. The kernel is function 0 of the image. */
struct vgpu_ptx_program {
	/* 8-byte aligned. notes.h reads the names and source lines in it. */
	const void *image;
	size_t image_size;
	/* Static shared memory of a block. The image has any reserved memory that it uses besides. */
	uint32_t shared_size;
	/* Local memory of a thread, a multiple of 16, and how deep calls nest. */
	uint32_t local_size;
	uint32_t call_depth;
	/*
	 * It recurses or uses alloca. The launch then adds the context's stack limit to
	 * @local_size, and that limit / VGPU_PTX_MIN_FRAME to @call_depth.
	 */
	bool needs_stack;
	uint32_t nr_r, nr_d, nr_p;
	/* Words that a thread holds at once. It is given more registers, which cost nothing. */
	uint32_t most_live;
	/* The functions and variables that it reaches in texts that are not VGPU_PTX_PROGRAM. */
	const char *const *library_symbols;
	uint32_t nr_library_symbols;
};

/* The least stack that a call of a recursive function takes. */
#define VGPU_PTX_MIN_FRAME 16

/* Neither inline nor optimise, as VGPU_OPTIMISE=0 in the environment also asks. */
#define VGPU_PTX_NO_OPTIMISE (1u << 0)
/* Leave unused bytes around static shared variables, where there is room, so that overruns show. */
#define VGPU_PTX_SPACE_SHARED (1u << 1)
/* Keep each vgpu.notify, and add those that tell of gaps around a kernel's local variables. */
#define VGPU_PTX_NOTICES (1u << 2)
/* Check the compiler's own work after each pass, as VGPU_VALIDATE=1 also asks. It is slow. */
#define VGPU_PTX_VALIDATE (1u << 3)

/*
 * Returns NULL and fills @error if a text is malformed or the texts conflict. An unsupported
 * instruction or an undefined function is an error only of the kernels that reach it.
 */
struct vgpu_ptx_module *vgpu_ptx_link(const struct vgpu_ptx_text *texts, size_t nr_texts,
				      struct vgpu_ptx_error *error);
void vgpu_ptx_module_free(struct vgpu_ptx_module *module);

/* These return an index, or -1. Of symbols that share a name they find the first. */
int vgpu_ptx_find_kernel(const struct vgpu_ptx_module *module, const char *name);
int vgpu_ptx_find_variable(const struct vgpu_ptx_module *module, const char *name);

/* Writes the first initial_size bytes of a variable, with the addresses in them filled in. */
void vgpu_ptx_initial_value(const struct vgpu_ptx_module *module, uint32_t variable,
			    const struct vgpu_ptx_placement *placement, void *bytes);

/* Returns NULL and fills @error on failure. The program does not depend on the module. */
struct vgpu_ptx_program *vgpu_ptx_compile(const struct vgpu_ptx_module *module, uint32_t kernel,
					  const struct vgpu_ptx_placement *placement,
					  unsigned int flags, struct vgpu_ptx_error *error);
void vgpu_ptx_program_free(struct vgpu_ptx_program *program);

bool vgpu_ptx_program_uses(const struct vgpu_ptx_program *program, const char *library_symbol);

#endif
