//! `--normalize-memrefs`.
//!
//! A type is replaced throughout the module or nowhere, so calls, branches and loops need no analysis.

mod layout;

use layout::Physical;
use terrace_affine::{Access, AffineAccess, AppliedMap};
use terrace_api::prelude::*;
use terrace_arith::{MaxSIOp, materialize_index};
use terrace_memref::{self as memref, AllocLikeOp, CopyOp, DimOp};
use terrace_rewrite::{Anchor, Pass, PassContext, PassOption};

use crate::affine_to_scf::expand::{expand, expand_all};
use crate::arithmetic::Arithmetic;
use crate::control_flow::repeat;

/// Removes the layouts of memrefs, and applies them to the subscripts of each access instead.
#[derive(Clone, Debug, Default)]
pub struct NormalizeMemRefs {
    /// Whether strided layouts stay, and any other that cannot be removed is an error.
    pub require_strided: bool,
}

impl Pass for NormalizeMemRefs {
    const NAME: &str = "normalize-memrefs";
    const DOC: &str = "Removes the layouts of memrefs, and applies them to the subscripts instead";
    const ANCHOR: Anchor = Anchor::Op("builtin.module");

    fn options(&mut self) -> Vec<PassOption<'_>> {
        let doc = "Keep strided layouts, and fail at an op that keeps any other";
        vec![PassOption::new("require-strided", doc, &mut self.require_strided)]
    }

    fn run(&self, ir: &mut Ir, module: Op, _: &mut PassContext) -> Result {
        let mut plan = Plan::default();
        let mut ops = Vec::new();
        for op in module.pre_order(ir) {
            let mut types = Types::new();
            for_each_type(ir, op, &mut |ty| self.find_candidates(ty, &mut types));
            for &ty in &types {
                let entry = plan.0.entry(ty).or_insert_with(|| Physical::of(ty));
                let is_removable = entry.is_some();
                entry.take_if(|physical| !allows(ir, op, ty, *physical));
                if entry.is_none() && self.require_strided {
                    let cause = match is_removable {
                        true => "this op cannot apply it to subscripts",
                        false => "it has symbols or may give a negative position",
                    };
                    return Err(op.error(ir, format!("the layout of {ty} is not strided, and {cause}")));
                }
            }
            ops.extend((!types.is_empty()).then_some(op));
        }
        // The old types say what each op needs, so they change last.
        let mut accesses = Vec::new();
        ops.retain(|&op| !plan.replace(&mut Builder::before(ir, op), op, &mut accesses));
        ops.append(&mut accesses);
        ops.iter().for_each(|&op| plan.translate_operands(&mut Builder::before(ir, op), op));
        ops.iter().for_each(|&op| plan.change_types(&mut ir.builder(), op));
        Ok(())
    }
}

impl NormalizeMemRefs {
    /// Adds the types within `ty` whose layouts should go.
    fn find_candidates(&self, ty: Type, found: &mut Types) {
        let stays = || ty.has_identity_layout() || self.require_strided && ty.is_strided();
        if ty.is_ranked_memref() && !stays() && !found.contains(&ty) {
            found.push(ty);
        }
        parts_of(ty).for_each(|part| self.find_candidates(part, found));
    }
}

/// The types directly within a function type or a memref.
fn parts_of(ty: Type) -> impl Iterator<Item = Type> {
    let (inputs, results) = ty.as_function().unwrap_or_default();
    inputs.iter().chain(results).copied().chain(ty.element_type().filter(|_| ty.is_memref()))
}

fn contains(whole: Type, ty: Type) -> bool {
    parts_of(whole).any(|part| part == ty || contains(part, ty))
}

/// The results of `op` and the arguments of its blocks.
fn defined_values(ir: &Ir, op: Op) -> impl Iterator<Item = Value> {
    let blocks = op.regions(ir).flat_map(|region| region.blocks(ir));
    op.iter_results(ir).chain(blocks.flat_map(|block| block.iter_arguments(ir)))
}

fn for_each_type(ir: &Ir, op: Op, visit: &mut impl FnMut(Type)) {
    op.iter_operands(ir).chain(defined_values(ir, op)).for_each(|value| visit(value.ty(ir)));
    if let Some(function) = op.interface::<dyn FunctionLike>(ir) {
        let (inputs, results) = function.callable_types(ir);
        inputs.iter().chain(results).copied().for_each(visit);
    }
}

