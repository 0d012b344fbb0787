//! The clauses that list an op's parts and tie their types together.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Path, Result, Token, Type, parenthesized, parse_quote};

use super::private_name;
use crate::declaration::Declaration;
use crate::names::{identifier, snake_case};

pub const CLAUSES: &[&str] = &[
    "operands",
    "results",
    "attributes",
    "regions",
    "successors",
    "same_type",
    "same_types",
    "derive",
    "infer",
    "segments",
];

syn::custom_keyword!(optional);
syn::custom_keyword!(variadic);
syn::custom_keyword!(nested);
syn::custom_keyword!(exactly);

/// A name as MLIR spells it, which may be a keyword in Rust.
#[derive(Clone, PartialEq)]
pub struct Name(pub Ident);

impl Parse for Name {
    fn parse(input: ParseStream) -> Result<Self> {
        input.call(Ident::parse_any).map(Self)
    }
}

#[derive(Clone, PartialEq)]
pub enum Arity {
    Single,
    Optional,
    Variadic,
    Nested(Name),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Operands,
    Results,
    Attribute,
    Regions,
    Successors,
}

pub enum Detail {
    Values { constraint: Expr, is_exact: bool },
    Attribute { spec: Box<Type>, default: Option<Expr>, is_generated: bool },
    Blocks(Ident),
    None,
}

pub struct Field {
    pub name: Ident,
    pub kind: Kind,
    /// The position among the fields of its kind.
    pub index: u16,
    pub arity: Arity,
    pub detail: Detail,
}

impl Field {
    /// The `terrace_api::Field` that stands for it.
    pub fn reference(&self) -> TokenStream {
        let (index, variant) = (self.index, ["Operands", "Results", "Attribute", "Regions", "Successors"]);
        let variant = format_ident!("{}", variant[self.kind as usize]);
        quote!(terrace_api::Field::#variant(#index))
    }

    /// The name of its accessor and of its parameter in `build`.
    pub fn rust_name(&self) -> Ident {
        let name = snake_case(&self.name.to_string());
        identifier(&name, self.name.span()).unwrap_or_else(|| format_ident!("{name}_"))
    }

    pub fn has_types(&self) -> bool {
        matches!(self.kind, Kind::Operands | Kind::Results)
    }

    pub fn is_flag(&self) -> bool {
        matches!(&self.detail, Detail::Attribute { spec, .. } if is_unit(spec))
    }

    /// Whether it has a type to give to others, whatever the op.
    pub fn always_has_type(&self) -> bool {
        self.arity == Arity::Single
    }
}

fn is_unit(spec: &Type) -> bool {
    matches!(spec, Type::Path(spec) if spec.path.segments.last().is_some_and(|last| last.ident == "UnitAttr"))
}

/// A tie between types. Fields are positions in [`Signature::fields`].
pub enum Rule {
    Fixed(usize, Expr),
    Same(Vec<usize>),
    Pairwise(usize, usize),
    Derived { target: usize, function: Path, sources: Vec<usize> },
}

#[derive(Default)]
pub struct Signature {
    pub fields: Vec<Field>,
    pub rules: Vec<Rule>,
    pub infer: Option<Path>,
}

impl Signature {
    pub fn new(declaration: &Declaration) -> Result<Self> {
        let mut signature = Self { infer: declaration.clause("infer")?, ..Self::default() };
        let kinds = [Kind::Operands, Kind::Results, Kind::Attribute, Kind::Regions, Kind::Successors];
        for (clause, kind) in CLAUSES.iter().zip(kinds) {
            declaration
                .clause_with(clause, |input| each_item(input, |input| signature.field(input, kind)))?;
        }
        signature.add_size_attributes(declaration.clause("segments")?)?;
        for (position, field) in signature.fields.iter().enumerate() {
            if let Detail::Values { constraint, is_exact: true } = &field.detail {
                signature.rules.push(Rule::Fixed(position, constraint.clone()));
            }
        }
        let same = declaration.clause_with("same_type", |input| signature.lists(input))?;
        signature.rules.extend(same.into_iter().flatten().map(Rule::Same));
        for pair in
            declaration.clause_with("same_types", |input| signature.lists(input))?.into_iter().flatten()
        {
            let span = declaration.span_of("same_types").unwrap_or_else(Span::call_site);
            let &[first, second] = &pair[..] else {
                return Err(Error::new(span, "`same_types` ties exactly two lists"));
            };
            signature.rules.push(Rule::Pairwise(first, second));
        }
        declaration.clause_with("derive", |input| each_item(input, |input| signature.derivation(input)))?;
        Ok(signature)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.kind == kind)
    }

    /// The position of the field called `name`.
    pub fn find(&self, name: &Ident) -> Result<usize> {
        self.fields.iter().position(|field| field.name == *name).ok_or_else(|| {
            let known: Vec<_> = self.fields.iter().map(|field| field.name.to_string()).collect();
            Error::new(name.span(), format!("the op has no `{name}`; its fields are {}", known.join(", ")))
        })
    }

