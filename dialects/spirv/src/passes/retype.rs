//! Lets the users of a pointer cope with the layout that its type has got. Vulkan has no cast between the two.

use terrace_api::prelude::*;

use crate::constraints::{is_spirv_type, pointee};
use crate::enums::Version;
use crate::grammar::Instruction;
use crate::syntax::alignment_after;
use crate::*;

/// How many parts a value may be taken apart into, where the version has no logical copy.
const MOST_PARTS_COPIED: u64 = 4096;

pub struct Retyper {
    version: Version,
    /// Pointers that have their new types, each with the type that its users still expect.
    pending: Vec<(Value, Type)>,
    /// The functions that a pointer was followed into.
    callees: FxHashSet<Name>,
}

fn must_be_explicit(ty: Type) -> Diagnostic {
    error!("this cannot take {ty}; give the argument's type its offsets and strides")
}

impl Retyper {
    pub fn new(version: Version) -> Self {
        Self { version, pending: Vec::new(), callees: FxHashSet::default() }
    }

    /// Adapts all that `pointer` reaches, which used to have the type `old`.
    pub fn follow(&mut self, b: &mut Builder<'_>, pointer: Value, old: Type) -> Result {
        self.pending.push((pointer, old));
        while let Some((pointer, old)) = self.pending.pop() {
            let Some(new) = PointerType::cast(pointer.ty(b)).filter(|new| **new != old) else { continue };
            for one in pointer.uses(b).collect::<Vec<_>>() {
                // A copy that has the pointer twice is gone after the first.
                if !one.op.is_erased(b) {
                    let outcome =
                        b.at(InsertPoint::before(one.op), |b| self.adapt(b, one.op, one.index, new));
                    outcome.map_err(|error| one.op.blame(b, error))?;
                }
            }
        }
        Ok(())
    }

    /// Checks that no call in `module` still passes what its callee used to take.
    pub fn finish(self, ir: &Ir, module: Op) -> Result {
        let ops = (!self.callees.is_empty()).then(|| module.pre_order(ir)).into_iter().flatten();
        let calls = ops.filter_map(|op| op.cast::<FunctionCallOp>(ir));
        for call in calls.filter(|call| self.callees.contains(&call.callee(ir))) {
            let mut pairs = call.operand_types(ir).into_iter().zip(callee_of(call, ir)?.callable_types(ir).0);
            if let Some((passed, _)) = pairs.find(|&(passed, &taken)| passed != taken) {
                return Err(call.blame(ir, must_be_explicit(passed)));
            }
        }
        Ok(())
    }

    fn set_type(&mut self, b: &mut Builder<'_>, pointer: Value, new: PointerType) {
        self.pending.push((pointer, pointer.ty(b)));
        b.set_type(pointer, *new);
    }

    /// Adapts `op`, whose operand at `index` has got the type `new`.
    fn adapt(&mut self, b: &mut Builder<'_>, op: Op, index: usize, new: PointerType) -> Result {
        let name = Instruction::of(op.def(b)).map_or("", Instruction::name);
        match (name, index) {
            ("AccessChain" | "InBoundsAccessChain", 0) => {
                let part = pointed_part(b, new.pointee(), op.iter_operands(b).skip(1))?;
                self.set_type(b, op.result(b, 0), PointerType::new(part, new.storage_class()));
            }
            ("Load", 0) => {
                let loaded = op.result(b, 0);
                let (old, uses) = (loaded.ty(b), loaded.uses(b).collect::<Vec<_>>());
                b.set_type(loaded, new.pointee());
                b.point = InsertPoint::after(b, op);
                let copy = self.copy(b, loaded, old)?;
                uses.into_iter().for_each(|one| b.set_operand(one.op, one.index, copy));
            }
            ("Store", 0) => {
                let copy = self.copy(b, op.operand(b, 1), new.pointee())?;
                b.set_operand(op, 1, copy);
            }
            ("CopyMemory", _) if op.is::<CopyMemoryOp>(b) => self.split_copy(b, CopyMemoryOp::assume(op))?,
            ("FunctionCall", _) => {
                let callee = callee_of(FunctionCallOp::assume(op), b)?;
                let entry = callee.body(b).entry(b).ok_or_else(|| must_be_explicit(*new))?;
                let argument = entry.argument(b, index);
                self.set_type(b, argument, new);
                let (inputs, results) = (entry.argument_types(b), callee.callable_types(b).1);
                callee.set_signature(b, &inputs, results);
                self.callees.insert(callee.sym_name(b));
            }
            ("ArrayLength", 0) => {}
            _ => return Err(must_be_explicit(*new)),
        }
        Ok(())
    }

    /// Replaces a copy between two layouts by a load and a store.
    fn split_copy(&self, b: &mut Builder<'_>, op: CopyMemoryOp) -> Result {
        let operands = |b: &Ir, access| [access, alignment_after(access)].map(|it| op.attr_of(b, it));
        let of_target = operands(b, CopyMemoryOp::MEMORY_ACCESS);
        let of_source =
            Some(operands(b, CopyMemoryOp::SOURCE_MEMORY_ACCESS)).filter(|[flags, _]| flags.is_some());
        let [target, source] = [op.target(b), op.source(b)];
        let load = LoadOp::build(b, source);
        let wanted = pointee(target.ty(b)).expect("the signature asks for a pointer");
        let value = load.value(b);
        let copy = self.copy(b, value, wanted)?;
        let store = StoreOp::build(b, target, copy);
        // A store has its attributes where a load has.
        for (access, [flags, alignment]) in [(*load, of_source.unwrap_or(of_target)), (*store, of_target)] {
            b.set_attr_of(access, LoadOp::MEMORY_ACCESS, flags);
            b.set_attr_of(access, LoadOp::ALIGNMENT, alignment);
        }
        b.erase_op(op);
        Ok(())
    }

    /// `value` in the type `wanted`, which differs from its own only in the layout.
    fn copy(&self, b: &mut Builder<'_>, value: Value, wanted: Type) -> Result<Value> {
        if self.version < Version::V1_4 || value.ty(b) == wanted {
            return copy_by_parts(b, value, wanted, &mut { MOST_PARTS_COPIED });
        }
        let mut spec = OpSpec::new(op_named("spirv.CopyLogical").expect("the grammar has this instruction"));
        (spec.operands, spec.result_types) = (smallvec![value], smallvec![wanted]);
        Ok(b.create(&spec).result(b, 0))
    }
}

fn callee_of(call: FunctionCallOp, ir: &Ir) -> Result<FuncOp> {
    let callee = call.lookup_symbol(ir, call.callee(ir)).and_then(|op| op.cast(ir));
    callee.ok_or_else(|| error!("@{} is not a function", call.callee(ir)))
}

fn copy_by_parts(b: &mut Builder<'_>, value: Value, wanted: Type, spare: &mut u64) -> Result<Value> {
    let own = value.ty(b);
    if own == wanted {
        return Ok(value);
    }
    let count = Members::of(wanted).and_then(Members::count).filter(|count| count <= spare);
    let count = count.ok_or_else(|| must_be_explicit(wanted))?;
    *spare -= count;
    let mut parts = Values::new();
    for index in 0..count as i32 {
        let ty = type_at(own, [index]).ok().filter(|&ty| is_spirv_type(ty));
        let part = CompositeExtractOp::build(b, ty.ok_or_else(|| must_be_explicit(wanted))?, value, &[index])
            .component(b);
        parts.push(copy_by_parts(b, part, type_at(wanted, [index])?, spare)?);
    }
    Ok(CompositeConstructOp::build(b, wanted, &parts).result(b))
}
