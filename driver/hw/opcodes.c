// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "opcodes.h"

static const struct vgpu_opcode_info opcodes[] = { VGPU_OPCODE_INFO_ROWS };

const struct vgpu_opcode_info *vgpu_opcode_lookup(u32 opcode)
{
	if (opcode >= ARRAY_SIZE(opcodes))
		return NULL;
	opcode = array_index_nospec(opcode, ARRAY_SIZE(opcodes));
	return opcodes[opcode].name ? &opcodes[opcode] : NULL;
}
