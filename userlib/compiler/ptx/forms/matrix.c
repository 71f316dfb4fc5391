// SPDX-License-Identifier: MIT
/* The forms of the matrix instructions. A fragment has (elements * bits / 32 / threads) registers. */
#include <stddef.h>

#include "forms.h"

#define LAYOUT " row|col "
#define SHARED " ?shared|shared::cta@78/20 "
#define FP8 "e4m3|e5m2"
#define NARROW FP8 "|e3m2|e2m3|e2m1"
#define WMMA_SHAPES " m16n16k16|m8n32k16@61/70|m32n8k16@61/70 "
#define SPARSE "mma sp@71/80|sp::ordered_metadata@85/80 sync aligned row col "
#define DENSE "mma sync aligned row col "
#define SCALES " b32 u16*2 b32 u16*2"
#define TCGEN(name) "tcgen05." name " " TENSOR_MEMORY " "
#define CTA_GROUP " cta_group::1|cta_group::2 "
#define INT8_KIND "kind::i8@86/100a/110a"
#define REPEATS "x1|x2|x4|x8|x16|x32"

/* clang-format off */
/* .aligned is implied before PTX 6.3. */
#define WMMA(name, rest) name " @60/70 @<63 sync " rest, name " @63/70 sync aligned " rest
#define WMMA_LOAD(name, words, fragment) \
	WMMA("wmma.load." name, "?global|shared|shared::cta@78/20 " words " : =" fragment " [0] ?u32")
#define ACCUMULATOR(words, fragment)                                                       \
	WMMA_LOAD("c", LAYOUT words, fragment),                                            \
	WMMA("wmma.store.d", "?global|shared|shared::cta@78/20" LAYOUT words " : [0] " fragment \
	     " ?u32")
#define FACTORS(name, layout, size)                                                        \
	WMMA_LOAD(name, LAYOUT WMMA_SHAPES "f16", "f16x2*8"),                              \
	WMMA_LOAD(name, "@63/72" LAYOUT WMMA_SHAPES "s8|u8", "b32*" size ":128"),          \
	WMMA_LOAD(name, "@70/80" LAYOUT WMMA_SHAPES "bf16", "b32*" size ":64"),            \
	WMMA_LOAD(name, "@70/80" LAYOUT "m16n16k8 tf32", "b32*4"),                         \
	WMMA_LOAD(name, "@70/80" LAYOUT "m8n8k4 f64", "f64*1"),                            \
	WMMA_LOAD(name, "@63/75 " layout " m8n8k32 s4|u4", "b32*1"),                       \
	WMMA_LOAD(name, "@63/75 " layout " m8n8k128 b1", "b32*1")
#define WMMA_HALVES(types, d, c) \
	WMMA("wmma.mma", LAYOUT LAYOUT WMMA_SHAPES types " ?satfinite@<65 : =" d " f16x2*8 f16x2*8 " c)

/* A product whose factors have 1024 / @per bits, and its sparse twin. */
#define PRODUCT(sum, per) " : =" sum " b32*mk:" per " b32*nk:" per " " sum
#define SPARSE_PRODUCT(sum, half, per, choices) \
	" : =" sum " b32*mk:" half " b32*nk:" per " " sum " ^b32 #" choices
#define HALF_SUM "f16x2*mn:64"
#define SUM "0*mn:32"

#define COLUMNS(k, a, b, c, d) "m64n" #a k "|m64n" #b k "|m64n" #c k "|m64n" #d k
#define WGMMA_INTEGER_SHAPES(k)                                                         \
	COLUMNS(k, 8, 16, 24, 32) "|" COLUMNS(k, 48, 64, 80, 96) "|"                    \
	COLUMNS(k, 112, 128, 144, 160) "|" COLUMNS(k, 176, 192, 208, 224) "|m64n240" k  \
	"|m64n256" k
#define WGMMA_SHAPES(k)                                                                 \
	WGMMA_INTEGER_SHAPES(k) "|" COLUMNS(k, 40, 56, 72, 88) "|"                      \
	COLUMNS(k, 104, 120, 136, 152) "|" COLUMNS(k, 168, 184, 200, 216) "|m64n232" k  \
	"|m64n248" k
