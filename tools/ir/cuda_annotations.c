// SPDX-License-Identifier: MIT
/* The qualifiers of kernels that clang lacks, which api/qualifiers.h makes annotations. */
#include "cuda.h"
#include "directive.h"

/* The fields of an entry of llvm.global.annotations. */
enum {
	ANNOTATED,
	TEXT,
	ARGUMENTS = 4,
};

static const char *text_of(LLVMValueRef variable)
{
	size_t length;

	return LLVMGetAsString(LLVMGetInitializer(variable), &length);
}

static char *spell_directive(LLVMValueRef annotation)
{
	LLVMValueRef holder = LLVMGetOperand(annotation, ARGUMENTS), number;
	LLVMValueRef numbers = LLVMIsAGlobalVariable(holder) ? LLVMGetInitializer(holder) : NULL;
	size_t size;
	char *line;
	FILE *out = need(open_memstream(&line, &size));

	fprintf(out, DIRECTIVE_MARK "%s", text_of(LLVMGetOperand(annotation, TEXT)));
	for (unsigned int i = 0; numbers && (number = LLVMGetAggregateElement(numbers, i)); i++) {
		if (!LLVMIsAConstantInt(number))
			die("the sizes of a cluster must be integers");
		fprintf(out, "%s %llu", i ? "," : "", LLVMConstIntGetZExtValue(number));
	}
	fclose(out);
	return need(line);
}

static void note_directive(LLVMBuilderRef builder, LLVMValueRef kernel, LLVMValueRef annotation)
{
	LLVMTypeRef type = LLVMFunctionType(LLVMVoidType(), NULL, 0, false);
	char *line = spell_directive(annotation);

	LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel)));
	LLVMBuildCall2(builder, type,
		       LLVMGetInlineAsm(type, line, strlen(line), "", 0, true, false,
					LLVMInlineAsmDialectATT, false),
		       NULL, 0, "");
	free(line);
}

/* LLVM cannot write these directives. Each becomes a comment, which vgpu-cc moves to its place. */
void note_directives(LLVMModuleRef device)
{
	LLVMValueRef table = LLVMGetNamedGlobal(device, "llvm.global.annotations"), entry;
	LLVMBuilderRef builder;

	if (!table)
		return;
	builder = LLVMCreateBuilder();
	for (unsigned int i = 0; (entry = LLVMGetAggregateElement(LLVMGetInitializer(table), i));
	     i++) {
		LLVMValueRef kernel = LLVMGetOperand(entry, ANNOTATED);

		if (LLVMIsAFunction(kernel) && !LLVMIsDeclaration(kernel) &&
		    *text_of(LLVMGetOperand(entry, TEXT)) == '.')
			note_directive(builder, kernel, entry);
	}
	LLVMDisposeBuilder(builder);
	LLVMDeleteGlobal(table);
}

static bool is_grid_constant(LLVMValueRef call)
{
	return calls(call, "llvm.var.annotation") &&
	       !strcmp(text_of(LLVMGetOperand(call, TEXT)), "vgpu.grid_constant");
}

static bool has_annotation(LLVMValueRef parameter)
{
	for_each_use(use, parameter)
		if (is_grid_constant(LLVMGetUser(use)))
			return true;
	return false;
}

static void mark_parameters(LLVMModuleRef device, LLVMValueRef kernel)
{
	LLVMValueRef *numbers = need(calloc(LLVMCountParams(kernel) + 1, sizeof(*numbers)));
	LLVMValueRef fields[] = { kernel, LLVMMDString("grid_constant", strlen("grid_constant")),
				  NULL };
	unsigned int count = 0;

	for (unsigned int i = 0; i < LLVMCountParams(kernel); i++)
		if (has_annotation(LLVMGetParam(kernel, i)))
			numbers[count++] = LLVMConstInt(LLVMInt32Type(), i + 1, false);
	if (count) {
		fields[2] = LLVMMDNode(numbers, count);
		LLVMAddNamedMetadataOperand(device, "nvvm.annotations",
					    LLVMMDNode(fields, ARRAY_SIZE(fields)));
	}
	free(numbers);
}

static void drop_annotation(LLVMBuilderRef builder, LLVMValueRef call, const void *unused)
{
	if (is_grid_constant(call))
		LLVMInstructionEraseFromParent(call);
}

/* LLVM then gives out the address of the parameter itself, and not that of a thread's copy. */
void mark_grid_constants(LLVMModuleRef device)
{
	for_each_function(function, device)
		mark_parameters(device, function);
	visit_instructions(device, drop_annotation, NULL);
}
