// SPDX-License-Identifier: MIT
/* The shape of compiled code, where results alone would not show it. */
#include <pthread.h>
#include <stdlib.h>

#include "notes.h"
#include "support.h"

#define CODE(body) code_of(HEADER KERNEL("ld.u32 %r0, [%d0];" body))
#define FLOATS "ld.v4.f32 {%f0, %f1, %f2, %f3}, [%d0];"

static void an_index_takes_one_madw_before_each_access(void)
{
	const char *code = CODE("cvt.s64.s32 %d1, %r0; shl.b64 %d2, %d1, 2; add.s64 %d3, %d0, %d2;"
				"add.s64 %d4, %d3, 8; ld.global.u32 %r1, [%d4+4];"
				"st.global.u32 [%d3], %r1;");

	CHECK_CONTAINS(code, "madw.s32 d0, r0, 4, d1\nld.b32.global r1, [d0+12]\n"
			     "madw.s32 d0, r0, 4, d1\nst.b32.global [d0], r1\nexit\n");
}

static void shared_addresses_are_narrow_and_name_their_space(void)
{
	const char *code = CODE(
		".shared .b8 pad[64], tile[256]; st.shared.b8 [pad], 0;"
		"cvta.shared.u64 %d1, tile; mul.wide.u32 %d2, %r0, 4;"
		"add.s64 %d3, %d1, %d2; top: st.u32 [%d3], %r0; add.s64 %d3, %d3, 4;"
		"ld.volatile.u32 %r1, [%d0]; setp.ne.u32 %p0, %r1, 0; @%p0 bra top;");

	CHECK_CONTAINS(code, "st.b32.shared [r");
	CHECK(!strstr(code, "add.b64") && !strstr(code, "madw") && !strstr(code, "mov"));
}

static void a_guard_on_arithmetic_needs_no_branch(void)
{
	const char *code = CODE("setp.lt.u32 %p0, %r0, 5; @!%p0 add.u32 %r0, %r0, 9;"
				"st.u32 [%d0], %r0;");

	CHECK(strstr(code, "sel.b32") && !strstr(code, "bra") && !strstr(code, "plop"));
	CHECK_CONTAINS(
		CODE("setp.lt.u32 %p0, %r0, 5; @%p0 ld.u32 %r0, [%d0+4]; st.u32 [%d0], %r0;"),
		"bra.if");
}

static void ordered_pairs_of_words_are_moved_whole(void)
{
	const char *code = CODE("ld.relaxed.gpu.v2.u64 {%d1, %d2}, [%d0+16];"
				"st.volatile.v2.u64 [%d0+32], {%d1, %d2};"
				"st.v2.u64 [%d0+48], {%d1, %d2};");

	CHECK(strstr(code, "ld.b128") && strstr(code, "st.b128") && strstr(code, "st.b64x2"));
}

static void floats_fuse_only_without_a_rounding_modifier(void)
{
	CHECK_CONTAINS(CODE(FLOATS
			    "mul.f32 %f4, %f0, %f1; sub.f32 %f5, %f2, %f4; st.f32 [%d0], %f5;"),
		       "fma.f32");
	CHECK(!strstr(CODE(FLOATS "mul.rn.f32 %f4, %f0, %f1; add.f32 %f5, %f4, %f2;"
				  "st.f32 [%d0], %f5;"),
		      "fma"));
	CHECK(!strstr(CODE(FLOATS "mul.f32 %f4, %f0, %f1; add.rn.f32 %f5, %f4, %f2;"
				  "st.f32 [%d0], %f5;"),
		      "fma"));
}

/* Of three values that are loaded before it, the second is only read and the third is dead. */
/* Past a limit the search gives up, so a transaction keeps even what nothing overwrites. */
static void overlapping_transactions_are_not_all_followed(void)
{
	FILE *text = open_text();

	fputs(HEADER ".entry k(.param .u64 out) { .reg .b32 a; .reg .b64 at;"
		     "ld.param.u64 at, [out]; ld.volatile.u32 a, [at];",
	      text);
	for (int i = 0; i < 1000; i++)
		fputs("pmevent 14; st.volatile.u32 [at], a;", text);
	fputs("}", text);
	CHECK(strstr(code_of(close_text(text)), "tx.inside"));
}