/* A is in shared memory or in registers, and only the first can be transposed. */
#define WGMMA_FROM(start, sum, sparsity, after, transpose)                              \
	start " : =" sum " u64 u64 " sparsity " pred#0-1" after transpose,                  \
	start " : =" sum " b32*4 u64 " sparsity " pred#0-1" after
#define WGMMA(shapes, k, sparse_k, choices, types, sum, after, transpose)                        \
	WGMMA_FROM("wgmma.mma_async @80/90a sync ?aligned " shapes(k) " " types, sum, "", after,  \
		   transpose),                                                                   \
	WGMMA_FROM("wgmma.mma_async @82/90a sp sync ?aligned " shapes(sparse_k) " " types, sum,   \
		   "^b32 #" choices, after, transpose)
#define SIGNS " #-1,1 #-1,1"

#define TENSOR_MOVES(shape, repeats, count, offset)                                              \
	TCGEN("ld") "sync ?aligned " shape " " repeats " ?pack::16b b32 : =0*" count " [0]" offset, \
	TCGEN("st") "sync ?aligned " shape " " repeats " ?unpack::16b b32 : [0]" offset " 0*" count
#define TENSOR_PRODUCT_FROM(a) " : [0] " a " u64 sp>[0] u32 "
#define TENSOR_PRODUCT TENSOR_PRODUCT_FROM("u64/[0]")
#define COLLECTOR(name) "collector::" name "::fill|collector::" name "::use|collector::" name \
	"::lastuse|collector::" name "::discard"

