//! Debug information: the source program's types, scopes and variables.
//!
//! A node that refers to itself has a `recId`, and the inner reference is a node with only that and `isRecSelf`.

use terrace_api::prelude::*;

use super::dwarf::{CONVERT, ENCODINGS, OPERATIONS};
use super::*;

enums! { dialect "llvm" as DEBUG_ENUM_ATTRIBUTES;
    /// How much debug information a unit emits.
    DIEmissionKind { storage(i64) cases(None, Full, LineTablesOnly, DebugDirectivesOnly) }
    /// Which index of names a unit emits.
    DINameTableKind { storage(i64) cases(Default, "GNU" as Gnu, None, Apple) }
    /// Properties of a type, member or variable.
    DIFlags {
        quoted
        flags(
            Zero = 0, Bit0, Bit1, Private = Bit0, Protected = Bit1, Public = Bit0 | Bit1, FwdDecl, AppleBlock,
            ReservedBit4, Virtual, Artificial, Explicit, Prototyped, ObjcClassComplete, ObjectPointer, Vector,
            StaticMember, LValueReference, RValueReference, ExportSymbols, SingleInheritance,
            MultipleInheritance = 0x1_0000, VirtualInheritance = 0x1_0000, IntroducedVirtual = 0x4_0000, BitField,
            NoReturn, TypePassByValue = 0x40_0000, TypePassByReference, EnumClass, Thunk, NonTrivial, BigEndian,
            LittleEndian, AllCallsDescribed
        )
    }
    /// Properties of a function.
    DISubprogramFlags {
        quoted
        flags(
            Virtual, PureVirtual, LocalToUnit, Definition, Optimized, Pure, Elemental, Recursive, MainSubprogram,
            Deleted, ObjCDirect = 0x800
        )
    }
}

macro_rules! is_one_of {
    ($attr:ident: $($kind:ident)|*) => { $($kind::cast($attr).is_some())||* };
}

attr_spec! {
    pub DIScope: AnyAttr = "a debug scope", |attr| is_one_of!(
        attr: DICommonBlockAttr | DICompileUnitAttr | DICompositeTypeAttr | DIDerivedTypeAttr | DIFileAttr
            | DILexicalBlockAttr | DILexicalBlockFileAttr | DISubprogramAttr | DIModuleAttr | DINamespaceAttr
    );
    pub DIType: AnyAttr = "a debug type", |attr| is_one_of!(
        attr: DINullTypeAttr | DIBasicTypeAttr | DICompositeTypeAttr | DIDerivedTypeAttr | DIStringTypeAttr
            | DISubroutineTypeAttr
    );
    pub DIVariable: AnyAttr = "a debug variable", |attr| is_one_of!(attr: DIGlobalVariableAttr | DILocalVariableAttr);
    pub DINode: AnyAttr = "a debug node", |attr| {
        DIScope::try_read(attr).or(DIType::try_read(attr)).or(DIVariable::try_read(attr)).is_some()
            || is_one_of!(attr: DISubrangeAttr | DIGenericSubrangeAttr)
            || is_one_of!(attr: DIImportedEntityAttr | DILabelAttr | DIAnnotationAttr)
    };
}

