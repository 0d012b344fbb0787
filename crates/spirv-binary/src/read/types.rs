//! Types.

use super::ids::{Global, UniqueNames};
use super::module::Module;
use super::words::{Encoded, Words, at_word, case_of};
use crate::MAX_DEPTH;
use crate::prelude::*;

/// How many types the text of a module's structs may mention in all.
const MOST_MENTIONS: usize = 1 << 22;

#[derive(Default)]
pub struct TypeState {
    /// Sets this module's structs apart from others of the same names.
    origin: u64,
    names: UniqueNames,
    /// Each identified struct, with the offset of its instruction.
    identified: Vec<(StructType, usize)>,
    /// The offsets of the declarations that a forward pointer needed before their turn.
    pub declared_ahead: FxHashSet<usize>,
    /// The `ArrayStride` of pointers, which is `None` if two that the dialect cannot tell apart differ in it.
    pub pointer_strides: FxHashMap<Type, Option<u32>>,
}

impl TypeState {
    pub fn new(origin: u64) -> Self {
        Self { origin, ..Self::default() }
    }
}

fn float_type(mut words: Words<'_>) -> Result<Type> {
    let width = words.word()?;
    let encoding = (!words.is_empty()).then(|| words.case::<FPEncoding>()).transpose()?;
    words.finish()?;
    Ok(Type::float(match (width, encoding) {
        (16, None) => FloatFormat::F16,
        (32, None) => FloatFormat::F32,
        (64, None) => FloatFormat::F64,
        (16, Some(FPEncoding::BFloat16KHR)) => FloatFormat::BF16,
        (8, Some(FPEncoding::Float8E4M3EXT)) => FloatFormat::F8E4M3FN,
        (8, Some(FPEncoding::Float8E5M2EXT)) => FloatFormat::F8E5M2,
        _ => bail!("there is no such float of {width} bits"),
    }))
}

fn integer_type([width, signedness]: [u32; 2]) -> Result<Type> {
    ensure!((2..=64).contains(&width), "an integer cannot have {width} bits");
    ensure!(signedness <= 1, "the signedness must be 0 or 1, but is {signedness}");
    Ok(if signedness == 1 { Type::signed_integer(width) } else { Type::integer(width) })
}

/// The text of a type that breaks its rules would not read back.
fn checked(ty: Type) -> Result<Type> {
    match *ty.kind() {
        TypeKind::Dialect { def, params } => def.verify_params(params).map(|()| ty),
        _ => ty.verified(),
    }
}

impl<'w> Module<'w> {
    pub fn declare_type(&mut self, b: &mut Builder<'_>, encoded: Encoded<'w>) -> Result {
        let mut words = encoded.operands;
        let id = words.word()?;
        if encoded.opcode() == Opcode::TypeStruct {
            return self.declare_struct(id, encoded.offset, words);
        }
        let ty = match self.dedicated_type(b, id, encoded.opcode(), words)? {
            Some(ty) => checked(ty)?,
            None => {
                let is_plain = self.outline.annotations_of(id).is_empty();
                ensure!(is_plain, "decorations are not supported on this type");
                let instruction = encoded.instruction;
                let operands = self.operands(instruction.operands(), words)?;
                let ids = self.attrs_for(b, &operands.ids)?;
                let literals = Some(&operands.literals[..]).filter(|literals| !literals.is_empty());
                *OpaqueType::new(instruction.name(), &ids, literals)
            }
        };
        self.define_type(id, ty)
    }

    fn define_type(&mut self, id: u32, ty: Type) -> Result {
        ensure!(ty.depth() <= MAX_DEPTH, "the type nests too deeply");
        ensure!(ty.expanded_nodes() as usize <= MOST_MENTIONS, "the type is too large to write out");
        self.globals.define(id, Global::Type(ty))
    }

    /// The type of something that holds a value.
    fn part(&self, id: u32) -> Result<Type> {
        let ty = self.ty(id)?;
        ensure!(ty != Type::NONE && ty.as_function().is_none(), "%{id} is not a type of values");
        Ok(ty)
    }

    fn parts(&self, ids: &[u32]) -> Result<Vec<Type>> {
        ids.iter().map(|&id| self.part(id)).collect()
    }

    fn size(&self, id: u32) -> Option<u32> {
        self.integer(id).and_then(|size| size.try_into().ok())
    }

