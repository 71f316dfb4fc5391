// SPDX-License-Identifier: MIT
/* Parsing and linking: what is accepted, and what each refusal says. */
#include <fenv.h>
#include <stdlib.h>

#include "support.h"

#define TEXT(string, text_role) { .data = (string), .size = sizeof(string), .role = (text_role) }
#define RETURNS(linkage, name, value) \
	linkage " .func (.reg .b32 v) " name "() { mov.b32 v, " #value "; }\n"

static const char plain[] = HEADER KERNEL("mov.u32 %r0, %tid.x;\nst.global.u32 [%d0+4], %r0;\n");

static void check_same_image(const char *data, size_t size)
{
	const struct vgpu_ptx_program *program = compile(plain);
	size_t wanted_size = program->image_size;
	char wanted[1024];

	CHECK(wanted_size <= sizeof(wanted));
	memcpy(wanted, program->image, wanted_size);
	program = try_texts(&(struct vgpu_ptx_text){ .data = data, .size = size }, 1)->program;
	CHECK(program);
	CHECK_EQ(program->image_size, wanted_size);
	CHECK(!memcmp(program->image, wanted, wanted_size));
}

static void check_replacement(const char *start, char old, const char *new)
{
	FILE *stream = open_text();
	const char *text;

	fputs(start, stream);
	for (const char *at = plain; *at; at++) {
		if (*at == old)
			fputs(new, stream);
		else
			fputc(*at, stream);
	}
	text = close_text(stream);
	check_same_image(text, strlen(text));
}

static void spelling_changes_nothing(void)
{
	char padded[sizeof(plain) + 5] = {};

	check_replacement("", '\n', "\r\n");
	check_replacement("\xef\xbb\xbf", ' ', "\t");
	check_replacement("/* first */", ' ', " /* ; } \" */ ");
	check_replacement("", '\n', " // { caf\xc3\xa9\n");
	check_same_image(plain, sizeof(plain));
	check_same_image(plain, sizeof(plain) - 2);
	memcpy(mempcpy(padded, plain, sizeof(plain)), "junk", 5);
	check_same_image(padded, sizeof(padded));
}

static void no_prefix_of_a_text_is_read_past(void)
{
	for (size_t size = 1; size < sizeof(plain) - 2; size++) {
		struct vgpu_ptx_text text = { .data = memcpy(malloc(size), plain, size),
					      .size = size };
		const struct compiled *compiled = try_texts(&text, 1);

		free((void *)text.data);
		CHECK(!compiled->program && compiled->error.message[0]);
	}
}

static void errors_name_cause_and_line(void)
{
	static const struct {
		const char *text, *words;
		enum vgpu_ptx_status status;
	} cases[] = {
#define INVALID(text, words) { text, words, VGPU_PTX_INVALID }
#define UNSUPPORTED(text, words) { text, words, VGPU_PTX_UNSUPPORTED }
#define BODY(body) HEADER KERNEL(body)
		INVALID("", "expected .version"),
		INVALID("\177ELF", "byte 0x7f is not text"),
		INVALID(HEADER "/* open", "ptx:4: a comment does not end"),
		INVALID(HEADER ".file 1 \"a", "ptx:4: a string does not end"),
		INVALID(HEADER ".global .align 3 .b8 x;", "not a power of two"),
		INVALID(HEADER ".global .b8 x[2] = {1, 2, 3};", "x has too many initial values"),
		INVALID(HEADER ".shared .b8 x = 1;", "cannot have an initial value"),
		INVALID(HEADER ".global .b8 x; .global .b8 x;", "x is defined twice"),
		INVALID(BODY("\nadd.u32 %r0, %r1 %r2;"), "ptx:6: expected ';' before '%r2'"),
		INVALID(BODY("mov.u32 %r0, 1/0;"), "divided by zero"),
		INVALID(BODY("mov.u32 %r0, 0x;"), "a number is malformed"),
		INVALID(BODY("mov.u64 %d0, 18446744073709551616;"), "does not fit 64 bits"),
		INVALID(BODY("a: a: ret;"), "a is declared twice"),
		INVALID(BODY("@%r0 ret;"), "a guard must be a declared predicate"),
		INVALID(BODY("bra away;"), "ptx:5: bra: there is no label away"),
		INVALID(BODY("mov.u32 %r99, 1;"), "%r99 is not a declared register"),
		INVALID(BODY("add.u64 %d1, %r0, 1;"), "%r0 is a .b32, not a .u64"),
		INVALID(BODY("add.u32 %r0, 1;"), "too few operands"),
		INVALID(BODY("add.u32 %r0, 1, 2, 3;"), "too many operands"),
		INVALID(BODY("ld.shared.u32 %r0, [out];"), "out is not a variable in that space"),
		INVALID(BODY(".param .b32 a; st.param.b32 [a+4], 1;"), "outside a"),
		UNSUPPORTED(".version 8.0 .target sm_75 .address_size 32", "only .address_size 64"),
		UNSUPPORTED(BODY("\n\nfrob.b32 %r0;"), "ptx:7: frob.b32: this instruction is not"),
		UNSUPPORTED(BODY("add.frob.u32 %r0, 1, 2;"), "modifier .frob is not supported"),
		UNSUPPORTED(BODY("mov.u32 %r0, %no_such_register.x;"),
			    "%no_such_register is neither"),
		UNSUPPORTED(BODY("vgpu.bra 0, 0;"), "no instruction of the ISA that PTX may use"),
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++)
		CHECK_REFUSED(cases[i].text, cases[i].status, cases[i].words);
}

