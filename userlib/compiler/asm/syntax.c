// SPDX-License-Identifier: MIT
/* The words of the assembly language. */
#include "../support/arena.h"
#include "syntax.h"
#include "vgpu_async.h"

/* clang-format off */
#define FLAG(name, bit) { name, bit, bit }
#define SPACE(name, NAME) { name, VGPU_MEM(15, 0, 0, 0), VGPU_MEM(VGPU_SPACE_##NAME, 0, 0, 0) }
#define ORDER(name, NAME) { name, VGPU_MEM(0, 15, 0, 0), VGPU_MEM(0, VGPU_ORDER_##NAME, 0, 0) }
#define SCOPES(shift) \
	{ "device", 15 << (shift), VGPU_SCOPE_DEVICE << (shift) }, \
	{ "system", 15 << (shift), VGPU_SCOPE_SYSTEM << (shift) }, \
	{ "cluster", 15 << (shift), VGPU_SCOPE_CLUSTER << (shift) }
#define OP(name, NAME, shift) { name, 15 << (shift), VGPU_ATOMIC_##NAME << (shift) }
#define OPS(shift) \
	OP("add", ADD, shift), OP("smin", MIN_S, shift), OP("umin", MIN_U, shift), \
	OP("smax", MAX_S, shift), OP("umax", MAX_U, shift), OP("and", AND, shift), \
	OP("or", OR, shift), OP("xor", XOR, shift), OP("exch", EXCH, shift), \
	OP("inc", INC, shift), OP("dec", DEC, shift), OP("fadd", FADD, shift)
#define MEMORY \
	SPACE("global", GLOBAL), SPACE("const", CONST), SPACE("shared", SHARED), \
	SPACE("local", LOCAL), SPACE("param", PARAM), SPACE("distributed", CLUSTER), \
	ORDER("relaxed", RELAXED), \
	ORDER("acquire", ACQUIRE), ORDER("release", RELEASE), ORDER("acq_rel", ACQ_REL), SCOPES(8)
#define COMPARISONS \
	{ "lt", 7, VGPU_CMP_LT }, { "eq", 7, VGPU_CMP_EQ }, { "gt", 7, VGPU_CMP_GT }, \
	{ "le", 7, VGPU_CMP_LT | VGPU_CMP_EQ }, { "ge", 7, VGPU_CMP_GT | VGPU_CMP_EQ }, \
	{ "ne", 7, VGPU_CMP_LT | VGPU_CMP_GT }, { "num", 7, 7 }
#define GATHER(name, channel) { name, VGPU_TEX_GATHER(3), VGPU_TEX_GATHER(channel) }
#define REDUCTION(name, NAME) { name, VGPU_TRANSFER(15, 0, 0, 0), VGPU_REDUCE_##NAME }
#define ELEMENT(name, NAME) { name, VGPU_TRANSFER(0, 15, 0, 0), VGPU_TRANSFER(0, VGPU_ELEMENT_##NAME, 0, 0) }
#define RANK(n) { "rank" #n, VGPU_TRANSFER(0, 0, 15, 0), VGPU_TRANSFER(0, 0, n, 0) }
#define MODE(name, NAME) { name, VGPU_TRANSFER(0, 0, 0, 7), VGPU_TRANSFER(0, 0, 0, VGPU_TENSOR_##NAME) }
#define WORDS(...) (const struct mod_word[]){ __VA_ARGS__, {} }

