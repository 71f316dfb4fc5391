// SPDX-License-Identifier: MIT
/*
 * Execution spaces, which are __host__, __device__ and __global__. To clang they tell functions
 * apart, as parameters do. To nvcc they are properties of one function.
 */
#include <string.h>

#include "text.h"

enum {
	ON_HOST = 1,
	ON_DEVICE = 2,
	KERNEL = 4,
};

static const char *const attributes[] = { HOST, DEVICE, GLOBAL };

/* Those that are written in the declaration of the function named at @name. */
static unsigned int spaces_of(struct token *name)
{
	unsigned int spaces = 0;

	for (size_t i = 0; i < ARRAY_SIZE(attributes); i++)
		if (find(start_of_statement(name), name, attributes[i]))
			spaces |= 1u << i;
	return spaces;
}

static void add_spaces(struct token *name, unsigned int spaces, const char *more)
{
	spaces &= ~spaces_of(name);
	if (!spaces)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(attributes); i++)
		if (spaces & 1u << i)
			more = format(" %s %s ", attributes[i], more);
	start_of_name(name + is(name, "~"))->before = more;
}

static void merge(struct token *one, struct token *other)
{
	unsigned int spaces = (spaces_of(one) ?: ON_HOST) | (spaces_of(other) ?: ON_HOST);

	/* The functions of our headers are meant to stand beside the program's. */
	if ((spaces & KERNEL) || spaces == ON_HOST ||
	    (is_in_system_header(other) && !is_in_system_header(one)))
		return;
	add_spaces(one, spaces, "");
	add_spaces(other, spaces, "");
}

/* A function runs wherever any of its declarations says. */
void merge_spaces(const struct complaint *error)
{
	if (error->note)
		merge(error->at, error->note->at);
}

/* An explicit instantiation or specialisation need not repeat the template's. */
void inherit_spaces(const struct complaint *error)
{
	for (const struct complaint *note = error->note; note; note = note->note) {
		if (!strstr(note->message, "target attributes do not match"))
			continue;
		if (spaces_of(error->at))
			merge(error->at, note->at);
		else
			add_spaces(error->at, spaces_of(note->at), "");
	}
}

/*
 * Each pass reads the other side's functions too, under the wrong __CUDA_ARCH__, so their calls may
 * seem to cross sides. nvcc leaves those to the pass that compiles them.
 */
void overlook_other_side(const struct complaint *error)
{
	for (const struct complaint *note = error->note; note; note = note->note) {
		const char *message = note->message;
		bool of_host = ends_with(message,
					 "call to __device__ function from __host__ function");
		bool of_device =
			ends_with(message, "call to __host__ function from __device__ function") ||
			ends_with(message, "call to __host__ function from __global__ function");

		if ((error->pass.device ? of_host : of_device) && !is_in_system_header(note->at))
			add_spaces(note->at, ON_HOST | ON_DEVICE, "");
	}
}

/* The name of the function that was called from the wrong side. */
static struct token *callee_of(const struct complaint *error)
{
	for (const struct complaint *note = error->note; note; note = note->note)
		if (ends_with(note->message, "declared here"))
			return note->at;
	return NULL;
}

/* clang lets a destructor's definition drop its spaces, and complains only of the calls. */
static bool merge_destructor(struct token *callee)
{
	struct token *tilde = callee - is(callee - 1, "~");
	const char *name;

	if (!is(tilde, "~") || !is(tilde - 1, ":") || spaces_of(tilde))
		return false;
	name = spell(tilde + 1, tilde + 2);
	for (struct token *token = tilde - 1; token->length; token--) {
		if (is(token, "~") && is(token + 1, name)) {
			merge(tilde, token);
			return spaces_of(token) & ON_DEVICE;
		}
	}
	return false;
}

void mend_destructor(const struct complaint *error)
{
	if (callee_of(error))
		merge_destructor(callee_of(error));
}

/* Its opening brace, or NULL. A constructor's initialisers may have braces too. */
static struct token *body_of(struct token *name)
{
	bool initialisers = false;

	for (struct token *token = name; !is_any(token, ";"); token = step_over(token)) {
		initialisers |= is(token, ":") && is(token - 1, ")");
		if (is(token, "{") && !(initialisers && (is_name(token - 1) || is(token - 1, ">"))))
			return token;
	}
	return NULL;
}

/* Lets this pass refer to a function of the other side, and makes reaching it an error. */
static void admit(struct token *name, const char *mark)
{
	struct token *body = body_of(name);

	add_spaces(name, ON_HOST | ON_DEVICE, mark);
	/* A type that is deduced needs the body. */
	if (body && !find(start_of_statement(name), name, "auto")) {
		drop(body, partner(body));
		body->instead = "{ __builtin_trap();";
	}
}

/* Host code may name a __device__ function, to give it to a kernel's template. */
void admit_device_function(const struct complaint *error)
{
	if (callee_of(error))
		admit(callee_of(error), "");
}

/*
 * A __host__ __device__ function may call a __host__ one, as long as no kernel gets there.
 * cuda-ir knows those by their section.
 */
void admit_host_function(const struct complaint *error)
{
	struct token *callee = callee_of(error);

	if (!callee || merge_destructor(callee))
		return;
	if (!error->pass.quiet)
		fprintf(stderr, "vgpu-cc: warning: %s: a kernel that gets there traps\n",
			error->message);
	admit(callee, "__attribute__((section(\"vgpu_host\")))");
}
