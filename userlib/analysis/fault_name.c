// SPDX-License-Identifier: MIT
#include "analysis.h"

/* A switch, so that a new reason without a name does not compile. */
const char *vgpu_fault_name(enum vgpu_fault_reason reason)
{
	switch (reason) {
	case VGPU_FAULT_ADDRESS:
		return "illegal address";
	case VGPU_FAULT_READ_ONLY:
		return "read-only address";
	case VGPU_FAULT_MISALIGNED:
		return "misaligned address";
	case VGPU_FAULT_TRAP:
		return "trap";
	case VGPU_FAULT_ASSERT:
		return "failed assertion";
	case VGPU_FAULT_STACK_OVERFLOW:
		return "stack overflow";
	case VGPU_FAULT_BAD_TARGET:
		return "call or branch to a bad address";
	case VGPU_FAULT_BAD_OPERAND:
		return "illegal operand";
	case VGPU_FAULT_DEADLOCK:
		return "deadlock";
	case VGPU_FAULT_TIMEOUT:
		return "timeout";
	case VGPU_FAULT_DEVICE_LOST:
		return "the device was lost";
	case VGPU_FAULT_TX_OVERFLOW:
		return "transaction log overflow";
	case VGPU_FAULT_TX_FORBIDDEN:
		return "barrier, warp operation, printf or launch in a transaction";
	case VGPU_FAULT_TX_UNBALANCED:
		return "unbalanced transaction";
	case VGPU_FAULT_TX_ENDLESS:
		return "endless transaction";
	case VGPU_FAULT_BLOCK_EXITED:
		return "access to a block of the cluster that has exited";
	case VGPU_FAULT_MBARRIER:
		return "too many arrivals at an mbarrier";
	case VGPU_FAULT_BAD_TRANSFER:
		return "invalid tensor copy";
	case VGPU_FAULT_BAD_RANK:
		return "shared address of a block that the instruction cannot reach";
	case VGPU_FAULT_REMOTE_ADDRESS:
		return "address outside the shared memory of the cluster";
	case VGPU_FAULT_WARPGROUP:
		return "wgmma in an incomplete warpgroup";
	case VGPU_FAULT_NONE:
		break;
	}
	return "failure";
}
