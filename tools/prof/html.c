// SPDX-License-Identifier: MIT
/* The report as one page, which has no script and refers to nothing outside itself. */
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report.h"

#define MAX_PICTURES 6
/* Lines of source to show on each side of one that ran. */
#define CONTEXT 4
#define MAX_SOURCE_SIZE (16 << 20)

static const char head[] =
	"<!DOCTYPE html>\n<html lang='en'><meta charset='utf-8'><title>vgpu prof</title>\n"
	"<meta name='viewport' content='width=device-width'>\n"
	"<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<style>\n"
	":root{color-scheme:light dark;--rule:#8884;--dim:#888;--heat:#f8823a40}\n"
	"body{font:15px/1.45 system-ui,sans-serif;max-width:84em;margin:2em auto;padding:0 1em}\n"
	"h2{font:600 1.15em monospace;margin-top:2.5em;overflow-wrap:anywhere}\n"
	"h3{font-size:1em;margin:1.6em 0 .5em}p{color:var(--dim)}li{margin:.3em 0}\n"
	"div{overflow-x:auto}table{border-collapse:collapse;width:100%}\n"
	"th,td{padding:.15em .7em;text-align:right;font-variant-numeric:tabular-nums}\n"
	"th{font-size:.85em;vertical-align:bottom;border-bottom:1px solid var(--rule)}\n"
	".name,.code{text-align:left;font-family:monospace;font-size:13px}\n"
	".name{overflow-wrap:anywhere}.code{white-space:pre;tab-size:4;width:100%}\n"
	".source td{padding-block:0;font-size:13px}.number{color:var(--dim)}\n"
	".bad{color:#e5484d;font-weight:600}\n"
	"figure{margin:1em 0;max-width:52em}figcaption{font-size:.9em}\n"
	"svg text{font-size:11px;fill:var(--dim)}svg .lane{fill:#fff;text-anchor:middle;font-size:10px}\n"
	"svg .empty{fill:var(--rule)}svg .gap{stroke:var(--dim);stroke-dasharray:2}\n"
	"</style>\n<h1>vgpu prof</h1>\n"
	"<p>The times are a CPU's; compare kernels by their counts.</p>\n";

static void put_cell(FILE *out, int digits, double value, const char *unit, bool bad)
{
	fputs(bad ? "<td class='bad'>" : "<td>", out);
	if (!isnan(value))
		fprintf(out, "%.*f%s", digits, value, unit);
}

static void put_metrics(FILE *out, const struct prof_totals *totals)
{
	struct vgpu_counters all = prof_sum(totals);
	struct metrics metrics = metrics_of(totals);

	put_cell(out, 0, 100 * metrics.branch_efficiency, "%", false);
	put_cell(out, 0, 100 * metrics.lane_efficiency, "%", metrics.lane_efficiency <= 0.5);
	put_cell(out, 1, metrics.sectors_per_request, "", 3 * all.excess_sectors > all.sectors);
	put_cell(out, 1, metrics.conflicts_per_request, "", metrics.conflicts_per_request >= 0.5);
}

static const char metric_heads[] = "<th>warp instructions<th>branch eff.<th>lane eff."
				   "<th>sectors /request<th>conflicts /request";

static void put_summary(FILE *out, const struct profile *profile)
{
	fprintf(out, "<div><table><tr><th class='name'>kernel<th>runs<th>ms%s%s\n", metric_heads,
		"<th>flop /byte<th>occupancy<th>limit");
	for (size_t i = 0; i < profile->nr_kernels; i++) {
		const struct kernel *kernel = profile->kernels[i];
		struct occupancy occupancy = occupancy_of(kernel->longest);
		struct metrics metrics = metrics_of(&kernel->totals);

		fprintf(out, "<tr><td class='name'><a href='#k%zu'>", i);
		put_text(out, MARKUP_HTML, kernel->name);
		fprintf(out, "</a><td>%zu<td>%.3f<td>%" PRIu64, kernel->nr_launches,
			kernel->time_ns / 1e6, metrics.warp_instructions);
		put_metrics(out, &kernel->totals);
		put_cell(out, 2, metrics.intensity, "", false);
		fprintf(out, "<td>%.0f%%<td>%s\n", 100 * occupancy.fraction,
			occupancy.fraction < 1 ? occupancy.limit : "");
	}
	fputs("</table></div>\n", out);
}

