// SPDX-License-Identifier: MIT
/* Build options. Only OpenCL's own reach clang, each as one argument, and no shell sees them. */
#include <ctype.h>

#include "program.h"

enum {
	COMPILER = 1,
	LINKER = 2,
	/* It permits or asks for something that vgpu does not do, or always does. */
	IGNORED = 4,
};

static const struct {
	const char *name;
	unsigned int flags;
} known[] = {
	{ "-w", COMPILER },
	{ "-Werror", COMPILER },
	{ "-g", COMPILER | IGNORED },
	{ "-cl-std=CL1.0", COMPILER },
	{ "-cl-std=CL1.1", COMPILER },
	{ "-cl-std=CL1.2", COMPILER },
	{ "-cl-std=CL3.0", COMPILER },
	{ "-cl-kernel-arg-info", COMPILER },
	{ "-cl-single-precision-constant", COMPILER },
	{ "-cl-fp32-correctly-rounded-divide-sqrt", COMPILER | IGNORED },
	{ "-cl-opt-disable", COMPILER | IGNORED },
	{ "-cl-strict-aliasing", COMPILER | IGNORED },
	{ "-cl-uniform-work-group-size", COMPILER | IGNORED },
	{ "-cl-mad-enable", COMPILER },
	{ "-cl-no-subgroup-ifp", COMPILER | LINKER | IGNORED },
	{ "-cl-denorms-are-zero", COMPILER | LINKER | IGNORED },
	{ "-cl-no-signed-zeros", COMPILER | LINKER },
	{ "-cl-no-signed-zeroes", LINKER },
	{ "-cl-unsafe-math-optimizations", COMPILER | LINKER },
	{ "-cl-finite-math-only", COMPILER | LINKER },
	{ "-cl-fast-relaxed-math", COMPILER | LINKER },
	{ "-create-library", LINKER },
	{ "-enable-link-options", LINKER },
};

static unsigned int flags_of(const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (!strcmp(known[i].name, word))
			return known[i].flags;
	return 0;
}

static const char *skip_space(const char *text)
{
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

/* Appends one word to @word. Quotes group, and a backslash escapes a quote or a space. */
static const char *read_word(char *word, const char *text)
{
	char quote = 0;

	word += strlen(word);
	for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
		if (text[0] == '\\' && text[1] && strchr("\"' ", text[1]))
			*word++ = *++text;
		else if (quote ? *text == quote : *text == '"' || *text == '\'')
			quote ^= *text;
		else
			*word++ = *text;
	}
	*word = '\0';
	return quote ? NULL : skip_space(text);
}

static bool takes_value(const char *word)
{
	return word[0] == '-' && word[1] && strchr("DUI", word[1]);
}

static bool add_word(struct options *options, const char *word, unsigned int tool, FILE *log)
{
	unsigned int flags = takes_value(word) && word[2] ? COMPILER : flags_of(word);
	char **words;

	if (!(flags & tool)) {
		fprintf(log, "error: '%s' is not an option of the %s%s\n", word,
			tool == LINKER ? "linker" : "compiler",
			!starts_with(word, "-cl-std=") ? "" :
							 ": it has CL1.0, CL1.1, CL1.2 and CL3.0");
		return false;
	}
	options->arg_info |= !strcmp(word, "-cl-kernel-arg-info");
	options->no_optimize |= !strcmp(word, "-cl-opt-disable");
	options->create_library |= !strcmp(word, "-create-library");
	if (flags & IGNORED)
		return true;
	words = reallocarray(options->words, options->nr_words + 1, sizeof(*words));
	if (!words)
		return false;
	options->words = words;
	words[options->nr_words] = strdup(word);
	return words[options->nr_words++];
}

static bool parse(struct options *options, const char *text, unsigned int tool, FILE *log)
{
	char *word = malloc(strlen(text) + 1);
	bool valid = word;

	*options = (struct options){};
	for (text = skip_space(text); valid && *text;) {
		word[0] = '\0';
		text = read_word(word, text);
		if (text && takes_value(word) && !word[2])
			text = read_word(word, text);
		if (!text)
			fputs("error: a quote in the options is not closed\n", log);
		valid = text && add_word(options, word, tool, log);
	}
	free(word);
	if (!valid)
		options_free(options);
	return valid;
}

bool options_for_compiler(struct options *options, const char *text, FILE *log)
{
	return parse(options, text, COMPILER, log);
}

bool options_for_linker(struct options *options, const char *text, FILE *log)
{
	if (!parse(options, text, LINKER, log))
		return false;
	if (options->create_library || !strstr(text, "-enable-link-options"))
		return true;
	fputs("error: -enable-link-options needs -create-library\n", log);
	options_free(options);
	return false;
}

void options_free(struct options *options)
{
	for (size_t i = 0; i < options->nr_words; i++)
		free(options->words[i]);
	free(options->words);
	*options = (struct options){};
}
