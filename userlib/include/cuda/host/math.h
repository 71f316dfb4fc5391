/* SPDX-License-Identifier: MIT */
/*
 * The math functions that CUDA gives host code beyond the C library's. They work in long double.
 * Each is a template, so that it gives way to the C library's or a program's own of that name.
 */
#ifndef VGPU_CUDA_HOST_MATH_H
#define VGPU_CUDA_HOST_MATH_H

/* clang-format off */
#define __VGPU_PI 3.14159265358979323846L
#define __VGPU_SQRT_2 1.41421356237309504880L

static inline long double __vgpu_host_sinpi(long double x)
{
	long double whole = __builtin_rintl(x), sine = __builtin_sinl((x - whole) * __VGPU_PI);

	return sine == 0 ? 0 * x : __builtin_fmodl(whole, 2) ? -sine : sine;
}

static inline long double __vgpu_host_cospi(long double x)
{
	return __vgpu_host_sinpi(0.5L - __builtin_fabsl(__builtin_remainderl(x, 2)));
}

/* Far out, by a continued fraction. */
static inline long double __vgpu_host_erfcx(long double x)
{
	long double fraction = x;

	if (x < 10)
		return __builtin_expl(x * x) * __builtin_erfcl(x);
	for (int k = 20; k > 0; k--)
		fraction = x + k / (2 * fraction);
	return 1 / (fraction * __builtin_sqrtl(__VGPU_PI));
}

/*
 * The root of erf() = @x, which is also erfc() = @tail, for an @x that is not negative. Newton's
 * method, on the logarithm of erfc() in the tail, starts from the side from which it converges.
 */
static inline long double __vgpu_host_erf_root(long double x, long double tail)
{
	long double slope = 2 / __builtin_sqrtl(__VGPU_PI);
	long double root = x < 0.5 ? x / slope : __builtin_sqrtl(-__builtin_logl(tail));

	for (int step = 0; step < 7 && tail > 0; step++) {
		long double rate = slope * __builtin_expl(-root * root), rest = __builtin_erfcl(root);

		root += (x < 0.5 ? x - __builtin_erfl(root) : __builtin_logl(rest / tail) * rest) / rate;
	}
	return root;
}

static inline long double __vgpu_host_erfcinv(long double x)
{
	return x > 1 ? -__vgpu_host_erf_root(x - 1, 2 - x) : __vgpu_host_erf_root(1 - x, x);
}

#define __VGPU_HOST_MATH(name, result)								\
	template <typename = void> static inline double name(double x) { return result; }	\
	template <typename = void> static inline float name##f(float x) { return name((double)x); } \
	template <typename = void> static inline float name(float x) { return name((double)x); } \
	template <typename T, typename = char[__is_integral(T) ? 1 : -1]>			\
	static inline double name(T x) { return name((double)x); }

__VGPU_HOST_MATH(rsqrt, 1 / __builtin_sqrt(x))
__VGPU_HOST_MATH(rcbrt, 1 / __builtin_cbrtl(x))
__VGPU_HOST_MATH(sinpi, __vgpu_host_sinpi(x))
__VGPU_HOST_MATH(cospi, __vgpu_host_cospi(x))
__VGPU_HOST_MATH(erfcx, __vgpu_host_erfcx(x))
__VGPU_HOST_MATH(erfinv, __builtin_copysignl(
	__vgpu_host_erf_root(__builtin_fabs(x), 1.0L - __builtin_fabs(x)), x))
__VGPU_HOST_MATH(erfcinv, __vgpu_host_erfcinv(x))
__VGPU_HOST_MATH(normcdf, __builtin_erfcl(x / -__VGPU_SQRT_2) / 2)
__VGPU_HOST_MATH(normcdfinv, 0 - __VGPU_SQRT_2 * __vgpu_host_erfcinv(2.0L * x))

#define __VGPU_HOST_SINCOSPI(name, T)						\
	template <typename = void> static inline void name(T x, T *s, T *c)	\
	{ *s = sinpi(x); *c = cospi(x); }

__VGPU_HOST_SINCOSPI(sincospif, float) __VGPU_HOST_SINCOSPI(sincospi, float)
__VGPU_HOST_SINCOSPI(sincospi, double)
/* clang-format on */

#endif
