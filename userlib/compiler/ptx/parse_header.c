// SPDX-License-Identifier: MIT
/* The header of a PTX text: its version, target and size of addresses. */
#include <stdlib.h>
#include <string.h>

#include "parse.h"

void require_feature(struct parser *p, const char *feature, const char *need)
{
	char reason[REASON_SIZE];

	forbid(p, !ptx_meets(p->text, need), "%s %s", feature,
	       ptx_explain_need(p->text, need, reason));
}

static void parse_version(struct parser *p)
{
	struct ptx_operand number = { .kind = PTX_OPERAND_F64 };
	struct token token;
	double version;

	if (!lex_accept_directive(&p->lex, "version"))
		lex_expected(&p->lex, ".version (with which PTX starts)");
	token = lex_expect(&p->lex, TOKEN_F64);
	number.bits = token.bits;
	version = ptx_literal_value(&number);
	p->text->version = version >= 1 && version < 100 ? (uint32_t)(version * 10 + 0.5) : 0;
	if (p->text->checked && !ptx_version_exists(p->text->version))
		fail(p->arena->failure, VGPU_PTX_VERSION, p->text->name, token.line,
		     "its .version is none of PTX 1.0 to 9.0");
	if (!p->text->version)
		lex_error(&p->lex, "there is no such version of PTX");
	/* PTX 1 has other rules. */
	p->text->checked &= p->text->version >= 20;
}

static void set_architecture(struct parser *p, const char *word)
{
	const char *number = strchr(word, '_') + 1, *need = ptx_target_need(number);
	char *suffix;

	p->text->target = strtoul(number, &suffix, 10);
	p->text->target_suffix = *suffix;
	forbid(p, !need, "there is no target %s", word);
	if (need)
		require_feature(p, word, need);
}

static void parse_target(struct parser *p)
{
	const char *texture_mode = NULL;

	do {
		const char *word = p->lex.token.kind == TOKEN_WORD ? p->lex.token.name->text : "";

		if (!strncmp(word, "sm_", 3) || !strncmp(word, "compute_", 8)) {
			set_architecture(p, word);
		} else if (!strcmp(word, "debug")) {
			p->text->debug = true;
		} else if (!strcmp(word, "texmode_unified") ||
			   !strcmp(word, "texmode_independent")) {
			forbid(p, texture_mode && texture_mode != word, "it has two texture modes");
			texture_mode = word;
			p->text->independent_samplers = strstr(word, "independent");
		} else if (!strcmp(word, "map_f64_to_f32")) {
			require_feature(p, word, "<10/13");
		} else if (*word) {
			lex_fail(&p->lex, VGPU_PTX_UNSUPPORTED, "target %s is not supported", word);
		}
		forbid(p, !p->text->target, ".target must start with one such as sm_75");
		lex_expect(&p->lex, TOKEN_WORD);
	} while (lex_accept(&p->lex, ','));
}

static bool parse_address_size(struct parser *p)
{
	if (!lex_accept_directive(&p->lex, "address_size"))
		return false;
	require_feature(p, ".address_size", "23");
	if (lex_integer(&p->lex, UINT32_MAX) != 64)
		lex_fail(&p->lex, VGPU_PTX_UNSUPPORTED, "only .address_size 64 is supported");
	return true;
}

bool parse_machine(struct parser *p)
{
	if (!lex_accept_directive(&p->lex, "target"))
		return parse_address_size(p);
	parse_target(p);
	return true;
}

void parse_header(struct parser *p)
{
	parse_version(p);
	while (lex_accept_directive(&p->lex, "target"))
		parse_target(p);
	forbid(p, !p->text->target, ".target must follow .version");
	parse_address_size(p);
}
