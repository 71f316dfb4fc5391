// SPDX-License-Identifier: MIT
/*
 * Follows undefined values through registers. Loading one is no error, since compilers load ahead
 * and programs copy padding. It is one when it decides a branch or an address, or is stored as a
 * result. A value is undefined only if all its bytes are.
 */
#include "check.h"
#include "opcodes.h"

#define GRANULE 16
#define MIN_ARRAY_LANES 16

struct taint {
	u32 lanes;
	/* Those in which it cannot be padding: it was computed on, or nothing near it was defined. */
	u32 wrong;
	/* Of those, the ones that were computed on. */
	u32 computed;
	/* A load, or a shuffle, that it comes from. */
	struct record origin;
	enum vgpu_space space;
	u64 address;
};

static const char *signature_of(const struct step *step)
{
	return opcode_info(step->insn->opcode)->signature;
}

static u32 nr_destinations(const struct step *step)
{
	return insn_nr_destinations(step->insn);
}

/* Returns NULL for a constant, and while the warp has nothing undefined. */
static struct taint *taint_of(const struct step *step, u32 n)
{
	int index = step->warp->taints ?
			    program_register(step->block->grid->program, step->insn, n) :
			    -1;

	return index < 0 ? NULL : &step->warp->taints[index];
}

static struct taint within(const struct taint *taint, u32 lanes)
{
	struct taint part = {};

	if (taint && (taint->lanes & lanes)) {
		part = *taint;
		part.lanes &= lanes;
		part.wrong &= lanes;
		part.computed &= lanes;
	}
	return part;
}

/* A register has one origin: the first that arrives while it is otherwise defined. */
static void add(struct taint *sum, struct taint part)
{
	if (!sum->lanes) {
		*sum = part;
		return;
	}
	sum->lanes |= part.lanes;
	sum->wrong |= part.wrong;
	sum->computed |= part.computed;
}

static void assign(const struct step *step, u32 n, u32 lanes, struct taint value)
{
	struct taint *taint;

	if (value.lanes && !step->warp->taints)
		step->warp->taints = check_alloc(program_nr_registers(step->block->grid->program) *
						 sizeof(value));
	taint = taint_of(step, n);
	if (!taint)
		return;
	*taint = within(taint, ~lanes);
	add(taint, value);
}

static void complain(const struct step *step, struct taint taint, const char *use)
{
	bool shuffled = taint.space == VGPU_SPACE_GENERIC;

	if (!taint.lanes)
		return;
	report(step->checker,
	       &(struct report){ shuffled ? BAD_MASK : UNINITIALIZED,
				 { { shuffled ? "shuffle" : "read", taint.origin },
				   { "use", step_record(step, __builtin_ctz(taint.lanes)) } },
				 .has_address = !shuffled,
				 .space = taint.space,
				 .address = taint.address },
	       "a value from %s %s",
	       shuffled ? "a lane that takes no part" : "uninitialized memory", use);
}

void taint_check_address(const struct step *step)
{
	if (step->warp->taints)
		complain(step, within(taint_of(step, nr_destinations(step)), step->lanes),
			 "is used in an address");
}

static u32 lane_bit(const struct access *access)
{
	return BIT(access->record.thread % VGPU_WARP_SIZE);
}

static bool all_undefined(u64 address, u32 size, u32 undefined)
{
	u32 bytes = (BIT(size) - 1) << address % GRANULE;

	return (undefined & bytes) == bytes;
}

static struct taint loaded(const struct access *access, u32 offset, u32 size, u32 undefined)
{
	u32 lane = lane_bit(access);

	if (!all_undefined(access->address + offset, size, undefined))
		return (struct taint){};
	return (struct taint){ lane,	      undefined == U16_MAX ? lane : 0, 0, access->record,
			       access->space, access->address + offset };
}

void taint_load(const struct access *access, u32 size, u32 undefined)
{
	u32 count = undefined || access->step->warp->taints ? nr_destinations(access->step) : 0;

	for (u32 i = 0; i < count; i++)
		assign(access->step, i, lane_bit(access),
		       loaded(access, i * (size / count), size / count, undefined));
}

void taint_texel(const struct access *access, u32 size, u32 undefined)
{
	for (u32 i = 0; undefined && i < nr_destinations(access->step); i++)
		assign(access->step, i, lane_bit(access), loaded(access, 0, size, undefined));
}

/* Padding repeats, and lanes that each read a member of a struct are not next to each other. */
void taint_find_holes(const struct step *step, const struct vgpu_access_view *view)
{
	struct taint *taint = taint_of(step, 0);
	u32 hole = taint ? taint->lanes & step->lanes : 0, first = __builtin_ctz(step->lanes);
	s64 stride;

	if (!hole || ((hole + (hole & -hole)) & hole) || view->size < sizeof(u32) ||
	    nr_destinations(step) != 1 || __builtin_popcount(step->lanes) < MIN_ARRAY_LANES ||
	    !(step->lanes >> first & 2))
		return;
	stride = view->address[first + 1] - view->address[first];
	if (llabs(stride) == view->size && view->space[first] != VGPU_SPACE_LOCAL)
		taint->wrong |= hole;
}

