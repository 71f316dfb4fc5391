// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * What an access would cost on NVIDIA's hardware: sectors of global memory, and conflicts between
 * the banks of shared memory. Only the low 32 bits of an address are looked at.
 *
 * Most accesses repeat a few patterns at shifted addresses, so an SM remembers what those cost.
 */
#include "../../opcodes.h"
#include "count.h"

#define NR_VECTORS (VGPU_WARP_SIZE / VGPU_LANES32)
#define SECTOR_SHIFT 5
#define BANK_SHIFT 2
#define NR_BANKS 32
/* Above any unit of shared memory. */
#define GROUP_SHIFT 24

/* The lanes of a warp, or the rows of a gang. */
union words {
	vu32 vector[NR_VECTORS];
	u32 word[VGPU_WARP_SIZE];
};

/* One instruction's accesses to one space. */
struct access {
	struct vgpu_gang *gang;
	struct vgpu_value *address;
	u32 offset;
	u32 size;
	u32 warps;
	bool is_shared;
	bool is_load;
	bool is_atomic;
};

/* Those of @lanes whose value no lower one of them has. No value is U32_MAX. */
static u32 distinct(const union words *values, u32 lanes)
{
	typedef vu32 unaligned __aligned(4);
	union words padded[2];
	u32 repeats = 0;

	VGPU_UNROLL
	for (u32 i = 0; i < NR_VECTORS; i++) {
		padded[0].vector[i] = vgpu_splat32(U32_MAX);
		padded[1].vector[i] = values->vector[i] | (vu32)~vgpu_lanes32(lanes, i);
	}
	VGPU_UNROLL
	for (u32 i = 0; i < NR_VECTORS; i++) {
		const u32 *own = (const u32 *)padded + VGPU_WARP_SIZE + i * VGPU_LANES32;
		vs32 seen = {};

		VGPU_UNROLL
		for (u32 back = 1; back < (i + 1) * VGPU_LANES32; back++)
			seen |= values->vector[i] == *(const unaligned *)(own - back);
		repeats |= vgpu_bits32(seen) << i * VGPU_LANES32;
	}
	return lanes & ~repeats;
}

/* The number of different values, if all are within 16 of the first lane's; else 0. */
static __always_inline u32 count_nearby(const union words *values, u32 lanes)
{
	u32 origin = values->word[__builtin_ctz(lanes)] - 16, bits = 0;
	vu32 far = {}, seen = {};

	VGPU_UNROLL
	for (u32 i = 0; i < NR_VECTORS; i++) {
		vu32 active = (vu32)vgpu_lanes32(lanes, i), bit = values->vector[i] - origin;

		far |= bit & ~31u & active;
		seen |= vgpu_shl32(active & 1, bit);
	}
	if (vgpu_any_set(far))
		return 0;
	VGPU_UNROLL
	for (u32 i = 0; i < VGPU_LANES32; i++)
		bits |= seen[i];
	return vgpu_count_lanes(bits);
}

static struct vgpu_cost global_cost(const struct access *access, const union words *addresses,
				    u32 lanes)
{
	u32 needed = DIV_ROUND_UP(vgpu_count_lanes(lanes) * access->size, 1u << SECTOR_SHIFT);
	union words sectors;
	u32 count;

	VGPU_UNROLL
	for (u32 i = 0; i < NR_VECTORS; i++)
		sectors.vector[i] = addresses->vector[i] >> SECTOR_SHIFT;
	count = count_nearby(&sectors, lanes) ?: vgpu_count_lanes(distinct(&sectors, lanes));
	return (struct vgpu_cost){ count, count - min(count, needed) };
}

/* Whether each lane has the address of the one at @distance, where both take part. */
static bool is_paired(const union words *addresses, u32 lanes, u32 distance)
{
	for_each_bit(lane, lanes)
		if (lanes & BIT(lane ^ distance) &&
		    addresses->word[lane] != addresses->word[lane ^ distance])
			return false;
	return true;
}

/*
 * The banks serve 128 bytes at once, so wide accesses go in groups of 16 or 8 lanes; of twice that
 * for a load whose lanes are paired. A group takes as many turns as one bank has different words.
 */
static struct vgpu_cost shared_cost(const struct access *access, const union words *addresses,
				    u32 lanes)
{
	u32 unit_shift = max_t(u32, __builtin_ctz(access->size), BANK_SHIFT);
	u32 nr_banks = NR_BANKS >> (unit_shift - BANK_SHIFT), group_shift = __builtin_ctz(nr_banks);
	u8 load[NR_BANKS] = {}, conflicts[4] = {};
	union words units;
	u32 total;

	if (nr_banks < NR_BANKS && access->is_load &&
	    (is_paired(addresses, lanes, 1) || is_paired(addresses, lanes, 2)))
		group_shift++;
	for (u32 i = 0; i < NR_VECTORS; i++)
		units.vector[i] = (addresses->vector[i] >> unit_shift) % (1u << GROUP_SHIFT) |
				  (VGPU_IOTA32 + i * VGPU_LANES32) >> group_shift << GROUP_SHIFT;

	for_each_bit(lane, distinct(&units, lanes)) {
		u32 group = lane >> group_shift;
		u8 earlier = load[group * nr_banks + (units.word[lane] & (nr_banks - 1))]++;

		conflicts[group] = max(conflicts[group], earlier);
	}
	total = conflicts[0] + conflicts[1] + conflicts[2] + conflicts[3];
	return (struct vgpu_cost){ total, total };
}

