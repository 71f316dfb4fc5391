// SPDX-License-Identifier: MIT
/* Special registers. */
#include <stdlib.h>
#include <string.h>

#include "state.h"
#include "vgpu_packets.h"

#define NR_ENVREGS 32
#define RESERVED_BARRIERS_SIZE 32
/* "vgpu". By this, <vgpu/tm.h> tells vgpu from a GPU that has no transactions. */
#define SIGNATURE 0x76677075

struct special {
	const char *name;
	struct ir_value *(*read)(struct lower *l, uint32_t arg);
	uint32_t arg;
	/* It has .x, .y and .z, which add 0, 1 and 2 to @arg. */
	bool is_vector;
};

struct ir_value *emit_sreg(struct lower *l, enum vgpu_sreg sreg)
{
	return emit(l, VGPU_OP_SREG, 0, sreg, NULL, 0);
}

static struct ir_value *read_sreg(struct lower *l, uint32_t sreg)
{
	return emit_sreg(l, sreg);
}

static struct ir_value *read_constant(struct lower *l, uint32_t value)
{
	return constant(l, value);
}

static struct ir_value *read_shared_size(struct lower *l, uint32_t unused)
{
	return EMIT(l, SUB_B32, emit_sreg(l, VGPU_SREG_SHARED_SIZE),
		    constant(l, l->c->reserved_shared_size));
}

static struct ir_value *read_sm_warps(struct lower *l, uint32_t unused)
{
	return constant(l, l->c->placement->sm_warps ?: VGPU_SM_WARPS);
}

/* The lanes whose number compares with this one's as @relation says. */
static struct ir_value *read_lane_mask(struct lower *l, uint32_t relation)
{
	uint32_t first = relation & VGPU_CMP_EQ ? 1 : 2, flip = 0;

	if (relation & VGPU_CMP_LT) {
		first = 3 - first;
		flip = UINT32_MAX;
	}
	return EMIT(l, XOR_B32,
		    EMIT(l, SHL_B32, constant(l, relation == VGPU_CMP_EQ ? 1 : -first),
			 emit_sreg(l, VGPU_SREG_LANEID)),
		    constant(l, flip));
}

/* The clock ticks at 1 GHz. */
static struct ir_value *read_clock(struct lower *l, uint32_t high_half)
{
	struct ir_value *now = emit(l, VGPU_OP_CLOCK, 0, 0, NULL, 0);

	return high_half ? EMIT(l, HI, now) : now;
}

static const struct special specials[] = {
	{ "%tid", read_sreg, VGPU_SREG_TID_X, true },
	{ "%ntid", read_sreg, VGPU_SREG_NTID_X, true },
	{ "%ctaid", read_sreg, VGPU_SREG_CTAID_X, true },
	{ "%nctaid", read_sreg, VGPU_SREG_NCTAID_X, true },
	{ "%clusterid", read_cluster_id, 0, true },
	{ "%nclusterid", read_nr_clusters, 0, true },
	{ "%cluster_ctaid", read_place_in_cluster, 0, true },
	{ "%cluster_nctaid", read_sreg, VGPU_SREG_CLUSTER_NCTAID_X, true },
	{ "%cluster_ctarank", read_sreg, VGPU_SREG_CLUSTER_RANK },
	{ "%cluster_nctarank", read_cluster_blocks },
	{ "%is_explicit_cluster", read_is_explicit_cluster },
	{ "%laneid", read_sreg, VGPU_SREG_LANEID },
	{ "%warpid", read_sreg, VGPU_SREG_WARPID },
	{ "%nwarpid", read_sm_warps },
	{ "%smid", read_sreg, VGPU_SREG_SMID },
	{ "%nsmid", read_sreg, VGPU_SREG_NSMID },
	{ "%gridid", read_sreg, VGPU_SREG_GRIDID },
	{ "%dynamic_smem_size", read_sreg, VGPU_SREG_DYNAMIC_SHARED_SIZE },
	{ "%total_smem_size", read_shared_size },
	{ "%reserved_smem_offset_begin", read_constant, 0 },
	{ "%reserved_smem_offset_0", own_shared_address, 0 },
	{ "%reserved_smem_offset_1", own_shared_address, 0 },
	{ "%reserved_smem_offset_end", read_constant, RESERVED_SHARED_USED },
	{ "%reserved_smem_offset_cap", read_constant, RESERVED_SHARED_SIZE },
	{ "%lanemask_eq", read_lane_mask, VGPU_CMP_EQ },
	{ "%lanemask_lt", read_lane_mask, VGPU_CMP_LT },
	{ "%lanemask_le", read_lane_mask, VGPU_CMP_LT | VGPU_CMP_EQ },
	{ "%lanemask_gt", read_lane_mask, VGPU_CMP_GT },
	{ "%lanemask_ge", read_lane_mask, VGPU_CMP_GT | VGPU_CMP_EQ },
	{ "%clock", read_clock },
	{ "%clock64", read_clock },
	{ "%clock_hi", read_clock, true },
	{ "%globaltimer", read_clock },
	{ "%globaltimer_lo", read_clock },
	{ "%globaltimer_hi", read_clock, true },
};

/*
 * Cooperative groups set the bits of their barriers one by one, so `vgpu check` would take those
 * words for uninitialised. They are the system's, and it is not to blame the program for them.
 */
void define_reserved_shared(struct lower *l)
{
	const uint32_t mod = VGPU_MEM(VGPU_SPACE_SHARED, VGPU_ORDER_RELAXED, VGPU_SCOPE_BLOCK, 0);

	for (uint32_t at = 0; at < RESERVED_BARRIERS_SIZE; at += sizeof(uint64_t))
		EMIT_MOD(l, ST_B64, mod, own_shared_address(l, at), constant(l, 0));
	EMIT(l, BAR, constant(l, 0), constant(l, 0));
}

/* Reads the number that ends names like %envreg3. */
static bool is_numbered(const char *name, const char *prefix, const char *suffix,
			unsigned long count, unsigned long *number)
{
	size_t length = strlen(prefix);
	char *end;

	if (strncmp(name, prefix, length) != 0)
		return false;
	*number = strtoul(name + length, &end, 10);
	return end > name + length && !strcmp(end, suffix) && *number < count;
}

struct ir_value *read_special(struct lower *l, const struct ptx_operand *name)
{
	const char *text = name->name->text, *selector = name->selector;
	int component = selector ? ptx_component_named(selector) : -1;
	unsigned long number;

	if (name->negated || name->bits)
		return NULL;
	for (const struct special *s = specials; s < specials + ARRAY_SIZE(specials); s++) {
		if (strcmp(s->name, text) != 0 || s->is_vector != !!selector)
			continue;
		if (!selector)
			return s->read(l, s->arg);
		if (component == 3)
			return constant(l, 0);
		if (component >= 0)
			return s->read(l, s->arg + component);
	}
	if (!strcmp(text, "%pm7"))
		return constant(l, SIGNATURE);
	if (is_numbered(text, "%envreg", "", NR_ENVREGS, &number))
		return number < VGPU_NR_ENV ? emit_sreg(l, VGPU_SREG_ENV0 + number) :
					      constant(l, 0);
	/* Performance counters, which nothing has configured. */
	if (is_numbered(text, "%pm", "", 8, &number) || is_numbered(text, "%pm", "_64", 8, &number))
		return constant(l, 0);
	return NULL;
}
