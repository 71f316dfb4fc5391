// SPDX-License-Identifier: MIT
/* cuRAND's device API. The recording is of this file as nvcc builds it, with NVIDIA's header. */
#include <curand_kernel.h>
#include <initializer_list>

extern "C" {
#include "recorded.h"
}

#define THREADS 64
#define SLOTS 16

/* What one thread draws. */
struct draws {
	unsigned int words[THREADS][SLOTS];
	float floats[THREADS][SLOTS];
	double doubles[THREADS][SLOTS];
	unsigned int counts[THREADS][SLOTS];
};

template <class State> __device__ void draw_philox_forms(State *state, draws *out)
{
}

__device__ void draw_philox_forms(curandStatePhilox4_32_10_t *state, draws *out)
{
	uint4 words = curand4(state), counts = curand_poisson4(state, 3);
	float4 uniform = curand_uniform4(state), normal = curand_normal4(state);
	float4 log_normal = curand_log_normal4(state, 0, 0.5f);
	double2 two = curand_uniform2_double(state);
	double4 four = curand_uniform4_double(state), normal4 = curand_normal4_double(state);
	double4 log_normal4 = curand_log_normal4_double(state, 0, 0.5);
	int i = threadIdx.x;

	out->words[i][12] = words.x ^ words.y * 3 ^ words.z * 5 ^ words.w * 7;
	out->words[i][13] = __float_as_uint(uniform.x) ^ __float_as_uint(uniform.w) * 3;
	out->words[i][14] = __double2loint(two.y) ^ __double2loint(four.x) * 3 ^
			    __double2loint(four.w) * 5;
	out->words[i][15] = curand(state);
	out->floats[i][8] = normal.x + 2 * normal.y - normal.z + 3 * normal.w;
	out->floats[i][9] = log_normal.x - log_normal.w;
	out->doubles[i][8] = normal4.x + 2 * normal4.y - normal4.z + 3 * normal4.w;
	out->doubles[i][9] = log_normal4.y - log_normal4.z;
	out->counts[i][8] = counts.x + 16 * counts.y + 256 * counts.z + 4096 * counts.w;
}

template <class State> __device__ void skip_subsequences(State *state)
{
}

__device__ void skip_subsequences(curandStateMRG32k3a_t *state)
{
	skipahead_subsequence(threadIdx.x * 1001ull, state);
}

template <class State> __global__ void draw(draws *out)
{
	int i = threadIdx.x;
	unsigned int *words = out->words[i];
	float *floats = out->floats[i];
	double *doubles = out->doubles[i];
	State state;

	/* Between them the threads have every digit in every place of a subsequence's 20 low bits. */
	curand_init(i % 3 * 0x9e3779b97f4a7c15ull, i < 16 ? i * 0x11111ull : i * 0x123456789abull,
		    i % 2 ? i : 0x3333333333ull * i, &state);
	words[0] = curand(&state);
	words[1] = __float_as_uint(curand_uniform(&state));
	double uniform = curand_uniform_double(&state);

	words[2] = __double2hiint(uniform);
	words[3] = __double2loint(uniform);
	skipahead(i * 77777ull, &state);
	words[4] = curand(&state);
	skipahead_sequence(i + 0xffffeull, &state);
	skip_subsequences(&state);
	words[5] = curand(&state);

	for (int j = 0; j < 3; j++) {
		floats[j] = curand_normal(&state);
		doubles[j] = curand_normal_double(&state);
	}
	for (int j = 3; j < 5; j++) {
		floats[j] = curand_log_normal(&state, 0.5f, 0.25f);
		doubles[j] = curand_log_normal_double(&state, 0.5, 0.25);
	}
	floats[5] = curand_normal2(&state).y;
	floats[6] = curand_log_normal2(&state, 0, 1).x;
	doubles[5] = curand_normal2_double(&state).y;
	doubles[6] = curand_log_normal2_double(&state, 0, 1).x;
	out->counts[i][0] = curand_poisson(&state, 0.5);
	out->counts[i][1] = curand_poisson(&state, 40);
	out->counts[i][2] = curand_poisson(&state, 5000);
	words[6] = curand(&state);
	draw_philox_forms(&state, out);
}

