/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The instruction table as data. */
#ifndef VGPU_HW_OPCODES_H
#define VGPU_HW_OPCODES_H

#include "os/os.h"
#include "vgpu_opcode_info.h"

enum vgpu_file {
	VGPU_FILE_R,
	VGPU_FILE_D,
	VGPU_FILE_P,
	VGPU_NR_FILES,
};

/**
 * vgpu_opcode_lookup() - Find a row of the instruction table
 * @opcode: Its number, which is not trusted.
 *
 * Return: The row, or NULL for a number that is no opcode.
 */
const struct vgpu_opcode_info *vgpu_opcode_lookup(u32 opcode);

static inline bool vgpu_is_destination(char letter)
{
	return letter == 'R' || letter == 'D' || letter == 'P';
}

/* The register file of an operand with this letter of the signature. */
static inline enum vgpu_file vgpu_operand_file(const struct vgpu_insn *insn, char letter)
{
	if (letter == 'a')
		return VGPU_MEM_SPACE(insn->mod) <= VGPU_SPACE_CONST ? VGPU_FILE_D : VGPU_FILE_R;
	if (letter == 'p' || letter == 'P')
		return VGPU_FILE_P;
	return letter == 'd' || letter == 'D' ? VGPU_FILE_D : VGPU_FILE_R;
}

static inline u32 vgpu_file_size(const struct vgpu_image_header *header, enum vgpu_file file)
{
	if (file == VGPU_FILE_P)
		return header->nr_p;
	return file == VGPU_FILE_D ? header->nr_d : header->nr_r;
}

/* For loops over all the instructions of a program, which may be a million. */
static inline void vgpu_relax_at(u32 pc)
{
	if (pc % 4096 == 4095)
		vgpu_os_relax();
}

/**
 * struct vgpu_access_info - What a memory instruction does to each of its addresses
 * @access: Whether it reads, writes or does both atomically.
 * @size: Bytes of one lane.
 */
struct vgpu_access_info {
	enum vgpu_access access;
	u32 size;
};

/* Gives VGPU_ACCESS_NONE for an instruction with no address operand. @opcode must exist. */
static inline struct vgpu_access_info vgpu_opcode_access(u32 opcode)
{
	const struct vgpu_opcode_info *info = vgpu_opcode_lookup(opcode);

	return (struct vgpu_access_info){ vgpu_access_of(info), info->size };
}

#endif
