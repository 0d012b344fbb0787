//! Which values may be the dimensions and symbols of a map.
//!
//! A symbol does not change while its affine scope runs. A dimension may also depend, affinely, on induction
//! variables. Both are decided by following definitions, which is done without recursion and at most once for
//! each value of a function that is being verified.

use terrace_api::prelude::*;
use terrace_memref::{AllocLikeOp, AllocOp, SubViewOp, ViewOp, ranked_cast_source};

use crate::numbering::Numbering;
use crate::{ApplyOp, DelinearizeIndexOp, LinearizeIndexOp, MapOp, YieldOp, is_induction_variable};

/// What a value may be used as. Each allows all that those before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Neither,
    Dim,
    Symbol,
}

/// How many values are looked at before the verifier's memo is worth its allocation.
const GLANCE: usize = 8;

/// How many values a rewrite looks at. It has no memo, since the IR changes under it.
const REWRITE_EFFORT: usize = 128;

/// The region, directly in an op with [`Traits::AffineScope`], that is nearest around `op`.
pub fn affine_scope(ir: &Ir, op: impl Into<Op>) -> Option<Region> {
    regions_around(ir, op.into().parent_region(ir)).find(|&region| is_scope(ir, region))
}

fn regions_around(ir: &Ir, innermost: Option<Region>) -> impl Iterator<Item = Region> {
    std::iter::successors(innermost, |region| region.parent_region(ir))
}

fn is_scope(ir: &Ir, region: Region) -> bool {
    region.parent_op(ir).is_some_and(|op| op.has(ir, Traits::AffineScope))
}

/// Whether `value` is defined directly in an affine scope.
#[inline]
pub fn is_top_level(ir: &Ir, value: Value) -> bool {
    // While a file is read, the module around it does not exist yet.
    value.parent_block(ir).parent_op(ir).is_none_or(|op| op.has(ir, Traits::AffineScope))
}

#[inline]
fn is_top_level_index(ir: &Ir, value: Value) -> bool {
    value.ty(ir) == Type::INDEX && is_top_level(ir, value)
}

/// Whether `user` may take `value` as a dimension.
#[inline]
pub fn is_valid_dim(ir: &Ir, value: Value, user: impl Into<Op>) -> bool {
    value.ty(ir) == Type::INDEX
        && (is_induction_variable(ir, value) || role_at(ir, value, user.into()) >= Role::Dim)
}

/// Whether `user` may take `value` as a symbol.
#[inline]
pub fn is_valid_symbol(ir: &Ir, value: Value, user: impl Into<Op>) -> bool {
    role_at(ir, value, user.into()) == Role::Symbol
}

/// Whether a subscript, a bound or a condition may depend on `value` staying a symbol.
///
/// A rewrite that computes the value in another way asks this, unless the new one is sure to be a symbol too.
pub fn may_be_needed_as_symbol(ir: &Ir, value: Value) -> bool {
    let takes_any_index = |op: Op| {
        op.def(ir).dialect != crate::DIALECT.name
            || is_affine_function(ir, op)
            || op.is::<MapOp>(ir)
            || op.is::<YieldOp>(ir)
    };
    let (mut pending, mut effort) = (vec![value], 0..REWRITE_EFFORT);
    while let Some(value) = pending.pop() {
        for user in value.users(ir) {
            if effort.next().is_none() || !takes_any_index(user) {
                return true;
            }
            pending.extend(user.iter_results(ir).filter(|result| result.ty(ir).is_index()));
        }
    }
    false
}

/// What `user` may take `value` as.
pub fn role_at(ir: &Ir, value: Value, user: Op) -> Role {
    if is_top_level_index(ir, value) {
        return Role::Symbol;
    }
    exact_role(ir, value, affine_scope(ir, user))
}

/// What the ops directly in `scope` and in the loops there may take `value` as.
pub fn exact_role(ir: &Ir, value: Value, scope: Option<Region>) -> Role {
    let search = |known: &mut Known, effort| Search { ir, scope, known }.role(value, effort);
    search(&mut Known::default(), GLANCE)
        .or_else(|| {
            verifier_memo(|memo: &mut FxHashMap<Option<Region>, Known>| {
                search(memo.entry(scope).or_default(), usize::MAX)
            })
        })
        .unwrap_or(Role::Neither)
}

/// The affine scope in which `value` is defined.
pub fn scope_of(ir: &Ir, value: Value) -> Option<Region> {
    regions_around(ir, value.parent_region(ir)).find(|&region| is_scope(ir, region))
}

/// What `value` may be used as in its own scope, unless it takes long to find out.
#[inline]
pub fn evident_role(ir: &Ir, value: Value) -> Option<Role> {
    if is_induction_variable(ir, value) {
        return Some(Role::Dim);
    }
    if is_top_level_index(ir, value) {
        return Some(Role::Symbol);
    }
    Search { ir, scope: scope_of(ir, value), known: &mut Known::default() }.role(value, REWRITE_EFFORT)
}

/// How the role of a value follows from those of others.
#[derive(Clone, Copy)]
enum Rule {
    Is(Role),
    /// The least role of the op's operands.
    AffineIn(Op),
    /// A symbol if all the op's operands are.
    PureIn(Op),
    /// A symbol if this value is.
    Size(Value),
}

