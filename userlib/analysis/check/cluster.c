// SPDX-License-Identifier: MIT
/*
 * The blocks of a cluster, and whether one is there while another accesses its shared memory. That
 * it happened to be there in this run is not enough: something must order the access after the
 * block's start and before its end.
 */
#include "check.h"

/* The last access that a warp of another block has made, until it is known to be over. */
struct visit {
	struct record record;
	bool writes;
	u32 address;
};

void cluster_join(struct block *block, struct block *previous)
{
	struct cluster *cluster = previous ? previous->cluster : check_alloc(sizeof(*cluster));

	if (!previous)
		cluster->first_agent = block->agent;
	block->cluster = cluster;
	block->rank = cluster->nr_blocks++;
	cluster->blocks[block->rank] = block;
	cluster->nr_living++;
	block->checker->agents[block->agent - 1].cluster = cluster->first_agent;
}

void cluster_leave(struct block *block)
{
	struct cluster *cluster = block->cluster;

	free(block->visits);
	cluster->blocks[block->rank] = NULL;
	if (--cluster->nr_living)
		return;
	sync_forget_cluster(cluster);
	free(cluster);
}

struct block *cluster_peer(const struct block *block, u32 rank)
{
	return rank < block->cluster->nr_blocks ? block->cluster->blocks[rank] : NULL;
}

static void report_absence(struct checker *checker, const struct visit *visit, const char *text)
{
	report(checker,
	       &(struct report){ ABSENT_BLOCK,
				 { { access_action(visit->record, visit->writes), visit->record } },
				 .has_address = true,
				 .space = VGPU_SPACE_CLUSTER,
				 .address = visit->address },
	       "an access is to the shared memory of a block that %s", text);
}

/* Whatever a thread has acquired may have come from that block. */
static bool may_know_start(const struct step *step)
{
	return step->block->has_met_cluster || step->block->vclock || step->warp->vclock ||
	       step->warp->own_vclocks;
}

static bool is_same_warp(struct record a, struct record b)
{
	return a.agent == b.agent && a.thread / VGPU_WARP_SIZE == b.thread / VGPU_WARP_SIZE;
}

static void add_visit(struct block *host, const struct visit *visit)
{
	u32 i = 0;

	while (i < host->nr_visits && !is_same_warp(host->visits[i].record, visit->record))
		i++;
	if (i == host->room_for_visits)
		host->visits = check_grow(host->visits, host->room_for_visits++, sizeof(*visit));
	host->nr_visits += i == host->nr_visits;
	host->visits[i] = *visit;
}

struct block *cluster_visit(const struct access *access)
{
	const struct visit visit = { access->record, access->writes, access->address };
	const struct step *step = access->step;
	struct block *host = cluster_peer(step->block, VGPU_ADDRESS_RANK(access->address));

	if (!host) {
		report_absence(access->checker, &visit,
			       VGPU_ADDRESS_RANK(access->address) <
					       step->block->cluster->nr_blocks ?
				       "has exited" :
				       "the cluster does not have");
		return NULL;
	}
	if (!may_know_start(step))
		report_absence(access->checker, &visit, "may not have started");
	add_visit(host, &visit);
	return host;
}

static void drop_visit(struct block *host, u32 i)
{
	host->visits[i] = host->visits[--host->nr_visits];
}

/* A block that waits for a flag or a count need not acquire anything to know that it is there. */
void cluster_note_poll(const struct access *access)
{
	struct block *host = access->step->block;

	for (u32 i = host->nr_visits; i--;)
		if (host->visits[i].record.strength != WEAK &&
		    VGPU_ADDRESS_OFFSET(host->visits[i].address) == access->address)
			drop_visit(host, i);
}

void cluster_note_exit(const struct step *step)
{
	struct block *host = step->block;

	for_each_lane(lane, host->nr_visits ? step->lanes : 0) {
		const struct access exit = { step_record(step, lane), .step = step,
					     .space = VGPU_SPACE_SHARED, .checker = step->checker };

		for (u32 i = host->nr_visits; i--;)
			if (record_precedes(&host->visits[i].record, &exit))
				drop_visit(host, i);
	}
}

void cluster_note_end(const struct block *host)
{
	for (u32 i = 0; i < host->nr_visits; i++)
		report_absence(host->checker, &host->visits[i], "may have exited");
}
