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
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define die(...) errx(1, "error: " __VA_ARGS__)

#define for_each_function(f, module) \
	for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
#define for_each_variable(v, module) \
	for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v))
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

#endif
