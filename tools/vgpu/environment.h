/* SPDX-License-Identifier: MIT */
/* The environment in which a program finds vgpu's libraries in place of NVIDIA's. */
#ifndef VGPU_TOOLS_ENVIRONMENT_H
#define VGPU_TOOLS_ENVIRONMENT_H

#include <stdbool.h>

/* Sets @name to @first and @second, joined, and with @keep puts its old value after them. */
void set_variable(const char *name, const char *first, const char *second, bool keep);

/* @prefix holds lib/. */
void use_our_libraries(const char *prefix);

#endif
