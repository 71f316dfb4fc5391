/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/* The ioctls of a vgpu render node. */
#ifndef _UAPI_VGPU_DRM_H
#define _UAPI_VGPU_DRM_H

#ifdef __KERNEL__
#include <drm/drm.h>
#else
#include <libdrm/drm.h>
#endif

#include "vgpu_packets.h"
#include "vgpu_profile.h"

/**
 * DOC: Rules
 *
 * - Fields are naturally aligned, structs are multiples of 8 bytes, pointers are __u64, and there
 *   are no unions, so 32-bit and 64-bit callers see one layout.
 * - Padding and unknown flags must be zero.
 * - Ioctls, flags and fields are only ever appended, and zero in a new field keeps the old meaning.
 *   Each addition raises the driver's minor version.
 * - Arrays carry a stride and queries a size. Where the caller's struct is longer than the
 *   driver's, the rest must be zero on the way in, and is zeroed on the way out.
 */

/**
 * DOC: Contexts
 *
 * An open file of the render node is one context: a GPU address space, programs and queues. A fault
 * or a timeout kills the context for good. Its other jobs are cancelled and submit gives ECANCELED,
 * but its buffers can still be read. To go on, open the node again. Closing a file cancels its jobs.
 *
 * A file of the primary node has no context and can hold no buffer. The ioctls of this header give
 * EACCES there. On the render node they need no privilege.
 */

/**
 * DOC: Errors
 *
 * EINVAL is a malformed request, EFAULT a bad pointer, ENOENT an unknown handle, ENOSPC a limit of
 * &struct drm_vgpu_limits, ENOMEM memory of the system or the cgroup, ENODEV a device that is gone.
 *
 * A job's fence always signals. Its error is ETIMEDOUT or EIO if the job hung or faulted, ENODEV
 * if the device went away, and ECANCELED if its context died, its queue was destroyed or a fence
 * that it waited for had an error. A cancelled job may have run in part, except in the last case.
 */

#define DRM_VGPU_NAME "vgpu"

enum drm_vgpu_ioctl_id {
	DRM_VGPU_DEV_QUERY,
	DRM_VGPU_CONTEXT_SET,
	DRM_VGPU_BO_CREATE,
	DRM_VGPU_BO_USERPTR,
	DRM_VGPU_BO_MMAP_OFFSET,
	DRM_VGPU_VM_BIND,
	DRM_VGPU_VM_UNBIND,
	DRM_VGPU_PROGRAM_LOAD,
	DRM_VGPU_PROGRAM_DESTROY,
	DRM_VGPU_QUEUE_CREATE,
	DRM_VGPU_QUEUE_DESTROY,
	DRM_VGPU_QUEUE_STATE,
	DRM_VGPU_SUBMIT,
	DRM_VGPU_PROFILE_SET,
};

/**
 * struct drm_vgpu_array - An array of structs that may grow.
 * @pointer: The first element.
 * @count: Number of elements.
 * @stride: Bytes from one to the next. Ignored if @count is 0.
 */
struct drm_vgpu_array {
	__u64 pointer;
	__u32 count;
	__u32 stride;
};

#define DRM_VGPU_MESSAGE_SIZE 128

/**
 * struct drm_vgpu_message - Room for the sentence that says why a request was refused.
 * @pointer: Where it goes, cut to fit and NUL-terminated. It is for people and may change.
 *	Nothing is written if the call succeeds or the errno says it all.
 * @size: Bytes of room, or 0 for none. DRM_VGPU_MESSAGE_SIZE is always enough.
 * @pad: Zero.
 */
struct drm_vgpu_message {
	__u64 pointer;
	__u32 size;
	__u32 pad;
};

enum drm_vgpu_query_type {
	DRM_VGPU_QUERY_INFO, /* struct drm_vgpu_info */
	DRM_VGPU_QUERY_LIMITS, /* struct drm_vgpu_limits */
	DRM_VGPU_QUERY_MEMORY, /* struct drm_vgpu_memory */
	DRM_VGPU_QUERY_PROFILE, /* struct vgpu_profile of this context; from minor version 1 */
};

/* The SMs run the AVX2 build of the engine. Results do not depend on it. */
#define DRM_VGPU_INFO_AVX2 (1u << 0)

/**
 * struct drm_vgpu_info - What the device is.
 * @index: Its number among the module's devices.
 * @flags: DRM_VGPU_INFO_*.
 * @isa_version: The newest ISA version that it runs.
 * @nr_sms: Number of SMs.
 * @page_size: Sizes, offsets and addresses of buffers and bindings are multiples of this.
 * @timeout_ms: The watchdog's ceiling, or 0 if there is none.
 * @va_start: The lowest GPU address that can be bound.
 * @va_end: One past the highest.
 */
