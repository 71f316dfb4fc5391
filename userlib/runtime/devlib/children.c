// SPDX-License-Identifier: MIT
/*
 * CUDA's runtime as kernels call it, in place of NVIDIA's. The engine runs a grid's children one at
 * a time in the order of their launches, which is all that any stream or event could ask for, so
 * only the tail stream means anything here. Copies and fills are child kernels too.
 */
#include <stdbool.h>
#include <stddef.h>

#include "state.h"

#define STREAM_TAIL 3
/* What every stream and event gets: any number that is not one of CUDA's own streams. */
#define HANDLE 16
#define NON_BLOCKING_STREAM 1
#define EVENT_WITHOUT_TIMING 2
#define BOX_THREADS 256
#define BOX_BLOCKS 64

/* X(name, number, text) */
#define ERRORS(X)                                                                    \
	X(Success, 0, "no error")                                                    \
	X(ErrorInvalidValue, 1, "invalid argument")                                  \
	X(ErrorMemoryAllocation, 2, "out of memory")                                 \
	X(ErrorInvalidConfiguration, 9, "invalid configuration argument")            \
	X(ErrorLaunchPendingCountExceeded, 69, "too many launches are pending")      \
	X(ErrorInvalidDeviceFunction, 98, "invalid device function")                 \
	X(ErrorInvalidDevice, 101, "invalid device ordinal")                         \
	X(ErrorUnsupportedLimit, 215, "limit is not supported on this architecture") \
	X(ErrorNotSupported, 801, "operation not supported")

enum error {
#define ERROR_ENUM(name, number, text) name = (number),
	ERRORS(ERROR_ENUM)
};

/* The entry points are declared by the programs that call them. */
#pragma clang diagnostic ignored "-Wmissing-prototypes"

/* Each thread has its own. The compiler zeroes small ones when the thread starts. */
#define THREAD __attribute__((address_space(5)))

struct dim3 {
	unsigned int x, y, z;
};

static THREAD enum error last_error;
static THREAD struct prepared_launch own_launch;
static THREAD bool own_launch_taken;

void *malloc(size_t size);
void free(void *pointer);

static inline enum error note(enum error error)
{
	if (error)
		last_error = error;
	return error;
}

enum error __cudaCDP2PeekAtLastError(void)
{
	return last_error;
}

enum error __cudaCDP2GetLastError(void)
{
	enum error error = last_error;

	last_error = Success;
	return error;
}

#define ERROR_NAME(name, number, text) error == (number) ? "cuda" #name:
#define ERROR_TEXT(name, number, text) error == (number) ? (text):

const char *__cudaCDP2GetErrorName(enum error error)
{
	return ERRORS(ERROR_NAME) "unrecognized error code";
}

const char *__cudaCDP2GetErrorString(enum error error)
{
	return ERRORS(ERROR_TEXT) "unrecognized error code";
}

static inline struct vgpu_child_launch describe(const void *kernel, struct dim3 grid,
						struct dim3 block, unsigned int shared_size)
{
	return (struct vgpu_child_launch){
		.kernel = (uintptr_t)kernel,
		.grid = { grid.x, grid.y, grid.z },
		.block = { block.x, block.y, block.z },
		.shared_size = shared_size,
	};
}

/* Not inlined, because libvgpu gives a pool to the programs that reach this name. */
__attribute__((noinline)) enum error __vgpu_launch_child(struct vgpu_child_launch *launch,
							 uintptr_t stream)
{
	unsigned int status;

	launch->flags = stream == STREAM_TAIL ? VGPU_CHILD_TAIL : 0;
	__asm__ volatile("vgpu.launch 0, 0, %0, %1;" : "=r"(status) : "l"(launch) : "memory");

	switch (status) {
	case VGPU_CHILD_LAUNCHED:
		return Success;
	case VGPU_CHILD_NO_KERNEL:
		return note(ErrorInvalidDeviceFunction);
	case VGPU_CHILD_POOL_FULL:
		return note(ErrorLaunchPendingCountExceeded);
	default:
		return note(ErrorInvalidConfiguration);
	}
}

static struct prepared_launch *borrow_launch(void)
{
	struct spare_launches *spares = device_state()->spares;

