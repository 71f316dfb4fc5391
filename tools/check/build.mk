# SPDX-License-Identifier: MIT

ALL += $(B)/libexec/vgpu/vgpu-check

$(B)/obj/tools/check/%.o: VGPU_CPPFLAGS += -Iuserlib/analysis

$(B)/libexec/vgpu/vgpu-check: $(call objs,tools/check/main.c) $(B)/obj/tools/lib.a
	$(call link,-ljson-c)

.PHONY: bench-tools
bench-tools: userspace $(B)/bench/bench $(B)/tests/check/touch
	$(Q)tools/scripts/install-packages bench
	$(Q)tools/check/bench $(WORKLOADS)
