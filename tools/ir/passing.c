// SPDX-License-Identifier: MIT
/*
 * Has arguments and results passed as plain integers where LLVM would lose some of their bytes.
 *
 * LLVM passes a struct member by member, and knows a union as a struct with one of its members. So
 * what lies in that member's padding is lost. It also cannot pass a vector of two bytes.
 * The integers have the same size and alignment, so the PTX of the function's head keeps its layout.
 */
#include "device.h"

#define MAX_WORD_SIZE 8

struct passing {
	LLVMTargetDataRef layout;
	bool (*is_foreign)(LLVMValueRef callee);
};

static bool is_byte_pair(LLVMTypeRef type)
{
	return type == LLVMVectorType(LLVMInt8Type(), 2);
}

/* Padding counts only where @all_bytes matter, which they do inside any union. */
static bool loses_bytes(LLVMTargetDataRef layout, LLVMTypeRef type, bool all_bytes)
{
	unsigned long long size = 0;

	if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
		return loses_bytes(layout, LLVMGetElementType(type), all_bytes);
	if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
		return is_byte_pair(type) ||
		       (all_bytes &&
			LLVMSizeOfTypeInBits(layout, type) != 8 * LLVMABISizeOfType(layout, type));
	all_bytes |= !strncmp(LLVMGetStructName(type) ?: "", "union.", strlen("union."));
	for (unsigned int i = 0; i < LLVMCountStructElementTypes(type); i++) {
		LLVMTypeRef member = LLVMStructGetTypeAtIndex(type, i);

		if (loses_bytes(layout, member, all_bytes))
			return true;
		size += LLVMABISizeOfType(layout, member);
	}
	return all_bytes && size != LLVMABISizeOfType(layout, type);
}

/* The type to pass in place of @type, which is most often that itself. */
static LLVMTypeRef carrier(LLVMTargetDataRef layout, LLVMTypeRef type, bool all_bytes)
{
	unsigned int word;

	if (!LLVMTypeIsSized(type) || !loses_bytes(layout, type, all_bytes))
		return type;
	if (is_byte_pair(type))
		return LLVMInt16Type();
	word = LLVMABIAlignmentOfType(layout, type);
	if (word > MAX_WORD_SIZE)
		word = MAX_WORD_SIZE;
	return LLVMArrayType2(LLVMIntType(8 * word), LLVMABISizeOfType(layout, type) / word);
}

static LLVMTypeRef carrying_signature(LLVMTargetDataRef layout, LLVMTypeRef signature)
{
	unsigned int count = LLVMCountParamTypes(signature);
	LLVMTypeRef *types = need(calloc(count + 1, sizeof(*types)));

	LLVMGetParamTypes(signature, types);
	for (unsigned int i = 0; i < count; i++)
		types[i] = carrier(layout, types[i], false);
	signature = LLVMFunctionType(carrier(layout, LLVMGetReturnType(signature), false), types,
				     count, LLVMIsFunctionVarArg(signature));
	free(types);
	return signature;
}

/* A struct argument is a pointer whose attribute "byval" has the type to copy. */
static LLVMAttributeRef carrying_attribute(LLVMTargetDataRef layout, LLVMAttributeRef attribute)
{
	unsigned int byval = attribute_kind("byval");

	if (!LLVMIsTypeAttribute(attribute) || LLVMGetEnumAttributeKind(attribute) != byval)
		return attribute;
	return LLVMCreateTypeAttribute(LLVMGetGlobalContext(), byval,
				       carrier(layout, LLVMGetTypeAttributeValue(attribute), true));
}

/* Both are calls or both functions, with @count arguments. They may be the same. */
static void carry_attributes(LLVMTargetDataRef layout, LLVMValueRef from, LLVMValueRef to,
			     int count)
{
	bool call = LLVMIsACallInst(from);

	for (int at = LLVMAttributeFunctionIndex; at <= count; at++) {
		unsigned int length = (call ? LLVMGetCallSiteAttributeCount :
					      LLVMGetAttributeCountAtIndex)(from, at);
		LLVMAttributeRef *list = need(calloc(length + 1, sizeof(*list)));

		(call ? LLVMGetCallSiteAttributes : LLVMGetAttributesAtIndex)(from, at, list);
		for (unsigned int i = 0; i < length; i++) {
			LLVMAttributeRef attribute = carrying_attribute(layout, list[i]);

			if (to != from || attribute != list[i])
				(call ? LLVMAddCallSiteAttribute :
					LLVMAddAttributeAtIndex)(to, at, attribute);
		}
		free(list);
	}
}

static LLVMValueRef build_aligned_load(LLVMBuilderRef builder, LLVMTypeRef type,
				       LLVMValueRef pointer, unsigned int alignment)
{
	LLVMValueRef load = LLVMBuildLoad2(builder, type, pointer, "");

	LLVMSetAlignment(load, alignment);
	return load;
}

