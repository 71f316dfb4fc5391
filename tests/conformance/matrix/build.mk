# SPDX-License-Identifier: MIT

TESTS_DEVICE += tests/conformance-matrix
TESTS_THOROUGH += tests/conformance/matrix/portable.sh
THOROUGH_DEPS += $(CONFORMANCE)-matrix

MATRIX_TEST_OBJS := $(call objs,$(wildcard tests/conformance/matrix/*.c))

$(MATRIX_TEST_OBJS): VGPU_CFLAGS += -Wno-missing-field-initializers
$(MATRIX_TEST_OBJS): VGPU_CPPFLAGS += -Iuserlib/include/cuda

# Away from the build folder the program finds NVIDIA's libcuda, and can record.
MATRIX_TEST_LIBS = -L$(CUDA_LIB) -lcuda -lm -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib/vgpu'

$(CONFORMANCE)-matrix: $(MATRIX_TEST_OBJS) $(call conformance_objs,expand values validate) $(CUDA_LIBS)
	$(call link,$(MATRIX_TEST_LIBS))
