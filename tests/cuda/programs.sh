#!/bin/bash
# SPDX-License-Identifier: MIT
# Programs that check themselves, most of them built with NVIDIA's toolkit.

. tests/cuda/harness.sh

# passes NAME [COMPILER]
passes() {
	capture "$vgpu" run -- "$built/${2-nvcc}/$1"
	expect_text out ''
	expect_text err ''
	expect_status 0
}

names_a_missing_call_once_and_leaves() {
	capture timeout 60 "$vgpu" run -- "$built/nvcc/unfinished"
	expect_text err 'vgpu: cudaDestroyExternalMemory: this call is not implemented'
	expect_status 0
}

for name in linked linked-per-thread groups algorithms nvrtc; do
	check_nvcc passes $name
done
check passes owned vgpu-cc
check_nvcc names_a_missing_call_once_and_leaves
finish
