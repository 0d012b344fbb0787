//! Functions, globals and aliases.

use terrace_api::prelude::*;

use super::{keyword_group, keyword_or, print_unless};
use crate::*;

/// A linkage, which is external unless it is there.
pub const LINKAGE: Directive = Directive {
    parse: |p, _| {
        let linkage = keyword_or(p, Linkage::External);
        p.set_attr(IFuncOp::LINKAGE, linkage);
        Ok(())
    },
    print: |op, ir, p, _| IFuncOp::assume(op).linkage(ir).print(p),
};

fn parse_comdat(p: &mut OpParser<'_>, field: Field) -> Result {
    let comdat = keyword_group(p, "comdat", |p| p.constrained(SymbolRefAttr::CONSTRAINT))?;
    p.set_attr(field, comdat);
    Ok(())
}

fn print_comdat(p: &mut OpPrinter<'_>, comdat: Option<Attr>) {
    if let Some(comdat) = comdat {
        p.text(" comdat(").attr(comdat).text(")");
    }
}

pub fn parse_function(p: &mut OpParser<'_>) -> Result {
    for (field, value) in [
        (LLVMFuncOp::LINKAGE, keyword_or(p, Linkage::External)),
        (LLVMFuncOp::VISIBILITY_, keyword_or(p, LinkVisibility::Default)),
        (LLVMFuncOp::UNNAMED_ADDR, keyword_or(p, UnnamedAddr::None)),
        (LLVMFuncOp::C_CONV, keyword_or(p, CConv::C)),
    ] {
        p.set_attr(field, value);
    }
    let start = p.offset();
    p.field(LLVMFuncOp::SYM_NAME)?;
    let header = p.function_header(true)?;
    let ty = function_type(&header).map_err(|error| error.or_at(|| Place::Offset(start)))?;
    p.set_attr(LLVMFuncOp::FUNCTION_TYPE, Attr::from_type(*ty));
    p.set_attr(LLVMFuncOp::ARG_ATTRS, header.input_attrs);
    p.set_attr(LLVMFuncOp::RES_ATTRS, header.result_attrs);
    let range = keyword_group(p, "vscale_range", |p| {
        let least = Attr::i32(p.integer()?);
        p.expect(",")?;
        Ok(*VScaleRangeAttr::new(least, Attr::i32(p.integer()?)))
    })?;
    p.set_attr(LLVMFuncOp::VSCALE_RANGE, range);
    parse_comdat(p, LLVMFuncOp::COMDAT)?;
    p.attr_dict_with_keyword()?;
    if p.at("{") {
        p.region(LLVMFuncOp::BODY, &header.arguments)?;
    }
    Ok(())
}

fn function_type(header: &FunctionHeader<'_>) -> Result<LLVMFunctionType> {
    ensure!(header.results.len() <= 1, "an LLVM function has one result at most; return a struct instead");
    if let Some(ty) = header.inputs.iter().chain(&header.results).find(|&&ty| !is_compatible(ty)) {
        bail!("an LLVM function cannot take or return {ty}, which LLVM does not have");
    }
    let ty = LLVMFunctionType::of(header.results.first().copied(), &header.inputs, header.is_variadic);
    ty.check().map(|_| ty)
}

pub fn print_function(op: LLVMFuncOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    const SHOWN: [Field; 10] = [
        LLVMFuncOp::LINKAGE,
        LLVMFuncOp::VISIBILITY_,
        LLVMFuncOp::UNNAMED_ADDR,
        LLVMFuncOp::C_CONV,
        LLVMFuncOp::SYM_NAME,
        LLVMFuncOp::FUNCTION_TYPE,
        LLVMFuncOp::ARG_ATTRS,
        LLVMFuncOp::RES_ATTRS,
        LLVMFuncOp::VSCALE_RANGE,
        LLVMFuncOp::COMDAT,
    ];
    print_unless(p, op.linkage(ir), Linkage::External);
    print_unless(p, op.visibility_(ir), LinkVisibility::Default);
    print_unless(p, op.unnamed_addr(ir).unwrap_or(UnnamedAddr::None), UnnamedAddr::None);
    print_unless(p, op.c_conv(ir), CConv::C);
    let ty = op.function_type(ir);
    p.text(" ").symbol_name(op.sym_name(ir));
    p.function_inputs(ty.inputs(), op.attr_of(ir, LLVMFuncOp::ARG_ATTRS), Some(op.body(ir)), ty.is_var_arg());
    p.function_results(ty.result().as_slice(), op.attr_of(ir, LLVMFuncOp::RES_ATTRS));
    if let Some(range) = op.vscale_range(ir) {
        p.text(" vscale_range(").attr_without_type(range.min_range());
        p.text(", ").attr_without_type(range.max_range()).text(")");
    }
    print_comdat(p, op.comdat(ir));
    p.attr_dict_with_keyword(op, &SHOWN).function_body(op);
}

