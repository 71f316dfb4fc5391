# SPDX-License-Identifier: MIT
$(eval $(call library_test,solver,cusolver cusparse,cusolverDn.h cusolverSp_LOWLEVEL_PREVIEW.h cusolverRf.h))
$(B)/tests/libraries-solver: $(call objs,tests/libraries/sweep.c)
