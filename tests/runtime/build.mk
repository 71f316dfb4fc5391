# SPDX-License-Identifier: MIT

RUNTIME_TESTS := $(addprefix tests/runtime_,memory streams launch devlib graphs contexts process \
	threads footprint limits host_ops)
RUNTIME_TEST_OBJ := $(B)/obj/tests/runtime

$(RUNTIME_TEST_OBJ)/kernels.ptx: tests/runtime/kernels.cu $(VGPU_CC_DEPS)
	$(call cuda_program,-ptx -lineinfo)

$(RUNTIME_TEST_OBJ)/harness.o: VGPU_CPPFLAGS += -DKERNELS_PTX='"$(@D)/kernels.ptx"'
$(RUNTIME_TEST_OBJ)/harness.o: $(RUNTIME_TEST_OBJ)/kernels.ptx

$(RUNTIME_TESTS:%=$(B)/%): $(B)/tests/runtime_%: $(RUNTIME_TEST_OBJ)/%.o \
		$(RUNTIME_TEST_OBJ)/harness.o $(LIBVGPU)
	$(call link,$(LINK_LIBVGPU))

TESTS_DEVICE += $(RUNTIME_TESTS)

$(B)/tests/runtime_cgroup: $(call objs,tests/runtime/cgroup.c userlib/backend/cgroup.c)
	$(call link)

$(RUNTIME_TEST_OBJ)/devlib_keys.o: VGPU_CPPFLAGS += -Iuserlib/compiler
$(B)/tests/runtime_devlib_keys: $(call objs,tests/runtime/devlib_keys.c userlib/runtime/module/devlib_text.c)
	$(call link)

$(RUNTIME_TEST_OBJ)/tool_exit.o: VGPU_CPPFLAGS += $(RUNTIME_CPPFLAGS)
$(B)/tests/runtime_tool_exit: $(RUNTIME_TEST_OBJ)/tool_exit.o $(LIBVGPU_OBJS)
	$(call link,$(BACKEND_LIBS))

TESTS_HOST += tests/runtime_cgroup tests/runtime_devlib_keys tests/runtime_tool_exit

# races.sh. The instruction handlers stay uninstrumented: a kernel's races are not libvgpu's.
ifeq ($(SANITIZE),)
TSAN_CHOSEN := $(RUNTIME_OBJS) $(call objs,$(wildcard userlib/backend/*.c) $(HW_SCALAR_SRCS))
TSAN_OBJS := $(TSAN_CHOSEN:.o=.tsan.o)

$(TSAN_OBJS): VGPU_CFLAGS += -O1 -fsanitize=thread -Wno-tsan
$(RUNTIME_OBJS:.o=.tsan.o): VGPU_CPPFLAGS += $(RUNTIME_CPPFLAGS)
$(B)/obj/userlib/runtime/module/devlib_text.tsan.o: $(DEVLIB_PTX)
$(TSAN_OBJS): $(B)/obj/%.tsan.o: %.c
	$(compile)

$(B)/tests/runtime_threads_tsan: $(RUNTIME_TEST_OBJ)/threads.o $(RUNTIME_TEST_OBJ)/harness.o \
		$(TSAN_OBJS) $(filter-out $(TSAN_CHOSEN),$(LIBVGPU_OBJS))
	$(call link,-fsanitize=thread $(BACKEND_LIBS))

THOROUGH_DEPS += $(B)/tests/runtime_threads_tsan
TESTS_THOROUGH += tests/runtime/races.sh
endif
