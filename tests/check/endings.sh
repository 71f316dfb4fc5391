#!/bin/bash
# SPDX-License-Identifier: MIT
# However a program or its children end, a tool either sees all their work or says that it has not.
# shellcheck disable=SC2016 # for the inner shells

. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu
export vgpu program=$VGPU_BUILD/tests/check/endings

# sees_all TOOL SCRIPT: the script launches the faulty kernel once
sees_all() {
	capture "$vgpu" "$1" --json=json -- sh -c "$2"
	jq -e '.incomplete == null' json || fail "the report has gaps"
	if [[ $1 == check ]]; then
		expect_status 1
		jq -e '[.reports[] | select(.severity == "error").kind] == ["out-of-bounds"]' json
	else
		expect_status 0
		jq -e '.launches | length == 1 and (.[0] | .finished // .time_ns)' json
	fi || fail "the kernel is not in the report"
}

# admits_a_gap TOOL PATTERN SCRIPT [STATUS]
admits_a_gap() {
	capture "$vgpu" "$1" --json=json --wait=0 -- sh -c "$3"
	expect_status "${4:-125}"
	expect_match err "^vgpu $1: not all was [a-z]+: .*$2"
	! grep '0 errors' err || fail "it gives the all-clear"
	jq -e --arg gap "$2" 'any(.incomplete[]; test($gap))' json || fail "the JSON has no such gap"
}

leaves_the_programs_files_alone() {
	sees_all "$1" '$program wait close overrun wait'
	[[ ! -s mine ]] || fail "the log went to the program's file"
}

an_orphan_that_stays_is_a_gap() {
	mkfifo input ready
	exec 8<>input
	admits_a_gap "$1" 'still running' '$program good wait tell listen <input >ready 8<&- & read x <ready'
}

a_daemon_is_no_gap() {
	mkfifo input
	exec 8<>input
	capture "$vgpu" "$1" --wait=0 -- sh -c 'cat input 8<&- & $program good wait'
	expect_status 0
	expect_match err 'still running, but is not using vgpu'
}

# A shell that becomes the command leaves it children that are not the program's.
an_inherited_child_is_not_waited_for() {
	mkfifo input
	exec 8<>input
	capture sh -c 'cat input 8<&- & exec $vgpu "$0" -- $program good wait' "$1"
	expect_status 0
	! grep running err || fail "it has waited"
}

a_fault_that_nobody_waits_for_is_reported() {
	capture "$vgpu" check --json=json -- "$program" trap
	expect_status 1
	jq -e '[.reports[].kind] == ["fault"]' json || fail "the trap is not reported"
}

lines_survive_a_kill() {
	"$vgpu" prof --json=json -- sh -c '$program good good good wait kill; true' || fail "it has failed"
	jq -e '([.kernels[].lines[].warp_instructions] | add) == ([.launches[].warp_instructions] | add)
		and (.launches | length) == 3' json || fail "lines are missing"
}

for tool in check prof sim; do
	check sees_all $tool '$program overrun'
	check sees_all $tool '$program overrun wait _exit'
	check sees_all $tool '$program overrun wait-by-event exec'
	check sees_all $tool '$program overrun wait kill; true'
	check sees_all $tool 'env -i $program overrun wait'
	check sees_all $tool '$program clearenv overrun wait'
	check sees_all $tool 'env -u VGPU_DEVICE VGPU_SMS=3 $program overrun wait'
	check sees_all $tool '(sleep 0.2; exec env -i $program overrun) &'
	check leaves_the_programs_files_alone $tool

	for ending in _exit exec kill; do
		check admits_a_gap $tool 'without waiting' "\$program hold good $ending; true"
	done
	check admits_a_gap $tool 'did not end' '$program endless'
	check admits_a_gap $tool 'did not end' '$program hold good'
	check admits_a_gap $tool 'cut short' 'exec $program good wait interrupt' 130
	check admits_a_gap $tool 'was killed' 'exec $program good wait kill' 137
	check admits_a_gap $tool 'could not write to the log' \
		'(ulimit -f 1; $program trap wait 2>/dev/null); true'
	check admits_a_gap $tool 'cannot run together' 'env -i $vgpu prof -- $program good; true'
	check an_orphan_that_stays_is_a_gap $tool
	check a_daemon_is_no_gap $tool
	check an_inherited_child_is_not_waited_for $tool
done
for tool in check sim; do
	check admits_a_gap $tool VGPU_DEVICE=drm '$vgpu run --device=drm -- $program good; true'
done
check admits_a_gap check 'one SM' '$vgpu run --sms=2 -- $program good; true'
check a_fault_that_nobody_waits_for_is_reported
check lines_survive_a_kill
finish
