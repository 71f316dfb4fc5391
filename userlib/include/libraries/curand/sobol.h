/* SPDX-License-Identifier: MIT */
/* One dimension of Sobol's sequence in a kernel, from directions that the program brings. */
#ifndef VGPU_CURAND_SOBOL_H
#define VGPU_CURAND_SOBOL_H

#include <math.h>

#include "common.h"

template <class Word> struct vgpu_sobol {
	Word index, point, scramble;
	Word directions[8 * sizeof(Word)];
};

typedef struct curandStateSobol32 : vgpu_sobol<unsigned int> {
} curandStateSobol32_t;
typedef struct curandStateSobol64 : vgpu_sobol<unsigned long long> {
} curandStateSobol64_t;
typedef struct curandStateScrambledSobol32 : vgpu_sobol<unsigned int> {
} curandStateScrambledSobol32_t;
typedef struct curandStateScrambledSobol64 : vgpu_sobol<unsigned long long> {
} curandStateScrambledSobol64_t;

/* The point has the directions whose bits are set in the Gray code of its index. */
template <class Word> __VGPU_BOTH void skipahead(unsigned long long steps, vgpu_sobol<Word> *state)
{
	Word change = state->index ^ (state->index + (Word)steps);

	for (change ^= change >> 1; change; change &= change - 1)
		state->point ^= state->directions[__builtin_ctzll(change)];
	state->index += (Word)steps;
}

template <class Word>
__VGPU_BOTH void curand_init(const Word *directions, unsigned long long scramble,
			     unsigned long long offset, vgpu_sobol<Word> *state)
{
	for (unsigned int i = 0; i < 8 * sizeof(Word); i++)
		state->directions[i] = directions[i];
	state->index = 0;
	state->point = state->scramble = (Word)scramble;
	skipahead(offset, state);
}

template <class Word>
__VGPU_BOTH void curand_init(const Word *directions, unsigned long long offset,
			     vgpu_sobol<Word> *state)
{
	curand_init(directions, 0, offset, state);
}

template <class Word> __VGPU_BOTH Word curand(vgpu_sobol<Word> *state)
{
	Word point = state->point;

	skipahead(1, state);
	return point;
}

#ifdef __CUDACC__

/* By inversion, which keeps the points evenly spread. The upper half mirrors the lower. */
template <class Real> __VGPU_DEVICE Real vgpu_sobol_normal(unsigned long long word, int bits)
{
	unsigned long long half = 1ull << (bits - 1);
	Real twice = ((Real)(word > half ? 2 * half - 1 - word : word) + (Real)0.5) / (Real)half;

	return (Real)(word > half ? M_SQRT2 : -M_SQRT2) *
	       (sizeof(Real) == 4 ? erfcinvf((float)twice) : (Real)erfcinv((double)twice));
}

/* For each state, since these must win over the templates for pseudorandom ones. */
#define VGPU_SOBOL_DISTRIBUTIONS(State, bits)                                                      \
	__VGPU_BOTH float curand_uniform(State *state)                                             \
	{                                                                                          \
		return vgpu_curand_fraction((unsigned int)(curand(state) >> (bits - 32)));         \
	}                                                                                          \
	__VGPU_BOTH double curand_uniform_double(State *state)                                     \
	{                                                                                          \
		unsigned long long word = curand(state);                                           \
                                                                                                   \
		return bits == 32 ? (word + 1) * 0x1p-32 : (word >> 11) * 0x1p-53 + 0x1p-54;       \
	}                                                                                          \
	__VGPU_DEVICE float curand_normal(State *state)                                            \
	{                                                                                          \
		return vgpu_sobol_normal<float>(curand(state) >> (bits - 32), 32);                 \
	}                                                                                          \
	__VGPU_DEVICE double curand_normal_double(State *state)                                    \
	{                                                                                          \
		return vgpu_sobol_normal<double>(curand(state) >> (bits == 32 ? 0 : 11),           \
						 bits == 32 ? 32 : 53);                            \
	}                                                                                          \
	__VGPU_DEVICE float curand_log_normal(State *state, float mean, float deviation)           \
	{                                                                                          \
		return expf(curand_normal(state) * deviation + mean);                              \
	}                                                                                          \
	__VGPU_DEVICE double curand_log_normal_double(State *state, double mean, double deviation) \
	{                                                                                          \
		return exp(curand_normal_double(state) * deviation + mean);                        \
	}                                                                                          \
	__device__ unsigned int curand_poisson(State *state, double lambda)                        \
		__attribute__((unavailable("vgpu has it for pseudorandom generators only")));

VGPU_SOBOL_DISTRIBUTIONS(curandStateSobol32, 32)
VGPU_SOBOL_DISTRIBUTIONS(curandStateSobol64, 64)
VGPU_SOBOL_DISTRIBUTIONS(curandStateScrambledSobol32, 32)
VGPU_SOBOL_DISTRIBUTIONS(curandStateScrambledSobol64, 64)

#endif
#endif
