// SPDX-License-Identifier: MIT
#include "sum.h"

/* Going by bands of this many rows keeps the lines of a transposed term in the cache. */
#define BAND 64

#define TERM(term, i, j)                                                                 \
	({                                                                               \
		T element_ = 0;                                                          \
		if ((term).factor) {                                                     \
			element_ = (term).transposes ? AT((term).view, j, i) :           \
						       AT((term).view, i, j);            \
			element_ = (T)(term).factor *                                    \
				   ((term).conjugates ? CONJUGATE(element_) : element_); \
		}                                                                        \
		element_;                                                                \
	})

void add_terms(const struct view *sum, cudaDataType type, int64_t rows, int64_t columns,
	       const struct term terms[2])
{
	const struct term first = terms[0], second = terms[1];

	for (int64_t top = 0; top < rows; top += BAND) {
		int64_t end = rows - top < BAND ? rows : top + BAND;

		for (int64_t j = 0; j < columns; j++)
			WITH_TYPE(type, for (int64_t i = top; i < end; i++) AT(*sum, i, j) =
						TERM(first, i, j) + TERM(second, i, j););
	}
}
