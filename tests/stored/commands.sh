#!/bin/bash
# SPDX-License-Identifier: MIT
# The commands read stored files whole.

. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu
stored=$checkout/tests/stored

an_image_assembles_to_itself() {
	"$vgpu" dis "$stored/$1" >text && "$vgpu" as -o image text && cmp image "$stored/$1"
}

# A later version may say more.
a_dump_says_all_that_it_did() {
	capture "$vgpu" dump "$stored/$1.dump"
	expect_status 0
	mv out said
	capture grep -vxFf said "$stored/$1.txt"
	expect_text out ''
	expect_status 1
}

check an_image_assembles_to_itself isa-1.image
check a_dump_says_all_that_it_did crash-1
finish
