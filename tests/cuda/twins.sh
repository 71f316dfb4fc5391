#!/bin/bash
# SPDX-License-Identifier: MIT
# An operation that one of CUDA's two APIs has on vgpu, the other has too, if NVIDIA's has it there.

. tests/cuda/harness.sh

set -o pipefail

declare -A library=([runtime]=libcudart.so.13 [driver]=libcuda.so.1)

# Turns names of calls into names of operations, which twins share.
operations() {
	sed -E 's/^cu(da)?//; s/(_v[0-9])?(_pt..)?$//
		s/^(Kernel.etAttribute)ForDevice$/\1/
		s/^Device(FlushGPUDirect)/\1/
		s/^Device(.et(Limit|CacheConfig|SharedMemConfig)|Synchronize|.*ablePeerAccess)$/Ctx\1/
		s/^Malloc(MipmappedArray|Array)$/\1Create/; s/^Free(MipmappedArray|Array)$/\1Destroy/
		s/^Malloc/MemAlloc/; s/^(Free|Host)/Mem\1/
		s/^GetMipmappedArrayLevel$/MipmappedArrayGetLevel/
		s/^(Create|Destroy|Get)(Tex|Surf)[a-z]*Object/\2Object\1/' | sort -u
}

refused() {
	sed -nE 's/^MISSING\((\w+)\)/\1/p; s/^MISSING_TWINS\((\w+), (\w+)\)/\1\n\1_\2/p' "$1.def" | sort
}

# An operation is there if one of its forms is. The private tables are refused, in their own words.
implemented() {
	nm -D --defined-only "$VGPU_BUILD/lib/vgpu/${library[$1]}" |
		awk '$3 ~ /^cu/ && $3 != "cuGetExportTable" { sub(/@.*/, "", $3); print $3 }' | sort |
		comm -23 - <(refused "$1") | operations
}

# lacking API OTHER: the operations that API refuses and OTHER has
lacking() {
	refused "$1" | operations | comm -23 - <(implemented "$1") | comm -12 - <(implemented "$2")
}

take_lists() {
	cp "$checkout/userlib/cuda/runtime/missing.def" runtime.def
	cp "$checkout/userlib/cuda/driver/missing.def" driver.def
}

has_the_twins_of() {
	take_lists
	capture lacking "$@"
	expect_status 0
	expect_text out ''
}

# notices API OTHER CALL OPERATION
notices() {
	take_lists
	echo "MISSING($3)" >>"$1.def"
	capture lacking "$1" "$2"
	expect_text out "$4"
}

check has_the_twins_of driver runtime
check has_the_twins_of runtime driver
check notices driver runtime cuGraphDestroyNode GraphDestroyNode
check notices runtime driver cudaDestroyTextureObject TexObjectDestroy
finish
