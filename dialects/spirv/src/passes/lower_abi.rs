//! `--spirv-lower-abi-attrs`.

use terrace_api::prelude::*;
use terrace_rewrite::{Anchor, Pass, PassContext};

use super::layout::with_layout;
use super::retype::Retyper;
use crate::availability::{TargetEnv, grammar};
use crate::enums::{Decoration, ExecutionMode, StorageClass, Version};
use crate::*;

/// Turns the bound arguments of entry points into global variables, and declares the entry points.
#[derive(Default)]
pub struct LowerAbiAttributes;

impl Pass for LowerAbiAttributes {
    const NAME: &str = "spirv-lower-abi-attrs";
    const DOC: &str =
        "Turns spirv.interface_var_abi and spirv.entry_point_abi into variables and entry points";
    const ANCHOR: Anchor = Anchor::Op("spirv.module");

    fn run(&self, ir: &mut Ir, module: Op, _: &mut PassContext) -> Result {
        let target = TargetEnv::around(ir, module)?;
        let inner_types = inner_types(ir, module);
        let mut retyper = Retyper::new(target.version());
        for op in module.children(ir).collect::<Vec<_>>() {
            let b = &mut Builder::before(ir, op);
            let abi = op.attr(b, EntryPointAbiAttr::KEY).and_then(EntryPointAbiAttr::cast);
            let outcome = match (op.cast::<FuncOp>(b).zip(abi), op.cast::<GraphARMOp>(b)) {
                (Some((function, abi)), _) => bind_arguments(b, module, function, &inner_types, &mut retyper)
                    .and_then(|()| declare(b, module, function, abi, &target)),
                (_, Some(graph)) if graph.entry_point(b) == Some(true) => bind_graph(b, module, graph),
                _ => Ok(()),
            };
            outcome.map_err(|error| op.blame(ir, error))?;
        }
        retyper.finish(ir, module)
    }
}

fn binding_of(
    function: &impl FunctionLike,
    ir: &Ir,
    part: SignaturePart,
    index: usize,
) -> Result<InterfaceVarAbiAttr> {
    let binding = function
        .part_attrs(ir, part, index)
        .get(InterfaceVarAbiAttr::KEY)
        .and_then(InterfaceVarAbiAttr::cast);
    binding.ok_or_else(|| error!("{} {index} needs a '{}'", part.noun(), InterfaceVarAbiAttr::KEY))
}

/// Creates a variable whose name is `name`, or like it if that is taken.
fn add_global(
    b: &mut Builder<'_>,
    module: Op,
    name: &str,
    ty: PointerType,
    binding: InterfaceVarAbiAttr,
) -> Name {
    let name = module.unused_symbol_name(b, name);
    let global = GlobalVariableOp::build(b, *ty, name);
    // Push constants are in no descriptor set.
    if ty.storage_class() != StorageClass::PushConstant {
        b.set_attr_of(global, GlobalVariableOp::DESCRIPTOR_SET, Attr::i32(binding.descriptor_set() as i32));
        b.set_attr_of(global, GlobalVariableOp::BINDING, Attr::i32(binding.binding() as i32));
    }
    name
}

/// The variable that stands for an argument.
struct Interface {
    ty: PointerType,
    /// If the argument is the one member of a struct that was made for it, a pointer to that member.
    member: Option<PointerType>,
}

