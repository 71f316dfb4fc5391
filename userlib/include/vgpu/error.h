/* SPDX-License-Identifier: MIT */
/* Error codes and messages. */
#ifndef VGPU_API_ERROR_H
#define VGPU_API_ERROR_H

#include "types.h"

/* X(name, number, text) */
#define VGPU_ERRORS(X)                                                                             \
	X(InvalidValue, 1, "invalid argument")                                                     \
	X(MemoryAllocation, 2, "out of memory")                                                    \
	X(InitializationError, 3, "initialization error")                                          \
	X(InvalidConfiguration, 9, "invalid configuration argument")                               \
	X(InvalidPitchValue, 12, "invalid pitch argument")                                         \
	X(InvalidSymbol, 13, "invalid device symbol")                                              \
	X(InvalidChannelDescriptor, 20, "invalid channel descriptor")                              \
	X(InvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                         \
	X(InvalidFilterSetting, 26, "linear filtering not supported for non-float type")           \
	X(InvalidNormSetting, 27, "read as normalized float not supported for data type")          \
	X(InvalidDeviceFunction, 98, "invalid device function")                                    \
	X(NoDevice, 100, "no vgpu device is detected")                                             \
	X(InvalidDevice, 101, "invalid device ordinal")                                            \
	X(InvalidKernelImage, 200, "device kernel image is invalid")                               \
	X(InvalidContext, 201, "invalid device context")                                           \
	X(NoKernelImageForDevice, 209, "no kernel image is available for execution on the device") \
	X(UnsupportedLimit, 215, "limit is not supported on this architecture")                    \
	X(InvalidPtx, 218, "a PTX JIT compilation failed")                                         \
	X(UnsupportedPtxVersion, 222, "the PTX has a version that is not known")                   \
	X(FileNotFound, 301, "file not found")                                                     \
	X(OperatingSystem, 304, "OS call failed or operation not supported on this OS")            \
	X(InvalidResourceHandle, 400, "invalid resource handle")                                   \
	X(IllegalState, 401, "the operation cannot be performed in the present state")             \
	X(SymbolNotFound, 500, "named symbol not found")                                           \
	X(NotReady, 600, "device not ready")                                                       \
	X(IllegalAddress, 700, "an illegal memory access was encountered")                         \
	X(LaunchOutOfResources, 701, "too many resources requested for launch")                    \
	X(LaunchTimeout, 702, "the launch timed out and was terminated")                           \
	X(PeerAccessAlreadyEnabled, 704, "peer access is already enabled")                         \
	X(PeerAccessNotEnabled, 705, "peer access has not been enabled")                           \
	X(ContextIsDestroyed, 709, "context is destroyed")                                         \
	X(Assert, 710, "device-side assert triggered")                                             \
	X(HostMemoryAlreadyRegistered, 712, "part or all of the memory range is already mapped")   \
	X(HostMemoryNotRegistered, 713,                                                            \
	  "pointer does not correspond to a registered memory region")                             \
	X(HardwareStackError, 714, "hardware stack error")                                         \
	X(IllegalInstruction, 715, "an illegal instruction was encountered")                       \
	X(MisalignedAddress, 716, "misaligned address")                                            \
	X(InvalidPc, 718, "invalid program counter")                                               \
	X(LaunchFailure, 719, "unspecified launch failure")                                        \
	X(CooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")                 \
	X(NotPermitted, 800, "operation not permitted")                                            \
	X(NotSupported, 801, "operation not supported")                                            \
	X(StreamCaptureUnsupported, 900, "operation not permitted when stream is capturing")       \
	X(StreamCaptureInvalidated, 901,                                                           \
	  "operation failed due to a previous error during capture")                               \
	X(StreamCaptureMerge, 902, "operation would merge separate capture sequences")             \
	X(StreamCaptureUnmatched, 903, "capture was not ended in the stream where it began")       \
	X(StreamCaptureUnjoined, 904, "capturing stream has unjoined work")                        \
	X(StreamCaptureIsolation, 905, "dependency created on uncaptured work in another stream")  \
	X(StreamCaptureImplicit, 906, "the legacy stream would depend on a capturing stream")      \
	X(CapturedEvent, 907, "operation not permitted on an event recorded in a capture")         \
	X(StreamCaptureWrongThread, 908, "capture was not ended by the thread that began it")      \
	X(GraphExecUpdateFailure, 910, "the graph differs in more than an update can change")      \
	X(InvalidClusterSize, 912, "the launch's clusters have a size that cannot be used")        \
	X(Unknown, 999, "unknown error")

/*
 * A fault or a timeout on the device is sticky: every later call that needs the context returns it,
 * until vgpuDeviceReset() or vgpuCtxDestroy().
 */
typedef enum vgpuError {
	vgpuSuccess = 0,
#define VGPU_ERROR_ENUM(name, number, text) vgpuError##name = (number),
	VGPU_ERRORS(VGPU_ERROR_ENUM)
#undef VGPU_ERROR_ENUM
} vgpuError_t;

VGPU_API const char *vgpuGetErrorName(vgpuError_t error);
VGPU_API const char *vgpuGetErrorString(vgpuError_t error);

/* The last error of this thread other than vgpuErrorNotReady. Get also clears it. */
VGPU_API vgpuError_t vgpuGetLastError(void);
VGPU_API vgpuError_t vgpuPeekAtLastError(void);

/* What exactly caused that error, or "". The text stays until this thread's next error. */
VGPU_API const char *vgpuGetLastErrorMessage(void);

/* For layers on libvgpu: makes @error the last one, with a message, and returns it. */
VGPU_API vgpuError_t vgpuSetLastError(vgpuError_t error, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#endif
