// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dense.h"

cusolverDnHandle_t handle;
cusolverDnParams_t params;
void *work, *host_work;
size_t device_bytes, host_bytes;
int lwork, *info;

static void clear_info(void)
{
	MUST(cudaMemset(info, 0x7f, BATCH * sizeof(*info)));
}

void start_dense(void)
{
	MUST(cusolverDnCreate(&handle));
	MUST(cusolverDnCreateParams(&params));
	MUST(cudaMalloc(&work, WORK_BYTES));
	MUST(cudaMallocHost(&host_work, WORK_BYTES / 8));
	MUST(cudaMalloc((void **)&info, BATCH * sizeof(*info)));
	clear_info();
}

void for_each_type(void (*function)(cudaDataType type))
{
	start_dense();
	function(CUDA_R_32F);
	function(CUDA_R_64F);
	function(CUDA_C_32F);
	function(CUDA_C_64F);
	MUST(cusolverDnDestroyParams(params));
	MUST(cusolverDnDestroy(handle));
}

cudaDataType real_type(cudaDataType type)
{
	return type == CUDA_R_32F || type == CUDA_C_32F ? CUDA_R_32F : CUDA_R_64F;
}

double tolerance(cudaDataType type)
{
	return real_type(type) == CUDA_R_32F ? 1e-4 : 1e-11;
}

void *general(cudaDataType type)
{
	return device_fractions(type, BATCH * AREA);
}

/* A heavy diagonal makes it definite, and its steps keep the eigenvalues apart. */
void *definite(cudaDataType type, int n, int ld)
{
	void *a = host_fractions(type, BATCH * AREA);

	for (int item = 0; item < BATCH; item++)
		for (int i = 0; i < n; i++)
			put_element(type, a, item * n * ld + i * (ld + 1), n + 2 * i);
	return to_device(a, type_size(type) * BATCH * AREA);
}

void *element_at(cudaDataType type, void *array, size_t index)
{
	return (char *)array + index * type_size(type);
}

void set_element(cudaDataType type, void *array, size_t index, double complex value)
{
	double complex element;

	put_element(type, &element, 0, value);
	MUST(cudaMemcpy(element_at(type, array, index), &element, type_size(type),
			cudaMemcpyHostToDevice));
}

void note_info(int count, const char *label)
{
	const int *values = to_host(info, BATCH * sizeof(*info));
	char text[64] = "";

	for (int i = 0; i < count; i++)
		snprintf(text + strlen(text), 16, i ? " %d" : "%d", values[i]);
	note_text(text, "%s info", label);
	clear_info();
}

/* With all that lies around it, which must be left alone. */
void note_matrix(cudaDataType type, const void *matrix, const char *label)
{
	note_close(type, matrix, BATCH * AREA, tolerance(type), "%s", label);
}