static __always_inline void low_words(const struct access *access, const void *from, u32 bias,
				      union words *words)
{
	const vu64 *wide = from;

	VGPU_UNROLL
	for (u32 i = 0; i < NR_VECTORS; i++)
		words->vector[i] = bias + (access->address->size == sizeof(u32) ?
						   ((const vu32 *)from)[i] :
						   vgpu_low_words(wide[2 * i], wide[2 * i + 1]));
}

static const void *lanes_of(const struct access *access, u32 warp)
{
	return vgpu_source_warp(vgpu_source(access->gang, access->address), warp);
}

static struct vgpu_cost warp_cost(const struct access *access, u32 warp, union words *addresses)
{
	u32 lanes = access->gang->active.warp[warp];

	low_words(access, lanes_of(access, warp), access->offset, addresses);
	if (!(lanes & (lanes - 1)))
		return (struct vgpu_cost){ !access->is_shared, 0 };
	return access->is_shared ? shared_cost(access, addresses, lanes) :
				   global_cost(access, addresses, lanes);
}

static void add_cost(struct vgpu_cost *sum, struct vgpu_cost cost)
{
	sum->count += cost.count;
	sum->excess += cost.excess;
}

static struct vgpu_cost cost_of(const struct access *access, u32 warps)
{
	struct vgpu_cost sum = {};
	union words addresses;

	for_each_bit(warp, warps)
		add_cost(&sum, warp_cost(access, warp, &addresses));
	return sum;
}

/*
 * The cost of @warps, whose addresses follow from the 32 at @from and @stride. A shift by whole
 * sectors or words changes nothing, so they are taken relative to the one at index @first.
 */
static __always_inline struct vgpu_cost recall(const struct access *access, u32 warps,
					       const void *from, u32 first, u32 stride)
{
	const union vgpu_mask *active = &access->gang->active;
	u32 granule = access->is_shared ? max(access->size, 1u << BANK_SHIFT) : 1u << SECTOR_SHIFT;
	u32 origin = ((const u32 *)from)[first * (access->address->size / sizeof(u32))];
	u32 kind = access->size | access->is_shared << 5 | access->is_load << 6 |
		   (access->address->form.shape == VGPU_VARYING) << 7 | warps << 8;
	struct vgpu_known_cost *known;
	union words words;
	vu32 differ = {};
	u64 hash;

	low_words(access, from, access->offset - ((origin + access->offset) & -granule), &words);
	hash = (words.word[first] + 33ull * words.word[1] + 1089ull * words.word[4] +
		35937ull * words.word[VGPU_WARP_SIZE - 1] + ((u64)(kind + 257 * stride) << 16)) ^
	       (active->word[0] + 3 * active->word[1] + 5 * active->word[2] + 7 * active->word[3]);
	known = &access->gang->sm
			 ->known_costs[hash * 0x9e3779b97f4a7c15ull >> (64 - VGPU_KNOWN_COST_BITS)];

	VGPU_UNROLL
	for (u32 i = 0; i < NR_VECTORS; i++)
		differ |= words.vector[i] ^ ((vu32 *)known->words)[i];
	if (vgpu_any_set(differ) || known->kind != kind || known->stride != stride ||
	    !vgpu_mask_equal(&known->active, active)) {
		memcpy(known->words, &words, sizeof(words));
		known->active = *active;
		known->kind = kind;
		known->stride = stride;
		known->cost = cost_of(access, warps);
	}
	return known->cost;
}

static struct vgpu_cost measure(const struct access *access)
{
	const struct vgpu_value *address = access->address;
	const struct vgpu_gang *gang = access->gang;
	struct vgpu_cost sum = {};

	if (address->form.shape == VGPU_UNIFORM)
		return (struct vgpu_cost){ access->is_shared ? 0 : vgpu_count_lanes(access->warps),
					   0 };
	if (address->form.shape != VGPU_VARYING)
		return recall(access, access->warps, address->rows, __builtin_ctz(gang->rows),
			      address->stride);
	/* These come from data, and seldom repeat. */
	if (!access->is_shared || access->is_atomic)
		return cost_of(access, access->warps);
	for_each_bit(warp, access->warps)
		add_cost(&sum, recall(access, BIT(warp), lanes_of(access, warp),
				      __builtin_ctz(gang->active.warp[warp]), 0));
	return sum;
}

