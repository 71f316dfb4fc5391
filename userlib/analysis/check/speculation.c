// SPDX-License-Identifier: MIT
/*
 * Compilers move a load out of the branch that guards it, if the address is sure to be valid. All
 * threads then load, and most throw the value away. That is no race of the program.
 *
 * So a load that looks like one of these is only a guess at first. Registers carry a mark of the
 * guesses that their values come from. A guess that races keeps the report to itself, and it counts
 * as a read only once a marked value is stored, or decides a branch or an address.
 */
#include "check.h"
#include "opcodes.h"

/* A bit of a mark each. */
#define MAX_LOADS 32
/* How far the value is followed, and through how many instructions. Only cheap ones get moved. */
#define MAX_DISTANCE 256
#define MAX_DERIVED 8

enum verdict {
	UNEXAMINED,
	PLAIN,
	MAY_BE_SPECULATIVE,
};

/* One step of a warp. */
struct load {
	u32 pc;
	/* It counts those of the warp. */
	u64 number;
	/* Those whose guess is not yet used. */
	u32 lanes;
	struct guess guesses[VGPU_WARP_SIZE];
};

struct marks {
	/* Those that have any. */
	u32 lanes;
	u32 of[VGPU_WARP_SIZE];
};

struct speculation {
	u32 live;
	u64 nr_loads;
	struct load *loads[MAX_LOADS];
	u32 nr_registers;
	struct marks registers[];
};

/* Whether it can ignore an operand because of another. */
static bool can_choose(const struct vgpu_insn *insn)
{
	return insn->opcode == VGPU_OP_SEL_B32 || insn->opcode == VGPU_OP_SEL_B64 ||
	       insn->opcode == VGPU_OP_PLOP;
}

struct holders {
	int registers[MAX_DERIVED + MAX_ACCESS];
	u32 count;
};

static int *find_holder(struct holders *holders, int index)
{
	for (u32 i = 0; i < holders->count; i++)
		if (holders->registers[i] == index)
			return &holders->registers[i];
	return NULL;
}

/* Returns whether it reads one of them; its results then join them, and otherwise leave. */
static bool pass_through(struct holders *holders, const struct program *program,
			 const struct vgpu_insn *insn, bool is_source)
{
	const char *signature = opcode_info(insn->opcode)->signature;
	u32 nr_results = insn_nr_destinations(insn);
	bool reads = is_source;

	for (u32 n = nr_results; signature[n]; n++) {
		int index = program_register(program, insn, n);

		reads |= index >= 0 && find_holder(holders, index);
	}
	for (u32 n = 0; n < nr_results; n++) {
		int index = program_register(program, insn, n), *old = find_holder(holders, index);

		if (old)
			*old = -1;
		if (reads && holders->count < ARRAY_SIZE(holders->registers))
			holders->registers[holders->count++] = index;
	}
	return reads;
}

/* Looks for a choice or a branch that comes before any sure use. */
static bool may_be_speculative(const struct program *program, u32 load)
{
	struct holders holders = {};
	u32 pc = load, derived = 0;

	pass_through(&holders, program, &program->image->insns[pc++], true);
	for (u32 distance = 0; distance < MAX_DISTANCE; distance++) {
		const struct vgpu_insn *insn = &program->image->insns[pc];
		u32 flags = opcode_info(insn->opcode)->flags;
		bool reads = pass_through(&holders, program, insn, false);

		if (reads && can_choose(insn))
			return true;
		if (reads && (flags || ++derived > MAX_DERIVED))
			return false;
		/* The branch that closes the load's own loop guards nothing. */
		if (insn->opcode == VGPU_OP_BRA_IF)
			return insn->imm > load;
		if (insn->opcode != VGPU_OP_BRA && (flags & VGPU_OPF_STOP))
			return false;
		pc = insn->opcode == VGPU_OP_BRA ? insn->imm : pc + 1;
	}
	return false;
}

void guess_unlink(struct guess *guess)
{
	if (!guess->link)
		return;
	*guess->link = guess->next;
	if (guess->next)
		guess->next->link = guess->link;
	guess->link = NULL;
}

static void use(const struct step *step, u32 loads, u32 lane)
{
	for_each_lane(i, loads) {
		struct load *load = step->warp->speculation->loads[i];

		if (load->lanes & BIT(lane))
			shadow_confirm(&load->guesses[lane], step);
		load->lanes &= ~BIT(lane);
	}
}

static void drop(struct speculation *speculation, u32 loads)
{
	for_each_lane(i, loads)
		for_each_lane(lane, speculation->loads[i]->lanes)
			guess_unlink(&speculation->loads[i]->guesses[lane]);
	speculation->live &= ~loads;
}

/* Takes the values of @loads that registers still hold to be used. Returns the other loads held. */
static u32 settle(const struct step *step, u32 loads)
{
	struct speculation *speculation = step->warp->speculation;
	u32 held = 0;

	for (u32 i = 0; i < speculation->nr_registers; i++) {
		struct marks *marks = &speculation->registers[i];

		for_each_lane(lane, marks->lanes) {
			use(step, marks->of[lane] & loads, lane);
			marks->of[lane] &= ~loads;
			held |= marks->of[lane];
			if (!marks->of[lane])
				marks->lanes &= ~BIT(lane);
		}
	}
	return held;
}

