// SPDX-License-Identifier: MIT
/* One source file to one output. */
#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "text.h"

/* Mending one error can bring another to light, but not for ever. */
#define MAX_MENDING_ROUNDS 8

/* Unlike -w, this lets a later option turn a warning into an error. */
#define NO_WARNINGS "-Wno-everything"
/* The version of OpenMP that clang has by default, as _OPENMP gives it. */
#define OPENMP_DATE "202011"

enum side {
	SIDE_DEVICE,
	SIDE_HOST,
};

struct unit {
	const struct options *opt;
	const char *source;
	const char *output;
	/* That of the device pass which runs now, or ran last. */
	struct target target;
	/* Learnt in the device passes. */
	bool mend_both_sides, has_managed;
};

/* NULL for what goes to the linker. */
static const char *language_of(const struct options *opt, const char *path)
{
	static const char *const known[][2] = {
		{ ".cu", "cu" },   { ".c", "c" },   { ".cc", "c++" }, { ".cpp", "c++" },
		{ ".cxx", "c++" }, { ".C", "c++" }, { ".o", NULL },   { ".obj", NULL },
		{ ".a", NULL },	   { ".so", NULL },
	};

	if (path[0] == '-')
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (ends_with(path, known[i][0]))
			return known[i][1] && opt->language ? opt->language : known[i][1];
	if (strstr(path, ".so."))
		return NULL;
	if (!opt->language)
		die("cannot tell what %s holds: name it .cu, .c, .cpp, .o, .a or .so, or use -x",
		    path);
	return opt->language;
}

bool is_source(const struct options *opt, const char *path)
{
	return language_of(opt, path);
}

/* Makefiles name the toolkit's headers, which clang cannot read and ours replace. */
static bool names_nvidia_headers(const char *flag)
{
	size_t skip = starts_with(flag, "-I") ? 2 : starts_with(flag, "-isystem") ? 8 : 0;

	return skip && !access(format("%s/crt/host_config.h", flag + skip), F_OK);
}

