/* SPDX-License-Identifier: MIT */
/* The layout of every uAPI struct. A later release may only append fields. */
#ifndef SELFTESTS_LAYOUT_H
#define SELFTESTS_LAYOUT_H

#include "vgpu_drm.h"
#include "vgpu_dump.h"
#include "vgpu_texture.h"

/* clang-format off */

/* SIZE(struct, bytes) and then AT(struct, field, offset, bytes) for each of its fields. */
#define LAYOUT(SIZE, AT) \
	SIZE(drm_vgpu_array, 16) \
	AT(drm_vgpu_array, pointer, 0, 8) \
	AT(drm_vgpu_array, count, 8, 4) \
	AT(drm_vgpu_array, stride, 12, 4) \
	SIZE(drm_vgpu_message, 16) \
	AT(drm_vgpu_message, pointer, 0, 8) \
	AT(drm_vgpu_message, size, 8, 4) \
	AT(drm_vgpu_message, pad, 12, 4) \
	SIZE(drm_vgpu_info, 40) \
	AT(drm_vgpu_info, index, 0, 4) \
	AT(drm_vgpu_info, flags, 4, 4) \
	AT(drm_vgpu_info, isa_version, 8, 4) \
	AT(drm_vgpu_info, nr_sms, 12, 4) \
	AT(drm_vgpu_info, page_size, 16, 4) \
	AT(drm_vgpu_info, timeout_ms, 20, 4) \
	AT(drm_vgpu_info, va_start, 24, 8) \
	AT(drm_vgpu_info, va_end, 32, 8) \
	SIZE(vgpu_profile, 56) \
	AT(vgpu_profile, capability, 0, 4) \
	AT(vgpu_profile, sm_blocks, 4, 4) \
	AT(vgpu_profile, sm_warps, 8, 4) \
	AT(vgpu_profile, sm_registers, 12, 4) \
	AT(vgpu_profile, sm_shared_size, 16, 4) \
	AT(vgpu_profile, block_shared_size, 20, 4) \
	AT(vgpu_profile, default_shared_size, 24, 4) \
	AT(vgpu_profile, shared_granule, 28, 4) \
	AT(vgpu_profile, reserved_shared_size, 32, 4) \
	AT(vgpu_profile, register_granule, 36, 4) \
	AT(vgpu_profile, register_files, 40, 4) \
	AT(vgpu_profile, cluster_blocks, 44, 4) \
	AT(vgpu_profile, large_cluster_blocks, 48, 4) \
	AT(vgpu_profile, pad, 52, 4) \
	SIZE(drm_vgpu_limits, 72) \
	AT(drm_vgpu_limits, user_contexts, 0, 4) \
	AT(drm_vgpu_limits, user_queues, 4, 4) \
	AT(drm_vgpu_limits, user_buffers, 8, 4) \
	AT(drm_vgpu_limits, user_jobs, 12, 4) \
	AT(drm_vgpu_limits, context_queues, 16, 4) \
	AT(drm_vgpu_limits, context_programs, 20, 4) \
	AT(drm_vgpu_limits, context_bindings, 24, 4) \
	AT(drm_vgpu_limits, queue_jobs, 28, 4) \
	AT(drm_vgpu_limits, submit_size, 32, 4) \
	AT(drm_vgpu_limits, submit_syncs, 36, 4) \
	AT(drm_vgpu_limits, submit_buffers, 40, 4) \
	AT(drm_vgpu_limits, pad, 44, 4) \
	AT(drm_vgpu_limits, user_program_size, 48, 8) \
	AT(drm_vgpu_limits, user_job_size, 56, 8) \
	AT(drm_vgpu_limits, user_memory, 64, 8) \
	SIZE(drm_vgpu_memory, 16) \
	AT(drm_vgpu_memory, total, 0, 8) \
	AT(drm_vgpu_memory, used, 8, 8) \
	SIZE(drm_vgpu_dev_query, 16) \
	AT(drm_vgpu_dev_query, type, 0, 4) \
	AT(drm_vgpu_dev_query, size, 4, 4) \
	AT(drm_vgpu_dev_query, pointer, 8, 8) \
	SIZE(drm_vgpu_context_set, 16) \
	AT(drm_vgpu_context_set, param, 0, 4) \
	AT(drm_vgpu_context_set, pad, 4, 4) \
	AT(drm_vgpu_context_set, value, 8, 8) \
	SIZE(drm_vgpu_profile_set, 16) \
	AT(drm_vgpu_profile_set, profile, 0, 8) \
	AT(drm_vgpu_profile_set, size, 8, 4) \
	AT(drm_vgpu_profile_set, pad, 12, 4) \
	SIZE(drm_vgpu_bo_create, 16) \
	AT(drm_vgpu_bo_create, size, 0, 8) \
	AT(drm_vgpu_bo_create, flags, 8, 4) \
	AT(drm_vgpu_bo_create, handle, 12, 4) \
	SIZE(drm_vgpu_bo_userptr, 24) \
	AT(drm_vgpu_bo_userptr, address, 0, 8) \
	AT(drm_vgpu_bo_userptr, size, 8, 8) \
	AT(drm_vgpu_bo_userptr, flags, 16, 4) \
	AT(drm_vgpu_bo_userptr, handle, 20, 4) \
	SIZE(drm_vgpu_bo_mmap_offset, 16) \
	AT(drm_vgpu_bo_mmap_offset, handle, 0, 4) \
	AT(drm_vgpu_bo_mmap_offset, pad, 4, 4) \
	AT(drm_vgpu_bo_mmap_offset, offset, 8, 8) \
	SIZE(drm_vgpu_vm_bind, 32) \
	AT(drm_vgpu_vm_bind, handle, 0, 4) \
	AT(drm_vgpu_vm_bind, flags, 4, 4) \
	AT(drm_vgpu_vm_bind, offset, 8, 8) \
	AT(drm_vgpu_vm_bind, address, 16, 8) \
	AT(drm_vgpu_vm_bind, size, 24, 8) \
	SIZE(drm_vgpu_vm_unbind, 16) \
	AT(drm_vgpu_vm_unbind, address, 0, 8) \
	AT(drm_vgpu_vm_unbind, size, 8, 8) \
	SIZE(drm_vgpu_program_load, 40) \
	AT(drm_vgpu_program_load, image, 0, 8) \
	AT(drm_vgpu_program_load, size, 8, 8) \
	AT(drm_vgpu_program_load, flags, 16, 4) \
	AT(drm_vgpu_program_load, handle, 20, 4) \
	AT(drm_vgpu_program_load, message, 24, 16) \
	SIZE(drm_vgpu_program_destroy, 8) \
	AT(drm_vgpu_program_destroy, handle, 0, 4) \
	AT(drm_vgpu_program_destroy, pad, 4, 4) \
	SIZE(drm_vgpu_queue_create, 16) \
	AT(drm_vgpu_queue_create, priority, 0, 4) \
	AT(drm_vgpu_queue_create, flags, 4, 4) \
	AT(drm_vgpu_queue_create, handle, 8, 4) \
	AT(drm_vgpu_queue_create, pad, 12, 4) \
	SIZE(drm_vgpu_queue_destroy, 8) \
	AT(drm_vgpu_queue_destroy, handle, 0, 4) \
	AT(drm_vgpu_queue_destroy, pad, 4, 4) \
	SIZE(drm_vgpu_queue_state, 56) \
	AT(drm_vgpu_queue_state, handle, 0, 4) \
	AT(drm_vgpu_queue_state, state, 4, 4) \
	AT(drm_vgpu_queue_state, submitted, 8, 8) \
	AT(drm_vgpu_queue_state, completed, 16, 8) \
	AT(drm_vgpu_queue_state, failed, 24, 8) \
	AT(drm_vgpu_queue_state, first_failed, 32, 8) \
	AT(drm_vgpu_queue_state, fault, 40, 8) \
	AT(drm_vgpu_queue_state, fault_size, 48, 4) \
	AT(drm_vgpu_queue_state, pad, 52, 4) \
	SIZE(drm_vgpu_sync, 16) \
	AT(drm_vgpu_sync, handle, 0, 4) \
	AT(drm_vgpu_sync, flags, 4, 4) \
	AT(drm_vgpu_sync, point, 8, 8) \
	SIZE(drm_vgpu_submit_buffer, 8) \
	AT(drm_vgpu_submit_buffer, handle, 0, 4) \
	AT(drm_vgpu_submit_buffer, flags, 4, 4) \
	SIZE(drm_vgpu_submit, 80) \
	AT(drm_vgpu_submit, queue, 0, 4) \
	AT(drm_vgpu_submit, flags, 4, 4) \
	AT(drm_vgpu_submit, packets, 8, 8) \
	AT(drm_vgpu_submit, size, 16, 8) \
	AT(drm_vgpu_submit, syncs, 24, 16) \
	AT(drm_vgpu_submit, buffers, 40, 16) \
	AT(drm_vgpu_submit, message, 56, 16) \
	AT(drm_vgpu_submit, seqno, 72, 8) \
	SIZE(vgpu_packet, 8) \
	AT(vgpu_packet, type, 0, 2) \
	AT(vgpu_packet, flags, 2, 2) \
	AT(vgpu_packet, size, 4, 4) \
	SIZE(vgpu_packet_launch, 112) \
	AT(vgpu_packet_launch, header, 0, 8) \
	AT(vgpu_packet_launch, program, 8, 4) \
	AT(vgpu_packet_launch, function, 12, 4) \
	AT(vgpu_packet_launch, grid, 16, 12) \
	AT(vgpu_packet_launch, block, 28, 12) \
	AT(vgpu_packet_launch, shared_size, 40, 4) \
	AT(vgpu_packet_launch, local_size, 44, 4) \
	AT(vgpu_packet_launch, call_depth, 48, 4) \
	AT(vgpu_packet_launch, param_offset, 52, 4) \
	AT(vgpu_packet_launch, env, 56, 32) \
	AT(vgpu_packet_launch, child_pool_size, 88, 4) \
	AT(vgpu_packet_launch, tx_log_size, 92, 4) \
	AT(vgpu_packet_launch, counters, 96, 8) \
	AT(vgpu_packet_launch, cluster, 104, 6) \
	AT(vgpu_packet_launch, pad, 110, 2) \
	SIZE(vgpu_counters, 80) \
	AT(vgpu_counters, warps, 0, 8) \
	AT(vgpu_counters, lanes, 8, 8) \
	AT(vgpu_counters, divergent, 16, 8) \
	AT(vgpu_counters, global_requests, 24, 8) \
	AT(vgpu_counters, sectors, 32, 8) \
	AT(vgpu_counters, excess_sectors, 40, 8) \
	AT(vgpu_counters, shared_requests, 48, 8) \
	AT(vgpu_counters, conflicts, 56, 8) \
	AT(vgpu_counters, commits, 64, 8) \
	AT(vgpu_counters, aborts, 72, 8) \
	SIZE(vgpu_sample, 144) \
	AT(vgpu_sample, lanes, 0, 4) \
	AT(vgpu_sample, excess, 4, 4) \
	AT(vgpu_sample, size, 8, 4) \
	AT(vgpu_sample, space, 12, 4) \
	AT(vgpu_sample, addresses, 16, 128) \
	SIZE(vgpu_child_launch, 48) \
	AT(vgpu_child_launch, kernel, 0, 8) \
	AT(vgpu_child_launch, grid, 8, 12) \
	AT(vgpu_child_launch, block, 20, 12) \
	AT(vgpu_child_launch, shared_size, 32, 4) \
	AT(vgpu_child_launch, flags, 36, 4) \
	AT(vgpu_child_launch, pad, 40, 8) \
	SIZE(vgpu_packet_region, 24) \
	AT(vgpu_packet_region, address, 0, 8) \
	AT(vgpu_packet_region, row_pitch, 8, 8) \
	AT(vgpu_packet_region, slice_pitch, 16, 8) \
	SIZE(vgpu_packet_copy, 72) \
	AT(vgpu_packet_copy, header, 0, 8) \
	AT(vgpu_packet_copy, dst, 8, 24) \
	AT(vgpu_packet_copy, src, 32, 24) \
	AT(vgpu_packet_copy, width, 56, 8) \
	AT(vgpu_packet_copy, height, 64, 4) \
	AT(vgpu_packet_copy, depth, 68, 4) \
	SIZE(vgpu_packet_fill, 184) \
	AT(vgpu_packet_fill, header, 0, 8) \
	AT(vgpu_packet_fill, dst, 8, 24) \
	AT(vgpu_packet_fill, width, 32, 8) \
	AT(vgpu_packet_fill, height, 40, 4) \
	AT(vgpu_packet_fill, depth, 44, 4) \
	AT(vgpu_packet_fill, pattern_size, 48, 4) \
	AT(vgpu_packet_fill, pad, 52, 4) \
	AT(vgpu_packet_fill, pattern, 56, 128) \
	SIZE(vgpu_packet_timestamp, 16) \
	AT(vgpu_packet_timestamp, header, 0, 8) \
	AT(vgpu_packet_timestamp, address, 8, 8) \
	SIZE(vgpu_packet_fence, 24) \
	AT(vgpu_packet_fence, header, 0, 8) \
	AT(vgpu_packet_fence, address, 8, 8) \
	AT(vgpu_packet_fence, value, 16, 8) \
	SIZE(vgpu_fault, 64) \
	AT(vgpu_fault, reason, 0, 4) \
	AT(vgpu_fault, packet, 4, 4) \
	AT(vgpu_fault, program, 8, 4) \
	AT(vgpu_fault, function, 12, 4) \
	AT(vgpu_fault, pc, 16, 4) \
	AT(vgpu_fault, block, 20, 12) \
	AT(vgpu_fault, thread, 32, 12) \
	AT(vgpu_fault, access, 44, 4) \
	AT(vgpu_fault, space, 48, 4) \
	AT(vgpu_fault, size, 52, 4) \
	AT(vgpu_fault, address, 56, 8) \
	SIZE(vgpu_image_header, 32) \
	AT(vgpu_image_header, magic, 0, 4) \
	AT(vgpu_image_header, version, 4, 2) \
	AT(vgpu_image_header, flags, 6, 2) \
	AT(vgpu_image_header, nr_functions, 8, 4) \
	AT(vgpu_image_header, nr_constants, 12, 4) \
	AT(vgpu_image_header, nr_insns, 16, 4) \
	AT(vgpu_image_header, notes_size, 20, 4) \
	AT(vgpu_image_header, nr_r, 24, 2) \
	AT(vgpu_image_header, nr_d, 26, 2) \
	AT(vgpu_image_header, nr_p, 28, 2) \
	AT(vgpu_image_header, pad, 30, 2) \
	SIZE(vgpu_image_function, 24) \
	AT(vgpu_image_function, entry, 0, 4) \
	AT(vgpu_image_function, id, 4, 4) \
	AT(vgpu_image_function, flags, 8, 4) \
	AT(vgpu_image_function, param_size, 12, 4) \
	AT(vgpu_image_function, shared_size, 16, 4) \
	AT(vgpu_image_function, pad, 20, 4) \
	SIZE(vgpu_insn, 24) \
	AT(vgpu_insn, opcode, 0, 2) \
	AT(vgpu_insn, mod, 2, 2) \
	AT(vgpu_insn, imm, 4, 4) \
	AT(vgpu_insn, operand, 8, 16) \
	SIZE(vgpu_dump_header, 8) \
	AT(vgpu_dump_header, magic, 0, 4) \
	AT(vgpu_dump_header, version, 4, 4) \
	SIZE(vgpu_dump_section, 8) \
	AT(vgpu_dump_section, type, 0, 4) \
	AT(vgpu_dump_section, size, 4, 4) \
	SIZE(vgpu_dump_job, 24) \
	AT(vgpu_dump_job, number, 0, 8) \
	AT(vgpu_dump_job, run_ns, 8, 8) \
	AT(vgpu_dump_job, packet, 16, 4) \
	AT(vgpu_dump_job, nr_packets, 20, 4) \
	SIZE(vgpu_dump_path, 40) \
	AT(vgpu_dump_path, sm, 0, 4) \
	AT(vgpu_dump_path, block, 4, 12) \
	AT(vgpu_dump_path, warp, 16, 4) \
	AT(vgpu_dump_path, mask, 20, 4) \
	AT(vgpu_dump_path, pc, 24, 4) \
	AT(vgpu_dump_path, call_depth, 28, 4) \
	AT(vgpu_dump_path, state, 32, 4) \
	AT(vgpu_dump_path, pad, 36, 4) \
	SIZE(vgpu_texture, 48) \
	AT(vgpu_texture, address, 0, 8) \
	AT(vgpu_texture, size, 8, 12) \
	AT(vgpu_texture, row_pitch, 20, 4) \
	AT(vgpu_texture, slice_pitch, 24, 4) \
	AT(vgpu_texture, kind, 28, 1) \
	AT(vgpu_texture, channel_size, 29, 1) \
	AT(vgpu_texture, nr_channels, 30, 1) \
	AT(vgpu_texture, pad, 31, 1) \
	AT(vgpu_texture, border, 32, 16)

