# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# How simd/ is compiled, for the module and for userspace alike. Besides the portable build, an
# architecture has the builds in its list. Each has flags here, a header of its name in this folder,
# and a row in driver/hw/builds.c.

vgpu-simd-builds-x86_64 := avx2

vgpu-simd-flags-avx2 := -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt

# For every build.
vgpu-simd-flags := -ffp-contract=off -fno-math-errno -frounding-math -Wno-psabi \
	-fno-tree-slp-vectorize
