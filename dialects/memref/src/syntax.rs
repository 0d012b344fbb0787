use terrace_api::prelude::*;

use crate::{AllocaScopeOp, DmaStartOp, ExtractStridedMetadataOp, GlobalOp, LocalityAttr};

pub fn parse_alloca_scope(p: &mut OpParser<'_>) -> Result {
    let types = p.optional_arrow_types()?;
    p.set_types(AllocaScopeOp::OUTPUTS, &types);
    let body = p.region(AllocaScopeOp::BODY, &[])?;
    p.ensure_terminator(body);
    p.attr_dict()
}

pub fn print_alloca_scope(op: AllocaScopeOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let has_results = op.result_count(ir) > 0;
    p.text(" ");
    if has_results {
        p.text(" -> (").value_types(op.iter_results(ir)).text(")");
    }
    p.text(" ").region(op.body(ir), RegionStyle::body(has_results)).attr_dict(op, &[]);
}

/// The tensor type of a global's initial value.
fn initializer_type(memref: Type) -> Type {
    Type::tensor(memref.shape().unwrap_or_default(), memref.element_or_self())
}

pub fn parse_global(p: &mut OpParser<'_>) -> Result {
    p.optional_field(GlobalOp::SYM_VISIBILITY)?;
    let is_constant = p.eat("constant");
    p.set_attr(GlobalOp::CONSTANT, is_constant.then_some(Attr::UNIT));
    p.field(GlobalOp::SYM_NAME)?;
    let ty = p.colon_type()?;
    ensure!(ty.is_memref() && ty.has_static_shape(), "a global must be a memref of static shape, not {ty}");
    p.set_attr(GlobalOp::TYPE, Attr::from_type(ty));
    if p.eat("=") {
        let is_uninitialized = p.eat("uninitialized");
        let value = if is_uninitialized { Attr::UNIT } else { p.attr_of_type(initializer_type(ty))? };
        ensure!(is_uninitialized || value.is_elements(), "expected elements or 'uninitialized', not {value}");
        p.set_attr(GlobalOp::INITIAL_VALUE, value);
    }
    p.attr_dict()
}

pub fn print_global(op: GlobalOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    if op.sym_visibility(ir).is_some() {
        p.text(" ").field(op, GlobalOp::SYM_VISIBILITY);
    }
    if op.constant(ir) {
        p.text(" constant");
    }
    p.text(" ").symbol_name(op.sym_name(ir)).text(" : ").field(op, GlobalOp::TYPE);
    match op.initial_value(ir) {
        Some(Attr::UNIT) => _ = p.text(" = uninitialized"),
        Some(value) => _ = p.text(" = ").attr_without_type(value),
        None => {}
    }
    let shown = [
        GlobalOp::SYM_NAME,
        GlobalOp::SYM_VISIBILITY,
        GlobalOp::TYPE,
        GlobalOp::INITIAL_VALUE,
        GlobalOp::CONSTANT,
    ];
    p.attr_dict(op, &shown);
}

/// A region that always shows its terminator.
pub const ATOMIC_BODY: Directive = Directive {
    parse: |p, fields| p.region(fields[0], &[]).map(drop),
    print: |op, ir, p, _| _ = p.region(op.region(ir, 0), RegionStyle::FULL),
};

/// `read, locality<3>, data`, for the attributes that say whether to write, how local, and whether it is data.
pub const PREFETCH_HINTS: Directive = Directive {
    parse: |p, fields| {
        parse_choice(p, fields[0], "read", "write")?;
        [",", "locality", "<"].into_iter().try_for_each(|token| p.expect(token))?;
        p.field(fields[1])?;
        [">", ","].into_iter().try_for_each(|token| p.expect(token))?;
        parse_choice(p, fields[2], "instr", "data")
    },
    print: |op, ir, p, fields| {
        let [is_write, locality, is_data] = [0, 1, 2].map(|index| op.required_attr_of(ir, fields[index]));
        p.text(if BoolAttr::read(is_write) { "write" } else { "read" });
        p.text(", locality<").int(LocalityAttr::read(locality));
        p.text(if BoolAttr::read(is_data) { ">, data" } else { ">, instr" });
    },
};

