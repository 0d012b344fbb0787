//! The check behind `--verify-roundtrip`.

use std::sync::Arc;

use terrace_bytecode::{WriteOptions, parse, write};
use terrace_ir::Ir;
use terrace_maps::{AffineMap, IntegerSet};
use terrace_source::{Cursor, Diagnostic, Place, Result, Source, error};
use terrace_text::{ParseOptions, PrintOptions, print};

/// How often IR is read back to let its affine expressions settle. Two or three times do in practice.
const SETTLING_ROUNDS: usize = 32;

/// Checks that valid IR reads back as valid IR with the same text, in the generic and the custom form and as
/// bytecode.
///
/// The custom form is checked without locations, since custom syntax may leave some out.
/// An affine expression may read back simpler than it was printed, which is no fault.
pub fn verify_roundtrip(ir: &Ir) -> Result {
    let mut settled = None;
    for _ in 0..SETTLING_ROUNDS {
        let Some(next) = with_simpler_maps(settled.as_ref().unwrap_or(ir))? else { break };
        settled = Some(next);
    }
    let ir = settled.as_ref().unwrap_or(ir);
    let generic = PrintOptions { generic: true, debug_info: true, ..PrintOptions::default() };
    let mut bytecode = Vec::new();
    write(ir, ir.root(), &WriteOptions::default(), &mut bytecode).map_err(|cause| error!("{cause}"))?;
    check_form(ir, "generic", &generic, None)?;
    check_form(ir, "custom", &PrintOptions::default(), None)?;
    check_form(ir, "bytecode", &generic, Some(Source::from_bytes("<bytecode form>", bytecode)?))
}

/// `ir` as it reads back, if that simplifies an affine expression. Nothing else may change.
fn with_simpler_maps(ir: &Ir) -> Result<Option<Ir>> {
    // Two maps may become one, which would renumber aliases.
    let options =
        PrintOptions { generic: true, debug_info: true, local_scope: true, ..PrintOptions::default() };
    let text = text_of(ir, &options, "<generic form>".into())?;
    let expected = reread_maps(text.bytes());
    if expected == text.bytes() {
        return Ok(None);
    }
    let with_resources = PrintOptions { local_scope: false, ..options };
    let copy = read(ir, "generic", &text_of(ir, &with_resources, "<generic form>".into())?)?;
    check_text(&copy, "generic", &options, &Source::from_bytes("<generic form>", expected)?)?;
    Ok(Some(copy))
}

/// `text` with each affine map and integer set replaced by what it reads as.
fn reread_maps(text: &[u8]) -> Vec<u8> {
    let (mut out, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some(opening) = rest.iter().position(|&byte| byte == b'<') {
        let (before, after) = rest.split_at(opening + 1);
        out.extend_from_slice(before);
        let mut cursor = Cursor::over(after);
        let is_rewritten = if before.ends_with(b"affine_map<") {
            AffineMap::parse(&mut cursor).map(|map| map.write(&mut out)).is_ok()
        } else {
            before.ends_with(b"affine_set<")
                && IntegerSet::parse(&mut cursor).map(|set| set.write(&mut out)).is_ok()
        };
        rest = if is_rewritten { cursor.rest() } else { after };
    }
    out.extend_from_slice(rest);
    out
}

/// Reads `written`, or else the text that `options` give, and compares the text of the result.
fn check_form(ir: &Ir, form: &str, options: &PrintOptions, written: Option<Arc<Source>>) -> Result {
    let first = text_of(ir, options, format!("<{form} form>"))?;
    check_text(&read(ir, form, written.as_ref().unwrap_or(&first))?, form, options, &first)
}

/// Reads and verifies what was `written` for `ir`.
fn read(ir: &Ir, form: &str, written: &Arc<Source>) -> Result<Ir> {
    let unreadable = |cause: Diagnostic| {
        error!("the {form} form of this input does not read back")
            .with_note(cause.place().clone(), cause.message())
    };
    let whole = ParseOptions { no_implicit_module: true, ..ParseOptions::default() };
    let copy = parse(ir.context(), written, &whole).map_err(unreadable)?;
    copy.root().verify(&copy).map_err(unreadable)?;
    Ok(copy)
}

/// Checks that `copy`, which was read back, prints as `first`.
fn check_text(copy: &Ir, form: &str, options: &PrintOptions, first: &Arc<Source>) -> Result {
    let second = text_of(copy, options, format!("<{form} form, read back>"))?;
    if first.bytes() == second.bytes() {
        return Ok(());
    }
    let common = first.bytes().iter().zip(second.bytes()).take_while(|(a, b)| a == b).count() as u32;
    Err(error!("the {form} form of this input changes when it is read back")
        .with_note(Place::token(first, common), "it was printed like this")
        .with_note(Place::token(&second, common), "and then like this"))
}

fn text_of(ir: &Ir, options: &PrintOptions, name: String) -> Result<Arc<Source>> {
    let mut text = Vec::new();
    print(ir, ir.root(), options, &mut text).map_err(|cause| error!("{cause}"))?;
    Source::from_bytes(name, text)
}
