# SPDX-License-Identifier: MIT
#
# libFuzzer targets. NAME.c is one, and NAME.mk says what else it links and how it runs:
#
#	FUZZERS += NAME
#	$(B)/fuzz-NAME: $(SOME_OBJS)
#	FUZZ_LIBS_NAME := -lm
#	FUZZ_OPTIONS_NAME := -max_len=4096 -dict=tests/fuzz/NAME.dict tests/fuzz/NAME.seeds
#	FUZZ_RUNS_NAME := 5000			# in make test-all
#
# They need clang, so a make of their own builds them, with all that they link, in build/fuzz.

include $(filter-out tests/fuzz/build.mk,$(wildcard tests/fuzz/*.mk))

FUZZ_CC ?= clang-19
FUZZ_SECONDS ?= 1200
FUZZ ?= $(FUZZERS)

$(FUZZERS:%=$(B)/fuzz-%): $(B)/fuzz-%: $(B)/obj/tests/fuzz/%.o
	$(call link,-fsanitize=fuzzer $(FUZZ_LIBS_$*))

.PHONY: fuzz fuzzers list-fuzzers

fuzzers:
	+$(Q)$(MAKE) --no-print-directory B=build/fuzz CC='$(FUZZ_CC)' WARNINGS=-w \
		SANITIZE=address,undefined,fuzzer-no-link \
		CFLAGS='-O1 -gline-tables-only' \
		$(FUZZ:%=build/fuzz/fuzz-%)

list-fuzzers:
	@printf '%s\n' $(foreach name,$(FUZZERS),'$(name) $(FUZZ_RUNS_$(name)) $(FUZZ_OPTIONS_$(name))')

# What a run learns stays in build/fuzz/corpus, and a failing input in build/fuzz.
define fuzz_for_long
@mkdir -p build/fuzz/corpus/$(1)
build/fuzz/fuzz-$(1) -max_total_time=$(FUZZ_SECONDS) -timeout=60 \
	-artifact_prefix=build/fuzz/$(1)- build/fuzz/corpus/$(1) $(FUZZ_OPTIONS_$(1))

endef

fuzz: fuzzers
	$(foreach name,$(FUZZ),$(call fuzz_for_long,$(name)))

TESTS_THOROUGH += tests/fuzz/short.sh
