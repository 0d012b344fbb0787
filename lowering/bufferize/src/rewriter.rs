//! Carrying out a plan, op by op, with definitions before their uses.

use terrace_api::prelude::*;
use terrace_bufferization::{ToBufferOp, ToTensorOp, allocate, cast_or_copy, dynamic_sizes};
use terrace_memref::{Container, CopyOp, GetGlobalOp, MemRefs, can_cast};

use crate::analysis::{Operand, Plan, Step};
use crate::clones::clone_as;
use crate::interface::closed_holder;
use crate::{Bufferizable, Environment, Layout, Relation};

/// What an op needs for [rewriting](Bufferizable::rewrite) itself.
pub struct Rewriter<'a> {
    /// The options, and what is known of the rest of the module.
    pub environment: Environment<'a>,
    plan: &'a Plan,
    step: &'a Step,
    /// The operand of a view that is to be copied. Copying the view instead takes less.
    copied_view: Option<&'a Operand>,
    /// The buffers of the tensors that remain.
    foreign_buffers: FxHashMap<Value, Value>,
    allocations: Vec<Op>,
}

/// Rewrites the ops that `plan` covers.
pub fn rewrite(b: &mut Builder<'_>, plan: &Plan, environment: Environment<'_>) -> Result {
    let Some(step) = plan.survey.steps.first() else { return Ok(()) };
    let (foreign_buffers, allocations) = Default::default();
    let mut rewriter = Rewriter { environment, plan, step, copied_view: None, foreign_buffers, allocations };
    for step in plan.survey.steps.iter().filter(|step| step.has_tensors) {
        let op = step.op;
        rewriter.step = step;
        b.location = op.location(b);
        b.point = InsertPoint::before(closed_holder(b, op));
        match environment.options.model(b, op) {
            Some(model) => rewriter.rewrite_op(b, &*model).map_err(|error| match op.is_erased(b) {
                true => error,
                false => op.blame(b, error),
            })?,
            None => rewriter.restore_tensors(b, op),
        }
    }
    for allocation in rewriter.allocations {
        if allocation.is_unused(b) {
            b.erase_op(allocation);
        }
    }
    Ok(())
}

/// Creates `spec` before `op`, and gives it the regions of `op`.
pub fn recreate(b: &mut Builder<'_>, op: Op, spec: &OpSpec) -> Op {
    let new = b.at(InsertPoint::before(op), |b| b.create(spec));
    for index in 0..op.region_count(b) {
        b.move_blocks(op.region(b, index), new.region(b, index), None);
    }
    new
}

/// Replaces `op`, whose tensor results are unused, by one that has only its others.
pub fn without_tensor_results(b: &mut Builder<'_>, op: Op) -> Op {
    let mut spec = OpSpec::of(b, op);
    spec.result_types.retain(|ty| !ty.is_tensor());
    let new = recreate(b, op, &spec);
    let kept: Values = op.iter_results(b).filter(|result| !result.ty(b).is_tensor()).collect();
    for (old, new) in kept.into_iter().zip(new.results(b)) {
        b.replace_uses(old, new);
    }
    b.erase_op(op);
    new
}

