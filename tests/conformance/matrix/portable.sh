#!/bin/sh
# SPDX-License-Identifier: MIT
# The matrix forms on the portable build of the engine, in-process.
VGPU_DEVICE=local VGPU_SIMD=portable exec "$VGPU_BUILD/tests/conformance-matrix"
