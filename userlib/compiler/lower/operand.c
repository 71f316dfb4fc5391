// SPDX-License-Identifier: MIT
/* Reading and writing operands: registers, literals and addresses. */
#include "pending.h"
#include "state.h"

#define invalid(l, ...) reject(l, VGPU_PTX_INVALID, __VA_ARGS__)

unsigned int nr_operands(const struct lower *l)
{
	return l->now.statement->nr_operands;
}

const struct ptx_operand *operand(struct lower *l, unsigned int index)
{
	if (index >= nr_operands(l))
		invalid(l, "it has too few operands");
	l->now.taken_operands |= 1u << index;
	return &l->now.statement->operands[index];
}

const struct ptx_operand *vector_operand(struct lower *l, unsigned int index, unsigned int count)
{
	const struct ptx_operand *vector = operand(l, index);

	if (count == 1 && vector->kind != PTX_OPERAND_VECTOR)
		return vector;
	if (vector->kind != PTX_OPERAND_VECTOR || vector->nr_elements != count)
		invalid(l, "operand %u must be a vector of %u", index + 1, count);
	return vector->elements;
}

uint64_t literal_operand(struct lower *l, unsigned int index)
{
	if (operand(l, index)->kind != PTX_OPERAND_INTEGER)
		invalid(l, "operand %u must be an integer", index + 1);
	return operand(l, index)->bits;
}

enum ir_file file_of(enum ptx_type type)
{
	if (type == PTX_PRED)
		return IR_P;
	return ptx_type_bits(type) == 64 ? IR_D : IR_R;
}

struct ir_value *extend(struct lower *l, struct ir_value *value, enum ptx_type type)
{
	unsigned int bits = ptx_type_bits(type);
	uint64_t mask, sign;

	if (bits != 8 && bits != 16)
		return value;
	mask = (1u << bits) - 1;
	sign = ptx_type_is_signed(type) ? 1u << (bits - 1) : 0;
	if (ir_is_constant(value))
		return constant(l, (uint32_t)(((value->bits & mask) ^ sign) - sign));
	if (sign)
		return EMIT(l, BFE_S32, value, constant(l, 0), constant(l, bits));
	return EMIT(l, AND_B32, value, constant(l, mask));
}

/* The variable of a register that can hold @type. */
static struct ir_variable *variable_of(struct lower *l, const struct ptx_operand *use,
				       enum ptx_type type)
{
	const struct ptx_register *reg = use->reg;
	struct ir_variable *variable;

	if (reg->is_module_scope)
		refuse(l, "%s: a register declared outside a function is not supported", reg->name);
	if (reg->type == PTX_B128)
		refuse(l, "%s has 128 bits, and cannot stand for a .%s", reg->name,
		       ptx_type_name(type));
	if (use->selector || use->bits || (use->negated && type != PTX_PRED))
		invalid(l, "%s takes no sign, selector or offset here", reg->name);
	if (ptx_type_bits(reg->type) < ptx_type_bits(type) ||
	    (reg->type == PTX_PRED) != (type == PTX_PRED))
		invalid(l, "%s is a .%s, not a .%s", reg->name, ptx_type_name(reg->type),
			ptx_type_name(type));
	variable = &l->in->registers[reg->index];
	variable->file = file_of(reg->type);
	return variable;
}

const struct ptx_operand *halves_of(struct lower *l, const struct ptx_operand *whole)
{
	struct ptx_operand *halves = NEW_ARRAY(&l->c->scratch, struct ptx_operand, 2);
	struct ptx_register *registers = NEW_ARRAY(&l->c->scratch, struct ptx_register, 2);

	halves[0] = *whole;
	halves[1] = *whole;
	halves[1].bits = 0;
	if (whole->kind == PTX_OPERAND_SINK || whole->kind == PTX_OPERAND_INTEGER)
		return halves;
	if (whole->kind != PTX_OPERAND_REGISTER || whole->reg->type != PTX_B128 || whole->bits)
		refuse(l, "an operand of 128 bits must be a .b128 register");
	for (unsigned int i = 0; i < 2; i++) {
		registers[i] = *whole->reg;
		registers[i].type = PTX_B64;
		registers[i].index += i;
		halves[i].reg = &registers[i];
	}
	return halves;
}

