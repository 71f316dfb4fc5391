/* SPDX-License-Identifier: MIT */
#ifndef VGPU_TOOLS_IR_DIRECTIVE_H
#define VGPU_TOOLS_IR_DIRECTIVE_H

/* Starts a comment that cuda-ir puts in a kernel's body. The rest of its line belongs in the head. */
#define DIRECTIVE_MARK "// vgpu directive "

#endif