    /// `None` if the dialect has no type of its own for this.
    fn dedicated_type(
        &mut self,
        b: &mut Builder<'_>,
        id: u32,
        opcode: Opcode,
        mut words: Words<'_>,
    ) -> Result<Option<Type>> {
        let stride = self.outline.decoration_word(id, Decoration::ArrayStride)?;
        let plain = |ty| words.finish().map(|()| ty);
        Ok(Some(match opcode {
            Opcode::TypeVoid => plain(Type::NONE)?,
            Opcode::TypeBool => plain(Type::I1)?,
            Opcode::TypeSampler => plain(*SamplerType::new())?,
            Opcode::TypeAccelerationStructureKHR => plain(*AccelerationStructureType::new())?,
            Opcode::TypeRayQueryKHR => plain(*RayQueryType::new())?,
            Opcode::TypeInt => integer_type(words.exactly()?)?,
            Opcode::TypeFloat => float_type(words)?,
            Opcode::TypeVector => {
                let [element, length] = words.exactly()?;
                let element = self.part(element)?;
                ensure!(element.is_integer_or_float(), "a vector cannot hold {element}");
                ensure!(matches!(length, 2..=4 | 8 | 16), "a vector cannot have {length} components");
                Type::vector(&[length.into()], element)
            }
            Opcode::TypeMatrix => {
                let [column, columns] = words.exactly()?;
                *MatrixType::new(self.part(column)?, columns)
            }
            Opcode::TypeArray => {
                let [element, length] = words.exactly()?;
                let (element, stride) = (self.part(element)?, stride.unwrap_or(0));
                *match (self.global(length)?, self.size(length)) {
                    (_, Some(length)) => ArrayType::fixed(element, length, stride),
                    (Global::SpecScalar(..) | Global::Symbol(..) | Global::Operation { .. }, _) => {
                        ArrayType::specialized(element, self.symbol_for(b, length)?, stride)
                    }
                    _ => bail!("%{length} is not a length that an array can have"),
                }
            }
            Opcode::TypeRuntimeArray => {
                let [element] = words.exactly()?;
                *RuntimeArrayType::new(self.part(element)?, stride.unwrap_or(0))
            }
            Opcode::TypePointer => {
                let [storage_class, pointee] = words.exactly()?;
                let Ok(pointee) = self.part(pointee) else { return self.ty(pointee).map(|_| None) };
                let pointer = *PointerType::new(pointee, case_of(storage_class)?);
                if pointee.is_vector() && checked(pointer).is_err() {
                    // MLIR's pointers cannot lead to the long vectors of kernels.
                    return Ok(None);
                }
                if stride.is_some() {
                    let known = self.types.pointer_strides.entry(pointer).or_insert(stride);
                    *known = known.filter(|_| *known == stride);
                }
                pointer
            }
            Opcode::TypeFunction => {
                let result = Some(self.ty(words.word()?)?).filter(|&ty| ty != Type::NONE);
                Type::function(&self.parts(words.0)?, result.as_slice())
            }
            Opcode::TypeGraphARM => {
                let count = words.word()? as usize;
                let (inputs, outputs) =
                    words.0.split_at_checked(count).ok_or_else(|| error!("an input is missing"))?;
                Type::function(&self.parts(inputs)?, &self.parts(outputs)?)
            }
            Opcode::TypeImage => {
                let element = self.ty(words.word()?)?;
                if element == Type::NONE || words.0.len() != 6 {
                    return Ok(None);
                }
                let (dim, depth, arrayed) = (words.case()?, words.case()?, words.case()?);
                *ImageType::new(element, dim, depth, arrayed, words.case()?, words.case()?, words.case()?)
            }
            Opcode::TypeSampledImage => {
                let [image] = words.exactly()?;
                let sampled = ImageType::cast(self.ty(image)?).map(SampledImageType::new);
                return Ok(sampled.filter(|sampled| sampled.check().is_ok()).map(Type::from));
            }
            Opcode::TypeCooperativeMatrixKHR => {
                let [element, others @ ..] = words.exactly::<5>()?;
                let [Some(scope), Some(rows), Some(columns), Some(usage)] = others.map(|id| self.size(id))
                else {
                    return Ok(None);
                };
                *CooperativeMatrixType::new(
                    self.part(element)?,
                    rows,
                    columns,
                    case_of(scope)?,
                    case_of(usage)?,
                )
            }
            Opcode::TypeTensorARM => return self.tensor_type(words),
            _ => return Ok(None),
        }))
    }

    fn tensor_type(&self, mut words: Words<'_>) -> Result<Option<Type>> {
        const MOST_DIMENSIONS: u32 = 64;
        let element = self.part(words.word()?)?;
        ensure!(element.is_integer_or_float(), "a tensor cannot hold {element}");
        let shape = match *words.0 {
            [] => return Ok(Some(*TensorArmType::new(Type::unranked_tensor(element)))),
            [rank] => self
                .size(rank)
                .filter(|&rank| rank <= MOST_DIMENSIONS)
                .map(|rank| vec![DYNAMIC; rank as usize]),
            [_, shape] => match self.global(shape)? {
                Global::Constant(sizes, _) => {
                    sizes.as_array().and_then(|sizes| sizes.iter().map(|size| size.as_i64()).collect())
                }
                _ => None,
            },
            _ => None,
        };
        shape.map(|shape| Ok(*TensorArmType::new(Type::tensor(&shape, element).verified()?))).transpose()
    }

