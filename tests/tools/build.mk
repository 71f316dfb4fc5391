# SPDX-License-Identifier: MIT

TESTS_HOST += tests/tools/cdi.sh tests/tools/commands.sh tests/tools/scripts.sh
