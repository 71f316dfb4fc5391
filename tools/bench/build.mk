# SPDX-License-Identifier: MIT
#
# `make bench`. BENCH_FLAGS go to tools/bench/compare.

BENCH_OBJS := $(call objs,$(wildcard tools/bench/*.c))
$(call objs,tools/bench/scalar.c): VGPU_CFLAGS += -O2 -fno-tree-vectorize -fno-math-errno

$(B)/bench/bench: $(BENCH_OBJS) $(B)/lib/libvgpu.so
	$(call link,$(LINK_LIBVGPU) -lOpenCL -lm)

$(B)/bench/vgpu-cc.ptx: tools/bench/kernels.cu tools/bench/kernels.cl $(VGPU_CC_DEPS)
	$(call say,PTX,$@)
	@mkdir -p $(@D)
	$(Q)$(B)/bin/vgpu-cc -ptx -o $@ $<

# What a distribution's kernel does to indirect calls and returns. UML does none of it.
RETPOLINE_CFLAGS := -mindirect-branch=thunk -mindirect-branch-register -fno-jump-tables \
	-mfunction-return=thunk -fcf-protection=none

.PHONY: bench
bench:
	$(Q)tools/scripts/install-packages build vm kernel cuda test bench
	+$(Q)$(SUBMAKE) userspace $(B)/bench/bench $(B)/bench/vgpu-cc.ptx
ifeq ($(MACHINE),x86_64)
	+$(Q)$(SUBMAKE) B=$(B)/retpoline CFLAGS='$(CFLAGS) $(RETPOLINE_CFLAGS)' $(B)/retpoline/lib/libvgpu.so
endif
	$(Q)tools/bench/compare $(BENCH_FLAGS)
	+$(Q)$(SUBMAKE) bench-blas

include tools/bench/blas.mk tools/bench/tm.mk
