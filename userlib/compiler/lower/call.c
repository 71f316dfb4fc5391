// SPDX-License-Identifier: MIT
/*
 * Parameters, calls, frames and alloca.
 *
 * A callee copies its arguments at once from where the convention puts them, so those places are
 * free for its own calls, and results come back the same way. An inlined body gets the words as
 * they are.
 */
#include <assert.h>

#include "../unit/convention.h"
#include "state.h"
#include "vgpu/notices.h"
#include "vgpu_packets.h"

#define LOCAL_GAP 64

struct word {
	enum ir_file file;
	struct ir_value *value;
};

struct words {
	DECLARE_VECTOR(struct word) list;
	/* The next one to hand out. */
	uint32_t next;
};

static struct word *word_at(const struct words *words, uint32_t index)
{
	assert(words->list.at && index < words->list.count);
	return &words->list.at[index];
}

struct ir_value *get_fixed(struct lower *l, enum ir_file file, uint32_t index)
{
	struct ir_value *value = ir_emit_typed(&l->at, IR_GET_FIXED, file, 0);

	value->def->imm = index;
	return value;
}

void set_fixed(struct lower *l, enum ir_file file, uint32_t index, struct ir_value *value)
{
	struct ir_insn *insn = ir_add(&l->at, IR_SET_FIXED, 0, 1);

	insn->mod = file;
	insn->imm = index;
	insn->src[0] = value;
}

static void move_word(struct lower *l, struct ir_value *base, uint32_t offset, struct word *word,
		      bool is_store)
{
	struct access access = { VGPU_SPACE_LOCAL, base, offset };

	if (is_store)
		emit_store(l, &access, word->file, word->file == IR_D ? 8 : 4, &word->value);
	else
		emit_load(l, &access, word->file, word->file == IR_D ? 8 : 4, &word->value);
}

/* Moves the words to or from the places that the convention gives them. */
static void transfer(struct lower *l, struct words *words, bool is_sending)
{
	struct convention convention = {};
	uint32_t place;

	for (uint32_t i = 0; i < words->list.count; i++) {
		struct word *word = &words->list.at[i];

		if (!place_word(&convention, word->file, &place))
			move_word(l, constant(l, 0), place, word, is_sending);
		else if (is_sending)
			set_fixed(l, word->file, place, word->value);
		else
			word->value = get_fixed(l, word->file, place);
	}
}

/* Only a kernel's frame is the same all the time; other functions take turns at theirs. */
static bool frame_has_gaps(const struct lower *l)
{
	return l->c->notices && l->at.function->is_kernel && !l->at.function->on_stack;
}

static void note_gap(struct lower *l, uint32_t start, uint32_t end)
{
	EMIT(l, NOTIFY, constant(l, vgpuNoticeLocalGap),
	     constant(l, l->at.function->frame_base + start), constant(l, end - start));
}

void make_storage(struct lower *l, const struct ptx_symbol *symbol, struct storage *storage)
{
	struct ir_function *function = l->at.function;
	uint32_t base = function->on_stack ? 0 : function->frame_base, align = symbol->align;
	uint32_t gap = frame_has_gaps(l) && symbol->space == VGPU_SPACE_LOCAL ? LOCAL_GAP : 0;
	uint64_t end;

	storage->space = symbol->space;
	if (symbol->space == VGPU_SPACE_PARAM && !symbol->address_taken) {
		storage->slots = NEW_ARRAY(&l->c->scratch, struct ir_variable,
					   nr_words(symbol->size));
		for (uint32_t i = 0; i < nr_words(symbol->size); i++)
			storage->slots[i].file = word_file(symbol->size);
		return;
	}
	if (symbol->space == VGPU_SPACE_PARAM)
		raise_to(&align, word_size(symbol->size));
	storage->space = VGPU_SPACE_LOCAL;
	if (function->on_stack && align > FRAME_ALIGN) {
		storage->slack = align - FRAME_ALIGN;
		align = FRAME_ALIGN;
	}
	storage->offset = align_up(base + l->frame_top + gap, align) - base;
	end = storage->offset + align_up(symbol->size, 4) + storage->slack + gap;
	if (base + end > VGPU_MAX_LOCAL_SIZE)
		fail(&l->c->failure, VGPU_PTX_LIMIT, symbol->text->name, symbol->line,
		     "with %.200s, local memory is over %u bytes a thread", symbol->name->text,
		     VGPU_MAX_LOCAL_SIZE);
	if (gap) {
		note_gap(l, l->frame_top, storage->offset);
		note_gap(l, storage->offset + symbol->size, end);
	}
	l->frame_top = end;
	raise_to(&function->frame_size, end);
}

