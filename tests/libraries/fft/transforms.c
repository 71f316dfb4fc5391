// SPDX-License-Identifier: MIT
/* cuFFT's results, for each type, size and layout. */
#include <complex.h>
#include <cufftXt.h>
#include <math.h>
#include <stdlib.h>

#include "recorded.h"

struct precision {
	const char *name;
	cudaDataType real, complex_type;
	cufftType c2c, r2c, c2r;
	double tolerance;
};

static const struct precision precisions[] = {
	{ "float", CUDA_R_32F, CUDA_C_32F, CUFFT_C2C, CUFFT_R2C, CUFFT_C2R, 5e-6 },
	{ "double", CUDA_R_64F, CUDA_C_64F, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D, 1e-13 },
};

#define for_each_precision(p) \
	for (const struct precision *p = precisions; p < precisions + ARRAY_SIZE(precisions); p++)

static void run(cufftHandle plan, cufftType type, void *in, void *out, int direction)
{
	if (type == CUFFT_C2C)
		MUST(cufftExecC2C(plan, in, out, direction));
	else if (type == CUFFT_Z2Z)
		MUST(cufftExecZ2Z(plan, in, out, direction));
	else if (type == CUFFT_R2C)
		MUST(cufftExecR2C(plan, in, out));
	else if (type == CUFFT_D2Z)
		MUST(cufftExecD2Z(plan, in, out));
	else if (type == CUFFT_C2R)
		MUST(cufftExecC2R(plan, in, out));
	else
		MUST(cufftExecZ2D(plan, in, out));
}

/* One transform through a plan of its own. The lengths end at a 0. */
static void run_packed(const int *n, int batch, cufftType type, void *in, void *out, int direction)
{
	cufftHandle plan;

	if (!n[1])
		MUST(cufftPlan1d(&plan, n[0], type, batch));
	else if (batch > 1)
		MUST(cufftPlanMany(&plan, n[2] ? 3 : 2, (int *)n, NULL, 0, 0, NULL, 0, 0, type,
				   batch));
	else if (!n[2])
		MUST(cufftPlan2d(&plan, n[0], n[1], type));
	else
		MUST(cufftPlan3d(&plan, n[0], n[1], n[2], type));
	run(plan, type, in, out, direction);
	MUST(cudaDeviceSynchronize());
	MUST(cufftDestroy(plan));
}

static void try_packed(const struct precision *p, const int *n, int batch)
{
	int last = n[2] ?: n[1] ?: n[0], count = batch * n[0] * (n[1] ?: 1) * (n[2] ?: 1);
	int rows = count / last, half = rows * (last / 2 + 1);
	size_t size = type_size(p->real);
	void *in = device_fractions(p->complex_type, count),
	     *out = device_fractions(p->complex_type, count);

#define NOTE(type, memory, count, what)                                                            \
	note_close(type, memory, count, p->tolerance, "%s %dx%dx%d*%d " what, p->name, n[0], n[1], \
		   n[2], batch)

	run_packed(n, batch, p->c2c, in, out, CUFFT_FORWARD);
	NOTE(p->complex_type, out, count, "forward");
	run_packed(n, batch, p->c2c, in, in, CUFFT_INVERSE);
	NOTE(p->complex_type, in, count, "inverse in place");
	run_packed(n, batch, p->r2c, in, out, 0);
	NOTE(p->complex_type, out, half, "from real");
	run_packed(n, batch, p->c2r, out, in, 0);
	NOTE(p->real, in, count, "to real");
	run_packed(n, batch, p->r2c, in, in, 0);
	NOTE(p->complex_type, in, half, "from real in place");
	run_packed(n, batch, p->c2r, in, in, 0);
	/* What is left in the padding is not defined. */
	MUST(cudaMemcpy2D(out, last * size, in, half / rows * 2 * size, last * size, rows,
			  cudaMemcpyDefault));
	NOTE(p->real, out, count, "to real in place");
}

