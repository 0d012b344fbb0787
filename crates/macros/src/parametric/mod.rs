//! The `types!` and `attributes!` macros.

pub mod format;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprLit, Ident, Lit, LitStr, Path, Result, Token, Type};

use crate::declaration::{Declaration, Declarations};
use crate::names::{identifier, snake_case};
use format::Format;

syn::custom_keyword!(optional);

const TYPE_CLAUSES: &[&str] = &["parameters", "format", "syntax", "verify", "alias", "implements"];
/// The wrappers' own methods, which no accessor may hide.
const RESERVED_NAMES: &[&str] = &["new", "def", "cast", "check", "raw_params"];

/// Which of the two macros is expanding.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Types,
    Attributes,
}

impl Family {
    fn pick<T>(self, for_types: T, for_attributes: T) -> T {
        if self == Self::Types { for_types } else { for_attributes }
    }
}

enum Presence {
    Required,
    Optional,
    Default(Box<Expr>),
}

/// `name: optional Spec` or `name: Spec = default`
struct Parameter {
    attributes: Vec<Attribute>,
    name: Ident,
    accessor: Ident,
    /// `<Spec as AttrSpec>`
    spec: TokenStream,
    presence: Presence,
}

impl Parse for Parameter {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let name = input.call(Ident::parse_any)?.unraw();
        let mut accessor = snake_case(&name.to_string());
        if RESERVED_NAMES.contains(&accessor.as_str()) || identifier(&accessor, name.span()).is_none() {
            accessor.push('_');
        }
        let accessor = identifier(&accessor, Span::call_site())
            .ok_or_else(|| Error::new(name.span(), "this name cannot be an accessor"))?;
        input.parse::<Token![:]>()?;
        let is_optional = input.parse::<Option<optional>>()?.is_some();
        let spec: Type = input.parse()?;
        let presence = match input.parse::<Option<Token![=]>>()? {
            Some(equals) if is_optional => {
                return Err(Error::new(equals.span, "a parameter has either `optional` or a default"));
            }
            Some(_) => Presence::Default(input.parse()?),
            None if is_optional => Presence::Optional,
            None => Presence::Required,
        };
        let spec = quote_spanned!(spec.span()=> <#spec as terrace_api::AttrSpec>);
        Ok(Self { attributes, name, accessor, spec, presence })
    }
}