/* The bytes of @value as a @type. clang loads a struct just before it returns it. */
static LLVMValueRef reinterpret(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
	LLVMValueRef room;

	if (LLVMTypeOf(value) == type)
		return value;
	if (is_byte_pair(type) || is_byte_pair(LLVMTypeOf(value)))
		return LLVMBuildBitCast(builder, value, type, "");
	if (LLVMIsALoadInst(value))
		return build_aligned_load(builder, type, LLVMGetOperand(value, 0),
					  LLVMGetAlignment(value));
	room = build_variable(builder, LLVMTypeOf(value));
	LLVMSetAlignment(LLVMBuildStore(builder, value, room), 1);
	return build_aligned_load(builder, type, room, 1);
}

/*
 * clang stores a struct that @call returns, whole or member by member. This stores @result there
 * instead, padding and all.
 */
static void store_result(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef result)
{
	for_each_use(use, call) {
		LLVMValueRef user = LLVMGetUser(use), store = user;
		bool member = LLVMIsAExtractValueInst(user) && LLVMGetFirstUse(user);

		if (member)
			store = LLVMGetUser(LLVMGetFirstUse(user));
		if (!LLVMIsAStoreInst(store))
			continue;
		if (member && LLVMGetIndices(user)[0])
			LLVMInstructionEraseFromParent(store);
		else
			LLVMSetOperand(store, 0, result);
	}
}

static bool is_fixed(const struct passing *passing, LLVMValueRef callee)
{
	return LLVMIsAInlineAsm(callee) || name_starts_with(callee, "llvm.") ||
	       (passing->is_foreign && passing->is_foreign(callee));
}

static void retype_call(LLVMBuilderRef builder, LLVMValueRef call, const void *context)
{
	const struct passing *passing = context;
	LLVMValueRef callee, *arguments, result;
	LLVMTypeRef signature;
	int count;

	if (!LLVMIsACallInst(call))
		return;
	callee = LLVMGetCalledValue(call);
	if (is_fixed(passing, callee))
		return;
	count = LLVMGetNumArgOperands(call);
	signature = carrying_signature(passing->layout, LLVMGetCalledFunctionType(call));
	if (signature == LLVMGetCalledFunctionType(call)) {
		carry_attributes(passing->layout, call, call, count);
		return;
	}
	arguments = need(calloc(count + 1, sizeof(*arguments)));
	for (int i = 0; i < count; i++) {
		LLVMValueRef argument = LLVMGetOperand(call, i);

		arguments[i] = reinterpret(builder, argument,
					   carrier(passing->layout, LLVMTypeOf(argument), false));
	}
	result = LLVMBuildCall2(builder, signature, callee, arguments, count, "");
	free(arguments);
	LLVMSetInstructionCallConv(result, LLVMGetInstructionCallConv(call));
	carry_attributes(passing->layout, call, result, count);
	store_result(builder, call, result);
	replace_instruction(call, reinterpret(builder, result, LLVMTypeOf(call)));
}

static void move_body(LLVMValueRef from, LLVMValueRef to)
{
	LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(to));
	LLVMBuilderRef builder = LLVMCreateBuilder();
	LLVMBasicBlockRef block;

	while ((block = LLVMGetFirstBasicBlock(from))) {
		LLVMValueRef end = LLVMGetBasicBlockTerminator(block);

		LLVMRemoveBasicBlockFromParent(block);
		LLVMAppendExistingBasicBlock(to, block);
		if (!LLVMIsAReturnInst(end) || !LLVMGetNumOperands(end))
			continue;
		LLVMPositionBuilderBefore(builder, end);
		LLVMSetOperand(end, 0, reinterpret(builder, LLVMGetOperand(end, 0), result));
	}
	LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(to)));
	for (unsigned int i = 0; i < LLVMCountParams(from); i++) {
		LLVMValueRef old = LLVMGetParam(from, i);

		LLVMReplaceAllUsesWith(old,
				       reinterpret(builder, LLVMGetParam(to, i), LLVMTypeOf(old)));
	}
	LLVMDisposeBuilder(builder);
}

/* A function's type cannot be changed, so a new function takes its place. */
static void retype_function(LLVMTargetDataRef layout, LLVMValueRef old)
{
	LLVMTypeRef signature = carrying_signature(layout, LLVMGlobalGetValueType(old));
	LLVMValueRef function = old;

	if (signature != LLVMGlobalGetValueType(old))
		function = LLVMAddFunction(LLVMGetGlobalParent(old), "", signature);
	carry_attributes(layout, old, function, LLVMCountParams(old));
	if (function == old)
		return;
	LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(old));
	if (!LLVMIsDeclaration(old))
		move_body(old, function);
	replace_global(old, function);
}

void pass_whole_values(LLVMModuleRef module, bool (*is_foreign)(LLVMValueRef callee))
{
	const struct passing passing = { LLVMGetModuleDataLayout(module), is_foreign };

	visit_instructions(module, retype_call, &passing);
	for_each_function(function, module)
		if (!is_fixed(&passing, function))
			retype_function(passing.layout, function);
}