struct drm_vgpu_info {
	__u32 index;
	__u32 flags;
	__u32 isa_version;
	__u32 nr_sms;
	__u32 page_size;
	__u32 timeout_ms;
	__u64 va_start;
	__u64 va_end;
};

/**
 * struct drm_vgpu_limits - What may be held. A user is all files that one uid opened on the device.
 * @user_contexts: Open files of a user. One more fails in open().
 * @user_queues: Queues of a user.
 * @user_buffers: Buffer handles of a user.
 * @user_jobs: Unfinished jobs of a user. Submit waits for room.
 * @context_queues: Queues of a context.
 * @context_programs: Programs of a context.
 * @context_bindings: Bindings of a context.
 * @queue_jobs: Unfinished jobs of a queue. Submit waits for room.
 * @submit_size: Bytes of packets in one job.
 * @submit_syncs: Sync operations of one job.
 * @submit_buffers: Implicitly fenced buffers of one job.
 * @pad: Zero.
 * @user_program_size: Bytes that the programs of a user take in the driver.
 * @user_job_size: Bytes of packets in the unfinished jobs of a user. Submit waits for room.
 * @user_memory: Bytes of the device's memory that a user may hold.
 */
struct drm_vgpu_limits {
	__u32 user_contexts;
	__u32 user_queues;
	__u32 user_buffers;
	__u32 user_jobs;
	__u32 context_queues;
	__u32 context_programs;
	__u32 context_bindings;
	__u32 queue_jobs;
	__u32 submit_size;
	__u32 submit_syncs;
	__u32 submit_buffers;
	__u32 pad;
	__u64 user_program_size;
	__u64 user_job_size;
	__u64 user_memory;
};

/**
 * struct drm_vgpu_memory - The device's memory, which holds buffers and the SMs' block slots.
 * @total: Its size in bytes.
 * @used: Bytes in use by all contexts.
 */
struct drm_vgpu_memory {
	__u64 total;
	__u64 used;
};

/**
 * struct drm_vgpu_dev_query - Ask about the device.
 * @type: &enum drm_vgpu_query_type.
 * @size: Bytes of room at @pointer. On return, the size of the driver's struct.
 * @pointer: Where the answer goes, or 0 to learn only @size.
 */
struct drm_vgpu_dev_query {
	__u32 type;
	__u32 size;
	__u64 pointer;
};

enum drm_vgpu_context_param {
	/*
	 * How long a job may run, counting only time on an SM. It holds for jobs submitted later.
	 * 0, and anything above the device's ceiling, means the ceiling.
	 */
	DRM_VGPU_CONTEXT_TIMEOUT_MS,
};

/**
 * struct drm_vgpu_context_set - Set a parameter of the context.
 * @param: &enum drm_vgpu_context_param.
 * @pad: Zero.
 * @value: The value. On return, the one in force.
 */
struct drm_vgpu_context_set {
	__u32 param;
	__u32 pad;
	__u64 value;
};

/**
 * struct drm_vgpu_profile_set - Choose the GPU that the context plays; from minor version 2.
 * @profile: A &struct vgpu_profile, which holds for jobs submitted later. One that is past the
 *	device's ceilings is refused (EINVAL). A new context has VGPU_BASE_PROFILE.
 * @size: Its bytes.
 * @pad: Zero.
 */
struct drm_vgpu_profile_set {
	__u64 profile;
	__u32 size;
	__u32 pad;
};

/**
 * struct drm_vgpu_bo_create - Create a zeroed buffer, all of whose pages exist from now on.
 * @size: Bytes, a multiple of the page size.
 * @flags: None yet.
 * @handle: On return, its GEM handle.
 */
struct drm_vgpu_bo_create {
	__u64 size;
	__u32 flags;
	__u32 handle;
};

/* The memory need not be writable, and can only be bound with DRM_VGPU_BIND_READ_ONLY. */
#define DRM_VGPU_USERPTR_READ_ONLY (1u << 0)

/**
 * struct drm_vgpu_bo_userptr - Make a buffer of the caller's own memory.
 * @address: Its start, a multiple of the page size.
 * @size: Bytes, a multiple of the page size.
 * @flags: DRM_VGPU_USERPTR_*.
 * @handle: On return, its GEM handle.
 *
 * The pages are pinned. Without CAP_IPC_LOCK they count against RLIMIT_MEMLOCK (ENOMEM), together
 * with all else that the caller's real uid has pinned. A mapping of a GEM buffer is refused
 * (EFAULT). The buffer cannot be mapped or exported.
 */