static void put_advice(FILE *out, const struct kernel *kernel)
{
	struct advice advice[MAX_ADVICE];
	size_t count = advise(kernel, advice);

	if (!count)
		return;
	fputs("<ol>", out);
	for (size_t i = 0; i < count; i++) {
		fprintf(out, "<li><b>%s</b>", advice[i].topic);
		if (advice[i].line) {
			fputs(" at ", out);
			put_place(out, MARKUP_HTML, advice[i].line->file, advice[i].line->number);
		}
		fputs(": ", out);
		put_text(out, MARKUP_HTML, advice[i].text);
	}
	fputs("</ol>\n", out);
}

/* Returns NULL for what is not an ordinary file of a sensible size. */
static FILE *open_source(const char *path)
{
	int fd = path ? open(path, O_RDONLY | O_NONBLOCK) : -1;
	struct stat status;

	if (fd < 0)
		return NULL;
	if (!fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_size <= MAX_SOURCE_SIZE)
		return need(fdopen(fd, "r"));
	close(fd);
	return NULL;
}

static void put_transactions(FILE *out, struct vgpu_counters all)
{
	if (all.commits || all.aborts)
		fprintf(out, " <span class='%s'>%llu commits, %llu aborts</span>",
			all.aborts > all.commits ? "bad" : "number", all.commits, all.aborts);
}

/* @line is NULL if it did not run. */
static void put_source_line(FILE *out, uint32_t number, const char *text, const struct line *line,
			    uint64_t hottest)
{
	fputs("<tr>", out);
	if (line) {
		uint64_t warps = prof_sum(&line->totals).warps;

		fprintf(out,
			"<td style='background:linear-gradient(to left,var(--heat) %.0f%%,#0000 0)'>%" PRIu64,
			100.0 * warps / hottest, warps);
		put_metrics(out, &line->totals);
	} else {
		fputs("<td colspan='5'>", out);
	}
	fprintf(out, "<td class='number'>%u<td class='code'>", number);
	put_text(out, MARKUP_HTML, text);
	if (line)
		put_transactions(out, prof_sum(&line->totals));
	fputc('\n', out);
}

/* The lines from @first up to @end are those of one file. */
static void put_file(FILE *out, const struct line *first, const struct line *end, uint64_t hottest)
{
	FILE *source = open_source(first->file);
	const struct line *next = first;
	uint32_t shown_until = 0;
	char *text = NULL;
	size_t size = 0;

	fputs("<h3>", out);
	put_text(out, MARKUP_HTML, first->file ?: "Lines of PTX that have no source line");
	fprintf(out, "%s</h3><div><table class='source'><tr>%s<th>line<th>\n",
		first->file && !source ? " (cannot be read)" : "", metric_heads);

	for (; next < end && !next->number; next++)
		put_source_line(out, 0, "", next, hottest);
	for (uint32_t number = 1;
	     source && (next < end || number <= shown_until) && getline(&text, &size, source) >= 0;
	     number++) {
		bool ran = next < end && next->number == number;

		text[strcspn(text, "\r\n")] = '\0';
		if (ran)
			shown_until = number + CONTEXT;
		if (number <= shown_until || (next < end && next->number - number <= CONTEXT))
			put_source_line(out, number, text, ran ? next++ : NULL, hottest);
	}
	for (; next < end; next++)
		put_source_line(out, next->number, "", next, hottest);

	fputs("</table></div>\n", out);
	free(text);
	if (source)
		fclose(source);
}

