// SPDX-License-Identifier: MIT
/* The heads of functions: their parameters and directives, and how declarations agree. */
#include <string.h>

#include "parse.h"
#include "vgpu_packets.h"

/* Before PTX 8.1, and before sm_70. */
#define EARLY_MAX_PARAM_SIZE 4352

enum tuning {
	MAXNTID,
	REQNTID,
	MAXNREG,
	MINNCTAPERSM,
	MAXNCTAPERSM,
	MAXCLUSTERRANK,
	REQNCTAPERCLUSTER,
	EXPLICITCLUSTER,
	BLOCKSARECLUSTERS,
	/* The rest are for device functions. */
	NORETURN,
	ABI_PRESERVE,
	ABI_PRESERVE_CONTROL,
	NR_TUNINGS
};

static const struct {
	const char *name, *need;
	unsigned int nr_numbers;
} tunings[NR_TUNINGS] = {
	[MAXNTID] = { ".maxntid", "13", 3 },
	[REQNTID] = { ".reqntid", "21", 3 },
	[MAXNREG] = { ".maxnreg", "13", 1 },
	[MINNCTAPERSM] = { ".minnctapersm", "20", 1 },
	[MAXNCTAPERSM] = { ".maxnctapersm", "<21", 1 },
	[MAXCLUSTERRANK] = { ".maxclusterrank", "78/90", 1 },
	[REQNCTAPERCLUSTER] = { ".reqnctapercluster", "78/90", 3 },
	[EXPLICITCLUSTER] = { ".explicitcluster", "78/90" },
	[BLOCKSARECLUSTERS] = { ".blocksareclusters", "90/90" },
	[NORETURN] = { ".noreturn", "64/30" },
	[ABI_PRESERVE] = { ".abi_preserve", "90/80", 1 },
	[ABI_PRESERVE_CONTROL] = { ".abi_preserve_control", "90/80", 1 },
};

static void parse_formals(struct parser *p, enum ptx_formal_role role, bool are_named)
{
	struct ptx_function *function = p->function;
	struct ptx_formal formal;

	if (!lex_accept(&p->lex, '(') || lex_accept(&p->lex, ')'))
		return;
	do {
		/* A prototype may call them all _. */
		if (!are_named)
			open_scope(p);
		formal = parse_formal(p, role);
		if (!are_named)
			close_scope(p);
		if (role == PTX_FORMAL_RESULT)
			PUSH(p->arena, function->results, formal);
		else
			PUSH(p->arena, function->params, formal);
		if (formal.operand.kind != PTX_OPERAND_SYMBOL)
			continue;
		forbid(p,
		       !formal.param.size && (function->is_kernel || role == PTX_FORMAL_RESULT ||
					      p->lex.token.kind == ','),
		       "only the last parameter of a .func can be an array of open size");
		forbid(p,
		       role == PTX_FORMAL_RESULT &&
			       (function->results.count > 1 || p->lex.token.kind == ','),
		       "several results must all be registers");
	} while (lex_accept(&p->lex, ','));
	lex_expect(&p->lex, ')');
}

static void lay_out_params(struct parser *p, const struct ptx_name *kernel)
{
	struct ptx_function *function = p->function;

	for (uint32_t i = 0; i < function->params.count; i++) {
		struct vgpu_ptx_param *param = &function->params.at[i].param;

		param->offset = align_up(function->param_size, param->align);
		function->param_size = param->offset + param->size;
		if (function->param_size > VGPU_MAX_PARAM_SIZE)
			lex_fail(&p->lex, VGPU_PTX_LIMIT, "the parameters of %s are over %u bytes",
				 kernel->text, VGPU_MAX_PARAM_SIZE);
	}
	if (function->param_size > EARLY_MAX_PARAM_SIZE)
		require_feature(p, "a kernel with over 4352 bytes of parameters", "81/70");
}

static void parse_tuning(struct parser *p, enum tuning which)
{
	const char *name = tunings[which].name;
	uint32_t numbers[3] = { 1, 1, 1 };

	require_feature(p, name, tunings[which].need);
	forbid(p, p->function->is_kernel != (which < NORETURN), "%s is only for %s", name,
	       which < NORETURN ? "an .entry" : "a .func");
	for (unsigned int i = 0; i < tunings[which].nr_numbers; i++) {
		if (i && !lex_accept(&p->lex, ','))
			break;
		numbers[i] = lex_integer(&p->lex, UINT32_MAX);
		forbid(p, !numbers[i] && which < NORETURN, "%s cannot be 0", name);
	}
	if (which == MAXNTID)
		memcpy(p->function->max_threads, numbers, sizeof(numbers));
	if (which == REQNTID)
		memcpy(p->function->required_threads, numbers, sizeof(numbers));
	if (which == MAXNREG)
		p->function->max_registers = numbers[0];
	if (which == MINNCTAPERSM)
		p->function->min_blocks = numbers[0];
	if (which == REQNCTAPERCLUSTER)
		memcpy(p->function->clusters.shape, numbers, sizeof(numbers));
	if (which == MAXCLUSTERRANK)
		p->function->clusters.max_blocks = numbers[0];
	p->function->clusters.are_required |= which == EXPLICITCLUSTER;
	p->function->clusters.are_counted |= which == BLOCKSARECLUSTERS;
}

