/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The instruction table. The verifier, the engine, the compiler, the assembler and the tools all
 * ask it what an instruction is; an opcode's number says nothing. A row is an encoding, which never
 * changes, and then properties:
 *
 *	X(NAME, name, number, signature, modifier kind, immediate kind, class) P(kind, unit, ...)
 *
 * The mnemonic is the name with dots for underscores. The signature has a letter an operand:
 * R, D and P are destinations and come first; r, d and p are sources; a is an address, whose width
 * follows from the space. The modifier and immediate kinds are those of VGPU_MOD_* and VGPU_IMM_*.
 * The class, one of VGPU_CLASS_*, gives the side effects.
 *
 * vgpu_opcode_info.h explains the properties, and turns the rows into data.
 */
#ifndef _UAPI_VGPU_OPCODES_H
#define _UAPI_VGPU_OPCODES_H

#define VGPU_CLASS_PURE 0
#define VGPU_CLASS_EFFECT VGPU_OPF_EFFECT
#define VGPU_CLASS_WAITS (VGPU_OPF_EFFECT | VGPU_OPF_WAIT)
#define VGPU_CLASS_BRANCH (VGPU_OPF_EFFECT | VGPU_OPF_FLOW)
#define VGPU_CLASS_WAITS_BRANCH (VGPU_OPF_EFFECT | VGPU_OPF_FLOW | VGPU_OPF_WAIT)
#define VGPU_CLASS_JUMP (VGPU_OPF_EFFECT | VGPU_OPF_FLOW | VGPU_OPF_STOP)

/* clang-format off */

/*
 * bra.if branches where p is true. brx goes to the r-th of the bra instructions that follow it.
 * call.ind takes a function's id. ret outside any call is exit. yield lets other paths run.
 */
#define VGPU_OPCODES_FLOW(X, P) \
	X(BRA, bra, 0x001, "", NONE, TARGET, JUMP) P(FLOW, ALU) \
	X(BRA_IF, bra_if, 0x002, "p", NOT, TARGET, BRANCH) P(FLOW, ALU) \
	X(BRX, brx, 0x003, "r", NONE, CASES, JUMP) P(FLOW, ALU) \
	X(CALL, call, 0x004, "", NONE, FUNCTION, BRANCH) P(FLOW, ALU) \
	X(CALL_IND, call_ind, 0x005, "d", NONE, NONE, BRANCH) P(FLOW, ALU) \
	X(RET, ret, 0x006, "", NONE, NONE, JUMP) P(FLOW, ALU) \
	X(EXIT, exit, 0x007, "", NONE, NONE, JUMP) P(FLOW, ALU) \
	X(TRAP, trap, 0x008, "", NONE, TRAP, JUMP) P(STATE, ALU) \
	X(YIELD, yield, 0x009, "", NONE, NONE, BRANCH) P(STATE, ALU)

/*
 * A barrier takes its number and a count of threads, 0 for all of the block that have not
 * exited; bar.count gives how many of them passed a true p. The others take a mask of lanes last
 * and wait until those that have not exited reach an instruction with the same opcode. shfl has
 * PTX's operands, and match gives the lanes of the mask that hold the same value.
 *
 * A warp comes to the barrier of its cluster in two steps, each with all its living lanes:
 * cluster.arrive, and then cluster.wait, which ends once all living warps have arrived. A relaxed
 * arrival orders no access.
 *
 * bar.warpgroup waits for the living warps among the VGPU_WARPGROUP_WARPS that its own is one of,
 * and orders no access either. It faults if the block ends before they do.
 */
#define VGPU_OPCODES_SYNC(X, P) \
	X(BAR, bar, 0x020, "rr", NONE, NONE, WAITS) P(BARRIER, ALU) \
	X(BAR_ARRIVE, bar_arrive, 0x021, "rr", NONE, NONE, WAITS) P(BARRIER, ALU) \
	X(BAR_COUNT, bar_count, 0x022, "Rrrp", NOT, NONE, WAITS) P(BARRIER, ALU) \
	X(WARP_SYNC, warp_sync, 0x023, "r", NONE, NONE, WAITS) P(WARP, ALU) \
	X(BALLOT, ballot, 0x024, "Rpr", NOT, NONE, WAITS) P(WARP, ALU) \
	X(SHFL, shfl, 0x025, "RPrrrr", SHFL, NONE, WAITS) P(WARP, LSU) \
	X(MATCH_B32, match_b32, 0x026, "Rrr", NONE, NONE, WAITS) P(WARP, ALU) \
	X(MATCH_B64, match_b64, 0x027, "Rdr", NONE, NONE, WAITS) P(WARP, ALU) \
	X(REDUX, redux, 0x028, "Rrr", REDUX, NONE, WAITS) P(WARP, ALU) \
	X(CLUSTER_ARRIVE, cluster_arrive, 0x029, "", NONE, NONE, WAITS) P(BARRIER, ALU) \
	X(CLUSTER_ARRIVE_RELAXED, cluster_arrive_relaxed, 0x02a, "", NONE, NONE, WAITS) P(BARRIER, ALU) \
	X(CLUSTER_WAIT, cluster_wait, 0x02b, "", NONE, NONE, WAITS) P(BARRIER, ALU) \
	X(BAR_WARPGROUP, bar_warpgroup, 0x1ef, "", NONE, NONE, WAITS) P(BARRIER, ALU)

