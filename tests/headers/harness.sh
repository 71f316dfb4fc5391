# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# To record NAME.expected, build NAME.cu with `nvcc -arch=sm_90` and run it on such a GPU.

. tests/unit/tap.sh

unset VGPU_GPU

# prints_as_with_nvcc NAME-TARGET [OPTION OF DIFF...]
prints_as_with_nvcc() {
	capture "${VGPU_BUILD:?}/tests/headers/$1"
	diff "${@:2}" "$checkout/tests/headers/${1%-*}.expected" out || fail 'the output differs'
	expect_status 0
}
