# SPDX-License-Identifier: MIT

TESTS_DEVICE += $(addprefix tests/conformance,-forms -cases -library)
TESTS_SMOKE += tests/conformance-cases
TESTS_X86_HOST += $(addprefix tests/conformance/,portable.sh portable-guest.sh)

conformance_objs = $(call objs,$(patsubst %,tests/conformance/%.c,$(1)))
CONFORMANCE := $(B)/tests/conformance
CONFORMANCE_OBJS := $(call conformance_objs,expand forms kernel passes recording values)

$(CONFORMANCE)-forms: $(call conformance_objs,check bounds validate) $(CONFORMANCE_OBJS) $(LIBVGPU)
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
