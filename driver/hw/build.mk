# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The engine, for userspace. The files in simd/ are built once for each instruction set.

HW_SIMD_SRCS := $(wildcard driver/hw/simd/*.c driver/hw/simd/*/*.c)
HW_SCALAR_SRCS := $(wildcard $(addprefix driver/hw/,*.c cp/*.c observer/*.c program/*.c sm/*.c tm/*.c os/user.c))
HW_SIMD_CFLAGS := -O2 -ffp-contract=off -fno-math-errno -frounding-math -Wno-psabi -fno-tree-slp-vectorize \
	-fno-jump-tables
HW_AVX2_CFLAGS := -DVGPU_BUILD_AVX2 -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt

HW_OBJS := $(call objs,$(HW_SCALAR_SRCS) $(HW_SIMD_SRCS))
ifeq ($(MACHINE),x86_64)
HW_OBJS += $(patsubst %.c,$(B)/obj/%.avx2.o,$(HW_SIMD_SRCS))
endif

$(B)/obj/driver/hw/%.o: VGPU_CFLAGS += -fno-strict-aliasing -fno-strict-overflow
$(B)/obj/driver/hw/simd/%.o: VGPU_CFLAGS += $(HW_SIMD_CFLAGS)
$(B)/obj/driver/hw/simd/%.avx2.o: VGPU_CFLAGS += $(HW_AVX2_CFLAGS)

$(B)/obj/%.avx2.o: %.c
	$(compile)
