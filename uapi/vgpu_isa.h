/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/* The vgpu instruction set: program images, operands and modifiers. */
#ifndef _UAPI_VGPU_ISA_H
#define _UAPI_VGPU_ISA_H

#include <linux/types.h>

#include "vgpu_opcodes.h"

/**
 * DOC: The machine
 *
 * A thread has three separate register files: r (32 bits), d (64 bits) and p (predicates). They
 * are shared by all functions of a program, and hold unspecified values when a thread starts. The
 * calling convention and the stack in local memory are the compiler's business; only return
 * addresses are kept by the engine. Only branches are predicated.
 *
 * Of the paths into which a warp has diverged, the one deepest in calls and then at the lowest
 * address runs first, and paths that meet become one. A compiler therefore gets reconvergence by
 * laying blocks out in topological order with each loop in one piece, before all of its exits.
 *
 * A register that no straight run of instructions reads before writing it costs less to write
 * under divergence, so short-lived values belong in registers of their own. A run starts at a
 * function, at a branch target, at a VGPU_OPF_WAIT instruction and after a VGPU_OPF_FLOW one.
 *
 * Numbers and encodings are append-only. Unused fields are zero.
 */

/**
 * DOC: Transactions
 *
 * What a lane does to global, shared and local memory between tx.begin and tx.commit takes effect
 * at the commit, as one step among the transactions of the context. Pairs inside a pair only count.
 *
 * A transaction may abort at any instruction. The lane then goes to the target of the outermost
 * tx.begin, in the call that ran it, outside any transaction and with memory untouched. Registers
 * that the transaction wrote, or was about to, are unspecified: the program restores them.
 *
 * Until it commits, a transaction may see memory as it never was. So it aborts instead of faulting
 * if what it has read is stale. Barriers, instructions for several lanes, launch, exit and a return
 * from the call that began it are faults.
 */

/**
 * DOC: Clusters
 *
 * A launch may divide its grid into clusters of equal shape; without that, each block is a cluster.
 * The blocks of a cluster start together, and are numbered by rank, with x changing fastest.
 *
 * In a kernel with VGPU_FUNCTION_RANKED_ADDRESSES, an address of shared memory has a block's rank
 * above the offset, also for the thread's own block. VGPU_SPACE_CLUSTER and generic addresses then
 * reach any block of the cluster that has not exited. In other kernels the rank is 0, and stands
 * for the thread's own block.
 */

#define VGPU_IMAGE_MAGIC 0x55504776 /* "vGPU" */
#define VGPU_ISA_VERSION 2

#define VGPU_WARP_SIZE 32
#define VGPU_WARPGROUP_WARPS 4
#define VGPU_MAX_BARRIERS 16

#define VGPU_MAX_IMAGE_SIZE (64u << 20)
#define VGPU_MAX_INSNS (1u << 20)
#define VGPU_MAX_FUNCTIONS (1u << 16)
#define VGPU_MAX_CONSTANTS (1u << 15)
#define VGPU_MAX_R_REGS 1024
#define VGPU_MAX_D_REGS 1024
#define VGPU_MAX_P_REGS 1024

/**
 * struct vgpu_image_header - Start of a program image.
 * @magic: VGPU_IMAGE_MAGIC.
 * @version: An ISA version that has every instruction of the program.
 * @flags: None yet.
 * @nr_functions: Number of &struct vgpu_image_function that follow the header.
 * @nr_constants: Number of __u64 that follow the functions.
 * @nr_insns: Number of &struct vgpu_insn that follow the constants.
 * @notes_size: Bytes that follow the instructions and end the image. They hold names and source
 *	lines for tools; the engine only copies them into dumps.
 * @nr_r: Size of the r file.
 * @nr_d: Size of the d file.
 * @nr_p: Size of the p file.
 * @pad: Zero.
 */