static noinline void take_sample(const struct access *access, struct vgpu_sample *sample)
{
	for_each_bit(warp, access->warps) {
		union words addresses;
		u32 excess = warp_cost(access, warp, &addresses).excess;

		if (sample->lanes && excess <= sample->excess)
			continue;
		sample->lanes = access->gang->active.warp[warp];
		sample->excess = excess;
		sample->size = access->size;
		sample->space = access->is_shared ? VGPU_SPACE_SHARED : VGPU_SPACE_GLOBAL;
		memcpy(sample->addresses, &addresses, sizeof(addresses));
	}
}

static void count(const struct access *access, u32 pc, struct vgpu_counters *counters)
{
	struct vgpu_sample *samples = access->gang->sm->samples;
	u32 nr_warps = vgpu_count_lanes(access->warps);
	struct vgpu_cost cost = measure(access);

	if (access->is_shared) {
		counters->shared_requests += nr_warps;
		counters->conflicts += cost.count;
	} else {
		counters->global_requests += nr_warps;
		counters->sectors += cost.count;
		counters->excess_sectors += cost.excess;
	}
	if (samples && (!samples[pc].lanes || cost.excess > samples[pc].excess * nr_warps))
		take_sample(access, &samples[pc]);
}

/* With a generic address, a warp counts for the space that its first lane is in. */
static u32 warps_in(const struct access *access, const struct vgpu_op *op, enum vgpu_space space)
{
	const struct vgpu_gang *gang = access->gang;
	u32 warps = 0;

	for_each_bit(warp, gang->warps) {
		u32 lane = warp * VGPU_WARP_SIZE + __builtin_ctz(gang->active.warp[warp]);
		u64 address = vgpu_lane_address(access->address, op, lane);

		warps |= (vgpu_resolve_space(VGPU_SPACE_GENERIC, &address) == space) << warp;
	}
	return warps;
}

static __always_inline struct access access_of(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	struct vgpu_access_info info = vgpu_opcode_access(op->opcode);

	return (struct access){
		.gang = gang,
		.address = vgpu_operand(gang, op, op->address_operand - 1),
		.offset = op->imm,
		.size = info.size,
		.is_load = info.access == VGPU_ACCESS_READ,
		.is_atomic = info.access == VGPU_ACCESS_ATOMIC,
	};
}

u32 VGPU_SIMD(vgpu_count_conflicts)(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lanes)
{
	struct access access = access_of(gang, op);
	union words addresses;

	low_words(&access, lanes_of(&access, 0), access.offset, &addresses);
	return shared_cost(&access, &addresses, lanes).count;
}

static noinline void count_generic(struct vgpu_gang *gang, const struct vgpu_op *op,
				   struct vgpu_counters *counters)
{
	struct access access = access_of(gang, op);

	access.warps = warps_in(&access, op, VGPU_SPACE_GLOBAL);
	if (access.warps)
		count(&access, op->pc, counters);
	if (access.warps == gang->warps)
		return;

	access.is_shared = true;
	access.warps = warps_in(&access, op, VGPU_SPACE_SHARED);
	if (access.warps)
		count(&access, op->pc, counters);
}

/* A copy by lane has two addresses, the second in shared memory. */
static noinline void count_copy(struct vgpu_gang *gang, const struct vgpu_op *op,
				struct vgpu_counters *counters)
{
	struct access access = access_of(gang, op);

	access.warps = gang->warps;
	count(&access, op->pc, counters);
	access.address = vgpu_operand(gang, op, 1);
	access.offset = 0;
	access.is_shared = true;
	count(&access, op->pc, counters);
}

void VGPU_SIMD(vgpu_count_access)(struct vgpu_gang *gang, const struct vgpu_op *op,
				  struct vgpu_counters *counters)
{
	const enum vgpu_space space = VGPU_MEM_SPACE(op->mod);

	if (op->kind == VGPU_KIND_ASYNC) {
		count_copy(gang, op, counters);
	} else if (space == VGPU_SPACE_GENERIC) {
		count_generic(gang, op, counters);
	} else if (space == VGPU_SPACE_GLOBAL || space == VGPU_SPACE_SHARED ||
		   space == VGPU_SPACE_CLUSTER) {
		struct access access = access_of(gang, op);

		access.warps = gang->warps;
		access.is_shared = space != VGPU_SPACE_GLOBAL;
		count(&access, op->pc, counters);
	}
}

void VGPU_SIMD(vgpu_count_branch)(const struct vgpu_gang *gang, const struct vgpu_op *op,
				  struct vgpu_counters *counters)
{
	const ru32 *holds = (const ru32 *)vgpu_predicate(gang, op, 0);
	const ru32 *active = (const ru32 *)&gang->active;

	for (u32 i = 0; i < VGPU_MASK_VECTORS; i++) {
		ru32 lanes = holds[i] & active[i];

		counters->divergent +=
			vgpu_count_lanes(vgpu_row_bits((lanes != 0) & (lanes != active[i])));
	}
}
