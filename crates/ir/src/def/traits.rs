/// Facts about an op that need no code, as a set of bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Traits(u64);

macro_rules! traits {
    ($($(#[$doc:meta])* $name:ident)*) => {
        enum Bit { $($name),* }

        #[expect(non_upper_case_globals, reason = "spelled as in op declarations")]
        impl Traits {
            $($(#[$doc])* pub const $name: Self = Self(1 << Bit::$name as u32);)*

            /// The name of each trait in the set.
            pub fn names(self) -> impl Iterator<Item = &'static str> {
                let all = [$((Self::$name, stringify!($name))),*];
                all.into_iter().filter(move |&(one, _)| self.has(one)).map(|(_, name)| name)
            }
        }
    };
}

traits! {
    /// Nothing is known about the op but its name.
    Unregistered
    /// The op ends a block.
    Terminator
    /// The terminator hands all its operands to its parent, or to the parent's caller.
    ReturnLike
    /// The op's blocks need no terminator.
    NoTerminator
    /// Each region has at most one block.
    SingleBlock
    /// Its region spells out what it computes, so no op in there gives way to an equal one outside.
    WrapsOps
    /// Entry blocks take no arguments.
    NoRegionArguments
    /// Values in the op's regions may be used before they are defined.
    GraphRegions
    /// The regions use no value from outside. The op owns a body, and can be given to a worker.
    IsolatedFromAbove
    /// The op's block holds symbols with distinct names.
    SymbolTable
    /// The op defines the symbol in its `sym_name` attribute, if it has that.
    Symbol
    /// Values defined directly in the op's regions are valid affine symbols.
    AffineScope
    /// Stack allocations inside the op end with it.
    AutomaticAllocationScope
    /// The op yields a constant: its first attribute, unless it declares `constant(..)`.
    ConstantLike
    /// The order of the operands does not matter.
    Commutative
    /// `op(op(x))`, or `op(x, x)`, is `op(x)` or `x`.
    Idempotent
    /// `op(op(x))` is `x`.
    Involution
    /// On vectors and tensors, the op applies to each element by itself.
    Elementwise
    /// The op neither reads, writes, allocates nor frees memory.
    NoMemoryEffect
    /// Beyond what it declares, the op's effects are those of the ops in its regions.
    RecursiveMemoryEffects
    /// The op always terminates and has no undefined behaviour, so it may run when not needed.
    Speculatable
    /// The op is speculatable if the ops in its regions are.
    RecursivelySpeculatable
    /// All operands have compatible shapes.
    SameOperandsShape
    /// All operands and results have compatible shapes.
    SameOperandsAndResultShape
    /// All operands have one element type.
    SameOperandsElementType
    /// All operands and results have one element type.
    SameOperandsAndResultElementType
    /// The generic form lists the inherent attributes among the discardable ones, not as properties.
    AttributesInDictionary
    /// The custom syntax spells out the op's inherent affine maps, so they need no aliases.
    InlineAffineMaps
}

#[expect(non_upper_case_globals, reason = "spelled as in op declarations")]
impl Traits {
    /// No trait.
    pub const NONE: Self = Self(0);
    /// [`Traits::NoMemoryEffect`] and [`Traits::Speculatable`].
    pub const Pure: Self = Self::NoMemoryEffect.and(Self::Speculatable);

    /// The traits of both sets.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether all of `wanted` are in the set.
    #[inline]
    pub const fn has(self, wanted: Self) -> bool {
        self.0 & wanted.0 == wanted.0
    }

    /// Whether any of `wanted` is in the set.
    #[inline]
    pub const fn has_any(self, wanted: Self) -> bool {
        self.0 & wanted.0 != 0
    }
}
