use terrace_api::prelude::*;

use crate::{fold, verify};

ops! { dialect "builtin";
    /// Holds functions and other ops, in no particular order, and resolves the symbols among them.
    ModuleOp = "module" {
        attributes(sym_name: optional SymbolNameAttr, sym_visibility: optional StrAttr) regions(body: One)
        traits(IsolatedFromAbove, SymbolTable, Symbol, AffineScope, GraphRegions, SingleBlock, NoTerminator, NoRegionArguments)
        format((sym_name^)? attr_dict_with_keyword body) default_dialect("builtin") verify(verify::module)
    }
    /// Stands for a conversion between types that a later step is to remove or implement.
    UnrealizedConversionCastOp = "unrealized_conversion_cast" {
        operands(inputs: variadic ANY_TYPE) results(outputs: variadic ANY_TYPE) traits(Pure)
        format((inputs^ ":" type(inputs))? "to" type(outputs) attr_dict)
        verify(verify::cast) fold(fold::cast)
    }
}

impl ModuleOp {
    /// Creates a module with its block.
    pub fn build_with_block(b: &mut Builder<'_>) -> Self {
        let module = Self::build(b);
        b.append_block(module.body(b), &[]);
        module
    }

    /// The block that holds the module's ops.
    pub fn block(self, ir: &Ir) -> Block {
        self.body(ir).entry(ir).expect("a module has one block")
    }
}
