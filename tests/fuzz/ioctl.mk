# SPDX-License-Identifier: MIT
#
# The ioctl fuzzer. It is no libFuzzer target: it runs in a guest, where the kernel's checkers judge.

IOCTL_FUZZER_OBJS := $(call objs,$(wildcard tests/fuzz/ioctl*.c tests/selftests/lib/*.c))

$(IOCTL_FUZZER_OBJS): VGPU_CPPFLAGS += -Itests/selftests/lib

$(B)/tests/fuzz/ioctl: $(IOCTL_FUZZER_OBJS)
	$(call link)

TESTS_SMOKE += tests/fuzz/ioctl

.PHONY: fuzz-ioctl
fuzz: fuzz-ioctl
fuzz-ioctl: $(B)/tests/fuzz/ioctl vm
	$(B)/libexec/vgpu/vgpu-vm --kernel=debug --root --timeout=$$(($(FUZZ_SECONDS) + 600)) -- \
		$< --seconds=$(FUZZ_SECONDS) --disturb=4 --seed=$$(date +%s)
