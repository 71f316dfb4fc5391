// SPDX-License-Identifier: MIT
/*
 * opencl-ir: the OpenCL driver's filter between clang's front end and its back end. From bitcode it
 * makes the lines that describe the kernels, a NUL, and the bitcode as the back end needs it.
 * The driver's signature.c has the format of those lines, and reads them.
 */
#include "device.h"

/* Each has an element for each argument. They are in the order of the fields of a line. */
static const char *const arg_nodes[] = {
	"kernel_arg_addr_space", "kernel_arg_access_qual", "kernel_arg_type",
	"kernel_arg_base_type",	 "kernel_arg_type_qual",   "kernel_arg_name",
};

/* The metadata that @function has under @name, or NULL. */
static LLVMValueRef find_node(LLVMValueRef function, const char *name)
{
	unsigned int kind = LLVMGetMDKindID(name, strlen(name));
	size_t count;
	LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
	LLVMValueRef node = NULL;

	for (unsigned int i = 0; i < count; i++)
		if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
			node = LLVMMetadataAsValue(LLVMGetGlobalContext(),
						   LLVMValueMetadataEntriesGetMetadata(entries, i));
	LLVMDisposeValueMetadataEntries(entries);
	return node;
}

/* A control character would end the field or the line. */
static void put_text(const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++)
		putchar((unsigned char)text[i] < ' ' ? ' ' : text[i]);
}

/* An element is a number or a string. */
static void put_element(LLVMValueRef node, unsigned int index)
{
	LLVMValueRef element = LLVMGetOperand(node, index);
	unsigned int length;
	const char *text = LLVMGetMDString(element, &length);

	if (LLVMIsAConstantInt(element))
		printf("%llu", LLVMConstIntGetZExtValue(element));
	else
		put_text(text, length);
}

static void put_sizes(LLVMValueRef kernel, const char *name)
{
	LLVMValueRef node = find_node(kernel, name);

	if (!node)
		return;
	printf(" %s(", name);
	for (int i = 0; i < 3; i++) {
		put_element(node, i);
		putchar(i < 2 ? ',' : ')');
	}
}

static const char *scalar_name(LLVMTypeRef type)
{
	const struct {
		LLVMTypeRef type;
		const char *name;
	} scalars[] = {
		{ LLVMInt8Type(), "char" },   { LLVMInt16Type(), "short" },
		{ LLVMInt32Type(), "int" },   { LLVMInt64Type(), "long" },
		{ LLVMFloatType(), "float" }, { LLVMDoubleType(), "double" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(scalars); i++)
		if (scalars[i].type == type)
			return scalars[i].name;
	return NULL;
}

/* The node holds a value of the type, and whether that is a signed integer. */
static void put_type_hint(LLVMValueRef kernel)
{
	LLVMValueRef node = find_node(kernel, "vec_type_hint");
	LLVMTypeRef type, scalar;
	bool is_unsigned;

	if (!node)
		return;
	type = LLVMTypeOf(LLVMGetOperand(node, 0));
	scalar = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
	if (!scalar_name(scalar))
		return;
	is_unsigned = LLVMGetTypeKind(scalar) == LLVMIntegerTypeKind &&
		      LLVMIsNull(LLVMGetOperand(node, 1));
	printf(" vec_type_hint(%s%s", is_unsigned ? "u" : "", scalar_name(scalar));
	if (scalar != type)
		printf("%u", LLVMGetVectorSize(type));
	putchar(')');
}

static void describe_args(LLVMValueRef kernel)
{
	LLVMValueRef nodes[ARRAY_SIZE(arg_nodes)];

	for (size_t i = 0; i < ARRAY_SIZE(nodes); i++) {
		nodes[i] = find_node(kernel, arg_nodes[i]);
		if (!nodes[i] || LLVMGetNumOperands(nodes[i]) != LLVMGetNumOperands(nodes[0]))
			die("clang did not give %s for the kernel %s", arg_nodes[i],
			    name_of(kernel));
	}
	for (int arg = 0; arg < LLVMGetNumOperands(nodes[0]); arg++) {
		fputs("//arg", stdout);
		for (size_t i = 0; i < ARRAY_SIZE(nodes); i++) {
			putchar('\t');
			put_element(nodes[i], arg);
		}
		putchar('\n');
	}
}

static void describe_kernel(LLVMValueRef kernel, bool arg_info)
{
	fputs("//kernel\t", stdout);
	put_text(name_of(kernel), strlen(name_of(kernel)));
	printf("\t%s\t", arg_info ? "public" : "");
	put_sizes(kernel, "reqd_work_group_size");
	put_sizes(kernel, "work_group_size_hint");
	put_type_hint(kernel);
	putchar('\n');
	describe_args(kernel);
}

/* These are linked in later. Being overloaded, they have mangled names. */
static bool is_built_in(LLVMValueRef callee)
{
	return LLVMIsAFunction(callee) && LLVMIsDeclaration(callee) &&
	       name_starts_with(callee, "_Z");
}

/* PTX cannot call a kernel. */
static void inline_into_callers(LLVMValueRef kernel)
{
	const LLVMAttributeIndex whole = LLVMAttributeFunctionIndex;

	LLVMRemoveEnumAttributeAtIndex(kernel, whole, attribute_kind("noinline"));
	LLVMRemoveEnumAttributeAtIndex(kernel, whole, attribute_kind("optnone"));
	LLVMAddAttributeAtIndex(kernel, whole,
				LLVMCreateEnumAttribute(LLVMGetGlobalContext(),
							attribute_kind("alwaysinline"), 0));
}

int main(int argc, char **argv)
{
	bool arg_info = argc == 2 && !strcmp(argv[1], "--arg-info");
	LLVMModuleRef module;

	if (argc > 1 && !arg_info) {
		fputs("usage: opencl-ir [--arg-info] <BITCODE\nvgpu's OpenCL driver runs this.\n",
		      stderr);
		return 2;
	}
	module = module_read(NULL);
	for_each_function(function, module) {
		if (LLVMIsDeclaration(function))
			continue;
		if (LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv) {
			describe_kernel(function, arg_info);
			inline_into_callers(function);
		}
		/* An inline function would need an external definition, which programs never give. */
		if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
			LLVMSetLinkage(function, LLVMInternalLinkage);
	}
	define_behaviour(module);
	pass_whole_values(module, is_built_in);
	putchar('\0');
	module_write(module, stdout);
	return 0;
}
