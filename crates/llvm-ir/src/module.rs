//! The module as a whole: its settings, and the joining of the pieces that its ops become.

use std::collections::BTreeMap;

use terrace_api::prelude::*;
use terrace_llvm::*;

use crate::constants::is_constant;
use crate::debug::identity;
use crate::metadata::{Node, tuple};
use crate::types::{struct_body, struct_name};
use crate::writer::{Piece, Text, Writer};

/// The text of LLVM IR for valid `ir`, whose root holds ops of the llvm dialect.
///
/// An error is placed at an op that cannot be exported.
pub fn export(ir: &Ir) -> Result<Vec<u8>> {
    let root = ir.root();
    if !root.has(ir, Traits::SymbolTable) {
        return Err(root.error(ir, "only a module can be exported"));
    }
    let write = |op: Op, write: &dyn Fn(&mut Writer<'_>) -> Result| {
        let mut w = Writer::new(ir);
        w.at(op, write).map(|()| w.piece)
    };
    let mut ops: Vec<_> = root.children(ir).collect();
    ops.sort_by_key(|op| op.is::<LLVMFuncOp>(ir));
    check_comdats(ir, &ops)?;
    let mut pieces = vec![write(root, &|w| w.settings(root))?];
    for piece in ir.map_ops(ops, |op| write(op, &|w| w.symbol(op))) {
        pieces.push(piece?);
    }
    pieces.push(write(root, &|w| w.lists(root))?);
    Writer::new(ir).at(root, |w| w.join(root, pieces))
}

/// The selectors of all `llvm.comdat` ops share one namespace in LLVM.
fn check_comdats(ir: &Ir, ops: &[Op]) -> Result {
    let mut names = FxHashSet::default();
    let mut selectors = ops.iter().filter(|op| op.is::<ComdatOp>(ir)).flat_map(|op| op.children(ir));
    let repeated = selectors.find(|selector| !names.insert(selector.symbol_name(ir)));
    repeated
        .map_or(Ok(()), |op| Err(op.error(ir, "another comdat of the module has a selector of this name")))
}

