/* SPDX-License-Identifier: MIT */
/* The passes for device code of both languages. Each sees IR that is not yet optimised. */
#ifndef VGPU_TOOLS_IR_DEVICE_H
#define VGPU_TOOLS_IR_DEVICE_H

#include "module.h"

/* undefined.c */
void define_behaviour(LLVMModuleRef module);

/* passing.c. @is_foreign, if given, tells the functions that are in IR which no pass sees. */
void pass_whole_values(LLVMModuleRef module, bool (*is_foreign)(LLVMValueRef callee));

#endif
