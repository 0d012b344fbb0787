//! From IR to a binary.
//!
//! Each function is first encoded by itself, with ids of its own and a list of what it [wants](Wanted) from the module.
//! The module is then declared in order, and the ids are replaced as the functions are copied into it.

mod blocks;
mod code;
mod constants;
mod control;
mod decorations;
mod function;
mod instruction;
mod interfaces;
mod module;
mod parts;
mod symbols;
mod types;

use terrace_support::threads;

use self::function::Encoder;
use self::module::Writer;
use crate::prelude::*;

/// Something that has an id outside all functions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wanted {
    Type(Type),
    /// The type of a graph with this signature.
    GraphType(Type),
    Constant(Attr, Type),
    Replicated(Attr, Type),
    Undef(Type),
    GraphConstant(u32, Type),
    /// The result of a `spirv.SpecConstantOperation`.
    Operation(Op),
    Symbol(Name),
    Text(Name),
    Set(Name),
    KnownSet(InstructionSet),
}

impl Wanted {
    /// Whether ops of this kind only bring something from the module into a function.
    fn is_made_by(def: &OpDef) -> bool {
        [
            ConstantOp::def(),
            AddressOfOp::def(),
            ReferenceOfOp::def(),
            UndefOp::def(),
            IdOp::def(),
            SpecConstantOperationOp::def(),
            EXTConstantCompositeReplicateOp::def(),
            GraphConstantARMOp::def(),
        ]
        .contains(&def)
    }

    /// What `op` brings, if it is such an op.
    fn of_op(ir: &Ir, op: Op) -> Option<Self> {
        let ty = op.iter_results(ir).next().filter(|_| Self::is_made_by(op.def(ir)))?.ty(ir);
        let Some(attr) = op.inherent_slots(ir).next().flatten() else {
            return Some(if op.is::<UndefOp>(ir) { Self::Undef(ty) } else { Self::Operation(op) });
        };
        Some(if op.is::<ConstantOp>(ir) {
            Self::Constant(attr, ty)
        } else if op.is::<EXTConstantCompositeReplicateOp>(ir) {
            Self::Replicated(attr, ty)
        } else if op.is::<GraphConstantARMOp>(ir) {
            Self::GraphConstant(attr.as_i64()? as u32, ty)
        } else {
            Self::of_attr(attr).ok()?
        })
    }

    /// What an attribute in the place of an id stands for.
    fn of_attr(attr: Attr) -> Result<Self> {
        let found = attr.as_flat_symbol().map(Self::Symbol).or(attr.as_type().map(Self::Type));
        let found = found.or(attr.as_name().map(Self::Text)).or(attr.ty().map(|ty| Self::Constant(attr, ty)));
        found.ok_or_else(|| error!("{attr} cannot stand for an id"))
    }

    fn word(word: u32) -> Self {
        Self::Constant(Attr::i32(word as i32), Type::I32)
    }
}

/// Writes a valid `spirv.module`, which is the root of `ir` or the only op in that, with its lowest bytes first.
pub fn serialize(ir: &Ir) -> Result<Vec<u8>> {
    let root = ir.root();
    let only_child = || root.get_region(ir, 0)?.only_block(ir)?.only_op(ir)?.cast::<ModuleOp>(ir);
    let module = root.cast::<ModuleOp>(ir).or_else(only_child);
    let module =
        module.ok_or_else(|| root.error(ir, "only a spirv.module, by itself, can be written as SPIR-V"))?;
    threads::with_deep_stack(|| {
        let routines: Vec<_> = module.children(ir).filter(|&op| is_routine(ir, op)).collect();
        let is_large = ir.is_worth_threads(routines.iter().copied());
        let encoded = threads::map_with(is_large, routines, || Encoder::new(ir), Encoder::encode);
        Writer::new(ir, module).write(encoded)
    })
}

fn is_routine(ir: &Ir, op: Op) -> bool {
    op.is::<FuncOp>(ir) || op.is::<GraphARMOp>(ir)
}

/// Puts an error at `op`, unless it has a place already.
fn blame<T>(ir: &Ir, op: Op, outcome: Result<T>) -> Result<T> {
    outcome.map_err(|error| op.blame(ir, error))
}
