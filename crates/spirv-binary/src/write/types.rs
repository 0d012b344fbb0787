//! Types.

use super::Wanted;
use super::module::Writer;
use crate::prelude::*;

/// The structs whose members are being declared, which a pointer can lead back to.
#[derive(Default)]
pub struct OpenStructs {
    open: FxHashSet<Type>,
    /// The pointers that were declared forward, and wait for all open structs.
    waiting: Vec<(u32, PointerType)>,
}

impl OpenStructs {
    fn are_reached_from(&self, ty: Type, is_declared: impl Fn(Type) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop().filter(|_| !self.open.is_empty()) {
            if self.open.contains(&ty) {
                return true;
            }
            if is_declared(ty) || !seen.insert(ty) {
                continue;
            }
            match (Members::of(ty), PointerType::cast(ty)) {
                (Some(members), _) => pending.extend(members.types()),
                (None, pointer) => pending.extend(pointer.map(PointerType::pointee)),
            }
        }
        false
    }
}

fn float_words(format: FloatFormat) -> Option<Vec<u32>> {
    let encoding = match format {
        FloatFormat::F16 | FloatFormat::F32 | FloatFormat::F64 => None,
        FloatFormat::BF16 => Some(FPEncoding::BFloat16KHR),
        FloatFormat::F8E4M3FN => Some(FPEncoding::Float8E4M3EXT),
        FloatFormat::F8E5M2 => Some(FPEncoding::Float8E5M2EXT),
        _ => return None,
    };
    Some([format.width()].into_iter().chain(encoding.map(|encoding| encoding.value() as u32)).collect())
}

