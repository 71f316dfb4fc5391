// SPDX-License-Identifier: MIT
/* The GPUs that device code is compiled for. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cc.h"
#include "vgpu_profile.h"

/* clang knows no later GPU. The PTX for this one is right for those too, under their name. */
#define CLANG_NEWEST 90

/* Those of CUDA 13.0. */
static const unsigned int capabilities[] = { 75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121 };

static const struct vgpu_profile profiles[] = VGPU_PROFILES;

_Static_assert(3 * ARRAY_SIZE(capabilities) <= MAX_TARGETS, "there is room for each suffix");

const char *target_name(struct target target)
{
	return format("%u%.1s", target.capability, &target.suffix);
}

static int compare_targets(const void *a, const void *b)
{
	const struct target *first = a, *second = b;

	return (int)first->capability - (int)second->capability ?: first->suffix - second->suffix;
}

static void add_target(struct options *opt, struct target target)
{
	if (bsearch(&target, opt->targets, opt->nr_targets, sizeof(target), compare_targets))
		return;
	opt->targets[opt->nr_targets++] = target;
	qsort(opt->targets, opt->nr_targets, sizeof(target), compare_targets);
}

static bool exists(struct target target)
{
	if (target.suffix && !(target.suffix == 'a' && target.capability >= 90) &&
	    !(target.suffix == 'f' && target.capability >= 100))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++)
		if (capabilities[i] == target.capability)
			return true;
	return false;
}

static void add_numbered(struct options *opt, const char *name, const char *digits)
{
	const char *suffix = digits + strspn(digits, "0123456789");
	struct target target = { strtoul(digits, NULL, 10), *suffix };

	if (target.capability < VGPU_BASE_CAPABILITY)
		target.capability = VGPU_BASE_CAPABILITY;
	/* CUDA 12 had this name for the same GPU. */
	if (target.capability == 101)
		target.capability = 110;
	if (suffix - digits > 3 || strlen(suffix) > 1 || !exists(target))
		die("'%s' is no GPU architecture of CUDA " CUDA_MAJOR "." CUDA_MINOR
		    " (see --list-gpu-arch)",
		    name);
	add_target(opt, target);
}

/* The GPU that a program finds if it asks for none. */
static void add_native(struct options *opt)
{
	const char *gpu = getenv("VGPU_GPU");

	for (size_t i = 0; i < ARRAY_SIZE(profiles); i++) {
		unsigned int number = profiles[i].capability;

		if (!gpu || !*gpu || !strcmp(gpu, format("%u.%u", number / 10, number % 10))) {
			add_target(opt, (struct target){ number });
			return;
		}
	}
	die("-arch=native follows VGPU_GPU, and '%s' is no profile (see vgpu run --help)", gpu);
}

static void add_all(struct options *opt, bool only_major)
{
	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++)
		if (!only_major || !i || capabilities[i] % 10 == 0)
			add_target(opt, (struct target){ capabilities[i] });
}

void add_targets(struct options *opt, const char *name)
{
	const char *bar = strchr(name, '_');

	if (bar && isdigit((unsigned char)bar[1]) &&
	    (starts_with(name, "sm_") || starts_with(name, "compute_") ||
	     starts_with(name, "lto_")))
		add_numbered(opt, name, bar + 1);
	else if (!strcmp(name, "native"))
		add_native(opt);
	else if (!strcmp(name, "all") || !strcmp(name, "all-major"))
		add_all(opt, strchr(name, '-'));
	else
		die("'%s' is no GPU architecture: expected sm_NN, compute_NN, native or all", name);
}

/* The newest profile that is no newer than @target. */
static unsigned int profile_below(struct target target)
{
	size_t i = ARRAY_SIZE(profiles) - 1;

	while (profiles[i].capability > target.capability)
		i--;
	return profiles[i].capability;
}

static bool has_profile(struct target target)
{
	if (target.suffix)
		return profile_below(target) == target.capability;
	return target.capability <= profiles[ARRAY_SIZE(profiles) - 1].capability;
}

void complete_targets(struct options *opt)
{
	if (!opt->nr_targets)
		add_target(opt, (struct target){ VGPU_BASE_CAPABILITY });
	/* PTX as text loads in any profile. */
	if (opt->phase == PHASE_PTX)
		return;
	for (size_t i = 0; i < opt->nr_targets; i++)
		if (has_profile(opt->targets[i]))
			return;
	add_target(opt, (struct target){ profile_below(opt->targets[0]), opt->targets[0].suffix });
}

void list_targets(const char *prefix)
{
	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++)
		printf("%s%u\n", prefix, capabilities[i]);
}

const char *clang_gpu(struct target target)
{
	if (target.capability > CLANG_NEWEST)
		return format("sm_%u", CLANG_NEWEST);
	return target.capability == 88 ? "sm_87" : format("sm_%s", target_name(target));
}

/* Each has the built-in functions of its GPUs. */
const char *clang_ptx_feature(struct target target)
{
	return target.capability < 89 ? "--cuda-feature=+ptx78" : "--cuda-feature=+ptx85";
}

void add_target_list(struct words *command, const struct options *opt)
{
	const char *list = format("%u0", opt->targets[0].capability);

	for (size_t i = 1; i < opt->nr_targets; i++)
		if (opt->targets[i].capability != opt->targets[i - 1].capability)
			list = format("%s,%u0", list, opt->targets[i].capability);
	ADD(command, format("-D__CUDA_ARCH_LIST__=%s", list));
}

void add_target_macros(struct words *command, struct target target)
{
	unsigned int number = target.capability;

	ADD(command, "-U__CUDA_ARCH__", format("-D__CUDA_ARCH__=%u0", number));
	if (target.suffix)
		ADD(command, format("-D__CUDA_ARCH_FAMILY_SPECIFIC__=%u0", number));
	if (target.suffix == 'a')
		ADD(command, format("-D__CUDA_ARCH_SPECIFIC__=%u0", number),
		    format("-D__CUDA_ARCH_FEAT_SM%u_ALL", number));
}
