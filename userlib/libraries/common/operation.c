// SPDX-License-Identifier: MIT
/* Runs a library's function as a host operation of libvgpu, and gives it its operands. */
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "call.h"
#include "library.h"

/* About as much arithmetic as fits in the time that it takes to wake a stream's thread. */
#define BRIEF_WORK 2e5
#define SMALL_ARGUMENTS 1024
#define MAX_ALIGNMENT 16
#define HOST_OP_ACCESS (VLIB_UPDATE | VLIB_PARTLY)

struct request {
	vlib_run_t run;
	uint64_t arguments[];
};

struct scratch {
	struct scratch *earlier;
	max_align_t contents[];
};

struct vlib_op {
	vgpuHostOp_t handle;
	jmp_buf end;
	struct scratch *scratch;
};

/*
 * Held while an operation runs. OpenBLAS uses all processors for one, and ends the process if too
 * many threads call it at once. It also stops its threads for a fork and frees its buffers at exit,
 * and neither may happen under a call.
 */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static bool is_exiting;

static void take_turn(void)
{
	pthread_mutex_lock(&turn);
}

static void end_turn(void)
{
	pthread_mutex_unlock(&turn);
}

/*
 * The last handler to be added is the first to run. An operation needs libvgpu and OpenBLAS to end,
 * so this is added at the first launch, by when they have added theirs.
 */
static void watch_forks(void)
{
	pthread_atfork(take_turn, end_turn, end_turn);
}

/* The libraries that this one needs end after it. */
__attribute__((destructor)) static void stop_running(void)
{
	/* Before the turn, which a stream with much work would otherwise keep taking. */
	__atomic_store_n(&is_exiting, true, __ATOMIC_RELAXED);
	take_turn();
	end_turn();
}

static __attribute__((noinline)) void run_until_fault(struct vlib_op *op,
						      const struct request *request)
{
	if (!_setjmp(op->end))
		request->run(op, request->arguments);
}

static void run_request(vgpuHostOp_t handle, const void *request)
{
	struct vlib_op op;
	femode_t mode;

	op.handle = handle;
	op.scratch = NULL;
	/* The program may round otherwise, or flush denormals. */
	fegetmode(&mode);
	fesetmode(FE_DFL_MODE);
	take_turn();
	if (!__atomic_load_n(&is_exiting, __ATOMIC_RELAXED))
		run_until_fault(&op, request);
	end_turn();
	fesetmode(&mode);
	vlib_scratch_release(&op, NULL);
}

vgpuError_t vlib_launch(const char *call, cudaStream_t stream, vlib_run_t run,
			const void *arguments, size_t size, double work)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	max_align_t small[SMALL_ARGUMENTS / sizeof(max_align_t)];
	vgpuHostOpParams params = { .name = call,
				    .function = run_request,
				    .size = sizeof(struct request) + size };
	struct request *request = params.size <= sizeof(small) ? small : malloc(params.size);
	vgpuError_t error;

	if (!request)
		return vlib_refuse(call, vgpuErrorMemoryAllocation, "the host is out of memory");
	pthread_once(&once, watch_forks);
	request->run = run;
	memcpy(request->arguments, arguments, size);
	params.argument = request;
	if (work < BRIEF_WORK)
		params.flags = work == VLIB_WAIT ? vgpuHostOpWait : vgpuHostOpBrief;
	error = vlib_launch_host_op(&params, stream);
	if ((void *)request != small)
		free(request);
	return error;
}

void vlib_fault(struct vlib_op *op, vgpuError_t error, const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	vgpuHostOpFault(op->handle, error, text);
	_longjmp(op->end, 1);
}

/* What is negative or overflows is more than any allocation has. */
static size_t bytes_of(int64_t count, size_t size)
{
	size_t bytes;

	return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

static void *map(struct vlib_op *op, const char *name, unsigned int access, const void *address,
		 size_t size, int64_t rows, int64_t columns, int64_t leading)
{
	vgpuHostOpRange range = {
		.name = name,
		.address = address,
		.width = bytes_of(rows, size),
		.height = columns,
		.pitch = bytes_of(leading, size),
		.access = access & HOST_OP_ACCESS,
		.alignment = (size | MAX_ALIGNMENT) & -(size | MAX_ALIGNMENT),
	};
	void *host;

	if (vgpuHostOpMap(&host, op->handle, &range))
		_longjmp(op->end, 1);
	return host;
}

void *vlib_array(struct vlib_op *op, const char *name, unsigned int access, const void *address,
		 size_t size, int64_t count)
{
	return map(op, name, access, address, size, count, 1, 0);
}

void *vlib_vector(struct vlib_op *op, const char *name, unsigned int access, const void *address,
		  size_t size, int64_t count, int64_t increment)
{
	return map(op, name, access, address, size, 1, count,
		   increment < 0 ? (int64_t)-(uint64_t)increment : increment);
}

/* Only the checker needs to know which part of the matrix that is. */
static void show_triangle(struct vlib_op *op, const char *name, unsigned int access,
			  const char *address, size_t size, int64_t rows, int64_t columns,
			  int64_t leading)
{
	int64_t skip = !!(access & VLIB_NO_DIAGONAL);

	for (int64_t j = 0; j < columns; j++) {
		int64_t first = access & VLIB_LOWER ? j + skip : 0;
		int64_t end = access & VLIB_UPPER && j + 1 - skip < rows ? j + 1 - skip : rows;

		if (first < end)
			vlib_array(op, name, access, address + (j * leading + first) * size, size,
				   end - first);
	}
}

void *vlib_matrix(struct vlib_op *op, const char *name, unsigned int access, const void *address,
		  size_t size, int64_t rows, int64_t columns, int64_t leading)
{
	void *host;

	if (!(access & (VLIB_UPPER | VLIB_LOWER)))
		return map(op, name, access, address, size, rows, columns, leading);
	if (!vgpuCheckIsOn())
		return map(op, name, access, address, size, rows, columns, leading);
	/* To the checker, writing a part would give all of it a value. */
	host = map(op, name, VLIB_READ | VLIB_PARTLY, address, size, rows, columns, leading);
	show_triangle(op, name, access, address, size, rows, host ? columns : 0, leading);
	return host;
}

void *vlib_scratch(struct vlib_op *op, int64_t count, size_t size)
{
	size_t bytes = bytes_of(count, size);
	struct scratch *scratch = bytes < PTRDIFF_MAX ? calloc(1, sizeof(*scratch) + bytes) : NULL;

	if (!scratch)
		vlib_fault(op, vgpuErrorMemoryAllocation,
			   "the host has no memory for %lld elements of %zu bytes",
			   (long long)count, size);
	scratch->earlier = op->scratch;
	op->scratch = scratch;
	return scratch->contents;
}

const void *vlib_scratch_mark(const struct vlib_op *op)
{
	return op->scratch;
}

void vlib_scratch_release(struct vlib_op *op, const void *mark)
{
	while (op->scratch != mark) {
		struct scratch *last = op->scratch;

		op->scratch = last->earlier;
		free(last);
	}
}
