/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A program in the form in which the engine runs it. None of this is uAPI. */
#ifndef VGPU_HW_DECODED_H
#define VGPU_HW_DECODED_H

#include "../opcodes.h"
#include "../program.h"

struct vgpu_gang;
struct vgpu_op;

typedef void vgpu_handler(struct vgpu_gang *gang, const struct vgpu_op *op);

/* In a set of registers, the bit for all that have none of their own. It is always set. */
#define VGPU_UNTRACKED_REGISTERS 63

#define VGPU_OPERAND_INDEX 6
#define VGPU_OPERAND_BASE 7

/* An instruction that absorbs arithmetic has all three sources of the pair from this operand on. */
#define VGPU_OPERAND_FUSED 5

enum vgpu_absorption {
	VGPU_ABSORBS_NOTHING,
	VGPU_ABSORBS_SHL, /* (a << b) op c */
	VGPU_ABSORBS_SHR,
	VGPU_ABSORBS_NEG_FACTOR, /* -a * b + c */
	VGPU_ABSORBS_NEG_ADDEND, /* a * b - c */
};

/* Runs a gang until it must wait, yields, ends, faults or has used up @budget. */
typedef void vgpu_runner(struct vgpu_gang *gang, int *budget);

/* A decoded instruction; it has the same index as the one in the image. */
struct vgpu_op {
	vgpu_handler *handler;
	/* A branch target is the index of a run. */
	u32 imm;
	u16 opcode;
	u16 mod;
	/* Bit n: operand n is a destination whose idle lanes may have to keep their values. */
	u8 keep;
	/* The bit of its destinations in a set of registers. */
	u8 result_bit;
	/* Nothing reads more of its result than whether that is a NaN. */
	bool hides_nans;
	/* Bit n: operand n is a predicate. */
	u8 predicates;
	/* How many instructions on the next one to dispatch is: 2 if that has absorbed the next. */
	u8 advance;
	/*
	 * A load or store that has absorbed the madw before it, which forms its address from an index
	 * and a base. Those two are its operands VGPU_OPERAND_INDEX and VGPU_OPERAND_BASE.
	 */
	bool indexed;
	bool index_is_signed;
	u8 index_shift;
	/* An enum vgpu_absorption, of the instruction before it. */
	u8 absorbs;
	/* Which operand is its address, from 1; 0 if it has none. */
	u8 address_operand;
	/* An enum vgpu_op_kind. */
	u8 kind;
	/* Counts the instructions that go to memory, from 1; it chooses the entry of the TLB. */
	u32 site;
	/* Byte offsets into the gang's values or predicates. */
	u32 operand[VGPU_MAX_OPERANDS];
};

enum vgpu_run_exit {
	VGPU_RUN_FALL,
	/* The run was cut only for its length: no other path may come in between. */
	VGPU_RUN_CONTINUE,
	VGPU_RUN_BRA,
	VGPU_RUN_BRA_IF,
	/* Any other VGPU_OPF_FLOW instruction. */
	VGPU_RUN_FLOW,
};

/* Instructions that a path goes through without a choice. Runs are in the order of the code. */
struct vgpu_run {
	const struct vgpu_op *first;
	/* The instruction that leaves the run, if it has one; else the first of the next run. */
	const struct vgpu_op *end;
	/* The set of registers whose values the lanes at its start may read. */
	u64 needed;
	u16 cost;
	/* How much the run looks like waiting for another thread; see VGPU_SPIN_LIMIT. */
	u16 spin;
	u8 exit;
	/* Its first instruction waits for other threads. */
	bool waits;
	/* Its first instruction is absorbed by its second. */
	bool skips;
	/* It starts a kernel and gives the same results for every block: a gang needs it once. */
	bool invariant;
	/* It does nothing but exit, or return. */
	bool exits;
	bool returns;
};

/* A path yields at a backward branch once the runs of its gang have added up to this much spin. */
#define VGPU_SPIN_LIMIT (1u << 20)

#define VGPU_TLB_ENTRIES 64

struct vgpu_code_address {
	u32 id;
	u32 function;
};

/*
 * A gang's values are, in this order: the r file, the d file, VGPU_NR_FIXED_VALUES of its own, and
 * the constants. Its predicates are the p file and then those of enum vgpu_fixed_predicate.
 */
enum vgpu_fixed_value {
	VGPU_VALUE_TID_X,
	VGPU_VALUE_TID_Y,
	VGPU_VALUE_TID_Z,
	/* Where a result waits to be merged into its register; one an operand. */
	VGPU_VALUE_SPARE,
	VGPU_NR_FIXED_VALUES = VGPU_VALUE_SPARE + 4,
};

enum vgpu_fixed_predicate {
	VGPU_PREDICATE_FALSE,
	VGPU_PREDICATE_TRUE,
	/* No instruction has two predicate destinations. */
	VGPU_PREDICATE_SPARE,
	VGPU_NR_FIXED_PREDICATES,
};

/* One build of the code in simd/. */
struct vgpu_simd_build {
	/* The fast loop, for a gang with no observer, counters or transactions, and the stepped one. */
	vgpu_runner *run;
	vgpu_runner *run_stepped;
	/* Half a step each: finds the next instruction, if the gang can go on, and runs it. */
	const struct vgpu_op *(*fetch)(struct vgpu_gang *gang);
	void (*step)(struct vgpu_gang *gang);
	/* The bank conflicts of @lanes of the first warp, whose addresses are in shared memory. */
	u32 (*conflicts)(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lanes);
	/* If not NULL: gives a handler that is quicker for a decoded instruction, or NULL. */
	vgpu_handler *(*specialise)(const struct vgpu_op *op);
	/* By opcode. */
	vgpu_handler *const *handlers;
};

extern const struct vgpu_simd_build vgpu_build_portable;

struct vgpu_program {
	refcount_t refs;
	size_t footprint;
	const struct vgpu_simd_build *build;
	struct vgpu_image image;
	struct vgpu_op *ops;
	struct vgpu_run *runs;
	u32 nr_runs;
	/* The set of registers that parked lanes need, wherever they are. */
	u64 always_needed;
	/* By function: its first run. */
	u32 *entries;
	/* Sorted by id. */
	struct vgpu_code_address *addresses;
	u32 nr_addresses;
	/* Each constant once for each width at which it is used, repeated for a whole warp. */
	u32 (*constants32)[VGPU_WARP_SIZE];
	u64 (*constants64)[VGPU_WARP_SIZE];
	u32 nr_constants32;
	u32 nr_constants64;
	bool has_transactions;
};

/* Fills in a program from its verified image. On -ENOMEM the caller frees what is there. */
int vgpu_decode(struct vgpu_program *program);

/* Allocates a zeroed array that counts toward the program's footprint. */
void *vgpu_program_alloc(struct vgpu_program *program, size_t count, size_t size);

static inline u32 vgpu_op_pc(const struct vgpu_program *program, const struct vgpu_op *op)
{
	return op - program->ops;
}

#endif
