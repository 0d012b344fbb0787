//! `--spirv-lower-abi-attrs`.

use terrace_api::prelude::*;
use terrace_rewrite::{Anchor, Pass, PassContext};

use super::layout::with_layout;
use crate::availability::{TargetEnv, grammar};
use crate::enums::{ExecutionMode, StorageClass, Version};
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
        for op in module.children(ir).collect::<Vec<_>>() {
            let b = &mut Builder::before(ir, op);
            let abi = op.attr(b, EntryPointAbiAttr::KEY).and_then(EntryPointAbiAttr::cast);
            let outcome = match (op.cast::<FuncOp>(b).zip(abi), op.cast::<GraphARMOp>(b)) {
                (Some((function, abi)), _) => bind_arguments(b, module, function)
                    .and_then(|()| declare(b, module, function, abi, &target)),
                (_, Some(graph)) if graph.entry_point(b) == Some(true) => bind_graph(b, module, graph),
                _ => Ok(()),
            };
            outcome.map_err(|error| op.blame(ir, error))?;
        }
        Ok(())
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
    b.set_attr_of(global, GlobalVariableOp::DESCRIPTOR_SET, Attr::i32(binding.descriptor_set() as i32));
    b.set_attr_of(global, GlobalVariableOp::BINDING, Attr::i32(binding.binding() as i32));
    name
}

/// The type of the variable that stands for an argument. A scalar gets a struct of its own.
fn global_type(argument: Type, binding: InterfaceVarAbiAttr) -> Result<PointerType> {
    let (pointee, class) = match (PointerType::cast(argument), binding.storage_class()) {
        (Some(pointer), _) => (pointer.pointee(), pointer.storage_class()),
        (None, Some(class)) => {
            (*StructType::literal(&StructBody { members: vec![argument], ..StructBody::default() }), class)
        }
        (None, None) => {
            bail!("an argument of {argument} must be a pointer, or a scalar with a storage class")
        }
    };
    let is_buffer = StructType::cast(pointee).is_some();
    Ok(PointerType::new(if is_buffer { with_layout(pointee)? } else { pointee }, class))
}

/// A kernel of OpenCL, whose arguments have no bindings, keeps them.
fn bind_arguments(b: &mut Builder<'_>, module: Op, function: FuncOp) -> Result {
    let inputs = function.callable_types(b).0;
    let bindings: Vec<_> =
        (0..inputs.len()).map(|index| binding_of(&function, b, SignaturePart::Argument, index)).collect();
    let Some(entry) = function.body(b).entry(b).filter(|_| bindings.iter().any(Result::is_ok)) else {
        return Ok(());
    };
    let bindings: Vec<_> = bindings.into_iter().collect::<Result<_>>()?;
    let types = inputs.iter().zip(&bindings).map(|(&ty, &binding)| global_type(ty, binding));
    let (types, start) = (types.collect::<Result<Vec<_>>>()?, InsertPoint::start(b, entry));
    let mut pointers = Vec::new();
    for (index, (ty, binding)) in types.into_iter().zip(bindings).enumerate() {
        let name = add_global(b, module, &format!("{}_arg_{index}", function.sym_name(b)), ty, binding);
        let argument = entry.argument(b, index);
        b.at(start, |b| {
            let mut value = AddressOfOp::build(b, *ty, name).pointer(b);
            if PointerType::cast(inputs[index]).is_some() {
                pointers.push((value, inputs[index]));
            } else {
                let zero = ConstantOp::build(b, Type::I32, Attr::i32(0)).constant(b);
                let member = AccessChainOp::build(
                    b,
                    *PointerType::new(inputs[index], ty.storage_class()),
                    value,
                    &[zero],
                );
                value = LoadOp::build(b, member.component_ptr(b)).value(b);
            }
            b.replace_uses(argument, value);
        });
    }
    function.erase_arguments(b, &|_| true);
    adapt_users(b, pointers);
    Ok(())
}

/// Lets the users of pointers cope with the layout that those have got. Each comes with the type that it had.
///
/// An access chain just gives the new type in turn. Only other users get a cast, which Vulkan does not allow.
fn adapt_users(b: &mut Builder<'_>, mut pending: Vec<(Value, Type)>) {
    while let Some((pointer, old)) = pending.pop() {
        let Some(new) = PointerType::cast(pointer.ty(b)).filter(|new| **new != old) else { continue };
        for one in pointer.uses(b).collect::<Vec<_>>() {
            let chain = one.op.cast::<AccessChainOp>(b);
            match chain
                .and_then(|chain| Some((chain, pointed_part(b, new.pointee(), chain.indices(b)).ok()?)))
            {
                Some((chain, part)) => {
                    pending.push((chain.component_ptr(b), chain.component_ptr(b).ty(b)));
                    b.set_type(chain.component_ptr(b), *PointerType::new(part, new.storage_class()));
                }
                None => {
                    let cast =
                        b.at(InsertPoint::before(one.op), |b| BitcastOp::build(b, old, pointer).result(b));
                    b.set_operand(one.op, one.index, cast);
                }
            }
        }
    }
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
