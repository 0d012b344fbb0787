//! The buffer that one op of a module is written to, and the words that all parts of the text share.

use std::collections::BTreeMap;
use std::fmt::Display;

use terrace_api::prelude::*;

/// Writes each of its arguments, which implement [`Emit`].
macro_rules! emit {
    ($w:expr, $($part:expr),+ $(,)?) => {{ $($crate::writer::Emit::emit($part, $w);)+ }};
}

/// Text, and what it needs the rest of the module to define.
#[derive(Default)]
pub struct Piece {
    pub text: Vec<u8>,
    /// Where in the text the number of a metadata node belongs, in rising order.
    pub nodes: Vec<(usize, Attr)>,
    /// The identified structs that the text names.
    pub structs: Vec<Type>,
    /// The declaration of each intrinsic that the text calls, by name.
    pub intrinsics: BTreeMap<Vec<u8>, Vec<u8>>,
}

pub struct Writer<'a> {
    pub ir: &'a Ir,
    pub piece: Piece,
    /// The LLVM number of each value of the function, by the number of its handle. Constants have none.
    pub numbers: Vec<Option<u32>>,
    pub labels: FxHashMap<Block, Label>,
    pub type_texts: FxHashMap<Type, Vec<u8>>,
    /// What debug information says of the function.
    pub subprogram: Option<Attr>,
    /// The first failure of an [`Emit`], which waits here until the op at fault is known.
    error: Option<Diagnostic>,
}

impl<'a> Writer<'a> {
    pub fn new(ir: &'a Ir) -> Self {
        let (piece, numbers, labels, type_texts) = Default::default();
        Self { ir, piece, numbers, labels, type_texts, subprogram: None, error: None }
    }

    pub fn defer(&mut self, outcome: Result) {
        if let Err(error) = outcome {
            self.error.get_or_insert(error);
        }
    }

    /// Runs `write`, and blames `op` for what fails in it.
    pub fn at<R>(&mut self, op: Op, write: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let outcome = check_discardable(self.ir, op).and_then(|()| write(self));
        self.error.take().map_or(outcome, Err).map_err(|error| op.blame(self.ir, error))
    }

    /// The text of `part`, which names no metadata node.
    pub fn capture(&mut self, part: impl Emit) -> Vec<u8> {
        let start = self.piece.text.len();
        part.emit(self);
        self.piece.text.split_off(start)
    }
}

/// Dialects whose attributes change the LLVM IR of the op that carries them.
const TARGET_DIALECTS: [&str; 7] = ["dlti.", "nvvm.", "rocdl.", "xevm.", "omp.", "acc.", "spirv."];

fn check_discardable(ir: &Ir, op: Op) -> Result {
    for (name, _) in op.discardable_attrs(ir) {
        let is_foreign = TARGET_DIALECTS.iter().any(|prefix| name.bytes().starts_with(prefix.as_bytes()));
        ensure!(!is_foreign, "the attribute '{name}' affects the generated code, and cannot be exported");
    }
    Ok(())
}

/// The inherent attributes that `op` has, with their names.
pub fn inherent(ir: &Ir, op: Op) -> impl Iterator<Item = (&'static str, Attr)> {
    let slots = op.def(ir).signature.attributes.iter().zip(op.inherent_slots(ir));
    slots.filter_map(|(def, attr)| Some((def.name, attr?)))
}

/// Something that has a text in LLVM IR.
pub trait Emit {
    fn emit(self, w: &mut Writer<'_>);
}

impl Emit for &[u8] {
    fn emit(self, w: &mut Writer<'_>) {
        w.piece.text.extend_from_slice(self);
    }
}

impl Emit for &str {
    fn emit(self, w: &mut Writer<'_>) {
        self.as_bytes().emit(w);
    }
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Emit for $ty {
            fn emit(self, w: &mut Writer<'_>) {
                itoa::Buffer::new().format(self).emit(w);
            }
        }
    )*};
}

integers!(i32, u32, i64, u64, usize);

impl<T: Emit> Emit for Option<T> {
    fn emit(self, w: &mut Writer<'_>) {
        if let Some(part) = self {
            part.emit(w);
        }
    }
}

