//! Functions, globals, their addresses, and the settings of a module.

use terrace_api::prelude::*;

use crate::constraints::*;
use crate::*;

ops! { dialect "llvm" as SYMBOL_OPS;
    /// Defines a function, or declares one if it has no body.
    LLVMFuncOp = "func" {
        attributes(
            sym_name: SymbolNameAttr, sym_visibility: optional StrAttr, function_type: FunctionAttr,
            linkage: Linkage = Linkage::External, dso_local: UnitAttr, CConv: CConv = CConv::C,
            comdat: optional SymbolRefAttr, convergent: UnitAttr, personality: optional FlatSymbolRefAttr,
            garbageCollector: optional StrAttr, passthrough: optional ArrayAttr, arg_attrs: optional DictArrayAttr,
            res_attrs: optional DictArrayAttr, function_entry_count: optional I64Attr,
            memory_effects: optional MemoryEffectsAttr, visibility_: LinkVisibility = LinkVisibility::Default,
            arm_streaming: UnitAttr, arm_locally_streaming: UnitAttr, arm_streaming_compatible: UnitAttr,
            arm_new_za: UnitAttr, arm_in_za: UnitAttr, arm_out_za: UnitAttr, arm_inout_za: UnitAttr,
            arm_preserves_za: UnitAttr, section: optional StrAttr, unnamed_addr: optional UnnamedAddr,
            alignment: optional I64Attr, vscale_range: optional VScaleRangeAttr,
            frame_pointer: optional FramePointerKind, target_cpu: optional StrAttr, tune_cpu: optional StrAttr,
            reciprocal_estimates: optional StrAttr, prefer_vector_width: optional StrAttr,
            target_features: optional TargetFeaturesAttr, no_infs_fp_math: optional BoolAttr,
            no_nans_fp_math: optional BoolAttr, no_signed_zeros_fp_math: optional BoolAttr,
            denormal_fp_math: optional StrAttr, denormal_fp_math_f32: optional StrAttr, fp_contract: optional StrAttr,
            instrument_function_entry: optional StrAttr, instrument_function_exit: optional StrAttr,
            no_inline: UnitAttr, always_inline: UnitAttr, inline_hint: UnitAttr, no_unwind: UnitAttr,
            will_return: UnitAttr, optimize_none: UnitAttr, vec_type_hint: optional VecTypeHintAttr,
            work_group_size_hint: optional I32Array, reqd_work_group_size: optional I32Array,
            intel_reqd_sub_group_size: optional I32Attr, uwtable_kind: optional UWTableKind
        )
        regions(body) traits(IsolatedFromAbove, Symbol, AffineScope, AutomaticAllocationScope)
        implements(FunctionLike, RequiredBlocks)
        syntax(syntax::parse_function, syntax::print_function)
        verify(verify::symbols::function) verify_symbols(verify::symbols::comdat_reference)
    }
    /// Defines a variable, with a `value` or with a region that computes one. Without either, it declares one.
    GlobalOp = "mlir.global" {
        attributes(
            global_type: TypeAttr, constant: UnitAttr, sym_name: SymbolNameAttr, linkage: Linkage, dso_local: UnitAttr,
            thread_local_: UnitAttr, externally_initialized: UnitAttr, value: optional AnyAttr,
            alignment: optional I64Attr, addr_space: NonNegativeI32Attr = 0, unnamed_addr: optional UnnamedAddr,
            section: optional StrAttr, comdat: optional SymbolRefAttr,
            dbg_exprs: optional ArrayOf<DIGlobalVariableExpressionAttr>,
            visibility_: LinkVisibility = LinkVisibility::Default, target_specific_attrs: optional ArrayAttr
        )
        regions(initializer) terminator(ReturnOp) traits(IsolatedFromAbove, Symbol)
        syntax(syntax::parse_global, syntax::print_global)
        verify(verify::symbols::in_module, verify::symbols::global) verify_regions(verify::symbols::global_initializer)
        verify_symbols(verify::symbols::comdat_reference)
    }
    /// Gives a name to the address that its region computes.
    AliasOp = "mlir.alias" {
        attributes(
            alias_type: TypeAttr, sym_name: SymbolNameAttr, linkage: Linkage, dso_local: UnitAttr,
            thread_local_: UnitAttr, unnamed_addr: optional UnnamedAddr,
            visibility_: LinkVisibility = LinkVisibility::Default
        )
        regions(initializer: One) terminator(ReturnOp) traits(IsolatedFromAbove, Symbol)
        syntax(syntax::parse_alias, syntax::print_alias)
        verify(verify::symbols::alias) verify_regions(verify::symbols::alias_initializer)
    }
    /// Defines a function whose address `resolver` chooses when the program is loaded.
    IFuncOp = "mlir.ifunc" {
        attributes(
            sym_name: SymbolNameAttr, i_func_type: TypeAttr, resolver: FlatSymbolRefAttr, resolver_type: TypeAttr,
            linkage: Linkage, dso_local: UnitAttr, address_space: NonNegativeI32Attr = 0,
            unnamed_addr: UnnamedAddr = UnnamedAddr::None, visibility_: LinkVisibility = LinkVisibility::Default
        )
        traits(Symbol)
        format(
            custom(syntax::LINKAGE, linkage) (visibility_^)? (unnamed_addr^)? sym_name ":" i_func_type ","
            resolver_type resolver attr_dict
        )
        verify(verify::symbols::ifunc) verify_symbols(verify::symbols::resolver)
    }
    /// Gives the address of a global, function or alias.
    AddressOfOp = "mlir.addressof" {
        attributes(global_name: FlatSymbolRefAttr) results(result: POINTER) traits(ConstantLike, Pure)
        format(global_name attr_dict ":" type(result))
        verify_symbols(verify::symbols::address_of)
    }
    /// Gives the address of a function that acts like the named one, and is in the same shared object as this op.
    DSOLocalEquivalentOp = "dso_local_equivalent" {
        attributes(function_name: FlatSymbolRefAttr) results(result: POINTER) traits(ConstantLike, Pure)
        constant(fold::local_equivalent)
        format(function_name attr_dict ":" type(result))
        verify_symbols(verify::symbols::local_equivalent)
    }
    /// Gives the address of a tagged block.
    BlockAddressOp = "blockaddress" {
        attributes(block_addr: BlockAddressAttr) results(result: POINTER) traits(ConstantLike, Pure)
        format(block_addr attr_dict ":" type(result))
        verify_symbols(verify::symbols::block_address)
    }
    /// Lists functions to run before `main`, lowest priority first.
    GlobalCtorsOp = "mlir.global_ctors" {
        attributes(ctors: ArrayOf<FlatSymbolRefAttr>, priorities: ArrayOf<I32Attr>, data: ArrayAttr)
        format("ctors" "=" ctors "," "priorities" "=" priorities "," "data" "=" data attr_dict)
        verify(verify::symbols::structors) verify_symbols(verify::symbols::structor_functions)
    }
    /// Lists functions to run after `main`, highest priority first.
    GlobalDtorsOp = "mlir.global_dtors" {
        attributes(dtors: ArrayOf<FlatSymbolRefAttr>, priorities: ArrayOf<I32Attr>, data: ArrayAttr)
        format("dtors" "=" dtors "," "priorities" "=" priorities "," "data" "=" data attr_dict)
        verify(verify::symbols::structors) verify_symbols(verify::symbols::structor_functions)
    }
    /// Holds comdat selectors.
    ComdatOp = "comdat" {
        attributes(sym_name: SymbolNameAttr) regions(body: One)
        traits(NoTerminator, NoRegionArguments, SymbolTable, Symbol)
        format(sym_name body attr_dict)
        verify_regions(verify::symbols::comdat)
    }
    /// Names a group of symbols that the linker keeps or drops together.
    ComdatSelectorOp = "comdat_selector" {
        attributes(sym_name: SymbolNameAttr, comdat: Keyword<Comdat>) traits(Symbol) format(sym_name comdat attr_dict)
    }
    /// Passes options to the linker.
    LinkerOptionsOp = "linker_options" {
        attributes(options: StrArrayAttr) format(options attr_dict)
        verify(verify::symbols::in_module)
    }
    /// Lists settings of the whole module.
    ModuleFlagsOp = "module_flags" {
        attributes(flags: ArrayOf<ModuleFlagAttr>) format(flags attr_dict)
        verify(verify::symbols::in_module)
    }
}
