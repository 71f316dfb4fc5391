#!/bin/bash
# SPDX-License-Identifier: MIT
# How a program gets the libraries, and what it and the tools then say. cuBLAS stands for all.

. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu
project=$checkout/tests/libraries/project
user=$scratch/user
export VGPU_DEVICE=local

builds_with_vgpu_cc() {
	"$VGPU_BUILD/bin/vgpu-cc" "$project/user.c" -lcublas -o "$user" || fail 'it does not build'
	capture "$user" plain
	expect_text out '13 0 0'
}

builds_with_cmake() {
	"$vgpu" build --no-toolkit -- sh -c "cmake '$project' && make" || fail 'it does not build'
	capture "$vgpu" run ./user plain
	expect_text out '13 0 0'
}

# C++ may give a product's precision as a type, and a program may have macros of any name.
headers_suit_cpp() {
	cat >use.cpp <<-'END'
		#define N 1
		#define IN 2
		#define alpha 3
		#include <cublas_v2.h>
		int f(cublasHandle_t h, __half *x, __nv_bfloat16 *y)
		{
			return cublasHgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, x, x, 1, x, 1, x, x, 1) +
			       cublasGemmEx(h, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, x, y, CUDA_R_16BF, 1, y,
					    CUDA_R_16BF, 1, x, y, CUDA_R_16BF, 1, CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
		}
	END
	g++ -c -Wall -Werror -I"$VGPU_BUILD/include/vgpu/cuda" use.cpp || fail 'it does not compile'
}

# make_theirs VERSION: a stand-in for NVIDIA's library, whose calls all fail
make_theirs() {
	nm -u "$user" | sed -n 's/.* \(cublas\w*\).*/int \1(void) { return 99; }/p' |
		cc -shared -xc - -Wl,-soname,"libcublas.so.$1",--default-symver -o "libcublas.so.$1"
}

# wins_over_rpath VERSION
wins_over_rpath() {
	make_theirs "$1"
	cc "$project/user.c" -I"$VGPU_BUILD/include/vgpu/cuda" "./libcublas.so.$1" -lm -o user \
		"$VGPU_BUILD/lib/vgpu/libcudart.so.$1" -Wl,--disable-new-dtags,-rpath,"$PWD"
	capture "$vgpu" run ./user plain
	expect_text out "$1 0 0"
}

is_loaded_only_on_demand() {
	make_theirs 13
	capture "$vgpu" run cat /proc/self/maps
	! grep -E 'libcublas|libopenblas' out || fail 'it is loaded unasked'
	mv libcublas.so.13 libcublas.so.13.1.0.3
	cc -xc - -o open <<-'END'
		#include <dlfcn.h>
		int main(int argc, char **argv)
		{
			return !dlsym(dlopen(argv[1], RTLD_NOW), "cublasDgemm_v2");
		}
	END
	cp libcublas.so.13.1.0.3 libcublas.so
	for name in libcublas.so*; do
		"$vgpu" run ./open "$PWD/$name" || fail "the path of $name does not lead to ours"
	done
}

starts_a_program_with_much_static_tls() {
	echo '__thread char big[100000] __attribute__((tls_model("initial-exec")));
	      int last(void) { return big[99999]; }' | cc -shared -fPIC -xc - -o libbig.so
	echo 'int last(void); int main(int argc, char **argv) { return last() + argc; }' |
		cc -xc - -L. -lbig -Wl,-rpath,"$PWD" -o program
	capture "$vgpu" run -- "$vgpu" run -- sh -c './program a b'
	expect_status 3
	expect_text err ''

	# The loader, run by hand, must not take the program's first argument for the program.
	capture "$vgpu" run -- "$(ldd program | grep -o '/[^ ]*/ld-linux[^ ]*')" ./program true '' b
	expect_status 4
	capture "$vgpu" run -- ldd program
	expect_match out 'libbig.so =>'
}

# says WHAT OUTPUT [MESSAGE]
says() {
	capture timeout 60 "$user" "$1"
	expect_status 0
	expect_text out "$2"
	[[ $(wc -l <err) == $(($# > 2)) ]] || fail 'it says too much or too little'
	(($# < 3)) || expect_match err "$3"
}

# checked WHAT [REPORT...]
checked() {
	capture "$vgpu" check -- "$user" "$1"
	(($# > 1)) || expect_status 0
	(($# == 1 || status)) || fail 'it passes'
	for report in "${@:2}"; do
		expect_match err "$report"
	done
}

is_profiled() {
	capture "$vgpu" prof --json report.json --trace trace.json -- "$user" plain
	expect_status 0
	cat out err >both
	expect_match both '^cublasSgemm +2 +[0-9.]+ +786480$'
	[[ $(jq -c '[.library_calls[] | .call]' report.json) == '["cublasSgemm","cublasSgemm"]' ]] ||
		fail 'the JSON does not list the calls'
	expect_match trace.json '"cat": ?"library"'
}

check builds_with_vgpu_cc
check builds_with_cmake
check headers_suit_cpp
check wins_over_rpath 12
check wins_over_rpath 13
check is_loaded_only_on_demand
check starts_a_program_with_much_static_tls
check says short '13 7 0' 'cublasSger: the leading dimension of A is 255, and must be at least 256'
check says missing '13 30 0' 'cublasLoggerConfigure: this call is not implemented'
check says overrun '13 0 700' 'illegal address in cublasSgemm: A, 264196 bytes at .* runs past the end'
check says fork '13 0 0'
check says exit ''
check says rounding '13 0 0'
check checked ordered
check checked upper
check checked lower 'uninitialized: A has elements' 'read by cublasSsymv in stream'
check checked scalar 'uninitialized: alpha has elements'
check checked race 'data-race' 'write by cublasSgemm in stream'
check checked overrun 'out-of-bounds: A, 264196 bytes'
check checked freed 'use-after-free: A, '
check is_profiled
finish
