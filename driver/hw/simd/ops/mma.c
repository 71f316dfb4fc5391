// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Products of 8x8 tiles: their way from and to a warp's registers, and those of integers. */
#include "mma.h"

/* The sources that come before c. */
#define FACTOR_SOURCES 4

static __always_inline vs32 byte_of(vu32 words, u32 n, bool is_signed)
{
	words <<= 24 - 8 * n;
	return is_signed ? (vs32)words >> 24 : (vs32)(words >> 24);
}

static __always_inline vu32 integer_row(const struct tile *tile, u32 row, u32 v, u32 mod)
{
	vu32 c = tile->c[row].vector[v], total;
	vs32 sum = {};

	for (u32 k = 0; k < 4 * WORDS; k++)
		sum += byte_of(vgpu_splat32(tile->a[row].word[k / 4]), k % 4, mod & VGPU_SIGNED_A) *
		       byte_of(tile->b[k / 4].vector[v], k % 4, mod & VGPU_SIGNED_B);
	total = c + (vu32)sum;
	if (!(mod & VGPU_SIGNED_SAT))
		return total;
	return vgpu_select32((vs32)((total ^ c) & (total ^ (vu32)sum)) < 0, (c >> 31) + S32_MAX,
			     total);
}

static void VGPU_SIMD(vgpu_multiply_s32_b8)(struct tile *tile, u32 first, u32 end, u32 mod)
{
	for (u32 row = first; row < end; row++)
		for (u32 v = 0; v < ROW_VECTORS; v++)
			tile->c[row].vector[v] = integer_row(tile, row, v, mod);
}

/* What tells the instructions apart. */
struct product {
	multiply_fn *multiply;
	u32 nr_results;
	/* The bits of a that an index places, or 0 if a is dense. */
	u32 indexed_bits;
};

/* @src is two registers of a and two of b. */
static void multiply_dense(struct tile *tile, const struct vgpu_source *src, u32 warp,
			   const struct product *product, u32 mod)
{
	for (size_t r = 0; r < 2; r++) {
		const u32 *a = vgpu_source_warp(src[r], warp),
			  *b = vgpu_source_warp(src[2 + r], warp);

		for (size_t row = 0; row < TILE; row++)
			memcpy(&tile->a[row].word[r * QUAD], &a[row * QUAD], QUAD * sizeof(u32));
		VGPU_UNROLL
		for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++)
			tile->b[r * QUAD + lane % QUAD].word[lane / QUAD] = b[lane];
	}
	product->multiply(tile, 0, TILE, mod);
}

/* The parts of @bits each that @indices pick from two words of the columns of vector @v. */
static __always_inline vu32 pick(const union line words[2], u32 v, u32 indices, u32 bits)
{
	vu32 picked = {};

	for (u32 at = 0; at < 32; at += bits, indices >>= 2) {
		u32 start = (indices & 3) * bits + (bits == 8 ? at / 16 * 32 : 0);

		picked |= words[start / 32].vector[v] >> start % 32 << (32 - bits) >>
			  (32 - bits - at);
	}
	return picked;
}

/* @src is a pair of a, two pairs of b, and the indices. Each row gets a dense b of its own. */
static noinline void multiply_sparse(struct tile *tile, const struct vgpu_source *src, u32 warp,
				     const struct product *product, u32 mod)
{
	const u64 *a = vgpu_source_warp(src[0], warp);
	const u32 *indices = vgpu_source_warp(src[3], warp);
	union line b[2 * WORDS] = {};

	for (u32 r = 0; r < 4; r++) {
		const u64 *pairs = vgpu_source_warp(src[1 + r / 2], warp);

		for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++)
			b[r * QUAD + lane % QUAD].word[lane / QUAD] = pairs[lane] >> r % 2 * 32;
	}
	for (u32 row = 0; row < TILE; row++) {
		for (size_t w = 0; w < WORDS; w++) {
			u32 lane = row * QUAD + w % QUAD, own = indices[lane] >> w / QUAD * 16;

			tile->a[row].word[w] = a[lane] >> w / QUAD * 32;
			for (u32 v = 0; v < ROW_VECTORS; v++)
				tile->b[w].vector[v] = product->indexed_bits == 8 ?
							       pick(&b[2 * w], v, own, 8) :
							       pick(&b[2 * w], v, own, 16);
		}
		product->multiply(tile, row, row + 1, mod);
	}
}

