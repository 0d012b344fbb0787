use terrace::prelude::*;

types! { dialect "ring";
    /// The integers modulo `modulus`.
    IntType = "int" { parameters(modulus: UI32Attr) verify(check_modulus) }
}

fn check_modulus(ty: IntType) -> Result {
    ensure!(ty.modulus() >= 2, "the modulus must be at least 2, but is {}", ty.modulus());
    Ok(())
}

attributes! { dialect "ring";
    /// One element of a ring.
    ResidueAttr = "residue" {
        parameters(value: UI32Attr, ring: IntType) format("<" value "mod" ring ">") verify(check_residue)
    }
}

fn check_residue(residue: ResidueAttr) -> Result {
    let (value, modulus) = (residue.value(), residue.ring().modulus());
    ensure!(value < modulus, "{value} is not less than the modulus {modulus}");
    Ok(())
}
