// SPDX-License-Identifier: MIT
/*
 * Every convert_*() and vstore_half_*(), with each rounding and with saturation, over the values
 * around every power of two that matters. A long double holds each of them exactly.
 */
#include <float.h>
#include <math.h>

#include "harness.h"

typedef long double wide;

static const struct type {
	const char *name;
	/* For an integer, digits is 0 and min_exponent says whether it has a sign. */
	int bits, digits, min_exponent;
} types[] = {
	{ "char", 8, 0, 1 },
	{ "uchar", 8, 0, 0 },
	{ "short", 16, 0, 1 },
	{ "ushort", 16, 0, 0 },
	{ "int", 32, 0, 1 },
	{ "uint", 32, 0, 0 },
	{ "long", 64, 0, 1 },
	{ "ulong", 64, 0, 0 },
	{ "float", 32, FLT_MANT_DIG, FLT_MIN_EXP },
	{ "double", 64, DBL_MANT_DIG, DBL_MIN_EXP },
	{ "half", 16, 11, -13 },
};

#define HALF (&types[ARRAY_SIZE(types) - 1])

static const struct rounding {
	const char *suffix;
	wide (*round)(wide x);
} roundings[] = {
	{ "", NULL }, { "_rte", rintl }, { "_rtz", truncl }, { "_rtp", ceill }, { "_rtn", floorl },
};

#define MAX_VALUES 4096
#define MAX_CONVERSIONS (ARRAY_SIZE(types) * ARRAY_SIZE(roundings) * 2)

struct conversion {
	const struct type *to;
	const struct rounding *rounding;
	bool saturate;
};

static wide least(const struct type *integer)
{
	return integer->min_exponent ? -ldexpl(1, integer->bits - 1) : 0;
}

static wide greatest(const struct type *integer)
{
	return least(integer) + (ldexpl(1, integer->bits) - 1);
}

static wide round_to_real(const struct type *to, wide (*round)(wide x), wide x)
{
	int max_exponent = 3 - to->min_exponent, step;
	wide largest = ldexpl(1 - ldexpl(1, -to->digits), max_exponent), result;

	if (!isfinite(x) || x == 0)
		return x;
	step = fmax(ilogbl(x) + 1, to->min_exponent) - to->digits;
	result = ldexpl(round(ldexpl(x, -step)), step);
	if (fabsl(result) <= largest)
		return result;
	/* Only a rounding that can go away from zero overflows. */
	return copysignl(round(copysignl(0.75, x)) ? INFINITY : largest, x);
}

/* Returns false if the specification leaves the result open. */
static bool expect(const struct conversion *c, const struct type *from, wide x, wide *want)
{
	wide range = ldexpl(1, c->to->bits);

	if (c->to->digits) {
		*want = round_to_real(c->to, c->rounding->round ?: rintl, x);
		return true;
	}
	*want = (c->rounding->round ?: truncl)(x) + 0;
	if (c->saturate)
		*want = isnan(x) ? 0 : fminl(fmaxl(*want, least(c->to)), greatest(c->to));
	else if (!from->digits)
		*want = fmodl(*want, range);
	if (!from->digits && (*want < least(c->to) || *want > greatest(c->to)))
		*want -= copysignl(range, *want);
	return *want >= least(c->to) && *want <= greatest(c->to);
}

/* Integers travel as longs, and reals as doubles. A NaN has all bits set. */
static cl_ulong encode(const struct type *type, wide x)
{
	cl_ulong bits = CL_ULONG_MAX;

	if (!type->digits)
		return x < 0 ? (cl_ulong)(cl_long)x : (cl_ulong)x;
	if (!isnan(x))
		memcpy(&bits, &(double){ x }, sizeof(bits));
	return bits;
}

static void add_value(const struct type *type, wide x, wide *values, size_t *count)
{
	for (int sign = 0; sign < 2; sign++, x = -x) {
		CHECK(*count < MAX_VALUES);
		if (type->digits)
			values[(*count)++] = round_to_real(type, rintl, x);
		else if (x == truncl(x) && x >= least(type) && x <= greatest(type))
			values[(*count)++] = x + 0;
	}
}

