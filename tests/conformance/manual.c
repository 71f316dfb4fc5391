// SPDX-License-Identifier: MIT
/*
 * The forms past compute capability 9.0, which no recorded GPU has run. They are held against the
 * PTX manual. Where older PTX can say what the manual does, that follows MEANS, and the recording
 * has its results. The others have a model in C.
 */
#include "conformance.h"

#define NARROWS(text) { .pattern = text, .model = model_narrowing }
#define WIDENS(text) { .pattern = text, .model = model_widening }

#define ROUND "(.rn|.rz|.rm|.rp)"
#define PAIRS "mov.b64 %w0, {$a:f32, $b:f32}; mov.b64 %w1, {$b:f32, $c:f32}; "
#define UNPAIR "; mov.b64 $x:f32*2, %w0"
/* One round of a butterfly over the warp. */
#define ACROSS(distance) "shfl.sync.bfly.b32 %t0, $x, " #distance ", 31, -1; #1#2.f32 $x, $x, %t0"
#define ACROSS_WARP ACROSS(1) "; " ACROSS(2) "; " ACROSS(4) "; " ACROSS(8) "; " ACROSS(16)

/* clang-format off */
const struct row manual_rows[] = {
	ROW("(min|max)(|.ftz)(|.NaN).f32 $x, $a, $b, $c" MEANS
	    "#1#2#3.f32 %t0, $a, $b; #1#2#3.f32 $x, %t0, $c"),
	ROW("(min|max)(|.ftz)(|.NaN).abs.f32 $x, $a, $b, $c" MEANS
	    "and.b32 %t0, $a, 0x7fffffff; and.b32 %t1, $b, 0x7fffffff; and.b32 %t2, $c, 0x7fffffff; "
	    "#1#2#3.f32 %t0, %t0, %t1; #1#2#3.f32 $x, %t0, %t2"),
	ROW(PAIRS "(add|sub|mul)(|.rz|.rp)(|.ftz).f32x2 %w0, %w0, %w1" UNPAIR MEANS
	    "#1#2#3.f32 %x0, $a, $b; #1#2#3.f32 %x1, $b, $c"),
	ROW(PAIRS "fma" ROUND "(|.ftz).f32x2 %w0, %w0, %w1, %w1" UNPAIR MEANS
	    "fma#1#2.f32 %x0, $a, $b, $b; fma#1#2.f32 %x1, $b, $c, $c"),
	ROW("(add|sub)(|.rm)(|.sat).f32.(f16|bf16) $x:f32, $a, $b:f32" MEANS
	    "cvt.f32.#4 %t0, $a; #1#2#3.f32 $x, %t0, $b"),
	ROW("fma(.rn|.rz)(|.sat).f32.(f16|bf16) $x:f32, $a, $b, $c:f32" MEANS
	    "cvt.f32.#3 %t0, $a; cvt.f32.#3 %t1, $b; fma#1#2.f32 $x, %t0, %t1, $c"),
	WARP("redux.sync.(min|max)(|.NaN).f32 $x, $a, -1" MEANS "mov.b32 $x, $a; " ACROSS_WARP),
	WARP("redux.sync.(min|max).abs(|.NaN).f32 $x, $a, -1" MEANS
	     "and.b32 $x, $a, 0x7fffffff; " ACROSS_WARP),
	ROW("cvt(.rn|.rz).satfinite(|.relu).tf32.f32 $x, $a" MEANS
	    "min.NaN.f32 %t0, $a, 0f7f7fe000; max.NaN.f32 %t0, %t0, 0fff7fe000; cvt#1#2.tf32.f32 $x, %t0"),

	ROW("st(|.global|.volatile.global).v4.b64 [%global], $a*4; ld.global.v4.b32 $x*4, [%global]; "
	    "ld.global.v4.b32 $y*4, [%global+16]" MEANS
	    "mov.b64 {%x0, %x1}, %a0; mov.b64 {%x2, %x3}, %a1; mov.b64 {%y0, %y1}, %a2; mov.b64 {%y2, %y3}, %a3"),
	ROW("st.global(|.L2::evict_last).v8.b32 [%global], $a*8; ld(|.global|.relaxed.gpu).v4.b64 $x*4, [%global]" MEANS
	    "mov.b64 %x0, {%a0, %a1}; mov.b64 %x1, {%a2, %a3}; mov.b64 %x2, {%a4, %a5}; mov.b64 %x3, {%a6, %a7}"),
	ROW("st.global.v2.b64 [%global], $a*2; st.global.v2.b64 [%global+16], $b*2; "
	    "ld.global.v8.f32 $x*8, [%global]" MEANS
	    "mov.b64 {%x0, %x1}, %a0; mov.b64 {%x2, %x3}, %a1; mov.b64 {%x4, %x5}, %b0; mov.b64 {%x6, %x7}, %b1"),
	ROW("st.global.v4.b64 [%global], $a*4; ld.global.v4.b64 {_, $x, _, $y}, [%global]" MEANS
	    "mov.b64 $x, %a1; mov.b64 $y, %a3"),
	ROW("st.global.v4.b64 [%global], {$a, $a, $a, $a}; st.global.v4.b64 [%global], {_, $b, _, $c}; "
	    "ld.global.v4.b64 $x*4, [%global]" MEANS
	    "mov.b64 %x0, $a; mov.b64 %x1, $b; mov.b64 %x2, $a; mov.b64 %x3, $c"),

	NARROWS("cvt.rn.satfinite(|.relu).(e2m3x2|e3m2x2).f32 $x:b16, $a, $b"),
	NARROWS("cvt.rn.satfinite(|.relu).e2m1x2.f32 %byte, $a, $b; cvt.u16.u8 $x:b16, %byte"),
	NARROWS("cvt(.rz|.rp)(|.satfinite).ue8m0x2.f32 $x:b16, $a, $b"),
	NARROWS("cvt(.rz|.rp)(|.satfinite).ue8m0x2.bf16x2 $x:b16, $a"),
	NARROWS("and.b32 %t0, $c:b32, 0x1fff1fff; cvt.rs(|.relu)(|.satfinite).f16x2.f32 $x:b32, $a, $b, %t0"),
	NARROWS("mov.b32 %t0, $c; cvt.rs(|.relu)(|.satfinite).bf16x2.f32 $x:b32, $a, $b, %t0"),
	NARROWS("mov.b32 %t0, $c; cvt.rs(|.relu).satfinite.(e4m3x4|e5m2x4|e2m3x4|e3m2x4).f32 $x:b32, $a*4, %t0"),
	NARROWS("mov.b32 %t0, $c; cvt.rs(|.relu).satfinite.e2m1x4.f32 $x:b16, $a*4, %t0"),
	WIDENS("and.b16 %h0, $a, 0x3f3f; cvt.rn(|.relu).f16x2.(e2m3x2|e3m2x2) $x:b32, %h0"),
	WIDENS("cvt.u8.u16 %byte, $a; cvt.rn(|.relu).f16x2.e2m1x2 $x:b32, %byte"),
	WIDENS("cvt.rn.bf16x2.ue8m0x2 $x:b32, $a:b16"),
	{},
};
/* clang-format on */
