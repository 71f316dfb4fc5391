// SPDX-License-Identifier: MIT
/* The names of errors, and each thread's last one. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

struct error_info {
	vgpuError_t error;
	const char *name;
	const char *text;
};

#define ERROR_INFO(name, number, text) { vgpuError##name, "vgpuError" #name, text },

static const struct error_info *describe(vgpuError_t error)
{
	static const struct error_info errors[] = { { vgpuSuccess, "vgpuSuccess", "no error" },
						    VGPU_ERRORS(ERROR_INFO) };
	static const struct error_info unknown = { vgpuErrorUnknown, "unrecognized error code",
						   "unrecognized error code" };

	for (size_t i = 0; i < ARRAY_SIZE(errors); i++)
		if (errors[i].error == error)
			return &errors[i];
	return &unknown;
}

const char *vgpuGetErrorName(vgpuError_t error)
{
	return describe(error)->name;
}

const char *vgpuGetErrorString(vgpuError_t error)
{
	return describe(error)->text;
}

vgpuError_t vgpuPeekAtLastError(void)
{
	return self.error;
}

vgpuError_t vgpuGetLastError(void)
{
	vgpuError_t error = self.error;

	self.error = vgpuSuccess;
	return error;
}

const char *vgpuGetLastErrorMessage(void)
{
	return self.message;
}

vgpuError_t vgpuSetLastError(vgpuError_t error, const char *format, ...)
{
	/* An argument may be the old message. */
	char message[MESSAGE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	memcpy(self.message, message, strlen(message) + 1);
	self.error = error;
	return error;
}

static vgpuError_t fail_with_limit(int error, const char *what, const char *limit)
{
	vgpuError_t code = vgpuErrorOperatingSystem;

	if (error == -ENOMEM || error == -ENOSPC)
		code = vgpuErrorMemoryAllocation;
	else if (error == -EINVAL || error == -EFAULT || error == -EBADF)
		code = vgpuErrorInvalidValue;
	else if (error == -ENODEV)
		code = vgpuErrorNoDevice;
	return fail(code, "cannot %s: %s%s", what, vgpu_be_strerror(error), limit);
}

vgpuError_t fail_errno(int error, const char *what)
{
	return fail_with_limit(error, what, vgpu_be_limit_behind(error));
}

vgpuError_t fail_request(struct client *client, enum vgpu_be_resource resource, int error,
			 const char *what)
{
	struct vgpu_be_request request = { .resource = resource };
	char words[VGPU_BE_WHY_SIZE];

	return fail_with_limit(error, what, vgpu_be_limit_on(client->be, request, error, words));
}

void *zalloc(size_t size)
{
	void *memory = calloc(1, size ? size : 1);

	if (!memory)
		vgpuSetLastError(vgpuErrorMemoryAllocation, "the host is out of memory%s",
				 vgpu_be_limit_behind(-ENOMEM));
	return memory;
}

vgpuError_t check_reserved(const void *reserved, size_t size)
{
	const unsigned char *bytes = reserved;

	if (bytes[0] || memcmp(bytes, bytes + 1, size - 1) != 0)
		return fail(vgpuErrorInvalidValue, "a reserved field is not zero");
	return vgpuSuccess;
}
