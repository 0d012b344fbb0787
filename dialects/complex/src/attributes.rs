use terrace_api::prelude::*;

use crate::{syntax, verify};

attributes! { dialect "complex";
    /// A complex number whose parts are floats of one type.
    NumberAttr = "number" {
        parameters(real: FloatAttr, imag: FloatAttr) typed(NumberAttr::complex_type)
        syntax(syntax::parse_number, syntax::print_number) verify(verify::number)
    }
}

impl NumberAttr {
    /// The type of the number.
    pub fn complex_type(self) -> Type {
        Type::complex(Type::float(self.real().format()))
    }
}
