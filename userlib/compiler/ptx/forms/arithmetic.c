// SPDX-License-Identifier: MIT
/* The forms of the instructions that compute in registers, and of those that steer threads. */
#include <stddef.h>

#include "forms.h"

#define SIGNED "s16|s32|s64"
#define UNSIGNED "u16|u32|u64"
#define INTEGER SIGNED "|" UNSIGNED
#define ANY_INTEGER "s8|u8|" INTEGER
#define BITS "b16|b32|b64"
#define CARRIED "u32|s32|u64@43/20|s64@43/20"
#define WORD "u32|s32"
#define HALF "f16@42/53|f16x2@42/53"
#define BRAIN "bf16|bf16x2"
#define ROUND "rn|rz|rm|rp"
#define ROUND_WHOLE "rni|rzi|rmi|rpi"
#define ORDERED "eq|ne|lt|le|gt|ge"
#define ORDERED_UNSIGNED ORDERED "|lo|ls|hi|hs"
#define ORDERED_FLOAT ORDERED "|equ|neu|ltu|leu|gtu|geu|num|nan"
#define COMBINE " ?and|or|xor "
#define COMBINED " and>pred or>pred xor>pred"
#define XORSIGN " xorsign@72/86 abs "
#define FP8 "e4m3x2|e5m2x2"
#define FP6 "e2m3x2|e3m2x2"
#define SCALAR_VIDEO "vadd|vsub|vabsdiff|vmin|vmax "
#define VIDEO(n) "vadd" n "|vsub" n "|vavrg" n "|vabsdiff" n "|vmin" n "|vmax" n " @30/30 "
#define TWO_WORDS WORD " " WORD
#define THREE_WORDS WORD " " TWO_WORDS
#define THREADS "u32#0-4294967295%32"

