/* SPDX-License-Identifier: MIT */
/*
 * NVTX: marks, ranges and names for a profiler. No tool of vgpu reads them, so these do what
 * NVIDIA's do while no tool is attached, which is nothing.
 */
#ifndef VGPU_CUDA_NVTX_H
#define VGPU_CUDA_NVTX_H

#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_SUCCESS 0
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

/* clang-format off */
typedef uint64_t nvtxRangeId_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
	NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII, NVTX_MESSAGE_TYPE_UNICODE,
	NVTX_MESSAGE_TYPE_REGISTERED,
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
	NVTX_PAYLOAD_UNKNOWN, NVTX_PAYLOAD_TYPE_UNSIGNED_INT64, NVTX_PAYLOAD_TYPE_INT64,
	NVTX_PAYLOAD_TYPE_DOUBLE, NVTX_PAYLOAD_TYPE_UNSIGNED_INT32, NVTX_PAYLOAD_TYPE_INT32,
	NVTX_PAYLOAD_TYPE_FLOAT,
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
	const char *ascii;
	const wchar_t *unicode;
	nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
	uint16_t version, size;
	uint32_t category;
	int32_t colorType;
	uint32_t color;
	int32_t payloadType, reserved0;
	union payload_t {
		uint64_t ullValue;
		int64_t llValue;
		double dValue;
		uint32_t uiValue;
		int32_t iValue;
		float fValue;
	} payload;
	int32_t messageType;
	nvtxMessageValue_t message;
} nvtxEventAttributes_t;

/* The result of one is @result, as a @T. */
#define __VGPU_NVTX(T, result, name, ...) static __inline__ T name(__VA_ARGS__) { return (T)result; }
#define __VGPU_NVTX_VOID(name, ...) static __inline__ void name(__VA_ARGS__) {}
#define __VGPU_NVTX_NAME(what, ...)							\
	__VGPU_NVTX_VOID(what##A, __VA_ARGS__, const char *name)			\
	__VGPU_NVTX_VOID(what##W, __VA_ARGS__, const wchar_t *name)

#define __VGPU_NVTX_EVENTS(prefix, suffix, ...)						\
	__VGPU_NVTX_VOID(prefix##Mark##suffix, __VA_ARGS__)				\
	__VGPU_NVTX(nvtxRangeId_t, 0, prefix##RangeStart##suffix, __VA_ARGS__)		\
	__VGPU_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, prefix##RangePush##suffix, __VA_ARGS__)

__VGPU_NVTX_EVENTS(nvtx, A, const char *message)
__VGPU_NVTX_EVENTS(nvtx, W, const wchar_t *message)
__VGPU_NVTX_EVENTS(nvtx, Ex, const nvtxEventAttributes_t *event)
__VGPU_NVTX_EVENTS(nvtxDomain, Ex, nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
__VGPU_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, nvtxRangePop, void)
__VGPU_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainRangePop, nvtxDomainHandle_t domain)
__VGPU_NVTX_VOID(nvtxRangeEnd, nvtxRangeId_t range)
__VGPU_NVTX_VOID(nvtxDomainRangeEnd, nvtxDomainHandle_t domain, nvtxRangeId_t range)
__VGPU_NVTX_VOID(nvtxInitialize, const void *reserved)
__VGPU_NVTX(nvtxDomainHandle_t, 0, nvtxDomainCreateA, const char *name)
__VGPU_NVTX(nvtxDomainHandle_t, 0, nvtxDomainCreateW, const wchar_t *name)
__VGPU_NVTX_VOID(nvtxDomainDestroy, nvtxDomainHandle_t domain)
__VGPU_NVTX(nvtxStringHandle_t, 0, nvtxDomainRegisterStringA, nvtxDomainHandle_t domain, const char *text)
__VGPU_NVTX(nvtxStringHandle_t, 0, nvtxDomainRegisterStringW, nvtxDomainHandle_t domain, const wchar_t *text)

__VGPU_NVTX_NAME(nvtxNameCategory, uint32_t category)
__VGPU_NVTX_NAME(nvtxDomainNameCategory, nvtxDomainHandle_t domain, uint32_t category)
__VGPU_NVTX_NAME(nvtxNameOsThread, uint32_t thread)
__VGPU_NVTX_NAME(nvtxNameCudaDevice, int device) __VGPU_NVTX_NAME(nvtxNameCuDevice, int device)
__VGPU_NVTX_NAME(nvtxNameCudaStream, void *stream) __VGPU_NVTX_NAME(nvtxNameCuStream, void *stream)
__VGPU_NVTX_NAME(nvtxNameCudaEvent, void *event) __VGPU_NVTX_NAME(nvtxNameCuEvent, void *event)
__VGPU_NVTX_NAME(nvtxNameCuContext, void *context)

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA
#define nvtxNameCuContext nvtxNameCuContextA
/* clang-format on */

#endif
