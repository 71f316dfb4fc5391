// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Derives the fused operations from the plain ones, by the table of patterns. */
#include "decoder.h"
#include "patterns.h"

#define NO_LINK U8_MAX
#define NR_BUCKETS 256

struct fuser {
	const struct vgpu_program *program;
	/* The build's patterns by their last opcode, in lists that end at VGPU_NR_PATTERNS. */
	u16 bucket[NR_BUCKETS];
	u16 next[VGPU_NR_PATTERNS];
	/* By instruction: its operand that is the only use of the result before it, or NO_LINK. */
	u8 links[];
};

static void sort_patterns(struct fuser *f)
{
	for (u32 i = 0; i < NR_BUCKETS; i++)
		f->bucket[i] = VGPU_NR_PATTERNS;
	for (u32 i = VGPU_NR_PATTERNS; i--;) {
		const struct vgpu_pattern *pattern = &vgpu_patterns[i];
		u16 *head = &f->bucket[pattern->opcodes[pattern->length - 1] % NR_BUCKETS];

		if (!f->program->build->fused_handlers[i])
			continue;
		f->next[i] = *head;
		*head = i;
	}
}

/* Only such an instruction can go unexecuted, or be executed later than its place. */
static bool is_pure_with_one_result(const struct vgpu_opcode_info *info)
{
	return !info->flags && vgpu_is_destination(info->signature[0]) &&
	       !vgpu_is_destination(info->signature[1]);
}

static u8 find_link(struct decoder *d, u32 pc, u32 run)
{
	const char *signature = info_at(d, pc)->signature;
	const struct reg_use *result;
	u8 link = NO_LINK;
	bool dead;

	if (!pc || d->run_of[pc - 1] != d->run_of[pc] ||
	    !is_pure_with_one_result(info_at(d, pc - 1)))
		return NO_LINK;
	result = reg_at(d, pc - 1, 0);
	dead = result->read_in != run;
	for (u32 n = 0; signature[n]; n++) {
		if (reg_at(d, pc, n) != result)
			continue;
		if (link != NO_LINK)
			return NO_LINK;
		if (vgpu_is_destination(signature[n]))
			dead = true;
		else
			link = n;
	}
	return dead && !result->outlives_runs ? link : NO_LINK;
}

/* Goes backwards, so that it knows which registers are read again. */
static void find_links(struct decoder *d, u8 *links)
{
	u32 run = 1;

	for (u32 pc = d->nr_insns; pc--;) {
		const char *signature = info_at(d, pc)->signature;

		links[pc] = find_link(d, pc, run);
		for (u32 n = 0; signature[n]; n++) {
			struct reg_use *reg = reg_at(d, pc, n);

			if (reg)
				reg->read_in = vgpu_is_destination(signature[n]) ? 0 : run;
		}
		run += !!(d->marks[pc] & VGPU_MARK_LEADER);
	}
}

/* Whether operand @link of @op is among @sources, which are as for VGPU_THROUGH(). */
static bool is_among(const struct vgpu_op *op, u32 link, u32 sources)
{
	const struct vgpu_opcode_info *info = vgpu_opcode_lookup(op->opcode);
	u32 source = link;

	for (u32 n = 0; vgpu_is_destination(info->signature[n]); n++)
		source--;
	if (info->commutes && source == 1)
		source = 0;
	return sources & BIT(source);
}

/* Whether a chain with the pattern's opcodes ends at @op. */
static bool ends_chain(const struct fuser *f, const struct vgpu_pattern *pattern,
		       const struct vgpu_op *op)
{
	for (u32 n = pattern->length - 1;; n--, op--) {
		const u64 wanted = pattern->opcodes[n];
		const u32 link = f->links[op->pc];

		if (op->opcode != (u16)wanted && op->opcode != (u16)(wanted >> 16))
			return false;
		if (!n)
			return true;
		if (link == NO_LINK || !is_among(op, link, wanted >> 32 ?: BIT(0)))
			return false;
	}
}

