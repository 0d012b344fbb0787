//! Checks that an op has the parts that its signature lists, of the kinds that it lists.

use terrace_attributes::{Attr, Type};
use terrace_source::{Result, bail, ensure};

use crate::{Arity, BlockCount, Field, Ir, Op, Presence, Signature, Traits, TypeRule, ValueDef};

pub(super) fn check(ir: &Ir, op: Op) -> Result {
    let def = op.def(ir);
    if def.has(Traits::Unregistered) {
        return Ok(());
    }
    let signature = def.signature;
    for (attribute, slot) in signature.attributes.iter().zip(op.inherent_slots(ir)) {
        let (name, constraint) = (attribute.name, attribute.constraint);
        match slot {
            Some(value) => {
                ensure!(
                    (constraint.accepts)(value),
                    "attribute '{name}' must be {}, but is {value}",
                    constraint.summary
                );
            }
            None => {
                ensure!(!matches!(attribute.presence, Presence::Required), "attribute '{name}' is missing")
            }
        }
    }
    check_groups(ir, op, signature, Side::Operands)?;
    check_groups(ir, op, signature, Side::Results)?;
    if signature.regions.len() + signature.successors.len() + op.region_count(ir) + op.successor_count(ir) > 0
    {
        check_nested(ir, op, signature)?;
    }
    signature.rules.iter().try_for_each(|rule| check_rule(ir, op, signature, rule))
}

#[derive(Clone, Copy)]
enum Side {
    Operands,
    Results,
}

#[inline(always)]
fn check_groups(ir: &Ir, op: Op, signature: &Signature, side: Side) -> Result {
    let (noun, groups, layout, total, field): (_, _, _, _, fn(u16) -> Field) = match side {
        Side::Operands => {
            ("operand", signature.operands, &signature.operand_layout, op.operand_count(ir), Field::Operands)
        }
        Side::Results => {
            ("result", signature.results, &signature.result_layout, op.result_count(ir), Field::Results)
        }
    };
    let fixed = groups.len() - layout.variable_groups;
    match layout.sizes {
        Some(sizes) => check_sizes(signature.name_of(sizes), op.attr_of(ir, sizes), Some(groups), total)?,
        None if layout.variable_groups <= 1 => check_count(noun, total, fixed, layout.variable_groups == 1)?,
        None => ensure!(
            total >= fixed && (total - fixed).is_multiple_of(layout.variable_groups),
            "its {total} {noun}s do not divide into {} equally long lists and {fixed} more",
            layout.variable_groups
        ),
    }
    for (index, group) in groups.iter().enumerate() {
        let values = op.iter_values_of(ir, field(index as u16));
        match group.arity {
            Arity::Optional => ensure!(
                values.len() <= 1,
                "'{}' takes at most one {noun}, but has {}",
                group.name,
                values.len()
            ),
            Arity::Nested(sizes) => {
                check_sizes(signature.name_of(sizes), op.attr_of(ir, sizes), None, values.len())?
            }
            Arity::Single | Arity::Variadic => {}
        }
        for ty in values.map(|value| value.ty(ir)) {
            let constraint = group.constraint;
            ensure!(
                (constraint.accepts)(ty),
                "{noun} '{}' must be {}, but is {ty}",
                group.name,
                constraint.summary
            );
        }
    }
    Ok(())
}

#[inline]
fn check_count(noun: &str, found: usize, fixed: usize, allows_more: bool) -> Result {
    let (bound, plural) = (if allows_more { "at least " } else { "" }, if fixed == 1 { "" } else { "s" });
    ensure!(
        found == fixed || (allows_more && found > fixed),
        "takes {bound}{fixed} {noun}{plural}, but has {found}"
    );
    Ok(())
}

/// Checks an attribute that divides `total` values into lists, which are `groups` if those are given.
fn check_sizes(name: &str, attribute: Option<Attr>, groups: Option<&[ValueDef]>, total: usize) -> Result {
    let Some(sizes) = attribute.and_then(Attr::as_dense_array) else {
        bail!("attribute '{name}' is missing")
    };
    if let Some(groups) = groups {
        ensure!(
            sizes.len() == groups.len(),
            "'{name}' must list {} lengths, but lists {}",
            groups.len(),
            sizes.len()
        );
        for (group, &size) in groups.iter().zip(sizes) {
            ensure!(
                group.arity != Arity::Single || size == 1,
                "'{name}' must give '{}' the length 1, not {size}",
                group.name
            );
        }
    }
    ensure!(sizes.iter().all(|&size| size >= 0), "'{name}' lists a negative length");
    let sum: i64 = sizes.iter().sum();
    ensure!(sum == total as i64, "the lengths in '{name}' add up to {sum}, but there are {total} values");
    Ok(())
}

