// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Starts transfers: reads a lane's operands, checks all that cannot change, and queues the rest. */
#include "queue.h"

#define READ_COST 4
#define PUSH_COST 4

/* The operands that all transfers have, and those of a load. */
enum {
	STARTED,
	NEAR,
	FAR,
	/* Of a tensor these two are the first four coordinates, and of an async.store its value. */
	SIZE,
	MORE,
	LAST_COORDINATE,
	BARRIER,
	/* The three offsets of im2col, and the mask of a multicast. */
	EXTRAS,
};

/* The barrier and the mask of a linear load. */
#define LINEAR_BARRIER MORE
#define LINEAR_MASK LAST_COORDINATE

struct request {
	struct vgpu_gang *gang;
	const struct vgpu_op *op;
	u32 lane;
	bool stores;
	/* With their ranks. */
	u32 near;
	u32 barrier;
	u32 ranks;
	u32 align;
	/* Of shared memory, which a tile's rows need not fill. */
	u32 extent;
	struct vgpu_transfer transfer;
};

static u64 operand(const struct request *request, int n)
{
	return vgpu_lane_operand(request->gang, request->op, n, request->lane);
}

static bool refuse(const struct request *request, u64 number)
{
	vgpu_gang_fault(request->gang, request->op, request->lane, VGPU_FAULT_BAD_TRANSFER, number);
	return false;
}

static bool is_bulk_aligned(const struct request *request, u64 address)
{
	enum vgpu_access access = request->stores ? VGPU_ACCESS_WRITE : VGPU_ACCESS_READ;

	if (IS_ALIGNED(address, VGPU_BULK_ALIGN))
		return true;
	vgpu_async_access_fault(request->gang, request->op, request->lane, VGPU_SPACE_GLOBAL,
				access, address, request->extent, VGPU_BULK_ALIGN);
	return false;
}

static bool read_linear(struct request *request)
{
	struct vgpu_transfer *transfer = &request->transfer;
	struct vgpu_gang *gang = request->gang;
	u32 opcode = request->op->opcode;

	transfer->far = operand(request, FAR);
	transfer->size = ALIGN_DOWN(operand(request, SIZE), VGPU_BULK_ALIGN);
	request->extent = transfer->size;
	request->align = VGPU_BULK_ALIGN;
	request->barrier = request->stores ? 0 : operand(request, LINEAR_BARRIER);
	request->ranks = opcode == VGPU_OP_BULK_LOAD ? operand(request, LINEAR_MASK) : 0;
	if (opcode != VGPU_OP_BULK_SEND)
		return is_bulk_aligned(request, transfer->far);
	if (!vgpu_async_find_block(gang, request->op, request->lane, VGPU_ACCESS_READ,
				   transfer->far, transfer->size, VGPU_BULK_ALIGN))
		return false;
	transfer->far = VGPU_ADDRESS_OFFSET(transfer->far);
	return true;
}

static bool read_value(struct request *request)
{
	struct vgpu_transfer *transfer = &request->transfer;
	u32 size = operand(request, FAR);

	transfer->value[0] = operand(request, SIZE);
	transfer->value[1] = operand(request, MORE);
	transfer->size = size;
	request->extent = size;
	request->align = size;
	request->barrier = operand(request, LAST_COORDINATE);
	return (is_power_of_2(size) && size <= sizeof(transfer->value) &&
		size >= vgpu_element_size(transfer->element)) ||
	       refuse(request, size);
}

/* Its two halves may be in different mappings. */
static bool copy_map(const struct request *request, struct vgpu_tensor_map *map)
{
	u64 address = operand(request, FAR);

	for (u32 done = 0, size; done < sizeof(*map); done += size) {
		const u8 *host;

		size = sizeof(*map) - done;
		host = vgpu_async_global(request->gang->sm, address + done, VGPU_ACCESS_READ,
					 &size);
		if (!host || !IS_ALIGNED(address, VGPU_TENSOR_MAP_ALIGN)) {
			vgpu_async_access_fault(request->gang, request->op, request->lane,
						VGPU_SPACE_GENERIC, VGPU_ACCESS_READ,
						address + done, sizeof(*map),
						VGPU_TENSOR_MAP_ALIGN);
			return false;
		}
		memcpy((u8 *)map + done, host, size);
	}
	/* The compiler must not go back to memory that the client can still write. */
	barrier();
	return true;
}

static bool read_tensor(struct request *request)
{
	struct vgpu_tile *tile = &request->transfer.tile;
	u64 extras = request->stores ? 0 : operand(request, EXTRAS);
	u32 rows;

	for (u32 i = 0; i < VGPU_TENSOR_MAX_RANK; i++)
		tile->at[i] = operand(request, SIZE + i / 2) >> i % 2 * 32;
	for (u32 i = 0; i < ARRAY_SIZE(tile->offsets); i++, extras >>= 16)
		tile->offsets[i] = extras;
	request->ranks = extras;
	request->barrier = request->stores ? 0 : operand(request, BARRIER);
	request->align = VGPU_TILE_ALIGN;
	if (!copy_map(request, &tile->map))
		return false;
	rows = vgpu_tile_plan(tile, request->op->mod, request->stores);
	if (!rows)
		return refuse(request, operand(request, FAR));
	vgpu_os_stop_speculation();
	request->transfer.element = tile->map.element;
	request->transfer.size = rows * tile->row_size;
	request->extent = rows * tile->row_pitch;
	return is_bulk_aligned(request, tile->map.address);
}

