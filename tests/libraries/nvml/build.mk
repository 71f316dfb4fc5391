# SPDX-License-Identifier: MIT

ifeq ($(SANITIZE),)
TESTS_DEVICE += tests/libraries/nvml/nvml.sh

$(B)/tests/libraries/nvml-calls: tests/libraries/nvml/calls.c $(VGPU_CC_DEPS) \
		| $(VGPU_CC_LIBS) $(nvidia-ml_FILES)
	$(call cuda_program,-lnvidia-ml)

TEST_DEPS += $(B)/tests/libraries/nvml-calls
endif
