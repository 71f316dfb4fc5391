// SPDX-License-Identifier: MIT
/* What each error means. The two APIs give an error the same number, and so the same text. */
#include "core.h"
#include "cuda/driver_types.h"
#include "cuda/api/driver_device.h"

#define OF_LIBVGPU(name, number, text) { number, text },

static const struct {
	int error;
	const char *text;
} texts[] = {
	/* clang-format off */
	{ cudaSuccess, "no error" },
	VGPU_ERRORS(OF_LIBVGPU)
	{ cudaErrorCudartUnloading, "CUDA is shutting down with the process" },
	{ cudaErrorProfilerDisabled, "another tool has turned profiling off" },
	{ cudaErrorProfilerNotInitialized, "the profiler was not set up" },
	{ cudaErrorProfilerAlreadyStarted, "the profiler is running already" },
	{ cudaErrorProfilerAlreadyStopped, "the profiler is not running" },
	{ cudaErrorInvalidHostPointer, "the pointer is not to suitable host memory" },
	{ cudaErrorInvalidDevicePointer, "the pointer is not to suitable device memory" },
	{ cudaErrorInvalidTexture, "there is no such texture" },
	{ cudaErrorInvalidTextureBinding, "the texture is not bound to suitable memory" },
	{ cudaErrorAddressOfConstant, "the program took the address of a constant variable" },
	{ cudaErrorTextureFetchFailed, "a texture could not be read" },
	{ cudaErrorTextureNotBound, "the texture has no memory" },
	{ cudaErrorSynchronizationError, "waiting for the device failed" },
	{ cudaErrorMixedDeviceExecution, "emulated code was mixed with real device code" },
	{ cudaErrorNotYetImplemented, "this version lacks the call" },
	{ cudaErrorMemoryValueTooLarge, "an emulated pointer does not fit in 32 bits" },
	{ cudaErrorStubLibrary, "the program loaded a library that is only for linking" },
	{ cudaErrorInsufficientDriver, "the driver is older than the runtime needs" },
	{ cudaErrorCallRequiresNewerDriver, "the driver is too old for this call" },
	{ cudaErrorInvalidSurface, "there is no such surface" },
	{ cudaErrorDuplicateVariableName, "two device variables have the same name" },
	{ cudaErrorDuplicateTextureName, "two textures have the same name" },
	{ cudaErrorDuplicateSurfaceName, "two surfaces have the same name" },
	{ cudaErrorDevicesUnavailable, "no device will take this process now" },
	{ cudaErrorIncompatibleDriverContext, "the runtime cannot use the current context" },
	{ cudaErrorMissingConfiguration, "a kernel was called without a grid and a block" },
	{ cudaErrorPriorLaunchFailure, "an earlier launch failed" },
	{ cudaErrorLaunchMaxDepthExceeded, "child launches are nested too deeply" },
	{ cudaErrorLaunchFileScopedTex, "a child kernel cannot use a texture reference" },
	{ cudaErrorLaunchFileScopedSurf, "a child kernel cannot use a surface reference" },
	{ cudaErrorSyncDepthExceeded, "a kernel waited for children at a depth beyond the limit" },
	{ cudaErrorLaunchPendingCountExceeded, "more child launches are unfinished than the limit allows" },
	{ cudaErrorDeviceNotLicensed, "the device has no licence for this use" },
	{ cudaErrorSoftwareValidityNotEstablished, "the software failed its check of itself" },
	{ cudaErrorStartupFailure, "the runtime could not start" },
	{ CUDA_ERROR_CONTEXT_ALREADY_CURRENT, "the context is the current one already" },
	{ cudaErrorMapBufferObjectFailed, "the buffer could not be mapped" },
	{ cudaErrorUnmapBufferObjectFailed, "the buffer could not be unmapped" },
	{ cudaErrorArrayIsMapped, "the array cannot be destroyed while it is mapped" },
	{ cudaErrorAlreadyMapped, "the resource was mapped before" },
	{ cudaErrorAlreadyAcquired, "the resource was acquired before" },
	{ cudaErrorNotMapped, "the resource must be mapped first" },
	{ cudaErrorNotMappedAsArray, "the resource is mapped, but is no array" },
	{ cudaErrorNotMappedAsPointer, "the resource is mapped, but has no address" },
	{ cudaErrorECCUncorrectable, "device memory is corrupt beyond repair" },
	{ cudaErrorDeviceAlreadyInUse, "another thread has the device to itself" },
	{ cudaErrorPeerAccessUnsupported, "these devices cannot reach each other's memory" },
	{ cudaErrorInvalidGraphicsContext, "the graphics context cannot be used" },
	{ cudaErrorNvlinkUncorrectable, "a link between devices corrupted data beyond repair" },
	{ cudaErrorJitCompilerNotFound, "the library that compiles PTX is missing" },
	{ cudaErrorUnsupportedPtxVersion, "the PTX is of a version that the driver does not know" },
	{ cudaErrorJitCompilationDisabled, "compiling PTX has been turned off" },
	{ cudaErrorUnsupportedExecAffinity, "the device cannot limit a context in that way" },
	{ cudaErrorUnsupportedDevSideSync, "kernels cannot wait for their children on this device" },
	{ cudaErrorContained, "the device faulted, and the process must start again to use it" },
	{ cudaErrorInvalidSource, "the kernel's source cannot be used" },
	{ cudaErrorSharedObjectSymbolNotFound, "a shared library lacks a symbol that is needed" },
	{ cudaErrorSharedObjectInitFailed, "a shared library could not start" },
	{ cudaErrorLossyQuery, "this form of the call would leave out part of the answer" },
	{ cudaErrorLaunchIncompatibleTexturing, "the kernel uses textures in a mode that does not fit" },
	{ cudaErrorSetOnActiveProcess, "the setting cannot change once the context is in use" },
	{ cudaErrorTooManyPeers, "the device has as many peers as it can" },
	{ cudaErrorInvalidAddressSpace, "a kernel used an address in the wrong kind of memory" },
	{ cudaErrorTensorMemoryLeak, "a kernel ended without freeing its tensor memory" },
	{ cudaErrorSystemNotReady, "the services that the device needs are not running" },
	{ cudaErrorSystemDriverMismatch, "the library and the kernel's driver are of different versions" },
	{ cudaErrorCompatNotSupportedOnDevice, "the compatibility library does not work with this device" },
	{ cudaErrorMpsConnectionFailed, "the multi-process service cannot be reached" },
	{ cudaErrorMpsRpcFailure, "a request to the multi-process service failed" },
	{ cudaErrorMpsServerNotReady, "the multi-process service takes no requests yet" },
	{ cudaErrorMpsMaxClientsReached, "the multi-process service has no room for another client" },
	{ cudaErrorMpsMaxConnectionsReached, "the multi-process service has no room for another connection" },
	{ cudaErrorMpsClientTerminated, "the multi-process service has ended this client" },
	{ cudaErrorCdpNotSupported, "kernels cannot launch kernels in this setting" },
	{ cudaErrorCdpVersionMismatch, "two versions of dynamic parallelism were mixed" },
	{ cudaErrorTimeout, "the wait took too long" },
	{ cudaErrorExternalDevice, "a device that CUDA does not control reported an error" },
	{ cudaErrorFunctionNotLoaded, "the kernel must be loaded first" },
	{ cudaErrorInvalidResourceType, "a resource is of the wrong kind for this call" },
	{ cudaErrorInvalidResourceConfiguration, "the resources do not suffice, or do not go together" },
	{ CUDA_ERROR_KEY_ROTATION, "the encryption keys could not be replaced" },
	{ cudaErrorApiFailureBase, "the driver gave an error that the runtime does not know" },
	/* clang-format on */
};

const char *vcu_error_text(int error)
{
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (texts[i].error == error)
			return texts[i].text;
	return NULL;
}
