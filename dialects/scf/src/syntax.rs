use terrace_api::prelude::*;

use crate::{ExecuteRegionOp, ForOp, ForallOp, IfOp, InParallelOp, IndexSwitchOp, ParallelOp, WhileOp};

pub fn parse_execute_region(p: &mut OpParser<'_>) -> Result {
    let types = p.optional_arrow_types()?;
    p.set_types(ExecuteRegionOp::OUTPUTS, &types);
    parse_flag(p, "no_inline", ExecuteRegionOp::NO_INLINE);
    p.region(ExecuteRegionOp::BODY, &[])?;
    p.attr_dict()
}

pub fn print_execute_region(op: ExecuteRegionOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.optional_arrow_types(&op.result_types(ir)).text(if op.no_inline(ir) { " no_inline " } else { " " });
    p.region(op.body(ir), RegionStyle::body(true)).attr_dict(op, &[ExecuteRegionOp::NO_INLINE]);
}

pub fn parse_if(p: &mut OpParser<'_>) -> Result {
    p.field(IfOp::CONDITION)?;
    let types = p.optional_arrow_types()?;
    p.set_types(IfOp::OUTPUTS, &types);
    parse_body(p, IfOp::THEN_REGION, &[])?;
    if p.eat("else") {
        parse_body(p, IfOp::ELSE_REGION, &[])?;
    }
    p.attr_dict()
}

pub fn print_if(op: IfOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" ").operand(op.condition(ir));
    let style = print_results(*op, ir, p);
    p.text(" ").region(op.then_region(ir), style);
    if !op.else_region(ir).is_empty(ir) {
        p.text(" else ").region(op.else_region(ir), style);
    }
    p.attr_dict(op, &[]);
}

/// `case 1 {...}`, each on a new line.
pub const SWITCH_CASES: Directive = Directive {
    parse: |p, _| {
        let mut cases = Vec::new();
        while p.eat("case") {
            cases.push(p.integer()?);
            p.region(IndexSwitchOp::CASE_REGIONS, &[])?;
        }
        p.set_attr(IndexSwitchOp::CASES, Attr::i64_array(&cases));
        Ok(())
    },
    print: |op, ir, p, _| {
        for (&case, region) in IndexSwitchOp::assume(op).cases(ir).iter().zip(op.regions(ir).skip(1)) {
            p.newline().text("case ").int(case).text(" ").region(region, RegionStyle::body(true));
        }
    },
};

pub fn parse_for(p: &mut OpParser<'_>) -> Result {
    parse_flag(p, "unsigned", ForOp::UNSIGNED_CMP);
    let mut arguments: Arguments<'_> = smallvec![p.argument_of_type(Type::INDEX)?];
    for (word, field) in [("=", ForOp::LOWER_BOUND), ("to", ForOp::UPPER_BOUND), ("step", ForOp::STEP)] {
        p.expect(word)?;
        p.field(field)?;
    }
    if p.eat("iter_args") {
        parse_carried(p, &mut arguments, ForOp::INITS, ForOp::OUTPUTS)?;
    }
    if p.eat(":") {
        arguments[0].ty = p.ty()?;
    }
    p.set_type(ForOp::LOWER_BOUND, arguments[0].ty);
    parse_body(p, ForOp::BODY, &arguments)?;
    p.attr_dict()
}

pub fn print_for(op: ForOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let counter = op.induction_variable(ir);
    p.text(if op.unsigned_cmp(ir) { " unsigned " } else { " " }).operand(counter);
    p.text(" = ").operand(op.lower_bound(ir)).text(" to ").operand(op.upper_bound(ir));
    p.text(" step ").operand(op.step(ir));
    print_inits(p, " iter_args", &op.block(ir).arguments(ir)[1..], &op.inits(ir));
    let style = print_results(*op, ir, p);
    if counter.ty(ir) != Type::INDEX {
        p.text("  : ").ty(counter.ty(ir));
    }
    p.text(" ").region(op.body(ir), style).attr_dict(op, &[ForOp::UNSIGNED_CMP]);
}