/* A store to part of a slot reads the rest, which would otherwise seem live from far back. */
void clear_slots(struct lower *l, const struct ptx_symbol *symbol)
{
	struct ir_variable *slots = l->in->locals[symbol->index].slots;

	for (uint32_t i = 0; slots && i < nr_words(symbol->size); i++)
		write_variable(l, &slots[i], constant(l, 0));
}

static struct ir_variable *slot_at(struct lower *l, const struct ptx_symbol *symbol,
				   uint64_t offset, uint32_t size)
{
	if (offset >= symbol->size || offset + size > align_up(symbol->size, 4) ||
	    offset % (size < 4 ? size : 4))
		reject(l, VGPU_PTX_INVALID, "the access is misaligned or outside %s",
		       symbol->name->text);
	return &l->in->locals[symbol->index].slots[offset / word_size(symbol->size)];
}

struct ir_value *read_slots(struct lower *l, const struct ptx_symbol *symbol, uint64_t offset,
			    uint32_t size)
{
	struct ir_variable *slot = slot_at(l, symbol, offset, size);
	struct ir_value *value = read_variable(l, slot);

	if (size == 8 && slot->file == IR_D && offset % 8 == 0)
		return value;
	if (size == 8) {
		value = read_slots(l, symbol, offset, 4);
		return EMIT(l, PACK, value, read_slots(l, symbol, offset + 4, 4));
	}
	if (slot->file == IR_D)
		value = offset & 4 ? EMIT(l, HI, value) : EMIT(l, LO, value);
	return offset % 4 ? EMIT(l, SHR_U32, value, constant(l, offset % 4 * 8)) : value;
}

void write_slots(struct lower *l, const struct ptx_symbol *symbol, uint64_t offset, uint32_t size,
		 struct ir_value *value)
{
	struct ir_variable *slot = slot_at(l, symbol, offset, size);

	if (size == 8 && slot->file == IR_D && offset % 8 == 0)
		return write_variable(l, slot, value);
	if (size == 8) {
		write_slots(l, symbol, offset, 4, EMIT(l, LO, value));
		return write_slots(l, symbol, offset + 4, 4, EMIT(l, HI, value));
	}
	if (size < 4)
		value = EMIT(l, BFI, value, read_slots(l, symbol, offset & ~3u, 4),
			     constant(l, offset % 4 * 8), constant(l, size * 8ull));
	if (slot->file == IR_D && offset & 4)
		value = EMIT(l, PACK, EMIT(l, LO, read_variable(l, slot)), value);
	else if (slot->file == IR_D)
		value = EMIT(l, PACK, value, EMIT(l, HI, read_variable(l, slot)));
	write_variable(l, slot, value);
}

/* Moves one word of a variable that is an argument. */
static void access_word(struct lower *l, const struct ptx_symbol *symbol, uint32_t index,
			struct word *word, bool is_store)
{
	const struct storage *storage = &l->in->locals[symbol->index];

	if (!storage->slots && storage->space == VGPU_SPACE_PARAM)
		reject(l, VGPU_PTX_INVALID,
		       "%s is a parameter of the kernel, which a call cannot take",
		       symbol->name->text);
	if (!storage->slots)
		move_word(l, frame_address(l, storage), index * word_size(symbol->size), word,
			  is_store);
	else if (is_store)
		write_variable(l, &storage->slots[index], word->value);
	else
		word->value = read_variable(l, &storage->slots[index]);
}

static void add_words(struct lower *l, struct words *words, uint32_t size)
{
	if (words->list.count > VGPU_MAX_LOCAL_SIZE / 8)
		reject(l, VGPU_PTX_LIMIT, "the arguments do not fit local memory");
	for (uint32_t i = 0; i < nr_words(size); i++)
		PUSH(&l->c->scratch, words->list, { word_file(size) });
}

