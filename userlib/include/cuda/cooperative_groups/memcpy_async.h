/* SPDX-License-Identifier: MIT */
/* Copies that the threads of a group share, and wait for later. */
#ifndef VGPU_CUDA_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define VGPU_CUDA_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include "../cooperative_groups.h"
#include "../extras/pipeline.h"

#ifdef __CUDA__
/* clang-format off */
namespace cooperative_groups {

template <size_t Piece, class Group>
__VGPU_DEVICE size_t __copy_pieces(const Group &group, char *to, const char *from, size_t size)
{
	for (size_t at = group.thread_rank() * Piece; at + Piece <= size; at += group.size() * Piece)
		__pipeline_memcpy_async(to + at, from + at, Piece);
	return size - size % Piece;
}

/* Only aligned words from global to shared memory can be left for later. */
template <class Group, class T, class Size>
__VGPU_DEVICE void memcpy_async(const Group &group, T *to, const T *from, const Size &bytes)
{
	size_t size = bytes, places = (size_t)to | (size_t)from, done = 0;

	if (__isShared(to) && __isGlobal(from) && places % 4 == 0)
		done = places % 16 ? __copy_pieces<4>(group, (char *)to, (const char *)from, size) :
				     __copy_pieces<16>(group, (char *)to, (const char *)from, size);
	for (size_t at = done + group.thread_rank(); at < size; at += group.size())
		((char *)to)[at] = ((const char *)from)[at];
	__pipeline_commit();
}

/* These sizes count elements. */
template <class Group, class T, class ToSize, class FromSize>
__VGPU_DEVICE void memcpy_async(const Group &group, T *to, const ToSize &room, const T *from,
				const FromSize &count)
{
	memcpy_async(group, to, from, sizeof(T) * min((size_t)room, (size_t)count));
}

template <unsigned int Batches, class Group> __VGPU_DEVICE void wait_prior(const Group &group)
{
	__pipeline_wait_prior(Batches);
	group.sync();
}

template <class Group> __VGPU_DEVICE void wait(const Group &group) { wait_prior<0>(group); }

}
/* clang-format on */
#endif

#endif
