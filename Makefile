# SPDX-License-Identifier: MIT
#
# Each folder describes itself in a build.mk, and adds what `make` builds to ALL.
# SANITIZE=address,undefined or SANITIZE=thread builds userspace into a folder of its own.

VERSION := 0.1.0
SOVERSION := 0

ifeq ($(SANITIZE),)
B := build
else ifeq ($(SANITIZE),thread)
B := build/tsan
else
B := build/asan
endif

CFLAGS ?= -O2 -g
WERROR ?= -Werror
WARNINGS := -Wall -Wextra $(WERROR) -Wshadow -Wmissing-prototypes -Wno-unused-parameter
SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)

# A fragment adds to these for its own objects: $(call objs,$(SRCS)): VGPU_CPPFLAGS += -I...
VGPU_CPPFLAGS := -D_GNU_SOURCE -DVGPU_VERSION='"$(VERSION)"' -Iuapi -Iuserlib/include
VGPU_CFLAGS := -std=gnu11 -fPIC -fvisibility=hidden -pthread $(WARNINGS) $(SANITIZE_FLAGS)
VGPU_LDFLAGS := -pthread $(SANITIZE_FLAGS)

# The device code that vgpu brings is compiled for the oldest GPU that it plays.
BASE_CAPABILITY := $(shell awk '$$2 == "VGPU_BASE_CAPABILITY" { print $$3 }' uapi/vgpu_profile.h)

MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))

# A char means on arm64 what it does on x86, where most testing is done.
ifeq ($(MACHINE),aarch64)
VGPU_CFLAGS += -fsigned-char
endif

ifneq ($(V),1)
Q := @
say = @printf '  %-7s %s\n' '$(1)' '$(2)'
endif

objs = $(patsubst %.c,$(B)/obj/%.o,$(1))

# The recipe of an object.
define compile
$(call say,CC,$@)
@mkdir -p $(@D)
$(Q)$(CC) $(VGPU_CPPFLAGS) $(CPPFLAGS) $(CFLAGS) $(VGPU_CFLAGS) -MMD -MP -c -o $@ $<
endef

# The recipe of a program or shared library; the argument is more flags and libraries.
define link
$(call say,LD,$@)
@mkdir -p $(@D)
$(Q)$(CC) $(VGPU_LDFLAGS) $(LDFLAGS) -o $@ $(filter %.o %.a,$^) $(1)
endef

# For a program one folder below $(B), such as bin/ or tests/, that uses libvgpu.so.
LINK_LIBVGPU = -L$(B)/lib -lvgpu -Wl,-rpath,'$$ORIGIN/../lib'

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

$(B)/obj/%.o: %.c
	$(compile)

$(B)/obj/tests/%.o: VGPU_CPPFLAGS += -Itests/unit

# In the order of the layers, so that a fragment can use what lower ones define.
include $(wildcard driver/hw/build.mk $(foreach part,compiler analysis backend runtime math cuda \
	libraries opencl,userlib/$(part)/build.mk))
include $(filter-out tools/bench/% tools/scripts/%,$(wildcard tools/*/build.mk))
include $(wildcard tests/*/build.mk)
include $(wildcard tools/bench/build.mk tools/scripts/build.mk)

.PHONY: all userspace clean
all: userspace
userspace: $(ALL)

clean:
	rm -rf build

-include $(shell find $(B)/obj -name '*.d' 2>/dev/null)
