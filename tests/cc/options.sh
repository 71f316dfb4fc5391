#!/bin/bash
# SPDX-License-Identifier: MIT
# vgpu-cc's command line.
# shellcheck disable=SC2016 # a file's name holds a dollar sign

. tests/unit/tap.sh
cc=${VGPU_BUILD:?}/bin/vgpu-cc
project=$checkout/tests/cc/project
export VGPU_DEVICE=local

kernel() {
	echo '__global__ void k(float *p) { p[0] = p[1] * p[2] + expf(p[3]) / p[4]; }' >k.cu
}

succeeds() {
	capture "$@"
	expect_status 0
}

# refuses PATTERN ARGUMENT...
refuses() {
	kernel
	capture "$cc" "${@:2}"
	expect_status 1
	expect_match err "$1"
}

# gives_ptx PATTERN OPTION...
gives_ptx() {
	kernel
	succeeds "$cc" -ptx k.cu "${@:2}"
	expect_text err ''
	expect_match k.ptx "$1"
}

no_fused_product() {
	echo '__global__ void k(float *p) { p[0] = p[1] * p[2] + p[3]; }' >k.cu
	succeeds "$cc" -ptx k.cu -o fused.ptx
	succeeds "$cc" -ptx k.cu -fmad=false
	expect_match fused.ptx 'fma\.rn'
	expect_match k.ptx 'add\.rn'
}

missing_tools() {
	kernel
	capture env PATH=/nowhere "$cc" k.cu
	expect_status 1
	expect_match err 'install the package clang-19'
	capture env VGPU_LIBCLC=/nowhere "$cc" k.cu
	expect_status 1
	expect_match err 'VGPU_LIBCLC names /nowhere'
}

decoys_hide_no_tool() {
	mkdir -p decoys/clang-19
	PATH=$PWD/decoys:$PATH VGPU_CLANG='' VGPU_LIBCLC='' gives_ptx '\.entry'
}

absent_header() {
	echo '#include <npp.h>' >a.cu
	refuses "npp.h.*only with NVIDIA's toolkit" -c a.cu
}

error_leaves_nothing() {
	mkdir tmp
	echo '__global__ void k() { puts("host only"); }' >a.cu
	TMPDIR=$PWD/tmp refuses '^a.cu:1:.*error' -c a.cu
	[[ ! -e a.o && -z $(ls tmp) ]] || fail "files were left"
}

# takes_option_file CONTENTS, as printf reads them; through a pipe, which has no size
takes_option_file() {
	succeeds "$cc" -optf <(printf '%b' "$1") -dryrun -c -x c /dev/null
	expect_match err ' -DA=1 -DB=2 '
}

# refuses_option_file PATTERN CONTENTS
refuses_option_file() {
	printf '%b' "$2" >options
	refuses "$1" -optf options -c k.cu
}

dependencies() {
	mkdir inc obj
	touch inc/h.h
	echo '#include "h.h"' >a.cu
	succeeds "$cc" -MM -Iinc a.cu
	expect_match out '^a.o: a.cu'
	succeeds "$cc" -MMD -MP -I inc -c a.cu -o obj/b.o
	expect_match obj/b.d '^obj/b.o: a.cu'
	expect_match obj/b.d '^inc/h.h:'
}

# Also from a moved tree, with words that a shell would act on.
builds_and_runs() {
	mkdir -p 'moved tree'/{bin,include}
	cp -a "$cc" 'moved tree/bin'
	cp -a "$VGPU_BUILD/include/vgpu" 'moved tree/include'
	cp -a "$VGPU_BUILD/lib" 'moved tree'
	echo 'int plain(void) { int class = A; return class; }' >plain.c
	echo '-DA=1,B=2 -Xcompiler "-Wall -DC=3"' >options
	cat >'$(a); b.cpp' <<-'EOF'
		extern "C" int plain(void);
		__global__ void k(int a) { printf(TEXT " %d %d %d\n", a, B, C); }
		int main(int, char **argv) { k<<<1, 1>>>(plain() + atoi(argv[1])); return cudaDeviceSynchronize(); }
	EOF
	succeeds "$cc" -c plain.c -optf options
	succeeds 'moved tree/bin/vgpu-cc' -x cu '$(a); b.cpp' plain.o --options-file=options \
		'-DTEXT="x, y"' -std=c++11 -O2 -g -G --default-stream per-thread -lcudart -lm -run --run-args 10
	expect_text out 'x, y 11 2 3'
	readelf -d a.out >dynamic
	expect_match dynamic 'moved tree/lib/vgpu'
}

device_library() {
	succeeds "$cc" -lib -rdc=true "$project"/{kernel,scale}.cu -o libk.a
	succeeds "$cc" "$project/main.cpp" -L. -lk -o program
	succeeds ./program
	expect_text out '43 cudaSuccess'
}

check refuses "unknown option '--frobnicate'" k.cu --frobnicate
check refuses 'needs a value' k.cu -o
check refuses 'not empty' k.cu -o ''
check refuses 'no GPU architecture' k.cu -arch=gfx900
check refuses 'takes one of false, true' k.cu -rdc=yes
check refuses 'use -ptx' k.cu -cubin
check refuses 'no input files' -lm
check refuses 'absent.cu: No such file' absent.cu
check refuses 'overwrite the input' -c k.cu -o ./k.cu
check refuses '2 sources' -c k.cu k.cu -o k.o
check missing_tools
check decoys_hide_no_tool
check absent_header
check error_leaves_nothing
check gives_ptx 'target.sm_75' -gencode 'arch=compute_90,code=[sm_90,compute_90]' -arch sm_13
check gives_ptx 'target.sm_110' -arch=sm_75 -arch=sm_101
check gives_ptx 'target.sm_120a' -arch=sm_120a -Xptxas -v -maxrregcount=32 -m64
check gives_ptx 'div.approx.ftz' --use_fast_math
check gives_ptx '\.file.*k\.cu' -lineinfo
check no_fused_product
check takes_option_file '-DA=1 -DB=2'
check takes_option_file '\xef\xbb\xbf-DA=1\r\n-DB=2\r\n'
check takes_option_file '-DA=1 \\\n -DB=\\\r\n2'
check refuses_option_file 'options is not plain text' '-\0w\0'
check refuses_option_file "quote in '-DA=1 -DB=2' is not closed" '-DA="1 -DB=2'
check dependencies
check builds_and_runs
check device_library
finish
