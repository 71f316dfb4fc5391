// SPDX-License-Identifier: MIT
/* Loads, stores and fences. */
#include "state.h"

#define STORABLE (TYPES_BITS | TYPES_INTEGER | TYPES_BYTE | TYPES_FLOAT | TYPES_HALF)
#define MAX_ELEMENTS 8
/* Of the ISA. PTX has accesses of twice the size. */
#define WIDEST_ACCESS 16

/* What ld and st have in common. */
struct transfer {
	enum ptx_type type;
	uint32_t count, element_size;
	const struct ptx_operand *elements;
	/* Either a parameter in slots and a place in it, or memory. */
	const struct ptx_symbol *param;
	uint64_t param_offset;
	struct access access;
};

static int take_scope(struct lower *l)
{
	return take_choice(l, "cta gpu sys cluster");
}

unsigned int take_ordering(struct lower *l, enum vgpu_order otherwise)
{
	int order = take_choice(l, "weak relaxed acquire release acq_rel");
	int scope;

	if (take_choice(l, "volatile mmio cv") >= 0) {
		order = VGPU_ORDER_RELAXED;
		take_scope(l);
		scope = VGPU_SCOPE_SYSTEM;
	} else {
		order = order < 0 ? (int)otherwise : order;
		scope = order == VGPU_ORDER_WEAK ? 0 : take_scope(l);
	}
	return VGPU_MEM(0, order, scope < 0 ? VGPU_SCOPE_DEVICE : scope, 0);
}

bool take_cache_hints(struct lower *l)
{
	while (take_choice(l, "nc ca cg cs lu wb wt L2::64B L2::128B L2::256B L1::no_allocate "
			      "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last "
			      "L2::evict_normal L2::evict_first L2::evict_last") >= 0)
		;
	return take_flag(l, "L2::cache_hint");
}

struct access get_access(struct lower *l, unsigned int index, enum vgpu_space space,
			 unsigned int ordering)
{
	struct access access;

	access.mod = get_address(l, index, space, &access.base, &access.offset) | ordering;
	return access;
}

void trap_if_misaligned(struct lower *l, const struct access *access, uint32_t size)
{
	struct ir_value *low = access->base;

	if (VGPU_MEM_SPACE(access->mod) > VGPU_SPACE_GLOBAL)
		reject(l, VGPU_PTX_INVALID, "it works only on global memory");
	low = EMIT(l, AND_B32, EMIT(l, LO, low), constant(l, size - 1));
	trap_unless(l,
		    EMIT_MOD(l, SETP_U32, VGPU_CMP_EQ, low,
			     constant(l, -access->offset & (size - 1))),
		    VGPU_TRAP_MISALIGNED);
}

struct access access_at(struct lower *l, const struct access *access, uint32_t distance)
{
	struct access part = *access;

	if (distance)
		part.base = EMIT(l, ADD_B64, part.base, constant(l, distance));
	return part;
}

/*
 * PTX promises this only of a .b128, but a GPU does it for two 64-bit elements too, and the scans
 * of NVIDIA's own libraries count on that.
 */
static bool must_not_tear(const struct access *access, enum ir_file file, uint32_t size)
{
	return file == IR_D && size == WIDEST_ACCESS &&
	       VGPU_MEM_ORDER(access->mod) != VGPU_ORDER_WEAK &&
	       VGPU_MEM_SPACE(access->mod) <= VGPU_SPACE_GLOBAL;
}

/*
 * On a GPU a kernel's parameters lie in global memory. Here they have a window of their own, which
 * only a generic load can reach.
 */
static unsigned int mod_of_load(const struct lower *l, const struct access *access)
{
	if (l->c->exposes_params && VGPU_MEM_SPACE(access->mod) == VGPU_SPACE_GLOBAL)
		return access->mod ^ VGPU_SPACE_GLOBAL ^ VGPU_SPACE_GENERIC;
	return access->mod;
}

void emit_load(struct lower *l, const struct access *access, enum ir_file file, uint32_t size,
	       struct ir_value **words)
{
	static const enum vgpu_opcode opcodes[][5] = {
		[IR_R] = { VGPU_OP_LD_U8, VGPU_OP_LD_U16, VGPU_OP_LD_B32, VGPU_OP_LD_B32X2,
			   VGPU_OP_LD_B32X4 },
		[IR_D] = { [3] = VGPU_OP_LD_B64, VGPU_OP_LD_B64X2 },
	};
	enum vgpu_opcode opcode = must_not_tear(access, file, size) ?
					  VGPU_OP_LD_B128 :
					  opcodes[file][__builtin_ctz(size)];
	struct ir_value *first = emit(l, opcode, mod_of_load(l, access), access->offset,
				      &access->base, 1);

