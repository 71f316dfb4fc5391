// SPDX-License-Identifier: MIT
/* cuRAND's generators and the calls on them. */
#include <stdlib.h>

#include "rand.h"

struct curandGenerator_st {
	bool is_on_host;
	cudaStream_t stream;
	struct sequence sequence;
	/* As many as any ordering needs. They change in the order of the stream. */
	union thread *threads;
	/* False until the threads have been put at the offset of the present sequence. */
	bool has_started;
	unsigned long long turn;
};

#define CHECK_GENERATOR(call, generator)                                        \
	do {                                                                    \
		if (!vlib_object_is(generator, GENERATOR))                      \
			return vlib_refuse(call, CURAND_STATUS_NOT_INITIALIZED, \
					   "that is no generator");             \
	} while (0)

curandStatus_t curandGetVersion(int *version)
{
	if (!version)
		return vlib_refuse(__func__, CURAND_STATUS_NOT_INITIALIZED, "version is NULL");
	if (!VLIB_CAN_WRITE(__func__, version))
		return CURAND_STATUS_NOT_INITIALIZED;
	*version = CURAND_VERSION;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType property, int *value)
{
	static const int parts[] = { CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH };

	if (!value || (unsigned int)property >= ARRAY_SIZE(parts))
		return vlib_refuse(__func__, CURAND_STATUS_OUT_OF_RANGE,
				   "there is no such property, or value is NULL");
	if (!VLIB_CAN_WRITE(__func__, value))
		return CURAND_STATUS_OUT_OF_RANGE;
	*value = parts[property];
	return CURAND_STATUS_SUCCESS;
}

static curandStatus_t choose_engine(const char *call, curandRngType_t type, enum engine *engine)
{
	switch (type) {
	case CURAND_RNG_PSEUDO_DEFAULT:
	case CURAND_RNG_PSEUDO_XORWOW:
		*engine = XORWOW;
		return CURAND_STATUS_SUCCESS;
	case CURAND_RNG_PSEUDO_MRG32K3A:
		*engine = MRG32K3A;
		return CURAND_STATUS_SUCCESS;
	case CURAND_RNG_PSEUDO_PHILOX4_32_10:
		*engine = PHILOX;
		return CURAND_STATUS_SUCCESS;
	case CURAND_RNG_QUASI_DEFAULT:
	case CURAND_RNG_QUASI_SOBOL32:
	case CURAND_RNG_QUASI_SOBOL64:
		*engine = type == CURAND_RNG_QUASI_SOBOL64 ? SOBOL64 : SOBOL32;
		return require_sobol(call);
	case CURAND_RNG_PSEUDO_MTGP32:
		return vlib_refuse(call, CURAND_STATUS_TYPE_ERROR, "MTGP32 is not implemented");
	case CURAND_RNG_PSEUDO_MT19937:
		return vlib_refuse(call, CURAND_STATUS_TYPE_ERROR, "MT19937 is not implemented");
	case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
	case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
		return vlib_refuse(call, CURAND_STATUS_TYPE_ERROR,
				   "scrambled Sobol is not implemented");
	default:
		return vlib_refuse(call, CURAND_STATUS_TYPE_ERROR, "%d is no type of generator",
				   type);
	}
}

