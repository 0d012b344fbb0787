use terrace_api::prelude::*;

attributes! { dialect "ub";
    /// A value that is poison throughout.
    PoisonAttr = "poison" { implements(Poison) }
}

impl Poison for PoisonAttrDef {}

attr_spec!(pub AnyPoisonAttr: AnyAttr = "an attribute that stands for poison", is_poison);

/// `#ub.poison`, as a fold returns it.
pub fn poison() -> Attr {
    PoisonAttr::new().into()
}
