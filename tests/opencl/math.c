// SPDX-License-Identifier: MIT
/*
 * The error of the built-in functions of reals, against the host's long doubles and within the bounds
 * of the specification. VGPU_TEST_SAMPLES asks for more samples.
 */
#include <float.h>
#include <limits.h>
#include <math.h>

#include "harness.h"

typedef long double wide;

/* A type under test. */
struct real {
	const char *name;
	int digits, min_exponent, max_exponent;
};

static wide rsqrtl(wide x)
{
	return 1 / sqrtl(x);
}

static wide scale(wide x, wide y)
{
	return ldexpl(x, (int)fminl(fmaxl(y, -3000), 3000));
}

static wide mantissa(wide x)
{
	return frexpl(x, &(int){ 0 });
}

static wide sine_of_half_turns(wide x)
{
	wide whole = rintl(x), sine = sinl((x - whole) * M_PIl);

	return sine == 0 ? 0 * x : fmodl(whole, 2) ? -sine : sine;
}

static wide cosine_of_half_turns(wide x)
{
	return sine_of_half_turns(0.5L - fabsl(remainderl(x, 2)));
}

static int small_integer(wide y)
{
	return fminl(fmaxl(y, -99), 99);
}

static wide root(wide x, int n)
{
	wide size = powl(fabsl(x), 1.0L / n);

	return !n || (x < 0 && n % 2 == 0) ? NAN : n % 2 ? copysignl(size, x) : size;
}

static wide gamma_sign(wide x)
{
	return x > 0 ? 1 : x == floorl(x) ? 0 : fmodl(floorl(x), 2) ? -1 : 1;
}

/* clang-format off */
#define REFERENCE(name, expression) static wide name(wide x, wide y) { return expression; }
REFERENCE(tangent_of_half_turns, sine_of_half_turns(x) / cosine_of_half_turns(x))
REFERENCE(asin_in_half_turns, asinl(x) / M_PIl)
REFERENCE(acos_in_half_turns, acosl(x) / M_PIl)
REFERENCE(atan_in_half_turns, atanl(x) / M_PIl)
REFERENCE(atan2_in_half_turns, atan2l(x, y) / M_PIl)
REFERENCE(whole_power, powl(x, small_integer(y)))
REFERENCE(whole_root, root(x, small_integer(y)))
REFERENCE(real_power, isnan(y * logl(x)) ? NAN : powl(fabsl(x), y))
REFERENCE(fraction_to_zero, modfl(x, &y))
REFERENCE(fraction_from_below, isinf(x) ? 1 / x : x == 0 ? x : x - floorl(x))
REFERENCE(exponent_of, isnan(x) ? INT_MAX : ilogbl(x))
REFERENCE(positive_lgamma, lgammal(fabsl(x)))
REFERENCE(low_quotient, ({ int n = 0; remquol(x, y, &n); n % 8; }))
REFERENCE(product_less_one, fmal(x, y, -1))
/* clang-format on */

#define SMALL_INTEGER "(int)clamp((double)y, -99.0, 99.0)"
#define UNARY(name, ulps) { #name "(x)", ulps, name##l, NULL }
#define BINARY(name, ulps) { #name "(x, y)", ulps, NULL, name##l }

static const struct function {
	const char *call;
	double ulps;
	wide (*unary)(wide x);
	wide (*binary)(wide x, wide y);
} functions[] = {
	UNARY(sqrt, 0.5),
	UNARY(rsqrt, 2),
	UNARY(exp, 3),
	UNARY(exp2, 3),
	UNARY(exp10, 3),
	UNARY(log, 3),
	UNARY(log2, 3),
	UNARY(log10, 3),
	UNARY(sin, 4),
	UNARY(cos, 4),
	UNARY(tan, 5),
	UNARY(expm1, 3),
	UNARY(log1p, 2),
	UNARY(cbrt, 2),
	UNARY(asin, 4),
	UNARY(acos, 4),
	UNARY(atan, 5),
	UNARY(sinh, 4),
	UNARY(cosh, 4),
	UNARY(tanh, 5),
	UNARY(asinh, 4),
	UNARY(acosh, 4),
	UNARY(atanh, 5),
	UNARY(erf, 16),
	UNARY(erfc, 16),
	UNARY(tgamma, 16),
	UNARY(logb, 0),
	UNARY(round, 0),
	BINARY(pow, 16),
	BINARY(atan2, 6),
	BINARY(hypot, 4),
	BINARY(fmod, 0),
	BINARY(remainder, 0),
	BINARY(fdim, 0.5),
	{ "ldexp(x, (int)clamp((double)y, -3e3, 3e3))", 0.5, NULL, scale },
	{ "frexp(x, &n)", 0, mantissa, NULL },
	{ "remquo(x, y, &n)", 0, NULL, remainderl },
	{ "(remquo(x, y, &n), n % 8)", 0, NULL, low_quotient },
	{ "sinpi(x)", 4, sine_of_half_turns, NULL },
	{ "cospi(x)", 4, cosine_of_half_turns, NULL },
	{ "tanpi(x)", 6, NULL, tangent_of_half_turns },
	{ "asinpi(x)", 5, NULL, asin_in_half_turns },
	{ "acospi(x)", 5, NULL, acos_in_half_turns },
	{ "atanpi(x)", 5, NULL, atan_in_half_turns },
	{ "atan2pi(x, y)", 6, NULL, atan2_in_half_turns },
	{ "pown(x, " SMALL_INTEGER ")", 16, NULL, whole_power },
	{ "rootn(x, " SMALL_INTEGER ")", 16, NULL, whole_root },
	{ "powr(x, y)", 16, NULL, real_power },
	{ "modf(x, &y)", 0, NULL, fraction_to_zero },
	{ "(modf(x, &y), y)", 0, truncl, NULL },
	{ "fract(x, &y)", 1, NULL, fraction_from_below },
	{ "(sincos(x, &y), y)", 4, cosl, NULL },
	{ "ilogb(x)", 0, NULL, exponent_of },
	{ "lgamma(fabs(x))", 16, NULL, positive_lgamma },
	{ "(lgamma_r(x, &n), n)", 0, gamma_sign, NULL },
	{ "fma(x, y, (__typeof__(x))-1)", 0.501, NULL, product_less_one },
	UNARY(rint, 0),
	BINARY(copysign, 0),
};

