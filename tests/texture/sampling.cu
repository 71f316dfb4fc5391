// SPDX-License-Identifier: MIT
/*
 * Samples seeded textures of every shape, format and mode, and holds a digest of each one's results
 * against a real GPU's. To record those anew, run this there:
 *
 *	nvcc -I../unit sampling.cu -o sampling && ./sampling --record > sampling.def
 */
#include <stdint.h>

#include <string>
#include <vector>

#include "../cc/device.cuh"

#define POINTS 500

enum shape {
	LINEAR,
	PITCHED,
	ONE_D,
	TWO_D,
	GATHER,
	THREE_D,
	LAYERS_1D,
	LAYERS_2D,
	CUBE,
	CUBES
};

static const struct {
	const char *name;
	cudaExtent size;
	unsigned int flags;
} shapes[] = {
	{ "linear", { 37 } },
	{ "pitched", { 13, 6 } },
	{ "1d", { 1000 } },
	{ "2d", { 7, 12 } },
	{ "gather", { 7, 12 }, cudaArrayTextureGather },
	{ "3d", { 5, 4, 3 } },
	{ "layered1d", { 9, 0, 3 }, cudaArrayLayered },
	{ "layered2d", { 5, 6, 3 }, cudaArrayLayered },
	{ "cube", { 5, 5, 6 }, cudaArrayCubemap },
	{ "cubes", { 4, 4, 12 }, cudaArrayCubemap | cudaArrayLayered },
};

struct format {
	const char *name;
	cudaChannelFormatKind kind;
	int bits, channels;
	bool normalized;
};

#define SIGNED cudaChannelFormatKindSigned
#define UNSIGNED cudaChannelFormatKindUnsigned
#define FLOAT cudaChannelFormatKindFloat

static const format formats[] = {
	{ "f32x1", FLOAT, 32, 1 },
	{ "f32x4", FLOAT, 32, 4 },
	{ "f16x2", FLOAT, 16, 2 },
	{ "unorm8x4", UNSIGNED, 8, 4, true },
	{ "snorm8x2", SIGNED, 8, 2, true },
	{ "unorm16x1", UNSIGNED, 16, 1, true },
	{ "snorm16x4", SIGNED, 16, 4, true },
	{ "u8x1", UNSIGNED, 8, 1 },
	{ "s16x2", SIGNED, 16, 2 },
	{ "s32x2", SIGNED, 32, 2 },
};

static const struct {
	const char *name;
	uint32_t digest;
} recorded[] = {
#include "sampling.def"
	{},
};

/* Neighbouring lanes use different objects, and some lanes none. */
static __global__ void sample(shape shape, const cudaTextureObject_t *objects, int nr_objects,
			      float4 *points)
{
	cudaTextureObject_t t = objects[(threadIdx.x / 3 + blockIdx.x) % nr_objects];
	float4 &p = points[blockIdx.x * POINTS + threadIdx.x];

	if (threadIdx.x % 11 == 5)
		return;
	if (shape == LINEAR)
		p = tex1Dfetch<float4>(t, (int)p.w);
	else if (shape == ONE_D)
		p = tex1D<float4>(t, p.x);
	else if (shape == GATHER)
		p = tex2Dgather<float4>(t, p.x, p.y, 0);
	else if (shape == THREE_D)
		p = tex3D<float4>(t, p.x, p.y, p.z);
	else if (shape == LAYERS_1D)
		p = tex1DLayered<float4>(t, p.x, (int)p.w);
	else if (shape == LAYERS_2D)
		p = tex2DLayered<float4>(t, p.x, p.y, (int)p.w);
	else if (shape == CUBE)
		p = texCubemap<float4>(t, p.x, p.y, p.z);
	else if (shape == CUBES)
		p = texCubemapLayered<float4>(t, p.x, p.y, p.z, (int)p.w & 1);
	else
		p = tex2D<float4>(t, p.x, p.y);
}

struct seed {
	uint64_t state;

	uint32_t next()
	{
		state = state * 6364136223846793005ull + 1;
		return state >> 32;
	}
};

