# SPDX-License-Identifier: MIT

$(eval $(call library_test,blas,cublas,cublas_v2.h cublas.h cublasXt.h))
