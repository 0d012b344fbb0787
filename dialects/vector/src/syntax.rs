//! The syntax that formats cannot express.

use terrace_api::prelude::*;

use crate::*;

/// Reads `%a` into the first field, `, %b` into the second, and so on.
fn parse_operands(p: &mut OpParser<'_>, fields: &[Field]) -> Result {
    for (position, &field) in fields.iter().enumerate() {
        if position > 0 {
            p.expect(",")?;
        }
        p.field(field)?;
    }
    Ok(())
}

/// Reads `, %a` if it is there, and says whether it was.
fn parse_trailing_operand(p: &mut OpParser<'_>, field: Field) -> Result<bool> {
    if !p.eat(",") {
        return Ok(false);
    }
    let operand = p.operand()?;
    p.set_operands(field, &[operand]);
    Ok(true)
}

/// Reads `{attributes} : type, type` for two fields.
fn parse_two_types(p: &mut OpParser<'_>, fields: [Field; 2]) -> Result<[Type; 2]> {
    p.attr_dict()?;
    let first = p.colon_type()?;
    p.expect(",")?;
    let types = [first, p.ty()?];
    fields.into_iter().zip(types).for_each(|(field, ty)| p.set_type(field, ty));
    Ok(types)
}

const CONTRACTION_FIELDS: [Field; 3] =
    [ContractionOp::INDEXING_MAPS, ContractionOp::ITERATOR_TYPES, ContractionOp::KIND];

/// The list of iterator types, in which each may be written as a string.
fn read_iterator_types(list: Attr) -> Result<Attr> {
    let read = |&item: &Attr| match item.as_name().map(Name::bytes) {
        Some(b"parallel") => Ok(IteratorType::Parallel.attr()),
        Some(b"reduction") => Ok(IteratorType::Reduction.attr()),
        _ if IteratorType::from_attr(item).is_some() => Ok(item),
        _ => Err(error!("an iterator type must be \"parallel\" or \"reduction\", but is {item}")),
    };
    let Some(items) = list.as_array() else { bail!("'iterator_types' must be an array, but is {list}") };
    Ok(Attr::array(&items.iter().map(read).collect::<Result<SmallVec<[_; 8]>>>()?))
}

pub fn parse_contract(p: &mut OpParser<'_>) -> Result {
    let leading = p.attr()?;
    let Some(entries) = leading.as_dictionary() else {
        bail!("needs a dictionary with its 'indexing_maps' and 'iterator_types', not {leading}")
    };
    let mut entries = SmallVec::<[_; 4]>::from_slice(entries);
    let Some((_, iterators)) = entries.iter_mut().find(|(name, _)| name.bytes() == b"iterator_types") else {
        bail!("attribute 'iterator_types' is missing")
    };
    *iterators = read_iterator_types(*iterators)?;
    parse_operands(p, &[ContractionOp::LHS, ContractionOp::RHS, ContractionOp::ACC])?;
    parse_two_types(p, [ContractionOp::LHS, ContractionOp::RHS])?;
    // Files often list the type of the accumulator too, though it is that of the result.
    while p.eat(",") {
        p.ty()?;
    }
    let spec = p.spec_mut();
    entries.extend_from_slice(spec.discardable.as_dictionary().unwrap_or_default());
    spec.set_attrs(entries);
    p.expect("into")?;
    p.field_types(ContractionOp::RESULT)
}

pub fn print_contract(op: ContractionOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let spell = |iterator| {
        Name::new(if iterator == IteratorType::Parallel { "parallel" } else { "reduction" }).attr()
    };
    let mut leading: SmallVec<[_; 3]> = op.inherent_attrs(ir).collect();
    for (_, iterators) in leading.iter_mut().filter(|(name, _)| name.bytes() == b"iterator_types") {
        *iterators = Attr::array_of(op.iterator_types(ir).map(spell));
    }
    p.text(" ").attr(Attr::dictionary(leading)).text(" ").operands(op.iter_operands(ir));
    p.attr_dict(op, &CONTRACTION_FIELDS).text(" : ").value_types([op.lhs(ir), op.rhs(ir)]);
    p.text(" into ").value_types([op.result(ir)]);
}

pub fn parse_outer_product(p: &mut OpParser<'_>) -> Result {
    parse_operands(p, &[OuterProductOp::LHS, OuterProductOp::RHS])?;
    parse_trailing_operand(p, OuterProductOp::ACC)?;
    let [lhs, rhs] = parse_two_types(p, [OuterProductOp::LHS, OuterProductOp::RHS])?;
    let result = verify::compute::outer_product_type(lhs, rhs)?;
    p.set_type(OuterProductOp::ACC, result);
    p.set_type(OuterProductOp::RESULT, result);
    Ok(())
}

pub fn print_outer_product(op: OuterProductOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    // The kind says only how to combine with the accumulator.
    let hidden: &[Field] = if op.acc(ir).is_some() { &[] } else { &[OuterProductOp::KIND] };
    p.text(" ").operands(op.iter_operands(ir)).attr_dict(op, hidden);
    p.text(" : ").value_types([op.lhs(ir), op.rhs(ir)]);
}

/// Reads `%base[%i, %j]`.
fn parse_slice<T: Transfer>(p: &mut OpParser<'_>) -> Result {
    p.field(T::BASE_FIELD)?;
    p.operands_between("[", "]").map(|indices| p.set_operands(T::INDICES_FIELD, &indices))
}