/// The buffer and the field of the subscripts, if `op` is one of the memref dialect that accesses an element.
fn subscripted(ir: &Ir, op: Op) -> Option<(Value, Field)> {
    let accesses = [
        (memref::LoadOp::def(), 0, memref::LoadOp::INDICES),
        (memref::StoreOp::def(), 1, memref::StoreOp::INDICES),
        (memref::AtomicRMWOp::def(), 1, memref::AtomicRMWOp::INDICES),
        (memref::GenericAtomicRMWOp::def(), 0, memref::GenericAtomicRMWOp::INDICES),
        (memref::PrefetchOp::def(), 0, memref::PrefetchOp::INDICES),
    ];
    let (_, position, field) = accesses.into_iter().find(|&(def, ..)| def == op.def(ir))?;
    Some((op.operand(ir, position), field))
}

/// The size of `memref` along `dim`, if its type or its allocation states it.
fn stated_size(ir: &Ir, memref: Value, dim: usize) -> Option<ValueOrAttr> {
    let shape = memref.ty(ir).shape()?;
    match *shape.get(dim)? {
        DYNAMIC => Some(join_mixed(shape, &memref.defined_by::<AllocLikeOp>(ir)?.dynamic_sizes(ir))[dim]),
        size => Some(Attr::index(size).into()),
    }
}

/// The dimension that `op` asks for, if that is a constant.
fn asked_dim(ir: &Ir, op: DimOp) -> Option<usize> {
    usize::try_from(ir.constant_i64(op.index(ir))?)
        .ok()
        .filter(|&dim| Some(dim) < op.source(ir).ty(ir).rank())
}

/// Whether `op` can do with `physical` in place of `ty`.
fn allows(ir: &Ir, op: Op, ty: Type, physical: Physical) -> bool {
    let mut is_nested = false;
    for_each_type(ir, op, &mut |whole| is_nested |= contains(whole, ty));
    if is_nested {
        return false;
    }
    if let Some(access) = Access::of(ir, op) {
        return access.is_single_element(ir);
    }
    if let Some(op) = op.cast::<DimOp>(ir) {
        let is_known =
            |dim| stated_size(ir, op.source(ir), dim).is_some() || physical.position_of(dim).is_some();
        return asked_dim(ir, op).is_some_and(is_known);
    }
    if let Some(op) = op.cast::<CopyOp>(ir) {
        return op.source(ir).ty(ir) == op.target(ir).ty(ir) || copied_sizes(ir, op).is_some();
    }
    let only_passes_on = op.implements::<dyn FunctionLike>(ir)
        || op.implements::<dyn Call>(ir)
        || op.implements::<dyn Branch>(ir)
        || op.implements::<dyn RegionBranch>(ir)
        || op.implements::<dyn RegionBranchTerminator>(ir)
        || op.implements::<dyn SelectLike>(ir)
        || op.has(ir, Traits::ReturnLike);
    only_passes_on
        || op.is::<AllocLikeOp>(ir)
        || op.is::<memref::DeallocOp>(ir)
        || op.is::<memref::ExtractAlignedPointerAsIndexOp>(ir)
        || subscripted(ir, op).is_some()
}

/// The sizes of a copy between ranked memrefs, if each is stated on one side.
fn copied_sizes(ir: &Ir, op: CopyOp) -> Option<MixedValues> {
    let (source, target) = (op.source(ir), op.target(ir));
    let rank = source.ty(ir).rank().and(target.ty(ir).rank())?;
    (0..rank).map(|dim| stated_size(ir, source, dim).or_else(|| stated_size(ir, target, dim))).collect()
}

/// What becomes of each type whose layout should go.
#[derive(Default)]
struct Plan(FxHashMap<Type, Option<Physical>>);

impl Plan {
    fn physical(&self, ty: Type) -> Option<Physical> {
        *self.0.get(&ty)?
    }

