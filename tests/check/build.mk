# SPDX-License-Identifier: MIT

CHECK_PROGRAMS := $(patsubst %.cu,$(B)/%,$(wildcard tests/check/*.cu))

$(CHECK_PROGRAMS): $(B)/%: %.cu tests/check/cases.h $(VGPU_CC_DEPS) | $(VGPU_CC_LIBS)
	$(call cuda_program,-lineinfo $(CHECK_FLAGS))

$(B)/tests/check/streams: private CHECK_FLAGS := -I$(B)/include -L$(B)/lib -lvgpu \
	-Xlinker -rpath,'$$ORIGIN/../../lib'
$(B)/tests/check/clusters: private CHECK_FLAGS := -arch=sm_90
$(B)/tests/check/async: tests/async/async.cuh
$(B)/tests/check/async: private CHECK_FLAGS := -arch=sm_90
$(B)/tests/check/matrix: private CHECK_FLAGS := -arch=sm_90a
$(B)/tests/check/growth: private CHECK_FLAGS := -lcuda

$(call objs,tests/check/opencl.c): tests/check/opencl.cl
$(B)/tests/check/opencl: $(call objs,tests/check/opencl.c) | $(OPENCL_DEPS)
	$(call link,-lOpenCL)

$(call objs,tests/check/vclock.c): VGPU_CPPFLAGS += -Iuserlib/analysis/check
$(B)/tests/check_vclock: $(call objs,tests/check/vclock.c userlib/analysis/check/vclock.c)
	$(call link)

$(call objs,tests/check/instances.c): VGPU_CPPFLAGS += -Iuserlib/analysis
$(B)/tests/check_instances: $(call objs,tests/check/instances.c \
		$(addprefix userlib/analysis/,demangle.c requests.c tool_log.c) \
		$(wildcard userlib/analysis/check/*.c)) $(HW_OBJS) $(COMPILER_OBJS)
	$(call link,-lm)

TEST_DEPS += $(CHECK_PROGRAMS) $(B)/tests/check/opencl $(B)/tests/runtime_devlib
TESTS_HOST += tests/check_instances tests/check_vclock \
	$(addprefix tests/check/,cases.sh command.sh endings.sh growth.sh)

.PHONY: check-oclgrind
check-oclgrind: userspace $(B)/tests/check/opencl
	$(Q)tools/scripts/install-packages bench
	$(Q)tests/check/compare-oclgrind
