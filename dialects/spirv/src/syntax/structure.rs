//! The syntax of what a module declares.

use terrace_api::prelude::*;

use super::memory::parse_decorated_pointer;
use super::{print_other_attrs, set_named};
use crate::{AddressOfOp, FuncOp, GlobalVariableOp, SpecConstantOp, SpecConstantOperationOp, YieldOp};

/// `, @a, @b`, or nothing.
pub const FURTHER_SYMBOLS: Directive = further::<SymbolRefAttr>();

/// `, 8, 1`, or nothing.
pub const FURTHER_WORDS: Directive = further::<I32Attr>();

/// An array with a comma before each item.
const fn further<S: AttrSpec>() -> Directive {
    Directive {
        parse: |p, fields| {
            let mut items = Vec::new();
            while p.eat(",") {
                items.push(p.constrained(S::CONSTRAINT)?);
            }
            p.set_attr(fields[0], Attr::array(&items));
            Ok(())
        },
        print: |op, ir, p, fields| {
            for &item in op.attr_of(ir, fields[0]).and_then(Attr::as_array).unwrap_or_default() {
                p.text(", ").constrained(item, S::CONSTRAINT);
            }
        },
    }
}

/// A graph has the first four of these where a function has, and no control.
const SIGNATURE: [Field; 5] =
    [FuncOp::SYM_NAME, FuncOp::FUNCTION_TYPE, FuncOp::ARG_ATTRS, FuncOp::RES_ATTRS, FuncOp::FUNCTION_CONTROL];

pub fn parse_function(p: &mut OpParser<'_>) -> Result {
    p.field(FuncOp::SYM_NAME)?;
    let header = p.function_header(false)?;
    p.set_attr(FuncOp::FUNCTION_TYPE, Attr::from_type(Type::function(&header.inputs, &header.results)));
    p.set_attr(FuncOp::ARG_ATTRS, header.input_attrs);
    p.set_attr(FuncOp::RES_ATTRS, header.result_attrs);
    if p.def() == FuncOp::def() {
        p.field(FuncOp::FUNCTION_CONTROL)?;
    }
    p.attr_dict_with_keyword()?;
    p.function_body(FuncOp::BODY, &header)
}

pub fn print_function(op: Op, ir: &Ir, p: &mut OpPrinter<'_>) {
    let (function, has_control) = (FuncOp::assume(op), op.is::<FuncOp>(ir));
    let (inputs, results) = function.function_type(ir).as_function().unwrap_or_default();
    p.text(" ").symbol_name(function.sym_name(ir));
    p.function_inputs(inputs, op.attr_of(ir, FuncOp::ARG_ATTRS), Some(function.body(ir)), false);
    p.function_results(results, op.attr_of(ir, FuncOp::RES_ATTRS));
    if has_control {
        p.text(" ").field(op, FuncOp::FUNCTION_CONTROL);
    }
    p.attr_dict_with_keyword(op, &SIGNATURE[..4 + usize::from(has_control)]).function_body(op);
}

pub fn parse_global(p: &mut OpParser<'_>) -> Result {
    p.field(GlobalVariableOp::SYM_NAME)?;
    if p.eat("initializer") {
        p.expect("(")?;
        let initializer = p.constrained(FlatSymbolRefAttr::CONSTRAINT)?;
        p.set_attr(GlobalVariableOp::INITIALIZER, initializer);
        p.expect(")")?;
    }
    let ty = parse_decorated_pointer(p)?;
    p.set_attr(GlobalVariableOp::TYPE, Attr::from_type(*ty));
    Ok(())
}

pub fn print_global(op: GlobalVariableOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let mut shown = vec!["sym_name", "type", "initializer", "built_in"];
    p.text(" ").symbol_name(op.sym_name(ir));
    if let Some(initializer) = op.initializer(ir) {
        p.text(" initializer(").symbol_name(initializer).text(")");
    }
    if let Some((set, binding)) = op.descriptor_set(ir).zip(op.binding(ir)) {
        p.text(" bind(").int(set).text(", ").int(binding).text(")");
        shown.extend(["descriptor_set", "binding"]);
    }
    if let Some(name) = op.built_in(ir) {
        p.text(" built_in(").string(name.bytes()).text(")");
    }
    print_other_attrs(*op, ir, p, &shown);
    p.text(" : ").ty(op.r#type(ir));
}

pub fn name_address(op: AddressOfOp, ir: &Ir, namer: &mut Namer<'_>) {
    namer.name(op.pointer(ir), format_args!("{}_addr", op.variable(ir)));
}

pub fn parse_spec_constant(p: &mut OpParser<'_>) -> Result {
    p.field(SpecConstantOp::SYM_NAME)?;
    if p.eat("spec_id") {
        p.expect("(")?;
        let id = p.constrained(IntegerAttr::CONSTRAINT)?;
        set_named(p, "spec_id", id);
        p.expect(")")?;
    }
    p.expect("=")?;
    p.field(SpecConstantOp::DEFAULT_VALUE)?;
    p.attr_dict()
}

pub fn print_spec_constant(op: SpecConstantOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" ").symbol_name(op.sym_name(ir));
    if let Some(id) = op.attr(ir, "spec_id").and_then(Attr::as_i64) {
        p.text(" spec_id(").int(id).text(")");
    }
    p.text(" = ").attr(op.default_value(ir));
    print_other_attrs(*op, ir, p, &["sym_name", "default_value", "spec_id"]);
}

pub fn parse_spec_operation(p: &mut OpParser<'_>) -> Result {
    p.expect("wraps")?;
    let wrapped = p.wrapped_op(SpecConstantOperationOp::BODY)?;
    let [result] = wrapped.results(p.ir())[..] else { bail!("must wrap an op with one result") };
    let mut b = p.builder();
    (b.point, b.location) = (InsertPoint::after(&b, wrapped), wrapped.location(&b));
    YieldOp::build(&mut b, result);
    p.set_type(SpecConstantOperationOp::RESULT, result.ty(p.ir()));
    p.attr_dict()
}

pub fn print_spec_operation(op: SpecConstantOperationOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    op.children(ir).take(1).for_each(|wrapped| _ = p.text(" wraps ").generic_op(wrapped));
    p.attr_dict(op, &[]);
}
