/* SPDX-License-Identifier: MIT */
/*
 * What cuda-ir and opencl-ir share. They are programs of their own so that LLVM is loaded only when
 * there is IR to edit, and never into an application, which may hold another LLVM already.
 *
 * Every error ends the process, with a message.
 */
#ifndef VGPU_TOOLS_IR_MODULE_H
#define VGPU_TOOLS_IR_MODULE_H

#include <err.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define die(...) errx(1, "error: " __VA_ARGS__)

/* The body of these two may delete the function or variable at hand. */
#define for_each_function(f, module)                                  \
	for (LLVMValueRef f = LLVMGetFirstFunction(module), f##_next; \
	     f && (f##_next = LLVMGetNextFunction(f), true); f = f##_next)
#define for_each_variable(v, module)                                \
	for (LLVMValueRef v = LLVMGetFirstGlobal(module), v##_next; \
	     v && (v##_next = LLVMGetNextGlobal(v), true); v = v##_next)
/* The body may move the use at hand to another value. */
#define for_each_use(u, value)                                \
	for (LLVMUseRef u = LLVMGetFirstUse(value), u##_next; \
	     u && (u##_next = LLVMGetNextUse(u), true); u = u##_next)
#define for_each_alias(a, module) \
	for (LLVMValueRef a = LLVMGetFirstGlobalAlias(module); a; a = LLVMGetNextGlobalAlias(a))

/* Reads bitcode, from standard input if @path is NULL. It must be of this LLVM's version. */
LLVMModuleRef module_read(const char *path);
/* Writes it as bitcode, frees it, and closes @out. */
void module_write(LLVMModuleRef module, FILE *out);

const char *name_of(LLVMValueRef value);
bool name_starts_with(LLVMValueRef value, const char *prefix);

/* Returns @memory, or dies for the lack of it. */
void *need(void *memory);

/* edit.c */
unsigned int attribute_kind(const char *name);
/* Whether @value is a call of a function whose name starts with @prefix. */
bool calls(LLVMValueRef value, const char *prefix);
LLVMValueRef function_of(LLVMBuilderRef builder);
LLVMModuleRef module_of(LLVMBuilderRef builder);

/* The builder stands before the instruction, which the visitor may replace. */
typedef void visitor(LLVMBuilderRef builder, LLVMValueRef instruction, const void *context);
void visit_instructions(LLVMModuleRef module, visitor *visit, const void *context);

/* Of an overloaded intrinsic, this calls the one for the first argument's type. */
LLVMValueRef build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments,
			     unsigned int count);
/* Returns the address of a new local variable. */
LLVMValueRef build_variable(LLVMBuilderRef builder, LLVMTypeRef type);
void replace_instruction(LLVMValueRef old, LLVMValueRef value);
/* Deletes a function or variable, and gives its name, linkage and uses to @global. */
void replace_global(LLVMValueRef old, LLVMValueRef global);

#endif
