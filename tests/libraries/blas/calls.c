// SPDX-License-Identifier: MIT
/* The calls that are not in the table, and how calls go with streams, graphs and faults. */
#include <cublasXt.h>
#include <sys/mman.h>
#include <unistd.h>

#include "trial.h"

#define N CUBLAS_OP_N
#define T CUBLAS_OP_T

static const float one = 1, zero;

#define NOTE_SETTING(Name, Type, first, last)                                  \
	do {                                                                   \
		char text[256] = "";                                           \
		Type now;                                                      \
		MUST(cublasGet##Name(handle(), &now));                         \
		APPEND(text, "%d", now);                                       \
		for (int value = (first); value <= (last); value++) {          \
			APPEND(text, " %d", cublasSet##Name(handle(), value)); \
			MUST(cublasGet##Name(handle(), &now));                 \
			APPEND(text, "/%d", now);                              \
		}                                                              \
		APPEND(text, " %d", cublasSet##Name(NULL, 0));                 \
		APPEND(text, " %d", cublasGet##Name(NULL, &now));              \
		note_text(text, #Name);                                        \
	} while (0)

RECORDED_CASE(settings)
{
	char *memory = device_integers(CUDA_R_32F, 1024, 1);
	cudaStream_t stream, got;
	int version, parts[3];

	NOTE_SETTING(PointerMode, cublasPointerMode_t, -1, 2);
	NOTE_SETTING(AtomicsMode, cublasAtomicsMode_t, -1, 2);
	NOTE_SETTING(MathMode, cublasMath_t, -1, 33);
	NOTE_SETTING(SmCountTarget, int, -1, 1);
	NOTE_SETTING(EmulationStrategy, cublasEmulationStrategy_t, -1, 3);
	NOTE_STATUS(cublasSetWorkspace(handle(), memory, 4096));
	NOTE_STATUS(cublasSetWorkspace(handle(), memory + 128, 1024));
	NOTE_STATUS(cublasSetWorkspace(handle(), NULL, 0));
	NOTE_STATUS(cublasSetWorkspace(NULL, memory, 4096));

	MUST(cudaStreamCreate(&stream));
	MUST(cublasGetStream(handle(), &got));
	EXPECT(!got);
	MUST(cublasSetStream(handle(), stream));
	MUST(cublasGetStream(handle(), &got));
	EXPECT(got == stream);
	NOTE_STATUS(cublasSetStream(NULL, stream));

	MUST(cublasGetVersion(handle(), &version));
	for (int i = 0; i < 3; i++)
		MUST(cublasGetProperty(i, &parts[i]));
	EXPECT(version == parts[0] * 10000 + parts[1] * 100 + parts[2]);
	note_number(parts[0], "major version");
	note_number(cublasGetCudartVersion() / 1000, "of the runtime");
	NOTE_STATUS(cublasGetVersion(NULL, &version));
	NOTE_STATUS(cublasGetProperty(3, &version));
	for (int status = 0; status <= 17; status++) {
		note_text(cublasGetStatusName(status), "name of %d", status);
		EXPECT(cublasGetStatusString(status));
	}
	NOTE_STATUS(cublasDestroy(handle()));
	NOTE_STATUS(cublasDestroy(NULL));
	NOTE_STATUS(cublasSscal(NULL, 1, &one, (float *)memory, 1));
	if (is_replaying())
		EXPECT(cublasSscal(handle(), 1, &one, (float *)memory, 1) ==
		       CUBLAS_STATUS_NOT_INITIALIZED);
}

/* Each may crash NVIDIA's library, so each is a case. */
#define NULL_CASE(name, call)                                  \
	RECORDED_CASE(null_##name)                             \
	{                                                      \
		float *x = device_integers(CUDA_R_32F, 16, 1); \
		(void)x;                                       \
		note_number(call, "call");                     \
		NOTE_STATUS(cudaDeviceSynchronize());          \
	}

NULL_CASE(handle, cublasCreate(NULL))
NULL_CASE(mode, cublasGetMathMode(handle(), NULL))
NULL_CASE(alpha, cublasSgemm(handle(), N, N, 2, 2, 2, NULL, x, 2, x, 2, &one, x + 4, 2))
NULL_CASE(alpha_of_nothing, cublasSgemm(handle(), N, N, 0, 2, 2, NULL, x, 2, x, 2, NULL, x + 4, 2))
NULL_CASE(a, cublasSgemm(handle(), N, N, 2, 2, 2, &one, NULL, 2, x, 2, &one, x + 4, 2))
NULL_CASE(unused_a, cublasSgemm(handle(), N, N, 2, 2, 2, &zero, NULL, 2, NULL, 2, &zero, x, 2))
NULL_CASE(c, cublasSgemm(handle(), N, N, 2, 2, 2, &one, x, 2, x, 2, &zero, NULL, 2))
NULL_CASE(unused_b, cublasSgeam(handle(), T, N, 2, 2, &one, x, 2, &zero, NULL, 2, x + 4, 2))
NULL_CASE(a_of_gemv, cublasSgemv(handle(), N, 2, 2, &one, NULL, 2, x, 1, &one, x + 4, 1))
NULL_CASE(a_of_syrk, cublasSsyrk(handle(), 0, N, 2, 2, &one, NULL, 2, &one, x + 4, 2))
NULL_CASE(a_of_strided, cublasSgemmStridedBatched(handle(), N, N, 2, 2, 2, &one, NULL, 2, 0, x, 2,
						  0, &one, x + 4, 2, 4, 2))
NULL_CASE(x, cublasSaxpy(handle(), 2, &one, NULL, 1, x, 1))
NULL_CASE(result, cublasSdot(handle(), 2, x, 1, x, 1, NULL))
NULL_CASE(batch, cublasSgemmBatched(handle(), N, N, 1, 1, 1, &one, to_device(&(float *){ NULL }, 8),
				    1, to_device(&x, 8), 1, &one, to_device(&x, 8), 1, 1))

RECORDED_CASE(in_place)
{
	float *a = device_integers(CUDA_R_32F, 64, 3), *b = device_integers(CUDA_R_32F, 64, 3);
	const float two = 2;

	NOTE_STATUS(cublasSgeam(handle(), N, T, 4, 3, &two, a, 5, &one, b, 6, a, 5));
	NOTE_STATUS(cublasSgeam(handle(), T, N, 4, 3, &one, a, 5, &two, b, 6, b, 6));
	NOTE_STATUS(cublasSgeam(handle(), T, N, 4, 4, &one, a, 5, &two, b, 6, a, 5));
	NOTE_STATUS(cublasSgeam(handle(), N, N, 4, 4, &one, a, 5, &two, b, 6, b, 5));
	NOTE_STATUS(cublasSgeam(handle(), N, N, 4, 4, &one, b, 6, &two, b, 6, b, 6));
	NOTE_STATUS(cublasSdgmm(handle(), CUBLAS_SIDE_LEFT, 4, 3, a, 5, b, 1, a, 5));
	NOTE_STATUS(cublasStrmm(handle(), CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, N,
				CUBLAS_DIAG_NON_UNIT, 4, 3, &two, a, 5, b, 6, b, 6));
	NOTE_STATUS(cublasSaxpy(handle(), 20, &two, a, 1, a, 1));
	NOTE_STATUS(cublasScopy(handle(), 8, b, 0, a + 40, 1));
	/* The same A for each problem, and C from the last problem to the first. */
	NOTE_STATUS(cublasSgemmStridedBatched(handle(), N, N, 2, 2, 2, &one, a, 2, 0, b, 2, 4, &one,
					      a + 60, 2, -4, 3));
	note_exact(CUDA_R_32F, a, 64, "a");
	note_exact(CUDA_R_32F, b, 64, "b");
}

#define NOTE_COPIES(suffix)                                                                 \
	do {                                                                                \
		float *from = host_integers(CUDA_R_32F, 64, 99),                            \
		      *to = host_integers(CUDA_R_32F, 64, 0);                               \
		float *x = device_integers(CUDA_R_32F, 64, 0);                              \
		MUST(cublasSetVector##suffix(5, 4, from, 2, x, 3));                         \
		MUST(cublasSetVectorAsync##suffix(3, 8, from + 10, 1, x + 16, 1, NULL));    \
		MUST(cublasSetMatrix##suffix(3, 2, 4, from + 20, 5, x + 24, 4));            \
		MUST(cublasSetMatrixAsync##suffix(2, 3, 4, from + 40, 2, x + 40, 7, NULL)); \
		MUST(cublasGetVector##suffix(5, 4, x, 3, to, 1));                           \
		MUST(cublasGetVectorAsync##suffix(3, 4, x + 16, 2, to + 8, 2, NULL));       \
		MUST(cublasGetMatrix##suffix(3, 2, 4, x + 24, 4, to + 16, 6));              \
		MUST(cublasGetMatrixAsync##suffix(2, 3, 4, x + 40, 7, to + 40, 3, NULL));   \
		note_bits(x, 256, "set" #suffix);                                           \
		note_bits(to, 256, "got" #suffix);                                          \
	} while (0)

RECORDED_CASE(copies)
{
	float *host = host_integers(CUDA_R_32F, 64, 9), *device = to_device(host, 256);

	NOTE_COPIES();
	NOTE_COPIES(_64);
	for (int i = 0; i < 5; i++) {
		for (int value = -1; value <= 1; value++) {
			int v[5] = { 2, 2, 4, 3, 3 };
			char text[64] = "";

			v[i] = value;
			APPEND(text, "%d ", cublasSetVector(v[0], v[2], host, v[3], device, v[4]));
			APPEND(text, "%d ", cublasGetVector(v[0], v[2], device, v[3], host, v[4]));
			APPEND(text, "%d ",
			       cublasSetMatrix(v[0], v[1], v[2], host, v[3], device, v[4]));
			APPEND(text, "%d",
			       cublasGetMatrix(v[0], v[1], v[2], device, v[3], host, v[4]));
			note_text(text, "number %d is %d", i, value);
		}
	}
	NOTE_STATUS(cublasSetVector(2, 4, host, 1, NULL, 1));
	NOTE_STATUS(cublasSetVector(65, 4, host, 1, device, 1));
}

#define NOTE_GROUPED(name, T, Size, type, ...)                                                     \
	do {                                                                                       \
		Size m[] = { 4, 2 }, n[] = { 3, 5 }, k[] = { 2, 4 }, ld[] = { 8, 16 },             \
		     sizes[] = { 1, 2 };                                                           \
		const cublasOperation_t ops[] = { N, CUBLAS_OP_T }, others[] = { CUBLAS_OP_T, N }; \
		const T alpha[] = { 2, 3 }, beta[] = { 0, -1 };                                    \
		T *data = device_integers(type, 9 * 80, 3), *at[9];                                \
		void *array;                                                                       \
		for (int i = 0; i < 9; i++)                                                        \
			at[i] = data + 80 * i;                                                     \
		array = to_device(at, sizeof(at));                                                 \
		for (int i = 0; i < 4; i++) {                                                      \
			note_number(name(handle(), ops, others, m, n, k, alpha, array,             \
					 ##__VA_ARGS__, ld, array + 24, ##__VA_ARGS__, ld, beta,   \
					 array + 48, ##__VA_ARGS__, ld, i == 3 ? -1 : 2,           \
					 sizes END_OF_##T##__VA_ARGS__),                           \
				    #name);                                                        \
			ld[0] = i == 1 ? 3 : 8;                                                    \
			sizes[0] = i ? 1 : -1;                                                     \
		}                                                                                  \
		note_exact(type, data, 9 * 80, #name " results");                                  \
	} while (0)
#define END_OF_float
#define END_OF_double
#define END_OF_floatCUDA_R_32F , CUBLAS_COMPUTE_32F

/* After the first call of each come a negative size, a short ld, and a negative number of groups. */
RECORDED_CASE(grouped)
{
	NOTE_GROUPED(cublasSgemmGroupedBatched, float, int, CUDA_R_32F);
	NOTE_GROUPED(cublasSgemmGroupedBatched_64, float, int64_t, CUDA_R_32F);
	NOTE_GROUPED(cublasDgemmGroupedBatched, double, int, CUDA_R_64F);
	NOTE_GROUPED(cublasDgemmGroupedBatched_64, double, int64_t, CUDA_R_64F);
	NOTE_GROUPED(cublasGemmGroupedBatchedEx, float, int, CUDA_R_32F, CUDA_R_32F);
	NOTE_GROUPED(cublasGemmGroupedBatchedEx_64, float, int64_t, CUDA_R_32F, CUDA_R_32F);
}

RECORDED_CASE(algorithms)
{
	float *x = device_integers(CUDA_R_32F, 16, 1);
	char text[512] = "";

	for (int algo = -3, last = -1; algo <= 1001; algo++) {
		int status = cublasGemmEx(handle(), N, N, 2, 2, 2, &one, x, CUDA_R_32F, 2, x,
					  CUDA_R_32F, 2, &zero, x + 8, CUDA_R_32F, 2,
					  CUBLAS_COMPUTE_32F, algo);

		if (status != last)
			APPEND(text, "from %d: %d, ", algo, status);
		last = status;
	}
	note_text(text, "statuses");
}

RECORDED_CASE(xt_settings)
{
	float *a = device_integers(CUDA_R_32F, 16, 3), *c = host_integers(CUDA_R_32F, 16, 3);
	cublasXtPinnedMemMode_t mode;
	cublasXtHandle_t xt;
	int size;

	MUST(cublasXtCreate(&xt));
	NOTE_STATUS(cublasXtDeviceSelect(xt, 0, (int[]){ 0 }));
	NOTE_STATUS(cublasXtDeviceSelect(xt, 1, (int[]){ 0 }));
	MUST(cublasXtGetBlockDim(xt, &size));
	note_number(size, "block");
	NOTE_STATUS(cublasXtSetBlockDim(xt, 0));
	NOTE_STATUS(cublasXtSetBlockDim(xt, 64));
	MUST(cublasXtGetBlockDim(xt, &size));
	note_number(size, "block");
	MUST(cublasXtSgemm(xt, N, T, 4, 4, 4, &one, a, 4, a, 4, &one, c, 4));
	note_exact(CUDA_R_32F, c, 16, "from the device to the host");
	NOTE_STATUS(cublasXtSetPinningMemMode(xt, 2));
	NOTE_STATUS(cublasXtSetPinningMemMode(xt, CUBLASXT_PINNING_ENABLED));
	MUST(cublasXtGetPinningMemMode(xt, &mode));
	note_number(mode, "pinning");
	NOTE_STATUS(cublasXtDeviceSelect(xt, 1, (int[]){ 0 }));
	NOTE_STATUS(cublasXtDestroy(xt));
	MUST(cublasXtCreate(&xt));
	NOTE_STATUS(cublasXtDeviceSelect(xt, 1, (int[]){ 99 }));
}

RECORDED_CASE(captured)
{
	float *x = device_integers(CUDA_R_32F, 64, 2), *norm = x + 63, alpha = 2;
	enum cudaGraphNodeType type;
	cudaGraphExec_t exec;
	cudaGraphNode_t root;
	cudaStream_t stream;
	cudaGraph_t graph;

	MUST(cudaStreamCreate(&stream));
	MUST(cublasSetStream(handle(), stream));
	MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
	MUST(cublasSscal(handle(), 32, &alpha, x, 1));
	MUST(cublasSgemm(handle(), N, N, 4, 4, 4, &alpha, x, 4, x + 16, 4, &one, x + 32, 4));
	MUST(cublasSetPointerMode(handle(), CUBLAS_POINTER_MODE_DEVICE));
	MUST(cublasSdot(handle(), 16, x, 1, x + 16, 1, norm));
	MUST(cublasSaxpy(handle(), 8, norm, x, 1, x + 48, 1));
	MUST(cudaStreamEndCapture(stream, &graph));
	alpha = 100;
	note_exact(CUDA_R_32F, x, 64, "after the capture");
	MUST(cudaGraphGetRootNodes(graph, &root, &(size_t){ 1 }));
	MUST(cudaGraphNodeGetType(root, &type));
	note_number(type, "type of node");
	NOTE_STATUS(cudaGraphKernelNodeGetParams(root, &(struct cudaKernelNodeParams){}));
	MUST(cudaGraphInstantiate(&exec, graph, 0));
	for (int i = 0; i < 2; i++)
		MUST(cudaGraphLaunch(exec, stream));
	note_exact(CUDA_R_32F, x, 64, "after two launches");

	MUST(cublasSetPointerMode(handle(), CUBLAS_POINTER_MODE_HOST));
	MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
	NOTE_STATUS(cublasSdot(handle(), 16, x, 1, x, 1, &alpha));
	NOTE_STATUS(cudaStreamEndCapture(stream, &graph));
}

RECORDED_CASE(result_on_the_device_in_host_mode)
{
	float *x = device_integers(CUDA_R_32F, 16, 2);

	NOTE_STATUS(cublasSdot(handle(), 8, x, 1, x, 1, x + 15));
	note_exact(CUDA_R_32F, x, 16, "x");
}

RECORDED_CASE(faults)
{
	float *x = device_integers(CUDA_R_32F, 16, 2), *on_host = host_integers(CUDA_R_32F, 16, 2);
	float result;

	if (is_replaying())
		EXPECT(cublasSscal(handle(), 4, x, x, 1) == CUBLAS_STATUS_INVALID_VALUE);
	NOTE_STATUS(cublasSaxpy(handle(), 16, &one, x, 1, NULL, 1));
	NOTE_STATUS(cudaDeviceSynchronize());
	NOTE_STATUS(cublasSscal(handle(), 4, &one, x, 1));
	NOTE_STATUS(cublasSgemm(handle(), N, N, 2, 2, 2, &one, x, 2, x, 2, &zero, x + 8, 2));
	NOTE_STATUS(cublasSnrm2(handle(), 4, x, 1, &result));
	NOTE_STATUS(cublasSetVector(4, 4, on_host, 1, x, 1));
	NOTE_STATUS(cublasCreate(&(cublasHandle_t){ NULL }));
}

/* OpenBLAS reads past the end of such vectors. The host has nothing after this page. */
RECORDED_CASE(vectors_at_the_end_of_memory)
{
	size_t page = getpagesize();
	char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			    0);
	cuDoubleComplex *end = (void *)(memory + page), unit = { 1 }, sum;
	cuDoubleComplex *a = device_integers(CUDA_C_64F, 80, 2);

	if (!is_replaying())
		return;
	MUST(memory == MAP_FAILED || mprotect(end, page, PROT_NONE));
	MUST(cudaHostRegister(memory, page, 0));
	for (int n = 1; n <= 8; n++) {
		end[-1].x = n;
		MUST(cublasZdotu(handle(), n, end - 2 * n + 1, 2, end - n, 1, &sum));
		EXPECT(sum.x == n * n);
		MUST(cublasZgemv(handle(), N, 9 - n, n, &unit, a, 8, end - n, 1, &unit, a + 64, 1));
		MUST(cublasZgemv(handle(), N, 6, n, &unit, a, 8, end - n, 1, &unit, a + 64, 1));
	}
	MUST(cudaDeviceSynchronize());
}

RECORDED_CASE(bad_pivots)
{
	struct trial *trial = start_trial(find_call("SgetrsBatched"));

	if (!is_replaying())
		return;
	set_element(trial, "pivots", 5, 4);
	MUST(run_trial(trial));
	MUST(cudaMemset(argument_of(trial, IN, "pivots"), 0x7f, sizeof(int)));
	MUST(probe_trial(trial));
	EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}
