//! Printing the IR between passes.

use terrace_ir::{Ir, Op};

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
            print: Box::new(print),
        }
    }

    /// Logs the dump before `pass`, and returns the text that [`IrDumps::after_pass`] compares with.
    pub(super) fn before_pass(&self, ir: &Ir, op: Op, pass: &str, log: &mut Vec<u8>) -> Option<String> {
        if self.before.includes(pass) {
            self.write(ir, op, &format!("Before {pass}"), log);
        }
        (self.after_change_only && self.after.includes(pass)).then(|| (self.print)(ir, op))
    }

    pub(super) fn after_pass(&self, ir: &Ir, op: Op, pass: &str, old: Option<String>, log: &mut Vec<u8>) {
        let is_wanted = self.after.includes(pass) && !self.after_failure_only;
        if is_wanted && old.is_none_or(|old| old != (self.print)(ir, op)) {
            self.write(ir, op, &format!("After {pass}"), log);
        }
    }

    pub(super) fn after_failure(&self, ir: &Ir, op: Op, pass: &str, log: &mut Vec<u8>) {
        if self.after_failure_only || self.after.includes(pass) {
            self.write(ir, op, &format!("After {pass} Failed"), log);
        }
    }

    fn write(&self, ir: &Ir, op: Op, title: &str, log: &mut Vec<u8>) {
        let (shown, subject) = match self.whole_module {
            true => (ir.root(), format!(" ({})", describe(ir, op))),
            false => (op, String::new()),
        };
        let text = (self.print)(ir, shown);
        log.extend(
            format!("// -----// IR Dump {title}{subject} //----- //\n{}\n\n", text.trim_end()).bytes(),
        );
    }
}

/// The op's name, and its symbol if it has one.
pub(super) fn describe(ir: &Ir, op: Op) -> String {
    match op.symbol_name(ir) {
        Some(name) => format!("{} {}", op.name(ir), terrace_ir::Attr::symbol(name)),
        None => op.name(ir).into(),
    }
}
