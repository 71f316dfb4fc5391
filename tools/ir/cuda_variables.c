// SPDX-License-Identifier: MIT
/* The variables of device code that clang does not make as nvcc does. */
#include "cuda.h"

#define GLOBAL_SPACE 1

/* The special register of threadIdx or its like, given the generic pointer to that; or NULL. */
static const char *position_register(LLVMValueRef pointer)
{
	static const char *const positions[][2] = {
		{ "threadIdx", "tid" },
		{ "blockIdx", "ctaid" },
		{ "blockDim", "ntid" },
		{ "gridDim", "nctaid" },
	};
	LLVMValueRef variable;

	if (!LLVMIsAConstantExpr(pointer) || LLVMGetConstOpcode(pointer) != LLVMAddrSpaceCast)
		return NULL;
	variable = LLVMGetOperand(pointer, 0);
	for (size_t i = 0; i < ARRAY_SIZE(positions); i++)
		if (!strcmp(name_of(variable), positions[i][0]))
			return positions[i][1];
	return NULL;
}

static bool is_position(LLVMValueRef pointer)
{
	return position_register(pointer);
}

static LLVMValueRef build_position(LLVMBuilderRef builder, LLVMValueRef pointer)
{
	LLVMTypeRef type = LLVMArrayType2(LLVMInt32Type(), 3);
	LLVMValueRef axes = LLVMGetPoison(type), copy = build_variable(builder, type);

	for (unsigned int i = 0; i < 3; i++) {
		char name[64];

		snprintf(name, sizeof(name), "llvm.nvvm.read.ptx.sreg.%s.%c",
			 position_register(pointer), "xyz"[i]);
		axes = LLVMBuildInsertValue(builder, axes, build_intrinsic(builder, name, NULL, 0),
					    i, "");
	}
	LLVMBuildStore(builder, axes, copy);
	return copy;
}

/*
 * The header declares threadIdx and its like as ordinary variables, so that they have CUDA's types.
 * Each use gets a copy of the registers, which the optimiser reduces to the one that is read.
 */
void read_positions(LLVMModuleRef device)
{
	static const struct redirection positions = { is_position, build_position };

	visit_instructions(device, redirect_operands, &positions);
}

/*
 * In relocatable code, clang renames a static variable once it sees host code use it. Kernels that
 * came earlier in the file keep the first name, which nothing defines.
 */
void join_static_variables(LLVMModuleRef device)
{
	for_each_variable(variable, device) {
		const char *name = name_of(variable);
		const char *suffix = strstr(name, "__static__") ?: strstr(name, "__intern__");
		char *first_name = suffix ? need(strndup(name, suffix - name)) : NULL;
		LLVMValueRef first = first_name ? LLVMGetNamedGlobal(device, first_name) : NULL;

		if (first)
			LLVMReplaceAllUsesWith(first,
					       LLVMConstPointerCast(variable, LLVMTypeOf(first)));
		free(first_name);
	}
}

/* vgpu-cc has declared each `__device__ const` variable __constant__, so that clang keeps it. */
void move_to_global_memory(LLVMModuleRef device)
{
	for_each_variable(variable, device) {
		LLVMValueRef moved;

		if (!is_in_section(variable, "vgpu_global"))
			continue;
		moved = LLVMAddGlobalInAddressSpace(device, LLVMGlobalGetValueType(variable), "",
						    GLOBAL_SPACE);
		LLVMSetInitializer(moved, LLVMGetInitializer(variable));
		LLVMSetAlignment(moved, LLVMGetAlignment(variable));
		LLVMSetExternallyInitialized(moved, LLVMIsExternallyInitialized(variable));
		LLVMSetGlobalConstant(moved, LLVMIsGlobalConstant(variable));
		replace_global(variable, moved);
	}
}
