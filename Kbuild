# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# vgpu.ko, and vgpu_kunit.ko for a kernel that has KUnit. Inside a kernel tree, driver/Kconfig
# decides instead.

ifneq ($(KBUILD_EXTMOD),)
CONFIG_DRM_VGPU := m
CONFIG_DRM_VGPU_KUNIT_TEST := $(if $(CONFIG_KUNIT),m)
CONFIG_DRM_VGPU_TM ?= y
vgpu-config-$(CONFIG_DRM_VGPU_TM) += -DCONFIG_DRM_VGPU_TM
endif

include $(src)/driver/hw/simd/arch/builds.mk

vgpu-objects = $(patsubst $(src)/%.c,%.o,$(sort $(filter-out %.mod.c, \
	$(wildcard $(addprefix $(src)/,$(1))))))

vgpu-tm = $(if $(filter y,$(CONFIG_DRM_VGPU_TM)),$(1))

vgpu-driver := $(call vgpu-objects,$(addprefix driver/,*.c core/*.c gem/*.c sched/*.c))
vgpu-portable := $(call vgpu-objects,driver/hw/simd/*.c driver/hw/simd/*/*.c \
	$(call vgpu-tm,driver/hw/tm/simd/*.c))
# The kernel has no observers, and so nothing of observer/.
vgpu-engine := $(call vgpu-objects, \
	$(addprefix driver/hw/,*.c async/*.c cp/*.c program/*.c sm/*.c $(call vgpu-tm,tm/*.c)))
vgpu-builds := $(vgpu-simd-builds-$(if $(CONFIG_X86_64),x86_64,aarch64))
vgpu-simd := $(vgpu-portable) $(foreach build,$(vgpu-builds),$(vgpu-portable:.o=.$(build).o))

obj-$(CONFIG_DRM_VGPU) += vgpu.o
vgpu-y := $(vgpu-driver) $(vgpu-engine) driver/hw/os/kernel.o $(vgpu-simd)

vgpu_kunit-y := $(call vgpu-objects,tests/kunit/*.c)
obj-$(if $(vgpu_kunit-y),$(CONFIG_DRM_VGPU_KUNIT_TEST)) += vgpu_kunit.o

ccflags-y := -I$(src)/uapi -I$(src)/driver -I$(obj)/driver $(vgpu-config-y)

# GCC would call libgcc for its atomic built-ins.
ccflags-$(CONFIG_ARM64) += -mno-outline-atomics

# Only the instruction handlers may touch vector registers. The kernel's stack is aligned to 8
# bytes, and x86's flags say so, which makes the compiler realign a frame that spills a vector.
# UML names no flags, and runs on a stack that is aligned as in any process.
vgpu-fpu-flags := $(if $(CONFIG_UML),-msse -msse2,$(CC_FLAGS_FPU))

$(foreach o,$(vgpu-simd),$(eval CFLAGS_$(o) += $(vgpu-fpu-flags) $(vgpu-simd-flags)) \
	$(eval CFLAGS_REMOVE_$(o) += $(CC_FLAGS_NO_FPU)))

define vgpu-simd-build
$(foreach o,$(vgpu-portable:.o=.$(1).o), \
	$(eval CFLAGS_$(o) += -DVGPU_SIMD_BUILD=$(1) $(vgpu-simd-flags-$(1))))
$(obj)/%.$(1).o: $(src)/%.c FORCE
	$$(call if_changed_rule,cc_o_c)
endef

$(foreach build,$(vgpu-builds),$(eval $(call vgpu-simd-build,$(build))))

# Stable kernels take API changes too, so only compiling tells which form this one has. The file
# must compile with no probe chosen, or else every probe would fail for some other reason.
vgpu-probes := $(src)/driver/compat/probes.c
vgpu-probe = $(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) -DMODULE \
	-include $(srctree)/include/linux/compiler_types.h -DKBUILD_MODNAME=\"vgpu\" \
	-fsyntax-only $(vgpu-probes)

quiet_cmd_vgpu_probe = PROBE   $@
      cmd_vgpu_probe = $(vgpu-probe) && mkdir -p $(@D) && { \
	echo "/* For $(KERNELRELEASE). */"; \
	for name in $$(sed -n 's/^.ifdef PROBE_//p' $(vgpu-probes)); do \
		if $(vgpu-probe) -DPROBE_$$name 2>/dev/null; then \
			echo "$(pound)define VGPU_HAVE_$$name"; \
		fi; \
	done; } >$@

$(obj)/driver/compat/.vgpu_probed.h: $(vgpu-probes) FORCE
	$(call if_changed,vgpu_probe)

targets += driver/compat/.vgpu_probed.h
$(addprefix $(obj)/,$(vgpu-driver) $(vgpu_kunit-y)): $(obj)/driver/compat/.vgpu_probed.h
