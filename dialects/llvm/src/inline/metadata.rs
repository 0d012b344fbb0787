//! What inlined ops promise about aliasing, and where their loops are.

use terrace_api::prelude::*;

use crate::*;

const SCOPES: &str = "alias_scopes";
const OTHER_SCOPES: &str = "noalias_scopes";
/// Tells, on the copy that stands for an argument during inlining, whether the argument is `noalias`.
const ARGUMENT: &str = "llvm.inlined_argument";
/// The search for what a pointer is based on gives up after this many values.
const MAX_ORIGIN_STEPS: usize = 256;

/// Gives an argument an identity that [`adapt`] can trace pointers back to.
pub fn mark_argument(b: &mut Builder<'_>, value: Value, is_exclusive: bool) -> Value {
    let copy = SSACopyOp::build(b, value);
    b.set_attr(copy, ARGUMENT, Attr::bool(is_exclusive));
    copy.result(b)
}

/// Adjusts the `ops` that were inlined for `call`.
pub fn adapt(b: &mut Builder<'_>, call: CallOp, ops: &[Op]) {
    renew_scopes(b, ops);
    let accesses: Vec<Op> = ops
        .iter()
        .copied()
        .filter(|op| op.def(b).signature.attribute_named(SCOPES.as_bytes()).is_some())
        .collect();
    scope_arguments(b, call, &accesses);
    for name in [SCOPES, OTHER_SCOPES, "access_groups"] {
        let inherited = list(b, *call, name);
        accesses.iter().for_each(|&access| append(b, access, name, inherited));
    }
    relocate_loops(b, call, ops);
}

fn list(ir: &Ir, op: Op, name: &str) -> &'static [Attr] {
    op.attr(ir, name).and_then(Attr::as_array).unwrap_or_default()
}

fn append(b: &mut Builder<'_>, op: Op, name: &str, more: &[Attr]) {
    if !more.is_empty() {
        b.set_attr(op, name, Attr::array(&[list(b, op, name), more].concat()));
    }
}

fn fresh_id() -> Attr {
    Attr::distinct(Attr::UNIT)
}

/// The callee's scopes hold within one call, so each copy of its body gets its own.
fn renew_scopes(b: &mut Builder<'_>, ops: &[Op]) {
    let (mut domains, mut scopes) = (FxHashMap::default(), FxHashMap::default());
    let mut renew = |scope: AliasScopeAttr| {
        *scopes.entry(*scope).or_insert_with(|| {
            let old = scope.domain();
            let domain = domains.entry(*old).or_insert_with(|| {
                AliasScopeDomainAttr::new(fresh_id(), old.description().map(Name::as_str).as_deref())
            });
            AliasScopeAttr::new(fresh_id(), *domain, scope.description().map(Name::as_str).as_deref())
        })
    };
    for &op in ops {
        if let Some(declaration) = op.cast::<NoAliasScopeDeclOp>(b) {
            declaration.set_scope(b, renew(declaration.scope(b)));
        }
        for name in [SCOPES, OTHER_SCOPES] {
            if let Some(old) = op.attr(b, name).and_then(AliasScopes::try_read) {
                b.set_attr(op, name, Attr::array_of(old.map(|scope| *renew(scope))));
            }
        }
    }
}

/// Turns each `noalias` argument into a scope, and removes the marks.
fn scope_arguments(b: &mut Builder<'_>, call: CallOp, accesses: &[Op]) {
    // An argument leaves at most two ops before the call.
    let nearby = std::iter::successors(call.previous(b), |op| op.previous(b)).take(2 * call.operand_count(b));
    let mut marks: Vec<Op> =
        nearby.filter(|op| op.is::<SSACopyOp>(b) && op.attr(b, ARGUMENT).is_some()).collect();
    if marks.is_empty() {
        return;
    }
    marks.reverse();
    let domain = AliasScopeDomainAttr::new(fresh_id(), call.callee(b).map(Name::as_str).as_deref());
    let exclusive = marks.iter().filter(|mark| mark.attr(b, ARGUMENT) == Some(Attr::bool(true)));
    let scopes: Vec<_> =
        exclusive.map(|&mark| (mark, AliasScopeAttr::new(fresh_id(), domain, None))).collect();
    for &(_, scope) in &scopes {
        b.at(InsertPoint::before(call), |b| NoAliasScopeDeclOp::build(b, scope));
    }
    let escaped: Vec<Op> = marks.iter().copied().filter(|mark| may_escape(b, mark.result(b, 0))).collect();
    for &access in accesses {
        let Some(mut origins) = origins(b, access, &marks) else { continue };
        // A callee can reach other memory too, such as an argument whose address has escaped.
        let is_call = access.is::<CallOp>(b);
        origins.extend(escaped.iter().filter(|_| is_call));
        let where_based = |is_based: bool| -> Vec<Attr> {
            scopes
                .iter()
                .filter(|(mark, _)| origins.contains(mark) == is_based)
                .map(|(_, scope)| **scope)
                .collect()
        };
        let own = where_based(true);
        append(b, access, OTHER_SCOPES, &where_based(false));
        if own.len() == origins.len() && !is_call {
            append(b, access, SCOPES, &own);
        }
    }
    marks.into_iter().for_each(|mark| b.replace_op(mark, &mark.operands(b)));
}

