// SPDX-License-Identifier: MIT
/*
 * The forms. Beside the notation of the main table,
 *
 *	@d, @a, @b	are the fragments of the first shape and types in the text, and @dN, @aN and
 *			@bN vectors of N registers. The results are in @d, which starts as c;
 *	@e		is metadata;
 *	@A, @B		are descriptors, of every swizzle, with any start and any strides;
 *	@r		is the shared address of a row of 16 bytes, which differs from lane to lane;
 *	@x, @y		are the scales of a and of b;
 *	%base, %odd	are the address of shared memory, and whether the block's number is odd;
 *	%count, %to, %wide and %more
 *			are temporaries.
 *
 * A new or changed form of the first list needs a new recording.
 */
#include "matrix.h"

/* clang-format off */
#define FP8 "(e4m3|e5m2)"
#define SMALL "(e4m3|e5m2|e3m2|e2m3|e2m1)"
#define MMA(name) "mma.sync.aligned.row.col." name " @d, @a, @b, @d"
#define SPARSE(name, selector) "mma.sp.sync.aligned.row.col." name " @d, @a, @b, @d, @e, " selector
#define ORDERED(name, selector) \
	"mma.sp::ordered_metadata.sync.aligned.row.col." name " @d, @a, @b, @d, @e, " selector
#define FENCE "wgmma.fence.sync.aligned; "
#define COMMIT "wgmma.commit_group.sync.aligned; "
#define WAIT(n) "wgmma.wait_group.sync.aligned " #n "; "
#define PRODUCT(name, operands) "wgmma.mma_async.sync.aligned." name " @d, " operands "; "
#define WGMMA(name, operands) FENCE PRODUCT(name, operands) COMMIT WAIT(0)
#define WGMMA_SPARSE(name, operands) \
	FENCE "wgmma.mma_async.sp.sync.aligned." name " @d, " operands "; " COMMIT WAIT(0)
#define STEP(sign) PRODUCT("m64n16k16.f32.f16.f16", "@A, @B, 1, 1, " sign ", 0, 0")
#define STEP_TRANSPOSED PRODUCT("m64n16k16.f32.f16.f16", "@B, @A, 1, 1, 1, 1, 1")
#define THRICE(body) \
	"mov.u32 %count, 0; again: .pragma \"nounroll\"; " body \
	"add.u32 %count, %count, 1; setp.lt.u32 %odd, %count, 3; @%odd bra again; "

