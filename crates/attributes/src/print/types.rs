//! The text of types.

use super::attrs::TypeSuffix;
use super::{AttrPrinter, Usage};
use crate::{Attr, Signedness, Type, TypeKind};

/// Longer text is not cached, or each level of a deeply nested type would keep a copy of the rest.
const LONGEST_CACHED_TEXT: usize = 256;

impl AttrPrinter<'_> {
    /// Writes a type, or its alias.
    #[inline]
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        if self.refer_to(ty, Usage::Plain) {
            return self;
        }
        match ty.cached_text().get() {
            Some(text) => self.bytes(text),
            None => self.spell_and_cache_type(ty),
        }
    }

    /// Writes types with commas between them.
    pub fn types(&mut self, types: &[Type]) -> &mut Self {
        self.join(", ", types, |printer, &ty| printer.ty(ty))
    }

    /// Writes `(inputs) -> results`.
    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) -> &mut Self {
        self.text("(").types(inputs).text(")").arrow_types(results)
    }

    /// Writes ` -> i32`, ` -> (i32, i32)` or ` -> ()`.
    pub fn arrow_types(&mut self, results: &[Type]) -> &mut Self {
        match *results {
            [only] if only.as_function().is_none() => self.text(" -> ").ty(only),
            _ => self.text(" -> (").types(results).text(")"),
        }
    }

    /// Writes [`arrow_types`](Self::arrow_types), unless there are none.
    pub fn optional_arrow_types(&mut self, results: &[Type]) -> &mut Self {
        if results.is_empty() { self } else { self.arrow_types(results) }
    }

    /// Writes a dialect type without `!dialect.mnemonic`, unless it has an alias or nothing else.
    pub fn stripped_type(&mut self, ty: Type) -> &mut Self {
        match *ty.kind() {
            TypeKind::Dialect { def, params }
                if self.refer_to(ty, Usage::Plain) || self.stripped_body(def, params) =>
            {
                self
            }
            _ => self.ty(ty),
        }
    }

    fn spell_and_cache_type(&mut self, ty: Type) -> &mut Self {
        let start = self.out.len();
        let outer_used_state = self.used_state.replace(ty.may_have_alias());
        self.spell_type(ty);
        let text = &self.out[start..];
        if !self.used_state.get() && text.len() <= LONGEST_CACHED_TEXT {
            ty.cached_text().get_or_init(|| text.into());
        }
        *self.used_state.get_mut() |= outer_used_state;
        self
    }

    /// Writes the outermost level of a type itself, never its alias.
    pub(super) fn spell_type(&mut self, ty: Type) -> &mut Self {
        match *ty.kind() {
            TypeKind::Integer { width, signedness: Signedness::Signless } => self.text("i").int(width),
            TypeKind::Integer { width, signedness: Signedness::Signed } => self.text("si").int(width),
            TypeKind::Integer { width, signedness: Signedness::Unsigned } => self.text("ui").int(width),
            TypeKind::Index => self.text("index"),
            TypeKind::Float(format) => self.text(format.name()),
            TypeKind::None => self.text("none"),
            TypeKind::Complex(part) => self.text("complex<").ty(part).text(">"),
            TypeKind::Tuple(elements) => self.text("tuple<").types(elements).text(">"),
            TypeKind::Function { inputs, results } => self.function_type(inputs, results),
            TypeKind::Vector { shape, scalable, element } => {
                self.text("vector<");
                for (&size, &scalable) in shape.iter().zip(scalable) {
                    if scalable { self.text("[").size(size).text("]") } else { self.size(size) }.text("x");
                }
                self.ty(element).text(">")
            }
            TypeKind::Tensor { shape, element, encoding } => self
                .text("tensor<")
                .dimensions(shape)
                .ty(element)
                .next_part(encoding, TypeSuffix::Always)
                .text(">"),
            TypeKind::UnrankedTensor { element } => self.text("tensor<*x").ty(element).text(">"),
            TypeKind::MemRef { shape, element, layout, space } => {
                self.text("memref<").dimensions(shape).ty(element);
                self.next_part(layout, TypeSuffix::UnlessDefault)
                    .next_part(space, TypeSuffix::UnlessDefault)
                    .text(">")
            }
            TypeKind::UnrankedMemRef { element, space } => {
                self.text("memref<*x").ty(element).next_part(space, TypeSuffix::UnlessDefault).text(">")
            }
            TypeKind::Opaque { dialect, data } => {
                self.dialect_symbol("!", dialect.bytes(), |printer| _ = printer.bytes(data))
            }
            TypeKind::Dialect { def, params } => {
                self.dialect_symbol("!", def.dialect.as_bytes(), |printer| {
                    def.print_body(params, printer.text(def.mnemonic));
                })
            }
        }
    }

    /// Writes each size followed by `x`.
    fn dimensions(&mut self, shape: &[i64]) -> &mut Self {
        shape.iter().fold(self, |printer, &size| printer.size(size).text("x"))
    }

    fn next_part(&mut self, part: Option<Attr>, suffix: TypeSuffix) -> &mut Self {
        match part {
            Some(part) => self.text(", ").attr_with(part, suffix),
            None => self,
        }
    }
}
