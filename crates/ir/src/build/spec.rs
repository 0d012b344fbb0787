use smallvec::SmallVec;
use terrace_attributes::{Attr, Name, Type, Types};

use crate::def::Presence;
use crate::{Block, Field, Ir, Op, OpDef, Region, Value, Values};

/// The parts of an op that is yet to be [created](crate::Builder::create).
///
/// The `build` function of a declared op fills one in. Do so by hand for an op that is only known at run
/// time, or to make a changed copy of one with [`OpSpec::of`].
#[derive(Clone)]
pub struct OpSpec {
    /// The kind of op.
    pub def: &'static OpDef,
    /// All the operands.
    pub operands: Values,
    /// The type of each result.
    pub result_types: Types,
    /// One slot for each attribute of the signature.
    pub inherent: SmallVec<[Option<Attr>; 6]>,
    /// The dictionary of discardable attributes.
    pub discardable: Attr,
    /// Detached regions for the op to adopt.
    pub regions: SmallVec<[Region; 2]>,
    /// How many regions the op gets. Those beyond `regions` start empty.
    pub region_count: usize,
    /// The successors.
    pub successors: SmallVec<[Block; 2]>,
}

impl OpSpec {
    /// An op with its default attributes, its fixed number of empty regions, and nothing else.
    #[inline]
    pub fn new(def: &'static OpDef) -> Self {
        let mut spec = Self {
            def,
            operands: Values::new(),
            result_types: Types::new(),
            inherent: SmallVec::new(),
            discardable: Attr::EMPTY_DICTIONARY,
            regions: SmallVec::new(),
            region_count: 0,
            successors: SmallVec::new(),
        };
        spec.reset(def);
        spec
    }

    /// Starts again as [`OpSpec::new`] does, keeping the allocations.
    #[inline]
    pub fn reset(&mut self, def: &'static OpDef) {
        let signature = def.signature;
        self.def = def;
        self.operands.clear();
        self.result_types.clear();
        self.inherent.clear();
        for (index, attribute) in signature.attributes.iter().enumerate() {
            self.inherent.push(match attribute.presence {
                Presence::Defaulted(_) => signature.default_of(Field::Attribute(index as u16)),
                _ => None,
            });
        }
        self.discardable = Attr::EMPTY_DICTIONARY;
        self.regions.clear();
        self.region_count = signature.regions.len()
            - usize::from(signature.regions.last().is_some_and(|last| last.is_variadic));
        self.successors.clear();
    }

    /// The parts of `op`, with as many regions, all empty.
    pub fn of(ir: &Ir, op: impl Into<Op>) -> Self {
        let op = op.into();
        Self {
            def: op.def(ir),
            operands: op.operands(ir),
            result_types: op.result_types(ir),
            inherent: op.inherent_slots(ir).collect(),
            discardable: op.discardable_dictionary(ir),
            regions: SmallVec::new(),
            region_count: op.region_count(ir),
            successors: op.successors(ir).collect(),
        }
    }

    /// An inherent attribute.
    #[inline]
    pub fn attr_of(&self, field: Field) -> Option<Attr> {
        self.inherent[field.index()]
    }

    /// Sets or clears an inherent attribute.
    #[inline]
    pub fn set_attr_of(&mut self, field: Field, value: impl Into<Option<Attr>>) {
        self.inherent[field.index()] = value.into();
    }

    /// Sets attributes by name: in their slots if the op declares them, as discardable ones otherwise.
    pub fn set_attrs(&mut self, attributes: impl IntoIterator<Item = (Name, Attr)>) {
        let mut discardable = Vec::new();
        for (name, value) in attributes {
            match self.def.inherent_field(name) {
                Some(field) => self.set_attr_of(field, value),
                None => discardable.push((name, value)),
            }
        }
        if !discardable.is_empty() {
            let old = self.discardable.as_dictionary().unwrap_or_default().iter().copied();
            let kept: Vec<_> = old.filter(|(old, _)| discardable.iter().all(|(new, _)| new != old)).collect();
            self.discardable = Attr::dictionary(kept.into_iter().chain(discardable));
        }
    }

    /// The values of a group of operands.
    pub fn values_of(&self, field: Field) -> &[Value] {
        &self.operands[self.def.signature.range_of(field, self.operands.len(), |sizes| self.attr_of(sizes))]
    }

    /// The type of the first value of a group of operands.
    pub fn type_of(&self, ir: &Ir, field: Field) -> Option<Type> {
        self.values_of(field).first().map(|value| value.ty(ir))
    }

    /// The type of a typed attribute, or the type that a type attribute holds.
    ///
    /// # Panics
    /// If the attribute is absent or is neither.
    pub fn attribute_type(&self, field: Field) -> Type {
        self.attr_of(field)
            .and_then(|attr| attr.ty().or_else(|| attr.as_type()))
            .expect("the attribute has no type")
    }

    /// Records how long each group of operands is, if the op keeps that in an attribute.
    #[inline]
    pub fn set_operand_sizes(&mut self, sizes: impl IntoIterator<Item = usize>) {
        if let Some(field) = self.def.signature.operand_layout.sizes {
            self.set_attr_of(field, sizes_attr(sizes));
        }
    }

    /// Records how long each group of results is, if the op keeps that in an attribute.
    #[inline]
    pub fn set_result_sizes(&mut self, sizes: impl IntoIterator<Item = usize>) {
        if let Some(field) = self.def.signature.result_layout.sizes {
            self.set_attr_of(field, sizes_attr(sizes));
        }
    }

    /// Records the lengths of the lists of a `nested` group in its attribute `field`.
    pub fn set_list_sizes(&mut self, field: Field, sizes: impl IntoIterator<Item = usize>) {
        self.set_attr_of(field, sizes_attr(sizes));
    }

    /// Sets the result types to what the op's `infer` hook gives.
    pub fn infer_result_types(&mut self, ir: &Ir) -> terrace_source::Result {
        if let Some(infer) = self.def.infer {
            self.result_types = infer(self, ir)?;
        }
        Ok(())
    }
}

pub(super) fn sizes_attr(sizes: impl IntoIterator<Item = usize>) -> Attr {
    Attr::i32_array(&sizes.into_iter().map(|size| size as i32).collect::<SmallVec<[i32; 8]>>())
}
