//! Visiting and replacing the types and attributes inside a type or attribute.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::handle::Summary;
use crate::{Attr, AttrKind, LocationKind, Type, TypeKind};

/// A type or an attribute, as one of the parts of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeOrAttr {
    /// A type.
    Type(Type),
    /// An attribute.
    Attr(Attr),
}

impl From<Type> for TypeOrAttr {
    #[inline]
    fn from(ty: Type) -> Self {
        Self::Type(ty)
    }
}

impl From<Attr> for TypeOrAttr {
    #[inline]
    fn from(attr: Attr) -> Self {
        Self::Attr(attr)
    }
}

impl TypeOrAttr {
    /// Calls `visit` on each type and attribute directly inside, in the order of the text.
    pub fn for_each_child(self, visit: impl FnMut(TypeOrAttr)) {
        match self {
            Self::Type(ty) => ty.kind().for_each_child(visit),
            Self::Attr(attr) => attr.kind().for_each_child(visit),
        }
    }

    /// Whether printing this could mention an alias, a distinct attribute or a resource.
    #[inline]
    pub fn may_have_alias(self) -> bool {
        match self {
            Self::Type(ty) => ty.may_have_alias(),
            Self::Attr(attr) => attr.may_have_alias(),
        }
    }

    #[inline]
    pub(crate) fn summary(self) -> Summary {
        match self {
            Self::Type(ty) => ty.summary(),
            Self::Attr(attr) => attr.summary(),
        }
    }

    /// Calls `visit` on the symbol references in this, however deep. Takes constant time if there are none.
    #[inline]
    pub fn for_each_symbol_reference(self, visit: &mut dyn FnMut(Attr)) {
        if self.summary().names_symbol {
            self.walk(|part| match part {
                Self::Attr(attr) if matches!(attr.kind(), AttrKind::SymbolRef { .. }) => visit(attr),
                _ => {}
            });
        }
    }

    /// Calls `visit` on this and then on everything inside it, late bodies included.
    ///
    /// A part that holds others is entered once, however often it appears.
    pub fn walk(self, mut visit: impl FnMut(TypeOrAttr)) {
        let mut entered = FxHashSet::default();
        let mut pending: SmallVec<[TypeOrAttr; 16]> = SmallVec::from_slice(&[self]);
        while let Some(next) = pending.pop() {
            if entered.contains(&next) {
                continue;
            }
            visit(next);
            let first_child = pending.len();
            next.for_each_child(|child| pending.push(child));
            if let Self::Type(ty) = next {
                pending.extend(ty.late_body().map(Self::Attr));
            }
            if pending.len() > first_child {
                entered.insert(next);
                pending[first_child..].reverse();
            }
        }
    }
}

impl Type {
    /// See [`TypeOrAttr::walk`].
    pub fn walk(self, visit: impl FnMut(TypeOrAttr)) {
        TypeOrAttr::from(self).walk(visit);
    }

    /// This type with parts replaced, as a [`Replacer`] does it.
    pub fn replace(
        self,
        types: impl FnMut(Type) -> Option<Type>,
        attrs: impl FnMut(Attr) -> Option<Attr>,
    ) -> Type {
        Replacer::new(types, attrs).ty(self)
    }
}

impl Attr {
    /// See [`TypeOrAttr::walk`].
    pub fn walk(self, visit: impl FnMut(TypeOrAttr)) {
        TypeOrAttr::from(self).walk(visit);
    }

    /// This attribute with parts replaced, as a [`Replacer`] does it.
    pub fn replace(
        self,
        types: impl FnMut(Type) -> Option<Type>,
        attrs: impl FnMut(Attr) -> Option<Attr>,
    ) -> Attr {
        Replacer::new(types, attrs).attr(self)
    }
}

/// Rebuilds types and attributes with some of their parts replaced, and remembers the results.
///
/// Each part is offered to the matching function, outermost first. `Some` is its final replacement;
/// on `None` the parts inside it are offered in turn. Numbers keep their types, dense and sparse
/// attributes keep theirs, and identified types keep their late bodies, since their data depends on them.
pub struct Replacer<T, A> {
    replace_type: T,
    replace_attr: A,
    types: FxHashMap<Type, Type>,
    attrs: FxHashMap<Attr, Attr>,
}

