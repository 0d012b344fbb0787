//! What an op tells bufferization about itself.

use terrace_api::prelude::*;
use terrace_shaped::Slice;

use crate::functions::Summary;
use crate::{Layout, OneShotBufferize, Rewriter};

/// An op on tensors that has a counterpart on buffers.
///
/// List it under `implements(..)`, or give it to another crate's op with [`OpDef::attach`]. The provided
/// methods suit an op that reads its operands and allocates its results.
pub trait Bufferizable: AnyOp {
    /// Whether this particular op can be bufferized.
    fn is_supported(&self, _ir: &Ir) -> bool {
        true
    }

    /// What the op does to the buffer of the tensor operand at `index`.
    fn access(&self, _ir: &Ir, _environment: &Environment<'_>, _index: usize) -> Access {
        Access::read()
    }

    /// What is known of the buffer of a tensor result or entry argument, beyond the operands that it aliases.
    fn storage(&self, _ir: &Ir, _environment: &Environment<'_>, _value: Value) -> Storage {
        Storage::NEW
    }

    /// How the op's regions run.
    fn regions_run(&self) -> Runs {
        Runs::InParallel
    }

    /// Whether the ops that those in its region need must be created before this op.
    fn has_closed_region(&self) -> bool {
        false
    }

    /// The elements that the op wants a constant global for. [`Rewriter::global`] then gives its buffer.
    fn constant_elements(&self, _ir: &Ir) -> Option<Attr> {
        None
    }

    /// Makes the op work on buffers, which its operands already are. Nested ops are rewritten afterwards.
    ///
    /// By default this only [forwards](Rewriter::forward) buffers, which is all that control flow needs.
    fn rewrite(&self, b: &mut Builder<'_>, rewriter: &mut Rewriter<'_>) -> Result {
        rewriter.forward(b, self.as_op())
    }
}

impl OpInterface for dyn Bufferizable {}

/// The options, and what is known of the rest of the module.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    /// The options of the pass.
    pub options: &'a OneShotBufferize,
    pub(crate) summaries: &'a FxHashMap<Name, Summary>,
    pub(crate) globals: &'a FxHashMap<Attr, (Name, Type)>,
}

impl OneShotBufferize {
    /// The interface of `op`, if the op is to be bufferized.
    pub(crate) fn model(&self, ir: &Ir, op: Op) -> Option<Box<dyn Bufferizable>> {
        op.interface::<dyn Bufferizable>(ir)
            .filter(|model| !self.excludes_op(ir, op) && model.is_supported(ir))
    }

    /// Whether the options leave `op` as it is. The ops in a closed region share the fate of its op.
    pub(crate) fn excludes_op(&self, ir: &Ir, op: Op) -> bool {
        let deciding = if self.dialect_filter.is_empty() { op } else { closed_holder(ir, op) };
        self.excludes(deciding.def(ir))
    }
}

/// The op in whose [closed region](Bufferizable::has_closed_region) `op` is, or else `op` itself.
pub(crate) fn closed_holder(ir: &Ir, op: Op) -> Op {
    let is_closed =
        |parent: &Op| parent.interface::<dyn Bufferizable>(ir).is_some_and(|model| model.has_closed_region());
    op.parent_op(ir).filter(is_closed).unwrap_or(op)
}

/// What an op does to the buffer of one operand. The default is to look only at its shape.
#[derive(Clone, Default, Debug)]
pub struct Access {
    /// Whether the elements matter. They do to a write that leaves some of them as they are.
    pub reads: bool,
    /// Whether the op writes to the buffer.
    pub writes: bool,
    /// The results and block arguments that the buffer becomes.
    pub aliases: SmallVec<[Value; 2]>,
    /// How those relate to the buffer.
    pub relation: Relation,
    /// The only part that is written or, if nothing is, the part that is viewed.
    pub slice: Option<Box<Slice>>,
    /// How the reads go together with the op's write.
    pub pairing: Pairing,
    /// Whether a copy may stand in for the buffer.
    pub placement: Placement,
    /// Whether the buffer may be read at any time after the op.
    pub escapes: bool,
}

impl Access {
    /// Reads the elements.
    pub fn read() -> Self {
        Self { reads: true, ..Self::default() }
    }

    /// Hands the buffer on as it is.
    pub fn forward(to: impl IntoIterator<Item = Value>) -> Self {
        Self { aliases: to.into_iter().collect(), relation: Relation::Same, ..Self::default() }
    }

    /// Gives a part of the buffer, or the buffer in another shape.
    pub fn view(result: Value) -> Self {
        Self { relation: Relation::View, ..Self::forward([result]) }
    }

    /// Changes the buffer and hands it on.
    pub fn update(to: impl IntoIterator<Item = Value>) -> Self {
        Self { reads: true, writes: true, ..Self::forward(to) }
    }
}

/// How an alias relates to the operand that it comes from.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub enum Relation {
    /// It has the same elements at the same subscripts.
    Same,
    /// It is the op's only result, and has some of the elements.
    View,
    /// It may overlap the operand, or be something else.
    #[default]
    Possible,
}

/// How the reads of an operand go together with the op's write to the operand at some index.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub enum Pairing {
    /// They come in any order.
    #[default]
    None,
    /// Each element is read only before the one with the same subscripts is written. Nothing else is written.
    Elementwise(usize),
    /// The operand is copied to the [part](Access::slice) that is written.
    CopiedTo(usize),
}

/// Whether a copy may stand in for an operand's buffer.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub enum Placement {
    /// It may.
    #[default]
    Free,
    /// It may not, and a conflict is an error.
    Required,
    /// It may not, and the op answers for conflicts, as when parallel iterations write to one buffer.
    Fixed,
}

/// How the regions of an op run.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Runs {
    /// At most one of them does, once.
    Once,
    /// Any number of times, one after another.
    Repeatedly,
    /// Any number of times at once.
    InParallel,
}

/// What is known of the buffer of a value.
#[derive(Clone, Copy, Debug)]
pub struct Storage {
    /// Whether later ops may write to it.
    pub is_writable: bool,
    /// Whether its elements are specified.
    pub is_defined: bool,
    /// Whether its layout is the identity, provided that those of the operands that it aliases are.
    pub has_identity_layout: bool,
    /// Its memory space, if that is not the default or that of an operand.
    pub memory_space: Option<Attr>,
    /// Another result of the op that it may overlap.
    pub overlaps: Option<Value>,
}

impl Storage {
    /// A buffer that the op allocates and fills, or that is just an operand's.
    pub const NEW: Self = Self {
        is_writable: true,
        is_defined: true,
        has_identity_layout: true,
        memory_space: None,
        overlaps: None,
    };

    /// A writable buffer of some memref type.
    pub fn of_type(buffer: Type) -> Self {
        let has_identity_layout = buffer.is_ranked_memref() && buffer.has_identity_layout();
        Self { has_identity_layout, memory_space: buffer.memory_space(), ..Self::NEW }
    }

    /// The buffer of a tensor that an unknown op gives.
    pub(crate) fn foreign(layout: Layout, tensor: Type) -> Self {
        let has_identity_layout = layout == Layout::Identity && !tensor.is_unranked();
        Self { is_writable: false, has_identity_layout, ..Self::NEW }
    }
}
