//! Which buffers of a function may share memory.

use std::cell::RefCell;

use terrace_api::prelude::*;
use terrace_memref::{GetGlobalOp, RankOp};

use crate::calls::Arguments;

/// Where the memory of a buffer comes from, seen through all views.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Origin {
    Allocation(Value),
    Global(Attr),
    /// The argument of the function at this position.
    Argument(usize),
    Unknown,
}

impl Origin {
    pub fn of(ir: &Ir, function: Op, buffer: Value) -> Self {
        let root = viewed_buffer(ir, buffer);
        match root.definition(ir) {
            Definition::Argument(block, _) if block.is_entry(ir) && block.parent_op(ir) == Some(function) => {
                Self::Argument(root.position(ir))
            }
            _ if is_allocation(ir, root) => Self::Allocation(root),
            _ => global_named_by(ir, root).map_or(Self::Unknown, Self::Global),
        }
    }
}

fn is_allocation(ir: &Ir, buffer: Value) -> bool {
    let effects = buffer.defining_op(ir).and_then(|op| own_effects(ir, op));
    effects.is_some_and(|all| all.iter().any(|effect| effect.is_allocation() && effect.on == Some(buffer)))
}

fn is_allocated_after(ir: &Ir, buffer: Value, other: Value) -> bool {
    let (buffer, other) = (viewed_buffer(ir, buffer), viewed_buffer(ir, other));
    let allocation = buffer.defining_op(ir).filter(|_| is_allocation(ir, buffer));
    let beside_other = allocation.and_then(|op| other.parent_block(ir).ancestor_of(ir, op));
    beside_other.is_some_and(|op| other.defining_op(ir).is_none_or(|source| source.is_before(ir, op)))
}

pub(crate) fn global_named_by(ir: &Ir, buffer: Value) -> Option<Attr> {
    buffer.defined_by::<GetGlobalOp>(ir)?.attr_of(ir, GetGlobalOp::NAME)
}

/// The effects of `op` itself that order it among others, or `None` if it may do anything.
pub(crate) fn ordering_effects(ir: &Ir, op: Op) -> Option<Effects> {
    if op.is::<terrace_affine::PrefetchOp>(ir) {
        return Some(Effects::new());
    }
    // A transfer goes on after the op that starts it.
    own_effects(ir, op).filter(|_| !op.is::<terrace_affine::DmaStartOp>(ir))
}

/// One buffer, however many values name it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    Global(Attr),
    Value(Value),
}

impl Identity {
    fn of(ir: &Ir, buffer: Value) -> Self {
        global_named_by(ir, buffer).map_or(Self::Value(buffer), Self::Global)
    }
}

/// What is known of the buffers of one function. [`CallSites::aliasing`](crate::CallSites::aliasing) makes one.
///
/// It stays right while the function is transformed, unless a buffer is newly passed to a call or the like.
#[derive(Clone)]
pub struct Aliasing {
    function: Op,
    arguments: Arguments,
    pub(crate) trusts_dynamic_strides: bool,
    disjoint: FxHashSet<(Identity, Identity)>,
    is_private: RefCell<FxHashMap<Value, bool>>,
}

impl Aliasing {
    pub(crate) fn new(function: Op, arguments: Arguments, trusts_dynamic_strides: bool) -> Self {
        let (disjoint, is_private) = Default::default();
        Self { function, arguments, trusts_dynamic_strides, disjoint, is_private }
    }

    /// Takes every argument of `function` to overlap every other, and every global.
    pub fn assuming_nothing(function: Op) -> Self {
        Self::new(function, Arguments::Any, false)
    }

    /// The same, for code that runs only after a check that the buffers of each pair are disjoint.
    ///
    /// [`Nest::overlapping_buffers`](crate::Nest::overlapping_buffers) gives the pairs that are worth a check.
    pub fn with_disjoint(mut self, ir: &Ir, pairs: &[(Value, Value)]) -> Self {
        for &(first, second) in pairs {
            let (first, second) = (Identity::of(ir, first), Identity::of(ir, second));
            self.disjoint.extend([(first, second), (second, first)]);
        }
        self
    }

    /// Whether two buffers may have an element in common.
    pub fn may_overlap(&self, ir: &Ir, first: Value, second: Value) -> bool {
        use Origin::{Allocation, Argument, Global, Unknown};
        if first == second {
            return true;
        }
        let may_overlap = match (self.origin(ir, first), self.origin(ir, second)) {
            (Allocation(root), Unknown) | (Unknown, Allocation(root)) => !self.is_private(ir, root),
            (Unknown, _) | (_, Unknown) => true,
            (Argument(first), Argument(second)) => {
                self.arguments.class(first) == self.arguments.class(second)
            }
            (Argument(position), Global(_)) | (Global(_), Argument(position)) => {
                self.arguments.may_be_global(position)
            }
            (first, second) => first == second,
        };
        may_overlap && !self.disjoint.contains(&(Identity::of(ir, first), Identity::of(ir, second)))
    }

    /// The same for two values as they are at one point of the program, where both are in scope.
    ///
    /// This knows that an allocation is apart from all that was there before it, which does not hold across
    /// the iterations of a loop.
    pub fn may_overlap_at_once(&self, ir: &Ir, first: Value, second: Value) -> bool {
        self.may_overlap(ir, first, second)
            && !is_allocated_after(ir, first, second)
            && !is_allocated_after(ir, second, first)
    }

    /// [`may_overlap`](Self::may_overlap), where `None` is all memory that is not private.
    pub(crate) fn may_reach_same_memory(&self, ir: &Ir, first: Option<Value>, second: Option<Value>) -> bool {
        match first.zip(second) {
            Some((first, second)) => self.may_overlap(ir, first, second),
            None => first.or(second).is_none_or(|buffer| !self.is_private(ir, buffer)),
        }
    }

    /// Whether `buffer` views an allocation that nothing but the reads and writes of its views can reach.
    pub fn is_private(&self, ir: &Ir, buffer: Value) -> bool {
        let root = viewed_buffer(ir, buffer);
        *self
            .is_private
            .borrow_mut()
            .entry(root)
            .or_insert_with(|| is_allocation(ir, root) && !escapes(ir, root))
    }

    pub(crate) fn origin(&self, ir: &Ir, buffer: Value) -> Origin {
        Origin::of(ir, self.function, buffer)
    }
}

/// Whether `root` or a view of it is used in a way that could give it another name.
fn escapes(ir: &Ir, root: Value) -> bool {
    let mut views: Values = smallvec![root];
    while let Some(buffer) = views.pop() {
        for user in buffer.users(ir) {
            match user.interface::<dyn ViewLike>(ir) {
                Some(view) if view.view_source(ir) == buffer => views.push(view.view_result(ir)),
                _ if only_inspects(ir, user, buffer) => {}
                _ => return true,
            }
        }
    }
    false
}

fn only_inspects(ir: &Ir, user: Op, buffer: Value) -> bool {
    let gives_container =
        || user.iter_results(ir).any(|value| value.ty(ir).is_memref() || value.ty(ir).is_tensor());
    let accesses = |effects: Effects| effects.iter().any(|effect| effect.on == Some(buffer));
    (ordering_effects(ir, user).is_some_and(accesses) && !gives_container())
        || user.implements::<dyn ShapedDim>(ir)
        || user.is::<RankOp>(ir)
        || user.is::<terrace_affine::PrefetchOp>(ir)
}
