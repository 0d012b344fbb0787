//! Checks an assembly format, and turns it into a table of `terrace_api::Element`s.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, LitStr, Result, Token, token};

use super::signature::{Arity, Detail, Field, Kind, Name, Signature, each_item, in_parentheses};
use crate::declaration::is_keyword;

const PUNCTUATION: &[&str] =
    &["(", ")", "[", "]", "{", "}", "<", ">", ",", ":", "=", "->", "?", "+", "-", "*", "|", "..."];

/// The elements of the format in `input`, as a slice expression. `span` is that of the clause.
pub fn compile(signature: &Signature, input: ParseStream, span: Span) -> Result<TokenStream> {
    let unset = vec![false; signature.fields.len()];
    let mut checker = Checker { signature, shown: unset.clone(), typed: unset, has_dictionary: false };
    let elements = checker.sequence(input)?;
    if let Some(stray) = elements.iter().find(|element| element.is_anchor) {
        return Err(Error::new(stray.span, "`^` marks the anchor of an optional group, `( ... )?`"));
    }
    checker.check_complete(span)?;
    Ok(slice(&elements))
}

struct Element {
    table: TokenStream,
    span: Span,
    /// The fields that it shows, or whose types it shows.
    fields: Vec<usize>,
    is_anchor: bool,
}

