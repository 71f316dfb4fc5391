// SPDX-License-Identifier: MIT
/*
 * The instruction forms that the recorded GPU has. A row is PTX, in which
 *
 *	(x|y)		stands for each of its choices, and #N repeats the choice of the Nth group;
 *	$a to $d	are inputs, and $x and $y outputs, of the type that ends the opcode;
 *	$a:TYPE*N	has another type, and is a vector of N registers (either part may be left out);
 *	%global, %shared, %warp_global and %warp_shared
 *			point to the thread's 32 bytes of memory, and to those of its warp's lane 0;
 *	%mask, %lane	are the lanes that run the form, and the thread's own;
 *	%byte, %h0-1, %t0-3, %w0-1, %o0-2 and %q0-1
 *			are temporaries of 8, 16, 32, 64 and 128 bits, and predicates.
 *
 * A new or changed form needs a new recording.
 */
#include "conformance.h"

#define INT "(s16|u16|s32|u32|s64|u64)"
#define ANY_INT "(s8|u8|s16|u16|s32|u32|s64|u64)"
#define BITS "(b16|b32|b64)"
#define ROUND "(.rn|.rz|.rm|.rp)"
#define ROUND_INT "(.rni|.rzi|.rmi|.rpi)"
#define FCMP "(eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan)"
/* Leaves 1 or a little less in %t0, and the smallest normal value or the next in %t1. */
#define JUST_BELOW_ONE                                       \
	"and.b32 %t0, $a, 3; sub.u32 %t0, 0x3f800000, %t0; " \
	"and.b32 %t1, $b, 0x80000001; or.b32 %t1, %t1, 0x800000; "
/* Leaves NaNs in %t0, among them the one with which a tensor copy fills what is out of bounds. */
#define OFTEN_OUT_OF_BOUNDS "lop3.b32 %t0, $a, 0x80098009, 0x7ff67ff6, 0xea; "
/* These fill 16 bytes of memory from two inputs, and read them back. */
#define FILL_FLOATS "st.global.v4.f32 [%global], {$a, $b, $b, $a}; "
#define FILL_PAIRS "st.global.v4.b32 [%global], {$a:(f16x2|bf16x2), $b:#1, $b, $a}; "
#define FILL_HALVES                                                    \
	"st.global.v4.b16 [%global], {$a:(f16|bf16), $b:#1, $b, $a}; " \
	"st.global.v4.b16 [%global+8], {$b, $b, $a, $a}; "
#define READ_WORDS "; ld.global.v4.b32 $y*4, [%global]"
#define SYNC "bar.warp.sync %mask; "
#define MMA "mma.sync.aligned."
#define WMMA_SHAPE "(m16n16k16|m32n8k16|m8n32k16)"
/* Fills the warp's shared memory, or empties it and reads it back. */
#define FILL "st.shared.v4.b32 [%shared], $a*4; st.shared.v4.b32 [%shared+16], $b*4; " SYNC
#define CLEAR                                                      \
	"mov.b64 %w0, 0; st.shared.v2.b64 [%shared], {%w0, %w0}; " \
	"st.shared.v2.b64 [%shared+16], {%w0, %w0}; " SYNC
