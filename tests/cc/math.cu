// SPDX-License-Identifier: MIT
/* Each math function against the host's long double, within CUDA's or OpenCL's stated error. */
#include <cmath>
#include <cuda_fp16.h>
#include <limits>

#include "device.cuh"

#define POINTS 128

template <class T> struct sample {
	T x, y, result;
};

template <class T, class Device, class Host>
static void compare(const char *name, double low, double high, int ulps, Device device, Host host)
{
	auto samples = in_threads<sample<T>>(POINTS, [=] __device__(int t) {
		T x = low + (high - low) * (t + 0.3) / POINTS;
		T y = low + (high - low) * (t * 37 % POINTS + 0.6) / POINTS;

		return sample<T>{ x, y, (T)device(x, y) };
	});

	for (sample<T> s : samples) {
		long double want = host(s.x, s.y);
		long double ulp = scalbnl(std::numeric_limits<T>::epsilon(),
					  want ? ilogbl(want) : -999);

		if (!(fabsl(s.result - want) <= (ulps + 0.5) * ulp))
			FAIL("%s of %zu-byte %a, %a is %a, not %La", name, sizeof(T), (double)s.x,
			     (double)s.y, (double)s.result, want);
	}
}

#define COMPARE(T, got, want, low, high, ulps)                                  \
	compare<T>(                                                             \
		#got, low, high, ulps, [] __device__(T x, T y) { return got; }, \
		[](long double x, long double y) { return want; })
#define BOTH(got, want, low, high, ulps) \
	(COMPARE(float, got, want, low, high, ulps), COMPARE(double, got, want, low, high, ulps))
#define ONE(name, low, high, ulps) BOTH(name(x), name##l(x), low, high, ulps)
#define TWO(name, low, high, ulps) BOTH(name(x, y), name##l(x, y), low, high, ulps)

static void exact(void)
{
	ONE(ceil, -9, 9, 0), ONE(floor, -9, 9, 0), ONE(trunc, -9, 9, 0), ONE(round, -9, 9, 0);
	ONE(rint, -9, 9, 0), ONE(lrint, -9, 9, 0), ONE(llround, -9, 9, 0), ONE(fabs, -9, 9, 0);
	ONE(sqrt, 0, 99, 0), ONE(logb, 0, 99, 0), ONE(ilogb, 0, 99, 0);
	TWO(fmin, -9, 9, 0), TWO(fmax, -9, 9, 0), TWO(copysign, -9, 9, 0), TWO(fdim, -9, 9, 0);
	TWO(fmod, -99, 99, 0), TWO(remainder, -99, 99, 0);
	BOTH(ldexp(x, 7), x * 128, -9, 9, 0);
	BOTH(modf(x, &y), x - truncl(x), -9, 9, 0);
	CHECK_DEVICE(({
			     int e;
			     frexpf(opaque(48.f), &e) * 4 + e * 10;
		     }),
		     63);
	CHECK_DEVICE(__float_as_int(nextafterf(opaque(1.f), 2)), 0x3f800001);
}

static void trigonometric(void)
{
	ONE(sin, -9, 9, 4), ONE(cos, -9, 9, 4), ONE(tan, -9, 9, 5), ONE(sin, 1e9, 1e30, 4);
	ONE(cos, -2e9, 2e9, 4), ONE(tan, -1e20, 1e20, 5),
		COMPARE(double, sin(x), sinl(x), -1e305, 1e305, 4);
	ONE(asin, -1, 1, 4), ONE(acos, -1, 1, 4), ONE(atan, -9, 9, 5), TWO(atan2, -9, 9, 6);
	ONE(sinh, -9, 9, 4), ONE(cosh, -9, 9, 4), ONE(tanh, -9, 9, 5);
	ONE(asinh, -9, 9, 4), ONE(acosh, 1, 9, 4), ONE(atanh, -1, 1, 5);
	BOTH(sinpi(x), sinl(x * M_PIl), -2, 2, 4);
	BOTH((sincos(x, &x, &y), y), cosl(x), -9, 9, 4);
}

static void exponential(void)
{
	ONE(exp, -80, 80, 3), ONE(exp2, -99, 99, 3), ONE(exp10, -30, 30, 3), ONE(expm1, -2, 2, 3);
	ONE(log, 0, 99, 3), ONE(log2, 0, 99, 3), ONE(log10, 0, 99, 3), ONE(log1p, -1, 1, 2);
	ONE(cbrt, -99, 99, 2), TWO(hypot, -99, 99, 4), TWO(pow, 0, 20, 16);
	CHECK_DEVICE(__float_as_int(expf(opaque(-100.f))), 27);
	CHECK_DEVICE(isinf(expf(opaque(88.8f))) + 2 * isinf(expf(opaque(88.7f))) +
			     4 * isnan(expf(opaque(NAN))),
		     5);
	BOTH(rsqrt(x), 1 / sqrtl(x), 0, 99, 2);
}

/* The root of an increasing function, by bisection. */
static long double invert(long double (*function)(long double), long double value)
{
	long double low = -40, high = 40;

	for (int i = 0; i < 90; i++)
		(function((low + high) / 2) < value ? low : high) = (low + high) / 2;
	return low;
}

