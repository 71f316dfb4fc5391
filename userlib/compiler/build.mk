# SPDX-License-Identifier: MIT

COMPILER_OBJS := $(call objs,$(wildcard userlib/compiler/*/*.c userlib/compiler/*/*/*.c))

# Tables and states here leave their last members zero.
$(COMPILER_OBJS): VGPU_CFLAGS += -Wno-missing-field-initializers
