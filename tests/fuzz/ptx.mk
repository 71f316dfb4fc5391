# SPDX-License-Identifier: MIT

FUZZERS += ptx
$(B)/fuzz-ptx: $(COMPILER_OBJS) $(VERIFIER_OBJS) | $(B)/ptx.seeds
$(B)/obj/tests/fuzz/ptx.o: VGPU_CPPFLAGS += -Idriver/hw -Iuserlib/compiler
FUZZ_LIBS_ptx := -lm
FUZZ_OPTIONS_ptx := -max_len=4096 build/fuzz/ptx.seeds
FUZZ_RUNS_ptx := 3000

$(B)/ptx.seeds: tests/fuzz/ptx-seeds.awk $(wildcard tests/ptx/*.cases)
	$(Q)rm -rf $@ && mkdir -p $@ && awk -v folder=$@ -f $^
