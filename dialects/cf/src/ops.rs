use terrace_api::prelude::*;

use crate::patterns::{self, branch, conditional, switch};
use crate::verify;

ops! { dialect "cf";
    /// Stops the program with a message unless the condition holds.
    AssertOp = "assert" {
        operands(condition: exactly(Type::I1)) attributes(msg: StrAttr) effects(write)
        format(condition "," msg attr_dict) patterns(patterns::erase_true_assertion)
    }
    /// Jumps to a block.
    BranchOp = "br" {
        operands(arguments: variadic ANY_TYPE) successors(destination)
        traits(Terminator, Pure) implements(Branch) patterns(branch::merge_only_successor, branch::skip_forwarder)
        format(destination ("(" arguments^ ":" type(arguments) ")")? attr_dict)
    }
    /// Jumps to one of two blocks.
    CondBranchOp = "cond_br" {
        operands(condition: exactly(Type::I1), true_arguments: variadic ANY_TYPE, false_arguments: variadic ANY_TYPE)
        attributes(branch_weights: optional I32Array) successors(true_destination, false_destination)
        traits(Terminator, Pure) implements(Branch) verify(verify::cond_branch)
        patterns(
            conditional::take_constant_branch, conditional::skip_forwarders, conditional::join_same_successors,
            conditional::repeat_predecessor_choice, conditional::propagate_condition, conditional::avoid_unreachable
        )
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
        patterns(
            switch::take_only_default, switch::drop_cases_like_default, switch::take_constant_case,
            switch::skip_case_forwarders, switch::repeat_predecessor_case
        )
        format(
            flag ":" type(flag) "," "[" "\n"
            custom(
                JUMP_TABLE, case_values, default_destination, default_arguments, type(default_arguments),
                case_destinations, case_arguments, type(case_arguments)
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

    /// The position of the successor that is taken when the flag is `flag`.
    pub fn successor_index_for(self, ir: &Ir, flag: &ApInt) -> usize {
        self.cases(ir).iter().position(|case| case == flag).map_or(0, |case| case + 1)
    }
}