attributes! { dialect "llvm" as DEBUG_ATTRIBUTES;
    /// One step of a DWARF expression.
    DIExpressionElemAttr = "di_expression_elem" {
        parameters(opcode: DwarfOperation, arguments: I64Array) syntax(parse_step, print_step)
    }
    /// A DWARF expression.
    DIExpressionAttr = "di_expression" {
        parameters(operations: List<DIExpressionElemAttr> = &[]) format("<" ("[" operations^ "]")? ">")
    }

    /// A source file.
    DIFileAttr = "di_file" {
        parameters(name: StrAttr, directory: StrAttr) format("<" name "in" directory ">") alias("di_file")
    }
    /// What one run of a compiler translated.
    DICompileUnitAttr = "di_compile_unit" {
        parameters(
            id: DistinctId, sourceLanguage: DwarfLanguage, file: DIFileAttr, producer: optional StrAttr,
            isOptimized: BoolAttr, emissionKind: DIEmissionKind,
            nameTableKind: DINameTableKind = DINameTableKind::Default, splitDebugFilename: optional StrAttr
        )
        format("<" struct(params) ">") alias("di_compile_unit")
    }
    /// A module of the source language.
    DIModuleAttr = "di_module" {
        parameters(
            file: optional DIFileAttr, scope: optional DIScope, name: optional StrAttr, configMacros: optional StrAttr,
            includePath: optional StrAttr, apinotes: optional StrAttr, line: UI32Attr = 0, isDecl: BoolAttr = false
        )
        format("<" struct(params) ">") alias("di_module")
    }
    /// A namespace.
    DINamespaceAttr = "di_namespace" {
        parameters(name: optional StrAttr, scope: optional DIScope, exportSymbols: BoolAttr)
        format("<" struct(params) ">") alias("di_namespace")
    }
    /// A function.
    DISubprogramAttr = "di_subprogram" {
        parameters(
            recId: optional DistinctId, isRecSelf: BoolAttr = false, id: optional DistinctId,
            compileUnit: optional DICompileUnitAttr, scope: optional DIScope, name: optional StrAttr,
            linkageName: optional StrAttr, file: optional DIFileAttr, line: UI32Attr = 0, scopeLine: UI32Attr = 0,
            subprogramFlags: optional DISubprogramFlags, type: optional DISubroutineTypeAttr,
            retainedNodes: List<DINode> = &[], annotations: List<DINode> = &[]
        )
        format("<" struct(params) ">") alias("di_subprogram")
    }
    /// A block of statements.
    DILexicalBlockAttr = "di_lexical_block" {
        parameters(scope: DIScope, file: optional DIFileAttr, line: UI32Attr = 0, column: UI32Attr = 0)
        format("<" struct(params) ">") alias("di_lexical_block")
    }
    /// A part of a block that is in another file, or that a profile must tell apart.
    DILexicalBlockFileAttr = "di_lexical_block_file" {
        parameters(scope: DIScope, file: optional DIFileAttr, discriminator: UI32Attr)
        format("<" struct(params) ">") alias("di_lexical_block_file")
    }
    /// A common block of Fortran.
    DICommonBlockAttr = "di_common_block" {
        parameters(
            scope: DIScope, decl: optional DIGlobalVariableAttr, name: StrAttr, file: optional DIFileAttr,
            line: UI32Attr = 0
        )
        format("<" struct(params) ">") alias("di_common_block")
    }

    /// The absence of a type: void as a result, and variable arguments at the end of a list.
    DINullTypeAttr = "di_null_type" { alias("di_null_type") }
    /// A number or another type without parts.
    DIBasicTypeAttr = "di_basic_type" {
        parameters(tag: DwarfTag = 0, name: StrAttr, sizeInBits: UI64Attr = 0, encoding: DwarfEncoding = 0)
        format("<" struct(params) ">") alias("di_basic_type")
    }
    /// A pointer, member, qualified type or other type that is made from one other.
    DIDerivedTypeAttr = "di_derived_type" {
        parameters(
            tag: DwarfTag = 0, name: optional StrAttr, baseType: optional DIType, sizeInBits: UI64Attr = 0,
            alignInBits: UI32Attr = 0, offsetInBits: UI64Attr = 0, dwarfAddressSpace: optional UI32Attr,
            extraData: optional DINode
        )
        format("<" struct(params) ">") alias("di_derived_type")
    }
    /// A record, array, enumeration or other type that has elements.
    DICompositeTypeAttr = "di_composite_type" {
        parameters(
            recId: optional DistinctId, isRecSelf: BoolAttr = false, tag: DwarfTag = 0, name: optional StrAttr,
            file: optional DIFileAttr, line: UI32Attr = 0, scope: optional DIScope, baseType: optional DIType,
            flags: DIFlags = DIFlags::ZERO, sizeInBits: UI64Attr = 0, alignInBits: UI64Attr = 0,
            dataLocation: optional DIExpressionAttr, rank: optional DIExpressionAttr,
            allocated: optional DIExpressionAttr, associated: optional DIExpressionAttr, elements: List<DINode> = &[]
        )
        format("<" struct(params) ">") alias("di_composite_type")
    }
    /// A string of Fortran.
    DIStringTypeAttr = "di_string_type" {
        parameters(
            tag: DwarfTag = 0, name: StrAttr, sizeInBits: UI64Attr = 0, alignInBits: UI32Attr = 0,
            stringLength: optional DIVariable, stringLengthExp: optional DIExpressionAttr,
            stringLocationExp: optional DIExpressionAttr, encoding: DwarfEncoding = 0
        )
        format("<" struct(params) ">") alias("di_string_type")
    }
    /// The type of a function: its result, then its arguments.
    DISubroutineTypeAttr = "di_subroutine_type" {
        parameters(callingConvention: DwarfConvention = 0, types: List<DIType> = &[])
        format("<" struct(params) ">") alias("di_subroutine_type")
    }
    /// The bounds of one dimension of an array.
    DISubrangeAttr = "di_subrange" {
        parameters(
            count: optional AnyAttr, lowerBound: optional AnyAttr, upperBound: optional AnyAttr,
            stride: optional AnyAttr
        )
        format("<" struct(params) ">")
    }
    /// The bounds of every dimension of an array whose rank is not known.
    DIGenericSubrangeAttr = "di_generic_subrange" {
        parameters(count: optional AnyAttr, lowerBound: AnyAttr, upperBound: optional AnyAttr, stride: AnyAttr)
        format("<" struct(params) ">")
    }

    /// A local variable, or the argument numbered `arg`.
    DILocalVariableAttr = "di_local_variable" {
        parameters(
            scope: DIScope, name: optional StrAttr, file: optional DIFileAttr, line: UI32Attr = 0, arg: UI32Attr = 0,
            alignInBits: UI32Attr = 0, type: optional DIType, flags: DIFlags = DIFlags::ZERO
        )
        format("<" struct(params) ">") alias("di_local_variable")
    }
    /// A global variable.
    DIGlobalVariableAttr = "di_global_variable" {
        parameters(
            scope: optional DIScope, name: optional StrAttr, linkageName: optional StrAttr, file: DIFileAttr,
            line: UI32Attr, type: DIType, isLocalToUnit: BoolAttr = false, isDefined: BoolAttr = false,
            alignInBits: UI32Attr = 0
        )
        format("<" struct(params) ">") alias("di_global_variable")
    }
    /// A global variable, and how to find it from the address of a global.
    DIGlobalVariableExpressionAttr = "di_global_variable_expression" {
        parameters(var: DIGlobalVariableAttr, expr: optional DIExpressionAttr)
        format("<" struct(params) ">") alias("di_global_variable_expression")
    }
    /// A label of the source program.
    DILabelAttr = "di_label" {
        parameters(scope: DIScope, name: optional StrAttr, file: optional DIFileAttr, line: UI32Attr = 0)
        format("<" struct(params) ">") alias("di_label")
    }
    /// Something that a scope imports.
    DIImportedEntityAttr = "di_imported_entity" {
        parameters(
            tag: DwarfTag = 0, scope: DIScope, entity: DINode, file: optional DIFileAttr, line: UI32Attr = 0,
            name: optional StrAttr, elements: List<DINode> = &[]
        )
        format("<" struct(params) ">") alias("di_imported_entity")
    }
    /// A named string that is attached to a node.
    DIAnnotationAttr = "di_annotation" { parameters(name: StrAttr, value: StrAttr) format("<" struct(params) ">") }
}

