//! Recording, in the locations of inlined ops, the call that they came through.

use rustc_hash::FxHashMap;
use terrace_ir::{Attr, Block, Builder, Location, LocationKind};
use terrace_support::limits::MAX_NESTING;

/// A stack of calls that would be deeper than this is not extended, so that it can still be read back.
const MAX_DEPTH: u32 = MAX_NESTING / 4;

/// Adds `call` to the call stack of each op and argument in `blocks`.
pub(super) fn add_call_site(b: &mut Builder<'_>, blocks: &[Block], call: Location) {
    let call = call.attr(b);
    if call == Attr::UNKNOWN_LOCATION {
        return;
    }
    let mut stacks = Stacks { call, extended: FxHashMap::default() };
    let mut pending = blocks.to_vec();
    while let Some(block) = pending.pop() {
        for argument in block.arguments(b) {
            b.set_value_location(argument, stacks.location(argument.location(b).attr(b)));
        }
        let mut next = block.first_op(b);
        while let Some(op) = next {
            b.set_location(op, stacks.location(op.location(b).attr(b)));
            pending.extend(op.regions(b).flat_map(|region| region.blocks(b)));
            next = op.next(b);
        }
    }
}

struct Stacks {
    call: Attr,
    /// The stacks that have been extended, since ops that were inlined together share their callers.
    extended: FxHashMap<Attr, Attr>,
}

impl Stacks {
    fn location(&mut self, old: Attr) -> Location {
        if old.depth() + self.call.depth() > MAX_DEPTH { old.into() } else { self.extend(old).into() }
    }

    /// `stack` with the call as its outermost caller.
    fn extend(&mut self, stack: Attr) -> Attr {
        let Some(&LocationKind::CallSite { callee, caller }) = stack.as_location() else {
            return Attr::call_site_location(stack, self.call);
        };
        let callers = self.extended.get(&caller).copied().unwrap_or_else(|| {
            let callers = self.extend(caller);
            self.extended.insert(caller, callers);
            callers
        });
        Attr::call_site_location(callee, callers)
    }
}