	/* There are none if the kernel never launches. */
	for (uint32_t tries = 0; spares && tries < spares->count; tries++) {
		uint32_t index = __atomic_fetch_add(&spares->cursor, 1, __ATOMIC_RELAXED);
		struct spare_launch *spare = &spares->at[index % spares->count];

		if (!__atomic_exchange_n(&spare->taken, 1, __ATOMIC_RELAXED)) {
			__nvvm_membar_gl();
			return &spare->prepared;
		}
	}
	note(ErrorLaunchPendingCountExceeded);
	return NULL;
}

/* Working out one launch's arguments can make another, so each needs a buffer of its own. */
static inline struct prepared_launch *take_launch(void)
{
	if (own_launch_taken)
		return borrow_launch();
	own_launch_taken = true;
	return (void *)&own_launch;
}

static struct spare_launch *find_spare(const void *buffer)
{
	struct spare_launches *spares = device_state()->spares;
	size_t index = ((uintptr_t)buffer - (uintptr_t)spares->at) / sizeof(*spares->at);

	if (index >= spares->count || buffer != spares->at[index].prepared.params)
		return NULL;
	return __atomic_fetch_or(&spares->at[index].taken, 0, __ATOMIC_RELAXED) ?
		       &spares->at[index] :
		       NULL;
}

/* A buffer serves one launch, which is as @launch says, or else as was said when it was taken. */
static inline enum error launch_buffer(void *buffer, const struct vgpu_child_launch *launch,
				       uintptr_t stream)
{
	bool own = buffer == (void *)own_launch.params && own_launch_taken;
	struct spare_launch *spare = own ? NULL : find_spare(buffer);
	struct prepared_launch *prepared;
	enum error error;

	if (!own && !spare)
		return note(ErrorInvalidValue);
	prepared = own ? (void *)&own_launch : &spare->prepared;
	if (launch)
		prepared->launch = *launch;
	error = __vgpu_launch_child(&prepared->launch, stream);
	if (own) {
		own_launch_taken = false;
	} else {
		__nvvm_membar_gl();
		__atomic_exchange_n(&spare->taken, 0, __ATOMIC_RELAXED);
	}
	return error;
}

void *__cudaCDP2GetParameterBufferV2(void *kernel, struct dim3 grid, struct dim3 block,
				     unsigned int shared_size)
{
	struct prepared_launch *prepared = take_launch();

	if (!prepared)
		return NULL;
	prepared->launch = describe(kernel, grid, block, shared_size);
	return prepared->params;
}

void *__cudaCDP2GetParameterBuffer(size_t alignment, size_t size)
{
	if (size <= VGPU_MAX_CHILD_PARAM_SIZE)
		return __cudaCDP2GetParameterBufferV2(NULL, (struct dim3){}, (struct dim3){}, 0);
	note(ErrorInvalidValue);
	return NULL;
}

enum error __cudaCDP2LaunchDeviceV2(void *buffer, uintptr_t stream)
{
	return launch_buffer(buffer, NULL, stream);
}

enum error __cudaCDP2LaunchDevice(void *kernel, void *buffer, struct dim3 grid, struct dim3 block,
				  unsigned int shared_size, uintptr_t stream)
{
	struct vgpu_child_launch launch = describe(kernel, grid, block, shared_size);

	/* A kernel with no parameters needs no buffer from the caller. */
	buffer = buffer ?: __cudaCDP2GetParameterBuffer(1, 0);
	return buffer ? launch_buffer(buffer, &launch, stream) : last_error;
}

enum error __cudaCDP2StreamCreateWithFlags(uintptr_t *stream, unsigned int flags)
{
	*stream = HANDLE;
	return note(flags == NON_BLOCKING_STREAM ? Success : ErrorInvalidValue);
}

enum error __cudaCDP2EventCreateWithFlags(uintptr_t *event, unsigned int flags)
{
	*event = HANDLE;
	return note(flags & EVENT_WITHOUT_TIMING ? Success : ErrorInvalidValue);
}

static inline enum error check_handle(uintptr_t handle)
{
	return note(handle == HANDLE ? Success : ErrorInvalidValue);
}

enum error __cudaCDP2StreamDestroy(uintptr_t stream)
{
	return check_handle(stream);
}

enum error __cudaCDP2EventDestroy(uintptr_t event)
{
	return check_handle(event);
}

enum error __cudaCDP2EventRecord(uintptr_t event, uintptr_t stream)
{
	return check_handle(event);
}

enum error __cudaCDP2EventRecordWithFlags(uintptr_t event, uintptr_t stream, unsigned int flags)
{
	return check_handle(event);
}

enum error __cudaCDP2StreamWaitEvent(uintptr_t stream, uintptr_t event, unsigned int flags)
{
	return check_handle(event);
}

