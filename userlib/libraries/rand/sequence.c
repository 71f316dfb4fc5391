// SPDX-License-Identifier: MIT
/* Which thread gives which element, and what it makes of its words. */
#include <math.h>

#include "rand.h"

/* In the seeded ordering, each thread's seed is this much more than that of the one before. */
#define SEED_STRIDE 3133713

unsigned int count_threads(const struct sequence *sequence)
{
	if (sequence->dimensions)
		return 1;
	if (sequence->engine == PHILOX)
		return 65536;
	if (sequence->engine == MRG32K3A && sequence->ordering != CURAND_ORDERING_PSEUDO_LEGACY)
		return 81920;
	return 4096;
}

static bool comes_in_pairs(const struct request *request)
{
	return request->distribution == NORMAL || request->distribution == LOG_NORMAL;
}

size_t count_turns(const struct request *request)
{
	bool pairs = comes_in_pairs(request) && request->sequence.engine != PHILOX;

	if (request->sequence.dimensions)
		return request->count / request->sequence.dimensions;
	return pairs ? request->count / 2 : request->count;
}

static void start_xorwow(const struct sequence *sequence, union thread *threads, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		struct vgpu_xorwow *state = &threads[i].xorwow;

		if (i && sequence->ordering != CURAND_ORDERING_PSEUDO_SEEDED) {
			*state = threads[i - 1].xorwow;
			vgpu_xorwow_skip_subsequences(state, 1);
		} else {
			*state = vgpu_xorwow_seed(sequence->seed +
						  (unsigned long long)i * SEED_STRIDE);
			vgpu_xorwow_skip(state, sequence->offset / count);
		}
	}
	for (unsigned int i = 0; i < sequence->offset % count; i++)
		vgpu_xorwow_next(&threads[i].xorwow);
}

static void start_mrg(const struct sequence *sequence, union thread *threads, unsigned int count)
{
	struct vgpu_mrg state = vgpu_mrg_seed(sequence->seed);

	vgpu_mrg_skip(&state, sequence->offset / count);
	for (unsigned int i = 0; i < count; i++) {
		threads[i].mrg = state;
		if (i < sequence->offset % count)
			vgpu_mrg_next(&threads[i].mrg);
		vgpu_mrg_skip_subsequences(&state, 1);
	}
}

static void start(const struct sequence *sequence, union thread *threads)
{
	unsigned int count = count_threads(sequence);
	unsigned long long blocks = sequence->offset / 4;

	if (sequence->engine == XORWOW)
		start_xorwow(sequence, threads, count);
	else if (sequence->engine == MRG32K3A)
		start_mrg(sequence, threads, count);
	else
		for (unsigned int i = 0; i < count; i++)
			threads[i].block = blocks / count + (i < blocks % count);
}

/* Where one turn's words come from. */
struct source {
	enum engine engine;
	union thread *thread;
	const unsigned int *philox_words;
};

static unsigned int next_word(struct source *source)
{
	if (source->engine == PHILOX)
		return *source->philox_words++;
	if (source->engine == XORWOW)
		return vgpu_xorwow_next(&source->thread->xorwow);
	return vgpu_mrg_next(&source->thread->mrg);
}

static double next_fraction(struct source *source, bool is_double)
{
	unsigned int word;

	if (source->engine == MRG32K3A) {
		double fraction = vgpu_mrg_fraction(&source->thread->mrg);

		return is_double ? fraction : (float)fraction;
	}
	word = next_word(source);
	return is_double ? vgpu_curand_fraction53(word, next_word(source)) :
			   vgpu_curand_fraction(word);
}

static void next_pair(const struct request *request, struct source *source, double pair[2])
{
	double radius = next_fraction(source, request->is_double);
	float sine, cosine;

	if (request->is_double) {
		radius = sqrt(-2 * log(radius));
		sincos(2 * M_PI * next_fraction(source, true), &pair[0], &pair[1]);
	} else {
		radius = sqrtf(-2 * logf((float)radius));
		sincosf(source->engine == MRG32K3A ?
				(float)next_fraction(source, false) * VGPU_CURAND_TURN :
				vgpu_curand_angle(next_word(source)),
			&sine, &cosine);
		pair[0] = sine;
		pair[1] = cosine;
	}
	for (int i = 0; i < 2; i++) {
		pair[i] = pair[i] * radius * request->deviation + request->mean;
		if (request->distribution == LOG_NORMAL)
			pair[i] = exp(pair[i]);
	}
}

/* Returns how many values it gave. A double holds any of them exactly. */
static int next_values(const struct request *request, const struct vgpu_curand_histogram *histogram,
		       struct source *source, double *values)
{
	if (comes_in_pairs(request)) {
		next_pair(request, source, values);
		return 2;
	}
	if (request->distribution == UNIFORM)
		*values = next_fraction(source, request->is_double);
	else if (request->distribution == POISSON)
		*values = vgpu_curand_pick(histogram, next_word(source));
	else
		*values = next_word(source);
	return 1;
}

void store(const struct request *request, void *out, size_t index, double value)
{
	if (request->is_double)
		((double *)out)[index] = value;
	else if (request->distribution == BITS || request->distribution == POISSON)
		((unsigned int *)out)[index] = (unsigned int)value;
	else
		((float *)out)[index] = (float)value;
}

/* A thread goes on to its next block only when a call has taken the last of its four values. */
static void fill_from_philox(const struct request *request, union thread *threads, void *out,
			     const struct vgpu_curand_histogram *histogram)
{
	unsigned int count = count_threads(&request->sequence), blocks = request->is_double ? 2 : 1;
	unsigned int thread = request->turn / 4 % count, place = request->turn % 4;

	for (size_t done = 0; done < request->count; place = 0, thread = (thread + 1) % count) {
		union {
			uint4 blocks[2];
			unsigned int words[8];
		} random;
		struct source source = { PHILOX, .philox_words = random.words };
		double values[4];

		for (unsigned int i = 0; i < blocks; i++)
			random.blocks[i] = vgpu_philox(request->sequence.seed, thread,
						       threads[thread].block + i);
		for (int made = 0; made < 4;)
			made += next_values(request, histogram, &source, values + made);
		while (place < 4 && done < request->count)
			store(request, out, done++, values[place++]);
		if (place == 4)
			threads[thread].block += blocks;
	}
}

void fill(const struct request *request, union thread *threads, void *out,
	  const struct vgpu_curand_histogram *histogram)
{
	unsigned int count = count_threads(&request->sequence), thread = request->turn % count;

	if (request->sequence.dimensions) {
		fill_from_sobol(request, out, histogram);
		return;
	}
	if (request->starts)
		start(&request->sequence, threads);
	if (request->sequence.engine == PHILOX) {
		fill_from_philox(request, threads, out, histogram);
		return;
	}
	for (size_t done = 0; done < request->count; thread = thread + 1 < count ? thread + 1 : 0) {
		struct source source = { request->sequence.engine, &threads[thread] };
		double values[2];
		int made = next_values(request, histogram, &source, values);

		for (int i = 0; i < made; i++)
			store(request, out, done++, values[i]);
	}
}
