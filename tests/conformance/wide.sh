#!/bin/bash
# SPDX-License-Identifier: MIT
# No handler may depend on the width of a vector: the suites pass on a libvgpu whose portable
# build has vectors of 64 bytes.

. tests/unit/tap.sh

wide=${VGPU_BUILD:?}/tests/conformance/wide/libvgpu.so.0

passes() {
	local program=$VGPU_BUILD/tests/$1

	[[ -e $wide && $(LD_PRELOAD=$wide ldd "$program") != *'libvgpu.so.0 =>'* ]] ||
		fail "$1 does not load $wide in place of libvgpu"
	env -C "$checkout" LD_PRELOAD="$wide" VGPU_DEVICE=local VGPU_SIMD=portable "$program"
}

check passes conformance-forms
check passes conformance-cases
check passes conformance-matrix
check passes ptx-cases
check passes texture/sampling
finish