const char *const ptx_matrix_forms[] = {
	FACTORS("a", "row", "mk"),
	FACTORS("b", "col", "nk"),
	ACCUMULATOR(WMMA_SHAPES "f16", "f16x2*4"),
	ACCUMULATOR(WMMA_SHAPES "f32|s32@63/72", "0*8"),
	ACCUMULATOR("@70/80 m16n16k8 f32", "0*8"),
	ACCUMULATOR("@70/80 m8n8k4 f64", "0*2"),
	ACCUMULATOR("@63/75 m8n8k32|m8n8k128 s32", "0*2"),
	WMMA_HALVES("f16 f16", "f16x2*4", "f16x2*4"),
	WMMA_HALVES("f16 f32", "f16x2*4", "f32*8"),
	WMMA_HALVES("f32 f16", "f32*8", "f16x2*4"),
	WMMA_HALVES("f32 f32", "f32*8", "f32*8"),
#define WMMA_MMA "wmma.mma sync aligned "
	WMMA_MMA "@63/72" LAYOUT LAYOUT WMMA_SHAPES "s32 s8 s8 s32 ?satfinite" PRODUCT(SUM, "128"),
	WMMA_MMA "@63/72" LAYOUT LAYOUT WMMA_SHAPES "s32 u8 u8 s32 ?satfinite" PRODUCT(SUM, "128"),
	WMMA_MMA "@70/80" LAYOUT LAYOUT WMMA_SHAPES "f32 bf16 bf16 f32" PRODUCT(SUM, "64"),
	WMMA_MMA "@70/80" LAYOUT LAYOUT "m16n16k8 f32 tf32 tf32 f32" PRODUCT(SUM, "32"),
	WMMA_MMA "@70/80" LAYOUT LAYOUT "m8n8k4 ?rn|rz|rm|rp f64 f64 f64 f64 : =0*2 0*1 0*1 0*2",
	WMMA_MMA "@63/75 row col m8n8k32 s32 s4 s4 s32 ?satfinite" PRODUCT(SUM, "256"),
	WMMA_MMA "@63/75 row col m8n8k32 s32 u4 u4 s32 ?satfinite" PRODUCT(SUM, "256"),
	WMMA_MMA "@63/75 xor|and@71/80 popc row col m8n8k128 s32 b1 b1 s32" PRODUCT(SUM, "1024"),

#define QUAD_PAIRS "mma @64/70 sync aligned m8n8k4" LAYOUT LAYOUT
	QUAD_PAIRS "f16 f16 f16 f16 : =f16x2*4 f16x2*2 f16x2*2 f16x2*4",
	QUAD_PAIRS "f32 f16 f16 f16 : =f32*8 f16x2*2 f16x2*2 f16x2*4",
	QUAD_PAIRS "f32 f16 f16 f32 : =f32*8 f16x2*2 f16x2*2 f32*8",
	DENSE "m16n8k8@65/75|m16n8k16@70/80 f16 f16 f16 f16" PRODUCT(HALF_SUM, "64"),
	DENSE "m16n8k8@65/75|m16n8k16@70/80 f32 f16 f16 f32" PRODUCT(SUM, "64"),
	DENSE "@70/80 m16n8k8|m16n8k16 f32 bf16 bf16 f32" PRODUCT(SUM, "64"),
	DENSE "@70/80 m16n8k4|m16n8k8 f32 tf32 tf32 f32" PRODUCT(SUM, "32"),
	DENSE "m8n8k4@70/80|m16n8k4@78/90|m16n8k8@78/90|m16n8k16@78/90 ?rn|rz|rm|rp"
		" f64 f64 f64 f64 : =" SUM " 0*mk:32 0*nk:32 " SUM,
	DENSE "m16n8k32@84/89|m16n8k16@87/89 f32 " FP8 " " FP8 " f32" PRODUCT(SUM, "128"),
	DENSE "@87/89 m16n8k32|m16n8k16 f16 " FP8 " " FP8 " f16" PRODUCT(HALF_SUM, "128"),
	DENSE "m8n8k16@65/75|m16n8k16@70/80|m16n8k32@70/80 ?satfinite s32 s8|u8 s8|u8 s32"
		PRODUCT(SUM, "128"),
	DENSE "m8n8k32@65/75|m16n8k32@70/80|m16n8k64@70/80 ?satfinite s32 s4|u4 s4|u4 s32"
		PRODUCT(SUM, "256"),
	DENSE "m8n8k128@70/75|m16n8k128@70/80|m16n8k256@70/80 xor|and@71/80 popc s32 b1 b1 s32"
		PRODUCT(SUM, "1024"),
/* The longer shape has more metadata, so fewer groups of threads can be chosen to give it. */
#define SPARSE_PAIR(shape, longer, types, sum, half, per, choices, fewer)                \
	SPARSE shape " " types SPARSE_PRODUCT(sum, half, per, choices),                  \
	SPARSE longer " " types SPARSE_PRODUCT(sum, half, per, fewer)
	SPARSE_PAIR("m16n8k16", "m16n8k32", "f16 f16 f16 f16", HALF_SUM, "128", "64", "0-3", "0-1"),
	SPARSE_PAIR("m16n8k16", "m16n8k32", "f32 f16 f16 f32", SUM, "128", "64", "0-3", "0-1"),
	SPARSE_PAIR("m16n8k16", "m16n8k32", "f32 bf16 bf16 f32", SUM, "128", "64", "0-3", "0-1"),
	SPARSE_PAIR("m16n8k8", "m16n8k16", "f32 tf32 tf32 f32", SUM, "64", "32", "0-3", "0-1"),
	SPARSE_PAIR("m16n8k32", "m16n8k64", "?satfinite s32 s8|u8 s8|u8 s32", SUM, "256", "128",
		    "0-1", "0"),
	SPARSE_PAIR("m16n8k64", "m16n8k128", "?satfinite s32 s4|u4 s4|u4 s32", SUM, "512", "256",
		    "0-1", "0"),
	SPARSE "@84/89 m16n8k64 f32 " FP8 " " FP8 " f32" SPARSE_PRODUCT(SUM, "256", "128", "0"),
	DENSE "@87/120f sp::ordered_metadata m16n8k64 f16 " FP8 " " FP8 " f16"
		SPARSE_PRODUCT(HALF_SUM, "256", "128", "0"),
#define NARROW_PRODUCTS(start, k8, k4, half8, sum8, sum4)                                         \
	start k8 " kind::f8f6f4 f16 " NARROW " " NARROW " f16" half8,                             \
	start k8 " kind::f8f6f4 f32 " NARROW " " NARROW " f32" sum8,                              \
	start k8 " kind::mxf8f6f4 block_scale ?scale_vec::1X f32 " NARROW " " NARROW " f32 ue8m0" \
		sum8 SCALES,                                                                      \
	start k4 " kind::mxf4 block_scale ?scale_vec::2X f32 e2m1 e2m1 f32 ue8m0" sum4 SCALES,    \
	start k4 " kind::mxf4nvf4 block_scale scale_vec::2X f32 e2m1 e2m1 f32 ue8m0" sum4 SCALES, \
	start k4 " kind::mxf4nvf4 block_scale scale_vec::4X f32 e2m1 e2m1 f32 ue4m3" sum4 SCALES
	DENSE "@86" ANY_FAMILY " m16n8k32 kind::f8f6f4 f16 " FP8 " " FP8 " f16" PRODUCT(HALF_SUM, "128"),
	DENSE "@86" ANY_FAMILY " m16n8k32 kind::f8f6f4 f32 " FP8 " " FP8 " f32" PRODUCT(SUM, "128"),
	DENSE "@86" ANY_FAMILY " sp::ordered_metadata m16n8k64 kind::f8f6f4 f32 " FP8 " " FP8 " f32"
		SPARSE_PRODUCT(SUM, "256", "128", "0"),
	NARROW_PRODUCTS(DENSE "@87/120f ", "m16n8k32", "m16n8k64", PRODUCT(HALF_SUM, "128"),
			PRODUCT(SUM, "128"), PRODUCT(SUM, "256")),
	NARROW_PRODUCTS(DENSE "@87/120f sp::ordered_metadata ", "m16n8k64",
			"m16n8k128@87/120a/121a", SPARSE_PRODUCT(HALF_SUM, "256", "128", "0"),
			SPARSE_PRODUCT(SUM, "256", "128", "0"), SPARSE_PRODUCT(SUM, "512", "256", "0")),

	"ldmatrix @65/75 sync aligned m8n8 x1|x2|x4 ?trans" SHARED "b16 : =b32*1v [0]",
	"ldmatrix @86" ANY_FAMILY " sync aligned m16n16 x1|x2 trans" SHARED "b8 : =b32*2v [0]",
	"ldmatrix @86" ANY_FAMILY " sync aligned m16n16 x1|x2 trans" SHARED
		"b8x16 b6x16_p32|b4x16_p64 : =b32*2v [0]",
	"ldmatrix @86" ANY_FAMILY " sync aligned m8n16 x1|x2|x4" SHARED
		"b8x16 b6x16_p32|b4x16_p64 : =b32*1v [0]",
	"stmatrix @78/90 sync aligned m8n8 x1|x2|x4 ?trans" SHARED "b16 : [0] b32*1v",
	"stmatrix @86" ANY_FAMILY " sync aligned m16n8 x1|x2|x4 trans" SHARED "b8 : [0] b32*1v",
	"movmatrix @78/75 sync aligned m8n8 trans b16 : =b32 b32",

	"wgmma.fence|wgmma.commit_group @80/90a sync ?aligned :",
	"wgmma.wait_group @80/90a sync ?aligned : #",
	WGMMA(WGMMA_SHAPES, "k16", "k32", "0-1", "f16 f16 f16", "f16x2*n:4", SIGNS " #0-1", " #0-1"),
	WGMMA(WGMMA_SHAPES, "k16", "k32", "0-1", "f32 f16 f16", "f32*n:2", SIGNS " #0-1", " #0-1"),
	WGMMA(WGMMA_SHAPES, "k16", "k32", "0-1", "f32 bf16 bf16", "f32*n:2", SIGNS " #0-1", " #0-1"),
	WGMMA(WGMMA_SHAPES, "k8", "k16", "0-1", "f32 tf32 tf32", "f32*n:2", SIGNS, ""),
	WGMMA(WGMMA_SHAPES, "k32", "k64", "0", "f16 " FP8 " " FP8, "f16x2*n:4", SIGNS, ""),
	WGMMA(WGMMA_SHAPES, "k32", "k64", "0", "f32 " FP8 " " FP8, "f32*n:2", SIGNS, ""),
	WGMMA(WGMMA_INTEGER_SHAPES, "k32", "k64", "0", "?satfinite s32 s8 s8|u8@84/90a", "s32*n:2", "", ""),
	WGMMA(WGMMA_INTEGER_SHAPES, "k32", "k64", "0", "?satfinite s32 u8 u8|s8@84/90a", "s32*n:2", "", ""),
	WGMMA_FROM("wgmma.mma_async @80/90a sync ?aligned " WGMMA_INTEGER_SHAPES("k256")
		   " s32 b1 b1 and popc", "s32*n:2", "", "", ""),

	TCGEN("alloc") CTA_GROUP "sync aligned ?shared::cta b32 : [0] u32#32,64,128,256,512",
	TCGEN("dealloc") CTA_GROUP "sync aligned b32 : u32 u32#32,64,128,256,512",
	TCGEN("relinquish_alloc_permit") CTA_GROUP "sync aligned :",
	TENSOR_MOVES("32x32b|16x64b", REPEATS "|x64|x128", "1v", ""),
	TENSOR_MOVES("16x32bx2", REPEATS "|x64|x128", "1v", " #"),
	TENSOR_MOVES("16x128b", REPEATS "|x64", "2v", ""),
	TENSOR_MOVES("16x256b", REPEATS, "4v", ""),
#define TENSOR_REDUCE "tcgen05.ld.red @88/103f/110f sync ?aligned x2|x4|x8|x16|x32|x64|x128 min|max "
	TENSOR_REDUCE "32x32b|16x32bx2 ?abs ?NaN f32 : =0*v =0 [0] 16x32bx2>#",
	TENSOR_REDUCE "32x32b|16x32bx2 u32|s32 : =0*v =0 [0] 16x32bx2>#",
	"tcgen05.wait::ld|tcgen05.wait::st " TENSOR_MEMORY " sync aligned :",
	"tcgen05 " TENSOR_MEMORY " fence::before_thread_sync|fence::after_thread_sync :",
	TCGEN("commit") CTA_GROUP "mbarrier::arrive::one ?shared::cluster ?multicast::cluster b64"
		" : [0] multicast::cluster>u16",
#define TENSOR_COPY(shape) TCGEN("cp") CTA_GROUP shape " : [0] u64", \
	TCGEN("cp") CTA_GROUP shape " b8x16 b6x16_p32|b4x16_p64 : [0] u64"
	TENSOR_COPY("128x256b|4x256b|128x128b"),
	TENSOR_COPY("64x128b warpx2::02_13|warpx2::01_23"),
	TENSOR_COPY("32x128b warpx4"),
	"tcgen05.shift @86/100a/103a/110a" CTA_GROUP "down : [0]",
#define TENSOR_PRODUCTS(words, a, lanes)                                                         \
	TCGEN("mma") "?sp " words " kind::f16|kind::tf32|kind::f8f6f4|" INT8_KIND                \
		TENSOR_PRODUCT_FROM(a) "?b32*" lanes " pred",                                    \
	"tcgen05.mma @86/100f ?sp " words " kind::f16|kind::tf32"                                \
		TENSOR_PRODUCT_FROM(a) "?b32*" lanes " pred #0-15"
#define SHIFTED " ashift ?collector::a::lastuse|collector::a::discard"
	TENSOR_PRODUCTS("cta_group::1 ?" COLLECTOR("a"), "u64/[0]", "4"),
	TENSOR_PRODUCTS("cta_group::2 ?" COLLECTOR("a"), "u64/[0]", "8"),
	TENSOR_PRODUCTS("cta_group::1" SHIFTED, "[0]", "4"),
	TENSOR_PRODUCTS("cta_group::2" SHIFTED, "[0]", "8"),
#define SCALED_PRODUCT(kind) TCGEN("mma") CTA_GROUP "block_scale " kind " ?" COLLECTOR("a") \
	TENSOR_PRODUCT "[0] [0] pred"
	SCALED_PRODUCT("?sp kind::mxf8f6f4 ?scale_vec::1X@86/100a/103a/110a|block32@88/100"),
	SCALED_PRODUCT("?sp@86/100a/103a/110a kind::mxf4 ?scale_vec::2X@86/100a/103a/110a|block32@88/100"),
	SCALED_PRODUCT("?sp@86/100a/103a/110a kind::mxf4nvf4@87/100 "
		       "scale_vec::2X@86/100a/103a/110a|scale_vec::4X@86/100a/103a/110a|"
		       "block16@88/100|block32@88/100"),
	TCGEN("mma.ws") "?sp cta_group::1 kind::f16|kind::tf32|kind::f8f6f4|" INT8_KIND " ?"
		COLLECTOR("b0") "|" COLLECTOR("b1") "|" COLLECTOR("b2") "|" COLLECTOR("b3")
		TENSOR_PRODUCT "pred ?u64",
	NULL,
};
/* clang-format on */
