use terrace_ir::{Arity, AttrDef, Field, Presence, Traits, Type};
use terrace_source::{Diagnostic, Result, Tokens};

use super::{Element, Format};
use crate::OpParser;

impl Format {
    #[inline]
    pub(crate) fn read(&self, parser: &mut OpParser<'_>) -> Result {
        parser.elements(self.elements)
    }
}

/// Reading fields as a format would, for hand-written syntax too.
impl OpParser<'_> {
    fn elements(&mut self, elements: &[Element]) -> Result {
        elements.iter().try_for_each(|element| self.element(element))
    }

    #[inline]
    fn element(&mut self, element: &Element) -> Result {
        match *element {
            Element::Literal(text) => self.expect(text),
            Element::Blank(_) => Ok(()),
            Element::Field(field) => self.field(field),
            Element::QualifiedAttr(field) => self.field(field),
            Element::Flag(field) => {
                self.set_attr(field, terrace_ir::Attr::UNIT);
                Ok(())
            }
            Element::Types(&[field]) | Element::QualifiedTypes(&[field]) => self.field_types(field),
            Element::Types(fields) | Element::QualifiedTypes(fields) => {
                let (start, types) = (self.offset(), self.optional_types()?);
                self.distribute_types(fields, &types, start)
            }
            Element::FunctionalType(inputs, results) => self.functional_type(inputs, results),
            Element::AttrDict { keyword: false } => self.attr_dict(),
            Element::AttrDict { keyword: true } => self.attr_dict_with_keyword(),
            Element::Optional { then, otherwise, .. } => {
                if self.group(then)? {
                    Ok(())
                } else {
                    self.elements(otherwise)
                }
            }
            Element::Clauses(clauses) => self.clauses(clauses),
            Element::Custom(directive, fields) => (directive.parse)(self, fields),
        }
    }

    /// Reads an optional group, if its first element is there.
    #[inline]
    fn group(&mut self, elements: &[Element]) -> Result<bool> {
        let mut rest = elements.iter().skip_while(|element| matches!(element, Element::Blank(_)));
        let start = self.offset();
        match rest.next() {
            Some(Element::Literal(text)) => _ = self.eat(text),
            Some(&(Element::Field(field) | Element::QualifiedAttr(field))) => self.optional_field(field)?,
            Some(other) => self.element(other)?,
            None => {}
        }
        if self.offset() == start {
            return Ok(false);
        }
        rest.try_for_each(|element| self.element(element)).map(|()| true)
    }

    fn clauses(&mut self, clauses: &[Element]) -> Result {
        let mut seen = 0u64;
        'next: loop {
            for (position, clause) in clauses.iter().enumerate() {
                let (Element::Optional { then, .. }, start) = (clause, self.offset()) else { continue };
                if self.group(then)? {
                    if seen & 1 << position != 0 {
                        return Err(self.error_at(start, "this clause is given twice"));
                    }
                    seen |= 1 << position;
                    continue 'next;
                }
            }
            return Ok(());
        }
    }

    /// Reads a group of operands, an attribute, regions or successors. What is optional may be absent.
    #[inline]
    pub fn field(&mut self, field: Field) -> Result {
        let signature = self.def().signature;
        match field {
            Field::Operands(_) if signature.operands[field.index()].arity == Arity::Single => {
                let operand = self.operand()?;
                self.set_operands(field, &[operand]);
                Ok(())
            }
            Field::Attribute(_) => {
                let def = &signature.attributes[field.index()];
                if matches!(def.presence, Presence::Optional) {
                    return self.optional_field(field);
                }
                let value = self.constrained(def.constraint).map_err(|error| in_attribute(error, def))?;
                self.set_attr(field, value);
                Ok(())
            }
            Field::Regions(_) if !signature.regions[field.index()].is_variadic => self.format_region(field),
            Field::Successors(_) if !signature.successors[field.index()].is_variadic => self.successor(),
            _ => self.optional_field(field),
        }
    }

    /// [`OpParser::field`], if the field starts here.
    pub fn optional_field(&mut self, field: Field) -> Result {
        let signature = self.def().signature;
        match (field, self.peek()) {
            (Field::Attribute(_), _) => {
                let def = &signature.attributes[field.index()];
                if let Some(value) =
                    self.optional_constrained(def.constraint).map_err(|error| in_attribute(error, def))?
                {
                    self.set_attr(field, value);
                }
            }
            (Field::Operands(_), next) => match signature.operands[field.index()].arity {
                Arity::Nested(_) => {
                    let mut lists = Vec::new();
                    if next == b'(' {
                        self.separated(|p| p.operands_between("(", ")").map(|list| lists.push(list)))?;
                    }
                    self.set_operand_lists(field, &lists);
                }
                Arity::Variadic => {
                    let operands = self.operand_list()?;
                    self.set_operands(field, &operands);
                }
                Arity::Single | Arity::Optional if next == b'%' => {
                    let operand = self.operand()?;
                    self.set_operands(field, &[operand]);
                }
                Arity::Single | Arity::Optional => {}
            },
            (Field::Regions(_), b'{') if signature.regions[field.index()].is_variadic => {
                self.separated(|p| p.format_region(field))?;
            }
            (Field::Regions(_), b'{') => self.format_region(field)?,
            (Field::Successors(_), b'^') => self.separated(Self::successor)?,
            _ => {}
        }
        Ok(())
    }

    fn format_region(&mut self, field: Field) -> Result {
        let region = self.region(field, &[])?;
        if self.def().implicit_terminator.is_some() || self.def().has(Traits::SingleBlock) {
            self.ensure_terminator(region);
        }
        Ok(())
    }

    /// Reads the types of a group of operands or results: one, at most one, or a list.
    #[inline]
    pub fn field_types(&mut self, field: Field) -> Result {
        let group = self.def().signature.group(field).expect("only operands and results have types to read");
        match (group.arity, group.constraint.def) {
            (Arity::Single, def) => {
                let ty = match def {
                    Some(def) => self.stripped_type(def)?,
                    None => self.ty()?,
                };
                self.set_type(field, ty);
            }
            (Arity::Optional, _) => {
                let ty = self.optional_type()?;
                self.set_types(field, ty.as_slice());
            }
            (Arity::Variadic, _) => {
                let types = self.optional_types()?;
                self.set_types(field, &types);
            }
            (Arity::Nested(_), _) => {
                let mut types = Vec::new();
                if self.peek() == b'(' {
                    self.separated(|p| p.parenthesized_types().map(|list| types.extend(list)))?;
                }
                self.set_types(field, &types);
            }
        }
        Ok(())
    }

    /// Reads types with commas between them, or nothing if no type starts here.
    pub fn optional_types(&mut self) -> Result<terrace_ir::Types> {
        let mut types: terrace_ir::Types = self.optional_type()?.into_iter().collect();
        while !types.is_empty() && self.eat(",") {
            types.push(self.ty()?);
        }
        Ok(types)
    }

    /// Reads a function type, whose inputs and results are the types of these fields, in order.
    pub fn functional_type(&mut self, inputs: &[Field], results: &[Field]) -> Result {
        let start = self.offset();
        let (input_types, result_types) = self.function_type()?;
        self.distribute_types(inputs, &input_types, start)?;
        self.distribute_types(results, &result_types, start)
    }

    /// Divides `types` among fields. Operands take one each; a variable group of results takes what is spare.
    fn distribute_types(&mut self, fields: &[Field], types: &[Type], start: u32) -> Result {
        let signature = self.def().signature;
        let count = |p: &Self, field: Field| match field {
            Field::Operands(_) => Some(p.operands_so_far(field).len()),
            _ => signature.group(field).filter(|group| group.arity == Arity::Single).map(|_| 1),
        };
        let needed: usize = fields.iter().filter_map(|&field| count(self, field)).sum();
        let takes_more = fields.iter().any(|&field| count(self, field).is_none());
        if types.len() < needed || (types.len() > needed && !takes_more) {
            return Err(self.error_at(start, format!("expected {needed} types here, found {}", types.len())));
        }
        let (mut rest, mut spare) = (types, types.len() - needed);
        for &field in fields {
            let own;
            (own, rest) = rest.split_at(count(self, field).unwrap_or_else(|| std::mem::take(&mut spare)));
            self.set_types(field, own);
        }
        Ok(())
    }
}

/// Names the attribute in an error about its text, which does not show the name.
#[cold]
fn in_attribute(error: Diagnostic, def: &AttrDef) -> Diagnostic {
    error.prefixed(format_args!("attribute '{}': ", def.name))
}
