//! Debug information: the nodes of the `di_*` attributes, source positions, and records about variables.

use terrace_api::prelude::*;
use terrace_llvm::*;

use crate::metadata::{Node, parameters, tuple};
use crate::writer::{Commas, Emit, Text, Typed, With, Writer};

/// LLVM's name for a kind of node, and the fields that it must be given, with their values where they are absent.
fn kind_of(mnemonic: &str) -> Option<(&'static str, &'static [(&'static str, &'static str)])> {
    const SCOPE: (&str, &str) = ("scope", "null");
    const NAME: (&str, &str) = ("name", "\"\"");
    const TAG: (&str, &str) = ("tag", "0");
    Some(match mnemonic {
        "di_file" => ("DIFile", &[]),
        "di_compile_unit" => ("DICompileUnit", &[]),
        "di_module" => ("DIModule", &[SCOPE, NAME]),
        "di_namespace" => ("DINamespace", &[SCOPE]),
        "di_subprogram" => ("DISubprogram", &[("spFlags", "0")]),
        "di_lexical_block" => ("DILexicalBlock", &[]),
        "di_lexical_block_file" => ("DILexicalBlockFile", &[]),
        "di_common_block" => ("DICommonBlock", &[]),
        "di_basic_type" => ("DIBasicType", &[]),
        "di_derived_type" => ("DIDerivedType", &[TAG, ("baseType", "null")]),
        "di_composite_type" => ("DICompositeType", &[TAG]),
        "di_string_type" => ("DIStringType", &[]),
        "di_subroutine_type" => ("DISubroutineType", &[("types", "!{}")]),
        "di_subrange" => ("DISubrange", &[]),
        "di_generic_subrange" => ("DIGenericSubrange", &[]),
        "di_local_variable" => ("DILocalVariable", &[]),
        "di_global_variable" => ("DIGlobalVariable", &[("isDefinition", "false")]),
        "di_global_variable_expression" => ("DIGlobalVariableExpression", &[("expr", "!DIExpression()")]),
        "di_label" => ("DILabel", &[NAME, ("file", "null"), ("line", "0")]),
        "di_imported_entity" => ("DIImportedEntity", &[TAG]),
        _ => return None,
    })
}

