//! `--symbol-privatize`: hiding symbols, so that other passes may change or erase them.

use rustc_hash::FxHashSet;
use terrace_ir::{Ir, Name, Op, Visibility};
use terrace_rewrite::{Pass, PassContext, PassOption};
use terrace_source::Result;

/// Makes the symbols directly in an op private.
#[derive(Default)]
pub struct SymbolPrivatize {
    /// The names of the symbols to leave as they are.
    pub exclude: Vec<String>,
}

impl Pass for SymbolPrivatize {
    const NAME: &str = "symbol-privatize";
    const DOC: &str = "Makes the top-level symbols private";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![PassOption::new("exclude", "The symbols to leave as they are", &mut self.exclude)]
    }

    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassContext) -> Result {
        let excluded: FxHashSet<_> = self.exclude.iter().map(Name::new).collect();
        let is_chosen = |child: &Op| {
            child.is_symbol(ir) && child.symbol_name(ir).is_some_and(|name| !excluded.contains(&name))
        };
        for symbol in op.children(ir).filter(is_chosen).collect::<Vec<_>>() {
            ir.builder().set_visibility(symbol, Visibility::Private);
        }
        Ok(())
    }
}
