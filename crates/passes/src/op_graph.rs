use std::fmt::Write;

use rustc_hash::FxHashMap;
use terrace_ir::{Attr, Block, Definition, Ir, Op, Value};
use terrace_rewrite::{Pass, PassContext, PassOption};
use terrace_source::Result;

/// Constants with more elements than this are not spelled out.
const MOST_ELEMENTS: i64 = 16;

/// Logs the ops as a graph in Graphviz's language. Ops with regions, and blocks, are clusters.
#[derive(Clone, Copy, Debug)]
pub struct ViewOpGraph {
    /// How many characters of a type or attribute are shown.
    pub max_label_length: usize,
    /// Whether attributes are shown.
    pub attributes: bool,
    /// Whether result types are shown.
    pub result_types: bool,
    /// Whether an edge leads from each definition to its users.
    pub data_flow_edges: bool,
    /// Whether a dashed edge leads from each op to those that may run next.
    pub control_flow_edges: bool,
}

impl Default for ViewOpGraph {
    fn default() -> Self {
        Self {
            max_label_length: 20,
            attributes: true,
            result_types: true,
            data_flow_edges: true,
            control_flow_edges: false,
        }
    }
}

impl Pass for ViewOpGraph {
    const NAME: &str = "view-op-graph";
    const DOC: &str = "Prints the ops as a Graphviz graph";

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new(
                "max-label-len",
                "Cut types and attributes to this length",
                &mut self.max_label_length,
            ),
            PassOption::new("print-attrs", "Show attributes", &mut self.attributes),
            PassOption::new("print-result-types", "Show result types", &mut self.result_types),
            PassOption::new("print-data-flow-edges", "Link values to their users", &mut self.data_flow_edges),
            PassOption::new(
                "print-control-flow-edges",
                "Link ops in running order",
                &mut self.control_flow_edges,
            ),
        ]
    }

    fn run(&self, ir: &mut Ir, op: Op, context: &mut PassContext) -> Result {
        let numbers = op.pre_order(ir).zip(0..).collect();
        let mut graph =
            Graph { options: self, ir, numbers, text: "digraph G {\n  node [shape = box];\n".into() };
        graph.write_op(op);
        op.pre_order(ir).for_each(|op| graph.write_edges(op));
        context.log(&graph.text);
        context.log("}\n");
        Ok(())
    }
}

struct Graph<'a> {
    options: &'a ViewOpGraph,
    ir: &'a Ir,
    numbers: FxHashMap<Op, usize>,
    text: String,
}

impl Graph<'_> {
    fn write_op(&mut self, op: Op) {
        let (ir, number) = (self.ir, self.numbers[&op]);
        let node = format!("  op{number} [label = \"{}\"];\n", self.label(op));
        if op.children(ir).next().is_none() {
            return self.text.push_str(&node);
        }
        _ = write!(self.text, "  subgraph cluster_op{number} {{\n  style = solid;\n{node}");
        op.regions(ir).flat_map(|region| region.blocks(ir)).for_each(|block| self.write_block(block));
        self.text.push_str("  }\n");
    }

    fn write_block(&mut self, block: Block) {
        let Some(first) = block.first_op(self.ir) else { return };
        let number = self.numbers[&first];
        _ = writeln!(self.text, "  subgraph cluster_block{number} {{\n  style = dotted;");
        for (position, argument) in block.iter_arguments(self.ir).enumerate() {
            let label = escaped(&format!("argument {position}: {}", self.cut(argument.ty(self.ir))));
            _ = writeln!(self.text, "  block{number}_{position} [label = \"{label}\", shape = ellipse];");
        }
        block.ops(self.ir).for_each(|op| self.write_op(op));
        self.text.push_str("  }\n");
    }

    fn write_edges(&mut self, op: Op) {
        let (ir, number) = (self.ir, self.numbers[&op]);
        if self.options.data_flow_edges {
            for (position, operand) in op.iter_operands(ir).enumerate() {
                let Some((source, result)) = self.source_of(operand) else { continue };
                let tail = result.map(|result| format!(", taillabel = {result}")).unwrap_or_default();
                _ = writeln!(self.text, "  {source} -> op{number} [label = {position}{tail}];");
            }
        }
        if self.options.control_flow_edges {
            let followers =
                op.next(ir).into_iter().chain(op.successors(ir).filter_map(|block| block.first_op(ir)));
            for follower in followers.filter_map(|follower| self.numbers.get(&follower)) {
                _ = writeln!(self.text, "  op{number} -> op{follower} [style = dashed];");
            }
        }
    }

    /// The node that defines `value`, and which result it is if there are several.
    fn source_of(&self, value: Value) -> Option<(String, Option<usize>)> {
        Some(match value.definition(self.ir) {
            Definition::Result(op, position) => {
                (format!("op{}", self.numbers.get(&op)?), (op.result_count(self.ir) > 1).then_some(position))
            }
            Definition::Argument(block, position) => {
                (format!("block{}_{position}", self.numbers.get(&block.first_op(self.ir)?)?), None)
            }
        })
    }

    fn label(&self, op: Op) -> String {
        let mut lines = vec![op.name(self.ir).to_owned()];
        if self.options.attributes {
            let attributes = op.attrs(self.ir).into_iter();
            lines.extend(
                attributes.map(|(name, value)| format!("{}: {}", name.as_str(), self.summary(value))),
            );
        }
        if self.options.result_types {
            lines.extend(op.result_types(self.ir).into_iter().map(|ty| format!("-> {}", self.cut(ty))));
        }
        lines.iter().map(|line| escaped(line) + "\\l").collect()
    }

    fn summary(&self, value: Attr) -> String {
        match value.ty().and_then(|ty| ty.element_count()) {
            Some(count) if count > MOST_ELEMENTS => format!("{count} elements"),
            _ => self.cut(value),
        }
    }

    fn cut(&self, item: impl ToString) -> String {
        let text = item.to_string();
        match text.char_indices().nth(self.options.max_label_length) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    }
}

/// `text` as the inside of a quoted label, in which backslashes and entities would otherwise have meaning.
fn escaped(text: &str) -> String {
    let visible = text.replace(char::is_control, "\u{fffd}");
    visible.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