struct vgpu_image_header {
	__u32 magic;
	__u16 version;
	__u16 flags;
	__u32 nr_functions;
	__u32 nr_constants;
	__u32 nr_insns;
	__u32 notes_size;
	__u16 nr_r;
	__u16 nr_d;
	__u16 nr_p;
	__u16 pad;
};

#define VGPU_FUNCTION_KERNEL (1u << 0)
#define VGPU_FUNCTION_RANKED_ADDRESSES (1u << 1)

/**
 * struct vgpu_image_function - One function. Its code ends where the next one's starts.
 * @entry: Index of its first instruction: 0 for the first function, then ascending.
 * @id: Its code address, by which indirect calls and child launches name it, or 0 if it has none.
 *	Unique in the program. Programs that give a function the same id can share pointers to it.
 * @flags: VGPU_FUNCTION_*. A kernel can be launched and cannot be called.
 * @param_size: Bytes of parameters that a kernel takes.
 * @shared_size: Bytes of static shared memory of a kernel; the launch's dynamic part follows it.
 * @pad: Zero.
 */
struct vgpu_image_function {
	__u32 entry;
	__u32 id;
	__u32 flags;
	__u32 param_size;
	__u32 shared_size;
	__u32 pad;
};

#define VGPU_MAX_OPERANDS 8

/*
 * A source with this bit names an entry of the constant pool. An r operand takes its low 32 bits,
 * and a p operand is true if it is not zero.
 */
#define VGPU_OPERAND_CONSTANT 0x8000u

/**
 * struct vgpu_insn - One instruction. It reads all its sources before it writes a destination.
 * @opcode: &enum vgpu_opcode.
 * @mod: Modifiers, of the opcode's &enum vgpu_mod_kind.
 * @imm: A number, of the opcode's &enum vgpu_imm_kind.
 * @operand: Registers and constants, in the order of the opcode's signature.
 */
struct vgpu_insn {
	__u16 opcode;
	__u16 mod;
	__u32 imm;
	__u16 operand[VGPU_MAX_OPERANDS];
};

enum vgpu_opcode {
#define VGPU_OPCODE_ENUM(NAME, name, number, ...) VGPU_OP_##NAME = (number),
	VGPU_OPCODES(VGPU_OPCODE_ENUM)
#undef VGPU_OPCODE_ENUM
};

#define VGPU_OPF_EFFECT (1u << 0) /* is more than a function of its operands */
#define VGPU_OPF_FLOW (1u << 1) /* may go on elsewhere, or let other paths run first */
#define VGPU_OPF_STOP (1u << 2) /* never falls through; a function ends with one */
#define VGPU_OPF_WAIT (1u << 3) /* waits for other threads before it reads its operands */

enum vgpu_imm_kind {
	VGPU_IMM_NONE,
	VGPU_IMM_TARGET, /* index of an instruction of the same function */
	VGPU_IMM_CASES, /* number of bra instructions that follow, at least 1 */
	VGPU_IMM_FUNCTION, /* index of a function */
	VGPU_IMM_OFFSET, /* signed; added to the address, which wraps at its own width */
	VGPU_IMM_SREG, /* enum vgpu_sreg */
	VGPU_IMM_TABLE, /* truth table of 8 bits, indexed by a << 2 | b << 1 | c */
	VGPU_IMM_TRAP, /* enum vgpu_trap */
};

