//! The functions, who calls whom, and how often each is referred to.

use rustc_hash::FxHashMap;
use terrace_interfaces::{Call, as_callable};
use terrace_ir::{Ir, Op, Region};

use super::components::components;

/// How often each function is referred to from somewhere.
pub(super) type References = FxHashMap<usize, usize>;

/// An isolated callable op that has a body.
pub(super) struct Function {
    pub op: Op,
    pub body: Region,
    pub holds_functions: bool,
    /// The functions that it held or called when the pass began. Sorted once the order of visits is fixed.
    edges: Vec<usize>,
    references: References,
    /// How often it is referred to, or `None` if it must stay regardless.
    uses: Option<usize>,
}

pub(super) struct CallGraph {
    pub functions: Vec<Function>,
    positions: FxHashMap<Op, usize>,
}

impl CallGraph {
    /// The graph of the functions in `root`, and its cycles, each after those that it calls.
    pub fn new(ir: &Ir, root: Op) -> (Self, Vec<Vec<usize>>) {
        let mut graph = Self::find_functions(ir, root);
        let ops: Vec<_> = graph.functions.iter().map(|function| function.op).collect();
        let scans = ir.map_ops(ops, |op| graph.scan(ir, op));
        for (position, (callees, references)) in scans.into_iter().enumerate() {
            graph.functions[position].edges.extend(callees);
            graph.set_references(position, references);
        }
        let (_, mut pinned) = graph.scan(ir, root);
        root.for_each_referenced_symbol(ir, |symbol| pinned.extend(graph.position_of(symbol).zip(Some(1))));
        pinned.into_keys().for_each(|position| graph.functions[position].uses = None);
        let order = components(graph.functions.len(), |position| &graph.functions[position].edges);
        graph.functions.iter_mut().for_each(|function| function.edges.sort_unstable());
        (graph, order)
    }

    fn find_functions(ir: &Ir, root: Op) -> Self {
        let mut graph = Self { functions: Vec::new(), positions: FxHashMap::default() };
        let mut pending: Vec<(Op, Option<usize>)> = vec![(root, None)];
        while let Some((op, mut holder)) = pending.pop() {
            if let Some(body) =
                as_callable(ir, op).filter(|_| op != root).and_then(|it| it.callable_region(ir))
            {
                let position = graph.functions.len();
                if let Some(holder) = holder.replace(position) {
                    graph.functions[holder].holds_functions = true;
                    graph.functions[holder].edges.push(position);
                }
                let is_discardable = op.is_symbol(ir) && op.is_hidden_within(ir, root) && op.is_unused(ir);
                graph.positions.insert(op, position);
                graph.functions.push(Function {
                    op,
                    body,
                    holds_functions: false,
                    edges: Vec::new(),
                    references: References::default(),
                    uses: is_discardable.then_some(0),
                });
            }
            let first = pending.len();
            pending.extend(op.isolated_ops_inside(ir).map(|inner| (inner, holder)));
            pending[first..].reverse();
        }
        graph
    }

    pub fn position_of(&self, op: Op) -> Option<usize> {
        self.positions.get(&op).copied()
    }

    /// The functions that are called and referred to in `scope`, apart from in the bodies of other functions.
    pub fn scan(&self, ir: &Ir, scope: Op) -> (Vec<usize>, References) {
        let (mut callees, mut references) = (Vec::new(), References::default());
        for op in scope.pre_order_where(ir, |op| op == scope || !self.positions.contains_key(&op)).skip(1) {
            if let Some(call) = op.interface::<dyn Call>(ir) {
                callees.extend(call.resolve_target(ir).and_then(|callee| self.position_of(callee)));
            }
            op.for_each_referenced_symbol(ir, |symbol| {
                self.position_of(symbol)
                    .into_iter()
                    .for_each(|target| *references.entry(target).or_default() += 1);
            });
        }
        (callees, references)
    }

    /// Whether `caller` held or called `callee` when the pass began.
    pub fn had_edge(&self, caller: usize, callee: usize) -> bool {
        self.functions[caller].edges.binary_search(&callee).is_ok()
    }

    /// Whether `function` may be erased once it is unused, and is referred to exactly `count` times.
    pub fn is_discardable_with_uses(&self, function: usize, count: usize) -> bool {
        self.functions[function].uses == Some(count)
    }

    pub fn refers_to_any(&self, function: usize) -> bool {
        !self.functions[function].references.is_empty()
    }

    /// Replaces what `function` is known to refer to.
    pub fn set_references(&mut self, function: usize, references: References) {
        for (target, count) in std::mem::take(&mut self.functions[function].references) {
            self.functions[target].uses.iter_mut().for_each(|uses| *uses -= count);
        }
        references.into_iter().for_each(|(target, count)| self.add_references(function, target, count));
    }

    fn add_references(&mut self, function: usize, target: usize, count: usize) {
        *self.functions[function].references.entry(target).or_default() += count;
        self.functions[target].uses.iter_mut().for_each(|uses| *uses += count);
    }

    /// Accounts for `call`, in `caller`, giving way to a copy of the body of `callee`.
    pub fn record_inlining(&mut self, ir: &Ir, call: Op, caller: usize, callee: usize) {
        for (target, count) in self.functions[callee].references.clone() {
            self.add_references(caller, target, count);
        }
        call.for_each_referenced_symbol(ir, |symbol| {
            let Some(target) = self.position_of(symbol) else { return };
            let references = &mut self.functions[caller].references;
            match references.get_mut(&target) {
                Some(1) => _ = references.remove(&target),
                Some(count) => *count -= 1,
                None => return,
            }
            self.functions[target].uses.iter_mut().for_each(|uses| *uses -= 1);
        });
    }
}
