#!/bin/bash
# SPDX-License-Identifier: MIT
# What a command sees in a guest, and what its caller sees of it.
# shellcheck disable=SC2016 # the guest expands these

# shellcheck source=tests/vm/harness.sh
. tests/vm/harness.sh
copy_vm

streams_and_status() {
	head -c 300000 /dev/urandom >data
	capture "$vm" --kernel="$1" -- sh -c 'cat; cat data >/dev/stderr; exit 42' <data
	expect_status 42
	cmp data out && cmp data err
}

# One boot for all, since an emulated one takes seconds.
confinement() {
	mkdir -p "a, b'c" outside
	echo visible >outside/file
	chmod 700 outside
	cd "a, b'c" || return
	capture "$vm" --kernel="$1" -- sh -c '
		test "$(id -u)" != 0 && echo ordinary
		find ../outside/file -readable -exec cat {} +
		echo changed >../outside/file
		echo private >"$1" && cat "$1"
		touch "$2" 2>&1 | grep -o "Read-only file system"
		echo kept >made
		ls /sys/class/net
		cat /sys/module/vgpu/parameters/timeout_ms >timeout
	' sh "/tmp/${scratch##*/}.private" "/etc/${scratch##*/}"
	expect_status 0
	expect_text out $'ordinary\nvisible\nprivate\nRead-only file system\nlo'
	expect_text made kept
	expect_text ../outside/file visible
	[[ -O made ]] || fail "a new file is not the caller's"
	[[ ! -e /tmp/${scratch##*/}.private ]] || fail "the guest wrote to the host's /tmp"
	if [[ $1 == uml ]] || { [[ -w /dev/kvm ]] && grep -qwE 'vmx|svm' /proc/cpuinfo; }; then
		expect_text timeout 10000
	else
		expect_text timeout 600000
	fi
}

arguments_and_environment() {
	local -a odd=('' 'a  b' "it's" '"$HOME"' $'two\nlines' '*' "\\")

	capture env 'odd.name=a $b'$'\n'"'c" "$vm" --kernel=uml -- printenv odd.name
	expect_text out 'a $b'$'\n'"'c"
	capture "$vm" --kernel=uml -- printf '<%s>' "${odd[@]}"
	expect_text out "$(printf '<%s>' "${odd[@]}")"
	capture "$vm" --kernel=uml -- sh -c 'echo "${PATH%%:*}"'
	expect_text out "${vm%/libexec/*}/bin"
}

statuses_of_a_shell() {
	capture "$vm" --kernel=uml -- sh -c 'kill -SEGV $$'
	expect_status 139
	capture "$vm" --kernel=uml -- no-such-program
	expect_status 127
	expect_match err 'no-such-program: No such file'
}

shell_without_a_command() {
	SHELL=/bin/sh capture "$vm" --kernel=uml <<<'echo "$VGPU_KERNEL"; exit 3'
	expect_status 3
	expect_text out uml
}

terminal() {
	SHELL=/bin/sh capture script -qec "'$vm' --kernel=uml -- sh -c 'tty; exit 5'" /dev/null
	expect_status 5
	expect_match out /dev/pts/0
}

background_children_do_not_hold_the_guest() {
	capture "$vm" --kernel=uml --timeout=100 -- sh -c 'sleep 1000 & echo done'
	expect_status 0
	expect_text out 'done'
}

closed_output_ends_the_guest() {
	"$vm" --kernel=uml --timeout=100 -- yes | head -n 1 >out
	status=${PIPESTATUS[0]}
	expect_status 141
}

root_loads_the_module_itself() {
	capture "$vm" --kernel=uml --root --no-load --param timeout_ms=7 -- sh -c '
		id -u
		insmod "$VGPU_MODULE" $VGPU_MODULE_PARAMS && cat /sys/module/vgpu/parameters/timeout_ms'
	expect_status 0
	expect_text out $'0\n7'
}

# refuses MESSAGE OPTION...
refuses() {
	capture "$vm" --kernel=uml "${@:2}" -- true
	expect_status 125
	expect_match err "$1"
}

for kernel in uml stock; do
	check streams_and_status $kernel
	check confinement $kernel
done
check arguments_and_environment
check statuses_of_a_shell
check shell_without_a_command
check terminal
check background_children_do_not_hold_the_guest
check closed_output_ends_the_guest
check root_loads_the_module_itself
check refuses '--kernel is stock, latest, debug or uml' --kernel=hurd
check refuses 'number of seconds' --timeout=soon
check refuses 'one CPU' --cpus=2
check refuses 'size such as' --memory=lots
check refuses 'unknown option --fast' --fast
check refuses "no parameter 'colour'" --param colour=red
check refuses 'cannot load vgpu.ko with timeout_ms=long' --param timeout_ms=long
finish
