#!/bin/bash
# SPDX-License-Identifier: MIT
# Asynchronous copies give a GPU's results, and give them only once the program has waited.

. tests/unit/tap.sh

programs=${VGPU_BUILD:?}/tests/async

# The recording is its own input. Make it on a GPU with `tensors FILE`.
matches_the_gpu() {
	local recording=$checkout/tests/async/$1.expected

	LD_LIBRARY_PATH=$VGPU_BUILD/lib/vgpu VGPU_GPU=9.0 "$programs/tensors" "$recording" >out 2>err
	diff "$recording" out || fail 'results differ from the recording'
}

passes() {
	capture "$programs/pipelines" "$@"
	expect_status 0
}

examples_print_what_a_gpu_does() {
	capture "$VGPU_BUILD/examples/cuda/pipeline"
	expect_match out '^# the 19800 results add up to -399\.519790$'
	capture "$VGPU_BUILD/examples/cuda/hopper"
	expect_match out '^# the bits of the 45632 results have the digest a69d3f6f$'
}

maps_need_a_profile_that_has_them() {
	echo 'encode type=2 dims=8 box=8' >line
	capture env LD_LIBRARY_PATH="$VGPU_BUILD/lib/vgpu" VGPU_GPU=8.9 "$programs/tensors" line
	expect_match out 'status 801$'
	expect_match err '--gpu=9\.0'
}

check matches_the_gpu maps
check matches_the_gpu tensors
check passes
check passes early
check examples_print_what_a_gpu_does
check maps_need_a_profile_that_has_them
finish