#define READ SYNC "ld.shared.v4.b32 $x*4, [%shared]; ld.shared.v4.b32 $y*4, [%shared+16]"
#define WMMA_LOAD(what, type, result) \
	WARP(FILL "wmma.load." what ".shared." type " $x:b32*" #result ", [%warp_shared]")
#define WMMA_STORE(shape, type, count)                                          \
	WARP(CLEAR "wmma.store.d.sync.aligned.(row|col)." shape ".shared." type \
		   " [%warp_shared], $a:b32*" #count "; " READ)

/* clang-format off */
const struct row gpu_rows[] = {
	/* Integers */
	ROW("(add|sub|min|max|mul.lo|mul.hi|div|rem)." INT " $x, $a, $b"),
	ROW("(add|sub).sat.s32 $x, $a, $b"),
	ROW("(add|min|max).(s16x2|u16x2) $x, $a, $b"),
	ROW("(min|max).relu.(s32|s16x2) $x, $a, $b"),
	ROW("(abs|neg).(s16|s32|s64) $x, $a"),
	ROW("(mad.lo|mad.hi|sad)." INT " $x, $a, $b, $c"),
	ROW("(mad.hi|mad24.hi).sat.s32 $x, $a, $b, $c"),
	ROW("mul.wide.(s|u)16 $x:b32, $a, $b"),
	ROW("mul.wide.(s|u)32 $x:b64, $a, $b"),
	ROW("mad.wide.(s|u)16 $x:b32, $a, $b, $c:b32"),
	ROW("mad.wide.(s|u)32 $x:b64, $a, $b, $c:b64"),
	ROW("mul24.(lo|hi).(s32|u32) $x, $a, $b"),
	ROW("mad24.(lo|hi).(s32|u32) $x, $a, $b, $c"),
	ROW("(dp4a|dp2a.lo|dp2a.hi).(s32|u32).(s32|u32) $x, $a, $b, $c"),
	ROW("(div|rem|mul.lo|mul.hi).(s32|u32|s64|u64) $x, $a, (1|8|7|-1|-16|1000)"),
	ROW("(add|mul.lo|min|div).(s16|u16) $x, $a, (5|-3)"),
	ROW("mul.wide.(s32|u32) $x:b64, $a, (4|-4)"),
	ROW("add.u16 %h0, $a, $b; (shr.u16|shr.s16) $x, %h0, 3; cvt.u32.(s|u)16 $y:b32, %h0"),

	/* Carries */
	ROW("(add|sub).cc.(u32|s32|u64) $x, $a, $b; #1c.#2 $y, $c, $d"),
	ROW("(add|sub).cc.(u32|u64) $x, $a, $b; (add|sub)c.cc.#2 $x, $c, $d; addc.#2 $y, 0, 0"),
	ROW("mad.(lo|hi).cc.(u32|s32|u64|s64) $x, $a, $b, $c; madc.hi.#2 $y, $a, $b, $d"),
	ROW("add.cc.(u32|u64) $x, $d, $d; madc.(lo|hi).cc.#1 $x, $a, $b, $c; addc.#1 $y, 0, 0"),

	/* Logic and bit fields */
	ROW("(and|or|xor).(pred|b16|b32|b64) $x, $a, $b"),
	ROW("not.(pred|b16|b32|b64) $x, $a"),
	ROW("cnot." BITS " $x, $a"),
	ROW("(and|or|xor).(b32|b64) $x, $a, (31|-32|0)"),
	ROW("lop3.b32 $x, $a, $b, $c, (0|0x1e|0x80|0x96|0xca|0xe8|0xfe|0xff)"),
	ROW("lop3.(and|or).b32 $x|$y:pred, $a, $b, $c, (0x80|0x1e), $d:pred"),
	ROW("lop3.(and|or).b32 _|$x:pred, $a, $b, 0, 0xc0, (|!)$c:pred"),
	ROW("shl." BITS " $x, $a, $b:count"),
	ROW("shr.(b16|b32|b64|s16|u16|s32|u32|s64|u64) $x, $a, $b:count"),
	ROW("(shl.b|shr.u|shr.s)(16|32|64) $x, $a, (0|2|31|32|64)"),
	ROW("shf.(l|r).(wrap|clamp).b32 $x, $a, $b, $c:count"),
	ROW("shf.(l|r).wrap.b32 $x, $a, $a, (7|$b:count)"),
	ROW("prmt.b32(|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16) $x:b32, $a:b32, $b:b32, $c:b32"),
	ROW("prmt.b32 $x, $a, $b, (0x0123|0x7531|0x9a8c)"),
	ROW("bfe.(s32|u32|s64|u64) $x, $a, $b:count, $c:count"),
	ROW("bfe.(s32|u32|s64|u64) $x, $a, (4|28|31), (0|8|32)"),
	/* Not s32, for which NVIDIA's assembler loses the source when the literal is past bit 31. */
	ROW("bfe.(u32|s64|u64) $x, $a, (40|70), 8"),
	ROW("bfi.(b32|b64) $x, $a, $b, $c:count, $d:count"),
	ROW("bfi.(b32|b64) $x, ($a|0x35), $b, (0|28|60), (0|8)"),
	ROW("(popc|clz).(b32|b64) $x:b32, $a"),
	ROW("brev.(b32|b64) $x, $a"),
	ROW("bfind(|.shiftamt).(s32|u32|s64|u64) $x:b32, $a"),
	ROW("and.b32 %t0, $b, 31; rem.s32 %t1, $c, 34; fns.b32 $x, $a, %t0, %t1"),
	ROW("bmsk.(clamp|wrap).b32 $x, $a:count, $b:count"),
	ROW("szext.(clamp|wrap).(s32|u32) $x, $a, $b:count"),

	/* Video */
	ROW("(vadd|vsub|vabsdiff|vmin|vmax).(s32.s32.s32|u32.u32.u32|s32.u32.s32|u32.s32.u32)(|.sat) "
	    "$x:b32, $a:b32, $b:b32"),
	ROW("(vadd|vabsdiff).(s32.s32.s32|u32.u32.u32)(|.sat).(add|min|max) "
	    "$x:b32, $a:b32(|.b2), $b:b32, $c:b32"),
	ROW("(vsub|vmax).(s32|u32).s32.u32(|.sat) $x:b32.(b0|b1|b3|h0|h1), $a:b32.h0, $b:b32.b3, $c:b32"),
	ROW("(vshl|vshr).(s32.s32|u32.u32|u32.s32).u32(|.sat).(clamp|wrap) $x:b32, $a:b32, $b:count"),
	ROW("(vshl|vshr).u32.u32.u32.(clamp|wrap).add $x:b32, $a:b32.b1, $b:b32.b0, $c:b32"),
	ROW("vmad.(s32.s32.s32|u32.u32.u32|s32.u32.s32)(|.po)(|.sat)(|.shr7|.shr15) "
	    "$x:b32, $a:b32.h0, $b:b32, $c:b32"),
	ROW("vmad.s32.(s32.s32|u32.u32)(|.sat) $x:b32, (-|)$a:b32, $b:b32.b1, $c:b32"),
	ROW("vmad.s32.(s32.s32|u32.u32)(|.sat) $x:b32, $a:b32, $b:b32, -$c:b32"),
	ROW("(vsub|vmin|vabsdiff).(s32.u32.u32|u32.s32.s32)(|.sat).(min|max) $x:b32, $a:b32, $b:b32, $c:b32"),
	ROW("vset.(s32|u32).(s32|u32).(lt|ne|ge) $x:b32, $a:b32, $b:b32.h1"),
	ROW("vset.(s32.u32|u32.s32).gt.(add|max) $x:b32, $a:b32, $b:b32, $c:b32"),
	ROW("v(add|sub|avrg|absdiff|min|max)(2|4).(s32.s32.s32|u32.u32.u32)(|.sat|.add) "
	    "$x:b32, $a:b32, $b:b32, $c:b32"),
	ROW("v(add|avrg)2.s32.u32.s32(|.sat|.add) $x:b32.(h0|h1), $a:b32.h21, $b:b32.h03, $c:b32"),
	ROW("v(sub|max)4.u32.s32.u32(|.sat|.add) $x:b32.b310, $a:b32.b7250, $b:b32.b1146, $c:b32"),
	ROW("vset(2|4).(s32.s32|u32.u32).(eq|ne|lt|le|gt|ge)(|.add) $x:b32, $a:b32, $b:b32, $c:b32"),

	/* Comparison and selection */
	ROW("setp.(eq|ne|lt|le|gt|ge)." INT " $x:pred, $a, $b"),
	ROW("setp.(lo|ls|hi|hs).(u16|u32|u64) $x:pred, $a, $b"),
	ROW("setp.(eq|ne)." BITS " $x:pred, $a, ($b|-1)"),
	ROW("setp.(lt|ge)." INT " $x:pred, $a, (100|-100)"),
	ROW("setp." FCMP "(.f32|.f64|.f16|.ftz.f16|.bf16) $x:pred, $a, $b"),
	/* NVIDIA's assembler drops .ftz when it merges setp with the mask's predicate. */
	ROW("setp." FCMP ".ftz.f32 %q1, $a, $b; selp.b32 $x, 7, 9, %q1"),
	ROW("setp.lt.(s32|f32|f64|f16x2|bf16x2) $x:pred|$y:pred, $a, $b"),
	ROW("setp.le.(and|or|xor).(s32|f32|f16x2) $x:pred|$y:pred, $a, $b, (|!)$c:pred"),
	ROW("set.(lt|ne).(u32|s32|f32).(s16|u32|s64|f32|f64) $x:#2, $a, $b"),
	ROW("set.gtu.(and|xor).ftz.(u32|f32).f32 $x:#2, $a, $b, !$c:pred"),
	ROW("set.(lt|neu).(f16|bf16).(f16|f32|f64) $x:#2, $a, $b"),
	ROW("set.ge.(f16|bf16).(s16|u32) $x:#1, $a, $b"),
	ROW("set.(eq|geu).(u16|s16|u32|s32).(f16|bf16) $x:#2, $a, $b"),
	ROW("set.(eq|ltu)(|.ftz).(f16x2|u32).f16x2 $x:#3, $a, $b"),
	ROW("set.(eq|ltu).(bf16x2|s32).bf16x2 $x:#2, $a, $b"),
	ROW("selp.(b16|s32|f32|u64|f64) $x, $a, $b, (|!)$c:pred"),
	ROW("slct.(b16|u32|f64).s32 $x:#1, $a:#1, $b:#1, $c"),
	ROW("slct(|.ftz).(b32|u64).f32 $x:#2, $a:#2, $b:#2, $c"),
	ROW("testp.(finite|infinite|number|notanumber|normal|subnormal).(f32|f64) $x:pred, $a"),
	ROW("copysign.(f32|f64) $x, $a, $b"),

	/* f32 and f64 */
	ROW("(add|sub|mul)(|.rn|.rz|.rm|.rp)(|.ftz)(|.sat).f32 $x, $a, $b"),
	ROW("fma" ROUND "(|.ftz)(|.sat).f32 $x, $a, $b, $c"),
	ROW("mad(.rn|.rz).(f32|f64) $x, $a, $b, $c"),
	ROW("div" ROUND "(|.ftz).f32 $x, $a, $b"),
	ROW("(rcp|sqrt)" ROUND "(.f32|.ftz.f32|.f64) $x, $a"),
	ROW("rcp(.rn|.rz).ftz.f64 $x, $a"),
	ROW("(abs|neg)(.f32|.ftz.f32|.f64) $x, $a"),
	ROW("(min|max)(|.ftz)(|.NaN)(|.xorsign.abs).f32 $x, $a, $b"),
	ROW("(add|sub|mul|div)" ROUND ".f64 $x, $a, $b"),
	ROW("fma" ROUND ".f64 $x, $a, $b, $c"),
	ROW("(min|max).f64 $x, $a, $b"),
	ROW("(add|mul|div).rn.f32 $x, $a, (0f40400000|0f3e800000)"),
	/* Results at the edge of the normal range, where it matters when flushing happens. */
	ROW(JUST_BELOW_ONE "mul" ROUND ".ftz.f32 $x, %t0, %t1"),
	ROW(JUST_BELOW_ONE "fma" ROUND ".ftz.f32 $x, %t0, %t1, 0f80000000"),
	ROW(JUST_BELOW_ONE "or.b32 %t1, %t1, 0x7fffff; and.b32 %t0, $a, 1; add.u32 %t0, %t0, 0x40000000; "
	    "div" ROUND ".ftz.f32 $x, %t1, %t0"),
	ROW("and.b16 %h0, $a, 3; sub.u16 %h0, 0x3c00, %h0; and.b16 %h1, $b, 0x8001; or.b16 %h1, %h1, 0x400; "
	    "mul(|.ftz).f16 $x, %h0, %h1"),
	ROW("div.(approx|full)(|.ftz).f32 $x, $a, $b"),
	ROW("rcp.approx(|.ftz).f32 $x, $a"),
	ROW("sqrt.approx(|.ftz).f32 $x, $a"),
	ROW("rsqrt.approx(|.ftz).f32 $x, $a"),
	ROW("sin.approx(|.ftz).f32 $x, $a"),
	ROW("cos.approx(|.ftz).f32 $x, $a"),
	ROW("ex2.approx(|.ftz).f32 $x, $a"),
	ROW("lg2.approx(|.ftz).f32 $x, $a"),
	ROW("tanh.approx.f32 $x, $a"),
	ROW("rcp.approx.ftz.f64 $x, $a"),
	ROW("rsqrt.approx.ftz.f64 $x, $a"),
	ROW("rsqrt.approx.f64 $x, $a"),
	/* NVIDIA's assembler fuses the product that ends these, and folds them where it can. */
	ROW("div.(approx|full)(|.ftz).f32 %t0, $a, $b; (add|sub)#2.f32 $x, $c, %t0"),
	ROW("div.(approx|full)(|.ftz).f32 $x, $a, (0f40400000|0f3fd55556|0f7f000001|0f00012345)"),
	ROW("(rcp|rsqrt|sqrt|ex2|lg2|sin|cos).approx(|.ftz).f32 %t0, (0f3fd55556|0f41200000); "
	    "xor.b32 $x, $a, %t0"),

	/* f16 and bf16 */
	ROW("(add|sub|mul)(|.ftz)(|.sat).(f16|f16x2) $x, $a, $b"),
	ROW("(add|sub|mul).rn.(bf16|bf16x2) $x, $a, $b"),
	ROW("fma.rn(|.ftz)(|.sat|.relu).(f16|f16x2) $x, $a, $b, $c"),
	ROW("fma.rn(|.relu).(bf16|bf16x2) $x, $a, $b, $c"),
	ROW("fma.rn.oob(|.relu).(f16|bf16|f16x2|bf16x2) $x, $a, $b, $c"),
	ROW(OFTEN_OUT_OF_BOUNDS "fma.rn.oob(|.relu).(f16x2|bf16x2) $x, "
	    "(%t0, $b, $c|$b, %t0, $c|$b, $c, %t0)"),
	ROW(OFTEN_OUT_OF_BOUNDS "cvt.u16.u32 %h0, %t0; fma.rn.oob.(f16|bf16) $x, $b, %h0, $c"),
	ROW("(abs|neg)(.f16|.ftz.f16|.f16x2|.ftz.f16x2|.bf16|.bf16x2) $x, $a"),
	ROW("(min|max)(|.ftz)(|.NaN)(|.xorsign.abs).(f16|f16x2) $x, $a, $b"),
	ROW("(min|max)(|.NaN)(|.xorsign.abs).(bf16|bf16x2) $x, $a, $b"),
	ROW("ex2.approx.(f16|f16x2) $x, $a"),
	ROW("ex2.approx.ftz.(bf16|bf16x2) $x, $a"),
	ROW("tanh.approx.(f16|f16x2) $x, $a"),
	ROW("tanh.approx.(bf16|bf16x2) $x, $a"),

	/* Conversions */
	ROW("cvt." ANY_INT "." ANY_INT " $x:#1, $a"),
	ROW("cvt.sat.(s8|u8).(s16|u16|s32|u32|s64|u64) $x:#1, $a"),
	ROW("cvt.sat.(s16|u16).(s32|u32|s64|u64) $x:#1, $a"),
	ROW("cvt.sat.(s32|u32).(s64|u64) $x:#1, $a"),
	ROW("cvt.sat.(u8|u16|u32|u64).(s8) $x:#1, $a"),
	ROW("cvt.sat.(u16|u32|u64).s16 $x:#1, $a"),
	ROW("cvt.sat.(u32|u64).s32 $x:#1, $a"),
	ROW("cvt.sat.s(8|16|32|64).u#1 $x:b#1, $a"),
	ROW("cvt.sat.u64.s64 $x, $a"),
	ROW("cvt.(s8|u8|s16|u16|s32|u32).(s8|u16|s32) $x:(b32|b64), $a:b64"),
	ROW("cvt" ROUND ".(f16|f32|f64)." ANY_INT " $x:#2, $a"),
	ROW("cvt" ROUND ".bf16.(s16|u16|s32|u32|s64|u64) $x:bf16, $a"),
	ROW("cvt.rn.sat.(f16|f32|f64).(s32|u64) $x:#1, $a"),
	ROW("cvt" ROUND_INT "." ANY_INT "(.f16|.f32|.f64) $x:#2, $a"),
	ROW("cvt" ROUND_INT ".(s16|u16|s32|u32|s64|u64).bf16 $x:#2, $a"),
	ROW("cvt(.rmi|.rpi).ftz(|.sat).(s16|s32|u32|s64|u64).f32 $x:#3, $a"),
	ROW("cvt.rzi.(s8|u8|s16|u16).f32 $x:b32, $a"),
	ROW("cvt(|.rni|.rzi|.rmi|.rpi)(|.ftz)(|.sat).f32.f32 $x, $a"),
	ROW("cvt(|.rni|.rzi|.rmi|.rpi)(|.sat).(f16|f64).#3 $x, $a"),
	ROW("cvt" ROUND_INT ".bf16.bf16 $x, $a"),
	ROW("cvt(|.ftz)(|.sat).f32.f16 $x:f32, $a"),
	ROW("cvt(|.ftz)(|.sat).f64.f32 $x:f64, $a"),
	ROW("cvt(|.sat).f64.f16 $x:f64, $a"),
	ROW("cvt(.f32|.ftz.f32).bf16 $x:f32, $a"),
	ROW("cvt.f64.bf16 $x:f64, $a"),
	ROW("cvt(.rn|.rp).(f32|f64).bf16 $x:#2, $a"),
	ROW("cvt" ROUND "(|.ftz)(|.sat).f32.f64 $x:f32, $a"),
	ROW("cvt" ROUND "(|.ftz)(|.sat).f16.f32 $x:f16, $a"),
	ROW("cvt" ROUND "(|.sat).f16.f64 $x:f16, $a"),
	ROW("cvt" ROUND ".bf16.(f16|f32|f64) $x:bf16, $a"),
	ROW("cvt" ROUND ".f16.bf16 $x:f16, $a"),
	ROW("cvt(.rn|.rz)(.relu|.satfinite|.relu.satfinite).(f16|bf16).f32 $x:#3, $a"),
	ROW("cvt(.rn|.rz)(|.relu)(|.satfinite).(f16x2|bf16x2).f32 $x:#4, $a, $b"),
	ROW("cvt(.rna|.rna.satfinite|.rn|.rz|.rn.relu).tf32.f32 $x, $a"),
	ROW("cvt.rn.satfinite(|.relu).(e4m3x2|e5m2x2).f32 $x:b16, $a, $b"),
	ROW("cvt.rn.satfinite(|.relu).(e4m3x2|e5m2x2).f32 $x:b16, $a, 0f00000000"),
	ROW("cvt.rn.satfinite(|.relu).(e4m3x2|e5m2x2).f16x2 $x:b16, $a"),
	ROW("cvt.rn(|.relu).f16x2.(e4m3x2|e5m2x2) $x:f16x2, $a:b16"),
	ROW("cvt.pack.sat.(u16|s16).s32 $x, $a, $b"),
	ROW("cvt.pack.sat.(u8|s8|u4|s4|u2|s2).s32.b32 $x, $a, $b, $c"),

	/* Atomics: on a cell of the thread's own, then all lanes on one */
	ROW("st.(global|shared).(u32|s32|u64) [%#1], $a; atom.#1.(add|min|max).#2 $x, [%#1], $b; "
	    "ld.#1.#2 $y, [%#1]"),
	ROW("st.(global|shared).s64 [%#1], $a; atom.#1.(min|max).s64 $x, [%#1], $b; "
	    "ld.#1.s64 $y, [%#1]"),
	ROW("st.(global|shared).u32 [%#1], $a; atom.#1.(inc|dec).u32 $x, [%#1], $b; "
	    "ld.#1.u32 $y, [%#1]"),
	ROW("st.(global|shared).(b32|b64) [%#1], $a; atom.#1.(and|or|xor|exch).#2 $x, [%#1], $b; "
	    "ld.#1.#2 $y, [%#1]"),
	ROW("st.(global|shared)." BITS " [%#1], $a; atom.#1.cas.#2 $x, [%#1], $b, $c; "
	    "ld.#1.#2 $y, [%#1]"),
	ROW("st.(global|shared).(f32|f64) [%#1], $a; atom.#1.add.#2 $x, [%#1], $b; "
	    "ld.#1.#2 $y, [%#1]"),
	ROW("st.(global|shared).(f32|f64|u32) [%#1], $a; red.#1.add.#2 [%#1], $b; ld.#1.#2 $x, [%#1]"),
	ROW("st.(global|shared).b16 [%#1], $a:(f16|bf16); atom.#1.add.noftz.#2 $x, [%#1], $b; "
	    "ld.#1.b16 $y, [%#1]"),
	ROW("st.(global|shared).b32 [%#1], $a:(f16x2|bf16x2); atom.#1.add.noftz.#2 $x, [%#1], $b; "
	    "ld.#1.b32 $y, [%#1]"),
	ROW("st.(global|shared).(u32|s32|u64) [%warp_#1], 77; " SYNC
	    "red.#1.(add|min|max).#2 [%warp_#1], $a; " SYNC "ld.volatile.#1.#2 $x, [%warp_#1]"),
	ROW("st.(global|shared).b32 [%warp_#1], 77; " SYNC
	    "atom.#1.(or|xor).b32 %t0, [%warp_#1], $a; " SYNC "ld.volatile.#1.b32 $x, [%warp_#1]"),
	ROW("st.(global|shared).u32 [%warp_#1], 0; " SYNC "atom.#1.(add|inc).u32 %t0, [%warp_#1], 9; "
	    "redux.sync.add.u32 %t0, %t0, %mask; add.u32 $x, %t0, $a"),
	ROW(FILL_FLOATS "atom.global.add.v2.f32 $x*2, [%global+8], {$a, $b}" READ_WORDS),
	ROW(FILL_FLOATS "atom(|.global).add.v4.f32 $x*4, [%global], {$b, $b, $a, $a}" READ_WORDS),
	ROW(FILL_FLOATS "red.release.gpu.global.add.v4.f32 [%global], {$b, $b, $a, $a}" READ_WORDS),
	ROW(FILL_PAIRS "atom.global.(add|min|max).noftz.v2.#1 $x*2, [%global], {$b, $b}"
	    READ_WORDS),
	ROW(FILL_PAIRS "red.global.(add|max).noftz.v4.#1 [%global], {$b, $b, $a, $a}" READ_WORDS),
	ROW(FILL_HALVES "red.global.(add|min).noftz.v2.#1 [%global+4], {$b, $b}" READ_WORDS),
	ROW(FILL_HALVES "red.global.max.noftz.v4.#1 [%global+8], {$a, $b, $b, $a}" READ_WORDS),
	ROW(FILL_HALVES "atom.global.(add|max).noftz.v8.#1 $x*8, [%global], {$b, $b, $a, $a, $a, $b, $a, $b}" READ_WORDS),

	/* 128 bits */
	ROW("mov.b128 %o0, {$a:b64, $b:b64}; mov.b128 %o1, %o0; mov.b128 $x:b32*4, %o1"),
	ROW("mov.b128 %o0, $a:b32*4; mov.b128 {$x:b64, _}, %o0; mov.b128 {_, $y:b64}, %o0"),
	ROW("mov.b128 %o0, $a:b64*2; st(|.relaxed.gpu|.volatile).(global|shared).b128 [%#2+16], %o0; "
	    "ld.#2.v4.b32 $x*4, [%#2+16]; ld#1.#2.b128 %o1, [%#2+16]; mov.b128 $y:b64*2, %o1"),
	ROW("st.release.sys.v2.b64 [%global], $a*2; ld.acquire.sys.v2.b64 $x*2, [%global]"),
	ROW("st.(global|shared).v2.b64 [%#1], $a*2; mov.b128 %o0, $b:b64*2; atom.#1.exch.b128 %o1, [%#1], %o0; "
	    "mov.b128 $x:b64*2, %o1; ld.#1.v2.b64 $y*2, [%#1]"),
	ROW("st.(global|shared).v2.b64 [%#1], {$a, $b}; mov.b128 %o0, {($a:b64, $b:b64|$c:b64, $b:b64|$a:b64, $c:b64)}; "
	    "mov.b128 %o1, {$c:b64, 7}; atom.#1.cas.b128 %o2, [%#1], %o0, %o1; "
	    "mov.b128 $x:b64*2, %o2; ld.#1.v2.b64 $y*2, [%#1]"),

	/* Across the lanes of a warp */
	ROW("vote.sync.(all|any|uni).pred $x, (|!)$a, %mask"),
	ROW("vote.sync.ballot.b32 $x, (|!)$a:pred, %mask"),
	ROW("match.any.sync.(b32|b64) $x:b32, $a, %mask"),
	ROW("match.all.sync.(b32|b64) $x:b32|$y:pred, $a, %mask"),
	ROW("redux.sync.(add|min|max).(s32|u32) $x, $a, %mask"),
	ROW("redux.sync.(and|or|xor).b32 $x, $a, %mask"),
	WARP("shfl.sync.(up|down|bfly|idx).b32 $x|$y:pred, $a, $b:count, $c, %mask"),
	WARP("shfl.sync.(down|bfly|idx).b32 $x, $a, (1|16|$b:count), (31|0x181f), -1"),
	WARP("shfl.sync.up.b32 $x|$y:pred, $a, (1|16|$b:count), (0|0x1800), -1"),
	ROW("bfind.u32 %t0, %mask; shfl.sync.idx.b32 $x, $a, %t0, 31, %mask"),

	/* Matrices */
	WARP(MMA "m16n8k8.row.col.f32.f16.f16.f32 $x*4, $a:f16x2*2, $b:f16x2*1, $c*4"),
	WARP(MMA "m16n8k8.row.col.f16.f16.f16.f16 $x:b32*2, $a:f16x2*2, $b:f16x2*1, $c:f16x2*2"),
	WARP(MMA "m16n8k16.row.col.f32.(f16|bf16).#1.f32 $x*4, $a:#1x2*4, $b:#1x2*2, $c*4"),
	WARP(MMA "m16n8k16.row.col.f16.f16.f16.f16 $x:b32*2, $a:f16x2*4, $b:f16x2*2, $c:f16x2*2"),
	WARP(MMA "m16n8k8.row.col.f32.bf16.bf16.f32 $x*4, $a:bf16x2*2, $b:bf16x2*1, $c*4"),
	WARP(MMA "m16n8k4.row.col.f32.tf32.tf32.f32 $x*4, $a*2, $b*1, $c*4"),
	WARP(MMA "m16n8k8.row.col.f32.tf32.tf32.f32 $x*4, $a*4, $b*2, $c*4"),
	WARP(MMA "m8n8k4.(row|col).(row|col).f32.f16.f16.f32 $x*8, $a:f16x2*2, $b:f16x2*2, $c*8"),
	WARP(MMA "m8n8k4.row.col.f32.f16.f16.f16 $x:f32*8, $a:f16x2*2, $b:f16x2*2, $c:f16x2*4"),
	WARP(MMA "m8n8k4.(row|col).#1.f16.f16.f16.f16 $x:b32*4, $a:f16x2*2, $b:f16x2*2, $c:f16x2*4"),
	WARP(MMA "m8n8k4.row.col.f64.f64.f64.f64 $x*2, $a*1, $b*1, $c*2"),
	WARP(MMA "m8n8k16.row.col(|.satfinite).s32.(s8|u8).(s8|u8).s32 $x*2, $a*1, $b*1, $c*2"),
	WARP(MMA "m16n8k16.row.col(|.satfinite).s32.(s8.u8|u8.s8).s32 $x*4, $a*2, $b*1, $c*4"),
	WARP(MMA "m16n8k32.row.col(|.satfinite).s32.(s8.s8|u8.u8).s32 $x*4, $a*4, $b*2, $c*4"),
	WARP("movmatrix.sync.aligned.m8n8.trans.b16 $x:b32, $a:b32"),
	WARP(FILL "ldmatrix.sync.aligned.m8n8.x(1|2|4)(|.trans).shared.b16 $x:b32*#1, [%shared+16]"),
	WMMA_LOAD("(a|b).sync.aligned.(row|col)." WMMA_SHAPE, "f16", 8),
	WMMA_LOAD("(a|b).sync.aligned.(row|col).m16n16k16", "bf16", 4),
	WMMA_LOAD("(a.m32n8k16|b.m8n32k16).sync.aligned.(row|col)", "bf16", 8),
	WMMA_LOAD("(a.m8n32k16|b.m32n8k16).sync.aligned.(row|col)", "bf16", 2),
	WMMA_LOAD("(a|b).sync.aligned.(row|col).m16n16k16", "s8", 2),
	WMMA_LOAD("(a.m32n8k16|b.m8n32k16).sync.aligned.(row|col)", "u8", 4),
	WMMA_LOAD("(a.m8n32k16|b.m32n8k16).sync.aligned.(row|col)", "s8", 1),
	WMMA_LOAD("(a|b).sync.aligned.(row|col).m16n16k8", "tf32", 4),
	WARP(FILL "wmma.load.(a|b).sync.aligned.(row|col).m8n8k4.shared.f64 $x*1, [%warp_shared]"),
	WMMA_LOAD("c.sync.aligned.(row|col)." WMMA_SHAPE, "f16", 4),
	WMMA_LOAD("c.sync.aligned.(row|col)." WMMA_SHAPE, "(f32|s32)", 8),
	WMMA_LOAD("c.sync.aligned.(row|col).m16n16k8", "f32", 8),
	WARP(FILL "wmma.load.(a|b).sync.aligned.(row|col).m16n16k16.shared.f16 $x:b32*8, "
	     "[%warp_shared], 24"),
	WARP("st.global.v4.b32 [%global], $a*4; st.global.v4.b32 [%global+16], $b*4; " SYNC
	     "wmma.load.(a|b).sync.aligned.(row|col).m16n16k16(|.global).f16 $x:b32*8, [%warp_global], 32"),
	WARP("wmma.store.d.sync.aligned.(row|col).m16n16k16(|.global).f32 [%warp_global], $a*8, 16; " SYNC
	     "ld.global.v4.b32 $x*4, [%global]; ld.global.v4.b32 $y*4, [%global+16]"),
	WARP(FILL "cvt.u64.u32 %w0, %shared; cvta.shared.u64 %w0, %w0; "
	     "ldmatrix.sync.aligned.m8n8.x2(|.trans).b16 $x:b32*2, [%w0]"),
	WARP(FILL "wmma.load.c.sync.aligned.(row|col).m8n8k4.shared.f64 $x*2, [%warp_shared]"),
	WARP(CLEAR "wmma.store.d.sync.aligned.(row|col).m8n8k4.shared.f64 [%warp_shared], $a*2; " READ),
	WMMA_STORE(WMMA_SHAPE, "f16", 4),
	WMMA_STORE(WMMA_SHAPE, "(f32|s32)", 8),
	WARP("wmma.mma.sync.aligned.(row|col).(row|col)." WMMA_SHAPE ".f32.f32 "
	     "$x*8, $a:f16x2*8, $b:f16x2*8, $c*8"),
	WARP("wmma.mma.sync.aligned.row.col." WMMA_SHAPE ".f16.f16 "
	     "$x:b32*4, $a:f16x2*8, $b:f16x2*8, $c:f16x2*4"),
	WARP("wmma.mma.sync.aligned.row.col.m16n16k16.f16.f32 $x:b32*4, $a:f16x2*8, $b:f16x2*8, $c*8"),
	WARP("wmma.mma.sync.aligned.row.col.m16n16k16.f32.f16 "
	     "$x:f32*8, $a:f16x2*8, $b:f16x2*8, $c:f16x2*4"),
	WARP("wmma.mma.sync.aligned.row.col.m16n16k16.f32.bf16.bf16.f32 "
	     "$x*8, $a:bf16x2*4, $b:bf16x2*4, $c*8"),
	WARP("wmma.mma.sync.aligned.row.col.m32n8k16.f32.bf16.bf16.f32 "
	     "$x*8, $a:bf16x2*8, $b:bf16x2*2, $c*8"),
	WARP("wmma.mma.sync.aligned.row.col.m8n32k16.f32.bf16.bf16.f32 "
	     "$x*8, $a:bf16x2*2, $b:bf16x2*8, $c*8"),
	WARP("wmma.mma.sync.aligned.row.col.m16n16k8.f32.tf32.tf32.f32 $x*8, $a*4, $b*4, $c*8"),
	WARP("wmma.mma.sync.aligned.row.col.m8n8k4(|.rz).f64.f64.f64.f64 $x*2, $a*1, $b*1, $c*2"),
	WARP("wmma.mma.sync.aligned.row.col.m16n16k16.s32.(s8|u8).#1.s32(|.satfinite) "
	     "$x:b32*8, $a:b32*2, $b:b32*2, $c:b32*8"),
	WARP("wmma.mma.sync.aligned.row.col.m32n8k16.s32.s8.s8.s32 $x*8, $a*4, $b*1, $c*8"),
	WARP("wmma.mma.sync.aligned.row.col.m8n32k16.s32.u8.u8.s32 $x*8, $a*1, $b*4, $c*8"),
	{},
};
/* clang-format on */
