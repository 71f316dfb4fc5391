/* SPDX-License-Identifier: MIT */
/*
 * Writes JSON, with json-c. A member of a list has no @key.
 *
 * A report can list millions of launches, so the document is never in memory as a whole. The two
 * outer levels go straight to the file, a member a line, and json-c holds one such member at a time.
 */
#ifndef VGPU_TOOLS_JSON_H
#define VGPU_TOOLS_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define JSON_MAX_DEPTH 8

struct json {
	FILE *out;
	int depth;
	/* The open object or list of the outer levels has no member yet. */
	bool is_empty;
	/* By depth, the open objects and lists below those levels. */
	struct json_object *open[JSON_MAX_DEPTH];
};

void json_begin(struct json *json, const char *key, char bracket);
void json_end(struct json *json, char bracket);

/* NULL, NaN and infinities become null. A string may hold any bytes; see printable_copy(). */
void json_string(struct json *json, const char *key, const char *text);
void json_real(struct json *json, const char *key, double value);
void json_integer(struct json *json, const char *key, uint64_t value);
void json_boolean(struct json *json, const char *key, bool value);
void json_triple(struct json *json, const char *key, const uint32_t values[3]);

#endif
