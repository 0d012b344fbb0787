//! What ops, with their attributes and types, require.

use terrace_api::prelude::*;

use super::grammar::{self, Needs};
use super::versions;
use crate::constraints::{component, pointee};
use crate::enums::*;
use crate::grammar::{Instruction, InstructionSet};
use crate::*;

/// One thing that a target must offer.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Requirement {
    /// This version or a later one.
    AtLeast(Version),
    /// This version or an earlier one.
    AtMost(Version),
    /// Any one of these capabilities. That may in turn need a version or an extension.
    Capability(Vec<Capability>),
    /// Any one of these extensions.
    Extension(Vec<Extension>),
}

/// Finds the requirements of ops. It looks at each kind of op, attribute and type only the first time.
#[derive(Default)]
pub struct Requirements {
    found: Vec<Requirement>,
    defs: FxHashSet<&'static OpDef>,
    attrs: FxHashSet<Attr>,
    keys: FxHashSet<Name>,
    types: FxHashSet<(Type, Option<StorageClass>)>,
}

impl Requirements {
    /// What `op` itself requires, apart from the ops in it. What earlier ops required may be left out.
    pub fn of(&mut self, ir: &Ir, op: Op) -> Vec<Requirement> {
        if self.defs.insert(op.def(ir)) {
            Instruction::of(op.def(ir)).into_iter().for_each(|instruction| self.instruction(instruction));
        }
        self.particulars(ir, op);
        op.inherent_slots(ir).flatten().for_each(|attr| self.attribute(attr));
        op.attr(ir, "literals")
            .and_then(Attr::as_array)
            .unwrap_or_default()
            .iter()
            .for_each(|&it| self.literal(it));
        self.decorations(ir, op);
        let only_moves = op.is::<LoadOp>(ir)
            || op.is::<StoreOp>(ir)
            || op.is::<FConvertOp>(ir)
            || op.is::<IntegerResizeOp>(ir);
        for ty in op.iter_operands(ir).chain(op.iter_results(ir)).map(|value| value.ty(ir)) {
            if !(is_uniform_pointer(ty) || only_moves && self.narrow_data(ty)) {
                self.ty(ty);
            }
        }
        let declared = op.cast::<GlobalVariableOp>(ir).map(|global| global.r#type(ir));
        declared.or_else(|| spec_constant_type(ir, op)).into_iter().for_each(|ty| self.ty(ty));
        if let Some(function) = op.interface::<dyn FunctionLike>(ir) {
            let (inputs, results) = function.callable_types(ir);
            inputs.iter().chain(results).for_each(|&ty| self.ty(ty));
        }
        std::mem::take(&mut self.found)
    }

    fn capability(&mut self, capability: Capability) {
        self.any_capability(&[capability]);
    }

    fn any_capability(&mut self, choices: &[Capability]) {
        self.found.push(Requirement::Capability(choices.to_vec()));
    }

    /// Whatever lets numbers of 8 or 16 bits be stored also lets them be loaded and converted. Tells if `ty` is such.
    fn narrow_data(&mut self, ty: Type) -> bool {
        use StorageClass::{Input, PushConstant, StorageBuffer, Uniform};
        let number = component(ty);
        let is_narrow = matches!(number.bit_width(), Some(8 | 16)) && component_count(ty) <= 4;
        if is_narrow {
            let places = [None, Some(StorageBuffer), Some(Uniform), Some(PushConstant), Some(Input)];
            let choices: Vec<_> =
                places.into_iter().filter_map(|place| data_capability(number, place)).collect();
            self.any_capability(&choices);
        }
        is_narrow
    }

    /// Choices are tried in alphabetical order, as in MLIR.
    fn needs(&mut self, Needs { mut capabilities, mut extensions }: Needs) {
        extensions.sort_by_key(Extension::to_string);
        capabilities.sort_by_key(Capability::to_string);
        self.found.extend((!extensions.is_empty()).then_some(Requirement::Extension(extensions)));
        self.found.extend((!capabilities.is_empty()).then_some(Requirement::Capability(capabilities)));
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match instruction.set {
            InstructionSet::Glsl => return self.capability(Capability::Shader),
            InstructionSet::OpenCl => return self.capability(Capability::Kernel),
            // Which of its capabilities this needs depends on its operands.
            InstructionSet::Core if instruction.name() == "AtomicFAddEXT" => return,
            InstructionSet::Core => self.needs(grammar::instruction_needs(instruction.opcode.into())),
        }
        self.found.extend(versions::of_instruction(instruction.name()));
    }

    fn instruction_named(&mut self, name: &str) {
        Instruction::named(InstructionSet::Core, name).into_iter().for_each(|it| self.instruction(it));
    }

    /// What an op needs only with certain operands or attributes.
    fn particulars(&mut self, ir: &Ir, op: Op) {
        use Capability::*;
        let first = op.iter_operands(ir).next().map_or(Type::NONE, |value| value.ty(ir));
        let result = op.iter_results(ir).next().map_or(Type::NONE, |value| value.ty(ir));
        let since_1_4 = |is_so: bool| is_so.then_some(Requirement::AtLeast(Version::V1_4));
        let lacks_format = ImageType::cast(first)
            .is_some_and(|image| image.format() == ImageFormat::Unknown && image.dim() != Dim::SubpassData);
        match Instruction::of(op.def(ir)).map_or("", Instruction::name) {
            "SDot" | "SUDot" | "UDot" | "SDotAccSat" | "SUDotAccSat" | "UDotAccSat" => {
                self.capability(match (component_count(first), first.element_or_self().bit_width()) {
                    (1, _) => DotProductInput4x8BitPacked,
                    (4, Some(8)) => DotProductInput4x8Bit,
                    _ => DotProductInputAll,
                });
            }
            "Dot" if result == Type::BF16 => self.capability(BFloat16DotProductKHR),
            "AtomicFAddEXT" => self.capability(match result.bit_width() {
                Some(16) => AtomicFloat16AddEXT,
                Some(32) => AtomicFloat32AddEXT,
                Some(_) => AtomicFloat64AddEXT,
                None => AtomicFloat16VectorNV,
            }),
            "ImageRead" if lacks_format => self.any_capability(&[StorageImageReadWithoutFormat, Kernel]),
            "ImageWrite" if lacks_format => self.any_capability(&[StorageImageWriteWithoutFormat, Kernel]),
            "Select" => self.found.extend(since_1_4(Members::of(result).is_some() && !first.is_vector())),
            "CopyMemory" => self.found.extend(since_1_4(op.attr(ir, "source_memory_access").is_some())),
            "EntryPoint" => op.for_each_referenced_symbol(ir, |symbol| {
                let global = symbol.cast::<GlobalVariableOp>(ir);
                self.found.extend(since_1_4(global.is_some_and(|global| !global.is_input_or_output(ir))));
            }),
            name if name.starts_with("Atomic") && result.is_integer() && result.bit_width() == Some(64) => {
                self.capability(Int64Atomics);
            }
            _ => {}
        }
        if let Some(value) = op.cast::<GlobalValueOp>(ir) {
            self.instruction_named(&value.instruction(ir).as_str());
        }
    }

    /// The literals of an instruction that has no op of its own.
    fn literal(&mut self, literal: Attr) {
        if literal.as_bytes().is_some_and(|set| set.starts_with(b"NonSemantic.")) {
            self.found.push(Requirement::Extension(vec![Extension::KhrNonSemanticInfo]));
        }
        self.attribute(literal);
    }

    fn attribute(&mut self, attr: Attr) {
        if attr.def().is_none() || !self.attrs.insert(attr) {
            return;
        }
        if let Some(linkage) = LinkageAttributesAttr::cast(attr) {
            return self.case(linkage.linkage_type());
        }
        match grammar::enum_value(attr) {
            Some((def, flags)) if def.separator.is_some() => {
                let each = (0..32).map(|bit| flags & 1 << bit).filter(|&flag| flag != 0);
                each.for_each(|flag| self.value_of(def, flag));
            }
            Some((def, value)) => self.value_of(def, value),
            None => {}
        }
    }

    fn decorations(&mut self, ir: &Ir, op: Op) {
        let built_in = op.cast::<GlobalVariableOp>(ir).and_then(|global| global.built_in(ir));
        built_in.and_then(|name| BuiltIn::from_name(&name.as_str())).into_iter().for_each(|it| self.case(it));
        for &(key, _) in op.discardable_attrs(ir) {
            if self.keys.insert(key) {
                Decoration::from_attribute_name(&key.as_str()).into_iter().for_each(|it| self.case(it));
            }
        }
    }

    fn case<E: EnumSpec>(&mut self, case: E) {
        self.value_of(E::DEF, case.value());
    }

    fn value_of(&mut self, def: &EnumDef, value: u64) {
        self.found.push(Requirement::AtLeast(versions::of_case(def, value)));
        self.needs(grammar::case_needs(def, value));
    }

    /// The parts of a type come before the type itself.
    fn ty(&mut self, root: Type) {
        let mut pending = vec![(root, None, false)];
        while let Some((ty, storage, has_parts_done)) = pending.pop() {
            if has_parts_done {
                self.own_type(ty, storage);
            } else if self.types.insert((ty, storage)) {
                pending.push((ty, storage, true));
                let storage = storage_inside(ty, storage);
                pending.extend(parts(ty).into_iter().rev().map(|part| (part, storage, false)));
            }
        }
    }

    fn own_type(&mut self, ty: Type, storage: Option<StorageClass>) {
        if let Some(pointer) = PointerType::cast(ty) {
            self.case(pointer.storage_class());
        } else if let Some(image) = ImageType::cast(ty) {
            self.case(image.dim());
            self.case(image.format());
            image_capability(image).into_iter().for_each(|capability| self.capability(capability));
        } else if let Some(matrix) = CooperativeMatrixType::cast(ty) {
            self.capability(Capability::CooperativeMatrixKHR);
            if matrix.element() == Type::BF16 {
                self.capability(Capability::BFloat16CooperativeMatrixKHR);
            }
        } else if let Some(opaque) = OpaqueType::cast(ty) {
            self.instruction_named(&opaque.instruction().as_str());
        } else if AccelerationStructureType::cast(ty).is_some() {
            self.instruction_named("TypeAccelerationStructureKHR");
        } else if RayQueryType::cast(ty).is_some() {
            self.instruction_named("TypeRayQueryKHR");
        } else if let Some(capability) = data_capability(ty, storage) {
            self.capability(capability);
        }
    }
}

/// What such a value needs is known only from the variable that it points into, which may be a `BufferBlock`.
fn is_uniform_pointer(ty: Type) -> bool {
    PointerType::cast(ty).is_some_and(|pointer| pointer.storage_class() == StorageClass::Uniform)
}

/// Where the parts of `ty` lie, if it lies in `outer`. `BufferBlock` is the older way to declare a storage buffer.
fn storage_inside(ty: Type, outer: Option<StorageClass>) -> Option<StorageClass> {
    let mut decorations = StructType::cast(ty).into_iter().flat_map(StructType::decorations);
    if decorations.any(|it| it.decoration == Decoration::BufferBlock) {
        return Some(StorageClass::StorageBuffer);
    }
    PointerType::cast(ty).map(PointerType::storage_class).or(outer)
}

fn parts(ty: Type) -> Types {
    match Members::of(ty) {
        Some(Members::Listed(members)) => members.into(),
        Some(Members::Alike(element, _)) => smallvec![element],
        None => pointee(ty)
            .or_else(|| SampledImageType::cast(ty).map(|sampled| *sampled.image()))
            .or_else(|| ImageType::cast(ty).map(ImageType::element))
            .into_iter()
            .collect(),
    }
}

/// What an image needs beyond what its dimensionality and format do.
fn image_capability(image: ImageType) -> Option<Capability> {
    let is_storage = image.sampler_use() == ImageSamplerUse::NoSampler;
    Some(match (image.dim(), image.arrayed(), is_storage) {
        (Dim::Cube, ImageArrayed::Arrayed, false) => Capability::SampledCubeArray,
        (Dim::Cube, ImageArrayed::Arrayed, true) => Capability::ImageCubeArray,
        (Dim::Dim1D, _, true) => Capability::Image1D,
        (Dim::Buffer, _, true) => Capability::ImageBuffer,
        (Dim::Rect, _, true) => Capability::ImageRect,
        (Dim::Dim2D, _, true) if image.sampling() == ImageSampling::MultiSampled => {
            Capability::StorageImageMultisample
        }
        _ => return None,
    })
}

/// Narrow numbers that only lie in an interface need less than those that are computed with.
fn data_capability(ty: Type, storage: Option<StorageClass>) -> Option<Capability> {
    use Capability::*;
    use StorageClass::{Input, Output, PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
    Some(match (ty.bit_width(), storage) {
        _ if ty == Type::BF16 => BFloat16TypeKHR,
        (Some(8), Some(PushConstant)) => StoragePushConstant8,
        (Some(16), Some(PushConstant)) => StoragePushConstant16,
        (Some(8), Some(StorageBuffer | PhysicalStorageBuffer)) => StorageBuffer8BitAccess,
        (Some(16), Some(StorageBuffer | PhysicalStorageBuffer)) => StorageBuffer16BitAccess,
        (Some(8), Some(Uniform)) => UniformAndStorageBuffer8BitAccess,
        (Some(16), Some(Uniform)) => StorageUniform16,
        (Some(16), Some(Input | Output)) => StorageInputOutput16,
        (Some(16), _) if ty.is_float() => Float16,
        (Some(64), _) if ty.is_float() => Float64,
        (Some(8), _) => Int8,
        (Some(16), _) => Int16,
        (Some(64), _) => Int64,
        _ if component_count(ty) > 4 => Vector16,
        _ if RuntimeArrayType::cast(ty).is_some() => Shader,
        _ if MatrixType::cast(ty).is_some() => Matrix,
        _ if TensorArmType::cast(ty).is_some() => TensorsARM,
        _ => return None,
    })
}
