//! Regions, blocks and their arguments.

use terrace_ir::{Attr, Block, Region, Traits, Value};

use super::OpPrinter;
use crate::OpSyntax;

/// Which parts of a region's entry block to write.
#[derive(Clone, Copy, Debug)]
pub struct RegionStyle {
    /// Its label and arguments, if it has arguments.
    pub arguments: bool,
    /// Its terminator.
    pub terminator: bool,
    /// Its label, if it has no ops and so could not be told from no block at all.
    pub label_if_empty: bool,
}

impl RegionStyle {
    /// With the arguments and the terminator.
    pub const FULL: Self = Self { arguments: true, terminator: true, label_if_empty: false };
    pub(super) const GENERIC: Self = Self { label_if_empty: true, ..Self::FULL };

    /// Without the arguments, which the op has written itself, and with the terminator if asked.
    pub const fn body(terminator: bool) -> Self {
        Self { arguments: false, terminator, label_if_empty: false }
    }
}

impl OpPrinter<'_> {
    /// Writes `{...}`.
    pub fn region(&mut self, region: Region, style: RegionStyle) -> &mut Self {
        let ir = self.ir();
        if self.job.options.skip_regions {
            return self.text("{...}");
        }
        self.text("{\n");
        let inner_dialect = region.parent_op(ir).map_or("", |op| OpSyntax::of(op.def(ir)).default_dialect);
        let outer_dialect = std::mem::replace(&mut self.default_dialect, inner_dialect);
        for block in region.blocks(ir) {
            let is_entry = block.is_entry(ir);
            if !is_entry
                || (style.arguments && block.argument_count(ir) > 0)
                || (style.label_if_empty && block.is_empty(ir))
            {
                self.block_header(block);
            }
            let hidden = block
                .last_op(ir)
                .filter(|last| is_entry && !style.terminator && last.has(ir, Traits::Terminator));
            self.indented(|p| {
                if p.job.options.value_users {
                    p.argument_users_comments(block);
                }
                p.lines(block, hidden);
            });
        }
        self.default_dialect = outer_dialect;
        self.indent().text("}")
    }

    /// Writes `%name: type`, the dictionary `attributes` unless it is empty, and the location if asked for.
    pub fn typed_argument(&mut self, argument: Value, attributes: Attr) -> &mut Self {
        self.operand(argument).text(": ").value_types([argument]);
        if attributes != Attr::EMPTY_DICTIONARY && self.visits_unaliased(attributes) {
            self.dictionary(" ", attributes.as_dictionary().unwrap_or_default());
        }
        self.argument_location(argument)
    }

    /// Writes ` loc(...)` for an argument, if locations are asked for.
    pub fn argument_location(&mut self, argument: Value) -> &mut Self {
        if self.job.options.debug_info {
            let ir = self.ir();
            self.text(" ").location_inline(argument.location(ir).attr(ir));
        }
        self
    }

    fn block_header(&mut self, block: Block) {
        let ir = self.ir();
        self.indent().successor(block);
        if block.argument_count(ir) > 0 {
            let arguments = block.iter_arguments(ir);
            self.text("(")
                .join(", ", arguments, |p, argument| p.typed_argument(argument, Attr::EMPTY_DICTIONARY))
                .text(")");
        }
        self.text(":");
        let names = self.names_in(block.arena());
        let mut predecessors: Vec<_> = block.predecessors(ir).collect();
        predecessors.sort_by_key(|&block| names.block(block));
        match predecessors.len() {
            0 if block.is_entry(ir) => self,
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => self.text("  // ").int(count).text(" preds: "),
        }
        .join(", ", predecessors, Self::successor)
        .text("\n");
    }
}
