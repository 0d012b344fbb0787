use std::any::Any;
use std::fmt;

use terrace_attributes::constraints::AnyAttr;
use terrace_attributes::{Attr, AttrSpec, Name, Types};
use terrace_source::Result;
use terrace_support::{Interfaces, Interner, hash_of};

use crate::{AttrDef, Builder, Field, Folded, Ir, Op, OpSpec, Presence, Signature, Traits};

/// Checks one op. An error without a place is shown at the op, after its name.
pub type VerifyHook = fn(Op, &Ir) -> Result;

/// Simplifies one op without creating any. It may change the op itself and return [`Folded::InPlace`].
pub type FoldHook = fn(Op, &mut Builder<'_>) -> Option<Folded>;

/// Works out the result types of an op from its operands and attributes.
pub type InferHook = fn(&OpSpec, &Ir) -> Result<Types>;

/// A rewrite of one op.
#[derive(Clone, Copy)]
pub struct Pattern {
    /// What `--canonicalize=disable-patterns=...` knows it by.
    pub name: &'static str,
    /// Returns `None`, having changed nothing, if it does not apply. The builder starts before the op.
    pub apply: fn(Op, &mut Builder<'_>) -> Option<()>,
}

/// What an op does to memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum EffectKind {
    /// Reads it.
    Read,
    /// Writes it.
    Write,
    /// Allocates it on the heap.
    Allocate,
    /// Allocates it until the end of the enclosing [`Traits::AutomaticAllocationScope`].
    AllocateOnStack,
    /// Frees it.
    Free,
}

/// An effect that every op of a kind has.
#[derive(Clone, Copy, Debug)]
pub struct DeclaredEffect {
    /// What happens.
    pub kind: EffectKind,
    /// The operands or results that it happens to, or `None` for any memory.
    pub on: Option<Field>,
}

/// Everything that is known about one kind of op. Two definitions are equal only if they are the same one.
pub struct OpDef {
    /// The full name, such as `arith.addi`.
    pub name: &'static str,
    /// The part of the name before the first dot.
    pub dialect: &'static str,
    /// What the op does.
    pub doc: &'static str,
    /// Its operands, results, attributes, regions and successors, which a family of ops shares.
    pub signature: &'static Signature,
    /// Its traits.
    pub traits: Traits,
    /// The ops that may hold it directly. Any may, if this is empty.
    pub parents: &'static [&'static OpDef],
    /// The op that ends each of its blocks, which its syntax may leave out.
    pub implicit_terminator: Option<&'static OpDef>,
    /// Its effects on memory.
    pub effects: &'static [DeclaredEffect],
    /// Checks that run before the ops in its regions are verified.
    pub verifiers: &'static [VerifyHook],
    /// Checks that run after the ops in its regions were verified.
    pub region_verifiers: &'static [VerifyHook],
    /// Checks that run after everything in the enclosing symbol table was verified.
    pub symbol_verifiers: &'static [VerifyHook],
    /// Its result types, where the signature's rules do not give them.
    pub infer: Option<InferHook>,
    /// The value of a [`Traits::ConstantLike`] op, if that is not its first attribute.
    pub constant: Option<fn(Op, &Ir) -> Attr>,
    /// Its fold.
    pub fold: Option<FoldHook>,
    /// Its canonicalizations, in the order in which they are tried.
    pub patterns: &'static [Pattern],
    /// Its custom syntax, which the text layer defines.
    pub syntax: Option<&'static (dyn Any + Send + Sync)>,
    /// The [`InterfaceSlot`]s that it fills.
    pub interfaces: Interfaces,
}

impl OpDef {
    /// An op with a signature and nothing else.
    pub const fn new(dialect: &'static str, name: &'static str, signature: &'static Signature) -> Self {
        Self {
            name,
            dialect,
            doc: "",
            signature,
            traits: Traits::NONE,
            parents: &[],
            implicit_terminator: None,
            effects: &[],
            verifiers: &[],
            region_verifiers: &[],
            symbol_verifiers: &[],
            infer: None,
            constant: None,
            fold: None,
            patterns: &[],
            syntax: None,
            interfaces: Interfaces::new(&[]),
        }
    }

    /// The definition of an op that no dialect declares. Its one attribute slot holds its properties.
    pub fn unregistered(name: &str) -> &'static Self {
        static PROPERTIES: [AttrDef; 1] =
            [AttrDef { name: "", constraint: AnyAttr::CONSTRAINT, presence: Presence::Optional }];
        static SIGNATURE: Signature = Signature::new(&[], &[], &PROPERTIES, &[], &[], &[]);
        static DEFS: Interner<&'static OpDef> = Interner::new();
        let make = || {
            let name: &'static str = String::leak(name.into());
            let dialect = name.split_once('.').map_or(name, |(dialect, _)| dialect);
            &*Box::leak(Box::new(Self {
                traits: Traits::Unregistered,
                ..Self::new(dialect, name, &SIGNATURE)
            }))
        };
        DEFS.get(DEFS.intern(hash_of(name), |def| def.name == name, make))
    }

    /// Whether the op has all of `traits`.
    #[inline]
    pub fn has(&self, traits: Traits) -> bool {
        self.traits.has(traits)
    }

    /// The inherent attribute with this key. Properties may use the older spellings of the group sizes.
    #[inline]
    pub fn inherent_field(&self, name: Name) -> Option<Field> {
        self.signature.attribute_named(match name.bytes() {
            name if self.has(Traits::AttributesInDictionary) => name,
            b"operand_segment_sizes" => Signature::OPERAND_SIZES.as_bytes(),
            b"result_segment_sizes" => Signature::RESULT_SIZES.as_bytes(),
            other => other,
        })
    }

    /// Makes the op implement an interface that its own crate does not know, for the rest of the process.
    pub fn attach<I: OpInterface + ?Sized>(&self, wrap: fn(Op) -> Box<I>) {
        if self.interfaces.get::<InterfaceSlot<I>>().is_none() {
            self.interfaces.attach(Box::leak(Box::new(InterfaceSlot(wrap))));
        }
    }
}

impl PartialEq for OpDef {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for OpDef {}

impl std::hash::Hash for OpDef {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl fmt::Debug for OpDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A typed view of an op, or of a family of ops, as `ops!` declares them.
pub trait OpKind: Copy + Into<Op> {
    /// Whether ops of this definition have this view.
    fn matches(def: &OpDef) -> bool;

    /// Views `op`, which the caller knows to match. [`Op::cast`] checks.
    fn assume(op: Op) -> Self;
}

/// The kind of all ops.
impl OpKind for Op {
    fn matches(_: &OpDef) -> bool {
        true
    }

    fn assume(op: Op) -> Self {
        op
    }
}

/// Marks `dyn Trait` as an interface that ops can list under `implements(..)`.
///
/// The checks here run on every op that does.
pub trait OpInterface: 'static {
    /// Checks an op before the ops in its regions, and before its own verifier.
    fn verify(_op: Op, _ir: &Ir) -> Result {
        Ok(())
    }

    /// Checks an op after the ops in its regions.
    fn verify_regions(_op: Op, _ir: &Ir) -> Result {
        Ok(())
    }
}

/// Turns an op into its implementation of the interface `I`.
pub struct InterfaceSlot<I: ?Sized>(pub fn(Op) -> Box<I>);