static void a_transaction_keeps_only_what_is_live_and_overwritten(void)
{
	const char *code = CODE("ld.u32 %r1, [%d0+4]; ld.u32 %r2, [%d0+8]; st.u32 [%d0], %r2;"
				"pmevent 14; top: ld.u32 %r2, [%d0]; mad.lo.u32 %r0, %r0, %r1, %r2;"
				"setp.ne.u32 %p0, %r2, 0; @%p0 bra top; pmevent 15;"
				"st.u32 [%d0], %r0;");

	/* Its copy and the way back are the only moves that are not inside. */
	CHECK_EQ(count_in(code, "mov.b32") - count_in(strstr(code, "tx.begin"), "mov.b32"), 2);
	CHECK(!strstr(code, "mov.b64") && !strstr(code, "plop"));

	code = CODE("pmevent 14; st.u32 [%d0], %r0; pmevent 15; pmevent 3; pmevent.mask 14;");
	CHECK(!strstr(code, "mov") && !strstr(code, "tx.inside"));
	CHECK_EQ(count_in(code, "tx."), 2);
}

static void ordered_and_convergent_instructions_all_stay(void)
{
	const char *code = CODE(
		"ld.volatile.u32 %r1, [%d0]; ld.volatile.u32 %r1, [%d0];"
		"ld.u32 %r2, [%d0+4]; shfl.sync.idx.b32 %r3, %r0, 0, 31, -1;"
		"shfl.sync.idx.b32 %r3, %r0, 0, 31, -1; atom.add.u32 %r4, [%d0], 1;");

	CHECK_EQ(count_in(code, "ld.b32.relaxed"), 2);
	CHECK_EQ(count_in(code, "shfl"), 2);
	CHECK_EQ(count_in(code, "red.b32"), 1);
	CHECK(!strstr(code, "+4]"));
}

static void invariants_come_first(void)
{
	const char *code = CODE(
		"setp.eq.u32 %p0, %r0, 0; @%p0 ret; mov.u32 %r1, %ctaid.x;"
		"mov.u32 %r2, %tid.x; mul.lo.u32 %r2, %r2, 3; st.v2.u32 [%d0], {%r1, %r2};");

	CHECK(strstr(code, "mul.b32") && strstr(code, "mul.b32") < strstr(code, "ld.b32"));
	CHECK(strstr(code, "ctaid.x") > strstr(code, "bra.if"));
}

static void a_loop_has_one_way_back(void)
{
	const char *code = CODE("top: ld.volatile.u32 %r1, [%d0]; setp.eq.u32 %p0, %r1, 1;"
				"@%p0 bra top; st.volatile.u32 [%d0], 2; setp.eq.u32 %p0, %r1, 3;"
				"@%p0 bra top;");

	CHECK_EQ(count_in(code, "L1\n"), 1);
}

static void only_recursion_needs_a_stack(void)
{
	const struct vgpu_ptx_program *program = compile(
		HEADER
		".func f(.reg .b64 p) { .local .b8 a[100]; st.local.b8 [a], 1; st.b8 [p], 1; }" KERNEL(
			"call f, (%d0); call f, (%d0);"));

	CHECK(!program->needs_stack && !program->call_depth && program->local_size == 112);
	program = compile(HEADER ".func f() { call f; }" KERNEL("call f;"));
	CHECK(program->needs_stack && program->call_depth == 1);
}

static void a_child_kernel_and_thread_variables_come_along(void)
{
	const char *code = code_of(HEADER ".local .align 4 .b32 state;"
					  ".entry child() { st.local.b32 [state], 7; }"
					  ".entry unrelated() { frob; }" KERNEL(
						  "mov.u64 %d1, child; st.u64 [%d0], %d1;"));

	CHECK_CONTAINS(code, "], 500\n");
	CHECK_EQ(count_in(code, "st.b64.local [0], 0\n"), 2);
	CHECK_CONTAINS(code, "st.b32.local [0], 7\n");
}

/* Once the pool is nearly full, constants are built in an r, which a predicate cannot be. */
static void a_full_pool_still_takes_a_predicate(void)
{
	FILE *text = open_text();

	fputs(HEADER ".entry k() { .reg .b32 r; .reg .pred p;", text);
	for (unsigned int i = 0; i < VGPU_MAX_CONSTANTS; i++)
		fprintf(text, "st.u32 [0], %u;", 5000 + i);
	fputs("mov.pred p, 1; top: @p st.u32 [0], 0; ld.u32 r, [0]; setp.eq.u32 p, r, 0;"
	      "bra top; }",
	      text);
	CHECK_CONTAINS(code_of(close_text(text)), ", 1, 1, 1, ");
}

static void a_qualifier_says_whose_parameters_a_register_points_to(void)
{
	const char *code = code_of(
		HEADER
		".func f(.reg .b64 p) { .reg .b32 x; ld.param::entry.u32 x, [p+4]; st.u32 [0], x; }" KERNEL(
			"call f, (%d0); ld.param::func.u32 %r0, [%d0+8]; st.u32 [0], %r0;"));

	CHECK_EQ(count_in(code, "ld.b32.param"), 1);
	CHECK_EQ(count_in(code, "ld.b32.local"), 1);
	CHECK(strstr(code, "ld.b32.param") < strstr(code, "ld.b32.local"));
}

