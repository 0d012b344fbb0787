//! The `enums!` macro.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Ident, LitInt, LitStr, Result, Token};

use crate::declaration::{Declaration, Declarations};
use crate::names::{identifier, pascal_case, snake_case};
use crate::parametric::format::{Format, Parameter};

const CLAUSES: &[&str] = &["cases", "flags", "separator", "quoted", "storage", "summary", "format"];

/// A case's name in MLIR: an identifier or a string.
struct Spelling {
    text: String,
    span: Span,
}

impl Parse for Spelling {
    fn parse(input: ParseStream) -> Result<Self> {
        let span = input.span();
        let text = match input.parse::<Option<LitStr>>()? {
            Some(string) => string.value(),
            None => input.call(Ident::parse_any)?.unraw().to_string(),
        };
        Ok(Self { text, span })
    }
}

/// One side of a `|` in the value of a case.
enum Term {
    Number(u64),
    Case(Spelling),
}

impl Parse for Term {
    fn parse(input: ParseStream) -> Result<Self> {
        match input.parse::<Option<LitInt>>()? {
            Some(number) => number.base10_parse().map(Self::Number),
            None => input.parse().map(Self::Case),
        }
    }
}

/// `spelling as Name = value`
struct WrittenCase {
    attributes: Vec<Attribute>,
    spelling: Spelling,
    name: Option<Ident>,
    value: Option<Punctuated<Term, Token![|]>>,
}

impl Parse for WrittenCase {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let spelling = input.parse()?;
        let name = input.parse::<Option<Token![as]>>()?.map(|_| input.parse()).transpose()?;
        let value = input.parse::<Option<Token![=]>>()?.map(|_| Punctuated::parse_separated_nonempty(input));
        Ok(Self { attributes, spelling, name, value: value.transpose()? })
    }
}

struct Case {
    docs: TokenStream,
    spelling: String,
    name: Ident,
    value: u64,
}

/// Gives each case its value and its Rust name.
fn resolve(written: Vec<WrittenCase>, are_flags: bool, width: u32) -> Result<Vec<Case>> {
    let mut cases = Vec::<Case>::new();
    for WrittenCase { attributes, spelling: Spelling { text: spelling, span }, name, value } in written {
        let term_value = |term: &Term| match term {
            Term::Number(number) => Ok(u128::from(*number)),
            Term::Case(wanted) => (cases.iter().find(|case| case.spelling == wanted.text))
                .map(|case| u128::from(case.value))
                .ok_or_else(|| Error::new(wanted.span, "no earlier case has this name")),
        };
        let earlier = || cases.iter().map(|case| u128::from(case.value));
        let value = match value {
            Some(terms) => {
                terms.iter().try_fold(0, |value, term| term_value(term).map(|bits| value | bits))?
            }
            None if are_flags => (earlier().max().unwrap_or(0) + 1).next_power_of_two(),
            None => earlier().next_back().map_or(0, |last| last + 1),
        };
        if value >> width != 0 {
            return Err(Error::new(span, format!("the value {value} does not fit in i{width}")));
        }
        if cases.iter().any(|case| case.spelling == spelling) {
            return Err(Error::new(span, "this case is declared twice"));
        }
        if !are_flags && earlier().any(|earlier| earlier == value) {
            return Err(Error::new(span, format!("an earlier case has the value {value}")));
        }
        let derived = if are_flags { snake_case(&spelling).to_uppercase() } else { pascal_case(&spelling) };
        let Some(name) = name.or_else(|| identifier(&derived, span)) else {
            return Err(Error::new(span, "this case needs a Rust name: add `as Name`"));
        };
        let doc = attributes.is_empty().then(|| format!("`{spelling}`")).into_iter();
        let docs = quote!(#(#attributes)* #(#[doc = #doc])*);
        cases.push(Case { docs, spelling, name, value: value as u64 });
    }
    Ok(cases)
}

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let declarations: Declarations = syn::parse2(input)?;
    let mut expansion = declarations.list("ENUM_ATTRIBUTES");
    for item in &declarations.items {
        expansion.extend(expand_enum(&declarations.dialect, item)?);
    }
    Ok(expansion)
}