/// The arguments, allocations and globals that `access` may touch, if all are known.
fn origins(ir: &Ir, access: Op, marks: &[Op]) -> Option<Vec<Op>> {
    let mut pending = match access.cast::<StoreOp>(ir) {
        Some(store) => vec![store.addr(ir)],
        None => access.iter_operands(ir).filter(|operand| is_pointer(operand.ty(ir))).collect(),
    };
    let (mut origins, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(pointer) = pending.pop() {
        if !seen.insert(pointer) {
            continue;
        }
        (seen.len() <= MAX_ORIGIN_STEPS).then_some(())?;
        match pointer.defining_op(ir) {
            Some(op) if marks.contains(&op) || op.is::<AllocaOp>(ir) || op.is::<AddressOfOp>(ir) => {
                origins.push(op)
            }
            Some(op) if op.is::<GEPOp>(ir) || op.is::<AddrSpaceCastOp>(ir) => pending.push(op.operand(ir, 0)),
            Some(op) => pending.extend(&op.interface::<dyn SelectLike>(ir)?.select_operands(ir)[1..]),
            None => {
                let block = pointer.argument_of(ir).filter(|block| !block.is_entry(ir))?;
                for edge in block.uses(ir) {
                    let branch = edge.op.interface::<dyn Branch>(ir)?;
                    pending.push(branch.value_for_argument(ir, edge.index, pointer.position(ir))?);
                }
            }
        }
    }
    Some(origins)
}

/// Whether anything but plain accesses gets to see `pointer`, or an address that is computed from it.
fn may_escape(ir: &Ir, pointer: Value) -> bool {
    let (mut pending, mut seen) = (vec![pointer], FxHashSet::default());
    while let Some(pointer) = pending.pop() {
        for Use { op, index } in pointer.uses(ir) {
            let derived = if op.implements::<dyn ViewLike>(ir) || op.implements::<dyn SelectLike>(ir) {
                op.result(ir, 0)
            } else if let Some(argument) = receiving_argument(ir, op, index) {
                argument
            } else if op.implements::<dyn PromotableAccess>(ir) && !(op.is::<StoreOp>(ir) && index == 0) {
                continue;
            } else {
                return true;
            };
            pending.extend(seen.insert(derived).then_some(derived));
        }
    }
    false
}

/// The block argument to which `op` forwards its operand at `index`.
fn receiving_argument(ir: &Ir, op: Op, index: usize) -> Option<Value> {
    let branch = op.interface::<dyn Branch>(ir)?;
    op.successors(ir).enumerate().find_map(|(edge, block)| {
        let position = branch.forwarded_range(ir, edge).position(|operand| operand == index)?;
        Some(block.argument(ir, branch.successor_operands(ir, edge).produced + position))
    })
}

/// Puts the locations in loop annotations under the call, in the caller's debug scope.
fn relocate_loops(b: &mut Builder<'_>, call: CallOp, ops: &[Op]) {
    let Some(scope) = call.enclosing::<LLVMFuncOp>(b).and_then(|caller| DISubprogramAttr::of(b, *caller))
    else {
        return;
    };
    let site = call.location(b).attr(b);
    let relocate = |attr: Attr| {
        FusedLocation::try_read(attr)
            .map(|old| Attr::fused_location(&[Attr::call_site_location(old, site)], Some(*scope)))
    };
    for &op in ops {
        if let Some(annotation) = op.attr(b, "loop_annotation") {
            b.set_attr(op, "loop_annotation", annotation.replace(|_| None, relocate));
        }
    }
}
