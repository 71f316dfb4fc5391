# SPDX-License-Identifier: MIT
#
# `make cuda-examples`. They need clang, so `make` alone leaves them out.

CUDA_EXAMPLES := $(patsubst tools/%.cu,%,$(wildcard tools/examples/cuda/*.cu))

$(B)/examples/cuda/recursive: VGPU_CC_FLAGS := -rdc=true
$(B)/examples/cuda/pipeline: VGPU_CC_FLAGS := -arch=sm_80
$(B)/examples/cuda/hopper: VGPU_CC_FLAGS := -arch=sm_90a -lcuda

$(addprefix $(B)/,$(CUDA_EXAMPLES)): $(B)/%: tools/%.cu tools/examples/cuda/example.cuh \
		$(VGPU_CC_DEPS) | $(VGPU_CC_LIBS)
	$(call cuda_program,-O2 -lineinfo $(VGPU_CC_FLAGS))

.PHONY: cuda-examples
cuda-examples: $(addprefix $(B)/,$(CUDA_EXAMPLES))
