/* SPDX-License-Identifier: MIT */
/*
 * Every form of instruction that PTX has, whether or not vgpu can run it. A form is a string:
 *
 *	"add|sub ?rn|rz ?ftz f32|f32x2@86/100 : =0 0 0"
 *
 * It starts with the instruction's names. Groups of modifiers follow. An instruction has one word
 * of each group, or at most one if the group starts with '?'. Their order is free, except among
 * types, among state spaces and among layouts.
 *
 * @86/100 after a word, or as a group, is a need: PTX 8.6 and sm_100, or later ones. Of several
 * targets any will do. 90a is that target alone, and 100f its family with either suffix. @<64/70
 * says that the form is gone once the text has both that version and that target.
 *
 * The operands come after the colon:
 *
 *	0 to 4, u32, w	a register or literal of the instruction's nth type, of a named one, or of
 *			twice the size of the first
 *	#, #0-15, #4,8	an integer literal, and its values. #0-64%8 are multiples of 8, and
 *			u32#0-15 may also be a register.
 *	[0], [1]	an address in the instruction's nth state space, or a generic one
 *	[x,y]		several operands in brackets
 *	label, targets	a place in the code, or a list of .branchtargets
 *	texref, samplerref, surfref
 *			a variable of that type, or a handle in a register
 *	x*4, x*mk:64	a vector. Letters multiply and a colon divides: m, n and k are from the
 *			shape, v from .v2 or .x2 (else 1), d from .3d, and o is d - 2.
 *			Only *v and *1 let a single element go without braces.
 *	x|y, x|?y	a pair, whose second half may be optional
 *	x/y		either
 *	word>x		an operand that is there exactly if the modifier is
 *	@43/30>x	or only if the text meets the need
 *
 * Marks before an operand say more:
 *
 *	?  it may be left out		=  it is written, so a register
 *	_  it may be the sink		^  it is read, but must be a register
 *	~  a wider register will do	%  it may be a special register
 *	&  it may be an address		-  it may have a minus sign
 *	.  it may select a part, as .b0 does; .. two halves, and .... four bytes
 */
#ifndef VGPU_COMPILER_PTX_FORMS_H
#define VGPU_COMPILER_PTX_FORMS_H

/* Each ends with NULL. */
extern const char *const ptx_arithmetic_forms[], *const ptx_memory_forms[],
							 *const ptx_matrix_forms[];

#define PTX_FORM_TABLES { ptx_arithmetic_forms, ptx_memory_forms, ptx_matrix_forms }

/* The needs of what only some of the targets from sm_100 on have. */
#define ANY_FAMILY "/100f/110f/120f"
#define TENSOR_MEMORY "@86/100f/110f"

#endif