/*
 * clock counts nanoseconds on the timeline of timestamps. launch takes the generic address of a
 * struct vgpu_child_launch, and gives an enum vgpu_child_status. notify does nothing: its operands
 * are for a tool that watches the program. cluster.cancel takes a cluster that has not started out
 * of the grid, and gives the index of its first block as x | y << 32 | z << 48, or VGPU_NO_CLUSTER.
 */
#define VGPU_OPCODES_STATE(X, P) \
	X(SREG, sreg, 0x040, "R", NONE, SREG, PURE) P(STATE, ALU) \
	X(ACTIVEMASK, activemask, 0x041, "R", NONE, NONE, EFFECT) P(STATE, ALU) \
	X(CLOCK, clock, 0x042, "D", NONE, NONE, EFFECT) P(STATE, ALU) \
	X(LAUNCH, launch, 0x043, "Rd", NONE, NONE, EFFECT) P(STATE, SYSTEM) \
	X(NOTIFY, notify, 0x044, "rdd", NONE, NONE, EFFECT) P(STATE, SYSTEM) \
	X(CLUSTER_CANCEL, cluster_cancel, 0x045, "D", NONE, NONE, EFFECT) P(STATE, SYSTEM)

/*
 * Transactions; see vgpu_isa.h. tx.begin falls through, and names where the lane goes if the
 * transaction aborts. tx.abandon ends one with no effect, unless its reads are stale and it aborts;
 * outside one it does nothing. tx.inside says whether the lane is in one.
 */
#define VGPU_OPCODES_TRANSACTION(X, P) \
	X(TX_BEGIN, tx_begin, 0x050, "", NONE, TARGET, BRANCH) P(TRANSACTION, SYSTEM) \
	X(TX_COMMIT, tx_commit, 0x051, "", NONE, NONE, WAITS_BRANCH) P(TRANSACTION, SYSTEM) \
	X(TX_ABANDON, tx_abandon, 0x052, "", NONE, NONE, BRANCH) P(TRANSACTION, SYSTEM) \
	X(TX_INSIDE, tx_inside, 0x053, "P", NONE, NONE, EFFECT) P(TRANSACTION, SYSTEM)

/*
 * An access is aligned to its whole size. Atomics give the old value; red gives none; cas takes
 * the value to compare, then the one to store. A b128 is two d, the low one first, and unlike a
 * b64x2 is never seen half written.
 */
