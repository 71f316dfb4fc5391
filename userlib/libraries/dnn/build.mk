# SPDX-License-Identifier: MIT

$(eval $(call cuda_library,dnn,cudnn,9,openblas,3000))
