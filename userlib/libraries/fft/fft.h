/* SPDX-License-Identifier: MIT */
/* What the parts of cuFFT share. Every transform is computed in double precision. */
#ifndef VGPU_LIBRARIES_FFT_H
#define VGPU_LIBRARIES_FFT_H

#include <cufftXt.h>

#include "library.h"

#define MAX_RANK 3

/* Where the elements of the input or of the output lie. */
struct layout {
	cudaDataType type;
	/* In elements: along each axis, and from one transform to the next. */
	int64_t strides[MAX_RANK], distance;
};

/* A plan of a lower rank has first axes of length 1. */
struct shape {
	int rank;
	int64_t lengths[MAX_RANK], batch;
	/* The layouts are then those out of place; see transform_in_place(). */
	bool is_packed;
	struct layout in, out;
};

struct plan {
	bool exists, is_made;
	struct shape shape;
	cudaStream_t stream;
	/* 0 for a plan on one device. */
	int nr_devices;
	int devices[MAX_CUDA_DESCRIPTOR_GPUS];
};

/* shape.c */

/* The arguments of the most general call that makes a plan. */
struct description {
	int rank;
	const long long *lengths;
	struct side {
		const long long *embed;
		long long stride, distance;
		cudaDataType type;
	} in, out;
	long long batch;
};

cufftResult shape_init(const char *call, struct shape *shape,
		       const struct description *description);
/* Pads a packed real array's rows to the size of the complex ones that take their place. */
void transform_in_place(struct shape *shape);
/* The complex side of a real transform has only half of the last axis, as the rest is its mirror. */
int64_t side_length(const struct shape *shape, const struct layout *side, int axis);
/* Its elements, and how far its last one is from its first, plus one. */
int64_t side_count(const struct shape *shape, const struct layout *side);
int64_t side_span(const struct shape *shape, const struct layout *side);

/* handles.c. Plans are copied out and in, as another thread may grow the table. */

cufftResult plan_get(const char *call, cufftHandle handle, struct plan *plan);
/* The same, for a plan that must have been made. */
cufftResult plan_get_made(const char *call, cufftHandle handle, struct plan *plan);
void plan_set(cufftHandle handle, const struct plan *plan);

/* line.c: forward transforms of one length. */

struct line;

/* NULL if there is no memory. */
struct line *line_create(int64_t length);
void line_destroy(struct line *line);
/* Where to put the input. */
double _Complex *line_input(struct line *line);
/* Returns the output, which lasts until the next call. */
const double _Complex *line_transform(struct line *line);

/* transform.c */

/* On the host's pointers, which may be equal. Returns false if there is no memory. */
bool transform(const struct shape *shape, const void *in, void *out, bool is_inverse);

#endif
