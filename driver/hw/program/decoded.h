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

/* Runs a gang until it must wait, yields, ends, faults or has used up @budget. */
typedef void vgpu_runner(struct vgpu_gang *gang, int *budget);

/**
 * struct vgpu_op - A plain operation: one instruction, decoded.
 * @handler: Executes it for the active lanes of a gang.
 * @imm: The immediate. A branch target or a function is the index of a run.
 * @pc: The index of the instruction in the image, and of this among the plain operations.
 * @opcode: As in the image.
 * @mod: As in the image.
 * @keep: Bit n: operand n is a destination whose idle lanes may have to keep their values.
 * @result_bit: The bit of its destinations in a set of registers.
 * @hides_nans: Nothing reads more of its result than whether that is a NaN.
 * @predicates: Bit n: operand n is a predicate.
 * @address_operand: Which operand is its address, from 1; 0 if it has none.
 * @kind: An &enum vgpu_op_kind.
 * @site: Counts the instructions that go to memory, from 1; it chooses the entry of the TLB.
 * @operand: Byte offsets into the gang's values or predicates.
 */
struct vgpu_op {
	vgpu_handler *handler;
	u32 imm;
	u32 pc;
	u16 opcode;
	u16 mod;
	u8 keep;
	u8 result_bit;
	bool hides_nans;
	u8 predicates;
	u8 address_operand;
	u8 kind;
	u32 site;
	u32 operand[VGPU_MAX_OPERANDS];
};

#define VGPU_MAX_INPUTS 7

/**
 * struct vgpu_fused_op - What the fast loop dispatches: a chain of instructions, or a single one.
 * @op: A copy of the last plain operation, with the pattern's handler if a pattern fits. So a fault
 *	names that instruction, and its own handler can be given this copy.
 * @input: If a pattern fits: the sources that come from outside the chain, as in &vgpu_op.operand.
 *	They are in the order in which the chain names them when it is written as one expression,
 *	with the inner part first where two sources commute. For c ^ (a << b) that is a, b, c.
 * @index_shift: For an access whose address is a scaled index: the logarithm of the scale.
 * @index_is_signed: And how the index is extended.
 */
struct vgpu_fused_op {
	struct vgpu_op op;
	u32 input[VGPU_MAX_INPUTS];
	u8 index_shift;
	bool index_is_signed;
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

/**
 * struct vgpu_run - Instructions that a path goes through without a choice: a basic block.
 * @first: Its first plain operation. Runs are in the order of the code.
 * @end: The one that leaves the run, if it has one; else the first of the next run.
 * @fused: The first fused operation of those that do the work from @first up to @end.
 * @fused_end: The end of those.
 * @needed: The set of registers whose values the lanes at its start may read.
 * @cost: About how long it takes, in dispatches of a simple instruction.
 * @spin: How much it looks like waiting for another thread; see VGPU_SPIN_LIMIT.
 * @exit: An &enum vgpu_run_exit.
 * @waits: Its first instruction waits for other threads.
 * @invariant: It starts a kernel and gives the same results for every block: a gang needs it once.
 * @exits: It does nothing but exit.
 * @returns: It does nothing but return.
 */
struct vgpu_run {
	const struct vgpu_op *first;
	const struct vgpu_op *end;
	const struct vgpu_fused_op *fused;
	const struct vgpu_fused_op *fused_end;
	u64 needed;
	u16 cost;
	u16 spin;
	u8 exit;
	bool waits;
	bool invariant;
	bool exits;
	bool returns;
} __aligned(64);

/* A path yields at a backward branch once the runs of its gang have added up to this much spin. */
#define VGPU_SPIN_LIMIT (1u << 20)

#define VGPU_TLB_ENTRIES 64

/**
 * struct vgpu_code_address - A function that can be called through a pointer
 * @id: The value of the pointer.
 * @function: Its index in the image.
 */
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

/**
 * struct vgpu_simd_build - One build of the code in simd/
 * @run: The fast loop, for a gang with no observer, counters or transactions.
 * @run_stepped: The stepped loop, for any other.
 * @fetch: Half a turn of the stepped loop: finds the next instruction, or NULL if the gang cannot
 *     go on.
 * @step: The other half: runs that instruction. Neither half is for lanes in transactions.
 * @conflicts: Gives the bank conflicts of some lanes of the first warp, whose addresses are in
 *     shared memory.
 * @reduce: Combines @size bytes of elements atomically, as a VGPU_TRANSFER() says. Returns false if
 *     it has had to give up.
 * @handlers: By opcode.
 * @fused_handlers: By row of patterns.h; NULL where this build has none.
 * @has_slow_floats: Its vectors are narrow, or it has to fuse and round in software.
 */
struct vgpu_simd_build {
	vgpu_runner *run;
	vgpu_runner *run_stepped;
	const struct vgpu_op *(*fetch)(struct vgpu_gang *gang);
	void (*step)(struct vgpu_gang *gang);
	u32 (*conflicts)(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lanes);
	bool (*reduce)(struct vgpu_gang *gang, void *to, const void *from, u32 size, u32 mod);
	vgpu_handler *const *handlers;
	vgpu_handler *const *fused_handlers;
	bool has_slow_floats;
};

/**
 * struct vgpu_program - A decoded program, of which only @refs ever changes
 * @refs: Of its owner, and of the jobs that launch it.
 * @footprint: Bytes of memory that it holds.
 * @build: Whose handlers its operations have.
 * @image: Its own copy.
 * @ops: The plain operations, by instruction.
 * @fused: The fused operations, which are reached only through @runs.
 * @runs: In the order of the code.
 * @nr_runs: Of @runs.
 * @always_needed: The set of registers that parked lanes need, wherever they are.
 * @entries: By function: its first run.
 * @addresses: Sorted by id.
 * @nr_addresses: Of @addresses.
 * @constants32: Each constant that is used with 32 bits, repeated for a whole warp.
 * @constants64: The same for 64 bits.
 * @nr_constants32: Of @constants32.
 * @nr_constants64: Of @constants64.
 * @has_transactions: Some instruction begins or commits one.
 * @has_async: Some instruction needs the queue of asynchronous operations.
 */
struct vgpu_program {
	refcount_t refs;
	size_t footprint;
	const struct vgpu_simd_build *build;
	struct vgpu_image image;
	struct vgpu_op *ops;
	struct vgpu_fused_op *fused;
	struct vgpu_run *runs;
	u32 nr_runs;
	u64 always_needed;
	u32 *entries;
	struct vgpu_code_address *addresses;
	u32 nr_addresses;
	u32 (*constants32)[VGPU_WARP_SIZE];
	u64 (*constants64)[VGPU_WARP_SIZE];
	u32 nr_constants32;
	u32 nr_constants64;
	bool has_transactions;
	bool has_async;
};

int vgpu_decode(struct vgpu_program *program);
size_t vgpu_decode_peak(const struct vgpu_image_header *header);
void *vgpu_program_alloc(struct vgpu_program *program, size_t count, size_t size);

#endif
