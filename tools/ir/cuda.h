/* SPDX-License-Identifier: MIT */
/* The passes of cuda-ir. Each sees what clang's front end made, before it is optimised. */
#ifndef VGPU_TOOLS_IR_CUDA_H
#define VGPU_TOOLS_IR_CUDA_H

#include "module.h"

/* One of those that host/registration.h defines. */
LLVMValueRef support_function(LLVMModuleRef module, const char *name);

/* vgpu-cc and its headers mark variables and functions by putting them in sections. */
bool is_in_section(LLVMValueRef value, const char *section);

/**
 * struct redirection - which constant addresses to compute at run time, and how
 * @applies: whether this constant is such an address
 * @build: builds the instructions that take its place
 */
struct redirection {
	bool (*applies)(LLVMValueRef constant);
	LLVMValueRef (*build)(LLVMBuilderRef builder, LLVMValueRef constant);
};

/* cuda_addresses.c. The first gives such an address that is @value or a part of it, or NULL. */
LLVMValueRef address_in(const struct redirection *how, LLVMValueRef value);
LLVMValueRef build_value(LLVMBuilderRef builder, const struct redirection *how, LLVMValueRef value);
/* A visitor, whose context is a struct redirection. */
void redirect_operands(LLVMBuilderRef builder, LLVMValueRef instruction, const void *how);

/* cuda_annotations.c */
void note_directives(LLVMModuleRef device);
void mark_grid_constants(LLVMModuleRef device);

/* cuda_variables.c */
void read_positions(LLVMModuleRef device);
void join_static_variables(LLVMModuleRef device);
void move_to_global_memory(LLVMModuleRef device);

/* cuda_managed.c */
void mark_managed_variables(LLVMModuleRef device);
void redirect_managed_variables(LLVMModuleRef host);

/* cuda_relocatable.c. @symbols are +NAME for what the device code offers, -NAME for what it needs. */
void register_in_common(LLVMModuleRef host);
void mirror_device_symbols(LLVMModuleRef host, FILE *symbols);

#endif
