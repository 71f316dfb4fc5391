# SPDX-License-Identifier: MIT

ISA_TOOLS := $(B)/libexec/vgpu/vgpu-as $(B)/libexec/vgpu/vgpu-dis
ALL += $(ISA_TOOLS)

$(B)/obj/tools/isa/%.o: VGPU_CPPFLAGS += -Iuserlib/compiler -iquote userlib/runtime

$(ISA_TOOLS): $(B)/libexec/vgpu/vgpu-%: $(B)/obj/tools/isa/%.o $(B)/obj/tools/isa/input.o \
		$(COMPILER_OBJS) $(B)/obj/tools/lib.a
	$(call link,-lm)
$(B)/libexec/vgpu/vgpu-dis: $(B)/obj/userlib/runtime/module/devlib_text.o
