use terrace_api::prelude::*;

types! { dialect "irdl";
    /// A constraint on an attribute or a type.
    AttributeType = "attribute" {}
    /// A constraint on a region.
    RegionType = "region" {}
}

enums! { dialect "irdl";
    /// How many values an operand or result stands for.
    Variadicity = "variadicity" { cases(single, optional, variadic) format(value) }
}

attributes! { dialect "irdl";
    /// The variadicity of each operand or result.
    VariadicityArrayAttr = "variadicity_array" { parameters(value: List<Variadicity>) format("[" value "]") }
}
