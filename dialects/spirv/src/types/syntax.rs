//! The text of the types.

use std::cell::RefCell;

use terrace_api::prelude::*;

use super::*;

/// Reads `4 x 8 x`, with exactly `N` sizes.
fn parse_sizes<const N: usize>(p: &mut Parser<'_>, wanted: &str) -> Result<[u32; N]> {
    let (start, sizes) = (p.offset(), p.dimensions(false, true)?);
    let sizes: Option<Vec<u32>> = sizes.into_iter().map(|size| size.try_into().ok()).collect();
    let sizes = sizes.ok_or_else(|| p.error_at(start, format!("a size can be at most {}", u32::MAX)))?;
    sizes.try_into().map_err(|_| p.error_at(start, format!("expected {wanted}")))
}

/// Reads `, stride=4>` or just `>`.
fn parse_stride_to_end(p: &mut Parser<'_>) -> Result<u32> {
    let mut stride = 0;
    if p.eat(",") {
        p.expect("stride")?;
        p.expect("=")?;
        let start = p.offset();
        stride = p.integer()?;
        if stride == 0 {
            return Err(p.error_at(start, "a stride must be positive"));
        }
    }
    p.expect(">").map(|()| stride)
}

fn print_stride_to_end(p: &mut AttrPrinter<'_>, stride: u32) {
    if stride != 0 {
        p.text(", stride=").int(stride);
    }
    p.text(">");
}

pub fn parse_array(p: &mut Parser<'_>) -> Result<ArrayType> {
    p.expect("<")?;
    if p.peek() == b'@' {
        let length = p.symbol()?;
        p.expect("x")?;
        return Ok(ArrayType::specialized(p.ty()?, length, parse_stride_to_end(p)?));
    }
    let [length] = parse_sizes(p, "the length of the array")?;
    Ok(ArrayType::fixed(p.ty()?, length, parse_stride_to_end(p)?))
}

pub fn print_array(ty: ArrayType, p: &mut AttrPrinter<'_>) {
    match ty.length_symbol() {
        Some(length) => p.text("<").symbol_name(length),
        None => p.text("<").int(ty.length()),
    };
    print_stride_to_end(p.text(" x ").ty(ty.element()), ty.stride());
}

pub fn parse_runtime_array(p: &mut Parser<'_>) -> Result<RuntimeArrayType> {
    p.expect("<")?;
    Ok(RuntimeArrayType::new(p.ty()?, parse_stride_to_end(p)?))
}

pub fn print_runtime_array(ty: RuntimeArrayType, p: &mut AttrPrinter<'_>) {
    print_stride_to_end(p.text("<").ty(ty.element()), ty.stride());
}

pub fn parse_matrix(p: &mut Parser<'_>) -> Result<MatrixType> {
    p.expect("<")?;
    let ([columns], column) = (parse_sizes(p, "the number of columns")?, p.ty()?);
    p.expect(">").map(|()| MatrixType::new(column, columns))
}

pub fn print_matrix(ty: MatrixType, p: &mut AttrPrinter<'_>) {
    p.text("<").int(ty.columns()).text(" x ").ty(ty.column()).text(">");
}

pub fn parse_cooperative_matrix(p: &mut Parser<'_>) -> Result<CooperativeMatrixType> {
    p.expect("<")?;
    let ([rows, columns], element) = (parse_sizes(p, "the numbers of rows and columns")?, p.ty()?);
    let scope = p.expect(",").and_then(|()| Scope::parse(p))?;
    let usage = p.expect(",").and_then(|()| CooperativeMatrixUse::parse(p))?;
    p.expect(">").map(|()| CooperativeMatrixType::new(element, rows, columns, scope, usage))
}

pub fn print_cooperative_matrix(ty: CooperativeMatrixType, p: &mut AttrPrinter<'_>) {
    p.text("<").int(ty.rows()).text("x").int(ty.columns()).text("x").ty(ty.element());
    ty.scope().print(p.text(", "));
    ty.usage().print(p.text(", "));
    p.text(">");
}

pub fn parse_tensor(p: &mut Parser<'_>) -> Result<TensorArmType> {
    p.expect("<")?;
    let tensor = if p.eat("*") {
        if p.peek() != b'x' {
            return Err(p.expected("'x' after '*'"));
        }
        p.advance(1);
        Type::unranked_tensor(p.ty()?)
    } else {
        Type::tensor(&p.dimensions(true, true)?, p.ty()?)
    };
    p.expect(">").map(|()| TensorArmType::new(tensor))
}

