# SPDX-License-Identifier: MIT

$(eval $(call cuda_library,rand,curand,10,,103))
