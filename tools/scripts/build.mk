# SPDX-License-Identifier: MIT
#
# run, test and lint. Each installs its packages first and then builds in a make of its own,
# because the fragments look for compilers and libraries when they are read.

SUBMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

test_scripts = $(if $(SANITIZE),,$(filter %.sh,$(1)))
test_programs = $(addprefix $(B)/,$(filter-out %.sh,$(1)))
test_lines = $(foreach test,$(call test_scripts,$(2)) $(call test_programs,$(2)),'$(1) $(test)')

# These need the uml or debug kernel, or a second build of the engine.
ifeq ($(MACHINE),x86_64)
TESTS_HOST += $(TESTS_X86_HOST)
TESTS_THOROUGH += $(TESTS_X86_THOROUGH)
endif

.PHONY: run test test-all test-thorough test-arm64 lint htmldocs list-tests test-deps thorough-deps test-programs

run:
	$(Q)tools/scripts/install-packages build vm cuda
	+$(Q)$(SUBMAKE) SANITIZE= userspace
	$(Q)build/libexec/vgpu/vgpu-module stock >/dev/null
	$(Q)build/bin/vgpu vm --kernel=stock -- tools/scripts/run-examples

# test-all is the other two in one run.
test: SUITES = basic
test-thorough: SUITES = thorough
test-all: SUITES = basic thorough
test test-thorough test-all: export VGPU_TEST_PATTERN = $(value ONLY)
test test-thorough test-all:
	$(Q)tools/scripts/install-packages build vm kernel cuda test
	+$(Q)VGPU_MAKE='$(SUBMAKE)' tools/scripts/run-tests '$(SUITES)' "$$VGPU_TEST_PATTERN"

test-arm64: export VGPU_TEST_PATTERN = $(value ONLY)
test-arm64:
ifeq ($(MACHINE),aarch64)
	$(error test-arm64 emulates arm64 on another machine; here "make test" runs its tests)
endif
	$(Q)tools/scripts/install-packages build vm cuda arm64
	+$(Q)VGPU_MAKE='$(SUBMAKE)' tools/scripts/run-arm64-tests "$$VGPU_TEST_PATTERN"

lint:
	$(Q)tools/scripts/install-packages build vm lint
	+$(Q)VGPU_MAKE='$(SUBMAKE)' tools/scripts/lint $(FILES)

htmldocs:
	$(Q)tools/scripts/install-packages docs
	$(Q)tools/scripts/render-docs build/htmldocs
	@echo build/htmldocs/vgpu.html

list-tests:
	@printf '%s\n' $(call test_lines,host,$(TESTS_HOST)) $(call test_lines,device,$(TESTS_DEVICE)) \
		$(if $(SANITIZE),,$(call test_lines,smoke,$(TESTS_SMOKE)) \
			$(call test_lines,thorough,$(TESTS_THOROUGH))) ''

test-deps: $(TEST_DEPS)

thorough-deps: $(THOROUGH_DEPS)

test-programs: test-deps \
	$(call test_programs,$(TESTS_HOST) $(TESTS_DEVICE) $(TESTS_SMOKE) $(TESTS_THOROUGH))
