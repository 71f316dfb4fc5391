# SPDX-License-Identifier: MIT
#
# libvgpu's backends, with the engine that the local one runs.

BACKEND_OBJS := $(call objs,$(wildcard userlib/backend/*.c)) $(HW_OBJS)

# pkg-config is asked only by a recipe: `make run` reads this file before it has installed libdrm.
BACKEND_LIBS = $(shell pkg-config --libs libdrm) -lm
LIBDRM_CPPFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libdrm))

$(B)/obj/userlib/backend/%.o: VGPU_CPPFLAGS += -Idriver/hw $(LIBDRM_CPPFLAGS)
