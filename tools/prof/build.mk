# SPDX-License-Identifier: MIT

ALL += $(B)/libexec/vgpu/vgpu-prof

$(B)/obj/tools/prof/%.o: VGPU_CPPFLAGS += -Iuserlib/analysis -Iuserlib/compiler

$(B)/libexec/vgpu/vgpu-prof: $(call objs,$(wildcard tools/prof/*.c) userlib/analysis/prof_totals.c \
		userlib/analysis/demangle.c) $(COMPILER_OBJS) $(B)/obj/tools/lib.a
	$(call link,-ldl -ljson-c -lm)