/* The loads after which at least @count others came, of any instruction or with @same_pc theirs. */
static u32 outdated(const struct speculation *speculation, u32 count, bool same_pc)
{
	u32 loads = 0;

	for (u32 i = 0; i < MAX_LOADS; i++) {
		const struct load *load = speculation->loads[i];
		u32 later = 0;

		for (u32 j = 0; j < MAX_LOADS; j++)
			later += speculation->loads[j]->number > load->number &&
				 (!same_pc || speculation->loads[j]->pc == load->pc);
		loads |= (u32)(later >= count) << i;
	}
	return loads;
}

/*
 * A value from two rounds ago is in a register only if the loop has gathered it, so those go first.
 * Without a loop it must be the older half.
 */
static void make_room(const struct step *step, struct speculation *speculation)
{
	u32 held = settle(step, 0);

	if (held == U32_MAX)
		held = settle(step, outdated(speculation, 2, true) ?:
					    outdated(speculation, MAX_LOADS / 2, false));
	drop(speculation, ~held);
}

static struct marks *marks_of(const struct step *step, u32 n)
{
	int index = program_register(step->block->grid->program, step->insn, n);

	return index < 0 ? NULL : &step->warp->speculation->registers[index];
}

static void assign(const struct step *step, const struct marks *value)
{
	for (u32 n = insn_nr_destinations(step->insn); n--;) {
		struct marks *marks = marks_of(step, n);

		if (!marks)
			continue;
		marks->lanes = (marks->lanes & ~step->lanes) | value->lanes;
		for_each_lane(lane, value->lanes)
			marks->of[lane] = value->of[lane];
	}
}

struct guess *speculation_load(const struct step *step)
{
	struct program *program = step->block->grid->program;
	struct speculation *speculation = step->warp->speculation;
	struct marks result = { .lanes = step->lanes };
	struct load *load;
	u32 index;

	if (program->load_verdicts[step->pc] == UNEXAMINED)
		program->load_verdicts[step->pc] = may_be_speculative(program, step->pc) ?
							   MAY_BE_SPECULATIVE :
							   PLAIN;
	if (program->load_verdicts[step->pc] == PLAIN)
		return NULL;
	if (!speculation) {
		u32 count = program_nr_registers(program);

		speculation = check_alloc(sizeof(*speculation) + count * sizeof(struct marks));
		speculation->nr_registers = count;
		step->warp->speculation = speculation;
	}
	if (speculation->live == U32_MAX)
		make_room(step, speculation);

	index = __builtin_ctz(~speculation->live);
	load = speculation->loads[index] ?: check_resize(NULL, sizeof(*load));
	speculation->loads[index] = load;
	speculation->live |= BIT(index);
	load->pc = step->pc;
	load->number = speculation->nr_loads++;
	load->lanes = step->lanes;
	for_each_lane(lane, step->lanes) {
		load->guesses[lane].link = NULL;
		load->guesses[lane].race.later.agent = 0;
		result.of[lane] = BIT(index);
	}
	assign(step, &result);
	return load->guesses;
}

/* Whether a function of predicates is the same for all values of those that have a mark. */
static bool is_decided(const struct step *step, u32 lane)
{
	u32 marked = 0, values = 0, table = step->insn->imm;

	for (u32 n = 1; n <= 3; n++) {
		const struct marks *marks = marks_of(step, n);

		marked = marked << 1 | (marks && (marks->lanes & BIT(lane)));
		values = values << 1 | (step_operand(step, n, lane) & 1);
	}
	for (u32 other = 0; other < 8; other++)
		if (!((other ^ values) & ~marked) && ((table >> other ^ table >> values) & 1))
			return false;
	return true;
}

/* Of @lanes, those in which the result depends on operand @n. */
static u32 lanes_that_take(const struct step *step, u32 n, u32 lanes)
{
	if (!can_choose(step->insn) || (step->insn->opcode != VGPU_OP_PLOP && n == 3))
		return lanes;
	for_each_lane(lane, lanes)
		if (step->insn->opcode == VGPU_OP_PLOP ? is_decided(step, lane) :
							 step_operand(step, 3, lane) != (n == 1))
			lanes &= ~BIT(lane);
	return lanes;
}

void speculation_step(const struct step *step)
{
	const struct vgpu_opcode_info *info = opcode_info(step->insn->opcode);
	struct marks result;

	result.lanes = 0;
	for (u32 n = insn_nr_destinations(step->insn); info->signature[n]; n++) {
		const struct marks *source = marks_of(step, n);

		if (!source || !(source->lanes & step->lanes))
			continue;
		for_each_lane(lane, lanes_that_take(step, n, source->lanes & step->lanes)) {
			result.of[lane] = source->of[lane] |
					  (result.lanes & BIT(lane) ? result.of[lane] : 0);
			result.lanes |= BIT(lane);
		}
	}
	if (info->flags) {
		for_each_lane(lane, result.lanes)
			use(step, result.of[lane], lane);
		result.lanes = 0;
	}
	assign(step, &result);
}

void speculation_free(struct speculation *speculation)
{
	if (!speculation)
		return;
	drop(speculation, speculation->live);
	for (u32 i = 0; i < MAX_LOADS; i++)
		free(speculation->loads[i]);
	free(speculation);
}