static void an_unsupported_instruction_spares_other_kernels(void)
{
	const struct compiled *compiled =
		try_text(HEADER ".func f() { frob; }\n.entry other() { call f; }\n" KERNEL(""));
	struct vgpu_ptx_error error;

	CHECK(compiled->program);
	CHECK(!vgpu_ptx_compile(compiled->module, 0, &compiled->placement, 0, &error));
	CHECK_STR(error.message, "ptx:4: frob: this instruction is not supported");
}

static const char *repeated(const char *start, const char *part)
{
	FILE *stream = open_text();

	fputs(start, stream);
	for (int i = 0; i < 100000; i++)
		fputs(part, stream);
	return close_text(stream);
}

static void limits_refuse(void)
{
	CHECK_REFUSED(repeated(HEADER ".entry k() ", "{"), VGPU_PTX_LIMIT, "nested over 200");
	CHECK_REFUSED(repeated(HEADER ".entry k() { mov ", "["), VGPU_PTX_LIMIT, "nested over");
	CHECK_REFUSED(repeated(HEADER ".global .b8 x = ", "-("), VGPU_PTX_LIMIT, "nested over");
	CHECK_REFUSED(repeated(HEADER ".global .b8 x = ", "1?1:"), VGPU_PTX_LIMIT, "nested over");
	CHECK_REFUSED(repeated(HEADER ".global .b8 x", "[1]"), VGPU_PTX_LIMIT, "dimensions");
	CHECK_REFUSED(repeated(HEADER ".entry k() { add", " .a"), VGPU_PTX_LIMIT, "modifiers");
	CHECK_REFUSED(HEADER ".global .b64 x[1<<32][1<<32];", VGPU_PTX_LIMIT, "over 1 TiB");
	CHECK_REFUSED(HEADER ".const .b8 x[65537];", VGPU_PTX_LIMIT, "constant memory is over");
	CHECK_REFUSED(HEADER ".entry k(.param .b8 x[32765]) {}", VGPU_PTX_LIMIT, "32764");
	CHECK_REFUSED(HEADER KERNEL(".local .b8 x[1<<30];"), VGPU_PTX_LIMIT,
		      "local memory is over");
	CHECK_REFUSED(HEADER KERNEL(".shared .b8 x[233473]; st.shared.b8 [x], 0;"), VGPU_PTX_LIMIT,
		      "shared memory is over");
	compile(HEADER KERNEL(".reg .b32 %many<4000000000>; mov.b32 %many999999999, 1;"));
}

