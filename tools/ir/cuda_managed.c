// SPDX-License-Identifier: MIT
/*
 * __managed__ variables, which clang has only for HIP. Our header makes one a __device__ variable
 * in a section of its own, and these passes do the rest.
 *
 * Its address is known only once the module is loaded. So in host code it becomes a slot that holds
 * the address, and `x = 1` becomes `*(int *)__vgpu_managed(&slot_of_x) = 1`.
 */
#include "cuda.h"

static bool is_managed(LLVMValueRef value)
{
	return is_in_section(value, "vgpu_managed");
}

/* For this annotation LLVM writes .attribute(.managed) in the PTX. */
void mark_managed_variables(LLVMModuleRef device)
{
	for_each_variable(variable, device) {
		LLVMValueRef fields[] = { variable, LLVMMDString("managed", strlen("managed")),
					  LLVMConstInt(LLVMInt32Type(), 1, false) };

		if (is_managed(variable))
			LLVMAddNamedMetadataOperand(device, "nvvm.annotations",
						    LLVMMDNode(fields, ARRAY_SIZE(fields)));
	}
}

static LLVMValueRef build_address(LLVMBuilderRef builder, LLVMValueRef variable);
static bool moves(LLVMValueRef value);

static const struct redirection managed = { moves, build_address };

/* For `int *local[] = { &x }`, clang makes a hidden constant to copy from. */
static bool is_hidden_initialiser(LLVMValueRef value)
{
	return LLVMIsAGlobalVariable(value) && name_starts_with(value, "__const.") &&
	       address_in(&managed, LLVMGetInitializer(value));
}

static bool moves(LLVMValueRef value)
{
	return is_managed(value) || is_hidden_initialiser(value);
}

static LLVMValueRef build_address(LLVMBuilderRef builder, LLVMValueRef variable)
{
	LLVMValueRef lookup = support_function(module_of(builder), "__vgpu_managed"), copy;

	if (is_managed(variable))
		return LLVMBuildCall2(builder, LLVMGlobalGetValueType(lookup), lookup, &variable, 1,
				      "");
	copy = build_variable(builder, LLVMGlobalGetValueType(variable));
	LLVMSetAlignment(copy, LLVMGetAlignment(variable));
	LLVMBuildStore(builder, build_value(builder, &managed, LLVMGetInitializer(variable)), copy);
	return copy;
}

static void refuse_initialiser(LLVMValueRef global, LLVMValueRef value)
{
	LLVMValueRef variable = address_in(&managed, value);

	if (variable)
		die("the address of the __managed__ variable %s is not a constant, so it cannot initialise %s",
		    name_of(variable), name_of(global));
}

/* These lists only keep their members from being optimised away. */
static bool is_keep_list(LLVMValueRef variable)
{
	return name_starts_with(variable, "llvm.") ||
	       !strcmp(name_of(variable), "__clang_gpu_used_external");
}

static void refuse_static_addresses(LLVMModuleRef host)
{
	for_each_variable(variable, host)
		if (LLVMGetInitializer(variable) && !is_keep_list(variable) &&
		    !is_hidden_initialiser(variable))
			refuse_initialiser(variable, LLVMGetInitializer(variable));
	for_each_alias(alias, host)
		refuse_initialiser(alias, LLVMAliasGetAliasee(alias));
}

static bool registers_managed(LLVMValueRef instruction)
{
	return calls(instruction, "__cudaRegisterVar") && LLVMGetNumArgOperands(instruction) > 1 &&
	       is_managed(LLVMGetOperand(instruction, 1));
}

static void redirect_instruction(LLVMBuilderRef builder, LLVMValueRef instruction, const void *how)
{
	/*
	 * Two calls are about the slot itself. A phi can have put a lookup into a block that is
	 * still to be visited. A call's last operand is its callee.
	 */
	if (registers_managed(instruction))
		LLVMSetOperand(instruction, LLVMGetNumOperands(instruction) - 1,
			       support_function(module_of(builder), "__vgpu_register_managed"));
	else if (!calls(instruction, "__vgpu_managed"))
		redirect_operands(builder, instruction, how);
}

/* A variable's type cannot be changed, so the slot is a new one. */
static void replace_with_slot(LLVMModuleRef host, LLVMValueRef variable)
{
	LLVMTypeRef pointer = LLVMTypeOf(variable);
	LLVMValueRef slot = LLVMAddGlobal(host, pointer, "");

	if (!LLVMIsDeclaration(variable))
		LLVMSetInitializer(slot, LLVMConstNull(pointer));
	replace_global(variable, slot);
}

void redirect_managed_variables(LLVMModuleRef host)
{
	refuse_static_addresses(host);
	visit_instructions(host, redirect_instruction, &managed);
	for_each_variable(variable, host)
		if (is_hidden_initialiser(variable))
			LLVMDeleteGlobal(variable);
	for_each_variable(variable, host)
		if (is_managed(variable))
			replace_with_slot(host, variable);
}
