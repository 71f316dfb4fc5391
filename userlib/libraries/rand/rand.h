/* SPDX-License-Identifier: MIT */
/*
 * A GPU fills an array from thousands of threads, which take turns and each have a subsequence of
 * their own. To give the same numbers, a generator here keeps the state of each of those threads.
 */
#ifndef VGPU_LIBRARIES_RAND_H
#define VGPU_LIBRARIES_RAND_H

#include <curand.h>
#include <curand/mrg32k3a.h>
#include <curand/philox.h>
#include <curand/xorwow.h>

#include "library.h"

enum object_kind {
	GENERATOR = 1,
};

enum engine {
	XORWOW,
	MRG32K3A,
	PHILOX,
	SOBOL32,
	SOBOL64,
};

union thread {
	struct vgpu_xorwow xorwow;
	struct vgpu_mrg mrg;
	/* Philox's next block. */
	unsigned long long block;
};

/* What decides the numbers of a generator. */
struct sequence {
	enum engine engine;
	curandOrdering_t ordering;
	unsigned long long seed, offset;
	/* 0 unless it is quasirandom. */
	unsigned int dimensions;
};

enum distribution {
	BITS,
	UNIFORM,
	NORMAL,
	LOG_NORMAL,
	POISSON,
};

struct request {
	struct sequence sequence;
	/* Whether the threads are first put at the sequence's offset. */
	bool starts;
	/* The next turn; see count_turns(). */
	unsigned long long turn;

	enum distribution distribution;
	/* Or, of bits, whether they have 64. */
	bool is_double;
	/* Poisson's has only a mean. */
	double mean, deviation;
	size_t count;

	/* On the device, unless the generator is the host's. */
	union thread *threads;
	void *out;
};

/* sequence.c */

unsigned int count_threads(const struct sequence *sequence);
/*
 * A turn of Philox is one element, and a thread has four in a row. One of Sobol's is a point, with an
 * element for each dimension. That of the others is one element, or a pair of normal ones.
 */
size_t count_turns(const struct request *request);
/* @histogram is for Poisson's distribution. */
void fill(const struct request *request, union thread *threads, void *out,
	  const struct vgpu_curand_histogram *histogram);

void store(const struct request *request, void *out, size_t index, double value);

/* sobol.c */

#define MAX_DIMENSIONS 20000

curandStatus_t require_sobol(const char *call);
/* The points of each dimension lie together. */
void fill_from_sobol(const struct request *request, void *out,
		     const struct vgpu_curand_histogram *histogram);

/* poisson.c */

#define MAX_LAMBDA 400000

/* One piece of memory, which holds what its pointers point to. */
struct poisson_table {
	struct curandDiscreteDistribution_st distribution;
	struct vgpu_curand_histogram histogram;
	struct vgpu_curand_columns columns;
	double cuts[];
};

size_t poisson_table_size(double lambda);
/* Its pointers are right once it has been copied to @place. */
void poisson_table_init(struct poisson_table *table, double lambda, const void *place);
curandStatus_t check_lambda(const char *call, double lambda);

#endif
