// SPDX-License-Identifier: MIT
/*
 * C leaves some operations undefined that have a plain result on a GPU, and programs rely on that
 * result. LLVM would delete the code around them, so these passes say what the hardware does.
 */
#include "device.h"

/* Larger variables are likely to stay in memory, where zeroing them would take time. */
#define MAX_ZEROED_SIZE 64

static LLVMValueRef build_intrinsic_on(LLVMBuilderRef builder, const char *name, LLVMValueRef value)
{
	return build_intrinsic(builder, name, &value, 1);
}

/* The same value, by way of a move that LLVM does not look through. */
static LLVMValueRef hide(LLVMBuilderRef builder, LLVMValueRef real)
{
	if (LLVMTypeOf(real) == LLVMDoubleType())
		return build_intrinsic_on(builder, "llvm.nvvm.bitcast.ll2d",
					  LLVMBuildBitCast(builder, real, LLVMInt64Type(), ""));
	real = LLVMBuildFPCast(builder, real, LLVMFloatType(), "");
	return build_intrinsic_on(builder, "llvm.nvvm.bitcast.i2f",
				  LLVMBuildBitCast(builder, real, LLVMInt32Type(), ""));
}

/*
 * A real that an integer cannot hold gives what the cvt instruction makes of it. The real is
 * hidden from LLVM, so cvt does run. As with nvcc, a narrow integer is the low bits of an int.
 *
 * Under -fno-strict-float-cast-overflow a cast reaches us as a call, which clang has not folded.
 */
static void convert_in_hardware(LLVMBuilderRef builder, LLVMValueRef call, LLVMOpcode conversion)
{
	LLVMValueRef real = LLVMGetOperand(call, 0), integer;
	LLVMTypeRef type = LLVMTypeOf(call), wide = type;

	if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind) {
		integer = LLVMBuildCast(builder, conversion, real, type, "");
	} else {
		if (LLVMGetIntTypeWidth(type) < 32)
			wide = LLVMInt32Type();
		integer = LLVMBuildCast(builder, conversion, hide(builder, real), wide, "");
		integer = LLVMBuildTrunc(builder, integer, type, "");
	}
	replace_instruction(call, integer);
}

/*
 * The hardware shifts all bits out when the count is too large. LLVM's shift does too, as long as
 * LLVM does not know the count. So the test is made only for a count that turns out to be constant.
 */
static void clamp_shift(LLVMBuilderRef builder, LLVMValueRef shift)
{
	LLVMValueRef value = LLVMGetOperand(shift, 0), count = LLVMGetOperand(shift, 1);
	LLVMOpcode opcode = LLVMGetInstructionOpcode(shift);
	LLVMValueRef last, beyond, emptied, shifted;
	LLVMTypeRef type = LLVMTypeOf(shift);

	if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
		return;
	last = LLVMConstInt(type, LLVMGetIntTypeWidth(type) - 1, false);
	beyond = LLVMBuildICmp(builder, LLVMIntUGT, count, last, "");
	if (LLVMIsNull(beyond))
		return;
	beyond = LLVMBuildAnd(builder, beyond,
			      build_intrinsic_on(builder, "llvm.is.constant", count), "");
	emptied = opcode == LLVMAShr ? LLVMBuildAShr(builder, value, last, "") :
				       LLVMConstNull(type);
	shifted = LLVMBuildBinOp(builder, opcode, value, count, "");
	replace_instruction(shift, LLVMBuildSelect(builder, beyond, emptied, shifted, ""));
}

/* Whether all accesses through @pointer are at places known now, so that it needs no memory. */
static bool stays_in_registers(LLVMValueRef pointer)
{
	for_each_use(use, pointer) {
		LLVMValueRef user = LLVMGetUser(use);

		if (LLVMIsAGetElementPtrInst(user)) {
			for (int i = 1; i < LLVMGetNumOperands(user); i++)
				if (!LLVMIsAConstant(LLVMGetOperand(user, i)))
					return false;
			if (!stays_in_registers(user))
				return false;
		} else if (LLVMIsALoadInst(user) || LLVMIsAStoreInst(user)) {
			if (LLVMGetVolatile(user) ||
			    (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer))
				return false;
		} else if (!calls(user, "llvm.lifetime.")) {
			return false;
		}
	}
	return true;
}

static void zero_after(LLVMBuilderRef builder, LLVMValueRef place, LLVMValueRef variable)
{
	LLVMValueRef zero = LLVMConstNull(LLVMGetAllocatedType(variable));

	LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(place));
	LLVMSetAlignment(LLVMBuildStore(builder, zero, variable), LLVMGetAlignment(variable));
}

/*
 * A register that was never set holds some value, and a branch on it goes one way or the other.
 * To LLVM it goes nowhere. Variables in memory are left unset, for `vgpu check` to find.
 */
static void set_variable(LLVMBuilderRef builder, LLVMValueRef variable)
{
	LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module_of(builder));

	if (LLVMABISizeOfType(layout, LLVMGetAllocatedType(variable)) > MAX_ZEROED_SIZE ||
	    !stays_in_registers(variable))
		return;
	/* The new uses go to the head of the list, so the loop does not meet them. */
	for_each_use(use, variable)
		if (calls(LLVMGetUser(use), "llvm.lifetime.start"))
			zero_after(builder, LLVMGetUser(use), variable);
	zero_after(builder, variable, variable);
}

static bool is_optimised(LLVMValueRef function)
{
	return !LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
					    attribute_kind("optnone"));
}

static void define_instruction(LLVMBuilderRef builder, LLVMValueRef instruction, const void *unused)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);

	if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
		clamp_shift(builder, instruction);
	else if (calls(instruction, "llvm.fptosi.sat."))
		convert_in_hardware(builder, instruction, LLVMFPToSI);
	else if (calls(instruction, "llvm.fptoui.sat."))
		convert_in_hardware(builder, instruction, LLVMFPToUI);
	else if (opcode == LLVMAlloca && is_optimised(function_of(builder)))
		set_variable(builder, instruction);
}

void define_behaviour(LLVMModuleRef module)
{
	visit_instructions(module, define_instruction, NULL);
}
