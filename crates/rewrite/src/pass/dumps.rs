//! Printing the IR between passes.

use std::path::PathBuf;

use terrace_ir::{Ir, Op};

use super::log::{DumpFile, Log};

/// File systems allow 255 bytes in a name, and a symbol may be longer.
const LONGEST_FOLDER_NAME: usize = 200;

/// A choice of passes.
#[derive(Clone, Default, Debug)]
pub enum PassFilter {
    /// No pass.
    #[default]
    None,
    /// Every pass.
    All,
    /// The passes with these names.
    Named(Vec<String>),
}

impl PassFilter {
    pub(super) fn includes(&self, pass: &str) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::Named(names) => names.iter().any(|name| name == pass),
        }
    }
}

type Print = dyn Fn(&Ir, Op) -> String + Send + Sync;

/// When a [`PassManager`](super::PassManager) writes the IR to its log.
pub struct IrDumps {
    /// The passes before which it does.
    pub before: PassFilter,
    /// The passes after which it does.
    pub after: PassFilter,
    /// Skips the dump after a pass that changed nothing.
    pub after_change_only: bool,
    /// Dumps after any pass that fails, and after no other.
    pub after_failure_only: bool,
    /// Prints the whole module rather than the pass's op. Nested pipelines then run on one thread.
    pub whole_module: bool,
    /// Writes each dump to a file under this folder, where each op has one inside that of its parent.
    pub directory: Option<PathBuf>,
    print: Box<Print>,
}

impl IrDumps {
    /// No dumps yet. `print` gives the text of an op, which may be invalid after a failure.
    pub fn new(print: impl Fn(&Ir, Op) -> String + Send + Sync + 'static) -> Self {
        Self {
            before: PassFilter::None,
            after: PassFilter::None,
            after_change_only: false,
            after_failure_only: false,
            whole_module: false,
            directory: None,
            print: Box::new(print),
        }
    }

    /// Logs the dump before `pass`, and returns the text that [`IrDumps::after_pass`] compares with.
    pub(super) fn before_pass(&self, ir: &Ir, op: Op, pass: &'static str, log: &mut Log) -> Option<String> {
        if self.before.includes(pass) {
            self.write(ir, op, pass, &format!("Before {pass}"), log);
        }
        (self.after_change_only && self.after.includes(pass)).then(|| (self.print)(ir, op))
    }

    pub(super) fn after_pass(&self, ir: &Ir, op: Op, pass: &'static str, old: Option<String>, log: &mut Log) {
        let is_wanted = self.after.includes(pass) && !self.after_failure_only;
        if is_wanted && old.is_none_or(|old| old != (self.print)(ir, op)) {
            self.write(ir, op, pass, &format!("After {pass}"), log);
        }
    }

    pub(super) fn after_failure(&self, ir: &Ir, op: Op, pass: &'static str, log: &mut Log) {
        if self.after_failure_only || self.after.includes(pass) {
            self.write(ir, op, pass, &format!("After {pass} Failed"), log);
        }
    }

    fn write(&self, ir: &Ir, op: Op, pass: &'static str, title: &str, log: &mut Log) {
        let (shown, subject) = match self.whole_module {
            true => (ir.root(), format!(" ({})", describe(ir, op))),
            false => (op, String::new()),
        };
        let text = (self.print)(ir, shown);
        let text = format!("// -----// IR Dump {title}{subject} //----- //\n{}\n\n", text.trim_end());
        let Some(directory) = &self.directory else { return log.text += &text };
        let names: Vec<_> = op.ancestors(ir).map(|op| folder_name(ir, op)).collect();
        let folder = names.iter().rev().fold(directory.clone(), |folder, name| folder.join(name));
        log.files.push(DumpFile { folder, depth: names.len() - 1, pass, text });
    }
}

/// The op's name and its symbol, as in `func_func_main`, without what has a meaning in a path.
fn folder_name(ir: &Ir, op: Op) -> String {
    let symbol = op.symbol_name(ir).map_or_else(|| "no-symbol-name".into(), |name| name.to_string());
    let name = format!("{}_{symbol}", op.name(ir).replace('.', "_"));
    let name = name.replace(|character: char| character.is_control() || "/\\:".contains(character), "_");
    name[..name.floor_char_boundary(LONGEST_FOLDER_NAME)].to_owned()
}

/// The op's name, and its symbol if it has one.
pub(super) fn describe(ir: &Ir, op: Op) -> String {
    match op.symbol_name(ir) {
        Some(name) => format!("{} {}", op.name(ir), terrace_ir::Attr::symbol(name)),
        None => op.name(ir).into(),
    }
}
