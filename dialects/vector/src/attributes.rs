use terrace_api::prelude::*;

enums! { dialect "vector";
    /// How a reduction combines two elements.
    CombiningKind = "kind" {
        summary("a combining kind")
        cases(add, mul, minui, minsi, minnumf, maxui, maxsi, maxnumf, and, or, xor, minimumf, maximumf)
    }
    /// Whether a dimension of a contraction is kept or summed over.
    IteratorType = "iterator_type" { summary("an iterator type") cases(parallel, reduction) }
    /// What `vector.print` writes after its value.
    PrintPunctuation = "punctuation" {
        summary("a punctuation mark") cases(no_punctuation, newline, comma, open, close)
    }
}

impl CombiningKind {
    /// Whether this can combine scalars of type `element`.
    pub fn applies_to(self, element: Type) -> bool {
        match self {
            Self::Add | Self::Mul => element.is_integer_or_index() || element.is_float(),
            Self::Minnumf | Self::Maxnumf | Self::Minimumf | Self::Maximumf => element.is_float(),
            _ => element.is_integer_or_index(),
        }
    }
}
