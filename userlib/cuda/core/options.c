// SPDX-License-Identifier: MIT
/* Options for the compiler. Those that tune NVIDIA's are checked, and have no effect. */
#include <stdio.h>

#include "core.h"
#include "cuda/api/driver_device.h"

#define BIT(option) (1ull << (option))
#define RANGE(first, last) (2 * BIT(last) - BIT(first))
#define LAST_CACHE_MODE 2

static const uint64_t allowed[] = {
	[VCU_FOR_LOAD] = RANGE(0, CU_JIT_SPLIT_COMPILE),
	[VCU_FOR_LINK] = RANGE(0, CU_JIT_SPLIT_COMPILE) & ~BIT(CU_JIT_FALLBACK_STRATEGY),
	[VCU_FOR_INPUT] = RANGE(0, CU_JIT_SPLIT_COMPILE) &
			  ~RANGE(CU_JIT_WALL_TIME, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) &
			  ~RANGE(CU_JIT_TARGET_FROM_CUCONTEXT, CU_JIT_FALLBACK_STRATEGY) &
			  ~RANGE(CU_JIT_GLOBAL_SYMBOL_NAMES,
				 CU_JIT_OPTIMIZE_UNUSED_DEVICE_VARIABLES),
};

static vgpuError_t read_option(struct vcu_results *results, unsigned int option, void **value)
{
	struct vcu_log *log = option <= CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES ? &results->info :
									    &results->error;
	unsigned int number = (uintptr_t)*value;

	switch (option) {
	case CU_JIT_INFO_LOG_BUFFER:
	case CU_JIT_ERROR_LOG_BUFFER:
		log->text = *value;
		return vgpuSuccess;
	case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
	case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
		log->room = number;
		log->length = value;
		return vgpuSuccess;
	case CU_JIT_WALL_TIME:
		results->wall_time = value;
		return vgpuSuccess;
	case CU_JIT_MAX_REGISTERS:
		return number ? vgpuSuccess :
				DISALLOWED("a kernel cannot be limited to no registers");
	case CU_JIT_CACHE_MODE:
		return number <= LAST_CACHE_MODE ? vgpuSuccess :
						   DISALLOWED("%u is not a cache mode", number);
	case CU_JIT_GLOBAL_SYMBOL_COUNT:
		return number ? UNSUPPORTED("device symbols cannot be bound to host addresses") :
				INVALID("the list of symbols is empty");
	case CU_JIT_GLOBAL_SYMBOL_NAMES:
	case CU_JIT_GLOBAL_SYMBOL_ADDRESSES:
	case CU_JIT_REFERENCED_KERNEL_NAMES:
	case CU_JIT_REFERENCED_VARIABLE_NAMES:
		return *value ? vgpuSuccess : DISALLOWED("the list of option %u is NULL", option);
	default:
		return vgpuSuccess;
	}
}

static vgpuError_t check_log(const struct vcu_log *log)
{
	return !log->text == !log->length ? vgpuSuccess :
					    DISALLOWED("a log needs both a buffer and a size");
}

vgpuError_t vcu_read_options(struct vcu_results *results, enum vcu_option_use use,
			     struct vcu_options options)
{
	const unsigned int *names = options.names;
	vgpuError_t error = vgpuSuccess;

	*results = (struct vcu_results){};
	if (options.count && (!names || !options.values))
		return DISALLOWED("the options or their values are NULL");
	for (unsigned int i = 0; !error && i < options.count; i++) {
		if (names[i] >= 64 || !(allowed[use] & BIT(names[i])))
			return DISALLOWED("this call does not take option %u", names[i]);
		error = read_option(results, names[i], &options.values[i]);
	}
	return error ?: check_log(&results->info) ?: check_log(&results->error);
}

static void write_log(const struct vcu_log *log, const char *text)
{
	if (!log->text || !log->room)
		return;
	snprintf(log->text, log->room, "%s", text);
	*log->length = (void *)strlen(log->text);
}

vgpuError_t vcu_give_results(const struct vcu_results *results, vgpuError_t error)
{
	write_log(&results->info, "");
	write_log(&results->error, error ? vgpuGetLastErrorMessage() : "");
	/* Kernels are compiled when first launched, so no time is spent on that here. */
	if (results->wall_time)
		*results->wall_time = NULL;
	return error;
}

vgpuError_t vcu_check_library_options(struct vcu_options options, bool from_file)
{
	const unsigned int *names = options.names;

	if (options.count && !names)
		return DISALLOWED("the library's options are NULL");
	for (unsigned int i = 0; i < options.count; i++) {
		if (names[i] > CU_LIBRARY_BINARY_IS_PRESERVED)
			return DISALLOWED("%u is not an option of a library", names[i]);
		if (names[i] == CU_LIBRARY_BINARY_IS_PRESERVED && from_file)
			return DISALLOWED("the program has no image of a file to preserve");
	}
	return vgpuSuccess;
}
