// SPDX-License-Identifier: MIT
/* What vgpu's cuBLAS adds to OpenBLAS: for a large product, and for a call that does next to nothing. */
#include <cblas.h>
#include <cublas_v2.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <vector>

constexpr int N = 2048, ROUNDS = 7, CALLS = 10000;

static void must(int status)
{
	if (!status)
		return;
	fprintf(stderr, "a call failed with %d\n", status);
	exit(1);
}

template <class Work> static double seconds(Work work)
{
	auto start = std::chrono::steady_clock::now();

	work();
	must(cudaDeviceSynchronize());
	return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/* Gives the best time of each. They take turns, so that a busy spell of the machine hits both. */
template <class A, class B> static std::pair<double, double> race(A a, B b)
{
	std::pair<double, double> best = { INFINITY, INFINITY };

	for (int round = 0; round < ROUNDS; round++) {
		best.first = std::min(best.first, seconds(a));
		best.second = std::min(best.second, seconds(b));
	}
	return best;
}

static double peak_mib()
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss / 1024.0;
}

static void measure_product(cublasHandle_t handle)
{
	std::vector<float> host(3 * N * N), result(N * N);
	float *a = host.data(), *b = a + N * N, *c = b + N * N, *device;
	const float one = 1, zero = 0;
	auto direct = [&] {
		cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, N, N, N, 1, a, N, b, N, 0, c,
			    N);
	};
	auto ours = [&] {
		must(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, device, N,
				 device + N * N, N, &zero, device + 2 * N * N, N));
	};

	for (size_t i = 0; i < host.size(); i++)
		host[i] = i % 7 - 3.0f;
	must(cudaMalloc(&device, host.size() * sizeof(float)));
	must(cudaMemcpy(device, a, host.size() * sizeof(float), cudaMemcpyHostToDevice));
	direct();

	double before = peak_mib();
	auto best = race(direct, ours);
	double grown = peak_mib() - before;

	must(cudaMemcpy(result.data(), device + 2 * N * N, N * N * sizeof(float),
			cudaMemcpyDefault));
	must(!std::equal(result.begin(), result.end(), c));
	printf("sgemm of %d^3: OpenBLAS %.1f ms, cublasSgemm %.1f ms: %.2f of its speed\n", N,
	       1e3 * best.first, 1e3 * best.second, best.first / best.second);
	printf("  the process grew by %.1f MiB; an operand has %zu\n", grown,
	       N * N * sizeof(float) >> 20);
}

__global__ static void empty()
{
}

/* @after runs after each call and each launch, and @before before each. */
template <class Before, class After>
static void measure_tiny(cublasHandle_t handle, const char *how, Before before, After after)
{
	const float one = 1, zero = 0;
	float *x;

	must(cudaMalloc(&x, 32 * sizeof(float)));
	must(cudaMemset(x, 0, 32 * sizeof(float)));

	auto repeat = [&](auto work) {
		return [=] {
			for (int i = 0; i < CALLS; i++) {
				before();
				work();
				after();
			}
		};
	};
	auto best = race(repeat([] { empty<<<1, 32>>>(); }), repeat([=] {
				 must(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &one,
						  x, 4, x, 4, &zero, x + 16, 4));
			 }));

	printf("%s: an empty launch %.2f us, cublasSgemm of 4^3 %.2f us: %.2f launches\n", how,
	       1e6 * best.first / CALLS, 1e6 * best.second / CALLS, best.second / best.first);
}

int main()
{
	auto nothing = [] {};
	cublasHandle_t handle;

	must(cublasCreate(&handle));
	measure_tiny(handle, "queued", nothing, nothing);
	measure_tiny(handle, "each waited for", nothing, [] { must(cudaDeviceSynchronize()); });
	measure_tiny(
		handle, "each after a launch, which is counted", [] { empty<<<1, 32>>>(); },
		nothing);
	measure_product(handle);
	return cublasDestroy(handle);
}