RECORDED_CASE(packed)
{
	static const int sizes[][4] = {
		{ 1, 0, 0, 1 },	   { 2, 0, 0, 3 },	{ 7, 0, 0, 2 },	   { 64, 0, 0, 5 },
		{ 1000, 0, 0, 1 }, { 2 * 37, 0, 0, 2 }, { 1009, 0, 0, 1 }, { 8, 6, 0, 1 },
		{ 5, 41, 0, 3 },   { 4, 3, 10, 1 },	{ 37, 2, 5, 2 },
	};

	for_each_precision(p)
		for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
			try_packed(p, sizes[i], sizes[i][3]);
}

/* The output starts as noise, so the notes also show that its gaps are left alone. */
RECORDED_CASE(strided)
{
	static struct {
		int rank, n[3], in[3], in_stride, in_distance, out[3], out_stride, out_distance;
	} layouts[] = {
		{ 1, { 12 }, { 12 }, 3, 1, { 12 }, 1, 14 },
		{ 1, { 9 }, { 9 }, 2, 20, { 9 }, 3, 1 },
		{ 2, { 4, 6 }, { 5, 8 }, 2, 90, { 4, 6 }, 1, 30 },
		{ 3, { 3, 4, 6 }, { 3, 5, 6 }, 1, 100, { 4, 4, 8 }, 3, 1 },
	};

	for_each_precision(p) {
		for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
			typeof(layouts[0]) *l = &layouts[i];

			for (int is_real = 0; is_real < 2; is_real++) {
				void *in = device_fractions(p->complex_type, 400),
				     *out = device_fractions(p->complex_type, 400);
				cufftType type = is_real ? p->r2c : p->c2c;
				cufftHandle plan;

				MUST(cufftPlanMany(&plan, l->rank, l->n, l->in, l->in_stride,
						   l->in_distance, l->out, l->out_stride,
						   l->out_distance, type, 3));
				run(plan, type, in, out, CUFFT_FORWARD);
				note_close(p->complex_type, out, 400, p->tolerance,
					   "%s %zu real %d", p->name, i, is_real);
				if (!is_real)
					continue;
				MUST(cufftPlanMany(&plan, l->rank, l->n, l->out, l->out_stride,
						   l->out_distance, l->in, l->in_stride,
						   l->in_distance, p->c2r, 3));
				run(plan, p->c2r, out, in, 0);
				note_close(p->real, in, 400, p->tolerance, "%s %zu back", p->name,
					   i);
			}
		}
	}
}

/* As PyTorch makes and runs its plans. */
RECORDED_CASE(any_type)
{
	static const struct precision types[] = {
		{ "half", CUDA_R_16F, CUDA_C_16F, .tolerance = 5e-3 },
		{ "bf16", CUDA_R_16BF, CUDA_C_16BF, .tolerance = 4e-2 },
		{ "float", CUDA_R_32F, CUDA_C_32F, .tolerance = 5e-6 },
	};

	for (const struct precision *p = types; p < types + ARRAY_SIZE(types); p++) {
		void *arrays[] = { device_fractions(p->complex_type, 256),
				   device_fractions(p->complex_type, 256) };
		const cudaDataType sides[][2] = { { p->complex_type, p->complex_type },
						  { p->real, p->complex_type },
						  { p->complex_type, p->real } };

		for (int i = 0; i < 3; i++) {
			long long n[] = { 4, 16 };
			cudaStream_t stream;
			cufftHandle plan;
			size_t size;
			void *work;

			MUST(cufftCreate(&plan));
			MUST(cufftSetAutoAllocation(plan, 0));
			MUST(cufftXtMakePlanMany(plan, 2, n, NULL, 1, 1, sides[i][0], NULL, 1, 1,
						 sides[i][1], 2, &size, p->complex_type));
			MUST(cudaMalloc(&work, size));
			MUST(cufftSetWorkArea(plan, work));
			MUST(cudaStreamCreate(&stream));
			MUST(cufftSetStream(plan, stream));
			MUST(cufftXtExec(plan, arrays[i % 2], arrays[1 - i % 2],
					 i == 2 ? CUFFT_INVERSE : CUFFT_FORWARD));
			note_close(sides[i][1], arrays[1 - i % 2], i == 1 ? 72 : 128, p->tolerance,
				   "%s %d", p->name, i);
		}
	}
}

