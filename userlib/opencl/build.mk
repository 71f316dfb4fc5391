# SPDX-License-Identifier: MIT
#
# The OpenCL driver, the built-in functions that it links into programs, and the file that names it
# to the loader. That holds a bare name, which `vgpu run` makes the dynamic linker find.

OPENCL_ICD := $(B)/lib/vgpu/libvgpu-opencl.so
OPENCL_BUILTINS := $(B)/lib/vgpu/opencl-builtins.bc
OPENCL_VENDOR := $(B)/lib/vgpu/opencl-vendors/vgpu.icd
OPENCL_DEPS := $(OPENCL_ICD) $(OPENCL_BUILTINS) $(OPENCL_VENDOR) $(B)/lib/vgpu/opencl-ir

ALL += $(OPENCL_DEPS)

.PHONY: opencl
opencl: $(OPENCL_DEPS)

# Its names are also the loader's, so it binds to its own; and its threads outlive a dlclose().
OPENCL_LDFLAGS := -shared -Wl,-soname,$(notdir $(OPENCL_ICD)) -Wl,-Bsymbolic -Wl,-z,nodelete \
	-L$(B)/lib -lvgpu -Wl,-rpath,'$$ORIGIN/..' -lm

OPENCL_SRCS := $(filter-out userlib/opencl/builtins/%, \
	$(wildcard userlib/opencl/*.c userlib/opencl/*/*.c))

$(OPENCL_ICD): $(call objs,$(OPENCL_SRCS)) $(LIBVGPU)
	$(call link,$(OPENCL_LDFLAGS))

$(OPENCL_VENDOR):
	@mkdir -p $(@D)
	$(Q)echo $(notdir $(OPENCL_ICD)) > $@

$(B)/obj/userlib/opencl/%.o: VGPU_CPPFLAGS += -DTARGET_ARCH='"-march=sm_$(BASE_CAPABILITY)"'

BUILTINS_DIR := userlib/opencl/builtins
BUILTINS_FLAGS := -target nvptx64--nvidiacl -march=sm_$(BASE_CAPABILITY) \
	--cuda-feature=+ptx78 -nogpulib \
	-O2 -emit-llvm -c -Wall -Werror -fno-vectorize -fno-slp-vectorize -ffp-contract=off \
	-Iuserlib/include
# The full header, since defining one overload would hide those that clang declares on demand.
BUILTINS_LANGUAGE := -cl-std=CL3.0 -cl-no-stdinc -include opencl-c.h \
	$(foreach name,__opencl_c_images __opencl_c_3d_image_writes __opencl_c_subgroups \
		cl_khr_3d_image_writes cl_khr_int64_base_atomics cl_khr_int64_extended_atomics, \
		-Xclang -cl-ext=+$(name)) \
	-D__opencl_c_atomic_order_seq_cst -D__opencl_c_atomic_scope_device \
	-Dcl_khr_subgroup_shuffle -Dcl_khr_subgroup_shuffle_relative
BUILTINS_ALL := $(B)/obj/$(BUILTINS_DIR)/all.bc
BUILTINS_PRINTF := $(B)/obj/$(BUILTINS_DIR)/printf.bc

# OpenCL C cannot define a function with a variable number of arguments.
$(BUILTINS_PRINTF): $(BUILTINS_DIR)/printf.c
	$(call say,CLC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(BUILTINS_FLAGS) -ffreestanding -o $@ $<

$(BUILTINS_ALL): $(wildcard $(BUILTINS_DIR)/*.cl $(BUILTINS_DIR)/*.h) \
		userlib/include/cuda/device/libm.h
	$(call say,CLC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(BUILTINS_FLAGS) $(BUILTINS_LANGUAGE) -o $@ $(BUILTINS_DIR)/all.cl

# Not optimised again, which would copy each math function into every width of vector.
$(OPENCL_BUILTINS): $(BUILTINS_ALL) $(BUILTINS_PRINTF) $(DEVICE_MATH)
	$(call say,CLC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(BUILTINS_FLAGS) -Qunused-arguments -o $@ $< \
		-Xclang -disable-llvm-passes $(call link_bitcode,$(filter-out $<,$^))
