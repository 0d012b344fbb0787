//! Sets of rewrites, and finding those that apply to an op.

use std::ops::Range;

use rustc_hash::FxHashMap;
use terrace_ir::{Builder, Context, Op, OpDef, OpKind, Pattern};

type Apply<'a> = dyn Fn(Op, &mut Builder<'_>) -> Option<()> + Send + Sync + 'a;
type NameFilter<'a> = dyn Fn(&str) -> bool + Send + Sync + 'a;

/// Rewrites for a driver to try on each op, in the order of their adding.
///
/// A rewrite gets a builder that stands before the op and has its location. It returns `None`, having
/// changed nothing, if it does not apply.
#[derive(Default)]
pub struct PatternSet<'a> {
    entries: Vec<Entry<'a>>,
}

enum Entry<'a> {
    Rewrite(Root, Box<Apply<'a>>),
    /// The canonicalizations of each op, as far as the filter accepts their names.
    Canonical(Context, Box<NameFilter<'a>>),
}

enum Root {
    Def(&'static OpDef),
    Where(fn(&OpDef) -> bool),
}

impl<'a> PatternSet<'a> {
    /// A set without rewrites. With it, the greedy driver only folds and erases.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a rewrite of the ops that have the typed view `T`.
    #[must_use]
    pub fn with<T: OpKind>(
        self,
        apply: impl Fn(T, &mut Builder<'_>) -> Option<()> + Send + Sync + 'a,
    ) -> Self {
        self.with_where(T::matches, move |op, b| apply(T::assume(op), b))
    }

    /// Adds a rewrite of the ops of one kind.
    #[must_use]
    pub fn with_root(
        mut self,
        root: &'static OpDef,
        apply: impl Fn(Op, &mut Builder<'_>) -> Option<()> + Send + Sync + 'a,
    ) -> Self {
        self.entries.push(Entry::Rewrite(Root::Def(root), Box::new(apply)));
        self
    }

    /// Adds a rewrite of every kind of op that `is_root` accepts. It is asked once for each kind.
    #[must_use]
    pub fn with_where(
        mut self,
        is_root: fn(&OpDef) -> bool,
        apply: impl Fn(Op, &mut Builder<'_>) -> Option<()> + Send + Sync + 'a,
    ) -> Self {
        self.entries.push(Entry::Rewrite(Root::Where(is_root), Box::new(apply)));
        self
    }

    /// Adds a rewrite that is tried on every op.
    #[must_use]
    pub fn with_any(self, apply: impl Fn(Op, &mut Builder<'_>) -> Option<()> + Send + Sync + 'a) -> Self {
        self.with_where(|_| true, apply)
    }

    /// Adds the canonicalizations of one kind of op.
    #[must_use]
    pub fn with_canonicalizations_of(self, root: &'static OpDef) -> Self {
        root.patterns.iter().fold(self, |set, pattern| set.with_root(root, pattern.apply))
    }

    /// Adds the canonicalizations of every dialect and op.
    #[must_use]
    pub fn with_canonicalizations(self, context: &Context) -> Self {
        self.with_canonicalizations_named(context, |_| true)
    }

    /// Adds the canonicalizations whose names `accept` takes.
    #[must_use]
    pub fn with_canonicalizations_named(
        mut self,
        context: &Context,
        accept: impl Fn(&str) -> bool + Send + Sync + 'a,
    ) -> Self {
        self.entries.push(Entry::Canonical(context.clone(), Box::new(accept)));
        self
    }
}

/// A [`PatternSet`] indexed by the kinds of op that a driver has met.
pub(crate) struct Matcher<'a> {
    set: &'a PatternSet<'a>,
    ranges: FxHashMap<&'static OpDef, Range<usize>>,
    rewrites: Vec<&'a Apply<'a>>,
}

impl<'a> Matcher<'a> {
    pub fn new(set: &'a PatternSet<'a>) -> Self {
        Self { set, ranges: FxHashMap::default(), rewrites: Vec::new() }
    }

    /// The rewrites to try on an op of the kind `def`.
    #[inline]
    pub fn candidates(&mut self, def: &'static OpDef) -> &[&'a Apply<'a>] {
        let range = self.ranges.get(def).cloned().unwrap_or_else(|| self.index(def));
        &self.rewrites[range]
    }

    #[cold]
    #[inline(never)]
    fn index(&mut self, def: &'static OpDef) -> Range<usize> {
        let start = self.rewrites.len();
        for entry in &self.set.entries {
            match entry {
                Entry::Rewrite(Root::Def(root), apply) if *root == def => self.rewrites.push(apply),
                Entry::Rewrite(Root::Where(is_root), apply) if is_root(def) => self.rewrites.push(apply),
                Entry::Rewrite(..) => {}
                Entry::Canonical(context, accept) => {
                    let chosen = context.canonicalizations(def).filter(|pattern| accept(pattern.name));
                    self.rewrites.extend(chosen.map(|Pattern { apply, .. }| apply as &Apply<'a>));
                }
            }
        }
        self.ranges.insert(def, start..self.rewrites.len());
        start..self.rewrites.len()
    }
}

/// Applies the first of `rewrites` that takes `op`, and returns whether there was one.
#[inline]
pub(crate) fn apply_first(rewrites: &[&Apply<'_>], b: &mut Builder<'_>, op: Op) -> bool {
    let start = (b.point, b.location);
    rewrites.iter().any(|apply| {
        (b.point, b.location) = start;
        apply(op, b).is_some()
    })
}
