// SPDX-License-Identifier: MIT
/* Runs the cases, and writes their notes or holds them against the recording. */
#include <complex.h>
#include <err.h>
#include <errno.h>
#include <math.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "recorded.h"

#define MAX_CASES 512
#define MAX_RECORDING_AT_ONCE 8
#define MAX_COMPLAINTS 20
#define NR_SUMS 3
/* A sum of errors with random weights is seldom more than this times their norm. */
#define SUM_SPREAD 3

/* In the file, a line "[NAME]" starts a case, and a note is a label, a tab and a value. */
struct note {
	char *label, *value;
	bool is_taken;
	/* How often the label has been used. */
	int uses;
};

struct test_case {
	const char *name;
	void (*run)(void);
	/* Trees of struct note. */
	void *recorded, *labels;
	FILE *output;
};

static struct test_case cases[MAX_CASES], *current;
static size_t nr_cases, nr_complaints;
static bool is_recording;

void add_case(const char *name, void (*run)(void))
{
	if (nr_cases == MAX_CASES)
		errx(2, "there are too many cases");
	cases[nr_cases++] = (struct test_case){ .name = name, .run = run };
}

bool is_replaying(void)
{
	return !is_recording;
}

/* When recording, standard output is the recording. */
LABEL_AT(1) static void complain(const char *format, ...)
{
	FILE *out = is_recording ? stderr : stdout;
	va_list args;

	if (++nr_complaints > MAX_COMPLAINTS && !getenv("VGPU_VERBOSE"))
		return;
	fprintf(out, "# %s: ", current->name);
	va_start(args, format);
	vfprintf(out, format, args);
	va_end(args);
	fputc('\n', out);
}

void expect(bool holds, const char *text, const char *file, int line)
{
	if (!holds)
		complain("%s:%d: %s is false", file, line, text);
}

void must(long long status, const char *text, const char *file, int line)
{
	if (!status)
		return;
	nr_complaints = 0;
	complain("%s:%d: %s gave %lld", file, line, text, status);
	exit(1);
}

static int by_label(const void *a, const void *b)
{
	return strcmp(((const struct note *)a)->label, ((const struct note *)b)->label);
}

static struct note *note_in(void **tree, const char *label)
{
	struct note key = { .label = (char *)label }, **found = tsearch(&key, tree, by_label);

	if (*found == &key) {
		*found = calloc(1, sizeof(key));
		(*found)->label = strdup(label);
	}
	return *found;
}

typedef bool (*agree_t)(const char *ours, const char *recorded, double tolerance);

static bool are_equal(const char *ours, const char *recorded, double tolerance)
{
	return !strcmp(ours, recorded);
}

/* Each is the norm and the sums, and then what must be equal. */
static bool are_close(const char *ours, const char *recorded, double tolerance)
{
	double bound = SUM_SPREAD * tolerance * strtod(recorded, NULL);

	for (int i = 0; i <= NR_SUMS; i++)
		if (!(fabs(strtod(ours, (char **)&ours) - strtod(recorded, (char **)&recorded)) <=
		      bound))
			return false;
	return !strcmp(ours, recorded);
}

static void take_note(const char *value, agree_t agree, double tolerance, const char *format,
		      va_list args)
{
	char label[1024];
	struct note *note;
	int uses;

	vsnprintf(label, sizeof(label) - 16, format, args);
	uses = ++note_in(&current->labels, label)->uses;
	if (uses > 1)
		sprintf(label + strlen(label), " #%d", uses);
	if (is_recording) {
		fprintf(current->output, "%s\t%s\n", label, value);
		fflush(current->output);
		return;
	}
	note = note_in(&current->recorded, label);
	note->is_taken = true;
	if (!note->value)
		complain("%s: %s is not recorded", label, value);
	else if (!agree(value, note->value, tolerance))
		complain("%s: %s, and recorded: %s", label, value, note->value);
}

