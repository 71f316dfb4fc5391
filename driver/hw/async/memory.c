// SPDX-License-Identifier: GPL-2.0 OR MIT
/* From the addresses of asynchronous operations to the engine's pointers. */
#include "queue.h"

/**
 * vgpu_async_access_fault() - Raise the fault of an access whose size need not be its alignment
 * @gang: That of the thread to blame.
 * @op: The instruction.
 * @lane: The thread, within @gang.
 * @space: Of @address.
 * @access: What it tried.
 * @address: Where.
 * @size: Its bytes.
 * @align: What @address must be a multiple of.
 */
void vgpu_async_access_fault(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lane,
			     enum vgpu_space space, enum vgpu_access access, u64 address, u32 size,
			     u32 align)
{
	vgpu_gang_access_fault(gang, op, lane, space, access, align, address);
	gang->sm->fault.size = size;
}

/**
 * vgpu_async_find_block() - Check bytes of a cluster's shared memory, and say whose they are
 * @gang: The running one.
 * @op: The instruction.
 * @lane: Within @gang.
 * @access: What it means to do.
 * @address: Where.
 * @size: How many bytes.
 * @align: What @address must be a multiple of.
 *
 * Return: The block, or NULL after a fault.
 */
struct vgpu_block *vgpu_async_find_block(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lane,
					 enum vgpu_access access, u32 address, u32 size, u32 align)
{
	struct vgpu_block *block = vgpu_addressed_block(gang, lane, VGPU_SPACE_CLUSTER, address);

	if (block && IS_ALIGNED(address, align) &&
	    vgpu_block_bytes(block, VGPU_ADDRESS_OFFSET(address), size))
		return block;
	vgpu_async_access_fault(gang, op, lane, VGPU_SPACE_CLUSTER, access, address, size, align);
	return NULL;
}

/**
 * vgpu_async_global() - Translate a global address, or the generic address of a parameter
 * @sm: One that is in a step.
 * @address: Not trusted.
 * @access: What is to be done there.
 * @size: The bytes that are wanted, of which it leaves those that follow in one piece.
 *
 * Return: The first of them, or NULL if that cannot be accessed.
 */
u8 *vgpu_async_global(const struct vgpu_sm *sm, u64 address, enum vgpu_access access, u32 *size)
{
	const struct vgpu_mapping params = { VGPU_WINDOW_PARAM, sm->param_size,
					     (u8 *)sm->launch->params, false };
	const struct vgpu_mapping *mapping = address - params.address < params.size ?
						     &params :
						     vgpu_mmu_find(sm->table, address);
	unsigned long fits;
	u64 offset;

	if (!mapping || (access != VGPU_ACCESS_READ && !mapping->writable))
		return NULL;
	offset = address - mapping->address;
	fits = array_index_mask_nospec(offset, mapping->size);
	*size = min_t(u64, *size, mapping->size - offset) & fits;
	return mapping->host + (offset & fits);
}