struct inputs {
	u32 count;
	u32 of[VGPU_MAX_CHAIN * VGPU_MAX_OPERANDS];
};

/* Gives the sources of @op, with the inputs so far in place of its operand @link. */
static void substitute(struct inputs *inputs, const struct vgpu_op *op, u32 link)
{
	const struct vgpu_opcode_info *info = vgpu_opcode_lookup(op->opcode);
	const struct inputs earlier = *inputs;
	const bool swaps = info->commutes && link == 2;

	inputs->count = 0;
	for (u32 place = 0; info->signature[place]; place++) {
		u32 n = swaps && (place == 1 || place == 2) ? 3 - place : place;

		if (n == link) {
			memcpy(&inputs->of[inputs->count], earlier.of, earlier.count * sizeof(u32));
			inputs->count += earlier.count;
		} else if (!vgpu_is_destination(info->signature[n])) {
			inputs->of[inputs->count++] = op->operand[n];
		}
	}
}

/* Returns false if there are too many. */
static bool gather_inputs(const struct fuser *f, const struct vgpu_chain *chain)
{
	struct inputs inputs = {};

	for (const struct vgpu_op *op = chain->first; op <= chain->last; op++)
		substitute(&inputs, op, op == chain->first ? NO_LINK : f->links[op->pc]);
	memcpy(chain->fused->input, inputs.of, sizeof(chain->fused->input));
	return inputs.count <= VGPU_MAX_INPUTS;
}

/* Makes the operation for the instructions that end at @last, and returns how many those are. */
static u32 fuse(const struct fuser *f, const struct vgpu_op *last, struct vgpu_fused_op *fused)
{
	fused->op = *last;
	for (u32 i = f->bucket[last->opcode % NR_BUCKETS]; i < VGPU_NR_PATTERNS; i = f->next[i]) {
		const struct vgpu_pattern *pattern = &vgpu_patterns[i];
		struct vgpu_chain chain = { f->program, last, last, fused };

		if (!ends_chain(f, pattern, last))
			continue;
		chain.first -= pattern->length - 1;
		if (pattern->condition(&chain) && gather_inputs(f, &chain)) {
			fused->op.handler = f->program->build->fused_handlers[i];
			return pattern->length;
		}
	}
	return 1;
}

/* A chain is known by its end, so the run is done backwards. Returns where its operations start. */
static struct vgpu_fused_op *fuse_run(const struct fuser *f, struct vgpu_run *run,
				      struct vgpu_fused_op *next)
{
	run->fused_end = next;
	for (const struct vgpu_op *end = run->end; end > run->first;)
		end -= fuse(f, end - 1, --next);
	run->fused = next;
	return next;
}

/**
 * vgpu_fuse() - Give each run of a program its fused operations.
 * @d: The decoder, once the plain operations are complete. They stay as they are.
 *
 * Return: 0 or -ENOMEM.
 */
int vgpu_fuse(struct decoder *d)
{
	struct vgpu_program *program = d->program;
	struct vgpu_fused_op *next;
	struct fuser *f;

	program->fused = vgpu_program_alloc(program, d->nr_insns, sizeof(*program->fused));
	if (!program->fused)
		return -ENOMEM;
	f = vgpu_os_zalloc(sizeof(*f) + d->nr_insns * sizeof(*f->links));
	if (!f)
		return -ENOMEM;
	f->program = program;
	sort_patterns(f);
	find_links(d, f->links);
	/* The last instruction is in no chain. A loop that overruns in speculation finds it here. */
	next = &program->fused[d->nr_insns - 1];
	next->op = program->ops[d->nr_insns - 1];
	for (u32 i = program->nr_runs; i--;) {
		next = fuse_run(f, &program->runs[i], next);
		/* A run has at most a few hundred instructions. */
		if (i % 16 == 15)
			vgpu_os_relax();
	}
	vgpu_os_free(f);
	return 0;
}
