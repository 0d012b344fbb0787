use terrace_api::prelude::*;

use crate::{AnyPoisonAttr, poison};

ops! { dialect "ub";
    /// Gives a value that the program must not depend on.
    PoisonOp = "poison" {
        attributes(value: AnyPoisonAttr = poison()) results(result: ANY_TYPE) traits(ConstantLike, Pure)
        format(attr_dict ("<" value^ ">")? ":" type(result))
    }
    /// Ends a block that the program never reaches.
    UnreachableOp = "unreachable" { traits(Terminator) format(attr_dict) }
}
