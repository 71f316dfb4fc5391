// SPDX-License-Identifier: MIT
/* Entries for arrays, textures and surfaces. */
#include "fixtures.h"

static struct cudaChannelFormatDesc format(void)
{
	return (struct cudaChannelFormatDesc){
		(int)ARG("x bits", 32, 0, 8, 16, 24, 64), (int)ARG("y bits", 0, 32, 8),
		(int)ARG("z bits", 0, 32), 0, ARG("format", cudaChannelFormatKindFloat, 0, 1, 3, 99)
	};
}

static word format_pointer(void)
{
	struct cudaChannelFormatDesc made = format();

	return or_null("desc", keep(&made, sizeof(made)));
}

static word driver_format(void)
{
	return ARG("format", CU_AD_FORMAT_FLOAT, 0, 1, 4, 0x10, 0x7777);
}

static word channels(void)
{
	return range("channels", 1, 0, 5);
}

static void show_format(const void *value)
{
	const struct cudaChannelFormatDesc *desc = value;

	say("%d,%d,%d,%d,%d", desc->x, desc->y, desc->z, desc->w, desc->f);
}

static void show_extent(const void *value)
{
	const struct cudaExtent *extent = value;

	say("%zu,%zu,%zu", extent->width, extent->height, extent->depth);
}

static void show_flat_array(const void *value)
{
	const CUDA_ARRAY_DESCRIPTOR *desc = value;

	say("%zu,%zu,%d,%u", desc->Width, desc->Height, desc->Format, desc->NumChannels);
}

static void show_array(const void *value)
{
	const CUDA_ARRAY3D_DESCRIPTOR *desc = value;

	show_extent(value);
	say(",%d,%u,%u", desc->Format, desc->NumChannels, desc->Flags);
}

static void show_new_array(void)
{
	CUarray made = POINTER(result_of("array"));
	CUDA_ARRAY3D_DESCRIPTOR desc = {};

	if (!made)
		return;
	cuArray3DGetDescriptor(&desc, made);
	say(" ");
	show_array(&desc);
	cuArrayDestroy(made);
}

#define WIDTH ARG("width", 8, 0, 4, 1 << 24)
#define HEIGHT ARG("height", 8, 0, 1 << 24)
#define DEPTH ARG("depth", 6, 0, 1, 1 << 24)

static int call_with_extent(void *call, const word *a)
{
	return ((int (*)(word, word, struct cudaExtent,
			 word))call)(a[0], a[1], *(struct cudaExtent *)a[2], a[3]);
}

static int call_for_format(void *call, const word *a)
{
	*(struct cudaChannelFormatDesc *)a[0] =
		((typeof(cudaCreateChannelDesc) *)call)(8, 16, 0, 0, cudaChannelFormatKindUnsigned);
	return 0;
}

static word format_result(void)
{
	call_through(call_for_format);
	return output("desc", sizeof(struct cudaChannelFormatDesc), show_format);
}

static word own_array(void)
{
	CUarray made = NULL;

	MUST(cuArrayCreate(&made, &(CUDA_ARRAY_DESCRIPTOR){ 8, 8, CU_AD_FORMAT_FLOAT, 1 }));
	return (word)made;
}

static word array_arg(void)
{
	return ARG("array", array(), NULL, line());
}

ENTRY("cudaCreateChannelDesc", NULL, normally(format_result));
ENTRY("cudaMallocArray", show_new_array, out_handle("array"), format_pointer(), WIDTH, HEIGHT,
      flags("flags", 0, 4));
ENTRY("cudaMalloc3DArray", show_new_array, out_handle("array"), format_pointer(),
      (call_through(call_with_extent), NEW(struct cudaExtent, WIDTH, HEIGHT, DEPTH)),
      flags("flags", 0, 4));
ENTRY("cuArrayCreate_v2", show_new_array, out_handle("array"),
      or_null("desc", NEW(CUDA_ARRAY_DESCRIPTOR, WIDTH, HEIGHT, driver_format(), channels())));
ENTRY("cuArray3DCreate_v2", show_new_array, out_handle("array"),
      or_null("desc", NEW(CUDA_ARRAY3D_DESCRIPTOR, WIDTH, HEIGHT, DEPTH, driver_format(),
			  channels(), flags("flags", 0, 4))));
ENTRY("cudaFreeArray cuArrayDestroy", NULL, ARG("array", own_array(), NULL));
ENTRY("cudaArrayGetInfo", NULL, output("desc", sizeof(struct cudaChannelFormatDesc), show_format),
      output("extent", sizeof(struct cudaExtent), show_extent), out_int("flags"), array_arg());
ENTRY("cudaGetChannelDesc", NULL, output("desc", sizeof(struct cudaChannelFormatDesc), show_format),
      array_arg());
ENTRY("cuArrayGetDescriptor_v2", NULL,
      output("desc", sizeof(CUDA_ARRAY_DESCRIPTOR), show_flat_array), array_arg());
ENTRY("cuArray3DGetDescriptor_v2", NULL,
      output("desc", sizeof(CUDA_ARRAY3D_DESCRIPTOR), show_array), array_arg());
ENTRY("cudaDeviceGetTexture1DLinearMaxWidth", NULL, out_any("width"), format_pointer(),
      ordinal_arg("device"));
ENTRY("cuDeviceGetTexture1DLinearMaxWidth", NULL, out_any("width"), driver_format(), channels(),
      ordinal_arg("device"));

