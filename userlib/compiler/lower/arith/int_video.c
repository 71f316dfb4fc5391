// SPDX-License-Identifier: MIT
/*
 * The video instructions: on one selected part of each source, or on two or four parts at once.
 *
 * GPUs no longer have the first kind, and NVIDIA's assembler expands it into code that departs from
 * the manual in some corners. The results here are that code's.
 */
#include <string.h>

#include "arith.h"

enum video_op {
	VIDEO_ADD,
	VIDEO_SUB,
	VIDEO_MIN,
	VIDEO_MAX,
	VIDEO_ABSDIFF,
	VIDEO_AVERAGE,
	VIDEO_SET,
	VIDEO_SHL,
	VIDEO_SHR,
};

/* A rule's argument. */
#define PARTS(count, op) ((count) << 8 | (op))

struct video {
	enum video_op op;
	/* Of the result, then of the two sources. */
	bool is_signed[3];
	bool sat;
	/* What a comparison looks for, and whether a shift count wraps. */
	unsigned int outcomes;
	bool wraps;
};

struct part {
	unsigned int start;
	unsigned int bits;
};

static struct video take_video(struct lower *l)
{
	struct video video = { .op = rule_arg(l) & 0xff };

	for (unsigned int i = video.op == VIDEO_SET; i < 3; i++)
		video.is_signed[i] = take_type(l, TYPE(S32) | TYPE(U32)) == PTX_S32;
	if (video.op == VIDEO_SET)
		video.outcomes = 1 + need_choice(l, "lt eq le gt ne ge");
	else
		video.sat = take_flag(l, "sat");
	if (video.op >= VIDEO_SHL)
		video.wraps = need_choice(l, "clamp wrap");
	return video;
}

static struct ptx_operand without_selector(struct lower *l, unsigned int index)
{
	struct ptx_operand plain = *operand(l, index);

	plain.selector = NULL;
	return plain;
}

static void set_selected(struct lower *l, struct ir_value *value)
{
	struct ptx_operand to = without_selector(l, 0);

	write_operand(l, &to, PTX_B32, value);
}

/* The digits of a selector for parts of @bits, each below @limit; NULL if there is none. */
static const char *selector_digits(struct lower *l, unsigned int index, unsigned int bits,
				   unsigned int limit)
{
	const char *selector = operand(l, index)->selector;
	bool valid;

	if (!selector)
		return NULL;
	valid = selector[0] == (bits == 8 ? 'b' : 'h') && selector[1];
	for (const char *digit = selector + 1; valid && *digit; digit++)
		valid = (unsigned int)(*digit - '0') < limit;
	if (!valid)
		refuse(l, "operand %u cannot have the selector .%s", index + 1, selector);
	return selector + 1;
}

static struct part selected_part(struct lower *l, unsigned int index)
{
	const char *selector = operand(l, index)->selector, *digits;
	unsigned int bits;

	if (!selector)
		return (struct part){ 0, 32 };
	bits = selector[0] == 'b' ? 8 : 16;
	digits = selector_digits(l, index, bits, 32 / bits);
	if (digits[1])
		refuse(l, "operand %u cannot have the selector .%s", index + 1, selector);
	return (struct part){ (digits[0] - '0') * bits, bits };
}

/* The selected part of a source, in 64 bits. A '-' is for the caller that @may_negate. */
static struct ir_value *get_part(struct lower *l, unsigned int index, bool is_signed,
				 bool may_negate)
{
	struct ptx_operand from = without_selector(l, index);
	struct part part = selected_part(l, index);

	from.negated &= !may_negate;
	return emit_widen(l, is_signed ? PTX_S32 : PTX_U32,
			  emit_field(l, read_operand(l, &from, PTX_B32), part.start, part.bits,
				     is_signed));
}

/* @type is signed, and wide enough for the exact result. */
static struct ir_value *emit_video(struct lower *l, const struct video *video, enum ptx_type type,
				   struct ir_value *a, struct ir_value *b)
{
	static const enum int_op plain[] = { INT_ADD, INT_SUB, INT_MIN_OF, INT_MAX_OF };
	struct ir_value *sum;

