# SPDX-License-Identifier: MIT
#
# The tests of scale.h. They link their own copy of the code that keeps track of objects, which counts
# its steps. Code that spins while it waits is left out.

GROWTH_OBJ := $(B)/obj/tests/growth
GROWTH_RUNTIME = $(filter-out %/devlib_text.o,$(RUNTIME_OBJS))
GROWTH_OPENCL = $(call objs,$(OPENCL_SRCS))
GROWTH_CHOSEN = $(GROWTH_RUNTIME) $(call objs,driver/hw/mmu.c userlib/backend/node_memory.c \
	userlib/compiler/ptx/link.c)
GROWTH_LIBVGPU = $(GROWTH_CHOSEN:.o=.counted.o) $(filter-out $(GROWTH_CHOSEN),$(LIBVGPU_OBJS)) \
	$(GROWTH_OBJ)/scale.o $(GROWTH_OBJ)/steps.o

$(B)/obj/%.counted.o: VGPU_CFLAGS += -O0 -g0 -fsanitize-coverage=trace-pc
$(GROWTH_RUNTIME:.o=.counted.o): VGPU_CPPFLAGS += $(RUNTIME_CPPFLAGS)
$(B)/obj/%.counted.o: %.c
	$(compile)

$(B)/tests/growth_objects $(B)/tests/growth_graphs: $(B)/tests/growth_%: $(GROWTH_OBJ)/%.o \
		$(B)/obj/tests/runtime/harness.o $(GROWTH_LIBVGPU)
	$(call link,$(BACKEND_LIBS))

$(B)/tests/growth_opencl: $(GROWTH_OBJ)/opencl.o $(GROWTH_OPENCL:.o=.counted.o) $(GROWTH_LIBVGPU)
	$(call link,$(BACKEND_LIBS))

TESTS_DEVICE += $(addprefix tests/growth_,objects graphs opencl)

ifeq ($(SANITIZE),)
$(B)/tests/growth_plugin.so: tests/growth/plugin.cu $(VGPU_CC_DEPS) | $(VGPU_CC_LIBS)
	$(call cuda_program,-shared -Xcompiler -fPIC)

$(B)/tests/growth_plugins: $(GROWTH_OBJ)/plugins.o | $(B)/tests/growth_plugin.so
	$(call link)

TESTS_DEVICE += tests/growth_plugins
endif
