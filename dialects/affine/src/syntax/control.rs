//! The syntax of loops and conditions.

use terrace_api::prelude::*;
use terrace_arith::AtomicRMWKind;

use super::subscripts::{Mentions, print_exprs};
use super::{parse_inputs_of, print_applied};
use crate::numbering::Inputs;
use crate::{BoundGroups, ForOp, IfOp, ParallelOp};

/// One of the two bounds of an `affine.for`.
struct Bound {
    /// What combines several results.
    keyword: &'static str,
    map: Field,
    operands: Field,
}

const LOWER: Bound =
    Bound { keyword: "max", map: ForOp::LOWER_BOUND_MAP, operands: ForOp::LOWER_BOUND_OPERANDS };
const UPPER: Bound =
    Bound { keyword: "min", map: ForOp::UPPER_BOUND_MAP, operands: ForOp::UPPER_BOUND_OPERANDS };

impl Bound {
    fn parse(&self, p: &mut OpParser<'_>) -> Result {
        let has_keyword = p.eat(self.keyword);
        if p.peek() == b'%' {
            let symbol = p.operand()?;
            p.set_operands(self.operands, &[symbol]);
            p.set_attr(self.map, Attr::affine_map(AffineMap::symbol_identity()));
            return Ok(());
        }
        let (offset, attr) = (p.offset(), p.attr_of_type(Type::INDEX)?);
        if let Some(constant) = attr.as_i64() {
            p.set_attr(self.map, Attr::affine_map(AffineMap::constant(constant)));
            return Ok(());
        }
        let Some(map) = attr.as_affine_map() else {
            return Err(p.error_at(offset, "a loop bound is an integer, a value, or a map with its operands"));
        };
        let operands = parse_inputs_of(p, map)?;
        if map.results().len() > 1 && !has_keyword {
            return Err(p.error_at(
                offset,
                format!("this bound has several results, so it needs '{}' before it", self.keyword),
            ));
        }
        p.set_operands(self.operands, &operands);
        p.set_attr(self.map, attr);
        Ok(())
    }

    fn print(&self, op: ForOp, ir: &Ir, p: &mut OpPrinter<'_>) {
        let (attr, operands) = (op.required_attr_of(ir, self.map), op.iter_values_of(ir, self.operands));
        let map = AffineMapAttr::read(attr);
        match (map.results(), map.dims(), map.symbols()) {
            ([only], 0, 0) if let Some(constant) = only.as_constant() => _ = p.int(constant),
            ([only], 0, 1) if only.as_symbol().is_some() => _ = p.operands(operands),
            ([_], dims, _) => print_applied(p, attr, dims, operands),
            (_, dims, _) => print_applied(p.text(self.keyword).text(" "), attr, dims, operands),
        }
    }
}

/// Reads a region, which may leave out its terminator.
fn parse_body<'a>(p: &mut OpParser<'a>, field: Field, arguments: &[Argument<'a>]) -> Result {
    p.region(field, arguments).map(|region| p.ensure_terminator(region))
}

/// Writes a region of `op`, with its terminator only if that says something.
fn print_body(op: Op, ir: &Ir, p: &mut OpPrinter<'_>, region: Region) {
    let terminator = region.entry(ir).and_then(|block| block.last_op(ir));
    let has_attributes = terminator.is_some_and(|last| !last.discardable_attrs(ir).is_empty());
    p.text(" ").region(region, RegionStyle::body(op.result_count(ir) > 0 || has_attributes));
}

