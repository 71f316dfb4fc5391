# SPDX-License-Identifier: MIT

TESTS_DEVICE += $(addprefix tests/conformance,-forms -cases -library)
TESTS_SMOKE += tests/conformance-cases
TESTS_X86_HOST += $(addprefix tests/conformance/,portable.sh portable-guest.sh)

conformance_objs = $(call objs,$(patsubst %,tests/conformance/%.c,$(1)))
CONFORMANCE := $(B)/tests/conformance
CONFORMANCE_OBJS := $(call conformance_objs,expand forms kernel manual narrow passes recording values)

$(CONFORMANCE)-forms: $(call conformance_objs,check validate) $(CONFORMANCE_OBJS) $(LIBVGPU)
	$(call link,$(LINK_LIBVGPU) -lzstd -lm)

$(CONFORMANCE)-cases: $(call conformance_objs,cases validate) $(LIBVGPU)
	$(call link,$(LINK_LIBVGPU))

# For a machine with an NVIDIA GPU. The tests build it so that it keeps building.
$(CONFORMANCE)-record: $(call conformance_objs,record) $(CONFORMANCE_OBJS)
	$(call link,-lzstd -lm -ldl)

TEST_DEPS += $(CONFORMANCE)-forms $(CONFORMANCE)-record

CONFORMANCE_PTX := $(patsubst %,$(CONFORMANCE)/library-%.ptx, \
	vgpu-cc $(if $(shell command -v nvcc),nvcc nvcc-G))

$(call conformance_objs,library): VGPU_CPPFLAGS += -DPTX_FOLDER='"$(CONFORMANCE)"'

$(CONFORMANCE)-library: $(call conformance_objs,library validate values) $(LIBVGPU) | $(CONFORMANCE_PTX)
	$(call link,$(LINK_LIBVGPU) -lm)

$(CONFORMANCE)/library-vgpu-cc.ptx: tests/conformance/library.cu $(VGPU_CC_DEPS)
	$(call cuda_program,-ptx)

$(CONFORMANCE)/library-nvcc-G.ptx: NVCC_DEBUG := -G
$(CONFORMANCE)/library-nvcc.ptx $(CONFORMANCE)/library-nvcc-G.ptx: tests/conformance/library.cu
	$(call say,NVCC,$@)
	@mkdir -p $(@D)
	$(Q)nvcc -arch=compute_75 $(NVCC_DEBUG) -ptx -o $@ $<

# The portable build with 64-byte vectors and only the generic primitives. It is never shipped, so
# it is compiled for size, which takes far less time.
WIDE_OBJS := $(HW_SIMD_SRCS:%.c=$(B)/obj/%.wide.o)
with_wide_vectors = $(WIDE_OBJS) $(filter-out $(call objs,$(HW_SIMD_SRCS)),$(1))

$(WIDE_OBJS): VGPU_CPPFLAGS += -DVGPU_VECTOR_BYTES=64 -DVGPU_SPECIALISES=1 -DVGPU_SMALL_CODE
$(WIDE_OBJS): $(B)/obj/%.wide.o: %.c
	$(compile)

$(B)/obj/driver/hw/simd/%.wide.o: HW_SIMD_CFLAGS += -Os -g0

WIDE_LIBVGPU := $(CONFORMANCE)/wide/libvgpu.so.$(SOVERSION)

$(WIDE_LIBVGPU): $(call with_wide_vectors,$(LIBVGPU_OBJS))
	$(call link,$(LIBVGPU_LDFLAGS) $(BACKEND_LIBS))

$(CONFORMANCE)-wide-shapes: $(call objs,tests/engine/shapes.c) $(call with_wide_vectors,$(HW_OBJS))
	$(call link)

THOROUGH_DEPS += $(WIDE_LIBVGPU) \
	$(addprefix $(B)/tests/,conformance-forms conformance-cases ptx-cases texture/sampling)
TESTS_THOROUGH += tests/conformance-wide-shapes tests/conformance/wide.sh

include tests/conformance/matrix/build.mk
