# SPDX-License-Identifier: MIT
#
# To record, link the C files with a kernels.o that nvcc has made.

$(eval $(call library_test,rand,curand,curand.h))

$(B)/obj/tests/libraries/rand/kernels.o: tests/libraries/rand/kernels.cu tests/libraries/recorded.h \
		$(VGPU_CC_DEPS)
	$(call cuda_program,-c -Itests/libraries -Xcompiler -fPIC)

$(B)/tests/libraries-rand: $(B)/obj/tests/libraries/rand/kernels.o
