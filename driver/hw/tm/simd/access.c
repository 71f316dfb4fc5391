// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Accesses inside transactions: a load notes what it saw, and a store goes only to the log. */
#include "../../opcodes.h"
#include "../../simd/memory/atomic.h"
#include "pieces.h"

/* In halves of the cost of a plain instruction, as is each entry that a search looks at. */
#define WINDOW_STEPS 8

/* Gives an empty one if there is none that allows the access. */
static noinline struct vgpu_window window_around(struct vgpu_gang *gang,
						 const struct vgpu_request *request, u64 address)
{
	struct vgpu_window window;

	gang->tm->steps += WINDOW_STEPS;
	if (!vgpu_find_window(gang, request, address, &window))
		window.size = 0;
	return window;
}

static __always_inline struct lanes lanes_of(struct vgpu_gang *gang, struct vgpu_value *value)
{
	struct vgpu_source source = vgpu_source(gang, value);

	return (struct lanes){ source.lanes, (source.step ? VGPU_GANG_LANES : VGPU_WARP_SIZE) - 1 };
}

static __always_inline u64 get_lane(struct lanes lanes, size_t lane, bool wide)
{
	return wide ? ((const u64 *)lanes.of)[lane & lanes.wrap] :
		      ((const u32 *)lanes.of)[lane & lanes.wrap];
}

static __always_inline struct walk start_walk(struct vgpu_gang *gang,
					      const struct vgpu_request *request)
{
	u32 space = VGPU_MEM_SPACE(request->op->mod);
	struct vgpu_tm *tm = gang->tm;

	return (struct walk){
		.gang = gang,
		.request = request,
		.tm = tm,
		.entries = tm->entries,
		.pitch = tm->pitch,
		.linear_entries = min_t(u32, tm->capacity, LINEAR_ENTRIES),
		.addresses = lanes_of(gang, request->address),
		.displacement = (s32)request->op->imm,
		.bias = space == VGPU_SPACE_SHARED || space == VGPU_SPACE_CLUSTER ?
				VGPU_WINDOW_SHARED :
			space == VGPU_SPACE_LOCAL ? VGPU_WINDOW_LOCAL :
						    0,
	};
}

/*
 * Finds the first @piece of a lane's access of @size bytes, through an address that is @wide.
 * Returns false after a fault.
 */
static __always_inline bool translate(struct walk *walk, u32 size, bool wide, struct piece *piece)
{
	u64 address = get_lane(walk->addresses, piece->lane, wide) + walk->displacement, within;
	unsigned long fits;

	if (!wide)
		address = (u32)address;
	if (unlikely(address - walk->window.base >= walk->window.size)) {
		walk->window = window_around(walk->gang, walk->request, address);
		walk->window.size &= -size;
	}
	within = address - walk->window.base;
	fits = array_index_mask_nospec(within, walk->window.size);
	piece->offset = within & fits & -size;
	piece->address = wide ? address : address + walk->bias;
	if (likely(fits && !(within & (size - 1))))
		return true;
	vgpu_gang_access_fault(walk->gang, walk->request->op, piece->lane,
			       VGPU_MEM_SPACE(walk->request->op->mod), walk->request->access, size,
			       address);
	return false;
}

/* The lanes of a destination, in which the idle ones keep their values. Take the sources first. */
static void *take_destination(struct vgpu_gang *gang, const struct vgpu_op *op, u32 n)
{
	struct vgpu_value *value = vgpu_operand(gang, op, n);

	if (gang->diverged && op->keep & BIT(n) && value->form.shape != VGPU_VARYING) {
		if (value->form.shape == VGPU_UNIFORM)
			value->form.stale = VGPU_ALL_WARPS;
		VGPU_SIMD(vgpu_expand)(value, BIT(gang->width) - 1);
	}
	return vgpu_set_varying(value, value->size * 8);
}

static __always_inline void set_lane(void *lanes, size_t lane, bool wide, u64 value)
{
	if (wide)
		((u64 *)lanes)[lane] = value;
	else
		((u32 *)lanes)[lane] = value;
}

#define for_each_listed(piece, gang)                                           \
	for (const u8 *next = (gang)->listed, *end = next + (gang)->nr_listed; \
	     next < end && ((piece).lane = *next, true); next++)

