#!/bin/bash
# SPDX-License-Identifier: MIT
# What vgpu-cc changes in LLVM IR, with names and strings that look like IR themselves.

. tests/unit/tap.sh
cc=${VGPU_BUILD:?}/bin/vgpu-cc
export VGPU_DEVICE=local

succeeds() {
	capture "$@"
	expect_status 0
}

# look_alikes_stay OPTION...
look_alikes_stay() {
	cat >a.cu <<-'EOF'
		__managed__ int total = 7;
		int __fatbinwrap_mine = 1;
		int placed __attribute__((section("x @total y"))) = 2;
		__global__ void add() { total += 10; }
		int main()
		{
			const char *text;

			asm(".pushsection .rodata\n1: .asciz \"(@total) = phi @__cudaRegisterLinkedBinary(\"\n"
			    ".popsection\n"
		#ifdef __x86_64__
			    "lea 1b(%%rip), %0"
		#else
			    "adrp %0, 1b\nadd %0, %0, :lo12:1b"
		#endif
			    : "=r"(text));
			add<<<1, 1>>>();
			cudaDeviceSynchronize();
			printf("%d %d %d %s\n", total, __fatbinwrap_mine, placed, text);
		}
	EOF
	succeeds "$cc" -run a.cu "$@"
	expect_text out '17 1 2 (@total) = phi @__cudaRegisterLinkedBinary('
}

# addresses_in_constants OPTION...
addresses_in_constants() {
	cat >a.cu <<-'EOF'
		__managed__ int table[4] = { 1, 2, 3, 4 }, other = 5;
		template <int N> __managed__ int numbered = N;
		__global__ void twice() { table[2] *= 2; numbered<6> *= 2; }
		int main(int argc, char **)
		{
			twice<<<1, 1>>>();
			cudaDeviceSynchronize();
			printf("%d %d %d %d\n", *(int *)((long)table + 8), *(argc > 1 ? &other : &table[3]),
			       (argc > 1 ? table[0] : other), numbered<6>);
		}
	EOF
	succeeds "$cc" -run a.cu "$@"
	expect_text out '6 4 5 12'
}

static_address_beside_a_string() {
	echo '__managed__ int m; struct { char name[4]; int *p; } s = { "abc", &m };' \
		'int main() { return *s.p; }' >a.cu
	capture "$cc" -c a.cu
	expect_status 1
	expect_match err 'variable m is not a constant, so it cannot initialise s$'
}

# Only the device code needs the archive's member.
symbols_reach_the_linker() {
	echo '__device__ int func_retval0[2] = { 3, 4 }; __managed__ int shared = 5;' >part.cu
	cat >a.cu <<-'EOF'
		extern __device__ int func_retval0[2];
		__global__ void k() { printf("%d\n", func_retval0[1]); }
		int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }
	EOF
	cat >b.cu <<-'EOF'
		extern __managed__ int shared;
		int main() { printf("%d\n", shared); }
	EOF
	succeeds "$cc" -lib -rdc=true part.cu -o libpart.a
	succeeds "$cc" -rdc=true -run a.cu libpart.a
	expect_text out 4
	succeeds "$cc" -rdc=true -run b.cu libpart.a
	expect_text out 5
}

# A managed variable changes nothing else in the device code.
same_code_through_ir() {
	cat >a.cu <<-'EOF'
		struct big { float v[40]; };
		__global__ void k(float *p, big *b)
		{
			big copy = b[0];

			for (int i = 0; i < p[9]; i++)
				p[i] = p[1] * p[2] + expf(p[3]) / sqrtf(copy.v[i]);
		}
	EOF
	succeeds "$cc" -ptx a.cu -o direct.ptx "$@"
	echo '__managed__ int m;' >>a.cu
	succeeds "$cc" -ptx a.cu "$@"
	expect_match a.ptx '\.global \.attribute\(\.managed\) .* m;'
	diff <(grep . direct.ptx) <(grep -v managed a.ptx | grep .) || fail "the code differs"
}

endless_loop_stays() {
	echo '__global__ void k(int *p, int n) { while (n) {} *p = 1; }' >a.cu
	succeeds "$cc" -ptx a.cu
	expect_match a.ptx 'bra'
}

# faults ERROR STATEMENT
faults() {
	cat >a.cu <<-EOF
		int on_host(void);
		__host__ __device__ int on_both(void) { return on_host(); }
		__global__ void k() { $2; }
		int on_host(void) { return 1; }
		int main() { k<<<1, 1>>>(); puts(cudaGetErrorName(cudaDeviceSynchronize())); }
	EOF
	succeeds "$cc" -run a.cu
	expect_text out "$1"
}

host_call_traps() {
	faults cudaErrorLaunchFailure 'on_both()'
	expect_match err "warning: .*__host__ function 'on_host'"
}

kernel_cannot_wait() {
	echo '__global__ void k() { cudaDeviceSynchronize(); }' >a.cu
	capture "$cc" -dc a.cu
	expect_status 1
	expect_match err 'cannot wait for its children'
}

# refuses_crossing SOURCE
refuses_crossing() {
	echo "$1" >a.cu
	capture "$cc" -c a.cu
	expect_status 1
	expect_match err "no matching function for call to 'f'"
}

# Mending one error neither hides another nor moves its line.
errors_outlast_mending() {
	printf '%s\n' '__global__ void k() {' '#pragma unroll' 'int a = 1;' 'a = absent; }' >a.cu
	capture "$cc" -c a.cu
	expect_status 1
	expect_match err "^a.cu:4:.*'absent'"
	expect_match err '^1 error generated'
}

# refuses_other_clang PATTERN COMMAND: COMMAND replaces each file of bitcode, which is in $out
refuses_other_clang() {
	cat >clang <<-EOF
		#!/bin/bash
		clang-19 "\$@" || exit
		out=\${*: -1}
		[[ \$out != *.bc ]] || $2
	EOF
	chmod +x clang
	echo '!llvm.ident = !{!0} !0 = !{!"Some clang version 99.1.0"}' >other.ll
	echo '__managed__ int m;' >a.cu
	capture env VGPU_CLANG=./clang "$cc" -c a.cu
	expect_status 1
	expect_match err "^vgpu-cc: error: vgpu was built for clang 19, and $1"
}

check look_alikes_stay
check look_alikes_stay -rdc=true -O2
check addresses_in_constants -g -G
check addresses_in_constants -O2
check static_address_beside_a_string
check symbols_reach_the_linker
check endless_loop_stays
check faults cudaErrorIllegalAddress '*(int *)0 = 1'
check host_call_traps
check kernel_cannot_wait
check errors_outlast_mending
check refuses_crossing '__device__ void f() {} void g() { f(); }'
check refuses_crossing 'void f() {} __global__ void g() { f(); }'
check same_code_through_ir -lineinfo -arch=sm_80
check same_code_through_ir --use_fast_math
check same_code_through_ir -fmad=false -rdc=true
check same_code_through_ir -G
# shellcheck disable=SC2016 # the script's variable
check refuses_other_clang 'this is Some clang version 99' 'clang-19 -w -c -emit-llvm other.ll -o "$out"'
# shellcheck disable=SC2016
check refuses_other_clang 'cannot read' 'truncate -s 400 "$out"'
finish
