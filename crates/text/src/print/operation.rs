//! One op: its results, its name, the generic form and its location.

use terrace_ir::{Attr, Op, OpDef, Traits};

use super::OpPrinter;
use crate::{CustomForm, OpSyntax};

impl OpPrinter<'_> {
    /// Writes an op on a line of its own.
    pub(super) fn line(&mut self, op: Op) {
        let (ir, options) = (self.ir(), self.job.options);
        let location = options.debug_info.then(|| op.location(ir).attr(ir));
        if self.is_collecting() {
            // Aliases are chosen with the location first, but the text has it last.
            let (before, after) = if self.job.follows_text { (None, location) } else { (location, None) };
            before.into_iter().for_each(|location| _ = self.mention_location(location));
            if self.may_mention_aliases(op) {
                self.operation(op);
            }
            after.into_iter().for_each(|location| _ = self.mention_location(location));
            return;
        }
        self.indent().results(op);
        self.operation(op);
        if let Some(location) = location {
            self.text(" ").location(location);
        }
        if options.value_users {
            self.users_comment(op);
        }
        self.text("\n");
    }

    /// Writes an op within the line of another, without the names of its results or its location.
    pub fn op_without_results(&mut self, op: Op) -> &mut Self {
        if self.is_collecting() {
            self.line(op)
        } else {
            self.operation(op)
        }
        self
    }

    /// A quick test that spares most ops the search for aliases.
    #[inline]
    fn may_mention_aliases(&self, op: Op) -> bool {
        let ir = self.ir();
        let spells_out_maps = op.has(ir, Traits::InlineAffineMaps) && !self.job.options.generic;
        let counts =
            |attr: Attr| attr.may_have_alias() && !(spells_out_maps && attr.as_affine_map().is_some());
        op.region_count(ir) > 0
            || op.discardable_dictionary(ir).may_have_alias()
            || op.inherent_slots(ir).flatten().any(counts)
            || op.iter_results(ir).any(|value| value.ty(ir).may_have_alias())
            || op.iter_operands(ir).any(|value| value.ty(ir).may_have_alias())
    }

    /// Writes `%a, %b:2 = `.
    #[inline]
    fn results(&mut self, op: Op) {
        let ir = self.ir();
        match op.result_count(ir) {
            0 => return,
            1 => _ = self.operand(op.result(ir, 0)),
            _ => {
                let (names, body) = (self.job.names, self.names_in(op.arena()));
                let results: Vec<_> = op.iter_results(ir).map(|result| body.value(result)).collect();
                self.join(", ", results.chunk_by(|_, &next| names.continues_group(next)), |p, group| {
                    names.write(group[0], &mut p.out);
                    if group.len() > 1 {
                        let without_number = p.out.len() - "#0".len();
                        p.out.truncate(without_number);
                        p.text(":").int(group.len());
                    }
                    p
                });
            }
        }
        self.text(" = ");
    }

    #[inline]
    fn operation(&mut self, op: Op) {
        let ir = self.ir();
        let def = op.def(ir);
        match OpSyntax::of(def).form.filter(|_| !self.job.options.generic) {
            Some(CustomForm::Format(format)) => format.write(op, ir, self.custom_name(def)),
            Some(CustomForm::Functions { print, .. }) => print(op, ir, self.custom_name(def)),
            None => _ = self.generic_op(op),
        }
    }

    /// Writes an op in the generic form, without the names of its results or its location.
    #[inline]
    pub fn generic_op(&mut self, op: Op) -> &mut Self {
        if self.job.follows_text {
            self.generic_form(op)
        } else {
            self.generic_mentions(op)
        }
        self
    }

    #[inline]
    fn custom_name(&mut self, def: &OpDef) -> &mut Self {
        let short = || Some(&def.name[def.dialect.len() + 1..]).filter(|short| !short.contains('.'));
        self.text((def.dialect == self.default_dialect).then(short).flatten().unwrap_or(def.name))
    }

    fn generic_form(&mut self, op: Op) {
        let ir = self.ir();
        if op.has(ir, Traits::Unregistered) {
            self.string(op.name(ir).as_bytes());
        } else {
            self.text("\"").text(op.name(ir)).text("\"");
        }
        self.text("(").operands(op.iter_operands(ir)).text(")");
        if op.successor_count(ir) > 0 {
            self.text("[").join(", ", op.successors(ir), Self::successor).text("]");
        }
        let has_properties = !op.has(ir, Traits::AttributesInDictionary);
        if let Some(properties) = op.unregistered_properties(ir) {
            self.text(" <").attr(properties).text(">");
        } else if has_properties && op.inherent_slots(ir).any(|slot| slot.is_some()) {
            self.text(" <{");
            self.attrs
                .join(", ", op.inherent_attrs(ir), |p, (name, value)| p.named_attr(name, value))
                .text("}>");
        }
        if op.region_count(ir) > 0 {
            self.text(" (").generic_regions(op).text(")");
        }
        if has_properties {
            self.dictionary(" ", op.discardable_attrs(ir));
        } else {
            self.dictionary(" ", &op.attrs(ir));
        }
        self.text(" : ").function_type(&op.operand_types(ir), &op.result_types(ir));
    }

    fn generic_regions(&mut self, op: Op) -> &mut Self {
        self.join(", ", op.regions(self.ir()), |p, region| p.region(region, super::RegionStyle::GENERIC))
    }

    /// Visits the parts of a generic op in the order by which MLIR numbers aliases.
    fn generic_mentions(&mut self, op: Op) {
        let ir = self.ir();
        self.generic_regions(op).value_types(op.iter_operands(ir).chain(op.iter_results(ir)));
        op.attrs(ir).into_iter().for_each(|(_, value)| _ = self.attr(value));
        op.unregistered_properties(ir)
            .into_iter()
            .for_each(|properties| _ = self.visits_unaliased(properties));
    }
}
