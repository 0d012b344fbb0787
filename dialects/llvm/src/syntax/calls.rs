//! Calls and their operand bundles.

use terrace_api::prelude::*;

use super::{keyword_group, keyword_or, print_unless};
use crate::*;

/// Where one kind of call keeps what all kinds have.
struct CallFields {
    operands: Field,
    result: Field,
    arg_attrs: Field,
    res_attrs: Field,
    bundles: Field,
    tags: Field,
    sizes: Field,
}

macro_rules! call_fields {
    ($op:ty, $operands:ident) => {
        CallFields {
            operands: <$op>::$operands,
            result: <$op>::RESULT,
            arg_attrs: <$op>::ARG_ATTRS,
            res_attrs: <$op>::RES_ATTRS,
            bundles: <$op>::OP_BUNDLE_OPERANDS,
            tags: <$op>::OP_BUNDLE_TAGS,
            sizes: <$op>::OP_BUNDLE_SIZES,
        }
    };
}

const CALL: CallFields = call_fields!(CallOp, CALLEE_OPERANDS);
const INVOKE: CallFields = call_fields!(InvokeOp, CALLEE_OPERANDS);
const INTRINSIC: CallFields = call_fields!(CallIntrinsicOp, ARGUMENTS);

impl CallFields {
    /// Reads `@callee(arguments)` or `%address(arguments)`, and tells whether it was the latter.
    fn parse_target(&self, p: &mut OpParser<'_>, callee: Field) -> Result<bool> {
        let address = (p.peek() == b'%').then(|| p.operand()).transpose()?;
        if address.is_none() {
            let name = p.symbol()?;
            p.set_attr(callee, Attr::symbol(name));
        }
        let mut operands = p.operands_between("(", ")")?;
        operands.insert_many(0, address);
        p.set_operands(self.operands, &operands);
        Ok(address.is_some())
    }

    fn print_target(&self, op: Op, ir: &Ir, p: &mut OpPrinter<'_>, callee: Option<Name>) {
        let mut operands = op.iter_values_of(ir, self.operands);
        match callee {
            Some(name) => p.text(" ").symbol_name(name),
            None => p.text(" ").operands(operands.next()),
        };
        p.text("(").operands(operands).text(")");
    }

    /// Reads the bundles, the attributes and the types.
    fn parse_tail(&self, p: &mut OpParser<'_>, is_indirect: bool) -> Result {
        parse_bundles(p, self.bundles, self.tags)?;
        p.attr_dict()?;
        p.expect(":")?;
        let (start, mut types) = (p.offset(), Types::new());
        if is_indirect {
            types.push(p.ty()?);
            if !p.eat(",") {
                return Err(
                    p.error_at(start, "an indirect call lists the type of the address, then its signature")
                );
            }
        }
        let header = p.function_header(false)?;
        if header.results.len() > 1 || header.results.iter().any(|&ty| LLVMVoidType::cast(ty).is_some()) {
            return Err(p.error_at(start, "a call gives one value, or '()' if the function returns void"));
        }
        types.extend(header.inputs);
        p.set_types(self.operands, &types);
        p.set_types(self.result, &header.results);
        for (field, value) in [(self.arg_attrs, header.input_attrs), (self.res_attrs, header.result_attrs)] {
            if value.is_some() {
                p.set_attr(field, value);
            }
        }
        Ok(())
    }

    fn print_tail(
        &self,
        op: Op,
        ir: &Ir,
        p: &mut OpPrinter<'_>,
        is_indirect: bool,
        shown: impl IntoIterator<Item = Field>,
    ) {
        print_bundles(op, ir, p, self.bundles, self.tags);
        let mut hidden =
            SmallVec::<[Field; 10]>::from_slice(&[self.arg_attrs, self.res_attrs, self.tags, self.sizes]);
        hidden.extend(shown);
        p.attr_dict(op, &hidden).text(" : ");
        let types = op.types_of(ir, self.operands);
        let (address, inputs) = types.split_at(usize::from(is_indirect).min(types.len()));
        address.iter().for_each(|&ty| _ = p.ty(ty).text(", "));
        p.function_inputs(inputs, op.attr_of(ir, self.arg_attrs), None, false);
        match op.result_count(ir) {
            0 => p.text(" -> ()"),
            _ => p.function_results(&op.result_types(ir), op.attr_of(ir, self.res_attrs)),
        };
    }
}

/// Reads `["tag"(%a, %b : i32, i32), ...]`, if it is there.
fn parse_bundles(p: &mut OpParser<'_>, operands: Field, tags: Field) -> Result {
    let (mut lists, mut all_types, mut names) = (Vec::new(), Types::new(), Vec::new());
    if p.at("[") {
        lists = p.list("[", "]", |p| {
            names.push(Attr::string(p.string()?));
            p.expect("(")?;
            let (start, list) = (p.offset(), p.operand_list()?);
            let types =
                if list.is_empty() { Types::new() } else { p.expect(":").and_then(|()| p.types())? };
            if types.len() != list.len() {
                return Err(p.error_at(
                    start,
                    format!("the bundle has {} operands, but {} types", list.len(), types.len()),
                ));
            }
            all_types.extend(types);
            p.expect(")").map(|()| list)
        })?;
    }
    p.set_operand_lists(operands, &lists);
    p.set_types(operands, &all_types);
    p.set_attr(tags, (!names.is_empty()).then(|| Attr::array(&names)));
    Ok(())
}

