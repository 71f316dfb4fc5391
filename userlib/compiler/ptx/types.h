/* SPDX-License-Identifier: MIT */
/* The fundamental types of PTX. */
#ifndef VGPU_COMPILER_PTX_TYPES_H
#define VGPU_COMPILER_PTX_TYPES_H

#include <stdbool.h>
#include <stdint.h>

/* X(NAME, name, bits) */
/* clang-format off */
#define PTX_TYPES(X) \
	X(PRED, pred, 1) \
	X(B8, b8, 8) X(B16, b16, 16) X(B32, b32, 32) X(B64, b64, 64) X(B128, b128, 128) \
	X(U8, u8, 8) X(U16, u16, 16) X(U32, u32, 32) X(U64, u64, 64) X(U16X2, u16x2, 32) \
	X(S8, s8, 8) X(S16, s16, 16) X(S32, s32, 32) X(S64, s64, 64) X(S16X2, s16x2, 32) \
	X(F16, f16, 16) X(F16X2, f16x2, 32) X(BF16, bf16, 16) X(BF16X2, bf16x2, 32) \
	X(TF32, tf32, 32) X(F32, f32, 32) X(F64, f64, 64)

enum ptx_type {
	PTX_NO_TYPE,
#define PTX_TYPE_ENUM(NAME, name, bits) PTX_##NAME,
	PTX_TYPES(PTX_TYPE_ENUM)
#undef PTX_TYPE_ENUM
	PTX_NR_TYPES
};
/* clang-format on */

/* Sets of types. The first four hold 16, 32 and 64 bits. */
#define TYPE(NAME) (1u << PTX_##NAME)
#define TYPES_BITS (TYPE(B16) | TYPE(B32) | TYPE(B64))
#define TYPES_UNSIGNED (TYPE(U16) | TYPE(U32) | TYPE(U64))
#define TYPES_SIGNED (TYPE(S16) | TYPE(S32) | TYPE(S64))
#define TYPES_INTEGER (TYPES_UNSIGNED | TYPES_SIGNED)
#define TYPES_BYTE (TYPE(B8) | TYPE(U8) | TYPE(S8))
#define TYPES_FLOAT (TYPE(F32) | TYPE(F64))
#define TYPES_HALF (TYPE(F16) | TYPE(F16X2) | TYPE(BF16) | TYPE(BF16X2))

const char *ptx_type_name(enum ptx_type type);
unsigned int ptx_type_bits(enum ptx_type type);

static inline bool ptx_type_in(enum ptx_type type, uint32_t set)
{
	return set >> type & 1;
}

static inline bool ptx_type_is_signed(enum ptx_type type)
{
	return ptx_type_in(type, TYPES_SIGNED | TYPE(S8));
}

#endif
