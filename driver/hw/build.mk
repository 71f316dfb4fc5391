# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The engine, for userspace. The files in a folder simd/ are built once for each instruction set.

CONFIG_DRM_VGPU_TM ?= y

include driver/hw/simd/arch/builds.mk

HW_SIMD_SRCS := $(wildcard driver/hw/simd/*.c driver/hw/simd/*/*.c)
HW_SCALAR_SRCS := $(wildcard $(addprefix driver/hw/,*.c async/*.c cp/*.c observer/*.c program/*.c sm/*.c os/user.c))
ifeq ($(CONFIG_DRM_VGPU_TM),y)
HW_SIMD_SRCS += $(wildcard driver/hw/tm/simd/*.c)
HW_SCALAR_SRCS += $(wildcard driver/hw/tm/*.c)
$(B)/obj/driver/hw/%.o: VGPU_CPPFLAGS += -DCONFIG_DRM_VGPU_TM
endif
HW_SIMD_CFLAGS := -O2 $(vgpu-simd-flags) -fno-jump-tables
HW_SIMD_BUILDS := $(vgpu-simd-builds-$(MACHINE))

HW_OBJS := $(call objs,$(HW_SCALAR_SRCS) $(HW_SIMD_SRCS)) \
	$(foreach build,$(HW_SIMD_BUILDS),$(HW_SIMD_SRCS:%.c=$(B)/obj/%.$(build).o))

$(B)/obj/driver/hw/%.o: VGPU_CFLAGS += -fno-strict-aliasing -fno-strict-overflow
$(B)/obj/driver/hw/simd/%.o $(B)/obj/driver/hw/tm/simd/%.o: VGPU_CFLAGS += $(HW_SIMD_CFLAGS)

define hw_simd_build
$(B)/obj/%.$(1).o: VGPU_CFLAGS += -DVGPU_SIMD_BUILD=$(1) $(vgpu-simd-flags-$(1))
$(B)/obj/%.$(1).o: %.c
	$$(compile)
endef

$(foreach build,$(HW_SIMD_BUILDS),$(eval $(call hw_simd_build,$(build))))
