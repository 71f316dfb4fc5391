#!/bin/bash
# SPDX-License-Identifier: MIT
# The checker of PTX accepts and refuses what NVIDIA's assembler does.

. tests/unit/tap.sh

verdicts=$PWD/tests/compiler/verdicts
root=$PWD

agree() {
	(cd "$root" && "${VGPU_BUILD:?}/tests/ptx-verdicts") || fail "the verdicts above differ"
}

instructions() {
	agree < <(gzip -dc "$verdicts/instructions.txt.gz")
}

whole_texts() {
	agree <"$verdicts/texts.txt"
}

check instructions
check whole_texts
finish
