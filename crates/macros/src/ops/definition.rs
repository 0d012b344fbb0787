//! The clauses that say how an op behaves, and the `OpDef` that they make.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Ident, LitStr, Path, Result, token};

use super::signature::{Signature, each_item, in_parentheses};
use super::{format, private_name};
use crate::declaration::Declaration;
use crate::names::pascal_case;

pub const CLAUSES: &[&str] = &[
    "traits",
    "parent",
    "terminator",
    "effects",
    "implements",
    "format",
    "syntax",
    "result_name",
    "result_names",
    "argument_names",
    "default_dialect",
    "verify",
    "verify_regions",
    "verify_symbols",
    "constant",
    "fold",
    "patterns",
];

const EFFECTS: [&str; 5] = ["read", "write", "allocate", "allocate_on_stack", "free"];

/// Expressions for the fields of an `OpDef`. An op adds to the lists of its family and replaces the rest.
#[derive(Clone, Default)]
pub struct Behaviour {
    traits: Vec<Ident>,
    parents: Vec<Path>,
    terminator: Option<Path>,
    effects: Vec<TokenStream>,
    interfaces: Vec<TokenStream>,
    verifiers: Vec<TokenStream>,
    region_verifiers: Vec<TokenStream>,
    symbol_verifiers: Vec<TokenStream>,
    patterns: Vec<TokenStream>,
    infer: Option<TokenStream>,
    constant: Option<TokenStream>,
    fold: Option<TokenStream>,
    form: Option<TokenStream>,
    result_names: Option<TokenStream>,
    argument_names: Option<TokenStream>,
    default_dialect: String,
}

/// Emits each hook once, as a constant that hands the user's function the view that it asks for.
struct Hooks<'a> {
    declaration: &'a Declaration,
    output: &'a mut TokenStream,
    count: usize,
}

