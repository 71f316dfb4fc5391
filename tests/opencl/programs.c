// SPDX-License-Identifier: MIT
/* Builds, options, logs, binaries, linking, and the cache. */
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness.h"

static const char gives_value[] = "kernel void k(global int *p) { *p = VALUE; }";

static char folder[PATH_MAX], home[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	return remove(path);
}

static void leave_folder(void)
{
	if (folder[0] && !chdir(home))
		nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	folder[0] = '\0';
}

static void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	CHECK(file && fputs(text, file) >= 0 && !fclose(file));
}

/* Goes to an empty folder, with an empty cache, and a clang that counts its runs in a file. */
static void set_up(void)
{
	start();
	leave_folder();
	CHECK(getcwd(home, sizeof(home)));
	snprintf(folder, sizeof(folder), "%s/vgpu test.XXXXXX", getenv("TMPDIR") ?: "/tmp");
	CHECK(mkdtemp(folder) && !chdir(folder));
	write_file("clang", "#!/bin/sh\nprintf x >>runs\nexec clang-19 \"$@\"\n");
	CHECK(!chmod("clang", 0700));
	setenv("VGPU_CLANG", "./clang", 1);
	setenv("VGPU_OPENCL_CACHE", "cache", 1);
}

__attribute__((destructor)) static void clean_up(void)
{
	leave_folder();
}

/* Since the last call. */
static int clang_runs(void)
{
	struct stat status;

	return stat("runs", &status) || unlink("runs") ? 0 : status.st_size;
}

static int value_of(const char *source, const char *options)
{
	return result_of(new_kernel(build(source, options), "k"));
}

