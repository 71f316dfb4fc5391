// SPDX-License-Identifier: MIT
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>

#include "module.h"

static unsigned int llvm_major(void)
{
	unsigned int major;

	LLVMGetVersion(&major, NULL, NULL);
	return major;
}

static void refuse_unreadable(LLVMDiagnosticInfoRef info, void *unused)
{
	char *why;

	if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
		return;
	why = LLVMGetDiagInfoDescription(info);
	warnx("error: vgpu was built for clang %u, and cannot read what this clang wrote: %s",
	      llvm_major(), why);
	LLVMDisposeMessage(why);
	exit(1);
}

/* Such as "Debian clang version 19.1.7", to be freed; NULL under -fno-ident. */
static char *producer_of(LLVMModuleRef module)
{
	unsigned int count = LLVMGetNamedMetadataNumOperands(module, "llvm.ident"), length;
	LLVMValueRef *nodes;
	const char *text;

	if (!count)
		return NULL;
	nodes = need(calloc(count, sizeof(*nodes)));
	LLVMGetNamedMetadataOperands(module, "llvm.ident", nodes);
	/* The others are those of linked libraries. */
	text = LLVMGetMDString(LLVMGetOperand(nodes[0], 0), &length);
	free(nodes);
	return text ? need(strndup(text, length)) : NULL;
}

/* LLVM may misread a newer clang's bitcode, and an older clang cannot read what we write. */
static void check_producer(LLVMModuleRef module)
{
	static const char before[] = "clang version ";
	char *producer = producer_of(module);
	const char *version = producer ? strstr(producer, before) : NULL;
	bool differs = version && strtoul(version + strlen(before), NULL, 10) != llvm_major();

	if (differs)
		warnx("error: vgpu was built for clang %u, and this is %s: see VGPU_CLANG",
		      llvm_major(), producer);
	free(producer);
	if (differs)
		exit(1);
}

LLVMModuleRef module_read(const char *path)
{
	LLVMMemoryBufferRef bitcode;
	LLVMModuleRef module;
	char *why;

	if (path ? LLVMCreateMemoryBufferWithContentsOfFile(path, &bitcode, &why) :
		   LLVMCreateMemoryBufferWithSTDIN(&bitcode, &why))
		die("cannot read %s: %s", path ?: "standard input", why);
	LLVMContextSetDiagnosticHandler(LLVMGetGlobalContext(), refuse_unreadable, NULL);
	if (LLVMParseBitcode2(bitcode, &module))
		die("the input is not LLVM bitcode");
	LLVMDisposeMemoryBuffer(bitcode);
	check_producer(module);
	return module;
}

void module_write(LLVMModuleRef module, FILE *out)
{
	LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);

	fwrite(LLVMGetBufferStart(bitcode), 1, LLVMGetBufferSize(bitcode), out);
	LLVMDisposeMemoryBuffer(bitcode);
	LLVMDisposeModule(module);
	if (ferror(out) || fclose(out))
		die("cannot write the IR: %m");
}

const char *name_of(LLVMValueRef value)
{
	size_t length;

	return LLVMGetValueName2(value, &length) ?: "";
}

bool name_starts_with(LLVMValueRef value, const char *prefix)
{
	return !strncmp(name_of(value), prefix, strlen(prefix));
}

void *need(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}
