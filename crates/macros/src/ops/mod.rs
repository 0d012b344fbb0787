//! The `ops!` macro.

pub fn expand(input: proc_macro2::TokenStream) -> syn::Result<proc_macro2::TokenStream> {
    Err(syn::Error::new_spanned(input, "op declarations are not available yet"))
}
