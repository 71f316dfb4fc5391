// SPDX-License-Identifier: MIT
/* cuRAND's host API. */
#include <curand.h>
#include <math.h>

#include "recorded.h"

/* More than the threads of any generator make in one round. */
#define MANY 300002

static const curandRngType_t types[] = { CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A,
					 CURAND_RNG_PSEUDO_PHILOX4_32_10 };

#define for_each_type(type) \
	for (const curandRngType_t *type = types; type < types + ARRAY_SIZE(types); type++)

static curandGenerator_t make(curandRngType_t type)
{
	curandGenerator_t generator;

	MUST(curandCreateGenerator(&generator, type));
	return generator;
}

static void *room(void)
{
	void *memory;

	MUST(cudaMalloc(&memory, MANY * sizeof(double)));
	return memory;
}

/* Each call goes on from the state that the one before has left, whatever its kind. */
static void note_mixture(curandGenerator_t generator, void *out, const char *label)
{
	static const size_t counts[] = { 3, 5000, MANY - 1 };

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		size_t count = counts[i], even = count + count % 2;

		MUST(curandGenerate(generator, out, count));
		note_bits(out, count * 4, "%s bits", label);
		MUST(curandGenerateUniformDouble(generator, out, count));
		note_bits(out, count * 8, "%s uniform double", label);
		MUST(curandGenerateNormal(generator, out, even, 1, 2));
		note_close(CUDA_R_32F, out, even, 2e-6, "%s normal", label);
		MUST(curandGenerateLogNormalDouble(generator, out, even, 1, 0.25));
		note_close(CUDA_R_64F, out, even, 1e-13, "%s log-normal double", label);
		MUST(curandGenerateUniform(generator, out, count));
		note_bits(out, count * 4, "%s uniform", label);
	}
	MUST(curandGenerateNormalDouble(generator, out, 100, -3, 0.5));
	note_close(CUDA_R_64F, out, 100, 1e-13, "%s normal double", label);
	MUST(curandGenerateLogNormal(generator, out, 100, 0, 0.5f));
	note_close(CUDA_R_32F, out, 100, 2e-6, "%s log-normal", label);
}

RECORDED_CASE(distributions)
{
	void *out = room();

	for_each_type(type) {
		curandGenerator_t generator = make(*type);

		MUST(curandSetPseudoRandomGeneratorSeed(generator, 0x123456789abcdef));
		note_mixture(generator, out, "device");
		MUST(curandDestroyGenerator(generator));
		MUST(curandCreateGeneratorHost(&generator, *type));
		note_mixture(generator, host_integers(CUDA_R_64F, MANY, 0), "host");
		MUST(curandDestroyGenerator(generator));
	}
}

RECORDED_CASE(orderings_and_offsets)
{
	static const unsigned long long offsets[] = { 0, 5, 4097, 1000003, 0xfedcba9876543 };
	void *out = room();

	for_each_type(type) {
		curandGenerator_t generator = make(*type);

		MUST(curandSetPseudoRandomGeneratorSeed(generator, 1234));
		for (int ordering = CURAND_ORDERING_PSEUDO_BEST;
		     ordering <= CURAND_ORDERING_PSEUDO_LEGACY; ordering++) {
			if (curandSetGeneratorOrdering(generator, ordering))
				continue;
			for (size_t i = ordering % 2 ? 0 : 3; i < ARRAY_SIZE(offsets); i++) {
				MUST(curandSetGeneratorOffset(generator, offsets[i]));
				MUST(curandGenerate(generator, out, MANY));
				note_bits(out, MANY * 4, "%d %d from %llu", *type, ordering,
					  offsets[i]);
			}
		}
	}
}

static void note_next(curandGenerator_t generator, void *out, const char *label)
{
	MUST(curandGenerate(generator, out, 7));
	note_bits(out, 7 * 4, "%s", label);
}

