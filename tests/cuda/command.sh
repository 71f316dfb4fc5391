#!/bin/bash
# SPDX-License-Identifier: MIT
# The vgpu command.

. tests/cuda/harness.sh

# refuses STATUS PATTERN ARGUMENT...
refuses() {
	capture "$vgpu" "${@:3}"
	expect_status "$1"
	expect_match err "$2"
	expect_text out ''
}

helps() {
	capture "$vgpu" help
	expect_match out '^  info '
	capture "$vgpu" help run
	expect_match out -sms=N
	capture "$vgpu" help info
	expect_match out '^usage: vgpu info'
	capture "$vgpu" --version
	expect_match out '^vgpu [0-9]'
}

keeps_arguments_and_status() {
	# shellcheck disable=SC2016 # for the inner shell
	capture "$vgpu" run sh -c 'echo "$1"; exit 7' - '--sms=a b'
	expect_status 7
	expect_text out '--sms=a b'
	expect_text err ''
}

shapes_the_local_devices() {
	capture "$vgpu" run --device=local --sms=3 --devices=2 -- "$vgpu" info
	expect_match out '^Device 1:'
	expect_match out 'SMs: +3,'
}

names_a_missing_device() {
	VGPU_DEVICE=elsewhere refuses 1 VGPU_DEVICE info
}

# The program's own DT_RPATH leads to NVIDIA's runtime.
works_when_moved() {
	mkdir -p "$1"/{bin,lib}
	cp "$vgpu" "$1/bin"
	cp -a "$VGPU_BUILD"/lib/{vgpu,libvgpu.so*} "$1/lib"
	ln -s "$1/bin/vgpu" link
	LD_DEBUG=files vgpu=./link prints_expected nvcc first
	expect_match err "calling init: $PWD/$1/lib/.*libvgpu.so"
	! grep "calling init: $VGPU_BUILD" err
}

loads() {
	capture "$vgpu" run -- "$built/nvcc/first-$1"
	diff out "$checkout/tests/cuda/cases/first.expected"
}

runs_a_program_with_no_kernels() {
	echo '#include <cuda_runtime.h>
		int main() { int count = 0; return cudaGetDeviceCount(&count) || !count; }' >host.cpp
	nvcc -cudart shared host.cpp -o host || fail 'nvcc failed'
	capture "$vgpu" run -- ./host
	expect_status 0
}

# One copy is linked and one opened later, and each launches a kernel from its constructor.
replaces_the_runtime_of_a_library() {
	cat >part.cu <<-'END'
		#include <cstdio>
		static __global__ void speak(int *kept) { printf("%d\n", ++*kept); }
		static struct early {
			early() {
				int *kept;
				cudaMallocManaged(&kept, sizeof(*kept));
				*kept = 41;
				speak<<<1, 1>>>(kept);
				cudaDeviceSynchronize();
			}
		} early;
	END
	nvcc -arch=compute_75 -shared -Xcompiler -fPIC part.cu -o libpart.so || fail 'nvcc failed'
	cp libpart.so later.so
	cc -xc - -o program -L. -Wl,--no-as-needed,-rpath,. -lpart <<<'#include <dlfcn.h>
		int main() { return !dlopen("./later.so", RTLD_LAZY); }'
	capture "$vgpu" run -- ./program
	expect_status 0
	expect_text out $'42\n42'
	expect_text err ''
}

# explains VARIANT PATTERN: before the program starts, and from inside it if a script starts it
explains() {
	refuses 126 "$2" run -- "$built/nvcc/first-$1"
	PATH=$built/nvcc:$PATH refuses 126 "$2" run "first-$1"
	capture "$vgpu" run --force -- "$built/nvcc/first-$1"
	expect_match err "^vgpu: _*cu.*$2"
	capture "$vgpu" run -- env "$built/nvcc/first-$1"
	expect_match err "^vgpu: _*cu.*$2"
}

warns_of_a_closed_library() {
	cc -shared -xc /dev/null -o libnppc.so.13
	cc -xc - -o program -L. -Wl,--no-as-needed,-rpath,. -l:libnppc.so.13 <<<'int main() {}'
	refuses 0 'needs libnppc.so.13, a closed library' run ./program
}

leaves_a_damaged_program_to_exec() {
	head -c 100 "$vgpu" >program
	chmod +x program
	capture "$vgpu" run ./program
	[[ $status != 0 && $status -lt 128 ]] || fail "the status is $status"
}

explains_errors_on_request() {
	VGPU_VERBOSE=1 prints_expected vgpu-cc errors
	expect_match err '^vgpu: cudaSetDevice: .*99'
}

names_a_bad_variable() {
	capture env "$1" "$built/vgpu-cc/first"
	expect_match err "^vgpu: .*${1%=*}"
}

check helps
check refuses 125 usage
check refuses 125 "'fly' is not a command" fly
check refuses 125 'not a command' ../../../bin/vgpu
check refuses 125 usage run
check refuses 125 'drm or local' run --device=gpu true
check refuses 125 'positive number' run --sms=0 true
check refuses 125 'positive number' run --devices=2x true
check refuses 125 unrecognized run --fast true
check refuses 127 'No such file' run no-such-program
check refuses 126 'Permission denied' run /
check keeps_arguments_and_status
check shapes_the_local_devices
check names_a_missing_device
check names_a_bad_variable VGPU_DEVICE=gpu
check names_a_bad_variable VGPU_SHUFFLE=x
check warns_of_a_closed_library
check leaves_a_damaged_program_to_exec
check explains_errors_on_request
check_nvcc works_when_moved elsewhere
check_nvcc works_when_moved 'with space'
check_nvcc loads lz4
check_nvcc loads plain
check_nvcc runs_a_program_with_no_kernels
if [[ $HOSTTYPE == x86_64 ]]; then
	check_nvcc loads static
	check_nvcc replaces_the_runtime_of_a_library
fi
check_nvcc explains stripped 'stripped of its symbols'
check_nvcc explains cubin 'no PTX'
finish
