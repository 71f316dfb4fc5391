#!/bin/bash
# SPDX-License-Identifier: MIT
# A guest fails if one of the debug kernel's checkers reports a bug.

# shellcheck source=tests/vm/harness.sh
. tests/vm/harness.sh
copy_vm

check catches debug use-after-free 'KASAN: slab-use-after-free' --append=kmemleak=off
check catches debug shift 'UBSAN: shift-out-of-bounds' --append=kmemleak=off
check catches debug lock-order 'circular locking' --append=kmemleak=off
check catches debug leak 'kmemleak: [0-9]+ new suspected'
finish
