// SPDX-License-Identifier: MIT
/*
 * Units of format 1 hold built-ins that need lg2.approx, ex2.approx and rsqrt.approx to be good to
 * about an ulp everywhere, which a GPU's are not. Each becomes a block of PTX that is, on one line.
 */
#include "program.h"

/* The series of atanh((m - 1) / (m + 1)), with m between the roots of 1/2 and 2. */
static const char logarithm[] =
	".reg .b32 bits, exponent, bias, m, s, line, square; .reg .pred p; "
	/* A subnormal's bits, read as an integer, are its value times 2^149. */
	"setp.lt.f32 p, x, 0f00800000; cvt.rn.f32.s32 bits, x; selp.b32 bits, bits, x, p; "
	"selp.s32 bias, 149, 0, p; "
	"sub.s32 exponent, bits, 0x3f3504f3; shr.s32 exponent, exponent, 23; "
	"mad.lo.s32 m, exponent, -0x800000, bits; "
	"sub.rn.f32 line, m, 1.0; add.rn.f32 s, m, 1.0; div.rn.f32 s, line, s; "
	"mul.rn.f32 line, line, 1.44269504; mul.rn.f32 square, s, s; "
	"fma.rn.f32 y, square, 0.431719582, 0.576715117; fma.rn.f32 y, y, square, 0.961798839; "
	"mul.rn.f32 y, y, square; sub.rn.f32 y, y, line; fma.rn.f32 y, y, s, line; "
	"sub.s32 exponent, exponent, bias; cvt.rn.f32.s32 m, exponent; add.rn.f32 y, y, m; "
	/* The instruction is right where the result is infinite or a NaN. */
	"lg2.approx.f32 m, x; testp.finite.f32 p, m; selp.b32 y, y, m, p;";

/* A polynomial of the fraction, scaled in two steps to reach the subnormals and infinity. */
static const char power[] =
	".reg .b32 whole, half, f; .reg .pred p; "
	"max.f32 f, x, -160.0; min.f32 f, f, 160.0; cvt.rni.s32.f32 whole, f; "
	"cvt.rn.f32.s32 y, whole; sub.rn.f32 f, f, y; "
	"fma.rn.f32 y, f, 0.000154531629, 0.00133908634; fma.rn.f32 y, y, f, 0.00961808256; "
	"fma.rn.f32 y, y, f, 0.0555035711; fma.rn.f32 y, y, f, 0.240226508; "
	"fma.rn.f32 y, y, f, 0.693147188; fma.rn.f32 y, y, f, 1.0; "
	"shr.s32 half, whole, 1; sub.s32 whole, whole, half; "
	"mad.lo.s32 f, half, 0x800000, 0x3f800000; mul.rn.f32 y, y, f; "
	"mad.lo.s32 f, whole, 0x800000, 0x3f800000; mul.rn.f32 y, y, f; "
	"testp.notanumber.f32 p, x; selp.b32 y, x, y, p;";

/* Each computes y from x. */
static const struct {
	const char *instruction, *code;
} expansions[] = {
	{ "lg2.approx.f32", logarithm },
	{ "ex2.approx.f32", power },
	{ "rsqrt.approx.f32", "sqrt.rn.f32 y, x; rcp.rn.f32 y, y;" },
};

/* Returns false if @line needs no change. */
static bool put_expansion(FILE *out, const char *line)
{
	char instruction[32], target[32], source[32];
	int end = 0;

	if (sscanf(line, " %31s %31[^,], %31[^;];%n", instruction, target, source, &end) != 3 ||
	    !end)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(expansions); i++) {
		if (strcmp(instruction, expansions[i].instruction) != 0)
			continue;
		/* Inline assembly may give its registers any names, so ours must not be in scope. */
		fprintf(out,
			"{ .reg .b32 $value; mov.f32 $value, %s; "
			"{ .reg .b32 x, y; mov.b32 x, $value; %s mov.b32 $value, y; } "
			"mov.b32 %s, $value; }%s",
			source, expansions[i].code, target, line + end);
		return true;
	}
	return false;
}

bool migrate_unit(FILE *out, const char *unit)
{
	char *lines = strdup(unit), *rest = lines, *line;

	if (!lines)
		return false;
	while ((line = strsep(&rest, "\n"))) {
		if (!put_expansion(out, line))
			fputs(line, out);
		fputc(rest ? '\n' : '\0', out);
	}
	free(lines);
	return true;
}
