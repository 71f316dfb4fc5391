/* SPDX-License-Identifier: MIT */
/* <mma.h>: a warp multiplies small matrices, of which each lane holds a fragment. */
#ifndef VGPU_CUDA_EXTRAS_MMA_H
#define VGPU_CUDA_EXTRAS_MMA_H

#pragma GCC system_header

#include "../cuda_bf16.h"

#ifdef __CUDA__
/* clang-format off */
namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision { struct tf32; }

namespace experimental {
namespace precision { struct u4; struct s4; struct b1; }
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}

/* How elements of a type are kept: @count of them in one @type, and given one by one as @value. */
template <class T> struct __storage { typedef T type, value; enum { count = 1 }; };
template <> struct __storage<precision::tf32> : __storage<float> {};
template <> struct __storage<experimental::precision::u4> : __storage<unsigned int> { enum { count = 8 }; };
template <> struct __storage<experimental::precision::s4> : __storage<int> { enum { count = 8 }; };
template <> struct __storage<experimental::precision::b1> : __storage<unsigned int> { enum { count = 32 }; };

/* A lane has its share of the elements; but of a factor of halves it has 16, with repeats. */
template <class Use, int M, int N, int K, class T> __device__ __host__ constexpr int __elements()
{
	return __is_same(Use, accumulator) ? M * N / 32 :
	       __is_same(T, __half) ? 16 : (__is_same(Use, matrix_a) ? M : N) * K / 32;
}

template <class Use, int M, int N, int K, class T, class Layout = void> struct __align__(8) fragment {
	typedef typename __storage<T>::type storage_element_type;
	typedef T element_type;
	enum { num_elements = __elements<Use, M, N, K, T>() };
	enum { num_storage_elements = num_elements / __storage<T>::count };

	storage_element_type x[num_storage_elements];
};

template <class Use, int M, int N, int K, class T, class Layout>
__VGPU_DEVICE void fill_fragment(fragment<Use, M, N, K, T, Layout> &f, typename __storage<T>::value value)
{
	if constexpr (__storage<T>::count > 1) {
		const unsigned int mask = (1u << 32 / __storage<T>::count) - 1;

		value = (value & mask) * (~0u / mask);
	}
#pragma unroll
	for (int i = 0; i < f.num_storage_elements; i++)
		f.x[i] = value;
}

__VGPU_DEVICE float __float_to_tf32(float x)
{
	unsigned int bits;

	__asm__("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(x));
	return __uint_as_float(bits);
}

/* clang's built-in functions take words of type @Word, and a layout that must be a constant. */
#define __VGPU_LOAD_FACTOR(Use, m, n, k, T, Memory, Word, builtin, Layout, by_column)	\
	__VGPU_DEVICE void load_matrix_sync(fragment<Use, m, n, k, T, Layout> &f, const Memory *p, \
					    unsigned int stride)			\
	{ builtin((Word *)f.x, (const Word *)p, stride, by_column); }

#define __VGPU_FACTORS(m, n, k, T, Memory, Word, load_a, load_b)			\
	__VGPU_LOAD_FACTOR(matrix_a, m, n, k, T, Memory, Word, load_a, row_major, 0)	\
	__VGPU_LOAD_FACTOR(matrix_a, m, n, k, T, Memory, Word, load_a, col_major, 1)	\
	__VGPU_LOAD_FACTOR(matrix_b, m, n, k, T, Memory, Word, load_b, row_major, 0)	\
	__VGPU_LOAD_FACTOR(matrix_b, m, n, k, T, Memory, Word, load_b, col_major, 1)

#define __VGPU_SUMS(m, n, k, T, Word, load, store)					\
	__VGPU_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, T> &f, const T *p, \
					    unsigned int stride, layout_t layout)	\
	{										\
		layout ? load((Word *)f.x, (const Word *)p, stride, 1) :		\
			 load((Word *)f.x, (const Word *)p, stride, 0);			\
	}										\
	__VGPU_DEVICE void store_matrix_sync(T *p, const fragment<accumulator, m, n, k, T> &f, \
					     unsigned int stride, layout_t layout)	\
	{										\
		layout ? store((Word *)p, (Word *)f.x, stride, 1) :			\
			 store((Word *)p, (Word *)f.x, stride, 0);			\
	}

#define __VGPU_LAYOUTS (2 * __is_same(A, col_major) + __is_same(B, col_major))

/* @may_saturate is 1 for the products of integers. A GPU ignores the flag for the others. */
#define __VGPU_PRODUCT(m, n, k, T, Word, D, DWord, C, CWord, builtin, may_saturate)	\
	template <class A, class B>							\
	__VGPU_DEVICE void mma_sync(fragment<accumulator, m, n, k, D> &d,		\
				    const fragment<matrix_a, m, n, k, T, A> &a,		\
				    const fragment<matrix_b, m, n, k, T, B> &b,		\
				    const fragment<accumulator, m, n, k, C> &c, bool saturate = false) \
	{										\
		saturate ? builtin((DWord *)d.x, (const Word *)a.x, (const Word *)b.x,	\
				   (const CWord *)c.x, __VGPU_LAYOUTS, may_saturate) :	\
			   builtin((DWord *)d.x, (const Word *)a.x, (const Word *)b.x,	\
				   (const CWord *)c.x, __VGPU_LAYOUTS, 0);		\
	}

