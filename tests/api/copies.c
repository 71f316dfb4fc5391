// SPDX-License-Identifier: MIT
/* Entries for copies and fills. A call that takes no stream ignores the one after its arguments. */
#include "fixtures.h"

#define TO_DEVICE kind_arg(cudaMemcpyHostToDevice)
#define TO_HOST kind_arg(cudaMemcpyDeviceToHost)
#define ON_DEVICE kind_arg(cudaMemcpyDeviceToDevice)

/* Two entries: for calls that wait, and for their forms that take a stream. */
#define COPY(plain, async, ...)          \
	ENTRY(plain, NULL, __VA_ARGS__); \
	ENTRY(async, NULL, __VA_ARGS__, stream_arg())

static word to_device(void)
{
	return device_pointer("dst", device());
}

static word from_device(void)
{
	return device_pointer("src", source());
}

static word to_host(void)
{
	return ARG("dst", pinned(), NULL, pageable(), device(), managed(), pinned() + SIZE - 4);
}

static word from_host(void)
{
	return host_pointer("src", pinned());
}

static word pitch(const char *label)
{
	return ARG(label, PITCH, 0, 8, 65, 66, 1ul << 32);
}

static word width(void)
{
	return ARG("width", 16, 0, 3, PITCH + 4);
}

static word height(void)
{
	return ARG("height", 2, 0, 1, SIZE / PITCH + 1);
}

static word offset(const char *label)
{
	return ARG(label, 8, 1, SIZE - 4, SIZE_MAX);
}

COPY("cudaMemcpy", "cudaMemcpyAsync", to_device(), from_host(), size_arg(), TO_DEVICE);
COPY("cudaMemcpy/back", "cudaMemcpyAsync/back", to_host(), from_device(), size_arg(), TO_HOST);
COPY("cudaMemcpy/device", "cudaMemcpyAsync/device", to_device(), from_device(), size_arg(),
     ON_DEVICE);
ENTRY("cudaMemcpy/pageable", NULL, device(), pageable(), size_arg(), TO_DEVICE);
ENTRY("cudaMemcpy/empty", NULL, or_null("dst", device()), or_null("src", pinned()), 0, TO_DEVICE);
COPY("cuMemcpy cuMemcpyDtoD_v2", "cuMemcpyAsync cuMemcpyDtoDAsync_v2", to_device(), from_device(),
     size_arg());
COPY("cuMemcpyHtoD_v2", "cuMemcpyHtoDAsync_v2", to_device(), from_host(), size_arg());
COPY("cuMemcpyDtoH_v2", "cuMemcpyDtoHAsync_v2", to_host(), from_device(), size_arg());
COPY("cudaMemcpyPeer", "cudaMemcpyPeerAsync", to_device(), ordinal_arg("dst device"), from_device(),
     ordinal_arg("src device"), size_arg());
COPY("cuMemcpyPeer", "cuMemcpyPeerAsync", to_device(), context_arg("dst context"), from_device(),
     context_arg("src context"), size_arg());
COPY("cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync", symbol_arg(), from_host(), size_arg(),
     offset("offset"), TO_DEVICE);
COPY("cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync", to_host(), symbol_arg(), size_arg(),
     offset("offset"), TO_HOST);

COPY("cudaMemcpy2D", "cudaMemcpy2DAsync", to_device(), pitch("dst pitch"), from_host(),
     pitch("src pitch"), width(), height(), TO_DEVICE);
ENTRY("cudaMemcpy2D/back", NULL, to_host(), pitch("dst pitch"), from_device(), pitch("src pitch"),
      width(), height(), TO_HOST);
ENTRY("cudaMemcpy2D/row", NULL, device(), pitch("dst pitch"), pinned(), pitch("src pitch"), width(),
      1, cudaMemcpyHostToDevice);

