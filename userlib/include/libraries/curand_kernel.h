/* SPDX-License-Identifier: MIT */
/* cuRAND's device API: the distributions, over the generators of curand/states.h. */
#ifndef VGPU_CURAND_KERNEL_H
#define VGPU_CURAND_KERNEL_H

#include <math.h>

#include "curand/sobol.h"
#include "curand/states.h"

/* Outside CUDA source there are only the types and the generators. */
#ifdef __CUDACC__

/* Uniform, above 0 and at most 1. */

template <class State> __VGPU_BOTH float curand_uniform(State *state)
{
	return vgpu_curand_fraction(curand(state));
}

template <class State> __VGPU_BOTH double vgpu_curand_uniform53(State *state)
{
	unsigned int low = curand(state);

	return vgpu_curand_fraction53(low, curand(state));
}

__VGPU_BOTH double vgpu_curand_uniform53(curandStateMRG32k3a *state)
{
	return vgpu_mrg_fraction(&state->engine);
}

__VGPU_BOTH float curand_uniform(curandStateMRG32k3a *state)
{
	return (float)vgpu_mrg_fraction(&state->engine);
}

template <class State> __VGPU_BOTH double curand_uniform_double(State *state)
{
	return vgpu_curand_uniform53(state);
}

/* Of one word only, as cuRAND's is. */
__VGPU_BOTH double curand_uniform_double(curandStatePhilox4_32_10 *state)
{
	return ((double)curand(state) + 1) * 0x1p-32;
}

__VGPU_BOTH float4 curand_uniform4(curandStatePhilox4_32_10 *state)
{
	uint4 words = curand4(state);

	return { vgpu_curand_fraction(words.x), vgpu_curand_fraction(words.y),
		 vgpu_curand_fraction(words.z), vgpu_curand_fraction(words.w) };
}

__VGPU_BOTH double2 curand_uniform2_double(curandStatePhilox4_32_10 *state)
{
	uint4 words = curand4(state);

	return { vgpu_curand_fraction53(words.x, words.y),
		 vgpu_curand_fraction53(words.z, words.w) };
}

/* Normal, by the method of Box and Muller. */

template <class State> __VGPU_DEVICE float vgpu_curand_uniform_angle(State *state)
{
	return vgpu_curand_angle(curand(state));
}

__VGPU_DEVICE float vgpu_curand_uniform_angle(curandStateMRG32k3a *state)
{
	return curand_uniform(state) * VGPU_CURAND_TURN;
}

template <class State> __VGPU_DEVICE float2 curand_normal2(State *state)
{
	float radius = sqrtf(-2 * logf(curand_uniform(state)));
	float angle = vgpu_curand_uniform_angle(state);

	return { radius * __sinf(angle), radius * __cosf(angle) };
}

template <class State> __VGPU_DEVICE double2 curand_normal2_double(State *state)
{
	double radius = sqrt(-2 * log(vgpu_curand_uniform53(state)));
	double sine, cosine;

	sincospi(2 * vgpu_curand_uniform53(state), &sine, &cosine);
	return { radius * sine, radius * cosine };
}

template <class State>
__VGPU_DEVICE float2 curand_log_normal2(State *state, float mean, float deviation)
{
	float2 pair = curand_normal2(state);

	return { expf(pair.x * deviation + mean), expf(pair.y * deviation + mean) };
}

template <class State>
__VGPU_DEVICE double2 curand_log_normal2_double(State *state, double mean, double deviation)
{
	double2 pair = curand_normal2_double(state);

	return { exp(pair.x * deviation + mean), exp(pair.y * deviation + mean) };
}

/* Gives the spare if it is of the kind that is wanted, and else the first of a new pair. */
template <class Real, class Make>
__VGPU_DEVICE Real vgpu_curand_one(vgpu_curand_kind wanted, vgpu_curand_kind *kind, Real *spare,
				   Make make_pair)
{
	if (*kind == wanted) {
		*kind = VGPU_CURAND_NONE;
		return *spare;
	}
	auto pair = make_pair();

	*kind = wanted;
	*spare = pair.y;
	return pair.x;
}

template <class State> __VGPU_DEVICE float curand_normal(State *state)
{
	return vgpu_curand_one(VGPU_CURAND_NORMAL, &state->float_kind, &state->float_spare,
			       [=] { return curand_normal2(state); });
}

template <class State> __VGPU_DEVICE double curand_normal_double(State *state)
{
	return vgpu_curand_one(VGPU_CURAND_NORMAL, &state->double_kind, &state->double_spare,
			       [=] { return curand_normal2_double(state); });
}

template <class State>
__VGPU_DEVICE float curand_log_normal(State *state, float mean, float deviation)
{
	return vgpu_curand_one(VGPU_CURAND_LOG_NORMAL, &state->float_kind, &state->float_spare,
			       [=] { return curand_log_normal2(state, mean, deviation); });
}

template <class State>
__VGPU_DEVICE double curand_log_normal_double(State *state, double mean, double deviation)
{
	return vgpu_curand_one(VGPU_CURAND_LOG_NORMAL, &state->double_kind, &state->double_spare,
			       [=] { return curand_log_normal2_double(state, mean, deviation); });
}

