/* SPDX-License-Identifier: MIT */
/* cuRAND's host API. */
#ifndef VGPU_CURAND_HOST_H
#define VGPU_CURAND_HOST_H

#include <cuda_runtime.h>
#include <library_types.h>

#define CURANDAPI
#define CURAND_VER_MAJOR 10
#define CURAND_VER_MINOR 4
#define CURAND_VER_PATCH 0
#define CURAND_VER_BUILD 0
#define CURAND_VERSION (CURAND_VER_MAJOR * 1000 + CURAND_VER_MINOR * 100 + CURAND_VER_PATCH)

typedef enum curandStatus {
	CURAND_STATUS_SUCCESS = 0,
	CURAND_STATUS_VERSION_MISMATCH = 100,
	CURAND_STATUS_NOT_INITIALIZED,
	CURAND_STATUS_ALLOCATION_FAILED,
	CURAND_STATUS_TYPE_ERROR,
	CURAND_STATUS_OUT_OF_RANGE,
	CURAND_STATUS_LENGTH_NOT_MULTIPLE,
	CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
	CURAND_STATUS_LAUNCH_FAILURE = 201,
	CURAND_STATUS_PREEXISTING_FAILURE,
	CURAND_STATUS_INITIALIZATION_FAILED,
	CURAND_STATUS_ARCH_MISMATCH,
	CURAND_STATUS_INTERNAL_ERROR = 999,
} curandStatus_t;

typedef enum curandRngType {
	CURAND_RNG_TEST = 0,
	CURAND_RNG_PSEUDO_DEFAULT = 100,
	CURAND_RNG_PSEUDO_XORWOW,
	CURAND_RNG_PSEUDO_MRG32K3A = 121,
	CURAND_RNG_PSEUDO_MTGP32 = 141,
	CURAND_RNG_PSEUDO_MT19937,
	CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
	CURAND_RNG_QUASI_DEFAULT = 200,
	CURAND_RNG_QUASI_SOBOL32,
	CURAND_RNG_QUASI_SCRAMBLED_SOBOL32,
	CURAND_RNG_QUASI_SOBOL64,
	CURAND_RNG_QUASI_SCRAMBLED_SOBOL64,
} curandRngType_t;

typedef enum curandOrdering {
	CURAND_ORDERING_PSEUDO_BEST = 100,
	CURAND_ORDERING_PSEUDO_DEFAULT,
	CURAND_ORDERING_PSEUDO_SEEDED,
	CURAND_ORDERING_PSEUDO_LEGACY,
	CURAND_ORDERING_PSEUDO_DYNAMIC,
	CURAND_ORDERING_QUASI_DEFAULT = 201,
} curandOrdering_t;

typedef enum curandDirectionVectorSet {
	CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
	CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6,
	CURAND_DIRECTION_VECTORS_64_JOEKUO6,
	CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6,
} curandDirectionVectorSet_t;

typedef enum curandMethod {
	CURAND_CHOOSE_BEST,
	CURAND_ITR,
	CURAND_KNUTH,
	CURAND_HITR,
	CURAND_M1,
	CURAND_M2,
	CURAND_BINARY_SEARCH,
	CURAND_DISCRETE_GAUSS,
	CURAND_REJECTION,
	CURAND_DEVICE_API,
	CURAND_FAST_REJECTION,
	CURAND_3RD,
	CURAND_DEFINITION,
	CURAND_POISSON,
} curandMethod_t;

typedef struct curandGenerator_st *curandGenerator_t;
typedef struct curandDiscreteDistribution_st *curandDiscreteDistribution_t;
typedef unsigned int curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];

#define VGPU_CURAND VGPU_CUDA_API curandStatus_t

VGPU_CURAND curandGetVersion(int *version);
VGPU_CURAND curandGetProperty(libraryPropertyType property, int *value);

/* The second kind writes to the host's memory, and needs no device. */
VGPU_CURAND curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type);
VGPU_CURAND curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type);
VGPU_CURAND curandDestroyGenerator(curandGenerator_t generator);
VGPU_CURAND curandSetStream(curandGenerator_t generator, cudaStream_t stream);
VGPU_CURAND curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
					       unsigned long long seed);
VGPU_CURAND curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset);
VGPU_CURAND curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering);
VGPU_CURAND curandGenerateSeeds(curandGenerator_t generator);

VGPU_CURAND curandGenerate(curandGenerator_t generator, unsigned int *out, size_t count);
VGPU_CURAND curandGenerateUniform(curandGenerator_t generator, float *out, size_t count);
VGPU_CURAND curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t count);
VGPU_CURAND curandGenerateNormal(curandGenerator_t generator, float *out, size_t count, float mean,
				 float deviation);
VGPU_CURAND curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t count,
				       double mean, double deviation);
VGPU_CURAND curandGenerateLogNormal(curandGenerator_t generator, float *out, size_t count,
				    float mean, float deviation);
VGPU_CURAND curandGenerateLogNormalDouble(curandGenerator_t generator, double *out, size_t count,
					  double mean, double deviation);
VGPU_CURAND curandGeneratePoisson(curandGenerator_t generator, unsigned int *out, size_t count,
				  double lambda);

/* For curand_discrete() in a kernel. */
VGPU_CURAND curandCreatePoissonDistribution(double lambda,
					    curandDiscreteDistribution_t *distribution);
VGPU_CURAND curandDestroyDistribution(curandDiscreteDistribution_t distribution);

/* For Sobol's generators. The scrambled ones are not implemented. */
VGPU_CURAND curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
						    unsigned int count);
VGPU_CURAND curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out,
				   size_t count);
VGPU_CURAND curandGetDirectionVectors32(curandDirectionVectors32_t **vectors,
					curandDirectionVectorSet_t set);
VGPU_CURAND curandGetDirectionVectors64(curandDirectionVectors64_t **vectors,
					curandDirectionVectorSet_t set);
VGPU_CURAND curandGetScrambleConstants32(unsigned int **constants);
VGPU_CURAND curandGetScrambleConstants64(unsigned long long **constants);

#endif
