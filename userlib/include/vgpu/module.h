/* SPDX-License-Identifier: MIT */
/* Modules of PTX, with their kernels and variables. */
#ifndef VGPU_API_MODULE_H
#define VGPU_API_MODULE_H

#include "error.h"

/* Leave this text out if nothing that is linked needs it, as with a member of an archive. */
#define vgpuSourceOptional 1u
/* Refuse the load unless all of this text is valid PTX, as NVIDIA's driver does. */
#define vgpuSourceChecked 2u

typedef struct vgpuSource {
	/* For messages; may be NULL. */
	const char *name;
	const char *ptx;
	/* 0 if the text ends in a NUL. */
	size_t size;
	unsigned int flags;
	unsigned int reserved[3];
} vgpuSource;

/*
 * Loading parses and links the texts, which it copies, and gives their variables memory in the
 * current context. A kernel is compiled when it is first needed, and fails alone if it cannot be.
 */
VGPU_API vgpuError_t vgpuModuleLoad(vgpuModule_t *module, const char *path);
VGPU_API vgpuError_t vgpuModuleLoadData(vgpuModule_t *module, const char *ptx);
VGPU_API vgpuError_t vgpuModuleLoadSources(vgpuModule_t *module, const vgpuSource *sources,
					   size_t count);
VGPU_API vgpuError_t vgpuModuleUnload(vgpuModule_t module);
/* Says whether one text is valid PTX, whatever it leaves to other texts. It needs no device. */
VGPU_API vgpuError_t vgpuSourceCheck(const vgpuSource *source);

VGPU_API vgpuError_t vgpuModuleGetFunction(vgpuFunction_t *function, vgpuModule_t module,
					   const char *name);
VGPU_API vgpuError_t vgpuModuleGetFunctionCount(unsigned int *count, vgpuModule_t module);
VGPU_API vgpuError_t vgpuModuleEnumerateFunctions(vgpuFunction_t *functions, unsigned int count,
						  vgpuModule_t module);
/* A global, constant or managed variable. Either result may be NULL. */
VGPU_API vgpuError_t vgpuModuleGetGlobal(void **pointer, size_t *size, vgpuModule_t module,
					 const char *name);

/*
 * A library is PTX that belongs to no context. Loading it only copies the texts: it opens no device
 * and starts no thread. It becomes a module of each context that asks, again after a reset, and
 * those modules share its managed variables, which live until it is unloaded.
 */
VGPU_API vgpuError_t vgpuLibraryLoadSources(vgpuLibrary_t *library, const vgpuSource *sources,
					    size_t count);
/* Parses and links it ahead of its first use, to learn of errors. Needs no context. */
VGPU_API vgpuError_t vgpuLibraryLink(vgpuLibrary_t library);
VGPU_API vgpuError_t vgpuLibraryUnload(vgpuLibrary_t library);
/* Gives the current context's module, cheaply after the first time. It cannot be unloaded. */
VGPU_API vgpuError_t vgpuLibraryGetModule(vgpuModule_t *module, vgpuLibrary_t library);

enum vgpuFuncAttribute {
	vgpuFuncAttributeMaxThreadsPerBlock = 0,
	vgpuFuncAttributeSharedSizeBytes = 1,
	vgpuFuncAttributeConstSizeBytes = 2,
	vgpuFuncAttributeLocalSizeBytes = 3,
	vgpuFuncAttributeNumRegs = 4,
	vgpuFuncAttributePtxVersion = 5,
	vgpuFuncAttributeBinaryVersion = 6,
	vgpuFuncAttributeCacheModeCA = 7,
	/* The rest can be set, but for the one that says whether the kernel needs clusters. */
	vgpuFuncAttributeMaxDynamicSharedMemorySize = 8,
	vgpuFuncAttributePreferredSharedMemoryCarveout = 9,
	vgpuFuncAttributeClusterDimMustBeSet = 10,
	vgpuFuncAttributeRequiredClusterWidth = 11,
	vgpuFuncAttributeRequiredClusterHeight = 12,
	vgpuFuncAttributeRequiredClusterDepth = 13,
	vgpuFuncAttributeNonPortableClusterSizeAllowed = 14,
	vgpuFuncAttributeClusterSchedulingPolicyPreference = 15,
};

/* These compile the kernel. */
VGPU_API vgpuError_t vgpuFuncLoad(vgpuFunction_t function);
VGPU_API vgpuError_t vgpuFuncGetAttribute(int *value, int attribute, vgpuFunction_t function);
VGPU_API vgpuError_t vgpuFuncSetAttribute(vgpuFunction_t function, int attribute, int value);

VGPU_API vgpuError_t vgpuFuncGetName(const char **name, vgpuFunction_t function);
VGPU_API vgpuError_t vgpuFuncGetModule(vgpuModule_t *module, vgpuFunction_t function);
VGPU_API vgpuError_t vgpuFuncGetParamCount(vgpuFunction_t function, size_t *count);
VGPU_API vgpuError_t vgpuFuncGetParamInfo(vgpuFunction_t function, size_t index, size_t *offset,
					  size_t *size);

#endif
