// SPDX-License-Identifier: MIT
/* Each case compiles a kernel part of the way, breaks its code, and expects the validator to say so. */
#include "pipeline/passes.h"
#include "support.h"

/* A diamond with a phi, and across a call two values that are live together. */
static const char text[] = HEADER
	".func f() { .reg .b32 x; mov.u32 x, %clock; bar.sync 0; st.u32 [0], x; }" KERNEL(
		"ld.u32 %r0, [%d0]; ld.v2.u32 {%r2, %r3}, [%d0+8]; setp.eq.u32 %p0, %r0, 0;"
		"@%p0 bra other; popc.b32 %r1, %r0; bra join; other: brev.b32 %r1, %r0;"
		"join: st.v2.u32 [%d0], {%r2, %r3}; call f; xor.b32 %r1, %r1, %r0;"
		"st.u32 [%d0], %r1;");

struct trial {
	struct compilation c;
	const char *after;
	struct pass damage;
};

static void compile_and_damage(void *arg)
{
	struct trial *trial = arg;
	struct compilation *c = &trial->c;
	const struct pass *pass;

	c->rules = NEW_ARRAY(&c->arena, const struct lower_rule *, c->module->nr_opcodes);
	build_call_graph(c, c->module->kernels.at[0]);
	order_units(c);
	for (pass = passes; pass->name; pass++)
		run_pass(c, c->units.at[1], pass);
	c->units.at[0]->callees_footprint = c->units.at[1]->footprint;
	for (pass = passes; pass->name; pass++) {
		run_pass(c, c->units.at[0], pass);
		if (!strcmp(pass->name, trial->after))
			break;
	}
	run_pass(c, c->units.at[0], &trial->damage);
}

/* Returns the validator's message, which is empty if it found nothing. */
static const char *verdict(const char *after, void (*damage)(struct ir_function *function))
{
	static struct vgpu_ptx_error error;
	const struct compiled *compiled = try_text(text);
	struct trial trial = {
		.c = { (const struct ptx_module *)compiled->module, &compiled->placement,
		       .validate = true, .failure.error = &error },
		.after = after,
		.damage = { "damage", damage, strcmp(after, "dead") ? 0 : PASS_COUNTS_USES },
	};

	CHECK(compiled->program);
	trial.c.arena.failure = &trial.c.failure;
	trial.c.scratch.failure = &trial.c.failure;
	attempt(&trial.c.failure, compile_and_damage, &trial);
	arena_free(&trial.c.scratch);
	arena_free(&trial.c.arena);
	return error.message;
}

static struct ir_insn *find(struct ir_function *function, unsigned int opcode)
{
	for_each_block(block, function)
		for_each_insn(insn, block)
			if (insn->opcode == opcode)
				return insn;
	FAIL("the kernel has no %s", ir_info(opcode)->name);
}

#define FIND(NAME) find(f, VGPU_OP_##NAME)

static void move_before(struct ir_function *f, struct ir_insn *insn, struct ir_insn *before)
{
	struct ir_cursor at = ir_before(f, before);

	ir_remove(insn);
	ir_insert(&at, insn);
}

static void change_nothing(struct ir_function *f)
{
}

static void sound_code_passes(void)
{
	for (const struct pass *pass = passes; pass->name; pass++)
		CHECK_STR(verdict(pass->name, change_nothing), "");
}

static void misplace_a_block(struct ir_function *f)
{
	f->blocks.at[0]->position = 1;
}

static void lead_nowhere(struct ir_function *f)
{
	FIND(BRA_IF)->block->out.at[0]->to = ir_new_block(f);
}

static void misnumber_an_edge(struct ir_function *f)
{
	find(f, IR_PHI)->block->in.at[0]->index = 1;
}

static void forget_an_edge(struct ir_function *f)
{
	FIND(BRA_IF)->block->out.count = 1;
}

static void misdirect_an_edge(struct ir_function *f)
{
	FIND(BRA_IF)->block->out.at[0]->from = FIND(EXIT)->block;
}

static void loop_to_the_entry(struct ir_function *f)
{
	ir_add_edge(f, FIND(EXIT)->block, f->blocks.at[0]);
}

static void strand_a_block(struct ir_function *f)
{
	ir_keep_edge(FIND(BRA_IF)->block, 0);
}

