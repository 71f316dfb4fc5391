#!/bin/bash
# SPDX-License-Identifier: MIT
# With vgpu-cc and its headers, a program prints what it does with nvcc on an H200.

. tests/headers/harness.sh

for program in narrow-90 wmma-80 pipeline-80 clusters-90; do
	check prints_as_with_nvcc $program
done
finish
