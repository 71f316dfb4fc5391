// SPDX-License-Identifier: MIT
/* The data of cases. It converts elements in a way of its own, so as not to share a library's bugs. */
#include <complex.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "recorded.h"

struct type {
	cudaDataType real, complex_type;
	size_t size;
	/* Of a float that is narrower than C's. For an integer, whether it has a sign. */
	int exponent_bits, mantissa_bits;
	bool is_signed;
};

#define BOTH(suffix) CUDA_R_##suffix, CUDA_C_##suffix

static const struct type types[] = {
	{ BOTH(32F), 4 },
	{ BOTH(64F), 8 },
	{ BOTH(16F), 2, 5, 10 },
	{ BOTH(16BF), 2, 8, 7 },
	{ CUDA_R_8F_E4M3, -1, 1, 4, 3 },
	{ CUDA_R_8F_E5M2, -1, 1, 5, 2 },
	{ BOTH(8I), 1, .is_signed = true },
	{ BOTH(16I), 2, .is_signed = true },
	{ BOTH(32I), 4, .is_signed = true },
	{ BOTH(64I), 8, .is_signed = true },
	{ BOTH(8U), 1 },
	{ BOTH(16U), 2 },
	{ BOTH(32U), 4 },
	{ BOTH(64U), 8 },
};

static uint64_t random_state;

void seed_random(uint64_t seed)
{
	random_state = seed;
}

uint32_t next_random(void)
{
	random_state = random_state * 6364136223846793005 + 1442695040888963407;
	return (random_state ^ random_state >> 21) >> 29;
}

static const struct type *describe(cudaDataType type)
{
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (types[i].real == type || types[i].complex_type == type)
			return &types[i];
	errx(2, "the tests have no type %d", type);
}

bool type_is_complex(cudaDataType type)
{
	return describe(type)->real != type;
}

size_t type_size(cudaDataType type)
{
	return describe(type)->size << type_is_complex(type);
}

static double decode(const struct type *type, uint64_t bits)
{
	int top = (1 << type->exponent_bits) - 1, exponent = bits >> type->mantissa_bits & top;
	int one = 1 << type->mantissa_bits, mantissa = bits & (one - 1);
	double value = ldexp(exponent ? one + mantissa : 2 * mantissa,
			     exponent - top / 2 - type->mantissa_bits);

	if (exponent == top && (type->real != CUDA_R_8F_E4M3 || mantissa == one - 1))
		value = mantissa ? NAN : INFINITY;
	return bits >> (8 * type->size - 1) ? -value : value;
}

/* Finds the greatest magnitude that is not above the value's. */
static uint64_t encode(const struct type *type, double value)
{
	uint64_t sign = 1 << (8 * type->size - 1), bits = 0;

	if (isnan(value))
		return sign - 1;
	for (uint64_t bit = sign / 2; bit; bit /= 2)
		if (decode(type, bits | bit) <= fabs(value))
			bits |= bit;
	return signbit(value) ? bits | sign : bits;
}

static double get_part(const struct type *type, const void *array, size_t index)
{
	const unsigned char *bytes = array + index * type->size;
	int spare = (64 - 8 * type->size) & 63;
	uint64_t bits = 0;

	if (type->real == CUDA_R_32F)
		return ((const float *)array)[index];
	if (type->real == CUDA_R_64F)
		return ((const double *)array)[index];
	for (size_t i = 0; i < type->size; i++)
		bits |= (uint64_t)bytes[i] << 8 * i;
	if (type->exponent_bits)
		return decode(type, bits);
	return type->is_signed ? (double)((int64_t)(bits << spare) >> spare) : (double)bits;
}

static void put_part(const struct type *type, void *array, size_t index, double value)
{
	unsigned char *bytes = array + index * type->size;
	uint64_t bits;

	if (type->real == CUDA_R_32F) {
		((float *)array)[index] = value;
		return;
	}
	if (type->real == CUDA_R_64F) {
		((double *)array)[index] = value;
		return;
	}
	bits = type->exponent_bits ? encode(type, value) : (uint64_t)(int64_t)value;
	for (size_t i = 0; i < type->size; i++)
		bytes[i] = bits >> 8 * i;
}

double _Complex get_element(cudaDataType type, const void *array, size_t index)
{
	const struct type *part = describe(type);

	if (part->real == type)
		return get_part(part, array, index);
	return __builtin_complex(get_part(part, array, 2 * index),
				 get_part(part, array, 2 * index + 1));
}

void put_element(cudaDataType type, void *array, size_t index, double _Complex value)
{
	const struct type *part = describe(type);

	put_part(part, array, part->real == type ? index : 2 * index, creal(value));
	if (part->real != type)
		put_part(part, array, 2 * index + 1, cimag(value));
}

/* A list keeps it in reach, so that it is no leak. */
static void *allocate(size_t size)
{
	static void **last;
	void **memory = calloc(1, sizeof(max_align_t) + size);

	if (!memory)
		err(2, "calloc");
	*memory = last;
	last = memory;
	return (max_align_t *)memory + 1;
}

void *host_integers(cudaDataType type, size_t count, int most)
{
	void *array = allocate(count * type_size(type));

	for (size_t i = 0; i < count << type_is_complex(type); i++)
		put_part(describe(type), array, i, (int)(next_random() % (2 * most + 1)) - most);
	return array;
}

void *host_fractions(cudaDataType type, size_t count)
{
	void *array = allocate(count * type_size(type));

	for (size_t i = 0; i < count << type_is_complex(type); i++)
		put_part(describe(type), array, i, (int32_t)next_random() / (0x1p31 + 1));
	return array;
}

/* A copy from pageable memory may return before it has arrived. */
void *to_device(const void *memory, size_t size)
{
	void *copy;

	MUST(cudaMalloc(&copy, size ?: 1));
	MUST(cudaMemcpy(copy, memory, size, cudaMemcpyHostToDevice));
	MUST(cudaStreamSynchronize(NULL));
	return copy;
}

void *to_host(const void *memory, size_t size)
{
	void *copy = allocate(size);

	MUST(cudaDeviceSynchronize());
	MUST(cudaMemcpy(copy, memory, size, cudaMemcpyDefault));
	return copy;
}

void *device_integers(cudaDataType type, size_t count, int most)
{
	return to_device(host_integers(type, count, most), count * type_size(type));
}

void *device_fractions(cudaDataType type, size_t count)
{
	return to_device(host_fractions(type, count), count * type_size(type));
}
