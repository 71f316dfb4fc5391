# SPDX-License-Identifier: MIT
$(eval $(call cuda_library,sparse,cusparse,12,,10))
