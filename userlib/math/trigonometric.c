// SPDX-License-Identifier: MIT
/* Sines, cosines and tangents. */
#include "exp_log.h"

/* An angle is quadrant * pi/2 + rest, with a rest of at most pi/4 either way. */
struct angle {
	struct pair rest;
	int quadrant;
};

/* The bits of 2/pi, from the 64 before the point. */
static const uint64_t two_over_pi[] = {
	0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
	0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
	0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
	0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
	0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

INLINE uint64_t bits_from(unsigned int place)
{
	const uint64_t *words = two_over_pi + place / 64;

	return words[0] << place % 64 | words[1] >> 1 >> (63 - place % 64);
}

/* Only 192 bits of 2/pi matter: earlier ones give whole turns, and later ones too little. */
INLINE struct angle reduce_large(double x)
{
	uint64_t mantissa = (bits_of(x) & ((1ull << 52) - 1)) | 1ull << 52;
	unsigned int place = (bits_of(x) >> 52 & 0x7ff) - 1075 + 62;
	__uint128_t turns = ((__uint128_t)bits_from(place) << 64 | bits_from(place + 64)) *
				    mantissa +
			    ((__uint128_t)bits_from(place + 128) * mantissa >> 64);
	/* The fraction of a quadrant counts as signed, from the nearest one. */
	bool back = turns >> 125 & 1;
	__uint128_t fraction = (back ? -turns : turns) << 2;
	uint64_t high = fraction >> 64;
	struct pair rest = ordered_sum(high & ~2047ull, fma((double)(uint64_t)fraction, 0x1p-64,
							    (double)(high & 2047)));
	int quadrant = (int)(turns >> 126) + back;

	rest = multiply(rest, scale(HALF_PI, back == (x < 0) ? 0x1p-64 : -0x1p-64));
	rest = ordered_sum(rest.high, isinf(x) ? INVALID : rest.low);
	return (struct angle){ rest, x < 0 ? -quadrant : quadrant };
}

/* A vector comes back in registers, where a structure would go through memory. */
typedef double triple __attribute__((ext_vector_type(3)));

static OUTLINE triple packed_reduce_large(double x)
{
	struct angle angle = reduce_large(x);

	return (triple){ angle.rest.high, angle.rest.low, angle.quadrant };
}

INLINE struct angle reduce(double x)
{
	const double third_piece = -0x1.f1976b7ed8fbcp-110;
	double shifted = fma(x, TWO_OVER_PI.high, ROUNDER), back = ROUNDER - shifted;
	double first = fma(back, HALF_PI.high, x);
	double rest = fma(back, third_piece, fma(back, HALF_PI.low, first));
	struct pair second = exact_product(back, HALF_PI.low), sum = exact_sum(first, second.high);

	if (fabs(x) > 0x1p30) {
		triple large = packed_reduce_large(x);

		return (struct angle){ { large.x, large.y }, (int)large.z };
	}
	return (struct angle){
		{ rest, sum.high - rest + fma(back, third_piece, sum.low + second.low) },
		(int)bits_of(shifted),
	};
}

/* Of @x half turns. */
INLINE struct angle reduce_half_turns(double x)
{
	double near = fma(trunc(x * 0.5), -2.0, x), shifted = fma(near, 2.0, ROUNDER);

	return (struct angle){ scale(PI, fma(shifted - ROUNDER, -0.5, near)),
			       (int)bits_of(shifted) };
}

/* With @precise, these two take account of x.low. */
INLINE struct pair near_sine(struct pair x, bool precise)
{
	double square = x.high * x.high, cube = x.high * square, series = POLYNOMIAL(sin, square);

	if (!precise)
		return PAIR(fma(cube, series, x.high), 0);
	return ordered_sum(x.high, fma(cube, series, x.low * fma(square, -0.5, 1.0)));
}

INLINE struct pair near_cosine(struct pair x, bool precise)
{
	double square = x.high * x.high, series = fma(square, POLYNOMIAL(cos, square), -0.5);

	if (!precise)
		return PAIR(fma(square, series, 1.0), 0);
	return ordered_sum(1, fma(square, series, -x.high * x.low));
}

/* The sine of @angle, @quadrants further on. */
INLINE double sine(struct angle angle, int quadrants, bool precise)
{
	int quadrant = angle.quadrant + quadrants;
	double of_even = near_sine(angle.rest, precise).high;
	double of_odd = near_cosine(angle.rest, precise).high;
	double size = quadrant & 1 ? of_odd : of_even;

	return quadrant & 2 ? 0 - size : size;
}

double __vgpu_sin(double x)
{
	double result = sine(reduce(x), 0, false);

	return x == 0 ? x : result;
}

double __vgpu_cos(double x)
{
	return sine(reduce(x), 1, false);
}

double __vgpu_tan(double x)
{
	struct angle angle = reduce(x);
	struct pair s = near_sine(angle.rest, true), c = near_cosine(angle.rest, true);
	bool odd = angle.quadrant & 1;
	double result = rounded(divide(odd ? negate(c) : s, odd ? s : c));

	return x == 0 ? x : result;
}

double __vgpu_sinpi(double x)
{
	double result = sine(reduce_half_turns(x), 0, true);

	return result == 0 ? 0 * x : result;
}

double __vgpu_cospi(double x)
{
	return sine(reduce_half_turns(x), 1, true);
}

float __vgpu_sinpif(float x)
{
	double result = sine(reduce_half_turns(x), 0, false);

	return result == 0 ? 0 * x : result;
}

float __vgpu_cospif(float x)
{
	return sine(reduce_half_turns(x), 1, false);
}

/* The sine and cosine of an angle's rest. */
struct sides {
	float sine, cosine;
	int quadrant;
};

/* Up to 2^16, three pieces of pi/2 leave enough of the rest. */
INLINE struct sides float_sides(float x)
{
	float shifted = fma(x, (float)TWO_OVER_PI.high, 0x1.8p23f), whole = shifted - 0x1.8p23f;
	float rest = fma(whole, -0x1.921fb6p+0f, x), square;
	int quadrant = bits_of_float(shifted);

	rest = fma(whole, 0x1.ee59dap-50f, fma(whole, 0x1.777a5cp-25f, rest));
	if (fabs(x) > 0x1p16f) {
		triple large = packed_reduce_large(x);

		rest = large.x;
		quadrant = (int)large.z;
	}
	square = rest * rest;
	return (struct sides){ fma(rest * square, POLYNOMIAL(sin_float, square), rest),
			       fma(square, POLYNOMIAL(cos_float, square), 1.0f), quadrant };
}

INLINE float float_sine(float x, int quadrants)
{
	struct sides sides = float_sides(x);
	int quadrant = sides.quadrant + quadrants;
	float size = quadrant & 1 ? sides.cosine : sides.sine;

	return quadrant & 2 ? 0 - size : size;
}

float __vgpu_sinf(float x)
{
	float result = float_sine(x, 0);

	return x == 0 ? x : result;
}

float __vgpu_cosf(float x)
{
	return float_sine(x, 1);
}

float __vgpu_tanf(float x)
{
	struct sides sides = float_sides(x);
	bool odd = sides.quadrant & 1;
	float result = __nvvm_div_rn_f(odd ? -sides.cosine : sides.sine,
				       odd ? sides.sine : sides.cosine);

	return x == 0 ? x : result;
}