impl Writer<'_> {
    pub fn declare_type(&mut self, ty: Type) -> Result<u32> {
        if let Some(structure) = StructType::cast(ty) {
            return self.declare_struct(structure);
        }
        if let Some(pointer) = PointerType::cast(ty) {
            return self.declare_pointer(pointer);
        }
        let (opcode, words) =
            if ty.def().is_some() { self.dialect_type(ty)? } else { self.builtin_type(ty)? };
        let stride = ArrayType::cast(ty)
            .map(ArrayType::stride)
            .or(RuntimeArrayType::cast(ty).map(RuntimeArrayType::stride));
        let (id, is_new) = self.unique(opcode, &[], &words, stride.unwrap_or(0))?;
        if let Some(stride) = stride.filter(|&stride| is_new && stride != 0) {
            self.decorate(id, None, Decoration::ArrayStride, &[Attr::i32(stride as i32)])?;
        }
        Ok(id)
    }

    fn type_ids(&mut self, types: &[Type]) -> Result<Vec<u32>> {
        types.iter().map(|&ty| self.type_id(ty)).collect()
    }

    fn builtin_type(&mut self, ty: Type) -> Result<(Opcode, Vec<u32>)> {
        let missing = || error!("SPIR-V has no type {ty}");
        Ok(match (ty.bit_width(), ty.as_function()) {
            _ if ty == Type::NONE => (Opcode::TypeVoid, vec![]),
            (Some(1), _) if ty.is_integer() => (Opcode::TypeBool, vec![]),
            (Some(width @ 2..=64), _) if ty.is_integer() => {
                (Opcode::TypeInt, vec![width, ty.is_signed_integer().into()])
            }
            _ if ty.is_float() => {
                (Opcode::TypeFloat, ty.float_format().and_then(float_words).ok_or_else(missing)?)
            }
            (_, Some((inputs, results @ ([] | [_])))) => {
                let result = results.first().copied().unwrap_or(Type::NONE);
                (Opcode::TypeFunction, self.type_ids(&[&[result], inputs].concat())?)
            }
            _ => match Members::of(ty) {
                Some(Members::Alike(element, Some(length))) => {
                    (Opcode::TypeVector, vec![self.type_id(element)?, length as u32])
                }
                _ => return Err(missing()),
            },
        })
    }

    fn dialect_type(&mut self, ty: Type) -> Result<(Opcode, Vec<u32>)> {
        Ok(if let Some(array) = ArrayType::cast(ty) {
            let length = array.length_symbol().map_or(Wanted::word(array.length()), Wanted::Symbol);
            if let Some(name) = array.length_symbol() {
                let constant =
                    self.module.symbol_named(self.ir, name).and_then(|op| spec_constant_type(self.ir, op));
                ensure!(
                    constant.is_some_and(Type::is_integer),
                    "the length of {ty} must be an integer constant"
                );
            }
            (Opcode::TypeArray, vec![self.type_id(array.element())?, self.id(length)?])
        } else if let Some(array) = RuntimeArrayType::cast(ty) {
            (Opcode::TypeRuntimeArray, vec![self.type_id(array.element())?])
        } else if let Some(matrix) = MatrixType::cast(ty) {
            (Opcode::TypeMatrix, vec![self.type_id(matrix.column())?, matrix.columns()])
        } else if let Some(image) = ImageType::cast(ty) {
            let layout = [image.dim().value(), image.depth().value(), image.arrayed().value()];
            let usage = [image.sampling().value(), image.sampler_use().value(), image.format().value()];
            let cases = layout.into_iter().chain(usage).map(|case| case as u32);
            (Opcode::TypeImage, [self.type_id(image.element())?].into_iter().chain(cases).collect())
        } else if let Some(sampled) = SampledImageType::cast(ty) {
            (Opcode::TypeSampledImage, vec![self.type_id(*sampled.image())?])
        } else if let Some(matrix) = CooperativeMatrixType::cast(ty) {
            let mut words = vec![self.type_id(matrix.element())?];
            for word in [
                matrix.scope().value() as u32,
                matrix.rows(),
                matrix.columns(),
                matrix.usage().value() as u32,
            ] {
                words.push(self.id(Wanted::word(word))?);
            }
            (Opcode::TypeCooperativeMatrixKHR, words)
        } else if let Some(tensor) = TensorArmType::cast(ty) {
            (Opcode::TypeTensorARM, self.tensor_words(tensor.tensor())?)
        } else if let Some(opaque) = OpaqueType::cast(ty) {
            let (opcode, instruction) = core_instruction(opaque.instruction())?;
            (
                opcode,
                self.operand_words(
                    instruction.operands(),
                    opaque.ids(),
                    opaque.literals().unwrap_or_default(),
                )?,
            )
        } else {
            let plain = [
                (SamplerType::def(), Opcode::TypeSampler),
                (AccelerationStructureType::def(), Opcode::TypeAccelerationStructureKHR),
                (RayQueryType::def(), Opcode::TypeRayQueryKHR),
            ];
            let found = plain.into_iter().find(|&(def, _)| ty.def() == Some(def));
            (found.ok_or_else(|| error!("SPIR-V has no type {ty}"))?.1, vec![])
        })
    }

    fn tensor_words(&mut self, tensor: Type) -> Result<Vec<u32>> {
        let mut words = vec![self.type_id(tensor.element_or_self())?];
        let Some(shape) = tensor.shape() else { return Ok(words) };
        words.push(self.id(Wanted::word(shape.len() as u32))?);
        if tensor.has_static_shape() {
            ensure!(shape.iter().all(|&size| u32::try_from(size).is_ok()), "a size of {tensor} is too large");
            let sizes = Attr::array_of(shape.iter().map(|&size| Attr::i32(size as i32)));
            words
                .push(self.id(Wanted::Constant(sizes, *ArrayType::fixed(Type::I32, shape.len() as u32, 0)))?);
        }
        Ok(words)
    }

    pub fn declare_graph_type(&mut self, signature: Type) -> Result<u32> {
        let (inputs, outputs) = signature.as_function().unwrap_or_default();
        let words = [vec![inputs.len() as u32], self.type_ids(inputs)?, self.type_ids(outputs)?].concat();
        self.unique(Opcode::TypeGraphARM, &[], &words, 0).map(|(id, _)| id)
    }

    fn declare_pointer(&mut self, pointer: PointerType) -> Result<u32> {
        let storage_class = pointer.storage_class().value() as u32;
        self.buffers.note_pointer(pointer, false);
        if self.structs.are_reached_from(pointer.pointee(), |ty| self.ids.contains_key(&Wanted::Type(ty))) {
            let id = self.fresh_id();
            self.structs.waiting.push((id, pointer));
            return self
                .sections
                .declarations
                .add(Opcode::TypeForwardPointer, &[&[id, storage_class]])
                .map(|()| id);
        }
        let pointee = self.type_id(pointer.pointee())?;
        match self.ids.get(&Wanted::Type(*pointer)) {
            // The pointee has led back to this very pointer.
            Some(&id) => Ok(id),
            None => self.unique(Opcode::TypePointer, &[], &[storage_class, pointee], 0).map(|(id, _)| id),
        }
    }

    fn declare_struct(&mut self, ty: StructType) -> Result<u32> {
        ensure!(self.structs.open.insert(*ty), "a struct cannot hold itself, other than through a pointer");
        let members = self.type_ids(ty.members())?;
        let of_members = ty.member_decorations().map(|(member, decorated)| (Some(member), decorated));
        let decorations: Vec<_> = of_members.chain(ty.decorations().map(|it| (None, it))).collect();
        decorations.iter().try_for_each(|(_, it)| self.declare_parameters(it.decoration, it.value))?;
        let id = self.fresh_id();
        self.sections.declarations.add(Opcode::TypeStruct, &[&[id], &members])?;
        self.structs.open.remove(&*ty);
        self.ids.insert(Wanted::Type(*ty), id);

        self.buffers.note_struct(ty);
        ty.name().map_or(Ok(()), |name| self.name(id, name))?;
        for (member, offset) in (0..).zip(ty.offsets()) {
            self.decorate(id, Some(member), Decoration::Offset, &[Attr::i32(offset as i32)])?;
        }
        for (member, Decorated { decoration, value }) in decorations {
            self.decorate_with(id, member, decoration, value.unwrap_or(Attr::UNIT))?;
        }

        while self.structs.open.is_empty()
            && let Some((id, pointer)) = self.structs.waiting.pop()
        {
            let operands = [id, pointer.storage_class().value() as u32, self.type_id(pointer.pointee())?];
            self.sections.declarations.add(Opcode::TypePointer, &[&operands])?;
        }
        Ok(id)
    }
}

/// The core instruction that an attribute or a type names.
pub fn core_instruction(name: Name) -> Result<(Opcode, &'static Instruction)> {
    let instruction = Instruction::named(InstructionSet::Core, &name.as_str());
    let found =
        instruction.and_then(|instruction| Some((Opcode::from_u32(instruction.opcode.into())?, instruction)));
    found.ok_or_else(|| error!("there is no instruction '{name}'"))
}
