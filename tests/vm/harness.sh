# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# What this folder's scripts share.

. tests/unit/tap.sh

# Sets "vm" to a copy of vgpu-vm, away from the build tree as an installed one
# is, whose vgpu.ko is the faulty module.
copy_vm() {
	local tree=$scratch/tree

	mkdir -p "$tree"/{bin,libexec,module,share/vgpu}
	touch "$tree/module/.vgpu"
	cp -r "${VGPU_BUILD:?}/libexec/vgpu" "$tree/libexec"
	cp -r tests/vm/module "$tree/share/vgpu"
	# shellcheck disable=SC2034 # used by the tests
	vm=$tree/libexec/vgpu/vgpu-vm
}

# catches KERNEL BUG PATTERN [OPTION]
catches() {
	capture "$vm" --kernel="$1" --param bug="$2" "${@:4}" -- true
	expect_status 125
	expect_text out ''
	expect_match err "^vgpu: .*$3"
}