/* With the lanes' two sums side by side, the warp has the rows of c one after the other. */
union pairs {
	vu32 vector[2 * VGPU_WARP_VECTORS];
	vu64 pair[2 * VGPU_WARP_VECTORS];
	u32 row[TILE][TILE];
};

static noinline void gather_sums(struct tile *tile, const struct vgpu_source *src, u32 nr_results,
				 u32 warp)
{
	const vu32 *c = vgpu_source_warp(src[0], warp);
	const vu32 *next = vgpu_source_warp(src[nr_results - 1], warp);
	union pairs pairs;

	for (size_t i = 0; i < VGPU_WARP_VECTORS; i++)
		vgpu_zip_words(c[i], nr_results == 2 ? next[i] : c[i] >> 16, &pairs.vector[2 * i]);
	for (u32 row = 0; row < TILE; row++)
		memcpy(tile->c[row].word, pairs.row[row], sizeof(pairs.row[row]));
}

static noinline void scatter_sums(const struct tile *tile, vu32 *const *dst, u32 nr_results,
				  size_t warp)
{
	union pairs pairs;

	for (u32 row = 0; row < TILE; row++)
		memcpy(pairs.row[row], tile->c[row].word, sizeof(pairs.row[row]));
	for (size_t i = 0; i < VGPU_WARP_VECTORS; i++) {
		vu32 first = vgpu_low_words(pairs.pair[2 * i], pairs.pair[2 * i + 1]);
		vu32 second = vgpu_high_words(pairs.pair[2 * i], pairs.pair[2 * i + 1]);

		dst[0][warp * VGPU_WARP_VECTORS + i] = nr_results == 2 ? first :
									 first | second << 16;
		if (nr_results == 2)
			dst[1][warp * VGPU_WARP_VECTORS + i] = second;
	}
}

static noinline void multiply_tiles(struct vgpu_gang *gang, const struct vgpu_op *op,
				    const struct product *product)
{
	const u32 nr_results = product->nr_results;
	struct vgpu_source src[FACTOR_SOURCES + 2] = {};
	struct tile tile;
	vu32 *dst[2] = {};

	if (LINE > TILE)
		memset(&tile, 0, sizeof(tile));
	for (u32 i = 0; i < FACTOR_SOURCES + nr_results; i++)
		src[i] = vgpu_source(gang, vgpu_operand(gang, op, nr_results + i));
	for (u32 i = 0; i < nr_results; i++)
		dst[i] = vgpu_set_varying(vgpu_operand(gang, op, i), 32);
	for_each_bit(warp, gang->warps) {
		gather_sums(&tile, src + FACTOR_SOURCES, nr_results, warp);
		if (product->indexed_bits)
			multiply_sparse(&tile, src, warp, product, op->mod);
		else
			multiply_dense(&tile, src, warp, product, op->mod);
		scatter_sums(&tile, dst, nr_results, warp);
	}
}

#define MMA(types, nr_results, indexed_bits)                                                    \
	VGPU_HANDLER(mma_##types)                                                               \
	{                                                                                       \
		multiply_tiles(gang, op,                                                        \
			       &(struct product){ VGPU_SIMD(vgpu_multiply_##types), nr_results, \
						  0 });                                         \
	}                                                                                       \
	VGPU_HANDLER(mma_sp_##types)                                                            \
	{                                                                                       \
		multiply_tiles(gang, op,                                                        \
			       &(struct product){ VGPU_SIMD(vgpu_multiply_##types), nr_results, \
						  indexed_bits });                              \
	}

MMA(f16_f16, 1, 16)
MMA(f32_f16, 2, 16)
MMA(f32_bf16, 2, 16)
MMA(f32_tf32, 2, 16)
MMA(f16_f8, 1, 8)
MMA(f32_f8, 2, 8)
MMA(s32_b8, 2, 8)
