//! What ops, with their attributes and types, require.

use terrace_api::prelude::*;

use super::grammar::{self, Needs};
use super::types::*;
use super::versions;
use crate::constraints::component;
use crate::enums::*;
use crate::grammar::{GrammarEnum, Instruction, InstructionSet, Kind};
use crate::verify::constant_integer;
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
    decorations: FxHashSet<(Name, Attr)>,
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
        if let Some(derived) = op.cast::<InstructionOp>(ir) {
            self.derived_operands(ir, derived);
        }
        op.discardable_attrs(ir).iter().for_each(|&(key, value)| self.decoration_attribute(key, value));
        self.memory_scopes(ir, op);
        self.variable_pointers(ir, op);
        let only_moves = op.is::<LoadOp>(ir)
            || op.is::<StoreOp>(ir)
            || op.is::<FConvertOp>(ir)
            || op.is::<IntegerResizeOp>(ir);
        for ty in op.iter_operands(ir).chain(op.iter_results(ir)).map(|value| value.ty(ir)) {
            if !(is_uniform_pointer(ty) || only_moves && self.narrow_data(ty)) {
                self.ty(ty);
            }
        }
        if let Some(global) = op.cast::<GlobalVariableOp>(ir) {
            self.global_variable(ir, global);
        }
        spec_constant_type(ir, op).into_iter().for_each(|ty| self.ty(ty));
        if let Some(function) = op.interface::<dyn FunctionLike>(ir) {
            self.signature(ir, &*function);
        }
        std::mem::take(&mut self.found)
    }

    fn global_variable(&mut self, ir: &Ir, global: GlobalVariableOp) {
        global.attr_of(ir, GlobalVariableOp::BUILT_IN).into_iter().for_each(|value| self.built_in(value));
        self.ty(global.r#type(ir));
        let needed = PointerType::cast(global.r#type(ir)).and_then(variable_capability);
        needed.into_iter().for_each(|capability| self.capability(capability));
    }

    fn signature(&mut self, ir: &Ir, function: &dyn FunctionLike) {
        let (inputs, results) = function.callable_types(ir);
        inputs.iter().chain(results).for_each(|&ty| self.ty(ty));
        for index in 0..inputs.len() {
            let attributes = function.part_attrs(ir, SignaturePart::Argument, index);
            attributes.get(Decoration::KEY).into_iter().for_each(|chief| self.attribute(chief));
            let others = attributes.get(ARGUMENT_DECORATIONS).and_then(Attr::as_dictionary);
            others.unwrap_or_default().iter().for_each(|&(key, value)| self.decoration_attribute(key, value));
        }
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
            InstructionSet::Glsl if instruction.name().starts_with("InterpolateAt") => {
                return self.capability(Capability::InterpolationFunction);
            }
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
            "ImageRead" | "ImageSparseRead" if lacks_format => {
                self.any_capability(&[StorageImageReadWithoutFormat, Kernel])
            }
            "ImageWrite" if lacks_format => self.any_capability(&[StorageImageWriteWithoutFormat, Kernel]),
            "Select" => self.found.extend(since_1_4(Members::of(result).is_some() && !first.is_vector())),
            "Bitcast" if first.is_vector() || result.is_vector() => {
                // The older extension for physical buffers turns their pointers only into scalars.
                let is_buffer = |ty| PointerType::cast(ty).is_some_and(PointerType::is_physical_buffer);
                let extension = Requirement::Extension(vec![Extension::KhrPhysicalStorageBuffer]);
                self.found.extend((is_buffer(first) || is_buffer(result)).then_some(extension));
            }
            "AccessChain" | "InBoundsAccessChain" => {
                PointerType::cast(first).into_iter().for_each(|base| self.access_chain(ir, op, base));
            }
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

    fn access_chain(&mut self, ir: &Ir, op: Op, base: PointerType) {
        let is_non_uniform = || op.attr(ir, "non_uniform").is_some();
        non_uniform_indexing(base)
            .filter(|_| is_non_uniform())
            .into_iter()
            .for_each(|it| self.capability(it));
        if !matches!(base.storage_class(), StorageClass::Input | StorageClass::Output) {
            return;
        }
        let mut ty = base.pointee();
        for index in op.iter_operands(ir).skip(1) {
            let position = constant_integer(index, ir);
            let decorations = StructType::cast(ty).into_iter().flat_map(StructType::member_decorations);
            let of_member = decorations.filter(|&(member, _)| Some(member.into()) == position);
            of_member.for_each(|(_, decorated)| self.decoration(decorated));
            let Ok(part) = pointed_part(ir, ty, [index]) else { break };
            ty = part;
        }
    }

    /// The literals of an instruction that has no op of its own.
    fn derived_operands(&mut self, ir: &Ir, op: InstructionOp) {
        let Some(instruction) = Instruction::of(op.def(ir)) else { return };
        let literals = op.literals(ir).unwrap_or_default();
        // The verifier has seen that they fit.
        _ = for_each_item(instruction.operands(), op.iter_operands(ir), literals, |item| {
            match item {
                Item::Case(kind, value) => self.enum_value(kind.def(), value.into()),
                Item::Set(name) => self.instruction_set(&name.as_str()),
                _ => {}
            }
            Ok(())
        });
    }

    /// A vendor's set is named after its extension.
    fn instruction_set(&mut self, name: &str) {
        let non_semantic = name.starts_with("NonSemantic.").then_some(Extension::KhrNonSemanticInfo);
        let extension = non_semantic.or_else(|| Extension::from_name(name));
        self.found.extend(extension.map(|extension| Requirement::Extension(vec![extension])));
    }

    /// Without physical addressing, it is an option to choose between pointers, or to pass one into a buffer.
    fn variable_pointers(&mut self, ir: &Ir, op: Op) {
        let chooses = op.is::<SelectOp>(ir) || op.is::<ReturnValueOp>(ir) || op.successor_count(ir) > 0;
        if !chooses && !op.is::<FunctionCallOp>(ir) {
            return;
        }
        let is_logical = || {
            let model = op.enclosing::<ModuleOp>(ir).map(|module| module.addressing_model(ir));
            matches!(model, Some(AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64))
        };
        let pointers = op.iter_operands(ir).filter_map(|operand| PointerType::cast(operand.ty(ir)));
        for pointer in pointers.filter(|_| is_logical()) {
            match pointer.storage_class() {
                StorageClass::StorageBuffer => self.capability(Capability::VariablePointersStorageBuffer),
                StorageClass::Workgroup if chooses => self.capability(Capability::VariablePointers),
                _ => {}
            }
        }
    }

    /// Under Vulkan's memory model, the scope of the whole device is an option.
    fn memory_scopes(&mut self, ir: &Ir, op: Op) {
        let is_device = match op.cast::<InstructionOp>(ir).and_then(|op| Instruction::of(op.def(ir))) {
            None => op.inherent_slots(ir).any(|slot| slot == Some(Scope::Device.attr())),
            Some(instruction) => {
                let kinds = instruction.operands().iter().map(|it| it.kind).filter(|kind| kind.is_value());
                kinds.zip(op.iter_operands(ir)).any(|(kind, value)| {
                    kind == Kind::EnumId(GrammarEnum::of::<Scope>())
                        && constant_integer(value, ir) == Some(Scope::Device.value() as i64)
                })
            }
        };
        if is_device
            && op.enclosing::<ModuleOp>(ir).is_some_and(|it| it.memory_model(ir) == MemoryModel::Vulkan)
        {
            self.capability(Capability::VulkanMemoryModelDeviceScope);
        }
    }

    fn attribute(&mut self, attr: Attr) {
        if attr.def().is_none() || !self.attrs.insert(attr) {
            return;
        }
        if let Some(linkage) = LinkageAttributesAttr::cast(attr) {
            return self.case(linkage.linkage_type());
        }
        grammar::enum_value(attr).into_iter().for_each(|(def, value)| self.enum_value(def, value));
    }

    fn enum_value(&mut self, def: &EnumDef, value: u64) {
        if def.separator.is_none() {
            return self.value_of(def, value);
        }
        let flags = (0..32).map(|bit| value & 1 << bit).filter(|&flag| flag != 0);
        flags.for_each(|flag| self.value_of(def, flag));
    }

    /// An attribute of an op or an argument, which may be a decoration.
    fn decoration_attribute(&mut self, key: Name, value: Attr) {
        if self.decorations.insert((key, value))
            && let Some(decoration) = Decoration::from_attribute_name(&key.as_str())
        {
            self.decoration(Decorated { decoration, value: Some(value) });
        }
    }

    fn decoration(&mut self, Decorated { decoration, value }: Decorated) {
        self.case(decoration);
        match (decoration, value) {
            (Decoration::BufferBlock, _) => self.found.push(Requirement::AtMost(Version::V1_3)),
            (Decoration::BuiltIn, Some(value)) => self.built_in(value),
            (_, Some(value)) => self.attribute(value),
            _ => {}
        }
    }

    fn built_in(&mut self, value: Attr) {
        built_in_of(value).into_iter().for_each(|built_in| self.case(built_in));
    }

    fn structure(&mut self, ty: StructType) {
        // Every block of vertex data declares these, so only an access chain to one counts.
        let is_optional = |it: &Decorated| {
            let built_in = it.value.filter(|_| it.decoration == Decoration::BuiltIn).and_then(built_in_of);
            matches!(built_in, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance))
        };
        let all = ty.member_decorations().map(|(_, decorated)| decorated).chain(ty.decorations());
        all.filter(|it| !is_optional(it)).for_each(|decorated| self.decoration(decorated));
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
            image_capabilities(image).iter().for_each(|&capability| self.capability(capability));
        } else if let Some(structure) = StructType::cast(ty) {
            self.structure(structure);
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

/// A variable names its built-in, and a member of a struct may number it.
fn built_in_of(value: Attr) -> Option<BuiltIn> {
    case_of(BuiltIn::DEF, value).ok().and_then(|case| BuiltIn::from_value(case.into()))
}
