/* SPDX-License-Identifier: MIT */
/* Philox4x32-10, of Salmon, Moraes, Dror and Shaw: four words are a keyed hash of their number. */
#ifndef VGPU_CURAND_PHILOX_H
#define VGPU_CURAND_PHILOX_H

#include "common.h"

__VGPU_BOTH uint4 vgpu_philox(unsigned long long seed, unsigned long long subsequence,
			      unsigned long long block)
{
	unsigned int key_low = (unsigned int)seed, key_high = (unsigned int)(seed >> 32);
	uint4 words = { (unsigned int)block, (unsigned int)(block >> 32), (unsigned int)subsequence,
			(unsigned int)(subsequence >> 32) };

	for (int round = 0; round < 10; round++) {
		unsigned long long first = 0xd2511f53ull * words.x,
				   second = 0xcd9e8d57ull * words.z;

		words.x = (unsigned int)(second >> 32) ^ words.y ^ key_low;
		words.y = (unsigned int)second;
		words.z = (unsigned int)(first >> 32) ^ words.w ^ key_high;
		words.w = (unsigned int)first;
		key_low += 0x9e3779b9u;
		key_high += 0xbb67ae85u;
	}
	return words;
}

#endif
