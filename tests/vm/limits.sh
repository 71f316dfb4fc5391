#!/bin/bash
# SPDX-License-Identifier: MIT
# A CUDA program that meets a limit of the driver is told which, and how to raise it.

limits=/sys/kernel/debug/dri/vgpu.0/limits

# greedy NAME WHAT [COMMAND...]: in the guest. Leaves the program's messages in NAME.
greedy() {
	"${@:3}" "$VGPU_BUILD/bin/vgpu" run --device=drm -- "$VGPU_BUILD/tests/vm_greedy" "$2" 2>"$1"
}

# under FILE VALUE WHAT [COMMAND...]
under() {
	local old

	old=$(<"$limits/$1")
	echo "$2" >"$limits/$1"
	greedy "$1.$2" "${@:3}"
	echo "$old" >"$limits/$1"
}

in_guest() {
	greedy device memory
	greedy memlock pins prlimit --memlock=$((2 << 20)) setpriv --bounding-set=-ipc_lock
	under user_memory $((64 << 20)) memory
	under user_buffers 6 memory
	under user_buffers 7 pins
	under context_bindings 6 memory
	under context_programs 3 programs
	under user_program_size 1 programs
	under user_contexts 2 contexts
	under user_contexts 0 contexts
	under user_queues 2 contexts
	under user_queues 1 programs timeout 2
}

if [[ ${1-} == in_guest ]]; then
	in_guest
	exit
fi

# shellcheck source=tests/unit/tap.sh
. tests/unit/tap.sh

boot() {
	capture "${VGPU_BUILD:?}/bin/vgpu" vm --kernel=uml --root --param memory_mb=256 -- \
		"$checkout/tests/vm/limits.sh" in_guest
	expect_status 0
}

# says NAME PATTERN
says() {
	cp "$scratch/1/$1" err
	expect_match err "^vgpu: .*$2"
}

check_uml boot
check_uml says device 'has 256 MiB: raise its memory_mb'
check_uml says memlock 'RLIMIT_MEMLOCK .* 2048 KiB .*raise ulimit -l'
check_uml says user_memory.67108864 'may hold 64 MiB.* raise user_memory'
check_uml says user_buffers.6 'may have 6 buffers.* raise user_buffers in .*/vgpu.0/limits'
check_uml says user_buffers.7 'pin .* may have 7 buffers.* raise user_buffers'
check_uml says context_bindings.6 'may have 6 bindings'
check_uml says context_programs.3 'may have 3 programs.* raise context_programs'
check_uml says user_program_size.1 'a user 0 MiB of them.* raise .*user_program_size'
check_uml says user_contexts.2 'raise user_contexts'
check_uml says user_contexts.0 'raise user_contexts'
check_uml says user_queues.2 'may have 2 queues.* raise user_queues'
check_uml says user_queues.1 'waits .* may have 1 queues.* raise user_queues'
finish
