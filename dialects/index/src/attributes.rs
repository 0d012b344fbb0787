use terrace_api::prelude::*;
use terrace_arith::CmpIPredicate;

enums! { dialect "index";
    /// How two indices are compared. `s` reads them as signed, and `u` as unsigned.
    CmpPredicate = "cmp_predicate" {
        summary("an index comparison") cases(eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge) format(value)
    }
}

impl From<CmpPredicate> for CmpIPredicate {
    fn from(predicate: CmpPredicate) -> Self {
        Self::from_value(predicate.value()).expect("the two enums have the same cases")
    }
}
