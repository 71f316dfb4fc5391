// SPDX-License-Identifier: MIT
#define CS_COMPLEX
#define ARITHMETIC complex_arithmetic
#include "factors.h"
