//! Lists that mix constants and values, such as `[0, %i, 4]`.

use smallvec::SmallVec;
use terrace_ir::{Attr, DYNAMIC, Field, Value};
use terrace_source::{Result, Tokens};

use crate::{Directive, OpParser, OpPrinter, ValueRefs};

/// `custom(DYNAMIC_INDEX_LIST, operands, constants)`: a mixed list in square brackets.
pub const DYNAMIC_INDEX_LIST: Directive = Directive {
    parse: |p, fields| p.mixed_list_field("[", "]", fields[0], fields[1]),
    print: |op, ir, p, fields| {
        let constants = op.attr_of(ir, fields[1]).and_then(Attr::as_dense_array).unwrap_or_default();
        p.text("[").mixed_list(constants, op.iter_values_of(ir, fields[0])).text("]");
    },
};

/// A list of constants in which each [`DYNAMIC`] stands for the next of some operands.
#[derive(Default)]
pub struct MixedRefs {
    /// One for each entry.
    pub constants: SmallVec<[i64; 6]>,
    /// One for each entry that is not constant.
    pub operands: ValueRefs,
}

/// Mixed lists.
impl OpParser<'_> {
    /// Reads integers and operands between two brackets.
    pub fn mixed_list(&mut self, open: &str, close: &str) -> Result<MixedRefs> {
        let mut list = MixedRefs::default();
        self.delimited(open, close, |p| {
            if p.peek() == b'%' {
                list.operands.push(p.operand()?);
                list.constants.push(DYNAMIC);
            } else if p.at_integer() {
                list.constants.push(p.integer()?);
            } else {
                return Err(p.expected("an integer or a value"));
            }
            Ok(())
        })?;
        Ok(list)
    }

    /// Reads a mixed list into a group of operands and an `array<i64>` attribute.
    pub fn mixed_list_field(&mut self, open: &str, close: &str, operands: Field, constants: Field) -> Result {
        let list = self.mixed_list(open, close)?;
        self.set_operands(operands, &list.operands);
        self.set_attr(constants, Attr::i64_array(&list.constants));
        Ok(())
    }
}

/// Mixed lists.
impl OpPrinter<'_> {
    /// Writes the entries of a mixed list, without brackets.
    pub fn mixed_list(&mut self, constants: &[i64], values: impl IntoIterator<Item = Value>) -> &mut Self {
        let mut values = values.into_iter();
        self.join(", ", constants, |p, &constant| {
            match (constant == DYNAMIC).then(|| values.next()).flatten() {
                Some(value) => p.operand(value),
                None => p.int(constant),
            }
        })
    }
}