static cl_int try_build(cl_program program, const char *options)
{
	return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

static void logs_carry_messages(void)
{
	static const char warns[] = "#warning beware\nkernel void k(void) {}";
	cl_program program;

	set_up();
	program = new_program("\nkernel void k(void) { oops; }");
	CHECK_EQ(try_build(program, NULL), CL_BUILD_PROGRAM_FAILURE);
	CHECK_CONTAINS(build_log(program), "program.cl:2:23: error: use of undeclared identifier");
	CHECK_EQ(ERROR_OF(clCreateKernel, program, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
	program = new_program("void absent(void); kernel void k(void) { absent(); }");
	CHECK_EQ(try_build(program, NULL), CL_BUILD_PROGRAM_FAILURE);
	CHECK_CONTAINS(build_log(program), "undefined reference to 'absent'");
	for (int from_cache = 0; from_cache < 2; from_cache++)
		CHECK_CONTAINS(build_log(build(warns, NULL)), "warning: beware");
}

static void a_file_from_windows_builds(void)
{
	set_up();
	CHECK_EQ(
		value_of(
			"\xef\xbb\xbf#define V \\\r\n5\r\nkernel void k(global int *p) { *p = V; }\r\n",
			NULL),
		5);
}

static void options_meet_no_shell(void)
{
	cl_program program;

	set_up();
	CHECK_EQ(value_of(gives_value,
			  " -D 'VALUE=1 + 2'\t-DJUNK=$(>made);`>made` -cl-opt-disable"),
		 3);
	CHECK(access("made", F_OK));
	program = new_program(gives_value);
	CHECK_EQ(try_build(program, "-o made"), CL_INVALID_BUILD_OPTIONS);
	CHECK_CONTAINS(build_log(program), "'-o' is not an option");
	CHECK_EQ(try_build(program, "-DVALUE=\"1"), CL_INVALID_BUILD_OPTIONS);
	CHECK_EQ(try_build(program, "-I"), CL_INVALID_BUILD_OPTIONS);
}

static void missing_tools_name_their_packages(void)
{
	cl_program program;

	set_up();
	program = new_program(gives_value);
	setenv("VGPU_LIBCLC", "absent.bc", 1);
	CHECK_EQ(try_build(program, NULL), CL_BUILD_PROGRAM_FAILURE);
	unsetenv("VGPU_LIBCLC");
	CHECK_CONTAINS(build_log(program), "install the package libclc-19");
	setenv("VGPU_CLANG", "no-such-clang", 1);
	CHECK_EQ(try_build(program, NULL), CL_BUILD_PROGRAM_FAILURE);
	CHECK_CONTAINS(build_log(program), "install the package clang-19");
}

static void decoys_hide_no_tool(void)
{
	char path[2 * PATH_MAX];

	set_up();
	CHECK(!mkdir("clang-19", 0700));
	snprintf(path, sizeof(path), "%s:%s", folder, getenv("PATH"));
	setenv("PATH", path, 1);
	setenv("VGPU_CLANG", "", 1);
	setenv("VGPU_LIBCLC", "", 1);
	CHECK_EQ(value_of(gives_value, "-DVALUE=1"), 1);
}

static void cache_goes_by_content(void)
{
	static const char includes[] = "#include <v.h>\nkernel void k(global int *p) { *p = V; }";
	static const char paths[] = "-I near -I \"far away\"";

	set_up();
	CHECK_EQ(value_of(gives_value, "-DVALUE=1"), 1);
	CHECK_EQ(clang_runs(), 2);
	CHECK_EQ(value_of(gives_value, "-DVALUE=1"), 1);
	CHECK_EQ(clang_runs(), 0);
	CHECK_EQ(value_of(gives_value, "-DVALUE=2"), 2);

	CHECK(!mkdir("near", 0700) && !mkdir("far away", 0700));
	write_file("far away/v.h", "#define V 3");
	CHECK_EQ(value_of(includes, paths), 3);
	write_file("far away/v.h", "#define V 4");
	CHECK_EQ(value_of(includes, paths), 4);
	write_file("near/v.h", "#define V 5");
	CHECK_EQ(value_of(includes, paths), 5);
}

static void damaged_entries_cost_a_rebuild(void)
{
	glob_t entries;
	FILE *file;

	set_up();
	value_of(gives_value, "-DVALUE=6");
	CHECK(!glob("cache/*/*", 0, NULL, &entries) && entries.gl_pathc == 1);
	for (int truncated = 0; truncated < 2; truncated++) {
		file = fopen(entries.gl_pathv[0], truncated ? "w" : "r+");
		CHECK(file);
		fseek(file, -30, SEEK_END);
		fputc('~', file);
		fclose(file);
		clang_runs();
		CHECK_EQ(value_of(gives_value, "-DVALUE=6"), 6);
		CHECK_EQ(clang_runs(), 2);
	}
	globfree(&entries);
	setenv("VGPU_OPENCL_CACHE", "clang/is/no/folder", 1);
	CHECK_EQ(value_of(gives_value, "-DVALUE=6"), 6);
}

static void *build_seven(void *program)
{
	return try_build(program, "-DVALUE=7") ? NULL : program;
}

static void builds_race_for_one_entry(void)
{
	pthread_t threads[3];
	void *programs[ARRAY_SIZE(threads)];

	set_up();
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		CHECK(!pthread_create(&threads[i], NULL, build_seven, new_program(gives_value)));
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		CHECK(!pthread_join(threads[i], &programs[i]));
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		CHECK_EQ(result_of(new_kernel(programs[i], "k")), 7);
	clang_runs();
	CHECK_EQ(value_of(gives_value, "-DVALUE=7"), 7);
	CHECK_EQ(clang_runs(), 0);
}

static void binaries_need_no_compiler(void)
{
	static unsigned char binary[8192];
	const unsigned char *binaries[2] = { binary };
	cl_program program;
	size_t sizes[2];
	cl_int status;

	set_up();
	program = build(gives_value, "-DVALUE=8");
	OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(sizes), sizes, NULL));
	CHECK(sizes[0] <= sizeof(binary));
	OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binaries), binaries, NULL));
	/* Whichever CUDA toolkit the machine has, if any. */
	CHECK(memmem(binary, sizes[0], ".version 7.8\n", 13));
	setenv("VGPU_CLANG", "no-such-clang", 1);
	program = keep(MAKE(clCreateProgramWithBinary, cl.context, 1, cl.devices, sizes, binaries,
			    NULL),
		       clReleaseProgram);
	OK(try_build(program, NULL));
	CHECK_EQ(result_of(new_kernel(program, "k")), 8);
	CHECK_EQ(try_build(program, NULL), CL_INVALID_OPERATION);
	CHECK_EQ(ERROR_OF(clCreateKernel, program, "other"), CL_INVALID_KERNEL_NAME);
	binary[sizes[0] / 2] ^= 1;
	CHECK_EQ(ERROR_OF(clCreateProgramWithBinary, cl.context, 1, cl.devices, sizes, binaries,
			  &status),
		 CL_INVALID_BINARY);
	CHECK_EQ(status, CL_INVALID_BINARY);
}

