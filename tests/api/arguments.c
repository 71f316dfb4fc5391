// SPDX-License-Identifier: MIT
/* The kinds of argument that many entries have. */
#include "fixtures.h"

/* A per-thread form differs only in what the NULL stream means. */
word stream_arg(void)
{
	if (is_per_thread_call())
		return 0;
	return ARG("stream", shared.stream, NULL, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD);
}

word ordinal_arg(const char *label)
{
	return ARG(label, 0, -1, 99);
}

word context_arg(const char *label)
{
	return or_null(label, (word)shared.context);
}

word device_pointer(const char *label, word normal)
{
	return ARG(label, normal, NULL, pageable(), pinned(), managed(), freed(), normal + 1,
		   normal + SIZE - 4);
}

word host_pointer(const char *label, word normal)
{
	return ARG(label, normal, NULL, pageable() + 1024, source() + 1024, managed() + 1024,
		   pinned() + SIZE - 4);
}

word size_arg(void)
{
	return ARG("size", 64, 0, 3, SIZE, SIZE + 4);
}

word kind_arg(enum cudaMemcpyKind normal)
{
	return range("kind", normal, cudaMemcpyHostToHost, cudaMemcpyDefault);
}

word symbol_arg(void)
{
	table();
	return ARG("symbol", shadow, NULL, &stub, device());
}

word function_arg(void)
{
	if (is_driver_call())
		return ARG("function", shared.function, NULL, shared.kernel);
	return ARG("function", &stub, NULL, shared.kernel, shared.function, shadow);
}

word kernel_arguments(void)
{
	return or_null("arguments", LIST(word, NEW(word, device()), NEW(int, 5)));
}

static word attribute(int id, int x, int y, int z)
{
	return NEW(cudaLaunchAttribute, id, .val.clusterDim = { x, y, z });
}

static word window(size_t size, float ratio, int hit, int miss)
{
	return NEW(cudaLaunchAttribute, cudaLaunchAttributeAccessPolicyWindow,
		   .val.accessPolicyWindow = { POINTER(device()), size, ratio, hit, miss });
}

/* A cudaLaunchAttribute. Streams, launches and kernel nodes each take some of these. */
word launch_attribute(void)
{
	word made = ARG("window", 0, window(0, 0, 0, 0), window(1024, 0.5, 2, 1),
			window(1024, 2, 2, 1), window(1024, -1, 2, 1), window(1024, 0.5, 9, 1),
			window(1024, 0.5, 1, 2), window(HUGE_SIZE, 0.5, 2, 1));

#define VALUE(x) attribute(id, x, 0, 0)
	for (int id = 0; id <= 18; id++) {
		static const char *const labels[] = {
			[0] = "ignore",	       [2] = "cooperative",   [3] = "policy",
			[5] = "scheduling",    [6] = "overlap",	      [8] = "priority",
			[9] = "domain map",    [10] = "domain",	      [14] = "carveout",
			[15] = "attribute 15", [18] = "attribute 18",
		};

		if (labels[id])
			made = ARG(labels[id], 0, VALUE(0), VALUE(1), VALUE(3), VALUE(200)) ?: made;
	}
	made = ARG("cluster", 0, attribute(4, 0, 0, 0), attribute(4, 1, 1, 1)) ?: made;
	return made ?: attribute(cudaLaunchAttributePriority, -1, 0, 0);
}

/* The runtime API's or the driver API's description of a copy from source() to device(). */
word copy_3d(void)
{
	word src = device_pointer("src", source()), dst = device_pointer("dst", device());
	word src_array = ARG("src array", NULL, source_array());
	word dst_array = ARG("dst array", NULL, array());
	size_t src_pitch = ARG("src pitch", PITCH, 0, 8, 17),
	       dst_pitch = ARG("dst pitch", PITCH, 0, 8);
	size_t src_rows = ARG("src rows", 4, 0, 1), dst_rows = ARG("dst rows", 4, 0, 1);
	struct cudaPos from = { ARG("src x", 0, 4, PITCH - 4), ARG("src y", 0, 1, 3),
				ARG("src z", 0, 1, 4) };
	struct cudaPos to = { ARG("dst x", 4, 1, PITCH - 4), ARG("dst y", 0, 3),
			      ARG("dst z", 0, 4) };
	struct cudaExtent extent = { ARG("width", 16, 0, PITCH + 4), ARG("height", 2, 0, 1, 5),
				     ARG("depth", src_array || dst_array ? 1 : 2, 0, 1, 5) };

	if (!is_driver_call())
		return or_null("params",
			       NEW(struct cudaMemcpy3DParms, POINTER(src_array), from,
				   { src_array ? NULL : POINTER(src), src_pitch, PITCH, src_rows },
				   POINTER(dst_array), to,
				   { dst_array ? NULL : POINTER(dst), dst_pitch, PITCH, dst_rows },
				   extent, kind_arg(cudaMemcpyDeviceToDevice)));
	return or_null("params", NEW(CUDA_MEMCPY3D, from.x, from.y, from.z, ARG("src LOD", 0, 1),
				     src_array ? CU_MEMORYTYPE_ARRAY : range("src type", 2, 0, 4),
				     POINTER(pinned()), src, POINTER(src_array), NULL, src_pitch,
				     src_rows, to.x, to.y, to.z, ARG("dst LOD", 0, 1),
				     dst_array ? CU_MEMORYTYPE_ARRAY : range("dst type", 2, 0, 4),
				     POINTER(pinned()), dst, POINTER(dst_array), NULL, dst_pitch,
				     dst_rows, extent.width, extent.height, extent.depth));
}

struct cudaMemLocation location_arg(void)
{
	return (struct cudaMemLocation){ range("location", cudaMemLocationTypeDevice, 0, 4),
					 (int)ordinal_arg("location id") };
}

static int host_calls;

static void count_call(void)
{
	host_calls++;
}

word host_function(void)
{
	host_calls = 0;
	return or_null("function", named("host_function", (word)count_call));
}

void count_host_calls(void)
{
	cuCtxSynchronize();
	say(" calls=%d", host_calls);
}

void show_attribute(const void *value)
{
	const cudaLaunchAttributeValue *attribute = value;
	const struct cudaAccessPolicyWindow *policy = &attribute->accessPolicyWindow;

	if ((word)policy->base_ptr == device())
		say("%zu,%g,%d,%d", policy->num_bytes, policy->hitRatio, policy->hitProp,
		    policy->missProp);
	else
		say("%d", attribute->priority);
}
