# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154 # the cache and the architecture are common.sh's
# Debian's archive, apart from the system's own sources and package lists.

# use_archive NAME ARCH: makes apt, in this shell, see the sources on standard input, and a system
# with nothing installed. It needs no privilege.
use_archive() {
	local folder=$cache/apt-$1

	mkdir -p "$folder"/{lists/partial,sources.list.d}
	: >"$folder/status"
	cat >"$folder/sources.list"
	cat >"$folder/apt.conf" <<-EOF
		APT::Architecture "$2";
		APT::Architectures { "$2"; "$host_arch"; };
		APT::Sandbox::User "root";
		Acquire::Languages "none";
		Dir::Cache "$folder";
		Dir::Etc::SourceList "$folder/sources.list";
		Dir::Etc::SourceParts "$folder/sources.list.d";
		Dir::State::Lists "$folder/lists";
		Dir::State::Status "$folder/status";
	EOF
	export APT_CONFIG=$folder/apt.conf
	say "reading Debian's package lists into $folder"
	(
		lock "$folder.lock" "Debian's package lists"
		apt-get -qq update >&2
	) || die "cannot read Debian's package lists"
}

# use_debian_archive ARCH: this Debian's packages for ARCH and their security updates, which is
# where Debian 12 has Linux 6.12.
use_debian_archive() {
	local release

	release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	grep -qx ID=debian /etc/os-release ||
		die "apt does not offer the packages that are needed, and this system is not Debian"
	use_archive "$1" "$1" <<-EOF
		deb http://deb.debian.org/debian $release main
		deb http://deb.debian.org/debian-security $release-security main
	EOF
}

# The current release of Debian, whichever this system is, with its backports preferred.
use_debian_backports() {
	use_archive backports "$arch" <<-EOF
		deb http://deb.debian.org/debian stable main
		deb http://deb.debian.org/debian stable-backports main
	EOF
	echo 'APT::Default-Release "stable-backports";' >>"$APT_CONFIG"
}

# with_dependencies PACKAGE...: prints them and all that they need, after use_archive.
with_dependencies() {
	apt-get --simulate --no-install-recommends install "$@" |
		awk '$1 == "Inst" { print $2 }' | grep . || die "apt cannot provide $* for $arch"
}

# download PACKAGE...: into the current folder.
download() {
	say "downloading $*"
	apt-get -o APT::Sandbox::User=root download "$@" >&2 || die "cannot download $*"
}

# unpack ROOT: unpacks and removes the packages in the current folder. Installing a kernel would
# put it into /boot.
unpack() {
	local deb folder

	for folder in bin lib sbin; do
		mkdir -p "$1/usr/$folder"
		ln -s usr/$folder "$1/$folder"
	done
	for deb in *.deb; do
		dpkg-deb --fsys-tarfile "$deb" |
			tar -x --no-same-owner --keep-directory-symlink -C "$1" ||
			die "cannot unpack $deb"
		rm "$deb"
	done
}

# fill FOLDER COMMAND...: runs COMMAND in a new FOLDER of the cache. That is marked as complete
# afterwards, or else removed.
fill() (
	readonly filled=$1

	rm -rf "$filled"
	trap '[[ -e $filled/.complete ]] || rm -rf "$filled"' EXIT
	mkdir -p "$filled"
	cd "$filled" || exit
	"${@:2}"
	touch "$filled/.complete"
)