/* clang-format off */
const char *const ptx_arithmetic_forms[] = {
	"add|sub " INTEGER " : =0 0 0",
	"add @80/90 u16x2|s16x2 : =0 0 0",
	"add|sub sat s32 : =0 0 0",
	"add|sub cc " CARRIED " : =0 0 0",
	"addc|subc cc " CARRIED " : =0 0 0",
	"addc|subc " INTEGER " : =0 0 0",
	"mul hi|lo " INTEGER " : =0 0 0",
	"mul.wide u16|s16|" WORD " : =w 0 0",
	"mad hi|lo " INTEGER " : =0 0 0 0",
	"mad.wide u16|s16|" WORD " : =w 0 0 w",
	"mad.hi|mad24.hi sat s32 : =0 0 0 0",
	"mad.hi|mad.lo @30/20 cc " CARRIED " : =0 0 0 0",
	"madc.hi|madc.lo @30/20 cc " CARRIED " : =0 0 0 0",
	"madc.hi|madc.lo @30/20 " WORD "|u64|s64 : =0 0 0 0",
	"mul24.hi|mul24.lo " WORD " : =0 0 0",
	"mad24.hi|mad24.lo " WORD " : =0 0 0 0",
	"sad " INTEGER " : =0 0 0 0",
	"div|rem " INTEGER " : =0 0 0",
	"abs|neg " SIGNED " : =0 0",
	"min|max " INTEGER "|u16x2@80/90|s16x2@80/90 : =0 0 0",
	"min|max @80/90 relu s32|s16x2 : =0 0 0",
	"popc|clz b32|b64 : =u32 0",
	"bfind ?shiftamt " WORD "|u64|s64 : =u32 0",
	"fns @60/30 b32 : =0 0 b32 b32",
	"brev b32|b64 : =0 0",
	"bfe " WORD "|u64|s64 : =0 0 u32#0-255 u32#0-255",
	"bfi b32|b64 : =0 0 0 u32#0-255 u32#0-255",
	"szext @76/70 clamp|wrap " WORD " : =0 0 u32",
	"bmsk @76/70 clamp|wrap b32 : =0 0 0",
	"dp4a @50/61 " TWO_WORDS " : =u32 0 1 u32",
	"dp2a.lo|dp2a.hi @50/61 " TWO_WORDS " : =u32 0 1 u32",

	"and|or|xor pred|" BITS " : =0 0 0",
	"not pred|" BITS " : =0 0",
	"cnot " BITS " : =0 0",
	"lop3 @43/50 b32 : =0 0 0 0 #0-255",
	"lop3 @82/70 and|or b32 : _=0|=pred 0 0 0 #0-255 pred",
	"shf.l|shf.r @31/32 clamp|wrap b32 : =0 0 0 u32",
	"shl " BITS " : =0 0 u32",
	"shr " BITS "|" INTEGER " : =0 0 u32",
	"prmt b32 ?f4e|b4e|rc8|ecl|ecr|rc16 : =0 0 0 0",

	"testp finite|infinite|number|notanumber|normal|subnormal f32|f64 : =pred 0",
	"copysign f32|f64 : =0 0 0",
	"add|sub|mul ?" ROUND " ?ftz ?sat f32 : =0 0 0",
	"add|sub|mul @86/100 ?" ROUND " ?ftz f32x2 : =0 0 0",
	"add|sub|mul ?" ROUND " f64 : =0 0 0",
	"add|sub|mul ?rn ?ftz ?sat " HALF " : =0 0 0",
	"add|sub|mul @78/90 ?rn " BRAIN " : =0 0 0",
	"add|sub @86/100 ?" ROUND " ?sat f32 f16|bf16 : =0 1 0",
	"fma|mad " ROUND " ?ftz ?sat f32 : =0 0 0 0",
	"mad @<32/20 ?ftz ?sat f32 : =0 0 0 0",
	"fma @86/100 " ROUND " ?ftz f32x2 : =0 0 0 0",
	"fma|mad " ROUND " f64 : =0 0 0 0",
	"fma rn ?ftz ?sat|relu@70/80 " HALF " : =0 0 0 0",
	"fma @70/80 " ROUND " ?relu " BRAIN " : =0 0 0 0",
	"fma @81/90 rn oob ?relu " HALF "|" BRAIN " : =0 0 0 0",
	"fma @86/100 " ROUND " ?sat f32 f16|bf16 : =0 1 1 0",
	"div approx|full|" ROUND " ?ftz f32 : =0 0 0",
	"div " ROUND " f64 : =0 0 0",
	"abs|neg ?ftz f32 : =0 0",
	"abs|neg f64|bf16@70/80|bf16x2@70/80 : =0 0",
	"abs @65/53 ?ftz " HALF " : =0 0",
	"neg @60/53 ?ftz " HALF " : =0 0",
	"min|max ?ftz ?NaN@70/80 f32|f16@70/80|f16x2@70/80 : =0 0 0",
	"min|max ?ftz ?NaN" XORSIGN "f32|f16|f16x2 : =0 0 0",
	"min|max @88/100 ?ftz ?NaN ?abs f32 : =0 0 0 0",
	"min|max f64 : =0 0 0",
	"min|max @70/80 ?NaN " BRAIN " : =0 0 0",
	"min|max ?NaN" XORSIGN BRAIN " : =0 0 0",
	"rcp|sqrt approx|" ROUND " ?ftz f32 : =0 0",
	"rcp|sqrt " ROUND " f64 : =0 0",
	"rcp approx|" ROUND " ftz f64 : =0 0",
	"rsqrt approx ?ftz f32 : =0 0",
	"rsqrt approx ?ftz@40/20 f64 : =0 0",
	"sin|cos|lg2|ex2 approx ?ftz f32 : =0 0",
	"ex2 @70/75 approx f16|f16x2 : =0 0",
	"ex2 @78/90 approx ftz " BRAIN " : =0 0",
	"tanh @70/75 approx f32|f16|f16x2|bf16@78/90|bf16x2@78/90 : =0 0",

#define COMPARISONS(name, flush, result, to)                                           \
	name " eq|ne" COMBINE result " " BITS " : " to COMBINED,                \
	name " " ORDERED COMBINE result " " SIGNED " : " to COMBINED,           \
	name " " ORDERED_UNSIGNED COMBINE result " " UNSIGNED " : " to COMBINED, \
	name " " ORDERED_FLOAT COMBINE flush result " f32 : " to COMBINED,    \
	name " " ORDERED_FLOAT COMBINE result " f64 : " to COMBINED
	COMPARISONS("set", "?ftz ", WORD "|f32|f16@42/53", "=0 1 1"),
	COMPARISONS("set", "", "bf16@78/90", "=0 1 1"),
	COMPARISONS("setp", "?ftz ", "", "_=pred|?_=pred 0 0"),
	"set @42/53 " ORDERED_FLOAT COMBINE "?ftz f16|u16@65/53|s16@65/53|u32@65/53|s32@65/53 f16"
		" : =0 1 1" COMBINED,
	"set @42/53 " ORDERED_FLOAT COMBINE "?ftz f16x2|u32@65/53|s32@65/53 f16x2 : =0 1 1" COMBINED,
	"set @78/90 " ORDERED_FLOAT COMBINE "bf16 f16 : =0 1 1" COMBINED,
	"set @78/90 " ORDERED_FLOAT COMBINE "bf16|u16|s16|" WORD " bf16 : =0 1 1" COMBINED,
	"set @78/90 " ORDERED_FLOAT COMBINE "bf16x2|" WORD " bf16x2 : =0 1 1" COMBINED,
	"setp @42/53 " ORDERED_FLOAT COMBINE "?ftz f16 : _=pred 0 0" COMBINED,
	"setp @42/53 " ORDERED_FLOAT COMBINE "?ftz f16x2 : _=pred|?_=pred 0 0" COMBINED,
	"setp @78/90 " ORDERED_FLOAT COMBINE "bf16 : _=pred 0 0" COMBINED,
	"setp @78/90 " ORDERED_FLOAT COMBINE "bf16x2 : _=pred|?_=pred 0 0" COMBINED,
	"selp " BITS "|" INTEGER "|f32|f64 : =0 0 0 pred",
	"slct " BITS "|" INTEGER "|f32|f64 s32 : =0 0 0 1",
	"slct ?ftz " BITS "|" INTEGER "|f32|f64 f32 : =0 0 0 1",

	"mov pred|" BITS "|b128@83/70|" INTEGER "|f32|f64 : =0 %&0",
	"mov v2|v4 b16|b32|u16|s16|" WORD "|f32 : _=0*v %0*v",
	"mov v2 b64|u64|s64|f64 : _=0*v 0*v",
#define PACKING(type, parts) "mov " type " : =0 %" parts, "mov " type " : _=" parts " %0"
	PACKING("b16", "b8*2"),
	PACKING("b32", "b16*2"),
	PACKING("b32", "b8*4"),
	PACKING("b64", "b32*2"),
	PACKING("b64", "b16*4"),
	PACKING("b128@83/70", "b64*2"),
	PACKING("b128@83/70", "b32*4"),

	/* A conversion saturates only if it can overflow, and rounds only if it can be inexact. */
	"cvt " ANY_INTEGER " " ANY_INTEGER " : =~0 ~%1",
	"cvt sat u8|u16|u32|u64 s8|" SIGNED " : =~0 ~%1",
	"cvt sat s8 u8|" INTEGER " : =~0 ~%1",
	"cvt sat u8|s16 " UNSIGNED "|s32|s64 : =~0 ~%1",
	"cvt sat u16|s32 u32|u64|s64 : =~0 ~%1",
	"cvt sat u32|s64 u64 : =~0 ~%1",
	"cvt " ROUND_WHOLE " ?sat " ANY_INTEGER " f16|f64 : =~0 ~1",
	"cvt " ROUND_WHOLE " ?ftz ?sat " ANY_INTEGER " f32 : =~0 ~1",
	"cvt @78/90 " ROUND_WHOLE " " ANY_INTEGER " bf16 : =0 1",
	"cvt " ROUND " ?sat f16|f64 " ANY_INTEGER " : =~0 ~1",
	"cvt " ROUND " ?ftz ?sat f32 " ANY_INTEGER " : =~0 ~1",
	"cvt @78/90 " ROUND " bf16 " ANY_INTEGER " : =0 1",
	"cvt ?" ROUND_WHOLE " ?sat f16 f16 : =~0 ~1",
	"cvt ?" ROUND_WHOLE " ?ftz ?sat f32 f32 : =~0 ~1",
	"cvt ?" ROUND_WHOLE " ?sat f64 f64 : =~0 ~1",
	"cvt @78/90 ?" ROUND_WHOLE " bf16 bf16 : =0 1",
	"cvt ?ftz ?sat f32 f16 : =~0 ~1",
	"cvt ?sat f64 f16 : =~0 ~1",
	"cvt ?ftz ?sat f64 f32 : =~0 ~1",
	"cvt @71/80 ?" ROUND " ?ftz@78/90 f32 bf16 : =0 1",
	"cvt @78/90 ?" ROUND " f64 bf16 : =0 1",
	"cvt @78/90 ?" ROUND " f16 bf16 : =0 1",
	"cvt @78/90 ?" ROUND " bf16 f16 : =0 1",
	"cvt " ROUND " ?ftz ?sat f16 f32 : =~0 ~1",
	"cvt " ROUND " ?sat f16 f64 : =~0 ~1",
	"cvt " ROUND " ?ftz ?sat f32 f64 : =~0 ~1",
	"cvt @70/80 " ROUND " ?ftz bf16 f32 : =0 1",
	"cvt @78/90 " ROUND " bf16 f64 : =0 1",
	"cvt rn|rz ?relu@70/80 ?satfinite@81/53 f16 f32 : =~0 ~1",
	"cvt @70/80 rn|rz ?relu ?satfinite@81/80 bf16 f32 : =0 1",
	"cvt @70/80 rn|rz ?relu ?satfinite@81/80 f16x2 f32 : =~0 ~1 ~1",
	"cvt @70/80 rn|rz ?relu ?satfinite@81/80 bf16x2 f32 : =0 1 1",
	"cvt @87/100a/103a rs ?relu ?satfinite f16x2|bf16x2 f32 : =0 1 1 b32",
	"cvt @70/80 rna ?satfinite@81/80 tf32 f32 : =0 1",
	"cvt @78/90 rn|rz ?relu ?satfinite@86/100 tf32 f32 : =0 1",
#define FP8_CONVERSIONS(need)                                        \
	"cvt " need " rn satfinite ?relu " FP8 " f32 : =0 1 1",      \
	"cvt " need " rn satfinite ?relu " FP8 " f16x2 : =0 1",      \
	"cvt " need " rn ?relu f16x2 " FP8 " : =0 1"
	FP8_CONVERSIONS("@78/90"),
	FP8_CONVERSIONS("@81/89"),
	"cvt @86" ANY_FAMILY " rn satfinite ?relu " FP6 "|e2m1x2 f32 : =0 1 1",
	"cvt @86" ANY_FAMILY " rn ?relu f16x2 " FP6 "|e2m1x2 : =0 1",
	"cvt @87/100a/103a rs satfinite ?relu e4m3x4|e5m2x4|e2m3x4|e3m2x4|e2m1x4 f32 : =0 1*4 b32",
	"cvt @86" ANY_FAMILY " rz|rp ?satfinite ue8m0x2 f32 : =0 1 1",
	"cvt @86" ANY_FAMILY " rz|rp ?satfinite ue8m0x2 bf16x2 : =0 1",
	"cvt @86" ANY_FAMILY " rn bf16x2 ue8m0x2 : =0 1",
	"cvt.pack @65/72 sat u16|s16 s32 : =~u32 ~1 ~1",
	"cvt.pack @65/72 sat u8|s8|u4@65/75|s4@65/75|u2@65/75|s2@65/75 s32 b32 : =~u32 ~1 ~1 ~2",

	SCALAR_VIDEO THREE_WORDS " ?sat : =u32 .u32 .u32",
	SCALAR_VIDEO THREE_WORDS " ?sat add|min|max : =u32 .u32 .u32 u32",
	SCALAR_VIDEO THREE_WORDS " ?sat : =.u32 .u32 .u32 u32",
	"vshl|vshr " TWO_WORDS " u32 ?sat clamp|wrap : =u32 .u32 .u32",
	"vshl|vshr " TWO_WORDS " u32 ?sat clamp|wrap add|min|max : =u32 .u32 .u32 u32",
	"vshl|vshr " TWO_WORDS " u32 ?sat clamp|wrap : =.u32 .u32 .u32 u32",
	"vmad " THREE_WORDS " ?sat ?shr7|shr15 : =u32 -.u32 -.u32 -u32",
	"vmad " THREE_WORDS " po ?sat ?shr7|shr15 : =u32 .u32 .u32 u32",
	"vset " TWO_WORDS " " ORDERED " : =u32 .u32 .u32",
	"vset " TWO_WORDS " " ORDERED " add|min|max : =u32 .u32 .u32 u32",
	"vset " TWO_WORDS " " ORDERED " : =.u32 .u32 .u32 u32",
	VIDEO("2") THREE_WORDS " ?sat|add : =..u32 ..u32 ..u32 u32",
	"vset2 @30/30 " TWO_WORDS " " ORDERED " ?add : =..u32 ..u32 ..u32 u32",
	VIDEO("4") THREE_WORDS " ?sat|add : =....u32 ....u32 ....u32 u32",
	"vset4 @30/30 " TWO_WORDS " " ORDERED " ?add : =....u32 ....u32 ....u32 u32",

	"bra ?uni : label",
	"brx.idx @60/30 ?uni : ^u32 targets",
	"call ?uni :",
	"ret ?uni :",
	"exit|trap|brkpt :",
	"nanosleep @62/70 u32 : 0",
	"pmevent : #0-15",
	"pmevent @30/20 mask : #0-65535",
	"setmaxnreg.inc|setmaxnreg.dec @80/90a" ANY_FAMILY " sync aligned u32 : #24-256%8",
	"griddepcontrol @78/90 launch_dependents|wait :",
	"stacksave @73/52 u32|u64 : =0",
	"stackrestore @73/52 u32|u64 : ^0",
	"alloca @73/52 u32|u64 : =0 0 ?#",

#define BARRIERS(name, rest)                                                              \
	name "|" name ".cta@78/20 " rest " sync : u32#0-15 ?" THREADS,                    \
	name ".arrive|" name ".cta.arrive@78/20 " rest " : u32#0-15 u32#32-4294967295%32", \
	name ".red|" name ".cta.red@78/20 " rest " popc u32 : =0 u32#0-15 ?" THREADS " pred", \
	name ".red|" name ".cta.red@78/20 " rest " and|or pred : =0 u32#0-15 ?" THREADS " pred"
	BARRIERS("bar", ""),
	BARRIERS("barrier", "@60/30 ?aligned"),
	"bar.warp @60/30 sync : u32",
	"barrier.cluster.arrive @78/90 ?release@80/90|relaxed@80/90 ?aligned :",
	"barrier.cluster.wait @78/90 ?acquire@80/90 ?aligned :",
	"shfl @30/30 @<64/70 up|down|bfly|idx b32 : =0|?=pred 0 0 0",
	"shfl @60/30 sync up|down|bfly|idx b32 : =0|?=pred 0 0 0 u32",
	"vote @<64/70 all|any|uni pred : =0 0",
	"vote @<64/70 ballot b32 : =0 pred",
	"vote @60/30 sync all|any|uni pred : =0 0 u32",
	"vote @60/30 sync ballot b32 : =0 pred u32",
	"match @60/70 any sync b32|b64 : =u32 0 u32",
	"match @60/70 all sync b32|b64 : _=u32|?_=pred 0 u32",
	"activemask @62/30 b32 : =0",
	"redux @70/80 sync add|min|max " WORD " : =0 0 u32",
	"redux @70/80 sync and|or|xor b32 : =0 0 u32",
	"redux @86/100f sync min|max ?abs ?NaN f32 : =0 0 u32",
	"elect @80/90 sync : _=u32|=pred u32",
	"clusterlaunchcontrol.try_cancel.async @86/100 ?shared::cta mbarrier::complete_tx::bytes"
		" ?multicast::cluster::all@86" ANY_FAMILY " b128 : [0] [0]",
	"clusterlaunchcontrol.query_cancel @86/100 is_canceled pred b128 : =0 ^1",
	"clusterlaunchcontrol.query_cancel @86/100 get_first_ctaid v4 b32 b128 : _=0*4 ^1",
	"clusterlaunchcontrol.query_cancel @86/100"
		" get_first_ctaid::x|get_first_ctaid::y|get_first_ctaid::z b32 b128 : =0 ^1",
	NULL,
};
/* clang-format on */