static void broken_graphs_are_found(void)
{
	CHECK_CONTAINS(verdict("lower", misplace_a_block), "not at its position");
	CHECK_CONTAINS(verdict("lower", lead_nowhere), "leaves the function");
	CHECK_CONTAINS(verdict("lower", misnumber_an_edge), "unknown to its target");
	CHECK_CONTAINS(verdict("lower", forget_an_edge), "unknown to its source");
	CHECK_CONTAINS(verdict("lower", misdirect_an_edge), "starts elsewhere");
	CHECK_CONTAINS(verdict("lower", loop_to_the_entry), "leads to the entry");
	CHECK_CONTAINS(verdict("lower", strand_a_block), "no earlier block");
}

static void drop_a_terminator(struct ir_function *f)
{
	ir_remove(FIND(BRA_IF));
}

static void branch_early(struct ir_function *f)
{
	move_before(f, FIND(BRA_IF), FIND(SETP_U32));
}

static void exit_with_an_edge(struct ir_function *f)
{
	FIND(BRA)->opcode = VGPU_OP_EXIT;
}

static void unlink_an_instruction(struct ir_function *f)
{
	FIND(SETP_U32)->prev = NULL;
}

static void broken_blocks_are_found(void)
{
	CHECK_CONTAINS(verdict("lower", drop_a_terminator), "has no terminator");
	CHECK_CONTAINS(verdict("lower", branch_early), "terminator is not last");
	CHECK_CONTAINS(verdict("layout", exit_with_an_edge), "does not match the edges");
	CHECK_CONTAINS(verdict("lower", unlink_an_instruction), "linked in wrongly");
}

static void shorten_a_phi(struct ir_function *f)
{
	find(f, IR_PHI)->nr_srcs = 1;
}

static void delay_a_phi(struct ir_function *f)
{
	move_before(f, find(f, IR_PHI), FIND(XOR_B32));
}

static void swap_a_phi(struct ir_function *f)
{
	struct ir_insn *phi = find(f, IR_PHI);
	struct ir_value *first = phi->src[0];

	phi->src[0] = phi->src[1];
	phi->src[1] = first;
}

static void keep_the_phis(struct ir_function *f)
{
	f->form = IR_FORM_COPIES;
}

static void broken_phis_are_found(void)
{
	CHECK_CONTAINS(verdict("lower", shorten_a_phi), "phi does not match the edges");
	CHECK_CONTAINS(verdict("lower", delay_a_phi), "not at the start");
	CHECK_CONTAINS(verdict("lower", swap_a_phi), "does not dominate");
	CHECK_CONTAINS(verdict("lower", keep_the_phis), "outside SSA form");
}

static void invent_an_opcode(struct ir_function *f)
{
	FIND(POPC)->opcode = 0;
}

static void drop_a_source(struct ir_function *f)
{
	FIND(XOR_B32)->nr_srcs = 1;
}

static void count_a_predicate(struct ir_function *f)
{
	FIND(POPC)->src[0] = FIND(SETP_U32)->dst[0];
}

static void overfill_a_constant(struct ir_function *f)
{
	FIND(POPC)->src[0] = ir_constant(f, 1ull << 32);
}

static void widen_a_result(struct ir_function *f)
{
	FIND(POPC)->dst[0]->file = IR_D;
}

static void broken_operands_are_found(void)
{
	CHECK_CONTAINS(verdict("lower", invent_an_opcode), "opcode is unknown");
	CHECK_CONTAINS(verdict("lower", drop_a_source), "do not match its signature");
	CHECK_CONTAINS(verdict("lower", count_a_predicate), "does not suit its file");
	CHECK_CONTAINS(verdict("lower", overfill_a_constant), "does not suit its file");
	CHECK_CONTAINS(verdict("lower", widen_a_result), "in the wrong file");
}

static void drop_a_definition(struct ir_function *f)
{
	ir_remove(FIND(XOR_B32));
}

static void use_too_early(struct ir_function *f)
{
	move_before(f, FIND(SETP_U32), FIND(LD_B32));
}

static void use_from_one_arm(struct ir_function *f)
{
	FIND(XOR_B32)->src[0] = FIND(POPC)->dst[0];
}

static void define_twice(struct ir_function *f)
{
	FIND(XOR_B32)->dst[0] = FIND(POPC)->dst[0];
}

