// SPDX-License-Identifier: MIT
/* Ranges, arguments, and the built-in functions that reach beyond a work-item. */
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"

static cl_kernel set_up(const char *name)
{
	start();
	return new_kernel(build("#include \"tests/opencl/kernels.cl\"",
				"-cl-std=CL3.0 -cl-kernel-arg-info"),
			  name);
}

/* Gives the number of work-items in a group. */
static size_t check_range(cl_kernel kernel, cl_uint dims, const size_t *offset,
			  const size_t *global, const size_t *local)
{
	struct {
		cl_ulong count, dims, linear_id;
		struct {
			cl_ulong id, group, groups, local_id, local_size;
		} axes[4];
	} got;
	cl_mem out = new_buffer(sizeof(got), NULL);
	size_t count = 1, group_size = 1;

	ARG(kernel, 0, out);
	OK(clEnqueueNDRangeKernel(cl.queue, kernel, dims, offset, global, local, 0, NULL, NULL));
	read_buffer(out, &got, sizeof(got));
	for (cl_uint i = 0; i < 4; i++) {
		size_t size = i < dims ? global[i] : 1, group = got.axes[i].local_size;

		CHECK(!local || group == (i < dims ? local[i] : 1));
		CHECK_EQ(got.axes[i].id, (offset && i < dims ? offset[i] : 0) + size - 1);
		CHECK_EQ(got.axes[i].groups * group, size);
		CHECK_EQ(got.axes[i].group, size / group - 1);
		CHECK_EQ(got.axes[i].local_id, group - 1);
		count *= size;
		group_size *= group;
	}
	CHECK_EQ(got.count, count);
	CHECK_EQ(got.linear_id, count - 1);
	CHECK_EQ(got.dims, dims);
	return group_size;
}

static void ranges(void)
{
	cl_kernel kernel = set_up("where");

	check_range(kernel, 3, NULL, (size_t[]){ 8, 6, 4 }, (size_t[]){ 4, 2, 2 });
	check_range(kernel, 2, (size_t[]){ 5, 1ul << 40 }, (size_t[]){ 8, 6 }, (size_t[]){ 2, 3 });
	/* More groups along y than a grid has. */
	check_range(kernel, 2, NULL, (size_t[]){ 1, 65540 }, (size_t[]){ 1, 1 });
}

static void chosen_local_sizes(void)
{
	cl_kernel kernel = set_up("where");

	CHECK_EQ(check_range(kernel, 1, NULL, (size_t[]){ 4096 }, NULL), 256);
	CHECK_EQ(check_range(kernel, 1, NULL, (size_t[]){ 1000 }, NULL), 250);
	CHECK_EQ(check_range(kernel, 1, NULL, (size_t[]){ 2 * 509 }, NULL), 1018);
	CHECK_EQ(check_range(kernel, 2, NULL, (size_t[]){ 16, 64 }, NULL), 256);
	CHECK_EQ(check_range(kernel, 3, NULL, (size_t[]){ 1, 1, 512 }, NULL), 64);
}

static void set_mixed(cl_kernel kernel, cl_mem out)
{
	struct {
		cl_char tag;
		cl_double value;
	} pair = { 3, 0.25 };
	cl_mem index = new_buffer(sizeof(int), &(int){ 1 });
	cl_float3 vector = { { 0, 0, 0.5f } };
	cl_char c = -10;

	ARG(kernel, 0, out);
	ARG(kernel, 1, c);
	OK(clSetKernelArg(kernel, 2, 5, NULL));
	ARG(kernel, 3, pair);
	OK(clSetKernelArg(kernel, 4, 4 * sizeof(cl_long4), NULL));
	ARG(kernel, 5, vector);
	ARG(kernel, 6, index);
	OK(clSetKernelArg(kernel, 7, sizeof(cl_mem), NULL));
}

static void arguments_of_every_kind(void)
{
	cl_kernel kernel = set_up("mixed");
	double got[4];
	cl_mem out = new_buffer(sizeof(got), NULL);

	set_mixed(kernel, out);
	run(keep(MAKE(clCloneKernel, kernel), clReleaseKernel), 4, 0);
	read_buffer(out, got, sizeof(got));
	for (int id = 0; id < 4; id++)
		CHECK(got[id] == -10 + 2 * (3 - id) + 7 + 3.25 + 0.5 + 200 + 1);
}

