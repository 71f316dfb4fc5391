#!/bin/bash
# SPDX-License-Identifier: MIT
# The command vgpu check, and vgpu run --shuffle.

. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu
built=$VGPU_BUILD/tests/check

an_example_is_clean() {
	capture "$vgpu" check -- "$VGPU_BUILD/examples/$1"
	expect_status 0
	expect_text err 'vgpu check: 0 errors, 0 warnings'
}

a_report_tells_all() {
	capture "$vgpu" check -- "$built/memory" write_past_end
	expect_status 1
	expect_match err '^    write at .*memory.cu:[0-9]+ in kernel void write_past_end<true>.*, block \(4,0,0\), thread \(0,0,0\)$'
	expect_match err 'is 0 bytes after the 1024-byte device allocation at 0x[0-9a-f]+, allocated at .*/memory\+0x'
}

repeats_are_folded() {
	capture "$vgpu" check -- "$built/races" stencil_in_place
	expect_match err '^vgpu check: 1 error, 0 warnings$'
}

each_fault_is_reported() {
	capture "$vgpu" check --json json -- "$VGPU_BUILD/tests/runtime_devlib" \
		a_failed_assertion_says_so a_double_free_traps
	jq -e '[.reports[].kind] == ["fault", "use-after-free", "double-free"]' json ||
		fail "the reports are not those"
}

children_are_checked() {
	# shellcheck disable=SC2016 # for the inner shell
	capture "$vgpu" check -- sh -c 'cd / && "$0" double_free && "$0" leak' "$built/memory"
	expect_status 1
	expect_match err '^vgpu check: 1 error, 1 warning$'
}

the_status_passes_through() {
	capture "$vgpu" check --json json -- sh -c 'exit 7'
	expect_status 7
	jq -e '.reports == [] and .errors == 0' json || fail "the JSON is wrong"
	capture "$vgpu" check -- ./absent
	expect_status 127
	capture "$vgpu" check --json /nonexistent/json -- true
	expect_status 125
}

names_stay_text() {
	local name=$'a"b\\c\e[31m\xff\xc3\xa9'

	cp "$built/memory" "$name"
	capture "$vgpu" check --json json -- "./$name" double_free
	jq -e '.reports[0].memory | contains("a\"b\\c?[31m?\u00e9")' json || fail "the name is lost"
	! grep -q $'\e' err || fail "an escape reaches the terminal"
}

a_seed_fixes_the_order() {
	local seed

	for seed in 1 1 2 3; do
		"$vgpu" run --shuffle=$seed -- "$built/order" >>orders || fail "the run failed"
	done
	[[ $(sed -n 1p orders) == "$(sed -n 2p orders)" ]] || fail "one seed gave two orders"
	[[ $(sort -u orders | wc -l) == 3 ]] || fail "different seeds gave one order"
	capture "$vgpu" run --shuffle=x -- true
	expect_status 125
}

nested_checkers_both_report() {
	capture "$vgpu" check --json outer -- "$vgpu" check --json inner -- "$built/races" stencil_in_place
	expect_status 1
	jq -e '[.reports[].kind] == ["data-race"]' outer || fail "the outer one has not found the race"
	cmp outer inner || fail "the two reports differ"
}

a_shuffled_run_is_checked() {
	local alone

	alone=$("$vgpu" run --shuffle=1 -- "$built/order")
	capture "$vgpu" check -- "$vgpu" run --shuffle=1 -- "$built/order"
	expect_text out "$alone"
	capture "$vgpu" check -- "$built/order"
	[[ $(<out) != "$alone" ]] || fail "the seed changes nothing"
	capture "$vgpu" run --shuffle=1 -- "$vgpu" check -- "$built/races" stencil_in_place
	expect_status 1
	expect_match err '^vgpu check: 1 error, 0 warnings$'
}

# The first two arguments are commands, and the message names both whichever is the outer one.
are_refused_together() {
	local outer inner

	for outer in "$1" "$2"; do
		[[ $outer == "$1" ]] && inner=$2 || inner=$1
		# shellcheck disable=SC2086 # a command may have an option
		capture "$vgpu" $outer -- "$vgpu" $inner -- touch ran
		expect_status 125
		expect_match err "vgpu ${1%=*}. cannot run together with (another )?.vgpu ${2%=*}., which"
		[[ $(wc -l <err) == 1 && ! -e ran ]] || fail "something ran or reported"
	done
}

libvgpu_refuses_them_too() {
	capture "$vgpu" sim -- env VGPU_SHUFFLE=1 "$built/order"
	expect_match err '^vgpu: .vgpu sim. cannot run together with .vgpu run --shuffle.'
}

the_checker_keeps_its_one_sm() {
	capture "$vgpu" check -- "$vgpu" run --sms=2 -- true
	expect_status 125
	expect_match err 'the checker runs on one SM'
}

shadow_follows_what_is_touched() {
	local small large

	small=$("$vgpu" check -- "$built/touch" 1) || fail "the run failed"
	large=$("$vgpu" check -- "$built/touch" 5) || fail "the run failed"
	((small < 64 * 1024)) || fail "1 MiB of 1 GiB takes $small KiB"
	((large - small < 4 * 20 * 1024)) || fail "4 MiB more take $((large - small)) KiB"
}

cub_is_silent() {
	capture "$vgpu" check -- "$VGPU_BUILD/tests/cuda/nvcc/algorithms"
	expect_status 0
	expect_match err '^vgpu check: 0 errors'
}

for example in add reduce matmul mandelbrot opencl/{blur,sine} cuda/{reduction,transpose}; do
	check an_example_is_clean "$example"
done
check a_report_tells_all
check repeats_are_folded
check each_fault_is_reported
check children_are_checked
check the_status_passes_through
check names_stay_text
check a_seed_fixes_the_order
check nested_checkers_both_report
check a_shuffled_run_is_checked
check are_refused_together sim check
check are_refused_together sim sim
check are_refused_together sim 'run --shuffle=1'
check are_refused_together prof check
check are_refused_together prof sim
check are_refused_together prof prof
check are_refused_together prof 'run --shuffle=1'
check libvgpu_refuses_them_too
check the_checker_keeps_its_one_sm
check shadow_follows_what_is_touched
if [[ -d $VGPU_BUILD/tests/cuda/nvcc ]]; then
	check cub_is_silent
else
	echo "ok $((++cases)) - cub_is_silent # SKIP nvcc 13 is not installed"
fi
finish
