// SPDX-License-Identifier: MIT
/* What entries are written with: the choice of values, outputs, and the fixtures that a case owns. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fixtures.h"
#include "trial.h"

#define UNSET 0xa5

struct trial *trial;
void (*on_variant)(const char *variant);
bool cuda_is_running;
int chosen;

static int normal_depth;

static bool is_wanted(const char *label, const char *value, int length)
{
	char variant[RESULT_SIZE];

	if (normal_depth)
		return false;
	snprintf(variant, sizeof(variant), "%s=%.*s", label, length, value);
	if (on_variant)
		on_variant(variant);
	return !strcmp(variant, trial->of->variant);
}

/* Up to the next comma that is in no brackets. */
static int value_length(const char *text)
{
	int length = 0;

	for (int depth = 0; text[length] && (depth || text[length] != ','); length++)
		depth += (text[length] == '(') - (text[length] == ')');
	return length;
}

void choose(const char *label, const char *values)
{
	chosen = 0;
	for (int i = 1; *(values += value_length(values)); i++) {
		values += strspn(values, ", ");
		if (is_wanted(label, values, value_length(values)))
			chosen = i;
	}
}

word range(const char *label, int normal, int first, int last)
{
	char text[16];

	for (int i = first; i <= last; i++)
		if (i != normal && is_wanted(label, text, sprintf(text, "%d", i)))
			return i;
	return ARG(label, normal, 9999);
}

word flags(const char *label, unsigned int normal, int bits)
{
	char text[16];

	for (int i = -1; i < bits; i++) {
		unsigned int value = i < 0 ? 0 : 1u << i;

		if (value != normal && is_wanted(label, text, sprintf(text, "%#x", value)))
			return value;
	}
	return ARG(label, normal, 0x80000000);
}

word or_null(const char *label, word normal)
{
	return ARG(label, normal, NULL);
}

word normally(word (*make)(void))
{
	word made;

	normal_depth++;
	made = make();
	normal_depth--;
	return made;
}

word keep(const void *object, size_t size)
{
	return (word)memcpy(malloc(size), object, size);
}

void say(const char *format, ...)
{
	size_t used = strlen(trial->text);
	va_list values;

	va_start(values, format);
	vsnprintf(trial->text + used, sizeof(trial->text) - used, format, values);
	va_end(values);
}

word output(const char *label, size_t size, void (*show)(const void *value))
{
	void *value;

	if (!or_null(label, true))
		return 0;
	/* With room to spare, for a library that writes more than it should. */
	value = calloc(1, size + 64);
	trial->outputs[trial->output_count++] = (struct output){ label, value, size, show };
	return (word)memset(value, UNSET, size);
}

static void show_int(const void *value)
{
	say("%d", *(const int *)value);
}

static void show_size(const void *value)
{
	say("%zu", *(const size_t *)value);
}

static void show_text(const void *value)
{
	say("%s", *(const char *const *)value ?: "null");
}

static void show_handle(const void *value)
{
	say("%s", name_of(*(const word *)value));
}

static void show_any(const void *value)
{
	say("set");
}

word out_int(const char *label)
{
	return output(label, sizeof(int), show_int);
}

word out_size(const char *label)
{
	return output(label, sizeof(size_t), show_size);
}

word out_text(const char *label)
{
	return output(label, sizeof(char *), show_text);
}

word out_handle(const char *label)
{
	return output(label, sizeof(word), show_handle);
}

word out_any(const char *label)
{
	return output(label, 2048, show_any);
}

word in_out(const char *label, size_t value)
{
	size_t *room = POINTER(out_size(label));

	if (room)
		*room = value;
	return (word)room;
}

static bool is_unset(const struct output *output)
{
	const unsigned char *bytes = output->value;

	return bytes[0] == UNSET && !memcmp(bytes, bytes + 1, output->size - 1);
}

word result_of(const char *label)
{
	for (int i = 0; i < trial->output_count; i++)
		if (!strcmp(trial->outputs[i].label, label) && !is_unset(&trial->outputs[i]))
			return *(word *)trial->outputs[i].value;
	return 0;
}

void show_outputs(void)
{
	for (int i = 0; i < trial->output_count; i++) {
		const struct output *output = &trial->outputs[i];

		say(" %s=", output->label);
		if (is_unset(output))
			say("unset");
		else
			output->show(output->value);
	}
}

word own(const char *name, void (*destroy)(void), word handle)
{
	if (handle)
		trial->fixtures[trial->fixture_count++] = (struct fixture){ name, handle, destroy };
	return handle;
}

word named(const char *name, word value)
{
	return own(name, NULL, value);
}

word owned(const char *name)
{
	for (int i = 0; i < trial->fixture_count; i++)
		if (!strcmp(trial->fixtures[i].name, name))
			return trial->fixtures[i].handle;
	return 0;
}

word given_up(word handle)
{
	for (int i = 0; i < trial->fixture_count; i++)
		if (trial->fixtures[i].handle == handle)
			trial->fixtures[i].destroy = NULL;
	return handle;
}

const char *name_of(word value)
{
	for (int i = 0; i < trial->fixture_count; i++)
		if (trial->fixtures[i].handle == value)
			return trial->fixtures[i].name;
	return value ? shared_name(value) ?: "new" : "null";
}

void destroy_fixtures(void)
{
	for (int i = trial->fixture_count; i--;)
		if (trial->fixtures[i].destroy)
			((int (*)(word))trial->fixtures[i].destroy)(trial->fixtures[i].handle);
}

void must(const char *text, int error)
{
	if (!error)
		return;
	if (trial)
		snprintf(trial->of->result, RESULT_SIZE, "no fixture: %.*s gives %d",
			 (int)strcspn(text, "("), text, error);
	else
		fprintf(stderr, "%s gives %d\n", text, error);
	_exit(1);
}

bool is_driver_call(void)
{
	return !strstr(trial->of->name, "cuda");
}

bool is_per_thread_call(void)
{
	return strstr(trial->of->name, "_pt");
}

void call_through(int (*caller)(void *call, const word *arguments))
{
	trial->caller = caller;
}

word spoils_process(void)
{
	trial->of->spoils_process = true;
	return 0;
}

static int call_with_words(void *call, const word *a)
{
	return ((int (*)(word, word, word, word, word, word, word, word, word, word, word, word,
			 word, word, word))call)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7],
						 a[8], a[9], a[10], a[11], a[12], a[13], a[14]);
}

struct trial *prepare_trial(struct api_case *of)
{
	trial = calloc(1, sizeof(*trial));
	trial->of = of;
	trial->caller = call_with_words;
	of->prepare(trial->arguments);
	return trial;
}
