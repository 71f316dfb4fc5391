# SPDX-License-Identifier: MIT

$(eval $(call library_test,blaslt,cublasLt,cublasLt.h))