/* In 2-D, floats are of many sizes, with some that are not numbers. */
static uint32_t make_channel(seed &random, const format &f, shape shape)
{
	static const uint32_t odd32[] = { 0x7f800000, 0xff800000, 0x7fc00000, 0x80000000, 5 };
	static const uint32_t odd16[] = { 0x7c00, 0xfc00, 0x7e00, 0x8000, 5 };
	uint32_t bits = random.next(), choice = random.next() % 100;

	if (f.kind != FLOAT)
		return bits;
	if (shape == TWO_D && choice < 5)
		return (f.bits == 32 ? odd32 : odd16)[choice];
	if (f.bits == 16)
		return shape == THREE_D ? (bits & 0x87ff) | 0x3800 : bits & 0xbfff;
	return (bits & (shape == THREE_D ? 0x80ffffff : 0x87ffffff)) | 0x38000000;
}

static cudaResourceDesc make_resource(seed &random, const format &f, shape shape)
{
	cudaExtent size = shapes[shape].size, box = size;
	int wide = f.channels > 2 ? f.bits : 0;
	cudaChannelFormatDesc desc = { f.bits, f.channels > 1 ? f.bits : 0, wide, wide, f.kind };
	size_t row = size.width * f.channels * f.bits / 8, pitch;
	cudaResourceDesc resource = {};
	cudaMemcpy3DParms copy = {};
	std::string texels;

	box.height += !box.height;
	box.depth += !box.depth;
	while (texels.size() < row * box.height * box.depth) {
		uint32_t channel = make_channel(random, f, shape);

		texels.append((const char *)&channel, f.bits / 8);
	}
	if (shape <= PITCHED) {
		void *memory;

		CHECK_CUDA(cudaMallocPitch(&memory, &pitch, row, box.height));
		copy.dstPtr = make_cudaPitchedPtr(memory, pitch, row, box.height);
		box.width = row;
		resource.resType = shape == LINEAR ? cudaResourceTypeLinear :
						     cudaResourceTypePitch2D;
		resource.res.pitch2D = { memory, desc, shape == LINEAR ? row : size.width };
		if (shape == PITCHED)
			resource.res.pitch2D = { memory, desc, size.width, size.height, pitch };
	} else {
		CHECK_CUDA(cudaMalloc3DArray(&copy.dstArray, &desc, size, shapes[shape].flags));
		resource.res.array.array = copy.dstArray;
	}
	copy.srcPtr = make_cudaPitchedPtr(&texels[0], row, row, box.height);
	copy.extent = box;
	copy.kind = cudaMemcpyHostToDevice;
	CHECK_CUDA(cudaMemcpy3D(&copy));
	return resource;
}

static float4 make_point(seed &random, shape shape, bool normalized)
{
	static const float odd[] = { NAN, INFINITY, -INFINITY, 1e9f, -1e-9f, -1e-40f, 0, 1 };
	const size_t sizes[] = { shapes[shape].size.width, shapes[shape].size.height,
				 shapes[shape].size.depth };
	float axis[3];

	for (int i = 0; i < 3; i++) {
		uint32_t choice = random.next() % 200;

		axis[i] = (int32_t)random.next() * 0x1p-31f;
		if (shape >= CUBE)
			axis[i] = (int)(axis[i] * 0x1p12f) * 0x1p-12f;
		else if (choice < 8)
			axis[i] = odd[choice];
		else
			axis[i] = (axis[i] * (choice < 150 ? 0.5f : 4) + 0.5f) *
				  (normalized ? 1 : sizes[i]);
	}
	if (shape >= CUBE) {
		uint32_t face = random.next() % 6;
		float length = 0.25f + random.next() * 0x1p-28f;

		axis[face / 2] = face % 2 ? -1 : 1;
		for (float &part : axis)
			part *= length;
	}
	return { axis[0], axis[1], axis[2],
		 (float)((int)(random.next() % (shape == LINEAR ? 41 : 5)) - 1) };
}

