//! Modules and what they declare: functions, graphs, variables, specialization constants and entry points.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::enums::{
    AddressingModel, Decoration, ExecutionMode, ExecutionModel, FunctionControl, MemoryModel, StorageClass,
};
use crate::syntax::{Unquoted, structure as syntax};
use crate::verify::memory::holds_physical_pointer;
use crate::verify::{in_function, in_module, structure as verify};
use crate::{ArrayType, GlobalValueOp, I32ArrayAttr, LinkageAttributesAttr, PointerType, VerCapExtAttr};

/// Accepts an array of symbol references.
pub type SymbolRefArrayAttr = ArrayOf<SymbolRefAttr>;

ops! { dialect "spirv" as STRUCTURE_OPS;
    /// What one SPIR-V binary holds.
    ModuleOp = "module" {
        attributes(
            addressing_model: Unquoted<AddressingModel>, memory_model: Unquoted<MemoryModel>,
            vce_triple: optional VerCapExtAttr, sym_name: optional SymbolNameAttr
        )
        regions(body) traits(IsolatedFromAbove, SymbolTable, Symbol, SingleBlock, NoTerminator, NoRegionArguments)
        verify_regions(verify::module)
        format((sym_name^)? addressing_model memory_model ("requires" qualified(vce_triple)^)? attr_dict_with_keyword body)
    }
    /// Defines a function, or declares one that is imported.
    FuncOp = "func" {
        attributes(
            sym_name: SymbolNameAttr, function_type: FunctionTypeAttr, arg_attrs: optional DictArrayAttr,
            res_attrs: optional DictArrayAttr, function_control: Quoted<FunctionControl>,
            linkage_attributes: optional LinkageAttributesAttr
        )
        regions(body) traits(IsolatedFromAbove, Symbol, AutomaticAllocationScope) implements(FunctionLike)
        verify(in_module, verify::function) verify_regions(verify::function_body)
        syntax(syntax::parse_function, syntax::print_function)
    }
    /// Makes a function an entry point, and lists the variables through which it talks to the outside.
    EntryPointOp = "EntryPoint" {
        attributes(execution_model: Quoted<ExecutionModel>, fn: FlatSymbolRefAttr, interface: SymbolRefArrayAttr)
        verify(in_module) format(execution_model fn "" custom(syntax::FURTHER_SYMBOLS, interface) attr_dict)
    }
    /// Says how an entry point runs.
    ExecutionModeOp = "ExecutionMode" {
        attributes(fn: FlatSymbolRefAttr, execution_mode: Quoted<ExecutionMode>, values: I32ArrayAttr)
        verify(in_module) format(fn execution_mode "" custom(syntax::FURTHER_WORDS, values) attr_dict)
    }

    /// A variable outside all functions. Its type is that of a pointer to it. It may start as the value of a
    /// specialization constant, or as the address of another variable.
    GlobalVariableOp = "GlobalVariable" {
        attributes(
            type: TypeAttr, sym_name: SymbolNameAttr, initializer: optional FlatSymbolRefAttr, location: optional I32Attr,
            binding: optional I32Attr, descriptor_set: optional I32Attr, built_in: optional StrAttr,
            linkage_attributes: optional LinkageAttributesAttr
        )
        traits(Symbol) verify(in_module, verify::global) syntax(syntax::parse_global, syntax::print_global)
    }
    /// A pointer to a global variable.
    AddressOfOp = "mlir.addressof" {
        attributes(variable: FlatSymbolRefAttr) results(pointer: POINTER) traits(Pure)
        verify(in_function, verify::address) result_names(syntax::name_address)
        format(variable attr_dict ":" type(pointer))
    }

    /// A scalar that can be replaced when a pipeline is created, by its `spec_id`.
    SpecConstantOp = "SpecConstant" {
        attributes(sym_name: SymbolNameAttr, default_value: TypedAttr) traits(Symbol)
        verify(in_module, verify::spec_constant) syntax(syntax::parse_spec_constant, syntax::print_spec_constant)
    }
    /// A composite of specialization constants.
    SpecConstantCompositeOp = "SpecConstantComposite" {
        attributes(type: TypeAttr, sym_name: SymbolNameAttr, constituents: List<SymbolRefAttr>) traits(Symbol)
        verify(in_module, verify::spec_composite) format(sym_name " " "(" constituents ")" attr_dict ":" type)
    }
    /// A composite in which one specialization constant is repeated.
    EXTSpecConstantCompositeReplicateOp = "EXT.SpecConstantCompositeReplicate" {
        attributes(type: TypeAttr, sym_name: SymbolNameAttr, constituent: SymbolRefAttr) traits(Symbol)
        verify(in_module, verify::spec_replicate) format(sym_name " " "(" constituent ")" attr_dict ":" type)
    }
    /// The value of a specialization constant.
    ReferenceOfOp = "mlir.referenceof" {
        attributes(spec_const: FlatSymbolRefAttr) results(reference: SPIRV_TYPE) traits(Pure)
        verify(verify::reference) format(spec_const attr_dict ":" type(reference))
    }
    /// One op on constants, which is computed when they are specialized.
    SpecConstantOperationOp = "SpecConstantOperation" {
        results(result: ANY_TYPE) regions(body: One) terminator(YieldOp) traits(Pure, WrapsOps)
        verify(in_function) verify_regions(verify::spec_operation)
        syntax(syntax::parse_spec_operation, syntax::print_spec_operation)
    }
    /// Gives a `spirv.SpecConstantOperation` its result.
    YieldOp = "mlir.yield" {
        operands(operand: ANY_TYPE) traits(Terminator, Pure) parent(SpecConstantOperationOp)
        format(attr_dict operand ":" type(operand))
    }

    /// A computation on whole tensors.
    GraphARMOp = "ARM.Graph" {
        attributes(
            sym_name: SymbolNameAttr, function_type: FunctionTypeAttr, arg_attrs: optional DictArrayAttr,
            res_attrs: optional DictArrayAttr, entry_point: optional BoolAttr
        )
        regions(body) traits(IsolatedFromAbove, Symbol, AutomaticAllocationScope) implements(FunctionLike)
        verify(in_module, verify::graph) syntax(syntax::parse_function, syntax::print_function)
    }
    /// A tensor that is supplied, by its id, when a graph is compiled.
    GraphConstantARMOp = "ARM.GraphConstant" {
        attributes(graph_constant_id: I32Attr) results(output: ARM_TENSOR) traits(Pure) verify(verify::in_graph)
        format(attr_dict ":" type(output))
    }
    /// Makes a graph an entry point, and lists the variables of its inputs and outputs.
    GraphEntryPointARMOp = "ARM.GraphEntryPoint" {
        attributes(fn: FlatSymbolRefAttr, interface: SymbolRefArrayAttr) verify(in_module)
        format(fn "" custom(syntax::FURTHER_SYMBOLS, interface) attr_dict)
    }
    /// Gives a graph its results.
    GraphOutputsARMOp = "ARM.GraphOutputs" {
        operands(values: variadic ARM_TENSOR) traits(Terminator, Pure) verify(verify::in_graph, verify::graph_outputs)
        format(values attr_dict ":" type(values))
    }
}

