//! The check behind `--verify-roundtrip`.

use std::sync::Arc;

use terrace_bytecode::{WriteOptions, parse, write};
use terrace_ir::Ir;
use terrace_source::{Diagnostic, Place, Result, Source, error};
use terrace_text::{ParseOptions, PrintOptions, print};

/// Checks that valid IR reads back as valid IR with the same text, in the generic and the custom form and as
/// bytecode.
///
/// The custom form is checked without locations, since custom syntax may leave some out.
pub fn verify_roundtrip(ir: &Ir) -> Result {
    let generic = PrintOptions { generic: true, debug_info: true, ..PrintOptions::default() };
    let mut bytecode = Vec::new();
    write(ir, ir.root(), &WriteOptions::default(), &mut bytecode).map_err(|cause| error!("{cause}"))?;
    check_form(ir, "generic", &generic, None)?;
    check_form(ir, "custom", &PrintOptions::default(), None)?;
    check_form(ir, "bytecode", &generic, Some(Source::from_bytes("<bytecode form>", bytecode)?))
}

/// Reads `written`, or else the text that `options` give, and compares the text of the result.
fn check_form(ir: &Ir, form: &str, options: &PrintOptions, written: Option<Arc<Source>>) -> Result {
    let first = text_of(ir, options, format!("<{form} form>"))?;
    let unreadable = |cause: Diagnostic| {
        error!("the {form} form of this input does not read back")
            .with_note(cause.place().clone(), cause.message())
    };
    let whole = ParseOptions { no_implicit_module: true, ..ParseOptions::default() };
    let copy = parse(ir.context(), written.as_ref().unwrap_or(&first), &whole).map_err(unreadable)?;
    copy.root().verify(&copy).map_err(unreadable)?;

    let second = text_of(&copy, options, format!("<{form} form, read back>"))?;
    if first.bytes() == second.bytes() {
        return Ok(());
    }
    let common = first.bytes().iter().zip(second.bytes()).take_while(|(a, b)| a == b).count() as u32;
    Err(error!("the {form} form of this input changes when it is read back")
        .with_note(Place::token(&first, common), "it was printed like this")
        .with_note(Place::token(&second, common), "and then like this"))
}

fn text_of(ir: &Ir, options: &PrintOptions, name: String) -> Result<Arc<Source>> {
    let mut text = Vec::new();
    print(ir, ir.root(), options, &mut text).map_err(|cause| error!("{cause}"))?;
    Source::from_bytes(name, text)
}
