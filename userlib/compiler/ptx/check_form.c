// SPDX-License-Identifier: MIT
/* Finds the forms that have an instruction's modifiers, and reads which operands they want. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "forms/forms.h"

/* NVIDIA's assembler lets these stand twice. */
#define REPEATABLE "sync|uni|approx|relu|sat|satfinite|cc|NaN|shiftamt"

static const char *const *const tables[] = PTX_FORM_TABLES;

/* One form, held against one opcode. */
struct match {
	struct checker *c;
	const struct ptx_opcode *opcode;
	/* The modifiers that are part of the form's name, and those that no group has taken. */
	uint32_t nr_in_name, left;
	const char *unmet;
	/* The first group that found no modifier, and how many did not. */
	struct span_of_text missing;
	uint32_t nr_missing;
};

/* Takes the text up to the next @separator outside brackets. False once there is none. */
static bool split(struct span_of_text *rest, char separator, struct span_of_text *part)
{
	int depth = 0;

	while (rest->at < rest->end && *rest->at == separator)
		rest->at++;
	part->at = rest->at;
	for (; rest->at < rest->end && (depth || *rest->at != separator); rest->at++)
		depth += (*rest->at == '[') - (*rest->at == ']');
	part->end = rest->at;
	return part->at < part->end;
}

static bool accept(struct span_of_text *text, char mark)
{
	bool found = text->at < text->end && *text->at == mark;

	text->at += found;
	return found;
}

static bool spells(struct span_of_text text, const char *word)
{
	return !strncmp(text.at, word, text.end - text.at) && !word[text.end - text.at];
}

/* Finds @word among "a|b@70|c". @need is then NULL, or what follows its '@'. */
static bool find_choice(struct span_of_text choices, const char *word, const char **need)
{
	struct span_of_text choice, name;

	while (split(&choices, '|', &choice)) {
		if (split(&choice, '@', &name) && spells(name, word)) {
			*need = accept(&choice, '@') ? choice.at : NULL;
			return true;
		}
	}
	return false;
}

static bool is_among(const char *choices, const char *word)
{
	const char *need;

	return find_choice((struct span_of_text){ choices, strchr(choices, '\0') }, word, &need);
}

struct value_type value_type_of(enum ptx_type type)
{
	struct value_type described = { ptx_type_name(type), CLASS_PACKED, ptx_type_bits(type) };

	if (type == PTX_PRED)
		described.class = CLASS_PREDICATE;
	else if (ptx_type_in(type, TYPES_BITS | TYPE(B8) | TYPE(B128)))
		described.class = CLASS_BITS;
	else if (ptx_type_in(type, TYPES_INTEGER | TYPES_BYTE))
		described.class = CLASS_INTEGER;
	else if (ptx_type_in(type, TYPES_FLOAT | TYPE(F16)))
		described.class = CLASS_FLOAT;
	else if (type == PTX_F16X2)
		described.class = CLASS_HALVES;
	return described;
}

/* Its bits are 0 if @name is no type. */
static struct value_type type_named(const char *name)
{
	static const struct {
		const char *names;
		unsigned int bits;
	} packed[] = {
		{ "b1|u2|s2|u4|s4|e4m3|e5m2|e3m2|e2m3|e2m1|ue8m0|ue4m3|e2m1x2", 8 },
		{ "e4m3x2|e5m2x2|e2m3x2|e3m2x2|ue8m0x2|e2m1x4", 16 },
		{ "e4m3x4|e5m2x4|e2m3x4|e3m2x4", 32 },
		{ "f32x2", 64 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(packed); i++)
		if (is_among(packed[i].names, name))
			return (struct value_type){ name, CLASS_PACKED, packed[i].bits };
	return value_type_of(ptx_type_named(name));
}

static enum vgpu_space space_named(const char *name)
{
	static const char *const names[] = {
		[VGPU_SPACE_GLOBAL] = "global",
		[VGPU_SPACE_CONST] = "const",
		[VGPU_SPACE_SHARED] = "shared|shared::cta|shared::cluster",
		[VGPU_SPACE_LOCAL] = "local",
		[VGPU_SPACE_PARAM] = "param|param::entry|param::func",
	};