static void special(void)
{
	ONE(erf, -4, 4, 16), ONE(erfc, -4, 4, 16), ONE(lgamma, 3, 99, 16), ONE(tgamma, 0, 9, 32);
	BOTH(erfinv(x), invert(erfl, x), -1, 1, 8);
	BOTH(erfcinv(x), -invert([](long double v) { return erfcl(-v); }, x), 0, 1e-30, 8);
	BOTH(normcdfinv(normcdf(x)), x, -5, -1, 16);
}

static void approximate(void)
{
	COMPARE(float, __expf(x), expl(x), -4, 4, 8);
	COMPARE(float, __logf(x), logl(x), 2, 99, 3);
	COMPARE(float, __sinf(x), sinl(x), 1, 2, 16);
	COMPARE(float, __powf(x, y), powl(x, y), 2, 4, 32);
	COMPARE(float, __fdividef(x, y), x / y, 1, 99, 2);
}

/* Every half there is. A double's error is too small to change how its result rounds. */
#define CHECK_HALVES(name)                                                            \
	CHECK_THREADS(256, ({                                                         \
			      int wrong = 0;                                          \
			      for (int bits = t; bits < 65536; bits += 256) {         \
				      half x = __ushort_as_half(bits);                \
				      half want = name((double)(float)x);             \
				      wrong += h##name(x) != want && !__hisnan(want); \
			      }                                                       \
			      wrong;                                                  \
		      }),                                                             \
		      0)

static void halves_round_rightly(void)
{
	CHECK_HALVES(sin);
	CHECK_HALVES(cos);
	CHECK_HALVES(tanh);
	CHECK_HALVES(exp);
	CHECK_HALVES(exp2);
	CHECK_HALVES(exp10);
	CHECK_HALVES(log);
	CHECK_HALVES(log2);
	CHECK_HALVES(log10);
	CHECK_HALVES(sqrt);
	CHECK_HALVES(rsqrt);
}

/* Programs print these, and compare them with ==. */
static void whole_results(void)
{
	CHECK_THREADS(19, pow(10.0, (double)t), powl(10, t));
	CHECK_THREADS(16, powf(3, t), powl(3, t));
	CHECK_THREADS(23, log10(exp10((double)t)) == t, true);
	CHECK_THREADS(11, log10f(exp10f(t)) == t, true);
	CHECK_THREADS(99, log2(exp2(t - 50.0)) == t - 50 && log2f(exp2f(t - 50)) == t - 50, true);
	CHECK_THREADS(99, cbrt(t * t * t) == t && cbrtf(t * t * t) == t, true);
	CHECK_THREADS(21, tgamma(t + 1.0), roundl(tgammal(t + 1)));
}

#define ON_BOTH_SIDES(name, low, high) BOTH(name(x), name((double)x), low, high, 8)

/* Each side must get its own functions. */
static __host__ __device__ float shared_code(float x)
{
	return normcdff(x) + rsqrtf(x) + rsqrt(4) + sinpif(x) + j0f(x) + exp10f(x);
}

static void on_the_host(void)
{
	ON_BOTH_SIDES(rcbrt, -9, 9), ON_BOTH_SIDES(sinpi, -9, 9), ON_BOTH_SIDES(cospi, -9, 9);
	ON_BOTH_SIDES(erfcx, -9, 40), ON_BOTH_SIDES(erfinv, -1, 1), ON_BOTH_SIDES(erfcinv, 0, 2);
	ON_BOTH_SIDES(normcdf, -9, 9), ON_BOTH_SIDES(normcdfinv, 0, 1);
	COMPARE(float, shared_code(x), shared_code(x), 0, 1, 8);
}

/* Names that only CUDA has give way to the program's own. */
__host__ __device__ float saturate(float x)
{
	return x + 1;
}

static void standard_overloads(void)
{
	BOTH(std::sin(x) + std::abs(y), sinl(x) + fabsl(y), 0, 3, 5);
	COMPARE(double, std::log((int)x), logl((int)x), 2, 99, 3);
	COMPARE(double, std::pow(2, (int)x) + pow(y, 2), exp2l((int)x) + y * y, 0, 9, 16);
	CHECK_DEVICE(sizeof(sqrt(1.f)) * 100 + sizeof(sqrt(1)) * 10 + sizeof(max(1.f, 1.0)), 488);
	CHECK_DEVICE(saturate(opaque(5.f)), 6);
	CHECK_DEVICE(max(opaque(-1), 1u), 0xffffffff);
	CHECK_DEVICE(isnan(sqrtf(opaque(-1.f))) + 2 * isinf(logf(opaque(0.f))), 3);
}

TAP_MAIN(TAP_CASE(exact), TAP_CASE(trigonometric), TAP_CASE(exponential), TAP_CASE(special),
	 TAP_CASE(approximate), TAP_CASE(halves_round_rightly), TAP_CASE(whole_results),
	 TAP_CASE(on_the_host), TAP_CASE(standard_overloads))
