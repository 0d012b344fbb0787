//! Allocations, addresses and branches.

use terrace_api::prelude::*;

use crate::*;

pub fn parse_alloca(p: &mut OpParser<'_>) -> Result {
    let is_argument = p.eat("inalloca");
    p.set_attr(AllocaOp::INALLOCA, is_argument.then_some(Attr::UNIT));
    p.field(AllocaOp::ARRAY_SIZE)?;
    p.expect("x")?;
    p.field(AllocaOp::ELEM_TYPE)?;
    p.attr_dict()?;
    if p.attr_so_far(AllocaOp::ALIGNMENT).and_then(Attr::as_i64) == Some(0) {
        p.set_attr(AllocaOp::ALIGNMENT, None);
    }
    p.expect(":")?;
    let (start, (inputs, results)) = (p.offset(), p.function_type()?);
    let (&[size], &[pointer]) = (&*inputs, &*results) else {
        return Err(
            p.error_at(start, "expected the type of the size and that of the result: '(i64) -> !llvm.ptr'")
        );
    };
    p.set_type(AllocaOp::ARRAY_SIZE, size);
    p.set_type(AllocaOp::RESULT, pointer);
    Ok(())
}

pub fn print_alloca(op: AllocaOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let shown = [AllocaOp::ELEM_TYPE, AllocaOp::INALLOCA, AllocaOp::ALIGNMENT];
    p.text(if op.inalloca(ir) { " inalloca " } else { " " }).operand(op.array_size(ir));
    p.text(" x ")
        .ty(op.elem_type(ir))
        .attr_dict(op, if op.alignment(ir) == Some(0) { &shown } else { &shown[..2] });
    p.text(" : ").function_type(&op.operand_types(ir), &op.result_types(ir));
}

/// `%i, 1`
pub const GEP_INDICES: Directive = Directive {
    parse: |p, _| {
        let (mut operands, mut raw) = (ValueRefs::new(), SmallVec::<[i64; 4]>::new());
        if !p.at("]") {
            p.separated(|p| {
                if p.at_integer() {
                    raw.push(p.integer::<i32>()?.into());
                } else {
                    operands.push(p.operand()?);
                    raw.push(GEPOp::DYNAMIC_INDEX);
                }
                Ok(())
            })?;
        }
        p.set_operands(GEPOp::DYNAMIC_INDICES, &operands);
        p.set_attr(GEPOp::RAW_CONSTANT_INDICES, I32Array::make(&raw));
        Ok(())
    },
    print: |op, ir, p, _| {
        p.join(", ", GEPOp::assume(op).indices(ir), |p, index| match index {
            GEPIndex::Constant(index) => p.int(index),
            GEPIndex::Dynamic(value) => p.operand(value),
        });
    },
};

/// No text. Gives the third field the type of the member that the second selects in the first.
pub const MEMBER_TYPE: Directive = Directive {
    parse: |p, fields| {
        let position = p.attr_so_far(fields[1]).and_then(Attr::as_dense_array).unwrap_or_default();
        // Expected errors in existing test files sit where the op ends.
        let ty = type_at(p.types_so_far(fields[0])[0], position).map_err(|error| {
            p.error_at(p.offset(), format!("in the op that ends before this, {}", error.message()))
        })?;
        p.set_type(fields[2], ty);
        Ok(())
    },
    print: |_, _, _, _| {},
};

/// The type of a matrix, which is checked where it stands, since these ops usually take several lines.
pub const MATRIX_TYPE: Directive = Directive {
    parse: |p, fields| {
        let (start, ty) = (p.offset(), p.ty()?);
        p.set_type(fields[0], ty);
        if ty.is_vector() {
            Ok(())
        } else {
            Err(p.error_at(start, format!("a matrix is a vector, not {ty}")))
        }
    },
    print: |op, _, p, fields| _ = p.field_types(op, fields[0]),
};

