/* SPDX-License-Identifier: MIT */
/*
 * Marsaglia's xorwow, seeded as cuRAND's is. This is C, for kernels and for the host's library.
 *
 * A step is a linear map T of 160 bits. To take n steps at once, take x^n modulo T's characteristic
 * polynomial and put T in the place of x, which costs 160 steps whatever n is.
 */
#ifndef VGPU_CURAND_XORWOW_H
#define VGPU_CURAND_XORWOW_H

#include "common.h"

/* The state has 160 bits. A polynomial has as many coefficients, the lowest in bit 0 of word 0. */
struct vgpu_bits160 {
	unsigned int word[5];
};

struct vgpu_xorwow {
	/* Rises by the same odd number at each step, and is added to the output. */
	unsigned int weyl;
	struct vgpu_bits160 bits;
};

#define VGPU_XORWOW_WEYL_STEP 362437u

__VGPU_BOTH void vgpu_xorwow_shift(struct vgpu_bits160 *bits)
{
	unsigned int oldest = bits->word[0], newest = bits->word[4];

	oldest ^= oldest >> 2;
	for (int i = 0; i < 4; i++)
		bits->word[i] = bits->word[i + 1];
	bits->word[4] = newest ^ newest << 4 ^ oldest ^ oldest << 1;
}

__VGPU_BOTH unsigned int vgpu_xorwow_next(struct vgpu_xorwow *state)
{
	vgpu_xorwow_shift(&state->bits);
	state->weyl += VGPU_XORWOW_WEYL_STEP;
	return state->weyl + state->bits.word[4];
}

