// SPDX-License-Identifier: MIT
/*
 * What OpenCL knows about a kernel and PTX does not. The program opencl-ir (tools/ir/) takes it from
 * clang's metadata. It is kept at the start of a unit, in lines whose fields are separated by tabs:
 *
 *	//kernel	name	"public" with -cl-kernel-arg-info	attributes
 *	//arg	address space	access	type	base type	qualifiers	name
 */
#include "program.h"

#define KERNEL_LINE "//kernel\t"
#define ARG_LINE "//arg\t"

enum {
	SPACE,
	ACCESS,
	TYPE,
	BASE_TYPE,
	QUALIFIERS,
	NAME,
	NR_FIELDS
};

static cl_mem_object_type image_type(const char *name)
{
	static const struct {
		const char *name;
		cl_mem_object_type type;
	} types[] = {
		{ "image1d_t", CL_MEM_OBJECT_IMAGE1D },
		{ "image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY },
		{ "image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER },
		{ "image2d_t", CL_MEM_OBJECT_IMAGE2D },
		{ "image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY },
		{ "image3d_t", CL_MEM_OBJECT_IMAGE3D },
	};

	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (!strcmp(types[i].name, name))
			return types[i].type;
	return 0;
}

static struct arg_info parse_arg(char *line)
{
	/* In the order of SPIR's numbers, which clang uses here for every target. */
	static const cl_kernel_arg_address_qualifier spaces[] = {
		CL_KERNEL_ARG_ADDRESS_PRIVATE,
		CL_KERNEL_ARG_ADDRESS_GLOBAL,
		CL_KERNEL_ARG_ADDRESS_CONSTANT,
		CL_KERNEL_ARG_ADDRESS_LOCAL,
	};
	const char *fields[NR_FIELDS];
	struct arg_info arg = { .access = CL_KERNEL_ARG_ACCESS_NONE };

	for (int i = 0; i < NR_FIELDS; i++)
		fields[i] = strsep(&line, "\t") ?: "";
	arg.name = fields[NAME];
	arg.type_name = fields[TYPE];
	arg.space = spaces[(unsigned char)fields[SPACE][0] % ARRAY_SIZE(spaces)];
	arg.image_type = image_type(fields[BASE_TYPE]);
	arg.qualifiers = (strstr(fields[QUALIFIERS], "const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
			 (strstr(fields[QUALIFIERS], "restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT :
								   0) |
			 (strstr(fields[QUALIFIERS], "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
	if (arg.image_type) {
		arg.kind = ARG_IMAGE;
		arg.access = strcmp(fields[ACCESS], "write_only") ? CL_KERNEL_ARG_ACCESS_READ_ONLY :
								    CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
	} else if (!strcmp(fields[BASE_TYPE], "sampler_t")) {
		arg.kind = ARG_SAMPLER;
	} else if (arg.space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
		arg.kind = ARG_LOCAL;
	} else if (arg.space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
		arg.kind = ARG_BUFFER;
	}
	return arg;
}

static bool add_arg(struct signature *kernel, char *line)
{
	struct arg_info *args = reallocarray(kernel->args, kernel->nr_args + 1, sizeof(*args));

	if (!args)
		return false;
	kernel->args = args;
	args[kernel->nr_args++] = parse_arg(line);
	return true;
}

static struct signature *add_kernel(struct signatures *signatures, char *line)
{
	struct signature *list = reallocarray(signatures->list, signatures->count + 1,
					      sizeof(*list));
	struct signature *kernel;

	if (!list)
		return NULL;
	signatures->list = list;
	kernel = &list[signatures->count++];
	*kernel = (struct signature){ .name = strsep(&line, "\t") };
	kernel->args_public = line && *strsep(&line, "\t");
	kernel->attributes = line ? line + (*line == ' ') : "";
	if (sscanf(kernel->attributes, "reqd_work_group_size(%zu,%zu,%zu)",
		   &kernel->required_size[0], &kernel->required_size[1],
		   &kernel->required_size[2]) != 3)
		memset(kernel->required_size, 0, sizeof(kernel->required_size));
	return kernel;
}

bool signatures_add(struct signatures *signatures, const char *unit)
{
	char **texts = reallocarray(signatures->texts, signatures->nr_texts + 1, sizeof(*texts));
	struct signature *kernel = NULL;
	const char *end = unit;
	char *rest, *line;

	if (!texts)
		return false;
	signatures->texts = texts;
	while (starts_with(end, KERNEL_LINE) || starts_with(end, ARG_LINE))
		end += line_size(end);
	rest = strndup(unit, end - unit);
	if (!rest)
		return false;
	texts[signatures->nr_texts++] = rest;
	while ((line = strsep(&rest, "\n")) && *line) {
		if (starts_with(line, KERNEL_LINE))
			kernel = add_kernel(signatures, line + strlen(KERNEL_LINE));
		else if (kernel && !add_arg(kernel, line + strlen(ARG_LINE)))
			return false;
		if (!kernel)
			return false;
	}
	return true;
}

const struct signature *signatures_find(const struct signatures *signatures, const char *name)
{
	for (size_t i = 0; i < signatures->count; i++)
		if (!strcmp(signatures->list[i].name, name))
			return &signatures->list[i];
	return NULL;
}

void signatures_free(struct signatures *signatures)
{
	for (size_t i = 0; i < signatures->count; i++)
		free(signatures->list[i].args);
	for (size_t i = 0; i < signatures->nr_texts; i++)
		free(signatures->texts[i]);
	free(signatures->list);
	free(signatures->texts);
}
