//! Remembers which combinations of op, types and attributes have met their signature.
//!
//! A program repeats the same few many times, and comparing one is several times quicker than checking it.

use std::cell::RefCell;

use terrace_source::Result;

use crate::storage::HAS_NESTED;
use crate::{Ir, Op, OpDef};

const SLOT_BITS: u32 = 10;
const WORDS: usize = 9;

/// All that the check of an op without regions or successors looks at.
#[derive(Clone, Copy, Default)]
struct Key {
    def: usize,
    /// The numbers of operands and results, then their types, then the attribute slots.
    words: [u32; WORDS + 1],
}

impl Key {
    /// Without a call or a branch, unlike `==` on arrays.
    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        let differences = self.words.iter().zip(&other.words).fold(0, |all, (own, other)| all | own ^ other);
        self.def == other.def && differences == 0
    }
}

/// Direct-mapped. Definitions, types and attributes are never freed, so an entry stays true.
pub(super) struct Passed(Box<[Key]>);

impl Passed {
    pub fn with<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        thread_local!(static PASSED: RefCell<Passed> = RefCell::new(Passed(vec![Key::default(); 1 << SLOT_BITS].into())));
        PASSED.with_borrow_mut(work)
    }

    #[inline]
    pub fn check(&mut self, ir: &Ir, op: Op) -> Result {
        let Some((key, hash)) = key_of(ir, op) else { return op.verify_signature(ir) };
        let slot = &mut self.0[(hash >> (u64::BITS - SLOT_BITS)) as usize];
        if !slot.is(&key) {
            op.verify_signature(ir)?;
            *slot = key;
        }
        Ok(())
    }
}

#[inline]
fn key_of(ir: &Ir, op: Op) -> Option<(Key, u64)> {
    let ((body, data), (slots, _)) = (ir.op(op), ir.attributes(op));
    if data.slots & HAS_NESTED != 0
        || data.operand_count as usize + data.result_count as usize + slots.len() > WORDS
    {
        return None;
    }
    let mut key = Key { def: std::ptr::from_ref::<OpDef>(data.def).addr(), words: [0; WORDS + 1] };
    let (mut length, mut hash) = (0, key.def as u64);
    let mut push = |word: u32| {
        key.words[length] = word;
        length += 1;
        hash = (hash.rotate_left(21) ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    };
    push(data.operand_count << 16 | data.result_count);
    data.operands().for_each(|link| push(body.values[body.uses[link].target as usize].ty.to_bits()));
    data.results().for_each(|result| push(body.values[result as usize].ty.to_bits()));
    slots.iter().copied().for_each(push);
    Some((key, hash))
}