#define TAKE_NOTE(value, agree, tolerance)                       \
	do {                                                     \
		va_list args;                                    \
		va_start(args, label);                           \
		take_note(value, agree, tolerance, label, args); \
		va_end(args);                                    \
	} while (0)

void note_text(const char *text, const char *label, ...)
{
	TAKE_NOTE(text ?: "(null)", are_equal, 0);
}

void note_number(long long number, const char *label, ...)
{
	char text[32];

	sprintf(text, "%lld", number);
	TAKE_NOTE(text, are_equal, 0);
}

static uint32_t hash_bytes(const unsigned char *bytes, size_t size)
{
	uint64_t hash = 0xcbf29ce484222325;

	for (size_t i = 0; i < size; i++)
		hash = ((hash ^ bytes[i]) * 0x100000001b3) ^ hash >> 29;
	return hash ^ hash >> 32;
}

void note_bits(const void *memory, size_t size, const char *label, ...)
{
	char text[32];

	sprintf(text, "#%08x", hash_bytes(to_host(memory, size), size));
	TAKE_NOTE(text, are_equal, 0);
}

/* The real and the imaginary part of each element. */
static double *parts_of(cudaDataType type, const void *array, size_t count)
{
	double _Complex *values = calloc(count + 1, sizeof(*values));

	for (size_t i = 0; i < count; i++)
		values[i] = get_element(type, array, i);
	return (double *)values;
}

uint32_t hash_exact(cudaDataType type, const void *array, size_t count)
{
	double *parts = parts_of(type, array, count);
	uint32_t hash;

	for (size_t i = 0; i < 2 * count; i++)
		parts[i] = isnan(parts[i]) ? NAN : parts[i] + 0.0;
	hash = hash_bytes((void *)parts, 2 * count * sizeof(*parts));
	free(parts);
	return hash;
}

void note_exact(cudaDataType type, const void *memory, size_t count, const char *label, ...)
{
	char text[32];

	sprintf(text, "#%08x", hash_exact(type, to_host(memory, count * type_size(type)), count));
	TAKE_NOTE(text, are_equal, 0);
}

/* From 0.5 to 1.5, with either sign. */
static double next_weight(uint64_t *state)
{
	*state = *state * 6364136223846793005 + 1442695040888963407;
	return (*state >> 63 ? -1 : 1) * (0.5 + (*state >> 43 & 0xfffff) / 0x1p20);
}

void note_close(cudaDataType type, const void *memory, size_t count, double tolerance,
		const char *label, ...)
{
	double *parts = parts_of(type, to_host(memory, count * type_size(type)), count);
	double norm = 0, sums[NR_SUMS] = {};
	int digits = fmin(17, 3 - log10(tolerance));
	char text[256], *end = text;
	size_t not_finite = 0;
	uint64_t state = 1;

	for (size_t i = 0; i < 2 * count; i++) {
		double part = isfinite(parts[i]) ? parts[i] : 0;

		not_finite += !isfinite(parts[i]);
		norm = hypot(norm, part);
		for (int n = 0; n < NR_SUMS; n++)
			sums[n] += next_weight(&state) * part;
	}
	free(parts);
	end += sprintf(end, "%.*g", digits, norm);
	for (int n = 0; n < NR_SUMS; n++)
		end += sprintf(end, " %.*g", digits, sums[n]);
	if (not_finite)
		sprintf(end, " and %zu not finite", not_finite);
	TAKE_NOTE(text, are_close, tolerance);
}

static struct test_case *find_case(const char *name)
{
	for (size_t i = 0; i < nr_cases; i++)
		if (!strcmp(cases[i].name, name))
			return &cases[i];
	errx(2, "there is no case %s", name);
}