impl<A: Emit, B: Emit> Emit for (A, B) {
    fn emit(self, w: &mut Writer<'_>) {
        emit!(w, self.0, self.1);
    }
}

impl<A: Emit, B: Emit, C: Emit> Emit for (A, B, C) {
    fn emit(self, w: &mut Writer<'_>) {
        emit!(w, self.0, self.1, self.2);
    }
}

/// Items with commas between them.
pub struct Commas<I>(pub I);

impl<I: IntoIterator<Item: Emit>> Emit for Commas<I> {
    fn emit(self, w: &mut Writer<'_>) {
        for (index, item) in self.0.into_iter().enumerate() {
            emit!(w, (index > 0).then_some(", "), item);
        }
    }
}

/// Whatever a closure writes.
pub struct With<F: FnOnce(&mut Writer<'_>) -> Result>(pub F);

impl<F: FnOnce(&mut Writer<'_>) -> Result> Emit for With<F> {
    fn emit(self, w: &mut Writer<'_>) {
        let outcome = self.0(w);
        w.defer(outcome);
    }
}

/// A case of an enum that the dialect spells as LLVM does, but for a leading underscore.
pub struct Word<T>(pub T);

impl<T: Display> Emit for Word<T> {
    fn emit(self, w: &mut Writer<'_>) {
        self.0.to_string().trim_start_matches('_').emit(w);
    }
}

/// Any bytes, as a string.
pub struct Text<'a>(pub &'a [u8]);

impl Emit for Text<'_> {
    fn emit(self, w: &mut Writer<'_>) {
        "\"".emit(w);
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if !matches!(byte, b'"' | b'\\') => w.piece.text.push(byte),
                _ => emit!(w, "\\", Hex(byte.into(), 2)),
            }
        }
        "\"".emit(w);
    }
}

/// So many low hexadecimal digits of a number.
pub struct Hex(pub u128, pub u32);

impl Emit for Hex {
    fn emit(self, w: &mut Writer<'_>) {
        let digit = |place: u32| b"0123456789ABCDEF"[(self.0 >> (4 * place)) as usize & 15];
        w.piece.text.extend((0..self.1).rev().map(digit));
    }
}

/// A name after its sigil, in quotes if it needs them.
pub struct Identifier(pub &'static str, pub Name);

impl Emit for Identifier {
    fn emit(self, w: &mut Writer<'_>) {
        let bytes = self.1.bytes();
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-');
        match bytes.first() {
            Some(first) if !first.is_ascii_digit() && bytes.iter().all(is_plain) => emit!(w, self.0, bytes),
            Some(_) if !bytes.contains(&0) => emit!(w, self.0, Text(bytes)),
            _ => w.defer(Err(error!("a name in LLVM IR cannot be empty or hold a zero byte"))),
        }
    }
}

/// The name of a function or global.
pub fn global(name: Name) -> Identifier {
    Identifier("@", name)
}

/// The name of a block, without its sigil.
#[derive(Clone, Copy)]
pub enum Label {
    Number(u32),
    /// A block whose address is taken, which other functions can name without numbering this one.
    Tag(i64),
    /// A block that only stands on an edge.
    Edge(usize),
}

impl Emit for Label {
    fn emit(self, w: &mut Writer<'_>) {
        match self {
            Self::Number(number) => number.emit(w),
            Self::Tag(tag) => emit!(w, "tag", tag),
            Self::Edge(edge) => emit!(w, "edge", edge),
        }
    }
}

/// A value after its type.
pub struct Typed(pub Value);

impl Emit for Typed {
    fn emit(self, w: &mut Writer<'_>) {
        emit!(w, self.0.ty(w.ir), " ", self.0);
    }
}

impl Emit for Value {
    fn emit(self, w: &mut Writer<'_>) {
        let ir = w.ir;
        match (w.numbers.get(self.number()), self.defining_op(ir)) {
            (Some(&Some(number)), _) => emit!(w, "%", number),
            (_, Some(op)) => {
                let outcome = w.constant_op(op);
                w.defer(outcome.map_err(|error| op.blame(ir, error)));
            }
            // No edge leads to the block of this argument.
            (_, None) => "poison".emit(w),
        }
    }
}