const char *const recorded_forms[] = {
	MMA("m16n8k(16|32).(f32|f16)." FP8 "." FP8 ".#2"),
	MMA("(m8n8k32|m16n8k32|m16n8k64)(|.satfinite).s32.(s4|u4).(s4|u4).s32"),
	MMA("(m8n8k128|m16n8k128|m16n8k256).s32.b1.b1.s32.(and|xor).popc"),
	MMA("(m8n8k4|m16n8k4|m16n8k8|m16n8k16).f64.f64.f64.f64(|.rn|.rz|.rm|.rp)"),

	SPARSE("m16n8k16.(f16.f16.f16.f16|f32.f16.f16.f32|f32.bf16.bf16.f32)", "(0|1|2|3)"),
	SPARSE("m16n8k32.(f16.f16.f16.f16|f32.f16.f16.f32|f32.bf16.bf16.f32)", "(0|1)"),
	SPARSE("m16n8k8.f32.tf32.tf32.f32", "(0|1|2|3)"),
	SPARSE("m16n8k16.f32.tf32.tf32.f32", "(0|1)"),
	SPARSE("m16n8k32(|.satfinite).s32.(s8.u8|u8.s8).s32", "(0|1)"),
	SPARSE("m16n8k64(|.satfinite).s32.(s8|u8).(s8|u8).s32", "0"),
	SPARSE("m16n8k64(|.satfinite).s32.(s4.u4|u4.s4).s32", "(0|1)"),
	SPARSE("m16n8k128(|.satfinite).s32.(s4|u4).(s4|u4).s32", "0"),
	SPARSE("m16n8k64.f32." FP8 "." FP8 ".f32", "0"),
	ORDERED("(m16n8k16.f32.f16.f16.f32|m16n8k32.f32.bf16.bf16.f32|m16n8k16.f32.tf32.tf32.f32)", "1"),
	ORDERED("(m16n8k64.s32.s8.s8.s32|m16n8k128.s32.s4.s4.s32|m16n8k64.f32.e4m3.e5m2.f32)", "0"),

	"wmma.mma.sync.aligned.row.col.m8n8k32.s32.(s4|u4).#1.s32(|.satfinite) @d, @a, @b, @d",
	"wmma.mma.(xor|and).popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32 @d, @a, @b, @d",
	"wmma.load.(a.row|b.col).sync.aligned.shared.(m8n8k32.s4|m8n8k32.u4|m8n8k128.b1) @d1, [%base+64](|, 384)",
	"wmma.load.c.sync.aligned.(row|col).(m8n8k32|m8n8k128).shared.s32 @d2, [%base](|, 12)",
	"wmma.store.d.sync.aligned.(row|col).(m8n8k32|m8n8k128).shared.s32 [%base], @d2(|, 12)",

	"stmatrix.sync.aligned.m8n8.x(1|2|4)(|.trans).shared(|::cta).b16 [@r+16], @d#1",
	"cvt.u64.u32 %wide, @r; cvta.shared.u64 %wide, %wide; "
	"stmatrix.sync.aligned.m8n8.x(1|2|4)(|.trans).b16 [%wide], @d#1;",
	"ldmatrix.sync.aligned.m8n8.x(1|2|4)(|.trans).shared::cta.b16 @d#1, [@r+16]",

	WGMMA("m64n16k16.(f16.f16.f16|f32.f16.f16|f32.bf16.bf16)", "@A, @B, %odd, 1, 1, (0|1), (0|1)"),
	WGMMA("m64n24k16.(f16.f16.f16|f32.f16.f16|f32.bf16.bf16)", "@a, @B, 1, 1, 1, (0|1)"),
	WGMMA("m64n(8|40|72|136|256)k16.f32.f16.f16", "@A, @B, 1, 1, 1, 0, (0|1)"),
	WGMMA("m64n8k16.(f16.f16.f16|f32.bf16.bf16)", "@a, @B, (0|1), (1|-1), (1|-1), 0"),
	WGMMA("m64n16k8.f32.tf32.tf32", "(@a|@A), @B, 1, (1|-1), (1|-1)"),
	WGMMA("m64n16k32.(f32|f16)." FP8 "." FP8, "(@a|@A), @B, 1, 1, 1"),
	WGMMA("m64n8k32.(f32|f16).e4m3.e5m2", "@a, @B, %odd, (1|-1), (1|-1)"),
	WGMMA("m64n16k32(|.satfinite).s32.(s8|u8).(s8|u8)", "(@a|@A), @B, 1"),
	WGMMA("m64n48k32.s32.s8.s8", "@A, @B, %odd"),
	WGMMA("m64n16k256.s32.b1.b1.and.popc", "(@a|@A), @B, %odd"),

	WGMMA_SPARSE("m64n16k32.(f16.f16.f16|f32.f16.f16|f32.bf16.bf16)", "@a, @B, @e, (0|1), 1, 1, 1, (0|1)"),
	WGMMA_SPARSE("m64n72k32.f32.f16.f16", "@A, @B, @e, 0, %odd, 1, -1, (0|1), (0|1)"),
	WGMMA_SPARSE("m64n16k16.f32.tf32.tf32", "(@a|@A), @B, @e, (0|1), 1, 1, 1"),
	WGMMA_SPARSE("m64n16k64.(f32|f16)." FP8 "." FP8, "(@a|@A), @B, @e, 0, 1, 1, 1"),
	WGMMA_SPARSE("m64n16k64(|.satfinite).s32.(s8.u8|u8.s8)", "(@a|@A), @B, @e, 0, 1"),

	/* Chains on one accumulator: in a group, across groups, and with a group always in flight. */
	FENCE STEP("1") STEP_TRANSPOSED STEP("-1") COMMIT WAIT(0),
	FENCE STEP("1") COMMIT STEP_TRANSPOSED COMMIT WAIT(0),
	THRICE(FENCE STEP("1") STEP_TRANSPOSED COMMIT WAIT(1)) WAIT(0),
	/* Only counting the groups shows that these are complete. */
	FENCE STEP("1") COMMIT COMMIT WAIT(1),
	THRICE(FENCE STEP("1") COMMIT) COMMIT COMMIT WAIT(2),
	NULL,
};

#define ONE FENCE STEP("1") COMMIT
#define OTHER FENCE STEP_TRANSPOSED COMMIT
#define COPY "mov.b32 %count, %d0; mov.b32 %d0, %d1; mov.b32 %d1, %count; "
#define DOUBLE "add.f32 %d0, %d0, %d0; "
#define ERASE \
	"bar.sync 0; shl.b32 %count, %thread, 2; erase: add.u32 %to, %count, %base; " \
	"st.shared.u32 [%to], 0; add.u32 %count, %count, 512; setp.lt.u32 %more, %count, 2048; " \
	"@%more bra erase; bar.sync 0; "
#define LAG \
	"setp.lt.u32 %more, %thread, 32; @%more bra ahead; " THRICE("nanosleep.u32 1000; ") "ahead: "
#define ERASE_BY_FIRST_WARP \
	"setp.lt.u32 %more, %thread, 32; mad.lo.u32 %to, %thread, 64, %base; " \
	"@%more st.shared.v4.u32 [%to], {0, 0, 0, 0}; "