static bool is_param(const struct ptx_operand *argument)
{
	return argument->kind == PTX_OPERAND_SYMBOL && argument->symbol->space == VGPU_SPACE_PARAM;
}

/* The registers or literals of an argument that is no .param variable, one for each word. */
static const struct ptx_operand *scalars_of(struct lower *l, const struct ptx_operand *argument,
					    uint32_t size)
{
	bool is_vector = argument->kind == PTX_OPERAND_VECTOR;

	if (nr_words(size) != (is_vector ? argument->nr_elements : 1))
		refuse(l, "an argument or result must be a .param variable or a register");
	return is_vector ? argument->elements : argument;
}

static enum ptx_type type_in_word(const struct ptx_operand *scalar, const struct word *word)
{
	if (scalar->kind == PTX_OPERAND_REGISTER)
		return scalar->reg->type;
	return word->file == IR_D ? PTX_B64 : PTX_B32;
}

static void scalar_to_word(struct lower *l, const struct ptx_operand *scalar, struct word *word)
{
	enum ptx_type type = type_in_word(scalar, word);

	word->value = read_operand(l, scalar, type);
	if (type == PTX_PRED)
		word->value = EMIT(l, SEL_B32, constant(l, 1), constant(l, 0), word->value);
	if (word->file == IR_D && file_of(type) != IR_D)
		word->value = EMIT(l, ZEXT, word->value);
}

static void word_to_scalar(struct lower *l, const struct word *word,
			   const struct ptx_operand *scalar)
{
	enum ptx_type type = type_in_word(scalar, word);
	struct ir_value *value = word->value;

	if (word->file == IR_D && file_of(type) != IR_D)
		value = EMIT(l, LO, value);
	if (type == PTX_PRED)
		value = EMIT_MOD(l, SETP_U32, VGPU_CMP_GT, value, constant(l, 0));
	write_operand(l, scalar, type, value);
	commit_writes(l);
}

/* Appends the words of an argument, whose formal has @size bytes. */
static void gather(struct lower *l, struct words *words, const struct ptx_operand *from,
		   uint32_t size)
{
	const struct ptx_operand *scalars = is_param(from) ? NULL : scalars_of(l, from, size);
	uint32_t first = words->list.count;

	add_words(l, words, size);
	for (uint32_t i = 0; i < nr_words(size); i++) {
		if (scalars)
			scalar_to_word(l, &scalars[i], word_at(words, first + i));
		else
			access_word(l, from->symbol, i, word_at(words, first + i), false);
	}
}

/* Hands the next words to an argument. */
static void scatter(struct lower *l, struct words *words, const struct ptx_operand *to,
		    uint32_t size)
{
	const struct ptx_operand *scalars = is_param(to) ? NULL : scalars_of(l, to, size);

	for (uint32_t i = 0; i < nr_words(size); i++, words->next++) {
		if (scalars)
			word_to_scalar(l, word_at(words, words->next), &scalars[i]);
		else
			access_word(l, to->symbol, i, word_at(words, words->next), true);
	}
}

/* Lowers the body of l->in, from the words of its arguments to those of its results. */
static struct words lower_between(struct lower *l, struct words *arguments)
{
	const struct ptx_function *function = l->in->function;
	struct words results = {};

	for (uint32_t i = 0; i < function->params.count; i++)
		scatter(l, arguments, &function->params.at[i].operand,
			ptx_argument_size(&function->params.at[i].operand));
	for (uint32_t i = 0; i < function->results.count; i++)
		if (function->results.at[i].operand.kind == PTX_OPERAND_SYMBOL)
			clear_slots(l, function->results.at[i].operand.symbol);
	lower_body(l);
	for (uint32_t i = 0; i < function->results.count; i++)
		gather(l, &results, &function->results.at[i].operand,
		       ptx_argument_size(&function->results.at[i].operand));
	return results;
}

static struct words inline_call(struct lower *l, const struct ptx_function *callee,
				struct words *arguments)
{
	struct progress call = l->now;
	struct instance *caller = l->in;
	uint32_t frame_top = l->frame_top;
	struct words results;

