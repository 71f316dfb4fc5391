# SPDX-License-Identifier: MIT
#
# Tests of the CUDA libraries and of the vgpu command.

CUDA_TESTS := $(B)/tests/cuda
CUDA_CASES := first warps numerics errors progress
CUDA_C_TESTS := $(addprefix tests/cuda/,runtime graphs driver cancel)

TESTS_HOST += $(addprefix tests/cuda/,fatbin rules abi.sh command.sh twins.sh)
TESTS_X86_HOST += tests/cuda/sms.sh
TESTS_DEVICE += $(CUDA_C_TESTS) $(addprefix tests/cuda/,calls.sh cases.sh programs.sh)
TESTS_SMOKE += tests/cuda/cases.sh

$(B)/obj/tests/cuda/fatbin.o: VGPU_CPPFLAGS += -Iuserlib/cuda/fatbin

$(CUDA_TESTS)/fatbin: $(call objs,tests/cuda/fatbin.c) $(FATBIN_OBJS)
	$(call link,$(FATBIN_LIBS))

# DT_RPATH, because a sanitizer's dlopen() does not see the program's DT_RUNPATH.
CUDA_TEST_LIBS = -L$(CUDA_LIB) -lcudart -lcuda \
	-Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../../lib/vgpu'

$(addprefix $(B)/,$(CUDA_C_TESTS) tests/cuda/rules): $(B)/%: $(B)/obj/%.o $(CUDA_LIBS)
	$(call link,$(CUDA_TEST_LIBS))

# The rest is for scripts, which run on the plain build alone.
ifeq ($(SANITIZE),)
CUDA_TEST_PROGRAMS := $(addprefix $(CUDA_TESTS)/vgpu-cc/,$(CUDA_CASES))

CUDA_CALLS := $(patsubst %.expected,$(B)/%,$(wildcard tests/cuda/calls/*.expected))
CUDA_TEST_PROGRAMS += $(CUDA_CALLS)

$(B)/obj/tests/cuda/calls/%.o: VGPU_CFLAGS += -Wno-missing-field-initializers

# With no path to our libraries, so that the same program can be recorded on NVIDIA's.
$(CUDA_CALLS): $(B)/%: $(B)/obj/%.o $(call objs,tests/cuda/calls/main.c) $(CUDA_LIBS)
	$(call link,-L$(CUDA_LIB) -lcudart -lcuda)

$(CUDA_TESTS)/vgpu-cc/%: tests/cuda/cases/%.cu $(VGPU_CC_DEPS) | $(VGPU_CC_LIBS)
	$(call cuda_program,-fmad=false)

CUDA_TEST_PROGRAMS += $(CUDA_TESTS)/vgpu-cc/owned

$(CUDA_TESTS)/vgpu-cc/%: tests/cuda/programs/%.cu $(VGPU_CC_DEPS) | $(VGPU_CC_LIBS)
	$(call cuda_program)

ifneq ($(findstring release 13,$(shell nvcc --version 2>/dev/null)),)
CUDA_TEST_PROGRAMS += $(addprefix $(CUDA_TESTS)/nvcc/,$(CUDA_CASES) linked linked-per-thread groups \
	algorithms nvrtc unfinished $(addprefix first-,lz4 plain static stripped cubin))
endif

TEST_DEPS += $(CUDA_TEST_PROGRAMS) $(CUDA_LIBS) $(B)/bin/vgpu $(B)/libexec/vgpu/vgpu-info

NVIDIA_LIB = $(dir $(realpath $(shell command -v nvcc)))../lib64
NVCC_TEST_FLAGS = -arch=compute_75 -cudart shared -Xlinker --disable-new-dtags,-rpath,$(NVIDIA_LIB)

define nvcc_program
$(call say,NVCC,$@)
@mkdir -p $(@D)
$(Q)nvcc $(NVCC_TEST_FLAGS) $(1) -o $@ $(filter %.cu,$^)
endef

$(CUDA_TESTS)/nvcc/%: tests/cuda/cases/%.cu
	$(call nvcc_program,-fmad=false)

$(CUDA_TESTS)/nvcc/first-stripped: $(CUDA_TESTS)/nvcc/first-static
	$(Q)strip -o $@ $<

$(CUDA_TESTS)/nvcc/first-%: tests/cuda/cases/first.cu
	$(call nvcc_program,-fmad=false)

$(CUDA_TESTS)/nvcc/%: tests/cuda/programs/%.cu tests/cuda/programs/check.h
	$(call nvcc_program)

$(addprefix $(CUDA_TESTS)/nvcc/,linked linked-per-thread): \
		$(addprefix tests/cuda/programs/,linked.cu linked_part.cu check.h)
	$(call nvcc_program,-rdc=true)

$(CUDA_TESTS)/nvcc/linked-per-thread: NVCC_TEST_FLAGS += --default-stream per-thread
$(CUDA_TESTS)/nvcc/nvrtc: NVCC_TEST_FLAGS += -L$(NVIDIA_LIB)/stubs -lcuda -lnvrtc
$(CUDA_TESTS)/nvcc/first-lz4: NVCC_TEST_FLAGS += --compress-mode=speed
$(CUDA_TESTS)/nvcc/first-plain: NVCC_TEST_FLAGS += --compress-mode=none
$(CUDA_TESTS)/nvcc/first-static: NVCC_TEST_FLAGS =
$(CUDA_TESTS)/nvcc/first-cubin: NVCC_TEST_FLAGS += -code=sm_75
endif
