use terrace_api::prelude::*;

use crate::{syntax, verify};

ops! { dialect "cf";
    /// Stops the program with a message unless the condition holds.
    AssertOp = "assert" {
        operands(condition: exactly(Type::I1)) attributes(msg: StrAttr) effects(write)
        format(condition "," msg attr_dict)
    }
    /// Jumps to a block.
    BranchOp = "br" {
        operands(arguments: variadic ANY_TYPE) successors(destination)
        traits(Terminator, Pure) implements(Branch)
        format(destination ("(" arguments^ ":" type(arguments) ")")? attr_dict)
    }
    /// Jumps to one of two blocks.
    CondBranchOp = "cond_br" {
        operands(condition: exactly(Type::I1), true_arguments: variadic ANY_TYPE, false_arguments: variadic ANY_TYPE)
        attributes(branch_weights: optional I32Array) successors(true_destination, false_destination)
        traits(Terminator, Pure) implements(Branch) verify(verify::cond_branch)
        format(
            condition ("weights" "(" branch_weights^ ")")? ","
            true_destination ("(" true_arguments^ ":" type(true_arguments) ")")? ","
            false_destination ("(" false_arguments^ ":" type(false_arguments) ")")? attr_dict
        )
    }
    /// Jumps to the block of the case that equals an integer, or else to a default block.
    SwitchOp = "switch" {
        operands(flag: ANY_INTEGER, default_arguments: variadic ANY_TYPE, case_arguments: nested(case_operand_segments) ANY_TYPE)
        attributes(case_values: optional IntElementsAttr) successors(default_destination, case_destinations: variadic)
        traits(Terminator, Pure) implements(Branch) verify(verify::switch)
        format(
            flag ":" type(flag) "," "[" "\n"
            custom(
                syntax::SWITCH_CASES, default_destination, default_arguments, type(default_arguments),
                case_values, case_destinations, case_arguments, type(case_arguments)
            )
            "]" attr_dict
        )
    }
}

impl SwitchOp {
    /// The integer of each case.
    pub fn cases(self, ir: &Ir) -> Vec<ApInt> {
        let values = self.attr_of(ir, Self::CASE_VALUES).and_then(Attr::as_elements);
        values.and_then(|values| Some(values.apints()?.collect())).unwrap_or_default()
    }
}