enum error __cudaCDP2Malloc(void **pointer, size_t size)
{
	*pointer = malloc(size);
	return note(*pointer || !size ? Success : ErrorMemoryAllocation);
}

enum error __cudaCDP2Free(void *pointer)
{
	free(pointer);
	return Success;
}

/* Rows to copy, or without a source to fill. */
struct box {
	unsigned char *dst;
	const unsigned char *src;
	size_t dst_pitch, src_pitch, width, height;
	unsigned char value;
};

__attribute__((nvptx_kernel)) void __vgpu_move_box(struct box box)
{
	size_t first = __nvvm_read_ptx_sreg_ctaid_x() * BOX_THREADS + __nvvm_read_ptx_sreg_tid_x();
	size_t step = __nvvm_read_ptx_sreg_nctaid_x() * BOX_THREADS;

	for (size_t y = 0; y < box.height; y++)
		for (size_t x = first; x < box.width; x += step)
			box.dst[y * box.dst_pitch + x] = box.src ? box.src[y * box.src_pitch + x] :
								   box.value;
}

static enum error move_box(struct box box, uintptr_t stream)
{
	size_t nr_blocks = box.width / BOX_THREADS + 1;
	struct dim3 grid = { nr_blocks < BOX_BLOCKS ? nr_blocks : BOX_BLOCKS, 1, 1 };
	struct {
		struct vgpu_child_launch launch;
		struct box box;
	} child = { describe(__vgpu_move_box, grid, (struct dim3){ BOX_THREADS, 1, 1 }, 0), box };

	if (box.width > box.dst_pitch || (box.src && box.width > box.src_pitch))
		return note(ErrorInvalidValue);
	return __vgpu_launch_child(&child.launch, stream);
}

enum error __cudaCDP2Memcpy2DAsync(void *dst, size_t dst_pitch, const void *src, size_t src_pitch,
				   size_t width, size_t height, int kind, uintptr_t stream)
{
	if (!src && width)
		return note(ErrorInvalidValue);
	return move_box((struct box){ dst, src, dst_pitch, src_pitch, width, height, 0 }, stream);
}

enum error __cudaCDP2MemcpyAsync(void *dst, const void *src, size_t size, int kind,
				 uintptr_t stream)
{
	return __cudaCDP2Memcpy2DAsync(dst, size, src, size, size, 1, kind, stream);
}

enum error __cudaCDP2Memset2DAsync(void *dst, size_t pitch, int value, size_t width, size_t height,
				   uintptr_t stream)
{
	return move_box((struct box){ dst, NULL, pitch, 0, width, height, value }, stream);
}

enum error __cudaCDP2MemsetAsync(void *dst, int value, size_t size, uintptr_t stream)
{
	return __cudaCDP2Memset2DAsync(dst, size, value, size, 1, stream);
}

enum error __cudaCDP2GetDevice(int *device)
{
	*device = device_state()->facts.device;
	return Success;
}

enum error __cudaCDP2GetDeviceCount(int *count)
{
	*count = device_state()->facts.nr_devices;
	return Success;
}

enum error __cudaCDP2DeviceGetAttribute(int *value, unsigned int attribute, int device)
{
	const struct device_facts *facts = &device_state()->facts;

	if (device != facts->device)
		return note(device >= 0 && device < facts->nr_devices ? ErrorNotSupported :
									ErrorInvalidDevice);
	if (!attribute || attribute >= NR_DEVICE_ATTRIBUTES)
		return note(ErrorInvalidValue);
	*value = facts->attributes[attribute];
	return Success;
}

enum error __cudaCDP2DeviceGetLimit(size_t *value, unsigned int limit)
{
	if (limit >= NR_DEVICE_LIMITS)
		return note(ErrorUnsupportedLimit);
	*value = device_state()->facts.limits[limit];
	return Success;
}

/* What programs with per-thread default streams call instead. */
#define TWIN(name) \
	typeof(__cudaCDP2##name) __cudaCDP2##name##_ptsz __attribute__((alias("__cudaCDP2" #name)))

TWIN(LaunchDeviceV2);
TWIN(LaunchDevice);
TWIN(EventRecord);
TWIN(EventRecordWithFlags);
TWIN(StreamWaitEvent);
TWIN(Memcpy2DAsync);
TWIN(MemcpyAsync);
TWIN(Memset2DAsync);
TWIN(MemsetAsync);