    pub fn references(&self, positions: &[usize]) -> TokenStream {
        let references = positions.iter().map(|&position| self.fields[position].reference());
        quote!(&[#(#references),*])
    }

    fn add(&mut self, name: Ident, kind: Kind, arity: Arity, detail: Detail) -> Result<()> {
        if self.find(&name).is_ok() {
            return Err(Error::new(name.span(), format!("`{name}` is declared twice")));
        }
        let is_list = matches!(kind, Kind::Regions | Kind::Successors);
        if is_list && self.of_kind(kind).any(|earlier| earlier.arity != Arity::Single) {
            return Err(Error::new(name.span(), "nothing may follow a variadic region or successor"));
        }
        let index = self.of_kind(kind).count() as u16;
        self.fields.push(Field { name, kind, index, arity, detail });
        Ok(())
    }

    /// Reads `name: arity Constraint = default`, as much of it as fields of this kind have.
    fn field(&mut self, input: ParseStream, kind: Kind) -> Result<()> {
        let Name(name) = input.parse()?;
        input.parse::<Option<Token![:]>>()?;
        let mut arity = if input.parse::<Option<optional>>()?.is_some() {
            Arity::Optional
        } else if input.parse::<Option<variadic>>()?.is_some() {
            Arity::Variadic
        } else if input.parse::<Option<nested>>()?.is_some() {
            Arity::Nested(in_parentheses(input, Name::parse)?)
        } else {
            Arity::Single
        };
        let detail = match kind {
            Kind::Operands | Kind::Results => match input.parse::<Option<exactly>>()? {
                Some(_) => Detail::Values { constraint: in_parentheses(input, Expr::parse)?, is_exact: true },
                None => Detail::Values { constraint: input.parse()?, is_exact: false },
            },
            Kind::Attribute => {
                let spec: Box<Type> = input.parse()?;
                if is_unit(&spec) {
                    arity = Arity::Optional;
                }
                let default = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
                Detail::Attribute { spec, default, is_generated: false }
            }
            Kind::Regions => {
                Detail::Blocks(input.parse::<Option<Ident>>()?.unwrap_or_else(|| parse_quote!(Any)))
            }
            Kind::Successors => Detail::None,
        };
        self.add(name, kind, arity, detail)
    }

    /// Adds the attributes that hold the lengths of groups, and of the lists in nested groups.
    fn add_size_attributes(&mut self, segments: Option<Ident>) -> Result<()> {
        if let Some(other) = segments.as_ref().filter(|&mode| mode != "sized" && mode != "equal") {
            return Err(Error::new(other.span(), "expected `sized` or `equal`"));
        }
        let mut names = Vec::new();
        for (kind, name) in [(Kind::Operands, "operandSegmentSizes"), (Kind::Results, "resultSegmentSizes")] {
            let is_ambiguous = self.of_kind(kind).filter(|field| field.arity != Arity::Single).count() > 1;
            if segments
                .as_ref()
                .map_or(is_ambiguous, |mode| mode == "sized" && (is_ambiguous || kind == Kind::Operands))
            {
                names.push(Ident::new(name, Span::call_site()));
            }
        }
        for field in &self.fields {
            if let Arity::Nested(Name(sizes)) = &field.arity {
                names.push(sizes.clone());
            }
        }
        names.into_iter().try_for_each(|name| {
            let spec = parse_quote!(terrace_api::constraints::I32Array);
            self.add(
                name,
                Kind::Attribute,
                Arity::Single,
                Detail::Attribute { spec, default: None, is_generated: true },
            )
        })
    }

    /// Reads `a, b`.
    pub fn names(&self, input: ParseStream) -> Result<Vec<usize>> {
        Punctuated::<Name, Token![,]>::parse_separated_nonempty(input)?
            .iter()
            .map(|name| self.find(&name.0))
            .collect()
    }

    /// Reads `a, b; c, d`.
    fn lists(&self, input: ParseStream) -> Result<Vec<Vec<usize>>> {
        let mut lists = vec![self.names(input)?];
        while input.parse::<Option<Token![;]>>()?.is_some() {
            lists.push(self.names(input)?);
        }
        Ok(lists)
    }

    /// Reads `target = function(source, ...)`.
    fn derivation(&mut self, input: ParseStream) -> Result<()> {
        let target = self.find(&input.parse::<Name>()?.0)?;
        input.parse::<Token![=]>()?;
        let function = input.parse()?;
        let sources = in_parentheses(input, |input| self.names(input))?;
        self.rules.push(Rule::Derived { target, function, sources });
        Ok(())
    }

    /// Completes `known`, which holds something for each field whose types are known, by the rules.
    ///
    /// `derive` makes that something for a field, given the rule and the fields that the rule reads.
    pub fn propagate<T>(
        &self,
        known: &mut [Option<T>],
        can_read: impl Fn(&Field) -> bool,
        derive: impl Fn(&Rule, &[&T]) -> T,
    ) {
        let next = |known: &[Option<T>]| {
            let readable =
                |&position: &usize| known[position].as_ref().filter(|_| can_read(&self.fields[position]));
            let unknown = |&position: &usize| known[position].is_none() && self.fields[position].has_types();
            self.rules.iter().find_map(|rule| {
                let (target, sources): (_, Vec<&T>) = match rule {
                    Rule::Fixed(target, _) => (*target, Vec::new()),
                    Rule::Same(fields) => {
                        (fields.iter().copied().find(unknown)?, vec![fields.iter().find_map(readable)?])
                    }
                    Rule::Pairwise(first, second) if unknown(first) => {
                        (*first, vec![known[*second].as_ref()?])
                    }
                    Rule::Pairwise(first, second) => (*second, vec![known[*first].as_ref()?]),
                    Rule::Derived { target, sources, .. } => {
                        (*target, sources.iter().map(readable).collect::<Option<_>>()?)
                    }
                };
                unknown(&target).then(|| (target, derive(rule, &sources)))
            })
        };
        while let Some((target, found)) = next(known) {
            known[target] = Some(found);
        }
    }

    /// The `static` that describes the signature at run time.
    pub fn table(&self, owner: &Ident) -> TokenStream {
        let name = private_name(owner, "signature");
        let lists =
            [Kind::Operands, Kind::Results, Kind::Attribute, Kind::Regions, Kind::Successors].map(|kind| {
                let entries = self.of_kind(kind).map(|field| self.entry(field));
                quote!(&[#(#entries),*])
            });
        let rules = self.rules.iter().map(|rule| self.rule_entry(rule));
        quote!(static #name: terrace_api::Signature = terrace_api::Signature::new(#(#lists,)* &[#(#rules),*]);)
    }

    fn entry(&self, field: &Field) -> TokenStream {
        let (name, is_variadic) = (field.name.to_string(), field.arity == Arity::Variadic);
        match &field.detail {
            Detail::Values { constraint, is_exact } => {
                let arity = match &field.arity {
                    Arity::Single => quote!(Single),
                    Arity::Optional => quote!(Optional),
                    Arity::Variadic => quote!(Variadic),
                    Arity::Nested(sizes) => {
                        let sizes =
                            self.fields.iter().filter(|other| other.name == sizes.0).map(Field::reference);
                        quote!(Nested(#(#sizes)*))
                    }
                };
                let constraint =
                    if *is_exact { quote!(terrace_api::constraints::ANY_TYPE) } else { quote!(#constraint) };
                quote!(terrace_api::ValueDef { name: #name, arity: terrace_api::Arity::#arity, constraint: &#constraint })
            }
            Detail::Attribute { spec, default, .. } => {
                let spec = quote_spanned!(spec.span()=> <#spec as terrace_api::AttrSpec>);
                let presence = match (default, &field.arity) {
                    (None, Arity::Optional) => quote!(Optional),
                    (None, _) => quote!(Required),
                    (Some(default), Arity::Optional) => quote!(Implied(|| #spec::make(#default))),
                    (Some(default), _) => quote!(Defaulted(|| #spec::make(#default))),
                };
                quote!(terrace_api::AttrDef { name: #name, constraint: #spec::CONSTRAINT, presence: terrace_api::Presence::#presence })
            }
            Detail::Blocks(count) => {
                quote!(terrace_api::RegionDef { name: #name, is_variadic: #is_variadic, blocks: terrace_api::BlockCount::#count })
            }
            Detail::None => quote!(terrace_api::SuccessorDef { name: #name, is_variadic: #is_variadic }),
        }
    }

    fn rule_entry(&self, rule: &Rule) -> TokenStream {
        let reference = |position: &usize| self.fields[*position].reference();
        match rule {
            Rule::Fixed(field, ty) => {
                let field = reference(field);
                quote!(terrace_api::TypeRule::Fixed(#field, || terrace_api::Type::from(#ty)))
            }
            Rule::Same(fields) => {
                let fields = self.references(fields);
                quote!(terrace_api::TypeRule::Same(#fields))
            }
            Rule::Pairwise(first, second) => {
                let (first, second) = (reference(first), reference(second));
                quote!(terrace_api::TypeRule::Pairwise(#first, #second))
            }
            Rule::Derived { target, function, sources } => {
                let (target, positions, sources) =
                    (reference(target), 0..sources.len(), self.references(sources));
                let derive = quote!(|types| Option::from(#function(#(types[#positions]),*)));
                quote!(terrace_api::TypeRule::Derived { target: #target, sources: #sources, derive: #derive })
            }
        }
    }
}

pub fn in_parentheses<T>(input: ParseStream, parse: impl FnOnce(ParseStream) -> Result<T>) -> Result<T> {
    let inside;
    parenthesized!(inside in input);
    parse(&inside)
}

/// Reads items with commas between them, to the end of `input`.
pub fn each_item(input: ParseStream, mut item: impl FnMut(ParseStream) -> Result<()>) -> Result<()> {
    while !input.is_empty() {
        item(input)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(())
}