impl Interface {
    /// A buffer is a struct, so anything else in one gets a struct of its own, and so does a scalar.
    fn of(argument: Type, binding: InterfaceVarAbiAttr) -> Result<Self> {
        use StorageClass::{PushConstant, StorageBuffer, Uniform};
        let pointer = PointerType::cast(argument);
        let Some(class) = pointer.map(PointerType::storage_class).or(binding.storage_class()) else {
            bail!("an argument of {argument} must be a pointer, or a scalar with a storage class")
        };
        let data = pointer.map_or(argument, PointerType::pointee);
        let whole = |ty| Ok(Self { ty: PointerType::new(ty, class), member: None });
        if let Some(structure) = StructType::cast(data) {
            return whole(with_layout(structure, class)?);
        }
        let is_buffer = matches!(class, PushConstant | StorageBuffer | Uniform) && !is_array_of_buffers(data);
        if pointer.is_some() && !is_buffer {
            return whole(data);
        }
        let wrapper = StructType::literal(&StructBody { members: vec![data], ..StructBody::default() });
        let wrapper = with_layout(wrapper, class)?;
        let member = Some(PointerType::new(type_at(wrapper, [0])?, class));
        Ok(Self { ty: PointerType::new(wrapper, class), member })
    }

    /// A binary marks the struct of a buffer as a block, which no struct inside a buffer may be. So one that is also
    /// among `inner_types` becomes a type of its own, by saying that it is a block.
    fn apart_from(self, inner_types: &FxHashSet<Type>) -> Self {
        let shared =
            StructType::cast(self.ty.pointee()).filter(|ty| inner_types.contains(ty) && !ty.is_block());
        let Some(mut body) = shared.map(StructType::body) else { return self };
        body.decorations.push(Decorated { decoration: Decoration::Block, value: None });
        Self { ty: PointerType::new(*StructType::literal(&body), self.ty.storage_class()), ..self }
    }

    /// Builds the pointer to the argument's data in the variable `name`.
    fn address(&self, b: &mut Builder<'_>, name: Name) -> Value {
        let whole = AddressOfOp::build(b, *self.ty, name).pointer(b);
        let Some(member) = self.member else { return whole };
        let zero = ConstantOp::build(b, Type::I32, Attr::i32(0)).constant(b);
        AccessChainOp::build(b, *member, whole, &[zero]).component_ptr(b)
    }
}

/// The types that will lie inside the structs of the module's bound arguments.
fn inner_types(ir: &Ir, module: Op) -> FxHashSet<Type> {
    let (mut inner, mut pending) = (FxHashSet::default(), Vec::new());
    for function in module.children(ir).filter_map(|op| op.cast::<FuncOp>(ir)) {
        for (index, &ty) in function.callable_types(ir).0.iter().enumerate() {
            let binding = binding_of(&function, ir, SignaturePart::Argument, index);
            pending.extend(binding.and_then(|binding| Interface::of(ty, binding)).map(|it| it.ty.pointee()));
        }
    }
    while let Some(ty) = pending.pop() {
        pending
            .extend(Members::of(ty).into_iter().flat_map(Members::types).filter(|&part| inner.insert(part)));
    }
    inner
}

fn is_array_of_buffers(ty: Type) -> bool {
    matches!(Members::of(ty), Some(Members::Alike(element, _)) if StructType::cast(element).is_some_and(StructType::is_block))
}

/// A kernel of OpenCL, whose arguments have no bindings, keeps them.
fn bind_arguments(
    b: &mut Builder<'_>,
    module: Op,
    function: FuncOp,
    inner_types: &FxHashSet<Type>,
    retyper: &mut Retyper,
) -> Result {
    let inputs = function.callable_types(b).0;
    let bindings: Vec<_> =
        (0..inputs.len()).map(|index| binding_of(&function, b, SignaturePart::Argument, index)).collect();
    let Some(entry) = function.body(b).entry(b).filter(|_| bindings.iter().any(Result::is_ok)) else {
        return Ok(());
    };
    let (start, mut pointers) = (InsertPoint::start(b, entry), Vec::new());
    for (index, (&ty, binding)) in inputs.iter().zip(bindings).enumerate() {
        let binding = binding?;
        let interface = Interface::of(ty, binding)?.apart_from(inner_types);
        let name =
            add_global(b, module, &format!("{}_arg_{index}", function.sym_name(b)), interface.ty, binding);
        let argument = entry.argument(b, index);
        b.at(start, |b| {
            let mut value = interface.address(b, name);
            if PointerType::cast(ty).is_some() {
                pointers.push((value, ty));
            } else {
                value = LoadOp::build(b, value).value(b);
            }
            b.replace_uses(argument, value);
        });
    }
    function.erase_arguments(b, &|_| true);
    pointers.into_iter().try_for_each(|(pointer, old)| retyper.follow(b, pointer, old))
}