static const struct mod_word *const words_by_kind[] = {
	[VGPU_MOD_NOT] = WORDS(FLAG("not", 1)),
	[VGPU_MOD_CMP] = WORDS(COMPARISONS),
	[VGPU_MOD_FCMP] = WORDS(COMPARISONS, FLAG("nan", VGPU_CMP_NAN), FLAG("ftz", VGPU_FLOAT_FTZ)),
	[VGPU_MOD_FLOAT] = WORDS({ "rm", 3, VGPU_ROUND_DOWN }, { "rp", 3, VGPU_ROUND_UP },
				 { "rz", 3, VGPU_ROUND_ZERO }, FLAG("ftz", VGPU_FLOAT_FTZ),
				 FLAG("sat", VGPU_FLOAT_SAT)),
	[VGPU_MOD_SIGNS] = WORDS(FLAG("signed_a", VGPU_SIGNED_A), FLAG("signed_b", VGPU_SIGNED_B),
				 FLAG("sat", VGPU_SIGNED_SAT)),
	[VGPU_MOD_F8] = WORDS(FLAG("e5m2_a", VGPU_E5M2_A), FLAG("e5m2_b", VGPU_E5M2_B)),
	[VGPU_MOD_CLAMP] = WORDS(FLAG("clamp", 1)),
	[VGPU_MOD_MEM] = WORDS(MEMORY),
	[VGPU_MOD_ATOM] = WORDS(MEMORY, OPS(12)),
	[VGPU_MOD_SCOPE] = WORDS(SCOPES(0)),
	[VGPU_MOD_SHFL] = WORDS({ "idx", 3, VGPU_SHFL_IDX }, { "up", 3, VGPU_SHFL_UP },
				{ "down", 3, VGPU_SHFL_DOWN }, { "bfly", 3, VGPU_SHFL_BFLY }),
	[VGPU_MOD_REDUX] = WORDS(OPS(0)),
	[VGPU_MOD_WAIT] = WORDS(FLAG("bulk", VGPU_WAIT_BULK), FLAG("read", VGPU_WAIT_READ),
				FLAG("drop", VGPU_WAIT_DROP), FLAG("relaxed", VGPU_WAIT_RELAXED)),
	[VGPU_MOD_TRANSFER] = WORDS(REDUCTION("add", ADD), REDUCTION("min", MIN), REDUCTION("max", MAX),
				    REDUCTION("inc", INC), REDUCTION("dec", DEC), REDUCTION("and", AND),
				    REDUCTION("or", OR), REDUCTION("xor", XOR), ELEMENT("u32", U32),
				    ELEMENT("s32", S32), ELEMENT("u64", U64), ELEMENT("s64", S64),
				    ELEMENT("f16", F16), ELEMENT("bf16", BF16), ELEMENT("f32", F32),
				    ELEMENT("f64", F64), RANK(1), RANK(2), RANK(3), RANK(4), RANK(5),
				    MODE("im2col", IM2COL), MODE("four_rows", FOUR_ROWS),
				    FLAG("multicast", VGPU_TRANSFER_MULTICAST)),
	[VGPU_MOD_TEX] = WORDS(FLAG("volume", VGPU_TEX_3D), FLAG("index", VGPU_TEX_INDEX),
			       GATHER("gather_x", 0), GATHER("gather_y", 1), GATHER("gather_z", 2),
			       GATHER("gather_w", 3)),
};

static const char *const sregs[] = {
	"tid.x", "tid.y", "tid.z", "ntid.x", "ntid.y", "ntid.z", "ctaid.x", "ctaid.y", "ctaid.z",
	"nctaid.x", "nctaid.y", "nctaid.z", "laneid", "warpid", "smid", "nsmid", "gridid",
	"dynamic_shared_size", "shared_size", "local_size",
	"env0", "env1", "env2", "env3", "env4", "env5", "env6", "env7",
	"cluster_nctaid.x", "cluster_nctaid.y", "cluster_nctaid.z", "cluster_rank", "explicit_cluster",
};

#define FIELD(type, name, member) \
	{ name, offsetof(struct type, member), sizeof(((struct type *)0)->member) }
/* clang-format on */

_Static_assert(ARRAY_SIZE(sregs) == VGPU_SREG_EXPLICIT_CLUSTER + 1,
	       "each special register has a name");

static const char *const traps[] = { "user", "assert", "stack_overflow", "tx_forbidden",
				     "misaligned" };

const struct field header_fields[] = {
	FIELD(vgpu_image_header, "version", version),
	FIELD(vgpu_image_header, "flags", flags),
	FIELD(vgpu_image_header, "r", nr_r),
	FIELD(vgpu_image_header, "d", nr_d),
	FIELD(vgpu_image_header, "p", nr_p),
	FIELD(vgpu_image_header, "pad", pad),
	{},
};

const struct field function_fields[] = {
	FIELD(vgpu_image_function, "entry", entry),
	FIELD(vgpu_image_function, "id", id),
	FIELD(vgpu_image_function, "flags", flags),
	FIELD(vgpu_image_function, "params", param_size),
	FIELD(vgpu_image_function, "shared", shared_size),
	FIELD(vgpu_image_function, "pad", pad),
	{},
};

const struct mod_word *mod_words(enum vgpu_mod_kind kind)
{
	static const struct mod_word none;

	return kind < ARRAY_SIZE(words_by_kind) && words_by_kind[kind] ? words_by_kind[kind] :
									 &none;
}

const char *imm_word(enum vgpu_imm_kind kind, uint32_t imm)
{
	if (kind == VGPU_IMM_SREG && imm < ARRAY_SIZE(sregs))
		return sregs[imm];
	if (kind == VGPU_IMM_TRAP && imm < ARRAY_SIZE(traps))
		return traps[imm];
	return NULL;
}
