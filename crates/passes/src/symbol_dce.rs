//! `--symbol-dce`: erasing the symbols that nothing can reach.

use rustc_hash::FxHashSet;
use terrace_ir::{Ir, Op, Traits};
use terrace_rewrite::{Pass, PassContext, Statistic};
use terrace_source::Result;

const ERASED: Statistic = Statistic::new("num-dce'd", "Symbols erased");

/// Erases each symbol that cannot be referred to from outside, and that nothing which stays refers to.
#[derive(Default)]
pub struct SymbolDce;

impl Pass for SymbolDce {
    const NAME: &str = "symbol-dce";
    const DOC: &str = "Erases private symbols that nothing reachable refers to";
    const STATISTICS: &[Statistic] = &[ERASED];

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        require_symbol_table(ir, op)?;
        let dead = dead_symbols(ir, op);
        context.count(ERASED, dead.len());
        // Erasing a symbol table takes its members along.
        for symbol in dead {
            if !symbol.is_erased(ir) {
                ir.builder().erase_op(symbol);
            }
        }
        Ok(())
    }
}

/// Refuses to run a pass on an op that is no symbol table.
pub(crate) fn require_symbol_table(ir: &Ir, op: Op) -> Result {
    match op.has(ir, Traits::SymbolTable) {
        true => Ok(()),
        false => Err(op.error(ir, "the pass needs a symbol table, such as a module")),
    }
}

/// What is learnt from one op that stays.
#[derive(Default)]
struct Findings {
    /// The symbols that it refers to, and the members of its symbol tables that stay regardless.
    live: Vec<Op>,
    /// The other members of its symbol tables.
    discardable: Vec<Op>,
}

fn dead_symbols(ir: &Ir, root: Op) -> Vec<Op> {
    let (mut live, mut discardable) = (FxHashSet::default(), Vec::new());
    let mut frontier = vec![root];
    live.extend(root.ancestors(ir));
    let is_flat =
        root.children(ir).all(|op| !op.has(ir, Traits::SymbolTable) && !op.may_hold_isolated_ops(ir));
    if is_flat && !root.children(ir).any(|op| is_discardable(ir, op, root)) {
        return Vec::new();
    }
    while !frontier.is_empty() {
        for findings in ir.map_ops(std::mem::take(&mut frontier), |op| examine(ir, op, root)) {
            discardable.extend(findings.discardable);
            for op in findings.live.into_iter().filter(|&op| root.contains(ir, op)) {
                // A member keeps the symbol tables around it.
                frontier.extend(op.ancestors(ir).take_while(|&op| live.insert(op)));
            }
        }
    }
    discardable.retain(|symbol| !live.contains(symbol));
    discardable
}

fn is_discardable(ir: &Ir, op: Op, root: Op) -> bool {
    op.is_symbol(ir) && op.is_hidden_within(ir, root) && op.is_unused(ir)
}

fn examine(ir: &Ir, op: Op, root: Op) -> Findings {
    let mut findings = Findings::default();
    for user in op.pre_order_where(ir, |op| !op.has(ir, Traits::SymbolTable)) {
        user.for_each_referenced_symbol(ir, |symbol| findings.live.push(symbol));
        if user == op && user.has(ir, Traits::SymbolTable) {
            for member in user.children(ir) {
                match is_discardable(ir, member, root) {
                    true => findings.discardable.push(member),
                    false => findings.live.push(member),
                }
            }
        } else if user.has(ir, Traits::SymbolTable) {
            findings.live.push(user);
        }
    }
    findings
}
