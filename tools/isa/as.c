// SPDX-License-Identifier: MIT
/* vgpu as: assembles a program image. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "input.h"
#include "output.h"

static const char usage[] =
	"usage: vgpu as -o IMAGE FILE\n"
	"\n"
	"Assembles text in the vgpu ISA, such as `vgpu dis` prints. Either name may be - for\n"
	"the standard stream.\n"
	"\n"
	"  -o, --output=IMAGE  where the program goes\n";

static const struct command command = { "vgpu as", usage, false };

static bool write_image(const char *path, const void *image, size_t size)
{
	struct output output = { .path = path };

	if (!strcmp(path, "-")) {
		fwrite(image, 1, size, stdout);
		flush_stdout();
		return true;
	}
	output_open(&output);
	fwrite(image, 1, size, output_begin(&output));
	return output_end(&output);
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	struct vgpu_ptx_error error;
	struct vgpu_ptx_text text;
	const char *output = NULL;
	bool is_written;
	void *image;
	size_t size;
	int option;

	command_start(&command, argv);
	while ((option = getopt_long(argc, argv, "o:h", options, NULL)) == 'o')
		output = optarg;
	if (option != -1)
		command_other_option(option);
	if (optind != argc - 1)
		command_misuse("it takes one file, not %d", argc - optind);
	if (!output)
		command_misuse("no output is given");

	text = read_input(argv[optind]);
	require_text(&text);
	image = vgpu_assemble(&text, &size, &error);
	if (!image)
		die("%s", error.message);
	is_written = write_image(output, image, size);
	free(image);
	free((void *)text.data);
	return is_written ? 0 : EXIT_FAILURE;
}