	/* In a block of its own, no sum of the callee's is contracted with a product of the caller's. */
	start_block(l, new_block(l));
	l->in = new_instance(l, callee);
	results = lower_between(l, arguments);
	l->in = caller;
	l->now = call;
	l->at.origin = call.statement;
	if (!frame_has_gaps(l))
		l->frame_top = frame_top;
	return results;
}

/* The size of argument @index, which must agree with its formal if the callee is known. */
static uint32_t agreed_size(struct lower *l, const struct ptx_operand *list,
			    const struct ptx_formal *formals, uint32_t index)
{
	const struct ptx_operand *argument = &list->elements[index];
	uint32_t size = ptx_argument_size(argument);
	bool has_size = size || is_param(argument);

	if (!formals)
		return size;
	if (has_size && size != ptx_argument_size(&formals[index].operand))
		reject(l, VGPU_PTX_LINK,
		       "an argument or result of %u bytes meets a parameter of %u", size,
		       ptx_argument_size(&formals[index].operand));
	return ptx_argument_size(&formals[index].operand);
}

static struct unit *find_callee(struct lower *l, const struct ptx_call *call)
{
	const struct ptx_symbol *symbol;

	if (call->callee->kind == PTX_OPERAND_REGISTER)
		return unit_of_signature(l->c, ptx_call_signature(call));
	symbol = definition_of(l, call->callee->symbol);
	if (!symbol->function || symbol->function->is_kernel)
		reject(l, VGPU_PTX_INVALID, "%s cannot be called", symbol->name->text);
	if (call->arguments.nr_elements != symbol->function->params.count ||
	    call->results.nr_elements > symbol->function->results.count)
		reject(l, VGPU_PTX_LINK, "the arguments do not match those of %s",
		       symbol->name->text);
	return unit_of(l->c, symbol);
}

static void lower_call(struct lower *l)
{
	const struct ptx_formal *formal_params = NULL, *formal_results = NULL;
	struct words arguments = {}, results = {};
	struct ir_value *pointer = NULL;
	struct ptx_call call;
	struct unit *callee;

	take_flag(l, "uni");
	if (!ptx_split_call(l->now.statement, &call))
		reject(l, VGPU_PTX_INVALID, "its operands are malformed");
	for (unsigned int i = 0; i < nr_operands(l); i++)
		operand(l, i);
	callee = find_callee(l, &call);
	if (callee->function) {
		formal_params = callee->function->params.at;
		formal_results = callee->function->results.at;
	} else {
		pointer = read_raw(l, call.callee, PTX_U64);
	}
	for (uint32_t i = 0; i < call.arguments.nr_elements; i++)
		gather(l, &arguments, &call.arguments.elements[i],
		       agreed_size(l, &call.arguments, formal_params, i));
	if (callee->function && callee->is_inlined) {
		results = inline_call(l, callee->function, &arguments);
	} else {
		transfer(l, &arguments, true);
		emit(l, pointer ? VGPU_OP_CALL_IND : VGPU_OP_CALL, 0, callee->index, &pointer,
		     !!pointer);
		for (uint32_t i = 0; i < call.results.nr_elements; i++)
			add_words(l, &results, agreed_size(l, &call.results, formal_results, i));
		transfer(l, &results, false);
	}
	for (uint32_t i = 0; i < call.results.nr_elements; i++)
		scatter(l, &results, &call.results.elements[i],
			agreed_size(l, &call.results, formal_results, i));
}

static void trap_overflow_unless(struct lower *l, struct ir_value *fits)
{
	struct ir_block *next = new_block(l);

	branch_if(l, fits, false, next);
	emit(l, VGPU_OP_TRAP, 0, VGPU_TRAP_STACK_OVERFLOW, NULL, 0);
	l->at.block = next;
}

/* The comparison is signed, since a large frame takes the stack pointer below zero. */
static void check_stack(struct lower *l)
{
	struct ir_value *top = get_fixed(l, IR_R, FIXED_STACK_POINTER);

	trap_overflow_unless(l, EMIT_MOD(l, SETP_S32, VGPU_CMP_GT | VGPU_CMP_EQ, top,
					 get_fixed(l, IR_R, FIXED_ALLOCA_POINTER)));
}

