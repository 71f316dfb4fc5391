#!/bin/bash
# SPDX-License-Identifier: MIT
# Each faulty case is reported at its lines, and no correct twin is reported. See cases.h.

. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu
export VGPU_OPENCL_CACHE=$scratch/cache
built=${CHECK_PROGRAMS:-$VGPU_BUILD/tests/check}

# list_cases FILE: prints NAME KIND LINES. A mark in a kernel before a host case is that case's.
list_cases() {
	awk -F '[(,"]' '
		/^(HOST_)?CASE\(/ { name = $2; kind = $4 }
		/\/\* here \*\// { lines = lines (lines ? "," : "") NR }
		/^}/ && name { print name, kind, "[" lines "]"; name = lines = "" }' "$1"
}

# is_reported PROGRAM NAME KIND LINES
is_reported() {
	capture "$vgpu" check --json json -- "$built/$1" "$2"
	expect_status "$([[ $3 =~ ^(leak|uninitialized-copy)$ ]] && echo 0 || echo 1)"
	jq -e --arg kind "$3" --argjson lines "$4" \
		'any(.reports[]; .kind == $kind and $lines - [.accesses[].line] == [])' json ||
		fail "no such report"
}

twins_are_silent() {
	capture "$vgpu" check -- "$built/$1"
	expect_text err 'vgpu check: 0 errors, 0 warnings'
	expect_status 0
}

for source in memory.cu races.cu async.cu values.cu transactions.cu speculation.cu streams.cu \
	clusters.cu matrix.cu opencl.cl; do
	program=${source%.*}
	check twins_are_silent "$program"
	while read -r name kind lines; do
		check is_reported "$program" "$name" "$kind" "$lines"
	done < <(list_cases "tests/check/$source")
done
finish
