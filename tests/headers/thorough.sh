#!/bin/bash
# SPDX-License-Identifier: MIT
# The same as recorded.sh for the headers' other targets, and for Thrust, CUB and libcu++.

. tests/headers/harness.sh

with_the_libraries_of_cuda_13() {
	local prefix=${VGPU_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/vgpu}/cccl

	[[ -d $prefix/include/thrust ]] ||
		micromamba create -y -q -p "$prefix" --override-channels -c conda-forge cccl=3.0 ||
		fail 'micromamba cannot install cccl'
	CPLUS_INCLUDE_PATH=$prefix/include capture "$VGPU_BUILD/bin/vgpu-cc" -arch=sm_90 -run \
		"$checkout/tests/headers/algorithms.cu"
	diff "$checkout/tests/headers/algorithms.expected" out || fail 'the output differs'
}

for program in pipeline-75 pipeline-90 algorithms-80; do
	check prints_as_with_nvcc $program
done
# Only from 9.0 on does this keep the bits of a NaN.
check prints_as_with_nvcc narrow-75 -I __double2bfloat16
if command -v micromamba >/dev/null; then
	check with_the_libraries_of_cuda_13
else
	echo "ok $((++cases)) - with_the_libraries_of_cuda_13 # SKIP micromamba is not installed"
fi
finish