/// The variables that an entry point must list: those that it or its callees use, and before 1.4 only inputs and outputs.
fn interface_of(ir: &Ir, function: FuncOp, target: &TargetEnv) -> Vec<Attr> {
    let (mut seen, mut pending, mut variables) =
        (FxHashSet::from_iter([*function]), vec![*function], Vec::new());
    while let Some(caller) = pending.pop() {
        for op in caller.pre_order(ir).filter(|op| op.is::<AddressOfOp>(ir) || op.is::<FunctionCallOp>(ir)) {
            op.for_each_referenced_symbol(ir, |symbol| match symbol.cast::<GlobalVariableOp>(ir) {
                _ if !seen.insert(symbol) => {}
                Some(global) => variables.push(global),
                None => pending.push(symbol),
            });
        }
    }
    variables.retain(|global| target.version() >= Version::V1_4 || global.is_input_or_output(ir));
    variables.into_iter().map(|global| Attr::symbol(global.sym_name(ir))).collect()
}

/// Adds the entry point and its execution modes. What the target has no mode for stays in the attribute.
fn declare(
    b: &mut Builder<'_>,
    module: Op,
    function: FuncOp,
    abi: EntryPointAbiAttr,
    target: &TargetEnv,
) -> Result {
    let Some(model) = target.compute_model() else {
        bail!("the target needs the capability Shader or Kernel")
    };
    let (name, interface) = (function.sym_name(b), interface_of(b, function, target));
    b.point = InsertPoint::End(module.region(b, 0).entry(b).expect("the module holds the function"));
    EntryPointOp::build(b, model, name, &interface);
    let mut is_left = |mode: ExecutionMode, values: &[i32]| {
        let choices = grammar::case_needs(ExecutionMode::DEF, mode.value()).capabilities;
        let is_offered = choices.is_empty() || choices.into_iter().any(|it| target.has_capability(it));
        is_offered.then(|| ExecutionModeOp::build(b, name, mode, values)).is_none()
    };
    if let Some(sizes) = abi.workgroup_size() {
        is_left(ExecutionMode::LocalSize, &sizes.iter().map(|&size| size as i32).collect::<Vec<_>>());
    }
    let subgroup_size = abi.subgroup_size().filter(|&size| is_left(ExecutionMode::SubgroupSize, &[size]));
    let width =
        abi.target_width().filter(|&width| is_left(ExecutionMode::SignedZeroInfNanPreserve, &[width]));
    let left = subgroup_size.or(width).map(|_| *EntryPointAbiAttr::new(None, subgroup_size, width));
    b.set_attr(function, EntryPointAbiAttr::KEY, left);
    Ok(())
}

/// A graph keeps its signature, and its entry point lists a variable for each argument and result.
fn bind_graph(b: &mut Builder<'_>, module: Op, graph: GraphARMOp) -> Result {
    let mut interface = Vec::new();
    for (part, infix) in [(SignaturePart::Argument, "arg"), (SignaturePart::Result, "res")] {
        for (index, &ty) in graph.part_types(b, part).iter().enumerate() {
            let (name, binding) =
                (format!("{}_{infix}_{index}", graph.sym_name(b)), binding_of(&graph, b, part, index)?);
            let ty = PointerType::new(ty, StorageClass::UniformConstant);
            interface.push(Attr::symbol(add_global(b, module, &name, ty, binding)));
            let others = graph.part_attrs(b, part, index).without_entry(InterfaceVarAbiAttr::KEY);
            graph.set_part_attrs(b, part, index, others);
        }
    }
    GraphEntryPointARMOp::build(b, graph.sym_name(b), &interface);
    Ok(())
}
