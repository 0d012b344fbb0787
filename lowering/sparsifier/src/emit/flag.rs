//! Conditions that are often known while generating code.

use terrace_api::prelude::*;
use terrace_arith::{ConstantOp, XOrIOp};
use terrace_sparse_storage::Emit;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flag {
    No,
    Yes,
    When(Value),
}

impl Flag {
    /// The flag that an `i1` holds.
    pub fn of(ir: &Ir, condition: Value) -> Self {
        condition.constant(ir).and_then(Attr::as_bool).map_or(Self::When(condition), Self::from)
    }

    /// The flag as an `i1`.
    pub fn value(self, b: &mut Builder<'_>) -> Value {
        match self {
            Self::When(condition) => condition,
            known => ConstantOp::bool(b, known == Self::Yes),
        }
    }

    pub fn and(self, b: &mut Builder<'_>, other: Self) -> Self {
        match (self, other) {
            (Self::No, _) | (_, Self::No) => Self::No,
            (Self::Yes, flag) | (flag, Self::Yes) => flag,
            (Self::When(first), Self::When(second)) => Self::When(b.and(first, second)),
        }
    }

    pub fn or(self, b: &mut Builder<'_>, other: Self) -> Self {
        match (self, other) {
            (Self::Yes, _) | (_, Self::Yes) => Self::Yes,
            (Self::No, flag) | (flag, Self::No) => flag,
            (Self::When(first), Self::When(second)) => Self::When(b.or(first, second)),
        }
    }

    pub fn not(self, b: &mut Builder<'_>) -> Self {
        let Self::When(condition) = self else { return (self == Self::No).into() };
        let ones = Self::Yes.value(b);
        Self::When(b.binary(XOrIOp::def(), condition, ones))
    }

    /// One of two values.
    pub fn select(self, b: &mut Builder<'_>, if_yes: Value, if_no: Value) -> Value {
        match self {
            Self::Yes => if_yes,
            Self::No => if_no,
            Self::When(condition) => b.select(condition, if_yes, if_no),
        }
    }

    /// What `update` gives if the flag holds, and otherwise `old`.
    pub fn update<'a>(
        self,
        b: &mut Builder<'a>,
        old: &[Value],
        update: impl FnOnce(&mut Builder<'a>) -> Values,
    ) -> Values {
        match self {
            Self::Yes => update(b),
            Self::No => old.into(),
            Self::When(condition) => b.update_if(condition, old, update),
        }
    }

    /// What `compute` gives if the flag holds, and otherwise `default`.
    pub fn then_or<'a>(
        self,
        b: &mut Builder<'a>,
        default: Value,
        compute: impl FnOnce(&mut Builder<'a>) -> Value,
    ) -> Value {
        self.update(b, &[default], |b| smallvec![compute(b)])[0]
    }
}

impl From<bool> for Flag {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}