/* A lane takes too many instructions for the processor to overlap many misses by itself. */
static __always_inline void prefetch_lanes(struct walk *walk)
{
	const u8 *listed = walk->gang->listed;
	u64 bias;

	walk->window =
		window_around(walk->gang, walk->request,
			      get_lane(walk->addresses, listed[0], true) + walk->displacement);
	walk->window.size &= -walk->request->size;
	if (walk->window.space != VGPU_SPACE_GLOBAL || !walk->window.size ||
	    walk->request->address->form.shape != VGPU_VARYING)
		return;
	bias = walk->displacement - walk->window.base;
	for (u32 i = 0; i < walk->gang->nr_listed; i++) {
		u64 within = get_lane(walk->addresses, listed[i], true) + bias;

		within &= array_index_mask_nospec(within, walk->window.size);
		__builtin_prefetch(walk->window.host + within, 0, 2);
	}
}

/* What a load or store moves. */
struct transfer {
	u32 count;
	u32 size;
	bool is_signed;
	bool wide_address;
};

static __always_inline void load(struct vgpu_gang *gang, const struct vgpu_request *request,
				 struct transfer what)
{
	struct walk walk = start_walk(gang, request);
	struct piece piece = { .size = what.size };
	void *results[4];

	if (what.wide_address)
		prefetch_lanes(&walk);
	for (u32 n = 0; n < what.count; n++)
		results[n] = take_destination(gang, request->op, n);
	for_each_listed(piece, gang) {
		if (!translate(&walk, what.count * what.size, what.wide_address, &piece))
			return;
		for (u32 n = 0; n < what.count; n++) {
			u64 value;

			if (!load_piece(&walk, piece, &value))
				return;
			if (what.is_signed && value >> (8 * what.size - 1))
				value |= ~low_bits(what.size);
			set_lane(results[n], piece.lane, what.size == sizeof(u64), value);
			piece.offset += what.size;
			piece.address += what.size;
		}
	}
}

static __always_inline void store(struct vgpu_gang *gang, const struct vgpu_request *request,
				  struct transfer what)
{
	struct walk walk = start_walk(gang, request);
	struct piece piece = { .size = what.size };
	struct lanes values[4];

	for (u32 n = 0; n < what.count; n++)
		values[n] = lanes_of(gang, vgpu_operand(gang, request->op, 1 + n));
	for_each_listed(piece, gang) {
		if (!translate(&walk, what.count * what.size, what.wide_address, &piece))
			return;
		for (u32 n = 0; n < what.count; n++, piece.address += what.size)
			if (!store_piece(&walk, piece,
					 get_lane(values[n], piece.lane, what.size == sizeof(u64))))
				return;
	}
}

static u64 combine(const struct vgpu_request *request, bool global, u64 old, u64 x)
{
	u32 op = VGPU_MEM_OP(request->op->mod), bits = request->size * 8;

	if (op != VGPU_ATOMIC_FADD)
		return vgpu_combine(op, bits, old, x);
	return bits == 32 ? add_f32(old, x, global) : add_f64(old, x, global);
}

/* An atomic is a load and a store; the transaction makes them one. */
static noinline void update(struct vgpu_gang *gang, const struct vgpu_request *request)
{
	const struct vgpu_op *op = request->op;
	const bool compares = op->kind == VGPU_KIND_CAS, wide = request->size == sizeof(u64);
	struct walk walk = start_walk(gang, request);
	struct lanes values = lanes_of(gang, vgpu_operand(gang, op, op->address_operand));
	struct lanes swaps = lanes_of(gang, vgpu_operand(gang, op, op->address_operand + compares));
	void *results = op->address_operand > 1 ? take_destination(gang, op, 0) : NULL;
	struct piece piece = { .size = request->size };

	for_each_listed(piece, gang) {
		u64 old, new, x = get_lane(values, piece.lane, wide) & low_bits(piece.size);

		if (!translate(&walk, piece.size, request->address->size == sizeof(u64), &piece) ||
		    !load_piece(&walk, piece, &old))
			return;
		new = compares ? get_lane(swaps, piece.lane, wide) :
				 combine(request, walk.window.space != VGPU_SPACE_SHARED, old, x);
		if ((!compares || old == x) && !store_piece(&walk, piece, new))
			return;
		if (results)
			set_lane(results, piece.lane, wide, old);
	}
}

