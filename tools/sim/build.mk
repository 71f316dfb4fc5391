# SPDX-License-Identifier: MIT
#
# `vgpu sim`, and `make sim-compare`, whose SIM_FLAGS go to it.

ALL += $(B)/libexec/vgpu/vgpu-sim

$(B)/obj/tools/sim/%.o: VGPU_CPPFLAGS += -Iuserlib/analysis

# The schedulers are here for their names and parameters.
$(B)/libexec/vgpu/vgpu-sim: $(call objs,$(wildcard tools/sim/*.c) userlib/analysis/demangle.c) \
		$(SIM_SCHEDULER_OBJS) $(B)/obj/tools/lib.a
	$(call link,-ldl -ljson-c)

SIM_WORKLOADS := $(patsubst tools/sim/workloads/%.cu,$(B)/sim/%,$(wildcard tools/sim/workloads/*.cu))

$(SIM_WORKLOADS): $(B)/sim/%: tools/sim/workloads/%.cu tools/sim/workloads/workload.cuh \
		tools/examples/cuda/example.cuh $(VGPU_CC_DEPS) | $(VGPU_CC_LIBS)
	$(call cuda_program,-O2)

.PHONY: sim-compare
sim-compare: $(SIM_WORKLOADS) $(CUDA_LIBS) $(B)/bin/vgpu $(B)/libexec/vgpu/vgpu-sim
	$(Q)tools/sim/compare $(B) $(SIM_FLAGS)
