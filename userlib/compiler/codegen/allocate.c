// SPDX-License-Identifier: MIT
/*
 * Register allocation: webs take, in the order in which they start, the lowest register of their
 * pool that is free whenever they are live. What finds none lives in the frame.
 */
#include "codegen.h"
#include "live.h"
#include "vgpu_packets.h"

#define SHORT_REGISTERS 256
#define LONG_REGISTERS                                                                   \
	(VGPU_MAX_R_REGS - SHORT_REGISTERS - FIXED_FIRST_ARGUMENT - ARGUMENT_REGISTERS - \
	 INVARIANT_REGISTERS - VGPU_MAX_OPERANDS - 1)
#define SLOT_PROBES 64

_Static_assert(VGPU_MAX_D_REGS >= VGPU_MAX_R_REGS && VGPU_MAX_P_REGS >= VGPU_MAX_R_REGS,
	       "the pools have the same sizes in all files");

struct slot {
	struct segments busy;
	uint32_t offset;
};

struct file_state {
	/* When each register is taken. */
	DECLARE_VECTOR(struct segments) pools[IR_POOL_LONG + 1];
	DECLARE_VECTOR(struct slot) slots;
	uint32_t next_slot;
};

struct allocator {
	struct compilation *c;
	struct unit *unit;
	struct ir_function *function;
	struct file_state files[IR_NR_FILES];
};

static bool take_register(struct allocator *a, struct web *web, enum ir_pool pool, uint32_t first,
			  uint32_t end)
{
	__auto_type registers = &a->files[web->value->file].pools[pool];

	for (uint32_t i = first; i < end; i++) {
		while (registers->count <= i)
			PUSH(a->function->scratch, *registers, {});
		if (segments_conflict(&registers->at[i], &web->live))
			continue;
		segments_add(a->function->scratch, &registers->at[i], &web->live);
		web->value->place = (struct ir_place){ pool, i };
		return true;
	}
	return false;
}

/* The search goes round and gives up early, since there may be very many slots. */
static void take_slot(struct allocator *a, struct web *web)
{
	struct file_state *file = &a->files[web->value->file];
	uint32_t size = web->value->file == IR_D ? 8 : 4;
	struct ir_function *function = a->function;
	struct slot *slot = NULL;

	for (uint32_t i = 0; !slot && i < file->slots.count && i < SLOT_PROBES; i++) {
		file->next_slot = (file->next_slot + 1) % file->slots.count;
		if (!segments_conflict(&file->slots.at[file->next_slot].busy, &web->live))
			slot = &file->slots.at[file->next_slot];
	}
	if (!slot) {
		PUSH(function->scratch, file->slots,
		     { .offset = align_up(function->frame_size, size) });
		slot = &file->slots.at[file->slots.count - 1];
		function->frame_size = slot->offset + size;
	}
	if (function->frame_size > VGPU_MAX_LOCAL_SIZE)
		fail(function->arena->failure, VGPU_PTX_LIMIT, function->name, 0,
		     "the values that are live at once do not fit local memory");
	segments_add(function->scratch, &slot->busy, &web->live);
	web->value->place = (struct ir_place){ IR_SPILLED, slot->offset };
}

static void place_web(struct allocator *a, struct web *web)
{
	const uint32_t *clobbered = a->unit->callees_footprint.long_registers;
	uint32_t first = web->crosses_call ? clobbered[web->value->file] : 0;
	/* A checkpoint may hold a copy of each, and of the two stack pointers. */
	uint32_t end = a->c->has_transactions ? LONG_REGISTERS / 2 - 1 : LONG_REGISTERS;
	uint32_t *invariants = &a->c->pool_sizes[web->value->file][IR_POOL_INVARIANT];

	if (web->value->is_invariant && *invariants < INVARIANT_REGISTERS) {
		web->value->place = (struct ir_place){ IR_POOL_INVARIANT, (*invariants)++ };
		return;
	}
	if (!web->crosses_run && take_register(a, web, IR_POOL_SHORT, 0, SHORT_REGISTERS))
		return;
	if (web->crosses_recursion || !take_register(a, web, IR_POOL_LONG, first, end))
		take_slot(a, web);
}

static void place_webs(struct allocator *a, struct web *webs)
{
	bool *is_placed = NEW_ARRAY(a->function->scratch, bool, a->function->nr_values);

	for_each_block(block, a->function) {
		for_each_insn(insn, block) {
			for (uint32_t i = 0; i < insn->nr_dsts; i++) {
				struct web *web = web_root(&webs[insn->dst[i]->id]);

				if (!is_placed[web - webs])
					place_web(a, web);
				is_placed[web - webs] = true;
				insn->dst[i]->place = web->value->place;
			}
		}
	}
}

/*
 * The most words that are live at once. Invariants are left out: only the engine gains by keeping
 * them, and a GPU reads its parameters and computes the others where it needs them.
 */
static uint32_t most_live(const struct ir_function *function, struct web *webs)
{
	int live = 0, *changes;
	uint32_t end = 0, most = 0;

	for_each_block(block, function)
		for_each_insn(insn, block)
			end += 2;
	changes = NEW_ARRAY(function->scratch, int, end + 1);
	for (struct web *web = webs; web < webs + function->nr_values; web++)
		if (web->value && web_root(web) == web && !web->value->is_invariant &&
		    web->value->file != IR_P)
			segments_tally(&web->live, web->value->file == IR_D ? 2 : 1, changes);
	for (uint32_t time = 0; time < end; time++) {
		live += changes[time];
		raise_to(&most, live);
	}
	return most;
}

void assign_registers(struct compilation *c, struct unit *unit)
{
	struct allocator a = { c, unit, unit->code };
	struct web *webs = find_live_ranges(c, unit);

	coalesce_copies(a.function, webs);
	raise_to(&c->most_live, most_live(a.function, webs));
	place_webs(&a, webs);
	for (enum ir_file file = 0; file < IR_NR_FILES; file++)
		raise_to(&unit->footprint.long_registers[file],
			 a.files[file].pools[IR_POOL_LONG].count);
	a.function->frame_size = align_up(a.function->frame_size, FRAME_ALIGN);
	if (a.function->on_stack)
		raise_to(&a.function->frame_size, VGPU_PTX_MIN_FRAME);
	a.function->form = IR_FORM_ASSIGNED;
}
