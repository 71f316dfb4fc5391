# SPDX-License-Identifier: MIT
#
# The suite that holds each CUDA call against a recording from a GPU.

ifeq ($(SANITIZE),)
TESTS_DEVICE += tests/api/replay.sh
TEST_DEPS += $(B)/tests/api/calls

# Entries are mostly long initializers, which an optimiser is slow at and cannot speed up.
$(B)/obj/tests/api/%.o: VGPU_CFLAGS += -O0 -Wno-missing-field-initializers

# With no path to our libraries, so that the same program can be recorded on NVIDIA's.
$(B)/tests/api/calls: $(call objs,$(wildcard tests/api/*.c)) $(CUDA_LIBS)
	$(call link,-L$(CUDA_LIB) -lcudart -lcuda)
endif
