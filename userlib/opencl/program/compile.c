// SPDX-License-Identifier: MIT
/*
 * From OpenCL C to a unit, in two runs of clang: the front end gives LLVM IR, and the back end
 * links the built-ins into that and gives PTX. Between them the program opencl-ir describes the
 * kernels and adjusts the IR, so that LLVM is never loaded into the application.
 *
 * What depends only on its source is cached under that. A source that reads other files or the
 * clock always goes through the front end, which is the quick half, and is cached under its IR.
 */
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../os/files.h"
#include "program.h"

/* Left alone, clang takes the version of PTX from whichever CUDA toolkit it finds, or none. */
#define TARGET \
	"-target", "nvptx64--nvidiacl", TARGET_ARCH, "--cuda-feature=+ptx78", "-nogpulib", "-o", "-"
/* Starts the list of included files that -MMD appends to the IR. No name in it has a bare space. */
#define RULE "; depends:"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* clang-format off */
static const char *const front_end[] = {
	NULL, TARGET, "-c", "-emit-llvm", "-x", "cl", "-", "-O2", "-Xclang", "-disable-llvm-passes",
	"-cl-std=CL1.2", "-cl-kernel-arg-info", "-cl-uniform-work-group-size",
	"-gline-directives-only", "-fdebug-compilation-dir=.", "-MMD", "-MF", "-", "-MT", RULE,
	"-D__OPENCL_VERSION__=300", "-D__IMAGE_SUPPORT__", "-DFP_FAST_FMA", "-DFP_FAST_FMAF",
	/* clang leaves these to its header, or has them only from OpenCL C 2.0 on. */
	"-Dcl_khr_subgroups", "-Dcl_khr_subgroup_shuffle", "-Dcl_khr_subgroup_shuffle_relative",
	"-D__opencl_c_atomic_scope_device",
	/* Sources that are shared with CUDA learn their language from this. */
	"-U__CUDA_ARCH__",
	/* clang would delete code for these faults, which GPUs let programs get away with. */
	"-fno-strict-aliasing", "-fno-strict-return", "-fno-strict-float-cast-overflow",
	"-fno-finite-loops", "-fno-delete-null-pointer-checks", "-Xclang", "-no-enable-noundef-analysis",
};

static const char *const back_end[] = {
	NULL, TARGET, "-S", "-x", "ir", "-", "-w",
	/* The engine has no use for vectors, and divides exactly in one instruction. */
	"-fno-vectorize", "-fno-slp-vectorize",
	"-mllvm", "-nvptx-prec-divf32=2", "-mllvm", "-nvptx-prec-sqrtf32=1",
	/* It folds a 32-bit index into an access, but not a pointer that steps. */
	"-mllvm", "-disable-lsr", "-mllvm", "-indvars-widen-indvars=false",
};

/* For `vgpu check`: PTX no longer says where one private array, or one member, ends. */
static const char *const index_checks[] = {
	"-Xclang", "-fsanitize=array-bounds", "-Xclang", "-fsanitize-recover=array-bounds",
	"-Xclang", "-fsanitize-minimal-runtime",
};
/* clang-format on */

struct compilation {
	struct toolchain tools;
	const struct text *source;
	const struct options *options;
	/* Holds the headers of clCompileProgram(), if there are any. */
	char folder[PATH_MAX];
	FILE *log;
};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	return remove(path);
}

static bool stays_inside(const char *name)
{
	return name[0] && name[0] != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../");
}

