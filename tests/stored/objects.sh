#!/bin/bash
# SPDX-License-Identifier: MIT
# Stored objects of vgpu-cc link and run.

. tests/unit/tap.sh

# runs OBJECT OPTION...
runs() {
	cp "$checkout/tests/stored/$1.$HOSTTYPE" program.o
	"${VGPU_BUILD:?}/bin/vgpu-cc" "${@:2}" program.o -o program || fail 'it does not link'
	capture ./program
	expect_status 0
	expect_text out $'the device has 50\nthe host has 50'
}

if [[ $HOSTTYPE != x86_64 ]]; then
	echo '1..0 # SKIP the stored objects are for x86-64'
	exit
fi
check runs whole-0.1.0
check runs relocatable-0.1.0 -rdc=true
finish
