/* SPDX-License-Identifier: MIT */
/*
 * The interface of vgpu's math library (userlib/math/), for the library itself, for CUDA and for
 * OpenCL C. __vgpu_NAME() is the function that CUDA calls NAME().
 */
#ifndef VGPU_CUDA_DEVICE_LIBM_H
#define VGPU_CUDA_DEVICE_LIBM_H

/* clang-format off */
#ifdef __CUDA__
#define __VGPU_LIBM extern "C" __attribute__((device, const, nothrow))
#else
#define __VGPU_LIBM __attribute__((const))
#endif

#define __VGPU_LIBM1(name) \
	__VGPU_LIBM float __vgpu_##name##f(float x); __VGPU_LIBM double __vgpu_##name(double x);
#define __VGPU_LIBM2(name)						\
	__VGPU_LIBM float __vgpu_##name##f(float x, float y);		\
	__VGPU_LIBM double __vgpu_##name(double x, double y);

__VGPU_LIBM1(exp) __VGPU_LIBM1(exp10) __VGPU_LIBM1(expm1) __VGPU_LIBM1(log) __VGPU_LIBM1(log2)
__VGPU_LIBM1(log10) __VGPU_LIBM1(log1p) __VGPU_LIBM2(pow) __VGPU_LIBM1(cbrt) __VGPU_LIBM1(rcbrt)
__VGPU_LIBM1(sin) __VGPU_LIBM1(cos) __VGPU_LIBM1(tan) __VGPU_LIBM1(sinpi) __VGPU_LIBM1(cospi)
__VGPU_LIBM1(asin) __VGPU_LIBM1(acos) __VGPU_LIBM1(atan) __VGPU_LIBM2(atan2)
__VGPU_LIBM1(sinh) __VGPU_LIBM1(cosh) __VGPU_LIBM1(tanh) __VGPU_LIBM1(asinh) __VGPU_LIBM1(acosh)
__VGPU_LIBM1(atanh) __VGPU_LIBM1(erf) __VGPU_LIBM1(erfinv) __VGPU_LIBM1(erfcinv)
__VGPU_LIBM1(normcdfinv) __VGPU_LIBM2(nextafter) __VGPU_LIBM2(hypot)

/* For floats, these are rounded from doubles. */
__VGPU_LIBM double __vgpu_exp2(double x);
__VGPU_LIBM double __vgpu_erfc(double x);
__VGPU_LIBM double __vgpu_erfcx(double x);
__VGPU_LIBM double __vgpu_normcdf(double x);
__VGPU_LIBM double __vgpu_tgamma(double x);
__VGPU_LIBM double __vgpu_lgamma(double x);
__VGPU_LIBM double __vgpu_jn(int n, double x);
__VGPU_LIBM double __vgpu_yn(int n, double x);
__VGPU_LIBM double __vgpu_logb(double x);
__VGPU_LIBM int __vgpu_ilogb(double x);
__VGPU_LIBM double __vgpu_fmod(double x, double y);
__VGPU_LIBM double __vgpu_remainder(double x, double y);

__VGPU_LIBM float __vgpu_ldexpf(float x, int n);
__VGPU_LIBM double __vgpu_ldexp(double x, int n);
/* cyl_bessel_i0() or cyl_bessel_i1(), for an @n of 0 or 1. */
__VGPU_LIBM double __vgpu_bessel_i(int n, double x);
/* What frexp() stores. */
__VGPU_LIBM int __vgpu_exponent(double x);
/* The low 31 bits of the quotient that goes with remainder(), with no sign. */
__VGPU_LIBM int __vgpu_quotient(double x, double y);
/* norm4d(), or with @inverse rnorm4d(). */
__VGPU_LIBM double __vgpu_length(double x, double y, double z, double w, int inverse);
/* The @n-th root of an @x that is not negative. */
__VGPU_LIBM double __vgpu_root(double x, int n);
/* clang-format on */

#endif