static void the_escape_reaches_the_isa(void)
{
	CHECK_CONTAINS(CODE("vgpu.sreg 0, 19, %r1; st.u32 [%d0], %r1; vgpu.trap 0, 1;"),
		       ", local_size\nst.b32 [d0], r0\ntrap assert\n");
}

static void notes_name_places(void)
{
	const struct vgpu_ptx_program *program = compile(
		HEADER ".file 3 \"dir\" \"a b.cu\" .shared .b8 s[12];\n"
		       ".func f() { .loc 3 77 1\n st.shared.b8 [s], 1; }\n.entry k() { call f; }");
	struct vgpu_notes *notes = vgpu_notes_read(program->image, program->image_size);
	struct vgpu_source_place place = vgpu_notes_place(notes, 0);
	const struct vgpu_shared_variable *shared;
	size_t count;

	CHECK_STR(vgpu_notes_function(notes, 0), "k");
	CHECK_STR(place.function, "f");
	CHECK_STR(place.file, "dir/a b.cu");
	CHECK(place.line == 77 && place.ptx_line == 6);
	CHECK(!vgpu_notes_place(notes, 1).file && !vgpu_notes_place(notes, 2).function);
	shared = vgpu_notes_shared(notes, &count);
	CHECK(count == 1 && shared->size == 12 && !strcmp(shared->name, "s"));
	vgpu_notes_free(notes);
}

static void shared_variables_can_be_spaced(void)
{
	const struct compiled *compiled = try_text(
		HEADER KERNEL(".shared .b8 a[4], b[4]; st.shared.b8 [a], 0; st.shared.b8 [b], 0;"));
	struct vgpu_ptx_program *spaced;
	struct vgpu_ptx_error error;

	CHECK(compiled->program && compiled->program->shared_size == 8);
	spaced = vgpu_ptx_compile(compiled->module, 0, &compiled->placement,
				  VGPU_PTX_SPACE_SHARED | VGPU_PTX_VALIDATE, &error);
	CHECK(spaced && spaced->shared_size == 8 + 4 * 128);
	vgpu_ptx_program_free(spaced);
}

static void *compile_again(void *arg)
{
	const struct compiled *compiled = arg;
	struct vgpu_ptx_error error;

	return vgpu_ptx_compile(compiled->module, 0, &compiled->placement, VGPU_PTX_VALIDATE,
				&error);
}

static void threads_compile_the_same_image(void)
{
	const struct compiled *first =
		try_text(HEADER ".func f() { call f; }" KERNEL("call f; st.u32 [%d0], %tid.x;"));
	pthread_t threads[4];
	void *result;

	CHECK(first->program);
	for (int i = 0; i < 4; i++)
		CHECK(!pthread_create(&threads[i], NULL, compile_again, (void *)first));
	for (int i = 0; i < 4; i++) {
		struct vgpu_ptx_program *program;

		pthread_join(threads[i], &result);
		program = result;
		CHECK(program && program->image_size == first->program->image_size);
		CHECK(!memcmp(program->image, first->program->image, program->image_size));
		vgpu_ptx_program_free(program);
	}
}

TAP_MAIN(TAP_CASE(an_index_takes_one_madw_before_each_access),
	 TAP_CASE(shared_addresses_are_narrow_and_name_their_space),
	 TAP_CASE(a_guard_on_arithmetic_needs_no_branch),
	 TAP_CASE(ordered_pairs_of_words_are_moved_whole),
	 TAP_CASE(floats_fuse_only_without_a_rounding_modifier),
	 TAP_CASE(overlapping_transactions_are_not_all_followed),
	 TAP_CASE(a_transaction_keeps_only_what_is_live_and_overwritten),
	 TAP_CASE(ordered_and_convergent_instructions_all_stay), TAP_CASE(invariants_come_first),
	 TAP_CASE(a_loop_has_one_way_back), TAP_CASE(only_recursion_needs_a_stack),
	 TAP_CASE(a_child_kernel_and_thread_variables_come_along),
	 TAP_CASE(a_full_pool_still_takes_a_predicate),
	 TAP_CASE(a_qualifier_says_whose_parameters_a_register_points_to),
	 TAP_CASE(the_escape_reaches_the_isa), TAP_CASE(notes_name_places),
	 TAP_CASE(shared_variables_can_be_spaced), TAP_CASE(threads_compile_the_same_image))