#define VGPU_OPCODES_MEMORY(X, P) \
	X(LD_U8, ld_u8, 0x060, "Ra", MEM, OFFSET, EFFECT) P(LOAD, LSU, .size = 1) \
	X(LD_S8, ld_s8, 0x061, "Ra", MEM, OFFSET, EFFECT) P(LOAD, LSU, .size = 1) \
	X(LD_U16, ld_u16, 0x062, "Ra", MEM, OFFSET, EFFECT) P(LOAD, LSU, .size = 2) \
	X(LD_S16, ld_s16, 0x063, "Ra", MEM, OFFSET, EFFECT) P(LOAD, LSU, .size = 2) \
	X(LD_B32, ld_b32, 0x064, "Ra", MEM, OFFSET, EFFECT) P(LOAD, LSU, .size = 4) \
	X(LD_B32X2, ld_b32x2, 0x065, "RRa", MEM, OFFSET, EFFECT) P(LOAD, LSU, .size = 8) \
	X(LD_B32X4, ld_b32x4, 0x066, "RRRRa", MEM, OFFSET, EFFECT) P(LOAD, LSU, .size = 16) \
	X(LD_B64, ld_b64, 0x067, "Da", MEM, OFFSET, EFFECT) P(LOAD, LSU, .size = 8) \
	X(LD_B64X2, ld_b64x2, 0x068, "DDa", MEM, OFFSET, EFFECT) P(LOAD, LSU, .size = 16) \
	X(ST_B8, st_b8, 0x069, "ar", MEM, OFFSET, EFFECT) P(STORE, LSU, .size = 1) \
	X(ST_B16, st_b16, 0x06a, "ar", MEM, OFFSET, EFFECT) P(STORE, LSU, .size = 2) \
	X(ST_B32, st_b32, 0x06b, "ar", MEM, OFFSET, EFFECT) P(STORE, LSU, .size = 4) \
	X(ST_B32X2, st_b32x2, 0x06c, "arr", MEM, OFFSET, EFFECT) P(STORE, LSU, .size = 8) \
	X(ST_B32X4, st_b32x4, 0x06d, "arrrr", MEM, OFFSET, EFFECT) P(STORE, LSU, .size = 16) \
	X(ST_B64, st_b64, 0x06e, "ad", MEM, OFFSET, EFFECT) P(STORE, LSU, .size = 8) \
	X(ST_B64X2, st_b64x2, 0x06f, "add", MEM, OFFSET, EFFECT) P(STORE, LSU, .size = 16) \
	X(ATOM_B32, atom_b32, 0x070, "Rar", ATOM, OFFSET, EFFECT) P(ATOMIC, LSU, .size = 4) \
	X(ATOM_B64, atom_b64, 0x071, "Dad", ATOM, OFFSET, EFFECT) P(ATOMIC, LSU, .size = 8) \
	X(RED_B32, red_b32, 0x072, "ar", ATOM, OFFSET, EFFECT) P(ATOMIC, LSU, .size = 4) \
	X(RED_B64, red_b64, 0x073, "ad", ATOM, OFFSET, EFFECT) P(ATOMIC, LSU, .size = 8) \
	X(CAS_B16, cas_b16, 0x074, "Rarr", MEM, OFFSET, EFFECT) P(CAS, LSU, .size = 2) \
	X(CAS_B32, cas_b32, 0x075, "Rarr", MEM, OFFSET, EFFECT) P(CAS, LSU, .size = 4) \
	X(CAS_B64, cas_b64, 0x076, "Dadd", MEM, OFFSET, EFFECT) P(CAS, LSU, .size = 8) \
	X(FENCE, fence, 0x077, "", SCOPE, NONE, EFFECT) P(FENCE, LSU) \
	X(LD_B128, ld_b128, 0x078, "DDa", MEM, OFFSET, EFFECT) P(LOAD, LSU, .size = 16) \
	X(ST_B128, st_b128, 0x079, "add", MEM, OFFSET, EFFECT) P(STORE, LSU, .size = 16) \
	X(CAS_B128, cas_b128, 0x07a, "DDadddd", MEM, OFFSET, EFFECT) P(CAS, LSU, .size = 16)

/* sel gives its first source where p is true. pack takes the low half first. */
#define VGPU_OPCODES_MOVE(X, P) \
	X(MOV_B32, mov_b32, 0x0a0, "Rr", NONE, NONE, PURE) P(BITS, ALU) \
	X(MOV_B64, mov_b64, 0x0a1, "Dd", NONE, NONE, PURE) P(BITS, ALU) \
	X(SEL_B32, sel_b32, 0x0a2, "Rrrp", NONE, NONE, PURE) P(BITS, ALU) \
	X(SEL_B64, sel_b64, 0x0a3, "Dddp", NONE, NONE, PURE) P(BITS, ALU) \
	X(PACK, pack, 0x0a4, "Drr", NONE, NONE, PURE) P(BITS, ALU) \
	X(LO, lo, 0x0a5, "Rd", NONE, NONE, PURE) P(BITS, ALU) \
	X(HI, hi, 0x0a6, "Rd", NONE, NONE, PURE) P(BITS, ALU) \
	X(SEXT, sext, 0x0a7, "Dr", NONE, NONE, PURE) P(BITS, ALU) \
	X(ZEXT, zext, 0x0a8, "Dr", NONE, NONE, PURE) P(BITS, ALU) \
	X(PLOP, plop, 0x0a9, "Pppp", NONE, TABLE, PURE) P(BITS, ALU)

/*
 * Integers, with PTX's meaning: shift counts are clamped, and division by zero does not fault.
 * madw adds the full product of two r to a d. shf takes the low word, the high word and the
 * count.
 */
