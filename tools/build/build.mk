# SPDX-License-Identifier: MIT
#
# `vgpu build`, and what it puts in front of NVIDIA's toolkit.

VGPU_BUILD_SCRIPTS := $(B)/libexec/vgpu/vgpu-build $(B)/lib/vgpu/nvidia/bin/nvcc \
	$(B)/lib/vgpu/nvidia/shell $(B)/lib/vgpu/nvidia/link

$(B)/libexec/vgpu/vgpu-build: tools/build/vgpu-build
$(B)/lib/vgpu/nvidia/bin/nvcc: tools/build/nvcc
$(B)/lib/vgpu/nvidia/shell: tools/build/shell
$(B)/lib/vgpu/nvidia/link: tools/build/link
$(VGPU_BUILD_SCRIPTS):
	$(call say,INSTALL,$@)
	$(Q)install -D $< $@
	$(Q)sed -i 's/@BASE_CAPABILITY@/$(BASE_CAPABILITY)/' $@

# A linker script: a link that asks for the static runtime gets the shared one.
$(B)/lib/vgpu/nvidia/lib64/libcudart_static.a:
	@mkdir -p $(@D)
	$(Q)echo 'INPUT(-lcudart)' > $@

VGPU_BUILD_DEPS := $(VGPU_BUILD_SCRIPTS) $(B)/lib/vgpu/nvidia/lib64/libcudart_static.a

ALL += $(VGPU_BUILD_DEPS)