	switch (video->op) {
	case VIDEO_ABSDIFF:
		return emit_int(l, INT_SUB, type, emit_int(l, INT_MAX_OF, type, a, b),
				emit_int(l, INT_MIN_OF, type, a, b));
	case VIDEO_AVERAGE:
		/* Halves round away from zero. */
		sum = EMIT(l, ADD_B32, a, b);
		sum = EMIT(l, ADD_B32, sum, emit_field(l, sum, 31, 1, true));
		return EMIT(l, SHR_S32, EMIT(l, ADD_B32, sum, constant(l, 1)), constant(l, 1));
	case VIDEO_SET:
		return emit_select(l, type, constant(l, 1), constant(l, 0),
				   emit_compare(l, type, video->outcomes, a, b));
	case VIDEO_SHL:
	case VIDEO_SHR:
		b = video->wraps ? EMIT(l, AND_B32, EMIT(l, LO, b), constant(l, 31)) :
				   EMIT(l, MIN_U32, EMIT(l, LO, b), constant(l, 32));
		return emit_int(l, video->op == VIDEO_SHL ? INT_SHL : INT_SHR, type, a, b);
	default:
		return emit_int(l, plain[video->op], type, a, b);
	}
}

static struct ir_value *emit_insert(struct lower *l, struct ir_value *field, struct ir_value *base,
				    struct part part)
{
	return EMIT(l, BFI, field, base, constant(l, part.start), constant(l, part.bits));
}

static struct ir_value *emit_scalar_saturate(struct lower *l, const struct video *video,
					     struct ir_value *value, unsigned int bits)
{
	/* A shifted value has 34 bits. */
	if (video->op == VIDEO_SHL)
		value = emit_int_const(l, INT_SHR, PTX_S64,
				       emit_int_const(l, INT_SHL, PTX_S64, value, 30), 30);
	/* For less than a word, a negative value counts as large. */
	if (bits < 32)
		return emit_saturate(l, PTX_U64, value, bits, video->is_signed[0]);
	if (video->is_signed[0] || video->op == VIDEO_SHL)
		return emit_saturate(l, PTX_S64, value, bits, video->is_signed[0]);
	/* An unsigned sum has no upper limit. */
	return emit_int_const(l, INT_MAX_OF, PTX_S64, value, 0);
}

static struct ir_value *emit_second(struct lower *l, const struct video *video, enum int_op op,
				    struct ir_value *value)
{
	bool is_signed = video->is_signed[video->op == VIDEO_SET];

	if (video->op == VIDEO_ADD || video->op == VIDEO_SUB)
		value = EMIT(l, SEXT, EMIT(l, LO, value));
	return emit_int(l, op, is_signed ? PTX_S64 : PTX_U64, value,
			get_part(l, 3, is_signed, false));
}

static void lower_scalar(struct lower *l)
{
	static const enum int_op second_ops[] = { INT_ADD, INT_MIN_OF, INT_MAX_OF };
	struct video video = take_video(l);
	struct part part = selected_part(l, 0);
	int second = part.bits == 32 ? take_choice(l, "add min max") : -1;
	struct ir_value *a = get_part(l, 1, video.is_signed[1], false);
	struct ir_value *b = get_part(l, 2, video.is_signed[2], false);
	struct ir_value *value = emit_video(l, &video, PTX_S64, a, b);

	if (video.sat)
		value = emit_scalar_saturate(l, &video, value, part.bits);
	if (second >= 0)
		value = emit_second(l, &video, second_ops[second], value);
	value = EMIT(l, LO, value);
	/* The upper half is merged from where it is. */
	if (part.bits == 16)
		value = emit_int_const(l, INT_SHR, PTX_U32, value, part.start);
	if (part.bits < 32)
		value = emit_insert(l, value, get_src(l, 3, PTX_B32), part);
	set_selected(l, value);
}

/* Whole words count as signed, whatever their type. */
static struct ir_value *get_factor(struct lower *l, const struct video *video, unsigned int index)
{
	return get_part(l, index, video->is_signed[index] || !operand(l, index)->selector, true);
}

static void lower_vmad(struct lower *l)
{
	static const unsigned int shifts[] = { 0, 7, 15 };
	struct video video = take_video(l);
	bool minus_product = operand(l, 1)->negated != operand(l, 2)->negated;
	bool minus_c = operand(l, 3)->negated;
	bool is_signed = video.is_signed[1] || video.is_signed[2] || minus_product || minus_c;
	enum ptx_type type = is_signed ? PTX_S64 : PTX_U64;
	struct ir_value *value = EMIT(l, MUL_B64, get_factor(l, &video, 1),
				      get_factor(l, &video, 2));

	value = emit_int(l, minus_product ? INT_SUB : INT_ADD, type,
			 constant(l, take_flag(l, "po")), value);
	value = emit_int(l, minus_c ? INT_SUB : INT_ADD, type, value, get_part(l, 3, true, true));
	value = emit_int_const(l, INT_SHR, type, value, shifts[1 + take_choice(l, "shr7 shr15")]);
	if (video.sat)
		value = emit_saturate(l, PTX_S64, value, 32, is_signed);
	set_dst(l, 0, PTX_B32, EMIT(l, LO, value));
}

