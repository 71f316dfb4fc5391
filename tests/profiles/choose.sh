#!/bin/bash
# SPDX-License-Identifier: MIT
# How the profile and the targets of a build are chosen, and what the tools make of them.

. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu
cc=$VGPU_BUILD/bin/vgpu-cc
built=$VGPU_BUILD/tests/profiles
export VGPU_DEVICE=local
unset VGPU_GPU

refuses_other_names() {
	capture "$vgpu" run --gpu=90 -- true
	expect_status 125
	expect_match err "is one of 7.5 8.0 8.6 8.9 9.0 10.0 12.0, not '90'"
	VGPU_GPU=9.1 capture "$vgpu" info
	expect_status 1
	expect_match err 'VGPU_GPU is "9.1", not one of 7.5 '
}

# A program with an object for each target. The first has a kernel.
for_targets() {
	local target

	cat >main.cu <<-'EOF'
		__global__ void k() {}
		int main() {
			cudaDeviceProp p;
			cudaGetDeviceProperties(&p, 0);
			k<<<1, 1>>>();
			printf("%d.%d %d\n", p.major, p.minor, cudaGetLastError());
		}
	EOF
	echo 'static __global__ void k() {} static void *used __attribute__((used)) = (void *)k;' >more.cu
	for target in "${@:2}"; do
		"$cc" -arch="sm_$target" -c more.cu -o "$target.o" || fail "sm_$target does not build"
	done
	"$cc" -arch="sm_$1" main.cu ${2:+./*.o} -o program || fail 'it does not build'
	capture ./program
}

suits_all_objects() {
	for_targets 75 87 80
	expect_text out '8.9 0'
}

# runs_for TARGET PROFILE
runs_for() {
	for_targets "$1"
	expect_text out "$2 0"
}

# The entry for 12.0, after its version of PTX, is made one for 12.1, as nvcc alone would leave it.
says_when_no_profile_suits() {
	for_targets 120 86
	LC_ALL=C sed -i 's/\x00\x00\x09\x00\x78\x00\x00\x00/\x00\x00\x09\x00\x79\x00\x00\x00/' program
	capture ./program
	expect_text out '8.6 209'
	expect_match err 'compute_121; no profile of vgpu can'
}

tool_takes_the_option() {
	capture "$vgpu" "$1" --gpu=9.0 -- "$built/for-plain"
	expect_match out '^9.0: .* 227 KiB; ran 750'
}

# With 64 warps, for which a mask of 32 bits has no room.
shuffles_a_full_sm() {
	capture "$vgpu" run --shuffle=1 -- "$built/for-several"
	expect_match out '^9.0: 32 blocks, 64 warps, 227 KiB; ran'
}

# As cooperative groups do for a tile of several warps.
checker_trusts_reserved_memory() {
	cat >k.cu <<-'EOF'
		__global__ void k() {
			unsigned int at;
			asm("mov.u32 %0, %%reserved_smem_offset_1;" : "=r"(at));
			atomicAnd((int *)__cvta_shared_to_generic(at) + 1, ~(1 << threadIdx.x / 32));
		}
		int main() { k<<<2, 64>>>(); return cudaDeviceSynchronize(); }
	EOF
	"$cc" -arch=sm_80 k.cu || fail 'it does not build'
	capture "$vgpu" check -- ./a.out
	expect_status 0
}

native_follows_the_variable() {
	touch k.cu
	VGPU_GPU=8.9 capture "$cc" -arch=native -ptx k.cu -o -
	expect_match out '^.target sm_89'
	capture "$vgpu" build --no-toolkit --gpu=12.0 -- nvcc -arch=native -ptx k.cu -o -
	expect_match out '^.target sm_120'
	VGPU_GPU=9 capture "$cc" -arch=native -ptx k.cu
	expect_match err "'9' is no profile"
}

# toolkit_gets OPTIONS WANTED: what `vgpu build` hands to NVIDIA's nvcc
toolkit_gets() {
	# shellcheck disable=SC2086 # several words
	VGPU_GPU=8.6 VGPU_NVCC=echo capture "$VGPU_BUILD/lib/vgpu/nvidia/bin/nvcc" $1
	expect_text out "-cudart shared $2"
}

both() {
	echo "-gencode arch=compute_$1,code=[sm_$1,compute_$1]"
}

check refuses_other_names
check suits_all_objects
check runs_for 121 12.0
check runs_for 103a 10.0
check says_when_no_profile_suits
for tool in check prof sim; do
	check tool_takes_the_option $tool
done
check shuffles_a_full_sm
check checker_trusts_reserved_memory
check native_follows_the_variable
check toolkit_gets -arch=sm_90a '-arch sm_90a'
check toolkit_gets -arch=sm_121a "-arch sm_121a $(both 120a)"
check toolkit_gets -arch=compute_110f "$(both 110f) $(both 100f)"
check toolkit_gets '-arch=sm_121 -ptx' "$(both 121) -ptx"
check toolkit_gets '-arch=sm_75 -arch=sm_80' "$(both 80)"
check toolkit_gets -arch=native "$(both 86)"
check toolkit_gets '-arch compute_35 -code=sm_35' "$(both 75)"
check toolkit_gets '-gencode arch=compute_100f,code=sm_100 -gencode=arch=compute_80,code=sm_80' \
	"$(both 100f) $(both 80)"
finish
