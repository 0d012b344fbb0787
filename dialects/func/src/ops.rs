use terrace_api::prelude::*;

use crate::{patterns, syntax, verify};

ops! { dialect "func";
    /// Defines a function, or declares one if it has no body.
    FuncOp = "func" {
        attributes(
            sym_name: SymbolNameAttr, function_type: FunctionTypeAttr, sym_visibility: optional StrAttr,
            arg_attrs: optional DictArrayAttr, res_attrs: optional DictArrayAttr, no_inline: UnitAttr
        )
        regions(body)
        traits(IsolatedFromAbove, Symbol, AffineScope, AutomaticAllocationScope) implements(FunctionLike)
        syntax(syntax::parse_function, syntax::print_function) default_dialect("func")
    }
    /// Returns from a function.
    ReturnOp = "return" {
        operands(values: variadic ANY_TYPE) traits(Terminator, ReturnLike, Pure) parent(FuncOp)
        format(attr_dict (values^ ":" type(values))?) verify(verify::return_types)
    }
    /// Calls a function by name.
    CallOp = "call" {
        operands(arguments: variadic ANY_TYPE) results(outputs: variadic ANY_TYPE)
        attributes(callee: FlatSymbolRefAttr, arg_attrs: optional DictArrayAttr, res_attrs: optional DictArrayAttr, no_inline: UnitAttr)
        implements(Call) verify_symbols(verify::call)
        format(callee "(" arguments ")" attr_dict ":" functional_type(arguments, outputs))
    }
    /// Calls a function value.
    CallIndirectOp = "call_indirect" {
        operands(callee: FUNCTION_TYPE, arguments: variadic ANY_TYPE) results(outputs: variadic ANY_TYPE)
        attributes(arg_attrs: optional DictArrayAttr, res_attrs: optional DictArrayAttr)
        implements(Call) verify(verify::indirect_call) patterns(patterns::call_known_function)
        format(callee "(" arguments ")" attr_dict ":" custom(syntax::CALLEE_TYPE, type(callee), type(arguments), type(outputs)))
    }
    /// Gives a function as a value.
    ConstantOp = "constant" {
        attributes(value: FlatSymbolRefAttr) results(result: ANY_TYPE) traits(ConstantLike, Pure)
        format(attr_dict value ":" type(result)) result_name("f") verify_symbols(verify::constant)
    }
}