impl Parameter {
    fn table_entry(&self) -> TokenStream {
        let (name, spec) = (self.name.to_string(), &self.spec);
        let presence = match &self.presence {
            Presence::Required => quote!(Required),
            Presence::Optional => quote!(Optional),
            Presence::Default(value) => quote!(Default(|| #spec::make(#value))),
        };
        quote!(terrace_api::ParamDef {
            name: #name,
            constraint: #spec::CONSTRAINT,
            presence: terrace_api::ParamPresence::#presence,
        })
    }

    /// The constructor's argument, and the attribute that it makes of it.
    fn argument(&self) -> (TokenStream, TokenStream) {
        let Self { accessor, spec, .. } = self;
        match self.presence {
            Presence::Optional => {
                (quote!(#accessor: Option<#spec::Input<'_>>), quote!(#accessor.map(#spec::make)))
            }
            _ => (quote!(#accessor: #spec::Input<'_>), quote!(Some(#spec::make(#accessor)))),
        }
    }

    fn accessor(&self, position: usize) -> TokenStream {
        let Self { attributes, name, accessor, spec, .. } = self;
        let doc = attributes.is_empty().then(|| format!("The parameter `{name}`.")).into_iter();
        let (value, unwrap) = match self.presence {
            Presence::Optional => (quote!(Option<#spec::Value>), quote!()),
            _ => (quote!(#spec::Value), quote!(.expect("a required parameter is absent"))),
        };
        quote! {
            #(#attributes)* #(#[doc = #doc])*
            #[inline]
            pub fn #accessor(self) -> #value {
                self.raw_params()[#position].map(#spec::read)#unwrap
            }
        }
    }
}

pub fn expand(input: TokenStream, family: Family) -> Result<TokenStream> {
    let declarations: Declarations = syn::parse2(input)?;
    let mut expansion = declarations.list(family.pick("TYPES", "ATTRIBUTES"));
    for item in &declarations.items {
        item.allow_only(&[TYPE_CLAUSES, &[family.pick("shaped", "typed")]].concat())?;
        let Some(mnemonic) = &item.mnemonic else {
            return Err(Error::new(item.name.span(), "expected `= \"mnemonic\"` after the name"));
        };
        let parameters: Vec<Parameter> = item.clause_list("parameters")?;
        for (position, parameter) in parameters.iter().enumerate() {
            if parameters[..position].iter().any(|earlier| earlier.accessor == parameter.accessor) {
                return Err(Error::new(parameter.name.span(), "this parameter is declared twice"));
            }
        }
        let definition = Definition { family, dialect: &declarations.dialect, mnemonic, item, parameters };
        expansion.extend([definition.wrapper()?, definition.constraints()]);
    }
    Ok(expansion)
}

struct Definition<'a> {
    family: Family,
    dialect: &'a LitStr,
    mnemonic: &'a LitStr,
    item: &'a Declaration,
    parameters: Vec<Parameter>,
}

impl Definition<'_> {
    /// The wrapper whose parameters are the slice `params`.
    fn wrap(&self, params: TokenStream) -> TokenStream {
        let (name, make) = (&self.item.name, self.family.pick(quote!(make_type), quote!(make_attr)));
        quote!(#name(#name::def().#make(#params)))
    }

    fn syntax(&self) -> Result<TokenStream> {
        let Some(span) = self.item.span_of("syntax") else {
            let described = self.parameters.iter().map(|parameter| format::Parameter {
                name: parameter.name.to_string(),
                is_required: matches!(parameter.presence, Presence::Required),
            });
            return Ok(Format::of(self.item, &described.collect::<Vec<_>>())?.into_token_stream());
        };
        if self.item.span_of("format").is_some() {
            return Err(Error::new(span, "give either `format` or `syntax`"));
        }
        let [parse, print] = &self.item.clause_list::<Path>("syntax")?[..] else {
            return Err(Error::new(span, "`syntax` takes a function that parses and one that prints"));
        };
        let (name, value) = (&self.item.name, self.wrap(quote!(params)));
        Ok(quote!(terrace_api::ParamSyntax::Hooks {
            parse: |_, parser| Ok(#name::raw_params(#parse(parser)?).into()),
            print: |params, printer| #print(#value, printer),
        }))
    }

    /// The `ParametricDef`, whose interfaces are implemented by `marker`.
    fn table(&self, marker: &Ident) -> Result<TokenStream> {
        let Self { dialect, mnemonic, item, .. } = self;
        let (doc, syntax, value) = (item.doc(), self.syntax()?, self.wrap(quote!(params)));
        let params = self.parameters.iter().map(Parameter::table_entry);
        let hook =
            |closure: Option<TokenStream>| closure.map_or(quote!(None), |closure| quote!(Some(#closure)));
        let verify = hook(item.clause::<Path>("verify")?.map(|verify| quote!(|_, params| #verify(#value))));
        let type_of = item.clause::<Path>("typed")?.or(item.clause("shaped")?);
        let type_of = hook(type_of.map(|type_of| quote!(|params| #type_of(#value))));
        let alias = hook(item.clause::<Expr>("alias")?.map(|alias| match alias {
            Expr::Lit(ExprLit { lit: Lit::Str(name), .. }) => quote!(|_| Some(#name.into())),
            namer => quote!(|params| #namer(#value).map(Into::into)),
        }));
        let interfaces = item.clause_list::<Path>("implements")?.into_iter();
        let interfaces =
            interfaces.map(|path| quote_spanned!(path.span()=> &(&#marker as &'static dyn #path)));
        Ok(quote!(terrace_api::ParametricDef {
            dialect: #dialect,
            mnemonic: #mnemonic,
            doc: #doc,
            params: &[#(#params),*],
            syntax: #syntax,
            verify: #verify,
            alias: #alias,
            type_of: #type_of,
            interfaces: terrace_api::Interfaces::new(&[#(#interfaces),*]),
        }))
    }

    fn wrapper(&self) -> Result<TokenStream> {
        let Declaration { attributes, name, .. } = self.item;
        let handle = self.family.pick(quote!(terrace_api::Type), quote!(terrace_api::Attr));
        let params_of = self.family.pick(quote!(type_params), quote!(attr_params));
        let marker = format_ident!("{name}Def");
        let table = self.table(&marker)?;
        let marker = self.item.span_of("implements").map(|_| {
            let doc = format!("Implements the interfaces of [`{name}`].");
            quote!(#[doc = #doc] pub struct #marker;)
        });
        let (arguments, made): (Vec<_>, Vec<_>) = self.parameters.iter().map(Parameter::argument).unzip();
        let new = self.wrap(quote!(&[#(#made),*]));
        let accessors =
            self.parameters.iter().enumerate().map(|(position, parameter)| parameter.accessor(position));
        Ok(quote! {
            #(#attributes)*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct #name(#handle);
            #marker
            #[allow(clippy::too_many_arguments, clippy::new_without_default)]
            impl #name {
                /// Its definition.
                pub const fn def() -> &'static terrace_api::ParametricDef {
                    static DEF: terrace_api::ParametricDef = #table;
                    &DEF
                }
                /// The one with these parameters. [`check`](Self::check) tells whether they are valid.
                #[inline]
                pub fn new(#(#arguments),*) -> Self {
                    #new
                }
                /// Wraps `value` if it is one of these.
                #[inline]
                pub fn cast(value: #handle) -> Option<Self> {
                    Self::def().#params_of(value).map(|_| Self(value))
                }
                /// Checks the parameters against the declaration.
                #[inline]
                pub fn check(self) -> terrace_api::Result {
                    Self::def().verify_params(self.raw_params())
                }
                #(#accessors)*
                #[inline]
                fn raw_params(self) -> &'static [Option<terrace_api::Attr>] {
                    Self::def().#params_of(self.0).unwrap_or_default()
                }
            }
            impl ::core::ops::Deref for #name {
                type Target = #handle;
                fn deref(&self) -> &#handle {
                    &self.0
                }
            }
            impl From<#name> for #handle {
                fn from(value: #name) -> Self {
                    value.0
                }
            }
            impl ::core::fmt::Display for #name {
                fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Display::fmt(&self.0, formatter)
                }
            }
        })
    }

    /// What lets other declarations name the wrapper.
    fn constraints(&self) -> TokenStream {
        let name = &self.item.name;
        let (sigil, noun) = self.family.pick(('!', "type"), ('#', "attribute"));
        let summary = format!("a {sigil}{}.{} {noun}", self.dialect.value(), self.mnemonic.value());
        let cast = self.family.pick(quote!(attr.as_type().and_then(Self::cast)), quote!(Self::cast(attr)));
        let attr = self.family.pick(quote!(terrace_api::Attr::from_type(value.0)), quote!(value.0));
        let form = self.family.pick(
            quote!(Custom {
                parse: |parser| Self::def().parse_type_attr(parser),
                print: terrace_api::ParametricDef::print_type_attr,
            }),
            quote!(Dialect(Self::def())),
        );
        let type_constraint = (self.family == Family::Types).then(|| {
            quote!(impl #name {
                /// Accepts these types as operands and results.
                pub const CONSTRAINT: terrace_api::TypeConstraint = terrace_api::TypeConstraint {
                    summary: #summary,
                    accepts: |ty| Self::cast(ty).is_some(),
                    def: Some(Self::def()),
                };
            })
        });
        quote! {
            #type_constraint
            impl terrace_api::AttrSpec for #name {
                type Value = Self;
                type Input<'a> = Self;
                const CONSTRAINT: &'static terrace_api::AttrConstraint = &terrace_api::AttrConstraint {
                    summary: #summary,
                    accepts: |attr| #cast.is_some(),
                    form: terrace_api::AttrForm::#form,
                };
                #[inline]
                fn read(attr: terrace_api::Attr) -> Self {
                    #cast.expect(concat!("the attribute is not ", #summary))
                }
                #[inline]
                fn make(value: Self) -> terrace_api::Attr {
                    #attr
                }
            }
        }
    }
}
