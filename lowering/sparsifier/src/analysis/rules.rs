//! What each scalar op makes of an entry that is not stored.

use terrace_api::prelude::*;
use terrace_complex::NumberAttr;
use terrace_linalg::IndexOp;
use terrace_sparse_storage::is_number;
use terrace_sparse_tensor::{BinaryOp, ReduceOp, SelectOp, UnaryOp};

/// When the result of an op is present. A value that is absent counts as zero.
pub enum Rule {
    /// Always, which gives the dense answer.
    Dense,
    /// Always: it is the counter of the op's loop of this number.
    Index(usize),
    /// If all operands are.
    Product,
    /// If either operand is. Adding zero on the right changes nothing.
    Sum {
        /// Whether the same holds on the left.
        commutes: bool,
    },
    /// If any of these operands is.
    Any(Values),
    /// If the operand that an `arith.select` may choose is.
    Choice,
    /// As the regions of the op say.
    Unary(UnaryOp),
    /// As the regions of the op say.
    Binary(BinaryOp),
    /// If both operands are, or else if the one that is the output is.
    Reduce(ReduceOp),
    /// If the operand is, and the region keeps it.
    Select,
}

impl Rule {
    /// The rule of `op`, of whose operands only those that pass `may_be_absent` can be absent.
    pub fn of(b: &mut Builder<'_>, op: Op, may_be_absent: impl Fn(Value) -> bool) -> Self {
        if let Some(rule) = Self::of_semiring(b, op) {
            return rule;
        }
        if let Some(index) = op.cast::<IndexOp>(b) {
            return Self::Index(index.dim(b) as usize);
        }
        let operands = op.operands(b);
        match op.name(b) {
            "arith.mulf" | "arith.muli" | "arith.andi" | "complex.mul" | "index.mul" => Self::Product,
            "arith.addf" | "arith.addi" | "arith.ori" | "arith.xori" | "complex.add" | "index.add" => {
                Self::Sum { commutes: true }
            }
            "arith.subf" | "arith.subi" | "complex.sub" | "index.sub" => Self::Sum { commutes: false },
            "arith.select" if is_number(operands[1].ty(b)) => Self::Choice,
            "complex.create" => Self::Any(operands),
            "complex.div" if b.constant(operands[1]).is_some_and(|divisor| !is_zero(divisor)) => {
                Self::Any(smallvec![operands[0]])
            }
            name if keeps_zero(name) => Self::Any(smallvec![operands[0]]),
            _ => Self::by_folding(b, op, may_be_absent).unwrap_or(Self::Dense),
        }
    }

    /// The rule of an op that tells stored entries from the others.
    pub fn of_semiring(ir: &Ir, op: Op) -> Option<Self> {
        (op.cast(ir).map(Self::Unary))
            .or_else(|| op.cast(ir).map(Self::Binary))
            .or_else(|| op.cast(ir).map(Self::Reduce))
            .or_else(|| op.is::<SelectOp>(ir).then_some(Self::Select))
    }

    /// Asks the op itself whether zeros give zero.
    fn by_folding(b: &mut Builder<'_>, op: Op, may_be_absent: impl Fn(Value) -> bool) -> Option<Self> {
        let operands = op.operands(b);
        let zeros: Values = operands.iter().copied().filter(|&operand| may_be_absent(operand)).collect();
        if zeros.is_empty()
            || !matches!(op.result_types(b)[..], [ty] if is_number(ty))
            || op.region_count(b) > 0
        {
            return None;
        }
        let assume = |operand: &Value| zeros.contains(operand).then(|| Attr::zero(operand.ty(b))).flatten();
        let assumed: SmallVec<[_; 4]> = operands.iter().map(assume).collect();
        let result = *b.fold_assuming(op, &assumed)?.first()?;
        let is_absent = result.as_value().is_some_and(|value| zeros.contains(&value));
        (is_absent || result.constant(b).is_some_and(is_zero)).then_some(Self::Any(zeros))
    }

    /// Whether an absent result means that there is nothing to write, and not that zero is to be written.
    pub fn is_semiring(&self) -> bool {
        matches!(self, Self::Unary(_) | Self::Binary(_) | Self::Reduce(_) | Self::Select)
    }
}

/// Which of the overlap, the left side alone and the right side alone give an entry.
pub fn cases_of_binary(ir: &Ir, op: BinaryOp) -> [bool; 3] {
    [
        !op.overlap(ir).is_empty(ir),
        op.left_identity(ir) || !op.left(ir).is_empty(ir),
        op.right_identity(ir) || !op.right(ir).is_empty(ir),
    ]
}

/// Whether `value` is the constant zero, of either sign.
pub fn is_constant_zero(ir: &Ir, value: Value) -> bool {
    value.constant(ir).is_some_and(is_zero)
}

fn is_zero(number: Attr) -> bool {
    number.as_apint().is_some_and(|number| number.is_zero())
        || number.as_float().is_some_and(|number| number.is_zero())
        || NumberAttr::cast(number).is_some_and(|number| number.real().is_zero() && number.imag().is_zero())
        || number.as_array().is_some_and(|parts| parts.iter().all(|&part| is_zero(part)))
}

/// The ops that give zero for a first operand of zero, but do not fold it for all types and second operands.
fn keeps_zero(name: &str) -> bool {
    match name.split_once('.') {
        Some(("arith", name)) => matches!(name, "shli" | "shrsi" | "shrui"),
        Some(("math" | "complex", name)) => matches!(
            name,
            "abs"
                | "absf"
                | "absi"
                | "asin"
                | "asinh"
                | "atan"
                | "atanh"
                | "cbrt"
                | "ceil"
                | "conj"
                | "copysign"
                | "erf"
                | "expm1"
                | "floor"
                | "im"
                | "log1p"
                | "neg"
                | "re"
                | "round"
                | "roundeven"
                | "sign"
                | "sin"
                | "sinh"
                | "sqrt"
                | "tan"
                | "tanh"
                | "trunc"
        ),
        _ => false,
    }
}