#[derive(Default)]
struct Known {
    values: Numbering<Value>,
    roles: SmallVec<[Role; 16]>,
}

struct Search<'a> {
    ir: &'a Ir,
    scope: Option<Region>,
    known: &'a mut Known,
}

enum Step {
    Enter(Value),
    /// Settles the value with this number, whose inputs are now known.
    Leave(u32, Rule),
}

impl Search<'_> {
    /// The role of `value`, or `None` if that takes a look at more than `effort` values.
    fn role(&mut self, value: Value, effort: usize) -> Option<Role> {
        let mut steps: SmallVec<[Step; 16]> = smallvec![Step::Enter(value)];
        let mut looked_at = 0;
        while let Some(step) = steps.pop() {
            match step {
                Step::Enter(value) if self.known.values.get(value).is_some() => {}
                Step::Enter(value) => {
                    let rule = self.rule(value);
                    // A value that depends on itself, as one in a graph region can, finds this role.
                    self.known.roles.push(Role::Neither);
                    steps.push(Step::Leave(self.known.values.number(value), rule));
                    for input in self.inputs(rule) {
                        looked_at += 1;
                        if looked_at >= effort {
                            return None;
                        }
                        steps.push(Step::Enter(input));
                    }
                }
                Step::Leave(number, rule) => {
                    let least = self.inputs(rule).filter_map(|input| self.known_role(input)).min();
                    self.known.roles[number as usize] = match (rule, least.unwrap_or(Role::Symbol)) {
                        (Rule::Is(role), _) => role,
                        (Rule::PureIn(_) | Rule::Size(_), Role::Dim) => Role::Neither,
                        (_, least) => least,
                    };
                }
            }
        }
        self.known_role(value)
    }

    fn known_role(&self, value: Value) -> Option<Role> {
        self.known.values.get(value).map(|number| self.known.roles[number as usize])
    }

    fn inputs(&self, rule: Rule) -> impl Iterator<Item = Value> {
        let (op, size) = match rule {
            Rule::Is(_) => (None, None),
            Rule::AffineIn(op) | Rule::PureIn(op) => (Some(op), None),
            Rule::Size(size) => (None, Some(size)),
        };
        op.into_iter().flat_map(|op| op.iter_operands(self.ir)).chain(size)
    }

    fn rule(&self, value: Value) -> Rule {
        let ir = self.ir;
        if value.ty(ir) != Type::INDEX {
            return Rule::Is(Role::Neither);
        }
        if is_top_level(ir, value) || self.is_defined_around_scope(value) {
            return Rule::Is(Role::Symbol);
        }
        match value.defining_op(ir) {
            None if is_induction_variable(ir, value) => Rule::Is(Role::Dim),
            None => Rule::Is(Role::Neither),
            Some(op) if op.has(ir, Traits::ConstantLike) => Rule::Is(Role::Symbol),
            Some(op) if is_affine_function(ir, op) => Rule::AffineIn(op),
            Some(op) => match op.interface::<dyn ShapedDim>(ir) {
                Some(dim) => size_rule(ir, &*dim).unwrap_or(Rule::Is(Role::Neither)),
                None if is_pure(ir, op) => Rule::PureIn(op),
                None => Rule::Is(Role::Neither),
            },
        }
    }

    /// Only a scope that is not isolated sees values from outside.
    fn is_defined_around_scope(&self, value: Value) -> bool {
        let ir = self.ir;
        let mut regions = regions_around(ir, self.scope).take_while(|region| region.arena() == value.arena());
        regions.any(|region| value.parent_region(ir) == Some(region))
    }
}

/// Whether the results of `op` are dimensions when its operands are.
fn is_affine_function(ir: &Ir, op: Op) -> bool {
    op.is::<ApplyOp>(ir) || op.is::<DelinearizeIndexOp>(ir) || op.is::<LinearizeIndexOp>(ir)
}

fn size_rule(ir: &Ir, dim: &dyn ShapedDim) -> Option<Rule> {
    let shaped = dim.shaped_value(ir);
    if is_top_level(ir, shaped) {
        return Some(Rule::Is(Role::Symbol));
    }
    let position = usize::try_from(ir.constant_i64(dim.measured_dimension(ir))?).ok()?;
    let uncast = |&value: &Value| ranked_cast_source(ir, value);
    // Casts can form a cycle in a graph region.
    let buffer =
        std::iter::successors(Some(shaped), uncast).take(ir.value_capacity(shaped.arena())).last()?;
    let maker = buffer.defining_op(ir)?;
    let sizes = [
        (AllocOp::def(), AllocLikeOp::DYNAMIC_SIZES),
        (ViewOp::def(), ViewOp::SIZES),
        (SubViewOp::def(), SubViewOp::SIZES),
    ];
    let (_, sizes) = sizes.into_iter().find(|&(def, _)| def == maker.def(ir))?;
    let shape = buffer.ty(ir).shape()?;
    if *shape.get(position)? != DYNAMIC {
        return Some(Rule::Is(Role::Symbol));
    }
    let earlier = shape[..position].iter().filter(|&&size| size == DYNAMIC).count();
    maker.iter_values_of(ir, sizes).nth(earlier).map(Rule::Size)
}
