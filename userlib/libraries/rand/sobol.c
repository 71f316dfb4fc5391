// SPDX-License-Identifier: MIT
/*
 * Sobol's quasirandom sequence. Each dimension has a direction for each bit, and point n is the
 * exclusive or of those whose bits are set in the Gray code of n.
 */
#include <math.h>
#include <pthread.h>

#include "rand.h"

/* From sobol-table, if the build had the numbers: a primitive polynomial, and first directions. */
#define TABLE_DIMENSIONS 21201
extern const unsigned int sobol_poly[] __attribute__((weak));
extern const unsigned int sobol_vinit[] __attribute__((weak));

curandStatus_t require_sobol(const char *call)
{
	if (sobol_poly)
		return CURAND_STATUS_SUCCESS;
	return vlib_refuse(
		call, CURAND_STATUS_TYPE_ERROR,
		"Sobol's generators need a table that vgpu was built without: install python3-scipy, and build it again");
}

/* As fractions of 64 bits. Those of 32 bits are the upper halves of the first 32. */
static void find_directions(unsigned int dimension, unsigned long long directions[64])
{
	unsigned int polynomial = sobol_poly[dimension];
	int degree = (31 - __builtin_clz(polynomial)) & 31;

	for (int i = 0; i < 64; i++) {
		if (!degree || i < degree) {
			directions[i] =
				(degree ? sobol_vinit[i * TABLE_DIMENSIONS + dimension] : 1ull)
				<< (63 - i);
			continue;
		}
		directions[i] = directions[i - degree] >> degree;
		for (int back = 1; back <= degree; back++)
			if (polynomial >> (degree - back) & 1)
				directions[i] ^= directions[i - back];
	}
}

/* The value below which a normal number falls with the chance @p, which is at most a half. */
static double normal_quantile(double p)
{
	double x = -sqrt(-2 * log(2 * p));

	/* Newton's method on the logarithm of the chance, which is concave and so leads it home. */
	for (int i = 0; i < 7; i++) {
		double chance = erfc(-x * M_SQRT1_2) / 2;

		x -= log(chance / p) * chance * sqrt(2 * M_PI) * exp(x * x / 2);
	}
	return x;
}

/* The upper half is the mirror of the lower, where a fraction has more bits. */
static double to_normal(const struct request *request, unsigned long long point)
{
	int bits = request->is_double && request->sequence.engine == SOBOL64 ? 53 : 32;
	unsigned long long half = 1ull << (bits - 1), word = point >> (64 - bits);
	double p = ldexp((double)(word > half ? 2 * half - 1 - word : word) + 0.5, -bits);
	double normal = normal_quantile(fmin(p, 0.5)) * (word > half ? -1 : 1);

	normal = normal * request->deviation + request->mean;
	return request->distribution == LOG_NORMAL ? exp(normal) : normal;
}

static double to_value(const struct request *request, const struct vgpu_curand_histogram *histogram,
		       unsigned long long point)
{
	unsigned int word = point >> 32;

	if (request->distribution == BITS)
		return word;
	if (request->distribution == POISSON)
		return vgpu_curand_pick(histogram, word);
	if (request->distribution != UNIFORM)
		return to_normal(request, point);
	if (!request->is_double)
		return vgpu_curand_fraction(word);
	return request->sequence.engine == SOBOL64 ? (double)(point >> 11) * 0x1p-53 + 0x1p-54 :
						     ((double)word + 1) * 0x1p-32;
}

void fill_from_sobol(const struct request *request, void *out,
		     const struct vgpu_curand_histogram *histogram)
{
	unsigned long long mask = request->sequence.engine == SOBOL64 ? ~0ull : ~0u, directions[64];
	size_t count = count_turns(request), done = 0;

	for (unsigned int dimension = 0; count && dimension < request->sequence.dimensions;
	     dimension++) {
		unsigned long long point = 0, code = 0;

		find_directions(dimension, directions);
		for (size_t i = 0; i < count; i++, done++) {
			unsigned long long n = (request->turn + i) & mask;

			for (unsigned long long change = code ^ n ^ n >> 1; change;
			     change &= change - 1)
				point ^= directions[__builtin_ctzll(change)];
			code = n ^ n >> 1;
			if (request->distribution == BITS && request->is_double)
				((unsigned long long *)out)[done] = point;
			else
				store(request, out, done, to_value(request, histogram, point));
		}
	}
}

static curandDirectionVectors32_t narrow_vectors[MAX_DIMENSIONS];
static curandDirectionVectors64_t wide_vectors[MAX_DIMENSIONS];

static void fill_vectors(void)
{
	for (int dimension = 0; dimension < MAX_DIMENSIONS; dimension++) {
		find_directions(dimension, wide_vectors[dimension]);
		for (int i = 0; i < 32; i++)
			narrow_vectors[dimension][i] = wide_vectors[dimension][i] >> 32;
	}
}

/* The scrambled set has the next number after the plain one. */
static curandStatus_t prepare_vectors(const char *call, const void *place,
				      curandDirectionVectorSet_t set,
				      curandDirectionVectorSet_t plain)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (set == plain + 1)
		return vlib_refuse(call, CURAND_STATUS_TYPE_ERROR,
				   "scrambled Sobol is not implemented");
	if (set != plain || !place)
		return vlib_refuse(call, CURAND_STATUS_OUT_OF_RANGE,
				   "there is no such set, or the result's place is NULL");
	if (require_sobol(call))
		return CURAND_STATUS_TYPE_ERROR;
	if (!vlib_can_write(call, "vectors", place))
		return CURAND_STATUS_OUT_OF_RANGE;
	pthread_once(&once, fill_vectors);
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **vectors,
					   curandDirectionVectorSet_t set)
{
	curandStatus_t status = prepare_vectors(__func__, vectors, set,
						CURAND_DIRECTION_VECTORS_32_JOEKUO6);

	if (!status)
		*vectors = narrow_vectors;
	return status;
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **vectors,
					   curandDirectionVectorSet_t set)
{
	curandStatus_t status = prepare_vectors(__func__, vectors, set,
						CURAND_DIRECTION_VECTORS_64_JOEKUO6);

	if (!status)
		*vectors = wide_vectors;
	return status;
}