/* The two APIs' structs agree as far as a resource that is an array goes. */
static word array_resource(void)
{
	return or_null("resource",
		       NEW(CUDA_RESOURCE_DESC, ARG("type", CU_RESOURCE_TYPE_ARRAY, 9),
			   .res.array.hArray = POINTER(ARG("array", array(), NULL, source_array())),
			   .flags = ARG("resource flags", 0, 1)));
}

static word texel_memory(void)
{
	return ARG("memory", device(), NULL, device() + 4, device() + 256, device() + 512,
		   pageable(), managed());
}

static word linear_resource(void)
{
	size_t size = ARG("size", 1024, 0, 6, 2 * SIZE, 1ul << 40);

	if (is_driver_call())
		return NEW(CUDA_RESOURCE_DESC, CU_RESOURCE_TYPE_LINEAR,
			   .res.linear = { texel_memory(), driver_format(), channels(), size });
	return NEW(struct cudaResourceDesc, cudaResourceTypeLinear,
		   .res.linear = { POINTER(texel_memory()), format(), size });
}

static word pitched_resource(void)
{
	size_t width = ARG("width", 8, 0, PITCH), height = ARG("height", 8, 0, 64);
	size_t pitch = ARG("pitch", PITCH, 0, 32, 36, 48);

	if (is_driver_call())
		return NEW(CUDA_RESOURCE_DESC, CU_RESOURCE_TYPE_PITCH2D,
			   .res.pitch2D = { texel_memory(), CU_AD_FORMAT_FLOAT, 1, width, height,
					    pitch });
	return NEW(struct cudaResourceDesc, cudaResourceTypePitch2D,
		   .res.pitch2D = { POINTER(texel_memory()), format(), width, height, pitch });
}

static word sampler(void)
{
	int mode = (int)range("address mode", 1, 0, 4), filter = (int)range("filter", 0, 1, 2);
	unsigned int anisotropy = ARG("anisotropy", 0, 4, 99);

	if (is_driver_call())
		return or_null("desc", NEW(CUDA_TEXTURE_DESC, { mode, 1, 1 }, filter,
					   flags("flags", 0, 8), anisotropy));
	return or_null("desc", NEW(struct cudaTextureDesc, { mode, 1, 1 }, filter,
				   range("read mode", 0, 1, 2), ARG("sRGB", 0, 1),
				   .normalizedCoords = ARG("normalized", 0, 1),
				   .maxAnisotropy = anisotropy));
}

static void show_sampler(const void *value)
{
	const struct cudaTextureDesc *runtime = value;
	const CUDA_TEXTURE_DESC *driver = value;

	say("%d,%d,", driver->addressMode[0], driver->filterMode);
	if (is_driver_call())
		say("%#x,%u", driver->flags, driver->maxAnisotropy);
	else
		say("%d,%d,%u", runtime->readMode, runtime->normalizedCoords,
		    runtime->maxAnisotropy);
}

static void show_new_texture(void)
{
	word made = result_of("object");
	char desc[sizeof(CUDA_TEXTURE_DESC)] __attribute__((aligned(8))) = {};

	if (is_driver_call())
		cuTexObjectGetTextureDesc(POINTER(desc), made);
	else
		cudaGetTextureObjectTextureDesc(POINTER(desc), made);
	say(" ");
	show_sampler(desc);
	cuTexObjectDestroy(made);
}

static void show_resource(const void *value)
{
	const CUDA_RESOURCE_DESC *desc = value;

	say("%d,%s", desc->resType, name_of((word)desc->res.array.hArray));
}

static word texture(void)
{
	CUDA_TEXTURE_DESC desc = { { 1, 1, 1 }, 1, CU_TRSF_NORMALIZED_COORDINATES };
	CUtexObject made = 0;

	MUST(cuTexObjectCreate(&made, POINTER(normally(array_resource)), &desc, NULL));
	return ARG("object", made, 0);
}

static word surface(void)
{
	CUsurfObject made = 0;

	MUST(cuSurfObjectCreate(&made, POINTER(normally(array_resource))));
	return ARG("object", made, 0);
}

ENTRY("cudaCreateTextureObject cuTexObjectCreate", show_new_texture, out_any("object"),
      array_resource(), sampler(), 0);
ENTRY("cudaCreateTextureObject/linear cuTexObjectCreate/linear", show_new_texture,
      out_any("object"), linear_resource(), sampler(), 0);
ENTRY("cudaCreateTextureObject/pitched cuTexObjectCreate/pitched", show_new_texture,
      out_any("object"), pitched_resource(), normally(sampler), 0);
ENTRY("cudaDestroyTextureObject cuTexObjectDestroy", NULL, texture());
ENTRY("cudaGetTextureObjectResourceDesc cuTexObjectGetResourceDesc", NULL,
      output("desc", sizeof(CUDA_RESOURCE_DESC), show_resource), texture());
ENTRY("cudaGetTextureObjectTextureDesc cuTexObjectGetTextureDesc", NULL,
      output("desc", sizeof(CUDA_TEXTURE_DESC), show_sampler), texture());
ENTRY("cudaCreateSurfaceObject cuSurfObjectCreate", NULL, out_any("object"), array_resource());
ENTRY("cudaCreateSurfaceObject/linear cuSurfObjectCreate/linear", NULL, out_any("object"),
      normally(linear_resource));
ENTRY("cudaDestroySurfaceObject cuSurfObjectDestroy", NULL, surface());
ENTRY("cudaGetSurfaceObjectResourceDesc cuSurfObjectGetResourceDesc", NULL,
      output("desc", sizeof(CUDA_RESOURCE_DESC), show_resource), surface());
