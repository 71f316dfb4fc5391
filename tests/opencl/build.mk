# SPDX-License-Identifier: MIT

OPENCL_TESTS := $(addprefix tests/opencl_,buffers conversions events images kernels math programs)

$(OPENCL_TESTS:%=$(B)/%): $(B)/tests/opencl_%: $(B)/obj/tests/opencl/%.o \
		$(B)/obj/tests/opencl/harness.o | $(OPENCL_DEPS)
	$(call link,-lOpenCL -lm)

TESTS_DEVICE += $(OPENCL_TESTS) tests/opencl/applications.sh
TEST_DEPS += $(OPENCL_DEPS) $(OPENCL_EXAMPLES) $(B)/bin/vgpu
