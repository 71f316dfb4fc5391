#!/bin/bash
# SPDX-License-Identifier: MIT
# The same as recorded.sh for the headers' other targets, and for Thrust, CUB and libcu++.

. tests/headers/harness.sh

for program in narrow-75 pipeline-75 pipeline-90 algorithms-80; do
	check prints_as_with_nvcc $program
done
finish