/// Reads `[...]`: successors whose operands go to the group `field`, each after what `prefix` reads.
fn parse_edges(
    p: &mut OpParser<'_>,
    field: Field,
    mut prefix: impl FnMut(&mut OpParser<'_>) -> Result,
) -> Result {
    let mut all_types = Vec::new();
    let lists = p.list("[", "]", |p| {
        prefix(p)?;
        let (operands, types) = p.successor_with_operands()?;
        all_types.extend(types);
        Ok(operands)
    })?;
    p.set_operand_lists(field, &lists);
    p.set_types(field, &all_types);
    Ok(())
}

/// `[1: ^a, 2: ^b(%x : i32)]`, a line each.
pub const SWITCH_CASES: Directive = Directive {
    parse: |p, _| {
        let (ty, mut values) = (p.types_so_far(SwitchOp::VALUE)[0], Vec::new());
        let Some(width) = ty.bit_width().filter(|_| ty.is_integer()) else {
            bail!("'value' must be an integer, but is {ty}")
        };
        parse_edges(p, SwitchOp::CASE_ARGUMENTS, |p| {
            if !p.at_integer() {
                return Err(p.error_at(p.offset(), "a case must start with an integer"));
            }
            values.push(ApInt::from_i128(width, p.integer()?));
            p.expect(":")
        })?;
        let count = values.len() as i64;
        p.set_attr(
            SwitchOp::CASE_VALUES,
            (count > 0).then(|| Attr::dense_from_apints(Type::vector(&[count], ty), values)),
        );
        Ok(())
    },
    print: |op, ir, p, _| {
        let op = SwitchOp::assume(op);
        let cases = op.cases(ir).into_iter().zip(op.case_destinations(ir)).zip(op.case_arguments(ir));
        p.text("[").join(",", cases, |p, ((value, block), operands)| {
            value.write_decimal(&mut p.newline().text("  ").out, true);
            p.text(": ").successor_with_operands(block, &operands)
        });
        p.newline().text("]");
    },
};

/// `[^a, ^b(%x : i32)]`, a line each.
pub const DESTINATIONS: Directive = Directive {
    parse: |p, _| parse_edges(p, IndirectBrOp::ARGUMENTS, |_| Ok(())),
    print: |op, ir, p, _| {
        let edges = op.successors(ir).zip(IndirectBrOp::assume(op).arguments(ir));
        p.text("[")
            .join(",", edges, |p, (block, operands)| p.newline().successor_with_operands(block, &operands));
        if op.successor_count(ir) > 0 {
            p.newline();
        }
        p.text("]");
    },
};

pub fn parse_landingpad(p: &mut OpParser<'_>) -> Result {
    let (is_cleanup, mut operands, mut types) = (p.eat("cleanup"), ValueRefs::new(), Types::new());
    p.set_attr(LandingpadOp::CLEANUP, is_cleanup.then_some(Attr::UNIT));
    while p.eat("(") {
        if !p.eat("filter") && !p.eat("catch") {
            return Err(p.expected("'catch' or 'filter'"));
        }
        operands.push(p.operand()?);
        types.push(p.colon_type()?);
        p.expect(")")?;
    }
    p.set_operands(LandingpadOp::CLAUSES, &operands);
    p.set_types(LandingpadOp::CLAUSES, &types);
    p.attr_dict()?;
    p.expect(":")?;
    p.field_types(LandingpadOp::RESULT)
}

pub fn print_landingpad(op: LandingpadOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(if op.cleanup(ir) { " cleanup " } else { " " });
    for clause in op.iter_operands(ir) {
        let opening = if LLVMArrayType::cast(clause.ty(ir)).is_some() { "(filter " } else { "(catch " };
        p.text(opening).operand(clause).text(" : ").ty(clause.ty(ir)).text(") ");
    }
    p.attr_dict(op, &[LandingpadOp::CLEANUP]).text(": ").ty(op.result(ir).ty(ir));
}

/// `<{name = value}>` for one attribute, as in the generic form.
pub const PROPERTIES: Directive = Directive {
    parse: |p, _| {
        if !p.eat("<") {
            return Ok(());
        }
        p.attr_dict()?;
        p.expect(">")
    },
    print: |op, ir, p, _| _ = p.dictionary("<", &op.inherent_attrs(ir).collect::<Vec<_>>()).text(">"),
};
