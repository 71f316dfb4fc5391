// SPDX-License-Identifier: MIT
/* A stored OpenCL program binary loads, describes its kernel, and runs as precisely as it did. */
#include <float.h>
#include <math.h>

#include "harness.h"
#include "stored.h"

#define NR_INPUTS 16384

static unsigned char binary[1 << 17];

static cl_program from_binary(size_t size)
{
	const unsigned char *binaries[] = { binary };
	cl_program program = keep(MAKE(clCreateProgramWithBinary, cl.context, 1, cl.devices, &size,
				       binaries, NULL),
				  clReleaseProgram);

	OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	return program;
}

static cl_program from_file(const char *path)
{
	start();
	return from_binary(read_stored(path, binary, sizeof(binary)));
}

static void version_1_runs(void)
{
	cl_program program = from_file("tests/stored/opencl-1.binary");
	int numbers[8] = { 0, 1, 2, 3, 4, 5, 6, 7 }, factor = 10;
	cl_kernel kernel;
	cl_mem buffer;
	char name[16];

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

static double reciprocal_root(double x)
{
	return 1 / sqrt(x);
}

static double power_of_ten(double x)
{
	return pow(10, x);
}

/* In the order of math.cl. The bounds are OpenCL's, but for the two that a GPU's would meet. */
static const struct {
	const char *name;
	double (*exact)(double x);
	double ulps;
} functions[] = {
	{ "log", log, 3 }, { "log2", log2, 3 },		 { "exp2", exp2, 1 },
	{ "exp", exp, 3 }, { "exp10", power_of_ten, 3 }, { "rsqrt", reciprocal_root, 1.5 },
};

/* Numbers near 1, exponents up to both ends of the range, and floats of every size. */
static float input(unsigned int i)
{
	static const float special[] = { 0, -0.0f, 1, -1, INFINITY, -INFINITY, NAN, FLT_MAX };
	double fraction = 2 * drand48() - 1;

	if (i < ARRAY_SIZE(special))
		return special[i];
	if (i % 3 == 0)
		return 1 + ldexp(fraction, -(int)(i % 23));
	return i % 3 == 1 ? 160 * fraction : ldexp(fabs(fraction), (int)(i % 277) - 149);
}

static double error_in_ulps(float got, double want)
{
	if (got == (float)want || (isnan(got) && isnan(want)))
		return 0;
	return fabs(got - want) / ldexp(FLT_EPSILON, ilogb(fmax(fabs(want), FLT_MIN)));
}

static void check_precision(cl_program program)
{
	static float inputs[NR_INPUTS], results[NR_INPUTS][ARRAY_SIZE(functions)];
	cl_kernel kernel = new_kernel(program, "functions");
	cl_mem in, out = new_buffer(sizeof(results), NULL);

	for (unsigned int i = 0; i < NR_INPUTS; i++)
		inputs[i] = input(i);
	in = new_buffer(sizeof(inputs), inputs);
	ARG(kernel, 0, in);
	ARG(kernel, 1, out);
	run(kernel, NR_INPUTS, 64);
	read_buffer(out, results, sizeof(results));
	for (size_t f = 0; f < ARRAY_SIZE(functions); f++) {
		for (unsigned int i = 0; i < NR_INPUTS; i++) {
			double error = error_in_ulps(results[i][f], functions[f].exact(inputs[i]));

			if (!(error <= functions[f].ulps))
				printf("# %s(%a) is %g ulps off\n", functions[f].name, inputs[i],
				       error);
			CHECK(error <= functions[f].ulps);
		}
	}
}

static void version_1_keeps_its_precision(void)
{
	check_precision(from_file("tests/stored/opencl-1-math.binary"));
}

static size_t store(cl_program program)
{
	size_t size = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
	unsigned char *binaries[] = { binary };

	CHECK(size <= sizeof(binary));
	OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binaries), binaries, NULL));
	return size;
}

static void version_1_is_converted_once(void)
{
	size_t size = store(from_file("tests/stored/opencl-1-math.binary"));
	cl_program again = from_binary(size);

	CHECK_EQ(store(again), size);
	check_precision(again);
}

TAP_MAIN(TAP_CASE(version_1_runs), TAP_CASE(version_1_keeps_its_precision),
	 TAP_CASE(version_1_is_converted_once))