enum vgpu_mod_kind {
	VGPU_MOD_NONE,
	VGPU_MOD_NOT, /* 1 negates the predicate source */
	VGPU_MOD_CMP, /* VGPU_CMP_LT, _EQ, _GT */
	VGPU_MOD_FCMP, /* those, VGPU_CMP_NAN and VGPU_FLOAT_FTZ */
	VGPU_MOD_FLOAT, /* enum vgpu_round and VGPU_FLOAT_* */
	VGPU_MOD_SIGNS, /* VGPU_SIGNED_* */
	VGPU_MOD_CLAMP, /* 1 clamps a shift count to 32, 0 takes it modulo 32 */
	VGPU_MOD_MEM, /* VGPU_MEM_SPACE, _ORDER and _SCOPE */
	VGPU_MOD_ATOM, /* those and VGPU_MEM_OP */
	VGPU_MOD_SCOPE, /* enum vgpu_scope */
	VGPU_MOD_SHFL, /* enum vgpu_shfl */
	VGPU_MOD_REDUX, /* enum vgpu_atomic_op up to VGPU_ATOMIC_XOR */
	VGPU_MOD_TEX, /* VGPU_TEX_* */
	VGPU_MOD_F8, /* VGPU_E5M2_* */
	VGPU_MOD_WAIT, /* VGPU_WAIT_* of vgpu_async.h */
	VGPU_MOD_TRANSFER, /* VGPU_TRANSFER() of vgpu_async.h, and VGPU_TRANSFER_MULTICAST */
};

/* A comparison is true if the bit of its outcome is set. */
#define VGPU_CMP_LT (1u << 0)
#define VGPU_CMP_EQ (1u << 1)
#define VGPU_CMP_GT (1u << 2)
#define VGPU_CMP_NAN (1u << 3)

enum vgpu_round {
	VGPU_ROUND_NEAREST,
	VGPU_ROUND_DOWN,
	VGPU_ROUND_UP,
	VGPU_ROUND_ZERO,
};

#define VGPU_FLOAT_ROUND(mod) ((mod) & 3u)
#define VGPU_FLOAT_FTZ (1u << 4) /* subnormal sources and results count as zero */
#define VGPU_FLOAT_SAT (1u << 5) /* clamp to [0, 1], NaN to 0 */

#define VGPU_SIGNED_A (1u << 0)
#define VGPU_SIGNED_B (1u << 1)
#define VGPU_SIGNED_SAT (1u << 2) /* clamp the sum to 32 signed bits */

/* The floats of 8 bits in a factor are e4m3, unless they are e5m2. */
#define VGPU_E5M2_A (1u << 0)
#define VGPU_E5M2_B (1u << 1)

/* An address is a d operand up to VGPU_SPACE_CONST, and an r operand after it. */
enum vgpu_space {
	VGPU_SPACE_GENERIC,
	VGPU_SPACE_GLOBAL,
	VGPU_SPACE_CONST, /* global memory, read only */
	VGPU_SPACE_SHARED,
	VGPU_SPACE_LOCAL,
	VGPU_SPACE_PARAM, /* the kernel's parameters, read only */
	VGPU_SPACE_CLUSTER, /* the shared memory of any block of the cluster */
};

#define VGPU_RANK_SHIFT 24
#define VGPU_ADDRESS_RANK(address) ((__u32)(address) >> VGPU_RANK_SHIFT)
#define VGPU_ADDRESS_OFFSET(address) ((address) & ((1u << VGPU_RANK_SHIFT) - 1))
#define VGPU_CLUSTER_ADDRESS(rank, address) \
	((__u32)(rank) << VGPU_RANK_SHIFT | VGPU_ADDRESS_OFFSET(address))

/* A generic address is a global one, or one of these plus a 32-bit address of that space. */
#define VGPU_WINDOW_SHARED (1ull << 48)
#define VGPU_WINDOW_LOCAL (2ull << 48)
#define VGPU_WINDOW_PARAM (3ull << 48)

enum vgpu_order {
	VGPU_ORDER_WEAK,
	VGPU_ORDER_RELAXED, /* also volatile */
	VGPU_ORDER_ACQUIRE,
	VGPU_ORDER_RELEASE,
	VGPU_ORDER_ACQ_REL,
};

enum vgpu_scope {
	VGPU_SCOPE_BLOCK,
	VGPU_SCOPE_DEVICE,
	VGPU_SCOPE_SYSTEM,
	VGPU_SCOPE_CLUSTER, /* wider than a block, and narrower than the device */
};

