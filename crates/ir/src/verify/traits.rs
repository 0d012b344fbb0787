//! What each trait demands.

use rustc_hash::FxHashMap;
use terrace_attributes::{Type, TypeKind, Types};
use terrace_source::{Result, bail, ensure};

use crate::{Ir, Op, OpDef, OpSpec, Traits, Visibility};

const SHAPE_TRAITS: Traits = Traits::SameOperandsShape.and(Traits::SameOperandsAndResultShape);
const ELEMENT_TRAITS: Traits = Traits::SameOperandsElementType.and(Traits::SameOperandsAndResultElementType);

#[inline]
pub(super) fn check(ir: &Ir, op: Op, def: &OpDef) -> Result {
    if def.has(Traits::Terminator) {
        ensure!(op.next(ir).is_none(), "is a terminator, so it must be the last op in its block");
    }
    if !def.parents.is_empty()
        && !op.parent_op(ir).is_some_and(|parent| def.parents.contains(&parent.def(ir)))
    {
        let names: Vec<_> = def.parents.iter().map(|parent| parent.name).collect();
        bail!("must be directly inside {}", names.join(" or "));
    }
    if def.traits.has_any(SHAPE_TRAITS.and(ELEMENT_TRAITS).and(Traits::Elementwise)) && !has_one_type(ir, op)
    {
        check_types(ir, op, def)?;
    }
    if def.has(Traits::NoRegionArguments) {
        ensure!(
            op.regions(ir).all(|region| region.arguments(ir).is_empty()),
            "its regions take no arguments"
        );
    }
    if def.has(Traits::Symbol) && op.symbol_name(ir).is_some() {
        check_symbol(ir, op)?;
    }
    Ok(())
}

/// Whether there are operands and results, all of the same type.
#[inline]
fn has_one_type(ir: &Ir, op: Op) -> bool {
    let (mut operands, mut results) = (op.iter_operands(ir), op.iter_results(ir));
    let Some(ty) = results.next().map(|result| result.ty(ir)) else { return false };
    operands.len() > 0 && operands.all(|value| value.ty(ir) == ty) && results.all(|value| value.ty(ir) == ty)
}

#[inline(never)]
fn check_types(ir: &Ir, op: Op, def: &OpDef) -> Result {
    let types = |with_results: bool| {
        let results = op.iter_results(ir).filter(move |_| with_results);
        op.iter_operands(ir).chain(results).map(|value| value.ty(ir))
    };
    let Some(first) = types(true).next() else { return Ok(()) };
    if def.traits.has_any(SHAPE_TRAITS) {
        check_shapes(&types(def.has(Traits::SameOperandsAndResultShape)).collect::<Types>())?;
    }
    if def.traits.has_any(ELEMENT_TRAITS) {
        let mut all = types(def.has(Traits::SameOperandsAndResultElementType));
        if let Some(other) = all.find(|ty| ty.element_or_self() != first.element_or_self()) {
            bail!("{first} and {other} must have the same element type");
        }
    }
    let is_mapped = |ty: &Type| ty.is_vector() || ty.is_tensor();
    if def.has(Traits::Elementwise) && types(true).any(|ty| is_mapped(&ty)) {
        ensure!(
            types(false).any(|ty| is_mapped(&ty)),
            "gives a vector or tensor, so an operand must be one too"
        );
        let results = op.result_types(ir);
        ensure!(
            !results.is_empty() && results.iter().all(is_mapped),
            "takes a vector or tensor, so every result must be one too"
        );
        let mapped: Types = types(true).filter(is_mapped).collect();
        let kind = |ty: Type| std::mem::discriminant::<TypeKind<'_>>(ty.kind());
        if let Some(other) = mapped.iter().find(|&&ty| kind(ty) != kind(mapped[0])) {
            bail!("applies to each element, so {} and {other} must be the same kind of container", mapped[0]);
        }
        check_shapes(&mapped)?;
    }
    Ok(())
}

fn check_shapes(types: &[Type]) -> Result {
    let mut distinct = Types::new();
    for &ty in types {
        let clashes = |other: &&Type| {
            !ty.has_compatible_shape(**other)
                || ((ty.is_vector() || other.is_vector()) && is_scalable(ty) != is_scalable(**other))
        };
        if let Some(other) = distinct.iter().find(clashes) {
            bail!("{other} and {ty} must have the same shape");
        }
        if !distinct.contains(&ty) {
            distinct.push(ty);
        }
    }
    Ok(())
}

fn is_scalable(ty: Type) -> Option<&'static [bool]> {
    match ty.kind() {
        TypeKind::Vector { scalable, .. } if scalable.contains(&true) => Some(scalable),
        _ => None,
    }
}

fn check_symbol(ir: &Ir, op: Op) -> Result {
    if let Some(visibility) = op.attr(ir, "sym_visibility") {
        let is_known = Visibility::from_attr(visibility).is_some();
        ensure!(
            is_known,
            "'sym_visibility' must be \"public\", \"private\" or \"nested\", but is {visibility}"
        );
    }
    if let Some(parent) = op.parent_op(ir) {
        let is_table = parent.might_have(ir, Traits::SymbolTable);
        ensure!(is_table, "defines a symbol, but its parent {} is not a symbol table", parent.name(ir));
    }
    Ok(())
}

#[inline]
pub(super) fn check_inferred_results(ir: &Ir, op: Op, def: &OpDef) -> Result {
    let Some(infer) = def.infer else { return Ok(()) };
    let spec = OpSpec::of(ir, op);
    let (wanted, found) = (infer(&spec, ir)?, spec.result_types);
    let list = |types: &Types| types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
    ensure!(
        wanted == found,
        "its operands and attributes give the result ({}), not ({})",
        list(&wanted),
        list(&found)
    );
    Ok(())
}

/// The demands that need the nested ops to be valid.
pub(super) fn check_regions(ir: &Ir, op: Op, def: &OpDef) -> Result {
    if let Some(terminator) = def.implicit_terminator {
        let mut ends = op.regions(ir).filter_map(|region| region.entry(ir)?.last_op(ir));
        if let Some(other) = ends.find(|last| last.def(ir) != terminator) {
            let message = format!("its blocks must end with {}, not {}", terminator.name, other.name(ir));
            return Err(op.error(ir, message).with_note(other.place(ir), "this block ends here"));
        }
    }
    if def.has(Traits::SymbolTable) {
        let has_one_block = op.region_count(ir) == 1 && op.region(ir, 0).only_block(ir).is_some();
        ensure!(has_one_block, "is a symbol table, so it must have one region with one block");
        let mut defined = FxHashMap::default();
        for (name, symbol) in op.children(ir).filter_map(|child| Some((child.symbol_name(ir)?, child))) {
            if let Some(first) = defined.insert(name, symbol) {
                let error = symbol.error(ir, format_args!("the symbol '{name}' is defined twice"));
                return Err(error.with_note(first.place(ir), "it is first defined here"));
            }
        }
    }
    Ok(())
}
