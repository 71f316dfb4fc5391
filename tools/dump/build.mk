# SPDX-License-Identifier: MIT

ALL += $(B)/libexec/vgpu/vgpu-dump

$(B)/obj/tools/dump/%.o: VGPU_CPPFLAGS += -Iuserlib/analysis -Iuserlib/compiler -Itools/isa

$(B)/libexec/vgpu/vgpu-dump: $(call objs,tools/dump/dump.c tools/isa/input.c \
		userlib/analysis/fault_name.c) $(COMPILER_OBJS) $(B)/obj/tools/lib.a
	$(call link,-lm)