/*
 * NVIDIA's assembler adds the waits that a program lacks for its registers, so no recording can show
 * the first of these. On a GPU the last is a race.
 */
const char *const equal_forms[][2] = {
	/* Without a wait that covers a product, the registers keep what they had. */
	{ ONE WAIT(0) OTHER, ONE WAIT(0) },
	{ ONE WAIT(0) OTHER OTHER WAIT(2), ONE WAIT(0) },
	{ ONE WAIT(0) FENCE STEP_TRANSPOSED WAIT(0), ONE WAIT(0) },
	{ ONE WAIT(0) THRICE(OTHER) COPY DOUBLE, ONE WAIT(0) COPY DOUBLE },
	{ ONE "@%odd " WAIT(0), "@%odd " STEP("1") COMMIT WAIT(0) },
	/* What a compiler may do before the wait is done to the results. */
	{ ONE COPY COMMIT WAIT(1), ONE WAIT(0) COPY },
	{ ONE DOUBLE COMMIT WAIT(1), ONE WAIT(0) DOUBLE },
	{ ONE "add.u64 %A0, %A0, 1; " WAIT(0) OTHER WAIT(0), ONE WAIT(0) "add.u64 %A0, %A0, 1; " OTHER WAIT(0) },
	{ "@%odd bra past; " ONE "past: " COMMIT WAIT(0), "@%odd bra past; " ONE WAIT(0) "past: " },
	{ ONE "@%odd bra past; " WAIT(0) OTHER "past: " WAIT(0), ONE WAIT(0) "@%odd bra past; " OTHER WAIT(0) "past: " },
	/* One warp's wait is for the reads of all four, however late the others come. */
	{ LAG ONE WAIT(0) ERASE_BY_FIRST_WARP, ONE WAIT(0) },
	/* Shared memory is read until the wait. */
	{ ONE ERASE WAIT(0), ERASE ONE WAIT(0) },
	{},
};

#define SCALES(byte_a, thread_a, byte_b, thread_b) \
	", @x, {" byte_a ", " thread_a "}, @y, {" byte_b ", " thread_b "}"
#define MX8 "kind::mxf8f6f4.block_scale"
#define FP4 ".f32.e2m1.e2m1.f32."

/* No GPU that has these was at hand. */
const char *const manual_forms[] = {
	MMA("m16n8k32.kind::f8f6f4.f32." SMALL "." SMALL ".f32"),
	MMA("m16n8k32.kind::f8f6f4.f16.(e2m1.e2m3|e3m2.e2m1|e4m3.e5m2).f16"),
	ORDERED("m16n8k64.kind::f8f6f4.(f32|f16).(e2m1.e2m3|e3m2.e2m1|e4m3.e5m2).#1", "0"),
	ORDERED("m16n8k64.f16.e4m3.e5m2.f16", "0"),
	MMA("m16n8k32." MX8 "(|.scale_vec::1X).f32.(e4m3.e2m1|e2m3.e5m2).f32.ue8m0") SCALES("(0|3)", "(0|1)", "1", "2"),
	MMA("m16n8k64.kind::mxf4.block_scale(|.scale_vec::2X)" FP4 "ue8m0") SCALES("(0|2)", "1", "2", "(0|3)"),
	MMA("m16n8k64.kind::mxf4nvf4.block_scale.scale_vec::2X" FP4 "ue8m0") SCALES("2", "0", "0", "1"),
	MMA("m16n8k64.kind::mxf4nvf4.block_scale.scale_vec::4X" FP4 "ue4m3") SCALES("0", "(0|1)", "0", "3"),
	ORDERED("m16n8k64." MX8 ".f32.e3m2.e4m3.f32.ue8m0", "0") SCALES("1", "1", "2", "0"),
	ORDERED("m16n8k128.kind::mxf4.block_scale" FP4 "ue8m0", "0") SCALES("2", "0", "0", "1"),
	ORDERED("m16n8k128.kind::mxf4nvf4.block_scale.scale_vec::4X" FP4 "ue4m3", "0") SCALES("0", "1", "0", "2"),
	"ldmatrix.sync.aligned.m8n16.x(1|2|4).shared.b8x16.(b6x16_p32|b4x16_p64) @d#1, [@r]",
	"ldmatrix.sync.aligned.m16n16.x1.trans.shared.(b8|b8x16.b6x16_p32|b8x16.b4x16_p64) @d2, [@r]",
	"ldmatrix.sync.aligned.m16n16.x2.trans.shared.(b8|b8x16.b6x16_p32|b8x16.b4x16_p64) @d4, [@r]",
	"stmatrix.sync.aligned.m16n8.x(1|2|4).trans.shared.b8 [@r], @d#1",
	NULL,
};
/* clang-format on */