RECORDED_CASE(what_starts_again)
{
	void *out = room();

	for_each_type(type) {
		curandGenerator_t generator = make(*type);

		MUST(curandSetGeneratorOffset(generator, 9));
		note_next(generator, out, "first");
		MUST(curandSetStream(generator, cudaStreamPerThread));
		note_next(generator, out, "after a stream");
		MUST(curandSetPseudoRandomGeneratorSeed(generator, 0));
		note_next(generator, out, "after the same seed");
		MUST(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DEFAULT));
		note_next(generator, out, "after the same ordering");
		MUST(curandGenerateSeeds(generator));
		note_next(generator, out, "after the seeds");
		MUST(curandGenerateNormal(generator, out, 10000, 0, 1));
		MUST(curandSetPseudoRandomGeneratorSeed(generator, 1));
		note_next(generator, out, "after another seed");
		MUST(curandGeneratePoisson(generator, out, 11, 4));
		note_next(generator, out, "after Poisson's");
	}
}

RECORDED_CASE(sobol)
{
	curandDirectionVectors32_t *narrow;
	curandDirectionVectors64_t *wide;
	void *out = room();

	MUST(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
	note_bits(narrow, 20000 * sizeof(*narrow), "directions");
	MUST(curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
	note_bits(wide, 20000 * sizeof(*wide), "wide directions");
	NOTE_STATUS(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_64_JOEKUO6));

	for (int is_wide = 0; is_wide < 2; is_wide++) {
		curandGenerator_t generator = make(is_wide ? CURAND_RNG_QUASI_SOBOL64 :
							     CURAND_RNG_QUASI_DEFAULT);

		MUST(curandGenerateNormal(generator, out, 33, 1, 2));
		note_close(CUDA_R_32F, out, 33, 2e-6, "normal");
		MUST(curandSetQuasiRandomGeneratorDimensions(generator, 7));
		MUST(curandGenerateUniform(generator, out, 700));
		note_bits(out, 700 * 4, "uniform");
		MUST(curandSetGeneratorOffset(generator, 0x7654321));
		MUST(curandGenerateUniformDouble(generator, out, 700));
		note_bits(out, 700 * 8, "uniform double");
		MUST(is_wide ? curandGenerateLongLong(generator, out, 70) :
			       curandGenerate(generator, out, 70));
		note_bits(out, 70 * 4 << is_wide, "bits");
		MUST(curandGenerateLogNormalDouble(generator, out, 7000, 0, 0.5));
		note_close(CUDA_R_64F, out, 7000, 1e-13, "log-normal double");

		NOTE_STATUS(is_wide ? curandGenerate(generator, out, 7) :
				      curandGenerateLongLong(generator, out, 7));
		NOTE_STATUS(curandGenerateUniform(generator, out, 8));
		NOTE_STATUS(curandSetPseudoRandomGeneratorSeed(generator, 1));
		NOTE_STATUS(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DEFAULT));
		NOTE_STATUS(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
		NOTE_STATUS(curandSetQuasiRandomGeneratorDimensions(generator, 0));
		NOTE_STATUS(curandSetQuasiRandomGeneratorDimensions(generator, 20001));
	}
}

RECORDED_CASE(in_a_graph)
{
	void *out = room();

	for_each_type(type) {
		curandGenerator_t generator = make(*type);
		cudaGraphExec_t exec;
		cudaStream_t stream;
		cudaGraph_t graph;

		MUST(cudaStreamCreate(&stream));
		MUST(curandSetStream(generator, stream));
		MUST(curandGenerateSeeds(generator));
		MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
		MUST(curandGenerateUniform(generator, out, 64));
		MUST(cudaStreamEndCapture(stream, &graph));
		MUST(cudaGraphInstantiate(&exec, graph, 0));
		for (int i = 0; i < 2; i++) {
			MUST(cudaGraphLaunch(exec, stream));
			note_bits(out, 64 * 4, "%d", *type);
		}
	}
}

/* vgpu's values are not the GPU's, so both are held to the distribution, by Kolmogorov's test. */
RECORDED_CASE(poisson)
{
	static const double lambdas[] = { 0.01, 1, 4.5, 70, 1999, 30000, 400000 };
	curandGenerator_t generator = make(CURAND_RNG_PSEUDO_DEFAULT);
	void *out = room();

	for (size_t i = 0; i < ARRAY_SIZE(lambdas); i++) {
		double lambda = lambdas[i], gap = 0, worst = 0;
		int end = (int)(lambda + 10 * sqrt(lambda) + 20);
		int *counts = host_integers(CUDA_R_32I, end + 1, 0);
		unsigned int *values;

		MUST(curandGeneratePoisson(generator, out, MANY, lambda));
		values = to_host(out, MANY * 4);
		for (int j = 0; j < MANY; j++)
			counts[values[j] < (unsigned int)end ? (int)values[j] : end]++;
		for (int k = 0; k <= end; k++) {
			gap += (double)counts[k] / MANY -
			       exp(k * log(lambda) - lambda - lgamma(k + 1));
			worst = fmax(worst, fabs(gap));
		}
		note_number(worst < 2 / sqrt(MANY) && !counts[end], "%g fits", lambda);
	}
}

RECORDED_CASE(arguments)
{
	curandGenerator_t generator = make(CURAND_RNG_PSEUDO_DEFAULT), other;
	curandDiscreteDistribution_t distribution;
	void *out = room();
	int value;

	NOTE_STATUS(curandCreateGenerator(&other, 77));
	NOTE_STATUS(curandCreateGeneratorHost(&other, 77));
	NOTE_STATUS(curandCreateGenerator(&other, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32));
	NOTE_STATUS(curandDestroyGenerator(NULL));
	NOTE_STATUS(curandSetStream(NULL, NULL));
	NOTE_STATUS(curandSetPseudoRandomGeneratorSeed(NULL, 1));
	NOTE_STATUS(curandSetGeneratorOffset(NULL, 1));
	NOTE_STATUS(curandGenerateSeeds(NULL));
	NOTE_STATUS(curandGenerate(NULL, out, 1));
	NOTE_STATUS(curandGenerate(generator, out, 0));
	NOTE_STATUS(curandGenerateNormal(generator, out, 3, 0, -1));
	NOTE_STATUS(curandGenerateNormal(generator, out, 4, 0, -1));
	NOTE_STATUS(curandGenerateLogNormalDouble(generator, out, 1, 0, 1));
	NOTE_STATUS(curandGenerateNormal(make(CURAND_RNG_PSEUDO_PHILOX4_32_10), out, 3, 0, 1));
	NOTE_STATUS(curandGenerateNormal(make(CURAND_RNG_PSEUDO_MRG32K3A), out, 3, 0, 1));
	NOTE_STATUS(curandGeneratePoisson(generator, out, 4, 0));
	NOTE_STATUS(curandGeneratePoisson(generator, out, 4, -1));
	NOTE_STATUS(curandGeneratePoisson(generator, out, 4, 400001));
	NOTE_STATUS(curandGenerateLongLong(generator, out, 4));
	NOTE_STATUS(curandSetQuasiRandomGeneratorDimensions(generator, 2));
	NOTE_STATUS(curandCreatePoissonDistribution(0, &distribution));
	NOTE_STATUS(curandCreatePoissonDistribution(400001, &distribution));
	NOTE_STATUS(curandCreatePoissonDistribution(3, &distribution));
	NOTE_STATUS(curandDestroyDistribution(distribution));
	NOTE_STATUS(curandDestroyDistribution(NULL));
	for_each_type(type)
		for (int ordering = 99; ordering <= 105; ordering++)
			note_number(curandSetGeneratorOrdering(make(*type), ordering),
				    "%d ordered %d", *type, ordering);
	NOTE_STATUS(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
	NOTE_STATUS(curandGetProperty(7, &value));
	MUST(curandGetProperty(MAJOR_VERSION, &value));
	note_number(value, "major");
	MUST(curandGetVersion(&value));
	note_number(value / 1000, "version");
	NOTE_STATUS(cudaDeviceSynchronize());
}

RECORDED_CASE(a_wild_pointer_faults)
{
	NOTE_STATUS(curandGenerate(make(CURAND_RNG_PSEUDO_DEFAULT), (void *)0x10000, 100));
	NOTE_STATUS(cudaDeviceSynchronize());
}
