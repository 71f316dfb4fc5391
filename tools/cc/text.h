/* SPDX-License-Identifier: MIT */
/*
 * Preprocessed CUDA source as tokens, and the changes that make clang read it as nvcc does.
 * No change moves a line, so messages and line numbers keep their places.
 */
#ifndef VGPU_TOOLS_CC_TEXT_H
#define VGPU_TOOLS_CC_TEXT_H

#include "cc.h"

/**
 * struct token - a name, a literal, one character of punctuation, a whole attribute or a #pragma
 * @at: where it is in the text
 * @length: 0 for the empty token that stands at each end of the list
 * @before: to be written in front of it, or NULL
 * @instead: to be written in its place, or NULL
 */
struct token {
	const char *at;
	size_t length;
	const char *before, *instead;
};

struct text {
	const char *data;
	struct token *first, *end;
};

/* One of the two readings of a file. @quiet says that the user wants no warnings. */
struct pass {
	bool device, quiet;
};

/**
 * struct complaint - an error that clang found in a text, or a note on one
 * @message: clang's words
 * @at: the token that it is about
 * @first: the start of the first range of tokens that it marks, or NULL
 * @last: the end of that range
 * @note: the next note that belongs to this error, or NULL
 * @pass: the pass in which it came up
 */
struct complaint {
	const char *message;
	struct token *at, *first, *last;
	struct complaint *note;
	struct pass pass;
};

#define HOST "__attribute__((host))"
#define DEVICE "__attribute__((device))"
#define GLOBAL "__attribute__((global))"
#define SHARED "__attribute__((shared))"
#define CONSTANT "__attribute__((constant))"
#define MANAGED "__attribute__((device, section(\"vgpu_managed\")))"

/* text.c */
struct text read_text(const char *path);
/* Writes the text only if there is a change, and returns whether there was. */
bool write_text(const struct text *text, const char *path);
struct token *token_at(const struct text *text, const char *place);
bool is(const struct token *token, const char *spelling);
/* @characters are tokens of punctuation. The ends of the text count as any of them. */
bool is_any(const struct token *token, const char *characters);
bool is_name(const struct token *token);
/* The tokens from @first up to @end, on one line. */
const char *spell(const struct token *first, const struct token *end);
/* The bracket that pairs with the one at @token, or an end of the text. */
struct token *partner(struct token *token);
/* The token after this one, or after the bracket that closes it. */
struct token *step_over(struct token *token);
/* The start of the name, with its scopes and template arguments, that ends with @last. */
struct token *start_of_name(struct token *last);
/* The start of the declaration or statement that holds @token. */
struct token *start_of_statement(struct token *token);
struct token *end_of_statement(struct token *token);
bool is_in_system_header(const struct token *token);
/* Has the tokens from @first up to @end left out. */
void drop(struct token *first, const struct token *end);
/* The first token from @first up to @end that has this spelling, or NULL. */
struct token *find(struct token *first, const struct token *end, const char *spelling);

/* launches.c. Each returns whether it changed anything. */
bool close_up_launches(const struct text *text);
bool rewrite_device_launches(const struct text *text);

/* variables.c and functions.c. All but the first two answer a complaint. */
bool split_extern_definitions(const struct text *text);
void keep_constant_variables(const struct text *text);
void drop_device(const struct complaint *error);
void drop_extern(const struct complaint *error);
void share_bare_memory(const struct complaint *error);
void assign_after_declaring(const struct complaint *error);
void clear_variable_array(const struct complaint *error);
void merge_spaces(const struct complaint *error);
void inherit_spaces(const struct complaint *error);
void mend_destructor(const struct complaint *error);
void overlook_other_side(const struct complaint *error);
void admit_device_function(const struct complaint *error);
void admit_host_function(const struct complaint *error);

/* dialect.c. It needs to hear of these warnings as errors. */
#define MENDED_WARNINGS "-Werror=shift-count-overflow", "-Werror=nvcc-compat"
void answer_complaint(const struct complaint *error);

/* complaints.c. @messages are clang's, about the file at @path that holds @text. */
void answer_complaints(const struct text *text, const char *path, char *messages, struct pass pass);

#endif
