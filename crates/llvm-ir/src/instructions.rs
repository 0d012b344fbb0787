//! The instructions that neither call nor branch.

use terrace_api::prelude::*;
use terrace_llvm::*;

use crate::constants::Constant;
use crate::types::address_space;
use crate::writer::{Commas, Emit, Text, Typed, With, Word, Writer, inherent};

impl Writer<'_> {
    /// Writes `op` from its opcode to its last operand. `name` lacks the dialect's prefix.
    pub fn instruction(&mut self, op: Op, name: &str) -> Result {
        let ir = self.ir;
        let operand = |index| Typed(op.operand(ir, index));
        let operands = || Commas(op.iter_operands(ir).map(Typed));
        let result = || op.result(ir, 0).ty(ir);
        match name {
            "add" | "sub" | "mul" | "shl" | "udiv" | "sdiv" | "lshr" | "ashr" | "urem" | "srem" | "and"
            | "or" | "xor" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => {
                emit!(self, name, flags(op), " ", operand(0), ", ", op.operand(ir, 1));
            }
            "fneg" | "select" | "freeze" | "extractelement" | "insertelement" | "resume" => {
                emit!(self, name, flags(op), " ", operands());
            }
            "bitcast" | "addrspacecast" | "inttoptr" | "ptrtoint" | "sext" | "zext" | "trunc" | "sitofp"
            | "uitofp" | "fptosi" | "fptoui" | "fpext" | "fptrunc" => {
                // LLVM has only one cast that may keep the type.
                match op.operand(ir, 0).ty(ir) == result() {
                    true => emit!(self, "bitcast"),
                    false => emit!(self, name, flags(op)),
                }
                emit!(self, " ", operand(0), " to ", result());
            }
            "icmp" => {
                let predicate = Word(ICmpOp::assume(op).predicate(ir));
                emit!(self, "icmp ", predicate, " ", operand(0), ", ", op.operand(ir, 1));
            }
            "fcmp" => {
                let predicate = Word(FCmpOp::assume(op).predicate(ir));
                emit!(self, name, flags(op), " ", predicate, " ", operand(0), ", ", op.operand(ir, 1));
            }
            "extractvalue" | "insertvalue" => {
                let position = op.attr(ir, "position").and_then(Attr::as_dense_array).unwrap_or_default();
                ensure!(!position.is_empty(), "LLVM needs a position of at least one index");
                emit!(self, name, " ", operands(), ", ", Commas(position.iter().copied()));
            }
            "shufflevector" => emit!(
                self,
                name,
                " ",
                operands(),
                ", ",
                shuffle_mask(result(), ShuffleVectorOp::assume(op).mask(ir))
            ),
            "alloca" => {
                let element = AllocaOp::assume(op).elem_type(ir);
                let space = address_space(result()).map(|space| (",", space));
                emit!(self, name, flags(op), " ", element, ", ", operand(0), alignment(ir, op), space);
            }
            "getelementptr" => {
                let address = GEPOp::assume(op);
                emit!(self, name, address_flags(address.no_wrap_flags(ir)), " ", address.elem_type(ir));
                emit!(self, ", ", operand(0), address_indices(ir, address, operand));
            }
            "load" | "store" => {
                let ordering = inherent(ir, op).find(|(name, _)| *name == "ordering");
                let is_atomic =
                    ordering.is_some_and(|(_, attr)| AtomicOrdering::read(attr) != AtomicOrdering::NotAtomic);
                let loaded = (name == "load").then(|| (result(), ", "));
                emit!(self, name, is_atomic.then_some(" atomic"), flags(op), " ", loaded, operands());
                emit!(self, is_atomic.then_some(orderings(op)), alignment(ir, op));
            }
            "atomicrmw" => {
                let operation = Word(AtomicRMWOp::assume(op).bin_op(ir));
                emit!(
                    self,
                    name,
                    flags(op),
                    " ",
                    operation,
                    " ",
                    operands(),
                    orderings(op),
                    alignment(ir, op)
                );
            }
            "cmpxchg" => emit!(self, name, flags(op), " ", operands(), orderings(op), alignment(ir, op)),
            "fence" => emit!(self, name, orderings(op)),
            "va_arg" => emit!(self, name, " ", operand(0), ", ", result()),
            "landingpad" => {
                emit!(self, name, " ", result(), flags(op));
                for clause in op.iter_operands(ir) {
                    let is_filter = LLVMArrayType::cast(clause.ty(ir)).is_some();
                    emit!(self, if is_filter { " filter " } else { " catch " }, Typed(clause));
                }
            }
            "return" if op.operand_count(ir) == 0 => emit!(self, "ret void"),
            "return" => emit!(self, "ret ", operand(0)),
            "unreachable" => emit!(self, name),
            _ => bail!("LLVM IR has no instruction for this op"),
        }
        Ok(())
    }
}

