# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Messages, locks, the cache and the architecture, for the scripts in this folder.

# shellcheck disable=SC2034 # used by the scripts that source this file
cache=${VGPU_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/vgpu}
[[ $cache == /* ]] || cache=$PWD/$cache

# Architectures have Debian's names. "make test-arm64" asks for a guest that is foreign to the host.
case $HOSTTYPE in
x86_64) host_arch=amd64 ;;
aarch64) host_arch=arm64 ;;
*) host_arch=$HOSTTYPE ;;
esac
arch=${VGPU_GUEST_ARCH:-$host_arch}

# For a foreign guest: what its folders' names end with, what its toolchain's start with, and the
# packages that stand in for the host's /usr.
foreign='' cross='' foreign_root=''
if [[ $arch == arm64 && $host_arch != arm64 ]]; then
	foreign=-arm64 cross=aarch64-linux-gnu- foreign_root=$cache/root-arm64
fi

# A make that calls us must not pass its variables or its jobserver to kbuild.
unset_make_state() {
	unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES
}

say() {
	printf 'vgpu: %s\n' "$*" >&2
}

die() {
	say "$@"
	exit "${die_status:-1}"
}

# need PROGRAM PACKAGE
need() {
	command -v "$1" >/dev/null ||
		die "$1 is missing: install the package $2"
}

# Whether a kernel is Debian's own build, which has its drivers in modules.
is_packaged() {
	[[ $1 == @(stock|latest) ]]
}

# need_kernel stock|latest|debug|uml
need_kernel() {
	[[ $arch == "$host_arch" || $cross ]] || die "VGPU_GUEST_ARCH can be arm64, not '$arch'"
	[[ $arch == @(amd64|arm64) ]] || die "guests need an x86-64 or arm64 host, not $arch"
	[[ $arch == amd64 || $1 == stock ]] ||
		die "the $1 kernel is for x86-64; $arch has only the stock kernel"
}

# lock FILE WHAT: holds FILE until the calling (sub)shell exits.
lock() {
	local fd

	mkdir -p "${1%/*}"
	exec {fd}>>"$1"
	flock -w 2 "$fd" && return
	say "waiting for another process that prepares $2"
	flock "$fd"
}
