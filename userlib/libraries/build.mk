# SPDX-License-Identifier: MIT
#
# cuBLAS and its kin. Each is a folder here whose build.mk calls cuda_library.

LIBRARY_CPPFLAGS := -Iuserlib/include/cuda -Iuserlib/include/libraries -Iuserlib/libraries/common
LIBRARY_COMMON := $(call objs,$(wildcard userlib/libraries/common/*.c))

$(B)/obj/userlib/libraries/%.o: VGPU_CPPFLAGS += $(LIBRARY_CPPFLAGS)
$(B)/obj/userlib/libraries/%.o: VGPU_CFLAGS += -Wno-missing-field-initializers
$(B)/obj/userlib/libraries/common/call.o: VGPU_CPPFLAGS += -Iuserlib/cuda/core

# The packages that some library needs and this machine lacks. The rest of vgpu is built anyway.
LACKING_PACKAGES :=
# The names of the libraries that are built, their sonames without "lib", and all their files.
LIBRARY_NAMES :=
LIBRARY_SONAMES :=
LIBRARIES :=

# cuda_library FOLDER,NAME,VERSIONS,PACKAGES,STATUS[,LIBS]
# Makes libNAME.so.VERSION for each version, oldest first. The packages are pkg-config's. The status
# is the number that a call in FOLDER/missing returns. More objects can be added as prerequisites,
# and LIBS are libraries to link that pkg-config does not know.
cuda_library = $(if $(and $(4),$(shell pkg-config --exists $(4) 2>/dev/null || echo no)), \
	LACKING_PACKAGES += $(4),$(cuda_library_rules))

define cuda_library_rules
$(2)_OBJS := $(call objs,$(wildcard userlib/libraries/$(1)/*.c userlib/libraries/$(1)/*/*.c))
$(2)_SONAMES := $(3:%=$(CUDA_LIB)/lib$(2).so.%)
$(2)_FILES := $$($(2)_SONAMES) $(3:%=$(CUDA_LIB)/libvgpu-$(2).so.%) $(CUDA_LIB)/lib$(2).so
LIBRARY_NAMES += $(2)
LIBRARY_SONAMES += $(3:%=$(2).so.%)
LIBRARIES += $$($(2)_FILES)

.PHONY: $(2)
$(2): $$($(2)_FILES)

$$($(2)_OBJS): VGPU_CPPFLAGS += $(if $(4),$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(4))))

$(B)/obj/userlib/libraries/$(1)/missing.c: userlib/libraries/$(1)/missing
	@mkdir -p $$(@D)
	$$(Q)sed -E '1s/^/@\n/; s/#.*//; s/\w+/MISSING(&, $(5))/g; s/^@/#include "missing.h"/' $$< >$$@

$(B)/obj/userlib/libraries/$(1)/missing.o: $(B)/obj/userlib/libraries/$(1)/missing.c
	$$(compile)

$$($(2)_SONAMES): $(CUDA_LIB)/lib$(2).so.%: $$($(2)_OBJS) $(B)/obj/userlib/libraries/$(1)/missing.o \
		$(B)/obj/userlib/libraries/soversion-%.o $(LIBRARY_COMMON) $(CUDA_CORE)
	$$(call link,$(CUDA_CORE) $$(CUDA_LINK) $$(CUDART_VERSIONS) $(if $(4),$(shell pkg-config --libs $(4))) $(6) -lm)

$(3:%=$(CUDA_LIB)/libvgpu-$(2).so.%): $(CUDA_LIB)/libvgpu-$(2).so.%: $(CUDA_LIB)/lib$(2).so.%
	$$(Q)ln -sf $$(<F) $$@

$(CUDA_LIB)/lib$(2).so: $(CUDA_LIB)/lib$(2).so.$(lastword $(3))
	$$(Q)ln -sf $$(<F) $$@
endef

$(B)/obj/userlib/libraries/soversion-%.o:
	@mkdir -p $(@D)
	$(Q)echo 'const int vlib_soversion = $*;' | $(CC) $(VGPU_CFLAGS) -xc -c -o $@ -

include $(wildcard userlib/libraries/*/build.mk)

$(CUDA_AUDIT_OBJS): $(wildcard userlib/libraries/*/build.mk)
$(CUDA_AUDIT_OBJS): VGPU_CPPFLAGS += -DREPLACED_LIBRARIES='$(foreach name,$(LIBRARY_SONAMES),X("$(name)"))'

ALL += $(LIBRARIES)

.PHONY: say-lacking
userspace: say-lacking
say-lacking:
	$(if $(LACKING_PACKAGES),@echo 'The libraries that need $(sort $(LACKING_PACKAGES)) are left out.')