u32 taint_store(const struct access *access, u32 size)
{
	const struct step *step = access->step;
	u32 count = step->warp->taints ? strlen(signature_of(step)) - 1 : 0, undefined = 0;

	for (u32 i = 0; i < count; i++) {
		struct taint value = within(taint_of(step, i + 1), lane_bit(access));

		if (access->space == VGPU_SPACE_SHARED || access->space == VGPU_SPACE_CLUSTER ?
			    value.computed :
			    value.wrong && access->space != VGPU_SPACE_LOCAL)
			complain(step, value, "is stored as a result");
		else if (value.lanes)
			undefined |= (BIT(size / count) - 1) << i * (size / count) |
				     (value.wrong ? 0 : MAY_BE_PADDING);
	}
	return undefined;
}

void taint_atomic(const struct access *access, u32 size, u32 undefined)
{
	const struct step *step = access->step;
	bool exchanges = access->record.strength == ATOMIC &&
			 VGPU_MEM_OP(step->insn->mod) == VGPU_ATOMIC_EXCH;
	struct taint used = loaded(access, 0, size, exchanges ? 0 : undefined);

	add(&used, within(taint_of(step, strlen(signature_of(step)) - 1), lane_bit(access)));
	complain(step, used, "goes into an atomic update");
	taint_load(access, size, exchanges ? undefined : 0);
}

/* The lane that a shuffle reads, which is its own if that would be out of range. */
static u32 shuffle_source(const struct step *step, u32 lane)
{
	int select = step_operand(step, 3, lane) % VGPU_WARP_SIZE, own = lane, source;
	u32 control = step_operand(step, 4, lane), segment = control >> 8 & 31;
	int first = lane & segment, bound = first | (control & 31 & ~segment);

	if (step->insn->mod == VGPU_SHFL_UP)
		return own - select >= bound ? own - select : own;
	if (step->insn->mod == VGPU_SHFL_DOWN)
		source = own + select;
	else if (step->insn->mod == VGPU_SHFL_BFLY)
		source = own ^ select;
	else
		source = first | (select & ~segment);
	return source <= bound ? source : own;
}

static void shuffle(const struct step *step)
{
	struct taint result = {};

	for_each_lane(lane, step->lanes) {
		u32 source = shuffle_source(step, lane), bit = BIT(lane);
		struct taint value = within(taint_of(step, 2), BIT(source) & step->lanes);

		if (!(step->warp->threads[lane].met & BIT(source)))
			value = (struct taint){ bit, bit, 0, step_record(step, lane),
						.space = VGPU_SPACE_GENERIC };
		value.lanes = value.lanes ? bit : 0;
		value.wrong = value.wrong ? bit : 0;
		value.computed = value.computed ? bit : 0;
		add(&result, value);
	}
	assign(step, 0, step->lanes, result);
	assign(step, 1, step->lanes, (struct taint){});
}

static struct taint computed(struct taint taint)
{
	taint.wrong = taint.lanes;
	taint.computed = taint.lanes;
	return taint;
}

static struct taint selected(const struct step *step)
{
	struct taint result = computed(within(taint_of(step, 3), step->lanes));
	u32 first = 0;

	for_each_lane(lane, step->lanes)
		first |= (u32)step_operand(step, 3, lane) << lane;
	add(&result, within(taint_of(step, 1), first));
	add(&result, within(taint_of(step, 2), step->lanes & ~first));
	return result;
}

static struct taint result_of(const struct step *step)
{
	u32 opcode = step->insn->opcode, in_all = step->lanes;
	struct taint result = {};

	if (opcode == VGPU_OP_SEL_B32 || opcode == VGPU_OP_SEL_B64)
		return selected(step);
	for (u32 n = nr_destinations(step); signature_of(step)[n]; n++) {
		const struct taint *source = taint_of(step, n);

		add(&result, within(source, step->lanes));
		in_all &= source ? source->lanes : U32_MAX;
	}
	/* These can drop the undefined part of a source, so all must be undefined to count. */
	if (opcode_info(opcode)->kind == VGPU_KIND_BITS)
		return within(&result, in_all);
	return computed(result);
}

void taint_step(const struct step *step)
{
	u32 opcode = step->insn->opcode, flags;
	struct taint result = {};

	if (opcode == VGPU_OP_SHFL) {
		shuffle(step);
		return;
	}
	if (!step->warp->taints)
		return;
	flags = opcode_info(opcode)->flags;
	/* Votes and matrix products mix lanes, and programs mask the unused ones afterwards. */
	if (!flags || (flags & VGPU_OPF_FLOW))
		result = result_of(step);
	if (flags & VGPU_OPF_FLOW)
		complain(step, result, "decides a branch");
	for (u32 n = nr_destinations(step); n--;)
		assign(step, n, step->lanes, result);
}
