//! The engine that reads and writes parameters as a table of format elements describes.

use terrace_source::{Result, did_you_mean};

use super::{AttrForm, ParametricDef, Params, Spacing};
use crate::{Attr, AttrPrinter, Parser};

/// One element of the format of a [`ParametricDef`]. Numbers are positions in its parameters.
#[derive(Clone, Copy, Debug)]
pub enum ParamFormat {
    /// A keyword or punctuation. `""` drops the next space, and `" "` forces one.
    Literal(&'static str),
    /// A parameter, in the short form of its constraint.
    Param(usize),
    /// A parameter, in full.
    Qualified(usize),
    /// Parameters with commas between them. Optional ones at the end may be left out.
    List(&'static [ParamFormat]),
    /// Parameters as `name = value`, read in any order.
    Struct(&'static [ParamFormat]),
    /// Elements that are there only if a parameter is.
    Group {
        /// What is written if the anchor is present. The first element tells the reader so.
        then: &'static [ParamFormat],
        /// What is written if it is not.
        otherwise: &'static [ParamFormat],
        /// The position in `then` of the element whose parameters decide.
        anchor: usize,
    },
}

impl ParamFormat {
    /// The position of the parameter, if this element is a single one.
    fn position(&self) -> Option<usize> {
        match *self {
            Self::Param(position) | Self::Qualified(position) => Some(position),
            _ => None,
        }
    }
}

/// Whether the next token is one that can only follow a parameter.
pub(super) fn at_closer(parser: &Parser<'_>) -> bool {
    matches!(parser.peek(), b'>' | b')' | b']' | b'}' | b',' | 0)
}

impl ParametricDef {
    pub(super) fn parse_format(&self, format: &[ParamFormat], parser: &mut Parser<'_>) -> Result<Params> {
        let mut params = Params::from_elem(None, self.params.len());
        self.parse_elements(format, &mut params, parser)?;
        for (value, param) in params.iter_mut().zip(self.params) {
            *value = value.or_else(|| param.default());
        }
        Ok(params)
    }

    pub(super) fn format_starts(&self, format: &[ParamFormat], parser: &mut Parser<'_>) -> bool {
        match format {
            [] => false,
            [ParamFormat::Literal("" | " "), rest @ ..] => self.format_starts(rest, parser),
            [ParamFormat::Literal(text), ..] => parser.at(text),
            [ParamFormat::Param(position) | ParamFormat::Qualified(position), ..] => {
                match self.params[*position].constraint.form {
                    AttrForm::Enum(def) => def.starts(parser),
                    _ => !at_closer(parser),
                }
            }
            [ParamFormat::List(members), ..] => self.format_starts(members, parser),
            [ParamFormat::Struct(members), ..] => {
                parser.peek_keyword().is_some_and(|key| self.member_named(members, key).is_some())
            }
            [ParamFormat::Group { then, otherwise, .. }, rest @ ..] => {
                let alternative = if otherwise.is_empty() { rest } else { otherwise };
                self.format_starts(then, parser) || self.format_starts(alternative, parser)
            }
        }
    }

    fn parse_elements(
        &self,
        format: &[ParamFormat],
        params: &mut [Option<Attr>],
        parser: &mut Parser<'_>,
    ) -> Result {
        for element in format {
            match *element {
                ParamFormat::Literal("" | " ") => {}
                ParamFormat::Literal(text) => parser.expect(text)?,
                ParamFormat::Param(position) | ParamFormat::Qualified(position) => {
                    params[position] =
                        self.parse_param(element, self.params[position].is_required(), parser)?;
                }
                ParamFormat::List(members) => self.parse_list(members, params, parser)?,
                ParamFormat::Struct(members) => self.parse_struct(members, params, parser)?,
                ParamFormat::Group { then, otherwise, anchor } => {
                    if !self.parse_group(then, anchor, params, parser)? {
                        self.parse_elements(otherwise, params, parser)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Reads the elements of an optional group, and tells whether it is there.
    fn parse_group(
        &self,
        elements: &[ParamFormat],
        anchor: usize,
        params: &mut [Option<Attr>],
        parser: &mut Parser<'_>,
    ) -> Result<bool> {
        let start = parser.offset();
        for (index, element) in elements.iter().enumerate() {
            let is_open = parser.offset() != start;
            match *element {
                ParamFormat::Literal("" | " ") => continue,
                ParamFormat::Literal(text) if !is_open => _ = parser.eat(text),
                ParamFormat::Param(position) | ParamFormat::Qualified(position)
                    if is_open && index == anchor =>
                {
                    params[position] = match self.params[position].constraint.form {
                        AttrForm::Unit => Some(Attr::UNIT),
                        _ => self.parse_param(element, true, parser)?,
                    };
                }
                _ => self.parse_elements(&elements[index..=index], params, parser)?,
            }
            if parser.offset() == start {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn parse_param(
        &self,
        element: &ParamFormat,
        required: bool,
        parser: &mut Parser<'_>,
    ) -> Result<Option<Attr>> {
        let Some(position) = element.position() else { return Ok(None) };
        let constraint = self.params[position].constraint;
        match (element, required) {
            (_, false) if at_closer(parser) => Ok(None),
            (ParamFormat::Qualified(_), true) => parser.attr().map(Some),
            (ParamFormat::Qualified(_), false) => parser.optional_attr(),
            (_, true) => parser.constrained(constraint).map(Some),
            (_, false) => parser.optional_constrained(constraint),
        }
    }

    fn parse_list(
        &self,
        members: &[ParamFormat],
        params: &mut [Option<Attr>],
        parser: &mut Parser<'_>,
    ) -> Result {
        for (index, member) in members.iter().enumerate() {
            let Some(position) = member.position() else { continue };
            let more_required = members[index..].iter().any(|member| self.is_required(member));
            if index > 0 && !parser.eat(",") {
                return if more_required { parser.expect(",") } else { Ok(()) };
            }
            params[position] = self.parse_param(member, more_required || index > 0, parser)?;
            if params[position].is_none() {
                break;
            }
        }
        Ok(())
    }

    fn parse_struct(
        &self,
        members: &[ParamFormat],
        params: &mut [Option<Attr>],
        parser: &mut Parser<'_>,
    ) -> Result {
        let listed = || members.iter().filter_map(ParamFormat::position);
        let mut unread = members.len();
        let mut more = parser.peek_keyword().is_some();
        while more {
            let start = parser.offset();
            let key = parser.keyword()?;
            let Some((member, position)) = self.member_named(members, key) else {
                let advice = did_you_mean(key, listed().map(|position| self.params[position].name));
                return Err(parser.error_at(start, format!("'{self}' has no parameter '{key}'{advice}")));
            };
            if params[position].is_some() {
                return Err(parser.error_at(start, format!("parameter '{key}' is given twice")));
            }
            parser.expect("=")?;
            params[position] = self.parse_param(member, true, parser)?;
            unread -= 1;
            // A comma after the last member belongs to the rest of the format.
            more = unread > 0 && parser.eat(",");
        }
        match listed().find(|&position| params[position].is_none() && self.params[position].is_required()) {
            Some(missing) => {
                Err(parser.error(format!("'{self}' needs a value for '{}'", self.params[missing].name)))
            }
            None => Ok(()),
        }
    }

    fn member_named<'a>(&self, members: &'a [ParamFormat], name: &str) -> Option<(&'a ParamFormat, usize)> {
        let mut positioned = members.iter().filter_map(|member| Some((member, member.position()?)));
        positioned.find(|&(_, position)| self.params[position].name == name)
    }

    fn is_required(&self, member: &ParamFormat) -> bool {
        member.position().is_some_and(|position| self.params[position].is_required())
    }

    pub(super) fn print_format(
        &self,
        format: &[ParamFormat],
        params: &[Option<Attr>],
        spacing: &mut Spacing,
        printer: &mut AttrPrinter<'_>,
    ) {
        for element in format {
            match *element {
                ParamFormat::Literal(text) => {
                    if spacing.literal(text) {
                        printer.out.push(b' ');
                    }
                    printer.text(text);
                }
                ParamFormat::Param(_) | ParamFormat::Qualified(_) => {
                    self.print_members(std::slice::from_ref(element), false, params, spacing, printer);
                }
                ParamFormat::List(members) => self.print_members(members, false, params, spacing, printer),
                ParamFormat::Struct(members) => self.print_members(members, true, params, spacing, printer),
                ParamFormat::Group { then, otherwise, anchor } if self.is_shown(&then[anchor], params) => {
                    let inside = &mut spacing.clone();
                    let is_flag =
                        |position: usize| matches!(self.params[position].constraint.form, AttrForm::Unit);
                    let silent = usize::from(anchor > 0 && then[anchor].position().is_some_and(is_flag));
                    self.print_format(&then[..anchor], params, inside, printer);
                    self.print_format(&then[anchor + silent..], params, inside, printer);
                    // What follows a group is spaced as if the group were absent.
                    step_over(otherwise, spacing);
                }
                ParamFormat::Group { otherwise, .. } => {
                    self.print_format(otherwise, params, spacing, printer)
                }
            }
        }
    }

    fn print_members(
        &self,
        members: &[ParamFormat],
        keyed: bool,
        params: &[Option<Attr>],
        spacing: &mut Spacing,
        printer: &mut AttrPrinter<'_>,
    ) {
        let mut lead = if spacing.value() { " " } else { "" };
        // Without keys, a parameter is known by its place, so a default is spelled out if a later one follows.
        let last_shown = members.iter().rposition(|member| self.is_shown(member, params));
        for member in &members[..last_shown.map_or(0, |last| last + 1)] {
            let Some(position) = member.position() else { continue };
            let Some(&Some(value)) = params.get(position) else { continue };
            if keyed && !self.is_shown(member, params) {
                continue;
            }
            let param = &self.params[position];
            printer.text(std::mem::replace(&mut lead, ", "));
            if keyed {
                printer.text(param.name).text(" = ");
            }
            match member {
                ParamFormat::Qualified(_) => printer.attr(value),
                _ => printer.constrained(value, param.constraint),
            };
        }
    }

    /// Whether an element has a parameter that is present and differs from its default.
    fn is_shown(&self, element: &ParamFormat, params: &[Option<Attr>]) -> bool {
        match *element {
            ParamFormat::Param(position) | ParamFormat::Qualified(position) => params
                .get(position)
                .is_some_and(|&value| value.is_some() && value != self.params[position].default()),
            ParamFormat::List(members) | ParamFormat::Struct(members) => {
                members.iter().any(|member| self.is_shown(member, params))
            }
            ParamFormat::Literal(_) | ParamFormat::Group { .. } => false,
        }
    }
}

/// Advances `spacing` as printing `format` would.
fn step_over(format: &[ParamFormat], spacing: &mut Spacing) {
    for element in format {
        match element {
            ParamFormat::Literal(text) => _ = spacing.literal(text),
            ParamFormat::Group { otherwise, .. } => step_over(otherwise, spacing),
            _ => _ = spacing.value(),
        }
    }
}
