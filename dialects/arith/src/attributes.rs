use std::cmp::Ordering;

use terrace_api::prelude::*;

enums! { dialect "arith";
    /// How two integers are compared. `s` reads them as signed, and `u` as unsigned.
    CmpIPredicate { storage(i64) summary("an integer comparison") cases(eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge) }
    /// How two floats are compared. With a NaN, those that start with `o` fail and those with `u` hold.
    CmpFPredicate {
        storage(i64) summary("a float comparison")
        cases(
            "false" as AlwaysFalse, oeq, ogt, oge, olt, ole, one, ord,
            ueq, ugt, uge, ult, ule, une, uno, "true" as AlwaysTrue
        )
    }
    /// How an atomic update or a reduction combines two values.
    AtomicRMWKind {
        storage(i64) summary("a kind of reduction")
        cases(
            addf, addi, andi, assign, maximumf, maxnumf, maxs, maxu,
            minimumf, minnumf, mins, minu, mulf, muli, ori, xori
        )
    }
    /// Which way an inexact result goes.
    RoundingMode { summary("a rounding mode") cases(to_nearest_even, downward, upward, toward_zero, to_nearest_away) }
    /// Liberties that a float op may take.
    FastMathFlags = "fastmath" {
        separator(",") summary("fast-math flags")
        flags(
            none = 0, reassoc, nnan, ninf, nsz, arcp, contract, afn,
            fast = reassoc | nnan | ninf | nsz | arcp | contract | afn
        )
    }
    /// The kinds of wrapping, signed or unsigned, that make a result poison.
    IntegerOverflowFlags = "overflow" { separator(", ") summary("overflow flags") flags(none = 0, nsw, nuw) }
}

impl CmpIPredicate {
    /// The predicate that holds exactly when this one fails.
    #[must_use]
    pub fn inverted(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Slt => Self::Sge,
            Self::Sle => Self::Sgt,
            Self::Sgt => Self::Sle,
            Self::Sge => Self::Slt,
            Self::Ult => Self::Uge,
            Self::Ule => Self::Ugt,
            Self::Ugt => Self::Ule,
            Self::Uge => Self::Ult,
        }
    }

    /// The predicate that says the same of the operands in the other order.
    #[must_use]
    pub fn swapped(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Slt => Self::Sgt,
            Self::Sle => Self::Sge,
            Self::Sgt => Self::Slt,
            Self::Sge => Self::Sle,
            Self::Ult => Self::Ugt,
            Self::Ule => Self::Uge,
            Self::Ugt => Self::Ult,
            Self::Uge => Self::Ule,
        }
    }

    /// Whether it reads the integers as signed.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }

    /// Whether it holds of two integers in this order.
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Slt | Self::Ult => order.is_lt(),
            Self::Sle | Self::Ule => order.is_le(),
            Self::Sgt | Self::Ugt => order.is_gt(),
            Self::Sge | Self::Uge => order.is_ge(),
        }
    }

    /// Whether it holds of two integers of one width.
    pub fn holds(self, lhs: &ApInt, rhs: &ApInt) -> bool {
        self.accepts(if self.is_signed() { lhs.signed_cmp(rhs) } else { lhs.unsigned_cmp(rhs) })
    }
}

impl CmpFPredicate {
    /// Whether it holds of two floats in this order, which is `None` if either is a NaN.
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        let Some(order) = order else { return self.value() >= Self::Ueq.value() };
        match self {
            Self::AlwaysFalse | Self::Uno => false,
            Self::AlwaysTrue | Self::Ord => true,
            Self::Oeq | Self::Ueq => order.is_eq(),
            Self::One | Self::Une => order.is_ne(),
            Self::Olt | Self::Ult => order.is_lt(),
            Self::Ole | Self::Ule => order.is_le(),
            Self::Ogt | Self::Ugt => order.is_gt(),
            Self::Oge | Self::Uge => order.is_ge(),
        }
    }
}
