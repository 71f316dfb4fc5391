// SPDX-License-Identifier: MIT
/* The order of launches, copies and fills: a vector clock for each stream, and one for the host. */
#include "check.h"

/* What a stream's operations come after, from number @from on. */
struct epoch {
	u64 from;
	struct vclock *after;
	bool after_unknown;
};

struct stream {
	u64 id;
	struct epoch *epochs;
	size_t nr_epochs;
	/* For its next launch. */
	vgpuCheckRule *rules;
	size_t nr_rules;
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

static struct epoch epoch_at(struct checker *checker, struct vgpu_tool_point point)
{
	const struct stream *stream = stream_of(checker, point.stream);
	size_t end = stream->nr_epochs;

	while (end && stream->epochs[end - 1].from > point.number)
		end--;
	return end ? stream->epochs[end - 1] : (struct epoch){};
}

/* Returns whether the point comes after something unknown. */
static bool follow(struct checker *checker, struct vclock **vclock, struct vgpu_tool_point point)
{
	struct epoch epoch = epoch_at(checker, point);

	vclock_join(vclock, epoch.after);
	vclock_raise(&checker->serials, vclock,
		     &(struct vclock_entry){ point.stream, point.number + 1 }, 1);
	return epoch.after_unknown;
}

static struct operation *operation_at(struct checker *checker, struct vgpu_tool_point point)
{
	struct operation *operation = check_alloc(sizeof(*operation));
	struct epoch epoch = epoch_at(checker, point);

	operation->point = point;
	operation->after_unknown = epoch.after_unknown;
	vclock_assign(&operation->after, epoch.after);
	return operation;
}

static void add_epoch(struct stream *stream, struct epoch epoch)
{
	size_t count = stream->nr_epochs++;

	if (!(count & (count - 1)))
		stream->epochs = check_resize(stream->epochs, (2 * count + 1) * sizeof(epoch));
	stream->epochs[count] = epoch;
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

static void add_launch(struct checker *checker, struct vgpu_tool_point point, u64 number)
{
	struct operation *launch = operation_at(checker, point);
	struct stream *stream = stream_of(checker, point.stream);

	launch->rules = stream->rules;
	launch->nr_rules = stream->nr_rules;
	stream->rules = NULL;
	stream->nr_rules = 0;
	checker->streams.launches[number % VGPU_TOOL_LAUNCH_IDS] = launch;
}

void streams_enqueue(struct checker *checker, const struct vgpu_tool_operation *operation)
{
	struct epoch old = epoch_at(checker, operation->point);
	struct epoch new = { operation->point.number, NULL,
			     old.after_unknown || operation->after_unknown };

	vclock_assign(&new.after, old.after);
	vclock_join(&new.after, checker->streams.host);
	if (operation->after.stream)
		new.after_unknown |= follow(checker, &new.after, operation->after);
	if (new.after != old.after || new.after_unknown != old.after_unknown)
		add_epoch(stream_of(checker, operation->point.stream), new);
	else
		vclock_assign(&new.after, NULL);

	if (operation->launch)
		add_launch(checker, operation->point, operation->launch);
}

struct operation *streams_before(struct checker *checker, struct vgpu_tool_point next)
{
	streams_enqueue(checker, &(struct vgpu_tool_operation){ .point = next });
	return operation_at(checker, next);
}

void streams_host_wait(struct checker *checker, struct vgpu_tool_point point)
{
	follow(checker, &checker->streams.host, point);
}

struct operation *streams_launch(struct checker *checker, u16 id)
{
	return checker->streams.launches[id];
}

struct operation *streams_transfer(struct checker *checker, struct vgpu_tool_point point)
{
	struct operation *operation;

	if (point.stream)
		return operation_at(checker, point);
	point.number = ++checker->streams.host_transfers;
	operation = operation_at(checker, point);
	vclock_assign(&operation->after, checker->streams.host);
	streams_host_wait(checker, point);
	return operation;
}

bool operation_precedes(const struct operation *earlier, const struct operation *later)
{
	return earlier->point.stream == later->point.stream || later->after_unknown ||
	       vclock_time(later->after, earlier->point.stream) > earlier->point.number;
}
