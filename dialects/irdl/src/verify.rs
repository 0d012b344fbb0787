use terrace_api::prelude::*;

use crate::syntax::named_operands;
use crate::{
    AttributeOp, AttributesOp, BaseOp, CombinationOp, DefinitionOp, DialectOp, ParametersOp, RegionsOp,
    TypeOp, ValuesOp,
};

/// Every op that has `names` has it as its first attribute.
pub const NAMES: Field = ParametersOp::NAMES;

pub fn check_name(name: &[u8]) -> Result {
    let shown = String::from_utf8_lossy(name);
    ensure!(!name.is_empty(), "a name cannot be empty");
    let is_allowed = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || *byte == b'_';
    ensure!(
        name.iter().all(is_allowed),
        "the name '{shown}' may hold only lower-case letters, digits and underscores"
    );
    ensure!(
        name[0] != b'_' && !shown.contains("__"),
        "the name '{shown}' has a leading or doubled underscore"
    );
    Ok(())
}

pub fn definition(op: DefinitionOp, ir: &Ir) -> Result {
    let name = op.bare_name(ir);
    check_name(name)?;
    ensure!(
        !op.is::<DialectOp>(ir) || !name[0].is_ascii_digit(),
        "a dialect's name cannot start with a digit"
    );
    op.children(ir).try_for_each(|child| check_no_cycle(child, ir))?;
    let is_list = |child: &Op| {
        child.is::<ParametersOp>(ir)
            || child.is::<ValuesOp>(ir)
            || child.is::<AttributesOp>(ir)
            || child.is::<RegionsOp>(ir)
    };
    let mut seen = FxHashSet::default();
    match op.children(ir).filter(is_list).find(|child| !seen.insert(child.def(ir))) {
        Some(second) => bail!("may hold only one {}", second.name(ir)),
        None => Ok(()),
    }
}

/// Any cycle of constraints has one that uses itself or a later one.
fn check_no_cycle(constraint: Op, ir: &Ir) -> Result {
    let block = constraint.parent_block(ir);
    let mut used = constraint.iter_operands(ir).filter_map(|value| value.defining_op(ir));
    match used.any(|used| used.parent_block(ir) == block && !used.is_before(ir, constraint)) {
        true => {
            Err(constraint.error(ir, "may use only earlier constraints, so that they cannot form a cycle"))
        }
        false => Ok(()),
    }
}

fn check_count(op: Op, ir: &Ir, noun: &str, count: usize) -> Result {
    ensure!(count == op.operand_count(ir), "has {} constraints, but {count} {noun}", op.operand_count(ir));
    Ok(())
}

pub fn attribute_names(op: Op, ir: &Ir) -> Result {
    check_count(op, ir, "names", op.attr_of(ir, NAMES).and_then(Attr::as_array).map_or(0, <[Attr]>::len))?;
    let mut seen = FxHashSet::default();
    match named_operands(op, ir, NAMES).find(|&(name, _)| !seen.insert(name)) {
        Some((name, _)) => bail!("the name '{name}' is given twice"),
        None => Ok(()),
    }
}

pub fn names(op: Op, ir: &Ir) -> Result {
    attribute_names(op, ir)?;
    named_operands(op, ir, NAMES).try_for_each(|(name, _)| check_name(name.bytes()))
}

pub fn variadicities(op: ValuesOp, ir: &Ir) -> Result {
    check_count(*op, ir, "variadicities", op.variadicity(ir).value().count())
}

pub fn distinct_field_names(op: Op, ir: &Ir) -> Result {
    let mut lists_by_name = FxHashMap::default();
    for list in op.children(ir).filter(|child| child.is::<ValuesOp>(ir) || child.is::<RegionsOp>(ir)) {
        for (name, _) in named_operands(list, ir, NAMES) {
            if let Some(other) = lists_by_name.insert(name, list) {
                bail!("the name '{name}' is in both its {} and its {}", other.name(ir), list.name(ir));
            }
        }
    }
    Ok(())
}

pub fn combination(op: CombinationOp, ir: &Ir) -> Result {
    ensure!(op.operand_count(ir) > 0, "needs at least one constraint");
    Ok(())
}

pub fn base(op: BaseOp, ir: &Ir) -> Result {
    let name = op.base_name(ir);
    ensure!(name.is_some() != op.base_ref(ir).is_some(), "needs either a symbol reference or a name");
    let has_sigil = |name: Name| matches!(name.bytes(), [b'!' | b'#', ..]);
    ensure!(name.is_none_or(has_sigil), "the name must start with '!' for a type or '#' for an attribute");
    Ok(())
}

pub fn reference(op: Op, ir: &Ir) -> Result {
    referenced_definition(op, ir).map(drop)
}

/// The type or attribute that an `irdl.base` or `irdl.parametric` refers to, unless it gives a name instead.
pub fn referenced_definition(op: Op, ir: &Ir) -> Result<Option<DefinitionOp>> {
    let Some(reference) = op.inherent_slots(ir).next().flatten() else { return Ok(None) };
    let scope = op.enclosing::<DialectOp>(ir).and_then(|dialect| dialect.parent_op(ir));
    let Some(target) = scope.and_then(|scope| scope.resolve_symbol(ir, reference)) else {
        bail!("{reference} is not defined; refer to a type or attribute as @dialect::@name");
    };
    let is_parametric = target.is::<TypeOp>(ir) || target.is::<AttributeOp>(ir);
    ensure!(is_parametric, "{reference} is an {}, not a type or attribute", target.name(ir));
    Ok(target.cast(ir))
}