static void deep_loops_are_refused(void)
{
	FILE *stream = open_text();

	fputs(HEADER ".entry k() { .reg .pred p;\n", stream);
	for (int i = 0; i < 20000; i++)
		fprintf(stream, "L%d:\n", i);
	for (int i = 20000; i--;)
		fprintf(stream, "@p bra L%d;\n", i);
	fputs("}", stream);
	CHECK_REFUSED(close_text(stream), VGPU_PTX_LIMIT, "loops are nested over 200");
}

static void kernels_and_variables_are_described(void)
{
	const struct compiled *compiled = try_text(
		HEADER
		".func f() {}\n.global .attribute(.managed) .align 8 .u64 m[9] = {7, f, m+8};\n"
		".const .u16 c[3];\n"
		".entry k(.param .u8 a, .param .align 16 .b8 b[20],"
		".param .u64 .ptr .shared .align 4 c) .maxntid 64, 2 .minnctapersm 2 {}");
	const struct vgpu_ptx_kernel *kernel;
	const struct vgpu_ptx_variable *m;
	uint64_t words[3];

	CHECK(compiled->program);
	kernel = compiled->module->kernels;
	CHECK_EQ(kernel->params[1].offset, 16);
	CHECK_EQ(kernel->params[2].offset, 40);
	CHECK_EQ(kernel->param_size, 48);
	CHECK(kernel->params[2].is_pointer && kernel->params[2].pointee_space == VGPU_SPACE_SHARED);
	CHECK(kernel->max_threads[1] == 2 && kernel->max_threads[2] == 1);
	CHECK(!kernel->required_threads[0] && kernel->target == 75 && kernel->version == 80);
	m = &compiled->module->variables[vgpu_ptx_find_variable(compiled->module, "m")];
	CHECK(m->managed && m->size == 72 && m->initial_size == sizeof(words));
	CHECK_EQ(m[1].space, VGPU_SPACE_CONST);
	CHECK_EQ(compiled->module->nr_function_ids, 1);
	vgpu_ptx_initial_value(compiled->module, 0, &compiled->placement, words);
	CHECK(words[0] == 7 && words[1] == FIRST_ID && words[2] == FIRST_ADDRESS + 8);
}

static bool has_constant(const struct vgpu_ptx_program *program, uint64_t value)
{
	return memmem(program->image, program->image_size, &value, sizeof(value));
}

static void libraries_give_only_what_is_needed(void)
{
	static const struct vgpu_ptx_text texts[] = {
		TEXT(HEADER RETURNS(".visible", "a", 1001) RETURNS(".visible", "b", 1002)
			     RETURNS(".visible", "c", 1003) ".visible .global .b8 unused;"
							    ".visible .entry spare() {}",
		     VGPU_PTX_LIBRARY),
		TEXT(HEADER ".extern .func (.reg .b32 v) a();" RETURNS(".weak", "b", 2002)
			     RETURNS(".visible", "c", 2003)
				     KERNEL("call (%r0), a; call (%r1), b; call (%r2), c;"
					    "st.v4.b32 [%d0], {%r0, %r1, %r2, 0};"),
		     VGPU_PTX_PROGRAM),
		TEXT(HEADER RETURNS(".visible", "c", 3003) RETURNS(".visible", "d", 3004),
		     VGPU_PTX_OVERRIDE),
	};
	const struct compiled *compiled = try_texts(texts, 3);
	const struct vgpu_ptx_program *program = compiled->program;

	CHECK(program);
	CHECK(has_constant(program, 1001) && has_constant(program, 2002) &&
	      has_constant(program, 3003));
	CHECK(compiled->module->nr_kernels == 1 && !compiled->module->nr_variables);
	CHECK(vgpu_ptx_program_uses(program, "a") && vgpu_ptx_program_uses(program, "c"));
	CHECK_EQ(program->nr_library_symbols, 2);
}

static const struct compiled *try_pair(const char *first, const char *second)
{
	struct vgpu_ptx_text texts[] = { { .name = "one", .data = first, .size = SIZE_MAX },
					 { .name = "two", .data = second, .size = SIZE_MAX } };

	return try_texts(texts, 2);
}

