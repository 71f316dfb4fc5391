/* SPDX-License-Identifier: MIT */
/*
 * Atomic functions. Every atomic of the device holds against the whole system; those for a block
 * say so for `vgpu check`. The order binds only clang: it emits no fence for these.
 */
#ifndef VGPU_CUDA_DEVICE_ATOMICS_H
#define VGPU_CUDA_DEVICE_ATOMICS_H

#include "intrinsics.h"

/* clang-format off */
#define __VGPU_ATOMIC(name, T, result)							\
	__VGPU_DEVICE T name(T *p, T value) { return result; }				\
	__VGPU_DEVICE T name##_system(T *p, T value) { return name(p, value); }

#define __VGPU_FETCH(name, op, T) \
	__VGPU_ATOMIC(name, T, __atomic_fetch_##op(p, value, __ATOMIC_SEQ_CST))

#define __VGPU_CAS(name, T)								\
	__VGPU_DEVICE T name(T *p, T expected, T value)					\
	{ return __sync_val_compare_and_swap(p, expected, value); }

#define __VGPU_INTEGER_ATOMICS(T)							\
	__VGPU_FETCH(atomicMin, min, T) __VGPU_FETCH(atomicMax, max, T)			\
	__VGPU_FETCH(atomicAnd, and, T) __VGPU_FETCH(atomicOr, or, T)			\
	__VGPU_FETCH(atomicXor, xor, T)

#define __VGPU_WORD_ATOMICS(T)								\
	__VGPU_INTEGER_ATOMICS(T) __VGPU_FETCH(atomicAdd, add, T)			\
	__VGPU_ATOMIC(atomicExch, T, __atomic_exchange_n(p, value, __ATOMIC_SEQ_CST))	\
	__VGPU_CAS(atomicCAS, T) __VGPU_CAS(atomicCAS_system, T)

__VGPU_WORD_ATOMICS(int)
__VGPU_WORD_ATOMICS(unsigned int)
__VGPU_WORD_ATOMICS(unsigned long long)
__VGPU_INTEGER_ATOMICS(long long)
__VGPU_ATOMIC(atomicSub, int, atomicAdd(p, (int)(0u - value)))
__VGPU_ATOMIC(atomicSub, unsigned int, atomicAdd(p, 0u - value))
__VGPU_ATOMIC(atomicInc, unsigned int, __nvvm_atom_inc_gen_ui(p, value))
__VGPU_ATOMIC(atomicDec, unsigned int, __nvvm_atom_dec_gen_ui(p, value))
__VGPU_ATOMIC(atomicExch, float, __int_as_float(atomicExch((int *)p, __float_as_int(value))))
__VGPU_FETCH(atomicAdd, add, float)

/* A template, which gives way to the function that programs for older GPUs define themselves. */
template <typename T = void> __VGPU_DEVICE double atomicAdd(double *p, double value)
{
	return __atomic_fetch_add(p, value, __ATOMIC_SEQ_CST);
}

__VGPU_DEVICE double atomicAdd_system(double *p, double value) { return atomicAdd(p, value); }

__VGPU_DEVICE unsigned short atomicCAS(unsigned short *p, unsigned short expected,
				       unsigned short value)
{
	unsigned short old;

	__asm__ volatile("atom.cas.b16 %0, [%1], %2, %3;"
			 : "=h"(old) : "l"(p), "h"(expected), "h"(value) : "memory");
	return old;
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
/* Each element is atomic by itself. */
#define __VGPU_VECTOR_ADD(name)								\
	__VGPU_DEVICE float2 name(float2 *p, float2 v) { return { name(&p->x, v.x), name(&p->y, v.y) }; } \
	__VGPU_DEVICE float4 name(float4 *p, float4 v)					\
	{ return { name(&p->x, v.x), name(&p->y, v.y), name(&p->z, v.z), name(&p->w, v.w) }; }
#else
#define __VGPU_VECTOR_ADD(name)
#endif

#define __VGPU_BLOCK(name, op, T, reg)							\
	__VGPU_DEVICE T name##_block(T *p, T value)					\
	{										\
		__asm__ volatile("atom.cta." op " %0, [%1], %2;"			\
				 : "=" reg(value) : "l"(p), reg(value) : "memory");	\
		return value;								\
	}

#define __VGPU_BLOCK_INTEGER(T, sign, bits, reg)					\
	__VGPU_BLOCK(atomicMin, "min." sign bits, T, reg)				\
	__VGPU_BLOCK(atomicMax, "max." sign bits, T, reg)				\
	__VGPU_BLOCK(atomicAnd, "and.b" bits, T, reg)					\
	__VGPU_BLOCK(atomicOr, "or.b" bits, T, reg)					\
	__VGPU_BLOCK(atomicXor, "xor.b" bits, T, reg)

#define __VGPU_BLOCK_WORD(T, sign, bits, reg)						\
	__VGPU_BLOCK_INTEGER(T, sign, bits, reg)					\
	__VGPU_BLOCK(atomicAdd, "add.u" bits, T, reg)					\
	__VGPU_BLOCK(atomicExch, "exch.b" bits, T, reg)					\
	__VGPU_DEVICE T atomicCAS_block(T *p, T expected, T value)			\
	{										\
		__asm__ volatile("atom.cta.cas.b" bits " %0, [%1], %2, %3;"		\
				 : "=" reg(value) : "l"(p), reg(expected), reg(value)	\
				 : "memory");						\
		return value;								\
	}

__VGPU_BLOCK_WORD(int, "s", "32", "r")
__VGPU_BLOCK_WORD(unsigned int, "u", "32", "r")
__VGPU_BLOCK_WORD(unsigned long long, "u", "64", "l")
__VGPU_BLOCK_INTEGER(long long, "s", "64", "l")
__VGPU_BLOCK(atomicInc, "inc.u32", unsigned int, "r")
__VGPU_BLOCK(atomicDec, "dec.u32", unsigned int, "r")
__VGPU_BLOCK(atomicExch, "exch.b32", float, "f")
__VGPU_BLOCK(atomicAdd, "add.f32", float, "f")
__VGPU_BLOCK(atomicAdd, "add.f64", double, "d")
__VGPU_DEVICE int atomicSub_block(int *p, int value) { return atomicAdd_block(p, (int)(0u - value)); }
__VGPU_DEVICE unsigned int atomicSub_block(unsigned int *p, unsigned int value)
{
	return atomicAdd_block(p, 0u - value);
}
__VGPU_VECTOR_ADD(atomicAdd) __VGPU_VECTOR_ADD(atomicAdd_system) __VGPU_VECTOR_ADD(atomicAdd_block)
/* clang-format on */

#endif