impl Rewriter<'_> {
    /// Allocates a contiguous buffer with the shape and the elements of `shaped`, given its dynamic sizes.
    pub fn allocate(
        &mut self,
        b: &mut Builder<'_>,
        shaped: Type,
        space: Option<Attr>,
        sizes: &[Value],
    ) -> Result<Value> {
        let options = self.environment.options;
        let ty = Layout::Identity.buffer_type(shaped, space.or_else(|| options.memory_space(shaped)));
        let Some(buffer) = allocate(b, ty, sizes, options.buffer_alignment) else {
            bail!("needs a new buffer, which cannot be allocated without a rank")
        };
        self.allocations.extend(buffer.defining_op(b));
        Ok(buffer)
    }

    /// Copies `buffer` to a new contiguous one.
    pub fn copy(&mut self, b: &mut Builder<'_>, buffer: Value) -> Result<Value> {
        self.stand_in(b, buffer, true)
    }

    /// `buffer` as the type `ty`: itself, a cast, or a copy if its layout may be another.
    pub fn convert(&self, b: &mut Builder<'_>, buffer: Value, ty: Type) -> Result<Value> {
        cast_or_copy(b, buffer, ty, self.environment.options.buffer_alignment)
            .ok_or_else(|| error!("cannot turn {} into {ty}", buffer.ty(b)))
    }

    /// The buffer of the global that holds the op's [constant elements](Bufferizable::constant_elements).
    pub fn global(&self, b: &mut Builder<'_>, elements: Attr) -> Result<Value> {
        let Some(&(name, ty)) = self.environment.globals.get(&elements) else {
            bail!("has no global for its elements")
        };
        Ok(GetGlobalOp::build(b, ty, name).result(b))
    }

    /// Whether the operand that the op [copies](crate::Pairing::CopiedTo) already is where it is to go.
    pub fn is_copy_needless(&self, ir: &Ir) -> bool {
        self.plan.copies_onto_itself(ir, self.step)
    }

    /// Replaces an op with one result by `buffer`.
    pub fn replace(&mut self, b: &mut Builder<'_>, op: impl Into<Op>, mut buffer: Value) -> Result {
        if let Some(operand) = self.copied_view.take() {
            buffer = self.stand_in(b, buffer, operand.needs_contents)?;
        }
        b.replace_op(op, &[buffer]);
        Ok(())
    }

    /// Replaces an op that updates its operands by one without the results that alias them.
    pub fn drop_results(&self, b: &mut Builder<'_>, op: Op) -> Op {
        for operand in self.plan.survey.operands_of(self.step) {
            for &alias in &operand.access.aliases {
                b.replace_uses(alias, op.operand(b, operand.index));
            }
        }
        without_tensor_results(b, op)
    }

    /// Gives the [aliases](crate::Access::aliases) of each operand a type that suits all the buffers that
    /// they may be, and casts the operand to it.
    pub fn forward(&self, b: &mut Builder<'_>, op: Op) -> Result {
        for operand in self.plan.survey.operands_of(self.step) {
            let Some(&node) = operand.aliases.first() else { continue };
            let (target, buffer) = (&self.plan.survey.tensors[node], op.operand(b, operand.index));
            let is_one_buffer = self.plan.origins.of(node) != node || target.sources.len() == 1;
            if target.value.ty(b).is_tensor() {
                let layout =
                    if target.storage.has_identity_layout { Layout::Identity } else { Layout::Dynamic };
                let ty = if is_one_buffer {
                    buffer.ty(b)
                } else {
                    layout.buffer_type(target.ty, target.storage.memory_space)
                };
                operand.access.aliases.iter().for_each(|&alias| b.set_type(alias, ty));
            }
            let ty = target.value.ty(b);
            let converted = match is_one_buffer && can_cast(buffer.ty(b), ty) {
                true => MemRefs::cast_if_needed(b, ty, buffer),
                false => self.convert(b, buffer, ty)?,
            };
            b.set_operand(op, operand.index, converted);
        }
        Ok(())
    }

    fn rewrite_op(&mut self, b: &mut Builder<'_>, model: &dyn Bufferizable) -> Result {
        let (plan, op) = (self.plan, self.step.op);
        for operand in plan.survey.operands_of(self.step) {
            let given = op.operand(b, operand.index);
            let mut buffer = if given.ty(b).is_tensor() { self.foreign_buffer(b, given) } else { given };
            if !operand.is_in_place {
                let access = &operand.access;
                if !access.writes && access.relation == Relation::View {
                    self.copied_view = Some(operand);
                } else {
                    buffer = self.stand_in(b, buffer, operand.needs_contents)?;
                }
            }
            if buffer != given {
                b.set_operand(op, operand.index, buffer);
            }
        }
        model.rewrite(b, self)?;
        ensure!(self.copied_view.is_none(), "gives a view, so it must be replaced through the rewriter");
        Ok(())
    }

    /// A new buffer of the same shape.
    fn stand_in(&mut self, b: &mut Builder<'_>, buffer: Value, with_contents: bool) -> Result<Value> {
        let ty = buffer.ty(b);
        if ty.is_unranked() {
            return clone_as(b, buffer, ty);
        }
        let sizes = dynamic_sizes(b, buffer, ty);
        let new = self.allocate(b, ty, ty.memory_space(), &sizes)?;
        if with_contents {
            CopyOp::build(b, buffer, new);
        }
        Ok(new)
    }

    /// The buffer of a tensor that stays one. The analysis has seen to it that nothing writes there.
    fn foreign_buffer(&mut self, b: &mut Builder<'_>, tensor: Value) -> Value {
        let options = self.environment.options;
        *self.foreign_buffers.entry(tensor).or_insert_with(|| {
            let ty =
                options.unknown_type_conversion.buffer_type(tensor.ty(b), options.memory_space(tensor.ty(b)));
            let mut spec = ToBufferOp::spec(b, ty, tensor);
            spec.set_attr_of(ToBufferOp::READ_ONLY, Attr::UNIT);
            b.at(InsertPoint::after_value(b, tensor), |b| b.create(&spec).result(b, 0))
        })
    }

    /// Gives an op that is not bufferized tensors again.
    fn restore_tensors(&self, b: &mut Builder<'_>, op: Op) {
        for operand in self.plan.survey.operands_of(self.step) {
            let buffer = op.operand(b, operand.index);
            if buffer.ty(b).is_memref() {
                let tensor =
                    ToTensorOp::build(b, self.plan.survey.tensors[operand.node].ty, buffer).result(b);
                b.set_operand(op, operand.index, tensor);
            }
        }
    }
}
