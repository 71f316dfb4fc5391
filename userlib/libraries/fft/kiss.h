/* SPDX-License-Identifier: MIT */
/* KISS FFT in double precision, which Debian has only as a C++ template. */
#ifndef VGPU_LIBRARIES_KISS_H
#define VGPU_LIBRARIES_KISS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct kiss;

/* NULL if there is no memory. */
struct kiss *kiss_create(size_t length);
void kiss_destroy(struct kiss *kiss);
/* The forward transform. The arrays do not overlap. */
void kiss_transform(const struct kiss *kiss, const double _Complex *in, double _Complex *out);

#ifdef __cplusplus
}
#endif

#endif