fn parse_choice(p: &mut OpParser<'_>, field: Field, if_false: &str, if_true: &str) -> Result {
    let value = p.eat(if_true);
    if !value && !p.eat(if_false) {
        return Err(p.expected(format_args!("'{if_false}' or '{if_true}'")));
    }
    p.set_attr(field, Attr::bool(value));
    Ok(())
}

/// An affine map without `affine_map<>` around it.
pub const BARE_MAP: Directive = Directive {
    parse: |p, fields| {
        let map = AffineMap::parse(p)?;
        p.set_attr(fields[0], Attr::affine_map(map));
        Ok(())
    },
    print: |op, ir, p, fields| AffineMapAttr::read(op.required_attr_of(ir, fields[0])).write(&mut p.out),
};

pub fn parse_dma_start(p: &mut OpParser<'_>) -> Result {
    let (mut operands, mut memrefs) = (ValueRefs::new(), SmallVec::<[usize; 3]>::new());
    for is_tag in [false, false, true] {
        if is_tag {
            operands.push(p.operand()?);
            p.expect(",")?;
        }
        memrefs.push(operands.len());
        operands.push(p.operand()?);
        operands.extend(p.operands_between("[", "]")?);
        if !is_tag {
            p.expect(",")?;
        }
    }
    if p.eat(",") {
        let strides = p.operand_list()?;
        ensure!(strides.len() == 2, "a stride comes with the number of elements for each stride");
        operands.extend(strides);
    }
    p.attr_dict()?;
    p.expect(":")?;
    let listed = p.types()?;
    ensure!(listed.len() == 3, "needs the types of the source, the destination and the tag");
    let mut types: Types = smallvec![Type::INDEX; operands.len()];
    memrefs.into_iter().zip(listed).for_each(|(position, ty)| types[position] = ty);
    p.set_operands(DmaStartOp::ARGUMENTS, &operands);
    p.set_types(DmaStartOp::ARGUMENTS, &types);
    Ok(())
}

pub fn print_dma_start(op: DmaStartOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let mut operands = op.iter_operands(ir);
    let mut memrefs = Values::new();
    for is_tag in [false, false, true] {
        if is_tag {
            p.text(" ").operands(operands.next()).text(",");
        }
        let Some(memref) = operands.next() else { break };
        let indices = operands.by_ref().take(memref.ty(ir).rank().unwrap_or(0));
        p.text(" ").operand(memref).text("[").operands(indices).text(if is_tag { "]" } else { "]," });
        memrefs.push(memref);
    }
    operands.for_each(|stride| _ = p.text(", ").operand(stride));
    p.attr_dict(op, &[]).text(" : ").value_types(memrefs);
}

pub fn parse_metadata(p: &mut OpParser<'_>) -> Result {
    p.field(ExtractStridedMetadataOp::SOURCE)?;
    p.expect(":")?;
    p.field_types(ExtractStridedMetadataOp::SOURCE)?;
    p.expect("->")?;
    let types = p.types()?;
    let [base, offset, ref rest @ ..] = types[..] else { bail!("gives at least a buffer and an offset") };
    let (sizes, strides) = rest.split_at(rest.len() / 2);
    p.set_type(ExtractStridedMetadataOp::BASE_BUFFER, base);
    p.set_type(ExtractStridedMetadataOp::OFFSET, offset);
    p.set_types(ExtractStridedMetadataOp::SIZES, sizes);
    p.set_types(ExtractStridedMetadataOp::STRIDES, strides);
    p.attr_dict()
}

pub fn print_metadata(op: ExtractStridedMetadataOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    let source = op.source(ir);
    p.text(" ").operand(source).text(" : ").value_types([source]);
    p.text(" -> ").value_types(op.iter_results(ir)).attr_dict(op, &[]);
}

pub fn name_metadata(op: ExtractStridedMetadataOp, ir: &Ir, namer: &mut Namer<'_>) {
    namer.name(op.base_buffer(ir), "base_buffer");
    namer.name(op.offset(ir), "offset");
    if let (Some(&size), Some(&stride)) = (op.sizes(ir).first(), op.strides(ir).first()) {
        namer.name(size, "sizes");
        namer.name(stride, "strides");
    }
}