fn print_bundles(op: Op, ir: &Ir, p: &mut OpPrinter<'_>, operands: Field, tags: Field) {
    let Some(tags @ [_, ..]) = op.attr_of(ir, tags).and_then(Attr::as_array) else { return };
    p.text(" [").join(", ", tags.iter().zip(op.value_lists_of(ir, operands)), |p, (&tag, list)| {
        p.attr(tag).text("(");
        if !list.is_empty() {
            p.operands(list.iter().copied()).text(" : ").value_types(list);
        }
        p.text(")")
    });
    p.text("]");
}

fn parse_vararg(p: &mut OpParser<'_>, field: Field) -> Result {
    let ty = keyword_group(p, "vararg", |p| p.ty())?;
    p.set_attr(field, ty.map(Attr::from_type));
    Ok(())
}

fn print_vararg(p: &mut OpPrinter<'_>, ty: Option<LLVMFunctionType>) {
    if let Some(ty) = ty {
        p.text(" vararg(").ty(*ty).text(")");
    }
}

pub fn parse_call(p: &mut OpParser<'_>) -> Result {
    let (convention, tail) = (keyword_or(p, CConv::C), keyword_or(p, TailCallKind::None));
    p.set_attr(CallOp::C_CONV, convention);
    p.set_attr(CallOp::TAIL_CALL_KIND, tail);
    let is_indirect = CALL.parse_target(p, CallOp::CALLEE)?;
    parse_vararg(p, CallOp::VAR_CALLEE_TYPE)?;
    CALL.parse_tail(p, is_indirect)
}

pub fn print_call(op: CallOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_unless(p, op.c_conv(ir), CConv::C);
    print_unless(p, op.tail_call_kind(ir), TailCallKind::None);
    CALL.print_target(*op, ir, p, op.callee(ir));
    print_vararg(p, op.var_callee_type(ir));
    let shown = [CallOp::C_CONV, CallOp::TAIL_CALL_KIND, CallOp::CALLEE, CallOp::VAR_CALLEE_TYPE];
    let no_flags = (op.fastmath_flags(ir) == FastmathFlags::NONE).then_some(CallOp::FASTMATH_FLAGS);
    CALL.print_tail(*op, ir, p, op.callee(ir).is_none(), shown.into_iter().chain(no_flags));
}

pub fn parse_invoke(p: &mut OpParser<'_>) -> Result {
    let convention = keyword_or(p, CConv::C);
    p.set_attr(InvokeOp::C_CONV, convention);
    let is_indirect = INVOKE.parse_target(p, InvokeOp::CALLEE)?;
    for (keyword, field) in [("to", InvokeOp::NORMAL_ARGUMENTS), ("unwind", InvokeOp::UNWIND_ARGUMENTS)] {
        p.expect(keyword)?;
        let (operands, types) = p.successor_with_operands()?;
        p.set_operands(field, &operands);
        p.set_types(field, &types);
    }
    parse_vararg(p, InvokeOp::VAR_CALLEE_TYPE)?;
    INVOKE.parse_tail(p, is_indirect)
}

pub fn print_invoke(op: InvokeOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_unless(p, op.c_conv(ir), CConv::C);
    INVOKE.print_target(*op, ir, p, op.callee(ir));
    p.text(" to ").successor_with_operands(op.normal_destination(ir), &op.normal_arguments(ir));
    p.text(" unwind ").successor_with_operands(op.unwind_destination(ir), &op.unwind_arguments(ir));
    print_vararg(p, op.var_callee_type(ir));
    let shown = [InvokeOp::C_CONV, InvokeOp::CALLEE, InvokeOp::VAR_CALLEE_TYPE];
    INVOKE.print_tail(*op, ir, p, op.callee(ir).is_none(), shown);
}

pub fn parse_call_intrinsic(p: &mut OpParser<'_>) -> Result {
    p.field(CallIntrinsicOp::INTRIN)?;
    let arguments = p.operands_between("(", ")")?;
    p.set_operands(CallIntrinsicOp::ARGUMENTS, &arguments);
    INTRINSIC.parse_tail(p, false)
}

pub fn print_call_intrinsic(op: CallIntrinsicOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" ").field(op, CallIntrinsicOp::INTRIN).text("(").field(op, CallIntrinsicOp::ARGUMENTS).text(")");
    let no_flags = (op.fastmath_flags(ir) == FastmathFlags::NONE).then_some(CallIntrinsicOp::FASTMATH_FLAGS);
    INTRINSIC.print_tail(*op, ir, p, false, [CallIntrinsicOp::INTRIN].into_iter().chain(no_flags));
}

pub fn parse_assume(p: &mut OpParser<'_>) -> Result {
    p.field(AssumeOp::CONDITION)?;
    parse_bundles(p, AssumeOp::OP_BUNDLE_OPERANDS, AssumeOp::OP_BUNDLE_TAGS)?;
    p.expect(":")?;
    p.field_types(AssumeOp::CONDITION)?;
    p.attr_dict()
}

pub fn print_assume(op: AssumeOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" ").operand(op.condition(ir));
    print_bundles(*op, ir, p, AssumeOp::OP_BUNDLE_OPERANDS, AssumeOp::OP_BUNDLE_TAGS);
    p.text(" : i1").attr_dict(op, &[AssumeOp::OP_BUNDLE_TAGS, AssumeOp::OP_BUNDLE_SIZES]);
}
