use terrace_api::prelude::*;

enums! { dialect "linalg";
    /// Whether the iterations of a loop are independent, or accumulate into the same elements.
    IteratorType = "iterator_type" { summary("a kind of loop") cases(parallel, reduction) }
    /// Whether a conversion between element types reads integers as signed.
    TypeFn = "type_fn" { summary("a kind of cast") cases(cast_signed, cast_unsigned) }
    /// A function of one element.
    UnaryFn = "unary_fn" {
        summary("a function of one element")
        cases(exp, log, abs, ceil, floor, negf, reciprocal, round, sqrt, rsqrt, square, tanh, erf)
    }
    /// A function of two elements.
    BinaryFn = "binary_fn" {
        summary("a function of two elements")
        cases(add, sub, mul, div, div_unsigned, max_signed, min_signed, max_unsigned, min_unsigned, powf)
    }
    /// A function of three elements.
    TernaryFn = "ternary_fn" { summary("a function of three elements") cases(select) }
    /// A function of one, two or three elements, listed in that order.
    ElementwiseKind = "elementwise_kind" {
        summary("a function of elements")
        cases(
            exp, log, abs, ceil, floor, negf, reciprocal, round, sqrt, rsqrt, square, tanh, erf,
            add, sub, mul, div, div_unsigned, max_signed, min_signed, max_unsigned, min_unsigned, powf,
            select
        )
    }
    /// The variant F(m, r) of Winograd's convolution, which gives m outputs at once for a filter of size r.
    WinogradVariant {
        summary("a Winograd variant") cases("F_2_3" as Tile2Filter3, "F_4_3" as Tile4Filter3, "F_2_5" as Tile2Filter5)
    }
}

impl ElementwiseKind {
    /// How many elements the function takes.
    pub fn arity(self) -> usize {
        1 + usize::from(self.value() >= Self::Add.value()) + usize::from(self == Self::Select)
    }
}

impl WinogradVariant {
    /// The sizes m of an output tile and r of the filter.
    pub fn sizes(self) -> (i64, i64) {
        match self {
            Self::Tile2Filter3 => (2, 3),
            Self::Tile4Filter3 => (4, 3),
            Self::Tile2Filter5 => (2, 5),
        }
    }
}

impl IteratorType {
    pub(crate) fn reducing_if(reduces: bool) -> Self {
        if reduces { Self::Reduction } else { Self::Parallel }
    }
}