static void put_source(FILE *out, const struct kernel *kernel)
{
	const struct line *end = kernel->lines + kernel->nr_lines, *first, *last;
	uint64_t hottest = 1;

	for (first = kernel->lines; first < end; first++)
		if (prof_sum(&first->totals).warps > hottest)
			hottest = prof_sum(&first->totals).warps;
	for (first = kernel->lines; first < end; first = last) {
		for (last = first; last < end && !strcmp(first->file ?: "", last->file ?: "");
		     last++)
			;
		put_file(out, first, last, hottest);
	}
}

static uint64_t heat_of(const struct prof_insn *insn)
{
	const struct vgpu_counters *counters = &insn->counters;

	return insn->sample.lanes ?
		       counters->sectors + counters->shared_requests + counters->conflicts :
		       0;
}

/* The copies that unrolling makes of one access need only one picture. */
static bool is_like(const struct kernel *kernel, uint32_t a, uint32_t b)
{
	struct vgpu_source_place first = vgpu_notes_place(kernel->notes, a);
	struct vgpu_source_place second = vgpu_notes_place(kernel->notes, b);
	const struct vgpu_sample *one = &kernel->counts[a].sample,
				 *other = &kernel->counts[b].sample;

	return first.file == second.file && first.line == second.line &&
	       kernel->insns[a].opcode == kernel->insns[b].opcode && one->space == other->space &&
	       one->excess == other->excess && one->lanes == other->lanes;
}

static void put_picture(FILE *out, const struct kernel *kernel, uint32_t pc)
{
	static const char *const names[PROF_NR_CLASSES] = { "", "", "load", "store", "atomic" };
	struct vgpu_source_place place = vgpu_notes_place(kernel->notes, pc);
	const struct vgpu_sample *sample = &kernel->counts[pc].sample;

	fputs("<figure><figcaption><b>", out);
	put_place(out, MARKUP_HTML, place.file, place.file ? place.line : place.ptx_line);
	fprintf(out, "</b>: %s %s of %u bytes a lane</figcaption>",
		sample->space == VGPU_SPACE_SHARED ? "shared" : "global",
		names[prof_class_of(&kernel->insns[pc])], sample->size);
	draw_sample(out, sample);
	fputs("</figure>\n", out);
}

static void put_pictures(FILE *out, const struct kernel *kernel)
{
	uint32_t drawn[MAX_PICTURES];

	for (size_t count = 0; count < MAX_PICTURES; count++) {
		uint64_t most = 0;

		for (uint32_t pc = 0; pc < kernel->nr_insns; pc++) {
			bool wanted = heat_of(&kernel->counts[pc]) > most;

			for (size_t i = 0; wanted && i < count; i++)
				wanted = !is_like(kernel, drawn[i], pc);
			if (wanted) {
				most = heat_of(&kernel->counts[pc]);
				drawn[count] = pc;
			}
		}
		if (!most)
			return;
		if (!count)
			fputs("<h3>The hottest accesses, each as one warp made it</h3>\n", out);
		put_picture(out, kernel, drawn[count]);
	}
}

void write_html(FILE *out, const struct profile *profile)
{
	fputs(head, out);
	for (int i = 0; i < profile->watch->nr_gaps; i++) {
		fputs("<p><b>Not all was measured:</b> ", out);
		put_text(out, MARKUP_HTML, profile->watch->gaps[i]);
		fputs("</p>\n", out);
	}
	put_summary(out, profile);
	for (size_t i = 0; i < profile->nr_kernels; i++) {
		fprintf(out, "<h2 id='k%zu'>", i);
		put_text(out, MARKUP_HTML, profile->kernels[i]->name);
		fputs("</h2>\n", out);
		put_advice(out, profile->kernels[i]);
		put_source(out, profile->kernels[i]);
		put_pictures(out, profile->kernels[i]);
	}
	fputs("</html>\n", out);
}
