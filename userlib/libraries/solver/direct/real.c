// SPDX-License-Identifier: MIT
#define ARITHMETIC real_arithmetic
#include "factors.h"