/// LLVM's name for a parameter, unless it only serves to tell nodes apart.
fn field_name(kind: &str, parameter: &'static str) -> Option<&'static str> {
    Some(match parameter {
        "id" | "recId" | "isRecSelf" => return None,
        "name" if kind == "DIFile" => "filename",
        "sourceLanguage" => "language",
        "compileUnit" => "unit",
        "subprogramFlags" => "spFlags",
        "decl" => "declaration",
        "sizeInBits" => "size",
        "alignInBits" => "align",
        "offsetInBits" => "offset",
        "stringLengthExp" => "stringLengthExpression",
        "stringLocationExp" => "stringLocationExpression",
        "callingConvention" => "cc",
        "isLocalToUnit" => "isLocal",
        "isDefined" => "isDefinition",
        same => same,
    })
}

fn parameter(attr: Attr, wanted: &str) -> Option<Attr> {
    parameters(attr).find(|&(name, _)| name == wanted).map(|(_, value)| value)
}

/// What tells a node from others. All mentions of a recursive node are one, though the inner ones hold nothing else.
pub fn identity(attr: Attr) -> Attr {
    parameter(attr, "recId").map_or(attr, |id| Attr::array(&[id]))
}

fn is_distinct(attr: Attr, kind: &str) -> bool {
    let is_definition = |function: DISubprogramAttr| {
        function.subprogram_flags().is_some_and(|flags| flags.contains(DISubprogramFlags::DEFINITION))
    };
    matches!(kind, "DICompileUnit" | "DILexicalBlock" | "DILexicalBlockFile" | "DIGlobalVariable")
        || DISubprogramAttr::cast(attr).is_some_and(is_definition)
        || kind == "DICompositeType" && parameter(attr, "recId").is_some()
}

/// The value of a field.
struct Field(Attr);

impl Emit for Field {
    fn emit(self, w: &mut Writer<'_>) {
        let attr = self.0;
        if let Some(text) = attr.as_bytes() {
            emit!(w, Text(text));
        } else if let Some(holds) = attr.as_bool() {
            emit!(w, if holds { "true" } else { "false" });
        } else if let Some(number) = attr.as_apint() {
            match attr.ty().is_some_and(Type::is_unsigned_integer) {
                true => emit!(w, number.to_u64()),
                false => emit!(w, number.to_i64()),
            }
        } else if let Some(items) = attr.as_array() {
            emit!(w, tuple(items.iter().copied().map(Field)));
        } else if let Some(expression) = DIExpressionAttr::cast(attr) {
            let words = expression.operations().flat_map(|step| {
                let arguments = step.arguments().iter().map(|argument| argument.cast_unsigned());
                std::iter::once(step.opcode().into()).chain(arguments)
            });
            emit!(w, "!DIExpression(", Commas(words), ")");
        } else if let Some(note) = DIAnnotationAttr::cast(attr) {
            emit!(w, "!{!", Text(note.name().bytes()), ", !", Text(note.value().bytes()), "}");
        } else if attr.def().is_some_and(|def| kind_of(def.mnemonic).is_some()) {
            emit!(w, Node(attr));
        } else {
            emit!(w, "null");
        }
    }
}

/// The node of a position: a line and column fused with their scope, as the callee of the place of inlining.
fn position(line: u32, column: u32, scope: Attr, inlined_at: Option<Attr>) -> Attr {
    let own = Attr::fused_location(&[Attr::file_location(Name::new(""), line, column)], Some(scope));
    inlined_at.map_or(own, |caller| Attr::call_site_location(own, caller))
}

/// The [`position`] that `location` stands for. Without a scope there is none.
fn resolve(location: Attr, scope: Option<Attr>, inlined_at: Option<Attr>) -> Option<Attr> {
    match *location.as_location()? {
        LocationKind::CallSite { callee, caller } => {
            let caller = resolve(caller, scope, inlined_at).or(inlined_at)?;
            resolve(callee, None, Some(caller)).or(Some(caller))
        }
        LocationKind::Fused { parts, metadata } => {
            let is_local = |&scope: &Attr| {
                let mnemonic = scope.def().map(|def| def.mnemonic);
                matches!(mnemonic, Some("di_subprogram" | "di_lexical_block" | "di_lexical_block_file"))
            };
            parts.iter().find_map(|&part| resolve(part, metadata.filter(is_local).or(scope), inlined_at))
        }
        LocationKind::Named { child, .. } => resolve(child, scope, inlined_at),
        _ => location
            .file_position()
            .and_then(|(_, line, column)| Some(position(line, column, scope?, inlined_at))),
    }
}

/// The positions at which the loop of an `annotation` starts and ends, as far as they have scopes.
pub fn loop_range(annotation: Attr) -> impl Iterator<Item = Node> {
    let ends = ["startLoc", "endLoc"].into_iter().filter_map(move |end| parameter(annotation, end));
    ends.filter_map(|location| resolve(location, None, None)).map(Node)
}

/// The expressions that describe a global.
fn descriptions(ir: &Ir, global: Op) -> impl Iterator<Item = Attr> {
    global.attr(ir, "dbg_exprs").and_then(Attr::as_array).unwrap_or_default().iter().copied()
}

/// The compile unit around the variable of such an expression.
fn unit_of(description: Attr) -> Option<Attr> {
    let outer = |&node: &Attr| parameter(node, "compileUnit").or_else(|| parameter(node, "scope"));
    std::iter::successors(parameter(description, "var"), outer).last()
}

impl Writer<'_> {
    /// Writes the definition of the node for `attr`, if it is one of debug information.
    pub fn debug_node(&mut self, attr: Attr) -> Option<()> {
        if attr.is_location() {
            return self.position_node(attr, None);
        }
        let (kind, required) = kind_of(attr.def()?.mnemonic)?;
        // A tag of 0 is none, and LLVM supplies the usual one.
        let is_given = |&(name, value): &(&str, Attr)| {
            value != Attr::EMPTY_ARRAY && (name != "tag" || value.as_i64() != Some(0))
        };
        let mut fields: Vec<_> = parameters(attr)
            .filter(is_given)
            .filter_map(|(name, value)| Some((field_name(kind, name)?, value)))
            .collect();
        if kind == "DICompileUnit" {
            let all = self.ir.root().children(self.ir).flat_map(|op| descriptions(self.ir, op));
            let own = Attr::array_of(all.filter(|&description| unit_of(description) == Some(attr)));
            fields.extend((own != Attr::EMPTY_ARRAY).then_some(("globals", own)));
        }
        let absent = required.iter().filter(|(name, _)| fields.iter().all(|(given, _)| given != name));
        let given = fields.iter().map(|&(name, value)| (name, ": ", (Some(Field(value)), None)));
        let all = given.chain(absent.map(|&(name, text)| (name, ": ", (None, Some(text)))));
        emit!(self, is_distinct(attr, kind).then_some("distinct "), "!", kind, "(", Commas(all), ")");
        Some(())
    }

    fn position_node(&mut self, position: Attr, inlined_at: Option<Attr>) -> Option<()> {
        match *position.as_location()? {
            LocationKind::CallSite { callee, caller } => self.position_node(callee, Some(caller)),
            LocationKind::Fused { parts, metadata } => {
                let (_, line, column) = parts.first()?.file_position()?;
                let column = if column > u16::MAX.into() { 0 } else { column };
                emit!(
                    self,
                    "!DILocation(line: ",
                    line,
                    ", column: ",
                    column,
                    ", scope: ",
                    metadata.map(Node)
                );
                emit!(self, inlined_at.map(|caller| (", inlinedAt: ", Node(caller))), ")");
                Some(())
            }
            _ => None,
        }
    }

    /// The position of `op`, or line 0 of `fallback`. There is none in a function without a subprogram.
    fn position_of(&self, op: Op, fallback: Option<Attr>) -> Option<Node> {
        let own = resolve(op.location(self.ir).attr(self.ir), Some(self.subprogram?), None);
        own.or_else(|| Some(position(0, 0, fallback?, None))).map(Node)
    }

    pub fn position_attachment(&mut self, op: Op) {
        if self.subprogram.is_some() {
            // LLVM wants a position on each call that it could inline.
            let fallback = self.subprogram.filter(|_| op.implements::<dyn Call>(self.ir));
            emit!(self, self.position_of(op, fallback).map(|position| (", !dbg ", position)));
        }
    }

    /// Writes the line of an `llvm.intr.dbg.*` op, whose name ends in `kind`.
    pub fn debug_record(&mut self, op: Op, kind: &str) -> Option<()> {
        let ir = self.ir;
        let subject = op.attr(ir, "varInfo").or_else(|| op.attr(ir, "label"))?;
        let position = self.position_of(op, parameter(subject, "scope"))?;
        let value = op.iter_operands(ir).next();
        let expression = op.attr(ir, "locationExpr").unwrap_or(*DIExpressionAttr::new(&[]));
        emit!(self, "    #dbg_", kind, "(", value.map(|value| (Typed(value), ", ")), Node(subject), ", ");
        emit!(self, value.map(|_| (Field(expression), ", ")), position, ")\n");
        Some(())
    }

    /// Lists the compile units among all the `nodes` of the module, and adds the flags that say how to read them.
    pub fn debug_lists(&mut self, nodes: &[Attr]) {
        let units: Vec<_> =
            nodes.iter().copied().filter(|&node| DICompileUnitAttr::cast(node).is_some()).collect();
        if !units.is_empty() {
            emit!(self, "\n!llvm.dbg.cu = ", tuple(units.into_iter().map(Node)), "\n");
        }
        // LLVM drops debug information that has no version.
        if !nodes.iter().any(|node| node.def().and_then(|def| kind_of(def.mnemonic)).is_some()) {
            return;
        }
        let triple = self.ir.root().attr(self.ir, "llvm.target_triple").and_then(Attr::as_name);
        let is_for_msvc = triple.is_some_and(|triple| triple.as_str().contains("windows-msvc"));
        let is_given =
            |key| nodes.iter().filter_map(|&node| ModuleFlagAttr::cast(node)).any(|flag| flag.key() == key);
        let flags = [("Debug Info Version", 3)].into_iter().chain(is_for_msvc.then_some(("CodeView", 1)));
        for (number, (key, value)) in (nodes.len()..).zip(flags.filter(|&(key, _)| !is_given(key))) {
            emit!(self, "!llvm.module.flags = !{!", number, "}\n");
            emit!(self, "!", number, " = !{i32 2, !\"", key, "\", i32 ", value, "}\n");
        }
    }
}

/// The attachments of a global, each after a comma.
pub fn global_attachments(global: Op) -> impl Emit {
    With(move |w| {
        descriptions(w.ir, global).for_each(|description| emit!(w, ", !dbg ", Node(description)));
        Ok(())
    })
}
