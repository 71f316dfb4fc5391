# SPDX-License-Identifier: MIT

COMPILER_TESTS := $(addprefix tests/compiler-,front code assembly validator)
VERIFIER_OBJS := $(call objs,$(addprefix driver/hw/,program/verifier.c opcodes.c os/user.c))

$(B)/obj/tests/compiler/%.o: VGPU_CPPFLAGS += -Iuserlib/compiler -Idriver/hw -Itests/random

$(COMPILER_TESTS:%=$(B)/%): $(B)/tests/compiler-%: $(B)/obj/tests/compiler/%.o $(COMPILER_OBJS) \
		$(B)/obj/tests/compiler/support.o $(VERIFIER_OBJS)
	$(call link,-lm)
$(B)/tests/compiler-assembly: $(B)/obj/tests/random/generate.o

$(B)/tests/ptx-page: $(B)/obj/tests/compiler/page.o $(COMPILER_OBJS)
	$(call link,-lm)

$(B)/tests/ptx-verdicts: $(B)/obj/tests/compiler/verdicts.o $(COMPILER_OBJS)
	$(call link,-lm)

.PHONY: ptx-page
ptx-page: $(B)/tests/ptx-page
	$< >$(B)/ptx.md && mv $(B)/ptx.md Documentation/ptx.md

TESTS_HOST += $(COMPILER_TESTS) tests/compiler/tools.sh tests/compiler/verdicts.sh
TEST_DEPS += $(ISA_TOOLS) $(B)/tests/ptx-page $(B)/tests/ptx-verdicts