#define __VGPU_INTEGERS(m, n, k, shape, T, type)					\
	__VGPU_FACTORS(m, n, k, T, T, int, __imma_##shape##_ld_a_##type, __imma_##shape##_ld_b_##type) \
	__VGPU_PRODUCT(m, n, k, T, int, int, int, int, int, __imma_##shape##_mma_##type, 1)

#define __VGPU_SHAPE(m, n, k, shape)							\
	__VGPU_FACTORS(m, n, k, __half, __half, int, __hmma_##shape##_ld_a, __hmma_##shape##_ld_b) \
	__VGPU_FACTORS(m, n, k, __nv_bfloat16, __nv_bfloat16, int, __mma_bf16_##shape##_ld_a, \
		       __mma_bf16_##shape##_ld_b)					\
	__VGPU_SUMS(m, n, k, __half, int, __hmma_##shape##_ld_c_f16, __hmma_##shape##_st_c_f16) \
	__VGPU_SUMS(m, n, k, float, float, __hmma_##shape##_ld_c_f32, __hmma_##shape##_st_c_f32) \
	__VGPU_SUMS(m, n, k, int, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32) \
	__VGPU_PRODUCT(m, n, k, __half, int, __half, int, __half, int, __hmma_##shape##_mma_f16f16, 0) \
	__VGPU_PRODUCT(m, n, k, __half, int, float, float, __half, int, __hmma_##shape##_mma_f32f16, 0) \
	__VGPU_PRODUCT(m, n, k, __half, int, __half, int, float, float, __hmma_##shape##_mma_f16f32, 0) \
	__VGPU_PRODUCT(m, n, k, __half, int, float, float, float, float, __hmma_##shape##_mma_f32f32, 0) \
	__VGPU_PRODUCT(m, n, k, __nv_bfloat16, int, float, float, float, float,		\
		       __mma_bf16_##shape##_mma_f32, 0)					\
	__VGPU_INTEGERS(m, n, k, shape, signed char, s8)				\
	__VGPU_INTEGERS(m, n, k, shape, unsigned char, u8)

__VGPU_SHAPE(16, 16, 16, m16n16k16)
__VGPU_SHAPE(32, 8, 16, m32n8k16)
__VGPU_SHAPE(8, 32, 16, m8n32k16)

__VGPU_FACTORS(16, 16, 8, precision::tf32, float, int, __mma_tf32_m16n16k8_ld_a, __mma_tf32_m16n16k8_ld_b)
__VGPU_SUMS(16, 16, 8, float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__VGPU_PRODUCT(16, 16, 8, precision::tf32, int, float, float, float, float, __mma_tf32_m16n16k8_mma_f32, 0)

__VGPU_FACTORS(8, 8, 4, double, double, double, __dmma_m8n8k4_ld_a, __dmma_m8n8k4_ld_b)
__VGPU_SUMS(8, 8, 4, double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__VGPU_PRODUCT(8, 8, 4, double, double, double, double, double, double, __dmma_m8n8k4_mma_f64, 0)

/* Factors of less than a byte have one layout each. */
#define __VGPU_SMALL_FACTORS(k, type, prefix)						\
	__VGPU_LOAD_FACTOR(matrix_a, 8, 8, k, experimental::precision::type, void, int,	\
			   prefix##_ld_a_##type, row_major, 0)				\
	__VGPU_LOAD_FACTOR(matrix_b, 8, 8, k, experimental::precision::type, void, int,	\
			   prefix##_ld_b_##type, col_major, 1)

__VGPU_SMALL_FACTORS(32, s4, __imma_m8n8k32)
__VGPU_SMALL_FACTORS(32, u4, __imma_m8n8k32)
__VGPU_SMALL_FACTORS(128, b1, __bmma_m8n8k128)
__VGPU_SUMS(8, 8, 32, int, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
__VGPU_SUMS(8, 8, 128, int, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
__VGPU_PRODUCT(8, 8, 32, experimental::precision::s4, int, int, int, int, int, __imma_m8n8k32_mma_s4, 1)
__VGPU_PRODUCT(8, 8, 32, experimental::precision::u4, int, int, int, int, int, __imma_m8n8k32_mma_u4, 1)

__VGPU_DEVICE void bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
			     const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &a,
			     const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &b,
			     const fragment<accumulator, 8, 8, 128, int> &c,
			     experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
			     experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC)
{
	if (operation == experimental::bmmaBitOpXOR)
		return __bmma_m8n8k128_mma_xor_popc_b1(d.x, (const int *)a.x, (const int *)b.x, c.x, 1);
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
	__bmma_m8n8k128_mma_and_popc_b1(d.x, (const int *)a.x, (const int *)b.x, c.x, 1);
#else
	__assert_fail("bmmaBitOpAND needs sm_80", __FILE__, __LINE__, "bmma_sync");
#endif
}

}
}
/* clang-format on */
#endif

#endif
