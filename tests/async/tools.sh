#!/bin/bash
# SPDX-License-Identifier: MIT
# The tools follow asynchronous copies. tests/check/async.cu has the faults that the checker finds.

. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu
pipelines=$VGPU_BUILD/tests/async/pipelines
export VGPU_DEVICE=local

checker_finds_nothing_in() {
	capture "$vgpu" check -- "$VGPU_BUILD/$1"
	expect_text err 'vgpu check: 0 errors, 0 warnings'
	expect_status 0
}

any_order_of_warps_works() {
	capture "$vgpu" run --shuffle=5 -- "$pipelines"
	expect_status 0
	capture "$vgpu" run --shuffle=5 -- "$VGPU_BUILD/examples/cuda/hopper"
	expect_status 0
}

check checker_finds_nothing_in tests/async/pipelines
check checker_finds_nothing_in examples/cuda/pipeline
check checker_finds_nothing_in examples/cuda/hopper
check any_order_of_warps_works
finish