static void definitions_meet(void)
{
	const struct compiled *compiled = try_pair(HEADER ".common .global .b8 x[4];" KERNEL(""),
						   HEADER ".common .global .b8 x[9];");

	CHECK(compiled->program);
	CHECK(compiled->module->nr_variables == 1 && compiled->module->variables->size == 9);
	CHECK_STR(try_pair(HEADER ".visible .func f() {}", HEADER "\n.visible .func f() {}")
			  ->error.message,
		  "two:5: f is also defined at one:4");
	CHECK_STR(try_pair(HEADER ".extern .func f();", HEADER ".visible .global .b8 f;")
			  ->error.message,
		  "one:4: f is something else at two:4");
	CHECK_CONTAINS(try_pair(HEADER ".extern .func f(.reg .b32 a);" KERNEL("call f, (%r0);"),
				HEADER ".visible .func f(.reg .b64 a) {}")
			       ->error.message,
		       "4 bytes meets a parameter of 8");
	CHECK_REFUSED(HEADER ".extern .global .b8 x; .global .u64 p = x;", VGPU_PTX_LINK,
		      "x is not defined");
}

static const char *check_text(const char *text)
{
	return try_texts(&(struct vgpu_ptx_text){ .data = text, .size = SIZE_MAX, .checked = true },
			 1)
		->error.message;
}

static void a_checked_text_says_what_is_invalid(void)
{
	static const char *const cases[][2] = {
#define BAD(instruction, message) { HEADER KERNEL(instruction ";"), "ptx:5: " message }
		BAD("frob %r0", "frob: PTX has no such instruction"),
		BAD("add.sideways.u32 %r0, %r0, 1",
		    "add.sideways.u32: .sideways is not valid here"),
		BAD("mul.u32 %r0, %r0, 1", "mul.u32: it lacks one of .hi .lo"),
		BAD("shf.b32 %r0, 1, 2, 3", "shf.b32: its name must go on with one of .l .r"),
		BAD("add.u32 %r0, 1", "add.u32: it takes 3 operands, not 2"),
		BAD("add.u32 %r0, %f1, 1",
		    "add.u32: operand 2 is %f1, a .f32, which cannot be a .u32"),
		BAD("add.f32 %f0, %f0, 1",
		    "add.f32: operand 3 is an integer, which cannot be a .f32"),
		BAD("bar.sync 16", "bar.sync: operand 1 is 16, which is not in 0-15"),
		BAD("bra nowhere", "bra: nowhere is not declared"),
		BAD("ld.global.u32 %r0, [%r1]",
		    "ld.global.u32: operand 2 is %r1, which has 32 bits, but this address needs 64"),
		BAD("getctarank.u64 %r0, %d0", "getctarank.u64: it needs .target sm_90 or later"),
		BAD("st.bulk [%d0], 8, 0", "st.bulk: it needs .version 8.6 or later"),
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++)
		CHECK_STR(check_text(cases[i][0]), cases[i][1]);
}

static void literals_ignore_the_hosts_rounding_mode(void)
{
	static const char text[] = HEADER KERNEL("st.f32 [%d0], 0.1; st.f64 [%d0+8], 0.1;"
						 "st.f64 [%d0+16], 1.0 / 10.0;");
	char *nearest = strdup(code_of(text));

	fesetround(FE_DOWNWARD);
	CHECK_STR(code_of(text), nearest);
	CHECK_EQ(fegetround(), FE_DOWNWARD);
	fesetround(FE_TONEAREST);
	free(nearest);
}

TAP_MAIN(TAP_CASE(spelling_changes_nothing), TAP_CASE(no_prefix_of_a_text_is_read_past),
	 TAP_CASE(errors_name_cause_and_line),
	 TAP_CASE(an_unsupported_instruction_spares_other_kernels), TAP_CASE(limits_refuse),
	 TAP_CASE(deep_loops_are_refused), TAP_CASE(kernels_and_variables_are_described),
	 TAP_CASE(libraries_give_only_what_is_needed), TAP_CASE(definitions_meet),
	 TAP_CASE(a_checked_text_says_what_is_invalid),
	 TAP_CASE(literals_ignore_the_hosts_rounding_mode))