#define IOCTL_NUMBERS(NUMBER) \
	NUMBER(DEV_QUERY, 0xc0106440) \
	NUMBER(CONTEXT_SET, 0xc0106441) \
	NUMBER(BO_CREATE, 0xc0106442) \
	NUMBER(BO_USERPTR, 0xc0186443) \
	NUMBER(BO_MMAP_OFFSET, 0xc0106444) \
	NUMBER(VM_BIND, 0xc0206445) \
	NUMBER(VM_UNBIND, 0xc0106446) \
	NUMBER(PROGRAM_LOAD, 0xc0286447) \
	NUMBER(PROGRAM_DESTROY, 0xc0086448) \
	NUMBER(QUEUE_CREATE, 0xc0106449) \
	NUMBER(QUEUE_DESTROY, 0xc008644a) \
	NUMBER(QUEUE_STATE, 0xc038644b) \
	NUMBER(SUBMIT, 0xc050644c) \
	NUMBER(PROFILE_SET, 0xc010644d)

/* clang-format on */

#define FIELD_SIZE(name, field) sizeof(((struct name *)0)->field)
#define SIZE_IS(name, size) (sizeof(struct name) == (size))
#define FIELD_IS(name, field, offset, size) \
	(__builtin_offsetof(struct name, field) == (offset) && FIELD_SIZE(name, field) == (size))

#endif