struct drm_vgpu_bo_userptr {
	__u64 address;
	__u64 size;
	__u32 flags;
	__u32 handle;
};

/**
 * struct drm_vgpu_bo_mmap_offset - Learn where in the file a buffer can be mapped, MAP_SHARED.
 * @handle: The buffer. One that another driver exported is mapped through its dma-buf instead.
 * @pad: Zero.
 * @offset: On return, the offset for mmap(). A mapping starts at the buffer's first byte.
 */
struct drm_vgpu_bo_mmap_offset {
	__u32 handle;
	__u32 pad;
	__u64 offset;
};

#define DRM_VGPU_BIND_READ_ONLY (1u << 0)

/**
 * struct drm_vgpu_vm_bind - Give part of a buffer a GPU address, at once, also for running jobs.
 * @handle: The buffer. The binding keeps it alive.
 * @flags: DRM_VGPU_BIND_*.
 * @offset: Where in the buffer the part starts.
 * @address: Its GPU address. A range that overlaps a binding is refused (EEXIST).
 * @size: Its bytes.
 *
 * If the buffer is a dma-buf whose exporter prepares for access by the CPU, that access begins here
 * and ends with the binding. Beginning it waits for the buffer's implicit fences.
 */
struct drm_vgpu_vm_bind {
	__u32 handle;
	__u32 flags;
	__u64 offset;
	__u64 address;
	__u64 size;
};

/**
 * struct drm_vgpu_vm_unbind - Remove one binding. It waits for no job: one that uses it faults.
 * @address: The binding's address.
 * @size: Its size. Any other range is refused (ENOENT).
 */
struct drm_vgpu_vm_unbind {
	__u64 address;
	__u64 size;
};

/**
 * struct drm_vgpu_program_load - Copy in and verify a program.
 * @image: The image, which starts with a &struct vgpu_image_header.
 * @size: Its bytes.
 * @flags: None yet.
 * @handle: On return, the handle by which launch packets name the program. Never 0.
 * @message: Why it was refused.
 */
struct drm_vgpu_program_load {
	__u64 image;
	__u64 size;
	__u32 flags;
	__u32 handle;
	struct drm_vgpu_message message;
};

/**
 * struct drm_vgpu_program_destroy - Give up a program. Jobs already submitted keep it alive.
 * @handle: The program.
 * @pad: Zero.
 */
struct drm_vgpu_program_destroy {
	__u32 handle;
	__u32 pad;
};

/* A priority ranks a queue among those of its own context, so it needs no privilege. */
enum drm_vgpu_priority {
	DRM_VGPU_PRIORITY_LOW,
	DRM_VGPU_PRIORITY_NORMAL,
	DRM_VGPU_PRIORITY_HIGH,
};

/**
 * struct drm_vgpu_queue_create - Create a queue. Its jobs run one after the other.
 * @priority: &enum drm_vgpu_priority.
 * @flags: None yet.
 * @handle: On return, its handle. Never 0.
 * @pad: Zero.
 */
struct drm_vgpu_queue_create {
	__u32 priority;
	__u32 flags;
	__u32 handle;
	__u32 pad;
};

/**
 * struct drm_vgpu_queue_destroy - Destroy a queue and cancel its jobs, a running one too.
 * @handle: The queue.
 * @pad: Zero.
 */
struct drm_vgpu_queue_destroy {
	__u32 handle;
	__u32 pad;
};

#define DRM_VGPU_STATE_DEAD (1u << 0) /* the context is dead */
#define DRM_VGPU_STATE_GUILTY (1u << 1) /* a job of this queue killed it */

/**
 * struct drm_vgpu_queue_state - Ask how far a queue has come, and whether its context lives.
 * @handle: The queue.
 * @state: On return, DRM_VGPU_STATE_*.
 * @submitted: On return, the number of the last job submitted.
 * @completed: On return, the number of the last job that ended, with or without an error.
 * @failed: On return, the number of the last job that ended with an error, or 0.
 * @first_failed: On return, the number of the first such job, or 0.
 * @fault: Where to put the &struct vgpu_fault of the context, whichever queue caused it. Its reason
 *	is VGPU_FAULT_NONE while the context lives.
 * @fault_size: Bytes of room at @fault, or 0 for none.
 * @pad: Zero.
 *
 * The answer covers every job whose fence has signalled. A point of a timeline syncobj does not
 * keep its fence's error, so ask here after a wait.
 */
struct drm_vgpu_queue_state {
	__u32 handle;
	__u32 state;
	__u64 submitted;
	__u64 completed;
	__u64 failed;
	__u64 first_failed;
	__u64 fault;
	__u32 fault_size;
	__u32 pad;
};

