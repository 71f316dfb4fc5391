# SPDX-License-Identifier: MIT

ifeq ($(SANITIZE),)
PROFILE_TESTS := $(B)/tests/profiles

$(B)/obj/tests/profiles/limits.o: VGPU_CFLAGS += -Wno-missing-field-initializers

# With no path to our libraries, so that the same program can be recorded on NVIDIA's.
$(PROFILE_TESTS)/limits: $(call objs,tests/profiles/limits.c tests/cuda/calls/main.c) $(CUDA_LIBS)
	$(call link,-L$(CUDA_LIB) -lcuda)

TARGETS_plain :=
TARGETS_86 := -arch=sm_86
TARGETS_several := $(foreach target,90a 100f 120a,-gencode arch=compute_$(target),code=sm_$(target))

$(addprefix $(PROFILE_TESTS)/for-,plain 86 several): $(PROFILE_TESTS)/for-%: \
		tests/profiles/targets.cu $(VGPU_CC_DEPS) | $(VGPU_CC_LIBS)
	$(call cuda_program,$(TARGETS_$*))

TEST_DEPS += $(addprefix $(PROFILE_TESTS)/,limits for-plain for-86 for-several)
THOROUGH_DEPS += $(addprefix $(PROFILE_TESTS)/,for-plain for-several)
endif

TESTS_DEVICE += tests/profiles/play.sh
TESTS_THOROUGH += tests/profiles/choose.sh
