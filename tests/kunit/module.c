// SPDX-License-Identifier: GPL-2.0 OR MIT

#include "compat/vgpu_compat.h"

MODULE_DESCRIPTION("KUnit tests for vgpu");
MODULE_LICENSE("Dual MIT/GPL");
VGPU_IMPORT_NS(EXPORTED_FOR_KUNIT_TESTING);