	for (size_t i = VGPU_SPACE_GLOBAL; i < ARRAY_SIZE(names); i++)
		if (is_among(names[i], name))
			return i;
	return VGPU_SPACE_GENERIC;
}

/* What an opcode's modifiers say, whichever form it has. */
struct facts {
	const struct ptx_text *text;
	const struct ptx_opcode *opcode;
	struct value_type types[MAX_TYPES];
	enum vgpu_space spaces[2];
	/* By the letters of forms.h. */
	unsigned int sizes['z' + 1];
	/* For each modifier, the earlier ones that a form must take before it. */
	uint32_t follows[PTX_MAX_MODIFIERS];
	/* And the later ones that only say it again. */
	uint32_t repeats[PTX_MAX_MODIFIERS];
};

static void note_sizes(struct facts *facts, const char *word)
{
	char *end = (char *)word;

	if (word[0] >= '1' && word[0] <= '5' && !strcmp(word + 1, "d")) {
		facts->sizes['d'] = word[0] - '0';
		facts->sizes['o'] = word[0] - '2';
	}
	while (*end && strchr("mnkvx", *end) && end[1] >= '1' && end[1] <= '9') {
		unsigned int *size = &facts->sizes[*end == 'x' ? 'v' : *end];

		*size = strtoul(end + 1, &end, 10);
	}
}

static void gather_facts(struct facts *facts, const struct ptx_text *text,
			 const struct ptx_opcode *opcode)
{
	uint32_t types = 0, spaces = 0, layouts = 0, formats = 0;

	*facts = (struct facts){ text, opcode, .sizes['v'] = 1 };
	for (uint32_t i = 0; i < opcode->nr_modifiers; i++) {
		const char *word = opcode->modifiers[i];
		uint32_t *kin = NULL;

		if (is_among("b8x16|b6x16_p32|b4x16_p64", word)) {
			kin = &formats;
		} else if (type_named(word).bits) {
			kin = &types;
			if (__builtin_popcount(types) < MAX_TYPES)
				facts->types[__builtin_popcount(types)] = type_named(word);
		} else if (space_named(word)) {
			kin = &spaces;
			facts->spaces[!!spaces] = space_named(word);
		} else if (is_among("row|col", word)) {
			kin = &layouts;
		}
		note_sizes(facts, word);
		for (uint32_t j = 0; j < i && is_among(REPEATABLE, word); j++)
			facts->repeats[j] |= !strcmp(opcode->modifiers[j], word) << i;
		if (kin) {
			facts->follows[i] = *kin;
			*kin |= 1u << i;
		}
	}
}

static void require(struct match *m, const char *need)
{
	if (need && !m->unmet && !ptx_meets(m->c->text, need))
		m->unmet = need;
}

static bool match_name(struct match *m, struct span_of_text names)
{
	const char *text = m->opcode->text;
	struct span_of_text choice, name;
	size_t longest = 0;

	while (split(&names, '|', &choice) && split(&choice, '@', &name)) {
		size_t length = name.end - name.at;

		if (strncmp(text, name.at, length) != 0 || (text[length] && text[length] != '.'))
			continue;
		longest = length > longest ? length : longest;
		require(m, accept(&choice, '@') ? choice.at : NULL);
	}
	for (size_t i = 0; i < longest; i++)
		m->nr_in_name += text[i] == '.';
	m->left = (1u << m->opcode->nr_modifiers) - (1u << m->nr_in_name);
	return longest;
}

static void match_group(struct match *m, const struct facts *facts, struct span_of_text group)
{
	bool is_optional = accept(&group, '?');
	const char *need;

	if (accept(&group, '@'))
		return require(m, group.at);
	for (uint32_t left = m->left; left; left &= left - 1) {
		uint32_t i = __builtin_ctz(left);

		if (!(facts->follows[i] & m->left) &&
		    find_choice(group, m->opcode->modifiers[i], &need)) {
			m->left &= ~(1u << i | facts->repeats[i]);
			return require(m, need);
		}
	}
	if (!is_optional && !m->nr_missing++)
		m->missing = group;
}

static unsigned int read_count(const struct facts *facts, struct span_of_text text)
{
	unsigned int count = *text.at <= '9' ? strtoul(text.at, (char **)&text.at, 10) : 1;

	for (; text.at < text.end && *text.at != ':'; text.at++)
		count *= facts->sizes[(int)*text.at];
	return accept(&text, ':') ? count / strtoul(text.at, NULL, 10) : count;
}

static const struct wanted *read_list(struct arena *arena, const struct facts *facts,
				      struct span_of_text text, char separator);

static void read_marks(struct wanted *wanted, struct span_of_text *text)
{
	for (const char *before = NULL; before != text->at;) {
		before = text->at;
		wanted->is_optional |= accept(text, '?');
		wanted->is_written |= accept(text, '=');
		wanted->may_sink |= accept(text, '_');
		wanted->needs_register |= accept(text, '^');
		wanted->may_be_wider |= accept(text, '~');
		wanted->may_be_special |= accept(text, '%');
		wanted->may_be_address |= accept(text, '&');
		wanted->may_be_negative |= accept(text, '-');
		wanted->selects += accept(text, '.');
	}
}

static void read_value(struct arena *arena, const struct facts *facts, struct span_of_text name,
		       struct wanted *wanted)
{
	static const char *const opaque[] = { [VGPU_PTX_TEXREF] = "texref",
					      [VGPU_PTX_SAMPLERREF] = "samplerref",
					      [VGPU_PTX_SURFREF] = "surfref" };