    /// Replaces `op` if it asks for the old sizes, and tells whether it did. New `accesses` have the old subscripts.
    fn replace(&self, b: &mut Builder<'_>, op: Op, accesses: &mut Vec<Op>) -> bool {
        let types = op.operand_types(b);
        if types.iter().all(|&ty| self.physical(ty).is_none()) {
            return false;
        }
        let size = op.cast::<DimOp>(b).and_then(|op| stated_size(b, op.source(b), asked_dim(b, op)?));
        let copy = op.cast::<CopyOp>(b).filter(|_| types[0] != types[1]);
        if let Some(size) = size {
            let size = materialize_index(b, size);
            b.replace_op(op, &[size]);
        } else if let Some((copy, sizes)) = copy.and_then(|copy| Some((copy, copied_sizes(b, copy)?))) {
            copy_elements(b, copy, &sizes, &[], accesses);
            b.erase_op(op);
        } else {
            return false;
        }
        true
    }

    /// Turns the subscripts and sizes that `op` takes into those of the new type.
    fn translate_operands(&self, b: &mut Builder<'_>, op: Op) {
        self.translate_affine(b, op)
            .or_else(|| self.translate_subscripts(b, op))
            .or_else(|| self.translate_sizes(b, op.cast(b)?))
            .or_else(|| self.translate_dim(b, op.cast(b)?));
    }

    fn translate_affine(&self, b: &mut Builder<'_>, op: Op) -> Option<()> {
        let affine = op.interface::<dyn AffineAccess>(b)?;
        let Access { memref, subscripts: AppliedMap { map, operands }, .. } = affine.access(b);
        let map = self.physical(memref.ty(b))?.layout.compose(map);
        affine.redirect(b, memref, &AppliedMap { map, operands });
        Some(())
    }

    fn translate_subscripts(&self, b: &mut Builder<'_>, op: Op) -> Option<()> {
        let (memref, field) = subscripted(b, op)?;
        let (layout, old) = (self.physical(memref.ty(b))?.layout, op.values_of(b, field));
        let new = expand_all(b, layout, &old)?;
        b.set_values_of(op, field, &new);
        Some(())
    }

    fn translate_sizes(&self, b: &mut Builder<'_>, op: AllocLikeOp) -> Option<()> {
        let ty = op.memref(b).ty(b);
        let (sizes, old) = (self.physical(ty)?.sizes, join_mixed(ty.shape()?, &op.dynamic_sizes(b)));
        let mut new = Values::new();
        for &size in sizes.results().iter().filter(|size| size.as_constant().is_none()) {
            let old: Values = old.iter().map(|&size| materialize_index(b, size)).collect();
            // The bound for an empty memref may come out below zero.
            let (size, zero) = (expand(b, size, sizes.dims(), &old)?, b.index(0));
            new.push(b.binary(MaxSIOp::def(), size, zero));
        }
        b.set_values_of(op, AllocLikeOp::DYNAMIC_SIZES, &new);
        Some(())
    }

    fn translate_dim(&self, b: &mut Builder<'_>, op: DimOp) -> Option<()> {
        let position = self.physical(op.source(b).ty(b))?.position_of(asked_dim(b, op)?)?;
        let index = b.index(position as i64);
        op.set_index(b, index);
        Some(())
    }

    fn change_types(&self, b: &mut Builder<'_>, op: Op) {
        let changed = |ty| self.physical(ty).map_or(ty, |physical| physical.ty);
        for value in defined_values(b, op).collect::<Values>() {
            b.set_type(value, changed(value.ty(b)));
        }
        if let Some(function) = op.interface::<dyn FunctionLike>(b) {
            let (inputs, results) = function.callable_types(b);
            let [inputs, results] =
                [inputs, results].map(|old| old.iter().copied().map(changed).collect::<Types>());
            function.set_signature(b, &inputs, &results);
        }
    }
}

/// Copies the elements whose subscripts start with `outer`, in a loop for each further dimension.
fn copy_elements(
    b: &mut Builder<'_>,
    op: CopyOp,
    sizes: &[ValueOrAttr],
    outer: &[Value],
    accesses: &mut Vec<Op>,
) {
    let Some(&size) = sizes.get(outer.len()) else {
        let load = memref::LoadOp::build(b, op.source(b), outer);
        let store = memref::StoreOp::build(b, load.result(b), op.target(b), outer);
        return accesses.extend([*load, *store]);
    };
    let count = materialize_index(b, size);
    repeat(b, count, None, |b, index, _| {
        copy_elements(b, op, sizes, &[outer, &[index]].concat(), accesses);
        None
    });
}