static void read_notes(const char *path, bool is_optional)
{
	FILE *in = fopen(path, "r");
	char *line = NULL, *value;
	size_t room;

	if (!in && is_optional && errno == ENOENT)
		return;
	if (!in)
		err(2, "%s", path);
	for (current = NULL; getline(&line, &room, in) > 0;) {
		line[strcspn(line, "\n")] = '\0';
		value = strrchr(line, '\t');
		if (value && current) {
			*value++ = '\0';
			value = strdup(value);
			free(note_in(&current->recorded, line)->value);
			note_in(&current->recorded, line)->value = value;
		} else if (line[0] == '[') {
			current = find_case(strtok(line, "[]"));
		} else if (line[0] && line[0] != '#') {
			errx(2, "%s: cannot read '%s'", path, line);
		}
	}
	free(line);
	fclose(in);
}

static void check_taken(const void *node, VISIT visit, int depth)
{
	const struct note *note = *(struct note *const *)node;

	if ((visit == postorder || visit == leaf) && !note->is_taken)
		complain("%s is recorded, and was not noted", note->label);
}

static pid_t start_case(struct test_case *test)
{
	pid_t child;

	fflush(NULL);
	child = fork();
	if (child < 0)
		err(2, "fork");
	if (child)
		return child;
	current = test;
	/* NVIDIA's libraries print to standard output. */
	if (is_recording)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	test->run();
	twalk(test->recorded, check_taken);
	if (nr_complaints > MAX_COMPLAINTS)
		printf("# %zu complaints in all; VGPU_VERBOSE=1 shows them\n", nr_complaints);
	exit(!!nr_complaints);
}

static int replay(struct test_case **chosen, size_t count, const char *folder)
{
	char path[256];
	int failures = 0;

	snprintf(path, sizeof(path), "%s/recording", folder);
	read_notes(path, false);
	snprintf(path, sizeof(path), "%s/differences", folder);
	read_notes(path, true);
	for (size_t i = 0; i < count; i++) {
		int status = 1;

		waitpid(start_case(chosen[i]), &status, 0);
		if (WIFSIGNALED(status))
			printf("# %s\n", strsignal(WTERMSIG(status)));
		printf("%sok %zu - %s\n", status ? "not " : "", i + 1, chosen[i]->name);
		failures += !!status;
	}
	printf("1..%zu\n", count);
	return !!failures;
}

static int record(struct test_case **chosen, size_t count)
{
	pid_t children[MAX_CASES];
	int failures = 0;

	for (size_t i = 0, started = 0; i < count; i++) {
		int status = 1, c;

		for (; started < count && started < i + MAX_RECORDING_AT_ONCE; started++) {
			chosen[started]->output = tmpfile();
			if (!chosen[started]->output)
				err(2, "tmpfile");
			children[started] = start_case(chosen[started]);
		}
		waitpid(children[i], &status, 0);
		if (status)
			warnx("%s failed, with the status %#x", chosen[i]->name, status);
		failures += !!status;
		printf("[%s]\n", chosen[i]->name);
		if (fseek(chosen[i]->output, 0, SEEK_SET))
			err(2, "fseek");
		while ((c = getc(chosen[i]->output)) != EOF)
			putchar(c);
	}
	return !!failures;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct test_case *)a)->name, ((const struct test_case *)b)->name);
}

int main(int argc, char **argv)
{
	static struct test_case *chosen[MAX_CASES];
	const char *library = strrchr(program_invocation_short_name, '-');
	char folder[128];
	size_t count = 0;

	setvbuf(stdout, NULL, _IOLBF, 0);
	qsort(cases, nr_cases, sizeof(cases[0]), by_name);
	is_recording = argc > 1 && !strcmp(argv[1], "--record");
	for (int i = 1 + is_recording; i < argc && count < MAX_CASES; i++)
		chosen[count++] = find_case(argv[i]);
	if (!count)
		for (; count < nr_cases; count++)
			chosen[count] = &cases[count];
	if (is_recording)
		return record(chosen, count);
	if (!library)
		errx(2, "its name must be libraries-FOLDER");
	snprintf(folder, sizeof(folder), "tests/libraries/%s", library + 1);
	return replay(chosen, count, folder);
}
