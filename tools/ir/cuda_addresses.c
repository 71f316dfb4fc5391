// SPDX-License-Identifier: MIT
/*
 * To LLVM a variable's address is a constant, which can be a part of larger constants such as
 * `&table[2]`. This replaces some addresses, and all constants around them, with instructions.
 */
#include "cuda.h"

LLVMValueRef address_in(const struct redirection *how, LLVMValueRef value)
{
	LLVMValueRef found = NULL;

	if (!LLVMIsAConstant(value))
		return NULL;
	if (how->applies(value))
		return value;
	for (int i = 0; !found && !LLVMIsAGlobalValue(value) && i < LLVMGetNumOperands(value); i++)
		found = address_in(how, LLVMGetOperand(value, i));
	return found;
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
		die("%s uses a variable's address in a kind of constant that is not supported",
		    name_of(function_of(builder)));
	}
}

LLVMValueRef build_value(LLVMBuilderRef builder, const struct redirection *how, LLVMValueRef value)
{
	LLVMValueRef *parts;
	int count;

	if (!address_in(how, value))
		return value;
	if (how->applies(value))
		return how->build(builder, value);
	count = LLVMGetNumOperands(value);
	parts = need(calloc(count, sizeof(*parts)));
	for (int i = 0; i < count; i++)
		parts[i] = build_value(builder, how, LLVMGetOperand(value, i));
	value = build_like(builder, value, parts, count);
	free(parts);
	return value;
}

/* A phi's operand is computed in the block that it comes from, once for all edges from there. */
static void redirect_phi_operand(LLVMBuilderRef builder, const struct redirection *how,
				 LLVMValueRef phi, unsigned int index)
{
	LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, index);
	LLVMValueRef value;

	LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(from));
	value = build_value(builder, how, LLVMGetIncomingValue(phi, index));
	for (unsigned int i = index; i < LLVMCountIncoming(phi); i++)
		if (LLVMGetIncomingBlock(phi, i) == from)
			LLVMSetOperand(phi, i, value);
}

void redirect_operands(LLVMBuilderRef builder, LLVMValueRef instruction, const void *how)
{
	for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
		LLVMValueRef operand = LLVMGetOperand(instruction, i);

		if (!address_in(how, operand))
			continue;
		if (LLVMIsAPHINode(instruction))
			redirect_phi_operand(builder, how, instruction, i);
		else
			LLVMSetOperand(instruction, i, build_value(builder, how, operand));
	}
}