static curandStatus_t create(const char *call, curandGenerator_t *result, curandRngType_t type,
			     bool is_on_host)
{
	struct sequence sequence = { .ordering = CURAND_ORDERING_PSEUDO_DEFAULT,
				     .dimensions = type >= CURAND_RNG_QUASI_DEFAULT };
	curandStatus_t status = choose_engine(call, type, &sequence.engine);
	size_t size = count_threads(&sequence) * sizeof(union thread);
	curandGenerator_t generator;
	void *threads = NULL;

	if (status)
		return status;
	if (!result)
		return vlib_refuse(call, CURAND_STATUS_NOT_INITIALIZED,
				   "the result's place is NULL");
	if (!VLIB_CAN_WRITE(call, result))
		return CURAND_STATUS_NOT_INITIALIZED;
	if (!is_on_host && vlib_start(call))
		return CURAND_STATUS_INITIALIZATION_FAILED;
	generator = vlib_object_create(GENERATOR, sizeof(*generator));
	if (!generator)
		return CURAND_STATUS_ALLOCATION_FAILED;
	if (is_on_host)
		threads = malloc(size);
	else
		vgpuMalloc(&threads, size);
	if (!threads) {
		vlib_object_destroy(generator);
		return CURAND_STATUS_ALLOCATION_FAILED;
	}
	*generator = (struct curandGenerator_st){ is_on_host, NULL, sequence, threads };
	*result = generator;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
	return create(__func__, generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
	return create(__func__, generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
	CHECK_GENERATOR(__func__, generator);
	if (generator->is_on_host)
		free(generator->threads);
	else
		vgpuFree(generator->threads);
	vlib_object_destroy(generator);
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
	CHECK_GENERATOR(__func__, generator);
	generator->stream = stream;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
						  unsigned long long seed)
{
	CHECK_GENERATOR(__func__, generator);
	if (generator->sequence.dimensions)
		return vlib_refuse(__func__, CURAND_STATUS_TYPE_ERROR,
				   "a quasirandom generator has no seed");
	generator->has_started &= generator->sequence.seed == seed;
	generator->sequence.seed = seed;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
	CHECK_GENERATOR(__func__, generator);
	generator->sequence.offset = offset;
	generator->has_started = false;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
						       unsigned int count)
{
	CHECK_GENERATOR(__func__, generator);
	if (!generator->sequence.dimensions)
		return vlib_refuse(__func__, CURAND_STATUS_TYPE_ERROR,
				   "a pseudorandom generator has no dimensions");
	if (!count || count > MAX_DIMENSIONS)
		return vlib_refuse(__func__, CURAND_STATUS_OUT_OF_RANGE,
				   "there can be 1 to %d dimensions", MAX_DIMENSIONS);
	generator->sequence.dimensions = count;
	return CURAND_STATUS_SUCCESS;
}

static bool has_ordering(curandGenerator_t generator, curandOrdering_t ordering)
{
	if (generator->sequence.dimensions)
		return ordering == CURAND_ORDERING_QUASI_DEFAULT;
	if (ordering == CURAND_ORDERING_PSEUDO_SEEDED)
		return generator->sequence.engine == XORWOW;
	if (ordering == CURAND_ORDERING_PSEUDO_DYNAMIC)
		return !generator->is_on_host;
	return ordering >= CURAND_ORDERING_PSEUDO_BEST && ordering <= CURAND_ORDERING_PSEUDO_LEGACY;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering)
{
	CHECK_GENERATOR(__func__, generator);
	if (!has_ordering(generator, ordering))
		return vlib_refuse(__func__, CURAND_STATUS_OUT_OF_RANGE,
				   "this generator has no ordering %d", ordering);
	generator->has_started &= generator->sequence.ordering == ordering;
	generator->sequence.ordering = ordering;
	return CURAND_STATUS_SUCCESS;
}

static void run(struct vlib_op *op, const void *arguments)
{
	const struct request *request = arguments;
	size_t words = count_threads(&request->sequence) * sizeof(union thread) / sizeof(uint64_t);
	union thread *threads = vlib_array(op, "the generator's state",
					   request->starts ? VLIB_WRITE : VLIB_UPDATE,
					   request->threads, sizeof(uint64_t), (int64_t)words);
	void *out = vlib_array(op, "the output", VLIB_WRITE, request->out,
			       request->is_double ? sizeof(double) : sizeof(float),
			       (int64_t)request->count);
	struct poisson_table *table = NULL;

	if (request->distribution == POISSON) {
		table = vlib_scratch(op, 1, poisson_table_size(request->mean));
		poisson_table_init(table, request->mean, table);
	}
	fill(request, threads, out, table ? &table->histogram : NULL);
}

static curandStatus_t run_on_host(const char *call, const struct request *request)
{
	struct poisson_table *table = NULL;

	if (request->count && (!request->out || vlib_is_on_device(request->out)))
		return vlib_refuse(call, CURAND_STATUS_LAUNCH_FAILURE,
				   "a generator of the host needs memory of the host");
	if (request->distribution == POISSON) {
		table = malloc(poisson_table_size(request->mean));
		if (!table)
			return CURAND_STATUS_ALLOCATION_FAILED;
		poisson_table_init(table, request->mean, table);
	}
	fill(request, request->threads, request->out, table ? &table->histogram : NULL);
	free(table);
	return CURAND_STATUS_SUCCESS;
}

static curandStatus_t generate(const char *call, curandGenerator_t generator, void *out,
			       size_t count, struct request request)
{
	curandStatus_t status = CURAND_STATUS_SUCCESS;

	CHECK_GENERATOR(call, generator);
	if ((request.distribution == NORMAL || request.distribution == LOG_NORMAL) && count % 2 &&
	    generator->sequence.engine <= MRG32K3A)
		return vlib_refuse(call, CURAND_STATUS_LENGTH_NOT_MULTIPLE,
				   "normal numbers come in pairs, and an odd number is asked for");
	if (generator->sequence.dimensions && count % generator->sequence.dimensions)
		return vlib_refuse(call, CURAND_STATUS_LENGTH_NOT_MULTIPLE,
				   "the count is no multiple of the dimensions");
	if (request.distribution == BITS &&
	    request.is_double != (generator->sequence.engine == SOBOL64))
		return vlib_refuse(call, CURAND_STATUS_TYPE_ERROR,
				   "the generator's words have another size");
	if (request.distribution == POISSON && check_lambda(call, request.mean))
		return CURAND_STATUS_OUT_OF_RANGE;

	request.sequence = generator->sequence;
	request.starts = !generator->has_started;
	request.turn = request.starts ? request.sequence.offset : generator->turn;
	request.threads = generator->threads;
	request.out = out;
	request.count = count;
	if (generator->is_on_host)
		status = run_on_host(call, &request);
	else if (vlib_launch(call, generator->stream, run, &request, sizeof(request),
			     20.0 * (double)count + (request.starts ? 1e7 : 0)))
		status = CURAND_STATUS_LAUNCH_FAILURE;
	if (status)
		return status;
	generator->has_started = true;
	generator->turn = request.turn + count_turns(&request);
	/* A new seed goes on from here, not from 0. For Philox, cuRAND counts only whole blocks. */
	if (request.sequence.engine == PHILOX)
		generator->sequence.offset += generator->turn / 4 - request.turn / 4;
	else
		generator->sequence.offset = generator->turn;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
	CHECK_GENERATOR(__func__, generator);
	generator->has_started = false;
	return generate(__func__, generator, NULL, 0, (struct request){ .distribution = UNIFORM });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int *out, size_t count)
{
	return generate(__func__, generator, out, count, (struct request){ .distribution = BITS });
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out,
				      size_t count)
{
	return generate(__func__, generator, out, count,
			(struct request){ .distribution = BITS, .is_double = true });
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned int *out, size_t count,
				     double lambda)
{
	return generate(__func__, generator, out, count,
			(struct request){ .distribution = POISSON, .mean = lambda });
}

#define REAL_CALLS(suffix, real)                                                             \
	curandStatus_t curandGenerateUniform##suffix(curandGenerator_t generator, real *out, \
						     size_t count)                           \
	{                                                                                    \
		return generate(__func__, generator, out, count,                             \
				(struct request){ .distribution = UNIFORM,                   \
						  .is_double = sizeof(real) == 8 });         \
	}                                                                                    \
	NORMAL_CALL(curandGenerateNormal##suffix, NORMAL, real)                              \
	NORMAL_CALL(curandGenerateLogNormal##suffix, LOG_NORMAL, real)

#define NORMAL_CALL(name, kind, real)                                                        \
	curandStatus_t name(curandGenerator_t generator, real *out, size_t count, real mean, \
			    real deviation)                                                  \
	{                                                                                    \
		return generate(__func__, generator, out, count,                             \
				(struct request){ .distribution = (kind),                    \
						  .is_double = sizeof(real) == 8,            \
						  .mean = mean,                              \
						  .deviation = deviation });                 \
	}

REAL_CALLS(, float)
REAL_CALLS(Double, double)
