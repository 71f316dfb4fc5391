// SPDX-License-Identifier: MIT
/* nvcc's command line. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cc.h"

#define MAX_OPTION_FILE_DEPTH 16
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct parser {
	struct options *opt;
	const struct flag *flag;
	unsigned int depth;
	/* As with nvcc, only the last -arch counts. */
	const char *arch;
};

/**
 * struct flag - one option
 * @name: follows one dash; a value may follow a one-letter name directly
 * @long_name: follows two dashes
 * @has_value: the value comes after '=' or in the next word
 * @take: NULL for an option that means nothing on vgpu
 * @where: for @take: a member of struct options, or a phase
 * @spelling: for @take: the same option in clang's words
 */
struct flag {
	const char *name, *long_name;
	bool has_value;
	void (*take)(struct parser *parser, const char *value);
	size_t where;
	const char *spelling;
};

static void parse_words(struct parser *parser, const struct words *words);

static void *member(const struct parser *parser)
{
	return (char *)parser->opt + parser->flag->where;
}

/* Quotes and backslashes protect a separator, as they do on nvcc's way through a shell. */
static struct words split(const char *text, const char *separators)
{
	char *word = allocate(strlen(text) + 1), *end = word, quote = 0;
	struct words words = {};

	for (;; text++) {
		if (starts_with(text, "\\\n") || starts_with(text, "\\\r\n")) {
			text = strchr(text, '\n');
		} else if (*text == '\\' && text[1]) {
			*end++ = *++text;
		} else if (*text && *text == quote) {
			quote = 0;
		} else if (!quote && (*text == '"' || *text == '\'')) {
			quote = *text;
		} else if (*text && (quote || !strchr(separators, *text))) {
			*end++ = *text;
		} else if (quote) {
			die("the quote in '%.60s' is not closed", word);
		} else {
			if (end != word)
				ADD(&words, word);
			word = ++end;
			if (!*text)
				return words;
		}
	}
}

static size_t choose(const struct parser *parser, const char *value, const char *choices)
{
	struct words words = split(choices, ", ");

	for (size_t i = 0; i < words.count; i++)
		if (!strcmp(value, words.at[i]))
			return i;
	die("-%s takes one of %s, not '%s'", parser->flag->name, choices, value);
}

static void set_true(struct parser *parser, const char *value)
{
	*(bool *)member(parser) = true;
}

static void set_bool(struct parser *parser, const char *value)
{
	*(bool *)member(parser) = choose(parser, value, "false, true");
}

static void set_text(struct parser *parser, const char *value)
{
	if (!*value)
		die("-%s needs a value that is not empty", parser->flag->name);
	*(const char **)member(parser) = value;
}

static void pass(struct parser *parser, const char *value)
{
	ADD(member(parser), format("%s%s", parser->flag->spelling, value ? value : ""));
}

static void pass_list(struct parser *parser, const char *value)
{
	char *rest = format("%s", value);

	while (rest) {
		const char *item = strsep(&rest, ",");

		if (*item)
			pass(parser, item);
	}
}

static void pass_words(struct parser *parser, const char *value)
{
	struct words words = split(value, ", \t");

	for (size_t i = 0; i < words.count; i++)
		pass(parser, words.at[i]);
}

/* A comma starts another macro only where the rest cannot be part of a value. */
static void take_define(struct parser *parser, const char *value)
{
	(strpbrk(value, "(\"{<") ? pass : pass_list)(parser, value);
}

static void set_phase(struct parser *parser, const char *value)
{
	struct options *opt = parser->opt;

	if (parser->flag->where > opt->phase)
		opt->phase = parser->flag->where;
	if (parser->flag->spelling)
		ADD(&opt->dependencies, parser->flag->spelling);
}

static void take_device_c(struct parser *parser, const char *value)
{
	set_phase(parser, value);
	parser->opt->relocatable = true;
}

static void take_write_dependencies(struct parser *parser, const char *value)
{
	pass(parser, value);
	parser->opt->write_dependencies = true;
}

static void take_fmad(struct parser *parser, const char *value)
{
	parser->opt->no_fmad = !choose(parser, value, "false, true");
}

static void take_cudart(struct parser *parser, const char *value)
{
	parser->opt->no_cudart = !choose(parser, value, "none, shared, static, hybrid");
}

static void take_default_stream(struct parser *parser, const char *value)
{
	parser->opt->per_thread_stream = !choose(parser, value, "per-thread, legacy, null");
}

static void take_language(struct parser *parser, const char *value)
{
	choose(parser, value, "c, c++, cu");
	parser->opt->language = value;
}

