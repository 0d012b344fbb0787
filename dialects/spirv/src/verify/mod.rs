//! The rules that declarations cannot state.

pub mod arithmetic;
pub mod attributes;
pub mod control;
pub mod conversion;
pub mod group;
pub mod image;
pub mod memory;
pub mod structure;
pub mod values;

use terrace_api::prelude::*;

use crate::ConstantOp;

/// The function-like op around `op`, unless a symbol table comes first.
fn enclosing_function(op: Op, ir: &Ir) -> Option<Op> {
    let mut outer = op.ancestors(ir).skip(1).take_while(|outer| !outer.has(ir, Traits::SymbolTable));
    outer.find(|outer| outer.implements::<dyn FunctionLike>(ir))
}

pub fn in_function(op: Op, ir: &Ir) -> Result {
    ensure!(enclosing_function(op, ir).is_some(), "must be inside a function");
    Ok(())
}

pub fn in_module(op: Op, ir: &Ir) -> Result {
    let is_in_table = op.parent_op(ir).is_some_and(|parent| parent.has(ir, Traits::SymbolTable));
    ensure!(is_in_table, "must be directly inside a module");
    Ok(())
}

/// The value of a scalar integer that `spirv.Constant` gives.
pub fn constant_integer(value: Value, ir: &Ir) -> Option<i64> {
    value.defined_by::<ConstantOp>(ir)?.value(ir).as_i64()
}

/// Checks that what `noun` stands for has the type `wanted`.
#[inline]
fn expect_type(noun: impl std::fmt::Display, found: Type, wanted: Type) -> Result {
    ensure!(found == wanted, "{noun} must have type {wanted}, not {found}");
    Ok(())
}

/// Checks the number and the types of what `noun` stands for.
fn expect_types(noun: &str, found: &[Type], wanted: &[Type]) -> Result {
    ensure!(found.len() == wanted.len(), "needs {} {noun}s, not {}", wanted.len(), found.len());
    let mut pairs = found.iter().zip(wanted).enumerate();
    pairs
        .try_for_each(|(index, (&found, &wanted))| expect_type(format_args!("{noun} {index}"), found, wanted))
}

/// The bits in a scalar or vector. A pointer counts as 64.
fn total_width(ty: Type) -> u32 {
    ty.element_or_self().bit_width().unwrap_or(64) * crate::component_count(ty)
}

/// The symbol that `user` refers to, or an error that suggests a similar one.
fn symbol_named(user: Op, ir: &Ir, name: Name) -> Result<Op> {
    let scope = user.parent_op(ir).unwrap_or(user);
    scope.lookup_symbol(ir, name).ok_or_else(|| {
        let symbols = scope.nearest_symbol_table(ir).into_iter().flat_map(|table| table.children(ir));
        let names = symbols.filter_map(|symbol| Some(symbol.symbol_name(ir)?.to_string()));
        error!("there is no symbol '{name}'{}", did_you_mean(&name.as_str(), names))
    })
}

/// As [`symbol_named`], for a symbol that must be an op of the kind `T`, whose definition is `def`.
fn symbol_of_kind<T: OpKind>(user: Op, ir: &Ir, name: Name, def: &OpDef) -> Result<T> {
    let symbol = symbol_named(user, ir, name)?;
    symbol.cast(ir).ok_or_else(|| error!("@{name} is a {}, not a {}", symbol.name(ir), def.name))
}
