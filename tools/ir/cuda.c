// SPDX-License-Identifier: MIT
/* cuda-ir: adds to a file of bitcode, in place, what vgpu-cc needs and clang does not make. */
#include <errno.h>

#include "cuda.h"

static const char usage[] = "usage: cuda-ir device BITCODE\n"
			    "       cuda-ir host BITCODE [SYMBOLS]\n"
			    "vgpu-cc runs this. A file of SYMBOLS makes the object relocatable.\n";

static FILE *open_file(const char *path, const char *mode)
{
	FILE *file = fopen(path, mode);

	if (!file)
		die("cannot open %s: %m", path);
	return file;
}

LLVMValueRef support_function(LLVMModuleRef module, const char *name)
{
	LLVMValueRef function = LLVMGetNamedFunction(module, name);

	if (!function)
		die("the host code lacks %s, which vgpu's cuda_runtime.h defines", name);
	return function;
}

static void edit_device(LLVMModuleRef module)
{
	mark_managed_variables(module);
}

static void edit_host(LLVMModuleRef module, const char *symbols_path)
{
	redirect_managed_variables(module);
	if (symbols_path) {
		FILE *symbols = open_file(symbols_path, "r");

		register_in_common(module);
		mirror_device_symbols(module, symbols);
		fclose(symbols);
	}
}

int main(int argc, char **argv)
{
	bool device = argc == 3 && !strcmp(argv[1], "device");
	bool host = (argc == 3 || argc == 4) && !strcmp(argv[1], "host");
	LLVMModuleRef module;

	if (!device && !host) {
		fputs(usage, stderr);
		return 2;
	}
	/* Its errors are about the user's source, and the user ran vgpu-cc. */
	program_invocation_short_name = "vgpu-cc";
	module = module_read(argv[2]);
	if (device)
		edit_device(module);
	else
		edit_host(module, argv[3]);
	module_write(module, open_file(argv[2], "w"));
	return 0;
}
