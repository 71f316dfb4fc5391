#!/bin/bash
# SPDX-License-Identifier: MIT
# Each profile has its GPU's limits, and takes from a program the code that this GPU would.

. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu
built=$VGPU_BUILD/tests/profiles
unset VGPU_GPU

has_the_limits_of_an_h200() {
	capture "$vgpu" run --gpu=9.0 -- "$built/limits"
	diff "$checkout/tests/profiles/limits.expected" out || fail 'the output differs'
}

# prints PROGRAM GPU PATTERN; an empty GPU leaves the choice to vgpu
prints() {
	capture "$vgpu" run ${2:+"--gpu=$2"} -- "$built/for-$1"
	expect_match out "$3"
	expect_text err ''
	expect_status 0
}

# refuses PROGRAM GPU PATTERN
refuses() {
	VGPU_GPU=$2 capture "$built/for-$1"
	expect_text out "$2: cudaErrorNoKernelImageForDevice"
	expect_match err "$3"
}

check has_the_limits_of_an_h200
check prints plain '' '^7.5: 16 blocks, 32 warps, 64 KiB; ran 750 of 750; PTX 75, binary 75$'
check prints plain 8.0 '^8.0: 32 blocks, 64 warps, 163 KiB; ran 750 of 750; PTX 75, binary 80$'
check prints 86 '' '^8.6: 16 blocks, 48 warps, 99 KiB; ran 860 of 860; PTX 86, binary 86$'
check prints 86 8.9 '^8.9: 24 blocks, 48 warps, 99 KiB; ran 860 of 860; PTX 86, binary 89$'
check prints several '' '^9.0: 32 blocks, 64 warps, 227 KiB; ran 900a of 900, ?1000, ?1200; PTX 90,'
check prints several 10.0 '^10.0: 32 blocks, 64 warps, 227 KiB; ran 1000f of .*; PTX 100, binary 100$'
check prints several 12.0 '^12.0: 24 blocks, 48 warps, 99 KiB; ran 1200a of .*; PTX 120, binary 120$'
check refuses 86 8.0 'capability 8.0 cannot run PTX for compute_86;.*vgpu run --gpu=8.6'
check refuses several 8.9 'cannot run PTX for compute_90a;.*vgpu run --gpu=9.0'
finish