const struct ptx_symbol *definition_of(struct lower *l, const struct ptx_symbol *symbol)
{
	if (!symbol->definition)
		reject(l, VGPU_PTX_LINK, "%s is not defined", symbol->name->text);
	if (symbol->definition->has_properties)
		refuse(l, "%s: a texture or sampler with an initial value is not supported",
		       symbol->name->text);
	return symbol->definition;
}

struct ir_value *frame_address(struct lower *l, const struct storage *storage)
{
	struct ir_value *address;

	if (!l->at.function->on_stack)
		return constant(l, l->at.function->frame_base + storage->offset);
	address = EMIT(l, ADD_B32, get_fixed(l, IR_R, FIXED_STACK_POINTER),
		       constant(l, storage->offset + storage->slack));
	return storage->slack ?
		       EMIT(l, AND_B32, address, constant(l, -(storage->slack + FRAME_ALIGN))) :
		       address;
}

struct ir_value *symbol_address(struct lower *l, const struct ptx_symbol *symbol)
{
	const struct storage *storage;

	symbol = definition_of(l, symbol);
	if (!symbol->is_local && symbol->space == VGPU_SPACE_SHARED)
		return own_shared_address(l, variable_offset(l->c, symbol));
	if (!symbol->is_local && symbol->space > VGPU_SPACE_CONST)
		return constant(l, variable_offset(l->c, symbol));
	if (!symbol->is_local)
		return constant(l, ptx_symbol_address(symbol, l->c->placement));
	storage = &l->in->locals[symbol->index];
	if (storage->slots)
		invalid(l, "%s can only be accessed by ld.param and st.param", symbol->name->text);
	if (storage->space == VGPU_SPACE_PARAM)
		return constant(l, storage->offset);
	return EMIT(l, ZEXT, frame_address(l, storage));
}

struct ir_value *to_generic(struct lower *l, enum vgpu_space space, struct ir_value *address)
{
	static const uint64_t windows[] = {
		[VGPU_SPACE_SHARED] = VGPU_WINDOW_SHARED,
		[VGPU_SPACE_LOCAL] = VGPU_WINDOW_LOCAL,
		[VGPU_SPACE_PARAM] = VGPU_WINDOW_PARAM,
		[VGPU_SPACE_CLUSTER] = VGPU_WINDOW_SHARED,
	};

	if (!windows[space])
		return address;
	return EMIT(l, PACK, EMIT(l, LO, address), constant(l, windows[space] >> 32));
}

/* On a GPU such an address fits 32 bits, so programs keep it in an r. Here it is a global one. */
static struct ir_value *widen_constant_address(struct lower *l, struct ir_value *low)
{
	struct ir_value *start = constant(l, constant_span(l->c).start);

	return EMIT(l, ADD_B64, EMIT(l, ZEXT, EMIT(l, SUB_B32, low, start)), start);
}

/* If the program has kept the address in 32 bits, its upper half is zeroes or copies of a sign. */
struct ir_value *whole_constant_address(struct lower *l, struct ir_value *address)
{
	struct ir_value *high = EMIT(l, ADD_B32, EMIT(l, HI, address), constant(l, 1));
	struct ir_value *is_cut = EMIT_MOD(l, SETP_U32, VGPU_CMP_LT, high, constant(l, 2));

	return EMIT(l, SEL_B64, widen_constant_address(l, EMIT(l, LO, address)), address, is_cut);
}

static struct ir_value *read_with_offset(struct lower *l, struct ptx_operand from,
					 enum ptx_type type)
{
	struct ir_value *offset = constant(l, from.bits);

	from.bits = 0;
	return emit(l, file_of(type) == IR_D ? VGPU_OP_ADD_B64 : VGPU_OP_ADD_B32, 0, 0,
		    VALUES(read_raw(l, &from, type), offset));
}

/* The bytes that the register of array[i + n] adds. */
static struct ir_value *index_bytes(struct lower *l, const struct ptx_operand *element)
{
	const struct ptx_operand *index = &element->elements[1];
	struct ir_value *value;

