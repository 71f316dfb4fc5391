#!/bin/bash
# SPDX-License-Identifier: MIT
# `vgpu build` on an unedited project, with and without NVIDIA's toolkit.

. tests/unit/tap.sh
build=${VGPU_BUILD:?}/libexec/vgpu/vgpu-build
unset MAKEFLAGS MAKELEVEL

# builds TOOL [--no-toolkit]
builds() {
	local launcher=("$VGPU_BUILD/bin/vgpu" run --)

	if (($# > 1)); then
		launcher=()
	fi
	cp "$checkout"/tests/cc/project/* .
	if [[ $1 == cmake ]]; then
		capture "$build" "${@:2}" -- cmake .
		expect_status 0
	fi
	capture "$build" "${@:2}" -- make
	expect_status 0
	capture env VGPU_DEVICE=local "${launcher[@]}" ./program
	expect_text out '43 cudaSuccess'
}

# CMake's older way, which runs nvcc as a custom command and names the static runtime by its path.
finds_package() {
	cp "$checkout"/tests/cc/project/* .
	cat >CMakeLists.txt <<-'EOF'
		cmake_minimum_required(VERSION 3.10)
		project(scale CXX)
		find_package(CUDA REQUIRED)
		set(CUDA_SEPARABLE_COMPILATION ON)
		cuda_add_executable(program main.cpp kernel.cu scale.cu)
	EOF
	capture "$build" "$@" -- cmake .
	expect_status 0
	capture "$build" "$@" -- make
	expect_status 0
	readelf -d program >dynamic
	expect_match dynamic 'NEEDED.*libcudart'
	capture env VGPU_DEVICE=local "$VGPU_BUILD/bin/vgpu" run -- ./program
	expect_text out '43 cudaSuccess'
}

# check_with_toolkit FUNCTION ARGUMENT...
check_with_toolkit() {
	if "$VGPU_BUILD/lib/vgpu/nvidia/bin/nvcc" --vgpu-which &>/dev/null; then
		check "$@"
	else
		echo "ok $((++cases)) - $* # SKIP NVIDIA's nvcc is not installed"
	fi
}

bad_usage() {
	capture "$build" --no-toolkit
	expect_status 125
	expect_match err 'no command'
	capture "$build" -- no-such-command
	expect_status 127
	expect_match err 'no-such-command: command not found'
}

check bad_usage
for tool in make cmake; do
	check builds $tool --no-toolkit
	check_with_toolkit builds $tool
done
check finds_package --no-toolkit
check_with_toolkit finds_package
finish
