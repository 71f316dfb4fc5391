#!/bin/bash
# SPDX-License-Identifier: MIT
# No handler may depend on the width of a vector: the suites pass on a libvgpu whose portable
# build has vectors of 64 bytes.

. tests/unit/tap.sh

wide=${VGPU_BUILD:?}/tests/conformance/wide

passes() {
	local program=$VGPU_BUILD/tests/$1

	[[ $(LD_LIBRARY_PATH=$wide ldd "$program") == *"=> $wide/libvgpu.so"* ]] ||
		fail "$1 does not load the library in $wide"
	env -C "$checkout" LD_LIBRARY_PATH="$wide" VGPU_DEVICE=local VGPU_SIMD=portable "$program"
}

check passes conformance-forms
check passes conformance-cases
check passes ptx-cases
check passes texture/sampling
finish
