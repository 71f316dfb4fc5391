#!/bin/bash
# SPDX-License-Identifier: MIT
# NVML and nvidia-smi. The forms of the list and of the CSV are those of NVIDIA's driver 580.

. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu
unset VGPU_GPU CUDA_VISIBLE_DEVICES

smi() {
	capture "$vgpu" run --gpu=8.6 -- nvidia-smi "$@"
}

# agrees_with_cuda OPTION...; CUDA finds the last device by the UUID that NVML gives
agrees_with_cuda() {
	local uuid

	uuid=$("$vgpu" run "$@" -- nvidia-smi --query-gpu=uuid --format=csv,noheader | tail -n 1)
	CUDA_VISIBLE_DEVICES=$uuid capture "$vgpu" run "$@" -- "$VGPU_BUILD/tests/libraries/nvml-calls"
	expect_status 0
	expect_match err 'nvmlUnitGetCount.*not implemented'
}

prints_csv() {
	smi -i 0,0 --query-gpu=index,gpu_name,compute_cap,clocks.sm,memory.reserved --format=csv
	expect_text out 'index, name, compute_cap, clocks.current.sm [MHz], memory.reserved [MiB]
0, vgpu, 8.6, [N/A], 0 MiB'
	smi -i 0 --query-gpu=memory.total,temperature.gpu --format=csv,noheader,nounits
	expect_match out '^[1-9][0-9]*, \[N/A\]$'
}

prints_the_table_and_the_list() {
	smi
	expect_match out '^\| +0 +vgpu +8\.6 .* [0-9]+MiB / [0-9]+MiB \|$'
	smi -L
	expect_match out '^GPU 0: vgpu \(UUID: GPU-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\)$'
}

# refuses STATUS PATTERN ARGUMENT...
refuses() {
	smi "${@:3}"
	expect_status "$1"
	expect_match err "$2"
	expect_text out ''
}

serves_a_build() {
	capture "$vgpu" build --no-toolkit --gpu=9.0 -- nvidia-smi -i 0 --query-gpu=compute_cap --format=csv,noheader
	expect_text out 9.0
}

check agrees_with_cuda
check agrees_with_cuda --gpu=9.0 --device=local --devices=2
check prints_csv
check prints_the_table_and_the_list
check refuses 2 "no field 'bad'" --query-gpu=name,bad --format=csv
check refuses 2 "not 'xml'" --query-gpu=name --format=xml
check refuses 6 "'99'" -i 99
check serves_a_build
finish