	for (uint32_t i = 0; i < first->def->nr_dsts; i++)
		words[i] = result(first, i);
}

void emit_store(struct lower *l, const struct access *access, enum ir_file file, uint32_t size,
		struct ir_value *const *words)
{
	static const enum vgpu_opcode opcodes[][5] = {
		[IR_R] = { VGPU_OP_ST_B8, VGPU_OP_ST_B16, VGPU_OP_ST_B32, VGPU_OP_ST_B32X2,
			   VGPU_OP_ST_B32X4 },
		[IR_D] = { [3] = VGPU_OP_ST_B64, VGPU_OP_ST_B64X2 },
	};
	uint32_t count = file == IR_D ? size / 8 : (size + 3) / 4;
	struct ir_value *sources[5] = { access->base };

	if (VGPU_MEM_SPACE(access->mod) == VGPU_SPACE_CONST ||
	    VGPU_MEM_SPACE(access->mod) == VGPU_SPACE_PARAM)
		reject(l, VGPU_PTX_INVALID, "that space is read-only");
	for (uint32_t i = 0; i < count; i++)
		sources[1 + i] = words[i];
	emit(l,
	     must_not_tear(access, file, size) ? VGPU_OP_ST_B128 :
						 opcodes[file][__builtin_ctz(size)],
	     access->mod, access->offset, sources, 1 + count);
}

static bool is_in_slots(const struct lower *l, const struct ptx_operand *base)
{
	return base->kind == PTX_OPERAND_SYMBOL && !base->negated && !base->selector &&
	       base->symbol->is_local && l->in->locals[base->symbol->index].slots;
}

/*
 * Takes the space of an access. A bare .param means the parameters of the function that it is in.
 * Those of a device function are in local memory once their address is in a register.
 */
static enum vgpu_space take_space_for(struct lower *l, const struct ptx_operand *base)
{
	if (base && base->kind == PTX_OPERAND_REGISTER &&
	    take_choice(l, l->in->function->is_kernel ? "param::func" : "param param::func") >= 0)
		return VGPU_SPACE_LOCAL;
	return take_space(l);
}

static struct transfer take_transfer(struct lower *l, unsigned int address, unsigned int data)
{
	const struct ptx_operand *brackets = operand(l, address);
	bool is_address = brackets->kind == PTX_OPERAND_ADDRESS && brackets->nr_elements == 1;
	const struct ptx_operand *base = is_address ? brackets->elements : NULL;
	enum vgpu_space space = take_space_for(l, base);
	struct transfer t = { .type = take_type(l, STORABLE | TYPE(B128)) };
	unsigned int ordering = take_ordering(l, VGPU_ORDER_WEAK);

	t.count = 1u << (1 + take_choice(l, "v2 v4 v8"));
	t.elements = vector_operand(l, data, t.count);
	if (t.type == PTX_B128 && t.count == 1)
		t = (struct transfer){ PTX_B64, 2, .elements = halves_of(l, t.elements) };
	t.element_size = ptx_type_bits(t.type) / 8;
	if (t.type == PTX_B128 || t.count * t.element_size > 2 * WIDEST_ACCESS)
		reject(l, VGPU_PTX_INVALID, "PTX has no such vector");
	if (take_cache_hints(l))
		operand(l, 2);
	if (base && is_in_slots(l, base)) {
		t.param = base->symbol;
		t.param_offset = base->bits;
	} else {
		t.access = get_access(l, address, space, ordering);
	}
	return t;
}

/* @words has a value for each element, or for each word if the elements are smaller. */
static void move_words(struct lower *l, const struct transfer *t, bool is_store,
		       struct ir_value **words)
{
	uint32_t size = t->count * t->element_size, nr_parts = size > WIDEST_ACCESS ? 2 : 1;

	if (nr_parts > 1)
		trap_if_misaligned(l, &t->access, size);
	for (uint32_t i = 0; i < nr_parts; i++, words += t->count / 2) {
		struct access part = access_at(l, &t->access, i * WIDEST_ACCESS);

		if (is_store)
			emit_store(l, &part, file_of(t->type), size / nr_parts, words);
		else
			emit_load(l, &part, file_of(t->type), size / nr_parts, words);
	}
}