static word copy_2d(size_t rows)
{
	return or_null("params",
		       NEW(CUDA_MEMCPY2D, ARG("src x", 0, 4, PITCH - 4), ARG("src y", 0, 1, 16),
			   range("src type", CU_MEMORYTYPE_HOST, 0, 4), POINTER(from_host()),
			   source(), POINTER(source_array()), pitch("src pitch"),
			   ARG("dst x", 0, 4, PITCH - 4), ARG("dst y", 0, 1, 16),
			   range("dst type", CU_MEMORYTYPE_DEVICE, 0, 4), POINTER(pageable()),
			   to_device(), POINTER(array()), pitch("dst pitch"), width(), rows));
}

COPY("cuMemcpy2D_v2 cuMemcpy2DUnaligned_v2", "cuMemcpy2DAsync_v2", copy_2d(height()));
ENTRY("cuMemcpy2D_v2/row", NULL, copy_2d(1));

/* Where there is an array, the runtime API counts in texels. */
static word array_copy(bool to_array)
{
	struct cudaPitchedPtr box = { POINTER(pinned()), ARG("pitch", PITCH, 0, 16), PITCH,
				      ARG("rows", 4, 0) };

	return NEW(struct cudaMemcpy3DParms, to_array ? NULL : POINTER(source_array()),
		   { ARG("src x", 0, 4) }, to_array ? box : (struct cudaPitchedPtr){},
		   to_array ? POINTER(array()) : NULL, { ARG("dst x", 0, 4) },
		   to_array ? (struct cudaPitchedPtr){} : box, { 8, ARG("height", 2, 1), 1 },
		   kind_arg(cudaMemcpyDefault));
}

ENTRY("cudaMemcpy3D/in", NULL, array_copy(true));
ENTRY("cudaMemcpy3D/out", NULL, array_copy(false));
ENTRY("cudaMemcpy3D/row", NULL,
      NEW(struct cudaMemcpy3DParms, .srcPos.x = ARG("src x", 0, PITCH - 4),
	  .srcPtr = { POINTER(source()), ARG("pitch", PITCH, 0, 8), PITCH, ARG("rows", 1, 0) },
	  .dstPtr = { POINTER(device()), PITCH, PITCH, 1 }, { 16, ARG("height", 1, 2), 1 },
	  cudaMemcpyDeviceToDevice));

ENTRY("cuMemcpy3D_v2/slice", NULL,
      NEW(CUDA_MEMCPY3D, .srcY = ARG("src y", 0, 1), .srcMemoryType = CU_MEMORYTYPE_DEVICE,
	  .srcDevice = source(), .srcPitch = PITCH, .srcHeight = ARG("rows", 2, 0, 1),
	  .dstMemoryType = CU_MEMORYTYPE_DEVICE, .dstDevice = device(), .dstPitch = PITCH,
	  .WidthInBytes = 16, 2, 1));
ENTRY("cudaMemcpy3D/slice", NULL,
      NEW(struct cudaMemcpy3DParms, .srcPos = { 0, ARG("src y", 0, 1), ARG("src z", 0, 1) },
	  .srcPtr = { POINTER(source()), PITCH, ARG("xsize", PITCH, 0, 8), ARG("rows", 2, 0, 1) },
	  .dstPtr = { POINTER(device()), PITCH }, { 16, 2, 1 }, cudaMemcpyDeviceToDevice));

static word copy_3d_peer(void)
{
	const struct cudaMemcpy3DParms *plain = POINTER(copy_3d());
	CUDA_MEMCPY3D_PEER *peer = POINTER(plain);

	if (!plain)
		return 0;
	if (!is_driver_call())
		return NEW(struct cudaMemcpy3DPeerParms, plain->srcArray, plain->srcPos,
			   plain->srcPtr, (int)ordinal_arg("src device"), plain->dstArray,
			   plain->dstPos, plain->dstPtr, (int)ordinal_arg("dst device"),
			   plain->extent);
	peer->srcContext = POINTER(context_arg("src context"));
	peer->dstContext = POINTER(context_arg("dst context"));
	return (word)peer;
}

COPY("cudaMemcpy3D cuMemcpy3D_v2", "cudaMemcpy3DAsync cuMemcpy3DAsync_v2", copy_3d());
COPY("cudaMemcpy3DPeer cuMemcpy3DPeer", "cudaMemcpy3DPeerAsync cuMemcpy3DPeerAsync",
     copy_3d_peer());

