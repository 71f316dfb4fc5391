// SPDX-License-Identifier: MIT
/* The types of elements, and conversions between them. */
#include <complex.h>
#include <math.h>
#include <string.h>

#include "library.h"

/* X(the end of CUDA's name, the type in C, its least and greatest values) */
#define INTEGERS(X)                           \
	X(8I, int8_t, INT8_MIN, INT8_MAX)     \
	X(8U, uint8_t, 0, UINT8_MAX)          \
	X(16I, int16_t, INT16_MIN, INT16_MAX) \
	X(16U, uint16_t, 0, UINT16_MAX)       \
	X(32I, int32_t, INT32_MIN, INT32_MAX) \
	X(32U, uint32_t, 0, UINT32_MAX)       \
	X(64I, int64_t, INT64_MIN, INT64_MAX) \
	X(64U, uint64_t, 0, UINT64_MAX)

struct type {
	const char *name;
	size_t size;
	cudaDataType real;
};

#define REAL(suffix, size) [CUDA_R_##suffix] = { "CUDA_R_" #suffix, size, CUDA_R_##suffix },
#define BOTH(suffix, size) \
	REAL(suffix, size) \
	[CUDA_C_##suffix] = { "CUDA_C_" #suffix, 2 * (size_t)(size), CUDA_R_##suffix },
#define INTEGER(suffix, T, least, most) BOTH(suffix, sizeof(T))

/* clang-format off */
static const struct type types[] = {
	BOTH(16F, 2) BOTH(16BF, 2) BOTH(32F, 4) BOTH(64F, 8) INTEGERS(INTEGER)
	REAL(8F_E4M3, 1) REAL(8F_E5M2, 1) REAL(8F_UE8M0, 1)
};
/* clang-format on */

/* A binary format with a sign, which is narrower than float. */
struct format {
	int exponent_bits, mantissa_bits;
	/* The bits of the greatest finite value, and of what a greater one is stored as. */
	unsigned int greatest, overflow;
	/* Those of the greatest value that is not a NaN. */
	unsigned int last;
};

static const struct format f16 = { 5, 10, 0x7bff, 0x7c00, 0x7c00 };
static const struct format bf16 = { 8, 7, 0x7f7f, 0x7f80, 0x7f80 };
static const struct format e4m3 = { 4, 3, 0x7e, 0x7e, 0x7e };
static const struct format e5m2 = { 5, 2, 0x7b, 0x7b, 0x7c };

static const struct type *describe(cudaDataType type)
{
	return (unsigned int)type < ARRAY_SIZE(types) && types[type].name ? &types[type] : NULL;
}

size_t vlib_type_size(cudaDataType type)
{
	return describe(type) ? types[type].size : 0;
}

cudaDataType vlib_type_real(cudaDataType type)
{
	return describe(type) ? types[type].real : type;
}

bool vlib_type_is_complex(cudaDataType type)
{
	return vlib_type_real(type) != type;
}

const char *vlib_type_name(cudaDataType type)
{
	return describe(type) ? types[type].name : "an unknown type";
}

/* clang-format off */
#define BITS_OF(Given, Wanted, value) ((union { Given from; Wanted to; }){ value }).to
/* clang-format on */

#define INLINE static inline __attribute__((always_inline))

INLINE int bias_of(struct format format)
{
	return (1 << (format.exponent_bits - 1)) - 1;
}

INLINE float widen(struct format format, unsigned int bits)
{
	int width = format.exponent_bits + format.mantissa_bits;
	uint32_t magnitude = bits & ((1u << width) - 1);
	uint32_t wide = (magnitude << (23 - format.mantissa_bits)) +
			((uint32_t)(127 - bias_of(format)) << 23);

	if (magnitude > format.greatest)
		wide = magnitude > format.last ? 0x7fffffff : 0x7f800000;
	else if (!(magnitude >> format.mantissa_bits) && format.exponent_bits < 8)
		wide = BITS_OF(float, uint32_t,
			       BITS_OF(uint32_t, float, wide + (1u << 23)) -
				       BITS_OF(uint32_t, float,
					       (uint32_t)(128 - bias_of(format)) << 23));
	return BITS_OF(uint32_t, float, wide | bits >> width << 31);
}

INLINE unsigned int narrow(struct format format, double value)
{
	int width = format.exponent_bits + format.mantissa_bits, cut = 52 - format.mantissa_bits;
	uint64_t least_normal = (uint64_t)(1024 - bias_of(format)) << 52;
	uint64_t bits = BITS_OF(double, uint64_t, fabs(value));

	if (isnan(value))
		return (1u << width) - 1;
	if (bits < least_normal) {
		/* The addition rounds to the unit of the denormals. */
		uint64_t magic = least_normal + ((uint64_t)cut << 52);

		bits = BITS_OF(double, uint64_t, fabs(value) + BITS_OF(uint64_t, double, magic)) -
		       magic;
	} else {
		bits -= least_normal - (1ull << 52);
		bits = (bits + (1ull << (cut - 1)) - 1 + (bits >> cut & 1)) >> cut;
	}
	return (bits > format.greatest ? format.overflow : bits) | !!signbit(value) << width;
}

#define LOAD(T, element)                             \
	({                                           \
		T value_;                            \
		memcpy(&value_, element, sizeof(T)); \
		value_;                              \
	})
#define STORE(T, element, value) ((void)memcpy(element, &(T){ value }, sizeof(T)))

static double load_real(cudaDataType type, const void *element)
{
	switch (type) {
	case CUDA_R_32F:
		return LOAD(float, element);
	case CUDA_R_64F:
		return LOAD(double, element);
	case CUDA_R_16F:
		return widen(f16, LOAD(uint16_t, element));
	case CUDA_R_16BF:
		return widen(bf16, LOAD(uint16_t, element));
	case CUDA_R_8F_E4M3:
		return widen(e4m3, LOAD(uint8_t, element));
	case CUDA_R_8F_E5M2:
		return widen(e5m2, LOAD(uint8_t, element));
	case CUDA_R_8F_UE8M0:
		return LOAD(uint8_t, element) == 0xff ? NAN :
							ldexp(1, LOAD(uint8_t, element) - 127);
#define LOAD_INTEGER(suffix, T, least, most) \
	case CUDA_R_##suffix:                \
		return (double)LOAD(T, element);
		INTEGERS(LOAD_INTEGER)
	default:
		return NAN;
	}
}

static void store_real(cudaDataType type, void *element, double value)
{
	switch (type) {
	case CUDA_R_32F:
		return STORE(float, element, value);
	case CUDA_R_64F:
		return STORE(double, element, value);
	case CUDA_R_16F:
		return STORE(uint16_t, element, narrow(f16, value));
	case CUDA_R_16BF:
		return STORE(uint16_t, element, narrow(bf16, value));
	case CUDA_R_8F_E4M3:
		return STORE(uint8_t, element, narrow(e4m3, value));
	case CUDA_R_8F_E5M2:
		return STORE(uint8_t, element, narrow(e5m2, value));
#define STORE_INTEGER(suffix, T, least, most)                     \
	case CUDA_R_##suffix:                                     \
		return STORE(T, element,                          \
			     isnan(value)	      ? 0 :       \
			     value <= (double)(least) ? (least) : \
			     value >= (double)(most)  ? (most) :  \
							(T)rint(value));
		INTEGERS(STORE_INTEGER)
	default:
		return;
	}
}

double _Complex vlib_load(cudaDataType type, const void *element)
{
	cudaDataType real = vlib_type_real(type);

	return __builtin_complex(load_real(real, element),
				 real == type ? 0.0 : load_real(real, element + types[real].size));
}

void vlib_store(cudaDataType type, void *element, double _Complex value)
{
	cudaDataType real = vlib_type_real(type);

	store_real(real, element, creal(value));
	if (real != type)
		store_real(real, element + types[real].size, cimag(value));
}

/* X(CUDA's name, the format, its bits in C) */
#define NARROW_FLOATS(X)                 \
	X(CUDA_R_16F, f16, uint16_t)     \
	X(CUDA_R_16BF, bf16, uint16_t)   \
	X(CUDA_R_8F_E4M3, e4m3, uint8_t) \
	X(CUDA_R_8F_E5M2, e5m2, uint8_t)

static bool widen_all(float *to, cudaDataType type, const void *from, size_t count)
{
	switch (type) {
#define WIDEN_ALL(name, format, T)                                   \
	case name:                                                   \
		for (size_t i = 0; i < count; i++)                   \
			to[i] = widen(format, ((const T *)from)[i]); \
		return true;
		NARROW_FLOATS(WIDEN_ALL)
	default:
		return false;
	}
}

static bool narrow_all(cudaDataType type, void *to, const float *from, size_t count)
{
	switch (type) {
#define NARROW_ALL(name, format, T)                             \
	case name:                                              \
		for (size_t i = 0; i < count; i++)              \
			((T *)to)[i] = narrow(format, from[i]); \
		return true;
		NARROW_FLOATS(NARROW_ALL)
	default:
		return false;
	}
}

void vlib_convert(cudaDataType to_type, void *to, cudaDataType from_type, const void *from,
		  size_t count)
{
	size_t to_size = vlib_type_size(to_type), from_size = vlib_type_size(from_type);

	if (!count || (to_type == CUDA_R_32F && widen_all(to, from_type, from, count)) ||
	    (from_type == CUDA_R_32F && narrow_all(to_type, to, from, count)))
		return;
	if (to_type == from_type) {
		memmove(to, from, count * to_size);
		return;
	}
	for (size_t i = 0; i < count; i++)
		vlib_store(to_type, to + i * to_size, vlib_load(from_type, from + i * from_size));
}
