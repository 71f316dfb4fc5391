#!/bin/bash
# SPDX-License-Identifier: MIT
# vgpu cdi: the specification is valid, and is all that an image with only a C library needs.

schemas=/usr/share/gocode/src/github.com/container-orchestrated-devices/container-device-interface/schema

# in_container SPEC DEVICE COMMAND...: does what an engine does with the file, in a new root.
in_container() {
	local spec=$1 name=$2 source target
	local -a variables
	local edits=".containerEdits, (.devices[] | select(.name == \"$name\").containerEdits)"

	mkdir -p image/{proc,tmp}
	ldd /bin/true | grep -o '/[^ ]*' | xargs cp -L --parents -t image
	cp -L --parents /lib/*-linux-gnu/{libm.so.6,ld-linux*} image
	cp "$VGPU_BUILD/examples/cuda/histogram" image/app
	while IFS=$'\t' read -r source target; do
		if [[ -d $source ]]; then
			mkdir -p "image$target"
		else
			install -D /dev/null "image$target"
		fi
		mount --bind "$source" "image$target" || return
	done < <(jq -r "$edits"' | (.mounts[]? | [.hostPath, .containerPath]),
		(.deviceNodes[]? | [.path, .path]) | @tsv' "$spec")
	mount -t proc proc image/proc
	mapfile -t variables < <(jq -r "$edits | .env[]" "$spec")
	busybox chroot image /busybox env -i "${variables[@]}" "${@:3}"
}

in_guest() {
	local folder=$PWD name

	"$VGPU_BUILD/bin/vgpu" cdi --output=vgpu.json || exit
	for name in 1 all local; do
		cd "$(mktemp -d)" && install -D "$(command -v busybox)" image/busybox || exit
		in_container "$folder/vgpu.json" $name /busybox sh -c \
			'/opt/vgpu/bin/vgpu info; /app' >"$folder/$name" 2>&1
	done
}

if [[ ${1-} == in_guest ]]; then
	in_guest
	exit
fi

# shellcheck source=tests/unit/tap.sh
. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu

is_valid() {
	capture /usr/bin/python3 -m jsonschema --base-uri "file://$schemas/" -i "$1" "$schemas/schema.json"
	expect_status 0
}

# expect_devices FILE NAMES
expect_devices() {
	jq -r '[.devices[].name] | join(" ")' "$1" >names
	expect_text names "$2"
}

has_the_local_device_on_any_host() {
	capture "$vgpu" cdi
	expect_status 0
	mv out vgpu.json
	is_valid vgpu.json
	jq -e '.devices[-1].name == "local"' vgpu.json || fail "it has no local device"
}

refuses_a_file_that_it_cannot_write() {
	capture "$vgpu" cdi --output=no/such/folder
	expect_status 1
	expect_match err no/such/folder
}

serves_a_bare_image() {
	local name

	capture "$vgpu" vm --kernel=uml --root --param devices=2 -- "$checkout/tests/tools/cdi.sh" in_guest
	expect_status 0
	is_valid vgpu.json
	expect_devices vgpu.json '0 1 all local'
	for name in 1 all local; do
		cp $name err
		expect_match $name '^ok 1 - histogram'
		! grep ERROR $name || fail "the loader complains"
	done
	[[ $(grep -c 'Backend: *drm' 1) == 1 && $(grep -c 'Backend: *drm' all) == 2 ]] ||
		fail "a container sees the wrong devices"
	expect_match local 'Backend: *local'
}

check has_the_local_device_on_any_host
check refuses_a_file_that_it_cannot_write
check_uml serves_a_bare_image
finish
