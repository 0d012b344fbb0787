use terrace_api::prelude::*;

use crate::{CoIterateOp, DisassembleOp, ExpandOp, IterSpaceType, IterateOp, PushBackOp, bit_set};

pub fn name_arrays(op: DisassembleOp, ir: &Ir, namer: &mut Namer<'_>) {
    let groups = [
        (DisassembleOp::LEVELS, "ret_levels"),
        (DisassembleOp::VALUES, "ret_values"),
        (DisassembleOp::LEVEL_LENGTHS, "lvl_lens"),
        (DisassembleOp::VALUE_LENGTH, "val_len"),
    ];
    for (field, name) in groups {
        op.iter_values_of(ir, field).take(1).for_each(|first| namer.name(first, name));
    }
}

pub fn name_grown_buffer(op: PushBackOp, ir: &Ir, namer: &mut Namer<'_>) {
    namer.name(op.new_buffer(ir), "outBuffer");
    namer.name(op.new_size(ir), "newSize");
}

pub fn name_workspace(op: ExpandOp, ir: &Ir, namer: &mut Namer<'_>) {
    for (result, name) in op.iter_results(ir).zip(["values", "filled", "added", "count"]) {
        namer.name(result, name);
    }
}

/// `1`, or `1 to 3` for several levels.
pub fn parse_level_range(cursor: &mut Cursor<'_>) -> Result<(u32, u32)> {
    let offset = cursor.offset();
    let start: u32 = cursor.integer()?;
    let end = if cursor.eat("to") { cursor.integer()? } else { start.saturating_add(1) };
    if end <= start {
        return Err(cursor.error_at(offset, format!("there are no levels from {start} to {end}")));
    }
    Ok((start, end))
}

pub fn print_level_range(p: &mut AttrPrinter<'_>, start: i64, end: i64) {
    p.int(start);
    if start.checked_add(1) != Some(end) {
        p.text(" to ").int(end);
    }
}

/// A range of levels in two index attributes.
pub const LEVEL_RANGE: Directive = Directive {
    parse: |p, fields| {
        let (start, end) = parse_level_range(p)?;
        p.set_attr(fields[0], Attr::index(start.into()));
        p.set_attr(fields[1], Attr::index(end.into()));
        Ok(())
    },
    print: |op, ir, p, fields| {
        let bound = |index: usize| IndexAttr::read(op.required_attr_of(ir, fields[index]));
        print_level_range(p, bound(0), bound(1));
    },
};

/// The fields that both loops have.
struct LoopFields {
    used_levels: Field,
    inits: Field,
    outputs: Field,
}

const ITERATE: LoopFields = LoopFields {
    used_levels: IterateOp::CRD_USED_LVLS,
    inits: IterateOp::INITS,
    outputs: IterateOp::OUTPUTS,
};
const COITERATE: LoopFields = LoopFields {
    used_levels: CoIterateOp::CRD_USED_LVLS,
    inits: CoIterateOp::INITS,
    outputs: CoIterateOp::OUTPUTS,
};

impl LoopFields {
    /// Reads `at(%i, _) iter_args(%sum = %zero) : SPACES -> f32`.
    ///
    /// Gives the arguments that come before the iterators, and the types of the spaces.
    fn parse<'a>(
        &self,
        p: &mut OpParser<'a>,
        spaces: impl FnOnce(&mut OpParser<'a>) -> Result<Types>,
    ) -> Result<(Vec<Argument<'a>>, Types)> {
        let mut coordinates = Vec::new();
        if p.eat("at") {
            coordinates = p.list("(", ")", parse_optional_argument)?;
        }
        p.set_attr(self.used_levels, Attr::i64(named_positions(&coordinates)?));
        let (mut arguments, inits) = if p.eat("iter_args") { p.assignments()? } else { Default::default() };
        p.expect(":")?;
        let spaces = spaces(p)?;
        let types = p.optional_arrow_types()?;
        ensure!(
            inits.len() == types.len(),
            "carries {} values, but has {} results",
            inits.len(),
            types.len()
        );
        p.set_operands(self.inits, &inits);
        p.set_types(self.inits, &types);
        p.set_types(self.outputs, &types);
        arguments.iter_mut().zip(&types).for_each(|(argument, &ty)| argument.ty = ty);
        arguments.extend(coordinates.into_iter().flatten());
        Ok((arguments, spaces))
    }

    /// Writes ` at(%i, _) iter_args(%sum = %zero) : `.
    fn print(&self, op: Op, ir: &Ir, p: &mut OpPrinter<'_>) {
        let (arguments, inits) = (op.region(ir, 0).arguments(ir), op.values_of(ir, self.inits));
        let used_levels = I64Attr::read(op.required_attr_of(ir, self.used_levels));
        if used_levels != 0 {
            let levels = IterSpaceType::cast(op.operand(ir, 0).ty(ir)).map_or(0, IterSpaceType::level_count);
            print_optional_arguments(p.text(" at("), levels, used_levels, arguments.iter().skip(inits.len()));
            p.text(")");
        }
        if !inits.is_empty() {
            p.text(" iter_args").assignments(&arguments, &inits);
        }
        p.text(" : ");
    }
}