RECORDED_CASE(in_a_graph)
{
	void *data = device_fractions(CUDA_C_32F, 48);
	cudaGraphExec_t exec;
	cudaStream_t stream;
	cudaGraph_t graph;
	cufftHandle plan;

	MUST(cudaStreamCreate(&stream));
	MUST(cufftPlan1d(&plan, 48, CUFFT_C2C, 1));
	MUST(cufftSetStream(plan, stream));
	MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
	MUST(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
	MUST(cudaStreamEndCapture(stream, &graph));
	MUST(cudaGraphInstantiate(&exec, graph, 0));
	for (int i = 0; i < 3; i++) {
		note_close(CUDA_C_32F, data, 48, 5e-6, "after %d", i);
		MUST(cudaGraphLaunch(exec, stream));
	}
}

/* Done the plain way, this length would take hours. */
RECORDED_CASE(a_large_prime)
{
	const int length = 262139, wave = 1234;
	double _Complex *signal = calloc(length, sizeof(*signal)), *spectrum;
	double worst = 0;
	void *data;

	for (long long i = 0; i < length; i++)
		signal[i] = cexp(2 * M_PI * I * (i * wave % length) / length);
	data = to_device(signal, length * sizeof(*signal));
	free(signal);
	run_packed((int[]){ length, 0, 0 }, 1, CUFFT_Z2Z, data, data, CUFFT_FORWARD);
	spectrum = to_host(data, length * sizeof(*spectrum));
	for (int i = 0; i < length; i++)
		worst = fmax(worst, cabs(spectrum[i] / length - (i == wave)));
	note_number(worst < 1e-14, "it has one line");
}

static void try_spread(const struct precision *p, int rank, int *n, int batch)
{
	int count = batch * n[0] * (rank > 1 ? n[1] : 1), devices[] = { 0, 0 };
	void *host = host_fractions(p->complex_type, count);
	cudaLibXtDesc *data, *copy;
	cufftHandle plan;
	size_t work[2];

	MUST(cufftCreate(&plan));
	MUST(cufftXtSetGPUs(plan, 2, devices));
	MUST(cufftMakePlanMany(plan, rank, n, NULL, 1, 0, NULL, 1, 0, p->c2c, batch, work));
	MUST(cufftXtMalloc(plan, &data, CUFFT_XT_FORMAT_INPLACE));
	MUST(cufftXtMalloc(plan, &copy, CUFFT_XT_FORMAT_INPLACE));
	MUST(cufftXtMemcpy(plan, data, host, CUFFT_COPY_HOST_TO_DEVICE));
	MUST((p->c2c == CUFFT_C2C ? cufftXtExecDescriptorC2C :
				    cufftXtExecDescriptorZ2Z)(plan, data, data, CUFFT_FORWARD));
	note_number(data->subFormat, "%s rank %d batch %d format", p->name, rank, batch);
	if (rank > 1 || batch > 1)
		note_close(p->complex_type, data->descriptor->data[1], count / 2, p->tolerance,
			   "second part");
	if (batch == 1)
		MUST(cufftXtMemcpy(plan, copy, data, CUFFT_COPY_DEVICE_TO_DEVICE));
	MUST(cufftXtMemcpy(plan, host, batch == 1 ? copy : data, CUFFT_COPY_DEVICE_TO_HOST));
	note_close(p->complex_type, host, count, p->tolerance, "whole");
	MUST(cufftXtFree(data));
	MUST(cufftXtFree(copy));
}

RECORDED_CASE(several_devices)
{
	for_each_precision(p) {
		try_spread(p, 2, (int[]){ 32, 64 }, 1);
		try_spread(p, 1, (int[]){ 128 }, 4);
		try_spread(p, 1, (int[]){ 1024 }, 1);
	}
}