/// Fills in what the text of a transfer may leave out.
fn complete_transfer<T: Transfer>(p: &mut OpParser<'_>, base: Type, vector: Type, has_mask: bool) -> Result {
    ensure!(
        base.is_ranked_memref() || base.is_ranked_tensor(),
        "needs a ranked memref or tensor, not {base}"
    );
    ensure!(vector.is_vector(), "needs a vector, not {vector}");
    let given = p.attr_so_far(T::MAP_FIELD).and_then(Attr::as_affine_map);
    let Some(map) = given.or_else(|| default_transfer_map(base, vector)) else {
        bail!("needs a 'permutation_map' to relate the dimensions of {vector} to those of {base}")
    };
    p.set_attr(T::MAP_FIELD, Attr::affine_map(map));
    if p.attr_so_far(T::IN_BOUNDS_FIELD).is_none() {
        p.set_attr(T::IN_BOUNDS_FIELD, Attr::array_of(map.results().iter().map(|_| Attr::bool(false))));
    }
    if has_mask {
        verify::memory::transfer_map(base, vector, map)?;
        p.set_type(T::MASK_FIELD, transfer_mask_type(vector, map));
    }
    Ok(())
}

/// Writes `%base[%i, %j], %rest {attributes} : `.
fn print_transfer<T: Transfer>(transfer: T, ir: &Ir, p: &mut OpPrinter<'_>) {
    let op: Op = transfer.into();
    let indices = op.range_of(ir, T::INDICES_FIELD);
    p.text(" ").operands(op.operands_in(ir, 0..indices.start));
    p.text("[").operands(op.operands_in(ir, indices.clone())).text("]");
    for operand in op.iter_operands(ir).skip(indices.end) {
        p.text(", ").operand(operand);
    }
    let mut implied = SmallVec::<[Field; 2]>::new();
    implied.extend(transfer.transfer_map(ir).is_minor_identity().then_some(T::MAP_FIELD));
    implied.extend((!transfer.in_bounds_flags(ir).contains(&true)).then_some(T::IN_BOUNDS_FIELD));
    p.attr_dict(op, &implied).text(" : ");
}

pub fn parse_transfer_read(p: &mut OpParser<'_>) -> Result {
    parse_slice::<TransferReadOp>(p)?;
    p.expect(",")?;
    p.field(TransferReadOp::PADDING)?;
    let has_mask = parse_trailing_operand(p, TransferReadOp::MASK)?;
    let [base, vector] = parse_two_types(p, [TransferReadOp::BASE, TransferReadOp::VECTOR])?;
    complete_transfer::<TransferReadOp>(p, base, vector, has_mask)
}

pub fn print_transfer_read(op: TransferReadOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_transfer(op, ir, p);
    p.value_types([op.base(ir), op.vector(ir)]);
}

pub fn parse_transfer_write(p: &mut OpParser<'_>) -> Result {
    p.field(TransferWriteOp::VALUE_TO_STORE)?;
    p.expect(",")?;
    parse_slice::<TransferWriteOp>(p)?;
    let has_mask = parse_trailing_operand(p, TransferWriteOp::MASK)?;
    let [vector, base] = parse_two_types(p, [TransferWriteOp::VALUE_TO_STORE, TransferWriteOp::BASE])?;
    p.set_types(TransferWriteOp::RESULT, base.is_tensor().then_some(base).as_slice());
    complete_transfer::<TransferWriteOp>(p, base, vector, has_mask)
}

pub fn print_transfer_write(op: TransferWriteOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_transfer(op, ir, p);
    p.value_types([op.value_to_store(ir), op.base(ir)]);
}

pub fn parse_mask(p: &mut OpParser<'_>) -> Result {
    p.field(MaskOp::MASK)?;
    let has_passthru = parse_trailing_operand(p, MaskOp::PASSTHRU)?;
    let region = p.region(MaskOp::MASK_REGION, &[])?;
    let mut b = p.builder();
    let only_op = region.entry(&b).and_then(|block| block.only_op(&b));
    if let Some(masked) = only_op.filter(|op| !op.has(&b, Traits::Terminator)) {
        b.point = InsertPoint::End(masked.parent_block(&b));
        let results = masked.results(&b);
        YieldOp::build(&mut b, &results);
    }
    p.ensure_terminator(region);
    p.attr_dict()?;
    p.expect(":")?;
    p.field_types(MaskOp::MASK)?;
    let results = p.optional_arrow_types()?;
    p.set_types(MaskOp::OUTPUTS, &results);
    match results.first() {
        Some(&first) => p.set_type(MaskOp::PASSTHRU, first),
        None => ensure!(!has_passthru, "has a passthru, so it needs a result"),
    }
    Ok(())
}

pub fn print_mask(op: MaskOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    p.text(" ").operands(op.iter_operands(ir)).text(" { ");
    if let Some(first) = op.mask_region(ir).ops(ir).next() {
        p.op_without_results(first);
    }
    p.text(" }").attr_dict(op, &[]).text(" : ").value_types([op.mask(ir)]);
    match op.result_count(ir) {
        0 => p,
        1 => p.text(" -> ").value_types(op.iter_results(ir)),
        _ => p.text(" -> (").value_types(op.iter_results(ir)).text(")"),
    };
}
