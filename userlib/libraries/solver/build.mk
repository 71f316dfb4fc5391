# SPDX-License-Identifier: MIT

# Debian 12's CXSparse has no file for pkg-config. The descriptors of matrices are cuSPARSE's.
ifeq ($(wildcard /usr/include/suitesparse/cs.h),)
LACKING_PACKAGES += cxsparse
else
$(eval $(call cuda_library,solver,cusolver,11 12,openblas lapacke,9,-lcxsparse -L$(CUDA_LIB) -lcusparse))
$(cusolver_SONAMES): | $(CUDA_LIB)/libcusparse.so
endif
