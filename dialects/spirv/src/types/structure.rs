//! The body of a struct.

use terrace_api::prelude::*;

use super::StructType;
use crate::enums::Decoration;

/// A decoration, with its value if it takes one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Decorated {
    /// Which decoration.
    pub decoration: Decoration,
    /// Its value.
    pub value: Option<Attr>,
}

/// All that a struct says but its name.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct StructBody {
    /// The type of each member.
    pub members: Vec<Type>,
    /// The offset in bytes of each member, or none at all.
    pub offsets: Vec<u32>,
    /// Further decorations, each with the position of its member.
    pub member_decorations: Vec<(u32, Decorated)>,
    /// The decorations of the whole.
    pub decorations: Vec<Decorated>,
}

/// The positions in the array that stores a body.
const MEMBERS: usize = 0;
const OFFSETS: usize = 1;
const MEMBER_DECORATIONS: usize = 2;
const DECORATIONS: usize = 3;

/// Stores each as `[member, decoration, value]`. Unless `keeps_order`, their order does not tell types apart.
fn store_decorations(decorations: impl Iterator<Item = (u32, Decorated)>, keeps_order: bool) -> Attr {
    let mut sorted: Vec<_> = decorations.collect();
    sorted.sort_by_key(|(member, it)| (*member, (!keeps_order).then(|| it.decoration.value())));
    Attr::array_of(sorted.into_iter().map(|(member, Decorated { decoration, value })| {
        Attr::array_of([Attr::i64(member.into()), decoration.attr()].into_iter().chain(value))
    }))
}

fn read_decoration(stored: &Attr) -> Option<(u32, Decorated)> {
    let [member, decoration, value @ ..] = stored.as_array()? else { return None };
    let decorated =
        Decorated { decoration: Decoration::from_attr(*decoration)?, value: value.first().copied() };
    Some((member.as_i64()? as u32, decorated))
}

impl StructType {
    /// The literal struct with this body.
    pub fn literal(body: &StructBody) -> Self {
        Self::holding(body, false)
    }

    fn holding(body: &StructBody, keeps_order: bool) -> Self {
        let offsets: Vec<i64> = body.offsets.iter().map(|&offset| offset.into()).collect();
        let parts = [
            Attr::from_type(Type::tuple(&body.members)),
            Attr::i64_array(&offsets),
            store_decorations(body.member_decorations.iter().copied(), keeps_order),
            store_decorations(body.decorations.iter().map(|&decorated| (0, decorated)), keeps_order),
        ];
        Self::new(None, 0, Some(&parts))
    }

    /// The struct called `name`. Those of different `origin`s are different types.
    pub fn identified(name: Name, origin: u64) -> Self {
        Self::new(Some(name), origin, None)
    }

    /// Gives an identified struct its body. The result is false if it already has another.
    #[must_use]
    pub fn set_body(self, body: &StructBody) -> bool {
        self.set_late_body(Attr::from_type(*Self::holding(body, true)))
    }

    #[inline]
    fn part(self, position: usize) -> Option<Attr> {
        let parts = self.literal_body().or_else(|| Self::cast(self.late_body()?.as_type()?)?.literal_body());
        parts?.get(position).copied()
    }

    fn decorations_in(self, position: usize) -> impl Iterator<Item = (u32, Decorated)> {
        self.part(position).and_then(Attr::as_array).unwrap_or_default().iter().filter_map(read_decoration)
    }

    /// The type of each member.
    pub fn members(self) -> &'static [Type] {
        self.part(MEMBERS).and_then(|members| members.as_type()?.as_tuple()).unwrap_or_default()
    }

    /// The offset in bytes of each member, or none at all.
    pub fn offsets(self) -> impl ExactSizeIterator<Item = u32> {
        self.part(OFFSETS)
            .and_then(Attr::as_dense_array)
            .unwrap_or_default()
            .iter()
            .map(|&offset| offset as u32)
    }

    /// The decorations of members other than their offsets, in the order of the members.
    pub fn member_decorations(self) -> impl Iterator<Item = (u32, Decorated)> {
        self.decorations_in(MEMBER_DECORATIONS)
    }

    /// The decorations of the whole.
    pub fn decorations(self) -> impl Iterator<Item = Decorated> {
        self.decorations_in(DECORATIONS).map(|(_, decorated)| decorated)
    }

    /// Whether the whole has this decoration.
    pub fn has_decoration(self, decoration: Decoration) -> bool {
        self.decorations().any(|it| it.decoration == decoration)
    }

    /// Whether it is marked as all that a buffer, or another interface, holds.
    pub fn is_block(self) -> bool {
        self.has_decoration(Decoration::Block) || self.has_decoration(Decoration::BufferBlock)
    }

    /// A copy of its body.
    pub fn body(self) -> StructBody {
        StructBody {
            members: self.members().to_vec(),
            offsets: self.offsets().collect(),
            member_decorations: self.member_decorations().collect(),
            decorations: self.decorations().collect(),
        }
    }
}