	for (size_t i = VGPU_PTX_TEXREF; i < ARRAY_SIZE(opaque); i++)
		if (spells(name, opaque[i]))
			wanted->opaque = i;
	if (wanted->opaque)
		wanted->kind = WANT_OPAQUE;
	else if (spells(name, "label"))
		wanted->kind = WANT_LABEL;
	else if (spells(name, "targets"))
		wanted->kind = WANT_TARGETS;
	else if (spells(name, "w"))
		wanted->type = value_type_of(facts->types[0].bits == 16 ? PTX_U32 : PTX_U64);
	else if (*name.at <= '9')
		wanted->type = facts->types[*name.at - '0'];
	else
		wanted->type = type_named(arena_string(arena, name.at, name.end - name.at));
}

static struct wanted *read_operand(struct arena *arena, const struct facts *facts,
				   struct span_of_text rest)
{
	struct wanted *wanted = NEW(arena, struct wanted);
	struct span_of_text choice, half, text, name;

	split(&rest, '/', &choice);
	if (accept(&rest, '/'))
		wanted->otherwise = read_operand(arena, facts, rest);
	split(&choice, '|', &half);
	if (accept(&choice, '|'))
		wanted->second = read_operand(arena, facts, choice);
	read_marks(wanted, &half);
	if (!split(&half, '*', &text)) {
		wanted->kind = WANT_SINK;
	} else if (accept(&text, '[')) {
		text.end--;
		wanted->kind = text.end - text.at == 1 ? WANT_ADDRESS : WANT_BRACKETS;
		if (wanted->kind == WANT_ADDRESS)
			wanted->space = facts->spaces[*text.at - '0'];
		else
			wanted->parts = read_list(arena, facts, text, ',');
	} else if (accept(&text, '#')) {
		wanted->kind = WANT_LITERAL;
		wanted->values = text;
	} else {
		split(&text, '#', &name);
		read_value(arena, facts, name, wanted);
		accept(&text, '#');
		wanted->values = text;
		wanted->space = facts->spaces[0];
	}
	if (accept(&half, '*')) {
		wanted->count = read_count(facts, half);
		wanted->needs_braces = half.end - half.at > 1;
	}
	return wanted;
}

/* @word is a modifier or a need. */
static bool holds(const struct facts *facts, struct span_of_text word)
{
	const struct ptx_opcode *opcode = facts->opcode;

	if (accept(&word, '@'))
		return ptx_meets(facts->text, word.at);
	for (uint32_t i = 0; i < opcode->nr_modifiers; i++)
		if (spells(word, opcode->modifiers[i]))
			return true;
	return false;
}

static const struct wanted *read_list(struct arena *arena, const struct facts *facts,
				      struct span_of_text text, char separator)
{
	const struct wanted *first = NULL, **link = &first;
	struct span_of_text item, word;

