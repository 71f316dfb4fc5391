// SPDX-License-Identifier: MIT
/* functions.def as the host sees it. */
#include <math.h>

#include "suite.h"

#define EXACT 0
#define ANY INFINITY
/* Results are held against a GPU's, not the true ones, so there is one more ulp for our own error. */
#define ULPS(n) ((n) > 0 ? fmin(floor((n) + 1), 0x1p30) * ulp : 0)

#define ENTRY(name, R, A, expression, error)                                                  \
	static double error_of_##name(double x, double y, double want, double ulp, bool fast) \
	{                                                                                     \
		return error;                                                                 \
	}
#define FLOAT ENTRY
#include "functions.def"
#undef ENTRY
#undef FLOAT

#define ENTRY(name, R, A, expression, error) { #name, #R, #A, false, error_of_##name },
#define FLOAT(name, R, A, expression, error) { #name, #R, #A, true, error_of_##name },
const struct function functions[] = {
#include "functions.def"
};

const size_t nr_functions = ARRAY_SIZE(functions);
const char *const mode_names[NR_MODES] = { "default", "ftz", "fast" };
