//! `ops!`: each declaration becomes a signature, a definition and a typed view.

mod builder;
mod definition;
mod format;
mod signature;
mod view;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, Ident, Result};

use self::definition::Behaviour;
use self::signature::Signature;
use crate::declaration::{Declaration, Declarations};

/// What a family and the ops in it have in common, or all that is said of an op by itself.
struct Shape<'a> {
    declaration: &'a Declaration,
    signature: Signature,
    behaviour: Behaviour,
}

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let declarations: Declarations = syn::parse2(input)?;
    let (dialect, table) = (declarations.dialect.value(), declarations.list_name("OPS"));
    let (mut output, mut definitions, mut families) =
        (TokenStream::new(), Vec::new(), Vec::<Shape<'_>>::new());
    for declaration in &declarations.items {
        let (name, position) = (&declaration.name, definitions.len());
        let def = quote!(&#table[#position]);
        let full_name =
            declaration.mnemonic.as_ref().map(|mnemonic| format!("{dialect}.{}", mnemonic.value()));
        if let (Some(family), Some(full_name)) = (declaration.clause::<Ident>("family")?, &full_name) {
            declaration.allow_only(&[&["family"], definition::CLAUSES].concat())?;
            let shape = families.iter().find(|shape| shape.declaration.name == family);
            let shape =
                shape.ok_or_else(|| Error::new(family.span(), "no family of this name is declared above"))?;
            let behaviour = shape.behaviour.clone().extended(declaration, &shape.signature, &mut output)?;
            definitions.push(behaviour.definition(&dialect, full_name, declaration, &family));
            output.extend(view::member(declaration, full_name, &def, shape));
            continue;
        }
        declaration.allow_only(&[signature::CLAUSES, definition::CLAUSES].concat())?;
        let signature = Signature::new(declaration)?;
        output.extend(signature.table(name));
        let behaviour = Behaviour::default().extended(declaration, &signature, &mut output)?;
        let shape = Shape { declaration, signature, behaviour };
        output.extend(view::shape(&shape, full_name.as_deref().map(|full_name| (full_name, &def)))?);
        match full_name {
            Some(full_name) => {
                definitions.push(shape.behaviour.definition(&dialect, &full_name, declaration, name))
            }
            None => families.push(shape),
        }
    }
    let count = definitions.len();
    Ok(quote! {
        #output
        /// The definitions to list in the dialect's table.
        pub static #table: [terrace_api::OpDef; #count] = [#(#definitions),*];
    })
}

/// The name of a private item that belongs to the declaration `owner`.
fn private_name(owner: &Ident, purpose: &str) -> Ident {
    Ident::new(&format!("__{owner}_{purpose}").to_uppercase(), Span::call_site())
}
