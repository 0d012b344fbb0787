use std::ops::Range;
use std::sync::OnceLock;

use terrace_attributes::{Attr, AttrConstraint, Name, Type, TypeConstraint};

/// One named part of an op, by its position in the [`Signature`].
///
/// `ops!` gives each a constant, such as `ForOp::STEP`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Field {
    /// A group of operands.
    Operands(u16),
    /// A group of results.
    Results(u16),
    /// An inherent attribute.
    Attribute(u16),
    /// A region, or the trailing list of them.
    Regions(u16),
    /// A successor, or the trailing list of them.
    Successors(u16),
}

impl Field {
    /// The position among the fields of its kind.
    #[inline]
    pub const fn index(self) -> usize {
        let (Self::Operands(index)
        | Self::Results(index)
        | Self::Attribute(index)
        | Self::Regions(index)
        | Self::Successors(index)) = self;
        index as usize
    }
}

/// How many values a group holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Arity {
    /// Exactly one.
    Single,
    /// None or one.
    Optional,
    /// Any number.
    Variadic,
    /// Any number, split into lists whose lengths this `array<i32>` attribute gives.
    Nested(Field),
}

/// A group of operands or results.
pub struct ValueDef {
    /// Its name in the declaration.
    pub name: &'static str,
    /// How many values it holds.
    pub arity: Arity,
    /// What each value's type must be.
    pub constraint: &'static TypeConstraint,
}

/// Whether an attribute must be there, and what stands in for it.
#[derive(Clone, Copy)]
pub enum Presence {
    /// It must be given.
    Required,
    /// It may be absent.
    Optional,
    /// An op that is created without it gets this value.
    Defaulted(fn() -> Attr),
    /// It may be absent, which means this value.
    Implied(fn() -> Attr),
}

/// An inherent attribute.
pub struct AttrDef {
    /// Its key in the generic form.
    pub name: &'static str,
    /// What it must be.
    pub constraint: &'static AttrConstraint,
    /// Whether it must be there.
    pub presence: Presence,
}

/// How many blocks a region may have.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BlockCount {
    /// Any number.
    Any,
    /// Exactly one.
    One,
    /// None or one.
    AtMostOne,
    /// One or more.
    AtLeastOne,
}

/// A region, or a trailing list of them.
pub struct RegionDef {
    /// Its name in the declaration.
    pub name: &'static str,
    /// Whether it stands for all the remaining regions.
    pub is_variadic: bool,
    /// How many blocks it has.
    pub blocks: BlockCount,
}

/// A successor, or a trailing list of them.
pub struct SuccessorDef {
    /// Its name in the declaration.
    pub name: &'static str,
    /// Whether it stands for all the remaining successors.
    pub is_variadic: bool,
}

/// A tie between the types of fields. The verifier checks it; parsers and builders fill in types by it.
pub enum TypeRule {
    /// Every value of the field has this type.
    Fixed(Field, fn() -> Type),
    /// Every value of these fields, and each typed attribute among them, has one type.
    Same(&'static [Field]),
    /// The two fields have equal lists of types.
    Pairwise(Field, Field),
    /// Every value of `target` has a type that follows from those of `sources`, when all are present.
    Derived {
        /// The field whose type follows.
        target: Field,
        /// The fields that it follows from.
        sources: &'static [Field],
        /// `None` if the sources' types are of the wrong kind.
        derive: fn(&[Type]) -> Option<Type>,
    },
}

/// The parts of an op.
///
/// With several groups of variable length, an attribute named [`Signature::OPERAND_SIZES`] or
/// [`Signature::RESULT_SIZES`] gives their lengths. Without one, they are all equally long.
pub struct Signature {
    /// The groups of operands.
    pub operands: &'static [ValueDef],
    /// The groups of results.
    pub results: &'static [ValueDef],
    /// The inherent attributes.
    pub attributes: &'static [AttrDef],
    /// The regions.
    pub regions: &'static [RegionDef],
    /// The successors.
    pub successors: &'static [SuccessorDef],
    /// The ties between types.
    pub rules: &'static [TypeRule],
    pub(crate) operand_layout: Layout,
    pub(crate) result_layout: Layout,
    interned: OnceLock<Box<Interned>>,
}

/// How a flat list of values divides into groups.
pub(crate) struct Layout {
    /// How many groups come before the first that is not [`Arity::Single`].
    leading_singles: usize,
    /// How many groups are not [`Arity::Single`].
    pub variable_groups: usize,
    /// The attribute that gives each group's length.
    pub sizes: Option<Field>,
}

/// What cannot be made at compile time, because it is interned.
struct Interned {
    names: Box<[Name]>,
    defaults: Box<[Option<Attr>]>,
    by_name: Box<[Field]>,
}

impl Signature {
    /// The attribute that gives the length of each group of operands.
    pub const OPERAND_SIZES: &str = "operandSegmentSizes";
    /// The attribute that gives the length of each group of results.
    pub const RESULT_SIZES: &str = "resultSegmentSizes";

