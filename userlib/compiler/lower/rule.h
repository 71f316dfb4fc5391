/* SPDX-License-Identifier: MIT */
/*
 * A rule turns one PTX instruction into ISA instructions. This is all that most rules need:
 *
 *	static void lower_popc(struct lower *l)
 *	{
 *		enum ptx_type type = take_type(l, TYPE(B32));
 *
 *		set_dst(l, 0, PTX_U32, EMIT(l, POPC, get_src(l, 1, type)));
 *	}
 *
 * A rule takes the modifiers and operands that it understands, and the instruction is refused if
 * any is left over. Guards are not a rule's business. Destinations are written when the rule
 * returns, so it may read and write in any order. No function here returns on an error.
 *
 * Values are in SSA form. Emit the plain, general sequence: the optimiser folds integer constants,
 * drops what is unused or computed twice, and removes needless extensions. It forms mad and madw
 * from a product and a sum, so mul.wide is a madw that adds 0.
 *
 * A predicate is in the p file, 64 bits are in the d file, and all else is in the r file. The bits
 * of an r above a type of 8 or 16 bits are unspecified, so a result needs no masking, and
 * get_src() extends a source.
 */
#ifndef VGPU_COMPILER_LOWER_RULE_H
#define VGPU_COMPILER_LOWER_RULE_H

#include <stddef.h>

#include "../ir/emit.h"
#include "../ptx/operand.h"
#include "../ptx/types.h"
#include "vgpu_isa.h"

struct lower;

struct lower_rule {
	/* What precedes the first dot. */
	const char *mnemonic;
	void (*lower)(struct lower *l);
	/* The rule applies if the first type among the modifiers is one of these; 0 is always. */
	uint32_t types;
	/* For rule_arg(), so that one function can serve a family. */
	int arg;
	/* What is not supported, for Documentation/ptx.md; NULL if all is. */
	const char *limits;
};

/* Each file has one table, named in tables.h and ended by an empty rule. */
#define LOWER_TABLE(name) extern const struct lower_rule lower_##name##_rules[];
#include "tables.h"
#undef LOWER_TABLE

int rule_arg(const struct lower *l);

/* Refuses the kernel. The message gets the place and the instruction's name in front. */
__attribute__((noreturn, format(printf, 2, 3))) void refuse(struct lower *l, const char *format,
							    ...);

/* Modifiers are named without their dot. Each is taken once, the leftmost match first. */
bool take_flag(struct lower *l, const char *name);
/* @names is like "rn rm rp rz". Returns the index of the one taken, or -1. */
int take_choice(struct lower *l, const char *names);
/* Likewise, but refuses the instruction if it has none. */
int need_choice(struct lower *l, const char *names);
/* Likewise, but takes nothing. */
int peek_choice(const struct lower *l, const char *names);
/* For a family of too many to name: modifier @index, taken or not, or NULL past the last. */
const char *modifier(const struct lower *l, unsigned int index);
/* Takes the next type, which must be in @allowed. */
enum ptx_type take_type(struct lower *l, uint32_t allowed);
/* The next type without taking it, or PTX_NO_TYPE. */
enum ptx_type peek_type(const struct lower *l);

unsigned int nr_operands(const struct lower *l);
/* Takes an operand, which must exist. */
const struct ptx_operand *operand(struct lower *l, unsigned int index);
/* Takes a vector of exactly @count elements, and returns them. One may be without braces. */
const struct ptx_operand *vector_operand(struct lower *l, unsigned int index, unsigned int count);
/* Takes an operand that must be an integer literal. */
uint64_t literal_operand(struct lower *l, unsigned int index);

/*
 * Reads a scalar as @type. A literal is converted to it, and a wider register is cut. 8 and 16
 * bits come extended to 32, by sign for s8 and s16 and by zeroes otherwise, except from
 * read_raw(). A selector or '-' is refused: a rule that knows them passes a copy without.
 */
struct ir_value *read_operand(struct lower *l, const struct ptx_operand *from, enum ptx_type type);
struct ir_value *read_raw(struct lower *l, const struct ptx_operand *from, enum ptx_type type);
/* Writes a register or the sink. A wider register gets the value extended as @type says. */
void write_operand(struct lower *l, const struct ptx_operand *to, enum ptx_type type,
		   struct ir_value *value);

/* The same three, for operand @index of the instruction. */
struct ir_value *get_src(struct lower *l, unsigned int index, enum ptx_type type);
struct ir_value *get_raw(struct lower *l, unsigned int index, enum ptx_type type);
void set_dst(struct lower *l, unsigned int index, enum ptx_type type, struct ir_value *value);

/* The carry flag of add.cc and its kin, an r that is 0 or 1. It is written at once. */
struct ir_value *get_carry(struct lower *l);
void set_carry(struct lower *l, struct ir_value *value);

/* A constant fits any file; an r takes its low 32 bits. */
struct ir_value *constant(struct lower *l, uint64_t bits);

/* Extends an r that holds @type to 32 bits; wider types pass unchanged. */
struct ir_value *extend(struct lower *l, struct ir_value *value, enum ptx_type type);

/*
 * Emits an instruction with the sources of its signature; the last ones of a truth table may be
 * left out. Returns the first destination, if any, and result() gives the others.
 */
struct ir_value *emit(struct lower *l, enum vgpu_opcode opcode, unsigned int mod, uint32_t imm,
		      struct ir_value *const *sources, size_t nr_sources);
struct ir_value *result(const struct ir_value *first, unsigned int index);

#define EMIT(l, NAME, ...) emit(l, VGPU_OP_##NAME, 0, 0, VALUES(__VA_ARGS__))
#define EMIT_MOD(l, NAME, mod, ...) emit(l, VGPU_OP_##NAME, mod, 0, VALUES(__VA_ARGS__))
#define EMIT_TABLE(l, NAME, table, ...) \
	emit(l, VGPU_OP_##NAME, 0, 0xff & (table), VALUES(__VA_ARGS__))

/* The sum of two f16 or bf16, or of two pairs, rounded to nearest. */
struct ir_value *emit_half_add(struct lower *l, enum ptx_type type, struct ir_value *a,
			       struct ir_value *b);
/* The lesser or greater of them, as @opcode gives it for f32. */
struct ir_value *emit_half_extremum(struct lower *l, enum ptx_type type, enum vgpu_opcode opcode,
				    struct ir_value *a, struct ir_value *b);

struct ir_value *emit_sreg(struct lower *l, enum vgpu_sreg sreg);
void trap_unless(struct lower *l, struct ir_value *condition, enum vgpu_trap trap);

/*
 * Takes an operand [a + offset] in @space, as the a source and the immediate of an access whose
 * mod has the space that is returned.
 */
enum vgpu_space get_address(struct lower *l, unsigned int index, enum vgpu_space space,
			    struct ir_value **base, uint32_t *offset);
/* The address, a d, of a place in the block's own shared memory. */
struct ir_value *own_shared_address(struct lower *l, uint32_t offset);
/* Takes .global, .shared and the like; VGPU_SPACE_GENERIC if there is none. */
enum vgpu_space take_space(struct lower *l);

#endif