/* Put the job's fence into the syncobj. Without it, the job waits for the fence that is there. */
#define DRM_VGPU_SYNC_SIGNAL (1u << 0)

/**
 * struct drm_vgpu_sync - One syncobj that a job waits for or signals.
 * @handle: The syncobj.
 * @flags: DRM_VGPU_SYNC_*.
 * @point: A point of a timeline, or 0 for a binary syncobj.
 *
 * All waits are looked up before any signal is installed. A wait whose fence does not exist yet
 * is refused (EINVAL).
 */
struct drm_vgpu_sync {
	__u32 handle;
	__u32 flags;
	__u64 point;
};

/* The job writes the buffer, so it also waits for readers, and they for it. */
#define DRM_VGPU_BUFFER_WRITE (1u << 0)

/**
 * struct drm_vgpu_submit_buffer - A buffer whose implicit fences a job waits for and joins.
 * @handle: The buffer.
 * @flags: DRM_VGPU_BUFFER_*.
 */
struct drm_vgpu_submit_buffer {
	__u32 handle;
	__u32 flags;
};

/* Fail with EBUSY rather than wait for room. */
#define DRM_VGPU_SUBMIT_NO_WAIT (1u << 0)

/**
 * struct drm_vgpu_submit - Queue one job. A call that fails has no effect.
 * @queue: The queue.
 * @flags: DRM_VGPU_SUBMIT_*.
 * @packets: The packets of vgpu_packets.h, which are copied.
 * @size: Their bytes. A job without packets only orders fences.
 * @syncs: Array of &struct drm_vgpu_sync.
 * @buffers: Array of &struct drm_vgpu_submit_buffer. A job can use all that is bound; list only
 *	buffers that need implicit fences.
 * @message: Why it was refused.
 * @seqno: On return, the job's number in its queue, from 1.
 */
struct drm_vgpu_submit {
	__u32 queue;
	__u32 flags;
	__u64 packets;
	__u64 size;
	struct drm_vgpu_array syncs;
	struct drm_vgpu_array buffers;
	struct drm_vgpu_message message;
	__u64 seqno;
};

#define DRM_VGPU_IOCTL(dir, NAME, name) \
	DRM_##dir(DRM_COMMAND_BASE + DRM_VGPU_##NAME, struct drm_vgpu_##name)

#define DRM_IOCTL_VGPU_DEV_QUERY DRM_VGPU_IOCTL(IOWR, DEV_QUERY, dev_query)
#define DRM_IOCTL_VGPU_CONTEXT_SET DRM_VGPU_IOCTL(IOWR, CONTEXT_SET, context_set)
#define DRM_IOCTL_VGPU_BO_CREATE DRM_VGPU_IOCTL(IOWR, BO_CREATE, bo_create)
#define DRM_IOCTL_VGPU_BO_USERPTR DRM_VGPU_IOCTL(IOWR, BO_USERPTR, bo_userptr)
#define DRM_IOCTL_VGPU_BO_MMAP_OFFSET DRM_VGPU_IOCTL(IOWR, BO_MMAP_OFFSET, bo_mmap_offset)
#define DRM_IOCTL_VGPU_VM_BIND DRM_VGPU_IOCTL(IOWR, VM_BIND, vm_bind)
#define DRM_IOCTL_VGPU_VM_UNBIND DRM_VGPU_IOCTL(IOWR, VM_UNBIND, vm_unbind)
#define DRM_IOCTL_VGPU_PROGRAM_LOAD DRM_VGPU_IOCTL(IOWR, PROGRAM_LOAD, program_load)
#define DRM_IOCTL_VGPU_PROGRAM_DESTROY DRM_VGPU_IOCTL(IOWR, PROGRAM_DESTROY, program_destroy)
#define DRM_IOCTL_VGPU_QUEUE_CREATE DRM_VGPU_IOCTL(IOWR, QUEUE_CREATE, queue_create)
#define DRM_IOCTL_VGPU_QUEUE_DESTROY DRM_VGPU_IOCTL(IOWR, QUEUE_DESTROY, queue_destroy)
#define DRM_IOCTL_VGPU_QUEUE_STATE DRM_VGPU_IOCTL(IOWR, QUEUE_STATE, queue_state)
#define DRM_IOCTL_VGPU_SUBMIT DRM_VGPU_IOCTL(IOWR, SUBMIT, submit)
#define DRM_IOCTL_VGPU_PROFILE_SET DRM_VGPU_IOCTL(IOWR, PROFILE_SET, profile_set)

#endif
