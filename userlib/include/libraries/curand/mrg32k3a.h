/* SPDX-License-Identifier: MIT */
/*
 * L'Ecuyer's MRG32k3a, seeded as cuRAND's is: the difference of two recurrences of order 3, each
 * modulo a prime. It jumps as xorwow.h explains, with polynomials of three coefficients.
 */
#ifndef VGPU_CURAND_MRG32K3A_H
#define VGPU_CURAND_MRG32K3A_H

#include "common.h"

/* The last three terms, oldest first; or the coefficients of 1, x and x^2. */
struct vgpu_triple {
	unsigned int at[3];
};

struct vgpu_mrg {
	struct vgpu_triple half[2];
};

__VGPU_BOTH unsigned int vgpu_mrg_modulus(int half)
{
	return half ? 4294944443u : 4294967087u;
}

/* Gives @a * @b + @c. Either modulus is just below 2^32, so the high word folds into the low. */
__VGPU_BOTH unsigned int vgpu_mrg_mad(int half, unsigned int a, unsigned int b, unsigned int c)
{
	unsigned int modulus = vgpu_mrg_modulus(half);
	unsigned long long sum = (unsigned long long)a * b + c;

	for (int i = 0; i < 2; i++)
		sum = (sum >> 32) * -modulus + (unsigned int)sum;
	return (unsigned int)(sum < modulus ? sum : sum - modulus);
}

/* What the next term has of each of the last three. */
__VGPU_BOTH struct vgpu_triple vgpu_mrg_weights(int half)
{
	struct vgpu_triple weights = { { vgpu_mrg_modulus(half) - (half ? 1370589u : 810728u),
					 half ? 0 : 1403580u, half ? 527612u : 0 } };

	return weights;
}

__VGPU_BOTH void vgpu_mrg_step(int half, struct vgpu_triple *terms)
{
	struct vgpu_triple weights = vgpu_mrg_weights(half);
	unsigned int next = vgpu_mrg_mad(half, weights.at[0], terms->at[0], 0);

	next = vgpu_mrg_mad(half, weights.at[1 + half], terms->at[1 + half], next);
	terms->at[0] = terms->at[1];
	terms->at[1] = terms->at[2];
	terms->at[2] = next;
}

/* From 1 to the first modulus. */
__VGPU_BOTH unsigned int vgpu_mrg_difference(struct vgpu_mrg *state)
{
	unsigned int first, second;

	vgpu_mrg_step(0, &state->half[0]);
	vgpu_mrg_step(1, &state->half[1]);
	first = state->half[0].at[2];
	second = state->half[1].at[2];
	return first - second + (first > second ? 0 : vgpu_mrg_modulus(0));
}

__VGPU_BOTH double vgpu_mrg_fraction(struct vgpu_mrg *state)
{
	return vgpu_mrg_difference(state) * (1.0 / vgpu_mrg_modulus(0));
}

/* Stretched to fill the range of a word. */
__VGPU_BOTH unsigned int vgpu_mrg_next(struct vgpu_mrg *state)
{
	return (unsigned int)(vgpu_mrg_difference(state) * 1.000000048662);
}

__VGPU_BOTH struct vgpu_mrg vgpu_mrg_seed(unsigned long long seed)
{
	const unsigned int factors[2] = { (unsigned int)seed ^ 0x55555555u,
					  (unsigned int)(seed >> 32) ^ 0xaaaaaaaau };
	struct vgpu_mrg state;

	for (int half = 0; half < 2; half++)
		for (int i = 0; i < 3; i++)
			state.half[half].at[i] =
				vgpu_mrg_mad(half, 12345, seed ? factors[(half + i) % 2] : 1, 0);
	return state;
}

__VGPU_BOTH void vgpu_mrg_times_x(int half, struct vgpu_triple *polynomial)
{
	struct vgpu_triple weights = vgpu_mrg_weights(half);
	unsigned int top = polynomial->at[2];

	for (int i = 2; i >= 0; i--)
		polynomial->at[i] = vgpu_mrg_mad(half, top, weights.at[i],
						 i ? polynomial->at[i - 1] : 0);
}

/* Applies @polynomial to @value, which is a state if @is_state and else another polynomial. */
__VGPU_BOTH struct vgpu_triple vgpu_mrg_apply(int half, struct vgpu_triple polynomial,
					      struct vgpu_triple value, int is_state)
{
	struct vgpu_triple sum = { { 0 } };

	for (int power = 0; power < 3; power++) {
		for (int i = 0; i < 3; i++)
			sum.at[i] = vgpu_mrg_mad(half, polynomial.at[power], value.at[i],
						 sum.at[i]);
		if (is_state)
			vgpu_mrg_step(half, &value);
		else
			vgpu_mrg_times_x(half, &value);
	}
	return sum;
}

VGPU_CURAND_LARGE void vgpu_mrg_repeat(struct vgpu_mrg *state, struct vgpu_mrg jump,
				       unsigned long long times)
{
	for (; times; times >>= 1) {
		for (int half = 0; half < 2; half++) {
			if (times & 1)
				state->half[half] = vgpu_mrg_apply(half, jump.half[half],
								   state->half[half], 1);
			if (times > 1)
				jump.half[half] = vgpu_mrg_apply(half, jump.half[half],
								 jump.half[half], 0);
		}
	}
}

__VGPU_BOTH void vgpu_mrg_skip(struct vgpu_mrg *state, unsigned long long steps)
{
	const struct vgpu_mrg x = { { { { 0, 1, 0 } }, { { 0, 1, 0 } } } };

	vgpu_mrg_repeat(state, x, steps);
}

__VGPU_BOTH void vgpu_mrg_skip_subsequences(struct vgpu_mrg *state, unsigned long long count)
{
	const struct vgpu_mrg x_to_2_to_76 = { {
		{ { 82758667u, 1871391091u, 4127413238u } },
		{ { 1511326704u, 3759209742u, 1610795712u } },
	} };

	vgpu_mrg_repeat(state, x_to_2_to_76, count);
}

__VGPU_BOTH void vgpu_mrg_skip_sequences(struct vgpu_mrg *state, unsigned long long count)
{
	const struct vgpu_mrg x_to_2_to_127 = { {
		{ { 2427906178u, 3580155704u, 949770784u } },
		{ { 1464411153u, 277697599u, 1610723613u } },
	} };

	vgpu_mrg_repeat(state, x_to_2_to_127, count);
}

#endif
