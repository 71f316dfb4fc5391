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

# reports TOOL KERNEL FILTER RESULT
reports() {
	capture "$vgpu" "$1" --json json -- "$pipelines"
	expect_status 0
	capture jq -c "first(.launches[] | select(.kernel | startswith(\"$2\"))) | $3" json
	expect_text out "$4"
}

# The tiles of the product cover 256 x 192 x 384.
profile_counts_the_flops_of_wgmma() {
	capture "$vgpu" prof --json json -- "$VGPU_BUILD/examples/cuda/hopper"
	jq -e '.kernels[0].flops == 2 * 256 * 192 * 384' json || fail 'other flops'
}

check checker_finds_nothing_in tests/async/pipelines
check checker_finds_nothing_in examples/cuda/pipeline
check checker_finds_nothing_in examples/cuda/hopper
check any_order_of_warps_works
# Those kernels move 7,168 sectors in each block and direction, and the first in 1,792 warps.
check reports prof more_copies '[.global_load_sectors, .shared_store_requests]' '[7168,1792]'
check reports prof long_transfers '[.global_load_sectors, .global_atomic_sectors]' '[21504,21504]'
check reports sim more_copies .dram_read_bytes $((7168 * 32))
check reports sim long_transfers .dram_read_bytes $((2 * 7168 * 32))
# Three slots are filled 40 times, so at least 13 trips to memory come one after the other.
check reports sim a_producer '.cycles > 13 * 400 and .stalls.memory > 0' true
check profile_counts_the_flops_of_wgmma
finish
