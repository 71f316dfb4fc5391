# SPDX-License-Identifier: MIT

# A copy on a GPU's machine has no such folder beside it, and gets NVIDIA's driver.
SWEEP_LIBS = -L$(B)/lib/vgpu -l:libcuda.so.1 -Wl,-rpath,'$$ORIGIN/../lib/vgpu'

$(B)/tests/sweep: $(call objs,tests/sweep/sweep.c) | $(VGPU_CC_LIBS)
	$(call link,$(SWEEP_LIBS))

TESTS_DEVICE += tests/sweep

.PHONY: test-exhaustive
test-exhaustive: $(B)/tests/sweep
	$(Q)$< -a