static void mistake_a_definition(struct ir_function *f)
{
	FIND(POPC)->dst[0]->def = FIND(BREV);
}

static void keep_what_was_replaced(struct ir_function *f)
{
	FIND(POPC)->dst[0]->same = ir_constant(f, 0);
}

static void broken_definitions_are_found(void)
{
	CHECK_CONTAINS(verdict("lower", drop_a_definition), "has no definition");
	CHECK_CONTAINS(verdict("lower", use_too_early), "does not dominate");
	CHECK_CONTAINS(verdict("copies", use_from_one_arm), "does not dominate");
	CHECK_CONTAINS(verdict("lower", define_twice), "defined twice");
	CHECK_CONTAINS(verdict("lower", mistake_a_definition), "does not know its definition");
	CHECK_CONTAINS(verdict("lower", keep_what_was_replaced), "still defined");
}

static void miscount(struct ir_function *f)
{
	FIND(POPC)->dst[0]->uses++;
}

static void leave_a_stand_in(struct ir_function *f)
{
	struct ir_value *stand_in = ir_new_value(f, IR_R);

	stand_in->same = FIND(POPC)->src[0];
	FIND(POPC)->src[0] = stand_in;
}

static void wrong_counts_are_found(void)
{
	CHECK_CONTAINS(verdict("dead", miscount), "k: compiler bug after damage, in block b");
	CHECK_CONTAINS(verdict("dead", miscount), " at popc: a count of uses is wrong");
	CHECK_CONTAINS(verdict("dead", leave_a_stand_in), "not resolved");
}

static void share_within_a_block(struct ir_function *f)
{
	FIND(LD_B32X2)->dst[0]->place = FIND(LD_B32)->dst[0]->place;
}

static void share_in_one_arm(struct ir_function *f)
{
	FIND(POPC)->dst[0]->place = FIND(LD_B32X2)->dst[1]->place;
}

static void share_between_results(struct ir_function *f)
{
	FIND(LD_B32X2)->dst[0]->place = FIND(LD_B32X2)->dst[1]->place;
}

/* The carrier of the phi, which the arm writes last. */
static void share_by_a_copy(struct ir_function *f)
{
	FIND(POPC)->next->dst[0]->place = FIND(LD_B32)->dst[0]->place;
}

static void forget_a_copy(struct ir_function *f)
{
	FIND(BREV)->next->dst[0]->place = (struct ir_place){ IR_POOL_LONG, 99 };
	ir_remove(FIND(POPC)->next);
}

static void keep_in_a_short_register(struct ir_function *f)
{
	FIND(LD_B32)->dst[0]->place = (struct ir_place){ IR_POOL_SHORT, 99 };
}

/* The callee keeps its one value in the first long register. */
static void keep_in_the_callees_register(struct ir_function *f)
{
	FIND(LD_B32X2)->dst[0]->place = (struct ir_place){ IR_POOL_LONG, 98 };
	FIND(LD_B32X2)->dst[1]->place = (struct ir_place){ IR_POOL_LONG, 99 };
	FIND(LD_B32)->dst[0]->place = (struct ir_place){ IR_POOL_LONG, 0 };
}

static void shared_registers_are_found(void)
{
	CHECK_CONTAINS(verdict("assign", share_within_a_block), "at ld_b32x2: it overwrites");
	CHECK_CONTAINS(verdict("assign", share_in_one_arm), "at popc: it overwrites");
	CHECK_CONTAINS(verdict("assign", share_between_results), "two results share");
	CHECK_CONTAINS(verdict("assign", share_by_a_copy), "at copy: it overwrites");
	CHECK_CONTAINS(verdict("assign", forget_a_copy), "live before it is written");
	CHECK_CONTAINS(verdict("assign", keep_in_a_short_register), "a call overwrites");
	CHECK_CONTAINS(verdict("assign", keep_in_the_callees_register), "a call overwrites");
}

TAP_MAIN(TAP_CASE(sound_code_passes), TAP_CASE(broken_graphs_are_found),
	 TAP_CASE(broken_blocks_are_found), TAP_CASE(broken_phis_are_found),
	 TAP_CASE(broken_operands_are_found), TAP_CASE(broken_definitions_are_found),
	 TAP_CASE(wrong_counts_are_found), TAP_CASE(shared_registers_are_found))