static void descriptions(void)
{
	cl_kernel kernel = set_up("mixed");
	char text[100];

	OK(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof(text), text, NULL));
	CHECK_STR(text, "reqd_work_group_size(4,1,1) vec_type_hint(uint4)");
	OK(clGetKernelArgInfo(kernel, 4, CL_KERNEL_ARG_TYPE_NAME, sizeof(text), text, NULL));
	CHECK_STR(text, "long4*");
	OK(clGetKernelArgInfo(kernel, 7, CL_KERNEL_ARG_NAME, sizeof(text), text, NULL));
	CHECK_STR(text, "none");
	CHECK_EQ(INFO(cl_uint, clGetKernelArgInfo, kernel, 6, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
		 CL_KERNEL_ARG_ADDRESS_CONSTANT);
	CHECK_EQ(INFO(cl_ulong, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
		 CL_KERNEL_ARG_TYPE_RESTRICT);
	OK(clSetKernelArg(kernel, 4, 1024, NULL));
	CHECK_EQ(INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, cl.devices[0],
		      CL_KERNEL_LOCAL_MEM_SIZE),
		 128 + 1024);
}

static cl_int try_range(cl_kernel kernel, cl_uint dims, const size_t *global, const size_t *local)
{
	return clEnqueueNDRangeKernel(cl.queue, kernel, dims, NULL, global, local, 0, NULL, NULL);
}

static void wrong_arguments_and_launches(void)
{
	cl_kernel kernel = set_up("mixed");
	cl_kernel any = new_kernel(INFO(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM),
				   "where");
	const size_t four[] = { 4, 4, 4, 4 }, deep[] = { 1, 1, 128 }, wide[] = { 64, 32 };
	cl_mem out = new_buffer(256, NULL), gone;

	CHECK_EQ(try_range(kernel, 1, four, NULL), CL_INVALID_KERNEL_ARGS);
	CHECK_STR(cl.message, "argument 0 of kernel mixed, out, is not set");
	set_mixed(kernel, out);
	CHECK_EQ(clSetKernelArg(kernel, 8, 4, four), CL_INVALID_ARG_INDEX);
	CHECK_EQ(clSetKernelArg(kernel, 1, 4, four), CL_INVALID_ARG_SIZE);
	CHECK_EQ(clSetKernelArg(kernel, 1, 1, NULL), CL_INVALID_ARG_VALUE);
	CHECK_EQ(clSetKernelArg(kernel, 2, 4, four), CL_INVALID_ARG_VALUE);
	CHECK_EQ(clSetKernelArg(kernel, 2, 0, NULL), CL_INVALID_ARG_SIZE);
	CHECK_EQ(clSetKernelArg(kernel, 0, sizeof(cl_mem), &cl.queue), CL_INVALID_MEM_OBJECT);
	CHECK_EQ(try_range(kernel, 1, four, &(size_t){ 2 }), CL_INVALID_WORK_GROUP_SIZE);
	OK(clSetKernelArg(kernel, 2, SIZE_MAX, NULL));
	CHECK_EQ(try_range(kernel, 1, four, NULL), CL_OUT_OF_RESOURCES);
	CHECK_CONTAINS(cl.message, "bytes of local memory");

	gone = MAKE(clCreateBuffer, cl.context, 0, 256, NULL);
	ARG(any, 0, gone);
	OK(clReleaseMemObject(gone));
	CHECK_EQ(try_range(any, 1, four, NULL), CL_INVALID_KERNEL_ARGS);
	CHECK_CONTAINS(cl.message, "has been released");

	ARG(any, 0, out);
	CHECK_EQ(try_range(any, 4, four, NULL), CL_INVALID_WORK_DIMENSION);
	CHECK_EQ(try_range(any, 1, four, &(size_t){ 3 }), CL_INVALID_WORK_GROUP_SIZE);
	CHECK_EQ(try_range(any, 1, four, &(size_t){ 0 }), CL_INVALID_WORK_GROUP_SIZE);
	CHECK_EQ(try_range(any, 2, wide, wide), CL_INVALID_WORK_GROUP_SIZE);
	CHECK_EQ(try_range(any, 3, deep, deep), CL_INVALID_WORK_ITEM_SIZE);
	CHECK_EQ(clEnqueueNDRangeKernel(cl.queue, any, 1, &(size_t){ -2 }, four, NULL, 0, NULL,
					NULL),
		 CL_INVALID_GLOBAL_OFFSET);
	OK(try_range(any, 1, &(size_t){ 0 }, NULL));
	OK(clFinish(cl.queue));
}

