#!/bin/bash
# SPDX-License-Identifier: MIT
# vgpu as and vgpu dis, the dumps, and the generated page.

. tests/unit/tap.sh

export VGPU_VALIDATE=1
as=${VGPU_BUILD:?}/libexec/vgpu/vgpu-as
dis=$VGPU_BUILD/libexec/vgpu/vgpu-dis
two=$scratch/two.ptx

cat >"$two" <<'END'
.version 8.0
.target sm_75
.entry good(.param .u64 at) { .reg .b64 a; ld.param.u64 a, [at]; st.u32 [a], 6 * 7; }
.entry bad() { frob; }
END

make_image() {
	"$dis" --kernel=good "$two" | "$as" -o image - || fail "no image was made"
}

round_trip() {
	make_image
	"$dis" image >text || fail "it cannot be read"
	expect_match text 'st.b32 .*, 42;'
	"$as" -o - text | cmp - image
}

# fails PATTERN COMMAND...
fails() {
	capture "${@:2}"
	expect_status 1
	expect_match err "$1"
}

a_bad_kernel_fails_alone() {
	fails 'two.ptx:4: frob' "$dis" "$two"
	expect_match out '^// good'
	fails 'two.ptx:4: frob' "$dis" --count "$two"
	expect_text out '1 of 2 kernels compile'
}

the_device_library_is_linked() {
	cat >heap.ptx <<-'END'
	.version 8.0
	.target sm_75
	.extern .func (.param .b64 at) malloc(.param .b64 size);
	.entry k() { .param .b64 size, at; st.param.b64 [size], 8; call (at), malloc, (size); }
	END
	capture "$dis" heap.ptx
	expect_status 0
	expect_match out '\batom\.'
}

bad_input_is_named() {
	make_image
	head -c 40 image >short
	fails 'No such file' "$dis" none
	fails 'its size is not' "$dis" short
	fails 'is machine code.*-ptx' "$dis" "$dis"
	fails 'after a NUL at byte 5' "$as" -o image <(printf 'exit;\0exit;')
	fails 'after a NUL' "$dis" <(head -n 3 "$two" && printf '\0.entry lost() {}')
	fails 'has no kernel' "$dis" <(head -n 2 "$two")
	fails 'no kernel other' "$dis" --kernel=other "$two"
	fails 'two.ptx:1:' "$as" -o image "$two"
	[[ -s image ]] || fail "the old image is lost"
}

stages_are_dumped() {
	VGPU_DUMP=lower,allocate capture "$dis" -k good "$two"
	grep '^==' err | xargs >stages
	expect_text stages '== good after lower == good after allocate'
}

make_ptx_page_has_been_run() {
	"$VGPU_BUILD/tests/ptx-page" >page && diff "$checkout/Documentation/ptx.md" page
}

check round_trip
check a_bad_kernel_fails_alone
check the_device_library_is_linked
check bad_input_is_named
check stages_are_dumped
check make_ptx_page_has_been_run
finish
