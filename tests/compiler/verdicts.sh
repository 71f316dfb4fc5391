#!/bin/bash
# SPDX-License-Identifier: MIT
# The checker of PTX accepts and refuses what NVIDIA's assembler does.

. tests/unit/tap.sh

verdicts=$checkout/tests/compiler/verdicts

only_the_known_verdicts_differ() {
	gzip -dc "$verdicts/instructions.txt.gz" | cat - "$verdicts/texts.txt" >all
	(cd "$checkout" && "${VGPU_BUILD:?}/tests/ptx-verdicts") <all >different
	diff <(grep '^[+-]' "$verdicts/differences.txt" | sort) <(cut -f1 different | sed 's/ $//' | sort) ||
		fail "lines with > are new differences, and those with < are gone"
}

check only_the_known_verdicts_differ
finish
