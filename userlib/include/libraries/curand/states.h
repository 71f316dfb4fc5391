/* SPDX-License-Identifier: MIT */
/* A thread's generators. Each has the size of cuRAND's, since programs allocate them. */
#ifndef VGPU_CURAND_STATES_H
#define VGPU_CURAND_STATES_H

#include "mrg32k3a.h"
#include "philox.h"
#include "xorwow.h"

enum vgpu_curand_kind {
	VGPU_CURAND_NONE,
	VGPU_CURAND_NORMAL,
	VGPU_CURAND_LOG_NORMAL,
};

/* Normal numbers come in pairs, and the second waits here for the next call of the same kind. */
#define VGPU_CURAND_SPARES                        \
	vgpu_curand_kind float_kind, double_kind; \
	float float_spare;                        \
	double double_spare

typedef struct curandStateXORWOW {
	vgpu_xorwow engine;
	VGPU_CURAND_SPARES;
} curandStateXORWOW_t, curandState, curandState_t;

typedef struct curandStateMRG32k3a {
	vgpu_mrg engine;
	VGPU_CURAND_SPARES;
} curandStateMRG32k3a_t;

typedef struct __align__(16) curandStatePhilox4_32_10 {
	unsigned long long block, subsequence;
	/* The words of that block, and how many of them have been taken. */
	uint4 words;
	unsigned long long seed;
	unsigned int taken;
	VGPU_CURAND_SPARES;
} curandStatePhilox4_32_10_t;

struct __attribute__((unavailable("vgpu has no MTGP32 generator"))) curandStateMtgp32;
typedef int curandStateMtgp32_t __attribute__((unavailable("vgpu has no MTGP32 generator")));

__VGPU_BOTH void skipahead(unsigned long long steps, curandStateXORWOW *state)
{
	vgpu_xorwow_skip(&state->engine, steps);
}

__VGPU_BOTH void skipahead_sequence(unsigned long long count, curandStateXORWOW *state)
{
	vgpu_xorwow_skip_subsequences(&state->engine, count);
}

__VGPU_BOTH void curand_init(unsigned long long seed, unsigned long long subsequence,
			     unsigned long long offset, curandStateXORWOW *state)
{
	curandStateXORWOW fresh = { vgpu_xorwow_seed(seed) };

	skipahead_sequence(subsequence, &fresh);
	skipahead(offset, &fresh);
	*state = fresh;
}

__VGPU_BOTH unsigned int curand(curandStateXORWOW *state)
{
	return vgpu_xorwow_next(&state->engine);
}

__VGPU_BOTH void skipahead(unsigned long long steps, curandStateMRG32k3a *state)
{
	vgpu_mrg_skip(&state->engine, steps);
}

__VGPU_BOTH void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a *state)
{
	vgpu_mrg_skip_subsequences(&state->engine, count);
}

__VGPU_BOTH void skipahead_sequence(unsigned long long count, curandStateMRG32k3a *state)
{
	vgpu_mrg_skip_sequences(&state->engine, count);
}

__VGPU_BOTH void curand_init(unsigned long long seed, unsigned long long subsequence,
			     unsigned long long offset, curandStateMRG32k3a *state)
{
	curandStateMRG32k3a fresh = { vgpu_mrg_seed(seed) };

	skipahead_subsequence(subsequence, &fresh);
	skipahead(offset, &fresh);
	*state = fresh;
}

__VGPU_BOTH unsigned int curand(curandStateMRG32k3a *state)
{
	return vgpu_mrg_next(&state->engine);
}

__VGPU_BOTH void skipahead(unsigned long long steps, curandStatePhilox4_32_10 *state)
{
	unsigned int taken = state->taken + (unsigned int)(steps % 4);
	unsigned long long blocks = steps / 4 + taken / 4;

	state->taken = taken % 4;
	state->block += blocks;
	state->subsequence += state->block < blocks;
	state->words = vgpu_philox(state->seed, state->subsequence, state->block);
}

__VGPU_BOTH void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10 *state)
{
	state->subsequence += count;
	skipahead(0, state);
}

__VGPU_BOTH void curand_init(unsigned long long seed, unsigned long long subsequence,
			     unsigned long long offset, curandStatePhilox4_32_10 *state)
{
	curandStatePhilox4_32_10 fresh = {};

	fresh.seed = seed;
	fresh.subsequence = subsequence;
	skipahead(offset, &fresh);
	*state = fresh;
}

__VGPU_BOTH unsigned int curand(curandStatePhilox4_32_10 *state)
{
	uint4 words = state->words;
	unsigned int taken = state->taken;

	if (taken == 3)
		skipahead(1, state);
	else
		state->taken++;
	return taken & 2 ? (taken & 1 ? words.w : words.z) : (taken & 1 ? words.y : words.x);
}

__VGPU_BOTH uint4 curand4(curandStatePhilox4_32_10 *state)
{
	uint4 words = state->words;

	if (state->taken)
		return { curand(state), curand(state), curand(state), curand(state) };
	skipahead(4, state);
	return words;
}

__VGPU_BOTH uint4 curand_Philox4x32_10(uint4 counter, uint2 key)
{
	return vgpu_philox((unsigned long long)key.y << 32 | key.x,
			   (unsigned long long)counter.w << 32 | counter.z,
			   (unsigned long long)counter.y << 32 | counter.x);
}

#endif
