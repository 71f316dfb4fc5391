// SPDX-License-Identifier: MIT
/* Declarations of variables that nvcc takes, and clang refuses or reads otherwise. */
#include <string.h>

#include "text.h"

/*
 * clang takes a `__device__ const` variable for a mere constant: the host cannot find it, and it
 * fills constant memory. Declared __constant__ it is a symbol, which cuda-ir moves to global memory.
 */
void keep_constant_variables(const struct text *text)
{
	struct token *device = NULL;
	bool constant = false, other = false;

	for (struct token *token = text->first; token < text->end; token++) {
		if (is_any(token, "={") && device && constant && !other)
			device->before = CONSTANT " __attribute__((section(\"vgpu_global\"))) ";
		if (is_any(token, ";{}")) {
			device = NULL;
			constant = false;
			other = false;
		} else if (is(token, DEVICE)) {
			device = token;
		} else if (is(token, "[") || (is(token, "<") && device && !other)) {
			token = partner(token);
		} else {
			constant &= !is(token, "*");
			constant |= is(token, "const") || is(token, "constexpr");
			other |= is_any(token, "(=") || is(token, "operator") ||
				 is(token, CONSTANT) || is(token, SHARED) || is(token, MANAGED);
		}
	}
}

/*
 * clang does not register a variable whose definition says `extern`. So `extern T x = 1;` becomes
 * `extern T x; T x = 1;`.
 */
bool split_extern_definitions(const struct text *text)
{
	bool changed = false;

	for (struct token *token = text->first; token < text->end; token++) {
		struct token *first, *end = token;

		if (!is(token, "extern") || *token[1].at == '"')
			continue;
		while (!is_any(end, "=({;"))
			end++;
		first = start_of_statement(token);
		if (!is(end, "=") || (!find(first, end, DEVICE) && !find(first, end, CONSTANT)))
			continue;
		token->instead = format("%s; %s", spell(token, end), spell(first, token));
		changed = true;
	}
	return changed;
}

/* `__device__ __shared__` is the same as `__shared__`. */
void drop_device(const struct complaint *error)
{
	struct token *first = start_of_statement(error->at), *end = end_of_statement(first);
	struct token *device = find(first, end, DEVICE);

	if (device && find(first, end, SHARED))
		device->instead = "";
}

/* Only an array of no size is dynamic shared memory. Any other `extern __shared__` is defined. */
void drop_extern(const struct complaint *error)
{
	struct token *first = start_of_statement(error->at);
	struct token *external = find(first, end_of_statement(first), "extern");

	if (external)
		external->instead = "";
}

/*
 * No constructor runs for a __shared__ variable. So `__shared__ T x[2];` becomes a typedef, room
 * for that type (see device/basics.h), and a reference to the room.
 */
void share_bare_memory(const struct complaint *error)
{
	struct token *first = start_of_statement(error->at), *end = end_of_statement(first);
	struct token *shared = find(first, end, SHARED);
	const char *references = ";", *alignment = "";

	if (!shared || shared->instead || find(first, end, "=") || find(first, end, "extern"))
		return;
	shared->instead = "typedef";
	for (struct token *token = first; token < end; token++) {
		if (is_any(token, "<[{(")) {
			token = partner(token);
		} else if (is(token, "alignas") || is(token, "_Alignas")) {
			alignment = format(" _Alignas%s", spell(token + 1, step_over(token + 1)));
			drop(token, step_over(token + 1));
		} else if (is(token, "static") || is(token, DEVICE)) {
			token->instead = "";
		} else if (is_name(token) && is_any(token + 1, "[,;")) {
			const char *name = spell(token, token + 1);
			const char *type = format("__vgpu_type_of_%s", name);

			token->instead = type;
			references = format("%s static " SHARED
					    " __attribute__((aligned(alignof(%s))))%s"
					    " __vgpu_bare<%s> __vgpu_room_of_%s;"
					    " static constexpr %s &%s = __vgpu_room_of_%s.value;",
					    references, type, alignment, type, name, type, name,
					    name);
		}
	}
	end->instead = references;
}

/* A switch may pass `int x; x = 1;`, and with nvcc also `int x = 1;`. */
void assign_after_declaring(const struct complaint *error)
{
	for (const struct complaint *note = error->note; note; note = note->note) {
		struct token *name = note->at, *first = start_of_statement(name), *end = name + 1;

		while (!is_any(end, ",;"))
			end = step_over(end);
		if (!is(name + 1, "=") || !is(end, ";") || is(name - 1, "&") ||
		    find(first, name, "auto"))
			continue;
		name[1].instead = format("; %s =", spell(name, name + 1));
		for (struct token *token = name - 1; token >= first && !is(token, "*"); token--)
			if (is(token, "const"))
				token->instead = "";
	}
}

/* gcc lets `= {}` or `= { 0 }` clear an array whose size is a variable. */
void clear_variable_array(const struct complaint *error)
{
	struct token *after = error->at, *open, *close;
	const char *name, *values;

	/* The error points into the size. */
	while (after->length && !(is(after, "[") && is_name(after - 1)))
		after--;
	if (!after->length)
		return;
	name = spell(after - 1, after);
	while (is(after, "["))
		after = step_over(after);
	open = after + is(after, "=");
	if (!is(open, "{"))
		return;
	close = partner(open);
	values = spell(open + 1, close);
	if (values[strspn(values, "0.f{} ")] || !close->length || !is(close + 1, ";"))
		return;
	drop(after, close);
	close->instead = format("; __builtin_memset(%s, 0, sizeof(%s))", name, name);
}
