// SPDX-License-Identifier: MIT
/* cuda-ir: adds to a file of bitcode, in place, what vgpu-cc needs and clang does not make. */
#include <errno.h>

#include "cuda.h"
#include "device.h"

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

bool is_in_section(LLVMValueRef value, const char *section)
{
	return LLVMIsAGlobalObject(value) && !strcmp(LLVMGetSection(value) ?: "", section);
}

/* vgpu-cc has let __host__ __device__ functions call these, which the device does not have. */
static void trap_host_call(LLVMBuilderRef builder, LLVMValueRef call, const void *unused)
{
	if (!LLVMIsACallInst(call) || !is_in_section(LLVMGetCalledValue(call), "vgpu_host"))
		return;
	build_intrinsic(builder, "llvm.trap", NULL, 0);
	if (LLVMGetFirstUse(call))
		LLVMReplaceAllUsesWith(call, LLVMConstNull(LLVMTypeOf(call)));
	LLVMInstructionEraseFromParent(call);
}

static void edit_device(LLVMModuleRef module)
{
	visit_instructions(module, trap_host_call, NULL);
	define_behaviour(module);
	pass_whole_values(module, NULL);
	note_directives(module);
	mark_grid_constants(module);
	read_positions(module);
	join_static_variables(module);
	move_to_global_memory(module);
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