#define VGPU_OPCODES_INTEGER(X, P) \
	X(ADD_B32, add_b32, 0x0c0, "Rrr", NONE, NONE, PURE) P(INTEGER, ALU, .commutes = 1) \
	X(SUB_B32, sub_b32, 0x0c1, "Rrr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(MUL_B32, mul_b32, 0x0c2, "Rrr", NONE, NONE, PURE) P(INTEGER, ALU, .commutes = 1) \
	X(MAD_B32, mad_b32, 0x0c3, "Rrrr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(MULHI_S32, mulhi_s32, 0x0c4, "Rrr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(MULHI_U32, mulhi_u32, 0x0c5, "Rrr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(DIV_S32, div_s32, 0x0c6, "Rrr", NONE, NONE, PURE) P(INTEGER, DIV_32) \
	X(DIV_U32, div_u32, 0x0c7, "Rrr", NONE, NONE, PURE) P(INTEGER, DIV_32) \
	X(REM_S32, rem_s32, 0x0c8, "Rrr", NONE, NONE, PURE) P(INTEGER, DIV_32) \
	X(REM_U32, rem_u32, 0x0c9, "Rrr", NONE, NONE, PURE) P(INTEGER, DIV_32) \
	X(MIN_S32, min_s32, 0x0ca, "Rrr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(MIN_U32, min_u32, 0x0cb, "Rrr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(MAX_S32, max_s32, 0x0cc, "Rrr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(MAX_U32, max_u32, 0x0cd, "Rrr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(ABS_S32, abs_s32, 0x0ce, "Rr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(AND_B32, and_b32, 0x0cf, "Rrr", NONE, NONE, PURE) P(BITS, ALU, .commutes = 1) \
	X(OR_B32, or_b32, 0x0d0, "Rrr", NONE, NONE, PURE) P(BITS, ALU, .commutes = 1) \
	X(XOR_B32, xor_b32, 0x0d1, "Rrr", NONE, NONE, PURE) P(BITS, ALU, .commutes = 1) \
	X(LOP3, lop3, 0x0d2, "Rrrr", NONE, TABLE, PURE) P(BITS, ALU) \
	X(SHL_B32, shl_b32, 0x0d3, "Rrr", NONE, NONE, PURE) P(BITS, ALU) \
	X(SHR_S32, shr_s32, 0x0d4, "Rrr", NONE, NONE, PURE) P(BITS, ALU) \
	X(SHR_U32, shr_u32, 0x0d5, "Rrr", NONE, NONE, PURE) P(BITS, ALU) \
	X(SHF_L, shf_l, 0x0d6, "Rrrr", CLAMP, NONE, PURE) P(BITS, ALU) \
	X(SHF_R, shf_r, 0x0d7, "Rrrr", CLAMP, NONE, PURE) P(BITS, ALU) \
	X(PRMT, prmt, 0x0d8, "Rrrr", NONE, NONE, PURE) P(BITS, ALU) \
	X(BFE_S32, bfe_s32, 0x0d9, "Rrrr", NONE, NONE, PURE) P(BITS, ALU) \
	X(BFE_U32, bfe_u32, 0x0da, "Rrrr", NONE, NONE, PURE) P(BITS, ALU) \
	X(BFI, bfi, 0x0db, "Rrrrr", NONE, NONE, PURE) P(BITS, ALU) \
	X(POPC, popc, 0x0dc, "Rr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(CLZ, clz, 0x0dd, "Rr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(BREV, brev, 0x0de, "Rr", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(DP4A, dp4a, 0x0df, "Rrrr", SIGNS, NONE, PURE) P(INTEGER, ALU) \
	X(SETP_S32, setp_s32, 0x0e0, "Prr", CMP, NONE, PURE) P(INTEGER, ALU) \
	X(SETP_U32, setp_u32, 0x0e1, "Prr", CMP, NONE, PURE) P(INTEGER, ALU) \
	X(MADW_S32, madw_s32, 0x0e2, "Drrd", NONE, NONE, PURE) P(INTEGER, ALU, .commutes = 1) \
	X(MADW_U32, madw_u32, 0x0e3, "Drrd", NONE, NONE, PURE) P(INTEGER, ALU, .commutes = 1) \
	X(ADD_B64, add_b64, 0x0e4, "Ddd", NONE, NONE, PURE) P(INTEGER, ALU, .commutes = 1) \
	X(SUB_B64, sub_b64, 0x0e5, "Ddd", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(MUL_B64, mul_b64, 0x0e6, "Ddd", NONE, NONE, PURE) P(INTEGER, ALU, .commutes = 1) \
	X(MULHI_S64, mulhi_s64, 0x0e7, "Ddd", NONE, NONE, PURE) P(INTEGER, MUL_64) \
	X(MULHI_U64, mulhi_u64, 0x0e8, "Ddd", NONE, NONE, PURE) P(INTEGER, MUL_64) \
	X(DIV_S64, div_s64, 0x0e9, "Ddd", NONE, NONE, PURE) P(INTEGER, DIV_64) \
	X(DIV_U64, div_u64, 0x0ea, "Ddd", NONE, NONE, PURE) P(INTEGER, DIV_64) \
	X(REM_S64, rem_s64, 0x0eb, "Ddd", NONE, NONE, PURE) P(INTEGER, DIV_64) \
	X(REM_U64, rem_u64, 0x0ec, "Ddd", NONE, NONE, PURE) P(INTEGER, DIV_64) \
	X(MIN_S64, min_s64, 0x0ed, "Ddd", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(MIN_U64, min_u64, 0x0ee, "Ddd", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(MAX_S64, max_s64, 0x0ef, "Ddd", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(MAX_U64, max_u64, 0x0f0, "Ddd", NONE, NONE, PURE) P(INTEGER, ALU) \
	X(AND_B64, and_b64, 0x0f1, "Ddd", NONE, NONE, PURE) P(BITS, ALU, .commutes = 1) \
	X(OR_B64, or_b64, 0x0f2, "Ddd", NONE, NONE, PURE) P(BITS, ALU, .commutes = 1) \
	X(XOR_B64, xor_b64, 0x0f3, "Ddd", NONE, NONE, PURE) P(BITS, ALU, .commutes = 1) \
	X(SHL_B64, shl_b64, 0x0f4, "Ddr", NONE, NONE, PURE) P(BITS, ALU) \
	X(SHR_S64, shr_s64, 0x0f5, "Ddr", NONE, NONE, PURE) P(BITS, ALU) \
	X(SHR_U64, shr_u64, 0x0f6, "Ddr", NONE, NONE, PURE) P(BITS, ALU) \
	X(SETP_S64, setp_s64, 0x0f7, "Pdd", CMP, NONE, PURE) P(INTEGER, ALU) \
	X(SETP_U64, setp_u64, 0x0f8, "Pdd", CMP, NONE, PURE) P(INTEGER, ALU)

/* Floats, with the results of PTX on NVIDIA's hardware. round gives an integral value. */
#define VGPU_OPCODES_FLOAT(X, P) \
	X(ADD_F32, add_f32, 0x140, "Rrr", FLOAT, NONE, PURE) P(F32, ALU, .flops = 1) \
	X(SUB_F32, sub_f32, 0x141, "Rrr", FLOAT, NONE, PURE) P(F32, ALU, .flops = 1) \
	X(MUL_F32, mul_f32, 0x142, "Rrr", FLOAT, NONE, PURE) P(F32, ALU, .flops = 1) \
	X(FMA_F32, fma_f32, 0x143, "Rrrr", FLOAT, NONE, PURE) P(F32, ALU, .flops = 2) \
	X(DIV_F32, div_f32, 0x144, "Rrr", FLOAT, NONE, PURE) P(F32, DIV_F32, .flops = 1) \
	X(SQRT_F32, sqrt_f32, 0x145, "Rr", FLOAT, NONE, PURE) P(F32, DIV_F32, .flops = 1) \
	X(MIN_F32, min_f32, 0x146, "Rrr", FLOAT, NONE, PURE) P(F32, ALU) \
	X(MAX_F32, max_f32, 0x147, "Rrr", FLOAT, NONE, PURE) P(F32, ALU) \
	X(ABS_F32, abs_f32, 0x148, "Rr", FLOAT, NONE, PURE) P(F32, ALU) \
	X(NEG_F32, neg_f32, 0x149, "Rr", FLOAT, NONE, PURE) P(F32, ALU) \
	X(ROUND_F32, round_f32, 0x14a, "Rr", FLOAT, NONE, PURE) P(F32, ALU) \
	X(SETP_F32, setp_f32, 0x14b, "Prr", FCMP, NONE, PURE) P(F32, ALU) \
	X(ADD_F64, add_f64, 0x14c, "Ddd", FLOAT, NONE, PURE) P(F64, FP64, .flops = 1) \
	X(SUB_F64, sub_f64, 0x14d, "Ddd", FLOAT, NONE, PURE) P(F64, FP64, .flops = 1) \
	X(MUL_F64, mul_f64, 0x14e, "Ddd", FLOAT, NONE, PURE) P(F64, FP64, .flops = 1) \
	X(FMA_F64, fma_f64, 0x14f, "Dddd", FLOAT, NONE, PURE) P(F64, FP64, .flops = 2) \
	X(DIV_F64, div_f64, 0x150, "Ddd", FLOAT, NONE, PURE) P(F64, DIV_F64, .flops = 1) \
	X(SQRT_F64, sqrt_f64, 0x151, "Dd", FLOAT, NONE, PURE) P(F64, DIV_F64, .flops = 1) \
	X(MIN_F64, min_f64, 0x152, "Ddd", FLOAT, NONE, PURE) P(F64, FP64) \
	X(MAX_F64, max_f64, 0x153, "Ddd", FLOAT, NONE, PURE) P(F64, FP64) \
	X(ABS_F64, abs_f64, 0x154, "Dd", FLOAT, NONE, PURE) P(F64, FP64) \
	X(NEG_F64, neg_f64, 0x155, "Dd", FLOAT, NONE, PURE) P(F64, FP64) \
	X(ROUND_F64, round_f64, 0x156, "Dd", FLOAT, NONE, PURE) P(F64, FP64) \
	X(SETP_F64, setp_f64, 0x157, "Pdd", FCMP, NONE, PURE) P(F64, FP64) \
	X(RCP_APPROX, rcp_approx, 0x158, "Rr", FLOAT, NONE, PURE) P(F32, SFU, .flops = 1) \
	X(RSQRT_APPROX, rsqrt_approx, 0x159, "Rr", FLOAT, NONE, PURE) P(F32, SFU, .flops = 1) \
	X(SIN_APPROX, sin_approx, 0x15a, "Rr", FLOAT, NONE, PURE) P(F32, SFU, .flops = 1) \
	X(COS_APPROX, cos_approx, 0x15b, "Rr", FLOAT, NONE, PURE) P(F32, SFU, .flops = 1) \
	X(EX2_APPROX, ex2_approx, 0x15c, "Rr", FLOAT, NONE, PURE) P(F32, SFU, .flops = 1) \
	X(LG2_APPROX, lg2_approx, 0x15d, "Rr", FLOAT, NONE, PURE) P(F32, SFU, .flops = 1) \
	X(TANH_APPROX, tanh_approx, 0x15e, "Rr", FLOAT, NONE, PURE) P(F32, SFU, .flops = 1) \
	X(FMA_F16X2, fma_f16x2, 0x15f, "Rrrr", FLOAT, NONE, PURE) P(HALF, ALU, .flops = 4) \
	X(FMA_BF16X2, fma_bf16x2, 0x160, "Rrrr", FLOAT, NONE, PURE) P(HALF, ALU, .flops = 4) \
	X(SQRT_APPROX, sqrt_approx, 0x161, "Rr", FLOAT, NONE, PURE) P(F32, SFU, .flops = 1)

/*
 * Conversions, from the second type to the first. Integer results saturate. A lone f16 or bf16 is
 * the low half of an r, and as a result has zeroes above it.
 */
#define VGPU_OPCODES_CONVERT(X, P) \
	X(CVT_F32_S32, cvt_f32_s32, 0x1a0, "Rr", FLOAT, NONE, PURE) P(CONVERT, ALU) \
	X(CVT_S32_F32, cvt_s32_f32, 0x1a1, "Rr", FLOAT, NONE, PURE) P(CONVERT, ALU) \
	X(CVT_F32_U32, cvt_f32_u32, 0x1a2, "Rr", FLOAT, NONE, PURE) P(CONVERT, ALU) \
	X(CVT_U32_F32, cvt_u32_f32, 0x1a3, "Rr", FLOAT, NONE, PURE) P(CONVERT, ALU) \
	X(CVT_F32_S64, cvt_f32_s64, 0x1a4, "Rd", FLOAT, NONE, PURE) P(CONVERT, ALU) \
	X(CVT_S64_F32, cvt_s64_f32, 0x1a5, "Dr", FLOAT, NONE, PURE) P(CONVERT, ALU) \
	X(CVT_F32_U64, cvt_f32_u64, 0x1a6, "Rd", FLOAT, NONE, PURE) P(CONVERT, ALU) \
	X(CVT_U64_F32, cvt_u64_f32, 0x1a7, "Dr", FLOAT, NONE, PURE) P(CONVERT, ALU) \
	X(CVT_F64_S32, cvt_f64_s32, 0x1a8, "Dr", FLOAT, NONE, PURE) P(CONVERT, FP64) \
	X(CVT_S32_F64, cvt_s32_f64, 0x1a9, "Rd", FLOAT, NONE, PURE) P(CONVERT, FP64) \
	X(CVT_F64_U32, cvt_f64_u32, 0x1aa, "Dr", FLOAT, NONE, PURE) P(CONVERT, FP64) \
	X(CVT_U32_F64, cvt_u32_f64, 0x1ab, "Rd", FLOAT, NONE, PURE) P(CONVERT, FP64) \
	X(CVT_F64_S64, cvt_f64_s64, 0x1ac, "Dd", FLOAT, NONE, PURE) P(CONVERT, FP64) \
	X(CVT_S64_F64, cvt_s64_f64, 0x1ad, "Dd", FLOAT, NONE, PURE) P(CONVERT, FP64) \
	X(CVT_F64_U64, cvt_f64_u64, 0x1ae, "Dd", FLOAT, NONE, PURE) P(CONVERT, FP64) \
	X(CVT_U64_F64, cvt_u64_f64, 0x1af, "Dd", FLOAT, NONE, PURE) P(CONVERT, FP64) \
	X(CVT_F64_F32, cvt_f64_f32, 0x1b0, "Dr", FLOAT, NONE, PURE) P(CONVERT, FP64) \
	X(CVT_F32_F64, cvt_f32_f64, 0x1b1, "Rd", FLOAT, NONE, PURE) P(CONVERT, FP64) \
	X(CVT_F32_F16, cvt_f32_f16, 0x1b2, "Rr", FLOAT, NONE, PURE) P(CONVERT, ALU) \
	X(CVT_F16_F32, cvt_f16_f32, 0x1b3, "Rr", FLOAT, NONE, PURE) P(CONVERT, ALU) \
	X(CVT_BF16_F32, cvt_bf16_f32, 0x1b4, "Rr", FLOAT, NONE, PURE) P(CONVERT, ALU)

/*
 * A whole warp computes a * b + c for 8 rows and 8 columns. The sources are two registers of a, two
 * of b, and then c. Lanes 4n to 4n + 3 hold row n of a and column n of b, in the same order, and
 * two neighbouring elements each of row n of c and of the result. Floats of 8 bits are summed with
 * fewer bits than the others, as by Hopper's wgmma. mma.f64 has one register of a and one of b, and
 * is a chain of four fma.f64 for each result.
 *
 * mma.sp has a sparse a, and a b that is twice as long. It takes their registers in pairs, and then
 * a's indices, a half for each register. Word w of a row of a meets words 2w and 2w + 1 of b. Two
 * bits for each of its halves pick one of the four halves there. With elements of 8 bits, two bits
 * for each byte pick one of four: the first two in word 2w, and the others in the next.
 */
#define VGPU_OPCODES_MATRIX(X, P) \
	X(MMA_F16_F16, mma_f16_f16, 0x1e0, "Rrrrrr", NONE, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 64) \
	X(MMA_F32_F16, mma_f32_f16, 0x1e1, "RRrrrrrr", NONE, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 64) \
	X(MMA_F32_BF16, mma_f32_bf16, 0x1e2, "RRrrrrrr", NONE, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 64) \
	X(MMA_F32_TF32, mma_f32_tf32, 0x1e3, "RRrrrrrr", NONE, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 32) \
	X(MMA_S32_B8, mma_s32_b8, 0x1e4, "RRrrrrrr", SIGNS, NONE, EFFECT) P(MATRIX, TENSOR) \
	X(MMA_F16_F8, mma_f16_f8, 0x1e5, "Rrrrrr", F8, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 128) \
	X(MMA_F32_F8, mma_f32_f8, 0x1e6, "RRrrrrrr", F8, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 128) \
	X(MMA_SP_F16_F16, mma_sp_f16_f16, 0x1e7, "Rdddrr", NONE, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 64) \
	X(MMA_SP_F32_F16, mma_sp_f32_f16, 0x1e8, "RRdddrrr", NONE, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 64) \
	X(MMA_SP_F32_BF16, mma_sp_f32_bf16, 0x1e9, "RRdddrrr", NONE, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 64) \
	X(MMA_SP_F32_TF32, mma_sp_f32_tf32, 0x1ea, "RRdddrrr", NONE, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 32) \
	X(MMA_SP_S32_B8, mma_sp_s32_b8, 0x1eb, "RRdddrrr", SIGNS, NONE, EFFECT) P(MATRIX, TENSOR) \
	X(MMA_SP_F16_F8, mma_sp_f16_f8, 0x1ec, "Rdddrr", F8, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 128) \
	X(MMA_SP_F32_F8, mma_sp_f32_f8, 0x1ed, "RRdddrrr", F8, NONE, EFFECT) \
		P(MATRIX, TENSOR, .flops = 128) \
	X(MMA_F64, mma_f64, 0x1ee, "DDdddd", FLOAT, NONE, EFFECT) P(MATRIX, TENSOR, .flops = 16)

/* tex gives the four channels of a texture at x, y and z; see vgpu_texture.h. */
#define VGPU_OPCODES_TEXTURE(X, P) \
	X(TEX, tex, 0x200, "RRRRdrrr", TEX, NONE, EFFECT) P(TEXTURE, TEX)

/*
 * Asynchronous operations; see vgpu_async.h. P says whether the instruction is done.
 *
 * async.copy takes the source, the target and how many bytes to read, and zeroes the rest.
 * async.wait waits until at most r committed groups are pending. async.arrive arrives at a barrier
 * once the thread's earlier async.copy are done.
 *
 * mbarrier.arrive takes a barrier, a number of arrivals and one of further bytes to expect, and
 * gives the state before. mbarrier.test says whether the current phase has another parity than r.
 *
 * A transfer takes a place in shared memory first. Then come, for async.store, the size, the value
 * and the barrier; for bulk.*, the other end, the size, the barrier and the mask of a multicast; and
 * for tensor.*, the map, five coordinates, the barrier, and three offsets and the mask in one d.
 * bulk.send copies from the block's own shared memory.
 */
#define VGPU_OPCODES_ASYNC(X, P) \
	X(ASYNC_COPY_B32, async_copy_b32, 0x210, "arr", NONE, OFFSET, EFFECT) P(ASYNC, LSU, .size = 4) \
	X(ASYNC_COPY_B64, async_copy_b64, 0x211, "arr", NONE, OFFSET, EFFECT) P(ASYNC, LSU, .size = 8) \
	X(ASYNC_COPY_B128, async_copy_b128, 0x212, "arr", NONE, OFFSET, EFFECT) P(ASYNC, LSU, .size = 16) \
	X(ASYNC_COMMIT, async_commit, 0x213, "", WAIT, NONE, EFFECT) P(ASYNC, LSU) \
	X(ASYNC_WAIT, async_wait, 0x214, "Pr", WAIT, NONE, EFFECT) P(ASYNC, LSU) \
	X(ASYNC_ARRIVE, async_arrive, 0x215, "Pr", NONE, NONE, EFFECT) P(ASYNC, LSU) \
	X(ASYNC_STORE, async_store, 0x216, "Prrddr", TRANSFER, NONE, EFFECT) P(ASYNC, LSU) \
	X(BULK_LOAD, bulk_load, 0x217, "Prdrrr", TRANSFER, NONE, EFFECT) P(ASYNC, LSU) \
	X(BULK_STORE, bulk_store, 0x218, "Prdr", TRANSFER, NONE, EFFECT) P(ASYNC, LSU) \
	X(BULK_SEND, bulk_send, 0x219, "Prrrr", TRANSFER, NONE, EFFECT) P(ASYNC, LSU) \
	X(TENSOR_LOAD, tensor_load, 0x21a, "Prdddrrd", TRANSFER, NONE, EFFECT) P(ASYNC, LSU) \
	X(TENSOR_STORE, tensor_store, 0x21b, "Prdddr", TRANSFER, NONE, EFFECT) P(ASYNC, LSU) \
	X(MBARRIER_ARRIVE, mbarrier_arrive, 0x21c, "Drrr", WAIT, NONE, EFFECT) P(MBARRIER, LSU) \
	X(MBARRIER_TEST, mbarrier_test, 0x21d, "Prr", WAIT, NONE, EFFECT) P(MBARRIER, LSU)

#define VGPU_INSTRUCTIONS(X, P) \
	VGPU_OPCODES_FLOW(X, P) \
	VGPU_OPCODES_SYNC(X, P) \
	VGPU_OPCODES_STATE(X, P) \
	VGPU_OPCODES_TRANSACTION(X, P) \
	VGPU_OPCODES_MEMORY(X, P) \
	VGPU_OPCODES_MOVE(X, P) \
	VGPU_OPCODES_INTEGER(X, P) \
	VGPU_OPCODES_FLOAT(X, P) \
	VGPU_OPCODES_CONVERT(X, P) \
	VGPU_OPCODES_MATRIX(X, P) \
	VGPU_OPCODES_TEXTURE(X, P) \
	VGPU_OPCODES_ASYNC(X, P)

/* The same table, for a reader that needs only the encodings. */
#define VGPU_OPCODES(X) VGPU_INSTRUCTIONS(X, VGPU_SKIP_PROPERTIES)
#define VGPU_SKIP_PROPERTIES(...)

/* clang-format on */

#endif