static void take_machine(struct parser *parser, const char *value)
{
	choose(parser, value, "64");
}

static void take_arch(struct parser *parser, const char *value)
{
	parser->arch = value;
}

static void take_gencode(struct parser *parser, const char *value)
{
	struct words parts = split(value, ",");

	for (size_t i = 0; i < parts.count; i++) {
		if (starts_with(parts.at[i], "arch=")) {
			add_targets(parser->opt, parts.at[i] + strlen("arch="));
			return;
		}
	}
	die("-gencode takes arch=compute_NN,code=..., not '%s'", value);
}

static const char *read_options_file(const char *path)
{
	size_t size;
	const char *text = read_file(path, &size);

	if (strlen(text) != size)
		die("%s is not plain text: save it as UTF-8", path);
	return starts_with(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text;
}

static void take_options_file(struct parser *parser, const char *value)
{
	struct words paths = split(value, ",");

	if (++parser->depth > MAX_OPTION_FILE_DEPTH)
		die("option files nest too deeply at %s", value);
	for (size_t i = 0; i < paths.count; i++) {
		struct words words = split(read_options_file(paths.at[i]), " \t\r\n");

		parse_words(parser, &words);
	}
	parser->depth--;
}

static void refuse_machine_code(struct parser *parser, const char *value)
{
	die("-%s asks for NVIDIA's own code, which vgpu cannot run; use -ptx or -fatbin",
	    parser->flag->name);
}

static void print(struct parser *parser, const char *value)
{
	fputs(parser->flag->spelling, stdout);
	close_file(stdout, "to standard output");
	exit(0);
}

static void print_targets(struct parser *parser, const char *value)
{
	list_targets(parser->flag->spelling);
	close_file(stdout, "to standard output");
	exit(0);
}

/* Build systems recognise nvcc and its release by the quoted words and the last line. */
static const char version[] = "vgpu-cc " VGPU_VERSION
			      ", standing in for \"nvcc: NVIDIA (R) Cuda compiler driver\"\n"
			      "Cuda compilation tools, release " CUDA_MAJOR "." CUDA_MINOR
			      ", V" CUDA_MAJOR "." CUDA_MINOR ".0\n";

static const char help[] =
	"usage: vgpu-cc [OPTION...] FILE...\n"
	"Compiles CUDA for vgpu with clang, taking nvcc's options. The usual ones:\n"
	"\n"
	"  -o FILE                     name the output\n"
	"  -c, -dc                     compile only; -dc implies -rdc=true\n"
	"  -ptx, -fatbin, -E, -M, -MM  give device code, preprocessed text or dependencies\n"
	"  -lib, -shared, -dlink, -run make a library or a device link, or run the program\n"
	"  -I, -D, -U, -L, -l, -O, -g, -std, -include, -isystem, -MD, -MF, -MT\n"
	"  -x c|c++|cu                 set the language of every source file\n"
	"  -arch, -gencode             the targets, each with PTX; native follows VGPU_GPU\n"
	"  -rdc=true                   link device code across files; launch from kernels\n"
	"  -fmad=false                 never fuse a product and a sum\n"
	"  --use_fast_math, -ftz=true  approximate functions; flush subnormal floats\n"
	"  -G, -lineinfo               unoptimised device code; source lines in reports\n"
	"  -Xcompiler, -Xlinker, -ccbin\n"
	"  -v, -dryrun, -keep          show the commands; keep the PTX\n"
	"  --version, --help\n";

#define AT(name) offsetof(struct options, name)

static const struct flag flags[] = {
	{ "c", "compile", false, set_phase, PHASE_OBJECT },
	{ "dc", "device-c", false, take_device_c, PHASE_OBJECT },
	{ "dw", "device-w", false, set_phase, PHASE_OBJECT },
	{ "ptx", "ptx", false, set_phase, PHASE_PTX },
	{ "fatbin", "fatbin", false, set_phase, PHASE_FATBIN },
	{ "E", "preprocess", false, set_phase, PHASE_PREPROCESS },
	{ "M", "generate-dependencies", false, set_phase, PHASE_DEPENDENCIES, "-M" },
	{ "MM", "generate-nonsystem-dependencies", false, set_phase, PHASE_DEPENDENCIES, "-MM" },
	{ "dlink", "device-link", false, set_phase, PHASE_DEVICE_LINK },
	{ "lib", "lib", false, set_phase, PHASE_LIBRARY },
	{ "link", "link", false, set_phase, PHASE_LINK },
	{ "run", "run", false, set_phase, PHASE_RUN },
	{ "cubin", "cubin", false, refuse_machine_code },
	{ "optix-ir", "optix-ir", false, refuse_machine_code },
	{ "ltoir", "ltoir", false, refuse_machine_code },

	{ "o", "output-file", true, set_text, AT(output) },
	{ "odir", "output-directory", true, set_text, AT(output_dir) },
	{ "x", "x", true, take_language },
	{ "std", "std", true, set_text, AT(standard) },
	{ "ccbin", "compiler-bindir", true, set_text, AT(host_compiler) },
	{ "optf", "options-file", true, take_options_file },
	{ "m", "machine", true, take_machine },
	{ "m64", "m64" },

	{ "I", "include-path", true, pass_list, AT(common), "-I" },
	{ "isystem", "system-include", true, pass_list, AT(common), "-isystem" },
	{ "include", "pre-include", true, pass_list, AT(common), "-include" },
	{ "D", "define-macro", true, take_define, AT(common), "-D" },
	{ "U", "undefine-macro", true, pass_list, AT(common), "-U" },
	{ "w", "disable-warnings", false, set_true, AT(no_warnings) },
	{ "O", "optimize", true, pass, AT(host), "-O" },
	{ "g", "debug", false, pass, AT(host), "-g" },
	{ "pg", "profile", false, pass, AT(host), "-pg" },
	{ "Xcompiler", "compiler-options", true, pass_words, AT(host), "" },
	{ "Xlinker", "linker-options", true, pass_words, AT(inputs), "-Wl," },
	{ "l", "library", true, pass_list, AT(inputs), "-l" },
	{ "L", "library-path", true, pass_list, AT(link), "-L" },
	{ "shared", "shared", false, pass, AT(link), "-shared" },
	{ "cudart", "cudart", true, take_cudart },
	{ "run-args", "run-args", true, pass_words, AT(run), "" },

	{ "MD", "generate-dependencies-with-compile", false, take_write_dependencies,
	  AT(dependencies), "-MD" },
	{ "MMD", "generate-nonsystem-dependencies-with-compile", false, take_write_dependencies,
	  AT(dependencies), "-MMD" },
	{ "MP", "generate-dependency-targets", false, pass, AT(dependencies), "-MP" },
	{ "MF", "dependency-output", true, set_text, AT(dependency_file) },
	{ "MT", "dependency-target-name", true, set_text, AT(dependency_target) },

	{ "arch", "gpu-architecture", true, take_arch },
	{ "gencode", "generate-code", true, take_gencode },
	{ "rdc", "relocatable-device-code", true, set_bool, AT(relocatable) },
	{ "fmad", "fmad", true, take_fmad },
	{ "ftz", "ftz", true, set_bool, AT(ftz) },
	{ "use_fast_math", "use_fast_math", false, set_true, AT(fast_math) },
	{ "G", "device-debug", false, set_true, AT(device_debug) },
	{ "lineinfo", "generate-line-info", false, set_true, AT(line_info) },
	{ "default-stream", "default-stream", true, take_default_stream },

	{ "forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", false, set_true,
	  AT(forward_unknown) },
	{ "forward-unknown-opts", "forward-unknown-opts", false, set_true, AT(forward_unknown) },
	{ "keep", "keep", false, set_true, AT(keep) },
	{ "save-temps", "save-temps", false, set_true, AT(keep) },
	{ "keep-dir", "keep-dir", true, set_text, AT(keep_dir) },
	{ "v", "verbose", false, set_true, AT(verbose) },
	{ "dryrun", "dryrun", false, set_true, AT(dry_run) },
	{ "V", "version", false, print, 0, version },
	{ "h", "help", false, print, 0, help },
	{ "arch-ls", "list-gpu-arch", false, print_targets, 0, "compute_" },
	{ "code-ls", "list-gpu-code", false, print_targets, 0, "sm_" },

	/* These steer tools that vgpu does without, or ask for what clang always does. */
	{ "code", "gpu-code", true },
	{ "Xptxas", "ptxas-options", true },
	{ "Xnvlink", "nvlink-options", true },
	{ "Xcudafe", "cudafe-options", true },
	{ "Xfatbin", "fatbin-options", true },
	{ "Xarchive", "archive-options", true },
	{ "maxrregcount", "maxrregcount", true },
	{ "prec-div", "prec-div", true },
	{ "prec-sqrt", "prec-sqrt", true },
	{ "t", "threads", true },
	{ "split-compile", "split-compile", true },
	{ "dopt", "dopt", true },
	{ "cudadevrt", "cudadevrt", true },
	{ "compress-mode", "compress-mode", true },
	{ "Werror", "Werror", true },
	{ "diag-suppress", "diag-suppress", true },
	{ "diag-warn", "diag-warn", true },
	{ "diag-error", "diag-error", true },
	{ "ftemplate-backtrace-limit", "ftemplate-backtrace-limit", true },
	{ "static-global-template-stub", "static-global-template-stub", true },
	{ "target-dir", "target-directory", true },
	{ "err-no", "display-error-number" },
	{ "res-usage", "resource-usage" },
	{ "src-in-ptx", "source-in-ptx" },
	{ "dlto", "dlink-time-opt" },
	{ "nodlink", "no-device-link" },
	{ "no-compress", "no-compress" },
	{ "restrict", "restrict" },
	{ "extra-device-vectorization", "extra-device-vectorization" },
	{ "extended-lambda", "extended-lambda" },
	{ "expt-extended-lambda", "expt-extended-lambda" },
	{ "expt-relaxed-constexpr", "expt-relaxed-constexpr" },
	{ "allow-unsupported-compiler", "allow-unsupported-compiler" },
	{ "forward-unknown-to-host-linker", "forward-unknown-to-host-linker" },
	{ "Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets" },
	{ "Wno-deprecated-declarations", "Wno-deprecated-declarations", false, pass, AT(common),
	  "-Wno-deprecated-declarations" },
	{ "Wreorder", "Wreorder" },
	{ "Wdefault-stream-launch", "Wdefault-stream-launch" },
	{ "Wext-lambda-captures-this", "Wext-lambda-captures-this" },
};

/* Sets @value if the word holds one. */
static const struct flag *find_flag(const char *word, const char **value)
{
	bool is_long = word[1] == '-';
	const char *name = word + 1 + is_long;
	size_t length = strcspn(name, "=");

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		const char *known = is_long ? flags[i].long_name : flags[i].name;

		if (strlen(known) == length && starts_with(name, known)) {
			*value = name[length] ? name + length + 1 : NULL;
			return &flags[i];
		}
	}
	/* Not -o, -m, -t or -x with letters: those are likelier to be some other option. */
	if (!*name || !(strchr("DILOUl", *name) || (strchr("mt", *name) && isdigit(name[1]))))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		if (flags[i].name[0] == *name && !flags[i].name[1]) {
			*value = name + 1;
			return &flags[i];
		}
	}
	return NULL;
}

