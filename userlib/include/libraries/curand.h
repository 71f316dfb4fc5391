/* SPDX-License-Identifier: MIT */
#include "curand/host.h"