/// The keywords that follow the opcode of `op`, each after a space.
pub fn flags(op: Op) -> impl Emit {
    With(move |w| {
        let ir = w.ir;
        for (name, attr) in inherent(ir, op) {
            match name {
                "isExact" => emit!(w, " exact"),
                "isDisjoint" => emit!(w, " disjoint"),
                "nonNeg" => emit!(w, " nneg"),
                "volatile_" => emit!(w, " volatile"),
                "weak" | "inalloca" | "cleanup" => emit!(w, " ", name),
                "overflowFlags" => {
                    let flags = Keyword::<IntegerOverflowFlags>::read(attr);
                    emit!(w, flags.contains(IntegerOverflowFlags::NUW).then_some(" nuw"));
                    emit!(w, flags.contains(IntegerOverflowFlags::NSW).then_some(" nsw"));
                }
                "fastmathFlags" => {
                    let flags = FastmathFlags::read(attr);
                    let is_on_floats =
                        || op.is::<FCmpOp>(ir) || op.result_types(ir).into_iter().any(takes_fast_math);
                    if flags != FastmathFlags::NONE && is_on_floats() {
                        emit!(w, " ", &*flags.to_string().replace(',', ""));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    })
}

/// Whether LLVM allows fast-math flags on an instruction of this type. On others they would mean nothing.
fn takes_fast_math(ty: Type) -> bool {
    if let Some(array) = LLVMArrayType::cast(ty) {
        return LLVMStructType::cast(array.element()).is_none() && takes_fast_math(array.element());
    }
    let member =
        match LLVMStructType::cast(ty).filter(|record| record.name().is_none()).map(LLVMStructType::fields) {
            Some([first, rest @ ..]) if rest.iter().all(|field| field == first) => *first,
            _ => ty,
        };
    is_compatible_float(member.element_or_self())
}

pub fn address_flags(flags: GEPNoWrapFlags) -> impl Emit {
    let signed = match flags.contains(GEPNoWrapFlags::INBOUNDS) {
        true => Some(" inbounds"),
        false => flags.contains(GEPNoWrapFlags::NUSW).then_some(" nusw"),
    };
    (signed, flags.contains(GEPNoWrapFlags::NUW).then_some(" nuw"))
}

/// The indices of an address, each after a comma. `operand` gives the op's operand at a position.
pub fn address_indices<E: Emit>(ir: &Ir, address: GEPOp, operand: impl Fn(usize) -> E) -> impl Emit {
    With(move |w| {
        let mut position = 0;
        for index in address.indices(ir) {
            match index {
                GEPIndex::Constant(index) => emit!(w, ", i32 ", index),
                GEPIndex::Dynamic(_) => {
                    position += 1;
                    emit!(w, ", ", operand(position));
                }
            }
        }
        Ok(())
    })
}

fn shuffle_mask(result: Type, mask: &[i64]) -> impl Emit {
    let ty = result.with_element(Type::I32);
    let lane = |&lane: &i64| if lane < 0 { *PoisonAttr::new() } else { Attr::i32(lane as i32) };
    let mask = match mask.iter().all(|&lane| lane == 0) {
        true => *ZeroAttr::new(),
        false => Attr::array_of(mask.iter().map(lane)),
    };
    (ty, " ", Constant(ty, mask))
}

/// The scope and the orderings of an atomic op.
fn orderings(op: Op) -> impl Emit {
    With(move |w| {
        let ir = w.ir;
        let scope = op.attr(ir, "syncscope").and_then(Attr::as_bytes);
        emit!(w, scope.map(|scope| (" syncscope(", Text(scope), ")")));
        for (_, attr) in inherent(ir, op).filter(|(name, _)| name.ends_with("ordering")) {
            emit!(w, " ", Word(AtomicOrdering::read(attr)));
        }
        Ok(())
    })
}

/// The `alignment` of `op`. Without one, LLVM takes it from the data layout.
pub fn alignment(ir: &Ir, op: Op) -> Option<impl Emit> {
    let (_, attr) = inherent(ir, op).find(|(name, _)| *name == "alignment")?;
    attr.as_i64().filter(|&bytes| bytes != 0).map(|bytes| (", ", align(bytes)))
}

pub fn align(bytes: i64) -> impl Emit {
    With(move |w| {
        let is_valid = (1..=1 << 32).contains(&bytes) && bytes.count_ones() == 1;
        ensure!(is_valid, "LLVM aligns to a power of two up to 2^32, not to {bytes}");
        emit!(w, "align ", bytes);
        Ok(())
    })
}
