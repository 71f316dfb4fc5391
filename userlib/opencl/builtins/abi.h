/* SPDX-License-Identifier: MIT */
/* What the driver hands to the built-in functions. This is both C and OpenCL C. */
#ifndef VGPU_OPENCL_ABI_H
#define VGPU_OPENCL_ABI_H

/*
 * Binaries hold built-ins, so any change to this file, or to what they count on in an instruction,
 * needs a new number and a step in program/migrate.c.
 */
#define ABI_VERSION 2

/* Places in vgpuKernelParams.env, which starts at %envreg4. */
#define ENV_RANGE_LOW 0
#define ENV_RANGE_HIGH 1
#define ENV_WORK_DIM 2

/*
 * How a launch differs from a plain grid: it has a global offset, or is one piece of a range that
 * no grid can cover. The built-ins read these words from %envreg8 on, which the compiler knows to
 * be zero, so a plain launch pays nothing. The others run a copy of the program in which those
 * reads have become loads.
 */
#define RANGE_FIRST_ENVREG 8

struct range {
	unsigned long offset[3];
	unsigned long first_item[3];
	unsigned long first_group[3];
	/* Of the other pieces. */
	unsigned long more_groups[3];
};

/* A sampler is the CLK_* bits that a kernel would write for it. */
#define SAMPLER_NORMALIZED 1
#define SAMPLER_ADDRESS_SHIFT 1
#define SAMPLER_NEAREST 0x10
#define SAMPLER_LINEAR 0x20
#define NR_SAMPLERS 32
#define SAMPLER_INDEX(sampler) (((sampler) & 0xf) | ((sampler) & SAMPLER_LINEAR) >> 1)

enum channel_kind {
	CHANNEL_SINT,
	CHANNEL_UINT,
	CHANNEL_SNORM,
	CHANNEL_UNORM,
	CHANNEL_FLOAT,
};

/* An image argument points at one of these. Layers lie along z. */
struct image_record {
	unsigned long textures[NR_SAMPLERS];
	unsigned long address, row_pitch, slice_pitch;
	unsigned int size[3];
	unsigned int channel_order, channel_type;
	unsigned int kind, channel_size, nr_channels;
};

#endif
