// SPDX-License-Identifier: MIT
/* vgpu top: who uses the driver, and how much. */

#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "clients.h"
#include "command.h"

#define CLEAR_SCREEN "\033[H\033[2J"

static const char usage[] =
	"usage: vgpu top [OPTION...]\n"
	"\n"
	"Shows each client of vgpu.ko: its part of the SMs, its buffers and block slots,\n"
	"and whether its context is alive. Only root sees those of other users.\n"
	"\n"
	"  -d, --delay=SECONDS  time between updates (1)\n"
	"  -n, --count=N        stop after N updates (never on a terminal, else 1)\n";

static const struct command command = { "vgpu top", usage, false };

struct options {
	double delay;
	/* 0 is for ever. */
	uint64_t count;
};

static double parse_number(const char *option, const char *text, double low, double high)
{
	char *end;
	double number = strtod(text, &end);

	if (end == text || *end || !(number >= low && number <= high))
		command_misuse("%s takes a number from %g to %g, not '%s'", option, low, high,
			       text);
	return number;
}

static struct options parse_options(int argc, char **argv)
{
	static const struct option known[] = {
		{ "delay", required_argument, NULL, 'd' },
		{ "count", required_argument, NULL, 'n' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	struct options options = { .delay = 1, .count = !isatty(STDOUT_FILENO) };
	int option;

	while ((option = getopt_long(argc, argv, "d:n:h", known, NULL)) != -1) {
		if (option == 'd')
			options.delay = parse_number("--delay", optarg, 0.01, 3600);
		else if (option == 'n')
			options.count = (uint64_t)parse_number("--count", optarg, 1, 1e9);
		else
			command_other_option(option);
	}
	if (optind < argc)
		command_misuse("unexpected argument '%s'", argv[optind]);
	return options;
}

static void print_size(uint64_t bytes)
{
	const char *unit = "KMGT";
	double size = (double)bytes / 1024;

	for (; size >= 1024 && unit[1]; unit++)
		size /= 1024;
	printf(" %7.1f%c", size, *unit);
}

static void print_client(const struct client *client)
{
	const struct passwd *user = getpwuid(client->uid);

	printf("%7d ", client->pid);
	if (user)
		printf("%-10.10s", user->pw_name);
	else
		printf("%-10u", client->uid);
	printf(" %3" PRIu64 " %5.1f", client->device, 100 * client->load);
	print_size(client->buffer_size);
	print_size(client->slot_size);
	printf(" %6" PRIu64 " %-5s %s\n", client->nr_queues, client->dead ? "dead" : "alive",
	       client->command);
}

static void print_sample(const struct sample *sample)
{
	puts("    PID USER       DEV   SM%  BUFFERS    SLOTS QUEUES STATE COMMAND");
	for (size_t i = 0; i < sample->count; i++)
		print_client(&sample->clients[i]);
	flush_stdout();
}

static void take(struct sample *sample)
{
	errno = sample_take(sample);
	if (errno)
		err(1, "cannot read /proc");
}

static void pause_for(double seconds)
{
	struct timespec time = { .tv_sec = (time_t)seconds };

	time.tv_nsec = (long)((seconds - (double)time.tv_sec) * 1e9);
	nanosleep(&time, NULL);
}

int main(int argc, char **argv)
{
	struct sample before, now;
	struct options options;

	command_start(&command, argv);
	options = parse_options(argc, argv);
	if (access("/sys/bus/platform/drivers/vgpu", F_OK))
		errx(1, "vgpu.ko is not loaded, and the local backend has no clients to show");

	take(&before);
	for (uint64_t done = 0; !options.count || done < options.count; done++) {
		pause_for(options.delay);
		take(&now);
		sample_rank(&now, &before);
		if (!options.count)
			fputs(CLEAR_SCREEN, stdout);
		else if (done)
			putchar('\n');
		print_sample(&now);
		sample_free(&before);
		before = now;
	}
	sample_free(&before);
	return 0;
}