static void add_preprocessor_flags(struct words *command, const struct options *opt)
{
	ADD(command, "-isystem", format("%s/include/vgpu/cuda", opt->root), "-idirafter",
	    format("%s/include", opt->root));
	ADD(command, "-D__NVCC__", "-D__VGPU_CC__", "-D__CUDACC_VER_MAJOR__=" CUDA_MAJOR,
	    "-D__CUDACC_VER_MINOR__=" CUDA_MINOR, "-D__CUDACC_VER_BUILD__=0");
	if (opt->per_thread_stream)
		ADD(command, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
	for (size_t i = 0; i < opt->common.count; i++) {
		const char *flag = opt->common.at[i];

		if (!names_nvidia_headers(flag))
			ADD(command, flag);
	}
}

static void add_dependency_flags(struct words *command, const struct unit *unit)
{
	const struct options *opt = unit->opt;
	const char *object = opt->phase >= PHASE_OBJECT && opt->phase != PHASE_DEPENDENCIES &&
					     unit->output ?
				     unit->output :
				     format("%s.o", stem(unit->source));
	int folder = (int)(basename(object) - object);

	if (!opt->write_dependencies && opt->phase != PHASE_DEPENDENCIES)
		return;
	ADD_ALL(command, &opt->dependencies);
	ADD(command, "-MT", opt->dependency_target ? opt->dependency_target : object);
	if (opt->dependency_file)
		ADD(command, "-MF", opt->dependency_file);
	else if (opt->write_dependencies)
		ADD(command, "-MF", format("%.*s%s.d", folder, object, stem(object)));
}

/* Ends the command that gives the unit's output from text. */
static void add_final_phase(struct words *command, const struct unit *unit)
{
	if (unit->opt->phase != PHASE_DEPENDENCIES)
		ADD(command, unit->opt->phase == PHASE_PREPROCESS ? "-E" : "-c");
	if (unit->output)
		ADD(command, "-o", unit->output);
}

static void compile_plain(const struct unit *unit, const char *language)
{
	const struct options *opt = unit->opt;
	struct words command = {};

	if (opt->phase == PHASE_PTX || opt->phase == PHASE_FATBIN)
		die("%s is not CUDA source, so it has no device code (use -x cu)", unit->source);
	ADD(&command, find_host_compiler(opt));
	if (opt->standard && strcmp(language, "c") != 0)
		ADD(&command, format("-std=%s", opt->standard));
	add_preprocessor_flags(&command, opt);
	ADD_ALL(&command, &opt->host);
	if (opt->no_warnings)
		ADD(&command, "-w");
	add_dependency_flags(&command, unit);
	add_final_phase(&command, unit);
	ADD(&command, "-x", language, unit->source);
	run(opt, &command);
}

/* Makes the names of a file's static kernels and variables unique in a device link. */
static const char *unit_id(const struct unit *unit)
{
	const char *output = unit->opt->phase >= PHASE_OBJECT && unit->output ? unit->output : "";
	char *path = allocate(PATH_MAX);

	return format("-cuid=%s:%s", realpath(unit->source, path) ? path : unit->source, output);
}

/* What the two passes share. Warnings that nvcc does not give would break -Werror, or builds. */
static struct words cuda_command(const struct unit *unit, const char *side)
{
	const struct options *opt = unit->opt;
	struct words command = {};

	ADD(&command, find_clang(), side, format("--cuda-gpu-arch=%s", clang_gpu(unit->target)),
	    "-nocudainc", "-nocudalib", "--cuda-path=/dev/null", "-Qunused-arguments", "-Xclang",
	    "-target-sdk-version=12.3", "-Xclang", "-fcuda-allow-variadic-functions",
	    "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
	    "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
	    "-Wno-vla-cxx-extension", "-Wno-dynamic-exception-spec", "-Wno-non-pod-varargs",
	    "-Wno-error=return-mismatch", "-Wno-invalid-constexpr",
	    "-Wno-enum-constexpr-conversion", "-Wno-missing-template-arg-list-after-template-kw");
	/* clang would delete code for these faults, which nvcc and gcc let programs get away with. */
	ADD(&command, "-fno-strict-aliasing", "-fno-strict-return", "-fno-finite-loops",
	    "-fno-delete-null-pointer-checks", "-Xclang", "-no-enable-noundef-analysis");
	if (opt->standard)
		ADD(&command, format("-std=%s", opt->standard));
	/* clang's driver hands the id on to the device pass alone, where it replaces any other. */
	if (opt->relocatable)
		ADD(&command, "-Xclang", "-fgpu-rdc", unit_id(unit), "-Xclang", unit_id(unit));
	if (opt->per_thread_stream)
		ADD(&command, "-Xclang", "-fgpu-default-stream=per-thread");
	return command;
}

static void add_cuda_source(struct words *command, const struct unit *unit)
{
	const struct options *opt = unit->opt;

	ADD(command, "-D__CUDACC__");
	add_target_list(command, opt);
	if (opt->relocatable)
		ADD(command, "-D__CUDACC_RDC__");
	if (opt->device_debug)
		ADD(command, "-D__CUDACC_DEBUG__");
	if (opt->fast_math)
		ADD(command, "-D__VGPU_FAST_MATH__");
	if (opt->fast_math || opt->ftz)
		ADD(command, "-D__VGPU_FTZ__");
	ADD(command, "-include", format("%s/include/vgpu/cuda/cuda_runtime.h", opt->root));
	add_preprocessor_flags(command, opt);
	ADD(command, "-idirafter", format("%s/include/vgpu/cuda/fallback", opt->root));
	add_dependency_flags(command, unit);
	ADD(command, "-x", "cuda", unit->source);
}

/* The host compiler's flags that change what the source means, and so hold for both passes. */
static void add_host_language_flags(struct words *command, const struct options *opt)
{
	static const char *const prefixes[] = {
		"-D", "-U", "-I", "-std=", "-fsigned-char", "-funsigned-char"
	};

	for (size_t i = 0; i < opt->host.count; i++) {
		for (size_t p = 0; p < ARRAY_SIZE(prefixes); p++) {
			if (!starts_with(opt->host.at[i], prefixes[p]))
				continue;
			ADD(command, opt->host.at[i]);
			if (strlen(opt->host.at[i]) == 2 && i + 1 < opt->host.count)
				ADD(command, opt->host.at[i + 1]);
		}
	}
}

/* Returns the path of the text that the pass with this @command reads. */
static const char *preprocess(const struct unit *unit, const struct words *command)
{
	const char *path = scratch_path(unit->opt, unit->source, ".cui");
	struct words all = {};

	ADD_ALL(&all, command);
	add_cuda_source(&all, unit);
	ADD(&all, "-w", "-E", "-o", path);
	run(unit->opt, &all);
	return path;
}

/* The changes that need no word from clang. Returns whether there were any. */
static bool mend_at_sight(struct unit *unit, enum side side, const char *path)
{
	struct text text;

	if (unit->opt->dry_run)
		return false;
	text = read_text(path);
	unit->has_managed |= !!find(text.first, text.end, MANAGED);
	unit->mend_both_sides |= close_up_launches(&text);
	unit->mend_both_sides |= split_extern_definitions(&text);
	if (unit->opt->relocatable)
		unit->mend_both_sides |= rewrite_device_launches(&text);
	if (side == SIDE_DEVICE)
		keep_constant_variables(&text);
	return write_text(&text, path);
}

/* Adds the source to @command, or the @mended text if there is one. */
static struct words with_input(const struct unit *unit, const struct words *command,
			       const char *mended)
{
	struct words all = {};

	ADD_ALL(&all, command);
	if (mended)
		ADD(&all, "-x", "cuda", "-Wno-gnu-line-marker", mended);
	else
		add_cuda_source(&all, unit);
	return all;
}

/* Asks clang what it refuses in the text at @path, and mends that. Returns whether it could. */
static bool mend_errors(const struct unit *unit, enum side side, const struct words *command,
			const char *path)
{
	struct words ask = with_input(unit, command, path);
	struct text text;
	char *messages;

	ADD(&ask, "-fsyntax-only", NO_WARNINGS, MENDED_WARNINGS, "-ferror-limit=0",
	    "-Wno-fatal-errors", "-fno-caret-diagnostics", "-fno-color-diagnostics",
	    "-fmessage-length=0", "-fdiagnostics-print-source-range-info", "-Xclang",
	    "-fno-diagnostics-use-presumed-location");
	if (attempt(unit->opt, &ask, &messages))
		return false;
	text = read_text(path);
	answer_complaints(&text, path, messages,
			  (struct pass){ side == SIDE_DEVICE, unit->opt->no_warnings });
	return write_text(&text, path);
}

/*
 * Runs a pass from the source; @ending says what it makes. Most files get through at the first
 * attempt. Others are mended as far as possible, and the last run shows the errors that are left.
 */
static void run_pass(struct unit *unit, enum side side, const struct words *command,
		     const struct words *ending)
{
	const char *path = NULL, *mended = NULL;
	struct words all;
	char *messages;

	if (side == SIDE_DEVICE || unit->mend_both_sides) {
		path = preprocess(unit, command);
		mended = mend_at_sight(unit, side, path) ? path : NULL;
	}
	all = with_input(unit, command, mended);
	ADD(&all, MENDED_WARNINGS);
	if (isatty(STDERR_FILENO))
		ADD(&all, "-fcolor-diagnostics");
	ADD_ALL(&all, ending);
	if (attempt(unit->opt, &all, &messages)) {
		fputs(messages, stderr);
		return;
	}
	path = path ?: preprocess(unit, command);
	for (int round = 0; round < MAX_MENDING_ROUNDS && mend_errors(unit, side, command, path);
	     round++)
		mended = path;
	all = with_input(unit, command, mended);
	ADD_ALL(&all, ending);
	run(unit->opt, &all);
}

/*
 * Runs the @front end up to bitcode, has cuda-ir edit that, and returns its path.
 * @symbols is the list for the host side of a relocatable object, or NULL.
 */
static const char *make_edited_ir(struct unit *unit, enum side side, const struct words *front,
				  const char *symbols)
{
	const struct options *opt = unit->opt;
	const char *name = side == SIDE_DEVICE ? "device" : "host";
	const char *ir = scratch_path(opt, unit->source, format(".%s.bc", name));
	struct words ending = {}, edit = {};

	ADD(&ending, "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", ir);
	run_pass(unit, side, front, &ending);
	ADD(&edit, format("%s/lib/vgpu/cuda-ir", opt->root), name, ir);
	if (symbols)
		ADD(&edit, symbols);
	run(opt, &edit);
	return ir;
}

/* What the device's optimiser and code generator read, from source or from IR. */
static void add_device_code_flags(struct words *command, const struct unit *unit)
{
	const struct options *opt = unit->opt;

	ADD(command, clang_ptx_feature(unit->target), "-fno-verbose-asm");
	/* As with nvcc, -O is for host code alone. */
	ADD(command, opt->device_debug ? "-O0" : "-O3");
	/* Plain "fast" would also fuse inside the math library, whose exact sums that spoils. */
	ADD(command, opt->no_fmad ? "-ffp-contract=off" : "-ffp-contract=fast-honor-pragmas");
	/* Else a cast between __int128 and a real is a call of a library that a GPU lacks. */
	ADD(command, "-mllvm", "-expand-fp-convert-bits=64");
	if (opt->fast_math)
		ADD(command, "-mllvm", "-nvptx-prec-divf32=0", "-mllvm", "-nvptx-prec-sqrtf32=0");
}

/* clang takes from @path, if there is one, the functions that the program calls. */
static void link_bitcode(struct words *command, const char *path)
{
	if (path)
		ADD(command, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", path);
}

static struct words device_command(struct unit *unit)
{
	const struct options *opt = unit->opt;
	struct words command = cuda_command(unit, "--cuda-device-only");

	add_device_code_flags(&command, unit);
	add_target_macros(&command, unit->target);
	link_bitcode(&command, format("%s/lib/vgpu/device-math.bc", opt->root));
	link_bitcode(&command, find_libclc());
	ADD(&command, "-Wno-linker-warnings", "-fno-threadsafe-statics");
	if (opt->device_debug || opt->line_info)
		ADD(&command, "-gline-directives-only");
	if (opt->fast_math || opt->ftz)
		ADD(&command, "-fgpu-flush-denormals-to-zero");
	add_host_language_flags(&command, opt);
	/* Keeps a cast of a constant from being folded before cuda-ir sees it. */
	ADD(&command, "-fno-strict-float-cast-overflow");
	if (opt->openmp)
		ADD(&command, "-D_OPENMP=" OPENMP_DATE);
	/* The host pass reads the same text, and warns. */
	if (opt->phase <= PHASE_OBJECT || opt->no_warnings)
		ADD(&command, NO_WARNINGS);
	return command;
}

static struct words device_command_from_ir(const struct unit *unit, const char *ir)
{
	struct words command = {};

	ADD(&command, find_clang(), "--target=nvptx64-nvidia-cuda",
	    format("-march=%s", clang_gpu(unit->target)), "-nogpulib", "--cuda-path=/dev/null",
	    "-Qunused-arguments", "-w");
	add_device_code_flags(&command, unit);
	/* clang adds this by itself only for CUDA source. */
	ADD(&command, "-mllvm", "-enable-memcpyopt-without-libcalls", "-x", "ir", ir);
	return command;
}

static void compile_device(struct unit *unit, const char *path)
{
	const struct options *opt = unit->opt;
	const char *made = scratch_path(opt, unit->source, ".device.s");
	struct words front = device_command(unit);
	struct words command =
		device_command_from_ir(unit, make_edited_ir(unit, SIDE_DEVICE, &front, NULL));

	ADD(&command, "-S", "-o", made);
	run(opt, &command);
	if (!opt->dry_run)
		finish_ptx(made, unit->target, path);
}

/* Returns the paths of their PTX. */
static struct words compile_targets(struct unit *unit)
{
	const struct options *opt = unit->opt;
	struct words paths = {};

	for (size_t i = 0; i < opt->nr_targets; i++) {
		const char *suffix = format(".compute_%s.ptx", target_name(opt->targets[i]));

		unit->target = opt->targets[i];
		ADD(&paths, scratch_path(opt, unit->source, opt->nr_targets > 1 ? suffix : ".ptx"));
		compile_device(unit, paths.at[i]);
	}
	return paths;
}

static struct words host_command(struct unit *unit, const char *fatbin)
{
	struct words command = cuda_command(unit, "--cuda-host-only");

	ADD_ALL(&command, &unit->opt->host);
	if (unit->opt->no_warnings)
		ADD(&command, NO_WARNINGS);
	if (fatbin)
		ADD(&command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", fatbin);
	if (unit->opt->relocatable || unit->has_managed)
		ADD(&command, "-D__VGPU_REWRITTEN__");
	return command;
}

static void compile_host(struct unit *unit, const char *fatbin)
{
	struct words command = host_command(unit, fatbin), ending = {};

	add_final_phase(&ending, unit);
	run_pass(unit, SIDE_HOST, &command, &ending);
}

/* For -E and -M. */
static void preprocess_host(struct unit *unit)
{
	struct words command = host_command(unit, NULL);

	add_cuda_source(&command, unit);
	add_final_phase(&command, unit);
	run(unit->opt, &command);
}

/* The longer way, for managed variables and relocatable device code. */
static void compile_host_through_ir(struct unit *unit, const char *ptx, const char *fatbin)
{
	const struct options *opt = unit->opt;
	const char *symbols = opt->relocatable ? scratch_path(opt, unit->source, ".symbols") : NULL;
	struct words front = host_command(unit, fatbin), back = {};
	const char *ir;

	if (symbols && !opt->dry_run)
		list_device_symbols(ptx, symbols);
	ir = make_edited_ir(unit, SIDE_HOST, &front, symbols);

	ADD(&back, find_clang(), "-Qunused-arguments");
	ADD_ALL(&back, &opt->host);
	ADD(&back, "-w", "-x", "ir", ir);
	add_final_phase(&back, unit);
	run(opt, &back);
}

static void compile_cuda(struct unit *unit)
{
	const struct options *opt = unit->opt;
	const char *fatbin;
	struct words ptx;

	if (opt->phase >= PHASE_PREPROCESS) {
		preprocess_host(unit);
		return;
	}
	if (opt->phase == PHASE_PTX) {
		compile_device(unit, unit->output);
		return;
	}
	ptx = compile_targets(unit);
	assert(ptx.at);
	fatbin = opt->phase == PHASE_FATBIN ? unit->output :
					      scratch_path(opt, unit->source, ".fatbin");
	if (!opt->dry_run)
		write_fatbin(opt, &ptx, fatbin);
	if (opt->phase == PHASE_FATBIN)
		return;
	if (opt->relocatable || unit->has_managed)
		compile_host_through_ir(unit, ptx.at[0], fatbin);
	else
		compile_host(unit, fatbin);
}

void compile(const struct options *opt, const char *source, const char *output)
{
	struct unit unit = { opt, source, output, opt->targets[0] };
	const char *language = language_of(opt, source);

	if (strcmp(language, "cu") != 0)
		compile_plain(&unit, language);
	else
		compile_cuda(&unit);
}
