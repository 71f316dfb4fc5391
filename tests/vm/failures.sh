#!/bin/bash
# SPDX-License-Identifier: MIT
# A guest whose kernel misbehaves fails, even though its command succeeds.

# shellcheck source=tests/vm/harness.sh
. tests/vm/harness.sh
copy_vm

hang() {
	capture "$vm" --kernel=uml --timeout=3 -- sleep 1000
	expect_status 124
	expect_match err 'did not finish in 3 s'
}

early_power_off() {
	capture "$vm" --kernel=uml --root -- busybox poweroff -f
	expect_status 125
	expect_match err 'stopped before the command had finished'
}

check catches uml warn 'WARNING: .*faulty_init'
check catches uml oops 'Kernel panic'
check catches uml pin 'vgpu.ko is still in use'
check hang
check early_power_off
finish
