//! The `spec` and `build` functions, whose parameters are whatever the signature does not determine.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::Ident;

use super::signature::{Arity, Detail, Field, Kind, Rule, Signature};

#[derive(Default)]
pub struct Constructor {
    names: Vec<Ident>,
    types: Vec<TokenStream>,
    /// Fills in `spec`, reading `ir` and the parameters.
    statements: TokenStream,
}

/// A local name that no field can clash with.
fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The parameter type for a group of `item`s, and an iterator over the parameter `name`.
fn group(field: &Field, name: &Ident, item: &TokenStream) -> (TokenStream, TokenStream) {
    match field.arity {
        Arity::Single => (quote!(#item), quote!([#name])),
        Arity::Optional => (quote!(Option<#item>), quote!(#name.as_slice().iter().copied())),
        Arity::Variadic => (quote!(&[#item]), quote!(#name.iter().copied())),
        Arity::Nested(_) => (quote!(&[&[#item]]), quote!(#name.iter().flat_map(|list| list.iter().copied()))),
    }
}

impl Constructor {
    pub fn new(signature: &Signature) -> Self {
        let mut constructor = Self::default();
        let results =
            if signature.infer.is_none() { constructor.result_types(signature) } else { Vec::new() };
        let operands =
            signature.of_kind(Kind::Operands).map(|field| constructor.operands(signature, field)).collect();
        constructor.add_groups(signature, "operand", &quote!(operands), operands);
        signature.fields.iter().for_each(|field| constructor.other_field(field));
        constructor.add_groups(signature, "result", &quote!(result_types), results);
        if signature.infer.is_some() {
            let (spec, ir) = (local("spec"), local("ir"));
            constructor
                .statements
                .extend(quote!(#spec.infer_result_types(#ir).expect("these operands give no result type");));
        }
        constructor
    }

    fn parameter(&mut self, name: Ident, ty: TokenStream) {
        self.names.push(name);
        self.types.push(ty);
    }

    /// An iterator over the types of each group of results. Those that no rule gives become parameters.
    fn result_types(&mut self, signature: &Signature) -> Vec<TokenStream> {
        let (spec, ir) = (local("spec"), local("ir"));
        // A field that always has one type stands for that type, and any other for an iterator.
        let given = |field: &Field| {
            let (name, reference) = (field.rust_name(), field.reference());
            match (field.kind, &field.arity) {
                (Kind::Operands, Arity::Single) => Some(quote!(#name.ty(#ir))),
                (Kind::Operands, Arity::Variadic) => Some(quote!(#name.iter().map(|value| value.ty(#ir)))),
                (Kind::Attribute, Arity::Single) => Some(quote!(#spec.attribute_type(#reference))),
                _ => None,
            }
        };
        let mut known: Vec<_> =
            signature.fields.iter().map(|field| given(field).map(|types| (types, false))).collect();
        let mut iterators = Vec::new();
        for (position, field) in
            signature.fields.iter().enumerate().filter(|(_, field)| field.kind == Kind::Results)
        {
            signature.propagate(&mut known, Field::always_has_type, derived_type);
            iterators.push(match &known[position] {
                Some((ty, _)) if field.arity == Arity::Single => quote!([#ty]),
                Some((types, true)) => types.clone(),
                _ => {
                    let plural = if field.arity == Arity::Variadic { "s" } else { "" };
                    let name = format_ident!("{}_type{plural}", field.rust_name());
                    let (ty, iterator) = group(field, &name, &quote!(terrace_api::Type));
                    known[position] = Some((
                        if field.arity == Arity::Single { quote!(#name) } else { iterator.clone() },
                        false,
                    ));
                    self.parameter(name, ty);
                    iterator
                }
            });
        }
        iterators
    }

    fn operands(&mut self, signature: &Signature, field: &Field) -> TokenStream {
        let (name, spec) = (field.rust_name(), local("spec"));
        let (ty, iterator) = group(field, &name, &quote!(terrace_api::Value));
        if let Arity::Nested(sizes) = &field.arity {
            let sizes = signature.fields.iter().filter(|other| other.name == sizes.0).map(Field::reference);
            self.statements
                .extend(quote!(#spec.set_list_sizes(#(#sizes)*, #name.iter().map(|list| list.len()));));
        }
        self.parameter(name, ty);
        iterator
    }

    /// Appends each group to the spec's `list`, and records their lengths if the op keeps those.
    fn add_groups(
        &mut self,
        signature: &Signature,
        noun: &str,
        list: &TokenStream,
        groups: Vec<TokenStream>,
    ) {
        let spec = local("spec");
        self.statements.extend(quote!(#(for item in #groups { #spec.#list.push(item); })*));
        if !groups.is_empty()
            && signature.fields.iter().any(|field| field.name == format!("{noun}SegmentSizes"))
        {
            let set_sizes = format_ident!("set_{noun}_sizes");
            self.statements
                .extend(quote!(#spec.#set_sizes([#(IntoIterator::into_iter(#groups).count()),*]);));
        }
    }

    fn other_field(&mut self, field: &Field) {
        let (name, spec, reference) = (field.rust_name(), local("spec"), field.reference());
        match (&field.detail, &field.arity) {
            (Detail::Attribute { spec: kind, default: None, is_generated: false }, Arity::Single) => {
                let kind = quote!(<#kind as terrace_api::AttrSpec>);
                self.statements.extend(quote!(#spec.set_attr_of(#reference, #kind::make(#name));));
                self.parameter(name, quote!(#kind::Input<'_>));
            }
            (Detail::Blocks(_), Arity::Variadic) => {
                let name = format_ident!("{name}_count");
                self.statements.extend(quote!(#spec.region_count += #name;));
                self.parameter(name, quote!(usize));
            }
            (Detail::None, _) => {
                let (ty, iterator) = group(field, &name, &quote!(terrace_api::Block));
                self.statements.extend(quote!(#spec.successors.extend(#iterator);));
                self.parameter(name, ty);
            }
            _ => {}
        }
    }

    /// `spec` and `build`. With `def_parameter`, they take the definition first.
    fn functions(&self, def_parameter: Option<&Ident>) -> TokenStream {
        let Self { names, types, statements } = self;
        let (spec, ir, builder) = (local("spec"), local("ir"), local("builder"));
        let def = def_parameter.map_or_else(|| quote!(Self::def()), |def| quote!(#def));
        let def_parameter = def_parameter.as_slice();
        quote! {
            /// The parts of a new op, to adjust before it is created.
            #[inline]
            pub fn spec(#(#def_parameter: &'static terrace_api::OpDef,)* #ir: &terrace_api::Ir, #(#names: #types),*) -> terrace_api::OpSpec {
                let mut #spec = terrace_api::OpSpec::new(#def);
                #statements
                #spec
            }
            /// Creates the op at the builder's insertion point. Its regions start empty.
            #[inline]
            pub fn build(#(#def_parameter: &'static terrace_api::OpDef,)* #builder: &mut terrace_api::Builder<'_>, #(#names: #types),*) -> Self {
                Self(#builder.create(&Self::spec(#(#def_parameter,)* #builder, #(#names),*)))
            }
        }
    }

    pub fn for_single_op(&self) -> TokenStream {
        self.functions(None)
    }

    pub fn for_family(&self) -> TokenStream {
        self.functions(Some(&local("def")))
    }

    pub fn for_member(&self, family: &Ident) -> TokenStream {
        let (names, types, builder) = (&self.names, &self.types, local("builder"));
        quote! {
            /// Creates the op at the builder's insertion point. Its regions start empty.
            #[inline]
            pub fn build(#builder: &mut terrace_api::Builder<'_>, #(#names: #types),*) -> Self {
                Self(#family::build(Self::def(), #builder, #(#names),*))
            }
        }
    }
}

/// The expression that a rule gives, and whether it is an iterator over a whole list.
fn derived_type(rule: &Rule, sources: &[&(TokenStream, bool)]) -> (TokenStream, bool) {
    let mut sources = sources.iter().map(|source| &source.0);
    match rule {
        Rule::Fixed(_, ty) => (quote!(terrace_api::Type::from(#ty)), false),
        Rule::Same(_) | Rule::Pairwise(..) => {
            (sources.next().cloned().unwrap_or_default(), matches!(rule, Rule::Pairwise(..)))
        }
        Rule::Derived { function, .. } => (
            quote!(Option::<terrace_api::Type>::from(#function(#(#sources),*)).expect("these operands give no result type")),
            false,
        ),
    }
}
