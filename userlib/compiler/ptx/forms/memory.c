// SPDX-License-Identifier: MIT
/* The forms of the instructions that access memory, textures and surfaces. */
#include <stddef.h>

#include "forms.h"

#define SMALL "b8|u8|s8|b16|u16|s16"
#define WORD "b32|u32|s32|f32"
#define LONG "b64|u64|s64|f64"
#define CTA "shared|shared::cta@78/20"
#define SHARED CTA "|shared::cluster@78/90"
#define PARAM "param|param::entry@83/20|param::func@83/20"
#define SCOPE "cta|gpu|sys|cluster@78/90"
#define HINT " ?L2::cache_hint@74/80 "
#define POLICY " L2::cache_hint>u64"
#define PREFETCH " ?L2::64B@74/75|L2::128B@74/75|L2::256B@74/80 "
#define L1_EVICT                                                                  \
	"L1::evict_normal@74/70|L1::evict_unchanged@74/70|L1::evict_first@74/70|" \
	"L1::evict_last@74/70|L1::no_allocate@74/70"
#define L2_EVICT " ?L2::evict_normal|L2::evict_first|L2::evict_last "
#define ATOMIC_SCOPE " ?cta@50/60|gpu@50/60|sys@50/60|cluster@78/90 "
#define ATOM "atom ?relaxed@60/70|acquire@60/70|release@60/70|acq_rel@60/70" ATOMIC_SCOPE
#define RED "red ?relaxed@60/70|release@60/70" ATOMIC_SCOPE
#define ASYNC_COPY "shared|shared::cta global" HINT PREFETCH
#define COMPLETE " mbarrier::complete_tx::bytes "
#define MULTICAST " ?multicast::cluster "
#define CTA_GROUP " ?cta_group::1" TENSOR_MEMORY "|cta_group::2" TENSOR_MEMORY " "
#define DIMENSIONS " 1d|2d|3d|4d|5d "
#define TENSOR_LOAD(space) "cp.async.bulk.tensor @80/90 " space " global" COMPLETE CTA_GROUP
#define ARRIVE(name) "mbarrier.arrive" name "|mbarrier.arrive_drop" name " @70/80 "
#define MBARRIER_SCOPE " cta@80/80|cluster@80/90 "
#define REPLACE "tensormap.replace @83/90a" ANY_FAMILY " tile ?global|shared::cta b1024 "
#define CLAMP " trap|clamp|zero "

/* clang-format off */
/* An access of up to 16 bytes, and one of 32. */
#define ACCESSES(start, operands)                                                \
	start " ?v2|v4 " SMALL "|" WORD " : " operands,                          \
	start " v8 " SMALL " : " operands,                                       \
	start " ?v2 " LONG " : " operands,                                       \
	start " b128@83/70 : " operands
#define WIDE_ACCESSES(start, operands)                                           \
	start " @88/100 v8 " WORD " : " operands,                        \
	start " @88/100 v4 " LONG " : " operands
#define GLOBAL_ACCESSES(start, operands) \
	ACCESSES(start " ?global", operands), WIDE_ACCESSES(start " ?global" L2_EVICT, operands)
#define GLOBAL_STORES(start, policy)              \
	ACCESSES(start " ?global", STORED policy), \
	WIDE_ACCESSES(start " ?global" L2_EVICT, "[0] _~0*v" policy)
#define LOADED "_=~0*v [0]"
#define STORED "[0] ~0*v"

/* What atom and red both do. @result is the operand that only atom has. */
#define ATOMIC(start, what, result)                                                               \
	start "?global" HINT what " : " result " [0] 0" POLICY,                                   \
	start SHARED " " what " : " result " [0] 0"
#define REDUCTIONS(start, result, vector)                                                         \
	ATOMIC(start, "and|or|xor b32|b64@31/32", result),                                        \
	ATOMIC(start, "add u32|s32|u64|f32|f64@50/60", result),                                   \
	ATOMIC(start, "inc|dec u32", result),                                                     \
	ATOMIC(start, "min|max u32|s32|u64@31/32|s64@31/32", result),                             \
	ATOMIC(start, "add noftz f16@63/70|f16x2@62/60|bf16@78/90|bf16x2@78/90", result),         \
	start "@81/90 ?global" HINT "add v2|v4 f32 : " vector " [0] 0*v" POLICY,                  \
	start "@81/90 ?global" HINT "add|min|max noftz v2|v4|v8 f16|bf16 : " vector " [0] 0*v"    \
		POLICY,                                                                           \
	start "@81/90 ?global" HINT "add|min|max noftz v2|v4 f16x2|bf16x2 : " vector " [0] 0*v"   \
		POLICY

