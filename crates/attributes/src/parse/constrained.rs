//! Attributes in the short forms that assembly formats allow.

use terrace_source::{Diagnostic, Result};

use super::Parser;
use crate::{Attr, AttrConstraint, AttrForm, Type};

impl Parser<'_> {
    /// Reads an attribute in the form that `constraint` gives it, and checks that it is accepted.
    pub fn constrained(&mut self, constraint: &AttrConstraint) -> Result<Attr> {
        let start = self.offset();
        let attr = match constraint.form {
            AttrForm::Any | AttrForm::Unit => self.optional_attr()?,
            AttrForm::Typed(ty) => self.any_attr(Some(ty))?,
            AttrForm::SymbolName => Some(self.symbol()?.attr()),
            AttrForm::DenseArray(_) if self.peek() == b'#' => Some(self.attr()?),
            AttrForm::DenseArray(element) => Some(self.stripped_dense_array(element)?),
            AttrForm::Enum(def) => Some(def.parse_attr(self)?),
            AttrForm::Dialect(def) => Some(self.stripped_attr(def)?),
            AttrForm::Custom { parse, .. } => parse(self)?,
        };
        match attr {
            Some(attr) => self.accepted(attr, constraint, start),
            None => Err(self.expected(constraint.summary)),
        }
    }

    /// Reads an attribute as [`constrained`](Self::constrained) does, if one starts here.
    pub fn optional_constrained(&mut self, constraint: &AttrConstraint) -> Result<Option<Attr>> {
        let (start, next) = (self.offset(), self.peek());
        let is_present = match constraint.form {
            AttrForm::Any => return self.optional_in_full(constraint),
            AttrForm::Custom { parse, .. } => {
                return parse(self)?.map(|attr| self.accepted(attr, constraint, start)).transpose();
            }
            AttrForm::Typed(ty) if ty == Type::NONE => matches!(next, b'"' | b'#'),
            AttrForm::Typed(ty) if ty.is_shaped() => next == b'#' || self.at("dense"),
            AttrForm::Typed(_) => next == b'#' || self.at_number() || self.at("true") || self.at("false"),
            AttrForm::Unit => self.at("unit"),
            AttrForm::SymbolName => next == b'@',
            AttrForm::DenseArray(_) => next == b'[',
            AttrForm::Enum(def) => def.starts(self),
            AttrForm::Dialect(def) => next == b'#' || def.body_starts(self),
        };
        if is_present { self.constrained(constraint).map(Some) } else { Ok(None) }
    }

    /// A bracket or `loc` may also start what follows an absent attribute: operands, a dictionary, a
    /// region or a location. Such text counts as the attribute only if the constraint accepts it.
    fn optional_in_full(&mut self, constraint: &AttrConstraint) -> Result<Option<Attr>> {
        let (before, next) = (self.cursor.clone(), self.peek());
        let is_ambiguous = matches!(next, b'(' | b'[' | b'{') || self.at("loc");
        let attr = self.optional_attr();
        if !is_ambiguous {
            return attr?.map(|attr| self.accepted(attr, constraint, before.offset())).transpose();
        }
        match attr {
            Ok(Some(attr)) if (constraint.accepts)(attr) => Ok(Some(attr)),
            Err(error) if next == b'[' && (constraint.accepts)(Attr::EMPTY_ARRAY) => Err(error),
            _ => {
                self.cursor = before;
                Ok(None)
            }
        }
    }

    #[inline]
    fn accepted(&self, attr: Attr, constraint: &AttrConstraint, start: u32) -> Result<Attr> {
        if (constraint.accepts)(attr) { Ok(attr) } else { Err(self.unaccepted(attr, constraint, start)) }
    }

    #[cold]
    fn unaccepted(&self, attr: Attr, constraint: &AttrConstraint, start: u32) -> Diagnostic {
        self.error_at(start, format!("expected {}, found '{attr}'", constraint.summary))
    }
}