pub fn parse_for(p: &mut OpParser<'_>) -> Result {
    let mut arguments: SmallVec<[_; 2]> = smallvec![p.argument_of_type(Type::INDEX)?];
    p.expect("=")?;
    LOWER.parse(p)?;
    p.expect("to")?;
    UPPER.parse(p)?;
    let step = if p.eat("step") { parse_step(p)? } else { Attr::index(1) };
    p.set_attr(ForOp::STEP, step);
    let (mut inits, mut types) = (ValueRefs::new(), Types::new());
    if p.eat("iter_args") {
        let carried;
        (carried, inits) = p.assignments()?;
        p.expect("->")?;
        types = p.function_results()?;
        ensure!(
            types.len() == inits.len(),
            "carries {} values, but has {} result types",
            inits.len(),
            types.len()
        );
        arguments.extend(carried);
        arguments[1..].iter_mut().zip(&types).for_each(|(argument, &ty)| argument.ty = ty);
    }
    p.set_operands(ForOp::INITS, &inits);
    p.set_types(ForOp::INITS, &types);
    p.set_types(ForOp::OUTPUTS, &types);
    parse_body(p, ForOp::BODY, &arguments)?;
    p.attr_dict()
}

fn parse_step(p: &mut OpParser<'_>) -> Result<Attr> {
    let offset = p.offset();
    let step = if p.peek() == b'%' { None } else { Some(p.attr_of_type(Type::INDEX)?) };
    step.filter(|step| step.as_i64().is_some_and(|step| step >= 0))
        .ok_or_else(|| p.error_at(offset, "the step must be an integer constant that is not negative"))
}

pub fn print_for(op: ForOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let counter = op.induction_variable(ir);
    LOWER.print(op, ir, p.text(" ").operand(counter).argument_location(counter).text(" = "));
    UPPER.print(op, ir, p.text(" to "));
    if op.step(ir) != 1 {
        p.text(" step ").int(op.step(ir));
    }
    if op.result_count(ir) > 0 {
        p.text(" iter_args").assignments(&op.carried_arguments(ir), &op.inits(ir));
        p.text(" -> (").value_types(op.iter_results(ir)).text(")");
    }
    print_body(*op, ir, p, op.body(ir));
    p.attr_dict(op, &[ForOp::LOWER_BOUND_MAP, ForOp::UPPER_BOUND_MAP, ForOp::STEP]);
}

pub fn parse_if(p: &mut OpParser<'_>) -> Result {
    let condition = p.constrained(IntegerSetAttr::CONSTRAINT)?;
    let operands = parse_inputs_of(p, IntegerSetAttr::read(condition).as_map())?;
    let types = p.optional_arrow_types()?;
    p.set_attr(IfOp::CONDITION, condition);
    p.set_operands(IfOp::CONDITION_OPERANDS, &operands);
    p.set_type(IfOp::CONDITION_OPERANDS, Type::INDEX);
    p.set_types(IfOp::OUTPUTS, &types);
    parse_body(p, IfOp::THEN_REGION, &[])?;
    if p.eat("else") {
        parse_body(p, IfOp::ELSE_REGION, &[])?;
    }
    p.attr_dict()
}

pub fn print_if(op: IfOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let condition = op.required_attr_of(ir, IfOp::CONDITION);
    print_applied(p.text(" "), condition, op.condition(ir).dims(), op.iter_operands(ir));
    print_body(*op, ir, p.optional_arrow_types(&op.result_types(ir)), op.then_region(ir));
    if !op.else_region(ir).is_empty(ir) {
        print_body(*op, ir, p.text(" else"), op.else_region(ir));
    }
    p.attr_dict(op, &[IfOp::CONDITION]);
}

/// Reads `(expr, keyword(expr, expr), ...)` into a map and its group sizes, and returns the operands.
fn parse_bound_groups(p: &mut OpParser<'_>, keyword: &str, map: Field, groups: Field) -> Result<ValueRefs> {
    let (mut inputs, mut results) = (Inputs::default(), AffineExprs::new());
    let sizes = p.list("(", ")", |p| {
        let mut mentions = Mentions::default();
        let group = match p.eat(keyword) {
            true => mentions.list(p, "(", ")")?,
            false => mentions.read(p, |mentions, p| Ok(smallvec![mentions.expr(p)?]))?,
        };
        let dims: AffineExprs = mentions.inputs.dims.items().iter().map(|&value| inputs.dim(value)).collect();
        let symbols: AffineExprs =
            mentions.inputs.symbols.items().iter().map(|&value| inputs.symbol(value)).collect();
        results.extend(group.iter().map(|expr| expr.substitute(&dims, &symbols)));
        Ok(group.len() as i64)
    })?;
    p.set_attr(map, Attr::affine_map(inputs.map(&results)));
    p.set_attr(groups, Attr::dense_from_i64s(Type::tensor(&[sizes.len() as i64], Type::I32), sizes));
    Ok(inputs.iter().collect())
}