type Parts<T> = SmallVec<[T; 8]>;

impl<T: FnMut(Type) -> Option<Type>, A: FnMut(Attr) -> Option<Attr>> Replacer<T, A> {
    /// A replacer that asks these two functions.
    pub fn new(replace_type: T, replace_attr: A) -> Self {
        Self { replace_type, replace_attr, types: FxHashMap::default(), attrs: FxHashMap::default() }
    }

    /// `ty` after replacement.
    pub fn ty(&mut self, ty: Type) -> Type {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let result = (self.replace_type)(ty).unwrap_or_else(|| self.rebuild_type(ty));
        self.types.insert(ty, result);
        result
    }

    /// `attr` after replacement.
    pub fn attr(&mut self, attr: Attr) -> Attr {
        if let Some(&known) = self.attrs.get(&attr) {
            return known;
        }
        let result = (self.replace_attr)(attr).unwrap_or_else(|| self.rebuild_attr(attr));
        self.attrs.insert(attr, result);
        result
    }

    fn each_type(&mut self, types: &[Type]) -> Parts<Type> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }

    fn each_attr(&mut self, attrs: &[Attr]) -> Parts<Attr> {
        attrs.iter().map(|&attr| self.attr(attr)).collect()
    }

    fn optional(&mut self, attr: Option<Attr>) -> Option<Attr> {
        attr.map(|attr| self.attr(attr))
    }

    fn each_param(&mut self, params: &[Option<Attr>]) -> Parts<Option<Attr>> {
        params.iter().map(|&param| self.optional(param)).collect()
    }

    fn rebuild_type(&mut self, ty: Type) -> Type {
        match *ty.kind() {
            TypeKind::Complex(part) => Type::complex(self.ty(part)),
            TypeKind::Tuple(elements) => Type::tuple(&self.each_type(elements)),
            TypeKind::Function { inputs, results } => {
                Type::function(&self.each_type(inputs), &self.each_type(results))
            }
            TypeKind::Vector { element, .. } | TypeKind::UnrankedTensor { element } => {
                ty.with_element(self.ty(element))
            }
            TypeKind::Tensor { shape, element, encoding } => {
                Type::encoded_tensor(shape, self.ty(element), self.optional(encoding))
            }
            TypeKind::MemRef { shape, element, layout, space } => {
                Type::memref_with(shape, self.ty(element), self.optional(layout), self.optional(space))
            }
            TypeKind::UnrankedMemRef { element, space } => {
                Type::unranked_memref(self.ty(element), self.optional(space))
            }
            TypeKind::Dialect { def, params } if ty.late_body().is_none() => {
                Type::dialect(def, &self.each_param(params))
            }
            _ => ty,
        }
    }

    fn rebuild_attr(&mut self, attr: Attr) -> Attr {
        match *attr.kind() {
            AttrKind::Type(ty) => Attr::from_type(self.ty(ty)),
            AttrKind::String { bytes, ty: Some(ty) } => {
                Attr::new(AttrKind::String { bytes, ty: Some(self.ty(ty)) })
            }
            AttrKind::Opaque { dialect, data, ty: Some(ty) } => {
                Attr::new(AttrKind::Opaque { dialect, data, ty: Some(self.ty(ty)) })
            }
            AttrKind::Array(items) => Attr::array(&self.each_attr(items)),
            AttrKind::Dictionary(entries) => {
                Attr::dictionary(entries.iter().map(|&(name, value)| (name, self.attr(value))))
            }
            AttrKind::Distinct { referent, .. } => match self.attr(referent) {
                same if same == referent => attr,
                changed => Attr::distinct(changed),
            },
            AttrKind::Location(LocationKind::Named { name, child }) => {
                Attr::named_location(name, self.attr(child))
            }
            AttrKind::Location(LocationKind::CallSite { callee, caller }) => {
                Attr::call_site_location(self.attr(callee), self.attr(caller))
            }
            AttrKind::Location(LocationKind::Fused { parts, metadata }) => {
                Attr::location(LocationKind::Fused {
                    metadata: self.optional(metadata),
                    parts: &self.each_attr(parts),
                })
            }
            AttrKind::Dialect { def, params } => Attr::dialect(def, &self.each_param(params)),
            _ => attr,
        }
    }
}
