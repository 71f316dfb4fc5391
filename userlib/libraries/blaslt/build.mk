# SPDX-License-Identifier: MIT

$(eval $(call cuda_library,blaslt,cublasLt,12 13,openblas lapacke,15))

$(cublasLt_SONAMES): $(call objs,$(wildcard userlib/libraries/blas/shared/*.c))
