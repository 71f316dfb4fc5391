# SPDX-License-Identifier: MIT
#
# libvgpu, shared and static, its headers, and the PTX of the device library that it embeds.

CLANG ?= clang-19
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

DEVLIB_SRCS := $(wildcard userlib/runtime/devlib/*.c)
RUNTIME_OBJS := $(call objs,$(filter-out $(DEVLIB_SRCS), \
	$(wildcard userlib/runtime/*.c userlib/runtime/*/*.c)))
DEVLIB_PTX := $(patsubst %.c,$(B)/obj/%.ptx,$(DEVLIB_SRCS))
DEVLIB_CFLAGS := -target nvptx64-nvidia-cuda -march=sm_$(BASE_CAPABILITY) \
	-Xclang -target-feature -Xclang +ptx78 \
	-O2 -ffreestanding -fno-strict-aliasing -fno-unroll-loops -Iuapi -Iuserlib/include \
	-idirafter /usr/include -idirafter /usr/include/$(shell uname -m)-linux-gnu
LIBVGPU_OBJS := $(sort $(RUNTIME_OBJS) $(COMPILER_OBJS) $(ANALYSIS_OBJS) $(BACKEND_OBJS))
LIBVGPU := $(B)/lib/libvgpu.so
LIBVGPU_HEADERS := $(patsubst userlib/%,$(B)/%,userlib/include/vgpu.h \
	$(wildcard userlib/include/vgpu/*.h))

# Its threads and exit handlers outlive a dlclose().
LIBVGPU_LDFLAGS := -shared -Wl,-soname,libvgpu.so.$(SOVERSION) -Wl,-z,nodelete \
	-Wl,--version-script=userlib/runtime/libvgpu.map -Wl,-Bsymbolic-functions

ALL += $(LIBVGPU) $(B)/lib/libvgpu.a $(LIBVGPU_HEADERS)

RUNTIME_CPPFLAGS := -Iuserlib/analysis -Iuserlib/backend -Iuserlib/compiler \
	-Wa,-I$(B)/obj/userlib/runtime/devlib
$(RUNTIME_OBJS): VGPU_CPPFLAGS += $(RUNTIME_CPPFLAGS)
$(B)/obj/userlib/runtime/module/devlib_text.o: $(DEVLIB_PTX)

$(DEVLIB_PTX): $(B)/obj/%.ptx: %.c
	$(call say,PTX,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(DEVLIB_CFLAGS) $(WARNINGS) -MMD -MP -S -o $@ $<

$(LIBVGPU).$(VERSION): $(LIBVGPU_OBJS) userlib/runtime/libvgpu.map
	$(call link,$(LIBVGPU_LDFLAGS) $(BACKEND_LIBS))

$(LIBVGPU): $(LIBVGPU).$(VERSION)
	$(Q)ln -sf $(<F) $@.$(SOVERSION)
	$(Q)ln -sf $(@F).$(SOVERSION) $@

# One object in which only the API is global, so that no inner name can clash with a program's.
$(B)/lib/libvgpu.a: $(LIBVGPU_OBJS)
	$(call say,AR,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) -r -nostdlib -o $(B)/obj/libvgpu.o $^
	$(Q)$(OBJCOPY) --localize-hidden $(B)/obj/libvgpu.o
	$(Q)rm -f $@ && $(AR) rcs $@ $(B)/obj/libvgpu.o

$(LIBVGPU_HEADERS): $(B)/%: userlib/%
	@mkdir -p $(@D)
	$(Q)cp $< $@
