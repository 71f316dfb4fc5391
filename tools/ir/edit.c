// SPDX-License-Identifier: MIT
/* Steps that several passes take. */
#include <llvm-c/Comdat.h>

#include "module.h"

unsigned int attribute_kind(const char *name)
{
	return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool calls(LLVMValueRef value, const char *prefix)
{
	return LLVMIsACallInst(value) && name_starts_with(LLVMGetCalledValue(value), prefix);
}

LLVMValueRef function_of(LLVMBuilderRef builder)
{
	return LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
}

LLVMModuleRef module_of(LLVMBuilderRef builder)
{
	return LLVMGetGlobalParent(function_of(builder));
}

/* Backwards, so that a visit does not meet what it has built, and may erase what follows. */
static void visit_function(LLVMBuilderRef builder, LLVMValueRef function, visitor *visit,
			   const void *context)
{
	for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
	     block = LLVMGetNextBasicBlock(block)) {
		for (LLVMValueRef at = LLVMGetLastInstruction(block), before; at; at = before) {
			before = LLVMGetPreviousInstruction(at);
			LLVMPositionBuilderBefore(builder, at);
			visit(builder, at, context);
		}
	}
}

void visit_instructions(LLVMModuleRef module, visitor *visit, const void *context)
{
	LLVMBuilderRef builder = LLVMCreateBuilder();

	for_each_function(function, module)
		visit_function(builder, function, visit, context);
	LLVMDisposeBuilder(builder);
}

LLVMValueRef build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments,
			     unsigned int count)
{
	unsigned int id = LLVMLookupIntrinsicID(name, strlen(name));
	LLVMTypeRef type = count ? LLVMTypeOf(arguments[0]) : NULL;
	LLVMValueRef function = LLVMGetIntrinsicDeclaration(module_of(builder), id, &type,
							    LLVMIntrinsicIsOverloaded(id));

	return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count,
			      "");
}

LLVMValueRef build_variable(LLVMBuilderRef builder, LLVMTypeRef type)
{
	LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function_of(builder));
	LLVMBuilderRef at_entry = LLVMCreateBuilder();
	LLVMValueRef variable;

	LLVMPositionBuilderBefore(at_entry, LLVMGetFirstInstruction(entry));
	variable = LLVMBuildAlloca(at_entry, type, "");
	LLVMDisposeBuilder(at_entry);
	return variable;
}

void replace_instruction(LLVMValueRef old, LLVMValueRef value)
{
	LLVMReplaceAllUsesWith(old, value);
	LLVMInstructionEraseFromParent(old);
}

static void copy_metadata(LLVMValueRef from, LLVMValueRef to)
{
	size_t count;
	LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);

	for (unsigned int i = 0; i < count; i++)
		LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
				      LLVMValueMetadataEntriesGetMetadata(entries, i));
	LLVMDisposeValueMetadataEntries(entries);
}

void replace_global(LLVMValueRef old, LLVMValueRef global)
{
	char *name = need(strdup(name_of(old)));

	LLVMSetLinkage(global, LLVMGetLinkage(old));
	LLVMSetVisibility(global, LLVMGetVisibility(old));
	LLVMSetComdat(global, LLVMGetComdat(old));
	LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(global, LLVMTypeOf(old)));
	if (LLVMIsAFunction(old)) {
		copy_metadata(old, global);
		LLVMDeleteFunction(old);
	} else {
		LLVMDeleteGlobal(old);
	}
	LLVMSetValueName2(global, name, strlen(name));
	free(name);
}