/* On both sides of each power: the next values of each precision, and those halfway to them. */
static size_t make_values(const struct type *type, wide *values)
{
	static const int powers[] = { -1074, -150, -149, -126, -25, -24, -14, -1, 0,
				      1,     7,	   8,	 11,   15,  16,	 24,  25, 31,
				      32,    53,   54,	 63,   64,  128, 1024 };
	static const int precisions[] = { 11, 24, 53 };
	size_t count = 0;

	add_value(type, 0, values, &count);
	add_value(type, INFINITY, values, &count);
	add_value(type, NAN, values, &count);
	for (size_t p = 0; p < ARRAY_SIZE(powers); p++) {
		wide power = ldexpl(1, powers[p]);

		for (int step = -4; step <= 6; step++) {
			add_value(type, power + step * 0.5L, values, &count);
			for (size_t i = 0; i < ARRAY_SIZE(precisions); i++)
				add_value(type, power + ldexpl(power * step, -precisions[i] - 1),
					  values, &count);
		}
		/* Just past a tie, which a rounding in two steps would lose. */
		add_value(type, power + ldexpl(power, -11) + ldexpl(power, -50), values, &count);
		add_value(type, power + ldexpl(power, -24) + 1, values, &count);
	}
	return count;
}

static size_t list_conversions(const struct type *from, struct conversion *list)
{
	size_t count = 0;

	for (const struct type *to = types; to < HALF + !!from->digits; to++)
		for (size_t r = 0; r < ARRAY_SIZE(roundings); r++)
			for (int saturate = 0; saturate <= !to->digits; saturate++)
				list[count++] = (struct conversion){ to, &roundings[r], saturate };
	return count;
}

/* Each conversion gives two results: a scalar's, and that of the last part of a vector. */
static cl_kernel build_conversions(const struct type *from, const struct conversion *list,
				   size_t count)
{
	cl_kernel kernel;
	char *source;
	size_t size;
	FILE *out = open_memstream(&source, &size);

	fprintf(out,
		"ulong real(double x) { return isnan(x) ? ~0ul : as_ulong(x); }\n"
		"kernel void test(global ulong *out, global %s *in) {\n"
		"%s x = in[get_global_id(0)]; %s3 v = x; ushort room[8]; half *h = (half *)room;\n"
		"out += get_global_id(0) * %zu;\n",
		from->digits ? "double" : "long", from->name, from->name, 2 * count);
	for (const struct conversion *c = list; c < list + count; c++) {
		for (int vector = 0; vector < 2; vector++) {
			const char *width = vector ? "3" : "", *suffix = c->rounding->suffix;

			if (c->to == HALF)
				fprintf(out,
					"vstore_half%s%s(%c, 1, h); *out++ = real(vload_half(%d, h));\n",
					width, suffix, "xv"[vector], vector ? 5 : 1);
			else
				fprintf(out, "*out++ = %s(convert_%s%s%s%s%s);\n",
					c->to->digits ? "real" : "", c->to->name, width,
					c->saturate ? "_sat" : "", suffix,
					vector ? "(v).z" : "(x)");
		}
	}
	fputs("}\n", out);
	CHECK(!fclose(out));
	kernel = new_kernel(build(source, NULL), "test");
	free(source);
	return kernel;
}

static void check_type(const struct type *from)
{
	static wide values[MAX_VALUES];
	struct conversion list[MAX_CONVERSIONS];
	size_t nr_conversions = list_conversions(from, list), count = make_values(from, values);
	size_t size = count * nr_conversions * 2 * sizeof(cl_ulong);
	cl_ulong *in = new_memory(count * sizeof(*in)), *out = new_memory(size);
	cl_kernel kernel = build_conversions(from, list, nr_conversions);
	cl_mem inputs, outputs = new_buffer(size, NULL);
	int failures = 0;

	for (size_t i = 0; i < count; i++)
		in[i] = encode(from, values[i]);
	inputs = new_buffer(count * sizeof(*in), in);
	ARG(kernel, 0, outputs);
	ARG(kernel, 1, inputs);
	run(kernel, count, 0);
	read_buffer(outputs, out, size);
	for (size_t n = 0; n < 2 * nr_conversions; n++) {
		const struct conversion *c = &list[n / 2];

		for (size_t i = 0; i < count; i++) {
			cl_ulong got = out[i * 2 * nr_conversions + n];
			wide want;

			if (!expect(c, from, values[i], &want) || got == encode(c->to, want))
				continue;
			printf("# %s %La to %s%s%s%s gives the bits %#lx, not %La\n", from->name,
			       values[i], c->to->name, n % 2 ? "3" : "", c->saturate ? "_sat" : "",
			       c->rounding->suffix, got, want);
			failures++;
			break;
		}
	}
	CHECK_EQ(failures, 0);
}

static void check_types(bool reals)
{
	start();
	for (const struct type *from = types; from < HALF; from++)
		if (!!from->digits == reals)
			check_type(from);
}

static void from_integers(void)
{
	check_types(false);
}

static void from_reals(void)
{
	check_types(true);
}

TAP_MAIN(TAP_CASE(from_integers), TAP_CASE(from_reals))