static noinline void swap_b128(struct vgpu_gang *gang, const struct vgpu_request *request)
{
	struct walk walk = start_walk(gang, request);
	struct piece low = { .size = sizeof(u64) }, high;
	struct lanes values[4];
	void *results[2];

	for (u32 n = 0; n < ARRAY_SIZE(values); n++)
		values[n] = lanes_of(gang, vgpu_operand(gang, request->op, 3 + n));
	for (u32 n = 0; n < ARRAY_SIZE(results); n++)
		results[n] = take_destination(gang, request->op, n);
	for_each_listed(low, gang) {
		u64 old[2];

		if (!translate(&walk, request->size, request->address->size == sizeof(u64), &low))
			return;
		high = (struct piece){ low.lane, low.offset + low.size, low.size,
				       low.address + low.size };
		if (!load_piece(&walk, low, &old[0]) || !load_piece(&walk, high, &old[1]))
			return;
		if (old[0] == get_lane(values[0], low.lane, true) &&
		    old[1] == get_lane(values[1], low.lane, true) &&
		    (!store_piece(&walk, low, get_lane(values[2], low.lane, true)) ||
		     !store_piece(&walk, high, get_lane(values[3], low.lane, true))))
			return;
		set_lane(results[0], low.lane, true, old[0]);
		set_lane(results[1], low.lane, true, old[1]);
	}
}

static noinline void transfer_any(struct vgpu_gang *gang, const struct vgpu_request *request)
{
	u32 opcode = request->op->opcode, count = strlen(vgpu_opcode_lookup(opcode)->signature) - 1;
	struct transfer what = { count, request->size / count,
				 opcode == VGPU_OP_LD_S8 || opcode == VGPU_OP_LD_S16,
				 request->address->size == sizeof(u64) };

	if (request->access == VGPU_ACCESS_WRITE)
		store(gang, request, what);
	else
		load(gang, request, what);
}

/* One register at a global or generic address, the common case, gets loops of its own. */
#define TRANSFER(name, direction, size)                                                       \
	static noinline void name(struct vgpu_gang *gang, const struct vgpu_request *request) \
	{                                                                                     \
		direction(gang, request, (struct transfer){ 1, size, false, true });          \
	}

TRANSFER(load_b32, load, sizeof(u32))
TRANSFER(load_b64, load, sizeof(u64))
TRANSFER(store_b32, store, sizeof(u32))
TRANSFER(store_b64, store, sizeof(u64))

static noinline u32 log_access(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	struct vgpu_access_info info = vgpu_opcode_access(op->opcode);
	const struct vgpu_request request = { op, vgpu_operand(gang, op, op->address_operand - 1),
					      info.access, info.size };
	u32 common = request.address->size == sizeof(u64) ? op->opcode : 0;

	if (!gang->nr_listed)
		VGPU_SIMD(vgpu_list_lanes)(gang);
	gang->tm->steps = gang->nr_listed;
	if (common == VGPU_OP_LD_B32)
		load_b32(gang, &request);
	else if (common == VGPU_OP_LD_B64)
		load_b64(gang, &request);
	else if (common == VGPU_OP_ST_B32)
		store_b32(gang, &request);
	else if (common == VGPU_OP_ST_B64)
		store_b64(gang, &request);
	else if (op->opcode == VGPU_OP_CAS_B128)
		swap_b128(gang, &request);
	else if (info.access == VGPU_ACCESS_ATOMIC)
		update(gang, &request);
	else
		transfer_any(gang, &request);
	return gang->tm->steps / 2;
}

/* Nothing writes parameters or constant memory while a kernel runs. */
static bool is_logged(const struct vgpu_op *op)
{
	return op->address_operand && VGPU_MEM_SPACE(op->mod) != VGPU_SPACE_CONST &&
	       VGPU_MEM_SPACE(op->mod) != VGPU_SPACE_PARAM;
}

/* Runs @op through the logs and adds to @cost, or returns false if its own handler will do. */
bool VGPU_SIMD(vgpu_tm_access)(struct vgpu_gang *gang, const struct vgpu_op *op, u32 *cost)
{
	if (!is_logged(op))
		return false;
	*cost += log_access(gang, op);
	return true;
}
