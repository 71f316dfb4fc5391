/* SPDX-License-Identifier: MIT */
/* The functions that stand for one instruction, or a few. */
#ifndef VGPU_CUDA_DEVICE_INTRINSICS_H
#define VGPU_CUDA_DEVICE_INTRINSICS_H

#include "../api/vectors.h"

/* clang-format off */
/* A letter names a type: its C type, and the constraint for a register that holds it. */
#define __VGPU_TYPE_f float
#define __VGPU_TYPE_d double
#define __VGPU_TYPE_i int
#define __VGPU_TYPE_u unsigned int
#define __VGPU_TYPE_l long long
#define __VGPU_TYPE_m unsigned long long
#define __VGPU_REG_f "f"
#define __VGPU_REG_d "d"
#define __VGPU_REG_i "r"
#define __VGPU_REG_u "r"
#define __VGPU_REG_l "l"
#define __VGPU_REG_m "l"

#define __VGPU_PTX1(name, op, R, A)							\
	__VGPU_DEVICE __VGPU_TYPE_##R name(__VGPU_TYPE_##A a)				\
	{										\
		__VGPU_TYPE_##R r;							\
		__asm__(op " %0, %1;" : "=" __VGPU_REG_##R(r) : __VGPU_REG_##A(a));	\
		return r;								\
	}

#define __VGPU_PTX2(name, op, T)							\
	__VGPU_DEVICE __VGPU_TYPE_##T name(__VGPU_TYPE_##T a, __VGPU_TYPE_##T b)	\
	{										\
		__VGPU_TYPE_##T r;							\
		__asm__(op " %0, %1, %2;" : "=" __VGPU_REG_##T(r)			\
			: __VGPU_REG_##T(a), __VGPU_REG_##T(b));			\
		return r;								\
	}

#define __VGPU_PTX3(name, op, T)							\
	__VGPU_DEVICE __VGPU_TYPE_##T name(__VGPU_TYPE_##T a, __VGPU_TYPE_##T b,	\
					   __VGPU_TYPE_##T c)				\
	{										\
		__VGPU_TYPE_##T r;							\
		__asm__(op " %0, %1, %2, %3;" : "=" __VGPU_REG_##T(r)			\
			: __VGPU_REG_##T(a), __VGPU_REG_##T(b), __VGPU_REG_##T(c));	\
		return r;								\
	}

#ifdef __VGPU_FTZ__
#define __VGPU_F32 ".ftz.f32"
#define __VGPU_FTZ ".ftz"
#else
#define __VGPU_F32 ".f32"
#define __VGPU_FTZ ""
#endif

#define __VGPU_ROUNDED_ARITHMETIC(prefix, suffix, mode, T)				\
	__VGPU_PTX2(prefix##add_##suffix, "add" mode, T)				\
	__VGPU_PTX2(prefix##sub_##suffix, "sub" mode, T)				\
	__VGPU_PTX2(prefix##mul_##suffix, "mul" mode, T)				\
	__VGPU_PTX2(prefix##div_##suffix, "div" mode, T)				\
	__VGPU_PTX1(prefix##rcp_##suffix, "rcp" mode, T, T)				\
	__VGPU_PTX1(prefix##sqrt_##suffix, "sqrt" mode, T, T)

#define __VGPU_ROUNDED_INTEGER(name, suffix, mode, type, T)				\
	__VGPU_PTX1(__float2##name##_##suffix, "cvt" mode "i" __VGPU_FTZ type ".f32", T, f) \
	__VGPU_PTX1(__double2##name##_##suffix, "cvt" mode "i" type ".f64", T, d)	\
	__VGPU_PTX1(__##name##2float_##suffix, "cvt" mode ".f32" type, f, T)		\
	__VGPU_PTX1(__##name##2double_##suffix, "cvt" mode ".f64" type, d, T)

#define __VGPU_ROUNDED(suffix, mode)							\
	__VGPU_ROUNDED_ARITHMETIC(__f, suffix, mode __VGPU_F32, f)			\
	__VGPU_ROUNDED_ARITHMETIC(__d, suffix, mode ".f64", d)				\
	__VGPU_PTX3(__fmaf_##suffix, "fma" mode __VGPU_F32, f)				\
	__VGPU_PTX3(__fmaf_ieee_##suffix, "fma" mode ".f32", f)				\
	__VGPU_PTX3(__fma_##suffix, "fma" mode ".f64", d)				\
	__VGPU_PTX1(__double2float_##suffix, "cvt" mode __VGPU_F32 ".f64", f, d)	\
	__VGPU_ROUNDED_INTEGER(int, suffix, mode, ".s32", i)				\
	__VGPU_ROUNDED_INTEGER(uint, suffix, mode, ".u32", u)				\
	__VGPU_ROUNDED_INTEGER(ll, suffix, mode, ".s64", l)				\
	__VGPU_ROUNDED_INTEGER(ull, suffix, mode, ".u64", m)

#define __VGPU_ROUNDING_MODES(X) X(rn, ".rn") X(rz, ".rz") X(ru, ".rp") X(rd, ".rm")

__VGPU_ROUNDING_MODES(__VGPU_ROUNDED)

/* The same bits as another type. */
#define __VGPU_AS(name, To, From) \
	__VGPU_DEVICE To name(From value) { return __builtin_bit_cast(To, value); }

__VGPU_AS(__float_as_int, int, float)
__VGPU_AS(__float_as_uint, unsigned int, float)
__VGPU_AS(__int_as_float, float, int)
__VGPU_AS(__uint_as_float, float, unsigned int)
__VGPU_AS(__double_as_longlong, long long, double)
__VGPU_AS(__longlong_as_double, double, long long)
__VGPU_DEVICE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
__VGPU_DEVICE int __double2loint(double x) { return (int)__double_as_longlong(x); }
__VGPU_DEVICE double __hiloint2double(int high, int low)
{
	return __longlong_as_double((unsigned long long)high << 32 | (unsigned int)low);
}

/* LLVM's own copysign() leaves the sign of a NaN alone. These take the sign from @a. */
__VGPU_PTX2(__vgpu_copysignf, "copysign.f32", f)
__VGPU_PTX2(__vgpu_copysign, "copysign.f64", d)

/*
 * @x as arithmetic would give it, which a cast or a copy does not: a NaN has all bits set but the
 * sign, and with -ftz=true a subnormal is 0.
 */
__VGPU_DEVICE float __vgpu_settle(float x) { return __fmul_rn(x, 1); }

/* Approximate functions. */
__VGPU_PTX1(__sinf, "sin.approx" __VGPU_F32, f, f)
__VGPU_PTX1(__cosf, "cos.approx" __VGPU_F32, f, f)
__VGPU_PTX1(__tanhf, "tanh.approx.f32", f, f)
__VGPU_PTX1(__log2f, "lg2.approx" __VGPU_F32, f, f)
__VGPU_PTX1(__vgpu_exp2f, "ex2.approx" __VGPU_F32, f, f)
__VGPU_PTX1(__vgpu_rsqrtf, "rsqrt.approx" __VGPU_F32, f, f)
__VGPU_PTX1(__saturatef, "cvt" __VGPU_FTZ ".sat.f32.f32", f, f)
__VGPU_PTX2(__fdividef, "div.approx" __VGPU_F32, f)
__VGPU_DEVICE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
__VGPU_DEVICE float __expf(float x) { return __vgpu_exp2f(x * 1.44269504f); }
__VGPU_DEVICE float __exp10f(float x) { return __vgpu_exp2f(x * 3.32192809f); }
__VGPU_DEVICE float __logf(float x) { return __log2f(x) * 0.693147181f; }
__VGPU_DEVICE float __log10f(float x) { return __log2f(x) * 0.301029996f; }
__VGPU_DEVICE float __powf(float x, float y) { return __vgpu_exp2f(y * __log2f(x)); }
__VGPU_DEVICE float __frsqrt_rn(float x) { return __vgpu_settle(1 / __builtin_sqrt(x)); }
__VGPU_DEVICE void __sincosf(float x, float *s, float *c) { *s = __sinf(x); *c = __cosf(x); }

/* Integers. */
__VGPU_PTX2(__mul24, "mul24.lo.s32", i)
__VGPU_PTX2(__umul24, "mul24.lo.u32", u)
__VGPU_PTX2(__mulhi, "mul.hi.s32", i)
__VGPU_PTX2(__umulhi, "mul.hi.u32", u)
__VGPU_PTX2(__mul64hi, "mul.hi.s64", l)
__VGPU_PTX2(__umul64hi, "mul.hi.u64", m)
__VGPU_PTX3(__vgpu_sad, "sad.s32", i)
__VGPU_PTX3(__usad, "sad.u32", u)
__VGPU_PTX3(__vgpu_prmt, "prmt.b32", u)
__VGPU_PTX3(__fns, "fns.b32", u)
__VGPU_PTX3(__funnelshift_l, "shf.l.wrap.b32", u)
__VGPU_PTX3(__funnelshift_lc, "shf.l.clamp.b32", u)
__VGPU_PTX3(__funnelshift_r, "shf.r.wrap.b32", u)
__VGPU_PTX3(__funnelshift_rc, "shf.r.clamp.b32", u)
__VGPU_DEVICE unsigned int __sad(int a, int b, unsigned int c) { return __vgpu_sad(a, b, c); }
__VGPU_DEVICE int __popc(unsigned int x) { return __builtin_popcount(x); }
__VGPU_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__VGPU_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
__VGPU_DEVICE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
__VGPU_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__VGPU_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__VGPU_DEVICE unsigned int __brev(unsigned int x) { return __builtin_bitreverse32(x); }
__VGPU_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
__VGPU_BOTH unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__VGPU_BOTH unsigned int __nv_bswap32(unsigned int x) { return __builtin_bswap32(x); }
__VGPU_BOTH unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }
__VGPU_DEVICE int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
__VGPU_DEVICE int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
__VGPU_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
__VGPU_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

/* The fourth bit of a selector would make prmt copy the byte's sign. */
__VGPU_DEVICE unsigned int __byte_perm(unsigned int a, unsigned int b, unsigned int selectors)
{
	return __vgpu_prmt(a, b, selectors & 0x7777);
}

#define __VGPU_DOT(name, op, T, A, B)							\
	__VGPU_PTX3(name, op, T)							\
	__VGPU_DEVICE __VGPU_TYPE_##T name(A a, B b, __VGPU_TYPE_##T c)			\
	{										\
		return name(__builtin_bit_cast(__VGPU_TYPE_##T, a),			\
			    __builtin_bit_cast(__VGPU_TYPE_##T, b), c);			\
	}

__VGPU_DOT(__dp4a, "dp4a.s32.s32", i, char4, char4)
__VGPU_DOT(__dp4a, "dp4a.u32.u32", u, uchar4, uchar4)
__VGPU_DOT(__dp2a_lo, "dp2a.lo.s32.s32", i, short2, char4)
__VGPU_DOT(__dp2a_lo, "dp2a.lo.u32.u32", u, ushort2, uchar4)
__VGPU_DOT(__dp2a_hi, "dp2a.hi.s32.s32", i, short2, char4)
__VGPU_DOT(__dp2a_hi, "dp2a.hi.u32.u32", u, ushort2, uchar4)

/* There is no cache to steer, but a program may rely on these to reach memory each time. */
template <typename T> struct __vgpu_same { typedef T type; };

#define __VGPU_LOAD(name)								\
	template <typename T> __VGPU_DEVICE T name(const T *p)				\
	{ __asm__ volatile("" ::: "memory"); return *p; }
#define __VGPU_STORE(name)								\
	template <typename T> __VGPU_DEVICE void name(T *p, typename __vgpu_same<T>::type value) \
	{ *p = value; __asm__ volatile("" ::: "memory"); }

template <typename T> __VGPU_DEVICE T __ldg(const T *p) { return *p; }
__VGPU_LOAD(__ldca) __VGPU_LOAD(__ldcg) __VGPU_LOAD(__ldcs) __VGPU_LOAD(__ldlu) __VGPU_LOAD(__ldcv)
__VGPU_STORE(__stwb) __VGPU_STORE(__stcg) __VGPU_STORE(__stcs) __VGPU_STORE(__stwt)
/* clang-format on */

#endif
