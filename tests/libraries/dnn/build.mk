# SPDX-License-Identifier: MIT

$(eval $(call library_test,dnn,cudnn,cudnn.h))
