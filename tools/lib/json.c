// SPDX-License-Identifier: MIT
#include <assert.h>
#include <json-c/json_object.h>
#include <math.h>
#include <stdlib.h>

#include "command.h"
#include "json.h"
#include "text.h"

#define STREAMED_LEVELS 2

/* Consumes @value, for which NULL is JSON's null. */
static void print(struct json *json, struct json_object *value)
{
	const char *text = json_object_to_json_string_ext(
		value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);

	fputs(need((void *)text), json->out);
	json_object_put(value);
}

static void start_line(struct json *json, const char *key)
{
	if (json->depth)
		fputs(json->is_empty ? "\n" : ",\n", json->out);
	if (key) {
		print(json, need(json_object_new_string(key)));
		fputc(':', json->out);
	}
	json->is_empty = false;
}

/* Consumes @value. */
static void add(struct json *json, const char *key, struct json_object *value)
{
	struct json_object *parent;

	if (json->depth <= STREAMED_LEVELS) {
		start_line(json, key);
		print(json, value);
		return;
	}
	parent = json->open[json->depth - 1];
	if (key ? json_object_object_add(parent, key, value) : json_object_array_add(parent, value))
		need(NULL);
}

void json_begin(struct json *json, const char *key, char bracket)
{
	assert(json->depth < JSON_MAX_DEPTH);
	if (json->depth >= STREAMED_LEVELS)
		json->open[json->depth] = need(bracket == '{' ? json_object_new_object() :
								json_object_new_array());

	if (json->depth > STREAMED_LEVELS)
		add(json, key, json->open[json->depth]);
	else
		start_line(json, key);

	if (json->depth++ < STREAMED_LEVELS) {
		fputc(bracket, json->out);
		json->is_empty = true;
	}
}

void json_end(struct json *json, char bracket)
{
	json->depth--;
	json->is_empty = false;
	if (json->depth == STREAMED_LEVELS)
		print(json, json->open[json->depth]);
	else if (json->depth < STREAMED_LEVELS)
		fprintf(json->out, "%c%s", bracket, json->depth ? "" : "\n");
}

/* json-c would pass malformed UTF-8 through. */
void json_string(struct json *json, const char *key, const char *text)
{
	char *printable = text ? need(printable_copy(text)) : NULL;

	add(json, key, printable ? need(json_object_new_string(printable)) : NULL);
	free(printable);
}

void json_integer(struct json *json, const char *key, uint64_t value)
{
	add(json, key, need(json_object_new_uint64(value)));
}

void json_boolean(struct json *json, const char *key, bool value)
{
	add(json, key, need(json_object_new_boolean(value)));
}

/* json-c's own form would show 0.1 as 0.10000000000000001, and a whole number with ".0". */
void json_real(struct json *json, const char *key, double value)
{
	char digits[32];

	snprintf(digits, sizeof(digits), "%.15g", value);
	add(json, key, isfinite(value) ? need(json_object_new_double_s(value, digits)) : NULL);
}

void json_triple(struct json *json, const char *key, const uint32_t values[3])
{
	json_begin(json, key, '[');
	for (int i = 0; i < 3; i++)
		json_integer(json, NULL, values[i]);
	json_end(json, ']');
}