	while (split(&text, separator, &item)) {
		struct wanted *wanted;

		split(&item, '>', &word);
		if (accept(&item, '>') && !holds(facts, word))
			continue;
		wanted = read_operand(arena, facts, item.at < item.end ? item : word);
		*link = wanted;
		link = &wanted->next;
	}
	return first;
}

/* Each modifier that is left over or missing counts against a form, and a longer name for it. */
static int distance(const struct match *m)
{
	return 4 * __builtin_popcount(m->left) + 3 * (int)m->nr_missing - (int)m->nr_in_name;
}

/* A need takes no room in a message. */
static const char *list_choices(struct arena *arena, struct span_of_text group)
{
	char *list = arena_alloc(arena, 3 * (group.end - group.at) + 1), *end = list;
	struct span_of_text choice, name;

	while (split(&group, '|', &choice) && split(&choice, '@', &name))
		end = mempcpy(stpcpy(end, end == list ? "." : " ."), name.at, name.end - name.at);
	return list;
}

/* Appends the word that follows @mnemonic in each of @names, unless @list has it. */
static void add_endings(char *list, const char *mnemonic, struct span_of_text names)
{
	size_t length = strlen(mnemonic);
	struct span_of_text name;
	char ending[40];

	while (split(&names, '|', &name)) {
		if (strncmp(name.at, mnemonic, length) != 0 || name.at[length] != '.')
			continue;
		name.at += length + 1;
		snprintf(ending, sizeof(ending), " .%.*s", (int)strcspn(name.at, ".|@ "), name.at);
		if (!strstr(list, ending) && strlen(list) + strlen(ending) < REASON_SIZE)
			stpcpy(strchr(list, '\0'), ending);
	}
}

/* Some mnemonics, such as mbarrier, only start the names of instructions. */
static __attribute__((noreturn)) void explain_name(struct checker *c)
{
	char list[REASON_SIZE] = "";

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		for (const char *const *form = tables[i]; *form; form++)
			add_endings(list, c->statement->opcode->mnemonic,
				    (struct span_of_text){ *form, strchr(*form, ' ') });
	if (*list)
		check_fail(c, "its name must go on with one of%s", list);
	check_fail(c, "PTX has no such instruction");
}

static __attribute__((noreturn)) void explain(struct checker *c, const struct match *closest)
{
	const char *extra;

	if (!closest->opcode)
		explain_name(c);
	if (!closest->left)
		check_fail(c, "it lacks one of %s", list_choices(c->arena, closest->missing));
	extra = closest->opcode->modifiers[__builtin_ctz(closest->left)];
	if (closest->nr_missing)
		check_fail(c, ".%.40s is not valid here, and it lacks one of %s", extra,
			   list_choices(c->arena, closest->missing));
	check_fail(c, ".%.40s is not valid here", extra);
}

const struct candidate *find_candidates(struct checker *c)
{
	const struct candidate *first = NULL, **link = &first;
	struct match closest = {};
	struct facts facts;

	gather_facts(&facts, c->text, c->statement->opcode);
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		for (const char *const *form = tables[i]; *form; form++) {
			struct span_of_text rest = { *form, strchr(*form, '\0') }, group;
			struct match m = { c, facts.opcode };
			struct candidate *candidate;

			if (!split(&rest, ' ', &group) || !match_name(&m, group))
				continue;
			while (split(&rest, ' ', &group) && *group.at != ':')
				match_group(&m, &facts, group);
			if (!closest.opcode || distance(&m) < distance(&closest))
				closest = m;
			if (m.left || m.nr_missing)
				continue;
			candidate = NEW(c->arena, struct candidate);
			candidate->operands = read_list(c->arena, &facts, rest, ' ');
			candidate->unmet = m.unmet;
			*link = candidate;
			link = &candidate->next;
		}
	}
	if (!first)
		explain(c, &closest);
	return first;
}
