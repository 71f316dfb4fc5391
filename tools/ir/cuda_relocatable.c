// SPDX-License-Identifier: MIT
/* What lets any linker link an object with relocatable device code, with no device link before. */
#include "cuda.h"

/*
 * clang has the object register itself through a function that a device link must generate. It
 * calls one common function instead, which finds the fatbins of all objects in one section.
 */
void register_in_common(LLVMModuleRef host)
{
	LLVMValueRef wrapper = LLVMGetNamedGlobal(host, "__cuda_fatbin_wrapper");

	if (!wrapper)
		return;
	LLVMSetSection(wrapper, "vgpu_fatbins");
	/* The name by which the generated function would find it is not unique in a program. */
	for_each_alias(alias, host)
		if (LLVMAliasGetAliasee(alias) == wrapper)
			LLVMSetLinkage(alias, LLVMPrivateLinkage);
	for_each_function(function, host)
		if (LLVMIsDeclaration(function) &&
		    name_starts_with(function, "__cudaRegisterLinkedBinary"))
			LLVMReplaceAllUsesWith(
				function, support_function(host, "__vgpu_register_relocatable"));
}

/*
 * The host's linker takes an object from an archive only for a symbol that it lacks. So each device
 * function and variable that the object offers or needs gets a symbol of its own.
 */
void mirror_device_symbols(LLVMModuleRef host, FILE *symbols)
{
	char sign, *name, *assembly;
	size_t size;
	FILE *out = need(open_memstream(&assembly, &size));

	while (fscanf(symbols, " %c%ms", &sign, &name) == 2) {
		if (sign == '+')
			fprintf(out, ".weak device.%s; .set device.%s, 0\n", name, name);
		else
			fprintf(out, ".globl device.%s\n", name);
		free(name);
	}
	if (fclose(out))
		need(NULL);
	LLVMAppendModuleInlineAsm(host, assembly, size);
	free(assembly);
}
