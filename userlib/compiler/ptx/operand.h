/* SPDX-License-Identifier: MIT */
/* An operand of a PTX instruction, as it was written. */
#ifndef VGPU_COMPILER_PTX_OPERAND_H
#define VGPU_COMPILER_PTX_OPERAND_H

#include <stdbool.h>
#include <stdint.h>

enum ptx_operand_kind {
	PTX_OPERAND_REGISTER,
	PTX_OPERAND_INTEGER,
	PTX_OPERAND_F32,
	PTX_OPERAND_F64,
	PTX_OPERAND_SINK, /* _ */
	PTX_OPERAND_VECTOR, /* {a, b} */
	PTX_OPERAND_PAIR, /* a|b */
	PTX_OPERAND_LIST, /* (a, b) */
	PTX_OPERAND_ADDRESS, /* [a + offset], or [a, b, {c, d}] of a texture */
	PTX_OPERAND_SYMBOL, /* a variable or function, + offset */
	PTX_OPERAND_ELEMENT, /* a[i + n]: the symbol + n elements, then the register if any */
	PTX_OPERAND_LABEL,
	PTX_OPERAND_NAME, /* a special register, or a name that was never declared */
};

struct ptx_operand {
	enum ptx_operand_kind kind : 8;
	/* Written with '!' or '-' before a register. Only a predicate's is applied for the rule. */
	bool negated;
	uint32_t nr_elements;
	/* What follows a register or name after a dot, such as "b0" or "x"; else NULL. */
	const char *selector;
	/* A literal's bits, or an offset. */
	uint64_t bits;
	union {
		struct ptx_operand *elements;
		struct ptx_register *reg;
		struct ptx_symbol *symbol;
		struct ptx_label *label;
		struct ptx_name *name;
	};
};

#endif
