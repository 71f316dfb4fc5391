// SPDX-License-Identifier: MIT
/*
 * The conversions that libclc gets wrong at the ends of a range: those to reals that round in a
 * direction, and those from reals that saturate. PTX's cvt does both.
 */

/* The constraint for a register that holds a type, and the type's name in PTX. */
#define REG_int "r"
#define REG_uint "r"
#define REG_long "l"
#define REG_ulong "l"
#define REG_float "f"
#define REG_double "d"
#define REG_ushort "h"
#define PTX_int ".s32"
#define PTX_uint ".u32"
#define PTX_long ".s64"
#define PTX_ulong ".u64"
#define PTX_float ".f32"
#define PTX_double ".f64"
#define PTX_ushort ".f16" /* the bits of a half */

#define CVT(mode, To, From, value)                                                                 \
	({                                                                                         \
		To converted;                                                                      \
		__asm__("cvt" mode PTX_##To PTX_##From " %0, %1;"                                  \
			: "=" REG_##To(converted)                                                  \
			: REG_##From(value));                                                      \
		converted;                                                                         \
	})

#define EACH_DIRECTION(X, ...) \
	X(_rtz, ".rz", __VA_ARGS__) X(_rtp, ".rp", __VA_ARGS__) X(_rtn, ".rm", __VA_ARGS__)
#define EACH_ROUNDING(X, ...) X(_rte, ".rn", __VA_ARGS__) EACH_DIRECTION(X, __VA_ARGS__)

#define VECTOR_CONVERSION(n, first, second, To, From, suffix)        \
	BUILTIN To##n convert_##To##n##suffix(From##n x)             \
	{                                                            \
		To##n result;                                        \
		_Pragma("unroll") for (int i = 0; i < n; i++)        \
			result[i] = convert_##To##suffix(x[i]);      \
		return result;                                       \
	}

#define CONVERSION(To, From, suffix, expression) \
	BUILTIN To convert_##To##suffix(From x)  \
	{                                        \
		return expression;               \
	}                                        \
	EACH_SPLIT(VECTOR_CONVERSION, To, From, suffix)

#define TO_REAL(suffix, mode, To, From) CONVERSION(To, From, suffix, CVT(mode, To, From, x))

EACH_DIRECTION(TO_REAL, float, int)
EACH_DIRECTION(TO_REAL, float, uint)
EACH_DIRECTION(TO_REAL, float, long)
EACH_DIRECTION(TO_REAL, float, ulong)
EACH_DIRECTION(TO_REAL, float, double)
EACH_DIRECTION(TO_REAL, double, long)
EACH_DIRECTION(TO_REAL, double, ulong)

/* By way of the type @Wide. For a NaN, cvt does not always give 0. */
#define SATURATED(suffix, mode, From, To, Wide) \
	CONVERSION(To, From, _sat##suffix, isnan(x) ? 0 : convert_##To##_sat(CVT(mode "i", Wide, From, x)))
#define FROM_REAL(...) SATURATED(, ".rz", __VA_ARGS__) EACH_ROUNDING(SATURATED, __VA_ARGS__)
#define TO_NARROW(To) FROM_REAL(float, To, int) FROM_REAL(double, To, int)
#define TO_WIDE(To) FROM_REAL(float, To, To) FROM_REAL(double, To, To)

EACH_NARROW_INTEGER(TO_NARROW)
EACH_WIDE_INTEGER(TO_WIDE)

/* With vstorea_, three halves take the room of four. */
#define STORE_HALVES(n, first, second, suffix, From, space)                                \
	BUILTIN void vstore_half##n##suffix(From##n x, size_t offset, space half *p)       \
	{                                                                                  \
		_Pragma("unroll") for (int i = 0; i < n; i++)                              \
			vstore_half##suffix(x[i], offset * n + i, p);                      \
	}                                                                                  \
	BUILTIN void vstorea_half##n##suffix(From##n x, size_t offset, space half *p)      \
	{                                                                                  \
		vstore_half##n##suffix(x, 0, p + offset * (n == 3 ? 4 : n));               \
	}

#define STORE_HALF(suffix, mode, From, space)                                  \
	BUILTIN void vstore_half##suffix(From x, size_t offset, space half *p) \
	{                                                                      \
		((space ushort *)p)[offset] = CVT(mode, ushort, From, x);      \
	}                                                                      \
	EACH_SPLIT(STORE_HALVES, suffix, From, space)

#define STORES(space, From) STORE_HALF(, ".rn", From, space) EACH_ROUNDING(STORE_HALF, From, space)

EACH_SPACE(STORES, float)
EACH_SPACE(STORES, double)
