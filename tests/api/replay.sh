#!/bin/bash
# SPDX-License-Identifier: MIT
# Each CUDA call does on vgpu what it did on a GPU. README.md says how the suite works.

. tests/unit/tap.sh

set -o pipefail

suite=$checkout/tests/api
libraries=${VGPU_BUILD:?}/lib/vgpu
results=$scratch/results

# compare RECORDING RESULTS: prints each difference that is not explained, and each unused excuse
compare() {
	awk -f "$suite/compare.awk" "$suite/differences" "$@"
}

# Tensor maps need the profile of the GPU that was recorded.
runs_every_case() {
	local calls=$VGPU_BUILD/tests/api/calls

	{
		LD_LIBRARY_PATH=$libraries "$calls" -j 2 | grep -v ^cuTensorMap &&
			LD_LIBRARY_PATH=$libraries VGPU_GPU=9.0 "$calls" 'cuTensorMap*'
	} >"$results" 2>err || fail 'some cases did not run'
}

behaves_as_the_gpu() {
	capture compare "$suite/recording" "$results"
	cat out
	expect_status 0
}

# notices EDIT: of the results
notices() {
	sed -E "$1" "$results" >edited
	capture compare "$suite/recording" edited
	expect_status 1
	expect_match out '^cudaMalloc	'
}

# implemented LIBRARY API
implemented() {
	nm -D --defined-only "$libraries/$1" | awk '$3 ~ /^cu/ { sub(/@.*/, "", $3); print $3 }' | sort |
		comm -23 - <(sed -nE 's/^MISSING\((\w+)\)/\1/p; s/^MISSING_TWINS\((\w+), (\w+)\)/\1\n\1_\2/p' \
			"$checkout/userlib/cuda/$2/missing.def" | sort)
}

# without_entry RESULTS: the calls that have none. CUDA 12's need one if CUDA 13 lacks them.
without_entry() {
	{
		implemented libcuda.so.1 driver
		implemented libcudart.so.13 runtime
		implemented libcudart.so.12 runtime
	} | sort -u | comm -23 - <(sed -E 's/(@12)?\t.*//' "$1" | sort -u)
}

every_call_has_an_entry() {
	capture without_entry "$results"
	expect_status 0
	expect_text out ''
}

notices_a_missing_entry() {
	grep -v '^cuMemFree_v2	' "$results" >fewer
	capture without_entry fewer
	expect_text out cuMemFree_v2
}

# Five sizes of element are refused, for one reason.
says_why_once() {
	capture env LD_LIBRARY_PATH="$libraries" "$VGPU_BUILD/tests/api/calls" cuMemAllocPitch_v2 'element=*'
	expect_text err 'vgpu: cuMemAllocPitch_v2: an element has 4, 8 or 16 bytes, not 0'
}

check runs_every_case
check behaves_as_the_gpu
check notices 's/^(cudaMalloc\tnormal\t)0/\11/'
check notices '/^cudaMalloc\tnormal/d'
check says_why_once
check every_call_has_an_entry
check notices_a_missing_entry
finish
