# SPDX-License-Identifier: MIT

$(eval $(call cuda_library,blas,cublas,12 13,openblas lapacke,15))
