# SPDX-License-Identifier: MIT
#
# Tests of the engine through hw.h, and of both backends through backend.h.

HW_TESTS := $(addprefix tests/hw-,async children clusters mmu observers packets recovery schedule)
HW_TEST_OBJS := $(call objs,tests/hw/fixture.c tests/hw/kernels.c)

$(B)/obj/tests/hw/%.o: VGPU_CPPFLAGS += -Idriver/hw -Iuserlib/backend

$(addprefix $(B)/,$(HW_TESTS) tests/hw-make_dump): $(B)/tests/hw-%: $(B)/obj/tests/hw/%.o \
		$(call objs,tests/hw/rig.c) $(HW_TEST_OBJS) $(HW_OBJS)
	$(call link,-lm)

$(call objs,$(addprefix tests/hw/,async.c clusters.c observers.c)): VGPU_CPPFLAGS += -Iuserlib/compiler
$(addprefix $(B)/tests/hw-,async clusters observers): $(COMPILER_OBJS)

$(B)/tests/hw-backend: $(call objs,tests/hw/backend.c) $(HW_TEST_OBJS) $(BACKEND_OBJS)
	$(call link,$(BACKEND_LIBS))

$(B)/tests/hw-device_runtime: tests/hw/device_runtime.cu $(VGPU_CC_DEPS) | $(VGPU_CC_LIBS)
	$(call cuda_program,-rdc=true -Itests/unit)

TEST_DEPS += $(B)/tests/hw-make_dump $(B)/libexec/vgpu/vgpu-dump
TESTS_HOST += $(HW_TESTS) tests/hw/dump.sh
TESTS_DEVICE += tests/hw-backend tests/hw-device_runtime
TESTS_SMOKE += tests/hw-backend
