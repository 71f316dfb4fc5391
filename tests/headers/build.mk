# SPDX-License-Identifier: MIT
#
# Each program is built as NAME-TARGET.

ifeq ($(SANITIZE),)
HEADER_TESTS := $(B)/tests/headers
HEADER_SOURCES := tests/headers/digest.cuh tests/headers/narrow.def

define header_test
$(HEADER_TESTS)/%-$(1): tests/headers/%.cu $(HEADER_SOURCES) $(VGPU_CC_DEPS) | $(VGPU_CC_LIBS)
	$$(call cuda_program,-arch=sm_$(1))
endef
$(foreach target,75 80 90,$(eval $(call header_test,$(target))))

TEST_DEPS += $(addprefix $(HEADER_TESTS)/,narrow-90 wmma-80 pipeline-80 clusters-90)
THOROUGH_DEPS += $(addprefix $(HEADER_TESTS)/,narrow-75 pipeline-75 pipeline-90 algorithms-80)
endif

TESTS_DEVICE += tests/headers/recorded.sh
TESTS_THOROUGH += tests/headers/thorough.sh