pub fn parse_while(p: &mut OpParser<'_>) -> Result {
    let (mut arguments, inits) = if p.at("(") { p.assignments()? } else { Default::default() };
    p.expect(":")?;
    let offset = p.offset();
    let (inputs, results) = p.function_type()?;
    if inputs.len() != inits.len() {
        let message = format!("the loop carries {} values, but has {} types", inits.len(), inputs.len());
        return Err(p.error_at(offset, message));
    }
    arguments.iter_mut().zip(&inputs).for_each(|(argument, &ty)| argument.ty = ty);
    p.set_operands(WhileOp::INITS, &inits);
    p.set_types(WhileOp::INITS, &inputs);
    p.set_types(WhileOp::OUTPUTS, &results);
    p.region(WhileOp::BEFORE, &arguments)?;
    p.expect("do")?;
    p.region(WhileOp::AFTER, &[])?;
    p.attr_dict_with_keyword()
}

pub fn print_while(op: WhileOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_inits(p, " ", &op.before(ir).arguments(ir), &op.inits(ir));
    p.text(" : ").function_type(&op.operand_types(ir), &op.result_types(ir));
    p.text(" ").region(op.before(ir), RegionStyle::body(true));
    p.text(" do ").region(op.after(ir), RegionStyle::FULL).attr_dict_with_keyword(op, &[]);
}

/// What comes before the lower bounds, the upper bounds and the steps of a grid.
const RANGE_WORDS: [&str; 3] = ["=", "to", "step"];

pub fn parse_parallel(p: &mut OpParser<'_>) -> Result {
    let counters = parse_counters(p)?;
    for (word, field) in RANGE_WORDS.into_iter().zip(ParallelOp::RANGES) {
        p.expect(word)?;
        let operands = p.operands_between("(", ")")?;
        p.set_operands(field, &operands);
    }
    let inits = if p.eat("init") { p.operands_between("(", ")")? } else { ValueRefs::new() };
    let types = p.optional_arrow_types()?;
    ensure!(inits.len() == types.len(), "has {} initial values, but {} results", inits.len(), types.len());
    p.set_operands(ParallelOp::INITS, &inits);
    p.set_types(ParallelOp::INITS, &types);
    p.set_types(ParallelOp::OUTPUTS, &types);
    parse_body(p, ParallelOp::BODY, &counters)?;
    p.attr_dict()
}

pub fn print_parallel(op: ParallelOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" (").operands(op.block(ir).iter_arguments(ir)).text(")");
    for (word, field) in RANGE_WORDS.into_iter().zip(ParallelOp::RANGES) {
        p.text(" ").text(word).text(" (").field(op, field).text(")");
    }
    if op.result_count(ir) > 0 {
        p.text(" init (").field(op, ParallelOp::INITS).text(")").arrow_types(&op.result_types(ir));
    }
    p.text(" ").region(op.body(ir), RegionStyle::body(true)).attr_dict(op, &[]);
}

pub fn parse_forall(p: &mut OpParser<'_>) -> Result {
    let mut arguments = parse_counters(p)?;
    if p.eat("in") {
        let [lower_bounds, upper_bounds, steps] = ForallOp::RANGES;
        p.mixed_list_field("(", ")", upper_bounds.dynamics, upper_bounds.statics)?;
        p.set_attr(lower_bounds.statics, Attr::i64_array(&vec![0; arguments.len()]));
        p.set_attr(steps.statics, Attr::i64_array(&vec![1; arguments.len()]));
    } else {
        for (word, list) in RANGE_WORDS.into_iter().zip(ForallOp::RANGES) {
            p.expect(word)?;
            p.mixed_list_field("(", ")", list.dynamics, list.statics)?;
        }
    }
    if p.eat("shared_outs") {
        parse_carried(p, &mut arguments, ForallOp::INITS, ForallOp::OUTPUTS)?;
    }
    let body = parse_body(p, ForallOp::BODY, &arguments)?;
    // An implicit terminator is made without a block, which this one needs.
    let mut b = p.builder();
    let exit = body.entry(&b).and_then(|block| block.last_op(&b)?.cast::<InParallelOp>(&b));
    if let Some(writes) = exit.and_then(|exit| exit.get_region(&b, 0)).filter(|writes| writes.is_empty(&b)) {
        b.append_block(writes, &[]);
    }
    p.attr_dict()
}

