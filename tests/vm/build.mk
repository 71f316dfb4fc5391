# SPDX-License-Identifier: MIT

TESTS_HOST += tests/vm/cache.sh
TESTS_X86_HOST += tests/vm/failures.sh tests/vm/guest.sh
TESTS_X86_THOROUGH += tests/vm/sanitizers.sh