#define MULTIMEM_FLOATS(start, operands)                                          \
	start " ?v2|v4 f16x2|bf16x2 : " operands,                                 \
	start " v2|v4|v8 f16|bf16 : " operands
#define MULTIMEM_FP8(start, operands)                                             \
	start " @86/100f/110f/120a/121a ?v2|v4 e4m3x4|e5m2x4 : " operands,              \
	start " @86/100f/110f/120a/121a v2|v4|v8 e4m3x2|e5m2x2 : " operands,            \
	start " @86/100f/110f/120a/121a v4|v8 e4m3|e5m2 : " operands
#define MULTIMEM_LOADS(start)                                                     \
	start " add u32|s32|u64|f64 : =0 [0]",                                    \
	start " min|max u32|s32|u64|s64 : =0 [0]",                                \
	start " and|or|xor b32|b64 : =0 [0]",                                     \
	start " add ?v2|v4 f32 : =0*v [0]",                                       \
	MULTIMEM_FLOATS(start " add ?acc::f32@82/90", "=0*v [0]"),                \
	MULTIMEM_FLOATS(start " min|max", "=0*v [0]"),                            \
	MULTIMEM_FP8(start " add ?acc::f16", "=0*v [0]"),                         \
	MULTIMEM_FP8(start " min|max", "=0*v [0]")
#define MULTIMEM_STORES(start)                                                    \
	start " b32|u32|s32|" LONG " : [0] 0",                                    \
	start " ?v2|v4 f32 : [0] 0*v",                                            \
	MULTIMEM_FLOATS(start, "[0] 0*v"),                                        \
	MULTIMEM_FP8(start, "[0] 0*v")
#define MULTIMEM_REDUCTIONS(start)                                                \
	start " add u32|s32|u64|f64|f16x2|bf16x2 : [0] 0",                        \
	start " min|max u32|s32|u64|s64 : [0] 0",                                 \
	start " and|or|xor b32|b64 : [0] 0",                                      \
	start " add ?v2|v4 f32 : [0] 0*v",                                        \
	start " add|min|max v2|v4 f16x2|bf16x2 : [0] 0*v",                        \
	start " add|min|max v2|v4|v8 f16|bf16 : [0] 0*v"

/* The coordinates of an array start with an integer, so they may have any type. */
#define TEXTURE(at) " [texref,?samplerref," at "]"
#define FETCH(start, geometry, result, at, after)                                               \
	start " " geometry " s32|f32 : " result TEXTURE(at) after,                              \
	start " @43/30 " geometry " f32 : " result TEXTURE(at) after " f32"
#define FETCHES(start, result, level, slope1, slope2, slope3)                                   \
	FETCH(start, "1d", result, "1*1/1*2/1*4", level slope1 " @43/30>?s32*1"),                      \
	FETCH(start, "2d", result, "1*2/1*4", level slope2 " @43/30>?s32*2"),                          \
	FETCH(start, "a1d", result, "b32*2/b32*4", level slope1 " @43/30>?s32*1"),                     \
	FETCH(start, "a2d", result, "b32*4", level slope2 " @43/30>?s32*2"),                           \
	start " 3d s32|f32 : " result TEXTURE("1*4") level slope3 " @43/30>?s32*4",                    \
	start " @30/20 cube|acube f32 : " result TEXTURE("b32*4") level slope3 " @43/30>?f32"
#define MIPMAPS(type, result)                                                                   \
	FETCHES("tex|tex.base@31/20 " type, result, "", "", "", ""),                            \
	FETCHES("tex.level @31/20 " type, result, " 1", "", "", ""),                            \
	FETCHES("tex.grad @31/20 " type, result, "", " f32*1:1 f32*1:1", " f32*2 f32*2",            \
		" f32*4 f32*4"),                                                                \
	"tex|tex.base @32/30 " type " 2dms|a2dms s32 : " result TEXTURE("b32*4") " @43/30>?s32*2"
/* The predicate says whether the texels were in memory. */
#define SAMPLES(forms, type, count) \
	forms(type, "_=0*" count), forms("@71/60 " type, "_=0*" count "|=pred")