/* The device library keeps the state of a thread in these, and relies on small ones being zero. */
static void clear_thread_variables(struct lower *l)
{
	for (uint32_t i = 0; i < l->c->thread_variables.count; i++) {
		const struct placed_variable *variable = l->c->thread_variables.at[i];
		struct word zero = { IR_D, constant(l, 0) };

		if (variable->symbol->size && variable->symbol->size <= 8)
			move_word(l, zero.value, variable->offset, &zero, true);
	}
}

static void lower_kernel(struct lower *l)
{
	clear_thread_variables(l);
	if (l->c->needs_stack) {
		set_fixed(l, IR_R, FIXED_STACK_POINTER, emit_sreg(l, VGPU_SREG_LOCAL_SIZE));
		set_fixed(l, IR_R, FIXED_ALLOCA_POINTER,
			  ir_emit_typed(&l->at, IR_STATIC_SIZE, IR_R, 0));
	}
	lower_body(l);
	end_with(l, VGPU_OP_EXIT, 0);
}

void lower_function(struct lower *l)
{
	const struct ptx_function *function = l->unit->function;
	struct words arguments = {}, results;
	struct ir_value *alloca_start = NULL;

	l->in = new_instance(l, function);
	if (function->is_kernel)
		return lower_kernel(l);
	if (l->at.function->on_stack) {
		ir_add(&l->at, IR_PUSH_FRAME, 0, 0);
		check_stack(l);
	}
	if (function->uses_alloca)
		alloca_start = get_fixed(l, IR_R, FIXED_ALLOCA_POINTER);
	for (uint32_t i = 0; i < function->params.count; i++)
		add_words(l, &arguments, ptx_argument_size(&function->params.at[i].operand));
	transfer(l, &arguments, false);
	results = lower_between(l, &arguments);
	transfer(l, &results, true);
	if (alloca_start)
		set_fixed(l, IR_R, FIXED_ALLOCA_POINTER, alloca_start);
	if (l->at.function->on_stack)
		ir_add(&l->at, IR_POP_FRAME, 0, 0);
	end_with(l, VGPU_OP_RET, 0);
}

static void set_local_pointer(struct lower *l, enum ptx_type type, struct ir_value *pointer)
{
	set_dst(l, 0, type, type == PTX_U64 ? EMIT(l, ZEXT, pointer) : pointer);
}

static void lower_alloca(struct lower *l)
{
	enum ptx_type type = take_type(l, TYPE(U32) | TYPE(U64));
	uint64_t align = nr_operands(l) > 2 ? literal_operand(l, 2) : 8;
	struct ir_value *size = get_src(l, 1, type), *start;

	if (align & (align - 1) || align > VGPU_MAX_LOCAL_SIZE)
		reject(l, VGPU_PTX_INVALID, "its alignment cannot be met");
	align = align > 8 ? align : 8;
	if (type == PTX_U32)
		size = EMIT(l, ZEXT, size);
	trap_overflow_unless(l, EMIT_MOD(l, SETP_U64, VGPU_CMP_LT, size,
					 constant(l, VGPU_MAX_LOCAL_SIZE)));
	start = EMIT(l, ADD_B32, get_fixed(l, IR_R, FIXED_ALLOCA_POINTER), constant(l, align - 1));
	start = EMIT(l, AND_B32, start, constant(l, -align));
	set_fixed(l, IR_R, FIXED_ALLOCA_POINTER, EMIT(l, ADD_B32, start, EMIT(l, LO, size)));
	check_stack(l);
	set_local_pointer(l, type, start);
}

static void lower_stacksave(struct lower *l)
{
	set_local_pointer(l, take_type(l, TYPE(U32) | TYPE(U64)),
			  get_fixed(l, IR_R, FIXED_ALLOCA_POINTER));
}

static void lower_stackrestore(struct lower *l)
{
	take_type(l, TYPE(U32) | TYPE(U64));
	set_fixed(l, IR_R, FIXED_ALLOCA_POINTER, get_src(l, 0, PTX_U32));
}

const struct lower_rule lower_call_rules[] = {
	{ "call", lower_call, .limits = "no parameter arrays of open size" },
	{ "alloca", lower_alloca },
	{ "stacksave", lower_stacksave },
	{ "stackrestore", lower_stackrestore },
	{},
};