static bool can_reduce(enum vgpu_reduction reduction, enum vgpu_element element)
{
	const u32 words = BIT(VGPU_ELEMENT_U32) | BIT(VGPU_ELEMENT_S32) | BIT(VGPU_ELEMENT_U64);

	switch (reduction) {
	case VGPU_REDUCE_NONE:
		return true;
	case VGPU_REDUCE_ADD:
		return element >= VGPU_ELEMENT_U32 && element != VGPU_ELEMENT_S64;
	case VGPU_REDUCE_MIN:
	case VGPU_REDUCE_MAX:
		return (words | BIT(VGPU_ELEMENT_S64) | BIT(VGPU_ELEMENT_F16) |
			BIT(VGPU_ELEMENT_BF16)) &
		       BIT(element);
	case VGPU_REDUCE_INC:
	case VGPU_REDUCE_DEC:
		return element == VGPU_ELEMENT_U32;
	default:
		return words & BIT(element);
	}
}

static bool read_request(struct request *request)
{
	const struct vgpu_op *op = request->op;
	bool (*read)(struct request *request) = read_linear;

	request->stores = op->opcode == VGPU_OP_BULK_STORE || op->opcode == VGPU_OP_TENSOR_STORE;
	request->near = operand(request, NEAR);
	request->transfer.near = VGPU_ADDRESS_OFFSET(request->near);
	request->transfer.element = VGPU_TRANSFER_ELEMENT(op->mod);
	if (vgpu_is_tensor_transfer(op))
		read = read_tensor;
	else if (op->opcode == VGPU_OP_ASYNC_STORE)
		read = read_value;
	if (!read(request))
		return false;
	if (!(op->mod & VGPU_TRANSFER_MULTICAST))
		request->ranks = 0;
	return can_reduce(VGPU_TRANSFER_REDUCTION(op->mod), request->transfer.element) ||
	       refuse(request, request->transfer.element);
}

/* Checks the request's places in the block of @rank. Returns that, or NULL after a fault. */
static struct vgpu_block *find_block(const struct request *request, u32 rank)
{
	struct vgpu_gang *gang = request->gang;
	u32 barrier = VGPU_CLUSTER_ADDRESS(rank, VGPU_ADDRESS_OFFSET(request->barrier));
	struct vgpu_block *block =
		vgpu_async_find_block(gang, request->op, request->lane,
				      request->stores ? VGPU_ACCESS_READ : VGPU_ACCESS_WRITE,
				      VGPU_CLUSTER_ADDRESS(rank, request->transfer.near),
				      request->extent, request->align);

	if (!block)
		return NULL;
	if (!request->stores)
		return vgpu_async_find_block(gang, request->op, request->lane, VGPU_ACCESS_ATOMIC,
					     barrier, sizeof(u64), sizeof(u64));
	if (block == gang->warp[request->lane / VGPU_WARP_SIZE].block)
		return block;
	refuse(request, request->near);
	return NULL;
}

static void push(const struct request *request, struct vgpu_block *block)
{
	struct vgpu_pending *pending = vgpu_async_push(request->gang, request->op, block,
						       request->lane / VGPU_WARP_SIZE,
						       BIT(request->lane % VGPU_WARP_SIZE));

	pending->wait = request->stores ? VGPU_ASYNC_BY_BULK_GROUP : VGPU_ASYNC_BY_BARRIER;
	pending->barrier = VGPU_ADDRESS_OFFSET(request->barrier);
	pending->transfer = request->transfer;
	request->gang->extra_cost += PUSH_COST;
	vgpu_async_started(block, pending);
}

/* A multicast starts in all its blocks, or in none. Returns false in that case. */
static bool start(struct vgpu_gang *gang, const struct vgpu_op *op, u32 lane)
{
	struct request request = { .gang = gang, .op = op, .lane = lane };
	u32 rank;

	/* Also for a multicast to no block, which queues nothing. */
	gang->extra_cost += READ_COST;
	if (!read_request(&request))
		return false;
	rank = VGPU_ADDRESS_RANK(request.near);
	if (!(op->mod & VGPU_TRANSFER_MULTICAST)) {
		struct vgpu_block *block = find_block(&request, rank);

		if (!block || !vgpu_async_make_room(gang, block))
			return false;
		push(&request, block);
		return true;
	}
	for_each_bit(peer, request.ranks) {
		struct vgpu_block *block = find_block(&request, peer);

		if (!block || !vgpu_async_make_room(gang, block))
			return false;
	}
	for_each_bit(peer, request.ranks)
		push(&request, find_block(&request, peer));
	return true;
}

void vgpu_async_transfer(struct vgpu_gang *gang, const struct vgpu_op *op)
{
	union vgpu_mask started = {};

	for_each_bit(warp, gang->warps)
		for_each_bit(lane, gang->active.warp[warp])
			if (vgpu_async_may_work(gang) &&
			    start(gang, op, warp * VGPU_WARP_SIZE + lane))
				started.warp[warp] |= BIT(lane);
	*vgpu_predicate(gang, op, STARTED) = started;
}