#define DST_SPOT \
	or_null("dst", array()), ARG("dst x", 4, 1, PITCH - 4, PITCH), ARG("dst y", 1, 15, 16)
#define SRC_SPOT                                                              \
	or_null("src", source_array()), ARG("src x", 4, 1, PITCH - 4, PITCH), \
		ARG("src y", 1, 15, 16)

COPY("cudaMemcpy2DToArray", "cudaMemcpy2DToArrayAsync", DST_SPOT, from_host(), pitch("pitch"),
     width(), height(), TO_DEVICE);
COPY("cudaMemcpy2DFromArray", "cudaMemcpy2DFromArrayAsync", to_host(), pitch("pitch"), SRC_SPOT,
     width(), height(), TO_HOST);
ENTRY("cudaMemcpy2DArrayToArray", NULL, DST_SPOT, SRC_SPOT, width(), height(), ON_DEVICE);
COPY("cudaMemcpyToArray", "cudaMemcpyToArrayAsync", DST_SPOT, from_host(), size_arg(), TO_DEVICE);
COPY("cudaMemcpyFromArray", "cudaMemcpyFromArrayAsync", to_host(), SRC_SPOT, size_arg(), TO_HOST);
ENTRY("cudaMemcpyArrayToArray", NULL, DST_SPOT, SRC_SPOT, size_arg(), ON_DEVICE);

#define DST_LINE ARG("dst", line(), NULL, array()), offset("dst offset")
#define SRC_LINE ARG("src", source_line(), NULL, source_array()), offset("src offset")

COPY("cuMemcpyHtoA_v2", "cuMemcpyHtoAAsync_v2", DST_LINE, from_host(), size_arg());
COPY("cuMemcpyAtoH_v2", "cuMemcpyAtoHAsync_v2", to_host(), SRC_LINE, size_arg());
ENTRY("cuMemcpyDtoA_v2", NULL, DST_LINE, from_device(), size_arg());
ENTRY("cuMemcpyAtoD_v2", NULL, to_device(), SRC_LINE, size_arg());
ENTRY("cuMemcpyAtoA_v2", NULL, DST_LINE, SRC_LINE, size_arg());

COPY("cudaMemset cuMemsetD8_v2 cuMemsetD16_v2 cuMemsetD32_v2",
     "cudaMemsetAsync cuMemsetD8Async cuMemsetD16Async cuMemsetD32Async", to_device(), 0x5a,
     size_arg());
COPY("cudaMemset2D cuMemsetD2D8_v2 cuMemsetD2D16_v2 cuMemsetD2D32_v2",
     "cudaMemset2DAsync cuMemsetD2D8Async cuMemsetD2D16Async cuMemsetD2D32Async", to_device(),
     pitch("pitch"), 0x5a, width(), height());
ENTRY("cudaMemset2D/row cuMemsetD2D32_v2/row", NULL, device(), pitch("pitch"), 0x5a, width(), 1);

static int call_with_box(void *call, const word *a)
{
	return ((int (*)(struct cudaPitchedPtr, int, struct cudaExtent, word))call)(
		*(struct cudaPitchedPtr *)a[0], (int)a[1], *(struct cudaExtent *)a[2], a[3]);
}

static word box(void)
{
	call_through(call_with_box);
	return NEW(struct cudaPitchedPtr, POINTER(to_device()), pitch("pitch"),
		   ARG("xsize", PITCH, 0), ARG("ysize", 4, 0, 1));
}

COPY("cudaMemset3D", "cudaMemset3DAsync", box(), 0x5a,
     NEW(struct cudaExtent, width(), height(), ARG("depth", 2, 0, 1)));

ENTRY("cudaMemset3D/slice", NULL, box(), 0x5a, NEW(struct cudaExtent, 16, 2, 1));
ENTRY("cudaMemset3D/row", NULL, box(), 0x5a, NEW(struct cudaExtent, 16, 1, 1));

ENTRY("cuStreamWriteValue32_v2 ~cuStreamWriteValue32 cuStreamWriteValue64_v2 ~cuStreamWriteValue64",
      NULL, stream_arg(), to_device(), 7, flags("flags", 0, 2));
