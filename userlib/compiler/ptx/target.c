// SPDX-License-Identifier: MIT
/* The versions, targets and special registers of PTX, and what a text's header lets it use. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

bool ptx_version_exists(uint32_t version)
{
	static const uint8_t last_minor[] = { [1] = 5, 3, 2, 3, 1, 5, 8, 8, 0 };

	return version >= 10 && version / 10 < ARRAY_SIZE(last_minor) &&
	       version % 10 <= last_minor[version / 10];
}

const char *ptx_target_need(const char *target)
{
	static const char *const targets[][2] = {
		{ "10", "10" },	  { "11", "10" },   { "12", "12" },   { "13", "12" },
		{ "20", "20" },	  { "21", "20" },   { "30", "30" },   { "32", "40" },
		{ "35", "31" },	  { "37", "41" },   { "50", "40" },   { "52", "41" },
		{ "53", "42" },	  { "60", "50" },   { "61", "50" },   { "62", "50" },
		{ "70", "51" },	  { "72", "61" },   { "75", "63" },   { "80", "70" },
		{ "82", "62" },	  { "86", "71" },   { "87", "74" },   { "88", "73" },
		{ "89", "78" },	  { "90", "78" },   { "90a", "80" },  { "100", "86" },
		{ "100a", "86" }, { "100f", "88" }, { "101", "86" },  { "101a", "86" },
		{ "101f", "88" }, { "103", "88" },  { "103a", "88" }, { "103f", "88" },
		{ "110", "90" },  { "110a", "90" }, { "110f", "90" }, { "120", "87" },
		{ "120a", "87" }, { "120f", "88" }, { "121", "88" },  { "121a", "88" },
		{ "121f", "88" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
		if (!strcmp(targets[i][0], target))
			return targets[i][1];
	return NULL;
}

static bool has_target(const struct ptx_text *text, unsigned long target, char suffix)
{
	/* Two names for one GPU. */
	uint32_t own = text->target == 101 ? 110 : text->target;

	if (suffix == 'a')
		return text->target_suffix == 'a' && own == target;
	if (suffix == 'f')
		return text->target_suffix && own / 10 == target / 10 && own >= target;
	return text->target >= target;
}

/* @targets is like "/90a/100f", or has none. */
static bool has_any_target(const struct ptx_text *text, const char *targets)
{
	bool found = *targets != '/';

	while (!found && *targets == '/') {
		char *end;
		unsigned long target = strtoul(targets + 1, &end, 10);

		found = has_target(text, target, *end);
		targets = end + (*end == 'a' || *end == 'f');
	}
	return found;
}

bool ptx_meets(const struct ptx_text *text, const char *need)
{
	bool is_gone = *need == '<';
	char *targets;
	unsigned long version = strtoul(need + is_gone, &targets, 10);

	return (text->version >= version && has_any_target(text, targets)) != is_gone;
}

const char *ptx_explain_need(const struct ptx_text *text, const char *need,
			     char reason[REASON_SIZE])
{
	char *targets, *end = reason;
	unsigned long version = strtoul(need + (*need == '<'), &targets, 10);

	if (*need == '<') {
		snprintf(reason, REASON_SIZE,
			 "has no such form in PTX %u.%u for sm_%u: it ended with PTX %lu.%lu",
			 text->version / 10, text->version % 10, text->target, version / 10,
			 version % 10);
	} else if (text->version < version) {
		snprintf(reason, REASON_SIZE, "needs .version %lu.%lu or later", version / 10,
			 version % 10);
	} else {
		for (; *targets && strchr("/0123456789af", *targets); targets++) {
			if (*targets == '/')
				end = stpcpy(end, end == reason ? "needs .target sm_" : " or sm_");
			else
				*end++ = *targets;
		}
		stpcpy(end, end[-1] <= '9' ? " or later" : "");
	}
	return reason;
}

/* Matches names such as %envreg7, if @pattern is "%envreg<32>". */
static bool is_special_name(const char *pattern, const char *name)
{
	size_t length = strcspn(pattern, "<");
	char *pattern_end, *name_end;

	if (!pattern[length])
		return !strcmp(pattern, name);
	return !strncmp(pattern, name, length) && name[length] >= '0' && name[length] <= '9' &&
	       strtoul(name + length, &name_end, 10) <
		       strtoul(pattern + length + 1, &pattern_end, 10) &&
	       !strcmp(pattern_end + 1, name_end);
}

const struct ptx_special *ptx_special_named(const char *name)
{
	static const struct ptx_special specials[] = {
		{ "%tid", "10", PTX_U32, true },
		{ "%ntid", "10", PTX_U32, true },
		{ "%ctaid", "10", PTX_U32, true },
		{ "%nctaid", "10", PTX_U32, true },
		{ "%laneid", "13", PTX_U32 },
		{ "%warpid", "13", PTX_U32 },
		{ "%nwarpid", "20/20", PTX_U32 },
		{ "%smid", "13", PTX_U32 },
		{ "%nsmid", "20/20", PTX_U32 },
		{ "%gridid", "10", PTX_U64 },
		{ "%lanemask_eq", "20/20", PTX_U32 },
		{ "%lanemask_le", "20/20", PTX_U32 },
		{ "%lanemask_lt", "20/20", PTX_U32 },
		{ "%lanemask_ge", "20/20", PTX_U32 },
		{ "%lanemask_gt", "20/20", PTX_U32 },
		{ "%clock", "10", PTX_U32 },
		{ "%clock_hi", "50/20", PTX_U32 },
		{ "%clock64", "20/20", PTX_U64 },
		{ "%pm<4>", "13", PTX_U32 },
		{ "%pm<8>", "30/20", PTX_U32 },
		{ "%pm<8>_64", "40/50", PTX_U64 },
		{ "%envreg<32>", "21", PTX_B32 },
		{ "%globaltimer", "31/30", PTX_U64 },
		{ "%globaltimer_lo", "31/30", PTX_U32 },
		{ "%globaltimer_hi", "31/30", PTX_U32 },
		{ "%total_smem_size", "41/20", PTX_U32 },
		{ "%dynamic_smem_size", "41/20", PTX_U32 },
		{ "%aggr_smem_size", "81/90", PTX_U32 },
		{ "%reserved_smem_offset_begin", "76/80", PTX_B32 },
		{ "%reserved_smem_offset_end", "76/80", PTX_B32 },
		{ "%reserved_smem_offset_cap", "76/80", PTX_B32 },
		{ "%reserved_smem_offset_<2>", "76/80", PTX_B32 },
		{ "%current_graph_exec", "80/50", PTX_U64 },
		{ "%is_explicit_cluster", "78/90", PTX_PRED },
		{ "%clusterid", "78/90", PTX_U32, true },
		{ "%nclusterid", "78/90", PTX_U32, true },
		{ "%cluster_ctaid", "78/90", PTX_U32, true },
		{ "%cluster_nctaid", "78/90", PTX_U32, true },
		{ "%cluster_ctarank", "78/90", PTX_U32 },
		{ "%cluster_nctarank", "78/90", PTX_U32 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(specials); i++)
		if (is_special_name(specials[i].name, name))
			return &specials[i];
	return NULL;
}