static cl_int try_compile(cl_program program, const char *header_name)
{
	cl_program header = new_program("int nine(void);");

	return clCompileProgram(program, 0, NULL, NULL, 1, &header, &header_name, NULL, NULL);
}

static void compile_and_link(void)
{
	cl_program parts[2], program;
	cl_int err;

	set_up();
	parts[0] = new_program("#include \"a/b.h\"\nkernel void k(global int *p) { *p = nine(); }");
	parts[1] = new_program("int nine(void) { return 9 + get_global_id(0); }");
	CHECK_EQ(try_compile(parts[0], "../escapes.h"), CL_COMPILE_PROGRAM_FAILURE);
	OK(try_compile(parts[0], "a/b.h"));
	CHECK_EQ(ERROR_OF(clLinkProgram, cl.context, 0, NULL, NULL, 2, parts, NULL, NULL),
		 CL_INVALID_OPERATION);
	OK(try_compile(parts[1], "unused.h"));

	program = keep(clLinkProgram(cl.context, 0, NULL, NULL, 1, parts, NULL, NULL, &err),
		       clReleaseProgram);
	CHECK_EQ(err, CL_LINK_PROGRAM_FAILURE);
	CHECK_CONTAINS(build_log(program), "undefined reference to 'nine'");
	parts[1] = keep(MAKE(clLinkProgram, cl.context, 0, NULL, "-create-library", 1, &parts[1],
			     NULL, NULL),
			clReleaseProgram);
	program = keep(MAKE(clLinkProgram, cl.context, 0, NULL, NULL, 2, parts, NULL, NULL),
		       clReleaseProgram);
	CHECK_EQ(result_of(new_kernel(program, "k")), 9);
}

/* The section's name reads like metadata, and the string like the list of included files. */
static void look_alikes_of_ir_stay(void)
{
	static const char source[] =
		"constant char text[] = \"\\n; depends: a.h\\n\";\n"
		"__attribute__((section(\"!reqd_work_group_size !4\"), vec_type_hint(uint4)))\n"
		"kernel void k(global int *p) { *p = text[*p + 1]; }";
	char attributes[64];
	cl_kernel kernel;

	set_up();
	kernel = new_kernel(build(source, NULL), "k");
	OK(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof(attributes), attributes, NULL));
	CHECK(!strcmp(attributes, "vec_type_hint(uint4)"));
	CHECK_EQ(result_of(kernel), ';');
	clang_runs();
	build(source, NULL);
	CHECK_EQ(clang_runs(), 0);
}

TAP_MAIN(TAP_CASE(logs_carry_messages), TAP_CASE(a_file_from_windows_builds),
	 TAP_CASE(options_meet_no_shell), TAP_CASE(missing_tools_name_their_packages),
	 TAP_CASE(decoys_hide_no_tool), TAP_CASE(cache_goes_by_content),
	 TAP_CASE(damaged_entries_cost_a_rebuild), TAP_CASE(builds_race_for_one_entry),
	 TAP_CASE(binaries_need_no_compiler), TAP_CASE(compile_and_link),
	 TAP_CASE(look_alikes_of_ir_stay))