impl Hooks<'_> {
    fn constant(&mut self, ty: &TokenStream, value: &TokenStream) -> TokenStream {
        self.count += 1;
        let name = private_name(&self.declaration.name, &self.count.to_string());
        self.output.extend(quote!(const #name: #ty = #value;));
        quote!(#name)
    }

    fn adapt(&mut self, function: &Path, ty: &TokenStream, parameters: &TokenStream) -> TokenStream {
        let view = &self.declaration.name;
        let op = quote!(::core::convert::Into::into(<#view as terrace_api::OpKind>::assume(op)));
        self.constant(ty, &quote!(|op, #parameters| #function(#op, #parameters)))
    }

    /// The hooks that `clause` lists, whose parameters after the op are `parameters`.
    fn listed(
        &mut self,
        clause: &str,
        ty: &TokenStream,
        parameters: &TokenStream,
    ) -> Result<Vec<TokenStream>> {
        Ok(self
            .declaration
            .clause_list::<Path>(clause)?
            .iter()
            .map(|path| self.adapt(path, ty, parameters))
            .collect())
    }
}

impl Behaviour {
    /// Adds the clauses of `declaration`, and writes the items that they need to `output`.
    pub fn extended(
        mut self,
        declaration: &Declaration,
        signature: &Signature,
        output: &mut TokenStream,
    ) -> Result<Self> {
        let hooks = &mut Hooks { declaration, output, count: 0 };
        self.infer = signature.infer.as_ref().map(|infer| quote!(#infer));
        self.traits.extend(declaration.clause_list("traits")?);
        self.parents.extend(declaration.clause_list("parent")?);
        if let Some(terminator) = declaration.clause("terminator")? {
            self.terminator = Some(terminator);
            self.traits.push(format_ident!("SingleBlock"));
        }
        declaration
            .clause_with("effects", |input| each_item(input, |input| self.add_effect(input, signature)))?;
        for interface in declaration.clause_list("implements")? {
            self.add_interface(&interface, &declaration.name);
        }
        let (verify, ir, builder) = (quote!(terrace_api::VerifyHook), quote!(ir), quote!(builder));
        self.verifiers.extend(hooks.listed("verify", &verify, &ir)?);
        self.region_verifiers.extend(hooks.listed("verify_regions", &verify, &ir)?);
        self.symbol_verifiers.extend(hooks.listed("verify_symbols", &verify, &ir)?);
        let constant = quote!(fn(terrace_api::Op, &terrace_api::Ir) -> terrace_api::Attr);
        self.constant = hooks.listed("constant", &constant, &ir)?.pop().or(self.constant);
        self.fold = hooks.listed("fold", &quote!(terrace_api::FoldHook), &builder)?.pop().or(self.fold);
        for pattern in declaration.clause_list::<Path>("patterns")? {
            let apply = quote!(fn(terrace_api::Op, &mut terrace_api::Builder<'_>) -> Option<()>);
            let apply = hooks.adapt(&pattern, &apply, &builder);
            let name = pattern.segments.last().map(|last| last.ident.to_string());
            self.patterns.push(quote!(terrace_api::Pattern { name: #name, apply: #apply }));
        }
        self.add_syntax(hooks, signature)?;
        Ok(self)
    }

    /// Reads `read` or `read(field, ...)`.
    fn add_effect(&mut self, input: syn::parse::ParseStream, signature: &Signature) -> Result<()> {
        let name: Ident = input.parse()?;
        if !EFFECTS.iter().any(|known| name == known) {
            return Err(Error::new(name.span(), format!("the effects are {}", EFFECTS.join(", "))));
        }
        let kind = format_ident!("{}", pascal_case(&name.to_string()));
        let targets = match input.peek(token::Paren) {
            true => in_parentheses(input, |input| signature.names(input))?.into_iter().map(Some).collect(),
            false => vec![None],
        };
        self.effects.extend(targets.into_iter().map(|target| {
            let on = optional(&target.map(|position| signature.fields[position].reference()));
            quote!(terrace_api::DeclaredEffect { kind: terrace_api::EffectKind::#kind, on: #on })
        }));
        Ok(())
    }

    fn add_interface(&mut self, interface: &Path, view: &Ident) {
        let wrap =
            quote_spanned!(interface.span()=> |op| Box::new(<#view as terrace_api::OpKind>::assume(op)));
        self.interfaces.push(quote!(&&terrace_api::InterfaceSlot::<dyn #interface>(#wrap)));
        self.verifiers.push(quote!(<dyn #interface as terrace_api::OpInterface>::verify));
        self.region_verifiers.push(quote!(<dyn #interface as terrace_api::OpInterface>::verify_regions));
    }

    fn add_syntax(&mut self, hooks: &mut Hooks<'_>, signature: &Signature) -> Result<()> {
        let declaration = hooks.declaration;
        let span = |clause| declaration.span_of(clause).unwrap_or_else(Span::call_site);
        if let Some(elements) =
            declaration.clause_with("format", |input| format::compile(signature, input, span("format")))?
        {
            let name = private_name(&declaration.name, "format");
            hooks
                .output
                .extend(quote!(static #name: terrace_api::Format = terrace_api::Format::new(#elements);));
            self.form = Some(quote!(terrace_api::CustomForm::Format(&#name)));
        }
        match &declaration.clause_list::<Path>("syntax")?[..] {
            [] => {}
            [parse, print] => {
                let ty = quote!(fn(terrace_api::Op, &terrace_api::Ir, &mut terrace_api::OpPrinter<'_>));
                let print = hooks.adapt(print, &ty, &quote!(ir, printer));
                self.form = Some(quote!(terrace_api::CustomForm::Functions { parse: #parse, print: #print }));
            }
            _ => return Err(Error::new(span("syntax"), "expected two functions: `syntax(parse, print)`")),
        }
        let (ty, parameters) = (quote!(terrace_api::NameHook), quote!(ir, namer));
        if let Some(name) = declaration.clause::<LitStr>("result_name")? {
            let hook = quote!(|op, ir, namer| namer.name_first_result(op, ir, #name));
            self.result_names = Some(hooks.constant(&ty, &hook));
        }
        self.result_names =
            hooks.listed("result_names", &ty, &parameters)?.pop().or(self.result_names.take());
        self.argument_names =
            hooks.listed("argument_names", &ty, &parameters)?.pop().or(self.argument_names.take());
        if let Some(dialect) = declaration.clause::<LitStr>("default_dialect")? {
            self.default_dialect = dialect.value();
        }
        Ok(())
    }

    /// The `OpDef` of `declaration`, whose signature is that of `shape`.
    pub fn definition(
        &self,
        dialect: &str,
        name: &str,
        declaration: &Declaration,
        shape: &Ident,
    ) -> TokenStream {
        let Self {
            traits,
            parents,
            effects,
            interfaces,
            verifiers,
            region_verifiers,
            symbol_verifiers,
            patterns,
            ..
        } = self;
        let (doc, signature, default_dialect) =
            (declaration.doc(), private_name(shape, "signature"), &self.default_dialect);
        let terminator = self.terminator.as_ref().map(|terminator| quote!(#terminator::def()));
        let [terminator, infer, constant, fold, form, result_names, argument_names] = [
            &terminator,
            &self.infer,
            &self.constant,
            &self.fold,
            &self.form,
            &self.result_names,
            &self.argument_names,
        ]
        .map(optional);
        quote!(terrace_api::OpDef {
            name: #name,
            dialect: #dialect,
            doc: #doc,
            signature: &#signature,
            traits: terrace_api::Traits::NONE #(.and(terrace_api::Traits::#traits))*,
            parents: &[#(#parents::def()),*],
            implicit_terminator: #terminator,
            effects: &[#(#effects),*],
            verifiers: &[#(#verifiers),*],
            region_verifiers: &[#(#region_verifiers),*],
            symbol_verifiers: &[#(#symbol_verifiers),*],
            infer: #infer,
            constant: #constant,
            fold: #fold,
            patterns: &[#(#patterns),*],
            syntax: Some(&terrace_api::OpSyntax {
                form: #form,
                result_names: #result_names,
                argument_names: #argument_names,
                default_dialect: #default_dialect,
            }),
            interfaces: terrace_api::Interfaces::new(&[#(#interfaces),*]),
        })
    }
}

fn optional(value: &Option<TokenStream>) -> TokenStream {
    value.as_ref().map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}
