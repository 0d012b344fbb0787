//! Variables, aliases and the other symbols that are no functions, and what all symbols share.

use terrace_api::prelude::*;
use terrace_llvm::*;

use crate::attributes::function_attributes;
use crate::constants::Constant;
use crate::debug::global_attachments;
use crate::instructions::alignment;
use crate::writer::{Commas, Emit, Identifier, Text, With, Word, Writer, global};

fn enum_attr<E: AttrSpec>(ir: &Ir, op: Op, name: &str) -> Option<E::Value> {
    op.attr(ir, name).and_then(E::try_read)
}

/// The linkage, preemption and visibility of a symbol, each after a space unless it is the default.
pub fn linkage(op: Op) -> impl Emit {
    With(move |w| {
        let ir = w.ir;
        let linkage = enum_attr::<Linkage>(ir, op, "linkage").filter(|&linkage| linkage != Linkage::External);
        emit!(w, linkage.map(|linkage| (" ", Word(linkage))), op.attr(ir, "dso_local").map(|_| " dso_local"));
        // A symbol that the linker never sees has no visibility.
        let is_seen = !matches!(linkage, Some(Linkage::Private | Linkage::Internal));
        let visibility = enum_attr::<LinkVisibility>(ir, op, "visibility_");
        let visibility = visibility.filter(|&visibility| is_seen && visibility != LinkVisibility::Default);
        emit!(w, visibility.map(|visibility| (" ", Word(visibility))));
        emit!(w, op.attr(ir, "thread_local_").map(|_| " thread_local"));
        Ok(())
    })
}

pub fn unnamed_address(ir: &Ir, op: Op) -> Option<impl Emit> {
    let kind = enum_attr::<UnnamedAddr>(ir, op, "unnamed_addr")?;
    (kind != UnnamedAddr::None).then_some((" ", Word(kind)))
}

pub fn section(ir: &Ir, op: Op) -> Option<impl Emit> {
    Some(("section ", Text(op.attr(ir, "section")?.as_bytes()?)))
}

pub fn comdat(ir: &Ir, op: Op) -> Option<impl Emit> {
    let (root, nested) = op.attr(ir, "comdat")?.as_symbol()?;
    Some(("comdat(", Identifier("$", *nested.last().unwrap_or(&root)), ")"))
}

impl Writer<'_> {
    pub fn variable(&mut self, variable: GlobalOp) -> Result {
        let (ir, op) = (self.ir, Op::from(variable));
        let (ty, region, value) = (variable.global_type(ir), variable.initializer(ir), variable.value(ir));
        let kind = variable.linkage(ir);
        let is_external = kind == Linkage::External && value.is_none() && region.is_empty(ir);
        emit!(self, global(variable.sym_name(ir)), " =", is_external.then_some(" external"), linkage(op));
        let space = op.attr(ir, "addr_space").and_then(Attr::as_i64).filter(|&space| space != 0);
        emit!(self, unnamed_address(ir, op), space.map(|space| (" addrspace(", space, ")")));
        emit!(self, variable.externally_initialized(ir).then_some(" externally_initialized"));
        emit!(self, if variable.constant(ir) { " constant " } else { " global " }, ty);
        if !is_external && kind != Linkage::ExternWeak {
            emit!(self, " ");
            match value {
                Some(value) => emit!(self, Constant(ty, value)),
                None if !region.is_empty(ir) => self.initializer(region, Some(ty))?,
                None if kind == Linkage::Common => emit!(self, "zeroinitializer"),
                None => emit!(self, "undef"),
            }
        }
        emit!(
            self,
            section(ir, op).map(|section| (", ", section)),
            comdat(ir, op).map(|comdat| (", ", comdat))
        );
        emit!(self, alignment(ir, op), global_attachments(op), function_attributes(op), "\n");
        Ok(())
    }

    pub fn alias(&mut self, alias: AliasOp) -> Result {
        let (ir, op) = (self.ir, Op::from(alias));
        emit!(self, global(alias.sym_name(ir)), " =", linkage(op), unnamed_address(ir, op));
        emit!(self, " alias ", alias.alias_type(ir), ", ");
        self.initializer(alias.initializer(ir), None)?;
        emit!(self, "\n");
        Ok(())
    }

    pub fn indirect_function(&mut self, function: IFuncOp) {
        let (ir, op) = (self.ir, Op::from(function));
        emit!(self, global(function.sym_name(ir)), " =", linkage(op), unnamed_address(ir, op));
        emit!(self, " ifunc ", function.i_func_type(ir), ", ptr ", global(function.resolver(ir)), "\n");
    }

    pub fn comdats(&mut self, group: ComdatOp) {
        let ir = self.ir;
        for selector in group.children(ir).filter_map(|op| op.cast::<ComdatSelectorOp>(ir)) {
            emit!(
                self,
                Identifier("$", selector.sym_name(ir)),
                " = comdat ",
                Word(selector.comdat(ir)),
                "\n"
            );
        }
    }

    /// Writes the one list that LLVM has for all the ops of a module that list `ctors` or `dtors`.
    pub fn startup_list(&mut self, ops: impl Iterator<Item = Op>, list: &str) {
        let ir = self.ir;
        let items =
            |op: Op, name| op.attr(ir, name).and_then(Attr::as_array).unwrap_or_default().iter().copied();
        let entries = ops.flat_map(|op| items(op, "priorities").zip(items(op, list)).zip(items(op, "data")));
        let entries = entries.map(|((priority, function), data)| Attr::array(&[priority, function, data]));
        let entries: Vec<_> = entries.collect();
        if !entries.is_empty() {
            let entry = *LLVMStructType::literal(&[Type::I32, pointer_type(), pointer_type()]);
            let ty = *LLVMArrayType::new(entry, entries.len() as u64);
            let entries = entries.into_iter().map(|attr| (entry, " ", Constant(entry, attr)));
            emit!(self, "\n@llvm.global_", list, " = appending global ", ty, " [", Commas(entries), "]\n");
        }
    }
}
