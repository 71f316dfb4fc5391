/* SPDX-License-Identifier: MIT */
/* What the tests of cuSOLVER's dense routines share. */
#ifndef VGPU_TESTS_SOLVER_DENSE_H
#define VGPU_TESTS_SOLVER_DENSE_H

#include <complex.h>
#include <cusolverDn.h>

#include "../recorded.h"

/* The call for this type of element. Some routines have another name for complex ones. */
#define TYPED(type, name, ...) TYPED_AS(type, name, name, __VA_ARGS__)
#define TYPED_AS(type, real, complex, ...)                          \
	((type) == CUDA_R_32F ? cusolverDnS##real(__VA_ARGS__) :    \
	 (type) == CUDA_R_64F ? cusolverDnD##real(__VA_ARGS__) :    \
	 (type) == CUDA_C_32F ? cusolverDnC##complex(__VA_ARGS__) : \
				cusolverDnZ##complex(__VA_ARGS__))

/* A case that calls @function for each type. */
#define TYPED_CASE(function)            \
	RECORDED_CASE(function)         \
	{                               \
		for_each_type(function) \
			;               \
	}

/* Each matrix has this leading dimension, and room for as many columns. */
#define LD 12
#define AREA (LD * LD)
#define BATCH 3

#define LOWER CUBLAS_FILL_MODE_LOWER
#define UPPER CUBLAS_FILL_MODE_UPPER
#define VECTORS CUSOLVER_EIG_MODE_VECTOR
#define NO_VECTORS CUSOLVER_EIG_MODE_NOVECTOR

/* Workspaces that are large enough for any call of the tests */
#define WORK_BYTES (32 << 20)
#define WORK work, device_bytes, host_work, host_bytes
#define SIZES &device_bytes, &host_bytes

extern cusolverDnHandle_t handle;
extern cusolverDnParams_t params;
extern void *work, *host_work;
extern size_t device_bytes, host_bytes;
extern int lwork, *info;

void start_dense(void);
void for_each_type(void (*function)(cudaDataType type));

cudaDataType real_type(cudaDataType type);
double tolerance(cudaDataType type);

/* On the device, BATCH of each. Each triangle of the second is that of a definite matrix. */
void *general(cudaDataType type);
void *definite(cudaDataType type, int n, int ld);
void *element_at(cudaDataType type, void *array, size_t index);
void set_element(cudaDataType type, void *array, size_t index, double complex value);

void note_info(int count, const char *label);
void note_matrix(cudaDataType type, const void *matrix, const char *label);

#endif