impl GlobalVariableOp {
    /// Whether it is of the kind that an entry point lists in every version. Since 1.4, it lists the others too.
    pub fn is_input_or_output(self, ir: &Ir) -> bool {
        let class = PointerType::cast(self.r#type(ir)).map(PointerType::storage_class);
        matches!(class, Some(StorageClass::Input | StorageClass::Output))
    }
}

/// The two decorations, the aliased one first, of which an argument of type `ty` needs one. That is so if it passes a
/// pointer into a physical buffer.
pub fn aliasing_choices(ty: Type) -> Option<[Decoration; 2]> {
    use Decoration::{Aliased, AliasedPointer, Restrict, RestrictPointer};
    let target = pointee(ty)?;
    let (pointer, choices) = match pointee(target) {
        Some(_) => (target, [AliasedPointer, RestrictPointer]),
        None if ArrayType::cast(target).is_some() => (target, [Aliased, Restrict]),
        None => (ty, [Aliased, Restrict]),
    };
    holds_physical_pointer(pointer).then_some(choices)
}

/// The type of `op`, if that is a specialization constant or a `spirv.GlobalValue`.
pub fn spec_constant_type(ir: &Ir, op: Op) -> Option<Type> {
    if let Some(value) = op.cast::<GlobalValueOp>(ir) {
        return Some(value.value_type(ir));
    }
    let is_composite =
        op.is::<SpecConstantCompositeOp>(ir) || op.is::<EXTSpecConstantCompositeReplicateOp>(ir);
    match op.cast::<SpecConstantOp>(ir) {
        Some(scalar) => scalar.default_value(ir).ty(),
        None => op.attr(ir, "type").filter(|_| is_composite)?.as_type(),
    }
}