static void parse_tunings(struct parser *p)
{
	bool has[NR_TUNINGS] = {};

	while (p->lex.token.kind == TOKEN_DIRECTIVE) {
		enum tuning which = 0;

		while (which < NR_TUNINGS &&
		       !lex_accept_directive(&p->lex, tunings[which].name + 1))
			which++;
		if (which < NR_TUNINGS) {
			has[which] = true;
			parse_tuning(p, which);
		} else if (!parse_annotation(p)) {
			lex_expected(&p->lex, "'{' or ';'");
		}
	}
	forbid(p, has[MAXNTID] && has[REQNTID], ".maxntid and .reqntid exclude each other");
	forbid(p, has[MAXCLUSTERRANK] && has[REQNCTAPERCLUSTER],
	       ".maxclusterrank and .reqnctapercluster exclude each other");
	forbid(p, has[BLOCKSARECLUSTERS] && !(has[REQNTID] && has[REQNCTAPERCLUSTER]),
	       ".blocksareclusters needs .reqntid and .reqnctapercluster");
	forbid(p, has[NORETURN] && p->function->results.count, ".noreturn excludes a result");
}

/* Starts p->function, and returns its name. */
static struct token parse_head(struct parser *p, bool is_kernel, bool is_prototype)
{
	struct token name;

	p->function = NEW(p->arena, struct ptx_function);
	p->function->is_kernel = is_kernel;
	open_scope(p);
	if (!is_kernel && lex_accept_directive(&p->lex, "attribute"))
		parse_attribute(p);
	if (!is_kernel)
		parse_formals(p, PTX_FORMAL_RESULT, !is_prototype);
	name = lex_expect(&p->lex, TOKEN_WORD);
	parse_formals(p, PTX_FORMAL_INPUT, !is_prototype);
	if (is_kernel)
		lay_out_params(p, name.name);
	parse_tunings(p);
	return name;
}

/* A head without a body, inside another function. */
static struct ptx_function *parse_inner_head(struct parser *p, bool is_prototype,
					     struct token *name)
{
	struct ptx_function *outer = p->function, *inner;

	*name = parse_head(p, false, is_prototype);
	lex_expect(&p->lex, ';');
	close_scope(p);
	inner = p->function;
	p->function = outer;
	return inner;
}

const struct ptx_function *parse_prototype(struct parser *p)
{
	struct token name;

	return parse_inner_head(p, true, &name);
}

/* What is wrong with another declaration of a function, or NULL. */
static const char *disagreement(const struct ptx_symbol *symbol,
				const struct ptx_function *function, enum ptx_linkage linkage,
				bool has_body)
{
	if (has_body && linkage == PTX_EXTERN)
		return "is .extern, so it cannot have a body";
	if (linkage == PTX_COMMON)
		return "cannot be .common";
	if (!symbol->function)
		return NULL;
	if (symbol->is_defined)
		return "is declared after its definition";
	if (linkage != symbol->linkage && (linkage != PTX_STATIC || symbol->linkage == PTX_EXTERN))
		return "was declared with another linkage";
	return same_signature(symbol->function, function) ? NULL :
							    "was declared with other parameters";
}

static void declare_function(struct parser *p, struct ptx_symbol *symbol, uint32_t line,
			     struct ptx_function *function, enum ptx_linkage linkage, bool has_body)
{
	const char *flaw = p->text->checked ? disagreement(symbol, function, linkage, has_body) :
					      NULL;

	if (symbol->is_variable || (symbol->is_defined && has_body))
		flaw = "is defined twice";
	if (flaw)
		fail(p->arena->failure, VGPU_PTX_INVALID, p->text->name, line, "%s %s",
		     symbol->name->text, flaw);
	if (symbol->is_defined)
		return;
	function->symbol = symbol;
	symbol->function = function;
	symbol->line = line;
	symbol->is_defined = has_body;
	if (linkage != PTX_STATIC)
		symbol->linkage = has_body && linkage == PTX_EXTERN ? PTX_VISIBLE : linkage;
	else if (symbol->linkage == PTX_EXTERN && has_body)
		symbol->linkage = PTX_VISIBLE;
}

void parse_inner_declaration(struct parser *p, enum ptx_linkage linkage)
{
	struct token name;
	struct ptx_function *function = parse_inner_head(p, false, &name);
	struct ptx_symbol *symbol = mention_symbol(p, name.name);

	if (!symbol->function)
		declare_function(p, symbol, name.line, function, linkage, false);
}

void parse_function(struct parser *p, enum ptx_linkage linkage, bool is_kernel)
{
	struct token name = parse_head(p, is_kernel, false);
	struct ptx_function *function = p->function;
	bool has_body = !lex_accept(&p->lex, ';');

	if (has_body)
		parse_body(p);
	close_scope(p);
	collect_references(p);
	p->function = NULL;
	declare_function(p, declare_symbol(p, name.name, false), name.line, function, linkage,
			 has_body);
	if (p->text->checked)
		check_function(&p->checker, function);
}
