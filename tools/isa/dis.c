// SPDX-License-Identifier: MIT
/* vgpu dis: prints a program image, or what PTX compiles to. */
#include <elf.h>
#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "module/devlib_text.h"
#include "input.h"

/* There is no context, so variables get addresses from here on. */
#define FIRST_ADDRESS 0x100000000ull
#define VARIABLE_ALIGN 256

static const char usage[] =
	"usage: vgpu dis [OPTION...] FILE...\n"
	"\n"
	"Prints a program image in the vgpu ISA. Given PTX, links the files and prints\n"
	"what each kernel compiles to. A FILE may be - for standard input.\n"
	"\n"
	"  -k, --kernel=NAME  print only this kernel\n"
	"  --count            print only the errors, and how many kernels compile\n"
	"  --no-optimise      leave out the compiler's optimisations\n";

static const struct command command = { "vgpu dis", usage, false };

struct request {
	const char *kernel;
	unsigned int flags;
	bool only_counts;
};

static void print_program(const char *name, const struct vgpu_ptx_program *program)
{
	struct vgpu_ptx_error error;

	printf("// %s: %u bytes of local memory%s, call depth %u\n", name, program->local_size,
	       program->needs_stack ? " and a stack" : "", program->call_depth);
	if (!vgpu_disassemble(program->image, program->image_size, stdout, &error))
		die("%s", error.message);
	putchar('\n');
}

static bool print_kernel(const struct vgpu_ptx_module *module, uint32_t kernel,
			 const struct vgpu_ptx_placement *placement, const struct request *request)
{
	struct vgpu_ptx_error error;
	struct vgpu_ptx_program *program = vgpu_ptx_compile(module, kernel, placement,
							    request->flags, &error);

	if (!program) {
		warnx("%s", error.message);
		return false;
	}
	if (!request->only_counts)
		print_program(module->kernels[kernel].name, program);
	vgpu_ptx_program_free(program);
	return true;
}

static bool has_magic(const struct vgpu_ptx_text *text, const void *magic)
{
	return text->size >= sizeof(uint32_t) && !memcmp(text->data, magic, sizeof(uint32_t));
}

/* @texts has room for those of the device library. */
static struct vgpu_ptx_module *link_texts(struct vgpu_ptx_text *texts, size_t count)
{
	struct vgpu_ptx_module *module;
	struct vgpu_ptx_error error;

	for (size_t i = 0; i < count; i++) {
		if (has_magic(&texts[i], ELFMAG))
			die("%s is machine code; `vgpu-cc -ptx` or `nvcc -ptx` gives PTX",
			    texts[i].name);
		require_text(&texts[i]);
	}
	for (size_t i = 0; i < devlib_nr_texts(); i++)
		texts[count++] = devlib_text(i);
	module = vgpu_ptx_link(texts, count, &error);
	if (!module)
		die("%s", error.message);
	return module;
}

static bool print_ptx(struct vgpu_ptx_text *texts, size_t count, const struct request *request)
{
	struct vgpu_ptx_module *module = link_texts(texts, count);
	uint64_t *addresses, next = FIRST_ADDRESS;
	uint32_t nr_tried = 0, nr_compiled = 0;

	if (!module->nr_kernels && !request->only_counts)
		die("the PTX has no kernel");
	if (request->kernel && vgpu_ptx_find_kernel(module, request->kernel) < 0)
		die("there is no kernel %s", request->kernel);
	addresses = need(calloc(module->nr_variables + 1, sizeof(*addresses)));
	for (uint32_t i = 0; i < module->nr_variables; i++) {
		addresses[i] = next;
		next += (module->variables[i].size / VARIABLE_ALIGN + 1) * VARIABLE_ALIGN;
	}
	for (uint32_t i = 0; i < module->nr_kernels; i++) {
		const struct vgpu_ptx_placement placement = { .addresses = addresses,
							      .first_function_id = 1 };

		if (request->kernel && strcmp(request->kernel, module->kernels[i].name) != 0)
			continue;
		nr_tried++;
		nr_compiled += print_kernel(module, i, &placement, request);
	}
	if (request->only_counts)
		printf("%u of %u kernels compile\n", nr_compiled, nr_tried);
	free(addresses);
	vgpu_ptx_module_free(module);
	return nr_compiled == nr_tried;
}

static bool print_files(char **paths, size_t count, const struct request *request)
{
	struct vgpu_ptx_text *texts = need(calloc(count + devlib_nr_texts(), sizeof(*texts)));
	const uint32_t magic = VGPU_IMAGE_MAGIC;
	struct vgpu_ptx_error error;
	bool done = true;

	for (size_t i = 0; i < count; i++)
		texts[i] = read_input(paths[i]);
	if (!has_magic(texts, &magic))
		done = print_ptx(texts, count, request);
	else if (count > 1 || request->kernel || request->flags || request->only_counts)
		die("%s is an image, which takes no options and no other files", texts[0].name);
	else if (!vgpu_disassemble(texts[0].data, texts[0].size, stdout, &error))
		die("%s: %s", texts[0].name, error.message);
	for (size_t i = 0; i < count; i++)
		free((void *)texts[i].data);
	free(texts);
	return done;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "kernel", required_argument, NULL, 'k' },
		{ "count", no_argument, NULL, 'c' },
		{ "no-optimise", no_argument, NULL, 'n' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	struct request request = {};
	bool done;
	int option;

	command_start(&command, argv);
	while ((option = getopt_long(argc, argv, "k:h", options, NULL)) != -1) {
		if (option == 'k')
			request.kernel = optarg;
		else if (option == 'c')
			request.only_counts = true;
		else if (option == 'n')
			request.flags |= VGPU_PTX_NO_OPTIMISE;
		else
			command_other_option(option);
	}
	if (optind == argc)
		command_misuse("no file is given");

	done = print_files(argv + optind, argc - optind, &request);
	flush_stdout();
	return !done;
}