fn storage_width(item: &Declaration) -> Result<u32> {
    let Some(storage) = item.clause::<Ident>("storage")? else { return Ok(32) };
    ([8, 16, 32, 64].into_iter().find(|width| storage == format!("i{width}")))
        .ok_or_else(|| Error::new(storage.span(), "the storage is i8, i16, i32 or i64"))
}

/// The separator of a set of flags, or `None` for a plain enum.
fn separator(item: &Declaration) -> Result<Option<String>> {
    if item.span_of("cases").is_some() == item.span_of("flags").is_some() {
        return Err(Error::new(item.name.span(), "an enum has either `cases(...)` or `flags(...)`"));
    }
    if item.span_of("flags").is_none() {
        let misplaced = item.span_of("separator").or(item.span_of("quoted"));
        return misplaced.map_or(Ok(None), |span| Err(Error::new(span, "only flags have this clause")));
    }
    match item.clause::<LitStr>("separator")? {
        Some(text) if matches!(text.value().trim_matches(' '), "," | "|") => Ok(Some(text.value())),
        Some(text) => Err(Error::new(text.span(), "the separator is a comma or a bar, with any spaces")),
        None => Ok(Some("|".to_owned())),
    }
}

fn expand_enum(dialect: &LitStr, item: &Declaration) -> Result<TokenStream> {
    item.allow_only(CLAUSES)?;
    let name = &item.name;
    let (width, separator) = (storage_width(item)?, separator(item)?);
    let are_flags = separator.is_some();
    let cases = resolve(item.clause_list(if are_flags { "flags" } else { "cases" })?, are_flags, width)?;
    if cases.is_empty() {
        return Err(Error::new(name.span(), "an enum needs at least one case"));
    }
    let summary = item.clause::<LitStr>("summary")?.map_or(format!("a value of {name}"), |text| text.value());
    let quoted = item.clause_with("quoted", |_| Ok(()))?.is_some();

    let (rust_type, conversions) = if are_flags { flags_type(item, &cases) } else { enum_type(item, &cases) };
    let (wrapper, constraint, def_function) = match &item.mnemonic {
        Some(mnemonic) => {
            let summary = format!("a #{}.{} attribute", dialect.value(), mnemonic.value());
            let constraint = quote!(&terrace_api::AttrConstraint {
                summary: #summary,
                accepts: |attr| Self::def().attr_params(attr).is_some(),
                form: terrace_api::AttrForm::Dialect(Self::def()),
            });
            (quote!(Some(#name::def())), constraint, wrapper_def(dialect, mnemonic, item)?)
        }
        None => {
            if let Some(span) = item.span_of("format") {
                return Err(Error::new(span, "only an enum with a mnemonic has a format"));
            }
            let summary = format!("{summary}, stored as an i{width}");
            let bare = quote!(<terrace_api::constraints::Keyword<Self> as terrace_api::AttrSpec>::CONSTRAINT);
            (quote!(None), quote!(&terrace_api::AttrConstraint { summary: #summary, ..*#bare }), quote!())
        }
    };
    let separator = separator.map_or(quote!(None), |text| quote!(Some(#text)));
    let storage = format_ident!("I{width}");
    let spellings = cases.iter().map(|case| &case.spelling);
    let values = cases.iter().map(|case| Literal::u64_unsuffixed(case.value));
    Ok(quote! {
        #rust_type
        #def_function
        impl terrace_api::EnumSpec for #name {
            const SUMMARY: &'static str = #summary;
            const DEF: &'static terrace_api::EnumDef = {
                use terrace_api::EnumCase as Case;
                static DEF: terrace_api::EnumDef = terrace_api::EnumDef {
                    summary: #summary,
                    cases: &[#(Case { name: #spellings, value: #values }),*],
                    separator: #separator,
                    quoted: #quoted,
                    storage: terrace_api::Type::#storage,
                    wrapper: #wrapper,
                    cache: terrace_api::EnumCache::new(),
                };
                &DEF
            };
            #conversions
        }
        impl terrace_api::AttrSpec for #name {
            type Value = Self;
            type Input<'a> = Self;
            const CONSTRAINT: &'static terrace_api::AttrConstraint = #constraint;
            #[inline]
            fn read(attr: terrace_api::Attr) -> Self {
                terrace_api::EnumSpec::from_attr(attr).expect("the attribute is not a value of the enum")
            }
            #[inline]
            fn make(value: Self) -> terrace_api::Attr {
                terrace_api::EnumSpec::attr(value)
            }
        }
        impl ::core::fmt::Display for #name {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                formatter.pad(&<Self as terrace_api::EnumSpec>::DEF.spelling(terrace_api::EnumSpec::value(*self)))
            }
        }
    })
}

/// The Rust enum, and its conversions to and from a number.
fn enum_type(item: &Declaration, cases: &[Case]) -> (TokenStream, TokenStream) {
    let Declaration { attributes, name, .. } = item;
    let docs = cases.iter().map(|case| &case.docs);
    let names: Vec<&Ident> = cases.iter().map(|case| &case.name).collect();
    let values = cases.iter().map(|case| Literal::u64_unsuffixed(case.value));
    let rust_type = quote! {
        #(#attributes)*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(clippy::upper_case_acronyms, clippy::enum_variant_names)]
        pub enum #name { #(#docs #names = #values),* }
    };
    let conversions = quote! {
        #[inline]
        fn value(self) -> u64 {
            self as u64
        }
        #[inline]
        fn from_value(value: u64) -> Option<Self> {
            const ALL: &[#name] = &[#(#name::#names),*];
            <Self as terrace_api::EnumSpec>::DEF.position(value).map(|position| ALL[position])
        }
    };
    (rust_type, conversions)
}

/// The Rust struct of a set of flags, and its conversions to and from a number.
fn flags_type(item: &Declaration, cases: &[Case]) -> (TokenStream, TokenStream) {
    let Declaration { attributes, name, .. } = item;
    let constants = cases
        .iter()
        .map(|Case { docs, name, value, .. }| quote!(#docs pub const #name: Self = Self(#value);));
    let rust_type = quote! {
        #(#attributes)*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct #name(u64);
        impl #name {
            #(#constants)*
            /// Whether all of `flags` are set.
            pub const fn contains(self, flags: Self) -> bool {
                self.0 & flags.0 == flags.0
            }
        }
        impl ::core::ops::BitOr for #name {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
        impl ::core::ops::BitAnd for #name {
            type Output = Self;
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }
    };
    let conversions = quote! {
        #[inline]
        fn value(self) -> u64 {
            self.0
        }
        #[inline]
        fn from_value(value: u64) -> Option<Self> {
            <Self as terrace_api::EnumSpec>::DEF.is_valid(value).then_some(Self(value))
        }
    };
    (rust_type, conversions)
}

/// The function `def`, which gives the dialect attribute that wraps a value.
fn wrapper_def(dialect: &LitStr, mnemonic: &LitStr, item: &Declaration) -> Result<TokenStream> {
    let (name, doc) = (&item.name, item.doc());
    let format = Format::of(item, &[Parameter { name: "value".to_owned(), is_required: true }])?;
    Ok(quote! {
        impl #name {
            /// The definition of its attribute.
            pub const fn def() -> &'static terrace_api::ParametricDef {
                static DEF: terrace_api::ParametricDef = terrace_api::ParametricDef {
                    dialect: #dialect,
                    mnemonic: #mnemonic,
                    doc: #doc,
                    params: &[terrace_api::ParamDef {
                        name: "value",
                        constraint: <terrace_api::constraints::Keyword<#name> as terrace_api::AttrSpec>::CONSTRAINT,
                        presence: terrace_api::ParamPresence::Required,
                    }],
                    syntax: #format,
                    verify: None,
                    alias: None,
                    type_of: None,
                    interfaces: terrace_api::Interfaces::new(&[]),
                };
                &DEF
            }
        }
    })
}
