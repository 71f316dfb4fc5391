/* SPDX-License-Identifier: MIT */
/*
 * What cuBLAS and the other libraries have in common. Each links a copy of its own.
 *
 * A call has two halves. The entry point checks its arguments, puts them in a struct and gives that
 * to vlib_launch(). Later, in the order of the stream, its run function asks for each operand by
 * its address on the device, and computes on the pointers that it gets.
 */
#ifndef VGPU_LIBRARY_H
#define VGPU_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <driver_types.h>
#include <library_types.h>
#include <vgpu.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define VLIB_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* The number at the end of this copy's soname. The build defines it. */
extern const int vlib_soversion;

/* call.c and object.c: the entry point's half. @call is its __func__. */

/* Says "vgpu: CALL: TEXT" on standard error, once for each call and text. Returns @status. */
int vlib_refuse(const char *call, int status, const char *format, ...) VLIB_PRINTF(3);
/* Starts CUDA as a call of its runtime would. A call that creates a handle needs this. */
vgpuError_t vlib_start(const char *call);
/* Waits for the work of the current context, if there is one. */
void vlib_wait(void);
/* A copy as CUDA's runtime makes it: in that @stream, or for NULL like cudaMemcpy(). */
vgpuError_t vlib_copy(const char *call, const vgpuMemcpy3DParams *params,
		      const cudaStream_t *stream);
/* Whether the host would crash if it used this pointer, because it is to device memory. */
bool vlib_is_on_device(const void *pointer);
/* For a result that goes to the host. Says why if @pointer is to the device; NULL passes. */
bool vlib_can_write(const char *call, const char *name, const void *pointer);
#define VLIB_CAN_WRITE(call, pointer) vlib_can_write(call, #pointer, pointer)

/* Zeroed memory for a handle or a descriptor, or NULL. @kind is any number but 0. */
void *vlib_object_create(int kind, size_t size);
/* False for NULL, for a wild pointer and for an object that has been destroyed. */
bool vlib_object_is(const void *object, int kind);
void vlib_object_destroy(void *object);

/* operation.c: the half that runs in the stream. */

struct vlib_op;

typedef void (*vlib_run_t)(struct vlib_op *op, const void *arguments);

/* In place of an amount of work: return only when it has run. It may then write to the caller. */
#define VLIB_WAIT (-1.0)

/*
 * Has @run called with a copy of @arguments, which must point to nothing of the host's that may go
 * or change. @work is roughly its number of arithmetic operations. The library turns an error into
 * its own status for a failed launch; the reason has been printed where that helps.
 */
vgpuError_t vlib_launch(const char *call, cudaStream_t stream, vlib_run_t run,
			const void *arguments, size_t size, double work);

enum vlib_access {
	VLIB_READ = vgpuHostOpRead,
	VLIB_WRITE = vgpuHostOpWrite,
	VLIB_UPDATE = VLIB_READ | VLIB_WRITE,
	/* With one of those, if some elements are left alone: a band, or a vector that is indexed. */
	VLIB_PARTLY = vgpuHostOpPartly,
	/* With one of those, for vlib_matrix(): only that triangle, with or without its diagonal. */
	VLIB_UPPER = 8,
	VLIB_LOWER = 16,
	VLIB_NO_DIAGONAL = 32,
};

/*
 * These give the host's pointer to an operand of elements of @size bytes, or NULL if it is empty.
 * If it is misaligned or not within an allocation they do not return: the operation ends with a
 * fault that has @name in its message. So a run function owns nothing but vlib_scratch().
 *
 * An address may itself have come from device memory, as those of a batch do.
 */
void *vlib_array(struct vlib_op *op, const char *name, unsigned int access, const void *address,
		 size_t size, int64_t count);
/* As in BLAS, @address is the lowest one whatever the sign of @increment. */
void *vlib_vector(struct vlib_op *op, const char *name, unsigned int access, const void *address,
		  size_t size, int64_t count, int64_t increment);
/* In column-major order. */
void *vlib_matrix(struct vlib_op *op, const char *name, unsigned int access, const void *address,
		  size_t size, int64_t rows, int64_t columns, int64_t leading);

/* Ends the operation and kills its context. */
__attribute__((noreturn)) void vlib_fault(struct vlib_op *op, vgpuError_t error, const char *format,
					  ...) VLIB_PRINTF(3);

/*
 * Returns @index, or faults unless it is from 0 to @count - 1. Another stream can change an index
 * in device memory at any time, so use what this returns, or check a copy.
 */
static inline int64_t vlib_index(struct vlib_op *op, const char *name, int64_t index, int64_t count)
{
	if (index < 0 || index >= count)
		vlib_fault(op, vgpuErrorIllegalAddress, "%s has an index of %lld, among %lld", name,
			   (long long)index, (long long)count);
	return index;
}

/* Zeroed memory of the host, which goes when the operation ends. Faults if there is none. */
void *vlib_scratch(struct vlib_op *op, int64_t count, size_t size);
/* For a loop: frees all the scratch memory that came after the mark. */
const void *vlib_scratch_mark(const struct vlib_op *op);
void vlib_scratch_release(struct vlib_op *op, const void *mark);

/* element.c: the types of elements. */

/* 0 for a type that is not known, or is smaller than a byte. */
size_t vlib_type_size(cudaDataType type);
bool vlib_type_is_complex(cudaDataType type);
/* The type of the parts of a complex type; any other type itself. */
cudaDataType vlib_type_real(cudaDataType type);
const char *vlib_type_name(cudaDataType type);

/* One element. A store rounds to nearest even, and saturates integers and 8-bit floats. */
double _Complex vlib_load(cudaDataType type, const void *element);
void vlib_store(cudaDataType type, void *element, double _Complex value);
/* The same for @count that lie side by side. It is quick between float and the narrower floats. */
void vlib_convert(cudaDataType to_type, void *to, cudaDataType from_type, const void *from,
		  size_t count);

/* scalar.c: arguments such as alpha, which the pointer mode puts on the host or on the device. */

struct vlib_scalar {
	bool is_on_device;
	cudaDataType type;
	const void *address;
	double _Complex value;
};

/* Reads a host's scalar at once. Returns false, having said why, if that cannot be done. */
bool vlib_scalar_init(struct vlib_scalar *scalar, const char *call, const char *name,
		      const void *pointer, cudaDataType type, bool is_on_device);
double _Complex vlib_scalar_value(struct vlib_op *op, const char *name,
				  const struct vlib_scalar *scalar);

#endif
