#!/bin/bash
# SPDX-License-Identifier: MIT
# From a clone of HEAD to a loaded module, in a new Debian root. Compilers run in a chroot, at
# native speed, and only what needs the kernel runs in a guest.
#
# With VGPU_TEST_ROOT=FOLDER the root is kept there, and another run starts at the step that failed.

((EUID == 0)) || exec sudo --preserve-env=VGPU_TEST_ROOT "$0"
# Mounts and processes end with the test.
(($$ == 1)) || exec unshare --mount --pid --fork --kill-child --mount-proc "$0"

. tests/install/harness.sh

set -o pipefail
umask 022

root=$(realpath -m "${VGPU_TEST_ROOT:-$scratch/root}")
home=/home/tester
userspace=(libvgpu libvgpu-dev vgpu-cuda-libraries vgpu-opencl-icd vgpu-tools)
trap 'umount -q "$root/proc"; rm -rf --one-file-system "$scratch"' EXIT

as_root() {
	chroot "$root" env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
		${http_proxy:+"http_proxy=$http_proxy"} "$@"
}

# as_user FOLDER COMMANDS
as_user() {
	as_root setpriv --reuid=tester --regid=tester --init-groups env -C "$home/$1" HOME=$home \
		PATH=/usr/bin bash -ec "$2"
}

with_the_tree() {
	as_user from-clone "export PATH=/opt/vgpu/bin:\$PATH PKG_CONFIG_PATH=/opt/vgpu/lib/pkgconfig; $1"
}

apt_install() {
	as_root apt-get -qy --no-install-recommends install "$@"
}

# debs NAME...
debs() {
	local name

	for name; do
		(cd "$root" && printf '/%s\n' "${home#/}/$name"_*.deb)
	done
}

new_project() {
	rm -rf "${root:?}$home/$1"
	copy_project "$root$home/$1"
	as_root chown -R tester: "$home/$1"
}

has_no_headers_or_qemu() {
	! as_root dpkg-query -W | grep -E '^(linux-headers|linux-kbuild|qemu)' || fail 'these are installed'
}

# From the Debian archives that this machine uses, with a diversion that spares an initramfs.
bootstraps() {
	local suite mirror

	suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	# shellcheck disable=SC2016 # apt's variables
	apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' 'Origin: Debian' \
		'Created-By: Packages' | sort -u >sources.list
	mirror=$(awk -v suite="$suite" '$3 == suite { print $2; exit }' sources.list)
	[[ $mirror ]] || fail "apt knows no archive of Debian $suite; run apt-get update"
	debootstrap --variant=minbase "$suite" "$root" "$mirror" || exit
	cp sources.list "$root/etc/apt"
	cp /etc/hosts "$root/etc"
	echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/scratch"
	printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
	as_root dpkg-divert --local --add /usr/sbin/update-initramfs &&
		ln -s /bin/true "$root/usr/sbin/update-initramfs" &&
		as_root useradd -m tester && as_root apt-mark showmanual >"$root/base-packages"
}

makes_the_packages_with_no_headers_or_qemu() {
	rm -rf "${root:?}$home"/{vgpu,*.deb}
	git -c safe.directory='*' clone -q --no-hardlinks "$checkout" "$root$home/vgpu" &&
		as_root chown -R tester: $home &&
		as_root $home/vgpu/tools/scripts/install-packages build cuda deb || exit
	has_no_headers_or_qemu
	as_user vgpu 'make deb; cp build/deb/*.deb ..' || exit
	(cd "$root$home" && printf '%s\n' *.deb) | sed 's/_.*//' | sort >made
	printf '%s\n' vgpu-dkms "${userspace[@]}" | sort | diff - made
}

# The copy of the clone that made the packages is built already.
installs_a_tree_that_outlives_the_clone() {
	as_user vgpu "make -C build/deb/vgpu-*/ install PREFIX=$home/first" || exit
	mv "$root$home/first" "$root/opt/vgpu"
	rm -rf "${root:?}$home/vgpu"
}