fn slice(elements: &[Element]) -> TokenStream {
    let tables = elements.iter().map(|element| &element.table);
    quote!(&[#(terrace_api::Element::#tables),*])
}

struct Checker<'a> {
    signature: &'a Signature,
    shown: Vec<bool>,
    typed: Vec<bool>,
    has_dictionary: bool,
}

impl Checker<'_> {
    /// Reads elements to the end of `input`, or to a `|`.
    fn sequence(&mut self, input: ParseStream) -> Result<Vec<Element>> {
        let mut elements = Vec::new();
        while !input.is_empty() && !input.peek(Token![|]) {
            let span = input.span();
            let (table, fields) = self.element(input)?;
            elements.push(Element {
                table,
                span,
                fields,
                is_anchor: input.parse::<Option<Token![^]>>()?.is_some(),
            });
        }
        Ok(elements)
    }

    fn element(&mut self, input: ParseStream) -> Result<(TokenStream, Vec<usize>)> {
        if let Some(literal) = input.parse::<Option<LitStr>>()? {
            return Ok((literal_table(&literal)?, Vec::new()));
        }
        if input.peek(token::Paren) {
            return self.optional_group(input);
        }
        let Name(word) = input.parse()?;
        let has_arguments = input.peek(token::Paren);
        Ok(match word.to_string().as_str() {
            name @ ("attr_dict" | "attr_dict_with_keyword") => {
                let keyword = name != "attr_dict";
                self.has_dictionary = true;
                (quote!(AttrDict { keyword: #keyword }), Vec::new())
            }
            "type" if has_arguments => {
                let (list, fields) = in_parentheses(input, |input| self.typed_fields(input))?;
                (quote!(Types(#list)), fields)
            }
            "qualified" if has_arguments => in_parentheses(input, |input| self.qualified(input))?,
            "functional_type" if has_arguments => in_parentheses(input, |input| {
                let inputs = self.typed_side(input)?;
                input.parse::<Token![,]>()?;
                let results = self.typed_side(input)?;
                Ok((quote!(FunctionalType(#inputs, #results)), Vec::new()))
            })?,
            "custom" if has_arguments => in_parentheses(input, |input| self.custom(input))?,
            "clauses" if has_arguments => (in_parentheses(input, |input| self.clauses(input))?, Vec::new()),
            _ => {
                let position = self.show(&word)?;
                let reference = self.signature.fields[position].reference();
                (quote!(Field(#reference)), vec![position])
            }
        })
    }

    fn show(&mut self, name: &syn::Ident) -> Result<usize> {
        let position = self.signature.find(name)?;
        if self.signature.fields[position].kind == Kind::Results {
            return Err(Error::new(
                name.span(),
                format!("a result appears only through its type, `type({name})`"),
            ));
        }
        if std::mem::replace(&mut self.shown[position], true) {
            return Err(Error::new(name.span(), format!("`{name}` appears twice")));
        }
        Ok(position)
    }

    /// Reads names of operands and results, where `operands` and `results` stand for all of them.
    fn typed_fields(&mut self, input: ParseStream) -> Result<(TokenStream, Vec<usize>)> {
        let mut fields = Vec::new();
        each_item(input, |input| self.typed_name(input).map(|found| fields.extend(found)))?;
        Ok((self.signature.references(&fields), fields))
    }

    fn typed_name(&mut self, input: ParseStream) -> Result<Vec<usize>> {
        let Name(name) = input.parse()?;
        let all = &self.signature.fields;
        let of_kind = |kind| (0..all.len()).filter(|&position| all[position].kind == kind).collect();
        let fields: Vec<_> = match self.signature.find(&name) {
            Ok(position) if all[position].has_types() => vec![position],
            Ok(_) => return Err(Error::new(name.span(), "only operands and results have a `type`")),
            Err(_) if name == "operands" => of_kind(Kind::Operands),
            Err(_) if name == "results" => of_kind(Kind::Results),
            Err(error) => return Err(error),
        };
        fields.iter().for_each(|&position| self.typed[position] = true);
        Ok(fields)
    }

    /// Reads `name` or `(name, ...)`.
    fn typed_side(&mut self, input: ParseStream) -> Result<TokenStream> {
        if input.peek(token::Paren) {
            return Ok(in_parentheses(input, |input| self.typed_fields(input))?.0);
        }
        let fields = self.typed_name(input)?;
        Ok(self.signature.references(&fields))
    }

    fn qualified(&mut self, input: ParseStream) -> Result<(TokenStream, Vec<usize>)> {
        let Name(name) = input.parse()?;
        if input.is_empty() {
            let position = self.show(&name)?;
            let reference = self.signature.fields[position].reference();
            return Ok((quote!(QualifiedAttr(#reference)), vec![position]));
        }
        let (list, fields) = in_parentheses(input, |input| self.typed_fields(input))?;
        Ok((quote!(QualifiedTypes(#list)), fields))
    }

    /// Reads `DIRECTIVE, field, type(field), ref(field)`.
    fn custom(&mut self, input: ParseStream) -> Result<(TokenStream, Vec<usize>)> {
        let (directive, mut fields, mut own) = (input.parse::<Expr>()?, Vec::new(), Vec::new());
        input.parse::<Option<Token![,]>>()?;
        each_item(input, |input| {
            let Name(name) = input.parse()?;
            let found = match input.peek(token::Paren) {
                true if name == "type" => in_parentheses(input, |input| self.typed_name(input))?,
                true if name == "ref" => {
                    fields.push(self.signature.find(&in_parentheses(input, Name::parse)?.0)?);
                    return Ok(());
                }
                _ => vec![self.show(&name)?],
            };
            fields.extend(&found);
            own.extend(found);
            Ok(())
        })?;
        let list = self.signature.references(&fields);
        Ok((quote!(Custom(&#directive, #list)), own))
    }

    /// Reads `(elements)?` or `(elements) : (elements)?`.
    fn optional_group(&mut self, input: ParseStream) -> Result<(TokenStream, Vec<usize>)> {
        let span = input.span();
        let then = in_parentheses(input, |input| self.sequence(input))?;
        let otherwise = match input.parse::<Option<Token![:]>>()? {
            Some(_) => in_parentheses(input, |input| self.sequence(input))?,
            None => Vec::new(),
        };
        input.parse::<Token![?]>()?;
        let mut anchors = then.iter().filter(|element| element.is_anchor);
        let (Some(anchor), None) = (anchors.next(), anchors.next()) else {
            return Err(Error::new(span, "an optional group needs one anchor, marked with `^`"));
        };
        let anchors = anchor.fields.clone();
        if !anchors.iter().any(|&position| may_be_absent(&self.signature.fields[position])) {
            return Err(Error::new(anchor.span, "an anchor must be optional or variadic, or have a default"));
        }
        Ok((self.optional_table(then, &otherwise, &anchors), anchors))
    }

    /// Reads `"keyword" elements | "keyword" elements`.
    fn clauses(&mut self, input: ParseStream) -> Result<TokenStream> {
        let mut clauses = Vec::new();
        while !input.is_empty() {
            let elements = self.sequence(input)?;
            let anchors: Vec<_> = elements.iter().flat_map(|element| element.fields.clone()).collect();
            clauses.push(self.optional_table(elements, &[], &anchors));
            input.parse::<Option<Token![|]>>()?;
        }
        Ok(quote!(Clauses(&[#(terrace_api::Element::#clauses),*])))
    }

    fn optional_table(
        &self,
        mut then: Vec<Element>,
        otherwise: &[Element],
        anchors: &[usize],
    ) -> TokenStream {
        // A unit attribute that anchors a group is shown by the rest of the group.
        for element in then.iter_mut().skip(1) {
            if let [only] = element.fields[..]
                && anchors.contains(&only)
                && let field = &self.signature.fields[only]
                && field.is_flag()
            {
                let reference = field.reference();
                element.table = quote!(Flag(#reference));
            }
        }
        let (then, otherwise, anchors) = (slice(&then), slice(otherwise), self.signature.references(anchors));
        quote!(Optional { then: #then, otherwise: #otherwise, anchors: #anchors })
    }

    fn check_complete(&self, span: Span) -> Result<()> {
        if !self.has_dictionary {
            return Err(Error::new(span, "a format needs `attr_dict` or `attr_dict_with_keyword`"));
        }
        let fields = &self.signature.fields;
        let is_given = |(field, &typed): (&Field, _)| (typed || field.kind == Kind::Attribute).then_some(());
        let mut known: Vec<_> = fields.iter().zip(&self.typed).map(is_given).collect();
        self.signature.propagate(&mut known, |_| true, |_, _| ());
        for ((field, shown), known) in fields.iter().zip(&self.shown).zip(known) {
            let name = &field.name;
            if !shown && !matches!(field.kind, Kind::Results | Kind::Attribute) {
                return Err(Error::new(name.span(), format!("`{name}` does not appear in the format")));
            }
            let is_inferred = field.kind == Kind::Results && self.signature.infer.is_some();
            if field.has_types() && known.is_none() && !is_inferred {
                let advice = format!(
                    "add `type({name})` to the format, or tie it to another with `same_type` or `derive`"
                );
                return Err(Error::new(
                    name.span(),
                    format!("the type of `{name}` cannot be inferred: {advice}"),
                ));
            }
        }
        Ok(())
    }
}

fn may_be_absent(field: &Field) -> bool {
    field.arity != Arity::Single
        || matches!(field.detail, Detail::Attribute { default: Some(_), .. } | Detail::Blocks(_))
}

fn literal_table(literal: &LitStr) -> Result<TokenStream> {
    match literal.value().as_str() {
        "" | " " | "\n" => Ok(quote!(Blank(#literal))),
        text if is_keyword(text) || PUNCTUATION.contains(&text) => Ok(quote!(Literal(#literal))),
        _ => Err(Error::new(literal.span(), "a literal is one keyword or one punctuation mark")),
    }
}
