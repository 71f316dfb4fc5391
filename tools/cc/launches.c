// SPDX-License-Identifier: MIT
/*
 * Two kinds of kernel<<<...>>>(...) that nvcc takes and clang does not: one with spaces in its
 * brackets, as code formatters leave it, and one in device code.
 */
#include "text.h"

static bool are_three(const struct token *token, const char *bracket)
{
	return is(token, bracket) && is(token + 1, bracket) && is(token + 2, bracket);
}

/* If a launch opens at @token, gives its closing brackets. `operator<< <T>` is no launch. */
static struct token *end_of_configuration(struct token *token)
{
	if (!are_three(token, "<") || is(token - 1, "operator"))
		return NULL;
	/* A template's bracket may come just before them. */
	for (; !is_any(token, ";"); token++)
		if (are_three(token, ">") && is(token + 3, "("))
			return token;
	return NULL;
}

static void replace_three(struct token *token, const char *text)
{
	token[0].instead = text;
	token[1].instead = "";
	token[2].instead = "";
}

bool close_up_launches(const struct text *text)
{
	bool changed = false;

	for (struct token *token = text->first; token < text->end; token++) {
		struct token *end = end_of_configuration(token);

		if (end && (token[2].at - token->at > 2 || end[2].at - end->at > 2)) {
			replace_three(token, "<<<");
			replace_three(end, ">>>");
			changed = true;
		}
	}
	return changed;
}

/* Makes it a call of the template in device/launch.h. */
static void rewrite_launch(struct token *open, struct token *close)
{
	struct token *kernel = start_of_name(open - 1);

	kernel->before = format("__vgpu_launcher<decltype(%s), ", spell(kernel, open));
	replace_three(open, " >(");
	replace_three(close, ")");
}

bool rewrite_device_launches(const struct text *text)
{
	bool device = false, host = false; /* the qualifiers of the declaration being read */
	unsigned int depth = 0; /* of braces, inside a function of the device */
	bool changed = false;

	for (struct token *token = text->first; token < text->end; token++) {
		if (depth) {
			struct token *end = end_of_configuration(token);

			depth += is(token, "{") - is(token, "}");
			if (end)
				rewrite_launch(token, end);
			changed |= end != NULL;
		} else if (is_any(token, "{;")) {
			depth = is(token, "{") && device && !host;
			device = false;
			host = false;
		} else {
			device |= is(token, GLOBAL) || is(token, DEVICE);
			host |= is(token, HOST);
		}
	}
	return changed;
}