/* Over all four address modes, each axis in a different one. */
static uint32_t digest(const cudaResourceDesc &resource, const format &f, shape shape,
		       bool filtered, bool normalized, seed random)
{
	const int modes = 4;
	cudaTextureObject_t objects[modes], *device_objects;
	std::vector<float4> points(modes * POINTS);
	uint32_t hash = 0;
	float4 *device;

	for (int mode = 0; mode < modes; mode++) {
		cudaTextureDesc desc = {};

		for (int i = 0; i < 3; i++)
			desc.addressMode[i] = (cudaTextureAddressMode)((mode + i) % modes);
		desc.filterMode = (cudaTextureFilterMode)filtered;
		desc.readMode = (cudaTextureReadMode)f.normalized;
		desc.normalizedCoords = normalized;
		memcpy(desc.borderColor, (const float[]){ 0.2f, -0.6f, 1, 7 }, 16);
		CHECK_CUDA(cudaCreateTextureObject(&objects[mode], &resource, &desc, NULL));
	}
	for (float4 &point : points)
		point = make_point(random, shape, normalized);
	CHECK_CUDA(cudaMalloc(&device, points.size() * sizeof(float4) + sizeof(objects)));
	device_objects = (cudaTextureObject_t *)(device + points.size());
	CHECK_CUDA(
		cudaMemcpy(device, &points[0], points.size() * sizeof(float4), cudaMemcpyDefault));
	CHECK_CUDA(cudaMemcpy(device_objects, objects, sizeof(objects), cudaMemcpyDefault));
	sample<<<modes, POINTS>>>(shape, device_objects, modes, device);
	CHECK_CUDA(
		cudaMemcpy(&points[0], device, points.size() * sizeof(float4), cudaMemcpyDefault));
	CHECK_CUDA(cudaFree(device));
	for (cudaTextureObject_t object : objects)
		CHECK_CUDA(cudaDestroyTextureObject(object));
	for (size_t i = 0; i < points.size() * sizeof(float4); i++)
		hash = (hash ^ ((const uint8_t *)&points[0])[i]) * 0x01000193;
	return hash;
}

/* Of point sampling, and of filtering if the format allows it; in both kinds of coordinate. */
static uint32_t digest_of_format(const format &f, shape shape, bool filtered)
{
	seed random = { (uint64_t)shape * 100 + (&f - formats) };
	cudaResourceDesc resource = make_resource(random, f, shape);
	uint32_t hash = digest(resource, f, shape, filtered, false, random);

	hash = hash * 31 + digest(resource, f, shape, filtered, true, random);
	CHECK_CUDA(shape <= PITCHED ? cudaFree(resource.res.linear.devPtr) :
				      cudaFreeArray(resource.res.array.array));
	return hash;
}

static bool recording;

static void compare(shape shape)
{
	int wrong = 0;

	for (const format &f : formats) {
		bool filters = (f.kind == FLOAT || f.normalized) && shape != LINEAR &&
			       shape != GATHER;

		for (int filtered = 0; filtered <= filters; filtered++) {
			std::string name = std::string(shapes[shape].name) + " " + f.name +
					   (filtered ? " linear" : " point");
			uint32_t hash = digest_of_format(f, shape, filtered);
			size_t i = 0;

			while (recorded[i].name && name != recorded[i].name)
				i++;
			if (recording)
				printf("{ \"%s\", %#010x },\n", name.c_str(), hash);
			else if (!recorded[i].name || recorded[i].digest != hash)
				wrong += !!printf("# %s differs from the recording\n",
						  name.c_str());
		}
	}
	CHECK_EQ(wrong, 0);
}

#define SHAPE(shape) { shapes[shape].name, [] { compare(shape); } }

int main(int argc, char **argv)
{
	const tap_case cases[] = { SHAPE(LINEAR),    SHAPE(PITCHED),   SHAPE(ONE_D),
				   SHAPE(TWO_D),     SHAPE(GATHER),    SHAPE(THREE_D),
				   SHAPE(LAYERS_1D), SHAPE(LAYERS_2D), SHAPE(CUBE),
				   SHAPE(CUBES) };
	cudaDeviceProp properties;

	recording = argc == 2 && !strcmp(argv[1], "--record");
	if (!recording)
		return tap_run(cases, sizeof(cases) / sizeof(cases[0]), argc, argv);
	if (setjmp(tap_state.end) || cudaGetDeviceProperties(&properties, 0))
		return 1;
	printf("/* SPDX-License-Identifier: MIT */\n/* Recorded on: %s */\n", properties.name);
	for (const tap_case &test : cases)
		test.run();
	return 0;
}