fn print_bound_groups(p: &mut OpPrinter<'_>, keyword: &str, groups: &BoundGroups) {
    let (dims, operand) = (groups.bounds.map.dims(), |input: usize| groups.bounds.operands[input]);
    p.text("(").join(", ", groups.groups(), |p, group| {
        if group.len() == 1 {
            print_exprs(p, group, dims, operand);
            return p;
        }
        print_exprs(p.text(keyword).text("("), group, dims, operand);
        p.text(")")
    });
    p.text(")");
}

pub fn parse_parallel(p: &mut OpParser<'_>) -> Result {
    let counters = p.list("(", ")", |p| p.argument_of_type(Type::INDEX))?;
    p.expect("=")?;
    let mut operands =
        parse_bound_groups(p, LOWER.keyword, ParallelOp::LOWER_BOUNDS_MAP, ParallelOp::LOWER_BOUNDS_GROUPS)?;
    p.expect("to")?;
    operands.extend(parse_bound_groups(
        p,
        UPPER.keyword,
        ParallelOp::UPPER_BOUNDS_MAP,
        ParallelOp::UPPER_BOUNDS_GROUPS,
    )?);
    p.set_operands(ParallelOp::MAP_OPERANDS, &operands);
    let steps = if p.eat("step") { p.list("(", ")", parse_constant_expr)? } else { vec![1; counters.len()] };
    p.set_attr(ParallelOp::STEPS, I64ArrayAttr::make(&steps));
    let reductions =
        if p.eat("reduce") { p.list("(", ")", |p| p.constrained(REDUCTION))? } else { Vec::new() };
    p.set_attr(ParallelOp::REDUCTIONS, Attr::array(&reductions));
    let types = p.optional_arrow_types()?;
    p.set_types(ParallelOp::OUTPUTS, &types);
    parse_body(p, ParallelOp::BODY, &counters)?;
    p.attr_dict()
}

const REDUCTION: &AttrConstraint = Quoted::<AtomicRMWKind>::CONSTRAINT;

fn parse_constant_expr(p: &mut OpParser<'_>) -> Result<i64> {
    parse_affine_expr(p.cursor(), &mut |cursor: &mut Cursor<'_>| {
        Err(cursor.error("a step must be a constant"))
    })?
    .as_constant()
    .ok_or_else(|| error!("a step must be a constant"))
}

pub fn print_parallel(op: ParallelOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    const SHOWN: [Field; 6] = [
        ParallelOp::REDUCTIONS,
        ParallelOp::LOWER_BOUNDS_MAP,
        ParallelOp::LOWER_BOUNDS_GROUPS,
        ParallelOp::UPPER_BOUNDS_MAP,
        ParallelOp::UPPER_BOUNDS_GROUPS,
        ParallelOp::STEPS,
    ];
    p.text(" (").operands(op.induction_variables(ir));
    print_bound_groups(p.text(") = "), LOWER.keyword, &op.lower_bounds(ir));
    print_bound_groups(p.text(" to "), UPPER.keyword, &op.upper_bounds(ir));
    if op.steps(ir).any(|step| step != 1) {
        p.text(" step (").join(", ", op.steps(ir), |p, step| p.int(step)).text(")");
    }
    if op.result_count(ir) > 0 {
        p.text(" reduce (").join(", ", op.reductions(ir), |p, kind| p.constrained(kind.attr(), REDUCTION));
        p.text(") -> (").value_types(op.iter_results(ir)).text(")");
    }
    print_body(*op, ir, p, op.body(ir));
    p.attr_dict(op, &SHOWN);
}
