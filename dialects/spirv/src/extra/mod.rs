//! What real shaders need beyond MLIR's dialect. `docs/spirv-binaries.md` describes it for users.

mod derived;
pub mod grammar;
mod operands;
mod required;
mod verify;

pub(crate) use derived::op_named;
pub(crate) use operands::case_of;
pub use operands::{Item, for_each_item, word_of};
use terrace_api::prelude::*;

use crate::enums::{ExecutionMode, SelectionControl};
use crate::verify::{in_function, in_module};

ops! { dialect "spirv" as EXTRA_OPS;
    /// An instruction as the grammar describes it. Its ids are operands, and its other words are `literals`.
    InstructionOp {
        operands(ids: variadic ANY_TYPE) attributes(literals: optional ArrayAttr) results(output: optional ANY_TYPE)
        verify(in_function, verify::instruction)
        format((ids^)? (literals^)? attr_dict ":" functional_type(ids, output))
    }
    /// An instruction of any extended set. The literals are the name of the set and the instruction's number.
    ExtInstOp = "ExtInst" { family(InstructionOp) }
    /// Stands for an id that is not a value: a string, a type or a function.
    IdOp = "mlir.id" {
        attributes(target: AnyAttr) results(id: exactly(Type::NONE)) traits(Pure) verify(in_function, verify::id)
        format(attr_dict target)
    }

    /// A value that an instruction outside all functions defines. Its ids are symbols, types, strings and numbers.
    GlobalValueOp = "GlobalValue" {
        attributes(
            sym_name: SymbolNameAttr, instruction: StrAttr, ids: List<AnyAttr>, literals: optional ArrayAttr,
            value_type: TypeAttr
        )
        traits(Symbol) verify(in_module, verify::global_value) verify_symbols(verify::symbols)
        format(sym_name "=" instruction "(" ids ")" (literals^)? attr_dict ":" value_type)
    }
    /// Says how an entry point runs, by the values of constants.
    ExecutionModeIdOp = "ExecutionModeId" {
        attributes(function: FlatSymbolRefAttr, execution_mode: Quoted<ExecutionMode>, ids: List<AnyAttr>)
        verify(in_module, verify::execution_mode) verify_symbols(verify::symbols)
        format(function execution_mode "(" ids ")" attr_dict)
    }

    /// Makes the branch that ends its block the header of a selection, which has no region because a `break` or a
    /// `continue` leaves it.
    DivergeOp = "mlir.diverge" {
        attributes(selection_control: Quoted<SelectionControl>) results(selection: exactly(Type::NONE))
        verify(in_function, verify::diverge) format(selection_control attr_dict)
    }
    /// Marks the block where the paths of a `spirv.mlir.diverge` meet again.
    ConvergeOp = "mlir.converge" {
        operands(selection: exactly(Type::NONE)) verify(verify::converge) format(selection attr_dict)
    }
    /// Marks the block that a `continue` goes to, where that is not the one that branches back to the loop's header.
    ContinueTargetOp = "mlir.continue_target" { parent(crate::LoopOp) format(attr_dict) }
}

types! { dialect "spirv" as EXTRA_TYPES;
    /// How an image is filtered and addressed.
    SamplerType = "sampler" {}
    /// The geometry that rays are traced through.
    AccelerationStructureType = "acceleration_structure" {}
    /// The state of a ray that a shader traces step by step.
    RayQueryType = "ray_query" {}
    /// Any other type, by the instruction that defines it.
    OpaqueType = "opaque" {
        parameters(instruction: StrAttr, ids: List<AnyAttr>, literals: optional ArrayAttr)
        format("<" instruction "(" ids ")" (literals^)? ">") verify(verify::opaque_type)
    }
}

/// The key under which a `spirv.module` lists, as strings, the extensions that the grammar does not know.
pub const OTHER_EXTENSIONS: &str = "other_extensions";
/// The key under which a `spirv.EntryPoint` has its name, if that is not its function's.
pub const ENTRY_POINT_NAME: &str = "entry_point_name";
/// The key under which a `spirv.mlir.loop` lists the words that its control takes.
pub const LOOP_PARAMETERS: &str = "loop_parameters";
/// The key under which an argument has a dictionary of the decorations that `spirv.decoration` does not hold.
pub const ARGUMENT_DECORATIONS: &str = "spirv.decorations";