	if (element->nr_elements == 1)
		return constant(l, 0);
	value = read_operand(l, index, index->reg->type);
	if (file_of(index->reg->type) != IR_D)
		value = ptx_type_is_signed(index->reg->type) ? EMIT(l, SEXT, value) :
							       EMIT(l, ZEXT, value);
	return EMIT(l, SHL_B64, value,
		    constant(l, __builtin_ctz(element->elements->symbol->element_size ?: 1)));
}

static struct ir_value *read_scalar(struct lower *l, const struct ptx_operand *from,
				    enum ptx_type type)
{
	struct ir_value *value;
	uint64_t bits;

	switch (from->kind) {
	case PTX_OPERAND_REGISTER:
		if (from->bits && ptx_type_in(type, TYPES_BITS | TYPES_INTEGER))
			return read_with_offset(l, *from, type);
		value = read_variable(l, variable_of(l, from, type));
		if (l->in->pending)
			value = pending_read(l, from->reg, value);
		if (from->negated)
			return EMIT_TABLE(l, PLOP, ~TABLE_A, value);
		return ir_is_constant(value) ? ir_fit(l->at.function, value, file_of(type)) : value;
	case PTX_OPERAND_INTEGER:
	case PTX_OPERAND_F32:
	case PTX_OPERAND_F64:
		if (!ptx_literal_bits(from, type, &bits))
			invalid(l, "a float literal cannot be a .%s", ptx_type_name(type));
		return constant(l, bits);
	case PTX_OPERAND_SYMBOL:
		if (from->negated || from->selector)
			invalid(l, "%s takes no sign or selector", from->symbol->name->text);
		if (from->symbol->opaque)
			return read_opaque(l, from);
		value = symbol_address(l, from->symbol);
		return from->bits ? EMIT(l, ADD_B64, value, constant(l, from->bits)) : value;
	case PTX_OPERAND_ELEMENT:
		if (from->negated)
			invalid(l, "an element takes no sign");
		return EMIT(l, ADD_B64, read_raw(l, from->elements, PTX_U64), index_bytes(l, from));
	case PTX_OPERAND_NAME:
		value = read_special(l, from);
		if (!value)
			refuse(l, "%s is neither declared nor a supported special register",
			       from->name->text);
		return value;
	default:
		invalid(l, "a source must be a register or a number");
	}
}

struct ir_value *read_raw(struct lower *l, const struct ptx_operand *from, enum ptx_type type)
{
	struct ir_value *value = ir_fit(l->at.function, read_scalar(l, from, type), file_of(type));

	if (value->file == IR_D && file_of(type) == IR_R)
		return EMIT(l, LO, value);
	if (value->file == IR_R && file_of(type) == IR_D)
		return EMIT(l, ZEXT, value);
	return value;
}

struct ir_value *read_operand(struct lower *l, const struct ptx_operand *from, enum ptx_type type)
{
	return extend(l, read_raw(l, from, type), type);
}

void write_operand(struct lower *l, const struct ptx_operand *to, enum ptx_type type,
		   struct ir_value *value)
{
	struct ir_variable *variable;

	if (to->kind == PTX_OPERAND_SINK)
		return;
	if (to->kind == PTX_OPERAND_NAME)
		invalid(l, "%s is not a declared register", to->name->text);
	if (to->kind == PTX_OPERAND_SYMBOL)
		invalid(l, "%s is not a declared register", to->symbol->name->text);
	if (to->kind != PTX_OPERAND_REGISTER || to->negated)
		invalid(l, "a destination must be a register");
	variable = variable_of(l, to, type);
	if (ptx_type_bits(to->reg->type) > ptx_type_bits(type))
		value = extend(l, value, type);
	if (variable->file == IR_D && file_of(type) == IR_R)
		value = ptx_type_is_signed(type) ? EMIT(l, SEXT, value) : EMIT(l, ZEXT, value);
	PUSH(&l->c->scratch, l->writes, { variable, value });
	if (l->in->pending)
		pending_note_write(l, to->reg);
}

struct ir_value *get_src(struct lower *l, unsigned int index, enum ptx_type type)
{
	return read_operand(l, operand(l, index), type);
}

