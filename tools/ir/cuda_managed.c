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
	return LLVMIsAGlobalVariable(value) && !strcmp(LLVMGetSection(value) ?: "", "vgpu_managed");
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

/* A managed variable whose address is @value or a part of that constant, or NULL. */
static LLVMValueRef managed_in(LLVMValueRef value)
{
	LLVMValueRef found = NULL;

	if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value))
		return is_managed(value) ? value : NULL;
	for (int i = 0; !found && i < LLVMGetNumOperands(value); i++)
		found = managed_in(LLVMGetOperand(value, i));
	return found;
}

static void refuse_initialiser(LLVMValueRef global, LLVMValueRef value)
{
	LLVMValueRef variable = managed_in(value);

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
		if (LLVMGetInitializer(variable) && !is_keep_list(variable))
			refuse_initialiser(variable, LLVMGetInitializer(variable));
	for_each_alias(alias, host)
		refuse_initialiser(alias, LLVMAliasGetAliasee(alias));
}

static LLVMValueRef build_aggregate(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef *parts,
				    unsigned int count)
{
	LLVMValueRef whole = LLVMGetPoison(type);

	for (unsigned int i = 0; i < count; i++) {
		LLVMValueRef index = LLVMConstInt(LLVMInt32Type(), i, false);

		if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
			whole = LLVMBuildInsertElement(builder, whole, parts[i], index, "");
		else
			whole = LLVMBuildInsertValue(builder, whole, parts[i], i, "");
	}
	return whole;
}

/* Builds the instructions that do to @parts what @constant does to its operands. */
static LLVMValueRef build_like(LLVMBuilderRef builder, LLVMValueRef constant, LLVMValueRef *parts,
			       unsigned int count)
{
	LLVMOpcode opcode;

	if (!LLVMIsAConstantExpr(constant))
		return build_aggregate(builder, LLVMTypeOf(constant), parts, count);
	opcode = LLVMGetConstOpcode(constant);
	switch (opcode) {
	case LLVMGetElementPtr:
		return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(constant), parts[0],
				     parts + 1, count - 1, "");
	case LLVMTrunc:
	case LLVMPtrToInt:
	case LLVMIntToPtr:
	case LLVMBitCast:
	case LLVMAddrSpaceCast:
		return LLVMBuildCast(builder, opcode, parts[0], LLVMTypeOf(constant), "");
	case LLVMAdd:
	case LLVMSub:
	case LLVMMul:
	case LLVMXor:
		return LLVMBuildBinOp(builder, opcode, parts[0], parts[1], "");
	default:
		die("the address of the __managed__ variable %s is used in a kind of constant that is not supported",
		    name_of(managed_in(constant)));
	}
}

/* Returns what computes @value, such as `&table[2]`, from the addresses at run time. */
static LLVMValueRef build_value(LLVMBuilderRef builder, LLVMValueRef value)
{
	LLVMValueRef *parts;
	int count;

	if (!managed_in(value))
		return value;
	if (is_managed(value)) {
		LLVMValueRef lookup = support_function(LLVMGetGlobalParent(value),
						       "__vgpu_managed");

		return LLVMBuildCall2(builder, LLVMGlobalGetValueType(lookup), lookup, &value, 1,
				      "");
	}
	count = LLVMGetNumOperands(value);
	parts = need(calloc(count, sizeof(*parts)));
	for (int i = 0; i < count; i++)
		parts[i] = build_value(builder, LLVMGetOperand(value, i));
	value = build_like(builder, value, parts, count);
	free(parts);
	return value;
}

/* A phi's operand is computed in the block that it comes from, once for all edges from there. */
static void redirect_phi_operand(LLVMBuilderRef builder, LLVMValueRef phi, unsigned int index)
{
	LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, index);
	LLVMValueRef value;

	LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(from));
	value = build_value(builder, LLVMGetIncomingValue(phi, index));
	for (unsigned int i = index; i < LLVMCountIncoming(phi); i++)
		if (LLVMGetIncomingBlock(phi, i) == from)
			LLVMSetOperand(phi, i, value);
}

static bool registers_managed(LLVMValueRef instruction)
{
	return LLVMIsACallInst(instruction) &&
	       !strcmp(name_of(LLVMGetCalledValue(instruction)), "__cudaRegisterVar") &&
	       LLVMGetNumArgOperands(instruction) > 1 && is_managed(LLVMGetOperand(instruction, 1));
}

static void redirect_operands(LLVMModuleRef host, LLVMBuilderRef builder, LLVMValueRef instruction)
{
	int count = LLVMGetNumOperands(instruction);

	/* This call is about the slot itself. A call's last operand is its callee. */
	if (registers_managed(instruction)) {
		LLVMSetOperand(instruction, count - 1,
			       support_function(host, "__vgpu_register_managed"));
		return;
	}
	for (int i = 0; i < count; i++) {
		LLVMValueRef operand = LLVMGetOperand(instruction, i);

		if (!managed_in(operand))
			continue;
		if (LLVMIsAPHINode(instruction)) {
			redirect_phi_operand(builder, instruction, i);
		} else {
			LLVMPositionBuilderBefore(builder, instruction);
			LLVMSetOperand(instruction, i, build_value(builder, operand));
		}
	}
}

/* A phi can have put one into a block that is still to be visited. */
static bool is_lookup(LLVMValueRef instruction)
{
	return LLVMIsACallInst(instruction) &&
	       !strcmp(name_of(LLVMGetCalledValue(instruction)), "__vgpu_managed");
}

static void redirect_uses(LLVMModuleRef host, LLVMBuilderRef builder, LLVMValueRef function)
{
	for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
	     block = LLVMGetNextBasicBlock(block)) {
		for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
		     at = LLVMGetNextInstruction(at))
			if (!is_lookup(at))
				redirect_operands(host, builder, at);
	}
}

/* A variable's type cannot be changed, so the slot is a new one that takes over its name. */
static void replace_with_slot(LLVMModuleRef host, LLVMValueRef variable)
{
	LLVMTypeRef pointer = LLVMTypeOf(variable);
	LLVMValueRef slot = LLVMAddGlobal(host, pointer, "");
	char *name = need(strdup(name_of(variable)));

	if (!LLVMIsDeclaration(variable))
		LLVMSetInitializer(slot, LLVMConstNull(pointer));
	LLVMSetLinkage(slot, LLVMGetLinkage(variable));
	LLVMSetVisibility(slot, LLVMGetVisibility(variable));
	LLVMReplaceAllUsesWith(variable, slot);
	LLVMDeleteGlobal(variable);
	LLVMSetValueName2(slot, name, strlen(name));
	free(name);
}

void redirect_managed_variables(LLVMModuleRef host)
{
	LLVMBuilderRef builder;

	refuse_static_addresses(host);
	builder = LLVMCreateBuilder();
	for_each_function(function, host)
		redirect_uses(host, builder, function);
	LLVMDisposeBuilder(builder);

	for (LLVMValueRef variable = LLVMGetFirstGlobal(host), next; variable; variable = next) {
		next = LLVMGetNextGlobal(variable);
		if (is_managed(variable))
			replace_with_slot(host, variable);
	}
}