/* Of headers with the same name, the first counts. */
static bool write_header(const char *folder, const struct header *header)
{
	char path[PATH_MAX];
	bool written;
	int fd;

	if (!stays_inside(header->name) ||
	    snprintf(path, sizeof(path), "%s/%s", folder, header->name) >= PATH_MAX)
		return false;
	make_parents(path);
	fd = fd_lift(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
	if (fd < 0)
		return !access(path, R_OK);
	written = write_all(fd, header->source->data, header->source->size);
	return !close(fd) && written;
}

static bool write_headers(struct compilation *c, const struct header *headers, size_t count)
{
	snprintf(c->folder, sizeof(c->folder), "%s/vgpu-XXXXXX", variable("TMPDIR") ?: "/tmp");
	if (!mkdtemp(c->folder)) {
		fprintf(c->log, "error: cannot make %s for the headers: %m\n", c->folder);
		c->folder[0] = '\0';
		return false;
	}
	for (size_t i = 0; i < count; i++) {
		if (!write_header(c->folder, &headers[i])) {
			fprintf(c->log, "error: cannot use '%s' as the relative path of a header\n",
				headers[i].name);
			return false;
		}
	}
	return true;
}

/* Has the language offer exactly what the device reports. */
static char *extension_option(void)
{
	struct text option;
	FILE *out = open_memstream(&option.data, &option.size);

	if (!out)
		return NULL;
	fputs("-cl-ext=-all", out);
	for (size_t i = 0; i < nr_extensions; i++)
		fprintf(out, ",+%s", extensions[i].name);
	for (size_t i = 0; i < nr_features; i++)
		fprintf(out, ",+%s", features[i].name);
	fclose(out);
	return option.data;
}

/* clang takes a byte order mark only at the very start, where the name now is. */
static bool name_source(struct text *input, const struct text *source)
{
	size_t skip = starts_with(source->data, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
	FILE *out = open_memstream(&input->data, &input->size);

	if (!out)
		return false;
	fputs("#line 1 \"program.cl\"\n", out);
	fwrite(source->data + skip, 1, source->size - skip, out);
	return !fclose(out);
}

static bool run_front_end(const struct compilation *c, struct text *ir, FILE *log)
{
	const char **args =
		calloc(ARRAY_SIZE(front_end) + ARRAY_SIZE(index_checks) + c->options->nr_words + 5,
		       sizeof(*args));
	char *extension = extension_option();
	struct text input = {};
	bool done = false;

	if (args && extension && name_source(&input, c->source)) {
		const char **end = mempcpy(args, front_end, sizeof(front_end));

		if (vgpuCheckIsOn())
			end = mempcpy(end, index_checks, sizeof(index_checks));
		*end++ = "-Xclang";
		*end++ = extension;
		if (c->folder[0]) {
			*end++ = "-I";
			*end++ = c->folder;
		}
		for (size_t i = 0; i < c->options->nr_words; i++)
			*end++ = c->options->words[i];
		done = toolchain_run(c->tools.clang, args, &input, ir, log);
	}
	free(input.data);
	free(args);
	free(extension);
	return done;
}

/* Removes the list, and returns whether it was empty. The IR before it can hold any bytes. */
static bool take_dependencies(struct text *ir)
{
	char *rule = ir->data + ir->size;

	while (rule > ir->data && !starts_with(rule, RULE))
		rule--;
	if (rule == ir->data)
		return false;
	ir->size = rule - ir->data;
	*rule = '\0';
	rule += strlen(RULE);
	return !rule[strspn(rule, " :\n")];
}

/* Gives the lines that describe the kernels, with the adjusted @bitcode after their NUL. */
static bool edit_ir(const struct compilation *c, const struct text *ir, struct text *signatures,
		    struct text *bitcode)
{
	const char *args[3] = {};
	size_t skip;

	if (c->options->arg_info)
		args[1] = "--arg-info";
	if (!toolchain_run(c->tools.ir_editor, args, ir, signatures, c->log))
		return false;
	skip = min_size(strlen(signatures->data) + 1, signatures->size);
	*bitcode = (struct text){ signatures->data + skip, signatures->size - skip };
	return bitcode->size;
}

/* For line numbers LLVM emits labels that nothing uses, some in the middle of a call. */
static void put_ptx(FILE *out, const char *ptx)
{
	for (size_t size; *ptx; ptx += size) {
		size = line_size(ptx);
		if (!starts_with(ptx, "$L__tmp"))
			fwrite(ptx, 1, size, out);
	}
}

static const char **link_builtins(const char **args, const char *path)
{
	*args++ = "-Xclang";
	*args++ = "-mlink-builtin-bitcode";
	*args++ = "-Xclang";
	*args++ = path;
	return args;
}

static bool run_back_end(const struct compilation *c, const struct text *ir, struct text *unit)
{
	const char *args[ARRAY_SIZE(back_end) + 10] = {};
	const char **end = mempcpy(args, back_end, sizeof(back_end));
	struct text signatures = {}, bitcode, ptx = {};
	FILE *out = NULL;

	*end++ = c->options->no_optimize ? "-O0" : "-O2";
	link_builtins(link_builtins(end, c->tools.builtins), c->tools.libclc);
	if (edit_ir(c, ir, &signatures, &bitcode) &&
	    toolchain_run(c->tools.clang, args, &bitcode, &ptx, c->log))
		out = open_memstream(&unit->data, &unit->size);
	if (out) {
		fputs(signatures.data, out);
		put_ptx(out, ptx.data);
	}
	free(signatures.data);
	free(ptx.data);
	return out && !fclose(out);
}

static bool make_key(struct text *key, const struct compilation *c, const struct text *content)
{
	FILE *out = open_memstream(&key->data, &key->size);

	if (!out)
		return false;
	fprintf(out, "%s %s %d %d %zu", c->tools.identity, content == c->source ? "source" : "ir",
		vgpuCheckIsOn(), c->options->no_optimize, c->options->nr_words);
	for (size_t i = 0; i < c->options->nr_words; i++)
		fprintf(out, " %zu:%s", strlen(c->options->words[i]), c->options->words[i]);
	fwrite(content->data, 1, content->size, out);
	return !fclose(out);
}

/* An entry's value is the front end's messages, a NUL, and the unit. */
static bool load_unit(const struct text *key, struct text *unit, FILE *log)
{
	size_t skip;

	if (!cache_load(key, unit))
		return false;
	fputs(unit->data, log);
	skip = min_size(strlen(unit->data) + 1, unit->size);
	unit->size -= skip;
	memmove(unit->data, unit->data + skip, unit->size + 1);
	return true;
}

static void store_unit(const struct text *key, const struct text *unit, const char *messages)
{
	struct text value;
	int size = asprintf(&value.data, "%s%c%s", messages, '\0', unit->data);

	if (size < 0)
		return;
	value.size = size;
	cache_store(key, &value);
	free(value.data);
}

/* Whether the front end can be swayed by what -MMD does not list. */
static bool looks_around(const struct compilation *c)
{
	static const char *const words[] = { "__DATE__", "__TIME", "__has_include", "__has_embed" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (memmem(c->source->data, c->source->size, words[i], strlen(words[i])))
			return true;
		for (size_t j = 0; j < c->options->nr_words; j++)
			if (strstr(c->options->words[j], words[i]))
				return true;
	}
	return false;
}

static bool compile_uncached(const struct compilation *c, const struct text *source_key,
			     struct text *unit)
{
	struct text ir = {}, messages = {}, key = {};
	FILE *log = open_memstream(&messages.data, &messages.size);
	bool done = log && run_front_end(c, &ir, log);

	if (log && !fclose(log))
		fputs(messages.data, c->log);
	else
		done = false;
	if (done && take_dependencies(&ir) && !looks_around(c)) {
		done = run_back_end(c, &ir, unit);
		if (done)
			store_unit(source_key, unit, messages.data);
	} else if (done && !(make_key(&key, c, &ir) && load_unit(&key, unit, c->log))) {
		done = key.data && run_back_end(c, &ir, unit);
		if (done)
			store_unit(&key, unit, "");
	}
	free(key.data);
	free(messages.data);
	free(ir.data);
	return done;
}

bool compile(struct text *unit, const struct text *source, const struct options *options,
	     const struct header *headers, size_t nr_headers, FILE *log)
{
	struct compilation c = { .source = source, .options = options, .log = log };
	struct text key = {};
	bool done = toolchain_find(&c.tools, log) && make_key(&key, &c, source);

	*unit = (struct text){};
	if (done && !load_unit(&key, unit, log))
		done = (!nr_headers || write_headers(&c, headers, nr_headers)) &&
		       compile_uncached(&c, &key, unit);
	if (c.folder[0])
		nftw(c.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	free(key.data);
	toolchain_free(&c.tools);
	return done;
}
