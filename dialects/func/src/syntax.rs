use terrace_api::prelude::*;

use crate::{CallIndirectOp, FuncOp};

const SHOWN: [Field; 5] =
    [FuncOp::SYM_NAME, FuncOp::FUNCTION_TYPE, FuncOp::SYM_VISIBILITY, FuncOp::ARG_ATTRS, FuncOp::RES_ATTRS];

pub fn parse_function(p: &mut OpParser<'_>) -> Result {
    let visibility = Visibility::ALL.into_iter().map(Visibility::keyword).find(|keyword| p.eat(keyword));
    p.field(FuncOp::SYM_NAME)?;
    let header = p.function_header(false)?;
    let (name, dictionary_offset) = (p.attr_so_far(FuncOp::SYM_NAME), p.offset());
    p.set_attr(FuncOp::SYM_NAME, None);
    p.attr_dict_with_keyword()?;
    let ty = Attr::from_type(Type::function(&header.inputs, &header.results));
    let values = [name, Some(ty), visibility.map(Attr::string), header.input_attrs, header.result_attrs];
    for (field, value) in SHOWN.into_iter().zip(values) {
        let is_optional = matches!(field, FuncOp::ARG_ATTRS | FuncOp::RES_ATTRS) && value.is_none();
        if p.attr_so_far(field).is_none() {
            p.set_attr(field, value);
        } else if !is_optional {
            let name = FuncOp::def().signature.name_of(field);
            return Err(p.error_at(
                dictionary_offset,
                format!("'{name}' comes from the function's signature, so it cannot be listed here"),
            ));
        }
    }
    p.function_body(FuncOp::BODY, &header)
}

pub fn print_function(op: FuncOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    if let Some(visibility) = op.sym_visibility(ir) {
        p.text(" ").bytes(visibility.bytes());
    }
    let (inputs, results) = op.callable_types(ir);
    p.text(" ").symbol_name(op.sym_name(ir));
    p.function_inputs(inputs, op.attr_of(ir, FuncOp::ARG_ATTRS), Some(op.body(ir)), false);
    p.function_results(results, op.attr_of(ir, FuncOp::RES_ATTRS));
    p.attr_dict_with_keyword(op, &SHOWN).function_body(op);
}

/// The callee's type, which gives those of the arguments and results too.
pub const CALLEE_TYPE: Directive = Directive {
    parse: |p, _| {
        let (inputs, results) = p.function_type()?;
        p.set_type(CallIndirectOp::CALLEE, Type::function(&inputs, &results));
        p.set_types(CallIndirectOp::ARGUMENTS, &inputs);
        p.set_types(CallIndirectOp::OUTPUTS, &results);
        Ok(())
    },
    print: |op, _, p, _| _ = p.field_types(op, CallIndirectOp::CALLEE),
};
