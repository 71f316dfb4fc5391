/* SPDX-License-Identifier: MIT */
/*
 * The log through which the processes of a program hand their reports to `vgpu check`. The command
 * makes JSON of it, so libvgpu brings no JSON library into a program, which may have its own.
 */
#ifndef VGPU_CHECK_LOG_H
#define VGPU_CHECK_LOG_H

#include <stdint.h>

#define CHECK_LOG_MAX_ACCESSES 2

/* Of a copy or a fill, only @stream is known. */
struct check_log_access {
	uint64_t stream;
	uint32_t block[3], thread[3];
	uint32_t ptx_line, line;
};

/*
 * @text_size bytes of strings follow, each with its NUL: the kind, the message and the description
 * of the memory; then for each access its action, kernel and file. What is not known is empty.
 */
struct check_log_report {
	uint32_t text_size;
	uint16_t is_warning;
	uint16_t nr_accesses;
	struct check_log_access accesses[CHECK_LOG_MAX_ACCESSES];
};

#endif
