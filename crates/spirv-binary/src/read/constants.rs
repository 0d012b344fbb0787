//! The values outside all functions: constants of all kinds, and variables.

use super::Attempt;
use super::ids::Global;
use super::module::Module;
use super::words::{Encoded, Words, case_of};
use crate::MAX_DEPTH;
use crate::prelude::*;

/// An operation on constants that takes more ops than this is not repeated at each use, but becomes a symbol.
const LARGEST_OPERATION: u32 = 64;

/// How many numbers a constant may expand to, for each word of the binary, before it becomes a symbol.
pub const NUMBERS_PER_WORD: usize = 16;

impl<'w> Module<'w> {
    pub fn declare_value(&mut self, b: &mut Builder<'_>, encoded: Encoded<'w>) -> Result {
        let (instruction, mut words) = (encoded.instruction, encoded.operands);
        ensure!(instruction.has_result, "this is not supported outside a function");
        let ty = if instruction.has_type { self.ty(words.word()?)? } else { Type::NONE };
        let id = words.word()?;
        let inline = match encoded.opcode() {
            Opcode::Variable => return self.declare_variable(b, id, ty, words),
            Opcode::SpecConstantTrue | Opcode::SpecConstantFalse | Opcode::SpecConstant => {
                let (name, value) = (self.symbols[&id], scalar(encoded.opcode(), ty, words)?);
                self.create_symbol(b, id, SpecConstantOp::spec(b, name, value))?;
                Some(Global::SpecScalar(name, ty))
            }
            Opcode::SpecConstantComposite | Opcode::SpecConstantCompositeReplicateEXT => {
                self.spec_composite(b, encoded.opcode(), id, ty, words.0)?
            }
            Opcode::ConstantTrue | Opcode::ConstantFalse | Opcode::Constant => {
                Some(Global::Constant(scalar(encoded.opcode(), ty, words)?, ty))
            }
            Opcode::ConstantComposite => {
                self.composite(ty, words.0)?.map(|value| Global::Constant(value, ty))
            }
            Opcode::ConstantNull => {
                words.finish().map(|()| zero(ty).map(|value| Global::Constant(value, ty)))?
            }
            Opcode::ConstantCompositeReplicateEXT => match self.global(words.exactly::<1>()?[0])? {
                Global::Constant(value, _) => Some(Global::Replicated(value, ty)),
                Global::Replicated(value, part) if part.depth() < ty.depth() => {
                    Some(Global::Replicated(value, ty))
                }
                _ => None,
            },
            Opcode::Undef => words.finish().map(|()| Some(Global::Undef(ty)))?,
            Opcode::GraphConstantARM => Some(Global::GraphConstant(words.exactly::<1>()?[0], ty)),
            Opcode::SpecConstantOp => self.operation(encoded.offset, ty, words)?,
            Opcode::ExtInst if words.0.first().is_some_and(|&set| self.is_left_out(set)) => return Ok(()),
            _ => None,
        };
        let Some(global) = inline else {
            let name = self.create_global_value(b, id, encoded)?;
            return self.globals.define(id, Global::Symbol(name, ty));
        };
        self.globals.define(id, global)?;
        if let Global::Constant(value, _) = global
            && self.outline.decoration_word(id, Decoration::BuiltIn)?.is_some()
            && !self.is_every_local_size(value)
        {
            self.symbol_for(b, id)?;
        }
        Ok(())
    }

    /// Whether a constant that is the built-in `WorkgroupSize` only repeats the execution modes, which it overrides.
    fn is_every_local_size(&self, value: Attr) -> bool {
        let sizes =
            value.as_elements().and_then(Elements::i64s).into_iter().flatten().map(|size| size as u32);
        let mode: Vec<u32> = [ExecutionMode::LocalSize.value() as u32].into_iter().chain(sizes).collect();
        let all = |opcode| self.outline.entry_points.iter().filter(move |encoded| encoded.opcode() == opcode);
        let agreeing =
            all(Opcode::ExecutionMode).filter(|encoded| encoded.operands.0.get(1..) == Some(&mode[..]));
        agreeing.count() == all(Opcode::EntryPoint).count()
    }

    fn declare_variable(&mut self, b: &mut Builder<'_>, id: u32, ty: Type, mut words: Words<'_>) -> Result {
        let storage_class: StorageClass = case_of(words.word()?)?;
        let is_fine = PointerType::cast(ty).is_some_and(|pointer| pointer.storage_class() == storage_class);
        ensure!(is_fine, "its type must be a pointer into {storage_class}, but is {ty}");
        let name = self.symbols[&id];
        let mut spec = GlobalVariableOp::spec(b, ty, name);
        if !words.is_empty() {
            let [initializer] = words.exactly()?;
            self.global(initializer)?;
            spec.set_attr_of(GlobalVariableOp::INITIALIZER, Attr::symbol(self.symbol_for(b, initializer)?));
        }
        self.create_symbol(b, id, spec)?;
        self.globals.define(id, Global::Variable(name, ty))
    }

