# SPDX-License-Identifier: MIT
#
# `make bench-blas`, which `make bench` also runs: cuBLAS against OpenBLAS and against empty launches.

$(B)/bench/blas: tools/bench/blas.cu $(VGPU_CC_DEPS) | $(VGPU_CC_LIBS) $(cublas_FILES)
	$(call cuda_program,-O2 -lcublas $(shell pkg-config --cflags --libs openblas))

.PHONY: bench-blas
bench-blas:
	$(Q)tools/scripts/install-packages build vm kernel cuda
	+$(Q)$(SUBMAKE) userspace $(B)/bench/blas
	@echo 'In the process:'
	$(Q)$(B)/bin/vgpu run --device=local -- $(B)/bench/blas
ifeq ($(MACHINE),x86_64)
	@echo 'Through the module, under UML:'
	$(Q)$(B)/bin/vgpu vm --kernel=uml -- vgpu run --device=drm -- $(B)/bench/blas </dev/null
endif