static void take_unknown(struct options *opt, const char *word)
{
	if (!opt->forward_unknown)
		die("unknown option '%s' (pass a host compiler's option with -Xcompiler)", word);
	ADD(starts_with(word, "-Wl,") ? &opt->inputs : &opt->host, word);
}

/* CMake's plain -Werror is for the host compiler, and must not swallow the next word. */
static bool is_forwarded(const struct options *opt, const struct words *words, size_t i)
{
	return opt->forward_unknown && !strcmp(words->at[i], "-Werror") &&
	       (i + 1 == words->count || words->at[i + 1][0] == '-');
}

static void parse_words(struct parser *parser, const struct words *words)
{
	for (size_t i = 0; i < words->count; i++) {
		const char *word = words->at[i], *value = NULL;
		const struct flag *flag;

		if (word[0] != '-') {
			ADD(&parser->opt->inputs, word);
			continue;
		}
		flag = is_forwarded(parser->opt, words, i) ? NULL : find_flag(word, &value);
		if (!flag) {
			take_unknown(parser->opt, word);
			continue;
		}
		if (value && !flag->has_value)
			die("%s: this option takes no value", word);
		if (!value && flag->has_value) {
			if (++i == words->count)
				die("%s needs a value", word);
			value = words->at[i];
		}
		parser->flag = flag;
		if (flag->take)
			flag->take(parser, value);
	}
}

static void add_environment(struct words *words, const char *name)
{
	const char *text = getenv(name);
	struct words more = split(text ? text : "", " \t\n");

	ADD_ALL(words, &more);
}

void parse_options(struct options *opt, int argc, char **argv)
{
	struct parser parser = { .opt = opt };
	struct words words = {};

	add_environment(&words, "NVCC_PREPEND_FLAGS");
	add_words(&words, (const char **)argv + 1, argc - 1);
	add_environment(&words, "NVCC_APPEND_FLAGS");
	parse_words(&parser, &words);
	if (parser.arch)
		add_targets(opt, parser.arch);
	complete_targets(opt);
	for (size_t i = 0; i < opt->host.count; i++)
		opt->openmp |= !strcmp(opt->host.at[i], "-fopenmp");
}
