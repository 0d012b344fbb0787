//! Branches, calls and functions, as the passes see them.

use terrace_api::prelude::*;

use crate::*;

impl Branch for BrOp {
    fn successor_operands(&self, _: &Ir, _: usize) -> SuccessorOperands {
        Self::ARGUMENTS.into()
    }
}

impl Branch for CondBrOp {
    fn successor_operands(&self, _: &Ir, index: usize) -> SuccessorOperands {
        [Self::TRUE_ARGUMENTS, Self::FALSE_ARGUMENTS][index].into()
    }
}

impl Branch for SwitchOp {
    fn successor_operands(&self, _: &Ir, index: usize) -> SuccessorOperands {
        index.checked_sub(1).map_or(Self::DEFAULT_ARGUMENTS.into(), |case| {
            SuccessorOperands::list_of(Self::CASE_ARGUMENTS, case)
        })
    }
}

impl Branch for IndirectBrOp {
    fn successor_operands(&self, _: &Ir, index: usize) -> SuccessorOperands {
        SuccessorOperands::list_of(Self::ARGUMENTS, index)
    }
}

impl Branch for InvokeOp {
    fn successor_operands(&self, _: &Ir, index: usize) -> SuccessorOperands {
        [Self::NORMAL_ARGUMENTS, Self::UNWIND_ARGUMENTS][index].into()
    }
}

macro_rules! calls {
    ($($op:ty),*) => {$(
        impl Call for $op {
            fn call_target(&self, ir: &Ir) -> ValueOrAttr {
                self.attr_of(ir, Self::CALLEE).map_or_else(|| self.operand(ir, 0).into(), Into::into)
            }

            fn call_arguments_field(&self) -> Field {
                Self::CALLEE_OPERANDS
            }

            fn call_arguments(&self, ir: &Ir) -> Values {
                self.arguments(ir)
            }
        }
    )*};
}

calls!(CallOp, InvokeOp);

/// A tagged block stays, since any function or global may take its address.
impl RequiredBlocks for LLVMFuncOp {
    fn is_required(&self, ir: &Ir, block: Block) -> bool {
        block.ops(ir).any(|op| op.is::<BlockTagOp>(ir))
    }

    fn may_merge_blocks(&self, _: &Ir) -> bool {
        true
    }

    fn reduce(&self, b: &mut Builder<'_>, block: Block) -> bool {
        let others: Vec<_> = block.ops(b).filter(|op| !op.is::<BlockTagOp>(b)).collect();
        if matches!(others[..], [only] if only.is::<UnreachableOp>(b)) {
            return false;
        }
        // Other unreachable blocks, which go next, may still use what this one defines.
        for value in others.iter().flat_map(|op| op.results(b)).collect::<Vec<_>>() {
            if value.users(b).any(|user| block.ancestor_of(b, user).is_none()) {
                let stand_in = b.add_argument(block, value.ty(b));
                b.replace_uses(value, stand_in);
            }
        }
        b.at(InsertPoint::End(block), UnreachableOp::build);
        b.erase_ops(&others);
        true
    }
}

impl Callable for LLVMFuncOp {
    fn callable_types(&self, ir: &Ir) -> (&'static [Type], &'static [Type]) {
        self.function_type(ir).signature().as_function().unwrap_or_default()
    }
}

impl FunctionLike for LLVMFuncOp {
    fn make_function_type(&self, ir: &Ir, arguments: &[Type], results: &[Type]) -> Type {
        *LLVMFunctionType::of(results.first().copied(), arguments, self.function_type(ir).is_var_arg())
    }

    fn allows_public_declaration(&self) -> bool {
        true
    }
}

impl SelectLike for SelectOp {}

impl ViewLike for GEPOp {}

impl ViewLike for AddrSpaceCastOp {}

/// A division traps on a zero divisor, and a signed one can on -1.
macro_rules! divisions {
    ($($op:ty: $is_signed:literal),*) => {$(
        impl ConditionallySpeculatable for $op {
            fn speculatability(&self, ir: &Ir) -> Speculatability {
                let divisor = ir.constant_int(self.rhs(ir));
                divisor.is_some_and(|divisor| !(divisor.is_zero() || $is_signed && divisor.is_all_ones())).into()
            }
        }
    )*};
}

divisions!(UDivOp: false, URemOp: false, SDivOp: true, SRemOp: true);

fn touch_all_memory(effects: &mut Effects) {
    effects.extend([EffectKind::Write, EffectKind::Read].map(Effect::anywhere));
}

/// A volatile or ordered access may affect, or make visible, any other memory.
macro_rules! accesses {
    ($($op:ty),*) => {$(
        impl MemoryEffects for $op {
            fn add_effects(&self, ir: &Ir, effects: &mut Effects) {
                if self.volatile_(ir) || self.ordering(ir).value() > AtomicOrdering::Unordered.value() {
                    touch_all_memory(effects);
                }
            }
        }
    )*};
}

accesses!(LoadOp, StoreOp);

impl MemoryEffects for InlineAsmOp {
    fn add_effects(&self, ir: &Ir, effects: &mut Effects) {
        // A star marks an operand that is accessed through its address.
        let constraints = self.constraints(ir).as_str();
        if self.has_side_effects(ir) || constraints.contains('*') || constraints.contains("~{memory}") {
            touch_all_memory(effects);
        }
    }
}
