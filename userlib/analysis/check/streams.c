// SPDX-License-Identifier: MIT
/*
 * The order of launches, copies and fills: a vector clock for each stream, and one for the host.
 *
 * A stream can wait for a signal that the host gives later, and what the host knows by then is
 * ordered before what follows. So a wait is only noted when it is enqueued. Its clock is worked
 * out, or settled, when something behind it begins.
 */
#include "check.h"

/* What a stream's operations come after, from number @from on. */
struct epoch {
	u64 from;
	/* Until it is settled, only what the host knew. */
	struct vclock *after;
	struct vgpu_tool_point awaited;
	bool awaits_signal;
};

struct stream {
	u64 id;
	struct epoch *epochs;
	size_t nr_epochs, nr_settled;
	/* The host's clock at its last epoch. */
	struct vclock *host;
	/* For its next launch. */
	vgpuCheckRule *rules;
	size_t nr_rules;
	bool overlaps;
	const struct operation *last_launch;
};

static int compare_ids(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(u64));
}

static struct stream *stream_of(struct checker *checker, u64 id)
{
	struct stream key = { .id = id };
	bool added;

	return check_intern(&checker->streams.by_id, &key, sizeof(key), compare_ids, &added);
}

/* How many of a stream's epochs have begun by operation @number. */
static size_t epochs_until(const struct stream *stream, u64 number)
{
	size_t low = 0, high = stream->nr_epochs;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (stream->epochs[middle].from > number)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

static bool is_settled(struct checker *checker, struct vgpu_tool_point point)
{
	const struct stream *stream = stream_of(checker, point.stream);

	return stream->nr_settled == stream->nr_epochs ||
	       stream->epochs[stream->nr_settled].from > point.number;
}

/* These two are for a point that is settled. */
static struct vclock *clock_before(struct checker *checker, struct vgpu_tool_point point)
{
	const struct stream *stream = stream_of(checker, point.stream);
	size_t count = epochs_until(stream, point.number);

	return count ? stream->epochs[count - 1].after : NULL;
}

static void follow(struct checker *checker, struct vclock **vclock, struct vgpu_tool_point point)
{
	vclock_join(vclock, clock_before(checker, point));
	vclock_raise(&checker->serials, vclock,
		     &(struct vclock_entry){ point.stream, point.number + 1 }, 1);
}

static void settle_epoch(struct checker *checker, struct stream *stream)
{
	struct epoch *epoch = &stream->epochs[stream->nr_settled];

	if (stream->nr_settled++)
		vclock_join(&epoch->after, epoch[-1].after);
	if (epoch->awaited.stream)
		follow(checker, &epoch->after, epoch->awaited);
}

/* Returns false if a signal is missing. A chain of waits can be too long for recursion. */
static bool settle(struct checker *checker, struct vgpu_tool_point point)
{
	struct vgpu_tool_point *waiting = NULL;
	size_t nr_waiting = 0, room = 0;
	bool settled;

	while (!(settled = is_settled(checker, point)) || nr_waiting) {
		struct stream *stream = stream_of(checker, point.stream);
		const struct epoch *epoch;

		if (settled) {
			point = waiting[--nr_waiting];
			continue;
		}
		epoch = &stream->epochs[stream->nr_settled];
		if (epoch->awaits_signal && !stream_of(checker, epoch->awaited.stream)->nr_epochs)
			break;
		if (is_settled(checker, epoch->awaited)) {
			settle_epoch(checker, stream);
		} else {
			if (nr_waiting == room)
				waiting = check_grow(waiting, room++, sizeof(point));
			waiting[nr_waiting++] = point;
			point = epoch->awaited;
		}
	}
	free(waiting);
	return settled;
}

bool operation_place(struct checker *checker, struct operation *operation)
{
	if (!operation->is_placed && settle(checker, operation->point)) {
		vclock_assign(&operation->after, clock_before(checker, operation->point));
		operation->is_placed = true;
	}
	return operation->is_placed;
}

static void place_running(struct checker *checker, struct operation *operation)
{
	if (!operation_place(checker, operation))
		tool_log_gap(checker->tool.log->header,
			     "ran work whose order the checker could not follow");
}

static struct operation *operation_at(struct vgpu_tool_point point)
{
	struct operation *operation = check_alloc(sizeof(*operation));

	operation->point = point;
	return operation;
}

void streams_set_rules(struct checker *checker, u64 id, const vgpuCheckRule *rules, size_t count)
{
	struct stream *stream = stream_of(checker, id);

	free(stream->rules);
	stream->rules = count ? memcpy(check_alloc(count * sizeof(*rules)), rules,
				       count * sizeof(*rules)) :
				NULL;
	stream->nr_rules = count;
}

void streams_overlap(struct checker *checker, u64 id)
{
	stream_of(checker, id)->overlaps = true;
}

static void add_launch(struct checker *checker, struct vgpu_tool_point point, u64 number)
{
	struct operation *launch = operation_at(point);
	struct stream *stream = stream_of(checker, point.stream);

	launch->rules = stream->rules;
	launch->nr_rules = stream->nr_rules;
	stream->rules = NULL;
	stream->nr_rules = 0;
	if (stream->overlaps && stream->last_launch &&
	    stream->last_launch->point.number + 1 == point.number &&
	    vclock_time(checker->streams.host, point.stream) < point.number)
		launch->overlapped = stream->last_launch;
	stream->overlaps = false;
	stream->last_launch = launch;
	checker->streams.launches = check_grow(checker->streams.launches, number - 1,
					       sizeof(struct operation *));
	checker->streams.launches[number - 1] = launch;
}

static void add_epoch(struct checker *checker, const struct vgpu_tool_operation *operation)
{
	struct stream *stream = stream_of(checker, operation->point.stream);
	struct epoch epoch = { operation->point.number, NULL, operation->after,
			       operation->after_signal };

	if (stream->nr_epochs && !epoch.awaited.stream && stream->host == checker->streams.host)
		return;
	vclock_assign(&stream->host, checker->streams.host);
	vclock_assign(&epoch.after, checker->streams.host);
	stream->epochs = check_grow(stream->epochs, stream->nr_epochs, sizeof(epoch));
	stream->epochs[stream->nr_epochs++] = epoch;
}

void streams_enqueue(struct checker *checker, const struct vgpu_tool_operation *operation)
{
	if (!operation->is_nested)
		add_epoch(checker, operation);
	if (operation->launch)
		add_launch(checker, operation->point, operation->launch);
}

void streams_submit(struct checker *checker, u64 launch, u16 id)
{
	checker->streams.submitted[id] = checker->streams.launches[launch - 1];
	place_running(checker, checker->streams.submitted[id]);
}

struct operation *streams_before(struct checker *checker, struct vgpu_tool_point next)
{
	add_epoch(checker, &(struct vgpu_tool_operation){ .point = next });
	return operation_at(next);
}

void streams_host_wait(struct checker *checker, struct vgpu_tool_point point)
{
	if (settle(checker, point))
		follow(checker, &checker->streams.host, point);
}

struct operation *streams_launch(struct checker *checker, u16 id)
{
	return checker->streams.submitted[id];
}

struct operation *streams_transfer(struct checker *checker, struct vgpu_tool_point point)
{
	struct operation *operation = operation_at(point);

	if (point.stream) {
		place_running(checker, operation);
		return operation;
	}
	operation->point.number = ++checker->streams.host_transfers;
	operation->is_placed = true;
	vclock_assign(&operation->after, checker->streams.host);
	streams_host_wait(checker, operation->point);
	return operation;
}

bool operation_precedes(const struct operation *earlier, const struct operation *later)
{
	return earlier->point.stream == later->point.stream || !later->is_placed ||
	       vclock_time(later->after, earlier->point.stream) > earlier->point.number;
}