fn check_nested(ir: &Ir, op: Op, signature: &Signature) -> Result {
    let is_variadic = signature.successors.last().is_some_and(|last| last.is_variadic);
    check_count(
        "successor",
        op.successor_count(ir),
        signature.successors.len() - usize::from(is_variadic),
        is_variadic,
    )?;
    let is_variadic = signature.regions.last().is_some_and(|last| last.is_variadic);
    check_count(
        "region",
        op.region_count(ir),
        signature.regions.len() - usize::from(is_variadic),
        is_variadic,
    )?;
    for (index, region) in op.regions(ir).enumerate() {
        let def = &signature.regions[index.min(signature.regions.len() - 1)];
        let (has_none, has_one) = (region.is_empty(ir), region.only_block(ir).is_some());
        let wanted = match def.blocks {
            BlockCount::One if !has_one => "exactly one block",
            BlockCount::AtLeastOne if has_none => "at least one block",
            count
                if (count == BlockCount::AtMostOne || op.has(ir, Traits::SingleBlock))
                    && !has_none
                    && !has_one =>
            {
                "at most one block"
            }
            _ => continue,
        };
        bail!("region '{}' must have {wanted}, but has {}", def.name, region.blocks(ir).count());
    }
    Ok(())
}

fn check_rule(ir: &Ir, op: Op, signature: &Signature, rule: &TypeRule) -> Result {
    let name = |field: &Field| signature.name_of(*field);
    let other_than = |field: Field, wanted: Type| match field {
        Field::Attribute(_) => op.type_of(ir, field).filter(|&ty| ty != wanted),
        _ => op.iter_values_of(ir, field).map(|value| value.ty(ir)).find(|&ty| ty != wanted),
    };
    match rule {
        TypeRule::Fixed(field, wanted) => {
            if let Some(found) = other_than(*field, wanted()) {
                bail!("'{}' must have type {}, but has {found}", name(field), wanted());
            }
        }
        TypeRule::Same(fields) => {
            let Some((first, wanted)) =
                fields.iter().find_map(|field| Some((field, op.type_of(ir, *field)?)))
            else {
                return Ok(());
            };
            if let Some((field, found)) =
                fields.iter().find_map(|field| Some((field, other_than(*field, wanted)?)))
            {
                ensure!(
                    field != first,
                    "all of '{}' must have one type, but has {wanted} and {found}",
                    name(first)
                );
                bail!(
                    "'{}' and '{}' must have the same type, but have {wanted} and {found}",
                    name(first),
                    name(field)
                );
            }
        }
        TypeRule::Pairwise(first, second) => {
            let (left, right) = (op.types_of(ir, *first), op.types_of(ir, *second));
            let (first, second) = (name(first), name(second));
            ensure!(
                left.len() == right.len(),
                "'{first}' has {} values, but '{second}' has {}",
                left.len(),
                right.len()
            );
            if let Some((index, (left, right))) =
                left.iter().zip(&right).enumerate().find(|(_, pair)| pair.0 != pair.1)
            {
                bail!(
                    "'{first}' and '{second}' must have the same types, but have {left} and {right} at position {index}"
                );
            }
        }
        TypeRule::Derived { target, sources, derive } => {
            let types: terrace_attributes::Types =
                sources.iter().map_while(|&source| op.type_of(ir, source)).collect();
            if types.len() < sources.len() || op.type_of(ir, *target).is_none() {
                return Ok(());
            }
            let cause = || {
                let parts =
                    sources.iter().zip(&types).map(|(source, ty)| format!("'{}' of type {ty}", name(source)));
                parts.collect::<Vec<_>>().join(" and ")
            };
            let Some(wanted) = derive(&types) else {
                bail!("no type of '{}' goes with {}", name(target), cause())
            };
            if let Some(found) = other_than(*target, wanted) {
                bail!("'{}' must have type {wanted} to go with {}, but has {found}", name(target), cause());
            }
        }
    }
    Ok(())
}