# What only the build needed goes, so that a missing dependency shows.
installs_the_packages() {
	# shellcheck disable=SC2046 # a word for each package
	as_root apt-mark -qq auto $(as_root apt-mark showmanual | grep -vxFf "$root/base-packages") &&
		apt_install $(debs "${userspace[@]}") gcc libc6-dev pkgconf ocl-icd-opencl-dev &&
		as_root apt-get -qy -oAPT::AutoRemove::{Recommends,Suggests}Important=false \
			autoremove --purge || exit
	has_no_headers_or_qemu
	! as_root ldconfig -p | grep libcuda || fail 'these would shadow a real driver'
}

programs_run_in_process() {
	new_project from-clone
	with_the_tree './programs build; ./programs local; ldd c-program | grep /opt/vgpu/' || exit
	new_project from-packages
	# The ICD file makes the last need no launcher.
	as_user from-packages './programs build; ./programs local; ./opencl-program'
}

# The user's own cache is empty: this downloads a kernel and builds the module.
programs_run_under_vgpu_vm() {
	# shellcheck disable=SC2016,SC2046 # dpkg's variable; a word for each package
	apt_install $(as_root dpkg-query -Wf '${Recommends}' vgpu-tools | tr -d ,) &&
		as_user from-packages 'vgpu vm -- ./programs drm' &&
		with_the_tree 'vgpu vm -- ./programs drm'
}

# ci_recipe_works HEADING PATTERN
ci_recipe_works() {
	apt_install cmake || exit
	new_project ci
	capture as_user ci "$(quote recipes.md "$1" sh)"
	expect_status 0
	expect_match out "$2"
}

hang_recipe_works() {
	new_project hang
	quote recipes.md 'Test GPU-hang recovery' cuda >"$root$home/hang/recover.cu"
	capture as_user hang "$(quote recipes.md 'Test GPU-hang recovery' sh)"
	expect_status 0
	expect_text out "$(quote recipes.md 'Test GPU-hang recovery' text)"
}

dkms_builds_the_module() {
	local release

	release=$(basename "$(as_root realpath $home/.cache/vgpu/stock/modules)")
	apt_install "linux-image-$release" "linux-headers-$release" udev "$(debs vgpu-dkms)" || exit
	as_root dkms status vgpu -k "$release" >out
	expect_match out ': installed$'
}

# in_a_system FUNCTION: of system.sh, in a guest whose files are this root's
in_a_system() {
	cp "$checkout/tests/install/system.sh" "$root$home/from-packages"
	as_user from-packages "vgpu vm --root --no-load -- ./system.sh $1"
}

a_member_of_render_runs_programs() {
	in_a_system member
}

container_recipe_works() {
	apt_install podman crun || exit
	quote recipes.md 'Use the render node in a container' sh >"$root$home/from-packages/recipe"
	in_a_system container
}

purging_leaves_nothing() {
	as_root apt-get -qy purge vgpu-dkms "${userspace[@]}" || exit
	! find "$root"/{etc,usr,var/lib/dkms} -name '*vgpu*' ! -path '*/linux-headers-*' | grep .
}

dkms_takes_the_tree_too() {
	as_root dkms add /opt/vgpu/share/vgpu/module &&
		diff -r "$root"/usr/src/vgpu-* "$root/opt/vgpu/share/vgpu/module"
}

# Each step needs those before it.
step() {
	local stamp=$root/passed/$*

	if [[ -e $stamp ]]; then
		echo "ok $((++cases)) - $* # SKIP passed in an earlier run"
		return
	fi
	check "$@"
	((failures == 0)) || { finish; exit; }
	install -D /dev/null "$stamp"
}

step bootstraps
mount -t proc proc "$root/proc" || exit
step makes_the_packages_with_no_headers_or_qemu
step installs_a_tree_that_outlives_the_clone
step installs_the_packages
step programs_run_in_process
step programs_run_under_vgpu_vm
step ci_recipe_works make '^ok 1 - histogram'
step ci_recipe_works CMake '100% tests passed'
step hang_recipe_works
step dkms_builds_the_module
step a_member_of_render_runs_programs
step container_recipe_works
step purging_leaves_nothing
step dkms_takes_the_tree_too
finish