    fn spec_composite(
        &mut self,
        b: &mut Builder<'_>,
        opcode: Opcode,
        id: u32,
        ty: Type,
        parts: &[u32],
    ) -> Result<Option<Global>> {
        let as_symbol = |&part| match self.globals.get(part)? {
            Global::SpecScalar(name, _) => Some(Attr::symbol(name)),
            _ => None,
        };
        let (name, parts) = (self.symbols[&id], parts.iter().map(as_symbol).collect::<Option<Vec<_>>>());
        let spec = match (opcode, parts.as_deref().filter(|_| self.attempt == Attempt::Trusting)) {
            (Opcode::SpecConstantComposite, Some(parts)) => SpecConstantCompositeOp::spec(b, ty, name, parts),
            (_, Some(&[part])) => EXTSpecConstantCompositeReplicateOp::spec(b, ty, name, part),
            _ => return Ok(None),
        };
        self.create_symbol(b, id, spec).map(|_| Some(Global::Symbol(name, ty)))
    }

    /// The value of a composite, if a `spirv.Constant` can hold it.
    fn composite(&mut self, ty: Type, parts: &[u32]) -> Result<Option<Attr>> {
        if OpaqueType::cast(ty).is_some() {
            return Ok(None);
        }
        let members = Members::of(ty).ok_or_else(|| error!("{ty} is not a composite"))?;
        let (count, member) = match (CooperativeMatrixType::cast(ty), TensorArmType::cast(ty).and(ty.shape()))
        {
            (Some(matrix), _) => (Some(1), Some(matrix.element())),
            (_, Some(&[count, ref inner @ ..])) if !inner.is_empty() => {
                (Some(count as u64), Some(*TensorArmType::new(Type::tensor(inner, ty.element_or_self()))))
            }
            _ => (members.count(), None),
        };
        let is_complete = count.is_none_or(|count| count == parts.len() as u64);
        ensure!(is_complete, "{ty} cannot be made of {} constituents", parts.len());
        let mut values = Vec::new();
        for (&part, index) in parts.iter().zip(0..) {
            let Global::Constant(value, found) = self.global(part)? else { return Ok(None) };
            ensure!(
                member.or(members.get(index)) == Some(found),
                "constituent {index} cannot be of type {found}"
            );
            values.push(value);
        }
        let weight =
            |value: &Attr| value.as_elements().map_or(value.expanded_nodes() as usize, Elements::len);
        let size = values.iter().map(weight).fold(0, usize::saturating_add);
        if count.is_none() || size > NUMBERS_PER_WORD * self.binary.words.len() {
            return Ok(None);
        }
        if !has_elements(ty) {
            return Ok(Some(Attr::array(&values)).filter(|array| array.depth() <= MAX_DEPTH));
        }
        // The rows of a tensor are copied, so all of them together must stay in proportion to the binary.
        let Some(spare) = self.spare_numbers.checked_sub(size) else { return Ok(None) };
        self.spare_numbers = spare;
        let flat = values.iter().flat_map(|&value| match value.as_elements() {
            Some(row) => row.iter().collect(),
            None => vec![value],
        });
        Ok(Some(Attr::dense_from_attrs(ty, &flat.collect::<Vec<_>>())))
    }

    /// What an `OpSpecConstantOp` stands for, if a `spirv.SpecConstantOperation` can hold it.
    fn operation(&self, offset: usize, ty: Type, words: Words<'_>) -> Result<Option<Global>> {
        let operands = self.operands(grammar_of(Opcode::SpecConstantOp).operands(), words)?;
        let mut size = 1;
        for id in operands.ids {
            size += match self.global(id)? {
                Global::Operation { size, .. } => size,
                Global::Constant(..) | Global::SpecScalar(..) | Global::Symbol(..) => 1,
                _ => return Ok(None),
            };
        }
        let inner =
            words.0.first().and_then(|&opcode| Instruction::with_opcode(InstructionSet::Core, opcode));
        let is_fine =
            self.attempt == Attempt::Trusting && inner.and_then(Instruction::dedicated_op).is_some();
        Ok((is_fine && size <= LARGEST_OPERATION).then_some(Global::Operation {
            offset: offset as u32,
            ty,
            size,
        }))
    }
}

fn scalar(opcode: Opcode, ty: Type, mut words: Words<'_>) -> Result<Attr> {
    let value = match opcode {
        Opcode::Constant | Opcode::SpecConstant => words.number(ty)?,
        _ => {
            ensure!(ty == Type::I1, "its type must be the boolean one, but is {ty}");
            Attr::bool(matches!(opcode, Opcode::ConstantTrue | Opcode::SpecConstantTrue))
        }
    };
    words.finish().map(|()| value)
}

/// Whether a constant of this type is written as `dense<...>`.
fn has_elements(ty: Type) -> bool {
    MatrixType::cast(ty).is_none()
        && ty.element_count().is_some()
        && ty.element_or_self().is_integer_or_float()
}

fn zero(ty: Type) -> Option<Attr> {
    match has_elements(ty) {
        true => Some(Attr::splat(ty, Attr::zero(ty.element_or_self())?)),
        false => Attr::zero(ty).filter(|_| ty.is_integer_or_float()),
    }
}