impl Writer<'_> {
    fn settings(&mut self, root: Op) -> Result {
        for (name, keyword) in [
            ("llvm.data_layout", "target datalayout = "),
            ("llvm.target_triple", "target triple = "),
            ("llvm.module_asm", "module asm "),
        ] {
            for text in strings(self.ir, root, name)? {
                emit!(self, keyword, Text(text.bytes()), "\n");
            }
        }
        Ok(())
    }

    fn symbol(&mut self, op: Op) -> Result {
        let ir = self.ir;
        match op.name(ir) {
            "llvm.func" => self.function(LLVMFuncOp::assume(op))?,
            "llvm.mlir.global" => self.variable(GlobalOp::assume(op))?,
            "llvm.mlir.alias" => self.alias(AliasOp::assume(op))?,
            "llvm.mlir.ifunc" => self.indirect_function(IFuncOp::assume(op)),
            "llvm.comdat" => self.comdats(ComdatOp::assume(op)),
            "llvm.mlir.global_ctors"
            | "llvm.mlir.global_dtors"
            | "llvm.module_flags"
            | "llvm.linker_options" => {}
            _ if is_constant(ir, op) => {}
            name if name.starts_with("llvm.") => bail!("LLVM has no instructions outside of functions"),
            "builtin.module" => bail!("LLVM has no modules inside of modules"),
            _ => bail!("only ops of the llvm dialect can be exported; lower this one first"),
        }
        Ok(())
    }

    /// Writes what LLVM has one list of, however many ops add to it.
    fn lists(&mut self, root: Op) -> Result {
        let ir = self.ir;
        self.startup_list(root.children(ir).filter(|op| op.is::<GlobalCtorsOp>(ir)), "ctors");
        self.startup_list(root.children(ir).filter(|op| op.is::<GlobalDtorsOp>(ir)), "dtors");
        let singles = |name| {
            strings(ir, root, name)
                .map(|texts| texts.iter().map(|text| Attr::array(&[text.attr()])).collect())
        };
        let flags =
            root.children(ir).filter_map(|op| op.cast::<ModuleFlagsOp>(ir)).flat_map(|op| op.flags(ir));
        let options = root.children(ir).filter(|op| op.is::<LinkerOptionsOp>(ir));
        let lists: [(_, Vec<_>); 5] = [
            ("ident", singles("llvm.ident")?),
            ("commandline", singles("llvm.commandline")?),
            ("dependent-libraries", singles("llvm.dependent_libraries")?),
            ("module.flags", flags.map(|flag| *flag).collect()),
            ("linker.options", options.filter_map(|op| op.attr(ir, "options")).collect()),
        ];
        for (name, nodes) in lists.into_iter().filter(|(_, nodes)| !nodes.is_empty()) {
            emit!(self, "\n!llvm.", name, " = ", tuple(nodes.into_iter().map(Node)), "\n");
        }
        Ok(())
    }

    fn join(&mut self, root: Op, mut pieces: Vec<Piece>) -> Result<Vec<u8>> {
        let ir = self.ir;
        let mut nodes = Numbering::default();
        pieces.iter().for_each(|piece| nodes.add(&piece.nodes));

        let mut intrinsics = BTreeMap::new();
        pieces.iter_mut().for_each(|piece| intrinsics.extend(std::mem::take(&mut piece.intrinsics)));
        intrinsics.retain(|name, _| root.symbol_named(ir, Name::new(name)).is_none());
        emit!(self, (!intrinsics.is_empty()).then_some("\n"));
        intrinsics.values().for_each(|declaration| emit!(self, &declaration[..]));
        emit!(self, (!nodes.order.is_empty()).then_some("\n"));
        let mut number = 0;
        while let Some(&attr) = nodes.order.get(number) {
            let known = self.piece.nodes.len();
            emit!(self, "!", number, " = ");
            self.node(attr);
            emit!(self, "\n");
            nodes.add(&self.piece.nodes[known..]);
            number += 1;
        }
        self.debug_lists(&nodes.order);
        pieces.push(std::mem::take(&mut self.piece));

        // LLVM needs the size of a struct when it reads an access to one, so these come first.
        self.piece.structs = pieces.iter().flat_map(|piece| &piece.structs).copied().collect();
        self.struct_definitions()?;
        pieces.insert(1, std::mem::take(&mut self.piece));

        self.piece.text.reserve(pieces.iter().map(|piece| piece.text.len() + 10 * piece.nodes.len()).sum());
        for piece in pieces {
            let mut start = 0;
            for (position, attr) in piece.nodes {
                emit!(self, &piece.text[start..position], nodes.numbers[&identity(attr)]);
                start = position;
            }
            emit!(self, &piece.text[start..]);
        }
        Ok(std::mem::take(&mut self.piece.text))
    }

    fn struct_definitions(&mut self) -> Result {
        let mut defined = FxHashMap::default();
        let mut next = 0;
        // Writing the fields of one struct may add others.
        while let Some(record) = self.piece.structs.get(next).copied().and_then(LLVMStructType::cast) {
            next += 1;
            let Some(name) = record.name() else { continue };
            match defined.insert(name, *record) {
                Some(other) => ensure!(other == *record, "two different structs are called '{name}'"),
                None if record.is_opaque() => emit!(self, struct_name(name), " = type opaque\n"),
                None => {
                    let body = struct_body(record, record.fields().iter().copied());
                    emit!(self, struct_name(name), " = type ", body, "\n");
                }
            }
        }
        Ok(())
    }
}

/// The metadata nodes of a module, in the order of their first mention.
#[derive(Default)]
struct Numbering {
    order: Vec<Attr>,
    numbers: FxHashMap<Attr, usize>,
}

impl Numbering {
    fn add(&mut self, mentions: &[(usize, Attr)]) {
        for &(_, attr) in mentions {
            self.numbers.entry(identity(attr)).or_insert_with(|| {
                self.order.push(attr);
                self.order.len() - 1
            });
        }
    }
}

/// The string, or the array of strings, that the module has under `name`.
fn strings(ir: &Ir, root: Op, name: &str) -> Result<Vec<Name>> {
    let Some(attr) = root.attr(ir, name) else { return Ok(Vec::new()) };
    let items = attr.as_array().unwrap_or(std::slice::from_ref(&attr));
    let texts: Option<_> = items.iter().map(|item| item.as_name()).collect();
    texts.ok_or_else(|| error!("'{name}' holds only strings, not {attr}"))
}