#define GATHERS(type, result)                                                                   \
	"tld4 r|g|b|a 2d " type " f32 : " result TEXTURE("1*2") " @43/30>?s32*2 @43/30>?f32",                 \
	"tld4 @43/30 r|g|b|a a2d " type " f32 : " result TEXTURE("b32*4") " @43/30>?s32*2 @43/30>?f32",       \
	"tld4 @43/30 r|g|b|a cube|acube " type " f32 : " result TEXTURE("b32*4") " @43/30>?f32"
#define SURFACES(start, before, after)                                           \
	start " 1d : " before " [surfref,s32*1/s32*2/s32*4] " after,                         \
	start " 2d|a1d@30/20 : " before " [surfref,s32*2/s32*4] " after,               \
	start " @30/20 3d|a2d : " before " [surfref,s32*4] " after
#define SURFACE_REDUCTIONS(start)                                                \
	start CLAMP "1d : [surfref,s32*1/s32*2/s32*4] ~0",                                    \
	start CLAMP "2d : [surfref,s32*2/s32*4] ~0",                                    \
	start CLAMP "@30/20 3d : [surfref,s32*4] ~0"

const char *const ptx_memory_forms[] = {
	ACCESSES("ld ?weak@60/70 const|local|" PARAM "|" SHARED " ?ca|cg|cs|lu|cv", LOADED),
	GLOBAL_ACCESSES("ld ?weak@60/70 ?ca|cg|cs|lu|cv|" L1_EVICT HINT PREFETCH, LOADED POLICY),
	ACCESSES("ld @31/32 global nc ?ca|cg|cs|" L1_EVICT HINT PREFETCH, LOADED POLICY),
	WIDE_ACCESSES("ld global nc ?ca|cg|cs|" L1_EVICT L2_EVICT HINT PREFETCH, LOADED POLICY),
	GLOBAL_ACCESSES("ld volatile" PREFETCH, LOADED),
	ACCESSES("ld volatile " SHARED, LOADED),
	GLOBAL_ACCESSES("ld @60/70 relaxed|acquire " SCOPE " ?" L1_EVICT HINT PREFETCH,
			LOADED POLICY),
	ACCESSES("ld @60/70 relaxed|acquire " SCOPE " " SHARED, LOADED),
	"ld @82/70 mmio relaxed sys ?global " SMALL "|" WORD "|" LONG "|b128@83/70 : " LOADED,
	"ldu ?global ?v2|v4 " SMALL "|" WORD " : " LOADED,
	"ldu ?global ?v2 " LONG " : " LOADED,
	"ldu ?global b128@83/70 : " LOADED,
	ACCESSES("st ?weak@60/70 local|param|param::func@83/20|" SHARED " ?wb|cg|cs|wt", STORED),
	GLOBAL_STORES("st ?weak@60/70 ?wb|cg|cs|wt|" L1_EVICT HINT, POLICY),
	GLOBAL_STORES("st volatile", ""),
	ACCESSES("st volatile " SHARED, STORED),
	GLOBAL_STORES("st @60/70 relaxed|release " SCOPE " ?" L1_EVICT HINT, POLICY),
	ACCESSES("st @60/70 relaxed|release " SCOPE " " SHARED, STORED),
	"st @82/70 mmio relaxed sys ?global " SMALL "|" WORD "|" LONG "|b128@83/70 : " STORED,
	"st.async @81/90 ?weak|cluster ?shared::cluster" COMPLETE "?v2|v4 " WORD
		" : [0] 0*v [0]",
	"st.async @81/90 ?weak|cluster ?shared::cluster" COMPLETE "?v2 " LONG
		" : [0] 0*v [0]",
	"st.async @87/100 ?mmio release gpu|sys ?global " SMALL "|" WORD "|" LONG " : [0] 0",
	"st.bulk @86/100 ?weak ?shared::cta : [0] u64#0-16777216%8 #0",
	"st.bulk @90/100 ?weak ?shared::cta : [0] ^u32 #0",

	REDUCTIONS(ATOM, "_=0", "_=0*v"),
	ATOMIC(ATOM, "exch b32|b64|b128@83/90", "_=0"),
	ATOM "?global|" SHARED " cas b16@63/70|b32|b64|b128@83/90 : _=0 [0] 0 0",
	REDUCTIONS(RED, "", ""),
#define RED_ASYNC "red.async @81/90 relaxed cluster ?shared::cluster" COMPLETE
	RED_ASYNC "inc|dec u32 : [0] 0 [0]",
	RED_ASYNC "min|max u32|s32 : [0] 0 [0]",
	RED_ASYNC "and|or|xor b32 : [0] 0 [0]",
	RED_ASYNC "add u32|s32|u64 : [0] 0 [0]",
	"red.async @87/100 ?mmio release gpu|sys ?global add u32|s32|u64|s64 : [0] 0",
	MULTIMEM_LOADS("multimem.ld_reduce @81/90 ?weak ?global"),
	MULTIMEM_LOADS("multimem.ld_reduce @81/90 relaxed|acquire " SCOPE " ?global"),
	MULTIMEM_STORES("multimem.st @81/90 ?weak ?global"),
	MULTIMEM_STORES("multimem.st @81/90 relaxed|release " SCOPE " ?global"),
	MULTIMEM_REDUCTIONS("multimem.red @81/90 ?global"),
	MULTIMEM_REDUCTIONS("multimem.red @81/90 relaxed|release " SCOPE " ?global"),

	"membar cta|gl|sys :",
	"membar.proxy @75/60 alias :",
	"fence @60/70 ?sc|acq_rel|acquire|release " SCOPE " :",
	"fence @80/90 mbarrier_init release cluster :",
	"fence @86/90 acquire sync_restrict::shared::cluster cluster :",
	"fence @86/90 release sync_restrict::shared::cta cluster :",
	"fence.proxy @75/70 alias :",
	"fence.proxy @80/90 async ?global|shared::cta|shared::cluster :",
	"fence.proxy @83/90 tensormap::generic release " SCOPE " :",
	"fence.proxy @83/90 tensormap::generic acquire " SCOPE " : [0] #128",
	"fence.proxy @86/90 async::generic acquire sync_restrict::shared::cluster cluster :",
	"fence.proxy @86/90 async::generic release sync_restrict::shared::cta cluster :",

	"prefetch ?global|local L1|L2 : [0]",
	"prefetch @74/80 ?global L2::evict_last|L2::evict_normal : [0]",
	"prefetch @80/90 ?const|param tensormap : [0]",
	"prefetchu L1 : [0]",
	"applypriority @74/80 ?global L2::evict_normal : [0] #128",
	"discard @74/80 ?global L2 : [0] #128",
#define PRIORITIES " L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged" \
	" ?L2::evict_first|L2::evict_unchanged "
	"createpolicy.range @74/80 ?global" PRIORITIES "b64 : =u64 [0] u32 u32",
	"createpolicy.fractional @74/80" PRIORITIES "b64 : =u64 ?f32",
	"createpolicy.cvt @74/80 L2 b64 : =u64 u64",
	"isspacep global|local|const@31/20|param@77/70|param::entry@83/70|" SHARED
		" : =pred u32/u64",
	"cvta global|local|const@31/20|param@77/70|param::entry@83/70|" SHARED " u64 : =0 &0",
	"cvta.to global|local|const@31/20|param@77/70|param::entry@83/70|" SHARED
		" u64 : =0 0",
	"cvta|cvta.to @77/70 param|param::entry@83/70 u32 : =0 &0",
	"mapa @78/90 ?shared::cluster u32|u64 : =0 &0 u32",
	"getctarank @78/90 ?shared::cluster u32|u64 : =u32 &0",

	"cp.async @70/80 ca " ASYNC_COPY ": [0] [1] #4 ?u32#0-4" POLICY,
	"cp.async @70/80 ca " ASYNC_COPY ": [0] [1] #8 ?u32#0-8" POLICY,
	"cp.async @70/80 ca|cg " ASYNC_COPY ": [0] [1] #16 ?u32#0-16" POLICY,
	"cp.async @75/80 ca " ASYNC_COPY ": [0] [1] #4,8,16 ^pred" POLICY,
	"cp.async @75/80 cg " ASYNC_COPY ": [0] [1] #16 ^pred" POLICY,
	"cp.async.commit_group|cp.async.wait_all @70/80 :",
	"cp.async.wait_group @70/80 : #",
	"cp.async.mbarrier.arrive @70/80 ?noinc ?" CTA " b64 : [0]",
#define BULK_SIZE " u32#0-4294967295%16 "
	"cp.async.bulk @86/90 shared::cta global" COMPLETE HINT ": [0] [1]" BULK_SIZE "[0]" POLICY,
	"cp.async.bulk @80/90 shared::cluster global" COMPLETE MULTICAST HINT
		": [0] [1]" BULK_SIZE "[0] multicast::cluster>u16" POLICY,
	"cp.async.bulk @80/90 shared::cluster shared::cta" COMPLETE ": [0] [1]" BULK_SIZE "[0]",
	"cp.async.bulk @80/90 global shared::cta bulk_group ?cp_mask@86/100" HINT
		": [0] [1]" BULK_SIZE POLICY " cp_mask>b16",
	"cp.async.bulk.prefetch @80/90 L2 global" HINT ": [0]" BULK_SIZE POLICY,
	"cp.async.bulk.commit_group @80/90 :",
	"cp.async.bulk.wait_group @80/90 ?read : #",
#define REDUCE_SHARED(what) "cp.reduce.async.bulk @80/90 shared::cluster shared::cta" COMPLETE \
	what " : [0] [1]" BULK_SIZE "[0]"
	REDUCE_SHARED("and|or|xor b32"),
	REDUCE_SHARED("add s32|u32|u64"),
	REDUCE_SHARED("min|max s32|u32"),
	REDUCE_SHARED("inc|dec u32"),
#define REDUCE_GLOBAL(what) "cp.reduce.async.bulk @80/90 global shared::cta bulk_group" HINT \
	what " : [0] [1]" BULK_SIZE POLICY
	REDUCE_GLOBAL("and|or|xor b32|b64"),
	REDUCE_GLOBAL("add s32|u32|u64|f32|f64"),
	REDUCE_GLOBAL("add noftz f16|bf16"),
	REDUCE_GLOBAL("min|max s32|u32|s64|u64|f16|bf16"),
	REDUCE_GLOBAL("inc|dec u32"),
#define TENSOR_READS(start, need, before, after, last)                                              \
	start DIMENSIONS "?tile" HINT ": " before " [u64/u32,s32*d] " after last,                    \
	start " 2d tile::gather4" need HINT ": " before " [u64/u32,s32*5] " after last,            \
	start " 3d|4d|5d im2col" HINT ": " before " [u64/u32,s32*d] " after " u16*o" last,           \
	start " 3d|4d|5d im2col::w" need "|im2col::w::128" TENSOR_MEMORY HINT ": " before         \
		" [u64/u32,s32*d] " after " u16*2" last
	TENSOR_READS(TENSOR_LOAD("shared::cta@86/90"), "@86/100", "[0]", "[0]", POLICY),
	TENSOR_READS(TENSOR_LOAD("shared::cluster") MULTICAST, TENSOR_MEMORY, "[0]", "[0]",
		     " multicast::cluster>u16" POLICY),
	TENSOR_READS("cp.async.bulk.prefetch.tensor @80/90 L2 global", TENSOR_MEMORY, "", "", POLICY),
#define TENSOR_WRITES(start)                                                                     \
	start " @80/90 global shared::cta bulk_group" DIMENSIONS "?tile" HINT                    \
		": [u64/u32,s32*d] [1]" POLICY,                                                      \
	start " @80/90 global shared::cta bulk_group 3d|4d|5d im2col_no_offs" HINT               \
		": [u64/u32,s32*d] [1]" POLICY
	TENSOR_WRITES("cp.async.bulk.tensor"),
	TENSOR_WRITES("cp.reduce.async.bulk.tensor add|min|max|inc|dec|and|or|xor"),
	"cp.async.bulk.tensor " TENSOR_MEMORY " global shared::cta bulk_group 2d tile::scatter4" HINT
		": [u64/u32,s32*5] [1]" POLICY,
	REPLACE "global_address b64 : [0] b64",
	REPLACE "rank b32 : [0] b32#0-4",
	REPLACE "box_dim|global_dim|element_stride b32 : [0] #0-4 b32",
	REPLACE "global_stride b64 : [0] #0-4 b64",
	REPLACE "elemtype b32 : [0] #0-12",
	REPLACE "@87" ANY_FAMILY " elemtype b32 : [0] #13-15",
	REPLACE "interleave_layout b32 : [0] #0-2",
	REPLACE "swizzle_mode b32 : [0] #0-3",
	REPLACE "@88/103a swizzle_mode b32 : [0] #4",
	REPLACE "@86" ANY_FAMILY " swizzle_atomicity b32 : [0] #0-3",
	REPLACE "fill_mode b32 : [0] #0-1",
	"tensormap.cp_fenceproxy @83/90 global shared::cta tensormap::generic release " SCOPE
		" sync aligned : [0] [1] #128",

	"mbarrier.init @70/80 ?" CTA " b64 : [0] u32",
	"mbarrier.inval @70/80 ?" CTA " b64 : [0]",
	"mbarrier.expect_tx|mbarrier.complete_tx @80/90 ?" SHARED " b64 : [0] u32",
	"mbarrier.expect_tx|mbarrier.complete_tx @80/90 relaxed cta|cluster ?" SHARED
		" b64 : [0] u32",
#define ARRIVALS(order)                                                          \
	ARRIVE("") order " ?" CTA " b64 : =0 [0]",                               \
	ARRIVE("") order " @71/80 ?" CTA "|shared::cluster@80/90 b64 : _ [0]",   \
	ARRIVE("") order " @78/90 ?" CTA " b64 : _=0 [0] u32",                   \
	ARRIVE("") order " @80/90 shared::cluster b64 : _ [0] u32",              \
	ARRIVE(".expect_tx") order " @80/90 ?" CTA " b64 : _=0 [0] u32",         \
	ARRIVE(".expect_tx") order " @80/90 shared::cluster b64 : _ [0] u32"
	ARRIVALS(""),
	ARRIVALS("release|relaxed@86/90" MBARRIER_SCOPE),
	"mbarrier.arrive_drop @70/80 ?" CTA " b64 : _ [0]",
	ARRIVE("") "noComplete ?" CTA " b64 : _=0 [0] u32",
	ARRIVE("") "@80/80 noComplete release cta ?" CTA " b64 : _=0 [0] u32",
#define WAITS(order)                                                                      \
	"mbarrier.test_wait @70/80 " order " ?" CTA " b64 : =pred [0] u64",                 \
	"mbarrier.test_wait.parity @71/80 " order " ?" CTA " b64 : =pred [0] u32#0-1",    \
	"mbarrier.try_wait @78/90 " order " ?" CTA " b64 : =pred [0] u64 ?u32",             \
	"mbarrier.try_wait.parity @78/90 " order " ?" CTA " b64 : =pred [0] u32#0-1 ?u32"
	WAITS(""),
	WAITS("acquire|relaxed@86/90" MBARRIER_SCOPE),
	"mbarrier.pending_count @70/80 b64 : =u32 0",

	SAMPLES(MIPMAPS, "v4 u32|s32|f32|f16@42/53", "4"),
	SAMPLES(MIPMAPS, "v2 f16x2@42/53", "2"),
	SAMPLES(GATHERS, "v4 u32|s32|f32", "4"),
	"txq width|height|depth|channel_data_type|channel_order|normalized_coords|array_size@41/20|"
		"num_mipmap_levels@41/20|num_samples@41/20 b32 : =0 [texref]",
	"txq filter_mode|addr_mode_0|addr_mode_1|addr_mode_2 b32"
		" : =0 [texref/samplerref]",
	"txq force_unnormalized_coords b32 : =0 [samplerref]",
	"txq.level @43/30 width|height|depth b32 : =0 [texref] s32",
	"suq width|height|depth|channel_data_type|channel_order|array_size@41/20|memory_layout@42/20"
		" b32 : =0 [surfref]",
	"istypep @40/30 texref|samplerref|surfref : =pred ^u64",
	SURFACES("suld.b ?ca|cg|cs|cv ?v2|v4 b8|b16|b32" CLAMP, "_=~0*v", ""),
	SURFACES("suld.b ?ca|cg|cs|cv ?v2 b64" CLAMP, "_=~0*v", ""),
	SURFACES("sust.b ?wb|cg|cs|wt ?v2|v4 b8|b16|b32" CLAMP, "", "~0*v"),
	SURFACES("sust.b ?wb|cg|cs|wt ?v2 b64" CLAMP, "", "~0*v"),
	SURFACES("sust.p ?wb|cg|cs|wt ?v2|v4 b32" CLAMP, "", "~0*v"),
	SURFACE_REDUCTIONS("sured.b add u32|s32|u64"),
	SURFACE_REDUCTIONS("sured.b min|max u32|s32|u64@81/50|s64@81/50"),
	SURFACE_REDUCTIONS("sured.b and|or b32"),
	SURFACE_REDUCTIONS("sured.p add|min|max|and|or b32"),
	SURFACE_REDUCTIONS("sured.p @81/50 min|max b64"),
	NULL,
};
/* clang-format on */