/* Part @part of source @index, which its selector may take from either source. */
static struct ir_value *get_lane(struct lower *l, unsigned int index, unsigned int part,
				 unsigned int bits, bool is_signed)
{
	unsigned int count = 32 / bits, chosen = (index - 1) * count + part;
	const char *digits = selector_digits(l, index, bits, 2 * count);
	struct ptx_operand from;

	if (digits && strlen(digits) != count)
		refuse(l, "the selector of operand %u needs %u digits", index + 1, count);
	if (digits)
		chosen = digits[count - 1 - part] - '0';
	from = without_selector(l, 1 + chosen / count);
	return emit_field(l, read_operand(l, &from, PTX_B32), chosen % count * bits, bits,
			  is_signed);
}

static void lower_parts(struct lower *l)
{
	unsigned int count = rule_arg(l) >> 8, bits = 32 / count;
	struct video video = take_video(l);
	bool accumulates = !video.sat && take_flag(l, "add");
	const char *mask = selector_digits(l, 0, bits, count);
	struct ir_value *total = get_src(l, 3, PTX_B32);

	for (unsigned int i = 0; i < count; i++) {
		struct ir_value *a = get_lane(l, 1, i, bits, video.is_signed[1]);
		struct ir_value *b = get_lane(l, 2, i, bits, video.is_signed[2]);
		struct ir_value *value = emit_video(l, &video, PTX_S32, a, b);

		if (mask && !strchr(mask, '0' + i))
			continue;
		if (video.sat)
			value = emit_saturate(l, PTX_S32, value, bits, video.is_signed[0]);
		total = accumulates ? EMIT(l, ADD_B32, total, value) :
				      emit_insert(l, value, total, (struct part){ i * bits, bits });
	}
	set_selected(l, total);
}

const struct lower_rule lower_int_video_rules[] = {
	{ "vadd", lower_scalar, 0, VIDEO_ADD, NULL },
	{ "vsub", lower_scalar, 0, VIDEO_SUB, NULL },
	{ "vmin", lower_scalar, 0, VIDEO_MIN, NULL },
	{ "vmax", lower_scalar, 0, VIDEO_MAX, NULL },
	{ "vabsdiff", lower_scalar, 0, VIDEO_ABSDIFF, NULL },
	{ "vset", lower_scalar, 0, VIDEO_SET, NULL },
	{ "vshl", lower_scalar, 0, VIDEO_SHL, NULL },
	{ "vshr", lower_scalar, 0, VIDEO_SHR, NULL },
	{ "vmad", lower_vmad, 0, 0, NULL },
	{ "vadd2", lower_parts, 0, PARTS(2, VIDEO_ADD), NULL },
	{ "vsub2", lower_parts, 0, PARTS(2, VIDEO_SUB), NULL },
	{ "vmin2", lower_parts, 0, PARTS(2, VIDEO_MIN), NULL },
	{ "vmax2", lower_parts, 0, PARTS(2, VIDEO_MAX), NULL },
	{ "vabsdiff2", lower_parts, 0, PARTS(2, VIDEO_ABSDIFF), NULL },
	{ "vavrg2", lower_parts, 0, PARTS(2, VIDEO_AVERAGE), NULL },
	{ "vset2", lower_parts, 0, PARTS(2, VIDEO_SET), NULL },
	{ "vadd4", lower_parts, 0, PARTS(4, VIDEO_ADD), NULL },
	{ "vsub4", lower_parts, 0, PARTS(4, VIDEO_SUB), NULL },
	{ "vmin4", lower_parts, 0, PARTS(4, VIDEO_MIN), NULL },
	{ "vmax4", lower_parts, 0, PARTS(4, VIDEO_MAX), NULL },
	{ "vabsdiff4", lower_parts, 0, PARTS(4, VIDEO_ABSDIFF), NULL },
	{ "vavrg4", lower_parts, 0, PARTS(4, VIDEO_AVERAGE), NULL },
	{ "vset4", lower_parts, 0, PARTS(4, VIDEO_SET), NULL },
	{},
};
