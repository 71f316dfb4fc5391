// SPDX-License-Identifier: MIT
/* Prints Documentation/ptx.md, from the compiler's tables of rules. */
#include <err.h>
#include <stdio.h>
#include <string.h>

#include "lower/rule.h"
#include "support/arena.h"

/* The instructions of PTX 9.0, by what precedes their first dot. */
static const char instructions[] =
	"abs activemask add addc alloca and applypriority atom bar barrier bfe bfi bfind bmsk bra "
	"brev brkpt brx call clusterlaunchcontrol clz cnot copysign cos cp createpolicy cvt cvta "
	"discard div dp2a dp4a elect ex2 exit fence fma fns getctarank griddepcontrol isspacep "
	"istypep ld ldmatrix ldu lg2 lop3 mad mad24 madc mapa match max mbarrier membar min mma mov "
	"movmatrix mul mul24 multimem nanosleep neg not or pmevent popc prefetch prefetchu prmt rcp "
	"red redux rem ret rsqrt sad selp set setmaxnreg setp shf shfl shl shr sin slct sqrt st "
	"stackrestore stacksave stmatrix sub subc suld suq sured sust szext tanh tcgen05 tensormap "
	"testp tex tld4 trap txq vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad "
	"vmax vmax2 vmax4 vmin vmin2 vmin4 vote vset vset2 vset4 vshl vshr vsub vsub2 vsub4 wgmma "
	"wmma xor ";

static const char introduction[] =
	"# PTX instructions\n\n"
	"`make ptx-page` writes this page from the compiler's tables.\n\n"
	"vgpu takes PTX of any version and target with 64-bit addresses. An instruction, modifier or\n"
	"special register that it lacks is refused by name and line, and only for the kernels that\n"
	"reach it. [The compiler](compiler.md) has the limits of size, and [numerics](numerics.md) the\n"
	"results. PTX that is not valid fails its whole module; [the compiler](compiler.md#checking-a-text)\n"
	"says when.\n\n"
	"| Instruction | Supported | Limits |\n|---|---|---|\n";

static const struct lower_rule *const tables[] = {
#define LOWER_TABLE(name) lower_##name##_rules,
#include "lower/tables.h"
#undef LOWER_TABLE
};

/* Returns how many rules the instruction has. */
static unsigned int print_row(const char *name)
{
	const char *limits[16];
	unsigned int nr_rules = 0, nr_limits = 0;

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		for (const struct lower_rule *rule = tables[i]; rule->mnemonic; rule++) {
			if (strcmp(rule->mnemonic, name) != 0)
				continue;
			nr_rules++;
			if (rule->limits && nr_limits < ARRAY_SIZE(limits))
				limits[nr_limits++] = rule->limits;
		}
	}
	printf("| `%s` | %s |", name, nr_rules ? "yes" : "**no**");
	for (unsigned int i = 0; i < nr_limits; i++)
		printf(" %s%s", limits[i], i + 1 < nr_limits ? ";" : "");
	puts(" |");
	return nr_rules;
}

int main(void)
{
	/* The escape to the ISA is no instruction of PTX. */
	unsigned int listed = 1, all = 0;
	char name[32];
	int length;

	fputs(introduction, stdout);
	for (const char *at = instructions; sscanf(at, "%31s%n", name, &length) == 1; at += length)
		listed += print_row(name);
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		for (const struct lower_rule *rule = tables[i]; rule->mnemonic; rule++)
			all++;
	if (listed != all)
		errx(1, "a rule's mnemonic is missing from the list of instructions");
	return 0;
}