/// `%name`, taken to be an index, or `_`.
fn parse_optional_argument<'a>(p: &mut OpParser<'a>) -> Result<Option<Argument<'a>>> {
    (!p.eat("_")).then(|| p.argument_of_type(Type::INDEX)).transpose()
}

fn named_positions(arguments: &[Option<Argument<'_>>]) -> Result<i64> {
    ensure!(
        arguments.len() <= bit_set::CAPACITY,
        "a loop has at most {} levels and spaces",
        bit_set::CAPACITY
    );
    Ok(arguments.iter().rev().fold(0, |set, argument| set << 1 | i64::from(argument.is_some())))
}

/// Writes `count` items: the next argument at each position in `named`, and `_` at the others.
fn print_optional_arguments<'a>(
    p: &mut OpPrinter<'_>,
    count: usize,
    named: i64,
    mut arguments: impl Iterator<Item = &'a Value>,
) {
    p.join(", ", 0..count.min(bit_set::CAPACITY), |p, position| {
        match bit_set::contains(named, position).then(|| arguments.next()).flatten() {
            Some(&argument) => p.operand(argument),
            None => p.text("_"),
        }
    });
}

fn iterator_type(space: Type) -> Result<Type> {
    let Some(space) = IterSpaceType::cast(space) else {
        bail!("loops over iteration spaces, but is given {space}")
    };
    Ok(*space.iterator())
}

pub fn parse_iterate(p: &mut OpParser<'_>) -> Result {
    let mut iterator = p.argument_of_type(Type::NONE)?;
    p.expect("in")?;
    p.field(IterateOp::SPACE)?;
    let (mut arguments, spaces) = ITERATE.parse(p, |p| Ok(smallvec![p.ty()?]))?;
    p.set_types(IterateOp::SPACE, &spaces);
    iterator.ty = iterator_type(spaces[0])?;
    arguments.push(iterator);
    let body = p.region(IterateOp::BODY, &arguments)?;
    p.ensure_terminator(body);
    p.attr_dict()
}

pub fn print_iterate(op: IterateOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" ").operands(op.body(ir).arguments(ir).last().copied()).text(" in ").operand(op.space(ir));
    ITERATE.print(*op, ir, p);
    p.ty(op.space(ir).ty(ir)).text(" ").optional_arrow_types(&op.result_types(ir)).text(" ");
    p.region(op.body(ir), RegionStyle::body(op.result_count(ir) > 0))
        .attr_dict(op, &[IterateOp::CRD_USED_LVLS]);
}

pub fn parse_coiterate(p: &mut OpParser<'_>) -> Result {
    let operands = p.operands_between("(", ")")?;
    p.set_operands(CoIterateOp::SPACES, &operands);
    let (shared, spaces) = COITERATE.parse(p, |p| p.parenthesized_types())?;
    p.set_types(CoIterateOp::SPACES, &spaces);
    let mut cases = Vec::new();
    while p.eat("case") {
        let mut iterators = Vec::new();
        p.separated(|p| parse_optional_argument(p).map(|iterator| iterators.push(iterator)))?;
        let (count, most) = (iterators.len(), spaces.len());
        ensure!(count <= most, "loops over {most} spaces, but a case lists {count}");
        cases.push(named_positions(&iterators)?);
        let mut arguments = shared.clone();
        for (iterator, &space) in iterators.into_iter().zip(&spaces) {
            let Some(mut iterator) = iterator else { continue };
            iterator.ty = iterator_type(space)?;
            arguments.push(iterator);
        }
        let region = p.region(CoIterateOp::CASE_REGIONS, &arguments)?;
        p.ensure_terminator(region);
    }
    p.set_attr(CoIterateOp::CASES, I64ArrayAttr::make(&cases));
    p.attr_dict()
}

pub fn print_coiterate(op: CoIterateOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let spaces = op.spaces(ir);
    p.text(" (").operands(spaces.iter().copied()).text(")");
    COITERATE.print(*op, ir, p);
    p.text("(").value_types(spaces.iter().copied()).text(")").optional_arrow_types(&op.result_types(ir));
    let shared = op.result_count(ir) + op.crd_used_lvls(ir).count_ones() as usize;
    for (case, region) in op.cases(ir).zip(op.regions(ir)) {
        print_optional_arguments(
            p.newline().text("case "),
            spaces.len(),
            case,
            region.arguments(ir).iter().skip(shared),
        );
        p.text(" ").region(region, RegionStyle::body(op.result_count(ir) > 0));
    }
    p.attr_dict(op, &[CoIterateOp::CRD_USED_LVLS, CoIterateOp::CASES]);
}
