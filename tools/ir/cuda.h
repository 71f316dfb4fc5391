/* SPDX-License-Identifier: MIT */
/* The passes of cuda-ir. Each sees what clang's front end made, before it is optimised. */
#ifndef VGPU_TOOLS_IR_CUDA_H
#define VGPU_TOOLS_IR_CUDA_H

#include "module.h"

/* One of those that host/registration.h defines. */
LLVMValueRef support_function(LLVMModuleRef module, const char *name);

/* cuda_managed.c */
void mark_managed_variables(LLVMModuleRef device);
void redirect_managed_variables(LLVMModuleRef host);

/* cuda_relocatable.c. @symbols are +NAME for what the device code offers, -NAME for what it needs. */
void register_in_common(LLVMModuleRef host);
void mirror_device_symbols(LLVMModuleRef host, FILE *symbols);

#endif
