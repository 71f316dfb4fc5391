# SPDX-License-Identifier: MIT

$(eval $(call library_test,fft,cufft,cufftXt.h))
