//! The typed view of an op or family, with an accessor for each field.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Result;

use super::builder::Constructor;
use super::signature::{Arity, Detail, Field, Kind, Signature};
use super::{Shape, private_name};
use crate::declaration::Declaration;
use crate::names::snake_case;

/// The view of a family, or of the op with this full name and definition.
pub fn shape(shape: &Shape<'_>, op: Option<(&str, &TokenStream)>) -> Result<TokenStream> {
    let (name, signature) = (&shape.declaration.name, private_name(&shape.declaration.name, "signature"));
    let wrapper = wrapper(
        shape.declaration,
        &quote!(terrace_api::Op),
        &quote!(op),
        &quote!(::core::ptr::eq(def.signature, &#signature)),
    );
    let accessors = shape.signature.fields.iter().map(|field| accessors(&shape.signature, field));
    let constructor = Constructor::new(&shape.signature);
    let functions = match op {
        Some((full_name, def)) => [def_function(full_name, def), constructor.for_single_op()],
        None => [TokenStream::new(), constructor.for_family()],
    };
    Ok(quote! {
        #wrapper
        #[allow(clippy::too_many_arguments, clippy::wrong_self_convention, reason = "follows the declaration")]
        impl #name { #(#functions)* #(#accessors)* }
    })
}

/// The view of one op of a family, which dereferences to the family's.
pub fn member(
    declaration: &Declaration,
    full_name: &str,
    def: &TokenStream,
    family: &Shape<'_>,
) -> TokenStream {
    let (name, family_name) = (&declaration.name, &family.declaration.name);
    let wrapper =
        wrapper(declaration, &quote!(#family_name), &quote!(#family_name(op)), &quote!(def == Self::def()));
    let (def, build) =
        (def_function(full_name, def), Constructor::new(&family.signature).for_member(family_name));
    quote! {
        #wrapper
        impl From<#name> for terrace_api::Op {
            #[inline]
            fn from(op: #name) -> Self { op.0.0 }
        }
        #[allow(clippy::too_many_arguments, reason = "follows the declaration")]
        impl #name { #def #build }
    }
}

fn wrapper(
    declaration: &Declaration,
    inner: &TokenStream,
    wrap: &TokenStream,
    matches: &TokenStream,
) -> TokenStream {
    let (name, attributes) = (&declaration.name, &declaration.attributes);
    quote! {
        #(#attributes)*
        #[derive(Clone, Copy, PartialEq)]
        pub struct #name(#inner);

        impl terrace_api::OpKind for #name {
            #[inline]
            fn matches(def: &terrace_api::OpDef) -> bool { #matches }
            #[inline]
            fn assume(op: terrace_api::Op) -> Self { Self(#wrap) }
        }
        impl ::core::ops::Deref for #name {
            type Target = #inner;
            #[inline]
            fn deref(&self) -> &#inner { &self.0 }
        }
        impl From<#name> for #inner {
            #[inline]
            fn from(op: #name) -> Self { op.0 }
        }
    }
}

fn def_function(full_name: &str, def: &TokenStream) -> TokenStream {
    let doc = format!("The definition of `{full_name}`.");
    quote! {
        #[doc = #doc]
        #[inline]
        pub const fn def() -> &'static terrace_api::OpDef { #def }
    }
}

fn accessors(signature: &Signature, field: &Field) -> TokenStream {
    let snake = snake_case(&field.name.to_string());
    let (getter, constant, reference) =
        (field.rust_name(), format_ident!("{}", snake.to_uppercase()), field.reference());
    let noun = ["operand", "result", "attribute", "region", "successor"][field.kind as usize];
    let plural = if matches!(field.arity, Arity::Variadic | Arity::Nested(_)) { "s" } else { "" };
    let doc = format!("The `{}` {noun}{plural}.", field.name);
    let (ty, body) = getter_of(signature, field, &reference);
    let setter = setter_of(field, &reference).map(|(ty, body)| {
        let (name, doc) =
            (format_ident!("set_{snake}"), format!("Sets the `{}` {noun}{plural}.", field.name));
        quote! {
            #[doc = #doc]
            #[inline]
            pub fn #name(self, builder: &mut terrace_api::Builder<'_>, value: #ty) { #body }
        }
    });
    quote! {
        #[doc = #doc]
        pub const #constant: terrace_api::Field = #reference;
        #[doc = #doc]
        #[inline]
        pub fn #getter(self, ir: &terrace_api::Ir) -> #ty { #body }
        #setter
    }
}

fn getter_of(signature: &Signature, field: &Field, reference: &TokenStream) -> (TokenStream, TokenStream) {
    let (index, value) = (usize::from(field.index), quote!(terrace_api::Value));
    let has_fixed_position =
        signature.of_kind(field.kind).take(index).all(|earlier| earlier.arity == Arity::Single);
    match (&field.detail, &field.arity) {
        (Detail::Values { .. }, Arity::Single) => {
            let position = if has_fixed_position {
                quote!(#index)
            } else {
                quote!(self.0.range_of(ir, #reference).start)
            };
            let method = if field.kind == Kind::Operands { quote!(operand) } else { quote!(result) };
            (value, quote!(self.0.#method(ir, #position)))
        }
        (Detail::Values { .. }, Arity::Optional) => {
            (quote!(Option<#value>), quote!(self.0.value_of(ir, #reference)))
        }
        (Detail::Values { .. }, Arity::Variadic) => {
            (quote!(terrace_api::Values), quote!(self.0.values_of(ir, #reference)))
        }
        (Detail::Values { .. }, Arity::Nested(_)) => {
            (quote!(Vec<terrace_api::Values>), quote!(self.0.value_lists_of(ir, #reference)))
        }
        (Detail::Attribute { .. }, _) if field.is_flag() => {
            (quote!(bool), quote!(self.0.attr_of(ir, #reference).is_some()))
        }
        (Detail::Attribute { spec, default, .. }, arity) => {
            let spec = quote!(<#spec as terrace_api::AttrSpec>);
            match (default, arity) {
                (None, Arity::Optional) => {
                    (quote!(Option<#spec::Value>), quote!(self.0.attr_of(ir, #reference).map(#spec::read)))
                }
                _ => (quote!(#spec::Value), quote!(#spec::read(self.0.required_attr_of(ir, #reference)))),
            }
        }
        (Detail::Blocks(_), Arity::Single) => {
            (quote!(terrace_api::Region), quote!(self.0.region(ir, #index)))
        }
        (Detail::Blocks(_), _) => {
            (quote!(Vec<terrace_api::Region>), quote!(self.0.regions(ir).skip(#index).collect()))
        }
        (Detail::None, Arity::Single) => (quote!(terrace_api::Block), quote!(self.0.successor(ir, #index))),
        (Detail::None, _) => {
            (quote!(Vec<terrace_api::Block>), quote!(self.0.successors(ir).skip(#index).collect()))
        }
    }
}

fn setter_of(field: &Field, reference: &TokenStream) -> Option<(TokenStream, TokenStream)> {
    let set_attr = |ty, attr: TokenStream| Some((ty, quote!(builder.set_attr_of(self.0, #reference, #attr))));
    let set_values =
        |ty, values: TokenStream| Some((ty, quote!(builder.set_values_of(self.0, #reference, #values))));
    match (&field.detail, field.kind, &field.arity) {
        (_, Kind::Operands, Arity::Single) => Some((
            quote!(terrace_api::Value),
            quote!(builder.set_operand(self.0, self.0.range_of(builder, #reference).start, value)),
        )),
        (_, Kind::Operands, Arity::Optional) => {
            set_values(quote!(Option<terrace_api::Value>), quote!(value.as_slice()))
        }
        (_, Kind::Operands, Arity::Variadic) => set_values(quote!(&[terrace_api::Value]), quote!(value)),
        _ if field.is_flag() => set_attr(quote!(bool), quote!(value.then_some(terrace_api::Attr::UNIT))),
        (Detail::Attribute { spec, default, is_generated: false }, _, arity) => {
            let spec = quote!(<#spec as terrace_api::AttrSpec>);
            match (default, arity) {
                (None, Arity::Optional) => {
                    set_attr(quote!(Option<#spec::Input<'_>>), quote!(value.map(#spec::make)))
                }
                _ => set_attr(quote!(#spec::Input<'_>), quote!(#spec::make(value))),
            }
        }
        _ => None,
    }
}