    /// A signature of these parts.
    pub const fn new(
        operands: &'static [ValueDef],
        results: &'static [ValueDef],
        attributes: &'static [AttrDef],
        regions: &'static [RegionDef],
        successors: &'static [SuccessorDef],
        rules: &'static [TypeRule],
    ) -> Self {
        Self {
            operands,
            results,
            attributes,
            regions,
            successors,
            rules,
            operand_layout: Layout::new(operands, attributes, Self::OPERAND_SIZES),
            result_layout: Layout::new(results, attributes, Self::RESULT_SIZES),
            interned: OnceLock::new(),
        }
    }

    #[inline]
    fn interned(&self) -> &Interned {
        self.interned.get_or_init(|| {
            let default = |def: &AttrDef| match def.presence {
                Presence::Defaulted(make) | Presence::Implied(make) => Some(make()),
                Presence::Required | Presence::Optional => None,
            };
            let mut by_name: Box<_> = (0..self.attributes.len() as u16).map(Field::Attribute).collect();
            by_name.sort_by_key(|&field| self.name_of(field));
            Box::new(Interned {
                names: self.attributes.iter().map(|def| Name::new(def.name)).collect(),
                defaults: self.attributes.iter().map(default).collect(),
                by_name,
            })
        })
    }

    /// The name that the declaration gives a field.
    pub fn name_of(&self, field: Field) -> &'static str {
        match field {
            Field::Operands(_) => self.operands[field.index()].name,
            Field::Results(_) => self.results[field.index()].name,
            Field::Attribute(_) => self.attributes[field.index()].name,
            Field::Regions(_) => self.regions[field.index()].name,
            Field::Successors(_) => self.successors[field.index()].name,
        }
    }

    /// The definition of a group of operands or results.
    #[inline]
    pub fn group(&self, field: Field) -> Option<&'static ValueDef> {
        match field {
            Field::Operands(_) => self.operands.get(field.index()),
            Field::Results(_) => self.results.get(field.index()),
            _ => None,
        }
    }

    /// The interned key of each inherent attribute.
    #[inline]
    pub fn attribute_names(&self) -> &[Name] {
        &self.interned().names
    }

    /// The inherent attributes, sorted by key.
    #[inline]
    pub fn attributes_by_name(&self) -> &[Field] {
        &self.interned().by_name
    }

    /// The inherent attribute with this key.
    #[inline]
    pub fn attribute_named(&self, name: &[u8]) -> Option<Field> {
        let position =
            self.attributes.iter().position(|def| def.name.as_bytes() == name && !name.is_empty())?;
        Some(Field::Attribute(position as u16))
    }

    /// The value that an attribute has when it is not given.
    #[inline]
    pub fn default_of(&self, field: Field) -> Option<Attr> {
        self.interned().defaults[field.index()]
    }

    /// Whether `field` is an attribute that holds the lengths of the groups of operands or results.
    #[inline]
    pub fn is_group_sizes(&self, field: Field) -> bool {
        Some(field) == self.operand_layout.sizes || Some(field) == self.result_layout.sizes
    }

    /// Where a group lies among `total` operands or results. `attribute` reads the op's attributes.
    #[inline(always)]
    pub(crate) fn range_of(
        &self,
        field: Field,
        total: usize,
        attribute: impl FnOnce(Field) -> Option<Attr>,
    ) -> Range<usize> {
        let (groups, layout) = match field {
            Field::Operands(_) => (self.operands, &self.operand_layout),
            Field::Results(_) => (self.results, &self.result_layout),
            _ => panic!("the field is not a group of operands or results"),
        };
        match field.index() {
            index if index < layout.leading_singles => index..index + 1,
            index if index == layout.leading_singles && index + 1 == groups.len() => index..total,
            index => layout.range_among(groups, index, total, layout.sizes.and_then(attribute)),
        }
    }
}

impl Layout {
    fn range_among(
        &self,
        groups: &[ValueDef],
        index: usize,
        total: usize,
        sizes: Option<Attr>,
    ) -> Range<usize> {
        if self.sizes.is_some() {
            let sizes = sizes.and_then(Attr::as_dense_array).expect("the op lacks its group sizes");
            let start = sizes[..index].iter().sum::<i64>() as usize;
            return start..start + sizes[index] as usize;
        }
        let spare = total + self.variable_groups - groups.len();
        let each = if self.variable_groups == 1 { spare } else { spare / self.variable_groups };
        let length = |group: &ValueDef| if group.arity == Arity::Single { 1 } else { each };
        let start = groups[..index].iter().map(length).sum();
        start..start + length(&groups[index])
    }

    const fn new(groups: &[ValueDef], attributes: &[AttrDef], sizes_name: &str) -> Self {
        let mut layout = Self { leading_singles: 0, variable_groups: 0, sizes: None };
        let mut index = 0;
        while index < groups.len() {
            layout.variable_groups += !matches!(groups[index].arity, Arity::Single) as usize;
            layout.leading_singles += (layout.variable_groups == 0) as usize;
            index += 1;
        }
        index = 0;
        while index < attributes.len() {
            // The only comparison of strings that is available at compile time.
            if attributes[index].name.eq_ignore_ascii_case(sizes_name) {
                layout.sizes = Some(Field::Attribute(index as u16));
            }
            index += 1;
        }
        layout
    }
}
