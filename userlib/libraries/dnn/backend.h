/* SPDX-License-Identifier: MIT */
/*
 * The backend API builds a plan out of nested descriptors: tensors in an operation, in a graph, in an
 * engine, in its configuration. With one operation and one engine, all of those from the operation up
 * describe the same thing, so each holds a copy of it.
 */
#ifndef VGPU_LIBRARIES_DNN_BACKEND_H
#define VGPU_LIBRARIES_DNN_BACKEND_H

#include "dnn.h"

#define MAX_PACKED 16
#define MAX_ATTRIBUTES 64

struct named_tensor {
	struct tensor tensor;
	/* By which a variant pack gives its address. */
	int64_t id;
};

struct operation {
	enum operand result;
	struct geometry geometry;
	struct named_tensor operands[NR_OPERANDS];
	struct blend blend;
};

struct descriptor {
	cudnnBackendDescriptorType_t kind;
	bool is_final;
	/* By its row in attributes.c, how many values an attribute has been given. */
	unsigned char counts[MAX_ATTRIBUTES];

	struct named_tensor tensor;
	int64_t alignment, vector_count, vector_axis;
	bool is_virtual, is_by_value;
	int reordering;

	/* That of a convolution's descriptor is in here too. */
	struct operation operation;
	cudnnDataType_t sum_type;
	cudnnBackendHeurMode_t heuristic;
	cudnnHandle_t handle;
	int64_t nr_engines, engine, workspace_size;
	int32_t nr_sms, shared_size;

	int64_t ids[MAX_PACKED];
	void *addresses[MAX_PACKED], *workspace;
};

/* attributes.c */
int count_values(const struct descriptor *descriptor, cudnnBackendAttributeName_t name);
/* Fails if one that the descriptor needs has not been set. */
cudnnStatus_t check_attributes(const char *call, const struct descriptor *descriptor);

#endif
