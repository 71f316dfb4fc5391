# SPDX-License-Identifier: MIT

include tools/examples/cuda/examples.mk

CC_TESTS := $(patsubst %.cu,%,$(wildcard tests/cc/*.cu))

$(B)/tests/cc/semantics: CC_TEST_FLAGS := -w
$(B)/tests/cc/dialect: CC_TEST_FLAGS := -w -Xcompiler -fopenmp

$(addprefix $(B)/,$(CC_TESTS)): $(B)/%: %.cu tests/cc/device.cuh $(VGPU_CC_DEPS) | $(VGPU_CC_LIBS)
	$(call cuda_program,-Itests/unit $(CC_TEST_FLAGS))

$(B)/tests/cc/semantics-rdc-G: tests/cc/semantics.cu tests/cc/device.cuh $(VGPU_CC_DEPS) | \
		$(VGPU_CC_LIBS)
	$(call cuda_program,-Itests/unit -w -rdc=true -G)

TESTS_DEVICE += $(CC_TESTS) tests/cc/semantics-rdc-G $(CUDA_EXAMPLES)
TEST_DEPS += $(VGPU_CC_DEPS) $(VGPU_CC_LIBS) $(VGPU_BUILD_DEPS)
TESTS_HOST += tests/cc/options.sh tests/cc/build.sh tests/cc/ir.sh
