# SPDX-License-Identifier: MIT
#
# The math library of device code, as LLVM bitcode. vgpu-cc links it, and OpenCL's built-ins hold it.

DEVICE_MATH := $(B)/lib/vgpu/device-math.bc
DEVICE_MATH_PARTS := $(patsubst %.c,$(B)/obj/%.bc,$(wildcard userlib/math/*.c))
# With "dynamic", a function flushes subnormals if the program that it is linked into does.
DEVICE_MATH_FLAGS := -target nvptx64--nvidiacl -march=sm_$(BASE_CAPABILITY) --cuda-feature=+ptx78 \
	-nogpulib -O2 -emit-llvm -c -fno-vectorize -fno-slp-vectorize \
	-ffp-contract=off -fdenormal-fp-math=dynamic

link_bitcode = $(foreach file,$(1),-Xclang -mlink-bitcode-file -Xclang $(file))

$(DEVICE_MATH_PARTS): $(B)/obj/%.bc: %.c $(wildcard userlib/math/*.h) \
		userlib/include/cuda/device/libm.h
	$(call say,CLANG,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(DEVICE_MATH_FLAGS) -ffreestanding -fno-math-errno $(WARNINGS) -Iuserlib/include \
		-Xclang -disable-llvm-passes -o $@ $<

# Optimised as a whole, so that one part's functions can be inlined into another's.
$(DEVICE_MATH): $(DEVICE_MATH_PARTS)
	$(call say,CLANG,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(DEVICE_MATH_FLAGS) -Qunused-arguments -o $@ $< $(call link_bitcode,$(filter-out $<,$^))
