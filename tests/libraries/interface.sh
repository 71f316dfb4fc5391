#!/bin/bash
# SPDX-License-Identifier: MIT
# Holds each library's exports against its test, and those and its headers against NVIDIA's where
# they are installed. With arguments, only the libraries of those folders.

. tests/unit/tap.sh

set -o pipefail

ours=("-I$checkout/userlib/include/cuda" "-I$checkout/userlib/include/libraries")
# The nvcc on the PATH may be a script that lives elsewhere, so ask it where its files are.
toolkit=$(nvcc --dryrun -c probe.cu 2>&1 | sed -n 's|^#\$ INCLUDES="-I\([^"]*\)/include".*|\1|p')

# symbols FILE PATTERN: the dynamic ones whose letter in nm's output matches
symbols() {
	nm -D "$1" | awk -v kind="^$2\$" '$(NF - 1) ~ kind { sub(/@.*/, "", $NF); print $NF }' | sort -u
}

# none WHAT: fails with the lines that it reads, if there are any
none() {
	local lines

	lines=$(cat)
	[[ -z $lines ]] || fail "$1: $(head -n 100 <<<"$lines")"
}

tests_every_call() {
	symbols "$library" T >implemented
	[[ -s implemented ]] || fail 'nothing is implemented'
	symbols "$VGPU_BUILD/tests/libraries-$part" U | comm -23 implemented - | none 'in no test'
}

lists_only_what_is_missing() {
	sed 's/#.*//' "$checkout/userlib/libraries/$part/missing" | xargs -rn 1 | sort >listed
	symbols "$library" T | comm -12 listed - | none 'implemented, and listed as missing'
}

exports_all_of_theirs() {
	symbols "$theirs" T | grep -E '^(cu|nv)' >wanted || fail "cannot read $theirs"
	symbols "$library" '[TW]' | comm -23 wanted - | none 'not exported'
}

# Writes a program that prints each constant's value, each call's symbol and type, and each type's
# size, for all that our header declares and the runtime's headers do not.
write_probe() {
	local header

	for header in cuda_runtime.h "$1"; do
		printf '#include <cuda_runtime.h>\n#include <%s>\n' "$header" >includes.c
		{
			clang-19 -fsyntax-only "${ours[@]}" -Xclang -ast-dump -fno-color-diagnostics includes.c |
				sed -nE "s/.*-(EnumConstant|Function|Typedef)Decl .* ((cu|CU)\w*) '.*/\\1 \\2/p"
			clang-19 -E -dM "${ours[@]}" includes.c |
				sed -nE 's/^#define (CU\w+) \(*-?[0-9].*/EnumConstant \1/p
					 /_t$/!s/^#define (cu\w+) cu\w+$/Function \1/p'
		} | sort -u >"names-${header//\//_}"
	done
	cat includes.c - <<-'END'
		#include <cstdio>
		#include <type_traits>
		#include <typeinfo>
		#define TEXT(x) #x
		template <class T, class = void> constexpr size_t size = 0;
		template <class T> constexpr size_t size<T, decltype(void(sizeof(T)))> = sizeof(T);
		#define EnumConstant(x) printf("%s %lld\n", #x, (long long)(x));
		#define Typedef(x) printf("%s %zu %s\n", #x, size<x>, typeid(x *).name());
		template <class F> F *pick(const char *, F *);
		#define Function(x) \
			[](auto name) { \
				if constexpr (requires { pick(name, x); }) \
					printf("%s %s %s\n", name, TEXT(x), typeid(decltype(pick(name, x))).name()); \
				else \
					printf("%s overloaded\n", name); \
			}(#x);
		int main() {
	END
	comm -13 names-cuda_runtime.h "names-${1//\//_}" | grep -vE '_VER(SION|_[A-Z]+)$' |
		sed -E 's/(\w+) (\w+)/\1(\2)/'
	echo '}'
}

has_their_header() {
	write_probe "$1" >probe.cpp
	clang++-19 -std=c++20 -w "${ours[@]}" probe.cpp -o our-probe || fail 'ours fails'
	clang++-19 -std=c++20 -w -I"$toolkit/include" probe.cpp -o their-probe || fail "NVIDIA's fails"
	./our-probe | sort >ours
	./their-probe | sort >theirs
	[[ $(wc -l <ours) -gt 10 ]] || fail 'too little was compared'
	awk 'NR == FNR { if ($2 == "overloaded") skip[$1]; next } !($1 in skip)' theirs ours |
		comm -23 - theirs | none "not as in NVIDIA's"
}

# check_theirs FILE FUNCTION ARGUMENT...
check_theirs() {
	if [[ -e $1 ]]; then
		check "${@:2}"
	else
		echo "ok $((++cases)) - ${*:2} # SKIP NVIDIA's ${1##*/} is not installed"
	fi
}

for description in "${VGPU_BUILD:?}"/tests/libraries/*.interface; do
	read -r part name headers <"$description"
	[[ $# == 0 || " $* " == *" $part "* ]] || continue
	library=$VGPU_BUILD/lib/vgpu/lib$name.so
	theirs=$toolkit/lib/$(readlink "$library")
	check tests_every_call "$name"
	check lists_only_what_is_missing "$name"
	check_theirs "$theirs" exports_all_of_theirs "$name"
	for header in $headers; do
		check_theirs "$toolkit/include/$header" has_their_header "$header"
	done
done
finish
