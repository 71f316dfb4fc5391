// SPDX-License-Identifier: MIT
/* Programs, libraries and the device link. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cc.h"

/* Shaped like NVIDIA's toolkit. In its lib64/, each of CUDA's libraries leads to ours. */
static const char *toolkit(const struct options *opt)
{
	return format("%s/lib/vgpu/toolkit", opt->root);
}

/* The lines of `nvcc -v` from which CMake learns the toolkit's place and the default target. */
void describe_toolkit(const struct options *opt)
{
	const char *top = toolkit(opt), *path = getenv("PATH");

	fprintf(stderr, "#$ TOP=%s\n", top);
	fprintf(stderr, "#$ PATH=%s\n", path ? path : "");
	fprintf(stderr, "#$ INCLUDES=\"-I%s/include\"\n", top);
	fprintf(stderr,
		strpbrk(top, " \t") ? "#$ LIBRARIES=\"-L%s/lib64\"\n" : "#$ LIBRARIES=-L%s/lib64\n",
		top);
	fprintf(stderr, "#$ TARGET= -arch compute_%s\n", target_name(opt->targets[0]));
}

void link_program(const struct options *opt, const struct words *inputs, const char *output)
{
	struct words command = {};

	ADD(&command, find_host_compiler(opt));
	ADD_ALL(&command, &opt->host);
	/* A sanitized libcudart needs the sanitizer's runtime in the program. */
	if (*VGPU_SANITIZE)
		ADD(&command, "-fsanitize=" VGPU_SANITIZE);
	/* First, so that a makefile's -L/usr/local/cuda/lib64 cannot bring NVIDIA's runtime. */
	ADD(&command, format("-L%s/lib64", toolkit(opt)));
	ADD_ALL(&command, &opt->link);
	ADD(&command, "-o", output, "-Wl,--start-group");
	ADD_ALL(&command, inputs);
	if (!opt->no_cudart)
		ADD(&command, "-lcudadevrt", "-lcudart_static");
	ADD(&command, "-Wl,--end-group", "-lstdc++", "-lm", "-lpthread", "-ldl");
	/* DT_RPATH, unlike DT_RUNPATH, wins over a toolkit on LD_LIBRARY_PATH. */
	ADD(&command, "-Xlinker", format("-rpath=%s/lib/vgpu", opt->root),
	    "-Wl,--disable-new-dtags");
	run(opt, &command);
}

/* Device code is linked when it is loaded, so the object that nvcc would make here is empty. */
void link_device_code(const struct options *opt, const char *output)
{
	struct words command = {};

	ADD(&command, find_clang(), "-x", "c", "-c", "/dev/null", "-o", output);
	run(opt, &command);
}

void make_library(const struct options *opt, const struct words *inputs, const char *output)
{
	struct words command = {};

	if (!opt->dry_run)
		unlink(output);
	ADD(&command, "ar", "qcs", output);
	for (size_t i = 0; i < inputs->count; i++)
		if (inputs->at[i][0] != '-')
			ADD(&command, inputs->at[i]);
	run(opt, &command);
}
