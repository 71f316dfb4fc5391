#!/bin/bash
# SPDX-License-Identifier: MIT
# What a tool keeps of each object that a program has used is small.

. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu
program=$VGPU_BUILD/tests/check/growth

# each_leaves_under KIB TOOL KIND COUNT
each_leaves_under() {
	capture "$vgpu" "$2" -- "$program" "${@:3}"
	expect_status 0
	(($(<out) < $1 * 1024)) || fail "each leaves $(<out) bytes"
}

# Their counters would take 2 GB.
pending_launches_hold_no_counters() {
	VGPU_MEMORY_MB=256 capture "$vgpu" prof --json=json --device=local --sms=16 -- \
		"$program" pending 400
	expect_status 0
	jq -e '[.launches[].flops] | length == 400 and unique == [8000]' json || fail "the counts are wrong"
}

queued_frees_leave_kernels_room() {
	VGPU_MEMORY_MB=512 capture "$vgpu" check -- "$program" ahead 64
	expect_status 0
}

for tool in check prof sim; do
	for kind in streams events allocations; do
		check each_leaves_under 8 $tool $kind 1000
	done
	check each_leaves_under 8 $tool modules 300
done
check pending_launches_hold_no_counters
check queued_frees_leave_kernels_room
finish