    fn identified_struct(&mut self, id: u32, offset: usize) -> StructType {
        let name =
            self.outline.names.get(&id).copied().unwrap_or_else(|| Name::new(format!("spirv_struct_{id}")));
        let ty = StructType::identified(self.types.names.take(name), self.types.origin);
        self.types.identified.push((ty, offset));
        ty
    }

    fn declare_struct(&mut self, id: u32, offset: usize, members: Words<'_>) -> Result {
        let body = self.struct_body(id, members)?;
        let ty = match self.globals.get(id) {
            Some(Global::Type(ty)) => StructType::cast(ty),
            _ if self.outline.names.contains_key(&id) => {
                let ty = self.identified_struct(id, offset);
                self.define_type(id, *ty).map(|()| Some(ty))?
            }
            _ => return self.define_type(id, *StructType::literal(&body)),
        };
        ensure!(ty.is_some_and(|ty| ty.set_body(&body)), "%{id} is defined twice");
        Ok(())
    }

    fn struct_body(&self, id: u32, members: Words<'_>) -> Result<StructBody> {
        let mut body = StructBody { members: self.parts(members.0)?, ..StructBody::default() };
        let mut offsets = vec![None; body.members.len()];
        for annotation in self.outline.annotations_of(id) {
            let Some(member) = annotation.member else {
                // MLIR does not print that an empty struct is a block, and writing a binary says so again.
                if !members.is_empty() || annotation.decoration != Decoration::Block {
                    body.decorations.push(self.decorated(annotation)?);
                }
                continue;
            };
            let offset = offsets
                .get_mut(member as usize)
                .ok_or_else(|| error!("it has no member {member} to decorate"))?;
            match (annotation.decoration, annotation.parameters.0) {
                (Decoration::Offset, &[word]) => *offset = Some(word),
                _ => body.member_decorations.push((member, self.decorated(annotation)?)),
            }
        }
        if offsets.iter().all(Option::is_some) {
            body.offsets.extend(offsets.into_iter().flatten());
        } else {
            let decorated =
                |offset| Decorated { decoration: Decoration::Offset, value: Some(Attr::i32(offset as i32)) };
            let given = (0..).zip(offsets).filter_map(|(member, offset)| Some((member, decorated(offset?))));
            body.member_decorations.extend(given);
        }
        // MLIR prints those of an identified struct in the order of its hash table.
        body.member_decorations.sort_by_key(|(member, it)| (*member, it.decoration.value() * 37 % 64));
        body.member_decorations.dedup();
        body.decorations.dedup();
        Ok(body)
    }

    /// Declares `id` before its turn, after all that it needs. A struct gets its members only in its turn.
    pub fn declare_ahead(&mut self, b: &mut Builder<'_>, id: u32, depth: u32) -> Result {
        if self.globals.get(id).is_some() {
            return Ok(());
        }
        let encoded = self.declarations.get(id).ok_or_else(|| error!("%{id} is never declared"))?;
        ensure!(depth < MAX_DEPTH, "%{id} depends on itself, or on too long a chain of declarations");
        if encoded.opcode() == Opcode::TypeStruct {
            let ty = self.identified_struct(id, encoded.offset);
            return self.define_type(id, *ty);
        }
        let (instruction, mut words) = (encoded.instruction, encoded.operands);
        let ty = instruction.has_type.then(|| words.word()).transpose()?;
        words.word()?;
        let is_number = matches!(encoded.opcode(), Opcode::Constant | Opcode::SpecConstant);
        let operands = (!is_number).then(|| self.operands(instruction.operands(), words)).transpose()?;
        for needed in ty.into_iter().chain(operands.unwrap_or_default().ids) {
            self.declare_ahead(b, needed, depth + 1)?;
        }
        self.declare(b, encoded)?;
        self.types.declared_ahead.insert(encoded.offset);
        Ok(())
    }

    /// Checks that the identified structs can be written out, each with the members of all that it leads to.
    pub fn check_struct_sizes(&self) -> Result {
        let mut spare = MOST_MENTIONS;
        for &(ty, offset) in &self.types.identified {
            if !fits((*ty).into(), 0, &mut FxHashSet::default(), &mut spare) {
                return Err(at_word(
                    offset,
                    error!("the struct is too large, or nests too deeply, to write out"),
                ));
            }
        }
        Ok(())
    }
}

fn fits(node: TypeOrAttr, depth: u32, open: &mut FxHashSet<Type>, spare: &mut usize) -> bool {
    if depth > MAX_DEPTH || *spare == 0 {
        return false;
    }
    *spare -= 1;
    if let TypeOrAttr::Type(ty) = node
        && let Some(structure) = StructType::cast(ty)
    {
        if !open.insert(ty) {
            return true;
        }
        let all_fit = structure.members().iter().all(|&member| fits(member.into(), depth + 1, open, spare));
        open.remove(&ty);
        return all_fit;
    }
    let mut all_fit = true;
    node.for_each_child(|child| all_fit = all_fit && fits(child, depth + 1, open, spare));
    all_fit
}
