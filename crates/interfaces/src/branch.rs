use std::cell::RefCell;
use std::ops::Range;

use terrace_ir::{Arity, Attr, Block, Builder, Field, Ir, Op, OpInterface, Type, Value, Values};
use terrace_source::{Result, ensure};

use crate::AnyOp;
use crate::any_op::check;

/// What a terminator gives the arguments of one successor.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct SuccessorOperands {
    /// How many leading arguments the op fills with values that it makes itself.
    pub produced: usize,
    /// The group of operands that fills the rest, if there is one.
    pub group: Option<Field>,
    /// Which of the group's lists does, if the group is `nested`.
    pub list: usize,
}

impl SuccessorOperands {
    /// One list of a `nested` group of operands.
    pub fn list_of(group: Field, list: usize) -> Self {
        Self { produced: 0, group: Some(group), list }
    }
}

/// A whole group of operands.
impl From<Field> for SuccessorOperands {
    fn from(group: Field) -> Self {
        Self::list_of(group, 0)
    }
}

/// A terminator that passes values to the blocks that it branches to.
pub trait Branch: AnyOp {
    /// What the successor at `index` is given, such as `Self::TRUE_OPERANDS.into()`.
    fn successor_operands(&self, ir: &Ir, index: usize) -> SuccessorOperands;

    /// The successor that is taken when the operands have these constant values, if that decides it.
    fn successor_for(&self, _ir: &Ir, _constants: &[Option<Attr>]) -> Option<Block> {
        None
    }

    /// Whether an operand of one type may be passed to an argument of another.
    fn can_forward(&self, operand: Type, argument: Type) -> bool {
        operand == argument
    }

    /// Where the values forwarded to the successor at `index` lie among all the operands.
    fn forwarded_range(&self, ir: &Ir, index: usize) -> Range<usize> {
        let (op, operands) = (self.as_op(), self.successor_operands(ir, index));
        let Some(group) = operands.group else { return 0..0 };
        let all = op.range_of(ir, group);
        let Some((_, sizes)) = list_sizes(ir, op, group).filter(|_| !all.is_empty()) else { return all };
        let start = all.start + length_before(sizes, operands.list);
        start..start + sizes.get(operands.list).map_or(0, |&size| size as usize)
    }

    /// The values forwarded to the successor at `index`.
    fn forwarded_values(&self, ir: &Ir, index: usize) -> Values {
        self.as_op().operands_in(ir, self.forwarded_range(ir, index)).collect()
    }

    /// The value that one argument of the successor at `index` gets, unless the op produces it.
    fn value_for_argument(&self, ir: &Ir, index: usize, argument: usize) -> Option<Value> {
        let position = argument.checked_sub(self.successor_operands(ir, index).produced)?;
        Some(self.as_op().operand(ir, self.forwarded_range(ir, index).nth(position)?))
    }

    /// Replaces those at `range` among the values forwarded to the successor at `index`.
    ///
    /// # Panics
    /// If the op has no operands for that successor, and there is something to change.
    fn splice_forwarded(&self, b: &mut Builder<'_>, index: usize, range: Range<usize>, values: &[Value]) {
        if range.is_empty() && values.is_empty() {
            return;
        }
        let (op, operands) = (self.as_op(), self.successor_operands(b, index));
        let group = operands.group.expect("the op forwards nothing to this successor");
        let start = self.forwarded_range(b, index).start - op.range_of(b, group).start;
        b.splice_group(op, group, start + range.start..start + range.end, values);
        if let Some((field, sizes)) = list_sizes(b, op, group) {
            let mut sizes = sizes.to_vec();
            sizes[operands.list] += values.len() as i64 - range.len() as i64;
            b.set_attr_of(op, field, Attr::dense_array(Type::I32, &sizes));
        }
    }

    /// Forwards more values to the successor at `index`.
    fn append_forwarded(&self, b: &mut Builder<'_>, index: usize, values: &[Value]) {
        let end = self.forwarded_range(b, index).len();
        self.splice_forwarded(b, index, end..end, values);
    }

    /// Replaces all the values forwarded to the successor at `index`.
    fn set_forwarded(&self, b: &mut Builder<'_>, index: usize, values: &[Value]) {
        let end = self.forwarded_range(b, index).len();
        self.splice_forwarded(b, index, 0..end, values);
    }
}

/// The attribute that divides a `nested` group, and the lengths in it.
fn list_sizes(ir: &Ir, op: Op, group: Field) -> Option<(Field, &'static [i64])> {
    let Arity::Nested(field) = op.def(ir).signature.group(group)?.arity else { return None };
    Some((field, op.attr_of(ir, field).and_then(Attr::as_dense_array).unwrap_or_default()))
}

impl OpInterface for dyn Branch {
    // This runs after the op's own verifier, which vouches for how its operands are divided.
    fn verify_regions(op: Op, ir: &Ir) -> Result {
        check::<Self>(op, ir, |branch| {
            for (index, successor) in op.successors(ir).enumerate() {
                let produced = branch.successor_operands(ir, index).produced;
                let forwarded = op.operands_in(ir, branch.forwarded_range(ir, index));
                let (given, taken) = (produced + forwarded.len(), successor.argument_count(ir));
                ensure!(given == taken, "passes {given} values to successor {index}, which takes {taken}");
                for (position, value) in (produced..).zip(forwarded) {
                    let (given, taken) = (value.ty(ir), successor.argument(ir, position).ty(ir));
                    ensure!(
                        branch.can_forward(given, taken),
                        "passes {given} to argument {position} of successor {index}, which takes {taken}"
                    );
                }
            }
            Ok(())
        })
    }
}

/// The sum of the first `count` of `sizes`. Passes ask this for each case of a switch, so long lists are summed once.
fn length_before(sizes: &'static [i64], count: usize) -> usize {
    const FEW: usize = 64;
    thread_local!(static LAST: RefCell<(&'static [i64], Vec<i64>)> = const { RefCell::new((&[], Vec::new())) });
    let count = count.min(sizes.len());
    if count <= FEW {
        return sizes[..count].iter().sum::<i64>() as usize;
    }
    LAST.with_borrow_mut(|(summed, totals)| {
        if !std::ptr::eq(*summed, sizes) {
            *summed = sizes;
            totals.clear();
        }
        for &size in sizes.get(totals.len()..count).unwrap_or_default() {
            totals.push(totals.last().unwrap_or(&0) + size);
        }
        totals[count - 1] as usize
    })
}
