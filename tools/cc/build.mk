# SPDX-License-Identifier: MIT
#
# vgpu-cc, its headers, and a folder shaped like NVIDIA's toolkit that leads to them.
# A rule that runs $(VGPU_CC) depends on $(VGPU_CC_DEPS), and on $(VGPU_CC_LIBS) if it links.

VGPU_CC := $(B)/bin/vgpu-cc
CC_OBJS := $(call objs,$(wildcard tools/cc/*.c))
CUDA_INCLUDE := $(B)/include/vgpu/cuda
TOOLKIT := $(B)/lib/vgpu/toolkit

$(CC_OBJS): VGPU_CPPFLAGS += -DVGPU_SANITIZE='"$(SANITIZE)"'
$(CC_OBJS): VGPU_CFLAGS += -Wno-missing-field-initializers

$(VGPU_CC): $(CC_OBJS) $(B)/obj/tools/lib.a
	$(call link)

CC_HEADERS := $(patsubst userlib/include/cuda/%,$(CUDA_INCLUDE)/%, \
	$(wildcard userlib/include/cuda/*.h userlib/include/cuda/*/*.*))

$(CC_HEADERS): $(CUDA_INCLUDE)/%: userlib/include/cuda/%
	@mkdir -p $(@D)
	$(Q)cp $< $@

CC_LIBRARY_HEADERS := $(patsubst userlib/include/libraries/%,$(CUDA_INCLUDE)/%, \
	$(wildcard userlib/include/libraries/*.* userlib/include/libraries/*/*.*))

# After the generated headers, one of which may have had the same name in an earlier build.
$(CC_LIBRARY_HEADERS): $(CUDA_INCLUDE)/%: userlib/include/libraries/% $(CUDA_INCLUDE)/.generated
	@mkdir -p $(@D)
	$(Q)cp $< $@

# Each line of headers.txt stands for headers of one line.
$(CUDA_INCLUDE)/.generated: tools/cc/make-headers tools/cc/headers.txt
	$(call say,GEN,$(@D))
	$(Q)tools/cc/make-headers $(@D) < tools/cc/headers.txt
	@touch $@

# The libraries are linker scripts, so that asking for the static runtime gives the shared one.
# clang's OpenMP needs LLVM's library. That serves gcc's too, and a program must have only one.
$(TOOLKIT)/version.txt: tools/cc/build.mk
	$(call say,GEN,$(@D))
	@mkdir -p $(@D)/bin $(@D)/lib64 $(@D)/nvvm/libdevice
	$(Q)ln -sfn ../../../../bin/vgpu-cc $(@D)/bin/nvcc
	$(Q)ln -sfn ../../../include/vgpu/cuda $(@D)/include
	$(Q)echo 'INPUT(../../libcudart.so.13)' > $(@D)/lib64/libcudart.so
	$(Q)echo 'INPUT(../../libcudart.so.13)' > $(@D)/lib64/libcudart_static.a
	$(Q)echo 'INPUT(../../libcuda.so.1)' > $(@D)/lib64/libcuda.so
	$(Q)echo 'INPUT(libomp.so.5)' > $(@D)/lib64/libgomp.so
	$(Q)echo '!<arch>' > $(@D)/lib64/libcudadevrt.a
	$(Q)echo '!<arch>' > $(@D)/lib64/libnvToolsExt.a
	$(Q)echo 'CUDA Version 13.0.0' > $@

CC_LIBRARY_SCRIPTS := $(foreach name,$(LIBRARY_NAMES),$(TOOLKIT)/lib64/lib$(name).so \
	$(TOOLKIT)/lib64/lib$(name)_static.a)

$(CC_LIBRARY_SCRIPTS):
	@mkdir -p $(@D)
	$(Q)echo 'INPUT(../../$(patsubst %_static.a,%.so,$(@F)))' > $@

# NVIDIA's static libraries are linked with this one.
$(TOOLKIT)/lib64/libculibos.a:
	@mkdir -p $(@D)
	$(Q)echo '!<arch>' > $@

VGPU_CC_DEPS := $(VGPU_CC) $(CC_HEADERS) $(CUDA_INCLUDE)/.generated $(TOOLKIT)/version.txt \
	$(B)/include/vgpu/tm.h $(B)/lib/vgpu/cuda-ir $(DEVICE_MATH) \
	$(CC_LIBRARY_HEADERS) $(CC_LIBRARY_SCRIPTS) $(TOOLKIT)/lib64/libculibos.a
VGPU_CC_LIBS := $(B)/lib/vgpu/libcudart.so.13 $(B)/lib/vgpu/libcuda.so.1

.PHONY: vgpu-cc
vgpu-cc: $(VGPU_CC_DEPS)

ALL += $(VGPU_CC_DEPS)

# The recipe of a program from one .cu file; the argument is more flags. A cross build names an
# EMULATOR for its vgpu-cc.
define cuda_program
$(call say,VGPU-CC,$@)
@mkdir -p $(@D)
$(Q)$(EMULATOR) $(VGPU_CC) $(1) -o $@ $<
endef
