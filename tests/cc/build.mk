# SPDX-License-Identifier: MIT

include tools/examples/cuda/examples.mk

CC_TESTS := $(patsubst %.cu,%,$(wildcard tests/cc/*.cu))

$(addprefix $(B)/,$(CC_TESTS)): $(B)/%: %.cu tests/cc/device.cuh $(VGPU_CC_DEPS) | $(VGPU_CC_LIBS)
	$(call cuda_program,-Itests/unit)

TESTS_DEVICE += $(CC_TESTS) $(CUDA_EXAMPLES)
TEST_DEPS += $(VGPU_CC_DEPS) $(VGPU_CC_LIBS) $(VGPU_BUILD_DEPS)
TESTS_HOST += tests/cc/options.sh tests/cc/build.sh tests/cc/ir.sh
