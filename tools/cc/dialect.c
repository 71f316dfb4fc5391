// SPDX-License-Identifier: MIT
/*
 * What nvcc takes and clang refuses. Each rule answers one of clang's errors with a change that
 * keeps nvcc's meaning. A rule that does not find what it expects changes nothing, so the error stays.
 */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "text.h"

static bool is_unroll(const struct token *token)
{
	return token->length && (starts_with(token->at, "#pragma unroll") ||
				 starts_with(token->at, "#pragma nounroll"));
}

/* nvcc only warns of a `#pragma unroll` that it cannot use. */
static void drop_unroll(const struct complaint *error)
{
	struct token *token = is_unroll(error->at) ? error->at : start_of_statement(error->at) - 1;

	if (is_unroll(token))
		token->instead = "";
}

/* In assembly with operands, nvcc lets one percent sign start a name, as in `%laneid`. */
static void double_percent_signs(const struct complaint *error)
{
	struct token *token = error->at;

	while (token->length && *token->at != '"')
		token++;
	while (*token[-1].at == '"')
		token--;
	for (; *token->at == '"'; token++) {
		char *text = allocate(2 * token->length + 1), *to = text;

		for (const char *at = token->at; at < token->at + token->length; at++) {
			*to++ = *at;
			if (*at == '%' && at[1] == '%')
				*to++ = *++at;
			else if (*at == '%' && (isalpha((unsigned char)at[1]) || at[1] == '_'))
				*to++ = '%';
		}
		if (strlen(text) != token->length)
			token->instead = text;
	}
}

/* A constant shifted by its width or more loses all its bits. Two shifts by half of that do so. */
static void halve_shift(const struct complaint *error)
{
	const char *count;

	if (!error->first || is(error->first - 1, "="))
		return;
	count = spell(error->first, error->last + 1);
	drop(error->first, error->last + 1);
	error->first->instead = format("(%s) / 2 %.2s (%s) / 2 + (%s) %% 2", count, error->at->at,
				       count, count);
}

/* In `extern "C"__global__`, clang takes the macro for a suffix of the string. */
static void part_from_linkage(const struct complaint *error)
{
	struct token *suffix = error->at;

	if (is(suffix, "__global__"))
		suffix->instead = " " GLOBAL;
	else if (is(suffix, "__device__"))
		suffix->instead = " " DEVICE;
}

/* C++ has no place for `alignas` after `__shared__`, which is an attribute here. C's word fits anywhere. */
static void respell_alignas(const struct complaint *error)
{
	if (is(error->at, "alignas") && !error->at->instead)
		error->at->instead = "_Alignas";
}

/* The patterns are those of file names. */
static const struct {
	const char *message;
	void (*answer)(const struct complaint *error);
} rules[] = {
	{ "* function * cannot overload * function *", merge_spaces },
	{ "target-attribute based function overloads *", merge_spaces },
	{ "out-of-line definition of * does not match any declaration *", merge_spaces },
	{ "reference to __host__ function * in __host__ __device__ function", admit_host_function },
	{ "reference to __host__ function '~*", mend_destructor },
	{ "reference to __device__ function * in __host__ function", admit_device_function },
	{ "no matching *", overlook_other_side },
	{ "string literal with user-defined suffix cannot be used here", part_from_linkage },
	{ "explicit instantiation of * does not refer to a function template*", inherit_spaces },
	{ "no function template matches function template specialization*", inherit_spaces },
	{ "* are not allowed on non-static local variables", drop_device },
	{ "initialization is not supported for __shared__ variables*", share_bare_memory },
	{ "__shared__ variable * cannot be 'extern'", drop_extern },
	{ "an attribute list cannot appear here", respell_alignas },
	{ "cannot jump from switch statement *", assign_after_declaring },
	{ "variable-sized object may not be initialized", clear_variable_array },
	{ "invalid value *; must be positive", drop_unroll },
	{ "expected *", drop_unroll },
	{ "*'#pragma unroll*", drop_unroll },
	{ "invalid % escape in inline assembly string", double_percent_signs },
	{ "shift count >= width of type*", halve_shift },
};

void answer_complaint(const struct complaint *error)
{
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		if (!fnmatch(rules[i].message, error->message, 0))
			rules[i].answer(error);
}
