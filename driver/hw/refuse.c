// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The sentence that comes with a refusal. */
#include "program.h"

int vgpu_refuse(char *why, int error, const char *format, ...)
{
	va_list args;

	if (!why)
		return error;
	va_start(args, format);
	vsnprintf(why, VGPU_REJECTION_SIZE, format, args);
	va_end(args);
	return error;
}
