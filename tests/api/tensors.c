// SPDX-License-Identifier: MIT
/* Tensor maps. tests/async tries the values of their arguments, and what the maps then do. */
#include "fixtures.h"

static CUtensorMap maps[2];

static word map(void)
{
	return ARG("map", maps, NULL, (char *)maps + 16, (char *)maps + 64);
}

static word address(void)
{
	return ARG("address", device(), NULL, device() + 8, pageable());
}

#define TENSOR                                                         \
	CU_TENSOR_MAP_DATA_TYPE_FLOAT32, ARG("rank", 3, 0), address(), \
		or_null("sizes", LIST(cuuint64_t, 16, 4, 4)),          \
		or_null("strides", LIST(cuuint64_t, PITCH / 4, PITCH))
#define STEPS or_null("steps", LIST(cuuint32_t, 1, 1, 1))

static word encoded_map(void)
{
	MUST(cuTensorMapEncodeTiled(maps, CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, POINTER(device()),
				    (cuuint64_t[]){ 16 }, (cuuint64_t[]){ 0 }, (cuuint32_t[]){ 16 },
				    (cuuint32_t[]){ 1 }, 0, 0, 0, 0));
	return ARG("map", maps, NULL, (char *)maps + 16);
}

ENTRY("cuTensorMapEncodeTiled", NULL, map(), TENSOR, or_null("box", LIST(cuuint32_t, 8, 2, 2)),
      STEPS, 0, 0, 0, 0);
ENTRY("cuTensorMapEncodeTiled/line", NULL, normally(map), CU_TENSOR_MAP_DATA_TYPE_UINT8, 1,
      device(), LIST(cuuint64_t, 16), or_null("strides", LIST(cuuint64_t, 0)), LIST(cuuint32_t, 16),
      LIST(cuuint32_t, 1), 0, 0, 0, 0);
ENTRY("cuTensorMapEncodeIm2col", NULL, map(), TENSOR, or_null("lower", LIST(int, 0)),
      or_null("upper", LIST(int, 0)), 8, 4, STEPS, 0, 0, 0, 0);
ENTRY("cuTensorMapReplaceAddress", NULL, encoded_map(), address());