__VGPU_BOTH struct vgpu_xorwow vgpu_xorwow_seed(unsigned long long seed)
{
	unsigned int low = ((unsigned int)seed ^ 0xaad26b49u) * 1099087573u;
	unsigned int high = ((unsigned int)(seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
	struct vgpu_xorwow state = {
		6615241u + low + high,
		{ { 123456789u + low, 362436069u ^ low, 521288629u + high, 88675123u ^ high,
		    5783321u + low } },
	};

	return state;
}

__VGPU_BOTH void vgpu_xorwow_times_x(struct vgpu_bits160 *polynomial)
{
	/* The characteristic polynomial, less its x^160. */
	const struct vgpu_bits160 modulus = { { 0x00060001, 0x08610030, 0x00062121, 0x0f3c0035,
						0x00000f0e } };
	unsigned int overflows = -(polynomial->word[4] >> 31);

	for (int i = 4; i >= 0; i--)
		polynomial->word[i] = (polynomial->word[i] << 1 |
				       (i ? polynomial->word[i - 1] >> 31 : 0)) ^
				      (modulus.word[i] & overflows);
}

/* Applies @polynomial to @value, which is a state if @is_state and else another polynomial. */
VGPU_CURAND_LARGE struct vgpu_bits160 vgpu_xorwow_apply(struct vgpu_bits160 polynomial,
							struct vgpu_bits160 value, int is_state)
{
	struct vgpu_bits160 sum = { { 0 } };

	for (int i = 0; i < 5; i++) {
		for (int bit = 0; bit < 32; bit++) {
			unsigned int taken = -(polynomial.word[i] >> bit & 1);

			for (int j = 0; j < 5; j++)
				sum.word[j] ^= value.word[j] & taken;
			if (is_state)
				vgpu_xorwow_shift(&value);
			else
				vgpu_xorwow_times_x(&value);
		}
	}
	return sum;
}

VGPU_CURAND_LARGE void vgpu_xorwow_repeat(struct vgpu_bits160 *bits, struct vgpu_bits160 jump,
					  unsigned long long times)
{
	for (; times; times >>= 1) {
		if (times & 1)
			*bits = vgpu_xorwow_apply(jump, *bits, 1);
		if (times > 1)
			jump = vgpu_xorwow_apply(jump, jump, 0);
	}
}

VGPU_CURAND_LARGE void vgpu_xorwow_skip(struct vgpu_xorwow *state, unsigned long long steps)
{
	const struct vgpu_bits160 x_to_128 = { { 0, 0, 0, 0, 1 } };

	state->weyl += (unsigned int)steps * VGPU_XORWOW_WEYL_STEP;
	for (unsigned int i = 0; i < steps % 128; i++)
		vgpu_xorwow_shift(&state->bits);
	vgpu_xorwow_repeat(&state->bits, x_to_128, steps / 128);
}

/*
 * A subsequence has 2^67 steps. Most threads skip as many as their index says, so the jumps for each
 * hexadecimal digit of that are known: entry 15 * place + digit - 1 is x^(2^67 * digit * 16^place).
 */
VGPU_CURAND_LARGE void vgpu_xorwow_skip_subsequences(struct vgpu_xorwow *state,
						     unsigned long long count)
{
	/* clang-format off */
	static const struct vgpu_bits160 jumps[5 * 15 + 1] = {
		{ { 0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2 } },
		{ { 0x5f39c379, 0x95e20ba6, 0x20e9ff72, 0x1244ce5e, 0xe8fd228f } },
		{ { 0xd34e34c8, 0x63486aa2, 0x7ff96712, 0xb90b6c6f, 0x02756bc3 } },
		{ { 0xa7474d19, 0x37c549e0, 0x140877d2, 0x24c43924, 0xcd52ebec } },
		{ { 0x7d3f439f, 0xf2102b15, 0xaf1bed4b, 0xf6f1cfec, 0x1982ad53 } },
		{ { 0x355e3fb6, 0x29467127, 0x7954e427, 0xd3a177eb, 0x65a68842 } },
		{ { 0xe8f8402f, 0x251607a4, 0x973ac23c, 0xb54f78fc, 0x0e384edc } },
		{ { 0xe0360ec5, 0xb1c96c24, 0xdbb91766, 0x666ff5dc, 0xf19a7e52 } },
		{ { 0xf4688790, 0x150b7bd8, 0xd8a4058b, 0xa544e815, 0x84f3cbe0 } },
		{ { 0x376a36a3, 0x893d50f9, 0x3cca775c, 0x94188f5f, 0x1f7c8c1c } },
		{ { 0x6876703b, 0xae8bcf58, 0xeb4934b3, 0xbe2cf977, 0xe6c88e5a } },
		{ { 0xc7d2569f, 0xcea9dca7, 0x343a9caa, 0x9c4f3af0, 0xaf3023c5 } },
		{ { 0x4860ac12, 0x281a7616, 0x95ec5753, 0x3b99123d, 0x299eb019 } },
		{ { 0xc1e1cee4, 0x8773de1c, 0xef0edcaa, 0x957d6ecc, 0x6ca6ef04 } },
		{ { 0x0a8843f8, 0x3c8b03b2, 0x2a9df47d, 0xa3aee006, 0xd33edbb5 } },
		{ { 0xfcc8f692, 0x35aa698a, 0x04ebbf85, 0x448304b0, 0x082f3fd5 } },
		{ { 0x48c289bd, 0xe851cf98, 0x845ad581, 0xfd70752a, 0x2c3e63f6 } },
		{ { 0x1e21ea90, 0x66483ba4, 0x367e8d5a, 0x354ec274, 0xc46eebcf } },
		{ { 0xe502f5b3, 0x77859d31, 0x97e1cbb3, 0xea09047a, 0x61d5f37e } },
		{ { 0x1cee85c5, 0x5e20b31a, 0xae442891, 0xda5c599e, 0x2b5aa0dd } },
		{ { 0x09979962, 0xf7a2c5d6, 0x82c38e48, 0x80127a42, 0xf08a08b1 } },
		{ { 0x5ec46d26, 0xd29b6df8, 0x199a9d07, 0x338f779e, 0xa948f8a9 } },
		{ { 0xb89326d0, 0x5a8655a9, 0xfb6e98f5, 0x02102162, 0x7e6fcf6f } },
		{ { 0xcb2fec0e, 0x515a7310, 0x4f28da5a, 0x34eef0e3, 0x84aaaa48 } },
		{ { 0x757560fb, 0x0383e791, 0xdff3e8ac, 0x40eed643, 0x6576f7aa } },
		{ { 0xfe9fb37d, 0xa4b61dc1, 0xac099770, 0x4f3b098b, 0x174cfea2 } },
		{ { 0xb67196a6, 0x52d14ef3, 0xf4b8b94d, 0x8dd71586, 0x8c7c93b9 } },
		{ { 0xbe76bf2a, 0xafa4810a, 0x739ddda6, 0x0afca9a7, 0x38c9742f } },
		{ { 0xa55bf292, 0x2ad932b8, 0x2a078539, 0x84515a78, 0x83ce2623 } },
		{ { 0x673c6826, 0x7970589b, 0x50c4b02e, 0xf5833b5b, 0xba027595 } },
		{ { 0xb3a15db4, 0xc6df3330, 0x1a8be751, 0xf1e4b221, 0x6bb61c05 } },
		{ { 0x133de1d0, 0x361e4422, 0xc6131fcf, 0xd9719f45, 0x9658a164 } },
		{ { 0x1cc3f658, 0x7367a8cd, 0x2de525a8, 0x3d325bb2, 0x11840690 } },
		{ { 0x19e2bee8, 0xf8974218, 0x4e65536a, 0xa2570336, 0xe9b88082 } },
		{ { 0x9670b020, 0xc8a19cea, 0x6f9a91dd, 0x88ff33fe, 0xfcacb8ce } },
		{ { 0x27c4ed23, 0x2ec72ef3, 0x9e4baf39, 0x9ef3a344, 0xc8f4977a } },
		{ { 0x00f5736e, 0xabfc9507, 0xa647616e, 0xb6902bab, 0xc732b131 } },
		{ { 0x7863644b, 0x2a21ce84, 0x112e86f1, 0xed01ce0e, 0xba143e84 } },
		{ { 0x5f388f5d, 0x8449c123, 0x0a764122, 0x56985ea6, 0x1546a43d } },
		{ { 0x28b544d7, 0x6d34c95f, 0x159159a7, 0x993487c7, 0x43b9e8a5 } },
		{ { 0x35662364, 0xf51d2ce2, 0x304a7885, 0x1c7fce4d, 0x918fab4a } },
		{ { 0xb6413ee8, 0x465624d8, 0xbef4cb2b, 0x5e4f8afa, 0x7bca03cd } },
		{ { 0x5d5db0ed, 0xcc749900, 0x1f667c65, 0xdef695d4, 0x24433877 } },
		{ { 0xbc9909a5, 0x75353d5e, 0x09d6f85a, 0x0544302d, 0xbaf6e3b8 } },
		{ { 0x14c50bb1, 0x659d7c53, 0xdf8d6524, 0x23f1cc03, 0x93dfcf0a } },
		{ { 0x0e2cae2e, 0xd1011279, 0x58923768, 0x2bf650ba, 0xc985bcda } },
		{ { 0x213a286a, 0x6596b510, 0x6fc10eae, 0x38a13547, 0x11c7749e } },
		{ { 0xcbac929e, 0x0575f836, 0x676f5c22, 0xfd7e35af, 0x6c6d186b } },
		{ { 0x146281e7, 0xa45b4452, 0xafa8c695, 0x74a0ac94, 0x4b250e0a } },
		{ { 0x7cc3a30d, 0x7af6aba9, 0xb76a95b5, 0x7ede6bf3, 0x73ca3ea2 } },
		{ { 0x0866032a, 0xcb8fbd43, 0x434a2e25, 0x76eaae6b, 0x13033bc8 } },
		{ { 0x5bdf8040, 0x819445fe, 0x8e1b4143, 0x8fcbd027, 0xb6d68447 } },
		{ { 0x2306bc52, 0x790f3b4c, 0x2fe473b9, 0xbc81d7c0, 0x093efe98 } },
		{ { 0xbbf96040, 0x378d69ed, 0x818e3afd, 0xc933a401, 0xe1b3bd35 } },
		{ { 0xe56a37b5, 0x7fbf623f, 0xb65ee777, 0x33ea8847, 0xda382be9 } },
		{ { 0x5b985de7, 0xbc7a8575, 0xd49fdfc0, 0xaceac3d0, 0xabcc7c87 } },
		{ { 0xdb2cf4c2, 0xb49a5412, 0x5c88dea9, 0xd999bf6c, 0xffe7924e } },
		{ { 0xa608a919, 0xc837eb1d, 0xacb40874, 0x30685f3e, 0x5071b091 } },
		{ { 0x6dda9fe0, 0x9173054b, 0x9e61560a, 0x134264a2, 0xccaaed2c } },
		{ { 0x104ecff0, 0x2d271e74, 0x8406da7a, 0x5258916d, 0x7e87f982 } },
		{ { 0x89658c8b, 0xf3914315, 0xa73fe84b, 0x3c5fadb6, 0xadba8dd6 } },
		{ { 0x09e49814, 0x09caf5ed, 0x6b2460d9, 0x1b9981c1, 0x2d1fefc3 } },
		{ { 0x1b72a881, 0xb619f896, 0x603a2235, 0x8d2ca625, 0x559de460 } },
		{ { 0x82161afc, 0x9bb13c55, 0xfd20d7fb, 0x306d90b9, 0x92bf386f } },
		{ { 0xca66184a, 0x6299ca61, 0xae3c32a9, 0x99a6cc87, 0x40b0f39a } },
		{ { 0x8ccd8163, 0xf070a30b, 0x2feefdfe, 0x629b913f, 0xb6975a83 } },
		{ { 0xc1c49e3a, 0x109d21eb, 0xcda8bcb3, 0xafd9c7f4, 0xed5adb7f } },
		{ { 0x96d32350, 0x0e081864, 0x69faa798, 0xe7faecf5, 0xf1f951be } },
		{ { 0xc33a1aeb, 0x8eded95d, 0x0f0e46a7, 0x4f9678e8, 0x07d8d054 } },
		{ { 0x98e95e7f, 0x667dc737, 0x64ae2cf0, 0xea54c93c, 0xe7950d2f } },
		{ { 0xd33bd04a, 0x8392df1d, 0xbda9d2f0, 0xc848a1f1, 0x7adbff83 } },
		{ { 0x6cbc8b00, 0x73322d91, 0xdb17aeef, 0xc7105b26, 0x6f38b0f6 } },
		{ { 0x0cd8c49a, 0xdedd6558, 0x798fd1ac, 0x88e9aae4, 0xfdacfedc } },
		{ { 0x75e00c9d, 0x63a1fbe1, 0x68fc10b1, 0x2dc0b63e, 0x948954b0 } },
		{ { 0x13778e95, 0x93c4617f, 0x26e51387, 0x92131deb, 0x8fbe653f } },
		{ { 0x3e9058c1, 0x71da9705, 0xe2cb1f2b, 0x73456536, 0xbd6501b6 } },
	};
	/* clang-format on */

	for (int place = 0; place < 5; place++, count >>= 4)
		if (count & 15)
			state->bits = vgpu_xorwow_apply(jumps[15 * place + (count & 15) - 1],
							state->bits, 1);
	vgpu_xorwow_repeat(&state->bits, jumps[5 * 15], count);
}

#endif
