//! The outline that the declaration macros share: `dialect "d"; Name = "mnemonic" { clause(...) ... } ...`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Expr, ExprLit, Ident, Lit, LitStr, Result, Token, braced, parenthesized, token};

syn::custom_keyword!(dialect);

/// The whole input of a macro.
pub struct Declarations {
    pub dialect: LitStr,
    /// The name for the constant that lists the definitions.
    list: Option<Ident>,
    pub items: Vec<Declaration>,
}

pub struct Declaration {
    pub attributes: Vec<Attribute>,
    pub name: Ident,
    pub mnemonic: Option<LitStr>,
    clauses: Vec<(Ident, TokenStream)>,
}

impl Parse for Declarations {
    fn parse(input: ParseStream) -> Result<Self> {
        input.parse::<dialect>()?;
        let dialect = input.parse()?;
        let list = input.parse::<Option<Token![as]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Token![;]>()?;
        let mut items = Vec::<Declaration>::new();
        while !input.is_empty() {
            let item: Declaration = input.parse()?;
            if let Some(mnemonic) = &item.mnemonic
                && items
                    .iter()
                    .filter_map(|item| item.mnemonic.as_ref())
                    .any(|used| used.value() == mnemonic.value())
            {
                return Err(Error::new(mnemonic.span(), "this mnemonic is declared twice"));
            }
            items.push(item);
        }
        Ok(Self { dialect, list, items })
    }
}

impl Declarations {
    /// The name of the item that lists the definitions.
    pub fn list_name(&self, default_name: &str) -> Ident {
        self.list.clone().unwrap_or_else(|| Ident::new(default_name, Span::call_site()))
    }

    /// The constant that lists the definition of each item that has a mnemonic.
    pub fn list(&self, default_name: &str) -> TokenStream {
        let name = self.list_name(default_name);
        let listed = self.items.iter().filter(|item| item.mnemonic.is_some()).map(|item| &item.name);
        quote! {
            /// The definitions to list in the dialect's table.
            pub const #name: &[&terrace_api::ParametricDef] = &[#(#listed::def()),*];
        }
    }
}

impl Parse for Declaration {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let name = input.parse()?;
        let mnemonic = input.parse::<Option<Token![=]>>()?.map(|_| input.parse::<LitStr>()).transpose()?;
        if let Some(mnemonic) = mnemonic.as_ref().filter(|mnemonic| !is_keyword(&mnemonic.value())) {
            return Err(Error::new(
                mnemonic.span(),
                "a mnemonic is made of letters, digits, `_`, `$` and `.`",
            ));
        }
        let body;
        braced!(body in input);
        let mut clauses = Vec::<(Ident, TokenStream)>::new();
        while !body.is_empty() {
            let keyword = body.call(Ident::parse_any)?;
            if clauses.iter().any(|(earlier, _)| *earlier == keyword) {
                return Err(Error::new(keyword.span(), format!("`{keyword}` is given twice")));
            }
            let mut arguments = TokenStream::new();
            if body.peek(token::Paren) {
                let inside;
                parenthesized!(inside in body);
                arguments = inside.parse()?;
            }
            clauses.push((keyword, arguments));
        }
        Ok(Self { attributes, name, mnemonic, clauses })
    }
}

impl Declaration {
    /// Rejects any clause that is not `known`.
    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        match self.clauses.iter().find(|(keyword, _)| !known.iter().any(|name| keyword == name)) {
            Some((unknown, _)) => Err(Error::new(
                unknown.span(),
                format!("`{unknown}` is not a clause here; the choices are {}", known.join(", ")),
            )),
            None => Ok(()),
        }
    }

    /// Where the clause is, if it is given.
    pub fn span_of(&self, name: &str) -> Option<Span> {
        self.clauses.iter().find(|(keyword, _)| keyword == name).map(|(keyword, _)| keyword.span())
    }

    /// The arguments of a clause, if it is given, as `parser` reads them.
    pub fn clause_with<T>(
        &self,
        name: &str,
        parser: impl FnOnce(ParseStream) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some((keyword, arguments)) = self.clauses.iter().find(|(keyword, _)| keyword == name) else {
            return Ok(None);
        };
        // Parsing inside a group puts errors about a missing token at the clause, not at the whole macro.
        let group = quote::quote_spanned!(keyword.span()=> (#arguments));
        let parse_group = |input: ParseStream| {
            let inside;
            parenthesized!(inside in input);
            parser(&inside)
        };
        parse_group.parse2(group).map(Some)
    }

    /// The one argument of a clause.
    pub fn clause<T: Parse>(&self, name: &str) -> Result<Option<T>> {
        self.clause_with(name, T::parse)
    }

    /// The comma-separated arguments of a clause.
    pub fn clause_list<T: Parse>(&self, name: &str) -> Result<Vec<T>> {
        Ok(self
            .clause_with(name, Punctuated::<T, Token![,]>::parse_terminated)?
            .into_iter()
            .flatten()
            .collect())
    }

    /// The text of the doc comment.
    pub fn doc(&self) -> String {
        let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) if attribute.path().is_ident("doc") => {
                Some(text.value())
            }
            _ => None,
        };
        let lines: Vec<String> = self.attributes.iter().filter_map(line).collect();
        lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n")
    }
}

/// Whether MLIR reads `text` as one bare identifier.
pub fn is_keyword(text: &str) -> bool {
    text.starts_with(|first: char| first == '_' || first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_$.".contains(letter))
}
