# SPDX-License-Identifier: MIT

$(eval $(call cuda_library,nvml,nvidia-ml,1,,3))

# The symbols of NVIDIA's library have no versions.
$(nvidia-ml_SONAMES): private CUDART_VERSIONS :=
$(nvidia-ml_SONAMES): | $(CUDA_LIB)/nvml-probe
$(B)/obj/userlib/libraries/nvml/usage.o: VGPU_CPPFLAGS += -Iuserlib/cuda/core
