#!/bin/bash
# SPDX-License-Identifier: MIT
# The test runner's count and the layer check fail when they should.

. tests/unit/tap.sh

# counts RESULT STATUS OUTPUT, with "|" for a new line
counts() {
	tr '|' '\n' <<<"${3//SHARP/#}" |
		awk -v status="$2" -v forbidden_skip=nvcc -f "$checkout/tools/scripts/tap.awk" >out
	expect_match out "^$1"
}

# includes STATUS FILE HEADER
includes() {
	mkdir -p uapi driver/hw/{os,simd} userlib/{include/vgpu,runtime,backend,compiler,analysis,cuda} \
		tools/bench tests
	touch driver/hw/{sm.h,os/user.h,simd/lanes.h} \
		userlib/{include/vgpu.h,include/vgpu/stream.h,runtime/{stream,memory}.h} \
		userlib/{compiler/{ir,notes}.h,analysis/analysis.h}
	echo "#include $3" >"$2"
	capture "$checkout/tools/scripts/check-layers" "$2"
	expect_status "$1"
}

# Through lint itself, which has to pick the file and pass the failure on.
lint_fails_on() {
	mkdir -p tools/{scripts,examples} driver/hw
	cp "$checkout"/tools/scripts/{lint,check-layers,layers} tools/scripts
	touch driver/hw/sm.h
	echo '#include "sm.h"' >"tools/examples/$1"
	LINTERS=layers capture tools/scripts/lint "tools/examples/$1"
	expect_status 1
	expect_match out "^tools/examples/$1:1: .* may not include driver/hw/sm.h"
}

# two_folders STATUS INCLUDE: tools/a includes tools/b, which has this line.
two_folders() {
	mkdir -p tools/{a,b}
	touch tools/a/a.h
	echo '#include "../b/b.h"' >tools/a/a.c
	echo "$2" >tools/b/b.h
	capture "$checkout/tools/scripts/check-layers" tools/a/a.c tools/b/b.h
	expect_status "$1"
	(($1 == 0)) || expect_match out '^tools/b/b.h:1: a cycle of folders'
}

# folder_of STATUS COUNT
folder_of() {
	mkdir -p tools/a
	seq -f tools/a/%g.c "$2" | xargs touch
	capture "$checkout/tools/scripts/check-layers" tools/a/*
	expect_status "$1"
}

# Before libdrm is installed pkg-config complains, and so does a shell that has no pkg-config.
make_reads_its_files_in_silence() {
	printf '#!/bin/sh\necho "pkg-config: no $*" >&2; exit 1\n' >pkg-config
	chmod +x pkg-config
	PATH=$PWD:$PATH MAKEFLAGS='' capture make -s -C "$checkout" list-tests
	expect_status 0
	expect_text err ''
}

a_thorough_test_is_not_in_the_basic_suite() {
	MAKEFLAGS='' capture env -C "$checkout" tools/scripts/run-tests basic '^local-asan/'
	expect_status 1
	expect_match err 'try make test-all'
}

check make_reads_its_files_in_silence
check a_thorough_test_is_not_in_the_basic_suite
check counts '2 0 0' 0 '1..2|ok 1|ok 2'
check counts '1 1 1' 1 'ok 1|not ok 2|ok 3 SHARP SKIP no disk|1..3'
check counts '0 1 0 must not be skipped' 0 '1..1|ok 1 SHARP SKIP no nvcc'
check counts '0 0 1' 0 '1..0 SHARP SKIP no disk'
check counts '1 1 0 printed no plan' 0 'ok 1'
check counts '1 1 0 planned 2' 0 '1..2|ok 1'
check counts '0 1 0 ran no tests' 0 '1..0'
check counts '1 1 0 killed by signal 11' 139 '1..1|ok 1'
check counts '1 1 0 exited with status 1' 1 '1..1|ok 1'
check counts '3 0 0' 0 '1..1|ok 1|1..2|ok 1|ok 2'
check counts '2 1 0' 0 '1..1|    1..2|        ok 1 a|        ok 2 b|    ok 1|    not ok 2|not ok 1'
check counts '1 1 0' 0 '1..1|SHARP 1..1|SHARP ok 1|not ok 1 exit=1'

check includes 0 userlib/backend/local.c '"../../driver/hw/sm.h"'
check includes 1 userlib/runtime/launch.c '"../../driver/hw/sm.h"'
check includes 1 userlib/runtime/launch.c '"hw/sm.h"'
check includes 0 userlib/cuda/launch.c '<vgpu.h>'
check includes 1 userlib/cuda/launch.c '"stream.h"'
check includes 1 driver/submit.c '"hw/simd/lanes.h"'
check includes 1 driver/hw/sm.c '<linux/slab.h>'
check includes 1 driver/hw/sm.c '"os/user.h"'
check includes 1 userlib/backend/local.c '"analysis.h"'
check includes 0 userlib/analysis/check.c '"notes.h"'
check includes 1 userlib/analysis/check.c '"ir.h"'
check includes 1 tools/bench/main.c '<ir.h>'
check includes 0 tools/bench/main.c '<memory.h>'
check two_folders 0 '#include <stdio.h>'
check two_folders 1 '#include "../a/a.h"'
check folder_of 0 25
check folder_of 1 26
check lint_fails_on add.c
check lint_fails_on add.cu
finish
