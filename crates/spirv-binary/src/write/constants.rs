//! Constants, and operations on them.

use super::Wanted;
use super::code::{LONGEST_INSTRUCTION, number_words};
use super::instruction::for_each_operand;
use super::module::Writer;
use crate::prelude::*;

/// The types of the constituents of a constant of type `ty`, if that is a composite.
fn constituent_types(ty: Type) -> Result<Option<Vec<Type>>> {
    let Some(members) = Members::of(ty) else { return Ok(None) };
    let (member, count) = match (members, TensorArmType::cast(ty).and(ty.shape())) {
        (Members::Listed(types), _) => return Ok(Some(types.to_vec())),
        (Members::Alike(element, _), _) if CooperativeMatrixType::cast(ty).is_some() => (element, Some(1)),
        (Members::Alike(element, Some(_)), Some(&[rows, ref inner @ ..])) if !inner.is_empty() => {
            (*TensorArmType::new(Type::tensor(inner, element)), Some(rows as u64))
        }
        (Members::Alike(element, count), _) => (element, count),
    };
    let count = count.filter(|&count| count < LONGEST_INSTRUCTION as u64);
    Ok(Some(vec![
        member;
        count.ok_or_else(|| error!("a constant of type {ty} does not fit in an instruction"))?
            as usize
    ]))
}

/// Whether `value` has as many levels as `ty`.
fn fills(value: Attr, ty: Type) -> bool {
    match (value.as_array(), Members::of(ty)) {
        (Some([first, ..]), Some(members)) => members.get(0).is_some_and(|member| fills(*first, member)),
        (_, None) => true,
        _ => value.ty().is_some_and(|own| own == ty || own.is_tensor() && !ty.is_vector()),
    }
}

impl Writer<'_> {
    pub fn declare_constant(&mut self, value: Attr, ty: Type) -> Result<u32> {
        if let Some(elements) = value.as_elements() {
            return self.dense(elements, ty, &mut 0);
        }
        let Some(types) = constituent_types(ty)? else {
            let (opcode, words) = scalar(value, ty, false)?;
            return self.unique_value(opcode, ty, &words);
        };
        let parts = value.as_array().filter(|parts| parts.len() == types.len());
        let parts = parts.ok_or_else(|| error!("{value} is not a constant of type {ty}"))?;
        let ids: Vec<u32> = parts
            .iter()
            .zip(types)
            .map(|(&part, ty)| self.id(Wanted::Constant(part, ty)))
            .collect::<Result<_>>()?;
        self.unique_value(Opcode::ConstantComposite, ty, &ids)
    }

    /// The constant of type `ty` that is made of the elements from `next` on.
    fn dense(&mut self, elements: Elements, ty: Type, next: &mut usize) -> Result<u32> {
        let is_zero = || elements.is_splat() && elements.splat_value() == Attr::zero(elements.element_type());
        if TensorArmType::cast(ty).is_some() && is_zero() {
            return self.unique_value(Opcode::ConstantNull, ty, &[]);
        }
        let Some(types) = constituent_types(ty)? else {
            let value = elements.splat_value().or_else(|| elements.get(*next));
            *next += 1;
            return self
                .id(Wanted::Constant(value.ok_or_else(|| error!("the constant has too few elements"))?, ty));
        };
        let is_fine = elements.is_splat() || CooperativeMatrixType::cast(ty).is_none();
        ensure!(is_fine, "all elements of a constant cooperative matrix must be equal");
        let mut ids = Vec::new();
        for member in types {
            // A splat is declared once for each level, however many elements it stands for.
            let splat = Wanted::Constant(elements.attr(), member);
            ids.push(if elements.is_splat() { self.id(splat) } else { self.dense(elements, member, next) }?);
        }
        self.unique_value(Opcode::ConstantComposite, ty, &ids)
    }

    pub fn declare_replicated(&mut self, value: Attr, ty: Type) -> Result<u32> {
        if TensorArmType::cast(ty).is_some() && Some(value) == Attr::zero(ty.element_or_self()) {
            return self.unique_value(Opcode::ConstantNull, ty, &[]);
        }
        let member = Members::of(ty).and_then(|members| members.get(0));
        let member = member.ok_or_else(|| error!("{value} cannot be repeated to fill {ty}"))?;
        let part = if fills(value, member) {
            Wanted::Constant(value, member)
        } else {
            Wanted::Replicated(value, member)
        };
        let part = self.id(part)?;
        self.unique_value(Opcode::ConstantCompositeReplicateEXT, ty, &[part])
    }

    /// Declares the result of a `spirv.SpecConstantOperation`.
    pub fn declare_operation(&mut self, wrapper: Op) -> Result<u32> {
        let ir = self.ir;
        let inner = wrapper.children(ir).next().and_then(|op| Some((op, Instruction::of(op.def(ir))?)));
        let Some((op, instruction)) =
            inner.filter(|(_, instruction)| instruction.set == InstructionSet::Core)
        else {
            bail!("it must wrap a core instruction")
        };
        let mut words = vec![instruction.opcode.into()];
        for_each_operand(ir, op, instruction, |item| {
            let item =
                item.try_map_id(|id| id.wanted(ir).ok_or_else(|| error!("its operands must be constants")))?;
            self.push_item(&mut words, item)
        })?;
        self.unique_value(Opcode::SpecConstantOp, wrapper.result(ir, 0).ty(ir), &words)
    }
}

/// The opcode and the operands that declare a boolean or a number.
pub fn scalar(value: Attr, ty: Type, is_specialized: bool) -> Result<(Opcode, SmallVec<[u32; 2]>)> {
    let words = number_words(value, ty)?;
    let ([ordinary, specialized], words) = match (ty.bit_width(), &words[..]) {
        (Some(1), [0]) => ([Opcode::ConstantFalse, Opcode::SpecConstantFalse], smallvec![]),
        (Some(1), _) => ([Opcode::ConstantTrue, Opcode::SpecConstantTrue], smallvec![]),
        _ => ([Opcode::Constant, Opcode::SpecConstant], words),
    };
    Ok((if is_specialized { specialized } else { ordinary }, words))
}