enum vgpu_atomic_op {
	VGPU_ATOMIC_ADD,
	VGPU_ATOMIC_MIN_S,
	VGPU_ATOMIC_MIN_U,
	VGPU_ATOMIC_MAX_S,
	VGPU_ATOMIC_MAX_U,
	VGPU_ATOMIC_AND,
	VGPU_ATOMIC_OR,
	VGPU_ATOMIC_XOR,
	VGPU_ATOMIC_EXCH,
	VGPU_ATOMIC_INC, /* old >= b ? 0 : old + 1 */
	VGPU_ATOMIC_DEC, /* old == 0 || old > b ? b : old - 1 */
	VGPU_ATOMIC_FADD, /* f32 or f64 */
};

#define VGPU_MEM(space, order, scope, op) ((space) | (order) << 4 | (scope) << 8 | (op) << 12)
#define VGPU_MEM_SPACE(mod) ((mod) & 15u)
#define VGPU_MEM_ORDER(mod) ((mod) >> 4 & 15u)
#define VGPU_MEM_SCOPE(mod) ((mod) >> 8 & 15u)
#define VGPU_MEM_OP(mod) ((mod) >> 12 & 15u)

enum vgpu_shfl {
	VGPU_SHFL_IDX,
	VGPU_SHFL_UP,
	VGPU_SHFL_DOWN,
	VGPU_SHFL_BFLY,
};

#define VGPU_TEX_3D (1u << 0) /* z is a coordinate, and not the index of a layer */
#define VGPU_TEX_INDEX (1u << 1) /* coordinates are integers; no sampler, and zero outside */
/* Gives one channel of each of the four texels that a filter would blend. Stands alone. */
#define VGPU_TEX_GATHER(channel) (1u << 2 | (channel) << 3)
#define VGPU_TEX_CHANNEL(mod) ((mod) >> 3 & 3u)

enum vgpu_trap {
	VGPU_TRAP_USER,
	VGPU_TRAP_ASSERT,
	VGPU_TRAP_STACK_OVERFLOW,
	VGPU_TRAP_TX_FORBIDDEN,
	VGPU_TRAP_MISALIGNED, /* of an access that the compiler has cut into several */
};

#define VGPU_NR_ENV 8

enum vgpu_sreg {
	VGPU_SREG_TID_X,
	VGPU_SREG_TID_Y,
	VGPU_SREG_TID_Z,
	VGPU_SREG_NTID_X,
	VGPU_SREG_NTID_Y,
	VGPU_SREG_NTID_Z,
	VGPU_SREG_CTAID_X,
	VGPU_SREG_CTAID_Y,
	VGPU_SREG_CTAID_Z,
	VGPU_SREG_NCTAID_X,
	VGPU_SREG_NCTAID_Y,
	VGPU_SREG_NCTAID_Z,
	VGPU_SREG_LANEID,
	VGPU_SREG_WARPID, /* within the block */
	VGPU_SREG_SMID,
	VGPU_SREG_NSMID,
	VGPU_SREG_GRIDID,
	VGPU_SREG_DYNAMIC_SHARED_SIZE,
	VGPU_SREG_SHARED_SIZE,
	VGPU_SREG_LOCAL_SIZE,
	VGPU_SREG_ENV0, /* the first of the launch's VGPU_NR_ENV words */
	VGPU_SREG_ENV_LAST = VGPU_SREG_ENV0 + VGPU_NR_ENV - 1,
	VGPU_SREG_CLUSTER_NCTAID_X, /* blocks of a cluster */
	VGPU_SREG_CLUSTER_NCTAID_Y,
	VGPU_SREG_CLUSTER_NCTAID_Z,
	VGPU_SREG_CLUSTER_RANK,
	VGPU_SREG_EXPLICIT_CLUSTER, /* 1 if the launch gave a shape of clusters, else 0 */
};

/* What cluster.cancel gives if every cluster has started. */
#define VGPU_NO_CLUSTER (~0ull)

#endif
