// SPDX-License-Identifier: MIT
/*
 * The functions of reals that are an instruction or two, and those of floats that can be shorter
 * than the math library's because OpenCL allows a larger error than CUDA.
 */

#define SQRT_HALF_BITS 0x3f3504f3
#define LN2_HIGH 0x1.62e430p-1f
#define LOG10_2_HIGH 0x1.344136p-2f
#define LOG2_10 0x1.a934f0p+1f
#define PI_HIGH 0x1.921fb6p+1f
#define PI_MIDDLE -0x1.777a5cp-24f
#define PI_LOW -0x1.ee59dap-49f
/* Up to here, three pieces of pi leave enough of an angle's remainder. */
#define SMALL_ANGLE 0x1p16f

#define ex2 __nvvm_ex2_approx_f
#define lg2 __nvvm_lg2_approx_f

UNARY(float, sqrt, __nvvm_sqrt_rn_f(x))
UNARY(double, sqrt, __nvvm_sqrt_rn_d(x))
UNARY(float, rsqrt, __nvvm_rsqrt_approx_f(x))
UNARY(double, rsqrt, 1 / sqrt(x))

#define LIMITS(type, limit)                                     \
	BUILTIN type min(type x, limit y)                       \
	{                                                       \
		return fmin(x, y);                              \
	}                                                       \
	BUILTIN type max(type x, limit y)                       \
	{                                                       \
		return fmax(x, y);                              \
	}                                                       \
	BUILTIN type clamp(type x, limit low, limit high)       \
	{                                                       \
		return fmin(fmax(x, low), high);                \
	}
#define OWN_LIMITS(type, unused) LIMITS(type, type)
#define ALL_LIMITS(type) EACH_WIDTH(OWN_LIMITS, type) EACH_VECTOR(LIMITS, type, type)

EACH_REAL(ALL_LIMITS)

#define SMOOTHSTEP(type, unused)                                  \
	BUILTIN type smoothstep(double low, double high, type x)  \
	{                                                         \
		return smoothstep((type)low, (type)high, x);      \
	}

EACH_VECTOR(SMOOTHSTEP, double)

UNARY(float, exp2, ex2(x))

/*
 * @of_two times log2(@x), where @of_e is that factor times log2(e). lg2() will not do: near 1 its
 * result has few right digits. This is the series of 2 atanh(s), for a mantissa of 1 + f.
 */
HELPER float scaled_log(float x, float of_two, float of_e)
{
	int exponent = (as_int(x) - SQRT_HALF_BITS) >> 23;
	float f = as_float(as_uint(x) - ((uint)exponent << 23)) - 1, s = f / (2 + f), square = s * s;
	float series = fma(square, fma(square, 0.299245211f, 0.399748456f), 0.666668153f);

	return fma((float)exponent, of_two, fma(s, fma(square, series, -f), f) * of_e);
}

#define IS_POSITIVE_NORMAL(x) __builtin_expect(as_uint(x) - 0x00800000 < 0x7f000000, 1)

UNARY(float, log2, IS_POSITIVE_NORMAL(x) ? scaled_log(x, 1, M_LOG2E_F) : lg2(x))
UNARY(float, log, IS_POSITIVE_NORMAL(x) ? scaled_log(x, LN2_HIGH, 1) : lg2(x) * LN2_HIGH)

/* The sine of @x + @quadrants * pi/2, by one polynomial over half a turn. */
HELPER float shifted_sine(float x, int quadrants)
{
	float shift = quadrants / 2.0f, whole = rint(fma(x, M_1_PI_F, shift)), back = shift - whole;
	float rest = fma(back, PI_LOW, fma(back, PI_MIDDLE, fma(back, PI_HIGH, x)));
	float square = rest * rest, sum;

	if (fabs(x) > SMALL_ANGLE)
		return quadrants ? __vgpu_cosf(x) : __vgpu_sinf(x);
	sum = fma(square, 2.60424804e-06f, -0.000198089445f);
	sum = fma(square, sum, 0.0083330581f);
	sum = fma(square, sum, -0.166666597f);
	return as_float(as_int(fma(rest * square, sum, rest)) ^ CVT(".rzi", int, float, whole) << 31);
}

UNARY(float, sin, x == 0 ? x : shifted_sine(x, 0))
UNARY(float, cos, shifted_sine(x, 1))

UNARY(float, native_sqrt, sqrt(x))
UNARY(float, native_rsqrt, rsqrt(x))
UNARY(float, native_recip, 1 / x)
UNARY(float, native_exp2, ex2(x))
UNARY(float, native_exp, ex2(x * M_LOG2E_F))
UNARY(float, native_exp10, ex2(x * LOG2_10))
UNARY(float, native_log2, lg2(x))
UNARY(float, native_log, lg2(x) * LN2_HIGH)
UNARY(float, native_log10, lg2(x) * LOG10_2_HIGH)
UNARY(float, native_sin, __nvvm_sin_approx_f(x))
UNARY(float, native_cos, __nvvm_cos_approx_f(x))
UNARY(float, native_tan, native_sin(x) / native_cos(x))
BINARY(float, native_powr, ex2(y * lg2(x)))