/* Sums the first three powers of standardised values, from a table or without one. */
__global__ void moments(double lambda, curandDiscreteDistribution_t table, double *sums)
{
	curandStatePhilox4_32_10_t state;

	curand_init(5, threadIdx.x, 0, &state);
	for (int i = 0; i < 100; i++) {
		unsigned int value = table ? (i % 2 ? curand_discrete(&state, table) :
						      curand_discrete4(&state, table).w) :
					     curand_poisson(&state, lambda);
		double standard = (value - lambda) / sqrt(lambda);

		atomicAdd(sums, standard);
		atomicAdd(sums + 1, standard * standard);
		atomicAdd(sums + 2, standard * standard * standard);
	}
}

static draws *new_draws(void)
{
	static const draws zeros = {};

	return (draws *)to_device(&zeros, sizeof(zeros));
}

static void note_values(const draws *out)
{
	note_bits(out->words, sizeof(out->words), "words");
	note_close(CUDA_R_32F, out->floats, THREADS * SLOTS, 1e-6, "floats");
	note_close(CUDA_R_64F, out->doubles, THREADS * SLOTS, 1e-14, "doubles");
}

template <class State> static void note_draws(void)
{
	draws *out = new_draws();

	note_number(sizeof(State), "size");
	note_number(alignof(State), "alignment");
	draw<State><<<1, THREADS>>>(out);
	note_values(out);
	note_bits(out->counts, sizeof(out->counts), "counts");
}

RECORDED_CASE(kernel_xorwow)
{
	note_draws<curandState>();
}

RECORDED_CASE(kernel_mrg32k3a)
{
	note_draws<curandStateMRG32k3a_t>();
}

RECORDED_CASE(kernel_philox)
{
	note_draws<curandStatePhilox4_32_10_t>();
}

template <class Plain, class Scrambled, class Word>
__global__ void draw_sobol(Word *directions, draws *out)
{
	int i = threadIdx.x;
	Scrambled scrambled;
	Plain plain;

	curand_init(directions + i * 8 * sizeof(Word), i * 1001, &plain);
	curand_init(directions, (Word)(i * 0x9e3779b97f4a7c15ull), 3, &scrambled);
	out->words[i][0] = curand(&plain) % 0xfffffffbu;
	out->words[i][1] = curand(&scrambled) % 0xfffffffbu;
	skipahead(77777, &plain);
	out->words[i][2] = __float_as_uint(curand_uniform(&plain));
	out->words[i][3] = __double2loint(curand_uniform_double(&scrambled));
	out->floats[i][0] = curand_normal(&plain);
	out->floats[i][1] = curand_log_normal(&scrambled, 0, 0.5f);
	out->doubles[i][0] = curand_normal_double(&scrambled);
	out->doubles[i][1] = curand_log_normal_double(&plain, 0, 0.5);
}

RECORDED_CASE(kernel_sobol)
{
	curandDirectionVectors32_t *narrow;
	curandDirectionVectors64_t *wide;
	draws *out = new_draws();

	note_number(sizeof(curandStateSobol32_t) + 1000 * sizeof(curandStateScrambledSobol64_t),
		    "sizes");
	MUST(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
	draw_sobol<curandStateSobol32_t, curandStateScrambledSobol32_t>
		<<<1, THREADS>>>((unsigned int *)to_device(narrow, THREADS * sizeof(*narrow)), out);
	note_values(out);
	MUST(curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
	draw_sobol<curandStateSobol64_t, curandStateScrambledSobol64_t>
		<<<1, THREADS>>>((unsigned long long *)to_device(wide, THREADS * sizeof(*wide)),
				 out);
	note_values(out);
}

/* The values are not the GPU's. The bounds are four standard errors. */
RECORDED_CASE(kernel_poisson)
{
	const double count = 256 * 100;

	for (double lambda : { 64.0, 900.0, 50000.0 }) {
		for (int has_table = 0; has_table < 2; has_table++) {
			double *sums = (double *)device_integers(CUDA_R_64F, 3, 0);
			curandDiscreteDistribution_t table = NULL;

			if (has_table)
				MUST(curandCreatePoissonDistribution(lambda, &table));
			moments<<<1, 256>>>(lambda, table, sums);
			sums = (double *)to_host(sums, 3 * sizeof(*sums));
			note_number(fabs(sums[0] / count) < 4 * sqrt(1 / count) &&
					    fabs(sums[1] / count - 1) < 4 * sqrt(2 / count) &&
					    fabs(sums[2] / count - 1 / sqrt(lambda)) <
						    4 * sqrt(15 / count),
				    "%g fits, table %d", lambda, has_table);
		}
	}
}
