# SPDX-License-Identifier: MIT
#
# The two programs that edit LLVM IR between runs of clang. LLVM_CONFIG must be of clang's version.

LLVM_CONFIG ?= llvm-config-19
LLVM_LIBS = -L$(shell $(LLVM_CONFIG) --libdir) $(shell $(LLVM_CONFIG) --link-shared --libs)
IR_COMMON := $(filter-out tools/ir/cuda% tools/ir/opencl%,$(wildcard tools/ir/*.c))

$(B)/obj/tools/ir/%.o: VGPU_CPPFLAGS += -isystem $(shell $(LLVM_CONFIG) --includedir)

$(B)/lib/vgpu/cuda-ir: $(call objs,$(wildcard tools/ir/cuda*.c) $(IR_COMMON))
	$(call link,$(LLVM_LIBS))

$(B)/lib/vgpu/opencl-ir: $(call objs,$(wildcard tools/ir/opencl*.c) $(IR_COMMON))
	$(call link,$(LLVM_LIBS))

# They work alike for every target, so a cross build for tests can make them for the machine that
# runs clang, and then needs no LLVM of the target's.
ifdef NATIVE_CC
$(B)/lib/vgpu/cuda-ir $(B)/lib/vgpu/opencl-ir: override CC := $(NATIVE_CC)
endif
