/* SPDX-License-Identifier: MIT */
/* Votes, shuffles, matches and reductions. The old forms with no mask take the active lanes. */
#ifndef VGPU_CUDA_DEVICE_WARP_H
#define VGPU_CUDA_DEVICE_WARP_H

#include "../api/vectors.h"

/* clang-format off */
__VGPU_DEVICE unsigned int __activemask() { return __nvvm_activemask(); }
__VGPU_DEVICE void __syncwarp(unsigned int mask = ~0u) { __nvvm_bar_warp_sync(mask); }

#define __VGPU_VOTE(name, T)								\
	__VGPU_DEVICE T __##name##_sync(unsigned int mask, int vote)			\
	{ return __nvvm_vote_##name##_sync(mask, vote); }				\
	__VGPU_DEVICE T __##name(int vote) { return __##name##_sync(__activemask(), vote); }

__VGPU_VOTE(all, int)
__VGPU_VOTE(any, int)
__VGPU_VOTE(uni, int)
__VGPU_VOTE(ballot, unsigned int)

#define __VGPU_WARP_TYPES(X, ...)							\
	X(int, __VA_ARGS__) X(unsigned int, __VA_ARGS__) X(float, __VA_ARGS__)		\
	X(long, __VA_ARGS__) X(unsigned long, __VA_ARGS__) X(double, __VA_ARGS__)	\
	X(long long, __VA_ARGS__) X(unsigned long long, __VA_ARGS__)

#define __VGPU_SHUFFLE_OF(T, name)							\
	__VGPU_DEVICE T name##_sync(unsigned int mask, T value, int lane, int width = 32) \
	{ return __vgpu##name(mask, value, lane, width); }				\
	__VGPU_DEVICE T name(T value, int lane, int width = 32)				\
	{ return __vgpu##name(__activemask(), value, lane, width); }

/* __vgpu__shfl() and its like move any plain object, a word at a time. */
#define __VGPU_SHUFFLE(name, mode, clamp)						\
	template <typename T>								\
	__VGPU_DEVICE T __vgpu##name(unsigned int mask, T value, int lane, int width)	\
	{										\
		int words[(sizeof(T) + 3) / 4] = {};					\
		__builtin_memcpy(words, &value, sizeof(T));				\
		for (unsigned int i = 0; i < sizeof(words) / 4; i++)			\
			words[i] = __nvvm_shfl_sync_##mode##_i32(mask, words[i], lane,	\
								 (32 - width) << 8 | clamp); \
		__builtin_memcpy(&value, words, sizeof(T));				\
		return value;								\
	}										\
	__VGPU_WARP_TYPES(__VGPU_SHUFFLE_OF, name)

__VGPU_SHUFFLE(__shfl, idx, 31)
__VGPU_SHUFFLE(__shfl_up, up, 0)
__VGPU_SHUFFLE(__shfl_down, down, 31)
__VGPU_SHUFFLE(__shfl_xor, bfly, 31)

#define __VGPU_MATCH(T, Word, type)							\
	__VGPU_DEVICE unsigned int __match_any_sync(unsigned int mask, T value)		\
	{ return __nvvm_match_any_sync_##type(mask, __builtin_bit_cast(Word, value)); }	\
	__VGPU_DEVICE unsigned int __match_all_sync(unsigned int mask, T value, int *same) \
	{ return __nvvm_match_all_sync_##type##p(mask, __builtin_bit_cast(Word, value), same); }

__VGPU_MATCH(int, int, i32) __VGPU_MATCH(unsigned int, int, i32) __VGPU_MATCH(float, int, i32)
__VGPU_MATCH(long, long, i64) __VGPU_MATCH(unsigned long, long, i64)
__VGPU_MATCH(long long, long, i64) __VGPU_MATCH(unsigned long long, long, i64)
__VGPU_MATCH(double, long, i64)

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define __VGPU_REDUCE(op, T, instruction)						\
	__VGPU_DEVICE T __reduce_##op##_sync(unsigned int mask, T value)		\
	{ return __nvvm_redux_sync_##instruction(value, mask); }

__VGPU_REDUCE(add, int, add) __VGPU_REDUCE(add, unsigned int, add)
__VGPU_REDUCE(min, int, min) __VGPU_REDUCE(min, unsigned int, umin)
__VGPU_REDUCE(max, int, max) __VGPU_REDUCE(max, unsigned int, umax)
__VGPU_REDUCE(and, unsigned int, and) __VGPU_REDUCE(or, unsigned int, or)
__VGPU_REDUCE(xor, unsigned int, xor)
#endif
/* clang-format on */

#endif
