#!/bin/bash
# SPDX-License-Identifier: MIT
# What vgpu-kernel leaves in the cache, given an archive of made-up kernel packages.

set -uo pipefail
# shellcheck source=tests/unit/tap.sh
. tests/unit/tap.sh

if ! command -v apt-get >/dev/null; then
	echo "1..1"
	echo "ok 1 # SKIP this system has no apt"
	exit
fi

arch=$(dpkg --print-architecture)
release=9.1.0-$arch

# package NAME DEPENDS FILE...: adds it to the archive in the current folder.
package() {
	local name=$1 depends=$2 file

	mkdir -p "$name/DEBIAN"
	chmod 755 "$name/DEBIAN"
	printf 'Package: %s\nVersion: 9.1.0-1\nArchitecture: %s\n%bMaintainer: none\nDescription: none\n' \
		"$name" "$arch" "${depends:+Depends: $depends\n}" >"$name/DEBIAN/control"
	for file in "${@:3}"; do
		install -D /dev/null "$name/$file"
	done
	dpkg-deb -Znone -b "$name" "$name.deb" >/dev/null
}

# The packages that every layout has, and the lists of an apt that sees only them.
archive() {
	local deb

	package "linux-image-$arch" "linux-image-$release"
	package "linux-headers-$release" '' "usr/src/linux-headers-$release/Makefile"
	for deb in *.deb; do
		cat "${deb%.deb}/DEBIAN/control"
		printf 'Filename: ./%s\nSize: %s\nSHA256: %.64s\n\n' "$deb" "$(stat -c %s "$deb")" \
			"$(sha256sum "$deb")"
	done >Packages
	mkdir -p lists/partial
	: >status
	echo "deb [trusted=yes] copy:$PWD ./" >sources.list
	cat >apt.conf <<-EOF
		APT::Sandbox::User "root";
		Dir::Cache "$PWD";
		Dir::Etc::SourceList "$PWD/sources.list";
		Dir::Etc::SourceParts "/dev/null";
		Dir::State::Lists "$PWD/lists";
		Dir::State::Status "$PWD/status";
	EOF
	export APT_CONFIG=$PWD/apt.conf VGPU_CACHE=$PWD/cache
	apt-get -qq update || fail "apt cannot read the archive"
}

split_kernel() {
	package "linux-image-$release" "linux-binary-$release, linux-modules-$release"
	package "linux-binary-$release" '' "usr/lib/modules/$release/${1:-vmlinuz}"
	package "linux-modules-$release" '' "usr/lib/modules/$release/kernel/none"
}

fetch() {
	capture "$checkout/tools/vm/vgpu-kernel" stock
}

expect_kernel() {
	fetch
	expect_status 0
	[[ -f $(<out)/image && -d $(<out)/modules/kernel && -f $(<out)/build/Makefile ]] ||
		fail "the kernel is not whole"
}

# expect_failure PATTERN
expect_failure() {
	fetch
	expect_status 1
	expect_match err "$1"
	ls cache >left
	expect_text left stock.lock
}

takes_an_image_in_one_package() {
	package "linux-image-$release" '' "boot/vmlinuz-$release" "lib/modules/$release/kernel/none"
	archive
	expect_kernel
}

takes_an_image_in_several_packages() {
	split_kernel
	archive
	expect_kernel
}

keeps_nothing_of_a_failed_download() {
	split_kernel
	archive
	mv "linux-modules-$release.deb" aside
	expect_failure 'cannot download'
	mv aside "linux-modules-$release.deb"
	expect_kernel
}

keeps_nothing_of_a_failed_unpacking() {
	split_kernel
	truncate -s -6000 "linux-modules-$release.deb"
	archive
	expect_failure "cannot unpack linux-modules"
}

keeps_no_kernel_without_an_image() {
	split_kernel elsewhere
	archive
	expect_failure 'lack its image'
}

mends_a_kernel_that_has_lost_its_image() {
	split_kernel
	archive
	expect_kernel
	rm "$(realpath cache/stock/image)"
	expect_kernel
}

check takes_an_image_in_one_package
check takes_an_image_in_several_packages
check keeps_nothing_of_a_failed_download
check keeps_nothing_of_a_failed_unpacking
check keeps_no_kernel_without_an_image
check mends_a_kernel_that_has_lost_its_image
finish
