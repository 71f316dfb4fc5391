// SPDX-License-Identifier: MIT
/* Prints a digest of each function of narrow.def; or, given one as it is printed, all its results. */
#include <cuda_bf16.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

#include "digest.cuh"

#define NR_SAMPLES 4096

struct sample {
	nv_bfloat16 a, b, c;
	half h;
	float f;
	double d;
	long long n;
};

template <class T> __host__ __device__ T as(uint64_t bits)
{
	T value;

	memcpy((void *)&value, &bits, sizeof(value));
	return value;
}

template <class T> __host__ __device__ void put(uint64_t *&results, T value)
{
	*(T *)results = value;
	results += NR_SAMPLES;
}

static __host__ __device__ void evaluate(const sample &in, uint64_t *results)
{
	const nv_bfloat16 a = in.a, b = in.b, c = in.c;
	const nv_bfloat162 p(a, c), q(b, a), r(c, b);
	const long long n = in.n;
	const double d = in.d;
	const float f = in.f;
	const half h = in.h;

#define BOTH(...) put(results, __VA_ARGS__);
#ifdef __CUDA_ARCH__
#define DEVICE BOTH
#else
#define DEVICE(...) put(results, 0);
#endif
#include "narrow.def"
#undef BOTH
#undef DEVICE
}

static __global__ void evaluate_all(const sample *samples, uint64_t *results)
{
	unsigned int at = blockIdx.x * blockDim.x + threadIdx.x;

	evaluate(samples[at], results + at);
}

static const struct {
	const char *text;
	bool on_host;
} functions[] = {
#define BOTH(...) { #__VA_ARGS__, true },
#define DEVICE(...) { #__VA_ARGS__, false },
#include "narrow.def"
};

static const uint16_t edges[16] = {
	0,	0x8000, 1,	0x807f, 0x80,	0x3f80, 0xbf80, 0x3f00,
	0x4020, 0x43e8, 0x4f00, 0x7f7f, 0x7f80, 0xff80, 0x7fc1, 0xffff,
};

/* An edge, a number near 1, or any. */
static uint16_t some_bits(int sample, int edge)
{
	uint16_t any = next_random();

	return sample < 256 ? edges[edge % 16] : sample % 4 ? (any & 0x8fff) + 0x3800 : any;
}

/* Few random bits, so that ties and their neighbours come up. */
static uint64_t some_tail(int width)
{
	uint64_t top = 1ull << (width - 1), tails[] = { 0, 0, top, top + 1, top - 1, 1 };

	return tails[next_random() % 6];
}

static sample make_sample(int i)
{
	sample made;
	uint16_t top;
	uint64_t shift;

	made.a = as<nv_bfloat16>(some_bits(i, i));
	made.b = as<nv_bfloat16>(some_bits(i, i / 16));
	made.c = as<nv_bfloat16>(some_bits(i, i + i / 16 * 3));
	made.h = as<half>(next_random());
	top = some_bits(i, i);
	made.f = as<float>((uint32_t)top << 16 | some_tail(16));
	made.d = made.f * (1 + (i % 3 - 1) * 0x1p-40);
	shift = next_random() % 56;
	made.n = (next_random() % 1024 - 512) << shift;
	made.n += next_random() % 3;
	return made;
}

int main(int argc, char **argv)
{
	const size_t count = sizeof(functions) / sizeof(functions[0]);
	uint64_t *device = zeros<uint64_t>(count * NR_SAMPLES);
	uint64_t *host = zeros<uint64_t>(count * NR_SAMPLES);
	sample *samples = zeros<sample>(NR_SAMPLES);

	for (int i = 0; i < NR_SAMPLES; i++) {
		samples[i] = make_sample(i);
		evaluate(samples[i], host + i);
	}
	evaluate_all<<<NR_SAMPLES / 128, 128>>>(samples, device);
	finish();
	for (size_t i = 0; i < count; i++, device += NR_SAMPLES, host += NR_SAMPLES) {
		bool chosen = argc > 1 && strstr(functions[i].text, argv[1]);

		if (argc == 1 || chosen)
			printf("%08x %08x %s\n", digest(device, 8 * NR_SAMPLES),
			       functions[i].on_host ? digest(host, 8 * NR_SAMPLES) : 0,
			       functions[i].text);
		for (int n = 0; chosen && n < NR_SAMPLES; n++)
			printf("%lx %lx\n", device[n], host[n]);
	}
}
