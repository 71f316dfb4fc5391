# SPDX-License-Identifier: MIT
$(eval $(call library_test,sparse,cusparse,cusparse.h))
$(B)/tests/libraries-sparse: $(call objs,tests/libraries/sweep.c)
