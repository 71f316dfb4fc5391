// SPDX-License-Identifier: MIT
/* A kernel for each entry of functions.def. nvcc and vgpu-cc both compile this file to PTX. */
#include <cmath>
#include <cuda_fp16.h>
#include <type_traits>

typedef unsigned long long word;

/* clang-format off */
template <char letter> struct type_of { typedef int type; };
template <> struct type_of<'f'> { typedef float type; };
template <> struct type_of<'d'> { typedef double type; };
template <> struct type_of<'h'> { typedef __half type; };
template <> struct type_of<'p'> { typedef __half2 type; };
template <> struct type_of<'u'> { typedef unsigned int type; };
template <> struct type_of<'l'> { typedef long long type; };
template <> struct type_of<'m'> { typedef word type; };

#define FIRST(function) ({ auto a = x, b = x; function(x, &a, &b); a; })
#define SECOND(function) ({ auto a = x, b = x; function(x, &a, &b); b; })
#define OF_ARRAY(function) ({ decltype(x) all[] = { x, y, z, x, y }; function(5, all); })
#define WITH_FLAGS(call) ({ bool p = false, q = false; long long r = call; r * 4 + p * 2 + q; })
/* clang-format on */

/* Overloads are tested for their type, too. */
template <class Want, class Got> __device__ __forceinline__ void store(word *place, Got got)
{
	static_assert(sizeof(Got) == sizeof(Want), "the result has another size");
	static_assert(std::is_integral<Got>::value == std::is_integral<Want>::value,
		      "the result has another type");
	*(Got *)place = got;
}

#define ARGUMENT(letters, index) \
	(*(const type_of<(letters "____")[index]>::type *)&in[4 * at + index])

#define FLOAT(name, R, A, expression, error)                                  \
	extern "C" __global__ void test_##name(const word *in, word *results) \
	{                                                                     \
		unsigned int at = blockIdx.x * blockDim.x + threadIdx.x;      \
		[[maybe_unused]] auto x = ARGUMENT(#A, 0);                    \
		[[maybe_unused]] auto y = ARGUMENT(#A, 1);                    \
		[[maybe_unused]] auto z = ARGUMENT(#A, 2);                    \
		[[maybe_unused]] auto w = ARGUMENT(#A, 3);                    \
		[[maybe_unused]] int out;                                     \
                                                                              \
		store<type_of<#R[0]>::type>(&results[at], expression);        \
	}

#ifdef ONLY_FLOATS
#define ENTRY(...)
#else
#define ENTRY FLOAT
#endif

#include "functions.def"
