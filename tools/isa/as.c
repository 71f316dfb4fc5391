// SPDX-License-Identifier: MIT
/* vgpu as: assembles a program image. */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "input.h"

static const char usage[] =
	"usage: vgpu as -o IMAGE FILE\n"
	"\n"
	"Assembles text in the vgpu ISA, such as `vgpu dis` prints. Either name may be - for\n"
	"the standard stream.\n"
	"\n"
	"  -o, --output=IMAGE  where the program goes\n";

static const struct command command = { "vgpu as", usage, false };

static void write_image(const char *path, const void *image, size_t size)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "wb") : stdout;

	if (!file || fwrite(image, 1, size, file) != size || fclose(file))
		die("%s: %s", path, strerror(errno));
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
	write_image(output, image, size);
	free(image);
	free((void *)text.data);
	return 0;
}