static void lower_ld(struct lower *l)
{
	struct transfer t = take_transfer(l, 1, 0);
	struct ir_value *words[MAX_ELEMENTS] = {};

	if (!t.param && t.count == 1 && ptx_type_in(t.type, TYPE(S8) | TYPE(S16)))
		words[0] = emit(l, t.type == PTX_S8 ? VGPU_OP_LD_S8 : VGPU_OP_LD_S16,
				mod_of_load(l, &t.access), t.access.offset, &t.access.base, 1);
	else if (!t.param)
		move_words(l, &t, false, words);
	for (uint32_t i = 0; i < t.count; i++) {
		uint32_t at = i * t.element_size;
		struct ir_value *value = words[t.element_size < 4 ? at / 4 : i];

		if (t.param)
			value = read_slots(l, t.param, t.param_offset + at, t.element_size);
		else if (at % 4)
			value = EMIT(l, SHR_U32, value, constant(l, at % 4 * 8ull));
		write_operand(l, &t.elements[i], t.type, value);
	}
}

/* A store of 32 bytes may have the sink for the elements that it leaves as they are. */
static bool has_gaps(const struct transfer *t)
{
	for (uint32_t i = 0; !t->param && i < t->count; i++)
		if (t->elements[i].kind == PTX_OPERAND_SINK)
			return t->count * t->element_size > WIDEST_ACCESS;
	return false;
}

static void store_with_gaps(struct lower *l, const struct transfer *t)
{
	trap_if_misaligned(l, &t->access, t->count * t->element_size);
	for (uint32_t i = 0; i < t->count; i++) {
		struct access part = access_at(l, &t->access, i * t->element_size);
		struct ir_value *value;

		if (t->elements[i].kind == PTX_OPERAND_SINK)
			continue;
		value = read_raw(l, &t->elements[i], t->type);
		emit_store(l, &part, file_of(t->type), t->element_size, &value);
	}
}

static void plain_store(struct lower *l)
{
	struct transfer t = take_transfer(l, 0, 1);
	struct ir_value *words[MAX_ELEMENTS] = {};

	if (has_gaps(&t))
		return store_with_gaps(l, &t);
	for (uint32_t i = 0; i < t.count; i++) {
		struct ir_value *value = read_raw(l, &t.elements[i], t.type);
		uint32_t at = i * t.element_size;
		struct ir_value **word = &words[t.element_size < 4 ? at / 4 : i];

		if (t.param)
			write_slots(l, t.param, t.param_offset + at, t.element_size, value);
		else if (at % 4)
			value = EMIT(l, BFI, value, *word, constant(l, at % 4 * 8ull),
				     constant(l, ptx_type_bits(t.type)));
		*word = value;
	}
	if (!t.param)
		move_words(l, &t, true, words);
}

static void lower_st(struct lower *l)
{
	if (take_flag(l, "bulk"))
		lower_bulk_store(l);
	else if (!lower_async_store(l, false))
		plain_store(l);
}

/* Every fence is sequentially consistent. All proxies see the same memory. */
static void lower_fence(struct lower *l)
{
	int scope = take_flag(l, "gl") ? VGPU_SCOPE_DEVICE : take_scope(l);

	if (take_flag(l, "proxy")) {
		int kind = need_choice(l, "alias async async::generic tensormap::generic");

		take_space(l);
		if (kind < 2)
			return;
		/* The map that is acquired, and its size. */
		for (unsigned int i = 0; i < nr_operands(l); i++)
			operand(l, i);
	}
	take_choice(l, "mbarrier_init sync_restrict::shared::cta sync_restrict::shared::cluster");
	take_choice(l, "sc acq_rel acquire release");
	if (scope < 0)
		refuse(l, "its scope is missing or not supported");
	emit(l, VGPU_OP_FENCE, scope, 0, NULL, 0);
}

/* A policy is opaque, and nothing reads it. */
static void lower_createpolicy(struct lower *l)
{
	l->now.taken_modifiers = UINT32_MAX;
	for (unsigned int i = 1; i < nr_operands(l); i++)
		operand(l, i);
	set_dst(l, 0, PTX_B64, constant(l, 0));
}

const struct lower_rule lower_memory_rules[] = {
	{ "ld", lower_ld },
	{ "ldu", lower_ld },
	{ "st", lower_st },
	{ "membar", lower_fence },
	{ "fence", lower_fence },
	{ "createpolicy", lower_createpolicy, .limits = "policies have no effect" },
	{},
};