static const double specials[] = {
	0,
	1,
	2,
	3,
	0.5,
	INFINITY,
	NAN,
	FLT_MAX,
	FLT_MIN,
	FLT_TRUE_MIN,
	DBL_MAX,
	DBL_TRUE_MIN,
	0x1p24,
	0x1.fffffep-1,
	/* The last floats before exp and exp10 overflow. */
	0x1.62e42ep+6,
	0x1.344134p+5,
	/* The float and the double that are nearest to a multiple of pi/2. */
	0x1.f37c8ap+95,
	0x1.6ac5b262ca1ffp+849,
};

#define NR_SPECIALS (2 * ARRAY_SIZE(specials))

static double special(size_t i)
{
	return i % 2 ? -specials[i / 2] : specials[i / 2];
}

/* A number of any size, or of a moderate one, or near 1 or a multiple of pi/2. */
static double sample(const struct real *type)
{
	double fraction = drand48() - 0.5 + drand48() * 0x1p-40;
	int least = type->min_exponent - type->digits;

	switch (lrand48() % 6) {
	case 0:
		return ldexp(fraction, least + lrand48() % (type->max_exponent - least + 2));
	case 1:
		return 1 + ldexp(fraction, -(lrand48() % 20));
	case 2:
		return M_PI_2 * (lrand48() % 50000);
	default:
		return ldexp(fraction, lrand48() % 16 - 5);
	}
}

static double narrow(const struct real *type, wide x)
{
	return type->digits == FLT_MANT_DIG ? (float)x : (double)x;
}

static double error_in_ulps(const struct real *type, wide got, wide want)
{
	int exponent = type->min_exponent;

	if (isnan(want) || isnan(got))
		return isnan(want) && isnan(got) ? 0 : INFINITY;
	if (got == narrow(type, want) && (isinf(got) || !want))
		return !signbit(got) == !signbit(want) ? 0 : INFINITY;
	if (isinf(want))
		return INFINITY;
	if (isinf(got))
		got = copysignl(ldexpl(1, type->max_exponent), got);
	if (want && ilogbl(want) >= exponent)
		exponent = ilogbl(want) + 1;
	return ldexpl(fabsl(got - want), type->digits - exponent);
}

static cl_program build_functions(const struct real *type)
{
	static char source[16384];
	size_t size = 0;

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		size += snprintf(source + size, sizeof(source) - size,
				 "kernel void f%zu(global double *out, global double2 *in) {"
				 " size_t i = get_global_id(0); int n; %s x = in[i].x, y = in[i].y;"
				 " out[i] = %s; }\n",
				 i, type->name, functions[i].call);
	return build(source, NULL);
}

static bool within_bounds(const struct real *type, const struct function *function,
			  const cl_double2 *in, const double *out, size_t count)
{
	size_t worst = 0;
	double most = 0;

	for (size_t i = 0; i < count; i++) {
		double x = in[i].s[0], y = in[i].s[1];
		wide want = function->unary ? function->unary(x) : function->binary(x, y);
		double error = error_in_ulps(type, out[i], want);

		if (error > most) {
			most = error;
			worst = i;
		}
	}
	printf("# %s %s: %.3g ulps of %g; x = %a, y = %a gives %a\n", type->name, function->call,
	       most, function->ulps, in[worst].s[0], in[worst].s[1], out[worst]);
	return most <= function->ulps;
}

static void check_type(const struct real *type)
{
	size_t count = (strtoul(getenv("VGPU_TEST_SAMPLES") ?: "4096", NULL, 0) / 2048 + 1) * 2048;
	cl_mem inputs, outputs;
	cl_program program;
	int failures = 0;
	cl_double2 *in;
	double *out;

	start();
	program = build_functions(type);
	in = new_memory(count * sizeof(*in));
	out = new_memory(count * sizeof(*out));
	for (size_t i = 0; i < count; i++) {
		bool chosen = i < NR_SPECIALS * NR_SPECIALS;

		in[i].s[0] = narrow(type, chosen ? special(i / NR_SPECIALS) : sample(type));
		in[i].s[1] = narrow(type, chosen ? special(i % NR_SPECIALS) : sample(type));
	}
	inputs = new_buffer(count * sizeof(*in), in);
	outputs = new_buffer(count * sizeof(*out), NULL);
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		cl_kernel kernel;
		char name[8];

		snprintf(name, sizeof(name), "f%zu", i);
		kernel = new_kernel(program, name);
		ARG(kernel, 0, outputs);
		ARG(kernel, 1, inputs);
		run(kernel, count, 0);
		read_buffer(outputs, out, count * sizeof(*out));
		failures += !within_bounds(type, &functions[i], in, out, count);
	}
	CHECK_EQ(failures, 0);
}

static void floats(void)
{
	check_type(&(struct real){ "float", FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP });
}

static void doubles(void)
{
	check_type(&(struct real){ "double", DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP });
}

TAP_MAIN(TAP_CASE(floats), TAP_CASE(doubles))
