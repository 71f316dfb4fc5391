# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154 # the options and folders are vgpu-vm's
# What the guest gets from vgpu-vm besides the host's files: init, modules and the job.

# Prints the files of Debian's modules and all they need, in load order.
debian_modules() {
	local modules

	modules=$(realpath "$kernel_folder/modules")
	modprobe -C /dev/null -d "$kernel_folder/root" -S "${modules##*/}" \
		--show-depends -a "$@" | awk '$1 == "insmod" && !seen[$2]++ { print $2 }'
}

# Decompressing, checking a signature and parsing BTF are slow under emulation.
plain_module() {
	local name=${1##*/} plain

	plain=$kernel_folder/plain/${name%.xz}
	if [[ ! -e $plain ]]; then
		mkdir -p "${plain%/*}"
		xz -dcf "$1" >"$plain.$$"
		"${cross}objcopy" --remove-section=.BTF "$plain.$$"
		mv "$plain.$$" "$plain"
	fi
	echo "$plain"
}

add_debian_modules() {
	local files file order=100
	local -a needed

	IFS=, read -ra needed < <(modinfo -F depends "$1/vgpu/vgpu.ko")
	files=$(debian_modules 9p 9pnet_virtio virtio_pci virtio_console overlay "${needed[@]}")
	for file in $files; do
		file=$(plain_module "$file")
		ln -s "$file" "$1/modules/$((order++))-${file##*/}"
	done
}

# Copies, so that a build that starts now cannot change them under us.
add_vgpu_modules() (
	mkdir -p "$1/vgpu"
	lock "$module_folder.lock" "vgpu.ko for $kernel" 2>/dev/null
	find "$module_folder" \( -name vgpu.ko -o -name vgpu_kunit.ko \) -exec cp -t "$1/vgpu" {} +
)

print_environment() {
	local entry name
	local -A ours=(
		[PATH]=$caller_path
		[PWD]=$folder
		[VGPU_KERNEL]=$kernel
		[VGPU_MODULE]=/run/vgpu/vgpu.ko
		[VGPU_MODULE_PARAMS]=${parameters[*]}
	)

	# With /usr/bin in front, the command would not find the programs that the caller does.
	[[ $(PATH=$caller_path type -P vgpu) -ef $prefix/bin/vgpu ]] ||
		ours[PATH]=$prefix/bin:$caller_path
	[[ ! -e $1/vgpu/vgpu_kunit.ko ]] || ours[VGPU_KUNIT_MODULE]=/run/vgpu/vgpu_kunit.ko
	! is_packaged "$kernel" || ours[MODPROBE_OPTIONS]="-d $kernel_folder/root"
	[[ ${TMPDIR:-/tmp}/ == @(/tmp|/var/tmp|"$folder")/* ]] || ours[TMPDIR]=/tmp
	! $as_root || ours[PATH]+=:/usr/sbin:/sbin

	# The shell's own view lacks the names that are not identifiers.
	while IFS= read -rd '' entry; do
		name=${entry%%=*}
		[[ $name && ${ours[$name]+set} ]] || printf '%s\0' "$entry"
	done </proc/$$/environ
	for name in "${!ours[@]}"; do
		printf '%s=%s\0' "$name" "${ours[$name]}"
	done
}

# setting NAME VALUE, quoted for a POSIX shell
setting() {
	printf "%s='%s'\n" "$1" "${2//\'/\'\\\'\'}"
}

add_job() {
	local job=$1/vgpu/job

	printf '%s\0' "${command[@]}" >"$job/arguments"
	printf '%s\0' "$folder" "$caller_umask" "$uid" "$gid" "$owns_files" >"$job/process"
	printf '%s\0' "${groups[@]}" >"$job/groups"
	print_environment "$1" >"$job/environment"
	{
		setting kernel "$kernel"
		setting folder "$folder"
		setting foreign_root "$foreign_root"
		setting load "$load"
		setting parameters "${parameters[*]}"
		setting terminal "$terminal_size"
	} >"$1/settings"
}

# make_initramfs FOLDER ARCHIVE: completes the folder that add_vgpu_modules began.
make_initramfs() {
	local busybox

	busybox=$(command -v busybox)
	[[ ! $cross ]] || busybox=$foreign_root/bin/busybox
	! readelf -l "$busybox" | grep -q INTERP ||
		die "$busybox is linked dynamically: install the package busybox-static"

	mkdir -p "$1"/{bin,dev,host,hostfs,layers,modules,proc,sys,vgpu/job}
	ln -s "$busybox" "$1/bin/busybox"
	ln -s "$here/init" "$1/init"
	ln -s "$here/vgpu-agent" "$1/vgpu/agent"
	! is_packaged "$kernel" || add_debian_modules "$1"
	add_job "$1"
	(cd "$1" && find . | cpio --quiet -o -H newc -L -R 0:0) >"$2"
}
