//! Checks the `format(...)` of a type or attribute, and turns it into a table.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Ident, LitStr, Result, Token, parenthesized, token};

use crate::declaration::{Declaration, is_keyword};

const PUNCTUATION: &[&str] =
    &["", " ", "<", ">", "(", ")", "[", "]", "{", "}", ",", ":", "=", "->", "?", "+", "-", "*", "|", "..."];

/// What a format needs to know of a parameter.
pub struct Parameter {
    pub name: String,
    pub is_required: bool,
}

/// A checked format. Its tokens are a `ParamSyntax`.
pub struct Format(Vec<Element>);

/// The counterpart of `ParamFormat`.
enum Element {
    Literal(String),
    Param(usize),
    Qualified(usize),
    List(Vec<Element>),
    Struct(Vec<Element>),
    Group { then: Vec<Element>, otherwise: Vec<Element>, anchor: usize },
}

impl Format {
    /// The format that `item` gives, or else the default one.
    pub fn of(item: &Declaration, parameters: &[Parameter]) -> Result<Self> {
        let mut reader = Reader { parameters, is_used: vec![false; parameters.len()], in_group: false };
        let Some(elements) = item.clause_with("format", |input| reader.unanchored(input))? else {
            let literal = |text: &str| Element::Literal(text.to_owned());
            let list = Element::List(reader.all_parameters(item.name.span())?);
            let bracketed = vec![literal("<"), list, literal(">")];
            return Ok(Self(if parameters.is_empty() { Vec::new() } else { bracketed }));
        };
        if let Some(unused) = reader.is_used.iter().position(|is_used| !is_used) {
            let message = format!("the format leaves out the parameter `{}`", parameters[unused].name);
            return Err(Error::new(item.span_of("format").unwrap_or(item.name.span()), message));
        }
        Ok(Self(elements))
    }
}

struct Reader<'a> {
    parameters: &'a [Parameter],
    is_used: Vec<bool>,
    in_group: bool,
}

/// The position of an element that is followed by `^`, and where that is written.
type Anchor = (usize, Span);

impl Reader<'_> {
    fn unanchored(&mut self, input: ParseStream) -> Result<Vec<Element>> {
        match self.sequence(input)? {
            (elements, None) => Ok(elements),
            (_, Some((_, span))) => {
                Err(Error::new(span, "`^` belongs in the first part of a group `(...)?`"))
            }
        }
    }

    fn sequence(&mut self, input: ParseStream) -> Result<(Vec<Element>, Option<Anchor>)> {
        let (mut elements, mut anchor) = (Vec::new(), None);
        while !input.is_empty() {
            let element = self.element(input)?;
            if let Some(caret) = input.parse::<Option<Token![^]>>()? {
                if matches!(element, Element::Literal(_) | Element::Group { .. }) {
                    return Err(Error::new(caret.span, "only parameters can anchor a group"));
                }
                if anchor.replace((elements.len(), caret.span)).is_some() {
                    return Err(Error::new(caret.span, "a group has one anchor"));
                }
            }
            elements.push(element);
        }
        Ok((elements, anchor))
    }

    fn element(&mut self, input: ParseStream) -> Result<Element> {
        if let Some(literal) = input.parse::<Option<LitStr>>()? {
            let text = literal.value();
            if !is_keyword(&text) && !PUNCTUATION.contains(&text.as_str()) {
                return Err(Error::new(literal.span(), "a literal is one keyword or one punctuation mark"));
            }
            return Ok(Element::Literal(text));
        }
        if input.peek(token::Paren) {
            return self.group(input);
        }
        if input.parse::<Option<Token![struct]>>()?.is_none() {
            return self.parameters(input);
        }
        let inside;
        parenthesized!(inside in input);
        let mut members = Vec::new();
        loop {
            match self.parameters(&inside)? {
                Element::List(all) => members.extend(all),
                member => members.push(member),
            }
            if inside.parse::<Option<Token![,]>>()?.is_none() || inside.is_empty() {
                return Ok(Element::Struct(members));
            }
        }
    }

    /// Reads `name`, `qualified(name)` or `params`.
    fn parameters(&mut self, input: ParseStream) -> Result<Element> {
        let name = input.call(Ident::parse_any)?.unraw();
        if name == "qualified" && input.peek(token::Paren) {
            let inside;
            parenthesized!(inside in input);
            return self.named(&inside.call(Ident::parse_any)?.unraw()).map(Element::Qualified);
        }
        if name == "params" && !self.parameters.iter().any(|parameter| name == parameter.name) {
            return self.all_parameters(name.span()).map(Element::List);
        }
        self.named(&name).map(Element::Param)
    }

    fn group(&mut self, input: ParseStream) -> Result<Element> {
        let inside;
        let span = parenthesized!(inside in input).span.join();
        let was_in_group = std::mem::replace(&mut self.in_group, true);
        let (then, anchor) = self.sequence(&inside)?;
        let mut otherwise = Vec::new();
        if input.parse::<Option<Token![:]>>()?.is_some() {
            let inside;
            parenthesized!(inside in input);
            otherwise = self.unanchored(&inside)?;
        }
        self.in_group = was_in_group;
        if input.parse::<Option<Token![?]>>()?.is_none() {
            return Err(Error::new(span, "a group ends with `?`; write a parenthesis of the text as \"(\""));
        }
        let (anchor, _) =
            anchor.ok_or_else(|| Error::new(span, "mark the parameter that decides with `^`"))?;
        Ok(Element::Group { then, otherwise, anchor })
    }

    fn all_parameters(&mut self, span: Span) -> Result<Vec<Element>> {
        (0..self.parameters.len()).map(|position| self.mention(position, span).map(Element::Param)).collect()
    }

    fn named(&mut self, name: &Ident) -> Result<usize> {
        match self.parameters.iter().position(|parameter| name == &parameter.name) {
            Some(position) => self.mention(position, name.span()),
            None => Err(Error::new(name.span(), format!("there is no parameter `{name}`"))),
        }
    }

    fn mention(&mut self, position: usize, span: Span) -> Result<usize> {
        let Parameter { name, is_required } = &self.parameters[position];
        if std::mem::replace(&mut self.is_used[position], true) {
            return Err(Error::new(span, format!("the format mentions `{name}` twice")));
        }
        if self.in_group && *is_required {
            return Err(Error::new(
                span,
                format!("`{name}` is in a group, so it needs `optional` or a default"),
            ));
        }
        Ok(position)
    }
}

impl ToTokens for Format {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let elements = &self.0;
        tokens.extend(quote!(terrace_api::ParamSyntax::Format(&[#(#elements),*])));
    }
}

impl ToTokens for Element {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let variant = match self {
            Self::Literal(text) => quote!(Literal(#text)),
            Self::Param(position) => quote!(Param(#position)),
            Self::Qualified(position) => quote!(Qualified(#position)),
            Self::List(members) => quote!(List(&[#(#members),*])),
            Self::Struct(members) => quote!(Struct(&[#(#members),*])),
            Self::Group { then, otherwise, anchor } => {
                quote!(Group { then: &[#(#then),*], otherwise: &[#(#otherwise),*], anchor: #anchor })
            }
        };
        tokens.extend(quote!(terrace_api::ParamFormat::#variant));
    }
}
