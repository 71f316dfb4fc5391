# SPDX-License-Identifier: MIT

MATH_TEST := $(B)/tests/math
math_objs = $(call objs,$(patsubst %,tests/math/%.c,device functions values $(1)))
# A copy of the recorder on a GPU's machine has no such folder beside it, and gets NVIDIA's driver.
MATH_TEST_LIBS = -L$(B)/lib/vgpu -l:libcuda.so.1 -Wl,-rpath,'$$ORIGIN/../lib/vgpu' -lm

MATH_MODES := default ftz fast
MATH_FLAGS_ftz := -DONLY_FLOATS -ftz=true
MATH_FLAGS_fast := -DONLY_FLOATS --use_fast_math
MATH_FLAGS = -arch=compute_80 --expt-relaxed-constexpr -ptx $(MATH_FLAGS_$*)
MATH_SOURCES := tests/math/kernels.cu $(wildcard tests/math/*.def)
MATH_PTX := $(foreach compiler,vgpu-cc $(if $(shell command -v nvcc),nvcc), \
	$(MATH_MODES:%=$(MATH_TEST)/$(compiler)-%.ptx))

$(MATH_MODES:%=$(MATH_TEST)/vgpu-cc-%.ptx): $(MATH_TEST)/vgpu-cc-%.ptx: $(MATH_SOURCES) $(VGPU_CC_DEPS)
	$(call cuda_program,$(MATH_FLAGS))

$(MATH_MODES:%=$(MATH_TEST)/nvcc-%.ptx): $(MATH_TEST)/nvcc-%.ptx: $(MATH_SOURCES)
	$(call say,NVCC,$@)
	@mkdir -p $(@D)
	$(Q)nvcc $(MATH_FLAGS) -o $@ $<

$(call objs,tests/math/check.c): VGPU_CPPFLAGS += -DMATH_FOLDER='"$(MATH_TEST)"'
# Hundreds of functions of one line, which take long to optimise.
$(call objs,tests/math/functions.c): VGPU_CFLAGS += -O0

$(MATH_TEST)-check: $(call math_objs,check) | $(VGPU_CC_LIBS) $(MATH_PTX)
	$(call link,$(MATH_TEST_LIBS) -lzstd)

# For a machine with an NVIDIA GPU. The tests build it so that it keeps building.
$(MATH_TEST)-record: $(call math_objs,record) | $(VGPU_CC_LIBS)
	$(call link,$(MATH_TEST_LIBS))

TESTS_DEVICE += tests/math-check
TEST_DEPS += $(MATH_TEST)-record
