# SPDX-License-Identifier: MIT

TESTS_HOST += tests/vm/cache.sh
TESTS_X86_HOST += tests/vm/failures.sh tests/vm/guest.sh tests/vm/limits.sh
TESTS_X86_THOROUGH += tests/vm/sanitizers.sh

$(B)/tests/vm_greedy: tests/vm/greedy.cu $(VGPU_CC_DEPS)
	$(call cuda_program,-lcuda)

TEST_DEPS += $(B)/tests/vm_greedy
