use terrace_ir::{Attr, Block, Builder, Ir, Op, Region, Type, Value, Values};
use terrace_support::Implementation;

/// A dialect's rules for inlining. Nothing of a dialect without them is inlined, or inlined into.
///
/// List it as `interfaces: Interfaces::new(&[&(&MyRules as &dyn Inliner)])`. Each method that gets a
/// builder finds it where new ops belong.
pub trait Inliner: Sync {
    /// Whether `call`, of this dialect, may be replaced by the body of `callable`. By default it may not.
    fn can_inline_call(&self, _ir: &Ir, _call: Op, _callable: Op) -> bool {
        false
    }

    /// Whether `source` may be inlined into `destination`, a region of an op of this dialect.
    ///
    /// `arguments` are the values that would stand for those of the entry block of `source`.
    fn can_inline_region(
        &self,
        _ir: &Ir,
        _source: Region,
        _destination: Region,
        _arguments: &[Value],
    ) -> bool {
        true
    }

    /// Whether `op`, of this dialect, may be inlined into `destination`.
    fn can_inline_op(&self, _ir: &Ir, _op: Op, _destination: Region) -> bool {
        true
    }

    /// Whether the ops in the regions of `op` must be asked too.
    fn checks_nested_ops(&self, _ir: &Ir, _op: Op) -> bool {
        true
    }

    /// Whether a body of one block that ends in `terminator` may be spliced in without that.
    fn can_drop_terminator(&self, _ir: &Ir, _terminator: Op) -> bool {
        true
    }

    /// What replaces the call's results, when a body of one block ends in `terminator`.
    fn returned_values(&self, ir: &Ir, terminator: Op) -> Values {
        terminator.operands(ir)
    }

    /// Replaces `terminator`, if it returns, by a branch that passes the results to `continuation`.
    fn branch_to_continuation(&self, _b: &mut Builder<'_>, _terminator: Op, _continuation: Block) {}

    /// Creates an op that converts `value` to `ty`, where the types of a call and its callee differ.
    fn convert_for_call(&self, _b: &mut Builder<'_>, _value: Value, _ty: Type) -> Option<Op> {
        None
    }

    /// What the body of `callable`, of this dialect, uses for an argument that has these attributes.
    fn adapt_argument(
        &self,
        _b: &mut Builder<'_>,
        _call: Op,
        _callable: Op,
        value: Value,
        _attrs: Attr,
    ) -> Value {
        value
    }

    /// What the caller uses for a result of `callable`, of this dialect, that has these attributes.
    fn adapt_result(
        &self,
        _b: &mut Builder<'_>,
        _call: Op,
        _callable: Op,
        value: Value,
        _attrs: Attr,
    ) -> Value {
        value
    }

    /// Whether [`Inliner::adapt_inlined_blocks`] sees to it that inlined stack allocations do not pile up.
    ///
    /// If not, a callee that makes any is not inlined into a loop.
    fn contains_stack_growth(&self) -> bool {
        false
    }

    /// Adjusts the `blocks` that were copied in for `call`, of this dialect, before they are connected.
    fn adapt_inlined_blocks(&self, _b: &mut Builder<'_>, _call: Op, _blocks: &[Block]) {}

    /// Adjusts `blocks` that were copied into a region of an op of this dialect to the rules that hold there.
    fn adapt_to_destination(&self, _b: &mut Builder<'_>, _blocks: &[Block]) {}
}

struct Always;

impl Inliner for Always {}

/// The [`Inliner`] of a dialect whose ops may always be inlined, and inlined into.
///
/// List it as `interfaces: Interfaces::new(&[ALWAYS_INLINE])`.
pub const ALWAYS_INLINE: Implementation = &(&Always as &dyn Inliner);