pub fn print_forall(op: ForallOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let arguments = op.block(ir).arguments(ir);
    let (counters, shared) = arguments.split_at(op.rank(ir));
    p.text(" (").operands(counters.iter().copied()).text(")");
    let mut print_list = |word: &str, list: MixedList| {
        p.text(" ").text(word).text(" (");
        p.mixed_list(list.numbers(ir, op), op.iter_values_of(ir, list.dynamics)).text(")");
    };
    if op.is_normalized(ir) {
        print_list("in", ForallOp::RANGES[1]);
    } else {
        RANGE_WORDS.into_iter().zip(ForallOp::RANGES).for_each(|(word, list)| print_list(word, list));
    }
    print_inits(p, " shared_outs", shared, &op.inits(ir));
    let style = print_results(*op, ir, p);
    p.text(" ").region(op.body(ir), style).attr_dict(op, &ForallOp::RANGES.map(|list| list.statics));
}

pub fn parse_in_parallel(p: &mut OpParser<'_>) -> Result {
    parse_body(p, InParallelOp::BODY, &[])?;
    p.attr_dict()
}

pub fn print_in_parallel(op: InParallelOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" ").region(op.body(ir), RegionStyle::body(false)).attr_dict(op, &[]);
}

type Arguments<'a> = SmallVec<[Argument<'a>; 2]>;

fn parse_flag(p: &mut OpParser<'_>, keyword: &str, field: Field) {
    if p.eat(keyword) {
        p.set_attr(field, Attr::UNIT);
    }
}

/// A region whose block and terminator may be left out.
fn parse_body<'a>(p: &mut OpParser<'a>, field: Field, arguments: &[Argument<'a>]) -> Result<Region> {
    let region = p.region(field, arguments)?;
    p.ensure_terminator(region);
    Ok(region)
}

/// `(%i, %j)`
fn parse_counters<'a>(p: &mut OpParser<'a>) -> Result<Arguments<'a>> {
    Ok(p.list("(", ")", |p| p.argument_of_type(Type::INDEX))?.into())
}

/// `(%argument = %init, ...) -> (type, ...)`
fn parse_carried<'a>(
    p: &mut OpParser<'a>,
    arguments: &mut Arguments<'a>,
    inits: Field,
    results: Field,
) -> Result {
    let (carried, operands) = p.assignments()?;
    p.expect("->")?;
    let types = p.function_results()?;
    ensure!(
        carried.len() == types.len(),
        "carries {} values, but has {} results",
        carried.len(),
        types.len()
    );
    for (mut argument, &ty) in carried.into_iter().zip(&types) {
        argument.ty = ty;
        arguments.push(argument);
    }
    p.set_operands(inits, &operands);
    p.set_types(inits, &types);
    p.set_types(results, &types);
    Ok(())
}

fn print_inits(p: &mut OpPrinter<'_>, prefix: &str, arguments: &[Value], inits: &[Value]) {
    if !inits.is_empty() {
        p.text(prefix).assignments(arguments, inits);
    }
}

/// Writes ` -> (type, ...)` if there are results. Only then are the op's terminators worth showing.
fn print_results(op: Op, ir: &Ir, p: &mut OpPrinter<'_>) -> RegionStyle {
    let has_results = op.result_count(ir) > 0;
    if has_results {
        p.text(" -> (").value_types(op.iter_results(ir)).text(")");
    }
    RegionStyle::body(has_results)
}