static void kernels_and_inline_functions_are_callable(void)
{
	CHECK_EQ(result_of(set_up("outer")), 42);
}

static void atomics(void)
{
	cl_kernel kernel = set_up("atomics");
	cl_long wide[2];
	cl_int narrow[2];
	cl_mem wides = new_buffer(sizeof(wide), NULL), narrows = new_buffer(sizeof(narrow), NULL);

	ARG(kernel, 0, wides);
	ARG(kernel, 1, narrows);
	run(kernel, 200, 50);
	read_buffer(wides, wide, sizeof(wide));
	read_buffer(narrows, narrow, sizeof(narrow));
	CHECK_EQ(wide[0], 199L * 100 << 32);
	CHECK_EQ(wide[1], -(199L << 33));
	CHECK_EQ(narrow[0], 400);
	CHECK_EQ(narrow[1], 50);
}

static void sub_groups_whole_and_partial(void)
{
	cl_kernel kernel = set_up("sub_groups");
	const size_t size = 42;
	cl_long got[42][8];
	cl_mem out = new_buffer(sizeof(got), NULL);

	ARG(kernel, 0, out);
	run(kernel, size, size);
	read_buffer(out, got, sizeof(got));
	for (long id = 0; id < (long)size; id++) {
		long second = id / 32, sum = second ? 365 : 496;
		const cl_long want[] = { second, second ? 10 : 32, sum,	   id % 32 << 32,
					 -id,	 32 * second + 3,  second, id ^ 1 };

		for (int i = 0; i < 8; i++)
			CHECK_EQ(got[id][i], want[i]);
	}
	CHECK_EQ(INFO(size_t, clGetKernelSubGroupInfo, kernel, cl.devices[0],
		      CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof(size), &size),
		 2);
}

static void printf_has_vectors(void)
{
	cl_kernel kernel = set_up("print");
	int file = memfd_create("output", 0), saved = dup(STDOUT_FILENO), result;
	char text[200] = "";

	CHECK(file >= 0 && saved >= 0);
	dup2(file, STDOUT_FILENO);
	result = result_of(kernel);
	dup2(saved, STDOUT_FILENO);
	CHECK(pread(file, text, sizeof(text) - 1, 0) >= 0);
	close(file);
	close(saved);
	CHECK_STR(text, "-1 text 2.5 1,2,3,4 0.50,8.00 0xa,0xb,0xff 1099511627776\n");
	CHECK_EQ(result, 0);
}

static void check_results(const char *options)
{
	static const char source[] = "#include \"tests/opencl/semantics.cl\"";
	const int words[] = { 0x11111111, 0x22222222, 0x33333333, 0x44444444 };
	const int want[] = { -3,	 4,	     200,	 7,	     4,
			     -3,	 0x11111112, 0x22222222, 0x33333333, 0x44444444,
			     0x40000000, 7,	     INT32_MAX,	 0,	     1 };
	cl_kernel kernel = new_kernel(build(source, options), "semantics");
	cl_char2 pair = { { -3, 4 } };
	cl_uchar2 unsigned_pair = { { 200, 7 } };
	int got[ARRAY_SIZE(want)];
	cl_mem out = new_buffer(sizeof(got), NULL);

	ARG(kernel, 0, out);
	ARG(kernel, 1, pair);
	ARG(kernel, 2, unsigned_pair);
	ARG(kernel, 3, words);
	run(kernel, 1, 1);
	read_buffer(out, got, sizeof(got));
	for (size_t i = 0; i < ARRAY_SIZE(want); i++)
		CHECK_EQ(got[i], want[i]);
}

static void results_are_those_of_a_gpu(void)
{
	start();
	check_results("");
	check_results("-cl-opt-disable");
}

TAP_MAIN(TAP_CASE(results_are_those_of_a_gpu), TAP_CASE(ranges), TAP_CASE(chosen_local_sizes),
	 TAP_CASE(arguments_of_every_kind), TAP_CASE(descriptions),
	 TAP_CASE(wrong_arguments_and_launches),
	 TAP_CASE(kernels_and_inline_functions_are_callable), TAP_CASE(atomics),
	 TAP_CASE(sub_groups_whole_and_partial), TAP_CASE(printf_has_vectors))
