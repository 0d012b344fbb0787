//! Shifting a function so that its short loops lie within lines of the instruction cache.
//!
//! Cranelift aligns no loops, and one that straddles two lines may take twice as long for each iteration.

use std::ops::Range;

use cranelift_codegen::CompiledCode;
use cranelift_module::ModuleRelocTarget;

use crate::Body;

const LINE_BYTES: u32 = 64;

/// One more line makes no difference to a longer loop.
const LONGEST_LOOP: u32 = 2 * LINE_BYTES;

/// How many iterations each loop is taken to have, and how many loops around one another count.
const ITERATIONS: u64 = 8;
const DEEPEST: usize = 8;

/// Starts `body`, which is the x86-64 function `code`, with a jump over the padding that suits its loops best.
pub fn shift_loops(body: &mut Body, code: &CompiledCode) {
    const NOP: u8 = 0x90;
    const SHORT_JUMP: u8 = 0xeb;
    let end_of = |block: u32| {
        let next = code.bb_starts.partition_point(|&start| start <= block);
        code.bb_starts.get(next).copied().unwrap_or(body.bytes.len() as u32)
    };
    let loops = code.bb_edges.iter().filter(|(from, to)| to <= from).map(|&(from, to)| to..end_of(from));
    let Some(shift) = best_shift(loops.collect(), body.alignment as usize) else { return };
    let mut padding = vec![NOP; shift as usize];
    if let [opcode, distance, ..] = &mut padding[..] {
        (*opcode, *distance) = (SHORT_JUMP, shift as u8 - 2);
    }
    body.bytes.splice(..0, padding);
    body.alignment = body.alignment.max(LINE_BYTES.into());
    for relocation in &mut body.relocations {
        relocation.offset += shift;
        if let ModuleRelocTarget::FunctionOffset(_, offset) = &mut relocation.name {
            *offset += shift;
        }
    }
}

/// The multiple of `alignment` at which the short innermost `loops` touch the fewest lines, if there are any.
fn best_shift(loops: Vec<Range<u32>>, alignment: usize) -> Option<u32> {
    let (mut starts, mut ends): (Vec<_>, Vec<_>) = loops.iter().map(|own| (own.start, own.end)).unzip();
    starts.sort_unstable();
    ends.sort_unstable();
    let up_to = |offsets: &[u32], last: u32| offsets.partition_point(|&offset| offset <= last);
    let weighed = |own: Range<u32>| {
        let begun = up_to(&starts, own.start);
        let is_innermost = starts.get(begun).is_none_or(|&next| next >= own.end);
        let depth = begun.saturating_sub(up_to(&ends, own.start)).min(DEEPEST);
        (is_innermost && own.len() <= LONGEST_LOOP as usize).then(|| (own, ITERATIONS.pow(depth as u32)))
    };
    let hot: Vec<_> = loops.into_iter().filter_map(weighed).collect();
    let cost = |shift: &u32| -> u64 {
        let cost = |(own, weight): &(Range<u32>, u64)| {
            let lines = (own.end + shift).div_ceil(LINE_BYTES) - (own.start + shift) / LINE_BYTES;
            // A further line slows a loop of one line more than a loop of two.
            weight * u64::from(lines) / u64::from((own.end - own.start).div_ceil(LINE_BYTES).max(1))
        };
        hot.iter().map(cost).sum()
    };
    (0..LINE_BYTES).step_by(alignment.max(1)).min_by_key(cost).filter(|_| !hot.is_empty())
}
