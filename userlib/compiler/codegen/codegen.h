/* SPDX-License-Identifier: MIT */
/* From optimised IR to an image: registers, the final order of blocks, and the encoding. */
#ifndef VGPU_COMPILER_CODEGEN_H
#define VGPU_COMPILER_CODEGEN_H

#include "../unit/compilation.h"

/* live.c: leaves SSA form. */
void replace_phis(struct ir_function *function);

/* constants.c */
void pool_constants(struct compilation *c, struct unit *unit);
uint32_t constant_index(struct compilation *c, uint64_t bits);

/* allocate.c: gives each value a place. */
void assign_registers(struct compilation *c, struct unit *unit);
/* validate_places.c: fails with VGPU_PTX_INTERNAL if two live values have the same. */
void validate_places(const struct compilation *c, const struct unit *unit);
/* spill.c: drops the copies that move nothing, and loads and stores what is in the frame. */
void add_spill_code(struct ir_function *function);

/* branches.c */
void finish_layout(struct ir_function *function);
/* checkpoint.c: the last change to the code, whose blocks keep their order from here on. */
void add_checkpoints(struct compilation *c, struct unit *unit);

/* encode.c: the image, in the compilation's arena. */
struct vgpu_image_header *encode_image(struct compilation *c, uint32_t local_size, size_t *size);

#endif