struct ir_value *get_raw(struct lower *l, unsigned int index, enum ptx_type type)
{
	return read_raw(l, operand(l, index), type);
}

void set_dst(struct lower *l, unsigned int index, enum ptx_type type, struct ir_value *value)
{
	write_operand(l, operand(l, index), type, value);
}

enum vgpu_space take_space(struct lower *l)
{
	static const enum vgpu_space spaces[] = {
		VGPU_SPACE_GENERIC, VGPU_SPACE_GLOBAL,	VGPU_SPACE_SHARED, VGPU_SPACE_PARAM,
		VGPU_SPACE_LOCAL,   VGPU_SPACE_CONST,	VGPU_SPACE_SHARED, VGPU_SPACE_PARAM,
		VGPU_SPACE_PARAM,   VGPU_SPACE_CLUSTER,
	};

	return spaces[1 + take_choice(l, "global shared param local const "
					 "shared::cta param::entry param::func shared::cluster")];
}

/* A variable names its own space: for a parameter that is in the frame, the local one. */
static enum vgpu_space space_of_variable(struct lower *l, const struct ptx_symbol *symbol,
					 enum vgpu_space asked)
{
	enum vgpu_space space = symbol->is_local ? l->in->locals[symbol->index].space :
						   definition_of(l, symbol)->space;

	/* With an offset, such an address may lead to another block. */
	if (symbol->is_variable && space == VGPU_SPACE_SHARED && asked == VGPU_SPACE_CLUSTER)
		return asked;
	if (!symbol->is_variable ||
	    (asked != VGPU_SPACE_GENERIC && asked != space && asked != symbol->space))
		invalid(l, "%s is not a variable in that space", symbol->name->text);
	return space;
}

static bool is_narrow_register(const struct ptx_operand *address)
{
	return address->kind == PTX_OPERAND_REGISTER && file_of(address->reg->type) == IR_R;
}

enum vgpu_space get_address(struct lower *l, unsigned int index, enum vgpu_space space,
			    struct ir_value **base, uint32_t *offset)
{
	const struct ptx_operand *brackets = operand(l, index);
	struct ptx_operand address;
	int64_t displacement;
	bool is_wide;

	if (brackets->kind == PTX_OPERAND_ELEMENT) {
		space = space_of_variable(l, brackets->elements->symbol, space);
		*base = read_raw(l, brackets, space <= VGPU_SPACE_CONST ? PTX_U64 : PTX_U32);
		*offset = 0;
		return space;
	}
	if (brackets->kind != PTX_OPERAND_ADDRESS || brackets->nr_elements != 1)
		invalid(l, "operand %u must be an address in brackets", index + 1);
	address = brackets->elements[0];
	displacement = (int64_t)address.bits;
	address.bits = 0;
	if (address.kind == PTX_OPERAND_SYMBOL && definition_of(l, address.symbol))
		space = space_of_variable(l, address.symbol, space);
	is_wide = space <= VGPU_SPACE_CONST;
	if (space == VGPU_SPACE_CONST && is_narrow_register(&address)) {
		/* The register alone may lie before the start of constant memory. */
		*base = EMIT(l, ADD_B32, read_raw(l, &address, PTX_U32), constant(l, displacement));
		*base = widen_constant_address(l, *base);
		displacement = 0;
	} else if (space == VGPU_SPACE_CONST && address.kind == PTX_OPERAND_REGISTER &&
		   l->c->module->cuts_constant_address) {
		*base = EMIT(l, ADD_B64, read_raw(l, &address, PTX_U64), constant(l, displacement));
		*base = whole_constant_address(l, *base);
		displacement = 0;
	} else if (is_wide && is_narrow_register(&address)) {
		*base = EMIT(l, ZEXT, read_raw(l, &address, PTX_U32));
	} else {
		*base = read_raw(l, &address, is_wide ? PTX_U64 : PTX_U32);
	}
	*offset = displacement;
	if (is_wide && displacement != (int32_t)displacement) {
		*base = EMIT(l, ADD_B64, *base, constant(l, displacement));
		*offset = 0;
	}
	return space;
}