pub fn print_tensor(ty: TensorArmType, p: &mut AttrPrinter<'_>) {
    match ty.shape() {
        Some(shape) => p.text("<").join("x", shape, |p, &size| p.size(size)),
        None => p.text("<*"),
    };
    p.text("x").ty(ty.element_or_self()).text(">");
}

thread_local! {
    /// The identified structs whose members are being read, which alone may be mentioned without their body.
    static OPEN_STRUCTS: RefCell<Vec<StructType>> = const { RefCell::new(Vec::new()) };
}

pub fn parse_struct(p: &mut Parser<'_>) -> Result<StructType> {
    p.expect("<")?;
    let ty = if p.peek() == b'(' { StructType::literal(&parse_body(p)?) } else { parse_identified(p)? };
    p.expect(">").map(|()| ty)
}

fn parse_identified(p: &mut Parser<'_>) -> Result<StructType> {
    let (start, name) = (p.offset(), Name::new(p.keyword_or_string()?));
    let ty = StructType::identified(name, p.env().id());
    let fault = match (p.eat(","), OPEN_STRUCTS.with_borrow(|open| open.contains(&ty))) {
        (false, true) => return Ok(ty),
        (false, false) => "needs its members, unless it is mentioned among them",
        (true, true) => "is defined again among its own members",
        (true, false) => {
            OPEN_STRUCTS.with_borrow_mut(|open| open.push(ty));
            let body = parse_body(p);
            OPEN_STRUCTS.with_borrow_mut(Vec::pop);
            if ty.set_body(&body?) {
                return Ok(ty);
            }
            "is defined differently elsewhere"
        }
    };
    Err(p.error_at(start, format!("the struct '{name}' {fault}")))
}

/// Reads `(f32 [0, NonWritable], i32 [4]), Block`.
fn parse_body(p: &mut Parser<'_>) -> Result<StructBody> {
    let (start, mut body) = (p.offset(), StructBody::default());
    p.delimited("(", ")", |p| {
        let (member, mut is_first) = (body.members.len() as u32, true);
        body.members.push(p.ty()?);
        if p.peek() != b'[' {
            return Ok(());
        }
        p.delimited("[", "]", |p| {
            if std::mem::take(&mut is_first) && p.at_integer() {
                body.offsets.push(p.integer()?);
            } else {
                body.member_decorations.push((member, parse_decorated(p)?));
            }
            Ok(())
        })
    })?;
    if !body.offsets.is_empty() && body.offsets.len() != body.members.len() {
        return Err(p.error_at(start, "either all members have an offset or none has"));
    }
    while p.eat(",") {
        body.decorations.push(parse_decorated(p)?);
    }
    Ok(body)
}

fn parse_decorated(p: &mut Parser<'_>) -> Result<Decorated> {
    Ok(Decorated { decoration: Decoration::parse(p)?, value: p.eat("=").then(|| p.attr()).transpose()? })
}

pub fn print_struct(ty: StructType, p: &mut AttrPrinter<'_>) {
    p.text("<");
    match ty.name() {
        Some(name) => {
            _ = p.keyword_or_string(name.bytes()).unless_cyclic(*ty, |p| print_body(ty, p.text(", ")))
        }
        None => print_body(ty, p),
    }
    p.text(">");
}

fn print_body(ty: StructType, p: &mut AttrPrinter<'_>) {
    let (mut offsets, mut decorations) = (ty.offsets(), ty.member_decorations().peekable());
    p.text("(").join(", ", ty.members().iter().zip(0..), |p, (&member, position)| {
        p.ty(member);
        let mut is_open = offsets.next().map(|offset| p.text(" [").int(offset)).is_some();
        while let Some((_, decorated)) = decorations.next_if(|&(owner, _)| owner == position) {
            print_decorated(decorated, p.text(if is_open { ", " } else { " [" }));
            is_open = true;
        }
        p.text(if is_open { "]" } else { "" })
    });
    p.text(")");
    ty.decorations().for_each(|decorated| print_decorated(decorated, p.text(", ")));
}

fn print_decorated(Decorated { decoration, value }: Decorated, p: &mut AttrPrinter<'_>) {
    decoration.print(p);
    value.into_iter().for_each(|value| _ = p.text("=").attr_without_type(value));
}
