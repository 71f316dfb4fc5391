# SPDX-License-Identifier: MIT
#
# The tests of cuBLAS and its kin. Each library has a folder here whose build.mk calls library_test.

$(B)/obj/tests/libraries/%.o: VGPU_CPPFLAGS += -Itests/libraries -Iuserlib/include/cuda \
	-Iuserlib/include/libraries
# Cases are long lists of calls, which an optimiser is slow at and cannot speed up.
$(B)/obj/tests/libraries/%.o: VGPU_CFLAGS += -O0 -Wno-missing-field-initializers

# library_test FOLDER,LIBRARIES,HEADERS
# The first library is the one under test, and the headers are its public ones.
library_test = $(if $(filter-out $(LIBRARY_NAMES),$(2)),,$(library_test_rules))

# The program's DT_RUNPATH gives way to LD_LIBRARY_PATH, so that it can be recorded on NVIDIA's.
define library_test_rules
$(B)/tests/libraries-$(1): $(call objs,tests/libraries/recorded.c tests/libraries/data.c \
		$(wildcard tests/libraries/$(1)/*.c)) $(foreach name,$(2),$($(name)_FILES)) \
		$(CUDA_LIB)/libcudart.so
	$$(call link,-L$(CUDA_LIB) $(2:%=-l%) -lcudart -lm -Xlinker --enable-new-dtags \
		-Xlinker -rpath='$$$$ORIGIN/../lib/vgpu')

$(B)/tests/libraries/$(1).interface: tests/libraries/$(1)/build.mk $(B)/tests/libraries-$(1)
	@mkdir -p $$(@D)
	$$(Q)echo $(1) $(firstword $(2)) $(3) >$$@

TESTS_DEVICE += tests/libraries-$(1)
TEST_DEPS += $(B)/tests/libraries/$(1).interface
endef

include $(wildcard tests/libraries/*/build.mk)

TESTS_HOST += tests/libraries/interface.sh

ifeq ($(SANITIZE),)
TESTS_HOST += $(if $(cublas_FILES),tests/libraries/programs.sh)
endif
