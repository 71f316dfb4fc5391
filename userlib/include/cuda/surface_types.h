/* SPDX-License-Identifier: MIT */
/* The name by which programs know this header. */
#include "api/runtime_surface.h"
