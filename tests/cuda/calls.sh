#!/bin/bash
# SPDX-License-Identifier: MIT
# The programs of calls/ print on vgpu what they printed on an NVIDIA GPU.
#
# To record one, run it on a machine with a GPU, with LD_LIBRARY_PATH naming NVIDIA's libraries.
# Leave RECORDING unset there: it only tells waits.c how patient to be.

. tests/cuda/harness.sh

prints_as_a_gpu() {
	local recording=$checkout/tests/cuda/calls/$1.expected

	capture env LD_LIBRARY_PATH="$VGPU_BUILD/lib/vgpu" RECORDING="$(<"$recording")"$'\n' \
		"$built/calls/$1"
	diff "$recording" out || fail 'the output differs'
	expect_status 0
}

for expected in tests/cuda/calls/*.expected; do
	check prints_as_a_gpu "$(basename "$expected" .expected)"
done
finish
