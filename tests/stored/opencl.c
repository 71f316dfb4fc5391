// SPDX-License-Identifier: MIT
/* A stored OpenCL program binary loads, describes its kernel and runs. */
#include "harness.h"
#include "stored.h"

static void version_1_runs(void)
{
	static unsigned char binary[8192];
	const unsigned char *binaries[] = { binary };
	size_t size = read_stored("tests/stored/opencl-1.binary", binary, sizeof(binary));
	int numbers[8] = { 0, 1, 2, 3, 4, 5, 6, 7 }, factor = 10;
	cl_program program;
	cl_kernel kernel;
	cl_mem buffer;
	char name[16];

	start();
	program = keep(MAKE(clCreateProgramWithBinary, cl.context, 1, cl.devices, &size, binaries,
			    NULL),
		       clReleaseProgram);
	OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	kernel = new_kernel(program, "reverse");
	OK(clGetKernelArgInfo(kernel, 2, CL_KERNEL_ARG_NAME, sizeof(name), name, NULL));
	CHECK_STR(name, "factor");

	buffer = new_buffer(sizeof(numbers), numbers);
	ARG(kernel, 0, buffer);
	OK(clSetKernelArg(kernel, 1, 4 * sizeof(int), NULL));
	ARG(kernel, 2, factor);
	run(kernel, 8, 4);
	read_buffer(buffer, numbers, sizeof(numbers));
	for (int i = 0; i < 8; i++)
		CHECK_EQ(numbers[i], (i ^ 3) * factor + 8);
}

TAP_MAIN(TAP_CASE(version_1_runs))
