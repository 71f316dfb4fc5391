# SPDX-License-Identifier: MIT

# With no path to our libraries, so that the same program can be recorded on NVIDIA's.
$(B)/tests/async/tensors: $(call objs,tests/async/tensors.c) $(CUDA_LIBS)
	$(call link,-L$(CUDA_LIB) -lcuda)

$(B)/tests/async/pipelines: tests/async/pipelines.cu tests/async/async.cuh $(VGPU_CC_DEPS) \
		| $(VGPU_CC_LIBS)
	$(call cuda_program,-lineinfo -arch=sm_90a)

TEST_DEPS += $(addprefix $(B)/,tests/async/tensors tests/async/pipelines) \
	$(addprefix $(B)/examples/cuda/,pipeline hopper)
TESTS_DEVICE += tests/async/copies.sh
TESTS_HOST += tests/async/tools.sh