fn parse_step(p: &mut Parser<'_>) -> Result<DIExpressionElemAttr> {
    let opcode = OPERATIONS.parse(p)?;
    let argument = |p: &mut Parser<'_>| match opcode {
        CONVERT if p.at_keyword() => ENCODINGS.parse(p).map(i64::from),
        _ if p.at("-") => p.integer(),
        _ => p.integer().map(u64::cast_signed),
    };
    let arguments = if p.at("(") { p.list("(", ")", argument)? } else { Vec::new() };
    Ok(DIExpressionElemAttr::new(opcode, &arguments))
}

fn print_step(step: DIExpressionElemAttr, p: &mut AttrPrinter<'_>) {
    OPERATIONS.print(p, step.opcode().into());
    for (index, argument) in step.arguments().iter().map(|argument| argument.cast_unsigned()).enumerate() {
        p.text(if index == 0 { "(" } else { ", " });
        if (step.opcode(), index) == (CONVERT, 1) {
            ENCODINGS.print(p, argument)
        } else {
            _ = p.int(argument)
        }
    }
    p.text(if step.arguments().is_empty() { "" } else { ")" });
}

impl DISubprogramAttr {
    /// The function that the location of `op` describes.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        op.location(ir).offset().is_none().then_some(())?;
        match op.location(ir).attr(ir).as_location()? {
            LocationKind::Fused { metadata, .. } => Self::cast((*metadata)?),
            _ => None,
        }
    }
}