/* Poisson. */

/* Knuth's way: how many fractions it takes to bring e^lambda down to 1. */
template <class State>
__VGPU_DEVICE unsigned int vgpu_curand_count_arrivals(State *state, float lambda)
{
	unsigned int count = 0;

	for (float left = expf(lambda) * curand_uniform(state); left > 1;
	     left *= curand_uniform(state))
		count++;
	return count;
}

/* Hörmann's transformed rejection with a squeeze. */
template <class State> __VGPU_DEVICE unsigned int vgpu_curand_reject(State *state, double lambda)
{
	double b = 0.931 + 2.53 * sqrt(lambda), a = 0.02483 * b - 0.059;
	double hat = 1.1239 + 1.1328 / (b - 3.4), squeeze = 0.9277 - 3.6224 / (b - 2);

	for (;;) {
		double u = curand_uniform_double(state) - 0.5, v = curand_uniform_double(state);
		double margin = 0.5 - fabs(u), k = floor((2 * a / margin + b) * u + lambda + 0.43);

		if (margin >= 0.07 && v <= squeeze)
			return (unsigned int)k;
		if (k >= 0 && (margin >= 0.013 || v <= margin) &&
		    log(v * hat / (a / (margin * margin) + b)) <=
			    k * log(lambda) - lambda - lgamma(k + 1))
			return (unsigned int)k;
	}
}

__VGPU_DEVICE unsigned int vgpu_curand_round(double normal, double mean, double deviation)
{
	return (unsigned int)(normal * deviation + mean + 0.5);
}

template <class State> __VGPU_DEVICE unsigned int curand_poisson(State *state, double lambda)
{
	if (lambda > 4000)
		return vgpu_curand_round(curand_normal_double(state), lambda, sqrt(lambda));
	return lambda >= 64 ? vgpu_curand_reject(state, lambda) :
			      vgpu_curand_count_arrivals(state, (float)lambda);
}

template <class State>
__VGPU_DEVICE unsigned int curand_discrete(State *state, curandDiscreteDistribution_t distribution)
{
	if (distribution->method == CURAND_M2)
		return vgpu_curand_pick(distribution->histogram, curand(state));
	return vgpu_curand_round(curand_normal_double(state), distribution->mean,
				 distribution->deviation);
}

/* Philox's forms that give four. A list in braces is evaluated from left to right. */

template <class Four, class Two> __VGPU_BOTH Four vgpu_curand_join(const Two (&pairs)[2])
{
	return { pairs[0].x, pairs[0].y, pairs[1].x, pairs[1].y };
}

__VGPU_BOTH double4 curand_uniform4_double(curandStatePhilox4_32_10 *state)
{
	return vgpu_curand_join<double4>(
		{ curand_uniform2_double(state), curand_uniform2_double(state) });
}

__VGPU_DEVICE float4 curand_normal4(curandStatePhilox4_32_10 *state)
{
	return vgpu_curand_join<float4>({ curand_normal2(state), curand_normal2(state) });
}

__VGPU_DEVICE double4 curand_normal4_double(curandStatePhilox4_32_10 *state)
{
	return vgpu_curand_join<double4>(
		{ curand_normal2_double(state), curand_normal2_double(state) });
}

__VGPU_DEVICE float4 curand_log_normal4(curandStatePhilox4_32_10 *state, float mean,
					float deviation)
{
	return vgpu_curand_join<float4>({ curand_log_normal2(state, mean, deviation),
					  curand_log_normal2(state, mean, deviation) });
}

__VGPU_DEVICE double4 curand_log_normal4_double(curandStatePhilox4_32_10 *state, double mean,
						double deviation)
{
	return vgpu_curand_join<double4>({ curand_log_normal2_double(state, mean, deviation),
					   curand_log_normal2_double(state, mean, deviation) });
}

__VGPU_DEVICE uint4 vgpu_curand_round4(curandStatePhilox4_32_10 *state, double mean,
				       double deviation)
{
	double4 normals = curand_normal4_double(state);

	return { vgpu_curand_round(normals.x, mean, deviation),
		 vgpu_curand_round(normals.y, mean, deviation),
		 vgpu_curand_round(normals.z, mean, deviation),
		 vgpu_curand_round(normals.w, mean, deviation) };
}

__VGPU_DEVICE uint4 curand_poisson4(curandStatePhilox4_32_10 *state, double lambda)
{
	if (lambda > 4000)
		return vgpu_curand_round4(state, lambda, sqrt(lambda));
	return { curand_poisson(state, lambda), curand_poisson(state, lambda),
		 curand_poisson(state, lambda), curand_poisson(state, lambda) };
}

__VGPU_DEVICE uint4 curand_discrete4(curandStatePhilox4_32_10 *state,
				     curandDiscreteDistribution_t distribution)
{
	if (distribution->method != CURAND_M2)
		return vgpu_curand_round4(state, distribution->mean, distribution->deviation);
	return { curand_discrete(state, distribution), curand_discrete(state, distribution),
		 curand_discrete(state, distribution), curand_discrete(state, distribution) };
}

#endif
#endif
