// SPDX-License-Identifier: MIT
/* Says why a context died. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../context/context.h"
#include "../core/tool.h"
#include "../memory/memory.h"
#include "notes.h"
#include "stream.h"

static const char *const accesses[] = {
	[VGPU_ACCESS_READ] = "read",
	[VGPU_ACCESS_WRITE] = "write",
	[VGPU_ACCESS_ATOMIC] = "atomic update",
};

static const char *const spaces[] = {
	[VGPU_SPACE_GENERIC] = "",	  [VGPU_SPACE_GLOBAL] = "",
	[VGPU_SPACE_CONST] = "constant ", [VGPU_SPACE_SHARED] = "shared ",
	[VGPU_SPACE_LOCAL] = "local ",	  [VGPU_SPACE_PARAM] = "parameter ",
};

static vgpuError_t error_of(enum vgpu_fault_reason reason)
{
	switch (reason) {
	case VGPU_FAULT_ADDRESS:
	case VGPU_FAULT_READ_ONLY:
	case VGPU_FAULT_STACK_OVERFLOW:
		return vgpuErrorIllegalAddress;
	case VGPU_FAULT_MISALIGNED:
		return vgpuErrorMisalignedAddress;
	case VGPU_FAULT_ASSERT:
		return vgpuErrorAssert;
	case VGPU_FAULT_BAD_TARGET:
		return vgpuErrorInvalidPc;
	case VGPU_FAULT_BAD_OPERAND:
	case VGPU_FAULT_BAD_TRANSFER:
	case VGPU_FAULT_BAD_RANK:
	case VGPU_FAULT_WARPGROUP:
	case VGPU_FAULT_TX_FORBIDDEN:
	case VGPU_FAULT_TX_UNBALANCED:
		return vgpuErrorIllegalInstruction;
	case VGPU_FAULT_TIMEOUT:
		return vgpuErrorLaunchTimeout;
	default:
		return vgpuErrorLaunchFailure;
	}
}

static void put_name(FILE *out, const char *name)
{
	char *plain = vgpu_demangle(name);

	/* Template names can be long enough to push out the rest of the message. */
	fprintf(out, "%.400s", plain ? plain : name);
	free(plain);
}

static void put_launch(FILE *out, struct client *client, const struct vgpu_fault *fault)
{
	const struct loaded_program *program = client_find_program(client, fault->program);
	struct vgpu_source_place place = {};
	struct vgpu_notes *notes = NULL;
	const char *name = NULL;

	if (program)
		notes = vgpu_notes_read(program->image, program->image_size);
	if (notes) {
		name = vgpu_notes_function(notes, fault->function);
		place = vgpu_notes_place(notes, fault->pc);
	}
	if (!name)
		name = program ? program->name : "?";

	fputs(" in kernel ", out);
	put_name(out, name);
	fprintf(out, ", block (%u,%u,%u), thread (%u,%u,%u)", fault->block[0], fault->block[1],
		fault->block[2], fault->thread[0], fault->thread[1], fault->thread[2]);
	if (place.file)
		fprintf(out, ", at %s:%u", place.file, place.line);
	else if (place.ptx_line)
		fprintf(out, ", at PTX line %u", place.ptx_line);
	if (notes)
		vgpu_notes_free(notes);
}

static void put_access(FILE *out, const struct vgpu_fault *fault)
{
	if (!fault->access || fault->access >= ARRAY_SIZE(accesses) ||
	    fault->space >= ARRAY_SIZE(spaces))
		return;
	fprintf(out, ": %s of %u bytes at %saddress 0x%llx", accesses[fault->access], fault->size,
		spaces[fault->space], (unsigned long long)fault->address);
	if (fault->reason == VGPU_FAULT_ADDRESS && fault->space <= VGPU_SPACE_GLOBAL) {
		const struct allocation *allocation = allocation_find((void *)fault->address);

		if (allocation)
			fprintf(out, ", memory of device %d that this context has no access to",
				allocation->block->device->index);
	}
}

static void put_advice(FILE *out, const struct client *client, const struct vgpu_fault *fault)
{
	const struct vgpu_be_device *device = client->device->be;

	if (fault->reason == VGPU_FAULT_STACK_OVERFLOW)
		fprintf(out, ": raise the stack size limit from %zu bytes",
			client->limits[vgpuLimitStackSize]);
	if (fault->reason == VGPU_FAULT_TX_OVERFLOW)
		fprintf(out, ": it touches over %llu words of 8 bytes; VGPU_TM_LOG allows up to %u",
			(unsigned long long)fault->address, VGPU_MAX_TX_LOG_SIZE);
	if (fault->reason == VGPU_FAULT_TX_UNBALANCED)
		fputs(": each vgpu_tx_begin() needs one vgpu_tx_commit() before its function returns",
		      out);
	if (fault->reason == VGPU_FAULT_BAD_TRANSFER)
		fputs(": the map must be valid, and have the instruction's rank, mode and a type that it can reduce; the first coordinate must be a multiple of 16 bytes, and those of a store not negative",
		      out);
	if (fault->reason == VGPU_FAULT_WARPGROUP)
		fputs(": it takes four warps, from a thread whose index is a multiple of 128", out);
	if (fault->reason == VGPU_FAULT_TX_ENDLESS)
		fputs(": it keeps running although nothing that it has read has changed", out);
	if (fault->reason != VGPU_FAULT_TIMEOUT)
		return;
	fprintf(out, ": it ran for over %u ms. If it needs longer, ", device->timeout_ms);
	if (!strcmp(device->backend, "local"))
		fputs("raise VGPU_TIMEOUT_MS, or unset it for no limit", out);
	else
		fprintf(out, "raise the module parameter timeout_ms%s, or %s",
			getenv("VGPU_TIMEOUT_MS") ? " and VGPU_TIMEOUT_MS" : "",
			"use `vgpu run --device=local`, which has no watchdog");
}

void client_diagnose(struct client *client)
{
	char message[MESSAGE_SIZE] = "";
	struct vgpu_fault fault;
	FILE *out;

	if (client->error)
		return;
	if (!vgpu_be_context_fault(client->be, &fault)) {
		client_kill(client, vgpuErrorLaunchFailure, "the device cancelled the work");
		return;
	}

	out = fmemopen(message, sizeof(message) - 1, "w");
	if (out) {
		fputs(vgpu_fault_name(fault.reason), out);
		if (fault.packet == VGPU_PACKET_LAUNCH)
			put_launch(out, client, &fault);
		else if (fault.packet)
			fputs(" in a copy or fill", out);
		put_access(out, &fault);
		put_advice(out, client, &fault);
		fclose(out);
	}
	for_each_tool(tool, fault)
		tool->fault(tool, &fault, message);
	client_kill(client, error_of(fault.reason), out ? message : vgpu_fault_name(fault.reason));
}