/// The attributes that globals and aliases write as keywords before their names.
type Qualifiers = [Field; 4];

const GLOBAL: Qualifiers =
    [GlobalOp::LINKAGE, GlobalOp::VISIBILITY_, GlobalOp::THREAD_LOCAL_, GlobalOp::UNNAMED_ADDR];
const ALIAS: Qualifiers =
    [AliasOp::LINKAGE, AliasOp::VISIBILITY_, AliasOp::THREAD_LOCAL_, AliasOp::UNNAMED_ADDR];

fn parse_qualifiers(p: &mut OpParser<'_>, fields: Qualifiers) {
    let values = [
        Some(keyword_or(p, Linkage::External)),
        Some(keyword_or(p, LinkVisibility::Default)),
        p.eat("thread_local").then_some(Attr::UNIT),
        Some(keyword_or(p, UnnamedAddr::None)),
    ];
    fields.into_iter().zip(values).for_each(|(field, value)| p.set_attr(field, value));
}

fn print_qualifiers(op: Op, ir: &Ir, p: &mut OpPrinter<'_>, fields: Qualifiers) {
    let [linkage, visibility, thread_local, unnamed_addr] = fields.map(|field| op.attr_of(ir, field));
    linkage.map_or(Linkage::External, Linkage::read).print(p.text(" "));
    print_unless(
        p,
        visibility.map_or(LinkVisibility::Default, LinkVisibility::read),
        LinkVisibility::Default,
    );
    p.text(if thread_local.is_some() { " thread_local" } else { "" });
    print_unless(p, unnamed_addr.map_or(UnnamedAddr::None, UnnamedAddr::read), UnnamedAddr::None);
}

pub fn parse_global(p: &mut OpParser<'_>) -> Result {
    parse_qualifiers(p, GLOBAL);
    let is_constant = p.eat("constant");
    p.set_attr(GlobalOp::CONSTANT, is_constant.then_some(Attr::UNIT));
    p.field(GlobalOp::SYM_NAME)?;
    p.expect("(")?;
    let value = (!p.at(")")).then(|| p.attr()).transpose()?;
    p.set_attr(GlobalOp::VALUE, value);
    p.expect(")")?;
    parse_comdat(p, GlobalOp::COMDAT)?;
    p.attr_dict()?;
    let ty = match value.and_then(Attr::as_bytes) {
        _ if p.eat(":") => p.ty()?,
        Some(text) => *LLVMArrayType::new(Type::I8, text.len() as u64),
        None => {
            return Err(p.error_at(p.name_offset(), "a global needs a type, unless its value is a string"));
        }
    };
    p.set_attr(GlobalOp::GLOBAL_TYPE, Attr::from_type(ty));
    if p.at("{") {
        p.region(GlobalOp::INITIALIZER, &[])?;
    }
    Ok(())
}

pub fn print_global(op: GlobalOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_qualifiers(*op, ir, p, GLOBAL);
    p.text(if op.constant(ir) { " constant " } else { " " }).symbol_name(op.sym_name(ir));
    p.text("(").field(op, GlobalOp::VALUE).text(")");
    print_comdat(p, op.comdat(ir));
    let shown =
        [GlobalOp::CONSTANT, GlobalOp::SYM_NAME, GlobalOp::VALUE, GlobalOp::COMDAT, GlobalOp::GLOBAL_TYPE];
    p.attr_dict(op, &[&GLOBAL[..], &shown].concat());
    if op.value(ir).and_then(Attr::as_bytes).is_none() {
        p.text(" : ").ty(op.global_type(ir)).function_body(op);
    }
}

pub fn parse_alias(p: &mut OpParser<'_>) -> Result {
    parse_qualifiers(p, ALIAS);
    p.field(AliasOp::SYM_NAME)?;
    p.attr_dict()?;
    p.expect(":")?;
    p.field(AliasOp::ALIAS_TYPE)?;
    p.region(AliasOp::INITIALIZER, &[]).map(drop)
}

pub fn print_alias(op: AliasOp, ir: &Ir, p: &mut OpPrinter<'_>) {
    print_qualifiers(*op, ir, p, ALIAS);
    p.text(" ").symbol_name(op.sym_name(ir));
    p.attr_dict(op, &[&ALIAS[..], &[AliasOp::SYM_NAME, AliasOp::ALIAS_TYPE]].concat());
    p.text(" : ").ty(op.alias_type(ir)).function_body(op);
}
